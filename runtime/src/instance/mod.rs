//! One agent running one program.

mod reload;
mod report;
mod restore;
mod save;
mod steered;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

pub use report::RestoreReport;
use treewright_model::clock::{clock_seconds, clock_units};
use treewright_model::{Entity, Scope, Value};

use crate::error::Error;
use crate::game::Game;
use crate::group::Group;
use crate::handle::{EventHandle, Key};
use crate::nodes::behaviour;
use crate::panics::{CatchingObserver, DeferredPanic};
use crate::plan::Plan;
use crate::program::Program;
use crate::state::State;
use crate::status::Status;
use crate::trace::{KeyIndex, NodeIndex, Observer};
use crate::typed::{FromValue, IntoValue};
use crate::vm::{Context, Tracer};
use crate::wake::{Wake, time_to_wake};

/// One agent's run of a [`Program`].
///
/// A clone is a copy that stays in the same [`Group`]. To roll the group back too, take a [`Snapshot`](crate::Snapshot).
///
/// ```
/// # use treewright_runtime::*;
/// # struct Quiet;
/// # impl Game for Quiet { type World<'w> = (); }
/// let tree = r#"{ "format": 1,
///     "blackboard": { "hunger": { "type": "float", "default": 0, "external": true } },
///     "root": { "type": "WaitUntil", "params": { "condition": "hunger > 0.5" } } }"#;
/// let program = Library::from_files([("cat.tree.json", tree)]).compile(&Registry::<Quiet>::new(), "cat.tree.json")?;
///
/// let mut cat = Instance::new(&program, 1);
/// assert_eq!(cat.tick(&mut (), Entity(0), 0.1), Status::Running);
/// cat.set("hunger", 0.9)?;
/// assert_eq!(cat.tick(&mut (), Entity(0), 0.1), Status::Success);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Instance<G: Game> {
    program: Program<G>,
    state: State,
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

    #[inline]
    fn plan(&self) -> &Plan {
        &self.program.0.plan
    }

    /// Advances the clock by `dt`, the seconds since the previous tick, and gives the tree its turn.
    ///
    /// A tree that has finished keeps its result until [`restart`](Self::restart).
    ///
    /// # Panics
    /// If the game's own code does. That node fails and the tick completes first, so the instance stays usable.
    #[inline(always)]
    pub fn tick(&mut self, world: &mut G::World<'_>, agent: Entity, dt: f64) -> Status {
        let elapsed: u64 = self.advance(dt);
        self.program.0.untraced.tick(&mut self.state, world, agent, elapsed)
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
        let (status, panic) = self.run((world, agent), elapsed, Some(observer), |cx| cx.tick());
        panic.resume();
        status
    }

    /// Does `work` in a context. The caller resumes any panic of the game's once the instance is consistent.
    fn run<T>(
        &mut self,
        (world, agent): (&mut G::World<'_>, Entity),
        elapsed: u64,
        observer: Option<&mut dyn Observer>,
        work: impl FnOnce(&mut Context<'_, '_, G>) -> T,
    ) -> (T, DeferredPanic) {
        let mut observer = observer.map(|observer| CatchingObserver { observer, panic: DeferredPanic::default() });
        let mut tracer = observer.as_mut().map(|observer| Tracer::new(observer));
        let tracer = tracer.as_mut().map(|tracer| tracer as _);
        let mut cx = self.program.context(&mut self.state, (world, agent), elapsed, tracer);
        let (result, mut panic) = (work(&mut cx), cx.panic);
        if let Some(observer) = observer {
            panic.keep_first(observer.panic);
        }
        (result, panic)
    }

    /// Advances the clock without a tick, for the time that an agent slept through.
    ///
    /// Timers count these seconds. The next tick's `dt`, which the game's nodes see, does not.
    pub fn skip_time(&mut self, seconds: f64) {
        self.state.now = self.state.now.saturating_add(clock_units(seconds));
    }

    #[inline]
    fn advance(&mut self, dt: f64) -> u64 {
        let elapsed: u64 = clock_units(dt);
        let overflows: bool;
        (self.state.now, overflows) = self.state.now.overflowing_add(elapsed);
        if overflows {
            self.stop_clock();
        }
        self.state.tick = self.state.tick.wrapping_add(1);
        elapsed
    }

    /// Out of line, so that the compiler does not put a conditional move into every tick.
    #[cold]
    #[inline(never)]
    fn stop_clock(&mut self) {
        self.state.now = u64::MAX;
    }

    /// Halts whatever is running, as when the agent dies. Dropping an instance halts nothing.
    ///
    /// Another tick would start at the root, with the keys and all that the tree remembers as they are.
    pub fn halt(&mut self, world: &mut G::World<'_>, agent: Entity) {
        self.halt_with(world, agent, None).resume();
    }

    /// A [`halt`](Self::halt) that tells `observer` all that happens in it.
    pub fn halt_observed(&mut self, world: &mut G::World<'_>, agent: Entity, observer: &mut dyn Observer) {
        self.halt_with(world, agent, Some(observer)).resume();
    }

    fn halt_with(
        &mut self,
        world: &mut G::World<'_>,
        agent: Entity,
        observer: Option<&mut dyn Observer>,
    ) -> DeferredPanic {
        self.run((world, agent), 0, observer, halt_everything).1
    }

    /// Halts whatever is running, and has the next tick start afresh.
    ///
    /// `Once`, `Limit`, `Cooldown` and `Resume` forget, all events are cleared, and local keys that are not `external`
    /// go back to their defaults.
    pub fn restart(&mut self, world: &mut G::World<'_>, agent: Entity) {
        self.restart_with(world, agent, None);
    }

    /// A [`restart`](Self::restart) that tells `observer` all that happens in it.
    pub fn restart_observed(&mut self, world: &mut G::World<'_>, agent: Entity, observer: &mut dyn Observer) {
        self.restart_with(world, agent, Some(observer));
    }

    fn restart_with(&mut self, world: &mut G::World<'_>, agent: Entity, observer: Option<&mut dyn Observer>) {
        let outline = self.plan().outline.clone();
        let ((), panic) = self.run((world, agent), 0, observer, |cx| {
            halt_everything(cx);
            for (slot, key) in (0..).map(KeyIndex).zip(outline.keys()) {
                if key.declaration.scope == Scope::Local && !key.declaration.external {
                    cx.vm.reset_key(None, slot);
                }
            }
        });
        self.state.words[..self.program.0.plan.node_words].fill(0);
        if let Some(cold) = &mut self.state.cold {
            cold.bookmarks = None;
        }
        if let Some(events) = self.state.cold.as_mut().and_then(|cold| cold.events.as_mut()) {
            events.clear();
        }
        panic.resume();
    }

    /// The name that the `End` which finished the tree gave to this ending.
    pub fn outcome(&self) -> Option<&str> {
        self.state.cold.as_ref()?.outcome.as_deref()
    }

    /// What the last tick returned; [`Status::Running`] before the first.
    pub fn status(&self) -> Status {
        self.state.root.status()
    }

    /// The sum of every tick's `dt` and of the time skipped.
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
        if self.status() == Status::Running { Wake::after(self.time_to_wake()) } else { Wake::OnInput }
    }

    /// In clock units.
    #[doc(hidden)]
    pub fn time_to_wake(&self) -> u64 {
        time_to_wake(self.plan(), &self.state, |origin| behaviour(origin))
    }

    /// Counts ticks in which nothing would have happened, which took `elapsed` clock units in all.
    #[doc(hidden)]
    pub fn skip_ticks(&mut self, ticks: u64, elapsed: u64) {
        self.state.now = self.state.now.saturating_add(elapsed);
        self.state.tick = self.state.tick.wrapping_add(ticks);
        if let Some(cold) = &mut self.state.cold {
            cold.emitted.clear();
        }
    }

    /// A key's value; `None` if it is unset, unknown or of another type.
    pub fn get<T: FromValue>(&self, key: impl Key) -> Option<T> {
        let key: KeyIndex = key.find(&self.plan().outline).ok()?;
        match self.state.membership().and_then(|membership| membership.current(key)) {
            Some(shared) => T::from_optional(shared.as_ref()),
            None => T::from_optional(self.state.value(self.plan(), key).as_deref()),
        }
    }

    /// Every key, by the name that finds it, with its value unless it is unset. Those of embedded trees are included.
    pub fn keys(&self) -> impl Iterator<Item = (String, Option<Value>)> {
        let outline = &self.plan().outline;
        (0..outline.keys().len() as u32).map(KeyIndex).map(|key| (outline.key_address(key), self.get(key)))
    }

    /// Sets a key. Fails if the tree has no such key, or if the value does not fit it.
    #[inline(always)]
    pub fn set(&mut self, key: impl Key, value: impl IntoValue) -> Result<(), Error> {
        let key: KeyIndex = key.find(&self.plan().outline)?;
        if self.set_plain(key, &value) { Ok(()) } else { self.set_checked(key, value) }
    }

    /// The quick part of `set`. False, with nothing written, if the value needs converting or the key is watched.
    #[doc(hidden)]
    #[inline(always)]
    pub fn set_plain(&mut self, key: KeyIndex, value: &impl IntoValue) -> bool {
        value.optional_slot_bits().and_then(|bits| self.state.write_plain(&self.program.0.plan, key, bits)).is_some()
    }

    #[inline(never)]
    fn set_checked(&mut self, key: KeyIndex, value: impl IntoValue) -> Result<(), Error> {
        let (plan, value): (&Plan, Option<Value>) = (&self.program.0.plan, value.into_optional());
        let bits = value.as_ref().and_then(|value| plan.slot(key).encode(value));
        if bits.and_then(|bits| self.state.write_plain(plan, key, bits)).is_none() {
            let declared = plan.outline.key(key);
            self.state.write(plan, key, Error::admit(&declared.name, &declared.declaration.value_type, value)?);
        }
        Ok(())
    }

    /// Unsets a key. Fails if the tree has no such key.
    #[inline]
    pub fn clear(&mut self, key: impl Key) -> Result<(), Error> {
        self.set(key, None::<Value>)
    }

    /// Posts an event for the next tick. Several of one name are delivered one a tick, in order.
    ///
    /// Fails if the payload is not of the type that the event was declared with, or if
    /// [`MAX_WAITING_EVENTS`](crate::MAX_WAITING_EVENTS) of the name are waiting.
    pub fn post(&mut self, event: &str, payload: Option<Value>) -> Result<(), Error> {
        self.state.events_mut().post(&self.program.0.plan, event, None, payload)
    }

    /// A [`post`](Self::post) that also fails if the game does not declare the event and no node listens for it.
    pub fn post_by_handle(&mut self, event: &EventHandle, payload: Option<Value>) -> Result<(), Error> {
        let plan = &self.program.0.plan;
        let number = event.find(&plan.outline, |name| plan.events.get(name).copied())?;
        self.state.events_mut().post(plan, event.name(), number, payload)
    }

    /// The events that `Emit` nodes sent in the last tick, with their payloads.
    pub fn emitted(&self) -> impl Iterator<Item = (&str, Option<&Value>)> {
        self.state.cold.iter().flat_map(|cold| &cold.emitted).map(|(event, payload)| (&**event, payload.as_ref()))
    }

    /// Shares the tree's keys of `group` scope with the group's other members, leaving any earlier group.
    ///
    /// A key that the group already has keeps the group's value. Fails if the group holds it as another type.
    pub fn join(&mut self, group: &Group) -> Result<(), Error> {
        self.state.join(&self.program.0.plan, group)
    }

    /// Leaves its group, if it is in one. Its keys of `group` scope keep their current values, as its own.
    pub fn leave(&mut self) {
        self.state.leave(&self.program.0.plan);
    }

    /// The group that it has joined.
    pub fn group(&self) -> Option<&Group> {
        self.state.membership().map(|membership| &membership.group)
    }
}

/// For bindings, which reach a running node of the game's between its ticks.
#[doc(hidden)]
impl<G: Game> Instance<G> {
    pub fn action_state<S: 'static>(&mut self, node: NodeIndex) -> Option<&mut S> {
        let cell: u32 = self.plan().step(node.0).cell?;
        self.state.cells[cell as usize].as_mut()?.downcast_mut()
    }

    pub fn input_of(&self, node: NodeIndex, position: usize) -> Option<Value> {
        Some(self.state.read(self.plan(), self.plan().bindings_of(node.0).get(position)?)?.into_owned())
    }
}

/// The halt hooks see the group's current values, so that what they write does not undo another member's write.
fn halt_everything<G: Game>(cx: &mut Context<'_, '_, G>) {
    cx.vm.sync_group();
    cx.halt_tree();
}

impl<G: Game> Clone for Instance<G> {
    fn clone(&self) -> Self {
        Self { program: self.program.clone(), state: self.state.clone() }
    }

    /// Between two agents of one program, this uses the room that is already there.
    fn clone_from(&mut self, source: &Self) {
        if Arc::ptr_eq(&self.program.0, &source.program.0) {
            self.state.copy_from(&source.state);
        } else {
            *self = source.clone();
        }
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
