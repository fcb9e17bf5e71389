//! Writes what the game did in a witness as a scenario, with as few stubs and entries as it can.

use std::collections::BTreeMap;

use treewright_model::{Json, Name};
use treewright_project::scenario::{FinalStatus, Outcome, ScenarioFile, StubDuration, Stubs, TimelineEntry};
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use super::dataflow::{Relevance, bound_key};
use super::model::Model;
use super::tick::Move;
use super::witness::Witness;

/// A longer list of outcomes is written as changes in the timeline.
const MAX_OUTCOMES: usize = 16;

/// The starts of one leaf, each with its tick.
type Starts = Vec<(u32, Outcome)>;

/// `base` with its stubs replaced, and with no expectations. It ends with the witness's last tick.
pub fn script(model: &Model, base: &ScenarioFile, witness: &Witness) -> ScenarioFile {
    let mut scenario = ScenarioFile {
        tree: base.tree.clone(),
        dt: base.dt,
        seed: Some(witness.seed).filter(|seed| *seed != ScenarioFile::DEFAULT_SEED),
        max_ticks: Some(witness.state.instance.ticks().min(ScenarioFile::MAX_TICKS.into()) as u32),
        blackboard: base.blackboard.clone(),
        ..ScenarioFile::default()
    };
    for entry in base.timeline.iter().filter(|entry| entry.event.is_some() || !entry.set.is_empty()) {
        scenario.timeline.push(TimelineEntry { stubs: Stubs::new(), finish: BTreeMap::new(), ..entry.clone() });
    }
    let mut entries: BTreeMap<u32, Vec<TimelineEntry>> = BTreeMap::new();
    let mut starts: BTreeMap<NodeIndex, Starts> = BTreeMap::new();
    for (tick, done) in &witness.moves {
        match done {
            Move::Input(variable, value) => {
                let json: Option<Json> = value.as_ref().map(Value::to_json);
                match model.event(*variable) {
                    Some(event) => {
                        let entry = TimelineEntry {
                            event: Some(event.name.clone()),
                            payload: json,
                            ..TimelineEntry::default()
                        };
                        entries.entry(*tick).or_default().push(entry);
                    }
                    None => {
                        let address: String = model.outline.key_address(KeyIndex(*variable as u32));
                        entry_at(&mut entries, *tick).set.insert(address, json.unwrap_or_default());
                    }
                }
            }
            Move::Start(node, result, outputs) => {
                starts.entry(*node).or_default().push((*tick, outcome(model, *node, *result, outputs)))
            }
            Move::Refused(node) => starts.entry(*node).or_default().push((*tick, FinalStatus::Failure.into())),
            Move::End(node, result, outputs) => {
                if let Some((started, last)) = starts.get_mut(node).and_then(|starts| starts.last_mut()) {
                    *last = Outcome {
                        duration: StubDuration::Ticks(tick - *started),
                        ..outcome(model, *node, *result, outputs)
                    };
                }
            }
        }
    }
    let mut lists: BTreeMap<NodeIndex, Vec<Outcome>> = BTreeMap::new();
    for (node, starts) in starts {
        let mut changes = changes(&starts).into_iter();
        lists.extend(changes.next().map(|(_, first)| (node, first)));
        for (tick, outcomes) in changes {
            entry_at(&mut entries, tick).stubs.insert(stub_name(model, node), outcomes);
        }
    }
    scenario.stubs = stubs(model, &lists);
    for (tick, entries) in entries {
        let at: f64 = model.scenario.clock.seconds(tick);
        scenario.timeline.extend(entries.into_iter().map(|entry| TimelineEntry { at, ..entry }));
    }
    scenario
}

fn entry_at(entries: &mut BTreeMap<u32, Vec<TimelineEntry>>, tick: u32) -> &mut TimelineEntry {
    &mut entries.entry(tick).or_insert_with(|| vec![TimelineEntry::default()])[0]
}

fn stub_name(model: &Model, node: NodeIndex) -> Name {
    format!("#{}", model.outline.address(node)).into()
}

/// An output whose value steers nothing is left to the stub's placeholder.
fn outcome(model: &Model, node: NodeIndex, result: FinalStatus, outputs: &[(usize, Value)]) -> Outcome {
    let mut outcome = Outcome::from(result);
    for (position, value) in outputs {
        let Some((name, _)) = model.outline.node_type(node).params.get_index(*position) else { continue };
        let steers = |key: KeyIndex| model.flow.relevance[key.0 as usize] == Relevance::Value;
        if result == FinalStatus::Failure || bound_key(&model.outline, node, name).is_some_and(steers) {
            outcome.set.insert(name.clone(), value.to_json());
        }
    }
    outcome
}

/// The stubs that give these starts, each with the tick from which it holds.
fn changes(starts: &[(u32, Outcome)]) -> Vec<(u32, Vec<Outcome>)> {
    let list = |starts: &[(u32, Outcome)]| {
        let repeats: usize = starts.windows(2).rev().take_while(|pair| pair[0].1 == pair[1].1).count();
        starts[..starts.len() - repeats].iter().map(|(_, outcome)| outcome.clone()).collect::<Vec<Outcome>>()
    };
    if list(starts).len() <= MAX_OUTCOMES {
        return vec![(1, list(starts))];
    }
    let mut changes: Vec<(u32, Vec<Outcome>)> = Vec::new();
    for in_tick in starts.chunk_by(|left, right| left.0 == right.0) {
        let repeated: Option<&Outcome> = changes.last().and_then(|(_, outcomes)| outcomes.last());
        if in_tick.iter().any(|(_, outcome)| Some(outcome) != repeated) {
            changes.push((in_tick[0].0, list(in_tick)));
        }
    }
    changes
}

/// What most nodes of a type do is the type's stub, unless that is its default.
fn stubs(model: &Model, lists: &BTreeMap<NodeIndex, Vec<Outcome>>) -> Stubs {
    let mut by_type: BTreeMap<&Name, Vec<NodeIndex>> = BTreeMap::new();
    for node in lists.keys() {
        by_type.entry(&model.outline.source(*node).type_name).or_default().push(*node);
    }
    let mut stubs = Stubs::new();
    for (name, nodes) in by_type {
        let default: &[Outcome] = model.compiled.default_outcomes(nodes[0]);
        let count = |list: &[Outcome]| nodes.iter().filter(|node| lists[*node] == list).count();
        let candidates = nodes.iter().take(MAX_OUTCOMES).map(|node| &lists[node][..]).filter(|list| count(list) > 1);
        let common: &[Outcome] = candidates.chain([default]).max_by_key(|list| count(list)).unwrap_or(default);
        if common != default {
            stubs.insert(name.clone(), common.to_vec());
        }
        let others = nodes.iter().filter(|node| lists[*node] != common);
        stubs.extend(others.map(|node| (stub_name(model, *node), lists[node].clone())));
    }
    stubs
}
