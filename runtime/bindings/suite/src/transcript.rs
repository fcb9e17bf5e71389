//! The transcript: what a player saw, one thing a line.

use std::fmt;
use std::str::FromStr;

use treewright_runtime::{Status, Value};

use crate::words::{Fields, Words, field_words, status_word, value_words};

#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    Case(String),
    Tick,
    /// A line of the binding's own trace.
    Trace(serde_json::Value),
    Wrote {
        key: String,
        value: Option<Value>,
    },
    Saw {
        node: String,
        inputs: Fields,
    },
    Began(String),
    Halted(String),
    Heard {
        event: String,
        payload: Option<Value>,
    },
    Key {
        key: String,
        value: Option<Value>,
    },
    Result {
        status: Status,
        outcome: Option<Value>,
    },
}

impl FromStr for Line {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        if line.starts_with('{') {
            return serde_json::from_str(line).map(Self::Trace).map_err(|error| error.to_string());
        }
        Words::read_line(line, |words| {
            Ok(match words.word()? {
                "case" => Self::Case(words.name()?),
                "tick" => Self::Tick,
                "wrote" => Self::Wrote { key: words.name()?, value: words.value()? },
                "saw" => Self::Saw { node: words.name()?, inputs: words.fields()? },
                "began" => Self::Began(words.name()?),
                "halted" => Self::Halted(words.name()?),
                "heard" => Self::Heard { event: words.name()?, payload: words.value()? },
                "key" => Self::Key { key: words.name()?, value: words.value()? },
                "result" => Self::Result { status: words.status()?, outcome: words.value()? },
                other => return Err(format!("no line begins with '{other}'")),
            })
        })
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Case(name) => write!(f, "case {name}"),
            Self::Tick => write!(f, "tick"),
            Self::Trace(line) => write!(f, "{line}"),
            Self::Wrote { key, value } => write!(f, "wrote {key} {}", value_words(value.as_ref())),
            Self::Saw { node, inputs } => write!(f, "saw {node} {}", field_words(inputs)),
            Self::Began(node) => write!(f, "began {node}"),
            Self::Halted(node) => write!(f, "halted {node}"),
            Self::Heard { event, payload } => write!(f, "heard {event} {}", value_words(payload.as_ref())),
            Self::Key { key, value } => write!(f, "key {key} {}", value_words(value.as_ref())),
            Self::Result { status, outcome } => {
                write!(f, "result {} {}", status_word(*status), value_words(outcome.as_ref()))
            }
        }
    }
}
