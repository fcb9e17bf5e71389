//! Turns an instance's state into a save.

use treewright_model::compact::inserted;

use super::Instance;
use crate::game::Game;
use crate::nodes::behaviour;
use crate::save::{Label, Payload, Running, RunningNode, SaveData, SavedEvent, SavedInstance, SavedKey, SavedState};
use crate::state::{EventQueue, Events};
use crate::trace::{KeyIndex, NodeIndex};

impl<G: Game> Instance<G> {
    /// Everything that the instance needs to go on later, its actions' state included. Save its [`Group`](crate::Group) too.
    pub fn save(&self) -> SavedInstance {
        let (plan, running) = (self.plan(), self.running_nodes());
        let mut rest: SaveData = self.saved_rest(&running);
        // A saved group holds only its keys, so each member saves what the others have sent it.
        if let Some(membership) = self.state.membership().filter(|membership| membership.has_unread_events()) {
            let mut events: Events = self.state.events().cloned().unwrap_or_default();
            membership.post_unread(plan, &mut events);
            rest.events = saved_events(&events);
        }
        // The agent's own copies of the group's keys are only as new as its last tick.
        let shared = self.state.membership().map(|membership| membership.key_states()).unwrap_or_default();
        let keys = self.each_saved_key().map(|(key, label, mut saved)| {
            if let Ok(position) = shared.binary_search_by_key(&key.0, |(key, ..)| key.0) {
                let (_, is_written, is_unset) = shared[position];
                saved.written = is_written || saved.value != plan.outline.key(key).initial;
                saved.cleared_in_group = is_unset && saved.value.is_some();
            }
            (label, saved)
        });
        SavedInstance::new(rest, keys, self.saved_nodes(&running, |_| false))
    }

    /// The state of a node that `is_moved` is not encoded.
    pub(super) fn save_data(&self, is_moved: impl Fn(NodeIndex) -> bool) -> SaveData {
        let running: Vec<NodeIndex> = self.running_nodes();
        SaveData {
            keys: inserted(self.each_saved_key().map(|(_, label, saved)| (label.name.clone(), saved))),
            running: inserted(self.saved_nodes(&running, is_moved).map(|(label, saved)| (label.name.clone(), saved))),
            ..self.saved_rest(&running)
        }
    }

    /// All but the keys and the running nodes.
    fn saved_rest(&self, running: &[NodeIndex]) -> SaveData {
        let (plan, state) = (self.plan(), &self.state);
        let (outline, labels) = (&plan.outline, self.program.0.labels());
        let name = |node: NodeIndex| labels.nodes[node.0 as usize].name.clone();
        let mut data = SaveData {
            tree: outline.path().into(),
            clock: state.now,
            ticks: state.tick,
            random: state.random.0.to_be_bytes(),
            result: state.root.result(),
            outcome: self.outcome().map(str::to_owned),
            events: state.events().map(saved_events).unwrap_or_default(),
            ..SaveData::default()
        };
        let mut note_files = |mut inner: NodeIndex| {
            while let Some(embedding) = outline.embedded_by(inner) {
                data.embedded.entry(name(embedding)).or_insert_with(|| outline.file(inner).into());
                inner = embedding;
            }
        };
        running.iter().for_each(|node| note_files(*node));
        for node in plan.remembering.iter().copied().map(NodeIndex) {
            if let Some(memory) = behaviour(plan.step(node.0).origin).memory(plan, state, node.0) {
                data.memories.insert(name(node), memory);
                note_files(node);
            }
        }
        for (node, saved) in state.bookmarks().into_iter().flatten() {
            data.bookmarks.insert(name(NodeIndex(*node)), saved.clone());
            note_files(NodeIndex(*node));
        }
        data
    }

    fn each_saved_key(&self) -> impl ExactSizeIterator<Item = (KeyIndex, &Label, SavedKey)> {
        let (plan, state) = (self.plan(), &self.state);
        self.program.0.labels().keys.iter().enumerate().map(move |(position, label)| {
            let key = KeyIndex(position as u32);
            let (written, cleared_in_group) = (state.is_written(plan, key), state.is_cleared_in_group(key));
            (key, label, SavedKey { value: state.owned_value(plan, key), written, cleared_in_group })
        })
    }

    fn saved_nodes<'a>(
        &'a self,
        running: &'a [NodeIndex],
        is_moved: impl Fn(NodeIndex) -> bool,
    ) -> impl ExactSizeIterator<Item = (&'a Label, RunningNode)> {
        let (plan, labels) = (self.plan(), self.program.0.labels());
        running.iter().map(move |node| {
            let mut saved = Running::new(plan, &self.state, node.0, running).save(|origin| behaviour(origin));
            saved.state = self.saved_state(*node, &is_moved);
            (&labels.nodes[node.0 as usize], saved)
        })
    }

    fn saved_state(&self, node: NodeIndex, is_moved: impl Fn(NodeIndex) -> bool) -> Option<SavedState> {
        let cell = self.plan().step(node.0).cell?;
        let state = self.state.cells[cell as usize].as_ref()?;
        Some(if is_moved(node) {
            SavedState::Moved
        } else {
            state.encode().map_or(SavedState::Unwritable, SavedState::Encoded)
        })
    }
}

fn saved_events(events: &Events) -> Vec<SavedEvent> {
    let saved = |queue: &EventQueue| SavedEvent {
        name: queue.name.to_string(),
        waiting: queue.waiting.iter().map(|value| Payload { value: value.clone() }).collect(),
        delivered_in: queue.delivered_in,
        payload: queue.payload.clone(),
        backlog: queue.backlog.iter().flatten().map(|value| Payload { value: value.clone() }).collect(),
        is_latest_in_backlog: queue.is_latest_in_backlog,
    };
    events.queues().map(saved).collect()
}
