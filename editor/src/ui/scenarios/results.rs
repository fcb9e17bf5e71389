//! The project's scenarios with their last results, and the nodes that none reached.

use std::sync::Arc;

use egui::{Color32, Label, RichText, ScrollArea, TextWrapMode, Ui};
use treewright_model::format::node_label;
use treewright_model::{Diagnostic, Node};
use treewright_project::document::display_name;
use treewright_project::scenario::ScenarioFile;
use treewright_sim::{ComparedStep, Failure, FileCoverage, Suite, TestResult};

use crate::command::{Command, DebuggerCommand};
use crate::ui::actions::button;
use crate::ui::explanation::link;
use crate::ui::failures;
use crate::ui::theme::{self, ROW_HEIGHT, icon, space};
use crate::ui::widgets::{empty_hint, icon_button};
use crate::workbench::Workbench;
use crate::workbench::debugger::plain_message;

enum Row<'a> {
    Scenario(&'a str, &'a ScenarioFile, Option<&'a TestResult>),
    Failure(&'a str, &'a Failure),
    Step(&'a str, &'a Failure, &'a ComparedStep),
    Error(&'a Diagnostic),
    Missed(&'a str, &'a Arc<Node>),
}

pub fn tools(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
    button(ui, workbench, commands, "Run all", DebuggerCommand::RunScenarios);
    button(ui, workbench, commands, icon::PLUS, DebuggerCommand::NewScenario);
    button(ui, workbench, commands, icon::FLOPPY_DISK, DebuggerCommand::SaveAsScenario);
    let mut shades: bool = workbench.debugger().analysis().shows_coverage();
    let toggle: Command = DebuggerCommand::ToggleCoverage.into();
    let coverage = ui.add_enabled(workbench.can(&toggle), egui::Checkbox::new(&mut shades, "Coverage"));
    commands.extend(
        coverage.on_hover_text("Shades and lists the nodes that no scenario reaches").changed().then_some(toggle),
    );
    let Some(suite) = workbench.debugger().analysis().suite() else { return };
    let passed = suite.value.results.values().filter(|tested| tested.has_passed()).count();
    let failed: usize = suite.value.results.len() - passed;
    let color: Color32 = if failed == 0 { theme::colors(ui).success } else { theme::colors(ui).failure };
    ui.add_space(space::M);
    ui.label(RichText::new(format!("{passed} passed, {failed} failed")).color(color));
    if suite.revision == workbench.document().revision() {
        let (summary, percent): (String, usize) = FileCoverage::summary(&suite.value.files);
        ui.add(Label::new(RichText::new(format!("· {percent}% reached")).weak()).truncate()).on_hover_text(summary);
    }
    super::staleness::mark_if_stale(ui, workbench, suite.revision);
}

/// What needs attention comes first.
fn rows(workbench: &Workbench) -> Vec<Row<'_>> {
    let suite: Option<&Suite> = workbench.debugger().analysis().suite().map(|suite| &suite.value);
    let (mut rows, mut fine): (Vec<Row>, Vec<Row>) = (Vec::new(), Vec::new());
    for (path, scenario) in workbench.document().scenarios() {
        let tested: Option<&TestResult> = suite.and_then(|suite| suite.results.get(path));
        let list: &mut Vec<Row> = if tested.is_none_or(TestResult::has_passed) { &mut fine } else { &mut rows };
        list.push(Row::Scenario(path, scenario, tested));
        match tested.map(|tested| &tested.run) {
            Some(Ok(run)) => {
                for failure in &run.failures {
                    list.push(Row::Failure(path, failure));
                    list.extend(failure.comparison.iter().map(|step| Row::Step(path, failure, step)));
                }
            }
            Some(Err(problems)) => list.extend(problems.iter().take(10).map(Row::Error)),
            None => {}
        }
    }
    for coverage in
        suite.filter(|_| workbench.debugger().analysis().shows_coverage()).into_iter().flat_map(|suite| &suite.files)
    {
        rows.extend(coverage.missed.iter().take(200).map(|node| Row::Missed(&coverage.file, node)));
    }
    rows.extend(fine);
    rows
}

pub fn show(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
    let rows: Vec<Row> = rows(workbench);
    if rows.is_empty() {
        return empty_hint(
            ui,
            icon::FLASK,
            "No scenarios yet. Play a tree, steer it by hand, and choose Run > Save as scenario.",
        );
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, shown| {
        ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        for number in shown {
            let contents = |ui: &mut Ui| {
                ui.set_height(ROW_HEIGHT);
                row(ui, workbench, &rows[number])
            };
            commands.extend(ui.push_id(number, |ui| ui.horizontal(contents).inner).inner);
        }
    });
}

fn row(ui: &mut Ui, workbench: &Workbench, row: &Row) -> Option<Command> {
    const INDENT: f32 = 54.0;
    let colors = theme::colors(ui);
    match *row {
        Row::Scenario(path, scenario, tested) => {
            let replay = DebuggerCommand::ReplayTo { scenario: path.to_owned(), tick: 1, node: None };
            let plays: bool = icon_button(ui, icon::PLAY, &format!("Step through {}", display_name(path))).clicked();
            ui.label(match tested.map(TestResult::has_passed) {
                Some(true) => RichText::new(icon::CHECK_CIRCLE).color(colors.success),
                Some(false) => RichText::new(icon::X_CIRCLE).color(colors.failure),
                None => RichText::new(icon::CIRCLE_DASHED).weak(),
            });
            let opens: bool = link(ui, display_name(path).trim_start_matches("scenarios/")).clicked();
            let accepts = tested.and_then(|tested| failures::accept_button(ui, path, tested));
            ui.label(theme::detail(format!("{}  {}", display_name(&scenario.tree), scenario.description)));
            plays.then(|| replay.into()).or(opens.then(|| Command::OpenFile(path.to_owned()))).or(accepts)
        }
        Row::Failure(path, failure) => {
            ui.add_space(INDENT);
            failures::message(ui, path, failure)
        }
        Row::Step(path, failure, step) => {
            ui.add_space(INDENT + space::L);
            failures::compared_step(ui, path, failure, step)
        }
        Row::Error(problem) => {
            ui.add_space(INDENT);
            let words = RichText::new(format!(
                "{}: {}",
                display_name(&problem.file),
                plain_message(workbench.document(), problem)
            ));
            let reveal = || Command::Reveal { file: problem.file.clone(), address: problem.place.node().cloned() };
            link(ui, words.color(colors.error)).clicked().then(reveal)
        }
        Row::Missed(file, node) => {
            ui.add_space(INDENT - 22.0);
            ui.label(RichText::new(icon::EYE_SLASH).color(colors.warning));
            let words = format!("No scenario reaches '{}'", node_label(node, workbench.document().catalog()));
            let is_clicked: bool = link(ui, words).clicked();
            ui.label(theme::detail(display_name(file)));
            is_clicked.then(|| Command::Reveal { file: file.to_owned(), address: Some(node.id.clone()) })
        }
    }
}
