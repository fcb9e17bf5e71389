//! The strip of open files above the graph.

use egui::{
    Align2, Color32, FontId, Rect, Response, Sense, Ui, UiBuilder, Vec2, WidgetInfo, WidgetType, accesskit, vec2,
};
use treewright_model::ProjectPath;
use treewright_model::format::FileKind;
use treewright_project::document::display_name;

use super::actions::{self, labelled_menu_item};
use super::panel::Panel;
use super::theme::{self, Colors, icon, space, text};
use super::widgets::{self, IconButton};
use crate::command::{Command, FileCommand, Question, WindowCommand};
use crate::workbench::{Tab, Workbench};

pub const HEIGHT: f32 = 34.0;
const MAX_TITLE_WIDTH: f32 = 200.0;
const CLOSE_WIDTH: f32 = 28.0;

/// The position of the tab that is being dragged.
struct DraggedTab(usize);

#[derive(Default)]
pub struct TabBar {
    /// The tab that was last scrolled into view, and the room that the strip had.
    shown: (Option<String>, f32),
    overflows: bool,
}

impl Panel for TabBar {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let room: f32 = ui.available_width() - if self.overflows { 2.0 * HEIGHT } else { HEIGHT };
        let now: (Option<String>, f32) = (workbench.active_path().map(str::to_owned), room);
        let must_scroll = std::mem::replace(&mut self.shown, now) != self.shown;
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.style_mut().always_scroll_the_only_direction = true;
        ui.horizontal_centered(|ui| {
            if workbench.back_target().is_some() {
                ui.add_space(space::S);
                actions::button(ui, workbench, commands, icon::ARROW_LEFT, Command::Back);
                ui.add_space(space::S);
            }
            let strip = egui::ScrollArea::horizontal()
                .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
            let width: f32 = room - (ui.cursor().left() - ui.max_rect().left());
            let shown = strip.max_width(width).show(ui, |ui| {
                for (position, each) in workbench.tabs().iter().enumerate() {
                    let response: Response = tab(ui, workbench, commands, each);
                    reorder(ui, &response, position, commands);
                    if must_scroll && workbench.active_path() == Some(&each.path) {
                        response.scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
                    }
                }
            });
            self.overflows = shown.content_size.x > shown.inner_rect.width() + 1.0;
            ui.add_space(space::S);
            if self.overflows {
                list_of_tabs(ui, workbench, commands);
            }
            actions::button(ui, workbench, commands, icon::PLUS, FileCommand::Ask(Question::NewTree(String::new())));
        });
    }
}

fn list_of_tabs(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
    egui::Popup::menu(&widgets::icon_button(ui, icon::CARET_DOWN, "All open tabs")).show(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        egui::ScrollArea::vertical().show(ui, |ui| {
            for Tab { path, .. } in workbench.tabs() {
                labelled_menu_item(ui, workbench, commands, display_name(path), Command::OpenFile(path.clone()));
            }
        });
    });
}

/// The file's own name, with its folder only if another tab has that name too.
fn title<'a>(workbench: &Workbench, path: &'a str) -> &'a str {
    fn name(path: &str) -> &str {
        ProjectPath::new(display_name(path)).file_name()
    }
    let is_namesake =
        |tab: &Tab| tab.path != path && FileKind::of(&tab.path) == FileKind::of(path) && name(&tab.path) == name(path);
    if workbench.tabs().iter().any(is_namesake) { display_name(path) } else { name(path) }
}

fn tab(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, Tab { path, .. }: &Tab) -> Response {
    let colors: &Colors = theme::colors(ui);
    let (is_active, is_unsaved) = (workbench.active_path() == Some(path), workbench.document().is_unsaved(path));
    let words: String = match FileKind::of(path) {
        Some(FileKind::Tree) => title(workbench, path).to_owned(),
        kind => format!("{} {}", super::theme::file_icon(kind), title(workbench, path)),
    };
    let width: f32 =
        widgets::one_line(ui.painter(), &words, theme::semibold(text::BODY), MAX_TITLE_WIDTH).size().x + 1.0;
    let (_, rect) = ui.allocate_space(vec2(space::XL + width + space::S + CLOSE_WIDTH, HEIGHT));
    let response: Response = ui.interact(rect, ui.id().with(path), Sense::click_and_drag());
    let label = format!("{} tab{}", display_name(path), if is_unsaved { ", unsaved" } else { "" });
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
    ui.ctx().accesskit_node_builder(response.id, |node| {
        node.set_role(accesskit::Role::Tab);
        node.set_selected(is_active);
    });

    let is_hovered = response.contains_pointer() || response.has_focus();
    let fill: Color32 = if is_active {
        colors.canvas
    } else if is_hovered {
        colors.raised
    } else {
        colors.panel
    };
    ui.painter().rect_filled(rect, 0, fill);
    let font: FontId = if is_active { theme::semibold(text::BODY) } else { theme::regular(text::BODY) };
    let (left, right): (Rect, Rect) = rect.split_left_right_at_x(rect.right() - CLOSE_WIDTH);
    let ink: Color32 = if is_active || is_hovered { colors.text } else { colors.weak };
    widgets::paint_line(ui.painter(), left.with_min_x(left.left() + space::XL), &words, font, ink);

    let mut wants_close: bool = response.middle_clicked();
    if is_unsaved && !is_hovered {
        ui.painter().circle_filled(right.center(), 3.5, colors.warning);
    } else if is_active || is_hovered {
        let place: Rect = Align2::CENTER_CENTER.anchor_size(right.center(), Vec2::splat(24.0));
        let close = IconButton::new(icon::X, "Close tab");
        let shortcut: String =
            if is_active { actions::shortcut_of(WindowCommand::CloseTab(None)) } else { String::new() };
        let mut corner: Ui = ui.new_child(UiBuilder::new().max_rect(place).id(response.id.with("close")));
        wants_close |= corner.add(close.shortcut(&shortcut)).clicked();
    }
    if wants_close {
        commands.push(WindowCommand::CloseTab(Some(path.clone())).into());
    } else if response.clicked() {
        commands.push(Command::OpenFile(path.clone()));
    }
    response.context_menu(|ui| {
        let mut item =
            |label: &str, command: Command| drop(labelled_menu_item(ui, workbench, commands, label, command));
        item("Close", WindowCommand::CloseTab(Some(path.clone())).into());
        item("Close the others", WindowCommand::CloseOtherTabs(path.clone()).into());
        item("Rename or move…", FileCommand::Ask(Question::Rename(Some(path.clone()))).into());
    });
    response.on_hover_text(path)
}

fn reorder(ui: &Ui, response: &Response, position: usize, commands: &mut Vec<Command>) {
    response.dnd_set_drag_payload(DraggedTab(position));
    let Some(from) = response.dnd_hover_payload::<DraggedTab>().map(|tab| tab.0).filter(|from| *from != position)
    else {
        return;
    };
    let edge: f32 = if from < position { response.rect.right() - 1.0 } else { response.rect.left() + 1.0 };
    ui.painter().vline(edge, response.rect.y_range(), (2.0, theme::colors(ui).accent));
    if response.dnd_release_payload::<DraggedTab>().is_some() {
        commands.push(WindowCommand::MoveTab { from, to: position }.into());
    }
}
