//! Pre- and post-conditions, and the "skipped" result, spelled out with our own nodes.

use treewright_model::{Kind, Type};

use super::nodes::type_name;
use super::xml::Element;
use crate::draft::{Given, Step, convert};
use crate::script::{Assignment, Expr, read_assignments, read_condition};

pub const SCRIPT_ATTRIBUTES: [&str; 8] =
    ["_while", "_skipIf", "_successIf", "_failureIf", "_onSuccess", "_onFailure", "_post", "_onHalted"];

/// The result that makes a node's parent pass over it, as it would over a skipped node.
#[derive(Clone, Copy, PartialEq)]
pub enum Skip {
    Succeeds,
    Fails,
}

impl Skip {
    /// For the children of a node of this type.
    pub fn within(self, parent: &str) -> Self {
        match (parent, self) {
            ("Inverter", Self::Succeeds) => Self::Fails,
            ("Inverter", Self::Fails) => Self::Succeeds,
            _ if parent.contains("Fallback") => Self::Fails,
            _ if parent.contains("Sequence") || parent.contains("Parallel") => Self::Succeeds,
            _ => self,
        }
    }

    /// Whether a node of this type gives this result when everything inside it is skipped.
    pub fn survives(self, node: &str, is_subtree: bool) -> bool {
        match node {
            _ if is_subtree => self == Self::Succeeds,
            "Inverter" => true,
            "ForceSuccess" | "Repeat" => self == Self::Succeeds,
            "ForceFailure" | "RetryUntilSuccessful" => self == Self::Fails,
            "KeepRunningUntilFailure" | "IfThenElse" | "WhileDoElse" => false,
            _ => self.within(node) == self,
        }
    }
}

/// Whether the node's own work can end in "skipped".
pub fn skips_by_type(element: &Element) -> bool {
    match type_name(element) {
        "RunOnce" => element.get("then_skip").and_then(|text| convert(text, &Type::Bool)) != Some(false.into()),
        "Precondition" => element.get("else") == Some("SKIPPED"),
        _ => false,
    }
}

pub fn skips_itself(element: &Element) -> bool {
    skips_by_type(element) || script(element, "_skipIf").or(script(element, "_while")).is_some()
}

pub fn has_post_condition(element: &Element) -> bool {
    ["_onSuccess", "_onFailure", "_post"].iter().any(|attribute| script(element, attribute).is_some())
}

fn script<'a>(element: &'a Element, attribute: &str) -> Option<&'a str> {
    element.get(attribute).filter(|code| !code.trim().is_empty())
}

pub fn check(condition: Expr) -> Step {
    Step::leaf("Check").with("condition", Given::Condition(condition))
}

/// A leaf that succeeds when the script's answer is `wanted`.
pub fn test(code: &str, wanted: bool) -> Step {
    match read_condition(code) {
        Some(condition) => check(if wanted { condition } else { condition.negated() }),
        None if wanted => Step::game_script("ScriptCondition", Kind::Condition, code),
        None => Step::parent("Inverter", vec![test(code, true)]),
    }
}

/// The nodes that do what a script does.
pub fn statements(code: &str) -> Vec<Step> {
    let step = |Assignment { key, value, choice }: Assignment| {
        let set =
            |value: Expr| Step::leaf("Set").with("key", Given::Key(key.clone())).with("value", Given::Value(value));
        match choice {
            None => set(value),
            Some((condition, otherwise)) => {
                Step::parent("IfThenElse", vec![check(condition), set(value), set(otherwise)])
            }
        }
    };
    match read_assignments(code) {
        Some(assignments) => assignments.into_iter().map(step).collect(),
        None => vec![Step::game_script("Script", Kind::Command, code)],
    }
}

/// Gives the result `instead`, without starting `step`, if the script answers `answer`.
pub fn unless(code: &str, answer: bool, instead: Skip, step: Step) -> Step {
    match instead {
        Skip::Succeeds => Step::parent("Selector", vec![test(code, answer), step]),
        Skip::Fails => Step::parent("Sequence", vec![test(code, !answer), step]),
    }
}

/// Runs `step` while `condition` holds, and otherwise gives the result `instead`.
pub fn only_while(condition: Expr, instead: Skip, step: Step) -> Step {
    let name: String = format!("Only while {}", condition.text(&Default::default(), true));
    match instead {
        Skip::Succeeds => Step::parent("Priority", vec![check(condition.negated()), step]).named(name),
        Skip::Fails => Step::parent("Guard", vec![step]).with("condition", Given::Condition(condition)),
    }
}

/// Wraps `step` in what its element's scripts ask for.
pub fn apply(element: &Element, mut step: Step, skip: Skip) -> Step {
    let has = |attributes: &[&str]| attributes.iter().any(|attribute| script(element, attribute).is_some());
    if let Some(code) = script(element, "_onHalted") {
        step = step.remark(format!("Nothing here runs when a node is halted, so _onHalted=\"{code}\" does not run."));
    }
    if !has_post_condition(element) {
        return settle_early(element, skip_early(element, step, skip));
    }
    // A skipped node runs no post-condition, so skipping has to come first.
    if has(&["_skipIf", "_while"]) && has(&["_successIf", "_failureIf"]) {
        step = step.remark("_skipIf and _while are now looked at before _successIf and _failureIf, not after.");
    }
    skip_early(element, follow_up(element, settle_early(element, step)), skip)
}

fn skip_early(element: &Element, mut step: Step, skip: Skip) -> Step {
    if let Some(code) = script(element, "_while") {
        step = match (read_condition(code), skip) {
            (Some(condition), _) => only_while(condition, skip, step),
            (None, Skip::Succeeds) => Step::parent("Priority", vec![test(code, false), step]),
            (None, Skip::Fails) => Step::parent("ReactiveSequence", vec![test(code, true), step]),
        };
    }
    match script(element, "_skipIf") {
        Some(code) => unless(code, true, skip, step).named(format!("Skip if {}", code.trim())),
        None => step,
    }
}

fn settle_early(element: &Element, mut step: Step) -> Step {
    for (attribute, result, label) in [("_successIf", Skip::Succeeds, "Succeed"), ("_failureIf", Skip::Fails, "Fail")] {
        if let Some(code) = script(element, attribute) {
            step = unless(code, true, result, step).named(format!("{label} if {}", code.trim()));
        }
    }
    step
}

fn follow_up(element: &Element, step: Step) -> Step {
    let after = |attribute: &str| -> Vec<Step> {
        [attribute, "_post"].into_iter().filter_map(|each| script(element, each)).flat_map(statements).collect()
    };
    let (mut on_success, mut on_failure): (Vec<Step>, Vec<Step>) = (after("_onSuccess"), after("_onFailure"));
    if on_failure.is_empty() {
        on_success.insert(0, step);
        return Step::in_turn(on_success);
    }
    on_success.extend(on_success.is_empty().then(|| Step::leaf("Succeed")));
    on_failure.push(Step::leaf("Fail"));
    Step::parent("IfThenElse", vec![step, Step::in_turn(on_success), Step::in_turn(on_failure)])
}
