//! One running tree: the mission's, or a ship's.

use treewright_runtime::{Entity, Game, Instance, KeyHandle};

use crate::world::{Ship, Space};

pub struct Agent<G: Game> {
    /// Its ship.
    pub id: Entity,
    pub name: String,
    pub instance: Instance<G>,
    target: KeyHandle,
    target_range: KeyHandle,
    hull_share: KeyHandle,
}

impl<G: Game> Agent<G> {
    pub fn new(id: Entity, name: String, instance: Instance<G>) -> Self {
        let [target, target_range, hull_share] = ["target", "target_range", "hull_share"].map(KeyHandle::new);
        Self { id, name, instance, target, target_range, hull_share }
    }

    /// Keeps the sensor keys in step with the ship. A tree need not have them.
    pub fn sense(&mut self, space: &Space) {
        let ship: Option<&Ship> = space.ship(self.id);
        let range: Option<f64> =
            ship.and_then(|ship| Some(ship.position.distance(space.ship(ship.contact?)?.position)));
        let _ = self.instance.set(&self.target, ship.and_then(|ship| ship.contact));
        let _ = self.instance.set(&self.target_range, range);
        let _ = self.instance.set(&self.hull_share, ship.map(Ship::health));
    }
}
