//! Takes selected nodes out of a working copy, and puts branches in.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::{BuiltIn, Name, Node};

use super::branches::edit_nodes;
use super::settings::drop_stray_transitions;
use super::target::{InsertionPoint, SelectedNode};
use super::{IdGenerator, Outcome, Refusal, WorkingCopy};

impl WorkingCopy<'_> {
    /// Puts what `replacement` gives for a file and a node in the place of that node.
    pub(super) fn replace<'a>(
        &mut self,
        selected: &[SelectedNode<'a>],
        mut replacement: impl FnMut(&'a str, Arc<Node>) -> Vec<Arc<Node>>,
    ) -> Outcome {
        let mut ids_by_file: BTreeMap<&str, FxHashSet<Name>> = BTreeMap::new();
        for each in selected {
            ids_by_file.entry(each.file).or_default().insert(each.node.id.clone());
        }
        for (file, ids) in ids_by_file {
            self.replace_by_id(file, &ids, |node| replacement(file, node))?;
        }
        Ok(())
    }

    /// Leads the transitions to each node to its successor, or removes them if it has none.
    pub(super) fn redirect_transitions<'a: 'b, 'b>(
        &mut self,
        successors: impl IntoIterator<Item = (&'b SelectedNode<'a>, Option<Name>)>,
    ) -> Outcome {
        let mut by_file: BTreeMap<&str, (FxHashSet<_>, FxHashMap<&str, _>)> = BTreeMap::new();
        for (each, successor) in successors {
            let (parents, targets) = by_file.entry(each.file).or_default();
            parents.extend(each.parent.map(|parent| &parent.id));
            targets.insert(&each.node.id, successor);
        }
        for (file, (parents, targets)) in by_file {
            let is_affected = |node: &Node| parents.contains(&node.id) && node.has_transitions();
            let target = |id: &str| targets.get(id).cloned().unwrap_or_else(|| Some(id.into()));
            self.edit_tree(file, |tree| edit_nodes(tree, is_affected, |node| node.retarget_states(&target)))?;
        }
        Ok(())
    }

    /// Gives the addresses of the branches. At the top of a file, a Sequence holds them if one root cannot.
    pub(super) fn insert(&mut self, at: &InsertionPoint, branches: &[Arc<Node>]) -> Result<Vec<Name>, Refusal> {
        let mut branches = branches.to_vec();
        if let Some(parent) = at.parent {
            drop_stray_transitions(&mut branches, parent, self.catalog());
        }
        let splice = |siblings: &mut Vec<Arc<Node>>| {
            let position = at.position.min(siblings.len());
            siblings.splice(position..position, branches.iter().cloned());
        };
        if let Some(parent) = at.parent {
            self.edit_by_id(at.file, &FxHashSet::from_iter([parent.id.clone()]), |node| splice(&mut node.children))?;
        } else {
            self.edit_tree(at.file, |tree| {
                let mut children: Vec<Arc<Node>> = tree.root.iter().cloned().collect();
                splice(&mut children);
                tree.root = if children.len() > 1 {
                    Some(Arc::new(Node {
                        children,
                        ..Node::new(IdGenerator::for_tree(tree).fresh(), BuiltIn::Sequence)
                    }))
                } else {
                    children.pop()
                };
            })?;
        }
        Ok(branches.iter().map(|node| at.address_of(&node.id)).collect())
    }
}
