//! What the player is pressing, and the scripted pilot that presses it in a headless game.

use super::{Class, GUN_RANGE, PLAYER, Ship, Space, Stage, Vector, map};

/// How far off the nose an enemy may be and still draw the player's shots, as a cosine.
const AIM_ASSIST: f64 = 0.85;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// Where to fly; a length of 1 is full speed.
    pub steer: Vector,
    /// Where to point the ship, if not where it flies.
    pub aim: Option<Vector>,
    pub fire: bool,
    pub skip: bool,
}

impl Controls {
    /// What a fair player would do: fight what is near or in the way, otherwise go to the newest marker.
    pub fn scripted(space: &Space, stage: &Stage) -> Self {
        let Some(mut ship) = space.ship(PLAYER).cloned() else { return Self::default() };
        let enemy: Option<&Ship> = space
            .nearest(ship.position, |other| other.class == Class::Raider)
            .or_else(|| space.nearest_enemy(&ship).filter(|other| other.position.distance(ship.position) < 500.0));
        let marker: Option<Vector> =
            stage.objectives.iter().rev().find_map(|objective| objective.marker.filter(|_| objective.met.is_none()));
        ship.stop();
        if let Some(enemy) = enemy {
            ship.engage(enemy, 220.0);
        } else if let Some(path) = marker.and_then(|to| map::find_path(ship.position, map::nearest_free(to, 40.0))) {
            ship.steer_to(path[0], 0.6);
        }
        let fire = enemy.is_some_and(|enemy| enemy.position.distance(ship.position) < GUN_RANGE);
        Self { steer: ship.helm * (1.0 / ship.class.spec().speed), aim: ship.aim, fire, skip: false }
    }

    /// Flies the player's ship.
    pub fn apply(&self, space: &mut Space) {
        let Some(ship) = space.ship_mut(PLAYER) else { return };
        (ship.helm, ship.aim) = (self.steer.capped(1.0) * ship.class.spec().speed, self.aim);
        if self.fire {
            let ship: Ship = ship.clone();
            let nose = Vector::angled(ship.heading);
            let is_ahead = |other: &Ship| {
                let gap: Vector = other.position - ship.position;
                other.is_enemy_of(&ship) && gap.length() < GUN_RANGE && gap.unit().dot(nose) > AIM_ASSIST
            };
            space.fire(PLAYER, space.nearest(ship.position, is_ahead).map_or(nose, |target| ship.lead(target)));
        }
    }
}
