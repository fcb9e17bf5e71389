//! Reads `*.scenario.json`.

use treewright_model::format::{FileReader, JsonRef, Parsed, read_authored};
use treewright_model::{Code, Diagnostic, Fields, Json, Name, Place, ProjectPath, Type};

use super::file::{
    Anchor, Assertion, Expectation, FinalStatus, NodeEvent, Occurrences, Outcome, ScenarioFile, ScenarioPart,
    StubDuration, Stubs, TimelineEntry,
};

pub(super) const SCENARIO_FIELDS: [&str; 10] =
    ["format", "description", "tree", "dt", "seed", "max_ticks", "blackboard", "stubs", "timeline", "expect"];
pub(super) const OUTCOME_FIELDS: [&str; 4] = ["result", "ticks", "seconds", "set"];
pub(super) const FINISH_FIELDS: [&str; 2] = ["result", "set"];
pub(super) const ANCHOR_FIELDS: [&str; 2] = ["node", "event"];
const ENTRY_FIELDS: &[&str] = &["from", "at", "set", "event", "payload", "stubs", "finish"];
const RULE_FORMS: &[&str] = &["always", "can_reach", "soft_lock"];
const ORDER_FIELDS: &[&str] = &["in_order"];
const WINDOW_FIELDS: [&str; 4] = ["after", "by", "never", "times"];
const RESULT_FIELDS: &[&str] = &["result"];
const ENDING_FIELDS: &[&str] = &["outcome"];
const CHECK_FIELDS: &[&str] = &["check"];
const NODE_FIELDS: &[&str] = &["inputs", "node", "event", "after", "by", "never", "times"];
const EMIT_FIELDS: &[&str] = &["emit", "after", "by", "never", "times"];

/// The first release kept a `from` or `inputs` as an unknown field. One that is no object still is, so these lists
/// have it only when it is in use.
pub(super) fn entry_fields(has_from: bool) -> &'static [&'static str] {
    &ENTRY_FIELDS[usize::from(!has_from)..]
}

/// Whether `object` has nothing but an object or `null` for `name`.
fn is_object_or_absent(object: JsonRef, name: &str) -> bool {
    object.get(name).is_none_or(|value| value.is_object() || value.is_null())
}

/// The fields that an expectation of this form can have.
pub(super) fn assertion_fields(assertion: &Assertion) -> &'static [&'static str] {
    match assertion {
        Assertion::Result(_) => RESULT_FIELDS,
        Assertion::Outcome(_) => ENDING_FIELDS,
        Assertion::Check(_) => CHECK_FIELDS,
        Assertion::Node { inputs, .. } => &NODE_FIELDS[usize::from(inputs.is_empty())..],
        Assertion::InOrder(_) => ORDER_FIELDS,
        Assertion::Emit { .. } => EMIT_FIELDS,
        Assertion::Always(_) => &RULE_FORMS[..1],
        Assertion::CanReach(_) => &RULE_FORMS[1..2],
        Assertion::NoSoftLock => &RULE_FORMS[2..],
    }
}

/// Every name that is a field of some object in a scenario.
#[cfg(test)]
pub(crate) fn field_names() -> Vec<&'static str> {
    let of_expectations =
        [RESULT_FIELDS, ENDING_FIELDS, CHECK_FIELDS, NODE_FIELDS, EMIT_FIELDS, ORDER_FIELDS, RULE_FORMS].concat();
    [&SCENARIO_FIELDS[..], &OUTCOME_FIELDS, ENTRY_FIELDS, &of_expectations].concat()
}

pub fn read_scenario(file: &str, bytes: &[u8]) -> Parsed<ScenarioFile> {
    read_authored(file, bytes, |reader, root| {
        let mut scenario = ScenarioFile::default();
        for (name, at) in non_null_fields(root) {
            reader.place = Place::File;
            read_field(reader, &mut scenario, name, at);
        }
        reader.place = Place::File;
        if root.get("tree").is_none_or(JsonRef::is_null) {
            reader.report(reader.error(
                Code::Format,
                root,
                "the scenario needs a \"tree\": the path of the tree to run",
            ));
        }
        scenario.extras = reader.extras(root, &SCENARIO_FIELDS);
        Some(scenario)
    })
}

