//! What the game may do to a tree: everything, less what a scenario pins down.

use std::collections::BTreeSet;

use treewright_model::{Address, Kind, Name, Scope};
use treewright_project::scenario::{FinalStatus, Outcome};
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use crate::compiled_tree::is_stubbed;
use crate::embedding::EmbeddedTrees;
use crate::messaging::{Recipient, listened_events, sent_event};
use crate::resolved::{ResolvedEntry, ResolvedOutcome, ResolvedScenario, StubTarget};
use crate::words::{self, listed};

pub struct Freedom {
    /// The keys that the game, or a tree that embeds this one, may write while it runs. In index order.
    pub external_keys: Vec<KeyIndex>,
    /// The parameters of the top tree, which the game gives. In index order.
    pub parameters: Vec<KeyIndex>,
    /// The events that the tree listens for and that the game, its group or a tree that embeds it may send.
    pub events: BTreeSet<Name>,
    /// By node, the only outcomes that a leaf can have. Empty if it is free.
    stubs: Vec<Vec<ResolvedOutcome>>,
    /// What a scenario has pinned down, as the parts of a sentence.
    limits: Vec<String>,
}

impl Freedom {
    pub fn new(outline: &Outline, embedded: &EmbeddedTrees) -> Self {
        let is_embedded: bool = embedded.contains(outline.path());
        let is_external = |key: &KeyIndex| {
            let declaration = &outline.key(*key).declaration;
            declaration.external
                || declaration.scope == Scope::Group
                || (declaration.scope == Scope::Shared && is_embedded)
        };
        let is_parameter = |key: &KeyIndex| {
            outline.key(*key).declaration.scope == Scope::Parameter
                && !Address::new(&outline.key_address(*key)).is_embedded()
        };
        let keys = || (0..outline.keys().len() as u32).map(KeyIndex);
        let sent = outline.nodes().filter_map(|node| sent_event(outline.built_in(node), outline.source(node)));
        // Other members of the group may run this same tree.
        let to_group: BTreeSet<&str> = sent.filter(|(_, to)| *to == Recipient::Group).map(|(event, _)| event).collect();
        let comes_from_outside = |event: &&str| {
            outline.sources().catalog.events.contains_key(*event)
                || to_group.contains(event)
                || embedded.may_send(event, outline.path())
        };
        Self {
            external_keys: keys().filter(is_external).collect(),
            parameters: keys().filter(is_parameter).collect(),
            events: listened_events(outline).filter(comes_from_outside).map(Name::from).collect(),
            stubs: vec![Vec::new(); outline.nodes().len()],
            limits: Vec::new(),
        }
    }

    /// The keys and events that `scenario` names are its own, and its stubs list all that their leaves can do.
    pub fn narrowed(mut self, outline: &Outline, scenario: &ResolvedScenario) -> Self {
        let set: BTreeSet<KeyIndex> = entries(scenario).flat_map(|entry| &entry.writes).map(|(key, _)| *key).collect();
        let pinned = set.iter().filter(|key| self.may_write(**key)).map(|key| words::key(outline, *key));
        self.limits.extend(listed(pinned).map(|keys| format!("the game leaves {keys} as the scenario sets")));
        self.external_keys.retain(|key| !set.contains(key));
        self.parameters.retain(|key| !set.contains(key));

        let posted: BTreeSet<&Name> = entries(scenario).filter_map(|entry| Some(&entry.event.as_ref()?.0)).collect();
        let timed = posted.iter().filter(|event| self.events.remove(**event)).map(|event| event.to_string());
        self.limits.extend(listed(timed).map(|events| format!("only the timeline sends {events}")));

        for node in outline.nodes().filter(|node| is_stubbed(outline.node_type(*node))) {
            let targets = [StubTarget::Node(node), StubTarget::Type(outline.source(node).type_name.clone())];
            let given = |target: &StubTarget| scenario.initial.stubs.iter().find(|(it, _)| it == target);
            let Some((_, first)) = targets.iter().find_map(given) else { continue };
            let outcomes: &mut Vec<ResolvedOutcome> = &mut self.stubs[node.0 as usize];
            outcomes.extend_from_slice(first);
            for entry in entries(scenario).skip(1) {
                let stubs = entry.stubs.iter().filter(|(target, _)| targets.contains(target));
                let finishes = entry.finish.iter().filter(|(target, _)| targets.contains(target));
                outcomes.extend(stubs.flat_map(|(_, it)| it.iter()).chain(finishes.map(|(_, it)| it)).cloned());
            }
        }
        let stubbed = outline.nodes().filter(|node| !self.stubs[node.0 as usize].is_empty());
        let titles: BTreeSet<String> = stubbed.map(|node| format!("'{}'", words::title(outline, node))).collect();
        self.limits.extend(listed(titles.into_iter()).map(|nodes| format!("the stubs list every result of {nodes}")));
        self
    }

    pub fn may_write(&self, key: KeyIndex) -> bool {
        self.external_keys.binary_search(&key).is_ok() || self.parameters.binary_search(&key).is_ok()
    }

    /// The results that one of the game's leaves can give, `Running` first and `Failure` last.
    pub fn results(&self, node: NodeIndex, kind: Kind) -> Vec<FinalStatus> {
        let stub: &[ResolvedOutcome] = &self.stubs[node.0 as usize];
        let is_possible = |result: &FinalStatus| match result {
            FinalStatus::Running => kind == Kind::Action,
            _ => stub.is_empty() || stub.iter().any(|outcome| outcome.result == *result),
        };
        [FinalStatus::Running, FinalStatus::Success, FinalStatus::Failure].into_iter().filter(is_possible).collect()
    }

    /// The values that a leaf can give to an output, if each of its stub's successes says.
    pub fn outputs(&self, node: NodeIndex, output: &str) -> Option<Vec<Value>> {
        let stub: &[ResolvedOutcome] = &self.stubs[node.0 as usize];
        let given =
            |outcome: &ResolvedOutcome| Some(outcome.outputs.iter().find(|(name, _)| name == output)?.1.clone());
        let is_settled: bool = stub.iter().all(|it| it.result != FinalStatus::Success || given(it).is_some());
        Some(stub.iter().filter_map(given).collect::<Vec<Value>>()).filter(|values| is_settled && !values.is_empty())
    }

    /// The only outcomes that a leaf can have. Empty if it is free.
    pub fn outcomes(&self, node: NodeIndex) -> &[ResolvedOutcome] {
        &self.stubs[node.0 as usize]
    }

    /// Whether an action's stub, or with none its `defaults`, may keep it running for ever.
    pub fn may_last(&self, node: NodeIndex, defaults: &[Outcome]) -> bool {
        match &self.stubs[node.0 as usize][..] {
            [] => defaults.iter().any(|it| it.result == FinalStatus::Running),
            stub => stub.iter().any(|it| it.result == FinalStatus::Running),
        }
    }

    /// What a proof assumes, as a sentence.
    pub fn assumptions(&self, dt: f64) -> String {
        let free = format!(
            "Assumed: the game ticks every {}, its actions take any time, its nodes end either way, its events come at \
             any tick, its keys and outputs take any value, and every random draw is possible",
            words::time(dt)
        );
        if self.limits.is_empty() { format!("{free}.") } else { format!("{free}; but {}.", self.limits.join("; ")) }
    }
}

/// The starting keys and stubs, and then the whole timeline.
pub fn entries(scenario: &ResolvedScenario) -> impl Iterator<Item = &ResolvedEntry> {
    [&scenario.initial].into_iter().chain(&scenario.timeline).chain(scenario.anchored.values().flatten())
}
