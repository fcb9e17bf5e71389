//! Above the selected node's properties: why it is as it is, what can be done to it by hand, and its breakpoint.

use std::collections::BTreeMap;

use egui::{Color32, Id, Ui};
use treewright_model::{Json, Kind, Name, NodeType, Type};
use treewright_project::scenario::{FinalStatus, NodeEvent, Outcome};
use treewright_runtime::NodeIndex;
use treewright_sim::{Breakpoint, NodeStatus, Sentence, is_stubbed};

use super::actions::{button, shortcut_of};
use super::panel::Panel;
use super::theme::{self, icon, space};
use super::values::{ValueEditor, expression_editor, field_row};
use super::widgets::{icon_button, section_heading_with, tooltip};
use super::{explanation, output_picker, stub_fields};
use crate::command::{Command, DebuggerCommand};
use crate::workbench::debugger::{Control, RunView};
use crate::workbench::{Located, Workbench};

#[derive(Default)]
pub struct WhyPanel {}

/// The selected node in a run.
struct SelectedNode<'a> {
    view: RunView<'a>,
    node: NodeIndex,
    file: String,
    address: Name,
}

impl Panel for WhyPanel {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let (Some(file), [address]) = (workbench.active_path(), workbench.selection()) else { return };
        ui.push_id("why", |ui| {
            if let Some(view) = workbench.debugger().view(file) {
                match view.node(address) {
                    Some(node) => SelectedNode { view, node, file: file.to_owned(), address: address.clone() }
                        .show(ui, workbench, commands),
                    None => notice(ui, theme::colors(ui).weak, |ui| {
                        _ = ui.weak("Not in the run: it is disabled, or joins at the next step.")
                    }),
                }
            }
            if let Some(located) = workbench.locate(address) {
                breakpoint(ui, workbench, commands, &located);
            }
        });
    }
}

fn notice(ui: &mut Ui, color: Color32, contents: impl FnOnce(&mut Ui)) {
    theme::notice_frame(color).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}

impl SelectedNode<'_> {
    fn show(&self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let status: Option<NodeStatus> = self.view.status(&self.address);
        let color: Color32 = status.map_or(theme::colors(ui).text, |status| explanation::status_color(ui, status));
        let sentence: Sentence = self.view.run.narrate(|narrator| narrator.explain(self.node, self.view.run.moment()));
        notice(ui, color, |ui| explanation::paragraph(ui, workbench, commands, &sentence, color));
        if let Some(event) = self.view.event_of(self.node) {
            let is_heard = self.view.run.accepts_input() || workbench.debugger().has_game();
            ui.add_enabled_ui(is_heard, |ui| send(ui, workbench, commands, event));
        } else if let Some(control) = self.view.control(&self.address) {
            output_picker::fields(ui, workbench, commands, &self.file, &self.address);
            ui.horizontal_wrapped(|ui| self.controls(ui, workbench, commands, control));
        }
        let spec: &NodeType = self.view.run.outline().node_type(self.node);
        if is_stubbed(spec) && self.view.run.accepts_input() {
            self.stub(ui, workbench, commands, spec);
        }
    }

    fn controls(&self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, control: Control) {
        let (file, address): (String, Name) = (self.file.clone(), self.address.clone());
        if control == Control::Finish {
            for (status, face) in [(FinalStatus::Success, "Succeed now"), (FinalStatus::Failure, "Fail now")] {
                let command = DebuggerCommand::Finish { file: file.clone(), address: address.clone(), status };
                let shortcut = shortcut_of(DebuggerCommand::FinishNow(status));
                tooltip(button(ui, workbench, commands, face, command), "Ends this action in the next tick", &shortcut);
            }
            return;
        }
        let face: String = match self.view.flag_of(self.node) {
            Some(key) => format!("Flip {}", self.view.run.outline().key(key).name),
            None => "Flip the answer".to_owned(),
        };
        let flip = button(ui, workbench, commands, &face, DebuggerCommand::Flip { file, address });
        tooltip(flip, "Takes effect in the next tick", &shortcut_of(DebuggerCommand::FlipSelected));
    }

    fn stub(&self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, spec: &NodeType) {
        let run = self.view.run;
        let id = Id::new(("stub", &self.address));
        // Finding the next outcome replays the run from a snapshot, which would slow down scrubbing.
        let is_scrubbing = ui.ctx().dragged_id().is_some() && !run.is_at_end();
        let earlier: Option<Outcome> = ui.data(|data| data.get_temp(id)).filter(|_| is_scrubbing);
        let Some(next) = earlier.or_else(|| run.session()?.next_outcome(run.tick(), self.node)) else { return };
        ui.data_mut(|data| data.insert_temp(id, next.clone()));
        let mut outcome: Outcome = next.clone();
        section_heading_with(
            ui,
            if spec.kind == Kind::Condition {
                "From now on, in place of the game"
            } else {
                "Next time, in place of the game"
            },
            |ui| {
                if workbench.debugger().has_kept_stub(&self.view.address_in_run(&self.address)) {
                    button(ui, workbench, commands, icon::ERASER, DebuggerCommand::ForgetStubs);
                }
            },
        );
        ui.horizontal(|ui| stub_fields::result_and_time(ui, workbench, id, spec.kind, &mut outcome));
        if outcome.result == FinalStatus::Success {
            stub_fields::outputs(ui, workbench, id, spec, &mut outcome);
        }
        if outcome != next {
            commands.push(
                DebuggerCommand::SetStub {
                    file: self.file.clone(),
                    address: self.address.clone(),
                    outcome: Box::new(outcome),
                }
                .into(),
            );
        }
        ui.add_space(space::S);
    }
}

