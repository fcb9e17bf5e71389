//! `treewright-suite check`

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;

use serde_json::json;
use treewright_model::Json;
use treewright_runtime::Value;
use treewright_suite::{Line, Step, read_script};

use crate::files;

/// How far a number that a player writes may be out, as a share of it. Some hosts have 32-bit vectors.
const TOLERANCE: f64 = 1e-6;
const MAX_REPORTED_CASES: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Trace {
    On,
    Off,
}

/// A line of a transcript, with the tick that it belongs to.
struct Entry {
    tick: u64,
    line: Line,
}

pub fn check(suite: &Path, transcript: &Path, trace: Trace) -> Result<String, String> {
    let played = read_transcript(transcript)?;
    let (mut count, mut failures) = (0, Vec::new());
    for step in read_script(&files::read(&suite.join(files::SCRIPT))?)? {
        let Step::Case { name, .. } = step else { continue };
        let difference = match played.get(&name) {
            Some(entries) => first_difference(suite, &name, entries, trace)?,
            None => Some("it was not played".to_owned()),
        };
        failures.extend(difference.map(|difference| format!("FAIL  {name}: {difference}")));
        count += 1;
    }
    if failures.is_empty() {
        let what = if trace == Trace::On { "the trace and the calls" } else { "the calls" };
        return Ok(format!("All {count} cases give {what} of the rehearsal."));
    }
    let shown = files::lines(&failures[..failures.len().min(MAX_REPORTED_CASES)]);
    Err(format!("{shown}{} of {count} cases differ.", failures.len()))
}

/// The entries of each case, up to its result.
fn read_transcript(path: &Path) -> Result<BTreeMap<String, Vec<Entry>>, String> {
    let mut cases: BTreeMap<String, Vec<Entry>> = BTreeMap::new();
    let (mut current, mut tick): (Option<&mut Vec<Entry>>, u64) = (None, 0);
    let text = files::read(path)?;
    for (number, text) in (1..).zip(text.trim_start_matches('\u{feff}').lines()).filter(|(_, it)| !it.is_empty()) {
        let fault = |cause: String| format!("{}:{number}: {cause}", path.display());
        match text.parse().map_err(fault)? {
            Line::Case(name) => {
                if cases.contains_key(&name) {
                    return Err(fault(format!("{name} is played twice")));
                }
                (current, tick) = (Some(cases.entry(name).or_default()), 0);
            }
            Line::Tick => tick += 1,
            line => {
                let is_last = matches!(line, Line::Result { .. });
                if let Some(entries) = &mut current {
                    entries.push(Entry { tick: tick + u64::from(matches!(line, Line::Wrote { .. })), line });
                }
                current = current.filter(|_| !is_last);
            }
        }
    }
    Ok(cases)
}

fn first_difference(suite: &Path, name: &str, played: &[Entry], trace: Trace) -> Result<Option<String>, String> {
    if trace == Trace::On {
        let path = files::expected_trace(suite, name);
        let expected: Result<Vec<Json>, _> = files::read(&path)?.lines().map(serde_json::from_str).collect();
        let expected = expected.map_err(|error| format!("{}: {error}", path.display()))?;
        let is_traced = |it: &&Entry| matches!(it.line, Line::Trace(_) | Line::Wrote { .. } | Line::Result { .. });
        let traced: Vec<&Entry> = played.iter().filter(is_traced).collect();
        if let Some((line, difference)) = compare(&expected, &traced, is_trace_line) {
            return Ok(Some(format!("at line {line} of {}{difference}", path.display())));
        }
    }
    let expected = read_transcript(&files::expected_calls(suite, name))?.remove(name).unwrap_or_default();
    let is_same = |own: &&Entry, other: &Entry| own.tick == other.tick && is_same_call(&own.line, &other.line);
    let difference = compare(&calls(&expected), &calls(played), is_same);
    Ok(difference.map(|(_, difference)| format!("in what the host saw{difference}")))
}

/// The number of the first line that differs, with both sides of it.
fn compare<T: Display>(expected: &[T], played: &[&Entry], is_same: fn(&T, &Entry) -> bool) -> Option<(usize, String)> {
    let same = expected.iter().zip(played).take_while(|(expected, played)| is_same(expected, played)).count();
    let shown = |line: Option<String>| line.unwrap_or_else(|| "nothing more".to_owned());
    let (expected, played) = (expected.get(same).map(T::to_string), played.get(same).map(|it| it.to_string()));
    (expected.is_some() || played.is_some())
        .then(|| (same + 1, format!("\n      expected  {}\n      but got   {}", shown(expected), shown(played))))
}

/// A host may hear an event during its tick or after it, so those go last in each.
fn calls(entries: &[Entry]) -> Vec<&Entry> {
    let mut calls: Vec<&Entry> = entries.iter().filter(|entry| !matches!(entry.line, Line::Trace(_))).collect();
    calls.sort_by_key(|it| (it.tick, matches!(it.line, Line::Heard { .. } | Line::Key { .. } | Line::Result { .. })));
    calls
}

fn is_trace_line(expected: &Json, played: &Entry) -> bool {
    match &played.line {
        Line::Trace(line) => line == expected,
        Line::Wrote { key, value } => {
            let time = &expected["time"];
            let line = json!({ "tick": played.tick, "event": "write", "time": time, "key": key, "value": json(value) });
            is_close(expected, &line)
        }
        Line::Result { status, outcome } => {
            let mut line = json!({ "result": status, "ticks": played.tick });
            if outcome.is_some() {
                line["outcome"] = json(outcome);
            }
            line == *expected
        }
        _ => false,
    }
}

fn is_same_call(expected: &Line, played: &Line) -> bool {
    match (expected, played) {
        (Line::Saw { node, inputs }, Line::Saw { node: other_node, inputs: other_inputs }) => {
            let [own, other]: [Json; 2] =
                [inputs, other_inputs].map(|all| all.iter().map(|(name, it)| (name, it.to_json())).collect());
            node == other_node && is_close(&own, &other)
        }
        (Line::Wrote { key, value }, Line::Wrote { key: other_key, value: other })
        | (Line::Key { key, value }, Line::Key { key: other_key, value: other })
        | (Line::Heard { event: key, payload: value }, Line::Heard { event: other_key, payload: other }) => {
            key == other_key && is_close(&json(value), &json(other))
        }
        _ => expected == played,
    }
}

fn json(value: &Option<Value>) -> Json {
    value.as_ref().map(Value::to_json).unwrap_or_default()
}

/// Whole numbers must be equal, and floats within the tolerance.
fn is_close(expected: &Json, played: &Json) -> bool {
    match (expected, played) {
        (Json::Number(own), Json::Number(other)) if own.is_f64() || other.is_f64() => {
            own.as_f64().zip(other.as_f64()).is_some_and(|(own, other)| (own - other).abs() <= own.abs() * TOLERANCE)
        }
        (Json::Array(own), Json::Array(other)) => {
            own.len() == other.len() && own.iter().zip(other).all(|(own, other)| is_close(own, other))
        }
        (Json::Object(own), Json::Object(other)) => {
            own.len() == other.len()
                && own.iter().all(|(name, own)| other.get(name).is_some_and(|it| is_close(own, it)))
        }
        _ => expected == played,
    }
}

impl Display for Entry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.line {
            Line::Trace(_) => write!(f, "{}", self.line),
            _ => write!(f, "{} (tick {})", self.line, self.tick),
        }
    }
}
