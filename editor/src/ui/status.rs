//! The status bar, and the notices that float above the graph's lower edge.

use egui::{Align, Align2, Area, Button, Color32, Frame, Id, Layout, Order, Rect, Response, RichText, Ui, vec2};
use treewright_model::Severity;
use treewright_project::text;

use super::theme::{self, ColoredIcon, Colors, icon, space};
use super::{actions, widgets};
use crate::command::{Command, FileCommand, Pane, WindowCommand};
use crate::workbench::{Unsaved, Workbench};

pub const HEIGHT: f32 = 26.0;
/// Keeps notices above the graph's own buttons.
const CLEAR_OF_BUTTONS: f32 = 50.0;

#[derive(Default)]
pub struct StatusBar {
    counted_at: Option<u64>,
    errors: usize,
    warnings: usize,
}

impl StatusBar {
    /// `middle` adds to the row, between the project's problems and the facts at the right.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workbench: &Workbench,
        commands: &mut Vec<Command>,
        middle: impl FnOnce(&mut Ui, &mut Vec<Command>),
    ) {
        if self.counted_at.replace(workbench.problems_revision()) != Some(workbench.problems_revision()) {
            self.errors = workbench.all_problems().filter(|problem| problem.is_error()).count();
            self.warnings = workbench.all_problems().count() - self.errors;
        }
        ui.spacing_mut().interact_size.y = 0.0;
        ui.horizontal_centered(|ui| {
            let (ColoredIcon { icon, color }, summary) = self.summary(theme::colors(ui));
            if workbench.is_loading() {
                ui.label(theme::detail("Opening the project…"));
            } else if workbench.is_first_check_running() {
                ui.label(theme::detail("Checking the project…"));
            } else {
                link(ui, commands, ColoredIcon { icon, color }, &summary, Command::Show(Pane::Problems));
            }
            let unsaved: Unsaved = workbench.unsaved();
            if unsaved.count() > 0 {
                ui.add_space(space::M);
                let look = ColoredIcon { icon: icon::FLOPPY_DISK, color: theme::colors(ui).warning };
                link(ui, commands, look, &text::count(unsaved.count(), "unsaved file"), FileCommand::Save.into())
                    .on_hover_ui(|ui| _ = ui.weak(unsaved.listing()));
            }
            ui.add_space(space::M);
            middle(ui, commands);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let facts: Response = ui.add(egui::Label::new(theme::detail(facts(workbench))).truncate());
                if let Some(root) = workbench.root() {
                    facts.on_hover_text(format!("This project is in {}", root.display()));
                }
            });
        });
    }

    fn summary(&self, colors: &Colors) -> (ColoredIcon, String) {
        let (error, warning) = (text::count(self.errors, "error"), text::count(self.warnings, "warning"));
        match (self.errors, self.warnings) {
            (0, 0) => (ColoredIcon { icon: icon::CHECK_CIRCLE, color: colors.success }, "No problems".to_owned()),
            (0, _) => (theme::severity_look(colors, Severity::Warning), warning),
            (_, 0) => (theme::severity_look(colors, Severity::Error), error),
            _ => (theme::severity_look(colors, Severity::Error), format!("{error}, {warning}")),
        }
    }
}

fn link(ui: &mut Ui, commands: &mut Vec<Command>, look: ColoredIcon, words: &str, command: Command) -> Response {
    let button = Button::new((look.text(), theme::detail(words))).frame(false);
    let response = widgets::named(ui.add(button), words).on_hover_text(actions::tooltip(ui.ctx(), &command));
    commands.extend(response.clicked().then_some(command));
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}

fn facts(workbench: &Workbench) -> String {
    let selected = workbench.selection().len();
    let facts: [Option<String>; 4] = [
        (selected > 1).then(|| format!("{selected} selected")),
        workbench
            .active_path()
            .and_then(|path| workbench.document().index(path))
            .map(|tree| text::count(tree.node_count(), "node")),
        workbench.active_tree().map(|_| format!("{:.0}%", workbench.projection().camera.zoom * 100.0)),
        workbench.project_name(),
    ];
    facts.into_iter().flatten().collect::<Vec<String>>().join("  ·  ")
}

/// Shows the notices at the foot of `place`. A click dismisses one.
pub fn notices(ui: &Ui, place: Rect, workbench: &Workbench, commands: &mut Vec<Command>) {
    let colors: &Colors = theme::colors(ui);
    let mut bottom: f32 = place.bottom() - if workbench.active_tree().is_some() { CLEAR_OF_BUTTONS } else { space::L };
    // A dialog stands in the middle of the window, where a notice would cover its buttons.
    if ui.memory(|memory| memory.top_modal_layer().is_some()) {
        bottom = ui.ctx().content_rect().bottom() - space::L;
    }
    for (position, notice) in workbench.notices().iter().enumerate().rev() {
        let (icon, color): (&str, Color32) =
            if notice.is_warning { (icon::WARNING, colors.warning) } else { (icon::INFO, colors.accent) };
        let area = Area::new(Id::new(("notice", &notice.text))).order(Order::Foreground).sense(egui::Sense::CLICK);
        let area: Area =
            area.pivot(Align2::CENTER_BOTTOM).fixed_pos(egui::pos2(place.center().x, bottom)).fade_in(false);
        let shown = area.default_size(vec2((place.width() - 48.0).clamp(200.0, 560.0), 40.0)).show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).inner_margin(vec2(space::L, space::M)).stroke((1.0, color)).show(ui, |ui| {
                ui.spacing_mut().interact_size.y = 0.0;
                ui.horizontal_top(|ui| {
                    ui.label(RichText::new(icon).color(color));
                    ui.add(egui::Label::new(&notice.text).wrap().selectable(false));
                });
            });
        });
        bottom -= shown.response.rect.height() + space::S;
        if shown.response.clicked() {
            commands.push(WindowCommand::DismissNotice(position).into());
        }
    }
}
