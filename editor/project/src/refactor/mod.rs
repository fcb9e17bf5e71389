//! Changes that reach across a project. Each works on a draft, which then becomes one undoable transaction.

mod extract;
mod inline;
mod names;
mod node_param;
mod placeholders;
mod rename;
mod scenarios;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use names::{check_key_name, key_name_from, unused_key_name};
pub use node_param::{NodeParam, spec_of};
pub use placeholders::{Declaration, declare_event, remove_placeholder, type_name_from};
use treewright_model::{Node, Sources, Tree};

use crate::document::{Document, Transaction, display_name, replace_nodes};
use crate::scenario::ScenarioFile;

/// A cheap copy of a project's trees and scenarios. After an error it is to be thrown away.
#[derive(Clone, Debug, Default)]
pub struct WorkingCopy {
    pub sources: Sources,
    pub scenarios: BTreeMap<String, Arc<ScenarioFile>>,
}

impl WorkingCopy {
    pub fn of(document: &Document) -> Self {
        let scenarios = document.scenarios().map(|(path, scenario)| (path.to_owned(), scenario.clone())).collect();
        Self { sources: document.sources().clone(), scenarios }
    }

    /// Adds to `transaction` each file that differs from the document's.
    pub fn record(self, document: &Document, mut transaction: Transaction) -> Transaction {
        for (path, tree) in self.sources.trees {
            if document.tree(&path).is_none_or(|old| !Arc::ptr_eq(old, &tree)) {
                transaction = transaction.put(&path, tree);
            }
        }
        for (path, scenario) in self.scenarios {
            if document.scenario(&path).is_none_or(|old| !Arc::ptr_eq(old, &scenario)) {
                transaction = transaction.put(&path, scenario);
            }
        }
        transaction
    }

    fn tree(&self, path: &str) -> Result<Arc<Tree>, String> {
        self.sources.trees.get(path).cloned().ok_or_else(|| format!("There is no tree '{}'.", display_name(path)))
    }

    fn node(&self, path: &str, id: &str) -> Result<Arc<Node>, String> {
        self.tree(path)?.nodes().find(|node| node.id == id).cloned().ok_or_else(|| "That node is gone.".to_owned())
    }

    /// Stores what `edit` makes of a tree, unless it makes no difference.
    fn edit_tree(&mut self, path: &str, edit: impl FnOnce(&mut Tree)) {
        if let Some(tree) = self.sources.trees.get_mut(path) {
            edit_shared(tree, edit);
        }
    }

    /// Lets `edit` at every node of the project.
    fn edit_all_nodes(&mut self, edit: impl Fn(&mut Node)) {
        for tree in self.sources.trees.values_mut() {
            edit_shared(tree, |tree| edit_nodes(tree, &edit));
        }
    }
}

/// Renames or moves files, each from the first path to the second. Whatever names a tree follows it.
pub fn move_files(document: &Document, label: String, moves: &[(String, String)]) -> Transaction {
    let mut draft: WorkingCopy = WorkingCopy::of(document);
    let trees = moves.iter().filter(|(from, _)| document.tree(from).is_some());
    draft.redirect(&trees.map(|(from, to)| (from.as_str(), to.as_str())).collect());
    let edits: Transaction = draft.record(document, Transaction::new(label));
    moves.iter().fold(edits, |transaction, (from, to)| transaction.rename(from, to))
}

/// Keeps the same allocation when `edit` changes nothing, which is how a draft knows what it has touched.
fn edit_shared<T: Clone + PartialEq>(shared: &mut Arc<T>, edit: impl FnOnce(&mut T)) {
    let mut copy: T = T::clone(shared);
    edit(&mut copy);
    if copy != **shared {
        *shared = Arc::new(copy);
    }
}

fn edit_nodes(tree: &mut Tree, edit: &impl Fn(&mut Node)) {
    tree.root = tree.root.as_ref().map(|root| edited(root, edit));
}

/// The branch after `edit` has seen each node, children first. Untouched branches stay shared.
fn edited(branch: &Arc<Node>, edit: &impl Fn(&mut Node)) -> Arc<Node> {
    let mut copy: Node = Node::clone(branch);
    copy.children.iter_mut().for_each(|child| *child = edited(child, edit));
    edit(&mut copy);
    let keeps_children: bool = copy.children.len() == branch.children.len()
        && copy.children.iter().zip(&branch.children).all(|(new, old)| Arc::ptr_eq(new, old));
    let bare = |node: &Node| Node { children: Vec::new(), ..node.clone() };
    if keeps_children && bare(&copy) == bare(branch) { branch.clone() } else { Arc::new(copy) }
}

fn replace_node(tree: &mut Tree, id: &str, replacement: &Node) {
    replace_nodes(tree, |node| node.id == id, |_| vec![Arc::new(replacement.clone())]);
}
