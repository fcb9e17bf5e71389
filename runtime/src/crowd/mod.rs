//! Many agents, ticked in one call.

mod parallel;
mod rollback;
mod seat;

use std::fmt;

pub use rollback::CrowdSnapshot;
use rustc_hash::FxHashMap;
use seat::{Alarm, Seat, Time};
use treewright_model::Entity;
use treewright_model::clock::clock_units;

use crate::game::Game;
use crate::instance::Instance;
use crate::panics::DeferredPanic;

/// Holds an agent for each of some entities, and ticks those that have something to do. They may run different trees.
///
/// The result is that of ticking every agent on every frame, in the order in which they came. An agent that only waits
/// sleeps until its time has come, its group changes, or the game takes it with [`get_mut`](Self::get_mut).
///
/// ```
/// # use treewright_runtime::*;
/// # struct Quiet;
/// # impl Game for Quiet { type World<'w> = (); }
/// let tree = r#"{ "format": 1, "root": { "type": "WaitForEvent", "params": { "event": "alarm" } } }"#;
/// let program = Library::from_files([("t.tree.json", tree)]).compile(&Registry::<Quiet>::new(), "t.tree.json")?;
/// let mut guards = Crowd::new();
/// for number in 0..1000 {
///     guards.insert(Entity(number), Instance::new(&program, number));
/// }
/// guards.tick(&mut (), 0.1);
///
/// guards.get_mut(Entity(7)).unwrap().post("alarm", None)?;
/// guards.tick(&mut (), 0.1);
/// let turns: Vec<_> = guards.ticked().map(|(entity, guard)| (entity, guard.status())).collect();
/// assert_eq!(turns, [(Entity(7), Status::Success)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Crowd<G: Game> {
    time: Time,
    /// One of each for each place. Those that agents have left are closed up once there are many.
    alarms: Vec<Alarm>,
    seats: Vec<Seat<G>>,
    places: FxHashMap<Entity, usize>,
    ticked: Vec<usize>,
}

impl<G: Game> Default for Crowd<G> {
    fn default() -> Self {
        Self {
            time: Time::default(),
            alarms: Vec::new(),
            seats: Vec::new(),
            places: FxHashMap::default(),
            ticked: Vec::new(),
        }
    }
}

impl<G: Game> Crowd<G> {
    /// A crowd with no agents.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes in the agent of an entity, which comes last. If the entity has one already, the new one takes its place,
    /// and the old one is given back still running.
    pub fn insert(&mut self, entity: Entity, instance: Instance<G>) -> Option<Instance<G>> {
        if let Some(old) = self.get_mut(entity) {
            return Some(std::mem::replace(old, instance));
        }
        self.places.insert(entity, self.seats.len());
        self.seats.push(Seat { instance: Some(instance), entity, is_touched: false, time: self.time });
        self.alarms.push(Alarm::AWAKE);
        None
    }

    /// Gives an agent back, still running. [`halt`](Instance::halt) it if it has died.
    pub fn remove(&mut self, entity: Entity) -> Option<Instance<G>> {
        let place: usize = self.places.remove(&entity)?;
        self.alarms[place] = Alarm::NEVER;
        self.seats[place].catch_up(self.time);
        self.seats[place].instance.take()
    }

    /// An agent to read or save, which goes on sleeping. Its clock is brought up to date, hence the `&mut`.
    pub fn get(&mut self, entity: Entity) -> Option<&Instance<G>> {
        Some(self.seats[*self.places.get(&entity)?].catch_up(self.time)?)
    }

    /// An agent to set keys of, post to or reload. It has a turn in the next frame.
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Option<&mut Instance<G>> {
        let place: usize = *self.places.get(&entity)?;
        (self.seats[place].is_touched, self.alarms[place]) = (true, Alarm::AWAKE);
        self.seats[place].catch_up(self.time)
    }

    /// Every agent in order, as [`get`](Self::get) gives it. Saved and inserted in this order, they go on alike.
    pub fn agents(&mut self) -> impl Iterator<Item = (Entity, &Instance<G>)> {
        let time: Time = self.time;
        self.seats.iter_mut().filter_map(move |seat| Some((seat.entity, &*seat.catch_up(time)?)))
    }

    /// The agents that had a turn in the last frame, in order. Only these can have emitted an event or finished in it.
    pub fn ticked(&self) -> impl Iterator<Item = (Entity, &Instance<G>)> {
        self.ticked
            .iter()
            .map(|place| &self.seats[*place])
            .filter_map(|seat| Some((seat.entity, seat.instance.as_ref()?)))
    }

    /// How many agents it has.
    pub fn len(&self) -> usize {
        self.places.len()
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
                self.ticked.push(index);
                panic.run(|| seat.take_turn(alarm, frame, &mut tick));
            }
        }
        panic.resume();
    }

    fn close_up(&mut self) {
        let mut seats = self.seats.iter();
        self.alarms.retain(|_| seats.next().is_some_and(|seat| seat.instance.is_some()));
        self.seats.retain(|seat| seat.instance.is_some());
        self.places.clear();
        self.places.extend(self.seats.iter().map(|seat| seat.entity).zip(0..));
    }

    /// Returns the times before and after it.
    fn begin_frame(&mut self, dt: f64) -> (Time, Time) {
        self.ticked.clear();
        if self.len() < self.seats.len() / 4 * 3 {
            self.close_up();
        }
        let end = Time { now: self.time.now.saturating_add(clock_units(dt)), frame: self.time.frame + 1 };
        (std::mem::replace(&mut self.time, end), end)
    }
}

impl<G: Game> fmt::Debug for Crowd<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd").field("agents", &self.len()).finish_non_exhaustive()
    }
}
