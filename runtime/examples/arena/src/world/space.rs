//! The ships and shots, and the physics that moves them.

use serde::{Deserialize, Serialize};
use treewright_runtime::Entity;

use super::{Class, STEP, Ship, ShipSpec, Vector, map, vector};

/// The player's ship. The mission's tree runs as this agent.
pub const PLAYER: Entity = Entity(1);
/// How far a shot flies.
pub const GUN_RANGE: f64 = 430.0;
const SHOT_SPEED: f64 = 640.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Space {
    pub ships: Vec<Ship>,
    pub shots: Vec<Shot>,
    pub flashes: Vec<Flash>,
    /// Events that have not been posted to the trees yet.
    #[serde(alias = "news")]
    pub events: Vec<SpaceEvent>,
    last_id: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    pub position: Vector,
    pub velocity: Vector,
    pub class: Class,
    shooter: Entity,
    seconds_left: f64,
}

/// A short-lived burst of light.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flash {
    pub position: Vector,
    pub radius: f64,
    pub is_warp: bool,
    /// From 0 to 1.
    pub progress: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SpaceEvent {
    Hit { ship: Entity, by: Entity },
    Destroyed { ship: Entity, class: Class },
    JumpedOut { ship: Entity, class: Class },
}

impl Default for Space {
    fn default() -> Self {
        let player = Ship::new(PLAYER, Class::Player, "Escort One", vector(-1500.0, 900.0));
        Self { ships: vec![player], shots: Vec::new(), flashes: Vec::new(), events: Vec::new(), last_id: PLAYER.0 }
    }
}

impl Space {
    pub fn ship(&self, id: Entity) -> Option<&Ship> {
        self.ships.iter().find(|ship| ship.id == id)
    }

    pub fn ship_mut(&mut self, id: Entity) -> Option<&mut Ship> {
        self.ships.iter_mut().find(|ship| ship.id == id)
    }

    pub fn all(&self, class: Class) -> impl Iterator<Item = &Ship> {
        self.ships.iter().filter(move |ship| ship.class == class)
    }

    pub fn nearest(&self, to: Vector, wanted: impl Fn(&Ship) -> bool) -> Option<&Ship> {
        let distance = |ship: &Ship| ship.position.distance(to);
        self.ships.iter().filter(|ship| wanted(ship)).min_by(|left, right| distance(left).total_cmp(&distance(right)))
    }

    pub fn nearest_enemy(&self, of: &Ship) -> Option<&Ship> {
        self.nearest(of.position, |other| other.is_enemy_of(of))
    }

    pub fn spawn(&mut self, class: Class, name: &str, at: Vector) -> &Ship {
        self.last_id += 1;
        let ship = Ship::new(Entity(self.last_id), class, name, at);
        self.flashes.push(Flash::around(&ship, true));
        self.ships.push_mut(ship)
    }

    pub fn warp(&mut self, id: Entity, to: Vector) {
        let Some(ship) = self.ships.iter_mut().find(|ship| ship.id == id) else { return };
        if ship.position.distance(to) > ship.class.spec().radius * 2.0 {
            (ship.position, ship.velocity) = (map::nearest_free(to, ship.class.spec().radius), Vector::ZERO);
            self.flashes.push(Flash::around(ship, true));
        }
    }

    pub fn jump_out(&mut self, id: Entity) {
        for ship in self.ships.extract_if(.., |ship| ship.id == id) {
            self.flashes.push(Flash::around(&ship, true));
            self.events.push(SpaceEvent::JumpedOut { ship: id, class: ship.class });
        }
    }

    /// Fires if the ship's gun is loaded, and says whether it was.
    pub fn fire(&mut self, shooter: Entity, direction: Vector) -> bool {
        let Some(ship) = self.ship_mut(shooter).filter(|ship| ship.reloading == 0.0) else { return false };
        let (class, direction): (Class, Vector) = (ship.class, Vector::angled(direction.angle()));
        ship.reloading = class.spec().reload;
        let position: Vector = ship.position + direction * class.spec().radius;
        let seconds_left: f64 = GUN_RANGE / SHOT_SPEED;
        self.shots.push(Shot { position, velocity: direction * SHOT_SPEED, class, shooter, seconds_left });
        true
    }

