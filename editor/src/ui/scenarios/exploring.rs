//! What exploring found, with a button to keep each finding as a scenario.

use egui::{Color32, Id, RichText, ScrollArea, TextWrapMode, Ui};
use treewright_project::document::display_name;
use treewright_project::scenario::{FinalStatus, ScenarioFile};
use treewright_project::text;
use treewright_runtime::NodeIndex;
use treewright_sim::{CAVEAT, Exploration, ExploreSettings};

use crate::command::{Command, DebuggerCommand};
use crate::ui::actions::button;
use crate::ui::explanation::link;
use crate::ui::stub_fields::NumberField;
use crate::ui::theme::{self, icon, space};
use crate::ui::widgets::{empty_hint, named};
use crate::workbench::Workbench;

/// More unreached branches than this are only counted.
const MAX_LISTED: usize = 100;

pub fn tools(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
    button(ui, workbench, commands, "Explore", DebuggerCommand::Explore);
    ui.add_space(space::S);
    let stored: ExploreSettings = workbench.debugger().analysis().explore_settings();
    let mut settings: ExploreSettings = stored;
    let runs = NumberField::count(Id::new("explore runs"), "Runs", "runs");
    if let Some(Some(runs)) = runs.show(ui, workbench, 96.0, Some(stored.runs.into())) {
        settings.runs = (runs as u32).max(1);
    }
    ui.weak("of up to");
    if let Some(Some(seconds)) =
        NumberField::seconds(Id::new("explore time"), "Longest run").show(ui, workbench, 72.0, Some(stored.seconds))
    {
        settings.seconds = seconds;
    }
    ui.weak("seed");
    if let Some(Some(seed)) =
        NumberField::count(Id::new("explore seed"), "Seed", "").show(ui, workbench, 52.0, Some(stored.seed as f64))
    {
        settings.seed = seed as u64;
    }
    commands.extend((settings != stored).then(|| DebuggerCommand::SetExploreSettings(settings).into()));
    if let Some(found) = workbench.debugger().analysis().exploration() {
        super::staleness::mark_if_stale(ui, workbench, found.revision);
    }
}

pub fn show(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
    let Some(found) = workbench.debugger().analysis().exploration() else {
        let hint = "Explore plays the open tree thousands of times against a random game, and looks for soft-locks.";
        return empty_hint(ui, icon::COMPASS, hint);
    };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = space::XS;
        ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        match &found.value {
            Ok(report) => findings(ui, commands, report),
            Err(problems) => {
                for problem in problems.iter().take(10) {
                    let words = format!("Cannot explore '{}': {}", display_name(&problem.file), problem.message);
                    if link(ui, RichText::new(words).color(theme::colors(ui).error)).clicked() {
                        commands.push(Command::Reveal {
                            file: problem.file.clone(),
                            address: problem.place.node().cloned(),
                        });
                    }
                }
            }
        }
    });
}

fn findings(ui: &mut Ui, commands: &mut Vec<Command>, report: &Exploration) {
    let (colors, outline) = (theme::colors(ui), &report.compiled.outline);
    let reveal = |node: NodeIndex| Command::Reveal {
        file: outline.path().to_owned(),
        address: Some(outline.address(node).into()),
    };
    ui.horizontal(|ui| {
        ui.label(theme::strong(display_name(outline.path())));
        endings(ui, commands, report);
    });
    for (outcome, finding) in &report.outcomes {
        ui.horizontal(|ui| {
            keep(ui, commands, "Save one", ("outcome", &format!("outcome '{outcome}'")), &finding.scenario);
            ui.label(format!("{} end with the outcome '{outcome}'", report.share(finding.runs)));
        });
    }
    for lock in &report.soft_locks {
        ui.horizontal_top(|ui| {
            keep(ui, commands, "Save", ("soft-lock", "soft-lock"), &lock.finding.scenario);
            ui.style_mut().wrap_mode = Some(TextWrapMode::Wrap);
            let words = format!("Soft-lock in {}: {}.", text::count(lock.finding.runs as usize, "run"), lock.message);
            commands.extend(
                ui.vertical(|ui| link(ui, RichText::new(words).color(colors.error)))
                    .inner
                    .clicked()
                    .then(|| reveal(lock.node)),
            );
        });
    }
    if report.soft_locks.is_empty() {
        ui.label(RichText::new("No soft-lock found.").color(colors.success));
    }
    for node in report.unreached.iter().take(MAX_LISTED) {
        let words = RichText::new(format!("Never reached: '{}'", report.compiled.title(*node))).color(colors.warning);
        commands.extend(link(ui, words).clicked().then(|| reveal(*node)));
    }
    if report.unreached.len() > MAX_LISTED {
        ui.weak(format!("and {} more", report.unreached.len() - MAX_LISTED));
    }
    ui.label(theme::detail(CAVEAT));
}

fn endings(ui: &mut Ui, commands: &mut Vec<Command>, report: &Exploration) {
    let colors = theme::colors(ui);
    let looks: [(&str, Color32); 3] =
        [("succeed", colors.success), ("fail", colors.failure), ("still running", colors.running)];
    for (result, (words, color)) in FinalStatus::ALL.into_iter().zip(looks) {
        ui.add_space(space::S);
        ui.label(RichText::new(format!("{} {words}", report.share(report.runs_ending(result)))).color(color));
        if let Some((_, finding)) = report.endings.iter().find(|(ending, _)| *ending == result) {
            keep(ui, commands, "Save one", (result.word(), result.word()), &finding.scenario);
        }
    }
}

/// `name` goes into the new file's name, and `words` into the button's.
fn keep(ui: &mut Ui, commands: &mut Vec<Command>, face: &str, (name, words): (&str, &str), scenario: &ScenarioFile) {
    let button = named(ui.small_button(face), &format!("Save the {words} as a scenario"));
    if button.on_hover_text("Adds a small scenario that plays such a run").clicked() {
        commands
            .push(DebuggerCommand::AddScenario { name: name.to_owned(), scenario: Box::new(scenario.clone()) }.into());
    }
}
