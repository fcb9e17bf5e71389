//! The node types that the game offers to designers. `trees/arena.nodes.json` is generated from here.

mod camera;
mod combat;
mod own_ship;
mod sensors;
mod ships;
mod story;
mod types;

use treewright_runtime::{Entity, Registry, Typed};

use crate::game::Arena;

pub fn registry() -> Registry<Arena> {
    let mut registry = Registry::new();
    for declare in [camera::declare, combat::declare, sensors::declare, ships::declare, story::declare] {
        declare(&mut registry);
    }
    let ship = || Some(Entity::value_type());
    registry.event("checkpoint", "From the mission: the game keeps a save to retry from.", None);
    registry.event("flagship_called", "From the mission to its group: the flagship is wanted at the gate.", None);
    registry.event("freighter_lost", "To the mission: this freighter was destroyed.", ship());
    registry.event("freighter_safe", "To the mission: this freighter jumped out.", ship());
    registry.event("hit", "To a ship: it was shot by this enemy.", ship());
    registry.event("player_destroyed", "To the mission: the player's ship was destroyed.", None);
    registry
}
