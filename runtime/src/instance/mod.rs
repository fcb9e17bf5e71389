//! One agent running one program.

mod restore;
mod save;
#[cfg(test)]
mod tests;

use std::fmt;

pub use restore::RestoreReport;
pub use save::SavedInstance;
use treewright_model::clock::{clock_seconds, clock_units};
use treewright_model::{Entity, Scope, Type, Value};

use crate::error::Error;
use crate::exec::{Context, Tracer, Wake};
use crate::program::{Plan, Program};
use crate::registry::{Game, Status, Typed};
use crate::state::{Group, State};
use crate::trace::{KeyIndex, NodeIndex, Observer};

/// One agent's run of a [`Program`]. A clone is a snapshot, which stays in the same [`Group`].
pub struct Instance<G: Game> {
    program: Program<G>,
    state: State,
}

/// Names a key: a `&str` as [`Program::key`] takes it, or the [`KeyIndex`] that it gives.
pub trait Key: sealed::Key {}

impl<K: sealed::Key> Key for K {}

mod sealed {
    use super::{Error, KeyIndex};
    use crate::program::Outline;

    pub trait Key {
        fn find(&self, outline: &Outline) -> Result<KeyIndex, Error>;
    }

    impl Key for &str {
        fn find(&self, outline: &Outline) -> Result<KeyIndex, Error> {
            outline.find_key(self).ok_or_else(|| Error::UnknownKey((*self).to_owned()))
        }
    }

    impl Key for KeyIndex {
        fn find(&self, outline: &Outline) -> Result<KeyIndex, Error> {
            let exists: bool = (self.0 as usize) < outline.keys().len();
            exists.then_some(*self).ok_or_else(|| Error::UnknownKey(format!("number {}", self.0)))
        }
    }
}

impl<G: Game> Instance<G> {
    /// An instance that has yet to start. Its random choices follow from `seed`.
    pub fn new(program: &Program<G>, seed: u64) -> Self {
        Self { program: program.clone(), state: State::new(&program.0.plan, seed) }
    }

    /// What it runs.
    pub fn program(&self) -> &Program<G> {
        &self.program
    }

    fn plan(&self) -> &Plan {
        &self.program.0.plan
    }

    /// Advances the clock by `dt`, the seconds since the previous tick, and gives the tree its turn.
    ///
    /// A tree that has finished keeps its result until [`restart`](Self::restart).
    #[inline(always)]
    pub fn tick(&mut self, world: &mut G::World<'_>, agent: Entity, dt: f64) -> Status {
        let elapsed: u64 = self.advance(dt);
        Context::new(&self.program.0, &mut self.state, (world, agent), elapsed, None).tick()
    }

    /// A [`tick`](Self::tick) that tells `observer` all that happens in it.
    pub fn tick_observed(
        &mut self,
        world: &mut G::World<'_>,
        agent: Entity,
        dt: f64,
        observer: &mut dyn Observer,
    ) -> Status {
        let elapsed: u64 = self.advance(dt);
        Context::new(&self.program.0, &mut self.state, (world, agent), elapsed, Some(&mut Tracer::new(observer))).tick()
    }

    #[inline]
    fn advance(&mut self, dt: f64) -> u64 {
        let elapsed: u64 = clock_units(dt);
        self.state.now = self.state.now.saturating_add(elapsed);
        self.state.tick = self.state.tick.wrapping_add(1);
        elapsed
    }

    /// Halts whatever is running, as when the agent dies. Dropping an instance halts nothing.
    ///
    /// Another tick would start at the root, with the keys and all that the tree remembers as they are.
    pub fn halt(&mut self, world: &mut G::World<'_>, agent: Entity) {
        Context::new(&self.program.0, &mut self.state, (world, agent), 0, None).halt_tree();
    }

