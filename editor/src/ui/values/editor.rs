//! The value that is edited, and what its field says.

use std::collections::BTreeMap;

use egui::Id;
use treewright_model::{Json, KeyDecl, Name, ParamSpec};

use super::literal::plain;
use super::text::TextField;
use crate::workbench::Workbench;

/// Edits one literal.
#[derive(Clone, Copy)]
#[must_use = "call `show`"]
pub struct ValueEditor<'a> {
    pub(super) workbench: &'a Workbench,
    pub(super) id: Id,
    /// Its name for screen readers.
    pub(super) label: &'a str,
    pub(super) spec: &'a ParamSpec,
    pub(super) value: Option<&'a Json>,
    /// What an editor with no value says, in place of the default.
    pub(super) blank: Option<&'a str>,
    /// The keys that its texts may have in braces. With none, texts are plain.
    pub(super) keys: Option<&'a BTreeMap<Name, KeyDecl>>,
}

impl<'a> ValueEditor<'a> {
    pub fn new(workbench: &'a Workbench, id: Id, label: &'a str, spec: &'a ParamSpec, value: Option<&'a Json>) -> Self {
        Self { workbench, id, label, spec, value: value.filter(|value| !value.is_null()), blank: None, keys: None }
    }

    /// Lets its texts, at any depth, have these keys filled in.
    pub fn filling_in(self, keys: &'a BTreeMap<Name, KeyDecl>) -> Self {
        Self { keys: Some(keys), ..self }
    }

    /// The editor of one of its items or fields.
    pub(super) fn part(self, id: Id, label: &'a str, spec: &'a ParamSpec, value: Option<&'a Json>) -> Self {
        Self { keys: self.keys, ..Self::new(self.workbench, id, label, spec, value) }
    }

    /// Says `words` while there is no value, and does not show the default.
    pub fn blank(self, words: &'a str) -> Self {
        Self { blank: Some(words), ..self }
    }

    /// The value, or else the default that applies.
    pub(super) fn effective(&self) -> Option<&'a Json> {
        self.value.or(self.spec.default.as_ref().filter(|_| self.blank.is_none()))
    }

    pub(super) fn hint(&self) -> String {
        match (self.blank, &self.spec.default) {
            (Some(words), _) => words.to_owned(),
            (None, Some(default)) => plain(default),
            (None, None) => "Not set".to_owned(),
        }
    }

    pub(super) fn text_field(&self) -> TextField<'a> {
        TextField::new(self.id, self.label, self.value.map(plain).unwrap_or_default()).hint(self.hint())
    }
}
