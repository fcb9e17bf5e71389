//! `Parallel` and `ParallelAll`, which ask a skipped child again on every tick.

use std::mem::take;

use treewright_model::Name;

use super::context::{Context, success_count};
use super::original::Original;
use super::routing::{can_stop_skipping, looks_again};
use super::skipping::{Outcome, compare, increment, set_number};
use super::syntax::{has_script, script};
use super::xml::Element;
use crate::ir::{ImportedNode, ParamValue};
use crate::script::{Expr, read_condition};

/// Sums are split into halves above this many terms, to stay within an expression's depth.
const MAX_TERMS_IN_A_ROW: usize = 16;

/// A number of children. -1 is all of them, and -2 all but one.
fn number_of(written: &str, children: usize) -> Option<usize> {
    let written: i64 = written.trim().parse().ok()?;
    usize::try_from(if written < 0 { children as i64 + written + 1 } else { written }).ok().filter(|number| *number > 0)
}

pub fn parallel(original: &mut Original) -> Option<ImportedNode> {
    let count: usize = original.children.len();
    let threshold = |names: &[&str], usual: usize| match names.iter().find_map(|name| original.port(name)) {
        Some(ParamValue::Text(text)) => {
            number_of(&text, count).map(|needed| (needed != usual).then(|| ParamValue::Literal(needed.into())))
        }
        key => Some(key),
    };
    let successes: Option<ParamValue> = threshold(&["success_count", "success_threshold", "threshold"], count)?;
    let failures: Option<ParamValue> = match original.port("threshold") {
        // Early versions fail only when success has become impossible.
        Some(_) => Some(ParamValue::Literal(count.max(1).into())),
        None => threshold(&["failure_count", "failure_threshold"], 1)?,
    };
    let (element, context) = (original.element, original.context);
    let mut node: ImportedNode = original.convert_to("Parallel");
    if [&successes, &failures].iter().any(|given| matches!(given, Some(ParamValue::Key(_)))) {
        node =
            node.remark("The key is now read once, and a negative number no longer counts back from the last child.");
    }
    node.params.extend(successes.map(|given| ("successes".into(), given)));
    node.params.extend(failures.map(|given| ("failures".into(), given)));
    if looks_again(element, context) {
        return Some(with_second_looks(original, node));
    }
    let has_skips = element.children.iter().any(|child| context.can_skip(child));
    if has_skips && (success_count(element).is_none() || can_stop_skipping(element, context)) {
        node = node.remark("A skipped child now counts as a success; the original asks it again on every tick.");
    }
    Some(node)
}

/// Has each skipped child try again on the next tick. A second `Parallel` ends the first when only those are left.
fn with_second_looks(original: &mut Original, mut inner: ImportedNode) -> ImportedNode {
    let count: usize = inner.children.len();
    let needs_all = success_count(original.element) == Some(-1);
    let done: Option<Name> =
        needs_all.then(|| original.keys.scratch("succeeded", "How many children of a Parallel have."));
    let elements = original.element.children.iter().zip(&original.route.children);
    for (mut child, (element, skip)) in take(&mut inner.children).into_iter().zip(elements) {
        let mut steps: Vec<ImportedNode> = match (&skip.tally, sole_skip_condition(element, original.context)) {
            (None, _) => vec![child],
            (Some(tally), None) => until_not_skipped(child, tally),
            // A wait takes the place of the test that `_skipIf` became.
            (Some(tally), Some(condition)) => {
                let wait =
                    ImportedNode::leaf("WaitUntil").with("condition", ParamValue::Condition(condition.negated()));
                [set_number(tally, 1), wait, set_number(tally, 0)].into_iter().chain(child.children.pop()).collect()
            }
        };
        steps.extend(done.as_ref().map(increment));
        inner.children.push(ImportedNode::sequence(steps));
    }
    let tallies = original.route.children.iter().filter_map(|skip| skip.tally.as_ref());
    let terms: Vec<&Name> = done.iter().chain(tallies).collect();
    if !needs_all && terms.len() < count {
        return inner;
    }
    let is_over = Expr::binary("==", sum(&terms), Expr::Constant(count.into()));
    let name: &str = if needs_all { "Until each has succeeded or is skipped" } else { "Until all are skipped" };
    let watch = ImportedNode::leaf("WaitUntil").with("condition", ParamValue::Condition(is_over.clone())).named(name);
    let both = ImportedNode::parent("Parallel", vec![inner, watch]).with("successes", ParamValue::Literal(1.into()));
    match &done {
        Some(done) => ImportedNode::sequence(vec![set_number(done, 0), both]),
        None => {
            let resets: Vec<ImportedNode> = terms.iter().map(|tally| set_number(tally, 0)).collect();
            original.route.own.after(resets, both, Outcome::Success, is_over)
        }
    }
}

/// The condition of `_skipIf`, if nothing else skips the node or is asked before it.
fn sole_skip_condition(element: &Element, context: Context) -> Option<Expr> {
    let is_sole = !has_script(element, &["_while", "_successIf", "_failureIf"]) && !context.can_skip_inside(element);
    read_condition(script(element, "_skipIf").filter(|_| is_sole)?)
}

/// The steps that run `child` until it is not skipped. `tally` is 1 while it is skipped, and -1 once it has failed.
fn until_not_skipped(child: ImportedNode, tally: &Name) -> Vec<ImportedNode> {
    let is_zero = || ImportedNode::check(compare(tally, "==", 0));
    let failed = ImportedNode::sequence(vec![is_zero(), set_number(tally, -1)]).named("Note a failure");
    let round =
        ImportedNode::sequence(vec![set_number(tally, 0), ImportedNode::parent("Selector", vec![child, failed])]);
    vec![
        ImportedNode::parent("Retry", vec![round]).named("Again while it is skipped"),
        is_zero().named("Unless it failed"),
    ]
}

fn sum(terms: &[&Name]) -> Expr {
    if terms.len() > MAX_TERMS_IN_A_ROW {
        let (left, right) = terms.split_at(terms.len() / 2);
        return Expr::binary("+", sum(left), sum(right));
    }
    let keys = terms.iter().map(|key| Expr::Key((*key).clone()));
    keys.reduce(|left, right| Expr::binary("+", left, right)).unwrap_or(Expr::Constant(0.into()))
}

/// Every child runs to its end, and only then are the failures counted.
pub fn parallel_all(original: &mut Original) -> Option<ImportedNode> {
    let too_many: usize = number_of(original.element.get("max_failures").unwrap_or("1"), original.children.len())?;
    if original.children.len() == 1 {
        return Some(original.convert_to("Sequence"));
    }
    let failures: Name = original.keys.scratch("failures", "How many children of a ParallelAll have failed.");
    let counted = |child: ImportedNode| ImportedNode::parent("Selector", vec![child, increment(&failures)]);
    let all = ImportedNode::parent("Parallel", take(original.children).into_iter().map(counted).collect());
    let verdict = ImportedNode::check(compare(&failures, "<", too_many));
    let node = ImportedNode::sequence(vec![set_number(&failures, 0), all, verdict]).named("Run all to their end");
    match can_stop_skipping(original.element, original.context) {
        true => Some(node.remark("A skipped child now counts as done; the original asks it again on every tick.")),
        false => Some(node),
    }
}
