//! The selected nodes, seen as one.

use egui::Id;
use treewright_model::{Diagnostic, EMBEDDED_TREE, Node, Role, Tree};
use treewright_project::document::{Located, Transaction};
use treewright_project::refactor::NodeParam;

use super::slot::Slot;
use crate::workbench::Workbench;

/// What a field says when the nodes disagree.
pub const MIXED: &str = "Mixed";

pub struct Selected<'a> {
    pub workbench: &'a Workbench,
    /// Never empty. The last is the primary one.
    pub nodes: Vec<Located<'a>>,
    /// The primary node's tree.
    pub tree: &'a Tree,
    /// Empty unless exactly one node is selected.
    pub problems: Vec<&'a Diagnostic>,
    /// Differs between selections, so that nothing typed for one lands in the next.
    pub id: Id,
}

impl<'a> Selected<'a> {
    pub fn new(workbench: &'a Workbench) -> Option<Self> {
        let nodes: Vec<Located> =
            workbench.selection().iter().filter_map(|address| workbench.locate(address)).collect();
        let primary: Located = *nodes.last()?;
        let is_its_own = |problem: &&Diagnostic| nodes.len() == 1 && problem.place.node() == Some(&primary.node.id);
        let problems: Vec<&Diagnostic> = workbench.problems(primary.file).iter().filter(is_its_own).collect();
        let id = Id::new(("properties", workbench.tab_id(), workbench.selection()));
        Some(Self { workbench, tree: workbench.document().tree(primary.file)?, nodes, problems, id })
    }

    pub fn primary(&self) -> Located<'a> {
        self.nodes[self.nodes.len() - 1]
    }

    /// What all the nodes agree on, if they do.
    pub fn common<T: PartialEq>(&self, of: impl Fn(&'a Node) -> T) -> Option<T> {
        let first: T = of(self.primary().node);
        self.nodes.iter().all(|located| of(located.node) == first).then_some(first)
    }

    /// Keys belong to a tree, so nodes of several trees cannot be bound together.
    pub fn is_in_one_file(&self) -> bool {
        self.nodes.iter().all(|located| located.file == self.primary().file)
    }

    pub fn parent(&self, located: Located<'a>) -> Option<&'a Node> {
        Some(self.workbench.document().index(located.file)?.parent(&located.node.id)?)
    }

    /// The parameters and settings that all the nodes have. Transitions are edited one node at a time.
    pub fn slots(&self) -> Vec<Slot> {
        let mut slots = self.slots_of(self.primary());
        for located in &self.nodes[..self.nodes.len() - 1] {
            let others = self.slots_of(*located);
            slots.retain(|slot| {
                slot.param.spec.role != Role::Transitions && others.iter().any(|other| other.is_like(slot))
            });
        }
        slots
    }

    fn slots_of(&self, located: Located<'a>) -> Vec<Slot> {
        let document = self.workbench.document();
        let tree: &Tree = document.tree(located.file).map_or(self.tree, |tree| tree);
        let params = NodeParam::all(document.sources(), tree, located.node).into_iter().map(Slot::from);
        params.chain(Slot::settings(document.catalog(), tree, self.parent(located), located.node)).collect()
    }

    /// The values of a single node that `slots` has no place for.
    pub fn undeclared(&self, slots: &[Slot]) -> Vec<Slot> {
        let [Located { node, .. }] = &self.nodes[..] else { return Vec::new() };
        let arguments =
            node.params.get("keys").and_then(|given| given.as_object()).filter(|_| node.type_name == EMBEDDED_TREE);
        let own = node.params.iter().filter(|(name, _)| *name != "keys" || arguments.is_none());
        let given = own.map(|(name, _)| NodeParam::undeclared(name, false));
        let given = given.chain(arguments.into_iter().flatten().map(|(name, _)| NodeParam::undeclared(name, true)));
        given.map(Slot::from).filter(|stray| !slots.iter().any(|slot| slot.is_same_place(stray))).collect()
    }

    /// Changes every node. Changes in a row with one label, as in a drag or while typing, are one undo step.
    pub fn edit(&self, label: &str, edit: impl Fn(&mut Node) + Send + Sync + 'static) -> Transaction {
        let start = Transaction::new(label).merging(format!("{label}:{}", self.id.value()));
        start.edit_nodes(self.nodes.iter().copied(), edit)
    }
}
