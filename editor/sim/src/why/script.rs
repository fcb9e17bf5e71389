//! The lines of the log and of a key's history.

use std::sync::Arc;

use treewright_model::Node;
use treewright_model::format::type_title;
use treewright_runtime::{KeyIndex, TraceEvent, Value};

use super::{Explainer, Link, Sentence};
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
                let input = |(name, value): &(Arc<str>, Value)| format!("{}: {}", type_title(name), plainly(value));
                self.say(&format!("  {}", inputs.iter().map(input).collect::<Vec<String>>().join("  ·  ")));
            }
            TraceEvent::Log { node, message } => {
                self.sentence.link("Log".to_owned(), Link::Node(*node));
                self.say(&format!("  {message}"));
            }
            TraceEvent::Emit { node, event, payload } => {
                self.sentence.link("Emit".to_owned(), Link::Node(*node));
                self.say(&format!("  {event}{}", carrying(payload.as_ref())));
            }
            TraceEvent::Deliver { event, payload } => {
                self.say(&format!("The event {event} arrives{}", carrying(payload.as_ref())));
            }
            _ => {}
        }
        self.sentence
    }
}

/// With no quotes, brackets or field names.
fn plainly(value: &Value) -> String {
    const MOST_ITEMS: usize = 20;
    match value {
        Value::Text(text) => text.to_string(),
        Value::Bool(flag) => if *flag { "yes" } else { "no" }.to_owned(),
        Value::List(items) if items.is_empty() => "none".to_owned(),
        Value::List(items) => {
            let more: Option<String> =
                (items.len() > MOST_ITEMS).then(|| format!("and {} more", items.len() - MOST_ITEMS));
            items.iter().take(MOST_ITEMS).map(plainly).chain(more).collect::<Vec<String>>().join("; ")
        }
        Value::Record(fields) => fields.iter().map(|(_, field)| plainly(field)).collect::<Vec<String>>().join(", "),
        other => words::value(Some(other)),
    }
}

fn carrying(payload: Option<&Value>) -> String {
    payload.map(|value| format!(" with {}", words::value(Some(value)))).unwrap_or_default()
}
