//! The trait that ties the runtime's types to one game.

/// Names what a game hands to its nodes on each tick. Implement it on an empty marker type.
///
/// The world may borrow: a struct of references or ECS queries that lives for one frame will do.
pub trait Game: Sized + 'static {
    /// What [`Context::world`](crate::Context::world) points to.
    type World<'w>;
}
