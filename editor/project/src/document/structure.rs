//! Checked changes to a tree's shape. Each gives a transaction, or the reason why not.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::format::{Fragment, type_title};
use treewright_model::{Name, Node, Tree};

use super::branches::{height, retyped};
use super::carried::keys_used;
use super::drafts::{Chosen, Drafts};
use super::target::Slot;
use super::{Document, IdGenerator, Located, Outcome, Refusal, Target, Transaction, TreeIndex};

/// The tree at `top`, with its embedded trees in place. An edit goes to the file that holds the node.
#[derive(Clone, Copy)]
pub struct Structure<'a> {
    pub document: &'a Document,
    pub top: &'a str,
}

/// A change, and what to select after it.
pub struct Edit {
    pub transaction: Transaction,
    pub selection: Vec<Name>,
}

impl<'a> Structure<'a> {
    fn drafts(&self) -> Drafts<'a> {
        Drafts::new(self.document)
    }

    /// The nodes from the top down, each once. Never empty.
    fn chosen(&self, addresses: &[Name]) -> Result<Vec<Chosen<'a>>, Refusal> {
        let mut seen: FxHashSet<(&str, &Name)> = FxHashSet::default();
        let mut chosen: Vec<Chosen> = Vec::new();
        for address in addresses {
            let Located { file, node } = self.locate(address)?;
            let index: &TreeIndex = self.index(file)?;
            let (parent, position) = (index.parent(&node.id), index.position(&node.id).unwrap_or(0));
            if seen.insert((file, &node.id)) {
                chosen.push(Chosen { address: address.clone(), file, node, parent, position });
            }
        }
        chosen.sort_by_cached_key(|each| self.reading_order(&each.address));
        if chosen.is_empty() { Err("Select a node first.".into()) } else { Ok(chosen) }
    }

    fn reading_order(&self, address: &str) -> Vec<Option<usize>> {
        let order = |end: usize| {
            let Located { file, node } = self.document.resolve(self.top, &address[..end])?;
            self.document.index(file)?.order(&node.id)
        };
        address.match_indices('/').map(|(slash, _)| slash).chain([address.len()]).map(order).collect()
    }

    /// The chosen nodes that are not inside another of them.
    fn branches(&self, addresses: &[Name]) -> Result<Vec<Chosen<'a>>, Refusal> {
        let all: FxHashSet<&Name> = addresses.iter().collect();
        let above = |address: &Name| self.document.parent_address(self.top, address);
        let is_topmost = |address: &&Name| !std::iter::successors(above(address), above).any(|up| all.contains(&up));
        self.chosen(&addresses.iter().filter(is_topmost).cloned().collect::<Vec<Name>>())
    }

    fn label(&self, verb: &str, nodes: impl ExactSizeIterator<Item = impl AsRef<Node>>) -> String {
        let count: usize = nodes.len();
        match nodes.last() {
            Some(node) if count == 1 => format!("{verb} '{}'", self.title(node.as_ref())),
            _ => format!("{verb} {count} nodes"),
        }
    }

    fn label_of(&self, verb: &str, chosen: &[Chosen]) -> String {
        self.label(verb, chosen.iter().map(|each| each.node))
    }

    fn fragment_of(&self, chosen: &[Chosen]) -> Fragment {
        let keys = chosen.iter().flat_map(|each| keys_used(self.document, each.file, each.node));
        Fragment { nodes: chosen.iter().map(|each| each.node.clone()).collect(), blackboard: keys.collect() }
    }

    pub fn copy(&self, addresses: &[Name]) -> Result<Fragment, Refusal> {
        Ok(self.fragment_of(&self.branches(addresses)?))
    }

    /// Adds copies of the branches, with fresh ids, and the keys that the tree lacks.
    pub fn insert(&self, verb: &str, mut fragment: Fragment, target: &Target) -> Result<Edit, Refusal> {
        self.can_insert(target, fragment.nodes.len())?;
        let slot: Slot = self.slot(target)?;
        let mut drafts: Drafts = self.drafts();
        let tree: &Tree = drafts.tree(slot.file);
        let at_top: Vec<&Arc<Node>> = tree.root.iter().filter(|_| slot.parent.is_none()).collect();
        let needs_sequence: bool = slot.parent.is_none() && at_top.len() + fragment.nodes.len() > 1;
        let tallest: usize = fragment.nodes.iter().chain(at_top).map(|node| height(node)).max().unwrap_or(0);
        self.check_depth(slot.file, slot.parent, tallest + usize::from(needs_sequence))?;
        let mut ids: IdGenerator = IdGenerator::for_tree(tree);
        fragment.nodes.iter_mut().for_each(|node| *node = ids.copy(node));
        let label: String = self.label(verb, fragment.nodes.iter());
        let selection: Vec<Name> = drafts.insert(&slot, fragment);
        drafts.finish(label, selection)
    }

    pub fn duplicate(&self, addresses: &[Name]) -> Result<Edit, Refusal> {
        let chosen: Vec<Chosen> = self.branches(addresses)?;
        let target: Target = self.next_to(chosen[chosen.len() - 1].address.clone(), chosen.len());
        self.insert("Duplicate", self.fragment_of(&chosen), &target)
    }

    /// Selects what takes the first node's place, or else what stood before or above it.
    pub fn delete(&self, verb: &str, addresses: &[Name]) -> Result<Edit, Refusal> {
        let chosen: Vec<Chosen> = self.branches(addresses)?;
        let first: &Chosen = &chosen[0];
        let gone: FxHashSet<(&str, &Name)> = chosen.iter().map(|each| (each.file, &each.node.id)).collect();
        let (before, after) = first.parent.map_or(&[][..], |parent| &parent.children).split_at(first.position);
        let heir: Option<Name> = (after.iter().chain(before.iter().rev()))
            .find(|sibling| !gone.contains(&(first.file, &sibling.id)))
            .map(|sibling| first.neighbour(&sibling.id))
            .or_else(|| self.document.parent_address(self.top, &first.address));
        let mut drafts: Drafts = self.drafts();
        drafts.replace(&chosen, |_, _| Vec::new());
        drafts.finish(self.label_of(verb, &chosen), heir.into_iter().collect())
    }

    pub fn can_move(&self, addresses: &[Name], target: &Target) -> Outcome {
        let (chosen, slot): (Vec<Chosen>, Slot) = (self.branches(addresses)?, self.slot(target)?);
        let Some(parent) = slot.parent else {
            return Err("A tree has only one root. Drop it on the root instead.".into());
        };
        let parent_address: Name = format!("{}{}", slot.prefix, parent.id).into();
        for above in std::iter::successors(Some(parent_address), |below| self.document.parent_address(self.top, below))
        {
            let Located { file, node } = self.locate(&above)?;
            if chosen.iter().any(|each| each.file == file && each.node.id == node.id) {
                return Err(format!("'{}' cannot go inside itself.", self.title(node)).into());
            }
        }
        let arriving: usize = chosen.iter().filter(|each| !each.is_under(slot.file, slot.parent)).count();
        self.check_room(parent, parent.children.len() + arriving)?;
        self.check_depth(slot.file, slot.parent, chosen.iter().map(|each| height(each.node)).max().unwrap_or(0))
    }

    /// Nodes keep their ids, unless they go to another file.
    pub fn move_to(&self, addresses: &[Name], target: &Target) -> Result<Edit, Refusal> {
        self.can_move(addresses, target)?;
        let (chosen, mut slot): (Vec<Chosen>, Slot) = (self.branches(addresses)?, self.slot(target)?);
        let leaves_gap = |each: &&Chosen| each.is_under(slot.file, slot.parent) && each.position < slot.position;
        slot.position -= chosen.iter().filter(leaves_gap).count();
        let mut drafts: Drafts = self.drafts();
        let mut ids: IdGenerator = IdGenerator::for_tree(drafts.tree(slot.file));
        let mut fragment: Fragment = self.fragment_of(&chosen);
        for (branch, _) in fragment.nodes.iter_mut().zip(&chosen).filter(|(_, each)| each.file != slot.file) {
            *branch = ids.copy(branch);
        }
        drafts.replace(&chosen, |_, _| Vec::new());
        let selection: Vec<Name> = drafts.insert(&slot, fragment);
        drafts.finish(self.label_of("Move", &chosen), selection)
    }

    /// One place earlier or later; past the end of the parent, out beside it.
    pub fn shift(&self, addresses: &[Name], later: bool) -> Result<Edit, Refusal> {
        let chosen: Vec<Chosen> = self.branches(addresses)?;
        let edge: &Chosen = &chosen[if later { chosen.len() - 1 } else { 0 }];
        let parent: &Arc<Node> = edge.parent.ok_or("The root cannot move.")?;
        let next: Option<usize> = if later { Some(edge.position + 1) } else { edge.position.checked_sub(1) };
        let passed: &Arc<Node> = match next.and_then(|position| parent.children.get(position)) {
            Some(sibling) => sibling,
            None if self.index(edge.file)?.parent(&parent.id).is_some() => parent,
            None => return Err(if later { "It is already last." } else { "It is already first." }.into()),
        };
        let passed: Name = edge.neighbour(&passed.id);
        self.move_to(addresses, &if later { Target::After(passed) } else { Target::Before(passed) })
    }

    /// Into the sibling before it.
    pub fn indent(&self, addresses: &[Name]) -> Result<Edit, Refusal> {
        let first: &Chosen = &self.branches(addresses)?[0];
        let before: Option<&Arc<Node>> = first.parent.and_then(|parent| parent.children[..first.position].last());
        let before: &Arc<Node> = before.ok_or("There is no node before it to move into.")?;
        self.move_to(addresses, &Target::Into(first.neighbour(&before.id)))
    }

    /// Out of its parent, to just after it.
    pub fn outdent(&self, addresses: &[Name]) -> Result<Edit, Refusal> {
        let first: &Chosen = &self.branches(addresses)?[0];
        let parent: &Arc<Node> = first.parent.ok_or("The root cannot move.")?;
        self.move_to(addresses, &Target::After(first.neighbour(&parent.id)))
    }

    /// Disables them all, unless they all are disabled.
    pub fn toggle_disabled(&self, addresses: &[Name]) -> Result<Edit, Refusal> {
        let chosen: Vec<Chosen> = self.chosen(addresses)?;
        let disabled: bool = chosen.iter().any(|each| !each.node.disabled);
        let mut drafts: Drafts = self.drafts();
        drafts.replace(&chosen, |_, node| vec![Arc::new(Node { disabled, ..Arc::unwrap_or_clone(node) })]);
        drafts.finish(self.label_of(if disabled { "Disable" } else { "Enable" }, &chosen), addresses.to_vec())
    }

    pub fn can_wrap(&self, addresses: &[Name], type_name: &str) -> Outcome {
        let chosen: Vec<Chosen> = self.branches(addresses)?;
        match self.most_children(type_name) {
            0 => Err(format!("{} cannot have children.", type_title(type_name)).into()),
            1 => Ok(()),
            _ if chosen.iter().any(|each| !each.is_under(chosen[0].file, chosen[0].parent)) => {
                Err("Only nodes that have the same parent can be wrapped together.".into())
            }
            _ => self.check_room(&Node::new("", type_name), chosen.len()),
        }
    }

    /// A composite goes around them all, and a decorator around each. It takes over the first one's weight.
    pub fn wrap(&self, addresses: &[Name], type_name: &str) -> Result<Edit, Refusal> {
        self.can_wrap(addresses, type_name)?;
        let chosen: Vec<Chosen> = self.branches(addresses)?;
        let mut drafts: Drafts = self.drafts();
        let mut selection: Vec<Name> = Vec::new();
        let mut ids: FxHashMap<&str, IdGenerator> = FxHashMap::default();
        let mut wrappers: FxHashMap<(&str, Name), Arc<Node>> = FxHashMap::default();
        for group in chosen.chunks(if self.most_children(type_name) == 1 { 1 } else { chosen.len() }) {
            let first: &Chosen = &group[0];
            let mut children: Vec<Arc<Node>> = group.iter().map(|each| each.node.clone()).collect();
            let weight: Option<f64> = Arc::make_mut(&mut children[0]).weight.take();
            let id: Name =
                ids.entry(first.file).or_insert_with(|| IdGenerator::for_tree(drafts.tree(first.file))).fresh();
            selection.push(first.neighbour(&id));
            let wrapper: Node = Node { children, weight, ..Node::new(id, type_name) };
            self.check_depth(first.file, first.parent, height(&wrapper))?;
            wrappers.insert((first.file, first.node.id.clone()), Arc::new(wrapper));
        }
        drafts.replace(&chosen, |file, node| wrappers.remove(&(file, node.id.clone())).into_iter().collect());
        drafts.finish(format!("Wrap in {}", type_title(type_name)), selection)
    }

    /// Puts each node's children in its place.
    pub fn unwrap(&self, addresses: &[Name]) -> Result<Edit, Refusal> {
        let chosen: Vec<Chosen> = self.branches(addresses)?;
        let mut selection: Vec<Name> = Vec::new();
        let mut totals: FxHashMap<(&str, &Name), usize> = FxHashMap::default();
        for each in &chosen {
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
            selection.extend(each.node.children.iter().map(|child| each.neighbour(&child.id)));
        }
        let mut drafts: Drafts = self.drafts();
        drafts.replace(&chosen, |_, node| {
            let inherit = |child: &Arc<Node>| {
                let (disabled, weight) = (child.disabled || node.disabled, node.weight.or(child.weight));
                Arc::new(Node { disabled, weight, ..(**child).clone() })
            };
            node.children.iter().map(inherit).collect()
        });
        drafts.finish(self.label_of("Unwrap", &chosen), selection)
    }

    pub fn can_change_type(&self, addresses: &[Name], type_name: &str) -> Outcome {
        let most: usize = self.most_children(type_name);
        match self.chosen(addresses)?.iter().find(|each| each.node.children.len() > most) {
            Some(each) => {
                let (title, new): (String, String) = (self.title(each.node), type_title(type_name).to_string());
                Err(format!("'{title}' has more children than {new} can hold.").into())
            }
            None => Ok(()),
        }
    }

    pub fn change_type(&self, addresses: &[Name], type_name: &str) -> Result<Edit, Refusal> {
        self.can_change_type(addresses, type_name)?;
        let mut drafts: Drafts = self.drafts();
        drafts.replace(&self.chosen(addresses)?, |_, node| {
            vec![Arc::new(retyped(&node, type_name, self.document.catalog()))]
        });
        drafts.finish(format!("Change type to {}", type_title(type_name)), addresses.to_vec())
    }
}
