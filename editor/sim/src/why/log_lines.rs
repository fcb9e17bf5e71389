//! The lines of the log and of a key's history.

use std::sync::Arc;

use treewright_model::format::type_title;
use treewright_model::{BuiltIn, Node};
use treewright_runtime::{KeyIndex, TraceEvent, Value};

use super::explainer::Explainer;
use super::sentence::{Link, Sentence};
use crate::recording::KeyChange;
use crate::words;

impl Explainer<'_> {
    /// "Set to 0 by 'Fire' at 12.4 s"
    pub fn key_change(mut self, key: KeyIndex, change: &KeyChange) -> Sentence {
        match &change.value {
            Some(value) => self.say(&format!("Set to {} by ", words::value(Some(value)))),
            None => self.say("Cleared by "),
        }
        self.writer(key, change);
        self.say(" at ");
        self.time(change.position);
        self.sentence
    }

    /// "Fly to  Position: (0, 4)  ·  Speed: 3"
    pub fn log_line(mut self, event: &TraceEvent) -> Sentence {
        match event {
            TraceEvent::Call { node, inputs } => {
                // A caption would only repeat the inputs, and without their present values.
                let Node { name, type_name, .. } = &**self.outline.source(*node);
                self.sentence
                    .link(if name.is_empty() { type_title(type_name) } else { name.clone() }, Link::Node(*node));
                let input = |(name, value): &(Arc<str>, Value)| format!("{}: {}", type_title(name), plain_text(value));
                self.say(&format!("  {}", inputs.iter().map(input).collect::<Vec<String>>().join("  ·  ")));
            }
            TraceEvent::Log { node, message } => {
                self.sentence.link(BuiltIn::Log.name().to_owned(), Link::Node(*node));
                self.say(&format!("  {message}"));
            }
            TraceEvent::Emit { node, event, payload } => {
                self.sentence.link(BuiltIn::Emit.name().to_owned(), Link::Node(*node));
                self.say(&format!("  {event}{}{}", self.to_whom(*node), payload_phrase(payload.as_ref())));
            }
            TraceEvent::Scores { .. } | TraceEvent::Transition { .. } => _ = self.choice_event(event),
            TraceEvent::Success { node } | TraceEvent::Failure { node, .. } => {
                self.sentence.link(BuiltIn::End.name().to_owned(), Link::Node(*node));
                let result = if matches!(event, TraceEvent::Success { .. }) { "succeeds" } else { "fails" };
                self.say(&format!("  The tree {result}{}", self.with_outcome(*node)));
            }
            TraceEvent::Deliver { event, payload } => {
                self.say(&format!("The event {event} arrives{}", payload_phrase(payload.as_ref())));
            }
            _ => {}
        }
        self.sentence
    }
}

/// With no quotes, brackets or field names.
fn plain_text(value: &Value) -> String {
    const MAX_ITEMS: usize = 20;
    match value {
        Value::Text(text) => text.to_string(),
        Value::Bool(flag) => if *flag { "yes" } else { "no" }.to_owned(),
        Value::List(items) if items.is_empty() => "none".to_owned(),
        Value::List(items) => {
            let more: Option<String> =
                (items.len() > MAX_ITEMS).then(|| format!("and {} more", items.len() - MAX_ITEMS));
            items.iter().take(MAX_ITEMS).map(plain_text).chain(more).collect::<Vec<String>>().join("; ")
        }
        Value::Record(fields) => fields.iter().map(|(_, field)| plain_text(field)).collect::<Vec<String>>().join(", "),
        other => words::value(Some(other)),
    }
}

fn payload_phrase(payload: Option<&Value>) -> String {
    payload.map(|value| format!(" with {}", words::value(Some(value)))).unwrap_or_default()
}
