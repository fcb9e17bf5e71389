//! `boss.tree.json`, a `StateMachine` with a `Utility`, as a programmer would write it.

use super::body::{Body, distance};
use crate::measure::Contender;

const MARGIN: f64 = 0.05;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Watch,
    Fight,
    Hurt,
}

#[derive(Default)]
pub struct Boss {
    phase: Option<Phase>,
    attack: Option<usize>,
    aimed: f64,
    played: u32,
}

impl Boss {
    fn choose_attack(&mut self, body: &Body) -> usize {
        let range: f64 = distance(body.here, body.threat);
        let ramp = |low: f64, high: f64| ((range - low) / (high - low)).clamp(0.0, 1.0);
        let scores = [1.0 - ramp(6.0, 16.0), 0.4 * body.suspicion, ramp(18.0, 30.0)];
        let best: usize = (1..3).fold(0, |best, next| if scores[next] > scores[best] { next } else { best });
        match self.attack {
            Some(attack) if scores[attack] > 0.0 && scores[best] <= scores[attack] + MARGIN => attack,
            _ => {
                (self.attack, self.aimed, self.played) = (Some(best), 0.0, 0);
                best
            }
        }
    }

    fn animate(&mut self, body: &mut Body, clip: u32, frames: u32) {
        while body.animate(clip, frames, &mut self.played) {
            self.played = 0;
        }
    }
}

pub struct ByHand;

impl Contender for ByHand {
    type Agent = Boss;
    type Body = Body;

    fn spawn(&self) -> Boss {
        Boss::default()
    }

    #[inline]
    fn tick(&self, boss: &mut Boss, body: &mut Body) {
        let phase: Phase = match boss.phase {
            Some(_) if body.health < 25.0 => Phase::Hurt,
            Some(Phase::Watch | Phase::Fight) if body.target.is_some() => Phase::Fight,
            _ => Phase::Watch,
        };
        if boss.phase != Some(phase) {
            *boss = Boss { phase: Some(phase), ..Boss::default() };
        }
        match phase {
            Phase::Watch => boss.animate(body, 0, 40),
            Phase::Hurt => boss.animate(body, 3, 60),
            Phase::Fight => match boss.choose_attack(body) {
                0 => boss.animate(body, 1, 16),
                2 => boss.animate(body, 2, 30),
                _ => {
                    while body.aim(body.target.unwrap_or_default(), 0.125, &mut boss.aimed) {
                        boss.aimed = 0.0;
                    }
                }
            },
        }
    }
}
