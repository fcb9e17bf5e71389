//! Edits expectations: what must come of the run for the scenario to pass.

use std::collections::BTreeMap;

use egui::{Id, Response, Ui};
use treewright_model::{KeyDecl, Name, Type};
use treewright_project::scenario::{Assertion, Expectation, FinalStatus, NodeEvent, Occurrences, ScenarioPart};
use treewright_sim::outcome_names;

use super::form::{self, Form, card, name_choice};
use crate::ui::stub_fields::NumberField;
use crate::ui::values::{choose, column, drop_down, expression_editor};

#[derive(Clone, Copy, PartialEq)]
enum Frequency {
    AtLeastOnce,
    Never,
    Exactly,
}

pub fn section(ui: &mut Ui, form: &Form, expectations: &mut Vec<Expectation>) {
    let hint: Option<&str> = expectations.is_empty().then_some("With none, the scenario passes whatever happens.");
    let add: Response = form::section(ui, "Expectations", "Add an expectation", hint);
    expectations.extend(choose(&add, None, || assertions(form)).map(Expectation::from));
    let mut number: usize = 0;
    expectations.retain_mut(|each| {
        number += 1;
        let id: Id = form.id("expect").with(number);
        card(ui, form, &ScenarioPart::Expectation(number - 1), "Remove the expectation", |ui| {
            assertion(ui, form, id, &mut each.assertion)
        })
    });
}

fn assertions(form: &Form) -> Vec<(Assertion, String)> {
    let when = Occurrences::default();
    let whole_run: [(Assertion, String); 2] = [
        (Assertion::Result(FinalStatus::Success), "How the tree ends".to_owned()),
        (Assertion::Check("true".to_owned()), "The keys at the end".to_owned()),
    ];
    let nodes =
        form.nodes().into_iter().map(|(node, words)| (Assertion::Node { node, event: NodeEvent::Start, when }, words));
    let events = form
        .events()
        .into_iter()
        .map(|(event, words)| (Assertion::Emit { event, when }, format!("The tree emits {words}")));
    let endings =
        outcomes(form).into_iter().map(|(name, words)| (Assertion::Outcome(name), format!("The outcome is {words}")));
    whole_run.into_iter().chain(endings).chain(nodes).chain(events).collect()
}

fn outcomes(form: &Form) -> Vec<(Name, String)> {
    form.outline.into_iter().flat_map(outcome_names).map(|name| (name.clone(), name.to_string())).collect()
}

fn assertion(ui: &mut Ui, form: &Form, id: Id, assertion: &mut Assertion) {
    // One line if the window has room for it, and otherwise two.
    let is_wide = ui.available_width() > 680.0;
    let mut later: Option<&mut Occurrences> = None;
    ui.horizontal(|ui| {
        later = subject(ui, form, id, ui.available_width() - if is_wide { 480.0 } else { 110.0 }, assertion);
        if let Some(when) = later.take_if(|_| is_wide) {
            window(ui, form, id, when);
        }
    });
    if let Some(when) = later {
        ui.horizontal(|ui| window(ui, form, id, when));
    }
}

/// Returns the assertion's time window, if it has one.
fn subject<'a>(
    ui: &mut Ui,
    form: &Form,
    id: Id,
    name_width: f32,
    assertion: &'a mut Assertion,
) -> Option<&'a mut Occurrences> {
    match assertion {
        Assertion::Result(result) => {
            ui.weak("The tree");
            let results: [(FinalStatus, &str); 3] = [
                (FinalStatus::Success, "succeeds"),
                (FinalStatus::Failure, "fails"),
                (FinalStatus::Running, "is still running"),
            ];
            *result = column(ui, 140.0, |ui| drop_down(ui, id, "Expected result", result, &results)).unwrap_or(*result);
            None
        }
        Assertion::Outcome(outcome) => {
            ui.weak("The outcome is");
            let picked: Option<Name> =
                name_choice(ui, (id, "Outcome"), name_width, (outcome, Some(outcome.to_string())), || outcomes(form));
            if let Some(picked) = picked {
                *outcome = picked;
            }
            None
        }
        Assertion::Check(text) => {
            ui.weak("At the end");
            let keys: BTreeMap<Name, KeyDecl> = top_keys(form);
            let typed =
                column(ui, ui.available_width(), |ui| expression_editor(ui, id, "Check", text, &keys, &Type::Bool));
            if let Some(typed) = typed {
                *text = typed;
            }
            None
        }
        Assertion::Node { node, event, when } => {
            let picked: Option<Name> =
                name_choice(ui, (id, "Node"), name_width, (node, form.node_words(node)), || form.nodes());
            if let Some(picked) = picked {
                *node = picked;
            }
            let events: [(NodeEvent, &str); 4] = NodeEvent::ALL.map(|event| (event, event.verb()));
            *event = column(ui, 92.0, |ui| drop_down(ui, id.with("event"), "What it does", event, &events))
                .unwrap_or(*event);
            Some(when)
        }
        Assertion::Emit { event, when } => {
            ui.weak("The tree emits");
            let picked: Option<Name> =
                name_choice(ui, (id, "Event"), name_width, (event, Some(event.to_string())), || form.events());
            if let Some(picked) = picked {
                *event = picked;
            }
            Some(when)
        }
    }
}

/// The keys that a check can name.
fn top_keys(form: &Form) -> BTreeMap<Name, KeyDecl> {
    let Some(outline) = form.outline else { return BTreeMap::new() };
    let named = outline.keys().iter().filter_map(|key| Some((key.name.clone(), outline.find_key(&key.name)?)));
    named.map(|(name, key)| (name, KeyDecl::clone(&outline.key(key).declaration))).collect()
}

fn window(ui: &mut Ui, form: &Form, id: Id, when: &mut Occurrences) {
    let often: Frequency = match when {
        Occurrences { never: true, .. } => Frequency::Never,
        Occurrences { times: Some(_), .. } => Frequency::Exactly,
        _ => Frequency::AtLeastOnce,
    };
    let choices: [(Frequency, &str); 3] =
        [(Frequency::AtLeastOnce, "at least once"), (Frequency::Never, "never"), (Frequency::Exactly, "exactly")];
    let width: f32 = if often == Frequency::Exactly { 78.0 } else { 136.0 };
    if let Some(often) = column(ui, width, |ui| drop_down(ui, id.with("often"), "How often", &often, &choices)) {
        (when.never, when.times) = (often == Frequency::Never, (often == Frequency::Exactly).then_some(1));
    }
    if let Some(times) = when.times.filter(|_| !when.never) {
        let typed =
            NumberField::count(id.with("times"), "Times", "×").show(ui, form.workbench, 50.0, Some(times.into()));
        when.times = typed.map(|typed| typed.unwrap_or_default() as u32).or(when.times);
    }
    ui.weak("from");
    let after = NumberField::seconds(id.with("after"), "From");
    when.after = after.show(ui, form.workbench, 68.0, when.after).unwrap_or(when.after);
    ui.weak("to");
    let by = NumberField::seconds(id.with("by"), "By").blank("end");
    when.by = by.show(ui, form.workbench, 68.0, when.by).unwrap_or(when.by);
}
