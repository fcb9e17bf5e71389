//! The agents, in order of creation, and what would wake each.
//!
//! They sleep as those of a `Crowd` do. But an agent leaves its seat while the game is called for it, so that the game
//! can reach all the others, and a handle finds its seat without hashing.

use std::sync::Arc;

use treewright_model::clock::clock_units;
use treewright_runtime::{Entity, Group, Instance};

use crate::call::HostGame;
use crate::error::{Error, Result};
use crate::handles::{AgentId, Table};
use crate::project::Tree;
use crate::runs::NEVER;
use crate::watch::Watch;

#[derive(Clone, Copy, Default)]
struct Time {
    /// In clock units.
    now: u64,
    frame: u64,
}

/// Kept apart from the seat, so that passing over a sleeper reads only this.
struct Alarm {
    at: u64,
    /// A sleeper's group, and how often that had changed when it fell asleep.
    group: Option<(Group, u64)>,
}

impl Alarm {
    const AWAKE: Self = Self { at: 0, group: None };
    const NEVER: Self = Self { at: u64::MAX, group: None };

    #[inline(always)]
    fn is_due(&self, now: u64) -> bool {
        self.at <= now || self.group.as_ref().is_some_and(|(group, seen)| group.change_count() != *seen)
    }
}

pub(crate) struct Agent {
    pub instance: Instance<HostGame>,
    pub watch: Option<Box<Watch>>,
}

/// All that a snapshot copies of a seat, but for the instance.
#[derive(Clone)]
pub(crate) struct Identity {
    /// `NONE` once the agent has been removed.
    pub id: AgentId,
    pub entity: Entity,
    pub tree: Arc<Tree>,
    pub name: Option<Arc<str>>,
    /// Counts the host's agents. The editor knows it by this.
    pub serial: u32,
    pub is_paused: bool,
}

pub(crate) struct Seat {
    pub identity: Identity,
    /// `None` while the game is being called for it. Boxed, so that leaving the seat moves one word.
    pub agent: Option<Box<Agent>>,
    /// The time that the agent has been brought up to.
    time: Time,
    /// The game has changed it since its last tick. One that is told something on every frame is not asked whether it
    /// could sleep.
    is_touched: bool,
}

impl Seat {
    /// The agent, with the frames that it slept through counted.
    #[inline(always)]
    fn catch_up(&mut self, time: Time) -> Option<&mut Agent> {
        let agent: &mut Agent = self.agent.as_mut()?;
        if self.time.frame < time.frame {
            let before: Time = std::mem::replace(&mut self.time, time);
            if !self.identity.is_paused {
                agent.instance.skip_ticks(time.frame - before.frame, time.now - before.now);
            }
        }
        Some(agent)
    }
}

/// An agent that has left its seat for a turn in a frame.
pub(crate) struct Due {
    pub place: usize,
    pub id: AgentId,
    pub entity: Entity,
    pub agent: Box<Agent>,
    pub was_touched: bool,
}

#[derive(Default)]
pub(crate) struct Seats {
    pub places: Table<u32>,
    /// One of each for each place. Those that agents have left are closed up once there are many.
    pub seats: Vec<Seat>,
    alarms: Vec<Alarm>,
    pub serials: u32,
    /// Before and after the current or last frame.
    start: Time,
    end: Time,
    /// The places that the current frame has yet to come to.
    ahead: std::ops::Range<usize>,
}

impl Seats {
    pub fn add(&mut self, instance: Instance<HostGame>, tree: Arc<Tree>, entity: Entity) -> AgentId {
        let id = AgentId(self.places.insert(self.seats.len() as u32));
        self.serials = self.serials.wrapping_add(1);
        let identity = Identity { id, entity, tree, name: None, serial: self.serials, is_paused: false };
        self.push(identity, Box::new(Agent { instance, watch: None }));
        id
    }

    /// Its handle must be in `places`.
    pub fn push(&mut self, identity: Identity, agent: Box<Agent>) {
        if let Some(place) = self.places.get_mut(identity.id.0) {
            *place = self.seats.len() as u32;
        }
        self.alarms.push(if identity.is_paused { Alarm::NEVER } else { Alarm::AWAKE });
        self.seats.push(Seat { identity, agent: Some(agent), time: self.end, is_touched: false });
    }

    pub fn remove(&mut self, place: usize) {
        let seat: &mut Seat = &mut self.seats[place];
        self.places.remove(std::mem::take(&mut seat.identity.id).0);
        (seat.agent, self.alarms[place]) = (None, Alarm::NEVER);
    }

    /// Takes every agent out, and leaves `places` as it is.
    pub fn drain(&mut self) -> impl Iterator<Item = (AgentId, Box<Agent>)> {
        self.alarms.clear();
        self.seats.drain(..).filter_map(|seat| Some((seat.identity.id, seat.agent?)))
    }

