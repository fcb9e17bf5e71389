//! The scripts on a node, such as `_skipIf` and `_onSuccess`, rewritten with built-in nodes.

use treewright_model::{Kind, Name};

use super::context::Context;
use super::helper_keys::HelperKeys;
use super::routing::Detour;
use super::skipping::{Outcome, Skip, Test, compare};
use super::syntax::{has_script, script};
use super::xml::Element;
use crate::ir::{ImportedNode, ParamValue};
use crate::script::{Assignment, Expr, obstacle, read_assignments};

const POST_CONDITIONS: [&str; 3] = ["_onSuccess", "_onFailure", "_post"];

/// The nodes that do what a script does.
pub fn statements(code: &str) -> Vec<ImportedNode> {
    let node = |Assignment { key, value, choice }: Assignment| match choice {
        None => ImportedNode::set(&key, value),
        Some((condition, otherwise)) => ImportedNode::parent(
            "IfThenElse",
            vec![ImportedNode::check(condition), ImportedNode::set(&key, value), ImportedNode::set(&key, otherwise)],
        ),
    };
    match read_assignments(code) {
        Some(assignments) => assignments.into_iter().map(node).collect(),
        None => vec![ImportedNode::game_script("Script", Kind::Command, code, obstacle(code))],
    }
}

pub fn set_flag(key: &Name, value: bool) -> ImportedNode {
    ImportedNode::set(key, Expr::Constant(value.into()))
}

/// Runs `node`, then the steps for its result, and gives that result.
pub fn followed_by(
    node: ImportedNode,
    mut on_success: Vec<ImportedNode>,
    mut on_failure: Vec<ImportedNode>,
) -> ImportedNode {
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

/// The steps, for when `tally` shows that nothing was skipped.
pub fn unless_skipped(tally: &Name, steps: Vec<ImportedNode>) -> Vec<ImportedNode> {
    if steps.is_empty() {
        return steps;
    }
    let skipped = ImportedNode::check(compare(tally, "!=", 0));
    vec![ImportedNode::parent("Selector", vec![skipped, ImportedNode::sequence(steps)]).named("Unless it was skipped")]
}

/// Runs `node`, and runs the steps if it is halted.
pub fn on_halt(node: ImportedNode, steps: Vec<ImportedNode>, keys: &mut HelperKeys) -> ImportedNode {
    let ended: Name = keys.scratch("ended", "Tells a node's own end from a halt.");
    let is_leaf = node.children.is_empty() && !node.is_subtree();
    let node: ImportedNode = followed_by(node, vec![set_flag(&ended, true)], vec![set_flag(&ended, true)]);
    let clean_up = vec![ImportedNode::check(Expr::Key(ended.clone())), ImportedNode::sequence(steps)];
    let finally = |body: ImportedNode| {
        let body = ImportedNode::sequence(vec![set_flag(&ended, false), body]);
        ImportedNode::parent(
            "Finally",
            vec![body, ImportedNode::parent("Selector", clean_up).named("If it was halted")],
        )
    };
    if is_leaf {
        return finally(node);
    }
    // A `Finally` takes over as it starts, so it must not start for a branch that ends at once.
    ImportedNode::parent("Parallel", vec![node, finally(ImportedNode::leaf("Idle"))])
        .with("main", ParamValue::Literal("first".into()))
        .named("With a script for a halt")
}

/// The scripts of one element.
pub struct Scripts {
    /// How the node skips, inside its post-conditions.
    pub skip: Skip,
    /// A skipped node runs no post-condition. This is needed where they cannot simply go inside what skips it.
    detour: Option<Detour>,
}

impl Scripts {
    pub fn new(element: &Element, wanted: Skip, context: Context, keys: &mut HelperKeys) -> Self {
        let is_between =
            has_script(element, &["_skipIf", "_while"]) && has_script(element, &["_successIf", "_failureIf"]);
        if !(has_script(element, &POST_CONDITIONS) && (is_between || context.can_skip_inside(element))) {
            return Self { skip: wanted, detour: None };
        }
        let detour = Detour::new(wanted, Outcome::Success, 1, keys);
        Self { skip: detour.inner(), detour: Some(detour) }
    }

    /// Wraps `node` in what the scripts ask for.
    pub fn apply(
        &self,
        element: &Element,
        mut node: ImportedNode,
        context: Context,
        keys: &mut HelperKeys,
    ) -> ImportedNode {
        if let Some(code) = script(element, "_onHalted") {
            if context.can_skip_inside(element) {
                node = node.remark("The original can run _onHalted after all inside it was skipped; this does not.");
            }
            node = match context.can_run(element) {
                true => on_halt(node, statements(code), keys).remark(
                    "If another action takes over, _onHalted now runs before its first tick; the original runs it after.",
                ),
                false => {
                    node.remark(format!("This ends at once and is never halted, so _onHalted=\"{code}\" is left out."))
                }
            };
        }
        let after = |attribute: &str| -> Vec<ImportedNode> {
            [attribute, "_post"].into_iter().filter_map(|each| script(element, each)).flat_map(statements).collect()
        };
        let (on_success, on_failure) = (after("_onSuccess"), after("_onFailure"));
        match &self.detour {
            Some(detour) => {
                let node: ImportedNode = with_results(element, self.with_skips(element, node));
                detour.wrap(followed_by(node, unless_skipped(&detour.tally, on_success), on_failure))
            }
            None if has_script(element, &POST_CONDITIONS) => {
                self.with_skips(element, followed_by(with_results(element, node), on_success, on_failure))
            }
            None => with_results(element, self.with_skips(element, node)),
        }
    }

    fn with_skips(&self, element: &Element, mut node: ImportedNode) -> ImportedNode {
        if let Some(code) = script(element, "_while") {
            node = self.skip.only_while(Test::of(code), node);
        }
        match script(element, "_skipIf") {
            Some(code) => self.skip.when(Test::of(code), node).named(format!("Skip if {}", code.trim())),
            None => node,
        }
    }
}

fn with_results(element: &Element, mut node: ImportedNode) -> ImportedNode {
    for (attribute, outcome, label) in
        [("_successIf", Outcome::Success, "Succeed"), ("_failureIf", Outcome::Failure, "Fail")]
    {
        if let Some(code) = script(element, attribute) {
            node = Skip::from(outcome).when(Test::of(code), node).named(format!("{label} if {}", code.trim()));
        }
    }
    node
}
