//! The game's world. It knows nothing of trees or windows, and is plain data, so saving it is trivial.

mod controls;
pub mod map;
mod ship;
mod space;
mod stage;
mod vector;

pub use controls::Controls;
pub use ship::{Class, Ship, ShipSpec};
pub use space::{Flash, GUN_RANGE, PLAYER, Space, SpaceEvent};
pub use stage::{Alert, Camera, Corner, Line, Objective, Stage};
pub use vector::{Vector, vector};

/// The seconds in one step of the game.
pub const STEP: f64 = 1.0 / 60.0;