    #[inline(always)]
    pub fn place(&self, id: AgentId) -> Result<usize> {
        match self.places.get(id.0) {
            Some(place) => Ok(*place as usize),
            None => Err(Error::Handle("agent")),
        }
    }

    pub fn seat(&mut self, id: AgentId) -> Result<&mut Seat> {
        let place: usize = self.place(id)?;
        Ok(&mut self.seats[place])
    }

    /// Gives the agent a turn in the next frame, or in this one if that has yet to come to it.
    #[inline(always)]
    pub fn wake(&mut self, place: usize) -> &mut Seat {
        let seat: &mut Seat = &mut self.seats[place];
        if !std::mem::replace(&mut seat.is_touched, true) && !seat.identity.is_paused {
            self.alarms[place] = Alarm::AWAKE;
        }
        seat
    }

    /// The agent with its clock up to date, unless it has left its seat.
    pub fn current(&mut self, place: usize) -> Result<&mut Agent> {
        let time: Time = if self.ahead.contains(&place) { self.start } else { self.end };
        self.seats[place].catch_up(time).ok_or(Error::InCallback)
    }

    /// Every agent with its clock up to date. Not for use during a frame.
    pub fn all(&mut self) -> impl Iterator<Item = (&Identity, &mut Agent)> {
        self.seats.iter_mut().filter_map(|seat| {
            seat.catch_up(self.end);
            Some((&seat.identity, seat.agent.as_deref_mut()?))
        })
    }

    pub fn set_paused(&mut self, place: usize, is_paused: bool) {
        // One that has left its seat is up to date.
        let _ = self.current(place);
        self.seats[place].identity.is_paused = is_paused;
        self.alarms[place] = if is_paused { Alarm::NEVER } else { Alarm::AWAKE };
    }

    /// Call it only while every agent is in its seat.
    pub fn close_up_if_sparse(&mut self) {
        if self.places.len() >= self.seats.len() / 4 * 3 {
            return;
        }
        let mut seats = self.seats.iter();
        self.alarms.retain(|_| seats.next().is_some_and(|seat| seat.agent.is_some()));
        self.seats.retain(|seat| seat.agent.is_some());
        for (seat, new) in self.seats.iter().zip(0..) {
            if let Some(place) = self.places.get_mut(seat.identity.id.0) {
                *place = new;
            }
        }
    }

    /// `elapsed` is in clock units. An agent that is added during a frame has its first turn in the next.
    pub fn begin_frame(&mut self, elapsed: u64) {
        // Short of the time of an alarm that never rings.
        let now: u64 = self.end.now.saturating_add(elapsed).min(u64::MAX - 1);
        (self.start, self.end) = (self.end, Time { now, frame: self.end.frame + 1 });
        self.ahead = 0..self.seats.len();
    }

    #[inline(always)]
    pub fn take_next_due(&mut self) -> Option<Due> {
        let (alarms, now) = (&self.alarms, self.end.now);
        let place: usize = self.ahead.find(|place| alarms[*place].is_due(now))?;
        let seat: &mut Seat = &mut self.seats[place];
        seat.catch_up(self.start);
        seat.time = self.end;
        let (Identity { id, entity, .. }, was_touched) = (&seat.identity, std::mem::take(&mut seat.is_touched));
        Some(Due { place, id: *id, entity: *entity, agent: seat.agent.take()?, was_touched })
    }

    /// Seats the agent again after its turn, and sets its alarm. `next_tick` is by the agent's clock.
    #[inline(always)]
    pub fn put_back(&mut self, Due { place, agent, was_touched, .. }: Due, next_tick: u64) {
        let seat: &mut Seat = &mut self.seats[place];
        let Agent { instance, watch } = &**seat.agent.insert(agent);
        // An observed agent stays awake, since its trace has the questions of every tick.
        if was_touched || seat.is_touched || seat.identity.is_paused || watch.is_some() {
            return;
        }
        let changes: Option<u64> = instance.group().map(Group::change_count);
        self.alarms[place] = match time_to_wake(instance, next_tick) {
            0 => Alarm::AWAKE,
            sleep => Alarm { at: self.end.now.saturating_add(sleep), group: instance.group().cloned().zip(changes) },
        };
    }
}

#[inline(always)]
fn time_to_wake(instance: &Instance<HostGame>, next_tick: u64) -> u64 {
    if next_tick == NEVER {
        return instance.time_to_wake();
    }
    match next_tick.saturating_sub(clock_units(instance.seconds())) {
        0 => 0,
        asked => asked.min(instance.time_to_wake()),
    }
}