/// Reads the `stub` of a catalog entry.
pub fn read_catalog_stub(stub: &Json) -> Result<Vec<Outcome>, String> {
    let text = serde_json::json!({ "format": 1, "stub": stub }).to_string();
    let parsed: Parsed<Vec<Outcome>> =
        read_authored("", text.as_bytes(), |reader, root| Some(outcomes(reader, root.get("stub")?)));
    let first_error = |problems: Vec<Diagnostic>| problems.into_iter().find(Diagnostic::is_error);
    parsed.into_result().map_err(|problems| first_error(problems).map(|problem| problem.message).unwrap_or_default())
}

/// The fields of an object that are not `null`.
fn non_null_fields(object: JsonRef<'_>) -> impl Iterator<Item = (&str, JsonRef<'_>)> {
    object.entries().filter(|(_, value)| !value.is_null())
}

fn read_field(reader: &mut FileReader, scenario: &mut ScenarioFile, name: &str, at: JsonRef) {
    match name {
        "description" => scenario.description = reader.text(at).to_owned(),
        "tree" => {
            reader.enter(ScenarioPart::Tree.place(), at);
            scenario.tree = ProjectPath::with_slashes(reader.text(at));
        }
        "dt" => {
            reader.enter(ScenarioPart::Dt.place(), at);
            scenario.dt = reader.number(at);
        }
        "seed" => scenario.seed = whole_number(reader, at, u64::MAX),
        "max_ticks" => scenario.max_ticks = count(reader, at),
        "blackboard" => {
            for (key, value) in at.entries() {
                reader.enter(ScenarioPart::Key(key.into()).place(), value);
            }
            scenario.blackboard = fields(reader, at);
        }
        "stubs" => {
            for (stub, value) in at.entries() {
                reader.enter(ScenarioPart::Stub(stub.into()).place(), value);
            }
            scenario.stubs = stubs(reader, at);
        }
        "timeline" => {
            for (index, item) in reader.items(at).enumerate() {
                reader.enter(ScenarioPart::TimelineEntry(index).place(), item);
                scenario.timeline.extend(entry(reader, item));
            }
        }
        "expect" => {
            for item in reader.items(at) {
                reader.enter(ScenarioPart::Expectation(scenario.expect.len()).place(), item);
                scenario.expect.extend(expectation(reader, item));
            }
        }
        _ => {}
    }
}

fn whole_number(reader: &mut FileReader, at: JsonRef, max: u64) -> Option<u64> {
    let literal: Json = reader.literal(at);
    let number: Option<u64> = literal.as_u64().filter(|number| *number <= max);
    if number.is_none() {
        let range = format!("must be a whole number from 0 to {max}, not {literal}");
        reader.reject(at, &Type::Int.read(&literal).err().unwrap_or(range));
    }
    number
}

fn count(reader: &mut FileReader, at: JsonRef) -> Option<u32> {
    whole_number(reader, at, ScenarioFile::MAX_TICKS.into()).map(|number| number as u32)
}

fn seconds(reader: &mut FileReader, at: JsonRef) -> Option<f64> {
    let seconds: f64 = reader.number(at)?;
    if seconds < 0.0 {
        let message = format!("\"{}\" must be 0 or more, not {seconds}", at.name().unwrap_or_default());
        reader.report(reader.error(Code::BadValue, at, message));
    }
    Some(seconds)
}

fn fields(reader: &mut FileReader, at: JsonRef) -> Fields {
    reader.entries(at).map(|(name, value)| (name, reader.literal(value))).collect()
}

fn stubs(reader: &mut FileReader, at: JsonRef) -> Stubs {
    reader.entries(at).map(|(name, value)| (Name::from(name), outcomes(reader, value))).collect()
}

/// A single outcome need not be in a list.
fn outcomes(reader: &mut FileReader, at: JsonRef) -> Vec<Outcome> {
    if at.is_object() {
        return outcome(reader, at).into_iter().collect();
    }
    reader.items(at).filter_map(|item| outcome(reader, item)).collect()
}

