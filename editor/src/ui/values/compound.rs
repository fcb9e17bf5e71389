//! The editors of lists and records.

use egui::{Id, Ui};
use indexmap::IndexMap;
use treewright_model::format::type_title;
use treewright_model::{Json, Name, ParamSpec, Type};

use super::list::{ItemChange, add_button, list_items};
use super::row_ids::row_ids;
use super::{ValueEditor, assets, column, field_row, focus_when_shown, initial_value, is_block, plain};
use crate::ui::theme::{self, space};

pub fn list(ui: &mut Ui, editor: ValueEditor, item: &ParamSpec) -> Option<Json> {
    let items: &[Json] = editor.effective().and_then(Json::as_array).map_or(&[], Vec::as_slice);
    let ids = row_ids(ui, editor.id, items);
    let change = list_items(ui, editor.label, items.len(), is_block(item), |ui, at, label| {
        editor.part(ids[at], label, item, Some(&items[at])).show(ui)
    });
    if add_button(ui, editor.id, editor.label) {
        focus_when_shown(ui.ctx(), first_field(ids[items.len()], item));
        return Some(items.iter().cloned().chain([initial_value(item)]).collect());
    }
    let (at, change) = change?;
    let change = if let ItemChange::Set(Json::Null) = change { ItemChange::Set(initial_value(item)) } else { change };
    Some(change.applied(items, at).into())
}

/// The field that gets the keyboard first in the editor `id`.
pub fn first_field(id: Id, spec: &ParamSpec) -> Id {
    match &spec.value_type {
        Type::Record(fields) => fields.first().map_or(id, |(name, field)| first_field(id.with(name), field)),
        Type::Vec2 | Type::Vec3 => id.with(0_usize),
        _ => id,
    }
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
    let editor = record.part(record.id.with(name), &label, spec, value);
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
