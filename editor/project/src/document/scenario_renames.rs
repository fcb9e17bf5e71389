//! Keeps scenarios pointing at the same nodes and keys while trees change.

use std::collections::BTreeMap;
use std::mem;

use treewright_model::{Address, Fields, Name, Sources};

use super::WorkingCopy;
use crate::keys::rename_in_expression;
use crate::scenario::{Assertion, ScenarioFile};

/// What the last step of an address names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AddressKind {
    Node,
    Key,
}

impl WorkingCopy<'_> {
    /// Rewrites the addresses in all scenarios. Call it before changing the trees.
    ///
    /// `rewrite` gets each tree that an address leads through, outermost first, and the address from that tree on.
    /// The first replacement that it gives is used.
    pub fn readdress(&mut self, rewrite: impl Fn(&str, Address, AddressKind) -> Option<Name>) {
        let sources = self.sources();
        self.replace_addresses(|top, address, kind| rewritten(&sources, top, address, kind, &rewrite));
    }

    /// Follows the candidates whose trees move, each from the first path to the second. Call it before they do.
    pub fn readdress_candidates(&mut self, moves: &BTreeMap<&str, &str>) {
        let sources = self.sources();
        self.replace_addresses(|top, address, _| {
            let (mut file, mut moved) = (top.to_owned(), Name::from(Address::TOP));
            for step in Address::new(address).steps() {
                let followed = sources.trees.get(&file).and_then(|tree| tree.follow_step(step));
                let renamed =
                    followed.as_ref().and_then(|(node, path)| Some(node.step_into(moves.get(path.as_str())?)));
                moved = Address::new(&moved).join(renamed.as_deref().unwrap_or(step));
                file = followed.map(|(_, path)| path).unwrap_or_default();
            }
            (moved != address).then_some(moved)
        });
    }

    /// `replace` gets a scenario's tree and each of its addresses.
    fn replace_addresses(&mut self, replace: impl Fn(&str, &str, AddressKind) -> Option<Name>) {
        self.edit_all_scenarios(|scenario| {
            let top = scenario.tree_path();
            let moved = |address: &str, kind: AddressKind| replace(&top, address, kind);
            rename_scenario_keys(scenario, &|address| moved(address, AddressKind::Key));
            rename_stubs(scenario, &|name| {
                Some(format!("#{}", moved(name.strip_prefix('#')?, AddressKind::Node)?).into())
            });
            let follow = |node: &mut Name| *node = moved(node, AddressKind::Node).unwrap_or_else(|| node.clone());
            for from in scenario.timeline.iter_mut().flat_map(|entry| &mut entry.from) {
                follow(&mut from.node);
            }
            for assertion in scenario.assertions_mut() {
                if let Assertion::Node { node, .. } = assertion {
                    follow(node);
                }
            }
        });
    }
}

fn rewritten(
    sources: &Sources,
    top: &str,
    address: &str,
    kind: AddressKind,
    rewrite: &impl Fn(&str, Address, AddressKind) -> Option<Name>,
) -> Option<Name> {
    let (mut file, mut embedding, mut rest) = (top.to_owned(), Name::from(Address::TOP), Address::new(address));
    loop {
        if let Some(replacement) = rewrite(&file, rest, kind) {
            return Some(Address::new(&embedding).join(&replacement));
        }
        let (id, inner) = rest.split_first()?;
        file = sources.trees.get(&file)?.follow_step(id)?.1;
        (embedding, rest) = (Address::new(&embedding).join(id), inner);
    }
}

fn rename_scenario_keys(scenario: &mut ScenarioFile, rename: &impl Fn(&str) -> Option<Name>) {
    let renamed = |values: &Fields| -> Fields {
        values.iter().map(|(key, value)| (rename(key).unwrap_or_else(|| key.clone()), value.clone())).collect()
    };
    scenario.blackboard = renamed(&scenario.blackboard);
    scenario.timeline.iter_mut().for_each(|entry| entry.set = renamed(&entry.set));
    for expectation in &mut scenario.expect {
        if let Assertion::Check(text) | Assertion::Always(text) = &mut expectation.assertion {
            *text = rename_in_expression(text, rename);
        }
    }
}

/// Renames what stubs and `finish` entries stand for: types and `#address`es.
pub fn rename_stubs(scenario: &mut ScenarioFile, rename: &impl Fn(&str) -> Option<Name>) {
    rename_entries(&mut scenario.stubs, rename);
    for entry in &mut scenario.timeline {
        rename_entries(&mut entry.stubs, rename);
        rename_entries(&mut entry.finish, rename);
    }
}

/// An entry that has the new name already wins over a renamed one.
fn rename_entries<T>(entries: &mut BTreeMap<Name, T>, rename: &impl Fn(&str) -> Option<Name>) {
    for (name, value) in mem::take(entries) {
        match rename(&name) {
            Some(new) => _ = entries.entry(new).or_insert(value),
            None => _ = entries.insert(name, value),
        }
    }
}
