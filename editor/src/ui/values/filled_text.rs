//! A text field in which keys in braces are filled in as the node starts.

use std::collections::BTreeMap;

use egui::{Rect, Ui, UiBuilder, Vec2};
use treewright_model::expr::{escaped_template, template_keys};
use treewright_model::{Json, KeyDecl, Name, template_binding, template_id, template_text};

use super::completion::CompletionList;
use super::editor::ValueEditor;
use super::literal::plain;
use super::offers;
use super::text::TextField;
use crate::ui::theme::{self, ROW_HEIGHT, icon, space};
use crate::ui::widgets::IconButton;

const BUTTON_SIDE: f32 = ROW_HEIGHT - space::XS;

/// A plain text becomes a filled-in one when a key is typed into it. The button in the field switches between them.
pub fn show(ui: &mut Ui, editor: ValueEditor, rows: usize, keys: &BTreeMap<Name, KeyDecl>) -> Option<Json> {
    let was_filled = editor.value.and_then(template_text).is_some();
    let list = CompletionList::begin(ui, editor.id);
    let field = editor.text_field().rows(rows).growing().event_filter(list.event_filter()).reserve(BUTTON_SIDE);
    let mut shown = field.show(ui);
    let is_completed = list.finish(&shown.response, &mut shown.text, |before, _| offers::in_text(before, keys));

    let corner = shown.response.rect.right_top() - Vec2::X * BUTTON_SIDE;
    let mut inside = ui.new_child(UiBuilder::new().max_rect(Rect::from_min_size(corner, Vec2::splat(BUTTON_SIDE))));
    let label = format!("{} keys in braces in {}", if was_filled { "Do not fill in" } else { "Fill in" }, editor.label);
    let button = IconButton::new(icon::BRACKETS_CURLY, &label).without_focus();
    let is_switched = inside.add(if was_filled { button.color(theme::colors(ui).key) } else { button }).clicked();
    if !is_switched && !is_completed && shown.typed.is_none() {
        return None;
    }

    let had_keys = editor.value.and_then(Json::as_str).is_some_and(|text| names_a_key(text, keys));
    let is_filled = if is_switched {
        !was_filled
    } else {
        was_filled || is_completed || !had_keys && names_a_key(&shown.text, keys)
    };
    Some(if is_filled { template_binding(&shown.text, editor.value.and_then(template_id)) } else { shown.text.into() })
}

/// A line is always edited as a template, and keeps its id. Enter leaves it, as in the Lines view.
pub fn line(ui: &mut Ui, editor: ValueEditor) -> Option<Json> {
    let stored = editor.value.map(|value| value.as_str().map_or_else(|| plain(value), escaped_template));
    let list = CompletionList::begin(ui, editor.id);
    let field = TextField::new(editor.id, editor.label, stored.unwrap_or_default()).hint(editor.hint());
    let mut shown = field.growing().event_filter(list.event_filter()).show(ui);
    let offer = |before: &str, _: bool| offers::in_text(before, editor.keys.unwrap_or(&BTreeMap::new()));
    let is_completed = list.finish(&shown.response, &mut shown.text, offer);
    (is_completed || shown.typed.is_some()).then(|| template_binding(&shown.text, editor.value.and_then(template_id)))
}

/// Whether a declared key stands in a slot that is closed.
fn names_a_key(text: &str, keys: &BTreeMap<Name, KeyDecl>) -> bool {
    let is_key = |name: &str| keys.contains_key(name);
    template_keys(text, is_key).into_iter().any(|span| text[span.end..].contains('}') && is_key(&text[span]))
}
