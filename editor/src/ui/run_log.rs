//! The run as a script: what was asked of the game, with the values it was given, and events, messages and choices.

use egui::{Color32, RichText, ScrollArea, TextWrapMode, Ui, WidgetInfo, WidgetType};
use treewright_runtime::TraceEvent;
use treewright_sim::{LogLine, Position, Sentence, words};

use super::explanation;
use super::panel::Panel;
use super::theme::{self, icon};
use super::widgets::empty_hint;
use crate::command::{Command, DebuggerCommand};
use crate::workbench::Workbench;
use crate::workbench::debugger::Run;

const LINE_HEIGHT: f32 = 20.0;

#[derive(Default)]
pub struct RunLogPanel {
    /// How many lines had happened at the moment that was shown last.
    happened: usize,
}

impl Panel for RunLogPanel {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let Some(run) = workbench.debugger().run().filter(|run| !run.recording().log().is_empty()) else {
            return empty_hint(
                ui,
                icon::SCROLL,
                "Play the tree (F5). What it asks of the game appears here, like a script.",
            );
        };
        let lines: &[LogLine] = run.recording().log();
        let happened: usize = lines.partition_point(|line| line.position <= run.moment().position);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = LINE_HEIGHT;
        let mut area = ScrollArea::vertical().auto_shrink(false);
        if std::mem::replace(&mut self.happened, happened) != happened {
            let next_lines: usize = (happened + 2).min(lines.len());
            area = area.vertical_scroll_offset((next_lines as f32 * LINE_HEIGHT - ui.available_height()).max(0.0));
        }
        area.show_rows(ui, LINE_HEIGHT, lines.len(), |ui, rows| {
            ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
            for row in rows {
                ui.push_id(row, |ui| {
                    ui.horizontal(|ui| line(ui, workbench, commands, run, lines[row], row < happened))
                });
            }
        });
    }
}

fn line(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, run: &Run, line: LogLine, has_happened: bool) {
    let Position { tick, step } = line.position;
    let Some(event) = run.recording().events(tick).into_iter().nth(step as usize - 1) else { return };
    let colors = theme::colors(ui);
    let (face, color): (&str, Color32) = match event {
        TraceEvent::Log { .. } => (icon::CHAT_TEXT, colors.weak),
        TraceEvent::Emit { .. } => (icon::BROADCAST, colors.decorator),
        TraceEvent::Deliver { .. } => (icon::BELL, colors.key),
        TraceEvent::Scores { .. } => (icon::SCALES, colors.decorator),
        TraceEvent::Transition { .. } => (icon::FLOW_ARROW, colors.decorator),
        TraceEvent::Success { .. } => (icon::FLAG_CHECKERED, colors.success),
        TraceEvent::Failure { .. } => (icon::FLAG_CHECKERED, colors.failure),
        _ => (icon::LIGHTNING, colors.weak),
    };
    ui.multiply_opacity(if has_happened { 1.0 } else { 0.4 });
    let time = RichText::new(words::time(run.recording().seconds(tick))).weak();
    let left: f32 = ui.cursor().left();
    if explanation::link(ui, time).on_hover_text(format!("Go to tick {tick}")).clicked() {
        commands.push(DebuggerCommand::Seek(line.position).into());
    }
    ui.add_space((left + 64.0 - ui.cursor().left()).max(0.0));
    ui.label(RichText::new(face).color(color));
    if line.last_tick > tick {
        ui.label(theme::detail(format!(
            "on every tick until {}",
            words::time(run.recording().seconds(line.last_tick))
        )));
    }
    let sentence: Sentence = run.narrate(|narrator| narrator.log_line(&event));
    let shown = ui.scope(|ui| explanation::parts(ui, workbench, commands, &sentence, colors.text));
    shown.response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, sentence.to_string()));
}
