//! The editors for a value of any type, for an expression, and for a type itself.
//!
//! Each fills the width that it is given, and reports every valid keystroke, so that nothing typed is ever pending.

mod assets;
mod chooser;
mod compound;
mod expression;
mod focus;
mod number;
#[cfg(test)]
mod tests;
mod text;
mod types;

pub use chooser::{choice_button, choose, choose_or_create, drop_down};
pub use compound::first_field;
use egui::{Align, Id, Layout, Response, RichText, Ui, vec2};
pub use expression::{expression_editor, expression_error};
pub use focus::{claim_focus, focus_when_shown, select};
use serde_json::json;
pub use text::{TextField, name_field};
use treewright_model::format::type_title;
use treewright_model::{Json, ParamSpec, Type};
use treewright_project::document::display_name;
use treewright_runtime::Value;
pub use types::{fields_editor, has_details, type_details, type_menu, type_words};

use super::theme::{self, ROW_HEIGHT, space};
use super::widgets::{named, paint_line};
use crate::workbench::Workbench;

/// Edits one literal.
#[derive(Clone, Copy)]
#[must_use = "call `show`"]
pub struct ValueEditor<'a> {
    workbench: &'a Workbench,
    id: Id,
    /// Its name for screen readers.
    label: &'a str,
    spec: &'a ParamSpec,
    value: Option<&'a Json>,
    /// What an editor with no value says, in place of the default.
    blank: Option<&'a str>,
}

impl<'a> ValueEditor<'a> {
    pub fn new(workbench: &'a Workbench, id: Id, label: &'a str, spec: &'a ParamSpec, value: Option<&'a Json>) -> Self {
        Self { workbench, id, label, spec, value: value.filter(|value| !value.is_null()), blank: None }
    }

    /// Says `words` while there is no value, and does not show the default.
    pub fn blank(self, words: &'a str) -> Self {
        Self { blank: Some(words), ..self }
    }

    /// The new literal, if it was changed. It is `null` if the designer emptied the field.
    pub fn show(self, ui: &mut Ui) -> Option<Json> {
        let editor = |ui: &mut Ui| match &self.spec.value_type {
            Type::Bool => self.switch(ui),
            Type::Int | Type::Float | Type::Entity => number::scalar(ui, self),
            Type::Vec2 => number::vector(ui, self, 2),
            Type::Vec3 => number::vector(ui, self, 3),
            Type::String => self.words(ui),
            Type::Enum(_) => self.one_of(ui),
            Type::Color => self.color(ui),
            Type::Asset => assets::picker(ui, self, true),
            Type::Tree => self.tree(ui),
            Type::List(item) => compound::list(ui, self, item),
            Type::Record(fields) if !fields.is_empty() => compound::record(ui, self, fields),
            Type::Record(_) | Type::Any => self.anything(ui),
        };
        ui.push_id(self.id, |ui| ui.vertical(editor).inner).inner
    }

    /// The value, or else the default that applies.
    fn effective(&self) -> Option<&'a Json> {
        self.value.or(self.spec.default.as_ref().filter(|_| self.blank.is_none()))
    }

    fn hint(&self) -> String {
        match (self.blank, &self.spec.default) {
            (Some(words), _) => words.to_owned(),
            (None, Some(default)) => plain(default),
            (None, None) => "Not set".to_owned(),
        }
    }

    fn text_field(&self) -> TextField<'a> {
        TextField::new(self.id, self.label, self.value.map(plain).unwrap_or_default()).hint(self.hint())
    }

    fn switch(self, ui: &mut Ui) -> Option<Json> {
        let state: Option<bool> = self.effective().and_then(Json::as_bool);
        let mut is_on: bool = state == Some(true);
        let words: RichText = match state {
            Some(is_on) => RichText::new(if is_on { "Yes" } else { "No" }),
            None => RichText::new(self.hint()).weak(),
        };
        let response: Response = ui.add(egui::Checkbox::new(&mut is_on, words).indeterminate(state.is_none()));
        focus::is_wanted(ui, self.id).then(|| response.request_focus());
        named(response, self.label).changed().then_some(Json::Bool(is_on))
    }

    fn words(self, ui: &mut Ui) -> Option<Json> {
        let rows: usize =
            if self.spec.multiline || self.value.is_some_and(|value| plain(value).contains('\n')) { 2 } else { 1 };
        self.text_field().rows(rows).show(ui).typed.map(Json::from)
    }

    fn one_of(self, ui: &mut Ui) -> Option<Json> {
        let Type::Enum(values) = &self.spec.value_type else { return None };
        let current: Option<String> = self.effective().map(plain);
        let shown: RichText = match &current {
            Some(name) if values.iter().any(|value| value == name) => RichText::new(type_title(name)),
            Some(stray) => RichText::new(stray).color(theme::colors(ui).error),
            None => RichText::new(self.hint()).weak(),
        };
        let options = || values.iter().map(|value| (value.to_string(), type_title(value))).collect();
        choose(&choice_button(ui, self.id, self.label, shown), current.as_ref(), options).map(Json::from)
    }

    fn tree(self, ui: &mut Ui) -> Option<Json> {
        let current: Option<String> = self.effective().map(plain);
        let shown: RichText =
            current.as_deref().map_or(RichText::new(self.hint()).weak(), |path| display_name(path).into());
        let trees = &self.workbench.document().sources().trees;
        let options = || trees.keys().map(|path| (path.clone(), display_name(path).to_owned())).collect();
        choose(&choice_button(ui, self.id, self.label, shown), current.as_ref(), options).map(Json::from)
    }

    fn color(self, ui: &mut Ui) -> Option<Json> {
        let [red, green, blue, alpha]: [u8; 4] = match self.effective().map(|value| Type::Color.read(value)) {
            Some(Ok(Value::Color(color))) => color.0,
            _ => [255; 4],
        };
        let mut channels: [u8; 4] = [red, green, blue, alpha];
        let parse = |typed: &str| match json!(format!("#{}", typed.trim().trim_start_matches('#'))) {
            _ if typed.trim().is_empty() => Ok(Json::Null),
            written => Type::Color.read(&written).map(|_| written).map_err(|_| "Write a colour as #ff8800.".to_owned()),
        };
        ui.horizontal_top(|ui| {
            let swatch: Response = ui.color_edit_button_srgba_unmultiplied(&mut channels);
            let picked: bool = named(swatch, &format!("Pick {}", self.label)).changed();
            let typed: Option<Json> = ui.vertical(|ui| self.text_field().parsed(ui, parse)).inner;
            typed.or(picked.then(|| Json::from(treewright_runtime::Color(channels).to_string())))
        })
        .inner
    }

    /// With no type to go by, what reads as JSON or a number is that, and the rest is text.
    fn anything(self, ui: &mut Ui) -> Option<Json> {
        let parse = |typed: &str| {
            let guess = || number::parse(typed).map_or_else(|| json!(typed), |number| json!(number));
            let value: Json =
                if typed.is_empty() { Json::Null } else { serde_json::from_str(typed).unwrap_or_else(|_| guess()) };
            if value.is_null() || value.is_object() || self.spec.value_type == Type::Any {
                Ok(value)
            } else {
                Err("Write a record as {\"name\": value}.".to_owned())
            }
        };
        let shown: String = match self.value {
            Some(Json::String(text)) if parse(text) == Ok(json!(text)) => text.clone(),
            other => other.map(Json::to_string).unwrap_or_default(),
        };
        TextField::new(self.id, self.label, shown).hint(self.hint()).parsed(ui, parse)
    }
}

