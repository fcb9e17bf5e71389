//! Where nodes can go, and why they cannot.

use std::sync::Arc;

use treewright_model::format::node_label;
use treewright_model::{Address, BuiltIn, MAX_LEVELS, Name, Node};

use super::target::InsertionPoint;
use super::{Located, Outcome, Refusal, Structure, Target, TreeIndex};

impl<'a> Structure<'a> {
    pub(super) fn locate(&self, address: &str) -> Result<Located<'a>, Refusal> {
        self.document.resolve(self.top, address).ok_or_else(|| "That node is no longer in the tree.".into())
    }

    /// Refuses a candidate, which is in no file.
    pub(super) fn locate_written(&self, address: &str) -> Result<Located<'a>, Refusal> {
        let located = self.locate(address)?;
        match self.index(located.file)?.chooser_of(&located.node.id).and_then(|chooser| chooser.choosing_key()) {
            Some(key) => {
                Err(format!("This is one of the trees that the key '{key}' lists. Change them on the blackboard.")
                    .into())
            }
            None => Ok(located),
        }
    }

    pub(super) fn index(&self, file: &str) -> Result<&'a TreeIndex, Refusal> {
        self.document.index(file).ok_or_else(|| "Open a tree first.".into())
    }

    pub(super) fn title(&self, node: &Node) -> String {
        node_label(node, self.document.catalog())
    }

    /// Unlimited for a type that the catalog lacks.
    pub(super) fn max_children(&self, type_name: &str) -> usize {
        self.document.catalog().nodes.get(type_name).map_or(usize::MAX, |known| *known.child_count().end())
    }

    pub(super) fn insertion_point(&self, target: &Target) -> Result<InsertionPoint<'a>, Refusal> {
        let (Target::Before(address) | Target::After(address) | Target::Into(address)) = target else {
            let position: usize = self.index(self.top)?.node_count().min(1);
            return Ok(InsertionPoint { file: self.top, embedding: Address::TOP.into(), parent: None, position });
        };
        let Located { file, node } = self.locate_written(address)?;
        let embedding = Address::new(address).embedding().unwrap_or(Address::TOP).into();
        if matches!(target, Target::Into(_)) {
            return Ok(InsertionPoint { file, embedding, parent: Some(node), position: node.children.len() });
        }
        let index: &TreeIndex = self.index(file)?;
        let position: usize = index.position(&node.id).unwrap_or(0) + usize::from(matches!(target, Target::After(_)));
        Ok(InsertionPoint { file, embedding, parent: index.parent(&node.id), position })
    }

    /// Whether `parent` may have `count` children.
    pub(super) fn check_room(&self, parent: &Node, count: usize) -> Outcome {
        let max: usize = self.max_children(&parent.type_name);
        if count <= max || count <= parent.children.len() {
            return Ok(());
        }
        let title: String = self.title(parent);
        Err(Refusal(match max {
            0 if parent.choosing_key().is_some() => format!("'{title}' runs other trees. Open one to add nodes."),
            0 if parent.embedded_path().is_some() => format!("'{title}' runs another tree. Open it to add nodes."),
            0 => format!("'{title}' cannot have children."),
            1 => format!("'{title}' takes only one child. Wrap that child in a Sequence to add more."),
            _ => format!("'{title}' takes at most {max} children."),
        }))
    }

    /// Whether a branch of `height` levels may hang from `parent`.
    pub(super) fn check_depth(&self, file: &str, parent: Option<&Arc<Node>>, height: usize) -> Outcome {
        let index: &TreeIndex = self.index(file)?;
        let levels_above: usize = parent.map_or(0, |parent| 1 + index.ancestors(&parent.id).count());
        if levels_above + height > MAX_LEVELS {
            return Err(format!("A tree can be at most {MAX_LEVELS} levels deep.").into());
        }
        Ok(())
    }

    /// Whether `count` new nodes fit. Beside a root they always do: a Sequence is put around them all.
    pub fn can_insert(&self, target: &Target, count: usize) -> Outcome {
        let at = self.insertion_point(target)?;
        at.parent.map_or(Ok(()), |parent| self.check_room(parent, parent.children.len() + count))
    }

    /// Whether a node at `target` would be in the clean-up of a `Finally`, where nothing may take time.
    pub fn is_in_clean_up(&self, target: &Target) -> bool {
        let (Target::Before(address) | Target::After(address) | Target::Into(address)) = target else { return false };
        let finally = |address: &str| {
            let node = self.document.resolve(self.top, address)?.node;
            (self.document.catalog().built_in(node) == Some(BuiltIn::Finally)).then_some(node)
        };
        if matches!(target, Target::Into(_)) && finally(address).is_some_and(|node| node.children.len() == 1) {
            return true;
        }
        let mut address = address.clone();
        while let Some(parent) = self.document.parent_address(self.top, &address) {
            let clean_up = finally(&parent).and_then(|node| node.children.get(1));
            if clean_up.is_some_and(|clean_up| clean_up.id == Address::new(&address).name()) {
                return true;
            }
            address = parent;
        }
        false
    }

    /// Where `count` new nodes go: inside the selected node if it has room, otherwise after it.
    pub fn default_target(&self, selected: Option<&Name>, count: usize) -> Target {
        let root = || Some(self.document.tree(self.top)?.root.as_ref()?.id.clone());
        let Some(address) = selected.cloned().or_else(root) else { return Target::Root };
        let is_unknown_leaf = self.locate(&address).is_ok_and(|Located { node, .. }| {
            node.children.is_empty() && !self.document.catalog().nodes.contains_key(&node.type_name)
        });
        let inside = Target::Into(address.clone());
        if !is_unknown_leaf && self.can_insert(&inside, count).is_ok() { inside } else { self.next_to(address, count) }
    }

    /// The nearest place after a node that has room for `count` more.
    pub fn next_to(&self, address: Name, count: usize) -> Target {
        std::iter::successors(Some(address), |below| self.document.parent_address(self.top, below))
            .map(Target::After)
            .find(|target| self.can_insert(target, count).is_ok())
            .unwrap_or(Target::Root)
    }
}
