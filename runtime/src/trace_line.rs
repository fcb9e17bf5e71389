//! The trace as `treewright run --json` prints it, which is also how the bindings give it.

use serde_json::Map;
use treewright_model::{Json, Value};

use crate::outline::Outline;
use crate::trace::{NodeIndex, Reason, TraceEvent};
use crate::words;

/// One event, with names in place of numbers.
pub struct TraceLine {
    pub node: Option<NodeIndex>,
    pub event: &'static str,
    pub details: Vec<(&'static str, Json)>,
}

impl TraceLine {
    pub fn of(outline: &Outline, event: &TraceEvent) -> Option<Self> {
        let of_node = |node: &NodeIndex, event: &'static str, details| Self { node: Some(*node), event, details };
        let named = |name: &str, payload: &Option<Value>| {
            [("name", name.into())]
                .into_iter()
                .chain(payload.as_ref().map(|value| ("payload", value.to_json())))
                .collect()
        };
        Some(match event {
            TraceEvent::Start { node } => of_node(node, "start", Vec::new()),
            TraceEvent::Begin { node } => of_node(node, "begin", Vec::new()),
            TraceEvent::Success { node } => of_node(node, "success", Vec::new()),
            TraceEvent::Failure { node, reason } => of_node(
                node,
                "failure",
                reason.iter().map(|reason| ("reason", in_words(outline, reason).into())).collect(),
            ),
            TraceEvent::Halt { node, by } => {
                of_node(node, "halt", by.iter().map(|by| ("by", outline.address(*by).into())).collect())
            }
            TraceEvent::Call { node, inputs } => of_node(
                node,
                "call",
                vec![("inputs", inputs.iter().map(|(name, value)| (&**name, value.to_json())).collect())],
            ),
            TraceEvent::Write { node, key, value } => {
                let value: Json = value.as_ref().map(Value::to_json).unwrap_or_default();
                Self {
                    node: *node,
                    event: "write",
                    details: vec![("key", outline.key_address(*key).into()), ("value", value)],
                }
            }
            TraceEvent::Log { node, message } => of_node(node, "log", vec![("message", (**message).into())]),
            TraceEvent::Emit { node, event, payload } => of_node(node, "emit", named(event, payload)),
            TraceEvent::Deliver { event, payload } => {
                Self { node: None, event: "deliver", details: named(event, payload) }
            }
            TraceEvent::Scores { node, scores } => {
                let by_child = outline.children(*node).map(|child| outline.address(child)).zip(scores.iter().copied());
                of_node(node, "scores", vec![("scores", by_child.collect())])
            }
            TraceEvent::Transition { node, from, to, owner, position } => {
                let nodes = [("from", from), ("to", to), ("owner", owner)];
                let addresses = nodes.map(|(name, node)| (name, outline.address(*node).into()));
                of_node(node, "transition", addresses.into_iter().chain([("position", (*position).into())]).collect())
            }
        })
    }

    /// One line of JSON.
    pub fn json(self, outline: &Outline, tick: u64, seconds: f64) -> String {
        let mut object: Map<String, Json> = Map::new();
        object.insert("tick".to_owned(), tick.into());
        object.extend(self.node.map(|node| ("node".to_owned(), outline.address(node).into())));
        object.insert("event".to_owned(), self.event.into());
        object.insert("time".to_owned(), seconds.into());
        object.extend(self.details.into_iter().map(|(name, value)| (name.to_owned(), value)));
        Json::Object(object).to_string()
    }
}

fn in_words(outline: &Outline, reason: &Reason) -> String {
    match reason {
        Reason::Unset(key) => format!("'{}' is not set", outline.key_address(*key)),
        other => words::reason(other),
    }
}
