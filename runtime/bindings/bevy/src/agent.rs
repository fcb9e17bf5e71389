//! The component that runs a tree, and its turns.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use treewright_runtime::{self as runtime, FromValue, Instance, IntoValue, Key, Status, TraceEvent, Value};

use crate::events::{Emitted, Finished};
use crate::game::{Bevy, handle_of};
use crate::task::despawn_tasks;

/// Runs a tree for its entity. [`Trees`](crate::Trees) makes one.
///
/// Removing it, replacing it or despawning its entity halts the tree. Assigning over it halts its tasks before the next
/// tick, but runs no clean-up.
#[derive(Component, Debug)]
#[component(on_discard = halt_discarded)]
pub struct Agent {
    /// `None` during its turn, since its nodes then have the whole world.
    pub(crate) instance: Option<Instance<Bevy>>,
    /// Its place in the order of ticks.
    pub(crate) serial: u64,
    /// The revision of the trees that it has caught up with.
    pub(crate) revision: u64,
}

/// A call on an [`Agent`] that was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AgentError {
    /// One of the agent's own nodes made the call, or an observer that the node set off. Or the agent has been taken
    /// off its entity, which halts it for good.
    #[error(
        "the agent is in the middle of its turn: use the node's inputs and outputs, or wait until the turn is over"
    )]
    InTurn,
    /// The runtime refused it.
    #[error(transparent)]
    Refused(#[from] runtime::Error),
}

impl From<AgentError> for runtime::Failure {
    fn from(error: AgentError) -> Self {
        error.to_string().into()
    }
}

impl Agent {
    /// For its status, its keys, saves and a monitor's rows.
    pub fn instance(&self) -> Result<&Instance<Bevy>, AgentError> {
        self.instance.as_ref().ok_or(AgentError::InTurn)
    }

    /// For joining and leaving groups.
    pub fn instance_mut(&mut self) -> Result<&mut Instance<Bevy>, AgentError> {
        self.instance.as_mut().ok_or(AgentError::InTurn)
    }

    /// A key's value; `None` if it is unset, unknown or of another type.
    pub fn get<T: FromValue>(&self, key: impl Key) -> Result<Option<T>, AgentError> {
        Ok(self.instance()?.get(key))
    }

    /// Sets a key, or with `None` unsets it. Fails if the tree has no such key, or if the value does not fit it.
    #[inline]
    pub fn set(&mut self, key: impl Key, value: impl IntoValue) -> Result<(), AgentError> {
        Ok(self.instance_mut()?.set(key, value)?)
    }

    /// Posts an event for the next tick.
    pub fn post(&mut self, event: &str, payload: Option<Value>) -> Result<(), AgentError> {
        Ok(self.instance_mut()?.post(event, payload)?)
    }
}

/// Beside an [`Agent`], it is given all that happened in the agent's last tick.
#[derive(Component, Clone, Debug, Default)]
pub struct Trace(pub Vec<TraceEvent>);

/// Halts an agent's tree and has it start afresh: `commands.entity(guard).queue(restart)`.
pub fn restart(entity: EntityWorldMut<'_>) -> Result {
    entity.get::<Agent>().ok_or("only an entity with an Agent can be restarted")?.instance()?;
    let id = entity.id();
    take_turn(entity.into_world_mut(), id, |instance, world| instance.restart(world, handle_of(id)));
    Ok(())
}

/// Removes an agent and despawns its tasks, with no halt or clean-up, as before a saved game is loaded:
/// `commands.entity(guard).queue(discard).insert(restored)`. An entity with no agent stays as it is.
pub fn discard(mut entity: EntityWorldMut<'_>) -> Result {
    let Some(mut agent) = entity.get_mut::<Agent>() else { return Ok(()) };
    let mut instance: Instance<Bevy> = agent.instance.take().ok_or(AgentError::InTurn)?;
    entity.remove::<Agent>();
    despawn_tasks(entity.into_world_mut(), &mut instance);
    Ok(())
}

/// Takes the agent's instance out of the world for `work`, and then triggers the events that came of it.
#[inline]
pub(crate) fn take_turn(world: &mut World, entity: Entity, work: impl FnOnce(&mut Instance<Bevy>, &mut World)) {
    let taken = world.get_mut::<Agent>(entity).and_then(|mut agent| Some((agent.serial, agent.instance.take()?)));
    let Some((serial, mut instance)) = taken else { return };
    let before = Progress::of(&instance);
    // The runtime finishes the tick before it passes a node's panic on, so the instance is worth putting back.
    let ended = catch_unwind(AssertUnwindSafe(|| work(&mut instance, world)));
    let news = before.news(entity, &instance);
    let discarded = match world.get_mut::<Agent>(entity).filter(|agent| agent.serial == serial) {
        Some(mut agent) => agent.instance.replace(instance),
        None => Some(instance),
    };
    news.trigger(world);
    if let Some(instance) = discarded {
        halt(world, entity, instance);
    }
    ended.unwrap_or_else(|panic| resume_unwind(panic));
}

/// An agent that is discarded during its own turn has no instance here, and is halted as that turn ends.
fn halt_discarded(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if let Some(instance) = world.get_mut::<Agent>(entity).and_then(|mut agent| agent.instance.take()) {
        world.commands().queue(move |world: &mut World| halt(world, entity, instance));
    }
}

fn halt(world: &mut World, entity: Entity, mut instance: Instance<Bevy>) {
    let before = Progress::of(&instance);
    instance.halt(world, handle_of(entity));
    before.news(entity, &instance).trigger(world);
}

/// How far an instance had got before a turn.
struct Progress {
    ticks: u64,
    emitted: usize,
    status: Status,
}

/// The events of one turn.
struct News {
    emitted: Vec<Emitted>,
    finished: Option<Finished>,
}

impl Progress {
    #[inline]
    fn of(instance: &Instance<Bevy>) -> Self {
        Self { ticks: instance.ticks(), emitted: instance.emitted().count(), status: instance.status() }
    }

    #[inline]
    fn news(&self, entity: Entity, instance: &Instance<Bevy>) -> News {
        // A tick empties the list, whereas the clean-ups of a halt or a reload add to it.
        let heard: usize = if instance.ticks() == self.ticks { self.emitted } else { 0 };
        let emitted = instance.emitted().skip(heard);
        let emitted =
            emitted.map(|(name, payload)| Emitted { entity, name: name.to_owned(), payload: payload.cloned() });
        let status: Status = instance.status();
        let finished = (self.status == Status::Running && status != Status::Running).then(|| Finished {
            entity,
            status,
            outcome: instance.outcome().map(str::to_owned),
        });
        News { emitted: emitted.collect(), finished }
    }
}

impl News {
    #[inline]
    fn trigger(self, world: &mut World) {
        if self.emitted.is_empty() && self.finished.is_none() {
            return;
        }
        for event in self.emitted {
            world.trigger(event);
        }
        if let Some(event) = self.finished {
            world.trigger(event);
        }
        world.flush();
    }
}
