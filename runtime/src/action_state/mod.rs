//! The state of a game's running node, with its type erased.

mod decode;
mod encode;
mod token;

use std::any::{Any, TypeId};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// How to make and load one Rust type of state.
#[derive(Clone, Copy)]
pub(crate) struct StateType {
    pub id: TypeId,
    pub create: fn() -> ActionState,
    /// Reads what [`ActionState::encode`] wrote.
    pub decode: fn(&[u8]) -> Option<ActionState>,
    /// Reads the JSON text that a save of format 1 holds.
    pub from_json: fn(&str) -> Option<ActionState>,
}

impl StateType {
    pub fn of<S: Default + Clone + Serialize + DeserializeOwned + Send + Sync + 'static>() -> Self {
        Self {
            id: TypeId::of::<S>(),
            create: || ActionState(Box::new(S::default())),
            decode: |bytes| Some(ActionState(Box::new(decode::decode::<S>(bytes).ok()?))),
            from_json: |text| Some(ActionState(Box::new(serde_json::from_str::<S>(text).ok()?))),
        }
    }
}

/// One node's state. It is allocated once and used again by each later start.
pub(crate) struct ActionState(Box<dyn ErasedState>);

impl ActionState {
    pub fn reset(&mut self) {
        self.0.reset();
    }

    pub fn downcast_mut<S: 'static>(&mut self) -> Option<&mut S> {
        (&mut *self.0 as &mut dyn Any).downcast_mut()
    }

    /// `None` if the state's own `Serialize` fails.
    pub fn encode(&self) -> Option<Vec<u8>> {
        self.0.encode()
    }
}

impl Clone for ActionState {
    fn clone(&self) -> Self {
        Self(self.0.clone_boxed())
    }
}

trait ErasedState: Any + Send + Sync {
    fn reset(&mut self);
    fn clone_boxed(&self) -> Box<dyn ErasedState>;
    fn encode(&self) -> Option<Vec<u8>>;
}

impl<S: Default + Clone + Serialize + Send + Sync + 'static> ErasedState for S {
    fn reset(&mut self) {
        *self = S::default();
    }

    fn clone_boxed(&self) -> Box<dyn ErasedState> {
        Box::new(self.clone())
    }

    fn encode(&self) -> Option<Vec<u8>> {
        encode::encode(self).ok()
    }
}
