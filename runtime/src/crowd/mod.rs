//! Many agents, ticked in one call.

mod parallel;
mod seat;

use std::fmt;

use seat::{Alarm, Seat, Time};
use treewright_model::Entity;
use treewright_model::clock::clock_units;

use crate::game::Game;
use crate::instance::Instance;
use crate::panics::DeferredPanic;

/// Names an agent of a [`Crowd`]. Once the agent is removed, it names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId {
    index: u32,
    generation: u32,
}

/// Holds agents, which may run different trees, and ticks those that have something to do.
///
/// The result is that of ticking every agent on every frame, in the order of their ids. An agent that only waits sleeps
/// until its time has come, its group changes, or the game takes it with [`get_mut`](Self::get_mut).
///
/// ```
/// # use treewright_runtime::*;
/// # struct Quiet;
/// # impl Game for Quiet { type World<'w> = (); }
/// let tree = r#"{ "format": 1, "root": { "type": "WaitForEvent", "params": { "event": "alarm" } } }"#;
/// let program = Library::from_files([("t.tree.json", tree)]).compile(&Registry::<Quiet>::new(), "t.tree.json")?;
/// let mut guards = Crowd::new();
/// let ids: Vec<AgentId> = (0..1000).map(|n| guards.add(Instance::new(&program, n), Entity(n))).collect();
/// guards.tick(&mut (), 0.1);
///
/// guards.get_mut(ids[7]).unwrap().post("alarm", None)?;
/// guards.tick(&mut (), 0.1);
/// let turns: Vec<_> = guards.ticked().map(|(id, guard)| (id, guard.status())).collect();
/// assert_eq!(turns, [(ids[7], Status::Success)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Crowd<G: Game> {
    time: Time,
    /// One of each for each place.
    alarms: Vec<Alarm>,
    seats: Vec<Seat<G>>,
    vacant: Vec<u32>,
    ticked: Vec<AgentId>,
}

impl<G: Game> Default for Crowd<G> {
    fn default() -> Self {
        Self { time: Time::default(), alarms: Vec::new(), seats: Vec::new(), vacant: Vec::new(), ticked: Vec::new() }
    }
}

impl<G: Game> Crowd<G> {
    /// A crowd with no agents.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes in an agent, whose nodes will see `entity`. It may get the place of one that was removed.
    pub fn add(&mut self, instance: Instance<G>, entity: Entity) -> AgentId {
        let seat =
            |generation: u32| Seat { instance: Some(instance), entity, generation, is_touched: false, time: self.time };
        let Some(index) = self.vacant.pop() else {
            self.seats.push(seat(0));
            self.alarms.push(Alarm::AWAKE);
            return AgentId { index: self.seats.len() as u32 - 1, generation: 0 };
        };
        let generation: u32 = self.seats[index as usize].generation;
        (self.seats[index as usize], self.alarms[index as usize]) = (seat(generation), Alarm::AWAKE);
        AgentId { index, generation }
    }

    /// Gives an agent back, still running. [`halt`](Instance::halt) it if it has died.
    pub fn remove(&mut self, id: AgentId) -> Option<Instance<G>> {
        self.get(id)?;
        let seat: &mut Seat<G> = &mut self.seats[id.index as usize];
        seat.generation = seat.generation.wrapping_add(1);
        self.alarms[id.index as usize] = Alarm::NEVER;
        self.vacant.push(id.index);
        seat.instance.take()
    }

    /// An agent to read or save, which goes on sleeping. Its clock is brought up to date, hence the `&mut`.
    pub fn get(&mut self, id: AgentId) -> Option<&Instance<G>> {
        Some(
            self.seats
                .get_mut(id.index as usize)
                .filter(|seat| seat.generation == id.generation)?
                .catch_up(self.time)?,
        )
    }

    /// An agent to set keys of, post to, reload or roll back. It has a turn in the next frame.
    #[inline]
    pub fn get_mut(&mut self, id: AgentId) -> Option<&mut Instance<G>> {
        let seat = self
            .seats
            .get_mut(id.index as usize)
            .filter(|seat| seat.generation == id.generation && seat.instance.is_some())?;
        (seat.is_touched, self.alarms[id.index as usize]) = (true, Alarm::AWAKE);
        seat.catch_up(self.time)
    }

    /// Every agent in order, as [`get`](Self::get) gives it.
    pub fn agents(&mut self) -> impl Iterator<Item = (AgentId, &Instance<G>)> {
        let time: Time = self.time;
        let seats = self.seats.iter_mut().zip(0..);
        seats.filter_map(move |(seat, index)| {
            Some((AgentId { index, generation: seat.generation }, &*seat.catch_up(time)?))
        })
    }

    /// The agents that had a turn in the last frame, in order. Only these can have emitted an event or finished in it.
    pub fn ticked(&self) -> impl Iterator<Item = (AgentId, &Instance<G>)> {
        self.ticked.iter().filter_map(|id| {
            let seat: &Seat<G> = &self.seats[id.index as usize];
            Some((*id, seat.instance.as_ref().filter(|_| seat.generation == id.generation)?))
        })
    }

    /// How many agents it has.
    pub fn len(&self) -> usize {
        self.seats.len() - self.vacant.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One frame of `dt` seconds.
    ///
    /// # Panics
    /// If the game's own code does. Every agent has its turn first.
    pub fn tick(&mut self, world: &mut G::World<'_>, dt: f64) {
        self.tick_with(dt, |instance, entity| {
            instance.tick(world, entity, dt);
        });
    }

    /// A frame in which the game ticks each agent that is awake itself, once and by `dt`: with a world of its own, say,
    /// or with an observer.
    pub fn tick_with(&mut self, dt: f64, mut tick: impl FnMut(&mut Instance<G>, Entity)) {
        let (frame, mut panic) = (self.begin_frame(dt), DeferredPanic::default());
        for (index, (alarm, seat)) in self.alarms.iter_mut().zip(&mut self.seats).enumerate() {
            if alarm.is_due(frame.1.now) {
                self.ticked.push(AgentId { index: index as u32, generation: seat.generation });
                panic.run(|| seat.take_turn(alarm, frame, &mut tick));
            }
        }
        panic.resume();
    }

    /// Returns the times before and after it.
    fn begin_frame(&mut self, dt: f64) -> (Time, Time) {
        self.ticked.clear();
        let end = Time { now: self.time.now.saturating_add(clock_units(dt)), frame: self.time.frame + 1 };
        (std::mem::replace(&mut self.time, end), end)
    }
}

impl<G: Game> fmt::Debug for Crowd<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd").field("agents", &self.len()).finish_non_exhaustive()
    }
}
