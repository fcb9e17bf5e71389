//! Adding, copying, pasting and moving branches, within a file and between files.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::format::Fragment;
use treewright_model::lines::LineFinder;
use treewright_model::{Address, KeyDecl, Name, Node, Scope, Tree, renamed_step};

use super::branches::height;
use super::line_ids::with_line_ids;
use super::origin::Origin;
use super::route::{Chain, Route};
use super::scenario_renames::AddressKind;
use super::target::{InsertionPoint, SelectedNode};
use super::ways_in::{self, WayIn, ways_in};
use super::{Edit, IdGenerator, Located, Outcome, Refusal, Structure, Target, WorkingCopy, display_name, renumbered};
use crate::keys::{is_global, key_usage};

impl<'a> Structure<'a> {
    /// The branches with the keys that they use, and where they come from.
    pub fn copy(&self, addresses: &[Name]) -> Result<(Fragment, Origin), Refusal> {
        let selected = self.branches(addresses)?;
        let (mut fragment, mut finder) = (Fragment::default(), LineFinder::new(self.document.sources()));
        for each in &selected {
            fragment.nodes.push(with_line_ids(&mut finder, each.file, each.node));
            let Some(declared) = self.document.tree(each.file).map(|tree| &tree.blackboard) else { continue };
            for name in key_usage(each.node.descendants(), declared, self.document.catalog()).into_keys() {
                fragment.blackboard.extend(declared.get(name).map(|key| (name.into(), key.clone())));
            }
        }
        let ways_in = ways_in(&selected);
        let addresses = selected.into_iter().map(|each| each.address).collect();
        Ok((fragment, Origin { top: self.top.to_owned(), addresses, ways_in }))
    }

    /// Adds copies of the branches, with fresh ids, and the keys that the tree lacks.
    pub fn insert(&self, verb: &str, fragment: Fragment, target: &Target) -> Result<Edit, Refusal> {
        self.paste(verb, fragment, &Origin::default(), target)
    }

    /// Like [`insert`](Self::insert), but where embeddings link the origin to the target, the branches keep their keys.
    ///
    /// If they cannot, branches that were cut are refused, and copies get keys of the target's tree with a warning.
    pub fn paste(&self, verb: &str, fragment: Fragment, origin: &Origin, target: &Target) -> Result<Edit, Refusal> {
        self.can_insert(target, fragment.nodes.len())?;
        let at = self.insertion_point(target)?;
        let mut copy = WorkingCopy::new(self.document);
        let tree = copy.tree(at.file)?;
        let at_top = tree.root.as_ref().filter(|_| at.parent.is_none());
        let needs_sequence = at.parent.is_none() && at_top.iter().len() + fragment.nodes.len() > 1;
        let tallest = fragment.nodes.iter().chain(at_top).map(|node| height(node)).max().unwrap_or(0);
        self.check_depth(at.file, at.parent, tallest + usize::from(needs_sequence))?;

        let (mut branches, mut warnings) = (Vec::new(), Vec::new());
        let mut rest = &fragment.nodes[..];
        let mut groups = origin.addresses.chunk_by(|left, right| in_same_embedding(left, right));
        while !rest.is_empty() {
            let addresses = groups.next();
            let (group, later) = rest.split_at(addresses.map_or(rest.len(), |group| group.len().min(rest.len())));
            rest = later;
            let first = addresses.map(|addresses| &addresses[0]);
            let route = first.and_then(|address| self.route(&origin.top, address, &at));
            if let Some(route) = route.filter(|route| self.declares_keys(route.source.file(), group, &fragment)) {
                let mut attempt = copy.clone();
                match attempt.alias_keys(&route, group) {
                    Ok(aliased) => {
                        copy = attempt;
                        branches.extend(aliased);
                        continue;
                    }
                    Err(cause)
                        if first.is_some_and(|address| self.document.resolve(&origin.top, address).is_some()) =>
                    {
                        warnings.push(format!("The copy does not share its keys with the original. {cause}"));
                    }
                    Err(cause) => return Err(cause),
                }
            }
            warnings.extend(declare_by_name(&mut copy, at.file, group, &fragment.blackboard)?);
            branches.extend_from_slice(group);
        }

        let index = self.index(at.file)?;
        let mut ids = IdGenerator::for_index(index);
        // A state that was cut from this machine gets its id back, and the transitions to it.
        let is_back = |way: &&WayIn| {
            way.file == at.file
                && at.parent.is_some_and(|parent| parent.id == way.machine)
                && index.node(&way.state).is_none()
        };
        let returning: Vec<&WayIn> = origin.ways_in.iter().filter(is_back).collect();
        let mut kept: FxHashMap<&Name, Name> = FxHashMap::default();
        for way in &returning {
            kept.entry(&way.state).or_insert_with(|| ids.keep_if_free(&way.state));
        }
        let branches = renumbered(&branches, &mut |id| kept.remove(id).unwrap_or_else(|| ids.fresh()));
        let selection = copy.insert(&at, &branches)?;
        if let Some(machine) = at.parent.filter(|_| !returning.is_empty()) {
            copy.edit_tree(at.file, |tree| ways_in::restore(tree, machine, &returning))?;
        }
        Ok(Edit { warnings, ..Edit::new(copy, self.label(verb, branches.iter()), selection) })
    }

