//! A fighter on a field: what it perceives, and the leaf bodies that every contender calls.

use serde::Serialize;
use treewright_runtime::Entity;

use crate::measure::{self, DT};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    pub here: [f64; 2],
    pub threat: [f64; 2],
    pub suspicion: f64,
    pub target: Option<Entity>,
    pub health: f64,
    /// The target or the health differs from the last frame's.
    pub has_news: bool,
    /// A checksum of the leaves' calls.
    pub work: u64,
}

pub fn distance(from: [f64; 2], to: [f64; 2]) -> f64 {
    ((from[0] - to[0]) * (from[0] - to[0]) + (from[1] - to[1]) * (from[1] - to[1])).sqrt()
}

impl measure::Body for Body {
    /// The threat comes and goes every 1,024 frames. Its phase is a hash of the agent's number, so that, as in a game,
    /// the processor cannot tell from one agent what the next is doing.
    #[inline]
    fn perceive(&mut self, frame: usize, agent: usize) {
        let mixed: u32 = (agent as u32).wrapping_mul(0x9e37_79b9);
        let time = ((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 12) as usize + frame;
        self.threat = [8.0 + (time % 1024).abs_diff(512) as f64 * 0.125, 4.0];
        let range: f64 = distance(self.here, self.threat);
        self.suspicion = (1.6 - range * 0.025).clamp(0.0, 1.0);
        let seen = ((range < 30.0).then_some(Entity(7)), if time % 1536 < 128 { 20.0 } else { 100.0 });
        self.has_news = seen != (self.target, self.health);
        (self.target, self.health) = seen;
    }
}

/// Those that return a `bool` say whether they have finished.
impl Body {
    /// What a tree keeps in its keys.
    pub fn keys(&self) -> impl Serialize {
        (self.here, self.threat, self.suspicion, self.target, self.health)
    }

    fn note(&mut self, number: u64) {
        self.work = self.work.rotate_left(5) ^ number;
    }

    #[inline(never)]
    pub fn move_to(&mut self, to: [f64; 2], speed: f64) -> bool {
        let (left, step) = (distance(self.here, to), speed * DT);
        let share: f64 = if left <= step { 1.0 } else { step / left };
        self.here = [0, 1].map(|axis| self.here[axis] + (to[axis] - self.here[axis]) * share);
        left <= step
    }

    #[inline(never)]
    pub fn aim(&mut self, at: Entity, rate: f64, progress: &mut f64) -> bool {
        self.note(at.0);
        *progress += rate;
        *progress >= 1.0
    }

    #[inline(never)]
    pub fn animate(&mut self, clip: u32, frames: u32, played: &mut u32) -> bool {
        self.note(clip.into());
        *played += 1;
        *played >= frames
    }

    #[inline(never)]
    pub fn bark(&mut self, line: u32) {
        self.note(100 + u64::from(line));
    }

    #[inline(never)]
    pub fn fire(&mut self, at: Entity, damage: u32) {
        self.note(at.0 + u64::from(damage));
    }

    #[inline(never)]
    pub fn hull_below(&self, share: f64) -> bool {
        self.health < share * 100.0
    }

    #[inline(never)]
    pub fn find_leader(&mut self) -> Entity {
        self.note(200);
        Entity(1)
    }

    /// The body of `Follow` and of `Repair`, which do not finish by themselves.
    #[inline(never)]
    pub fn keep_busy(&mut self, with: Entity) {
        self.note(300 + with.0);
    }
}
