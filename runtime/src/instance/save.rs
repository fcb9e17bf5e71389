//! Turns an instance's state into a save.

use std::collections::BTreeMap;

use treewright_model::Name;

use super::Instance;
use crate::game::Game;
use crate::program::{Behaviour, Plan, Step};
use crate::save::{Payload, RunningNode, SaveData, SavedEvent, SavedInstance, SavedKey, SavedState};
use crate::state::{Events, State, Strand};
use crate::trace::{KeyIndex, NodeIndex};

impl<G: Game> Instance<G> {
    /// Everything that the instance needs to go on later, its actions' state included. Save its [`Group`](crate::Group) too.
    pub fn save(&self) -> SavedInstance {
        SavedInstance::new(self.save_data(|_| false))
    }

    /// The state of a node that `is_moved` is not encoded.
    pub(super) fn save_data(&self, is_moved: impl Fn(NodeIndex) -> bool) -> SaveData {
        let (plan, state) = (self.plan(), &self.state);
        let outline = &plan.outline;
        let mut embedded = BTreeMap::new();
        let mut address = |node: NodeIndex| {
            let mut inner = node;
            while let Some(embedding) = outline.embedded_by(inner) {
                embedded.entry(outline.address(embedding)).or_insert_with(|| outline.file(inner).to_owned());
                inner = embedding;
            }
            outline.address(node)
        };
        let of_kind =
            |behaviour: Behaviour| outline.nodes().filter(move |node| plan.step(node.0).behaviour == behaviour);
        let running = self.running_nodes();
        let saved_node = |node: NodeIndex| RunningNode {
            state: self.saved_state(node, &is_moved),
            ..running_node(plan, state, node.0, &running)
        };
        SaveData {
            tree: outline.path().to_owned(),
            clock: state.now,
            ticks: state.tick,
            random: state.random.0.to_be_bytes(),
            result: finished(state.root),
            keys: self.saved_keys(),
            running: running.iter().map(|node| (address(*node), saved_node(*node))).collect(),
            results: of_kind(Behaviour::Once)
                .filter_map(|node| state.remembered_result(plan.step(node.0)).map(|result| (address(node), result)))
                .collect(),
            cooldowns: of_kind(Behaviour::Cooldown)
                .filter_map(|node| state.success_time(plan.step(node.0)).map(|time| (address(node), time)))
                .collect(),
            embedded,
            events: (state.events().into_iter().flat_map(Events::queues))
                .map(|queue| SavedEvent {
                    name: queue.name.to_string(),
                    waiting: queue.waiting.iter().map(|value| Payload { value: value.clone() }).collect(),
                    delivered_in: queue.delivered_in,
                    payload: queue.payload.clone(),
                })
                .collect(),
        }
    }

    pub(super) fn saved_keys(&self) -> BTreeMap<String, SavedKey> {
        let outline = &self.plan().outline;
        let slots = (0..outline.keys().len() as u32).map(KeyIndex).zip(&self.state.slots);
        slots
            .map(|(key, slot)| {
                (outline.key_address(key), SavedKey { value: slot.value.clone(), written: slot.is_written })
            })
            .collect()
    }

    fn saved_state(&self, node: NodeIndex, is_moved: impl Fn(NodeIndex) -> bool) -> Option<SavedState> {
        let cell = self.plan().step(node.0).cell?;
        let state = self.state.cold.as_ref()?.cells.get(cell as usize)?.as_ref()?;
        Some(if is_moved(node) {
            SavedState::Moved
        } else {
            state.encode().map_or(SavedState::Unwritable, SavedState::Encoded)
        })
    }
}

fn finished(strand: Strand) -> Option<bool> {
    [true, false].into_iter().find(|succeeded| strand == Strand::finished(*succeeded))
}

fn running_node(plan: &Plan, state: &State, node: u32, running: &[NodeIndex]) -> RunningNode {
    let (step, children): (&Step, &[u32]) = (plan.step(node), plan.children(node));
    let id = |child: u32| plan.outline.source(NodeIndex(child)).id.clone();
    let running_child: Option<u32> =
        children.iter().copied().find(|child| running.binary_search(&NodeIndex(*child)).is_ok());
    let mut continuations = state.cold.iter().flat_map(|cold| &cold.continuations);
    let next_child: Option<u32> = continuations.find(|(parent, _)| *parent == node).map(|(_, child)| *child);
    let type_name: Name = plan.outline.source(NodeIndex(node)).type_name.clone();
    let mut saved: RunningNode =
        RunningNode { type_name, upcoming: next_child.map(id).into_iter().collect(), ..RunningNode::default() };
    match step.behaviour {
        Behaviour::Wait | Behaviour::RandomWait | Behaviour::Timeout | Behaviour::Delay => {
            saved.deadline = Some(state.word(step.word));
        }
        Behaviour::Loop { .. } | Behaviour::ForEach => {
            saved.rounds_left =
                (!plan.bindings_of(node)[0].is_absent()).then(|| state.word(step.word + Step::ROUNDS_LEFT));
            saved.list =
                (step.behaviour == Behaviour::ForEach).then(|| state.value(KeyIndex(step.detail)).cloned()).flatten();
        }
        Behaviour::Ordered { goes_on } => {
            let earlier = children.iter().take_while(|child| Some(**child) != running_child.or(next_child));
            saved.finished = earlier.map(|child| (id(*child), goes_on)).collect();
        }
        Behaviour::Shuffled { goes_on } => {
            let done: usize = state.word(step.word) as usize - usize::from(running_child.is_some());
            let (before, after): (&[u64], &[u64]) = state.words[step.order()].split_at(done);
            saved.finished = before.iter().map(|word| (id(*word as u32), goes_on)).collect();
            saved.upcoming = after.iter().map(|word| id(*word as u32)).collect();
        }
        Behaviour::Parallel => {
            let captured =
                |needed: u32| plan.bindings_of(node)[needed as usize].key.map_or(0, |_| state.word(step.word + needed));
            saved.needed =
                Some([Step::SUCCESSES_NEEDED, Step::FAILURES_NEEDED].map(captured)).filter(|needed| *needed != [0; 2]);
            let strands = step.strands().zip(children);
            saved.finished =
                strands.filter_map(|(word, child)| Some((id(*child), finished(state.strand(word))?))).collect();
        }
        _ => {}
    }
    saved
}
