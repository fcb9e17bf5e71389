//! Shows the editor that fits a value's type.

use egui::{LayerId, Order, Popup, Response, RichText, Ui};
use serde_json::json;
use treewright_model::format::type_title;
use treewright_model::{Json, Name, Type, is_same_path, template_id, template_text};
use treewright_project::document::display_name;
use treewright_runtime::Value;

use super::{TextField, ValueEditor, assets, choice_button, choose, compound, filled_text, focus, number, plain};
use crate::ui::theme;
use crate::ui::widgets::named;

impl ValueEditor<'_> {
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
            Type::Tree(listed) => self.tree(ui, listed),
            Type::List(item) => compound::list(ui, self, item),
            Type::Record(fields) if !fields.is_empty() => compound::record(ui, self, fields),
            Type::Any if self.keys.is_none() && self.value.and_then(template_text).is_some() => self.words(ui),
            Type::Record(_) | Type::Any => self.anything(ui),
        };
        ui.push_id(self.id, |ui| ui.vertical(editor).inner).inner
    }

    fn switch(self, ui: &mut Ui) -> Option<Json> {
        let state: Option<bool> = self.effective().and_then(Json::as_bool);
        let mut is_on = state == Some(true);
        let words: RichText = match state {
            Some(is_on) => RichText::new(if is_on { "Yes" } else { "No" }),
            None => RichText::new(self.hint()).weak(),
        };
        let response: Response = ui.add(egui::Checkbox::new(&mut is_on, words).indeterminate(state.is_none()));
        if focus::is_wanted(ui, self.id) {
            response.request_focus();
        }
        named(response, self.label).changed().then_some(Json::Bool(is_on))
    }

    fn words(self, ui: &mut Ui) -> Option<Json> {
        let rows: usize =
            if self.spec.multiline || self.value.is_some_and(|value| plain(value).contains('\n')) { 2 } else { 1 };
        match self.keys {
            _ if self.value.and_then(template_id).is_some() => filled_text::line(ui, self),
            Some(_) if self.spec.translate => filled_text::line(ui, self),
            Some(keys) => filled_text::show(ui, self, rows, keys),
            None => self.text_field().rows(rows).growing().show(ui).typed.map(Json::from),
        }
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

    fn tree(self, ui: &mut Ui, listed: &[Name]) -> Option<Json> {
        let current: Option<String> = self.effective().map(plain);
        let shown: RichText =
            current.as_deref().map_or(RichText::new(self.hint()).weak(), |path| display_name(path).into());
        let trees = &self.workbench.document().sources().trees;
        let is_offered = |path: &&String| listed.is_empty() || listed.iter().any(|each| is_same_path(each, path));
        let options =
            || trees.keys().filter(is_offered).map(|path| (path.clone(), display_name(path).to_owned())).collect();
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
            let picker = ui.auto_id_with("popup");
            let swatch: Response = ui.color_edit_button_srgba_unmultiplied(&mut channels);
            if Popup::is_id_open(ui.ctx(), picker) {
                ui.ctx().move_to_top(LayerId::new(Order::Foreground, picker));
            }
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
        match self.keys.filter(|_| self.spec.value_type == Type::Any) {
            Some(keys) => {
                let shown = Json::from(shown);
                let value = self.value.map(|value| if template_text(value).is_some() { value } else { &shown });
                match filled_text::show(ui, ValueEditor { value, ..self }, 1, keys)? {
                    Json::String(typed) => parse(&typed).ok(),
                    filled => Some(filled),
                }
            }
            None => TextField::new(self.id, self.label, shown).hint(self.hint()).parsed(ui, parse),
        }
    }
}
