//! Edits expectations: what must come of the run for the scenario to pass.

use std::collections::BTreeMap;

use egui::{Id, Response, Ui};
use treewright_model::format::type_title;
use treewright_model::{Fields, KeyDecl, Name, NodeType, Type};
use treewright_project::scenario::{Assertion, Expectation, FinalStatus, NodeEvent, Occurrences, ScenarioPart};
use treewright_sim::{has_inputs_to_expect, outcome_names};

use super::form::{self, Form, card, name_choice, removable};
use crate::ui::stub_fields::NumberField;
use crate::ui::theme::icon;
use crate::ui::values::{ValueEditor, choose, column, drop_down, expression_editor, field_row, initial_value, row_ids};
use crate::ui::widgets::{IconButton, icon_button};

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
    let (ids, mut number) = (row_ids(ui, form.id("expect"), expectations), 0);
    expectations.retain_mut(|each| {
        number += 1;
        let id = ids[number - 1];
        card(ui, form, &ScenarioPart::Expectation(number - 1), "Remove the expectation", |ui| {
            assertion(ui, form, id, &mut each.assertion);
            if let Some(outcome) = each.outcome_beside_result() {
                ui.weak(format!("With the outcome '{outcome}'"));
            }
        })
    });
}

fn assertions(form: &Form) -> Vec<(Assertion, String)> {
    let whole_run = [
        (Assertion::Result(FinalStatus::Success), "How the tree ends".to_owned()),
        (Assertion::Check("true".to_owned()), "The keys at the end".to_owned()),
        (Assertion::InOrder(Vec::new()), "Several things, in order".to_owned()),
        (Assertion::NoSoftLock, "It does not end stuck".to_owned()),
        (Assertion::Always("true".to_owned()), "Rule: always true of the keys".to_owned()),
    ];
    let endings =
        outcomes(form).into_iter().map(|(name, words)| (Assertion::Outcome(name), format!("The outcome is {words}")));
    let goals = outcomes(form)
        .into_iter()
        .map(|(name, words)| (Assertion::CanReach(name), format!("Rule: {words} can be reached")));
    whole_run.into_iter().chain(endings).chain(goals).chain(steps(form)).collect()
}

/// What can be expected to happen at some time.
fn steps(form: &Form) -> Vec<(Assertion, String)> {
    let nodes = form.nodes().into_iter().map(|(node, words)| (Assertion::node(node, NodeEvent::Start), words));
    let events =
        form.events().into_iter().map(|(event, words)| (Assertion::emit(event), format!("The tree emits {words}")));
    nodes.chain(events).collect()
}

fn outcomes(form: &Form) -> Vec<(Name, String)> {
    form.outline.into_iter().flat_map(outcome_names).map(|name| (name.clone(), name.to_string())).collect()
}

fn assertion(ui: &mut Ui, form: &Form, id: Id, assertion: &mut Assertion) {
    // One line if the window has room for it, and otherwise two.
    let is_wide = ui.available_width() > 680.0;
    let mut later: Option<&mut Occurrences> = None;
    ui.horizontal(|ui| {
        later = subject(ui, form, id, ui.available_width() - if is_wide { 514.0 } else { 144.0 }, assertion);
        if let Some(when) = later.take_if(|_| is_wide) {
            window(ui, form, id, when);
        }
    });
    if let Some(when) = later {
        ui.horizontal(|ui| window(ui, form, id, when));
    }
    match assertion {
        Assertion::InOrder(steps) => order(ui, form, id, steps),
        other => inputs(ui, form, id, other),
    }
}

fn order(ui: &mut Ui, form: &Form, id: Id, list: &mut Vec<Expectation>) {
    let (ids, mut removed, mut raised) = (row_ids(ui, id.with("steps"), list), None, None);
    for (number, step) in list.iter_mut().enumerate() {
        let id = ids[number];
        let is_removed = removable(ui, "Remove the step", |ui| {
            ui.horizontal(|ui| {
                if ui.add_enabled(number > 0, IconButton::new(icon::ARROW_UP, "Move the step earlier")).clicked() {
                    raised = Some(number);
                }
                subject(ui, form, id, (ui.available_width() - 140.0).min(420.0), &mut step.assertion);
            });
            inputs(ui, form, id, &mut step.assertion);
        });
        removed = removed.or(is_removed.then_some(number));
    }
    if let Some(number) = raised {
        list.swap(number - 1, number);
    }
    if let Some(number) = removed {
        list.remove(number);
    }
    list.extend(choose(&ui.button("Add a step"), None, || steps(form)).map(Expectation::from));
}

