//! LimboAI's decorators, apart from those that open a scope.

use treewright_model::{Diagnostic, Name, Type};

use super::blackboard::{Access, Blackboard};
use super::nodes::{check, incomplete, looping, may_take_time, set, value, wait_ticks, wrap};
use super::variant::Resource;
use crate::ir::{ImportedNode, ParamValue};

pub const CLASSES: [&str; 12] = [
    "BTAlwaysFail",
    "BTAlwaysSucceed",
    "BTInvert",
    "BTProbability",
    "BTDelay",
    "BTTimeLimit",
    "BTRepeat",
    "BTRepeatUntilFailure",
    "BTRepeatUntilSuccess",
    "BTForEach",
    "BTCooldown",
    "BTRunLimit",
];

#[derive(Clone, Copy)]
enum Counting {
    Successes,
    Failures,
    Both,
}

pub fn convert(task: &Resource, child: ImportedNode, blackboard: &mut Blackboard) -> Result<ImportedNode, Diagnostic> {
    Ok(match task.class.as_str() {
        "BTAlwaysFail" => wrap("AlwaysFail", child),
        "BTAlwaysSucceed" => wrap("AlwaysSucceed", child),
        "BTInvert" => wrap("Inverter", child),
        "BTProbability" => {
            wrap("Chance", child).with("probability", value(task.number("run_chance", 0.5)?.clamp(0.0, 1.0)))
        }
        "BTDelay" => delay(task.seconds("seconds", 1.0)?, child),
        "BTTimeLimit" => time_limit(task.seconds("time_limit", 5.0)?, child),
        "BTRepeat" => repeat(task, child)?,
        "BTRepeatUntilFailure" => wrap("AlwaysSucceed", looping("Repeat", child)).named("Repeat until it fails"),
        "BTRepeatUntilSuccess" => looping("Retry", child),
        "BTForEach" => for_each(task, child, blackboard)?,
        "BTCooldown" => cooldown(task, child, blackboard)?,
        _ => run_limit(task, child, blackboard)?,
    })
}

fn delay(seconds: f64, child: ImportedNode) -> ImportedNode {
    if seconds == 0.0 {
        return ImportedNode::sequence(vec![wait_ticks(1), child]);
    }
    let remark: &str = "If a tick falls exactly on the time, the child starts in it. LimboAI waits for the next.";
    wrap("Delay", child).with("seconds", value(seconds)).remark(remark)
}

fn time_limit(seconds: f64, child: ImportedNode) -> ImportedNode {
    if seconds == 0.0 {
        let race = ImportedNode::parent("Parallel", vec![child, ImportedNode::leaf("Fail")]);
        return race.with("successes", value(1)).named("Fail unless it finishes at once");
    }
    let remark: &str = "When the time is up, the child is halted without the last turn that LimboAI gives it.";
    wrap("Timeout", child).with("seconds", value(seconds)).remark(remark)
}

fn repeat(task: &Resource, child: ImportedNode) -> Result<ImportedNode, Diagnostic> {
    let (times, stops_on_failure) = (task.count("times", 1)?.max(1), task.flag("abort_on_failure", false)?);
    let is_forever: bool = task.flag("forever", false)?;
    let round: ImportedNode = if stops_on_failure && !is_forever { child } else { wrap("AlwaysSucceed", child) };
    Ok(match times {
        _ if is_forever => looping("Repeat", round),
        1 => wrap("Repeat", round).with("count", value(1)),
        _ => looping("Repeat", round).with("count", value(times)),
    })
}

/// The key of a `BTForEach`'s item, which it writes before its child reads it.
pub fn item_key(task: &Resource, blackboard: &mut Blackboard) -> Result<Option<Name>, Diagnostic> {
    let (list, item) = (task.text("array_var")?, task.text("save_var")?);
    if list.is_empty() || item.is_empty() {
        return Ok(None);
    }
    let item_type: Type = match blackboard.known(list).value_type() {
        Type::List(item) => item.value_type.clone(),
        _ => Type::Any,
    };
    if blackboard.known(list).has_mixed_items() {
        blackboard.widen(item);
    }
    Ok(Some(blackboard.access(item, Access::Write, &item_type)))
}

