//! Pre- and post-conditions, and the "skipped" result, rewritten with built-in nodes.

use treewright_model::{Kind, Type};

use super::syntax::type_name;
use super::xml::Element;
use crate::ir::{ImportedNode, ParamValue};
use crate::literals::parse_literal;
use crate::script::{Assignment, Expr, ExprContext, read_assignments, read_condition};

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
    pub fn survives(self, type_name: &str, is_subtree: bool) -> bool {
        match type_name {
            _ if is_subtree => self == Self::Succeeds,
            "Inverter" => true,
            "ForceSuccess" | "Repeat" => self == Self::Succeeds,
            "ForceFailure" | "RetryUntilSuccessful" => self == Self::Fails,
            "KeepRunningUntilFailure" | "IfThenElse" | "WhileDoElse" => false,
            _ => self.within(type_name) == self,
        }
    }
}

/// Whether the node's type, rather than a script on it, can give "skipped".
pub fn skips_by_type(element: &Element) -> bool {
    match type_name(element) {
        "RunOnce" => element.get("then_skip").and_then(|text| parse_literal(text, &Type::Bool)) != Some(false.into()),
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

pub fn check(condition: Expr) -> ImportedNode {
    ImportedNode::leaf("Check").with("condition", ParamValue::Condition(condition))
}

/// A leaf that succeeds when the script's answer is `wanted`.
pub fn test(code: &str, wanted: bool) -> ImportedNode {
    match read_condition(code) {
        Some(condition) => check(if wanted { condition } else { condition.negated() }),
        None if wanted => ImportedNode::game_script("ScriptCondition", Kind::Condition, code),
        None => ImportedNode::parent("Inverter", vec![test(code, true)]),
    }
}

/// The nodes that do what a script does.
pub fn statements(code: &str) -> Vec<ImportedNode> {
    let node = |Assignment { key, value, choice }: Assignment| {
        let set = |value: Expr| {
            ImportedNode::leaf("Set").with("key", ParamValue::Key(key.clone())).with("value", ParamValue::Value(value))
        };
        match choice {
            None => set(value),
            Some((condition, otherwise)) => {
                ImportedNode::parent("IfThenElse", vec![check(condition), set(value), set(otherwise)])
            }
        }
    };
    match read_assignments(code) {
        Some(assignments) => assignments.into_iter().map(node).collect(),
        None => vec![ImportedNode::game_script("Script", Kind::Command, code)],
    }
}

/// Gives the result `instead`, without starting `node`, if the script answers `answer`.
pub fn unless(code: &str, answer: bool, instead: Skip, node: ImportedNode) -> ImportedNode {
    match instead {
        Skip::Succeeds => ImportedNode::parent("Selector", vec![test(code, answer), node]),
        Skip::Fails => ImportedNode::parent("Sequence", vec![test(code, !answer), node]),
    }
}

/// Runs `node` while `condition` holds, and otherwise gives the result `instead`.
pub fn only_while(condition: Expr, instead: Skip, node: ImportedNode) -> ImportedNode {
    let name = format!("Only while {}", condition.text(&Default::default(), ExprContext::Condition));
    match instead {
        Skip::Succeeds => ImportedNode::parent("Priority", vec![check(condition.negated()), node]).named(name),
        Skip::Fails => ImportedNode::parent("Guard", vec![node]).with("condition", ParamValue::Condition(condition)),
    }
}

/// Wraps `node` in what its element's scripts ask for.
pub fn apply(element: &Element, mut node: ImportedNode, skip: Skip) -> ImportedNode {
    let has = |attributes: &[&str]| attributes.iter().any(|attribute| script(element, attribute).is_some());
    if let Some(code) = script(element, "_onHalted") {
        node = node.remark(format!("Nothing here runs when a node is halted, so _onHalted=\"{code}\" does not run."));
    }
    if !has_post_condition(element) {
        return wrap_result_conditions(element, wrap_skip_conditions(element, node, skip));
    }
    // A skipped node runs no post-condition, so skipping has to come first.
    if has(&["_skipIf", "_while"]) && has(&["_successIf", "_failureIf"]) {
        node = node.remark("_skipIf and _while are now looked at before _successIf and _failureIf, not after.");
    }
    wrap_skip_conditions(element, wrap_post_conditions(element, wrap_result_conditions(element, node)), skip)
}

fn wrap_skip_conditions(element: &Element, mut node: ImportedNode, skip: Skip) -> ImportedNode {
    if let Some(code) = script(element, "_while") {
        node = match (read_condition(code), skip) {
            (Some(condition), _) => only_while(condition, skip, node),
            (None, Skip::Succeeds) => ImportedNode::parent("Priority", vec![test(code, false), node]),
            (None, Skip::Fails) => ImportedNode::parent("ReactiveSequence", vec![test(code, true), node]),
        };
    }
    match script(element, "_skipIf") {
        Some(code) => unless(code, true, skip, node).named(format!("Skip if {}", code.trim())),
        None => node,
    }
}

fn wrap_result_conditions(element: &Element, mut node: ImportedNode) -> ImportedNode {
    for (attribute, result, label) in [("_successIf", Skip::Succeeds, "Succeed"), ("_failureIf", Skip::Fails, "Fail")] {
        if let Some(code) = script(element, attribute) {
            node = unless(code, true, result, node).named(format!("{label} if {}", code.trim()));
        }
    }
    node
}

fn wrap_post_conditions(element: &Element, node: ImportedNode) -> ImportedNode {
    let after = |attribute: &str| -> Vec<ImportedNode> {
        [attribute, "_post"].into_iter().filter_map(|each| script(element, each)).flat_map(statements).collect()
    };
    let (mut on_success, mut on_failure): (Vec<ImportedNode>, Vec<ImportedNode>) =
        (after("_onSuccess"), after("_onFailure"));
    if on_failure.is_empty() {
        on_success.insert(0, node);
        return ImportedNode::sequence(on_success);
    }
    if on_success.is_empty() {
        on_success.push(ImportedNode::leaf("Succeed"));
    }
    on_failure.push(ImportedNode::leaf("Fail"));
    ImportedNode::parent(
        "IfThenElse",
        vec![node, ImportedNode::sequence(on_success), ImportedNode::sequence(on_failure)],
    )
}
