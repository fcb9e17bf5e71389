//! What exploring found, with a button to keep each finding as a scenario.

use egui::{Color32, Id, RichText, TextWrapMode, Ui};
use treewright_project::document::display_name;
use treewright_project::scenario::FinalStatus;
use treewright_project::text;
use treewright_sim::{CAVEAT, Exploration, ExploreSettings};

use super::findings::{keep, report, reveal, unreached};
use crate::command::{Command, DebuggerCommand};
use crate::ui::actions::button;
use crate::ui::explanation::link;
use crate::ui::stub_fields::NumberField;
use crate::ui::theme::{self, icon, space};
use crate::ui::widgets::empty_hint;
use crate::workbench::Workbench;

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
    report(ui, commands, "explore", &found.value, findings);
}

fn findings(ui: &mut Ui, commands: &mut Vec<Command>, report: &Exploration) {
    let (colors, outline) = (theme::colors(ui), &report.compiled.outline);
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
                    .then(|| reveal(&report.compiled, lock.node)),
            );
        });
    }
    if report.soft_locks.is_empty() {
        ui.label(RichText::new("No soft-lock found.").color(colors.success));
    }
    unreached(ui, commands, &report.compiled, &report.unreached);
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
