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
        self.edit_all_scenarios(|scenario| {
            let top = scenario.tree_path();
            let moved = |address: &str, kind: AddressKind| rewritten(&sources, &top, address, kind, &rewrite);
            rename_scenario_keys(scenario, &|address| moved(address, AddressKind::Key));
            rename_stubs(scenario, &|name| {
                Some(format!("#{}", moved(name.strip_prefix('#')?, AddressKind::Node)?).into())
            });
            for expectation in &mut scenario.expect {
                if let Assertion::Node { node, .. } = &mut expectation.assertion {
                    *node = moved(node, AddressKind::Node).unwrap_or_else(|| node.clone());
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
        file = sources.trees.get(&file)?.nodes().find(|node| node.id == id)?.embedded_path()?;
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
        if let Assertion::Check(text) = &mut expectation.assertion {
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
