//! `soldier.tree.json` as a programmer would write it. Times are counted in frames.

#![allow(clippy::unit_arg, reason = "each step is one line")]

use serde::Serialize;
use treewright_runtime::Entity;

use super::body::{Body, distance};
use crate::measure::Contender;

const COVER: [f64; 2] = [-20.0, 5.0];
const RANGE: f64 = 25.0;

#[derive(Clone, Copy, PartialEq, Serialize)]
enum Plan {
    Flee,
    Reload,
    Grenade,
    Shoot,
    Chase,
    Search,
    Patrol,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Soldier {
    plan: Option<Plan>,
    step: u8,
    now: u32,
    plan_began: u32,
    step_began: u32,
    grenade_ready: u32,
    search_ready: u32,
    shots_fired: u32,
    aimed: f64,
    played: u32,
}

impl Soldier {
    fn choose(&self, body: &Body) -> Plan {
        let is_within = |range: f64| body.target.is_some() && distance(body.here, body.threat) < range;
        if body.health < 25.0 && body.suspicion > 0.2 {
            Plan::Flee
        } else if self.shots_fired >= 4 {
            Plan::Reload
        } else if self.now >= self.grenade_ready && is_within(12.0) {
            Plan::Grenade
        } else if is_within(RANGE) {
            Plan::Shoot
        } else if body.target.is_some() {
            Plan::Chase
        } else if body.suspicion > 0.7 && self.now >= self.search_ready {
            Plan::Search
        } else {
            Plan::Patrol
        }
    }

    fn go_to(&mut self, step: u8) {
        (self.step, self.step_began, self.aimed, self.played) = (step, self.now, 0.0, 0);
    }

    /// Follows the best plan until it has to wait. Returns whether it finished.
    fn act(&mut self, body: &mut Body) -> bool {
        let plan: Plan = self.choose(body);
        if self.plan.replace(plan) != Some(plan) {
            self.plan_began = self.now;
            self.go_to(0);
        }
        if plan == Plan::Shoot && (self.now - self.plan_began >= 90 || body.move_to(COVER, 1.5)) {
            return true;
        }
        let target: Entity = body.target.unwrap_or_default();
        loop {
            let waited: u32 = self.now - self.step_began;
            let is_done: bool = match (plan, self.step) {
                (Plan::Flee, 0) => at_once(body.bark(0)),
                (Plan::Flee, 1) => waited >= 30 || body.move_to(COVER, 6.0),
                (Plan::Flee, 2) => body.animate(0, 20, &mut self.played),
                (Plan::Reload, 0) => at_once(body.bark(1)),
                (Plan::Reload, 1) => body.animate(1, 24, &mut self.played),
                (Plan::Reload, 2) => at_once(self.shots_fired = 0),
                (Plan::Grenade, 0) => at_once(body.bark(2)),
                (Plan::Grenade, 1) => body.aim(target, 0.125, &mut self.aimed),
                (Plan::Grenade, 2) => body.animate(2, 10, &mut self.played),
                (Plan::Grenade, 3) => at_once(body.fire(target, 80)),
                (Plan::Grenade, 4) => at_once(self.grenade_ready = self.now + 180),
                (Plan::Shoot, 0) => body.aim(target, 0.25, &mut self.aimed),
                (Plan::Shoot, 1) => at_once(body.fire(target, 10)),
                (Plan::Shoot, 2) => at_once(self.shots_fired += 1),
                (Plan::Shoot, 3) => waited >= 12,
                (Plan::Chase, 0) => waited >= 60 || body.move_to(body.threat, 3.0),
                (Plan::Search, 0) => at_once(body.bark(3)),
                (Plan::Search, 1) => waited >= 48 || body.move_to(body.threat, 8.0),
                (Plan::Search, 2) => body.animate(3, 12, &mut self.played),
                (Plan::Search, 3) => at_once(self.search_ready = self.now + 120),
                (Plan::Patrol, 0) => body.move_to([10.0, 0.0], 5.0),
                (Plan::Patrol, 1 | 5) => waited >= 30,
                (Plan::Patrol, 2) => body.move_to([10.0, 10.0], 5.0),
                (Plan::Patrol, 3) => body.animate(4, 15, &mut self.played),
                (Plan::Patrol, 4) => body.move_to([0.0, 10.0], 5.0),
                _ => return true,
            };
            if !is_done {
                return false;
            }
            self.go_to(if plan == Plan::Shoot { (self.step + 1) % 4 } else { self.step + 1 });
        }
    }
}

/// Marks a step that takes no time.
fn at_once((): ()) -> bool {
    true
}

pub struct ByHand;

impl Contender for ByHand {
    type Agent = Soldier;
    type Body = Body;

    fn spawn(&self) -> Soldier {
        Soldier::default()
    }

    #[inline]
    fn tick(&self, soldier: &mut Soldier, body: &mut Body) {
        soldier.now += 1;
        // As under a `Repeat`, a plan that ends is followed by another at once, but only one round begins in a frame.
        for _ in 0..if soldier.plan.is_some() { 2 } else { 1 } {
            if !soldier.act(body) {
                break;
            }
            soldier.plan = None;
        }
    }
}
