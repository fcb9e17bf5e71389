//! A list whose items can be added, reordered and removed.

use egui::{Align2, Button, CursorIcon, Frame, Id, Popup, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, vec2};
use treewright_model::Json;

use super::focus::is_wanted;
use super::form::{column, keep_on_top};
use crate::ui::theme::{self, ROW_HEIGHT, icon, space, text};
use crate::ui::widgets::icon_button;

/// A change to one item of a list.
pub enum ItemChange {
    Set(Json),
    MoveTo(usize),
    Duplicate,
    Remove,
}

impl ItemChange {
    /// The list with this change to its item `at`.
    pub fn applied(self, items: &[Json], at: usize) -> Vec<Json> {
        let mut items = items.to_vec();
        match self {
            Self::Set(value) => items[at] = value,
            Self::Duplicate => items.insert(at, items[at].clone()),
            Self::Remove => _ = items.remove(at),
            Self::MoveTo(to) => {
                let moved = items.remove(at);
                items.insert(to, moved);
            }
        }
        items
    }
}

/// Shows `count` items, called "`label` 1" and so on. `item` gets a position and that name, and gives a new value.
pub fn list_items(
    ui: &mut Ui,
    label: &str,
    count: usize,
    is_framed: bool,
    mut item: impl FnMut(&mut Ui, usize, &str) -> Option<Json>,
) -> Option<(usize, ItemChange)> {
    let (mut change, mut handles, mut rects) = (None, Vec::new(), Vec::new());
    for at in 0..count {
        let label = format!("{label} {}", at + 1);
        let frame = if is_framed { theme::inset_frame(ui).inner_margin(space::S + space::XS) } else { Frame::NONE };
        let row = |ui: &mut Ui| item_row(ui, &label, at, count, |ui| item(ui, at, &label));
        let shown = frame.show(ui, |ui| ui.horizontal_top(row).inner);
        change = change.or(shown.inner.1.map(|change| (at, change)));
        handles.push(shown.inner.0);
        rects.push(shown.response.rect);
    }
    change.or_else(|| dropped(ui, &handles, &rects))
}

/// The button under the list `id`. Says whether it was clicked.
pub fn add_button(ui: &mut Ui, id: Id, label: &str) -> bool {
    let add = ui.add(Button::new(format!("{} Add", icon::PLUS)).frame_when_inactive(false));
    add.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Add to {label}")));
    if is_wanted(ui, id) {
        add.request_focus();
    }
    add.clicked()
}

/// A handle to drag or click for a menu, the item's editor, and a button that removes it.
fn item_row(
    ui: &mut Ui,
    label: &str,
    at: usize,
    count: usize,
    editor: impl FnOnce(&mut Ui) -> Option<Json>,
) -> (Response, Option<ItemChange>) {
    ui.spacing_mut().item_spacing.x = space::XS;
    let (rect, handle) = ui.allocate_exact_size(vec2(space::XL, ROW_HEIGHT - space::XS), Sense::click_and_drag());
    handle.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Move {label}")));
    let colors = theme::colors(ui);
    let ink = if handle.hovered() || handle.has_focus() { colors.accent } else { colors.weak };
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon::DOTS_SIX_VERTICAL, theme::regular(text::ICON), ink);
    let handle: Response = handle.on_hover_cursor(CursorIcon::Grab).on_hover_text("Drag to reorder, or click for more");
    let mut change: Option<ItemChange> = None;
    Popup::menu(&handle).show(|ui| {
        keep_on_top(ui);
        let entries = [
            ("Move up", at > 0, ItemChange::MoveTo(at.saturating_sub(1))),
            ("Move down", at + 1 < count, ItemChange::MoveTo(at + 1)),
            ("Duplicate item", true, ItemChange::Duplicate),
        ];
        for (words, enabled, entry) in entries {
            if ui.add_enabled(enabled, Button::new(words)).clicked() {
                change = Some(entry);
            }
        }
    });
    let edited: Option<Json> = column(ui, ui.available_width() - ROW_HEIGHT, editor);
    let removed: bool = icon_button(ui, icon::X, &format!("Remove {label}")).clicked();
    (handle, change.or(edited.map(ItemChange::Set)).or(removed.then_some(ItemChange::Remove)))
}

/// Marks where a dragged item would go, and moves it there when it is let go.
fn dropped(ui: &Ui, handles: &[Response], items: &[Rect]) -> Option<(usize, ItemChange)> {
    let from: usize = handles.iter().position(|handle| handle.dragged() || handle.drag_stopped())?;
    let pointer: f32 = ui.ctx().pointer_interact_pos()?.y;
    let gap = items.iter().filter(|item| item.center().y < pointer).count();
    let half: f32 = ui.spacing().item_spacing.y / 2.0;
    let height: f32 = items.get(gap).map_or(items[items.len() - 1].bottom() + half, |item| item.top() - half);
    ui.painter().hline(items[from].x_range(), height, (2.0, theme::colors(ui).accent));
    let to: usize = gap - usize::from(gap > from);
    (handles[from].drag_stopped() && to != from).then_some((from, ItemChange::MoveTo(to)))
}
