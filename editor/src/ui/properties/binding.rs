//! Binding a parameter to a key, and making one that is missing.

use egui::{Response, RichText, ScrollArea, Ui};
use treewright_model::{Json, KeyDecl, Name, Type, formula_text, has_template, key_binding};
use treewright_project::document::Transaction;
use treewright_project::keys::{check_key_name, key_name_from, unused_key_name};
use treewright_project::refactor::spec_of;

use super::param::Param;
use super::selected::MIXED;
use crate::ui::theme::{self, icon};
use crate::ui::values::{choice_button, choose_or_create, initial_value, type_words};

#[derive(Clone, PartialEq)]
pub enum Binding {
    Existing(Name),
    New(Name, Type),
    /// A literal entity number, in place of a key.
    Entity(u64),
}

impl Param<'_> {
    /// The one key that fits or has the parameter's name, or a new one if none fits. Several call for a choice.
    pub fn obvious_key(&self) -> Option<Binding> {
        match &self.fitting_keys()[..] {
            [] => self.new_keys("").into_iter().next().map(|(new, _)| new),
            [key, rest @ ..] if rest.is_empty() || *key == self.slot.param.name => Some(Binding::Existing(key.clone())),
            _ => None,
        }
    }

    /// The entries of a menu: each key that fits, and a new one.
    pub fn key_menu(&self, ui: &mut Ui) -> Option<Transaction> {
        const MAX_HEIGHT: f32 = 320.0;
        let mut edit = None;
        ScrollArea::vertical().max_height(MAX_HEIGHT).show(ui, |ui| {
            for (binding, words) in self.existing_keys().into_iter().chain(self.new_keys("")) {
                if ui.button(words).clicked() {
                    edit = Some(self.bind(binding));
                }
            }
        });
        edit
    }

    pub fn key_picker(&self, ui: &mut Ui) -> Option<Transaction> {
        let shown: RichText = match self.key() {
            Some(key) => RichText::new(key).color(theme::colors(ui).key),
            None => RichText::new(if self.is_mixed { MIXED } else { "Choose a key" }).weak(),
        };
        let button = |ui: &mut Ui| choice_button(ui, self.id, &self.title, shown);
        self.choose_key(&ui.add_enabled_ui(self.selected.is_in_one_file(), button).inner)
            .map(|binding| self.bind(binding))
    }

    /// A key of the parameter's own name comes first.
    fn fitting_keys(&self) -> Vec<Name> {
        let fitting = self.selected.tree.blackboard.iter().filter(|(_, key)| self.slot.param.fits(key));
        let mut names: Vec<Name> = fitting.map(|(name, _)| name.clone()).collect();
        names.sort_by_key(|name| *name != self.slot.param.name);
        names
    }

    fn existing_keys(&self) -> Vec<(Binding, String)> {
        self.fitting_keys().into_iter().map(|key| (Binding::Existing(key.clone()), key.to_string())).collect()
    }

    fn choose_key(&self, button: &Response) -> Option<Binding> {
        let current: Option<Binding> = self.key().map(|key| Binding::Existing(key.into()));
        choose_or_create(button, current.as_ref(), || self.existing_keys(), Some(&|typed| self.new_keys(typed)))
    }

    /// The keys that could be made with the typed name, or else with the parameter's.
    fn new_keys(&self, typed: &str) -> Vec<(Binding, String)> {
        let tree = self.selected.tree;
        let name: Name = if typed.trim().is_empty() {
            unused_key_name(tree, &self.slot.param.name)
        } else {
            key_name_from(typed).into()
        };
        let offer = |value_type: Type| {
            let words = format!("{} New key '{name}' ({})", icon::PLUS, type_words(value_type.word()).to_lowercase());
            (Binding::New(name.clone(), value_type), words)
        };
        match &self.spec().value_type {
            Type::Entity if let (Ok(number), false) = (name.trim_start_matches('#').parse(), self.spec().output) => {
                vec![(Binding::Entity(number), format!("Entity #{number}"))]
            }
            _ if check_key_name(tree, &name).is_err() => Vec::new(),
            Type::Any => [Type::Float, Type::Int, Type::Bool, Type::String, Type::Entity, Type::Vec2].map(offer).into(),
            exact => vec![offer(exact.clone())],
        }
    }

    /// A new key starts with the value that the parameter had, so the tree behaves as before.
    pub fn bind(&self, binding: Binding) -> Transaction {
        let (name, value_type): (Name, Type) = match binding {
            Binding::Existing(name) => return self.set(key_binding(&name)),
            Binding::Entity(number) => return self.set(number.into()),
            Binding::New(name, value_type) => (name, value_type),
        };
        let spec = self.spec();
        let had: Option<&Json> = match self.key() {
            Some(key) => self.selected.tree.blackboard.get(key).and_then(|key| key.default.as_ref()),
            None => self.value.or(spec.default.as_ref()),
        };
        let value_type = match had.and_then(Json::as_str) {
            Some(path) if self.is_the_tree() => Type::Tree([path.into()].into()),
            _ => value_type,
        };
        let mut key = KeyDecl { named: spec.named.clone(), ..KeyDecl::new(value_type) };
        let had = had.filter(|value| formula_text(value).is_none() && !has_template(value));
        key.default = had.filter(|value| !spec.output && key.value_type.read(value).is_ok()).cloned();
        // Numbers and flags get a default, since they are of little use unset.
        if spec.value_type == Type::Any && matches!(key.value_type, Type::Bool | Type::Int | Type::Float) {
            key.default = key.default.take().or_else(|| Some(initial_value(&spec_of(&key))));
        }
        let file: &str = self.selected.primary().file;
        self.set(key_binding(&name)).edit_tree(file, move |tree| _ = tree.blackboard.insert(name.clone(), key.clone()))
    }
}
