//! Rollback for a crowd, whose agents may have come and gone since.

use std::fmt;

use treewright_model::Entity;

use super::Crowd;
use super::seat::{Alarm, Seat};
use crate::game::Game;
use crate::snapshot::Snapshot;

/// A [`Snapshot`] of a [`Crowd`]'s agents and their groups, and of whose they were. The default is of an empty crowd.
pub struct CrowdSnapshot<G: Game> {
    agents: Snapshot<G>,
    entities: Vec<Entity>,
}

impl<G: Game> Crowd<G> {
    /// Copies the crowd over what `snapshot` holds, as [`Snapshot::retake`] does.
    pub fn take_snapshot(&mut self, snapshot: &mut CrowdSnapshot<G>) {
        let CrowdSnapshot { agents, entities } = snapshot;
        entities.clear();
        agents.retake(self.agents().inspect(|(entity, _)| entities.push(*entity)).map(|(_, agent)| agent));
    }

    /// Has just the agents of `snapshot` again, as they and their groups were. No hook runs.
    pub fn roll_back(&mut self, snapshot: &CrowdSnapshot<G>) {
        for (place, (agent, entity)) in snapshot.agents.roll_back().iter().zip(&snapshot.entities).enumerate() {
            let seat = |instance| Seat { instance, entity: *entity, is_touched: false, time: self.time };
            match self.seats.get_mut(place) {
                Some(old) => {
                    *old = seat(old.instance.take());
                    match &mut old.instance {
                        Some(instance) => instance.clone_from(agent),
                        vacant => *vacant = Some(agent.clone()),
                    }
                }
                None => self.seats.push(seat(Some(agent.clone()))),
            }
        }
        self.seats.truncate(snapshot.entities.len());
        self.alarms.clear();
        self.alarms.resize_with(self.seats.len(), || Alarm::AWAKE);
        self.places.clear();
        self.places.extend(snapshot.entities.iter().copied().zip(0..));
        self.ticked.clear();
    }
}

impl<G: Game> Default for CrowdSnapshot<G> {
    fn default() -> Self {
        Self { agents: Snapshot::of([]), entities: Vec::new() }
    }
}

impl<G: Game> fmt::Debug for CrowdSnapshot<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CrowdSnapshot").field(&self.agents).finish()
    }
}
