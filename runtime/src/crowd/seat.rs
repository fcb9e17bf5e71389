//! One place in a crowd: its agent, and what would wake that.

use treewright_model::Entity;

use crate::game::Game;
use crate::group::Group;
use crate::instance::Instance;

/// A crowd's clock.
#[derive(Clone, Copy, Default)]
pub(super) struct Time {
    /// In clock units.
    pub now: u64,
    pub frame: u64,
}

/// Kept apart from the agent, so that passing over a sleeper reads only this.
pub(super) struct Alarm {
    /// On the crowd's clock.
    at: u64,
    /// A sleeper's group, and how often that had changed when it fell asleep.
    pub group: Option<(Group, u64)>,
}

impl Alarm {
    pub const AWAKE: Self = Self { at: 0, group: None };
    pub const NEVER: Self = Self { at: u64::MAX, group: None };

    #[inline]
    pub fn is_due(&self, now: u64) -> bool {
        self.at <= now || self.group.as_ref().is_some_and(|(group, seen)| group.change_count() != *seen)
    }
}

pub(super) struct Seat<G: Game> {
    pub instance: Option<Instance<G>>,
    pub entity: Entity,
    /// The game has had the agent in hand since its last tick. One that is told something on every frame never sleeps,
    /// so it is not asked whether it could.
    pub is_touched: bool,
    /// The crowd's time that the agent has been brought up to.
    pub time: Time,
}

impl<G: Game> Seat<G> {
    /// The agent, with the frames that it slept through counted.
    #[inline]
    pub fn catch_up(&mut self, time: Time) -> Option<&mut Instance<G>> {
        let (instance, before) = (self.instance.as_mut()?, std::mem::replace(&mut self.time, time));
        if before.frame != time.frame {
            instance.skip_ticks(time.frame - before.frame, time.now - before.now);
        }
        Some(instance)
    }

    /// Gives the agent the frame from `start` to `end`, and sets its alarm.
    #[inline]
    pub fn take_turn(
        &mut self,
        alarm: &mut Alarm,
        (start, end): (Time, Time),
        tick: impl FnOnce(&mut Instance<G>, Entity),
    ) {
        let (entity, is_touched) = (self.entity, std::mem::take(&mut self.is_touched));
        self.catch_up(start);
        let Some(instance) = &mut self.instance else { return };
        (self.time, *alarm) = (end, Alarm::AWAKE);
        tick(instance, entity);
        if is_touched {
            return;
        }
        let changes: Option<u64> = instance.group().map(Group::change_count);
        if let sleep @ 1.. = instance.time_to_wake() {
            *alarm = Alarm { at: end.now.saturating_add(sleep), group: instance.group().cloned().zip(changes) };
        }
    }
}
