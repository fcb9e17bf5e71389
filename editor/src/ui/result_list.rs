//! What lists of results share: a cursor that the arrow keys move, rows, and problems with their quick fixes.

use std::sync::Arc;

use egui::{
    Align2, Color32, Key, Modifiers, Rect, Response, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2,
};
use treewright_model::{Diagnostic, Node};
use treewright_project::document::{Document, display_name};
use treewright_project::lint::{Fix, fixes};

use super::theme::{self, ColoredIcon, Colors, RADIUS, ROW_HEIGHT, space, text};
use super::values::sentence;
use super::widgets::{named, paint_line};
use crate::command::Command;
use crate::workbench::Workbench;

/// The marked row of a list.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    pub row: usize,
    /// The marked row has yet to be scrolled into view.
    moved: bool,
}

impl Cursor {
    pub fn at(row: usize) -> Self {
        Self { row, moved: true }
    }

    /// Takes the arrow keys and Enter, and returns the row that Enter picked. Call it before the search field.
    pub fn steer(&mut self, ui: &Ui, count: usize) -> Option<usize> {
        const PAGE: isize = 6;
        let presses = |key: Key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
        let step: isize =
            presses(Key::ArrowDown) - presses(Key::ArrowUp) + PAGE * (presses(Key::PageDown) - presses(Key::PageUp));
        self.row = self.row.saturating_add_signed(step).min(count.saturating_sub(1));
        self.moved |= step != 0;
        (presses(Key::Enter) > 0 && count > 0).then_some(self.row)
    }

    /// Shows the rows that are in view, and scrolls to the marked one after it has moved.
    pub fn rows(
        &mut self,
        ui: &mut Ui,
        area: ScrollArea,
        height: f32,
        count: usize,
        mut row: impl FnMut(&mut Ui, usize),
    ) {
        ui.spacing_mut().item_spacing.y = 0.0;
        area.animated(false).show_rows(ui, height, count, |ui, range| {
            if std::mem::take(&mut self.moved) {
                let top: f32 = ui.max_rect().top() + (self.row as f32 - range.start as f32) * height;
                ui.scroll_to_rect(Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + height), None);
            }
            range.for_each(|at| row(ui, at));
        });
    }
}

/// An icon, a title, and quiet details after or under it.
#[must_use = "call `show`"]
pub struct Row<'a> {
    pub look: ColoredIcon,
    pub title: &'a str,
    pub details: &'a str,
    pub marked: bool,
    /// Room to leave at the right end.
    pub reserved: f32,
    pub indent: f32,
}

impl<'a> Row<'a> {
    pub const TALL: f32 = 42.0;

    pub fn new(look: ColoredIcon, title: &'a str, details: &'a str) -> Self {
        Self { look, title, details, marked: false, reserved: 0.0, indent: 0.0 }
    }

    /// At [`Self::TALL`] the details go under the title; at [`ROW_HEIGHT`], after it.
    pub fn show(self, ui: &mut Ui, height: f32, sense: Sense) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), sense);
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, self.marked, self.title));
        let colors: &Colors = theme::colors(ui);
        let fill: Color32 = match (self.marked, response.contains_pointer() || response.has_focus()) {
            (true, _) => colors.selection,
            (_, true) => colors.raised,
            _ => Color32::TRANSPARENT,
        };
        let painter = ui.painter();
        painter.rect_filled(rect, RADIUS, fill);
        let icon_at = pos2(rect.left() + self.indent + space::XL, rect.center().y);
        painter.text(icon_at, Align2::CENTER_CENTER, self.look.icon, theme::regular(text::ICON), self.look.color);
        let words: Rect = rect
            .with_min_x(rect.left() + self.indent + 2.0 * space::XL)
            .with_max_x(rect.right() - space::M - self.reserved);
        let is_tall = height > ROW_HEIGHT && !self.details.is_empty();
        let (upper, lower): (Rect, Rect) = words.shrink2(vec2(0.0, space::S)).split_top_bottom_at_fraction(0.54);
        let title: Rect = paint_line(
            painter,
            if is_tall { upper } else { words },
            self.title,
            theme::regular(text::BODY),
            colors.text,
        );
        let rest: Rect = if is_tall { lower } else { words.with_min_x(title.right() + space::L) };
        if rest.width() > ROW_HEIGHT {
            paint_line(painter, rest, self.details, theme::regular(text::SMALL), colors.weak);
        }
        response
    }
}

/// Where a node is: its tree, and its nearest named ancestors below the root, such as "raid › Act 3 › Fight".
pub fn node_location(document: &Document, file: &str, id: &str) -> String {
    const MAX_NAMED: usize = 2;
    let ancestors: Vec<&Arc<Node>> = document.index(file).into_iter().flat_map(|index| index.ancestors(id)).collect();
    let named = ancestors.iter().rev().skip(1).map(|node| node.name.as_str()).filter(|name| !name.is_empty());
    let far: usize = named.clone().count().saturating_sub(MAX_NAMED);
    [display_name(file)].into_iter().chain(named.skip(far)).collect::<Vec<&str>>().join(" › ")
}

/// A problem in full, with its quick fixes.
pub fn problem_notice(ui: &mut Ui, workbench: &Workbench, problem: &Diagnostic, commands: &mut Vec<Command>) {
    let look: ColoredIcon = theme::severity_look(theme::colors(ui), problem.severity);
    theme::notice_frame(look.color).show(ui, |ui| {
        ui.set_width(ui.available_width());
        let words = format!("{} {}", look.icon, sentence(&problem.message));
        ui.add(egui::Label::new(egui::RichText::new(words).color(look.color)).wrap());
        fix_buttons(ui, workbench, problem, commands);
    });
}

pub fn fix_buttons(ui: &mut Ui, workbench: &Workbench, problem: &Diagnostic, commands: &mut Vec<Command>) {
    let fixes: Vec<Fix> = fixes(workbench.document(), problem);
    if !fixes.is_empty() {
        ui.horizontal_wrapped(|ui| fixes.into_iter().for_each(|fix| fix_button(ui, fix, commands)));
    }
}

pub fn fix_button(ui: &mut Ui, fix: Fix, commands: &mut Vec<Command>) {
    let button = egui::Button::new((theme::icon::WRENCH, &fix.label)).wrap_mode(egui::TextWrapMode::Extend);
    if named(ui.add(button.stroke((1.0, theme::colors(ui).wire))), &fix.label).on_hover_text("Quick fix").clicked() {
        commands.extend(fix.steps.into_iter().map(Command::from));
    }
}