fn for_each(task: &Resource, child: ImportedNode, blackboard: &mut Blackboard) -> Result<ImportedNode, Diagnostic> {
    let Some(item) = item_key(task, blackboard)? else { return Ok(incomplete(&task.class, "variables", vec![child])) };
    let name: &str = task.text("array_var")?;
    let list: Name = blackboard.access(name, Access::Read, &Type::list_of(Type::Any));
    if !Type::list_of(Type::Any).accepts(&blackboard.known(name).value_type()) {
        return Ok(incomplete(&task.class, "array to go through", vec![child]));
    }
    let mut node: ImportedNode = looping("ForEach", child)
        .with("list", ParamValue::Key(list.clone()))
        .with("item", ParamValue::Key(item))
        .remark("It takes the list as it is at the start. LimboAI sees changes, and writes the item on every tick.");
    if blackboard.known(name).may_be_unset() {
        let has_list: ImportedNode = check(format!("is_set({list})"));
        node = ImportedNode::parent("IfThenElse", vec![has_list, node, ImportedNode::leaf("Succeed")]);
    }
    Ok(node)
}

/// Has `gate` count the failures of `child` too: it sees a success either way, and a key carries the result past it.
fn counting_both(
    gate: impl FnOnce(ImportedNode) -> ImportedNode,
    child: ImportedNode,
    blackboard: &mut Blackboard,
) -> ImportedNode {
    let flag: Name = blackboard.scratch_flag("succeeded");
    let noted = ImportedNode::parent("IfThenElse", vec![child, set(&flag, true), set(&flag, false)]);
    ImportedNode::sequence(vec![gate(noted), check(flag.to_string())])
}

/// Keeps `node` from running until the agent's clock shows `seconds`.
pub fn not_before(seconds: f64, node: ImportedNode) -> ImportedNode {
    if seconds == 0.0 {
        return node;
    }
    ImportedNode::sequence(vec![
        check(format!("time() >= {seconds}")).named(format!("Not in the first {seconds} s")),
        node,
    ])
}

fn cooldown(task: &Resource, child: ImportedNode, blackboard: &mut Blackboard) -> Result<ImportedNode, Diagnostic> {
    let (seconds, state) = (task.seconds("duration", 10.0)?, task.text("cooldown_state_var")?);
    let mut cooling_until: f64 = if task.flag("start_cooled", false)? { seconds } else { 0.0 };
    let mut remarks: Vec<String> = Vec::new();
    if !state.is_empty() {
        cooling_until = blackboard.add_cooldown(state, cooling_until);
        remarks.push(format!(
            "The variable '{state}' is now a tag. This tree's checks of it follow, but scripts and subtrees cannot \
             read it, and every cooldown of the agent with that tag shares the time."
        ));
    }
    if task.flag("process_pause", false)? {
        remarks.push("In LimboAI its time runs while the game is paused. Here it follows the agent's clock.".into());
    }
    if seconds == 0.0 && !may_take_time(&child) {
        remarks.push("With no duration it never holds its child back. LimboAI does until the frame ends.".into());
    }
    let gate = |child: ImportedNode| {
        let mut node = ImportedNode { remarks, ..wrap("Cooldown", child) }.with("seconds", value(seconds));
        node.params.extend((!state.is_empty()).then(|| ("tag".into(), value(state))));
        node
    };
    let node: ImportedNode = match task.flag("trigger_on_failure", false)? {
        true => counting_both(gate, child, blackboard).named(format!("Cool down {seconds} s, after a failure too")),
        false => gate(child),
    };
    Ok(not_before(cooling_until, node))
}

fn run_limit(task: &Resource, child: ImportedNode, blackboard: &mut Blackboard) -> Result<ImportedNode, Diagnostic> {
    let times: i32 = task.count("run_limit", 1)?.max(0);
    let gate = |child: ImportedNode| wrap("Limit", child).with("times", value(times));
    Ok(match task.choice("count_policy", &[Counting::Successes, Counting::Failures, Counting::Both])? {
        Counting::Successes if blackboard.may_be_old => gate(child).remark(
            "It counts successes. This file may be from before LimboAI 1.0, which counted every start instead.",
        ),
        Counting::Successes => gate(child),
        Counting::Both => counting_both(gate, child, blackboard).named(format!("At most {times} runs")),
        Counting::Failures => {
            let flag: Name = blackboard.scratch_flag("succeeded");
            let counted: ImportedNode = gate(wrap("Inverter", ImportedNode::sequence(vec![child, set(&flag, true)])));
            ImportedNode::sequence(vec![set(&flag, false), wrap("AlwaysSucceed", counted), check(flag.to_string())])
                .named(format!("At most {times} failures"))
        }
    })
}
