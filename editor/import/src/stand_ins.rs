//! Guesses how the game's nodes behave, so that imported trees can be rehearsed at once.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use treewright_model::format::type_title;
use treewright_model::{Json, Kind, Name, NodeType, built_ins};

use super::ir::{ImportedNode, ImportedProject, TypeRef};

/// Built-ins, each with the beginnings of words that must all be in a name. The first that fits is taken.
const COMPOSITES: [(&str, &[&str]); 23] = [
    ("Parallel", &["parallel"]),
    ("Parallel", &["concurren"]),
    ("RandomSequence", &["random", "seq"]),
    ("RandomSequence", &["shuffle", "seq"]),
    ("RandomSelector", &["random"]),
    ("RandomSelector", &["shuffle"]),
    ("RandomSelector", &["weighted"]),
    ("RandomSelector", &["probab"]),
    ("ReactiveSequence", &["reactive", "seq"]),
    ("ReactiveSequence", &["dynamic", "seq"]),
    ("Sequence", &["seq"]),
    ("Priority", &["reactive"]),
    ("Priority", &["dynamic"]),
    ("IfThenElse", &["if", "else"]),
    ("Selector", &["sel"]),
    ("Selector", &["fallback"]),
    ("Selector", &["priorit"]),
    ("Selector", &["recover"]),
    ("Selector", &["robin"]),
    ("Selector", &["catch"]),
    ("Selector", &["switch"]),
    ("Selector", &["cho"]),
    ("Selector", &["utility"]),
];
const DECORATORS: [(&str, &[&str]); 19] = [
    ("Inverter", &["inver"]),
    ("Inverter", &["negat"]),
    ("Retry", &["retr"]),
    ("Retry", &["until", "succe"]),
    ("Repeat", &["until", "fail"]),
    ("Retry", &["while", "fail"]),
    ("Repeat", &["while", "succe"]),
    ("Repeat", &["forever"]),
    ("Repeat", &["repeat"]),
    ("Repeat", &["loop"]),
    ("AlwaysSucceed", &["ignore"]),
    ("AlwaysSucceed", &["optional"]),
    ("AlwaysSucceed", &["succe"]),
    ("AlwaysFail", &["fail"]),
    ("Once", &["once"]),
    ("Timeout", &["timeout"]),
    ("Cooldown", &["cool"]),
    ("Delay", &["delay"]),
    ("Chance", &["chance"]),
];
/// Names that say enough by themselves, but not as a part of another.
const WHOLE_NAMES: [(&str, &str); 4] =
    [("not", "Inverter"), ("or", "Selector"), ("any", "Selector"), ("if", "IfThenElse")];

/// The built-in that a game's composite or decorator most likely resembles. A `Sequence` of one passes its child's
/// result on. `can_stand_in` says whether the type's nodes would be valid as that built-in.
pub fn guess_simulate_as(name: &str, kind: Kind, can_stand_in: impl Fn(&NodeType) -> bool) -> &'static str {
    let title: String = type_title(name).to_lowercase();
    let words: Vec<&str> = title.split(|letter: char| !letter.is_alphanumeric()).collect();
    let has = |start: &&str| words.iter().any(|word| word.starts_with(start));
    let by_words = COMPOSITES.iter().chain(&DECORATORS).filter(|(_, starts)| starts.iter().all(has));
    let whole = WHOLE_NAMES.iter().filter(|(whole, _)| title == *whole).map(|(_, built_in)| *built_in);
    let fits = |built_in: &&str| {
        built_ins().nodes.get(*built_in).is_some_and(|other| other.kind == kind && can_stand_in(other))
    };
    whole.chain(by_words.map(|(built_in, _)| *built_in)).find(fits).unwrap_or("Sequence")
}

/// After which results a node is started again on the next tick, while a later branch runs.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Restarts {
    on_success: bool,
    on_failure: bool,
}

/// The game's actions that a reactive parent starts again while a later branch runs. If one took a second every time,
/// as a default stub does, it would halt that branch for ever.
pub fn restarted_actions(imported: &ImportedProject, is_action: impl Fn(&Name) -> bool) -> BTreeSet<&Name> {
    let roots: BTreeMap<&str, &ImportedNode> =
        imported.trees.iter().map(|tree| (tree.id.as_str(), &tree.root)).collect();
    let may_take_time = |node: &ImportedNode| match &node.type_ref {
        TypeRef::BuiltIn(name) => {
            built_ins().nodes.get(*name).is_some_and(|own| own.kind == Kind::Action)
                || node.is_built_in(&["Delay", "Repeat", "Retry"])
        }
        TypeRef::Custom(name, _) => is_action(name),
        TypeRef::Subtree { .. } => true,
    };
    let may_fail = |node: &ImportedNode| match &node.type_ref {
        TypeRef::Custom(name, _) => !is_action(name),
        _ => node.is_subtree() || node.is_built_in(&["Check", "Fail", "Guard", "Inverter", "AlwaysFail", "Timeout"]),
    };
    let mut pending: Vec<(&ImportedNode, Restarts)> = roots.values().map(|root| (*root, Restarts::default())).collect();
    let (mut found, mut seen) = (BTreeSet::new(), BTreeSet::new());
    while let Some((node, own)) = pending.pop() {
        let last = |test: &dyn Fn(&ImportedNode) -> bool| {
            node.children.iter().rposition(|child| !child.disabled && child.descendants().any(test))
        };
        let parent: &str = match &node.type_ref {
            TypeRef::BuiltIn(name) => name,
            TypeRef::Custom(name, _) => {
                found.extend((own.on_success && is_action(name)).then_some(name));
                ""
            }
            TypeRef::Subtree { id, .. } => {
                pending.extend(roots.get(id.as_str()).filter(|_| seen.insert((id, own))).map(|root| (*root, own)));
                ""
            }
        };
        let last_slow: Option<usize> =
            matches!(parent, "ReactiveSequence" | "Priority").then(|| last(&may_take_time)).flatten();
        let last_failing: Option<usize> =
            (parent.ends_with("Sequence") && own.on_failure).then(|| last(&may_fail)).flatten();
        for (index, child) in node.children.iter().enumerate() {
            let (precedes_slow, precedes_failure) = (Some(index) < last_slow, Some(index) < last_failing);
            let (on_success, on_failure): (bool, bool) = match parent {
                "Priority" => (own.on_success, own.on_failure || precedes_slow),
                "Inverter" => (own.on_failure, own.on_success),
                "AlwaysSucceed" => (own.on_success, own.on_success),
                "AlwaysFail" => (own.on_failure, own.on_failure),
                _ => (own.on_success || precedes_slow || precedes_failure, own.on_failure),
            };
            pending.push((child, Restarts { on_success, on_failure }));
        }
    }
    found
}

/// The stub for such an action. A leaf that nothing declares is most likely a condition.
pub fn quick_stub(is_declared: bool) -> Json {
    match is_declared {
        true => json!([{ "result": "success", "seconds": 1 }, { "result": "success" }]),
        false => json!([{ "result": "success" }]),
    }
}