    pub fn step(&mut self) {
        self.keep_apart();
        self.ships.iter_mut().for_each(Ship::fly);
        self.move_shots();
        for ship in self.ships.extract_if(.., |ship| ship.hull <= 0.0) {
            self.flashes.push(Flash::around(&ship, false));
            self.events.push(SpaceEvent::Destroyed { ship: ship.id, class: ship.class });
        }
        for at in 0..self.ships.len() {
            self.ships[at].contact = self.sense(&self.ships[at]);
        }
        self.flashes.retain_mut(|flash| {
            flash.progress += STEP / (0.2 + flash.radius / 150.0);
            flash.progress < 1.0
        });
    }

    /// Sensors hold a contact a little beyond the range at which they find one, so that it does not flicker.
    fn sense(&self, ship: &Ship) -> Option<Entity> {
        let within =
            |other: &Ship, share: f64| ship.position.distance(other.position) < ship.class.spec().sensor_range * share;
        let held: Option<&Ship> = ship.contact.and_then(|id| self.ship(id)).filter(|other| within(other, 1.3));
        held.or_else(|| self.nearest_enemy(ship).filter(|other| within(other, 1.0))).map(|other| other.id)
    }

    /// Of two ships that overlap, the smaller gives way.
    fn keep_apart(&mut self) {
        for at in 0..self.ships.len() {
            let (ship, radius): (&Ship, f64) = (&self.ships[at], self.ships[at].class.spec().radius);
            let mut push = Vector::ZERO;
            for other in self.ships.iter().filter(|other| other.id != ship.id && other.class.spec().radius >= radius) {
                let overlap: f64 = (radius + other.class.spec().radius) * 1.3 - ship.position.distance(other.position);
                push += Vector::angled((ship.position - other.position).angle()) * (overlap.max(0.0) * 0.15);
            }
            self.ships[at].position += push;
        }
    }

    fn move_shots(&mut self) {
        self.shots.retain_mut(|shot| {
            shot.position += shot.velocity * STEP;
            shot.seconds_left -= STEP;
            let victim: Option<&mut Ship> = self.ships.iter_mut().find(|ship| shot.hits(ship));
            let is_spent = victim.is_some() || !map::is_free(shot.position);
            if let Some(ship) = victim {
                ship.hull -= shot.class.spec().damage;
                self.events.push(SpaceEvent::Hit { ship: ship.id, by: shot.shooter });
            }
            if is_spent {
                self.flashes.push(Flash { position: shot.position, radius: 12.0, is_warp: false, progress: 0.0 });
            }
            !is_spent && shot.seconds_left > 0.0
        });
    }
}

impl Ship {
    /// The direction in which a shot would meet `target`, if it kept its course.
    pub fn lead(&self, target: &Ship) -> Vector {
        let flight: f64 = self.position.distance(target.position) / SHOT_SPEED;
        (target.position + target.velocity * flight - self.position).unit()
    }

    /// Closes to `range`, then circles, facing the target.
    pub fn engage(&mut self, target: &Ship, range: f64) {
        let ShipSpec { speed, .. } = self.class.spec();
        let gap: Vector = target.position - self.position;
        let side: f64 = if self.id.0.is_multiple_of(2) { 0.45 } else { -0.45 };
        self.helm =
            gap.unit() * ((gap.length() - range) * 2.0).clamp(-speed, speed) + gap.unit().right() * (speed * side);
        self.aim = Some(self.lead(target));
    }
}

impl Shot {
    fn hits(&self, ship: &Ship) -> bool {
        ship.class.is_pirate() != self.class.is_pirate()
            && ship.position.distance(self.position) < ship.class.spec().radius + 4.0
    }
}

impl Flash {
    fn around(ship: &Ship, is_warp: bool) -> Self {
        Self { position: ship.position, radius: ship.class.spec().radius * 2.0 + 30.0, is_warp, progress: 0.0 }
    }
}