/// A button that sends `event`, with a field for its payload if it has one.
fn send(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, event: &str) {
    let id = Id::new(("payload", event));
    let payload: Option<Json> = ui.data(|data| data.get_temp::<Json>(id)).filter(|payload| !payload.is_null());
    if let Some(spec) = workbench.document().catalog().events.get(event).and_then(|event| event.payload.as_ref()) {
        let editor = ValueEditor::new(workbench, id.with("field"), "Carrying", spec, payload.as_ref());
        if let Some(typed) = field_row(ui, "Carrying", &spec.help, |ui| editor.blank("A stand-in").show(ui)) {
            ui.data_mut(|data| data.insert_temp(id, typed));
        }
    }
    let command = DebuggerCommand::Post { event: event.into(), payload };
    button(ui, workbench, commands, &format!("Send {event}"), command).on_hover_text("It arrives in the next tick");
}

fn breakpoint(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, located: &Located) {
    let Some(stored) = workbench.debugger().breakpoints().on_node(located.file, &located.node.id) else { return };
    let mut edited: Breakpoint = stored.clone();
    if section_heading_with(ui, "Pause when it", |ui| icon_button(ui, icon::X, "Remove the breakpoint").clicked()) {
        edited.events.clear();
    }
    ui.horizontal_wrapped(|ui| {
        for event in NodeEvent::ALL {
            if ui.selectable_label(stored.events.contains(&event), event.verb()).clicked()
                && !edited.events.remove(&event)
            {
                edited.events.insert(event);
            }
        }
    });
    let no_keys = BTreeMap::new();
    let keys = workbench.document().tree(located.file).map_or(&no_keys, |tree| &tree.blackboard);
    ui.label(theme::detail("and only if (optional)"));
    let id = Id::new(("breakpoint", located.file, &located.node.id));
    if let Some(condition) = expression_editor(ui, id, "Breakpoint condition", &stored.condition, keys, &Type::Bool) {
        edited.condition = condition;
    }
    if edited != *stored {
        let (file, id): (String, Name) = (located.file.to_owned(), located.node.id.clone());
        commands.push(DebuggerCommand::SetBreakpoint { file, id, breakpoint: Some(edited) }.into());
    }
    ui.add_space(space::S);
}
