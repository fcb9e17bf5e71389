//! The library's control nodes, as built-in nodes.

use std::collections::BTreeSet;
use std::mem::take;

use treewright_model::{Json, Name, Type};

use super::conditions::{followed_by, on_halt, set_flag};
use super::original::Original;
use super::parallel::{parallel, parallel_all};
use super::skipping::{compare, guard, set_number};
use super::syntax::flag;
use crate::ir::{ImportedNode, ParamValue, Sharing, TypeRef};
use crate::literals::guess_literal;
use crate::script::Expr;

const NO_PAUSE: &str = "The original pauses for a tick after a child that ends at once; this goes straight on.";

/// `None` if the node is no composite, has no equal, or is malformed.
pub fn composite(original: &mut Original) -> Option<ImportedNode> {
    let node: ImportedNode = match (original.name, original.children.len()) {
        ("Sequence", _) | ("SequenceStar" | "SequenceWithMemory", ..=1) => original.convert_to("Sequence"),
        ("Fallback", _) => original.convert_to("Selector"),
        ("ReactiveSequence", _) => original.convert_to("ReactiveSequence"),
        ("ReactiveFallback", _) => original.convert_to("Priority"),
        ("SequenceStar" | "SequenceWithMemory", _) => sequence_with_memory(original),
        ("AsyncSequence", _) => original.convert_to("Sequence").remark(NO_PAUSE),
        ("AsyncFallback", _) => original.convert_to("Selector").remark(NO_PAUSE),
        ("IfThenElse", 2..=3) => original.convert_to("IfThenElse"),
        ("WhileDoElse", 2..=3) => while_do_else(original),
        ("Parallel", _) => parallel(original)?,
        ("ParallelAll", _) => parallel_all(original)?,
        ("TryCatch", 2..) => try_catch(original)?,
        (name, count) if (3..=7).contains(&count) && name == format!("Switch{}", count - 1) => switch(original)?,
        _ => return None,
    };
    let has_condition = matches!(original.name, "IfThenElse" | "WhileDoElse");
    if has_condition && original.context.can_skip(&original.element.children[0]) {
        return Some(node.remark("A skipped condition stops the original with an error; here it counts as false."));
    }
    Some(node)
}

/// A `Resume` would forget after a failure, and would go on in the middle of a child, so a key holds the place.
fn sequence_with_memory(original: &mut Original) -> ImportedNode {
    let help = "How many steps of a sequence with memory are done.";
    let done: Name = original.keys.memory("steps_done", ParamValue::Literal(0.into()), help);
    let last: Option<ImportedNode> = original.children.pop();
    let step = |(child, number): (ImportedNode, u32)| {
        let is_done = ImportedNode::check(compare(&done, ">=", number as usize));
        let work = ImportedNode::sequence(vec![child, set_number(&done, number)]);
        ImportedNode::parent("Selector", vec![is_done, work]).named(format!("Step {number}, unless it is done"))
    };
    let steps = take(original.children).into_iter().zip(1..).map(step).chain(last).chain([set_number(&done, 0)]);
    let node = ImportedNode::sequence(steps.collect()).named("Sequence with memory");
    match (original.is_watched, original.context.is_version_4()) {
        (false, _) => node,
        (true, true) => node.remark(NO_PAUSE),
        // Version 3 forgets on a halt.
        (true, false) => on_halt(node, vec![set_number(&done, 0)], original.keys),
    }
}

fn try_catch(original: &mut Original) -> Option<ImportedNode> {
    if original.element.get("catch_on_halt").is_some() && flag(original.element, "catch_on_halt") != Some(false) {
        return None;
    }
    let catch = ImportedNode::parent("AlwaysFail", vec![original.children.pop()?]).named("Catch");
    Some(ImportedNode::parent("Selector", vec![original.convert_to("Sequence").named("Try"), catch]))
}

/// Whether a branch can change what `keys` hold. One that does so and fails must not start a later branch.
fn may_change<'k>(original: &Original, branches: &[ImportedNode], keys: impl Iterator<Item = &'k Name>) -> bool {
    let keys: BTreeSet<&str> = keys.map(|key| key.trim_start_matches('@')).collect();
    let is_bound = |(_, given): &(Name, ParamValue)| matches!(given, ParamValue::Key(key) if keys.contains(key.trim_start_matches('@')));
    branches.iter().flat_map(ImportedNode::descendants).any(|node| match &node.type_ref {
        TypeRef::Subtree { sharing, .. } if *sharing != Sharing::Nothing || original.context.files.use_globals => true,
        TypeRef::Custom(name, _) if name == "Script" => true,
        _ => node.params.iter().any(is_bound),
    })
}

/// Runs the branch whose condition holds, and changes over as soon as another's does.
fn exclusive(conditions: Vec<Expr>, branches: Vec<ImportedNode>) -> ImportedNode {
    let guards = conditions.into_iter().zip(branches).map(|(condition, branch)| guard(condition, branch));
    ImportedNode::parent("Priority", guards.collect())
}

