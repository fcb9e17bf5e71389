//! The sample `ai/wingman.tree.json` as a programmer would write it. Nothing reports a threat to its group here.

use treewright_runtime::Entity;

use super::body::Body;
use crate::measure::Contender;

pub enum Wingman {
    Idle,
    Repairing,
    Attacking { progress: f64 },
    Following(Entity),
}

impl Wingman {
    /// Returns whether its task finished.
    fn act(&mut self, body: &mut Body) -> bool {
        if matches!(self, Self::Repairing) || body.hull_below(0.3) {
            *self = Self::Repairing;
            body.keep_busy(Entity(0));
            return !body.hull_below(1.0);
        }
        loop {
            match (&mut *self, body.target) {
                (Self::Attacking { progress }, Some(target)) => return body.aim(target, 0.0625, progress),
                (_, Some(_)) => *self = Self::Attacking { progress: 0.0 },
                (Self::Following(leader), None) => {
                    body.keep_busy(*leader);
                    return false;
                }
                (_, None) => *self = Self::Following(body.find_leader()),
            }
        }
    }
}

pub struct ByHand;

impl Contender for ByHand {
    type Agent = Wingman;
    type Body = Body;

    fn spawn(&self) -> Wingman {
        Wingman::Idle
    }

    #[inline]
    fn tick(&self, wingman: &mut Wingman, body: &mut Body) {
        while wingman.act(body) {
            *wingman = Wingman::Idle;
        }
    }
}
