//! Questions about one trace event.

use treewright_project::scenario::NodeEvent;
use treewright_runtime::{KeyIndex, NodeIndex, Reason, TraceEvent};

/// The node that `event` starts or ends, and which it does.
pub fn lifecycle(event: &TraceEvent) -> Option<(NodeIndex, NodeEvent)> {
    match *event {
        TraceEvent::Start { node } => Some((node, NodeEvent::Start)),
        TraceEvent::Success { node } => Some((node, NodeEvent::Success)),
        TraceEvent::Failure { node, .. } => Some((node, NodeEvent::Failure)),
        TraceEvent::Halt { node, .. } => Some((node, NodeEvent::Halt)),
        _ => None,
    }
}

/// `event` with other numbers for its nodes and keys, or `None` if its subject no longer exists.
pub fn renumbered(
    mut event: TraceEvent,
    new_node: &impl Fn(NodeIndex) -> Option<NodeIndex>,
    new_key: &impl Fn(KeyIndex) -> Option<KeyIndex>,
) -> Option<TraceEvent> {
    match &mut event {
        TraceEvent::Start { node }
        | TraceEvent::Begin { node }
        | TraceEvent::Success { node }
        | TraceEvent::Call { node, .. }
        | TraceEvent::Log { node, .. }
        | TraceEvent::Scores { node, .. }
        | TraceEvent::Emit { node, .. } => *node = new_node(*node)?,
        TraceEvent::Failure { node, reason } => {
            *node = new_node(*node)?;
            if let Some(Reason::Unset(key)) = reason {
                *reason = new_key(*key).map(Reason::Unset);
            }
        }
        TraceEvent::Transition { node, from, to, owner, .. } => {
            for each in [node, from, to, owner] {
                *each = new_node(*each)?;
            }
        }
        TraceEvent::Halt { node, by } => (*node, *by) = (new_node(*node)?, by.and_then(new_node)),
        TraceEvent::Write { node, key, .. } => (*node, *key) = (node.and_then(new_node), new_key(*key)?),
        _ => {}
    }
    Some(event)
}
