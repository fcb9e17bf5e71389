//! The answer of the last proof.

use egui::{Id, Label, RichText, Ui};
use treewright_project::document::display_name;
use treewright_project::text::count;
use treewright_sim::{Proof, Verdict};

use super::findings::{keep, report, unreached};
use crate::command::{Command, DebuggerCommand};
use crate::ui::actions::button;
use crate::ui::stub_fields::NumberField;
use crate::ui::theme::{self, icon, space};
use crate::ui::widgets::{empty_hint, named};
use crate::workbench::Workbench;

pub fn tools(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
    let analysis = workbench.debugger().analysis();
    button(ui, workbench, commands, "Prove", DebuggerCommand::Prove);
    ui.add_space(space::S);
    ui.weak("within");
    let field = NumberField::seconds(Id::new("proof time"), "Time limit");
    if let Some(Some(seconds)) = field.show(ui, workbench, 72.0, Some(analysis.proof_seconds())) {
        commands.push(DebuggerCommand::SetProofSeconds(seconds).into());
    }
    if let Some(found) = analysis.proof() {
        super::staleness::mark_if_stale(ui, workbench, found.revision);
    }
}

pub fn show(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
    let Some(found) = workbench.debugger().analysis().proof() else {
        let hint: &str = "Prove tries all that a game can do to the open tree, and says whether it can get stuck. \
                          Open a scenario to prove its rules.";
        return empty_hint(ui, icon::SEAL_CHECK, hint);
    };
    report(ui, commands, "prove", &found.value, answer);
}

fn answer(ui: &mut Ui, commands: &mut Vec<Command>, proof: &Proof) {
    let colors = theme::colors(ui);
    let (glyph, word, color) = match proof.verdict {
        Verdict::Proved => (icon::SEAL_CHECK, "Proved", colors.success),
        Verdict::Stuck(_) => (icon::X_CIRCLE, "Stuck", colors.error),
        Verdict::Undecided(_) => (icon::QUESTION, "Undecided", colors.warning),
    };
    ui.horizontal(|ui| {
        ui.label(RichText::new(glyph).color(color));
        ui.label(theme::strong(word).color(color));
        if let Verdict::Stuck(fault) = &proof.verdict {
            let show = named(ui.small_button("Show"), "Show the fault in the debugger");
            if show.on_hover_text("Plays the tree up to the moment of no return").clicked() {
                commands.push(DebuggerCommand::ShowFault.into());
            }
            keep(ui, commands, "Save", (fault.kind(), "fault"), &fault.scenario);
        }
        ui.weak(format!("{}, {}", display_name(proof.compiled.outline.path()), count(proof.states, "state")));
    });
    for sentence in proof.findings() {
        ui.add(Label::new(sentence).wrap());
    }
    unreached(ui, commands, &proof.compiled, &proof.unreachable);
    ui.add(Label::new(theme::detail(&proof.assumptions)).wrap());
}
