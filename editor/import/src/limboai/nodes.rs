//! Small pieces that the conversions of several tasks are built from.

use treewright_model::format::canonical_json;
use treewright_model::{Json, Kind, Name};

use crate::ir::{ImportedNode, ParamValue, TypeRef};

pub fn value(json: impl Into<Json>) -> ParamValue {
    ParamValue::Verbatim(canonical_json(&json.into()))
}

pub fn wrap(built_in: &'static str, child: ImportedNode) -> ImportedNode {
    ImportedNode::parent(built_in, vec![child])
}

pub fn check(condition: String) -> ImportedNode {
    ImportedNode::leaf("Check").with("condition", value(condition))
}

/// `new_value` is an expression if it is text.
pub fn set(key: &Name, new_value: impl Into<Json>) -> ImportedNode {
    ImportedNode::leaf("Set").with("key", ParamValue::Key(key.clone())).with("value", value(new_value))
}

pub fn disabled(node: ImportedNode) -> ImportedNode {
    ImportedNode { disabled: true, ..node }
}

/// Fails at once, and keeps `nodes` in sight, disabled.
pub fn failing(nodes: Vec<ImportedNode>) -> ImportedNode {
    if nodes.is_empty() {
        return ImportedNode::leaf("Fail");
    }
    ImportedNode::parent("Selector", nodes.into_iter().map(disabled).collect())
}

/// Succeeds at once, and keeps `nodes` in sight, disabled.
pub fn succeeding(nodes: Vec<ImportedNode>) -> ImportedNode {
    if nodes.is_empty() {
        return ImportedNode::leaf("Succeed");
    }
    ImportedNode::parent("Sequence", nodes.into_iter().map(disabled).collect())
}

/// Stands for a task that lacks something which LimboAI needs to run it.
pub fn incomplete(class: &str, lacking: &str, nodes: Vec<ImportedNode>) -> ImportedNode {
    failing(nodes).remark(format!("This {class} has no {lacking}, so it fails, as it does in LimboAI."))
}

/// A loop starts its child once a tick, so `ticks + 1` rounds take `ticks` ticks.
pub fn wait_ticks(ticks: i32) -> ImportedNode {
    let name = format!("Wait {ticks} tick{}", if ticks == 1 { "" } else { "s" });
    wrap("Repeat", ImportedNode::leaf("Succeed")).with("count", value(i64::from(ticks) + 1)).named(name)
}

/// Whether a branch may still be running after its first tick.
pub fn may_take_time(branch: &ImportedNode) -> bool {
    let waits =
        |node: &ImportedNode| node.is_built_in(&["Wait", "RandomWait", "Idle", "Delay", "Repeat", "Retry", "ForEach"]);
    branch.descendants().any(waits) || has_game_action(branch)
}

/// Whether a branch may hold an action of the game's.
pub fn has_game_action(branch: &ImportedNode) -> bool {
    branch.descendants().any(|node| match node.type_ref {
        TypeRef::BuiltIn(_) => false,
        TypeRef::Custom(_, kind) => !matches!(kind, Some(Kind::Condition | Kind::Command)),
        TypeRef::Subtree { .. } => true,
    })
}

/// A `Repeat`, `Retry` or `ForEach`, with a remark if its timing can differ from LimboAI's.
pub fn looping(built_in: &'static str, child: ImportedNode) -> ImportedNode {
    let takes_time: bool = may_take_time(&child);
    let node: ImportedNode = wrap(built_in, child);
    let remark: &str =
        "After a round that took time, the next starts in the same tick. LimboAI starts it a tick later.";
    if takes_time { node.remark(remark) } else { node }
}
