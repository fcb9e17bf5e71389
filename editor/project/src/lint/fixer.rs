//! A quick fix, and the ways to build one for a problem.

use std::sync::Arc;

use treewright_model::format::type_title;
use treewright_model::{Address, BuiltIn, Diagnostic, Json, KeyDecl, Name, Node, Place, Tree};

use crate::document::{Document, IdGenerator, Transaction, display_name, edit_nodes, retyped};
use crate::refactor::NodeParam;
use crate::vocabulary::Declaration;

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
    /// Changes a placeholder type.
    Declare(Box<Declaration>),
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

/// Makes nodes whose ids are free in a tree.
pub(super) struct Builder(IdGenerator<'static>);

impl Builder {
    pub fn node(&mut self, built_in: BuiltIn, children: impl IntoIterator<Item = impl Into<Arc<Node>>>) -> Node {
        Node { children: children.into_iter().map(Into::into).collect(), ..self.leaf(built_in) }
    }

    pub fn leaf(&mut self, built_in: BuiltIn) -> Node {
        Node::new(self.0.fresh(), built_in)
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

    /// The ancestors of a node, its parent first.
    pub fn ancestors(&self, node: &Node) -> Vec<&'a Node> {
        let index = self.document.index(&self.problem.file);
        index.into_iter().flat_map(|index| index.ancestors(&node.id)).map(|ancestor| &**ancestor).collect()
    }

    pub fn is(&self, node: &Node, built_in: BuiltIn) -> bool {
        self.document.catalog().built_in(node) == Some(built_in)
    }

    /// Whether the name of a built-in means that built-in here. A game's own type can have taken it.
    pub fn has(&self, built_in: BuiltIn) -> bool {
        self.document.catalog().nodes.get(built_in.name()).is_some_and(|known| known.is_built_in())
    }

    /// Offers what `fixes` does for the node that a search found, in whichever file that is.
    pub fn at_found(&mut self, fixes: impl FnOnce(&mut Fixer, &Node)) -> Option<()> {
        let (document, address) = (self.document, Address::new(self.problem.subject.as_ref()?));
        let mut file = self.problem.file.clone();
        for id in address.embedding().into_iter().flat_map(Address::steps) {
            file = document.index(&file)?.node(id)?.embedded_path()?;
        }
        let (tree, node) = (document.tree(&file)?, document.index(&file)?.node(address.name())?);
        let problem = Diagnostic { file, ..self.problem.clone() };
        let mut there = Fixer { document, problem: &problem, tree, fixes: Vec::new() };
        fixes(&mut there, node);
        for mut fix in there.fixes {
            if address.is_embedded() {
                fix.label += &format!(" in '{}'", display_name(&problem.file));
            }
            self.fixes.push(fix);
        }
        Some(())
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

    /// Puts what `rebuild` makes of a node in its place, with what the parent reads of the old one.
    pub fn rebuild(
        &mut self,
        label: &str,
        node: &Node,
        rebuild: impl Fn(Node, &mut Builder) -> Node + Send + Sync + 'static,
    ) {
        let id = node.id.clone();
        self.edit_tree(label, move |tree| {
            let mut builder = Builder(IdGenerator::for_tree(tree));
            let mut new_id = id.clone();
            edit_nodes(
                tree,
                |node| node.id == id,
                |node| {
                    let (as_child, weight) = (std::mem::take(&mut node.as_child), node.weight.take());
                    *node = Node { as_child, weight, ..rebuild(std::mem::take(node), &mut builder) };
                    new_id = node.id.clone();
                },
            );
            let is_parent = |node: &Node| node.children.iter().any(|child| child.id == new_id);
            let target = |state: &str| Some(if state == id { new_id.clone() } else { state.into() });
            edit_nodes(tree, is_parent, |parent| parent.retarget_states(&target));
        });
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