    pub fn duplicate(&self, addresses: &[Name]) -> Result<Edit, Refusal> {
        let (fragment, origin) = self.copy(addresses)?;
        let target = self.next_to(origin.addresses[origin.addresses.len() - 1].clone(), origin.addresses.len());
        self.paste("Duplicate", fragment, &origin, &target)
    }

    pub fn can_move(&self, addresses: &[Name], target: &Target) -> Outcome {
        let (selected, at) = (self.branches(addresses)?, self.insertion_point(target)?);
        if selected.iter().all(|each| each.file == at.file) {
            self.check_move(&selected, &at)
        } else {
            self.move_to(addresses, target).map(drop)
        }
    }

    /// Nodes that go to another file keep their keys, and their ids unless those are taken. Scenarios follow them.
    pub fn move_to(&self, addresses: &[Name], target: &Target) -> Result<Edit, Refusal> {
        let (selected, mut at) = (self.branches(addresses)?, self.insertion_point(target)?);
        self.check_move(&selected, &at)?;
        let leaves_gap = |each: &&SelectedNode| each.is_under(at.file, at.parent) && each.position < at.position;
        at.position -= selected.iter().filter(leaves_gap).count();

        let mut copy = WorkingCopy::new(self.document);
        let tree = copy.tree(at.file)?;
        let mut ids = None;
        let mut groups = Vec::new();
        for group in selected.chunk_by(|left, right| in_same_embedding(&left.address, &right.address)) {
            let mut branches: Vec<Arc<Node>> = group.iter().map(|each| each.node.clone()).collect();
            let route = self.route(self.top, &group[0].address, &at).filter(|_| group[0].file != at.file);
            if let Some(route) = &route {
                self.check_cycle(&*copy.tree(group[0].file)?, &branches, at.file)?;
                let ids = ids.get_or_insert_with(|| IdGenerator::for_tree(&tree));
                branches = move_ids(&mut copy, route, &branches, ids);
            }
            groups.push((route, branches));
        }
        copy.replace(&selected, |_, _| Vec::new())?;
        let leaving = selected.iter().filter(|each| !each.is_under(at.file, at.parent));
        let warnings = self.lost_transitions(&ways_in(leaving.clone()));
        copy.redirect_transitions(leaving.map(|each| (each, None)))?;
        let mut moved = Vec::new();
        for (route, branches) in groups {
            moved.extend(match route {
                Some(route) => copy.alias_keys(&route, &branches)?,
                None => branches,
            });
        }
        let selection = copy.insert(&at, &moved)?;
        Ok(Edit { warnings, ..Edit::new(copy, self.label_of("Move", &selected), selection) })
    }

    pub(super) fn lost_transitions(&self, ways: &[WayIn]) -> Vec<String> {
        let state = |way: &WayIn| self.document.index(&way.file).and_then(|index| index.node(&way.state));
        Vec::from_iter(ways_in::removal_notice(ways, |way| {
            state(way).map(|state| self.title(state)).unwrap_or_default()
        }))
    }

    fn check_move(&self, selected: &[SelectedNode], at: &InsertionPoint) -> Outcome {
        let parent = at.parent.ok_or("A tree has only one root. Drop it on the root instead.")?;
        let above = |below: &Name| self.document.parent_address(self.top, below);
        for ancestor in std::iter::successors(Some(at.address_of(&parent.id)), above) {
            let Located { file, node } = self.locate(&ancestor)?;
            if selected.iter().any(|each| each.file == file && each.node.id == node.id) {
                return Err(format!("'{}' cannot go inside itself.", self.title(node)).into());
            }
        }
        let arriving = selected.iter().filter(|each| !each.is_under(at.file, at.parent)).count();
        self.check_room(parent, parent.children.len() + arriving)?;
        self.check_depth(at.file, at.parent, selected.iter().map(|each| height(each.node)).max().unwrap_or(0))
    }

