//! Turns an instance's state into a save.

use std::collections::BTreeMap;

use super::Instance;
use crate::game::Game;
use crate::nodes::behaviour;
use crate::plan::Step;
use crate::save::{Payload, Running, RunningNode, SaveData, SavedEvent, SavedInstance, SavedKey, SavedState};
use crate::state::{EventQueue, Events};
use crate::trace::{KeyIndex, NodeIndex};

impl<G: Game> Instance<G> {
    /// Everything that the instance needs to go on later, its actions' state included. Save its [`Group`](crate::Group) too.
    pub fn save(&self) -> SavedInstance {
        let mut data = self.save_data(|_| false);
        // The agent's own copies of the group's keys are only as new as its last tick.
        for (key, is_written, is_unset) in self.state.membership().into_iter().flat_map(|member| member.key_states()) {
            if let Some(saved) = data.keys.get_mut(&self.plan().outline.key_address(key)) {
                saved.written = is_written || saved.value != self.plan().outline.key(key).initial;
                saved.cleared_in_group = is_unset && saved.value.is_some();
            }
        }
        // A saved group holds only its keys, so each member saves what the others have sent it.
        if let Some(membership) = self.state.membership().filter(|membership| membership.has_unread_events()) {
            let mut events: Events = self.state.events().cloned().unwrap_or_default();
            membership.post_unread(self.plan(), &mut events);
            data.events = saved_events(&events);
        }
        SavedInstance::new(data)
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
        let remembered =
            |(node, step): (NodeIndex, &Step)| Some((node, behaviour(step.origin).memory(plan, state, node.0)?));
        let memories = outline
            .nodes()
            .zip(&plan.steps)
            .filter_map(remembered)
            .map(|(node, memory)| (address(node), memory))
            .collect();
        let bookmarks = state.bookmarks().into_iter().flatten();
        let bookmarks = bookmarks.map(|(node, saved)| (address(NodeIndex(*node)), saved.clone())).collect();
        let running = self.running_nodes();
        let saved_node = |node: NodeIndex| RunningNode {
            state: self.saved_state(node, &is_moved),
            ..Running::new(plan, state, node.0, &running).save(|origin| behaviour(origin))
        };
        SaveData {
            tree: outline.path().to_owned(),
            clock: state.now,
            ticks: state.tick,
            random: state.random.0.to_be_bytes(),
            result: state.root.result(),
            keys: self.saved_keys(),
            running: running.iter().map(|node| (address(*node), saved_node(*node))).collect(),
            outcome: self.outcome().map(str::to_owned),
            memories,
            bookmarks,
            embedded,
            events: state.events().map(saved_events).unwrap_or_default(),
        }
    }

    pub(super) fn saved_keys(&self) -> BTreeMap<String, SavedKey> {
        let (plan, state) = (self.plan(), &self.state);
        let saved = |key: KeyIndex| SavedKey {
            value: state.owned_value(plan, key),
            written: state.is_written(plan, key),
            cleared_in_group: state.is_cleared_in_group(key),
        };
        (0..plan.outline.keys().len() as u32)
            .map(KeyIndex)
            .map(|key| (plan.outline.key_address(key), saved(key)))
            .collect()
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
