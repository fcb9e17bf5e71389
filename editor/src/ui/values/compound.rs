//! Lists that can be reordered, and records.

use egui::{Align2, Button, CursorIcon, Id, Popup, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, vec2};
use indexmap::IndexMap;
use treewright_model::format::type_title;
use treewright_model::{Json, Name, ParamSpec, Type};

use super::{ValueEditor, assets, column, field_row, focus_when_shown, initial_value, is_block, plain};
use crate::ui::theme::{self, ROW_HEIGHT, icon, space, text};
use crate::ui::widgets::icon_button;

/// A change to one item of a list.
enum ItemChange {
    Set(Json),
    MoveTo(usize),
    Duplicate,
    Remove,
}

pub fn list(ui: &mut Ui, editor: ValueEditor, item: &ParamSpec) -> Option<Json> {
    let items: &[Json] = editor.effective().and_then(Json::as_array).map_or(&[], Vec::as_slice);
    let (mut change, mut handles, mut rects): (Option<(usize, ItemChange)>, Vec<Response>, Vec<Rect>) =
        Default::default();
    for (at, value) in items.iter().enumerate() {
        let label = format!("{} {}", editor.label, at + 1);
        let inner = ValueEditor::new(editor.workbench, editor.id.with(at), &label, item, Some(value));
        let frame: egui::Frame =
            if is_block(item) { theme::inset_frame(ui).inner_margin(space::S + space::XS) } else { egui::Frame::NONE };
        let shown = frame.show(ui, |ui| ui.horizontal_top(|ui| item_row(ui, inner, at, items.len())).inner);
        change = change.or(shown.inner.1.map(|change| (at, change)));
        handles.push(shown.inner.0);
        rects.push(shown.response.rect);
    }
    let add: Response = ui.add(Button::new(format!("{} Add", icon::PLUS)).frame_when_inactive(false));
    add.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Add to {}", editor.label)));
    if super::focus::is_wanted(ui, editor.id) {
        add.request_focus();
    }
    if add.clicked() {
        focus_when_shown(ui.ctx(), first_field(editor.id.with(items.len()), item));
        return Some(items.iter().cloned().chain([initial_value(item)]).collect());
    }
    let (at, change): (usize, ItemChange) = change.or_else(|| dropped(ui, &handles, &rects))?;
    let mut items: Vec<Json> = items.to_vec();
    match change {
        ItemChange::Set(Json::Null) => items[at] = initial_value(item),
        ItemChange::Set(value) => items[at] = value,
        ItemChange::Duplicate => items.insert(at, items[at].clone()),
        ItemChange::Remove => _ = items.remove(at),
        ItemChange::MoveTo(to) => {
            let moved: Json = items.remove(at);
            items.insert(to, moved);
        }
    }
    Some(Json::Array(items))
}

/// The field that gets the keyboard first in the editor `id`.
pub fn first_field(id: Id, spec: &ParamSpec) -> Id {
    match &spec.value_type {
        Type::Record(fields) => fields.first().map_or(id, |(name, field)| first_field(id.with(name), field)),
        Type::Vec2 | Type::Vec3 => id.with(0_usize),
        _ => id,
    }
}

/// A handle to drag or click for a menu, the item's editor, and a button that removes it.
fn item_row(ui: &mut Ui, editor: ValueEditor, at: usize, count: usize) -> (Response, Option<ItemChange>) {
    ui.spacing_mut().item_spacing.x = space::XS;
    let (rect, handle) = ui.allocate_exact_size(vec2(space::XL, ROW_HEIGHT - space::XS), Sense::click_and_drag());
    handle.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Move {}", editor.label)));
    let colors = theme::colors(ui);
    let ink = if handle.hovered() || handle.has_focus() { colors.accent } else { colors.weak };
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon::DOTS_SIX_VERTICAL, theme::regular(text::ICON), ink);
    let handle: Response = handle.on_hover_cursor(CursorIcon::Grab).on_hover_text("Drag to reorder, or click for more");
    let mut change: Option<ItemChange> = None;
    Popup::menu(&handle).show(|ui| {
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
    let edited: Option<Json> = column(ui, ui.available_width() - ROW_HEIGHT, |ui| editor.show(ui));
    let removed: bool = icon_button(ui, icon::X, &format!("Remove {}", editor.label)).clicked();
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

/// The fields from the first picture on stand beside its preview.
pub fn record(ui: &mut Ui, editor: ValueEditor, fields: &IndexMap<Name, ParamSpec>) -> Option<Json> {
    let given = |name: &str| editor.effective()?.get(name);
    let picture: usize =
        fields.iter().position(|(name, spec)| assets::is_image(spec, given(name))).unwrap_or(fields.len());
    let show_fields = |ui: &mut Ui, range: std::ops::Range<usize>| {
        let shown = fields[range].iter().map(|(name, spec)| Some((name, record_field(ui, editor, name, spec)?)));
        shown.fold(None, Option::or)
    };
    let mut change: Option<(&Name, Json)> = show_fields(ui, 0..picture);
    if let Some((name, spec)) = fields.get_index(picture) {
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = space::S + space::XS;
            assets::preview(ui, editor.workbench.root(), given(name).or(spec.default.as_ref()).map(plain).as_deref());
            change = column(ui, ui.available_width(), |ui| show_fields(ui, picture..fields.len())).or(change.take());
        });
    }
    let (name, value): (&Name, Json) = change?;
    let whole: Json =
        editor.effective().filter(|whole| whole.is_object()).cloned().unwrap_or_else(|| initial_value(editor.spec));
    let mut record: serde_json::Map<String, Json> = whole.as_object().cloned().unwrap_or_default();
    match value {
        Json::Null if fields[name].is_required() => record.insert(name.to_string(), initial_value(&fields[name])),
        Json::Null => record.shift_remove(name.as_str()),
        value => record.insert(name.to_string(), value),
    };
    Some(Json::Object(record))
}

/// Text and asset fields get no label; their hint names them.
fn record_field(ui: &mut Ui, record: ValueEditor, name: &Name, spec: &ParamSpec) -> Option<Json> {
    let title: String = type_title(name);
    let label = format!("{} {}", record.label, title.to_lowercase());
    let value: Option<&Json> = record.effective().and_then(|whole| whole.get(name.as_str()));
    let editor = ValueEditor::new(record.workbench, record.id.with(name), &label, spec, value);
    let hinted: ValueEditor = if spec.default.is_none() { editor.blank(&title) } else { editor };
    match spec.value_type {
        Type::String => hinted.show(ui),
        Type::Asset => assets::picker(ui, hinted, false),
        _ if is_block(spec) => {
            ui.label(theme::detail(&title));
            editor.show(ui)
        }
        _ => field_row(ui, &title, &spec.help, |ui| editor.show(ui)),
    }
}
