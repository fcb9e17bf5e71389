//! What the nodes that steer have in common.

use treewright_runtime::Failure;

use crate::game::Cx;
use crate::world::Ship;

/// The agent's ship. The mission's is the player's.
pub fn own_ship<'a>(cx: &'a mut Cx<'_, '_>) -> Result<&'a mut Ship, Failure> {
    cx.world.space.ship_mut(cx.agent).ok_or_else(|| "its ship is gone".into())
}

/// The end of every action that steers. It runs before the next action begins, so it never undoes that one's work.
pub fn stop<S>(cx: &mut Cx<'_, '_>, _state: &mut S) {
    if let Ok(ship) = own_ship(cx) {
        ship.stop();
    }
}