/// Reports an object that lacks the field `name`.
fn required<'a>(reader: &mut FileReader, object: JsonRef<'a>, name: &str, message: &str) -> Option<JsonRef<'a>> {
    let found: Option<JsonRef> = object.get(name).filter(|value| !value.is_null());
    if found.is_none() {
        reader.lose(reader.error(Code::Format, object, message));
    }
    found
}

fn outcome(reader: &mut FileReader, at: JsonRef) -> Option<Outcome> {
    reader.object(at)?;
    let mut outcome = Outcome::default();
    required(reader, at, "result", "an outcome needs a \"result\": success, failure or running");
    for (name, value) in non_null_fields(at) {
        match name {
            "result" => outcome.result = reader.choice(value, &FinalStatus::ALL, FinalStatus::word).unwrap_or_default(),
            "ticks" | "seconds" if outcome.duration != StubDuration::Instant => {
                reader.reject(value, "is one too many: give \"ticks\" or \"seconds\", not both");
            }
            "ticks" => outcome.duration = count(reader, value).map(StubDuration::Ticks).unwrap_or_default(),
            "seconds" => outcome.duration = seconds(reader, value).map(StubDuration::Seconds).unwrap_or_default(),
            "set" => outcome.set = fields(reader, value),
            _ => {}
        }
    }
    Some(Outcome { extras: reader.extras(at, &OUTCOME_FIELDS), ..outcome })
}

fn entry(reader: &mut FileReader, at: JsonRef) -> Option<TimelineEntry> {
    reader.object(at)?;
    let mut entry = TimelineEntry::default();
    required(reader, at, "at", "a timeline entry needs \"at\": its time in seconds");
    for (name, value) in non_null_fields(at) {
        match name {
            "at" => entry.at = seconds(reader, value).unwrap_or_default(),
            "from" if value.is_object() => entry.from = anchor(reader, value),
            "set" => entry.set = fields(reader, value),
            "event" => entry.event = Some(reader.text(value).into()),
            "payload" => entry.payload = Some(reader.literal(value)),
            "stubs" => entry.stubs = stubs(reader, value),
            "finish" => {
                for (action, ending) in reader.entries(value) {
                    entry.finish.extend(finish(reader, ending).map(|outcome| (action.into(), outcome)));
                }
            }
            _ => {}
        }
    }
    if entry.payload.is_some() && entry.event.is_none() {
        reader.report(reader.error(Code::Format, at, "a \"payload\" needs an \"event\" to carry it"));
    }
    Some(TimelineEntry { extras: reader.extras(at, entry_fields(is_object_or_absent(at, "from"))), ..entry })
}

fn anchor(reader: &mut FileReader, at: JsonRef) -> Option<Anchor> {
    let node = required(reader, at, "node", "\"from\" needs a \"node\": the address of the node to count from")?;
    let event = node_event(reader, at, "\"from\"")?;
    Some(Anchor { node: reader.text(node).into(), event, extras: reader.extras(at, &ANCHOR_FIELDS) })
}

fn node_event(reader: &mut FileReader, at: JsonRef, subject: &str) -> Option<NodeEvent> {
    let needs = format!("{subject} needs an \"event\": start, success, failure or halt");
    let event = required(reader, at, "event", &needs)?;
    reader.choice(event, &NodeEvent::ALL, NodeEvent::word)
}

/// A result, or an object with a result and outputs.
fn finish(reader: &mut FileReader, at: JsonRef) -> Option<Outcome> {
    if !at.is_object() {
        return reader.choice(at, &FinalStatus::ENDINGS, FinalStatus::word).map(Outcome::from);
    }
    let result = required(reader, at, "result", "an action to finish needs a \"result\": success or failure")?;
    let result = reader.choice(result, &FinalStatus::ENDINGS, FinalStatus::word)?;
    let set = at.get("set").filter(|set| !set.is_null()).map(|set| fields(reader, set)).unwrap_or_default();
    Some(Outcome { set, extras: reader.extras(at, &FINISH_FIELDS), ..result.into() })
}

