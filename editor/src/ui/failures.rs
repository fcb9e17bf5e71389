//! A failed test's lines: its message, the steps around the place where the runs part, and accepting the run.

use egui::{RichText, Ui};
use treewright_model::Place;
use treewright_sim::{ComparedStep, Failure, Side, TestResult, words};

use super::explanation::link;
use super::theme::{self, icon};
use super::values::sentence;
use super::widgets::tooltip;
use crate::command::{Command, DebuggerCommand};

const SIDE_WIDTH: f32 = 104.0;
const TIME_WIDTH: f32 = 60.0;

/// `path` is the scenario's.
pub fn message(ui: &mut Ui, path: &str, failure: &Failure) -> Option<Command> {
    let text = RichText::new(sentence(&failure.plain_message)).color(theme::colors(ui).failure);
    let replay =
        || DebuggerCommand::ReplayTo { scenario: path.to_owned(), tick: failure.tick, node: failure.node.clone() };
    link(ui, text).on_hover_text("Opens the run at that tick").clicked().then(|| replay().into())
}

/// `ui` must run from left to right.
pub fn compared_step(ui: &mut Ui, path: &str, failure: &Failure, step: &ComparedStep) -> Option<Command> {
    let colors = theme::colors(ui);
    let (face, color) = match step.side {
        Side::Both => (icon::CHECK, colors.success),
        Side::Expected => (icon::X, colors.failure),
        Side::Actual => (icon::ARROW_BEND_DOWN_RIGHT, colors.warning),
    };
    let left = ui.cursor().left();
    ui.label(RichText::new(format!("{face} {}", step.side.word())).color(color));
    ui.add_space((left + SIDE_WIDTH - ui.cursor().left()).max(0.0));
    ui.weak(step.at.map(|(_, seconds)| words::time(seconds)).unwrap_or_default());
    ui.add_space((left + SIDE_WIDTH + TIME_WIDTH - ui.cursor().left()).max(0.0));
    let tick = step.at.map_or(failure.tick, |(tick, _)| tick);
    let replay = || DebuggerCommand::ReplayTo { scenario: path.to_owned(), tick, node: step.node.clone() };
    link(ui, sentence(&step.words)).on_hover_text("Opens the run there").clicked().then(|| replay().into())
}

/// A button, if nothing but the scenario's expectations is at fault.
pub fn accept_button(ui: &mut Ui, path: &str, tested: &TestResult) -> Option<Command> {
    let is_expectation = |place: &Place| matches!(place, Place::Key(part) if part.starts_with("expect/"));
    let can_accept = match &tested.run {
        Ok(run) => !run.failures.is_empty(),
        Err(problems) => problems.iter().all(|problem| problem.file == path && is_expectation(&problem.place)),
    };
    let help = "Records it again, so that it expects what it does now";
    let is_clicked = can_accept && tooltip(ui.button("Accept this run"), help, "").clicked();
    is_clicked.then(|| DebuggerCommand::AcceptRun(Some(path.to_owned())).into())
}
