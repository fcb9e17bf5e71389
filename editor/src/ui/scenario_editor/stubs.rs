//! Edits stubs: what stands in for the game's leaves.

use egui::{Id, Ui};
use treewright_model::{Kind, Name, NodeType};
use treewright_project::scenario::{FinalStatus, Outcome, ScenarioPart, Stubs};
use treewright_sim::default_outcomes;

use super::form::{self, Form, Options, card, name_choice};
use crate::ui::stub_fields;
use crate::ui::theme::icon;
use crate::ui::values::choose;
use crate::ui::widgets::icon_button;

pub fn section(ui: &mut Ui, form: &Form, stubs: &mut Stubs) {
    let hint = "Without one, the game's conditions say no, its commands succeed, and its actions succeed after 1 s.";
    let add = form::section(ui, "Stubs", "Add a stub", stubs.is_empty().then_some(hint));
    if let Some(name) = choose(&add, None, || unused_targets(form, stubs)) {
        stubs.insert(name.clone(), first_outcomes(form, &name));
    }
    for name in stubs.keys().cloned().collect::<Vec<Name>>() {
        if !card(ui, form, &ScenarioPart::Stub(name.clone()), "Remove the stub", |ui| {
            stub(ui, form, form.id("stubs"), stubs, &name)
        }) {
            stubs.remove(&name);
        }
    }
}

pub fn unused_targets(form: &Form, stubs: &Stubs) -> Options {
    form.targets(|_| true).into_iter().filter(|(name, _)| !stubs.contains_key(name)).collect()
}

/// A condition fails by default, so its new stub starts as a success.
pub fn first_outcomes(form: &Form, name: &str) -> Vec<Outcome> {
    let spec: Option<&NodeType> = form.target_type(name).filter(|spec| spec.kind != Kind::Condition);
    spec.and_then(|spec| default_outcomes(name, spec).ok()).unwrap_or_else(|| vec![Outcome::default()])
}

/// The stub `name`: what it is for, and its outcomes in turn.
pub fn stub(ui: &mut Ui, form: &Form, id: Id, stubs: &mut Stubs, name: &Name) {
    let id: Id = id.with(name);
    ui.horizontal_top(|ui| {
        let width: f32 = (ui.available_width() * 0.36).min(240.0);
        let current = (name, form.shown_target(name));
        let renamed: Option<Name> = name_choice(ui, (id, "Stub for"), width, current, || unused_targets(form, stubs));
        if let (Some(spec), Some(list)) = (form.target_type(name), stubs.get_mut(name)) {
            ui.vertical(|ui| outcomes(ui, form, id, spec, list));
        }
        if let Some(other) = renamed {
            let is_alike = form.target_type(name).is_none_or(|spec| Some(spec) == form.target_type(&other));
            let kept: Option<Vec<Outcome>> = stubs.remove(name).filter(|_| is_alike);
            stubs.insert(other.clone(), kept.unwrap_or_else(|| first_outcomes(form, &other)));
        }
    });
}

fn outcomes(ui: &mut Ui, form: &Form, id: Id, spec: &NodeType, list: &mut Vec<Outcome>) {
    const ADD: &str = "Add an outcome for its next start";
    let count = list.len();
    let (mut removed, mut adds): (Option<usize>, bool) =
        (None, count == 0 && icon_button(ui, icon::PLUS, ADD).clicked());
    for (number, each) in list.iter_mut().enumerate() {
        ui.horizontal(|ui| {
            stub_fields::result_and_time(ui, form.workbench, id.with(number), spec.kind, each);
            if count > 1 && icon_button(ui, icon::MINUS, "Remove the outcome").clicked() {
                removed = Some(number);
            }
            adds |= number + 1 == count && icon_button(ui, icon::PLUS, ADD).clicked();
            if count > 1 {
                ui.weak(if number + 1 == count {
                    "from then on".to_owned()
                } else {
                    format!("on start {}", number + 1)
                });
            }
        });
        if each.result == FinalStatus::Success || !each.set.is_empty() {
            stub_fields::outputs(ui, form.workbench, id.with(number), spec, each);
        }
    }
    if let Some(number) = removed {
        list.remove(number);
    }
    list.extend(adds.then(|| list.last().map(|last| Outcome::new(last.result, last.duration)).unwrap_or_default()));
}
