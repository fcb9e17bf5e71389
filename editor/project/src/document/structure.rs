//! Checked changes to a tree's shape. Each gives a transaction, or the reason why not.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::format::type_title;
use treewright_model::{Address, BuiltIn, Name, Node};

use super::branches::{height, retyped};
use super::settings::{take_over_place, unwrapped};
use super::target::SelectedNode;
use super::ways_in::ways_in;
use super::{Document, IdGenerator, Located, Outcome, Refusal, Target, Transaction, TreeIndex, WorkingCopy};

/// The tree at `top`, with its embedded trees in place. An edit goes to the file that holds the node.
#[derive(Clone, Copy)]
pub struct Structure<'a> {
    pub document: &'a Document,
    pub top: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Earlier,
    Later,
}

/// A change, and what to select after it.
pub struct Edit {
    pub transaction: Transaction,
    pub selection: Vec<Name>,
    /// To show to the designer once the change is made.
    pub warnings: Vec<String>,
}

impl Edit {
    pub(super) fn new(copy: WorkingCopy, label: String, selection: Vec<Name>) -> Self {
        Self { transaction: Transaction::new(label).with_changes(copy), selection, warnings: Vec::new() }
    }
}

impl<'a> Structure<'a> {
    /// Resolves addresses, in reading order and each node once. Refuses an empty list.
    fn selected(&self, addresses: &[Name]) -> Result<Vec<SelectedNode<'a>>, Refusal> {
        let mut seen: FxHashSet<(&str, &Name)> = FxHashSet::default();
        let mut selected: Vec<SelectedNode> = Vec::new();
        for address in addresses {
            let Located { file, node } = self.locate_written(address)?;
            let index: &TreeIndex = self.index(file)?;
            let (parent, position) = (index.parent(&node.id), index.position(&node.id).unwrap_or(0));
            if seen.insert((file, &node.id)) {
                selected.push(SelectedNode { address: address.clone(), file, node, parent, position });
            }
        }
        selected.sort_by_cached_key(|each| self.reading_order(&each.address));
        if selected.is_empty() { Err("Select a node first.".into()) } else { Ok(selected) }
    }

    /// A key that sorts addresses as the outline shows them.
    fn reading_order(&self, address: &str) -> Vec<Option<usize>> {
        let order = |prefix: Address| {
            let Located { file, node } = self.document.resolve(self.top, prefix.as_str())?;
            self.document.index(file)?.order(&node.id)
        };
        Address::new(address).prefixes().map(order).collect()
    }

    /// The selected nodes that are not inside another of them.
    pub fn branches(&self, addresses: &[Name]) -> Result<Vec<SelectedNode<'a>>, Refusal> {
        let all: FxHashSet<&Name> = addresses.iter().collect();
        let above = |address: &Name| self.document.parent_address(self.top, address);
        let is_topmost = |address: &&Name| !std::iter::successors(above(address), above).any(|up| all.contains(&up));
        self.selected(&addresses.iter().filter(is_topmost).cloned().collect::<Vec<Name>>())
    }

    pub(super) fn label(&self, verb: &str, nodes: impl ExactSizeIterator<Item = impl AsRef<Node>>) -> String {
        let count = nodes.len();
        match nodes.last() {
            Some(node) if count == 1 => format!("{verb} '{}'", self.title(node.as_ref())),
            _ => format!("{verb} {count} nodes"),
        }
    }

    pub(super) fn label_of(&self, verb: &str, selected: &[SelectedNode]) -> String {
        self.label(verb, selected.iter().map(|each| each.node))
    }

    /// Afterwards it selects the first node's next sibling, or else its previous sibling or its parent.
    pub fn delete(&self, verb: &str, addresses: &[Name]) -> Result<Edit, Refusal> {
        let selected: Vec<SelectedNode> = self.branches(addresses)?;
        let first: &SelectedNode = &selected[0];
        let gone: FxHashSet<(&str, &Name)> = selected.iter().map(|each| (each.file, &each.node.id)).collect();
        let (before, after) = first.parent.map_or(&[][..], |parent| &parent.children).split_at(first.position);
        let successor: Option<Name> = (after.iter().chain(before.iter().rev()))
            .find(|sibling| !gone.contains(&(first.file, &sibling.id)))
            .map(|sibling| first.address_of(&sibling.id))
            .or_else(|| self.document.parent_address(self.top, &first.address));
        let mut copy = WorkingCopy::new(self.document);
        copy.replace(&selected, |_, _| Vec::new())?;
        copy.redirect_transitions(selected.iter().map(|each| (each, None)))?;
        let warnings = self.lost_transitions(&ways_in(&selected));
        Ok(Edit { warnings, ..Edit::new(copy, self.label_of(verb, &selected), successor.into_iter().collect()) })
    }

    /// Moves them one place. At the end of their parent, they move out beside it.
    pub fn shift(&self, addresses: &[Name], direction: Direction) -> Result<Edit, Refusal> {
        let later = direction == Direction::Later;
        let selected: Vec<SelectedNode> = self.branches(addresses)?;
        let edge: &SelectedNode = &selected[if later { selected.len() - 1 } else { 0 }];
        let parent: &Arc<Node> = edge.parent.ok_or("The root cannot move.")?;
        let next: Option<usize> = if later { Some(edge.position + 1) } else { edge.position.checked_sub(1) };
        let passed: &Arc<Node> = match next.and_then(|position| parent.children.get(position)) {
            Some(sibling) => sibling,
            None if self.index(edge.file)?.parent(&parent.id).is_some() => parent,
            None => return Err(if later { "It is already last." } else { "It is already first." }.into()),
        };
        let passed: Name = edge.address_of(&passed.id);
        self.move_to(addresses, &if later { Target::After(passed) } else { Target::Before(passed) })
    }

    /// Moves them into the sibling before them.
    pub fn indent(&self, addresses: &[Name]) -> Result<Edit, Refusal> {
        let first: &SelectedNode = &self.branches(addresses)?[0];
        let before: Option<&Arc<Node>> = first.parent.and_then(|parent| parent.children[..first.position].last());
        let before: &Arc<Node> = before.ok_or("There is no node before it to move into.")?;
        self.move_to(addresses, &Target::Into(first.address_of(&before.id)))
    }

    /// Moves them out of their parent, to just after it.
    pub fn outdent(&self, addresses: &[Name]) -> Result<Edit, Refusal> {
        let first: &SelectedNode = &self.branches(addresses)?[0];
        let parent: &Arc<Node> = first.parent.ok_or("The root cannot move.")?;
        self.move_to(addresses, &Target::After(first.address_of(&parent.id)))
    }

    /// Disables the nodes, or enables them if they are all disabled.
    pub fn toggle_disabled(&self, addresses: &[Name]) -> Result<Edit, Refusal> {
        let selected: Vec<SelectedNode> = self.selected(addresses)?;
        let disabled = selected.iter().any(|each| !each.node.disabled);
        let mut copy = WorkingCopy::new(self.document);
        copy.replace(&selected, |_, node| vec![Arc::new(Node { disabled, ..Arc::unwrap_or_clone(node) })])?;
        Ok(Edit::new(copy, self.label_of(if disabled { "Disable" } else { "Enable" }, &selected), addresses.to_vec()))
    }

    pub fn can_wrap(&self, addresses: &[Name], type_name: &str) -> Outcome {
        let selected: Vec<SelectedNode> = self.branches(addresses)?;
        match self.max_children(type_name) {
            0 => Err(format!("{} cannot have children.", type_title(type_name)).into()),
            1 => Ok(()),
            _ if selected.iter().any(|each| !each.is_under(selected[0].file, selected[0].parent)) => {
                Err("Only nodes that have the same parent can be wrapped together.".into())
            }
            _ => self.check_room(&Node::new("", type_name), selected.len()),
        }
    }

    /// A composite wraps all the nodes, and a decorator wraps each. The wrapper takes its first child's place.
    pub fn wrap(&self, addresses: &[Name], type_name: &str) -> Result<Edit, Refusal> {
        self.can_wrap(addresses, type_name)?;
        let selected: Vec<SelectedNode> = self.branches(addresses)?;
        let mut copy = WorkingCopy::new(self.document);
        let mut selection: Vec<Name> = Vec::new();
        let mut ids: FxHashMap<&str, IdGenerator> = FxHashMap::default();
        let mut wrappers: FxHashMap<(&str, Name), Arc<Node>> = FxHashMap::default();
        let mut successors = Vec::new();
        for group in selected.chunks(if self.max_children(type_name) == 1 { 1 } else { selected.len() }) {
            let first = &group[0];
            let tree = copy.tree(first.file)?;
            let children: Vec<Arc<Node>> = group.iter().map(|each| each.node.clone()).collect();
            let generator = ids.entry(first.file).or_insert_with(|| IdGenerator::for_tree(&tree));
            let id: Name = generator.fresh();
            selection.push(first.address_of(&id));
            successors.extend(group.iter().map(|each| (each, Some(id.clone()))));
            let mut wrapper = Node { children, ..Node::new(id, type_name) };
            take_over_place(&mut wrapper, self.document.catalog());
            self.add_clean_up(&mut wrapper, || generator.fresh());
            self.check_depth(first.file, first.parent, height(&wrapper))?;
            wrappers.insert((first.file, first.node.id.clone()), Arc::new(wrapper));
        }
        copy.replace(&selected, |file, node| wrappers.remove(&(file, node.id.clone())).into_iter().collect())?;
        copy.redirect_transitions(successors)?;
        Ok(Edit::new(copy, format!("Wrap in {}", type_title(type_name)), selection))
    }

    /// Gives a `Finally` that has only its body an empty clean-up to fill.
    fn add_clean_up(&self, node: &mut Node, id: impl FnOnce() -> Name) {
        if node.children.len() == 1 && self.document.catalog().built_in(node) == Some(BuiltIn::Finally) {
            node.children.push(Arc::new(Node { name: "Clean-up".to_owned(), ..Node::new(id(), BuiltIn::Sequence) }));
        }
    }

    /// Puts each node's children in its place. The transitions that led to it lead to the first.
    pub fn unwrap(&self, addresses: &[Name]) -> Result<Edit, Refusal> {
        let selected: Vec<SelectedNode> = self.branches(addresses)?;
        let mut selection: Vec<Name> = Vec::new();
        let mut totals: FxHashMap<(&str, &Name), usize> = FxHashMap::default();
        for each in &selected {
            let title: String = self.title(each.node);
            match (each.parent, each.node.children.len()) {
                (_, 0) => return Err(format!("'{title}' has no children to take its place.").into()),
                (None, 1) => {}
                (None, _) => {
                    return Err(format!("A tree has only one root, and '{title}' has several children.").into());
                }
                (Some(parent), count) => {
                    let total: &mut usize = totals.entry((each.file, &parent.id)).or_insert(parent.children.len());
                    *total += count - 1;
                    self.check_room(parent, *total)?;
                }
            }
            selection.extend(each.node.children.iter().map(|child| each.address_of(&child.id)));
        }
        let mut copy = WorkingCopy::new(self.document);
        copy.replace(&selected, |file, node| {
            let parent = self.document.index(file).and_then(|index| index.parent(&node.id));
            unwrapped(&node, parent.map(Arc::as_ref), self.document.catalog())
        })?;
        copy.redirect_transitions(selected.iter().map(|each| (each, Some(each.node.children[0].id.clone()))))?;
        Ok(Edit::new(copy, self.label_of("Unwrap", &selected), selection))
    }

    pub fn can_change_type(&self, addresses: &[Name], type_name: &str) -> Outcome {
        let max: usize = self.max_children(type_name);
        match self.selected(addresses)?.iter().find(|each| each.node.children.len() > max) {
            Some(each) => {
                let (title, new): (String, String) = (self.title(each.node), type_title(type_name).to_string());
                Err(format!("'{title}' has more children than {new} can hold.").into())
            }
            None => Ok(()),
        }
    }

    pub fn change_type(&self, addresses: &[Name], type_name: &str) -> Result<Edit, Refusal> {
        self.can_change_type(addresses, type_name)?;
        let mut copy = WorkingCopy::new(self.document);
        let (selected, mut ids) = (self.selected(addresses)?, FxHashMap::default());
        copy.replace(&selected, |file, node| {
            let mut node = retyped(&node, type_name, self.document.catalog());
            let generator = || IdGenerator::for_tree(&self.document.tree(file).cloned().unwrap_or_default());
            self.add_clean_up(&mut node, || ids.entry(file).or_insert_with(generator).fresh());
            vec![Arc::new(node)]
        })?;
        Ok(Edit::new(copy, format!("Change type to {}", type_title(type_name)), addresses.to_vec()))
    }
}
