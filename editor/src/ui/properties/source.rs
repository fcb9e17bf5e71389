//! The switch between a value, a key and a formula.

use egui::{Button, Popup, Ui};
use serde_json::json;
use treewright_model::expr::{escaped_template, quoted};
use treewright_model::{BuiltIn, Json, Role, Type, formula_text, template_binding, template_text};
use treewright_project::document::Transaction;

use super::param::Param;
use crate::ui::theme::{self, icon};
use crate::ui::values::{constant, focus_when_shown, initial_value, plain};
use crate::ui::widgets::{IconButton, named};

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Value,
    Key,
    Formula,
}

impl Source {
    fn icon(self) -> &'static str {
        match self {
            Self::Value => icon::TEXTBOX,
            Self::Key => icon::LINK,
            Self::Formula => icon::FUNCTION,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Value => "A value",
            Self::Key => "A key",
            Self::Formula => "A formula",
        }
    }
}

impl Param<'_> {
    /// A button that shows where the value comes from, with a menu that changes it.
    pub fn source_switch(&self, ui: &mut Ui) -> Option<Transaction> {
        let (sources, current) = (self.sources(), self.source());
        if sources.is_empty() {
            return None;
        }
        let label = format!("Value, key or formula for {}", self.title);
        let button = IconButton::new(current.icon(), &label);
        let button = ui.add(if current == Source::Value { button } else { button.color(theme::colors(ui).key) });
        let mut edit = None;
        Popup::menu(&button).show(|ui| {
            for &source in sources {
                let (contents, is_current) = ((source.icon(), source.words()), source == current);
                if source == Source::Key && !is_current && self.obvious_key().is_none() {
                    let menu = ui.menu_button(contents, |ui| edit = self.key_menu(ui));
                    named(menu.response, source.words());
                } else if named(ui.add(Button::selectable(is_current, contents)), source.words()).clicked()
                    && !is_current
                {
                    edit = self.switch_to(source);
                    if source == Source::Formula {
                        focus_when_shown(ui.ctx(), self.id);
                    }
                }
            }
        });
        edit
    }

    /// What the switch offers. An expression is a formula already, but some values have a better editor.
    fn sources(&self) -> &'static [Source] {
        let spec = self.spec();
        match spec.role {
            _ if spec.output || !self.selected.is_in_one_file() => &[],
            Role::Value if self.is_the_tree() => &[Source::Value, Source::Key],
            Role::Value => &[Source::Value, Source::Key, Source::Formula],
            Role::Expression if self.is_compound() || self.is_choice() || self.takes_filled_text() => {
                &[Source::Value, Source::Formula]
            }
            _ => &[],
        }
    }

    /// Whether this is the tree that an embedding runs.
    pub fn is_the_tree(&self) -> bool {
        let built_in = self.selected.workbench.document().catalog().built_in(self.selected.primary().node);
        built_in == Some(BuiltIn::EmbeddedTree) && !self.slot.param.is_argument && !self.slot.is_setting
    }

    /// Whether it is an expression whose result may be text: the value of a `Set` for a key of text, or of any type.
    fn takes_filled_text(&self) -> bool {
        let built_in = self.selected.workbench.document().catalog().built_in(self.selected.primary().node);
        let is_set = built_in == Some(BuiltIn::Set) && !self.slot.is_setting;
        self.spec().value_type == Type::String || is_set && self.spec().value_type == Type::Any
    }

    fn source(&self) -> Source {
        if self.expression().is_some() {
            Source::Formula
        } else if self.wants_key() {
            Source::Key
        } else {
            Source::Value
        }
    }

    /// What the field held is kept, as far as the new source can say it.
    fn switch_to(&self, source: Source) -> Option<Transaction> {
        Some(match source {
            Source::Value => self.set(self.as_value()),
            Source::Key => self.bind(self.obvious_key()?),
            Source::Formula => {
                let chosen = self.chosen();
                let literal = || {
                    spelled(chosen.as_ref().or(self.value).or(self.spec().default.as_ref())?, &self.spec().value_type)
                };
                self.set(self.formula(&self.key().map(str::to_owned).or_else(literal).unwrap_or_default()))
            }
        })
    }

    /// The default of its key, or the constant that its formula is.
    fn as_value(&self) -> Json {
        let spec = self.spec();
        let text = self.expression();
        let had = match self.key().or(text.as_deref()).and_then(|key| self.selected.tree.blackboard.get(key)) {
            Some(key) => key.default.clone(),
            None => text.as_deref().and_then(constant),
        };
        match had.filter(|value| spec.read(value).is_ok()) {
            // A plain string would be read as an expression.
            had if spec.role == Role::Expression && self.takes_filled_text() => {
                let text = had.as_ref().map(plain).unwrap_or_default();
                template_binding(&escaped_template(&text), None)
            }
            Some(Json::String(entry)) if self.is_choice() => quoted(&entry).into(),
            Some(value) => value,
            None if spec.value_type == Type::Entity => initial_value(spec),
            None => Json::Null,
        }
    }

    /// How this field stores an expression. One for a choice is marked, or a quoted entry would show as the list again.
    pub fn formula(&self, text: &str) -> Json {
        let is_bare =
            self.spec().role == Role::Expression && !self.is_choice() && self.value.and_then(formula_text).is_none();
        if is_bare { text.into() } else { json!({ "$expr": text }) }
    }
}

/// A literal as an expression, if there is one for it.
fn spelled(value: &Json, value_type: &Type) -> Option<String> {
    let each = |items: &[Json], item_type: &Type| -> Option<String> {
        Some(items.iter().map(|item| spelled(item, item_type)).collect::<Option<Vec<_>>>()?.join(", "))
    };
    match (value, value_type) {
        _ if let Some(text) = template_text(value) => (!text.contains(['{', '}'])).then(|| quoted(text)),
        (Json::String(text), _) => Some(quoted(text)),
        (Json::Number(_) | Json::Bool(_), _) => Some(plain(value)),
        (Json::Array(axes), Type::Vec2 | Type::Vec3) => {
            Some(format!("{}({})", value_type.word(), each(axes, &Type::Float)?))
        }
        (Json::Array(items), Type::List(item)) => Some(format!("[{}]", each(items, &item.value_type)?)),
        _ => None,
    }
}
