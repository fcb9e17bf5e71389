//! The fields of a stub's outcome, and the number field that they and the scenario editor use.

use egui::{Id, Ui};
use treewright_model::format::type_title;
use treewright_model::{Json, Kind, NodeType, ParamSpec, Type};
use treewright_project::scenario::{FinalStatus, Outcome, ScenarioFile, StubDuration};

use super::values::{ValueEditor, column, drop_down, field_row};
use crate::workbench::Workbench;

/// A field for a number that is 0 or more.
pub struct NumberField<'a> {
    id: Id,
    label: &'a str,
    spec: ParamSpec,
    blank: &'a str,
}

impl<'a> NumberField<'a> {
    pub fn seconds(id: Id, label: &'a str) -> Self {
        let spec = ParamSpec { min: Some(0.0), unit: "s".to_owned(), ..ParamSpec::new(Type::Float) };
        Self { id, label, spec, blank: "0" }
    }

    pub fn count(id: Id, label: &'a str, unit: &str) -> Self {
        Self {
            id,
            label,
            spec: ParamSpec { min: Some(0.0), unit: unit.to_owned(), ..ParamSpec::new(Type::Int) },
            blank: "0",
        }
    }

    /// What it says while it is empty.
    pub fn blank(self, blank: &'a str) -> Self {
        Self { blank, ..self }
    }

    /// The new number if it was changed, which is `None` if the field was emptied.
    pub fn show(self, ui: &mut Ui, workbench: &Workbench, width: f32, value: Option<f64>) -> Option<Option<f64>> {
        let value: Option<Json> = value.map(Json::from);
        let editor = ValueEditor::new(workbench, self.id, self.label, &self.spec, value.as_ref());
        column(ui, width, |ui| editor.blank(self.blank).show(ui))
            .map(|typed| typed.as_f64().map(|number| number.min(ScenarioFile::MAX_TICKS.into())))
    }
}

/// The result and, for an action, how long it takes. `ui` must run from left to right.
pub fn result_and_time(ui: &mut Ui, workbench: &Workbench, id: Id, kind: Kind, outcome: &mut Outcome) {
    let results: &[(FinalStatus, &str)] = match kind {
        Kind::Condition => &[(FinalStatus::Success, "Says yes"), (FinalStatus::Failure, "Says no")],
        Kind::Action => {
            &[(FinalStatus::Success, "Succeeds"), (FinalStatus::Failure, "Fails"), (FinalStatus::Running, "Never ends")]
        }
        _ => &[(FinalStatus::Success, "Succeeds"), (FinalStatus::Failure, "Fails")],
    };
    if let Some(result) =
        column(ui, 104.0, |ui| drop_down(ui, id.with("result"), "Stub result", &outcome.result, results))
    {
        outcome.result = result;
        if result == FinalStatus::Running || kind != Kind::Action {
            outcome.duration = StubDuration::Instant;
        }
    }
    if kind != Kind::Action || outcome.result == FinalStatus::Running {
        return;
    }
    ui.weak("after");
    let (id, label): (Id, &str) = (id.with("lasts"), "Stub duration");
    let changed: Option<StubDuration> = match outcome.duration {
        StubDuration::Ticks(ticks) => {
            let typed = NumberField::count(id, label, "ticks").show(ui, workbench, 80.0, Some(ticks.into()));
            typed.map(|ticks| ticks.map_or(StubDuration::Instant, |ticks| StubDuration::Ticks(ticks as u32)))
        }
        other => {
            let seconds: Option<f64> = if let StubDuration::Seconds(seconds) = other { Some(seconds) } else { None };
            let typed = NumberField::seconds(id, label).show(ui, workbench, 64.0, seconds);
            typed.map(|seconds| seconds.map_or(StubDuration::Instant, StubDuration::Seconds))
        }
    };
    outcome.duration = changed.unwrap_or(outcome.duration);
}

/// A row for each output of `spec`. One that is left empty gets a stand-in value.
pub fn outputs(ui: &mut Ui, workbench: &Workbench, id: Id, spec: &NodeType, outcome: &mut Outcome) {
    for (name, param) in spec.params.iter().filter(|(_, param)| param.output) {
        let label = format!("Gives {}", type_title(name).to_lowercase());
        let editor = ValueEditor::new(workbench, id.with(name), &label, param, outcome.set.get(name));
        match field_row(ui, &label, &param.help, |ui| editor.blank("A stand-in").show(ui)) {
            Some(Json::Null) => _ = outcome.set.remove(name),
            Some(value) => outcome.set.insert(name.clone(), value),
            None => {}
        }
    }
}
