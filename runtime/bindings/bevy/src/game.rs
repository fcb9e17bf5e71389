//! Bevy's world and entities, as a node's code sees them.

use std::any::type_name;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use treewright_runtime::{self as runtime, Context, Failure, Game};

/// The [`Game`] of every Bevy app. A node's `cx.world` is the app's [`World`].
pub struct Bevy;

impl Game for Bevy {
    type World<'w> = World;
}

/// An entity as keys, parameters and payloads hold it.
pub fn handle_of(entity: Entity) -> runtime::Entity {
    runtime::Entity(entity.to_bits())
}

/// The entity that [`handle_of`] made `handle` from. It may have been despawned since.
pub fn entity_of(handle: runtime::Entity) -> Result<Entity, Failure> {
    Entity::try_from_bits(handle.0).ok_or_else(|| format!("#{} is not an entity", handle.0).into())
}

/// Reaches the components of the agent whose node is being run.
pub trait AgentContext {
    /// Fails if the agent has no such component.
    fn component<C: Component>(&self) -> Result<&C, Failure>;

    /// Fails if the agent has no such component.
    fn component_mut<C: Component<Mutability = Mutable>>(&mut self) -> Result<Mut<'_, C>, Failure>;
}

impl AgentContext for Context<'_, '_, Bevy> {
    fn component<C: Component>(&self) -> Result<&C, Failure> {
        self.world.get(entity_of(self.agent)?).ok_or_else(missing::<C>)
    }

    fn component_mut<C: Component<Mutability = Mutable>>(&mut self) -> Result<Mut<'_, C>, Failure> {
        self.world.get_mut(entity_of(self.agent)?).ok_or_else(missing::<C>)
    }
}

fn missing<C>() -> Failure {
    format!("its agent has no {}", type_name::<C>()).into()
}
