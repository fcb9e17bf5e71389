//! One ship: what it is, and how it flies.

use std::f64::consts::{PI, TAU};

use serde::{Deserialize, Serialize};
use treewright_runtime::Entity;

use super::{STEP, Vector, map};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Class {
    Player,
    Wingman,
    Flagship,
    Freighter,
    Raider,
    Picket,
}

/// What all ships of a class have in common.
pub struct ShipSpec {
    pub radius: f64,
    pub speed: f64,
    pub hull: f64,
    pub damage: f64,
    /// Seconds between shots.
    pub reload: f64,
    pub sensor_range: f64,
}

impl Class {
    pub const ALL: [Self; 6] =
        [Self::Player, Self::Wingman, Self::Flagship, Self::Freighter, Self::Raider, Self::Picket];

    /// Its name in trees.
    pub fn word(self) -> &'static str {
        match self {
            Self::Player => "player",
            Self::Wingman => "wingman",
            Self::Flagship => "flagship",
            Self::Freighter => "freighter",
            Self::Raider => "raider",
            Self::Picket => "picket",
        }
    }

    pub fn is_pirate(self) -> bool {
        matches!(self, Self::Raider | Self::Picket)
    }

    pub fn spec(self) -> ShipSpec {
        let (radius, speed, hull, damage, reload, sensor_range) = match self {
            Self::Player => (14.0, 260.0, 150.0, 8.0, 0.16, 600.0),
            Self::Wingman => (13.0, 230.0, 70.0, 3.0, 0.5, 330.0),
            Self::Flagship => (62.0, 20.0, 2000.0, 10.0, 0.2, 460.0),
            Self::Freighter => (25.0, 72.0, 110.0, 0.0, 1.0, 0.0),
            Self::Raider => (14.0, 180.0, 56.0, 4.0, 0.6, 500.0),
            Self::Picket => (24.0, 110.0, 170.0, 6.0, 0.55, 340.0),
        };
        ShipSpec { radius, speed, hull, damage, reload, sensor_range }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ship {
    pub id: Entity,
    pub class: Class,
    pub name: String,
    pub position: Vector,
    pub velocity: Vector,
    pub heading: f64,
    pub hull: f64,
    /// The velocity that its pilot wants. It holds until it is changed, so an action that is halted resets it.
    pub helm: Vector,
    /// The direction to face, if not that of the helm.
    pub aim: Option<Vector>,
    /// The enemy that its sensors follow.
    pub contact: Option<Entity>,
    /// Seconds until it can fire again.
    pub reloading: f64,
}

impl Ship {
    const TURN_RATE: f64 = 0.028;

    pub fn new(id: Entity, class: Class, name: &str, position: Vector) -> Self {
        Self {
            id,
            class,
            name: if name.is_empty() { format!("{} {}", class.word(), id.0) } else { name.to_owned() },
            position: map::nearest_free(position, class.spec().radius),
            velocity: Vector::ZERO,
            heading: if class.is_pirate() { PI } else { 0.0 },
            hull: class.spec().hull,
            helm: Vector::ZERO,
            aim: None,
            contact: None,
            reloading: 0.0,
        }
    }

    /// How much of its hull is left, from 0 to 1.
    pub fn health(&self) -> f64 {
        self.hull / self.class.spec().hull
    }

    pub fn is_enemy_of(&self, other: &Ship) -> bool {
        self.class.is_pirate() != other.class.is_pirate()
    }

    /// Heads for a point, and slows down in time to stop there.
    pub fn steer_to(&mut self, point: Vector, throttle: f64) {
        self.helm = ((point - self.position) * 2.0).capped(self.class.spec().speed * throttle);
    }

    pub fn stop(&mut self) {
        (self.helm, self.aim) = (Vector::ZERO, None);
    }

    pub(super) fn fly(&mut self) {
        let spec: ShipSpec = self.class.spec();
        self.velocity += (self.helm.capped(spec.speed) - self.velocity).capped(spec.speed * 3.0 * STEP);
        self.position = map::nearest_free(self.position + self.velocity * STEP, spec.radius);
        self.reloading = (self.reloading - STEP).max(0.0);
        if let Some(wanted) = self.aim.or((self.helm.length() > 15.0).then_some(self.helm)) {
            let turn: f64 = (wanted.angle() - self.heading + PI).rem_euclid(TAU) - PI;
            let limit: f64 = Self::TURN_RATE * spec.speed * STEP;
            self.heading += turn.clamp(-limit, limit);
        }
    }
}
