//! LimboAI's composites.

use treewright_model::Diagnostic;
use treewright_model::format::canonical_json;

use super::nodes::{failing, has_game_action, looping, may_take_time, succeeding, value, wrap};
use super::variant::Resource;
use crate::ir::ImportedNode;

pub const CLASSES: [&str; 8] = [
    "BTSequence",
    "BTSelector",
    "BTRandomSequence",
    "BTRandomSelector",
    "BTDynamicSequence",
    "BTDynamicSelector",
    "BTParallel",
    "BTProbabilitySelector",
];
/// The longest list that a draw is written as.
const MAX_TICKETS: f64 = 20.0;

pub fn convert(task: &Resource, children: Vec<ImportedNode>) -> Result<ImportedNode, Diagnostic> {
    let is_empty = children.iter().all(|child| child.disabled);
    Ok(match task.class.as_str() {
        "BTParallel" => parallel(task, children)?,
        "BTProbabilitySelector" => probability_selector(task, children)?,
        "BTSequence" => ImportedNode::parent("Sequence", children),
        "BTSelector" => ImportedNode::parent("Selector", children),
        "BTRandomSequence" => ImportedNode::parent("RandomSequence", children),
        "BTRandomSelector" => ImportedNode::parent("RandomSelector", children),
        "BTDynamicSequence" => dynamic("ReactiveSequence", children),
        _ if is_empty => succeeding(children).remark("A BTDynamicSelector with nothing to run succeeds, as this does."),
        _ => dynamic("Priority", children),
    })
}

fn dynamic(built_in: &'static str, children: Vec<ImportedNode>) -> ImportedNode {
    let from_first_action = children.iter().filter(|child| !child.disabled).skip_while(|child| !has_game_action(child));
    let may_take_over: bool = from_first_action.skip(1).any(may_take_time);
    let node = ImportedNode::parent(built_in, children);
    let remark: &str = "A later branch is halted before an earlier one's action begins, even if that then fails. \
        LimboAI halts it after that action's first tick, and only if the earlier branch decides the matter.";
    if may_take_over { node.remark(remark) } else { node }
}

fn parallel(task: &Resource, children: Vec<ImportedNode>) -> Result<ImportedNode, Diagnostic> {
    let required = |name: &str| task.count(name, 1).map(|count| count.max(1) as usize);
    let (mut successes, failures) = (required("num_successes_required")?, required("num_failures_required")?);
    let repeats: bool = task.flag("repeat", false)?;
    let count: usize = children.iter().filter(|child| !child.disabled).count();
    if count == 0 && repeats {
        return Ok(ImportedNode::sequence(children.into_iter().chain([ImportedNode::leaf("Idle")]).collect()));
    } else if count == 0 {
        return Ok(failing(children).remark("A BTParallel with nothing to run fails, as this does."));
    }
    let lasting: usize = children.iter().filter(|child| !child.disabled && may_take_time(child)).count();
    let (never_succeeds, never_fails) = (successes > count, failures > count);
    let mut remarks: Vec<&str> = Vec::new();
    // With `repeat`, a child that has finished runs again, and only the results of one tick are added up.
    let is_watch = successes == count && failures == 1 && lasting == 1;
    let is_exact_repeat = is_watch || (successes == 1 || never_succeeds) && (failures == 1 || never_fails);
    let repeated = |child: ImportedNode| match () {
        () if child.disabled || !repeats || !is_exact_repeat => child,
        () if never_succeeds && never_fails => looping("Repeat", wrap("AlwaysSucceed", child)),
        () if never_succeeds || is_watch && !may_take_time(&child) => looping("Repeat", child),
        () if never_fails => looping("Retry", child),
        () => child,
    };
    let children: Vec<ImportedNode> = children.into_iter().map(repeated).collect();
    if repeats && is_watch {
        successes = 1;
    } else if repeats && !is_exact_repeat {
        remarks.push(
            "LimboAI runs each child again when it finishes, and adds up only the results of one tick. \
             Here each child runs once, and its result stands.",
        );
    } else if !repeats && failures.min(count) + successes.min(count) > count + 1 {
        remarks.push("It fails as soon as it can no longer succeed. LimboAI waits for more children to finish.");
    }
    if count > 1 {
        remarks.push(
            "Once its result is settled, it halts the other children. So if a child settles it in the first tick, \
             those after it never run. LimboAI gives every child its turn in that tick, and then leaves them unfinished.",
        );
    }
    let mut node = ImportedNode::parent("Parallel", children);
    if successes < count {
        node = node.with("successes", value(successes));
    }
    if failures.min(count) > 1 {
        node = node.with("failures", value(failures.min(count)));
    }
    node.remarks.extend(remarks.into_iter().map(str::to_owned));
    Ok(if never_succeeds && !repeats { wrap("AlwaysFail", node) } else { node })
}

fn probability_selector(task: &Resource, mut children: Vec<ImportedNode>) -> Result<ImportedNode, Diagnostic> {
    for child in children.iter_mut().filter(|child| !child.disabled && child.weight == Some(0.0)) {
        child.disabled = true;
        child.remarks.push("Its weight is 0, so LimboAI never runs it. Here it is disabled.".to_owned());
    }
    if !task.flag("abort_on_failure", false)? || children.iter().all(|child| child.disabled) {
        return Ok(ImportedNode::parent("RandomSelector", children));
    }
    // A `RandomSelector` would go on after a failure, so a `Switch` draws the number of one child.
    let mut weights: Vec<(usize, f64)> = Vec::new();
    for (case, child) in (1_usize..).zip(&mut children) {
        let weight: f64 = child.weight.take().unwrap_or(1.0);
        weights.extend((!child.disabled).then_some((case, weight)));
        child.as_child.push(("case".into(), case.into()));
    }
    let shown: Vec<String> = weights.iter().map(|(_, weight)| weight.to_string()).collect();
    let name = format!("One at random, by weight {}", shown.join(" : "));
    Ok(ImportedNode::parent("Switch", children).with("value", value(draw(&weights))).named(name))
}

/// An expression that gives each case as often as its weight says.
fn draw(weights: &[(usize, f64)]) -> String {
    let total = |part: &[(usize, f64)]| part.iter().map(|(_, weight)| weight).sum::<f64>();
    if let [(only, _)] = weights {
        only.to_string()
    } else if total(weights) <= MAX_TICKETS && weights.iter().all(|(_, weight)| weight.fract() == 0.0) {
        let tickets = weights.iter().flat_map(|(case, weight)| vec![case.to_string(); *weight as usize]);
        format!("pick([{}])", tickets.collect::<Vec<String>>().join(", "))
    } else {
        let (left, right) = weights.split_at(weights.len() / 2);
        let [part, whole] = [left, weights].map(|part| canonical_json(&total(part).into()));
        format!("if(random(0.0, {whole}) < {part}, {}, {})", draw(left), draw(right))
    }
}
