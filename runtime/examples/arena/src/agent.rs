//! One running tree: the mission's, or a ship's.

use treewright_runtime::{Entity, Game, Instance, KeyHandle};

use crate::world::Space;

pub struct Agent<G: Game> {
    /// Its ship.
    pub id: Entity,
    pub name: String,
    pub instance: Instance<G>,
    target: KeyHandle,
}

impl<G: Game> Agent<G> {
    pub fn new(id: Entity, name: String, instance: Instance<G>) -> Self {
        Self { id, name, instance, target: KeyHandle::new("target") }
    }

    /// Keeps the `target` key in step with the ship's sensors. A tree need not have one.
    pub fn sense(&mut self, space: &Space) {
        let _ = self.instance.set(&self.target, space.ship(self.id).and_then(|ship| ship.contact));
    }
}
