//! A scenario's tab: its settings, starting keys, stubs, timeline and expectations, as forms.

mod expectations;
mod form;
mod stubs;
#[cfg(test)]
mod tests;
mod timeline;

use std::sync::Arc;

use egui::{Frame, Id, RichText, ScrollArea, Ui};
use form::Form;
use treewright_model::{Json, ParamSpec, Type};
use treewright_project::document::{Transaction, display_name};
use treewright_project::scenario::{ScenarioFile, ScenarioPart};
use treewright_project::text::count;
use treewright_runtime::outline::Outline;
use treewright_sim::words;

use super::actions::button;
use super::failures;
use super::panel::Panel;
use super::stub_fields::NumberField;
use super::theme::{self, space, text};
use super::values::{TextField, ValueEditor, field_row};
use crate::command::{Command, DebuggerCommand};
use crate::workbench::Workbench;

const MAX_WIDTH: f32 = 780.0;

#[derive(Default)]
pub struct ScenarioEditor {
    /// The scenario's tree, with the path and the revisions that it was built from; `None` while it has errors.
    outline: Option<((String, u64), Option<Outline>)>,
}

impl Panel for ScenarioEditor {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let Some((path, stored)) =
            workbench.active_path().and_then(|path| Some((path, workbench.document().scenario(path)?)))
        else {
            return;
        };
        let form = Form { workbench, path, outline: self.outline_of(workbench, stored) };
        let mut scenario = ScenarioFile::clone(stored);
        ScrollArea::vertical().id_salt(workbench.tab_id()).auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(space::XL).show(ui, |ui| {
                ui.set_width(ui.available_width().min(MAX_WIDTH));
                heading(ui, &form, commands);
                settings(ui, &form, &mut scenario);
                if form.outline.is_none() {
                    ui.label(
                        RichText::new("The rest can be edited once the tree has no errors.")
                            .color(theme::colors(ui).warning),
                    );
                    return;
                }
                timeline::starting_keys(ui, &form, &mut scenario.blackboard);
                stubs::section(ui, &form, &mut scenario.stubs);
                timeline::timeline(ui, &form, &mut scenario.timeline);
                expectations::section(ui, &form, &mut scenario.expect);
            });
        });
        if scenario != **stored {
            commands
                .push(Transaction::new("Edit scenario").merging(format!("scenario:{path}")).put(path, scenario).into());
        }
    }
}

impl ScenarioEditor {
    fn outline_of(&mut self, workbench: &Workbench, scenario: &Arc<ScenarioFile>) -> Option<&Outline> {
        let document = workbench.document();
        let of_trees = document.sources().trees.keys().map(|path| document.file_revision(path));
        let newest: u64 = of_trees.fold(document.catalog_revision(), u64::wrapping_add);
        let source: (String, u64) = (scenario.tree_path(), newest);
        if self.outline.as_ref().is_none_or(|(built_from, _)| *built_from != source) {
            let outline: Option<Outline> = Outline::build(document.sources(), &source.0).ok();
            self.outline = Some((source, outline));
        }
        self.outline.as_ref()?.1.as_ref()
    }
}

fn heading(ui: &mut Ui, form: &Form, commands: &mut Vec<Command>) {
    let workbench: &Workbench = form.workbench;
    let replay = |tick: u32, node| DebuggerCommand::ReplayTo { scenario: form.path.to_owned(), tick, node };
    ui.horizontal(|ui| {
        button(ui, workbench, commands, "Step through", replay(1, None))
            .on_hover_text("Opens the tree at this scenario's first tick");
        button(ui, workbench, commands, "Test", DebuggerCommand::RunScenarios);
        ui.add_space(space::S);
        let name: &str = display_name(form.path).trim_start_matches("scenarios/");
        ui.add(egui::Label::new(RichText::new(name).font(theme::semibold(text::HEADING)).strong()).truncate());
    });
    let suite =
        workbench.debugger().analysis().suite().filter(|suite| suite.revision == workbench.document().revision());
    if let Some(tested) = suite.and_then(|suite| suite.value.results.get(form.path)) {
        if let Some(run) = tested.run.as_ref().ok().filter(|run| run.failures.is_empty()) {
            let words = format!("Passes, in {}.", count(run.ticks as usize, "tick"));
            ui.label(RichText::new(words).color(theme::colors(ui).success));
        }
        for failure in tested.run.iter().flat_map(|run| &run.failures) {
            commands.extend(failures::message(ui, form.path, failure));
            for step in &failure.comparison {
                commands
                    .extend(ui.horizontal_wrapped(|ui| failures::compared_step(ui, form.path, failure, step)).inner);
            }
        }
        commands.extend(failures::accept_button(ui, form.path, tested));
    }
    ui.add_space(space::S);
}

fn settings(ui: &mut Ui, form: &Form, scenario: &mut ScenarioFile) {
    let (workbench, id): (&Workbench, Id) = (form.workbench, form.id("settings"));
    let about = TextField::new(id.with("about"), "Description", &scenario.description).hint("What it shows");
    if let Some(typed) = field_row(ui, "Description", "", |ui| about.show(ui).typed) {
        scenario.description = typed;
    }
    let (spec, tree): (ParamSpec, Json) = (ParamSpec::new(Type::any_tree()), scenario.tree.as_str().into());
    let picker = ValueEditor::new(workbench, id.with("tree"), "Tree", &spec, Some(&tree));
    if let Some(Json::String(path)) = field_row(ui, "Tree", "The tree that it plays.", |ui| picker.show(ui)) {
        scenario.tree = path;
    }
    form.problems(ui, &ScenarioPart::Tree);
    let help = "The run ends sooner if the tree finishes. The seed decides the tree's random choices.";
    field_row(ui, "Runs for", help, |ui| ui.horizontal(|ui| timing(ui, workbench, id, scenario)));
    form.problems(ui, &ScenarioPart::Dt);
}

fn timing(ui: &mut Ui, workbench: &Workbench, id: Id, scenario: &mut ScenarioFile) {
    let blanks: [String; 3] = [
        ScenarioFile::DEFAULT_MAX_TICKS.to_string(),
        ScenarioFile::DEFAULT_DT.to_string(),
        ScenarioFile::DEFAULT_SEED.to_string(),
    ];
    let length = NumberField::count(id.with("ticks"), "Most ticks", "ticks").blank(&blanks[0]);
    if let Some(ticks) = length.show(ui, workbench, 96.0, scenario.max_ticks.map(f64::from)) {
        scenario.max_ticks = ticks.map(|ticks| ticks as u32);
    }
    ui.weak("of");
    let dt = NumberField::seconds(id.with("dt"), "Tick length").blank(&blanks[1]);
    scenario.dt = dt.show(ui, workbench, 72.0, scenario.dt).unwrap_or(scenario.dt);
    ui.weak(format!("= {}, seed", words::time(f64::from(scenario.max_ticks()) * scenario.dt())));
    let seed = NumberField::count(id.with("seed"), "Seed", "").blank(&blanks[2]);
    if let Some(seed) = seed.show(ui, workbench, 96.0, scenario.seed.map(|seed| seed as f64)) {
        scenario.seed = seed.map(|seed| seed as u64);
    }
}