/// One step of an `in_order`.
fn step(reader: &mut FileReader, at: JsonRef) -> Option<Expectation> {
    reader.object(at)?;
    if non_null_fields(at).all(|(name, _)| name != "node" && name != "emit") {
        reader.lose(reader.error(Code::Format, at, "a step of \"in_order\" needs \"node\" or \"emit\""));
        return None;
    }
    for (name, value) in at.entries().filter(|(name, _)| WINDOW_FIELDS.contains(name)) {
        reader.report(reader.error(Code::Format, value, format!("\"{name}\" cannot go in a step of \"in_order\"")));
    }
    expectation(reader, at)
}

fn expectation(reader: &mut FileReader, at: JsonRef) -> Option<Expectation> {
    const FORMS: [&str; 4] = ["node", "emit", "result", "check"];
    reader.object(at)?;
    // Beside another form, "in_order" stays the unknown field that it was in the first release. So does "outcome",
    // unless that form is a result.
    let first_of = |forms: &[&str]| non_null_fields(at).find(|(name, _)| forms.contains(name));
    let later_form = || first_of(&["outcome", "in_order"]).or_else(|| first_of(RULE_FORMS));
    let Some((form, subject)) = first_of(&FORMS).or_else(later_form) else {
        let needs = "an expectation needs \"result\", \"outcome\", \"check\", \"node\", \"emit\", \"in_order\", \
                     \"always\", \"can_reach\" or \"soft_lock\"";
        reader.lose(reader.error(Code::Format, at, needs));
        return None;
    };
    let assertion: Assertion = match form {
        "result" => Assertion::Result(reader.choice(subject, &FinalStatus::ALL, FinalStatus::word)?),
        "outcome" => Assertion::Outcome(reader.text(subject).into()),
        "check" => Assertion::Check(reader.text(subject).to_owned()),
        "always" => Assertion::Always(reader.text(subject).to_owned()),
        "can_reach" => Assertion::CanReach(reader.text(subject).into()),
        "soft_lock" => {
            if reader.flag(subject) {
                reader.lose(reader.error(Code::Format, subject, "\"soft_lock\" can only be false"));
                return None;
            }
            Assertion::NoSoftLock
        }
        "in_order" => Assertion::InOrder(reader.items(subject).filter_map(|item| step(reader, item)).collect()),
        "emit" => Assertion::Emit { event: reader.text(subject).into(), when: when(reader, at) },
        _ => {
            let event = node_event(reader, at, "an expectation of a node")?;
            let inputs = at.get("inputs").filter(|it| it.is_object()).map(|it| fields(reader, it)).unwrap_or_default();
            Assertion::Node { node: reader.text(subject).into(), event, inputs, when: when(reader, at) }
        }
    };
    // A field of another form is an error, since ignoring it would let the test pass unchecked.
    let is_of_other_form = |name: &str| FORMS.contains(&name) || WINDOW_FIELDS.contains(&name);
    for (name, value) in
        non_null_fields(at).filter(|(name, _)| is_of_other_form(name) && !assertion_fields(&assertion).contains(name))
    {
        reader.report(reader.error(Code::Format, value, format!("\"{name}\" cannot go with \"{form}\"")));
    }
    let outcome: Option<&str> = at.get("outcome").filter(|_| form == "result").and_then(|it| it.as_str());
    let known = match form {
        _ if outcome.is_some() => &["result", "outcome"],
        "node" if is_object_or_absent(at, "inputs") => NODE_FIELDS,
        _ => assertion_fields(&assertion),
    };
    let mut extras = reader.extras(at, known);
    if let Some(outcome) = outcome {
        extras.fields.insert("outcome", outcome);
    }
    Some(Expectation { extras, assertion })
}

fn when(reader: &mut FileReader, at: JsonRef) -> Occurrences {
    let mut when = Occurrences::default();
    for (name, value) in non_null_fields(at) {
        match name {
            "after" => when.after = seconds(reader, value),
            "by" => when.by = seconds(reader, value),
            "never" => when.never = reader.flag(value),
            "times" => when.times = count(reader, value),
            _ => {}
        }
    }
    if when.never && when.times.is_some_and(|times| times > 0) {
        reader.report(reader.error(Code::Format, at, "\"never\" and \"times\" contradict each other"));
    }
    when
}
