//! Writes `*.scenario.json` in canonical form.

use treewright_model::format::JsonWriter;
use treewright_model::{FORMAT_VERSION, Fields, Json};

use super::file::{Assertion, Expectation, Occurrences, Outcome, ScenarioFile, StubDuration, Stubs, TimelineEntry};
use super::read::{ANCHOR_FIELDS, FINISH_FIELDS, OUTCOME_FIELDS, SCENARIO_FIELDS, assertion_fields, entry_fields};

pub fn write_scenario(scenario: &ScenarioFile) -> String {
    let mut writer = JsonWriter::default();
    writer.comments(&scenario.extras.comments).object(false, |writer| {
        writer.name("format").literal(&FORMAT_VERSION.into());
        writer.extra_fields(&scenario.extras, &SCENARIO_FIELDS);
        writer.text_field("description", &scenario.description);
        text(writer, "tree", &scenario.tree);
        writer.number_field("dt", scenario.dt);
        writer.literal_field("seed", scenario.seed.map(Json::from).as_ref());
        writer.number_field("max_ticks", scenario.max_ticks.map(f64::from));
        fields(writer, "blackboard", &scenario.blackboard);
        stubs(writer, &scenario.stubs);
        list(writer, "timeline", &scenario.timeline, entry);
        list(writer, "expect", &scenario.expect, expectation);
    });
    writer.finish()
}

/// A field that is written even when it is empty.
fn text(writer: &mut JsonWriter, name: &str, text: &str) {
    writer.name(name).literal(&text.into());
}

fn list<T>(writer: &mut JsonWriter, name: &str, items: &[T], write: fn(&mut JsonWriter, &T)) {
    if !items.is_empty() {
        writer.name(name).list(false, |writer| items.iter().for_each(|item| write(writer, item)));
    }
}

fn fields(writer: &mut JsonWriter, name: &str, fields: &Fields) {
    if !fields.is_empty() {
        writer
            .name(name)
            .object(false, |writer| fields.iter().for_each(|(key, value)| writer.name(key).literal(value)));
    }
}

fn stubs(writer: &mut JsonWriter, stubs: &Stubs) {
    if !stubs.is_empty() {
        writer.name("stubs").object(false, |writer| {
            for (name, outcomes) in stubs {
                writer.name(name).list(false, |writer| outcomes.iter().for_each(|each| outcome(writer, each)));
            }
        });
    }
}

fn outcome(writer: &mut JsonWriter, outcome: &Outcome) {
    writer.comments(&outcome.extras.comments).object(outcome.set.is_empty(), |writer| {
        text(writer, "result", outcome.result.word());
        match outcome.duration {
            StubDuration::Instant => {}
            StubDuration::Ticks(ticks) => writer.number_field("ticks", Some(ticks.into())),
            StubDuration::Seconds(seconds) => writer.number_field("seconds", Some(seconds)),
        }
        fields(writer, "set", &outcome.set);
        writer.extra_fields(&outcome.extras, &OUTCOME_FIELDS);
    });
}

fn entry(writer: &mut JsonWriter, entry: &TimelineEntry) {
    let has_comments = entry.from.iter().any(|from| !from.extras.comments.is_empty())
        || entry.finish.values().any(|outcome| !outcome.extras.comments.is_empty());
    let is_inline = entry.stubs.is_empty() && entry.set.iter().len() < 2 && !has_comments;
    writer.comments(&entry.extras.comments).object(is_inline, |writer| {
        writer.number_field("at", Some(entry.at));
        if let Some(from) = &entry.from {
            writer.comments(&from.extras.comments).name("from").object(true, |writer| {
                text(writer, "node", &from.node);
                text(writer, "event", from.event.word());
                writer.extra_fields(&from.extras, &ANCHOR_FIELDS);
            });
        }
        fields(writer, "set", &entry.set);
        if let Some(event) = &entry.event {
            text(writer, "event", event);
        }
        writer.literal_field("payload", entry.payload.as_ref());
        stubs(writer, &entry.stubs);
        if !entry.finish.is_empty() {
            writer.name("finish").object(false, |writer| {
                for (name, outcome) in &entry.finish {
                    finish(writer, name, outcome);
                }
            });
        }
        writer.extra_fields(&entry.extras, entry_fields(entry.from.is_some()));
    });
}

fn finish(writer: &mut JsonWriter, name: &str, outcome: &Outcome) {
    if *outcome == outcome.result.into() {
        return text(writer, name, outcome.result.word());
    }
    writer.comments(&outcome.extras.comments).name(name).object(true, |writer| {
        text(writer, "result", outcome.result.word());
        fields(writer, "set", &outcome.set);
        writer.extra_fields(&outcome.extras, &FINISH_FIELDS);
    });
}

fn expectation(writer: &mut JsonWriter, expectation: &Expectation) {
    let is_inline = !matches!(expectation.assertion, Assertion::InOrder(_));
    writer.comments(&expectation.extras.comments).object(is_inline, |writer| {
        match &expectation.assertion {
            Assertion::Result(result) => text(writer, "result", result.word()),
            Assertion::Outcome(outcome) => text(writer, "outcome", outcome),
            Assertion::Check(expression) => text(writer, "check", expression),
            Assertion::Always(expression) => text(writer, "always", expression),
            Assertion::CanReach(outcome) => text(writer, "can_reach", outcome),
            Assertion::NoSoftLock => writer.name("soft_lock").literal(&false.into()),
            Assertion::Node { node, event, inputs, when } => {
                text(writer, "node", node);
                text(writer, "event", event.word());
                fields(writer, "inputs", inputs);
                window(writer, when);
            }
            Assertion::InOrder(steps) => writer.name("in_order").list(false, |writer| {
                for step in steps {
                    self::expectation(writer, step);
                }
            }),
            Assertion::Emit { event, when } => {
                text(writer, "emit", event);
                window(writer, when);
            }
        }
        writer.extra_fields(&expectation.extras, assertion_fields(&expectation.assertion));
    });
}

fn window(writer: &mut JsonWriter, when: &Occurrences) {
    writer.number_field("after", when.after);
    writer.number_field("by", when.by);
    writer.flag_field("never", when.never);
    writer.number_field("times", when.times.map(f64::from));
}