fn while_do_else(original: &mut Original) -> ImportedNode {
    let can_run = |index: usize| original.context.can_run(&original.element.children[index]);
    let (asks_slowly, acts_slowly) = (can_run(0), (1..original.children.len()).any(can_run));
    let node: ImportedNode = if original.children.len() == 2 {
        original.convert_to("ReactiveSequence")
    } else if !asks_slowly && !acts_slowly {
        original.convert_to("IfThenElse")
    } else {
        let question: ImportedNode = original.children.remove(0);
        let either = |condition: Expr| vec![condition.clone(), condition.negated()];
        let is_plain = question.is_built_in(&["Check"]) && question.name.is_empty() && question.notes.is_empty();
        match question.param("condition").filter(|_| is_plain && question.remarks.is_empty()) {
            Some(ParamValue::Condition(condition))
                if !may_change(original, &original.children[..1], condition.keys()) =>
            {
                exclusive(either(condition.clone()), take(original.children))
            }
            _ => {
                let holds: Name =
                    original.keys.scratch("holds", "What the condition of a WhileDoElse said in this tick.");
                let ask =
                    ImportedNode::parent("IfThenElse", vec![question, set_flag(&holds, true), set_flag(&holds, false)]);
                let branches: ImportedNode = exclusive(either(Expr::Key(holds)), take(original.children));
                ImportedNode::parent("ReactiveSequence", vec![ask.each_tick(), branches])
            }
        }
        .named("While, do, else")
    };
    match asks_slowly && acts_slowly {
        true => node.remark("If the condition takes time, the running branch is halted; the original only pauses it."),
        false => node,
    }
}

/// Whether a case may be text that reads as a number, or that names an enum value, as one with a capital may.
fn may_match_by_value(case: &Expr) -> bool {
    match case {
        Expr::Constant(Json::String(text)) => text.trim().parse::<f64>().is_ok() || text.contains(char::is_uppercase),
        other => matches!(other, Expr::Key(_)),
    }
}

/// The library's switch looks again on every tick, where a `Switch` decides only as it starts.
fn switch(original: &mut Original) -> Option<ImportedNode> {
    let ParamValue::Key(key) = original.port("variable")? else { return None };
    let ports: Vec<String> = (1..original.children.len()).map(|number| format!("case_{number}")).collect();
    let is_word =
        |port: &String| matches!(original.port(port), Some(ParamValue::Text(text)) if guess_literal(&text).is_string());
    let case_type: Type = if ports.iter().any(is_word) { Type::String } else { Type::Any };
    let cases: Vec<Expr> = ports.iter().map(|port| original.operand(port, &case_type)).collect::<Option<_>>()?;
    let is_new = |(at, case): (usize, &Expr)| matches!(case, Expr::Constant(_)) && !cases[..at].contains(case);
    let are_distinct = cases.iter().enumerate().all(is_new);
    let equals = |case: &Expr| Expr::binary("==", Expr::Key(key.clone()), case.clone());
    let mut node: ImportedNode = if are_distinct
        && !may_change(original, &original.children[..cases.len()], [&key].into_iter())
    {
        let mut conditions: Vec<Expr> = cases.iter().map(equals).collect();
        let none = conditions.iter().cloned().map(Expr::negated).reduce(|left, right| Expr::binary("and", left, right));
        conditions.push(Expr::binary("or", Expr::IsSet(key.clone()).negated(), none?));
        let mut node: ImportedNode = exclusive(conditions, take(original.children));
        for guard in &mut node.children {
            guard.compares_ports = true;
        }
        node
    } else {
        let chosen: Name = original.keys.scratch("case", "The first case that is equal in this tick, or 0 for none.");
        let choose = |(case, number): (&Expr, u32)| {
            let is_set = case.keys().map(|key| Expr::IsSet(key.clone()));
            let mut check =
                ImportedNode::check(is_set.fold(equals(case), |rest, is_set| Expr::binary("and", is_set, rest)));
            check.compares_ports = true;
            followed_by(check, vec![set_number(&chosen, number)], Vec::new())
        };
        let choices = cases.iter().zip(1..).map(choose).chain([set_number(&chosen, 0)]);
        let choice = ImportedNode::parent("Selector", choices.collect()).named("Choose the case").each_tick();
        let conditions = (1..=cases.len()).chain([0]).map(|number| compare(&chosen, "==", number)).collect();
        ImportedNode::parent("ReactiveSequence", vec![choice, exclusive(conditions, take(original.children))])
    };
    if original.context.is_version_4() && cases.iter().any(may_match_by_value) {
        node.remarks.push(
            "The original also matches text by the number or enum value that it stands for, so \"1.0\" matches \"1\". \
             Here text matches only the same text."
                .to_owned(),
        );
    }
    let has_flags = cases.iter().any(|case| matches!(case, Expr::Constant(flag) if flag.is_boolean()));
    let remark = "The original compares text, so a flag that a script has set equals 1 or 0, not true or false.";
    Some(if has_flags { node.remark(remark) } else { node }.named(format!("Switch on {key}")))
}
