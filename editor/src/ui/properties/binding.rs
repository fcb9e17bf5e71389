//! Binding a parameter to a key or an event, and making one that is missing.

use egui::{Response, RichText, Ui};
use treewright_model::{Json, KeyDecl, Name, Type, key_binding};
use treewright_project::document::Transaction;
use treewright_project::keys::{check_key_name, key_name_from, unused_key_name};
use treewright_project::refactor::{declare_event, spec_of};

use super::param::Param;
use super::selected::MIXED;
use crate::command::Command;
use crate::ui::theme::{self, icon};
use crate::ui::values::{choice_button, choose_or_create, initial_value, plain, type_words};
use crate::ui::widgets::IconButton;

#[derive(Clone, PartialEq)]
enum Binding {
    Existing(Name),
    New(Name, Type),
    /// A literal entity number, in place of a key.
    Entity(u64),
}

impl Param<'_> {
    /// One click binds to the obvious key, or to a new one if none fits. Only several that fit call for a choice.
    pub fn link_button(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        if !self.can_bind() {
            return;
        }
        if self.key().is_some() {
            let label = format!("Unbind {}", self.title);
            if ui.add(IconButton::new(icon::LINK, &label).color(theme::colors(ui).key)).clicked() {
                let literal: Option<&Json> =
                    self.key().and_then(|key| self.selected.tree.blackboard.get(key)?.default.as_ref());
                commands.push(self.set(literal.cloned().unwrap_or_default()).into());
            }
            return;
        }
        let button: Response = ui.add(IconButton::new(icon::LINK, &format!("Bind {} to a key", self.title)));
        let binding: Option<Binding> = match &self.fitting_keys()[..] {
            [] => self.new_keys("").into_iter().next().map(|(new, _)| new).filter(|_| button.clicked()),
            [key, rest @ ..] if rest.is_empty() || *key == self.slot.name => {
                button.clicked().then(|| Binding::Existing(key.clone()))
            }
            _ => self.choose_key(&button),
        };
        commands.extend(binding.map(|binding| self.bind(binding).into()));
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
        let fitting = self.selected.tree.blackboard.iter().filter(|(_, key)| self.slot.fits(key));
        let mut names: Vec<Name> = fitting.map(|(name, _)| name.clone()).collect();
        names.sort_by_key(|name| *name != self.slot.name);
        names
    }

    fn choose_key(&self, button: &Response) -> Option<Binding> {
        let options =
            || self.fitting_keys().into_iter().map(|key| (Binding::Existing(key.clone()), key.to_string())).collect();
        let current: Option<Binding> = self.key().map(|key| Binding::Existing(key.into()));
        choose_or_create(button, current.as_ref(), options, Some(&|typed| self.new_keys(typed)))
    }

    /// The keys that could be made with the typed name, or else with the parameter's.
    fn new_keys(&self, typed: &str) -> Vec<(Binding, String)> {
        let tree = self.selected.tree;
        let name: Name =
            if typed.trim().is_empty() { unused_key_name(tree, &self.slot.name) } else { key_name_from(typed).into() };
        let offer = |value_type: Type| {
            let words = format!("{} New key '{name}' ({})", icon::PLUS, type_words(value_type.word()).to_lowercase());
            (Binding::New(name.clone(), value_type), words)
        };
        match &self.slot.spec.value_type {
            Type::Entity if let (Ok(number), false) = (name.trim_start_matches('#').parse(), self.slot.spec.output) => {
                vec![(Binding::Entity(number), format!("Entity #{number}"))]
            }
            _ if check_key_name(tree, &name).is_err() => Vec::new(),
            Type::Any => [Type::Float, Type::Int, Type::Bool, Type::String, Type::Entity, Type::Vec2].map(offer).into(),
            exact => vec![offer(exact.clone())],
        }
    }

    /// A new key starts with the value that the parameter had, so the tree behaves as before.
    fn bind(&self, binding: Binding) -> Transaction {
        let (name, value_type): (Name, Type) = match binding {
            Binding::Existing(name) => return self.set(key_binding(&name)),
            Binding::Entity(number) => return self.set(number.into()),
            Binding::New(name, value_type) => (name, value_type),
        };
        let spec = &self.slot.spec;
        let had: Option<&Json> = match self.key() {
            Some(key) => self.selected.tree.blackboard.get(key).and_then(|key| key.default.as_ref()),
            None => self.value.or(spec.default.as_ref()),
        };
        let mut key = KeyDecl::new(value_type);
        key.default = had.filter(|value| !spec.output && key.value_type.read(value).is_ok()).cloned();
        // Numbers and flags get a default, since they are of little use unset.
        if spec.value_type == Type::Any && matches!(key.value_type, Type::Bool | Type::Int | Type::Float) {
            key.default = key.default.take().or_else(|| Some(initial_value(&spec_of(&key))));
        }
        let file: &str = self.selected.primary().file;
        self.set(key_binding(&name)).edit_tree(file, move |tree| _ = tree.blackboard.insert(name.clone(), key.clone()))
    }

    pub fn event_picker(&self, ui: &mut Ui) -> Option<Transaction> {
        let (document, current) = (self.selected.workbench.document(), self.value.map(plain));
        let events = &document.catalog().events;
        let blank = RichText::new(if self.is_mixed { MIXED } else { "Choose an event" }).weak();
        let button: Response = choice_button(ui, self.id, &self.title, current.as_ref().map_or(blank, RichText::new));
        let options = || events.keys().map(|event| (event.to_string(), event.to_string())).collect();
        let new_event = |typed: &str| {
            let name: String = key_name_from(typed);
            let is_new = !name.is_empty() && !events.contains_key(name.as_str());
            Vec::from_iter(is_new.then(|| (name.clone(), format!("{} New event '{name}'", icon::PLUS))))
        };
        let event: String = choose_or_create(&button, current.as_ref(), options, Some(&new_event))?;
        let edit: Transaction = self.set(event.as_str().into());
        Some(if events.contains_key(event.as_str()) { edit } else { declare_event(document, &event, edit) })
    }
}
