//! A quick fix, and the ways to build one for a problem.

use treewright_model::format::type_title;
use treewright_model::{Diagnostic, Json, KeyDecl, Name, Node, Place, Tree};

use crate::document::{Document, Transaction, retyped};
use crate::refactor::NodeParam;

#[derive(Clone, Debug)]
pub struct Fix {
    pub label: String,
    pub steps: Vec<FixStep>,
}

/// One step of a [`Fix`]. Those that name no node act on the one that [`FixStep::Select`] chose.
#[derive(Clone, Debug)]
pub enum FixStep {
    Edit(Transaction),
    Select {
        file: String,
        node: Option<Name>,
    },
    AddRoot(Box<Node>),
    Delete,
    Wrap(Name),
    ReplaceType {
        old: Name,
        new: Name,
    },
    /// Opens the form that declares this node type.
    DeclareType(Name),
    /// Opens the palette to change the node's type.
    PickType,
    /// Opens the palette to add a child to this node.
    PickChild(Name),
    EditParam(Name),
}

impl From<Transaction> for FixStep {
    fn from(transaction: Transaction) -> Self {
        Self::Edit(transaction)
    }
}

/// Collects the fixes for one problem of a tree.
pub(super) struct Fixer<'a> {
    pub document: &'a Document,
    pub problem: &'a Diagnostic,
    pub tree: &'a Tree,
    pub fixes: Vec<Fix>,
}

impl<'a> Fixer<'a> {
    /// The node that the problem is about.
    pub fn node(&self) -> Option<&'a Node> {
        self.find(self.problem.place.node()?)
    }

    /// The second node that a lint named in its warning.
    pub fn related(&self) -> Option<&'a Node> {
        self.find(self.problem.subject.as_ref()?)
    }

    /// The key that the problem is about.
    pub fn key(&self) -> Option<&'a Name> {
        if let Place::Key(key) = &self.problem.place { Some(key) } else { None }
    }

    fn find(&self, id: &str) -> Option<&'a Node> {
        Some(self.document.index(&self.problem.file)?.node(id)?)
    }

    pub fn offer(&mut self, label: &str, step: impl Into<FixStep>) {
        self.fixes.push(Fix { label: label.to_owned(), steps: vec![step.into()] });
    }

    /// Selects the node, then takes a step that acts on the selection.
    pub fn at_node(&mut self, label: &str, id: Option<&Name>, step: impl Into<FixStep>) {
        let select = FixStep::Select { file: self.problem.file.clone(), node: id.cloned() };
        self.fixes.push(Fix { label: label.to_owned(), steps: vec![select, step.into()] });
    }

    pub fn edit_tree(&mut self, label: &str, edit: impl Fn(&mut Tree) + Send + Sync + 'static) {
        self.offer(label, Transaction::new(label).edit_tree(&self.problem.file, edit));
    }

    pub fn edit_node(&mut self, label: &str, id: &Name, edit: impl Fn(&mut Node) + Send + Sync + 'static) {
        self.offer(label, Transaction::new(label).edit_node(&self.problem.file, id, edit));
    }

    pub fn edit_key(&mut self, label: &str, key: &Name, edit: impl Fn(&mut KeyDecl) + Send + Sync + 'static) {
        let key = key.clone();
        self.edit_tree(label, move |tree| {
            if let Some(key) = tree.blackboard.get_mut(&key) {
                edit(key);
            }
        });
    }

    pub fn set(&mut self, label: &str, node: &Node, param: &NodeParam, value: Json) {
        let param = param.clone();
        self.edit_node(label, &node.id, move |node| param.set(node, &value));
    }

    pub fn change_type(&mut self, id: &Name, type_name: &str) {
        let (catalog, new) = (self.document.sources().catalog.clone(), Name::from(type_name));
        self.edit_node(&format!("Change to {}", type_title(type_name)), id, move |node| {
            *node = retyped(node, &new, &catalog)
        });
    }

    /// Offers to put the problem's suggestion wherever the parameter or default at fault holds its subject.
    pub fn replace_value(&mut self) {
        let Diagnostic { place, subject, suggestion, .. } = self.problem;
        if let Some((old, new)) = subject.clone().zip(suggestion.clone()) {
            let label = format!("Use '{new}'");
            let replace = move |value: Option<&mut Json>| {
                if let Some(value) = value {
                    replace_text(value, &old, &new);
                }
            };
            if let Place::Param(id, param) = place {
                let param = param.clone();
                self.edit_node(&label, id, move |node| replace(node.params.get_mut(&param)));
            } else if let Some(key) = self.key() {
                self.edit_key(&label, key, move |key| replace(key.default.as_mut()));
            }
        }
        self.remove_default();
    }

    /// Does nothing unless the problem is about a key.
    pub fn remove_default(&mut self) {
        if let Some(key) = self.key() {
            self.edit_key("Remove the default", key, |key| key.default = None);
        }
    }
}

fn replace_text(value: &mut Json, old: &str, new: &str) {
    match value {
        Json::String(text) if text == old => new.clone_into(text),
        Json::Array(items) => items.iter_mut().for_each(|item| replace_text(item, old, new)),
        Json::Object(fields) => fields.values_mut().for_each(|field| replace_text(field, old, new)),
        _ => {}
    }
}