    /// Halts whatever is running, and has the next tick start afresh.
    ///
    /// `Once`, `Cooldown` and latched events forget, and local keys that are not `external` go back to their defaults.
    pub fn restart(&mut self, world: &mut G::World<'_>, agent: Entity) {
        self.halt(world, agent);
        self.state.words.fill(0);
        for mailbox in self.state.annex.iter_mut().flat_map(|annex| &mut annex.mailboxes) {
            (mailbox.delivered_in, mailbox.payload) = (0, None);
        }
        for (key, slot) in self.program.0.plan.outline.keys().iter().zip((0..).map(KeyIndex)) {
            if key.declaration.scope == Scope::Local && !key.declaration.external {
                self.state.write(slot, key.initial.clone());
            }
        }
    }

    /// What the last tick returned; [`Status::Running`] before the first.
    pub fn status(&self) -> Status {
        self.state.root.status()
    }

    /// The sum of every tick's `dt`.
    pub fn seconds(&self) -> f64 {
        clock_seconds(self.state.now)
    }

    /// How many ticks it has had.
    pub fn ticks(&self) -> u64 {
        self.state.tick
    }

    /// The running nodes, parents before children.
    pub fn running_nodes(&self) -> Vec<NodeIndex> {
        self.state.running_nodes(self.plan())
    }

    /// When the instance next needs a tick, so that a waiting agent can sleep.
    ///
    /// Ask again, or just tick, after setting a key, posting an event or changing its group's keys.
    pub fn next_wake(&self) -> Wake {
        Wake::of(self.plan(), &self.state)
    }

    /// A key's value; `None` if it is unset, unknown or of another type.
    pub fn get<T: Typed>(&self, key: impl Key) -> Option<T> {
        let key: KeyIndex = key.find(&self.plan().outline).ok()?;
        match self.state.membership().and_then(|membership| membership.current(key)) {
            Some(shared) => T::from_value(&shared?),
            None => T::from_value(self.state.value(key)?),
        }
    }

    /// Sets a key. Fails if the tree has no such key, or if the value does not fit it.
    pub fn set(&mut self, key: impl Key, value: impl Typed) -> Result<(), Error> {
        let key: KeyIndex = key.find(&self.plan().outline)?;
        let slot = self.plan().outline.key(key);
        let value: Value = Error::admit(&slot.name, &slot.declaration.value_type, value.into_value())?;
        self.state.write(key, Some(value));
        Ok(())
    }

    /// Unsets a key. Fails if the tree has no such key.
    pub fn clear(&mut self, key: impl Key) -> Result<(), Error> {
        self.state.write(key.find(&self.plan().outline)?, None);
        Ok(())
    }

    /// Posts an event for the next tick. Several of one name are delivered one a tick, in order.
    ///
    /// Fails if the payload is not of the type that the event was declared with.
    pub fn post(&mut self, event: &str, payload: Option<Value>) -> Result<(), Error> {
        let plan: &Plan = &self.program.0.plan;
        let declared = plan.outline.sources().catalog.events.get(event).and_then(|event| event.payload.as_ref());
        let payload_type: &Type = declared.map_or(&Type::Any, |payload| &payload.value_type);
        let payload: Option<Value> = payload.map(|payload| Error::admit(event, payload_type, payload)).transpose()?;
        self.state.open_mailbox(plan, event).post(payload);
        Ok(())
    }

    /// The events that `Emit` nodes sent in the last tick, with their payloads.
    pub fn emitted(&self) -> impl Iterator<Item = (&str, Option<&Value>)> {
        self.state.annex.iter().flat_map(|annex| &annex.emitted).map(|(event, payload)| (&**event, payload.as_ref()))
    }

    /// Shares the tree's keys of `group` scope with the group's other members, leaving any earlier group.
    ///
    /// A key that the group already has keeps the group's value. Fails if the group holds it as another type.
    pub fn join(&mut self, group: &Group) -> Result<(), Error> {
        self.state.join(&self.program.0.plan, group)
    }
}

impl<G: Game> Clone for Instance<G> {
    fn clone(&self) -> Self {
        Self { program: self.program.clone(), state: self.state.clone() }
    }
}

impl<G: Game> fmt::Debug for Instance<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Instance")
            .field("tree", &self.program.path())
            .field("status", &self.status())
            .finish_non_exhaustive()
    }
}