/// The type of the node at `address`, if a run tells what it is given.
fn called_type<'a>(form: &'a Form, address: &str) -> Option<&'a NodeType> {
    Some(form.outline?.node_type(form.outline?.find(address)?)).filter(|spec| has_inputs_to_expect(spec))
}

/// A button that adds an input to expect, if the node has any left. It begins with the value that the tree gives.
fn add_input(ui: &mut Ui, form: &Form, node: &str, inputs: &mut Fields) {
    let Some(spec) = called_type(form, node) else { return };
    let unused = || spec.params.iter().filter(|(name, param)| !param.output && inputs.get(name).is_none());
    if unused().next().is_none() {
        return;
    }
    let options = || unused().map(|(name, _)| (name.clone(), type_title(name))).collect();
    if let Some(name) =
        choose(&icon_button(ui, icon::SLIDERS_HORIZONTAL, "Expect a value that it is given"), None, options)
    {
        let param = &spec.params[&name];
        let written = form.outline.and_then(|outline| outline.source(outline.find(node)?).param(&name));
        let value = written.filter(|value| param.read(value).is_ok()).or(param.default.as_ref()).cloned();
        inputs.insert(name, value.unwrap_or_else(|| initial_value(param)));
    }
}

/// A row for each value that the assertion expects its node to be given.
fn inputs(ui: &mut Ui, form: &Form, id: Id, assertion: &mut Assertion) {
    let Assertion::Node { node, inputs, .. } = assertion else { return };
    for (name, value) in inputs.clone().iter() {
        let label = format!("Given {}", type_title(name).to_lowercase());
        let is_removed = removable(ui, "Expect any value", |ui| {
            match called_type(form, node).and_then(|spec| spec.params.get(name)) {
                Some(param) => {
                    let editor = ValueEditor::new(form.workbench, id.with(("input", name)), &label, param, Some(value));
                    if let Some(value) = field_row(ui, &label, &param.help, |ui| editor.blank("Not set").show(ui)) {
                        inputs.insert(name.clone(), value);
                    }
                }
                None => _ = ui.weak(format!("{label}: {value}")),
            }
        });
        if is_removed {
            inputs.remove(name);
        }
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
    let is_rule: bool = matches!(assertion, Assertion::Always(_) | Assertion::CanReach(_));
    match assertion {
        Assertion::NoSoftLock => {
            ui.weak("No wait is locked when the run ends");
            None
        }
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
        Assertion::InOrder(_) => {
            ui.weak("In this order, with anything between:");
            None
        }
        Assertion::Outcome(outcome) | Assertion::CanReach(outcome) => {
            ui.weak(if is_rule { "Some run can end with" } else { "The outcome is" });
            let picked: Option<Name> =
                name_choice(ui, (id, "Outcome"), name_width, (outcome, Ok(outcome.to_string())), || outcomes(form));
            if let Some(picked) = picked {
                *outcome = picked;
            }
            None
        }
        Assertion::Check(text) | Assertion::Always(text) => {
            ui.weak(if is_rule { "Always" } else { "At the end" });
            let keys: BTreeMap<Name, KeyDecl> = top_keys(form);
            let typed =
                column(ui, ui.available_width(), |ui| expression_editor(ui, id, "Check", text, &keys, &Type::Bool));
            if let Some(typed) = typed {
                *text = typed;
            }
            None
        }
        Assertion::Node { node, event, inputs, when } => {
            let picked: Option<Name> =
                name_choice(ui, (id, "Node"), name_width, (node, form.shown_node(node)), || form.nodes());
            if let Some(picked) = picked {
                if called_type(form, node).is_some_and(|spec| Some(spec) != called_type(form, &picked)) {
                    *inputs = Fields::default();
                }
                *node = picked;
            }
            let events: [(NodeEvent, &str); 4] = NodeEvent::ALL.map(|event| (event, event.verb()));
            *event = column(ui, 92.0, |ui| drop_down(ui, id.with("event"), "What it does", event, &events))
                .unwrap_or(*event);
            add_input(ui, form, node, inputs);
            Some(when)
        }
        Assertion::Emit { event, when } => {
            ui.weak("The tree emits");
            let picked: Option<Name> =
                name_choice(ui, (id, "Event"), name_width, (event, Ok(event.to_string())), || form.events());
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
