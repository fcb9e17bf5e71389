//! One of the game's node types, and the hooks that it asks for.

use std::ops::BitOr;
use std::sync::Arc;

use treewright_model::{Kind, Name, NodeType, Type};
use treewright_runtime::{Input, Value};

use crate::error::{Error, Result};

/// Counts a host's declarations from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeTypeId(pub u32);

/// Why the game is being called. Each that a type can ask for has the number of its bit in [`Hooks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Hook {
    /// Success or failure ends the run, and no `End` follows.
    Prepare = 1,
    /// Success or failure ends the run in this tick.
    Begin = 2,
    Tick = 4,
    Halt = 8,
    End = 16,
    /// Asks for [`set_saved`](crate::Call::set_saved).
    Save = 32,
    /// A condition is asked, or a command run.
    Run = 128,
    /// A run goes on after a restore or a rollback. Success or failure ends it in its next tick.
    Restore = 256,
    /// A run is thrown away without being halted, by a discard or a rollback.
    Forget = 512,
}

/// The hooks that an action, decorator or composite asks for. An action without `TICK` is latent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hooks(pub u32);

impl Hooks {
    pub const NONE: Self = Self(0);
    pub const PREPARE: Self = Self(Hook::Prepare as u32);
    pub const BEGIN: Self = Self(Hook::Begin as u32);
    pub const TICK: Self = Self(Hook::Tick as u32);
    pub const HALT: Self = Self(Hook::Halt as u32);
    pub const END: Self = Self(Hook::End as u32);
    pub const SAVE: Self = Self(Hook::Save as u32);
    /// Keeps [`Call::state`](crate::Call::state) for a type that has only `TICK`. A run with a ticket always does.
    pub const STATE: Self = Self(64);
    pub(crate) const ALL: Self = Self(127);

    #[inline]
    pub fn has(self, hook: Hook) -> bool {
        self.0 & hook as u32 != 0
    }
}

impl BitOr for Hooks {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The types that can be read without making a [`Value`] first.
#[derive(Clone, Copy)]
pub(crate) enum ReadAs {
    Bool,
    Int,
    Float,
    Vec2,
    Vec3,
    Entity,
    Value,
}

pub(crate) struct Declared {
    pub id: NodeTypeId,
    pub name: Name,
    pub spec: Arc<NodeType>,
    pub hooks: Hooks,
    pub params: Box<[(ReadAs, Input<Value>)]>,
}

impl Declared {
    pub fn new(id: NodeTypeId, name: &str, spec: NodeType, hooks: Hooks) -> Self {
        let read_as = |value_type: &Type| match value_type {
            Type::Bool => ReadAs::Bool,
            Type::Int => ReadAs::Int,
            Type::Float => ReadAs::Float,
            Type::Vec2 => ReadAs::Vec2,
            Type::Vec3 => ReadAs::Vec3,
            Type::Entity => ReadAs::Entity,
            _ => ReadAs::Value,
        };
        let params = spec.params.values().zip(0..);
        let params = params.map(|(param, position)| (read_as(&param.value_type), Input::new(name, position))).collect();
        let hooks: Hooks = match spec.kind {
            Kind::Condition | Kind::Command => Hooks::NONE,
            Kind::Action => hooks,
            Kind::Decorator | Kind::Composite => hooks | Hooks::TICK,
        };
        Self { id, name: name.into(), spec: Arc::new(spec), hooks, params }
    }

    pub fn check_position(&self, position: usize) -> Result<Input<Value>> {
        let missing = || Error::Argument(format!("'{}' has no parameter at position {position}", self.name));
        Ok(self.params.get(position).ok_or_else(missing)?.1)
    }

    pub fn check_output(&self, position: usize) -> Result<()> {
        match self.spec.params.get_index(position) {
            Some((_, param)) if param.output => Ok(()),
            _ => Err(Error::Argument(format!("'{}' has no output at position {position}", self.name))),
        }
    }
}