/// A literal as a field shows it: text with no quotes, and 3 for 3.0.
pub fn plain(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}

/// Whether the editor needs a panel's whole width, under its label.
pub fn is_block(spec: &ParamSpec) -> bool {
    spec.multiline || matches!(&spec.value_type, Type::List(_) | Type::Record(_))
}

/// A valid first value, for a new item of a list.
pub fn starter(spec: &ParamSpec) -> Json {
    let number: f64 = 0.0_f64.max(spec.min.unwrap_or(0.0)).min(spec.max.unwrap_or(f64::MAX));
    spec.default.clone().unwrap_or_else(|| match &spec.value_type {
        Type::Bool => json!(false),
        Type::Int | Type::Entity => json!(number.ceil() as i64),
        Type::Float => json!(number),
        Type::Vec2 => json!([0.0, 0.0]),
        Type::Vec3 => json!([0.0, 0.0, 0.0]),
        Type::Enum(values) => json!(values.first().map_or("", |value| value.as_str())),
        Type::Color => json!("#ffffff"),
        Type::Any | Type::String | Type::Asset | Type::Tree => json!(""),
        Type::List(_) => json!([]),
        Type::Record(fields) => fields
            .iter()
            .filter(|(_, field)| field.is_required())
            .map(|(name, field)| (name.as_str(), starter(field)))
            .collect(),
    })
}

/// Lays `contents` out in a column of exactly `width`.
pub fn column<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let width: f32 = width.max(ROW_HEIGHT);
    let fixed = |ui: &mut Ui| {
        ui.set_width(width);
        contents(ui)
    };
    ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT - space::XS), Layout::top_down(Align::Min), fixed).inner
}

/// A row of a form: a quiet label with `help` as its tooltip, then `contents` from left to right.
fn form_row<R>(ui: &mut Ui, label: &str, help: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = space::S;
        form_label(ui, label, help, label_width(ui), theme::colors(ui).weak);
        contents(ui)
    })
    .inner
}

/// A row of a form whose one field takes all the room after the label.
pub fn field_row<R>(ui: &mut Ui, label: &str, help: &str, field: impl FnOnce(&mut Ui) -> R) -> R {
    form_row(ui, label, help, |ui| column(ui, ui.available_width(), field))
}

pub fn label_width(ui: &Ui) -> f32 {
    (ui.available_width() * 0.36).clamp(56.0, 130.0).round()
}

pub fn form_label(ui: &mut Ui, label: &str, help: &str, width: f32, color: egui::Color32) {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT - space::XS), egui::Sense::hover());
    paint_line(ui.painter(), rect, label, theme::regular(theme::text::BODY), color);
    response.on_hover_text(format!("{label}\n{help}").trim_end());
}

/// A line of small text under a field that says what is wrong with it.
pub fn complaint(ui: &mut Ui, words: &str) {
    ui.add(egui::Label::new(RichText::new(words).small().color(theme::colors(ui).error)).wrap());
}

/// A message that was written to follow a file name, as a sentence of its own.
pub fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
