//! The script: what a game does, one step a line.

use std::fmt;

use treewright_runtime::{Status, Value};

use crate::words::{Fields, Words, field_words, list_words, status_word, text_word, value_words};

/// What one start of a leaf does.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// `Running` if it never ends.
    pub result: Status,
    /// How many ticks it runs for first.
    pub ticks: u32,
    pub outputs: Fields,
}

impl Outcome {
    pub fn is_instant(&self) -> bool {
        self.ticks == 0 && self.result != Status::Running
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub name: String,
    pub is_output: bool,
}

/// One line of the script. An `entry` is a catalog's, in JSON.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Project { folder: String },
    Type { name: String, kind: String, entry: String, params: Vec<Param> },
    Event { name: String, entry: String },
    Load,
    Case { name: String, tree: String, seed: u64 },
    Stub { node: String, outcomes: Vec<Outcome> },
    Init { key: String, value: Option<Value> },
    Set { key: String, value: Option<Value> },
    Share { key: String, value: Option<Value> },
    Post { event: String, payload: Option<Value> },
    Finish { node: String, result: Status, outputs: Fields },
    Tick { count: u32, dt: f64 },
    Read { key: String },
    End,
}

pub fn read_script(text: &str) -> Result<Vec<Step>, String> {
    let step = |(number, line): (usize, &str)| {
        Words::read_line(line, read_step).map_err(|cause| format!("line {number} of the script: {cause}"))
    };
    (1..).zip(text.lines()).map(step).collect()
}

fn read_step(words: &mut Words<'_>) -> Result<Step, String> {
    let param = |words: &mut Words<'_>| Ok(Param { is_output: words.word()? == "out", name: words.name()? });
    let outcome = |words: &mut Words<'_>| {
        Ok(Outcome { result: words.status()?, ticks: words.number()?, outputs: words.fields()? })
    };
    Ok(match words.word()? {
        "project" => Step::Project { folder: words.name()? },
        "type" => {
            Step::Type { name: words.name()?, kind: words.name()?, entry: words.text()?, params: words.list(param)? }
        }
        "event" => Step::Event { name: words.name()?, entry: words.text()? },
        "load" => Step::Load,
        "case" => Step::Case { name: words.name()?, tree: words.name()?, seed: words.number()? },
        "stub" => Step::Stub { node: words.name()?, outcomes: words.list(outcome)? },
        "init" => Step::Init { key: words.name()?, value: words.value()? },
        "set" => Step::Set { key: words.name()?, value: words.value()? },
        "share" => Step::Share { key: words.name()?, value: words.value()? },
        "post" => Step::Post { event: words.name()?, payload: words.value()? },
        "finish" => Step::Finish { node: words.name()?, result: words.status()?, outputs: words.fields()? },
        "tick" => Step::Tick { count: words.number()?, dt: words.number()? },
        "read" => Step::Read { key: words.name()? },
        "end" => Step::End,
        other => return Err(format!("no step begins with '{other}'")),
    })
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", status_word(self.result), self.ticks, field_words(&self.outputs))
    }
}

impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.is_output { "out" } else { "in" }, self.name)
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Project { folder } => write!(f, "project {folder}"),
            Self::Type { name, kind, entry, params } => {
                write!(f, "type {name} {kind} {} {}", text_word(entry), list_words(params.iter()))
            }
            Self::Event { name, entry } => write!(f, "event {name} {}", text_word(entry)),
            Self::Load => write!(f, "load"),
            Self::Case { name, tree, seed } => write!(f, "case {name} {tree} {seed}"),
            Self::Stub { node, outcomes } => write!(f, "stub {node} {}", list_words(outcomes.iter())),
            Self::Init { key, value } => write!(f, "init {key} {}", value_words(value.as_ref())),
            Self::Set { key, value } => write!(f, "set {key} {}", value_words(value.as_ref())),
            Self::Share { key, value } => write!(f, "share {key} {}", value_words(value.as_ref())),
            Self::Post { event, payload } => write!(f, "post {event} {}", value_words(payload.as_ref())),
            Self::Finish { node, result, outputs } => {
                write!(f, "finish {node} {} {}", status_word(*result), field_words(outputs))
            }
            Self::Tick { count, dt } => write!(f, "tick {count} {dt}"),
            Self::Read { key } => write!(f, "read {key}"),
            Self::End => write!(f, "end"),
        }
    }
}