    fn check_cycle(&self, source: &Tree, branches: &[Arc<Node>], file: &str) -> Outcome {
        let embedded = branches.iter().flat_map(Node::descendants).flat_map(|node| source.embedded_paths(node));
        let embedded: std::collections::BTreeSet<String> = embedded.collect();
        if embedded.iter().any(|inner| Chain::find(self.document, inner, file).is_some()) {
            return Err(format!("'{}' would then embed itself.", display_name(file)).into());
        }
        Ok(())
    }

    /// The way to `at` from the file that holds, or held, the node at `address` in the tree `top`.
    fn route(&self, top: &str, address: &str, at: &InsertionPoint) -> Option<Route<'a>> {
        let source = Chain::new(self.document, top, Address::new(address).embedding().unwrap_or(Address::TOP))?;
        let destination = Chain::new(self.document, self.top, Address::new(&at.embedding))?;
        Route::between(self.document, &source, &destination)
    }

    /// Whether `file` still has the keys that the branches used when they were copied.
    fn declares_keys(&self, file: &str, branches: &[Arc<Node>], copied: &Fragment) -> bool {
        let used = key_usage(branches.iter().flat_map(Node::descendants), &copied.blackboard, self.document.catalog());
        let is_declared = |name: &str| self.document.tree(file).is_some_and(|tree| tree.blackboard.contains_key(name));
        used.into_keys().all(|name| is_declared(name) || !copied.blackboard.contains_key(name))
    }
}

fn in_same_embedding(left: &str, right: &str) -> bool {
    Address::new(left).embedding() == Address::new(right).embedding()
}

/// Gives the branches ids that are free at the end of `route`, and points scenarios at their new addresses.
fn move_ids(copy: &mut WorkingCopy, route: &Route, branches: &[Arc<Node>], ids: &mut IdGenerator) -> Vec<Arc<Node>> {
    let mut new_ids: FxHashMap<Name, Name> = FxHashMap::default();
    let branches =
        renumbered(branches, &mut |id| new_ids.entry(id.clone()).or_insert_with(|| ids.keep_if_free(id)).clone());
    copy.readdress(|file, address, kind| {
        let address = route.within_source(address).filter(|_| file == route.common_file())?;
        let moved = |step: &str| renamed_step(step, |id| new_ids.get(id).cloned());
        Some(route.in_destination(match address.split_first() {
            Some((id, inner)) => Address::new(&moved(id)?).join(inner.as_str()),
            None => moved(address.as_str()).filter(|_| kind == AddressKind::Node)?,
        }))
    });
    branches
}

/// Binds branches to the keys of `file` by name, and declares those that it lacks. Gives warnings.
fn declare_by_name(
    copy: &mut WorkingCopy,
    file: &str,
    branches: &[Arc<Node>],
    declarations: &BTreeMap<Name, KeyDecl>,
) -> Result<Vec<String>, Refusal> {
    let usage = key_usage(branches.iter().flat_map(Node::descendants), declarations, copy.catalog());
    let (mut other_type, mut other_scope, mut unwritten) = (Vec::new(), Vec::new(), Vec::new());
    copy.edit_tree(file, |tree| {
        for (name, key) in declarations.iter().filter(|(name, _)| usage.contains_key(name.as_str())) {
            let name = name.as_str();
            match tree.blackboard.get(name) {
                // From the clipboard, a named type has only its name.
                Some(own) if own.value_type != key.value_type && own.written_type() != key.written_type() => {
                    other_type.push(name)
                }
                Some(own) if own.scope != key.scope && (is_global(own.scope) || is_global(key.scope)) => {
                    other_scope.push(name);
                }
                Some(_) => {}
                None => {
                    if key.scope == Scope::Local && !key.external && !usage[name] {
                        unwritten.push(name);
                    }
                    tree.blackboard.insert(name.into(), key.clone());
                }
            }
        }
    })?;
    let warnings = [
        (other_type, "This tree already has", "with another type, and keeps it"),
        (other_scope, "This tree already has", "with another scope, and keeps it"),
        (unwritten, "This tree now has its own", "too, which nothing here sets"),
    ];
    let found = warnings.into_iter().filter(|(names, ..)| !names.is_empty());
    Ok(found.map(|(names, start, end)| format!("{start} '{}' {end}.", names.join("', '"))).collect())
}
