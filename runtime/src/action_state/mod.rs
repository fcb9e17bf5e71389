//! The state of a game's running node, with its type erased.

mod decode;
mod encode;
mod token;

use std::any::{Any, TypeId};
use std::mem::MaybeUninit;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// How to make and load one Rust type of state.
#[derive(Clone, Copy)]
pub(crate) struct StateType {
    pub id: TypeId,
    /// Allocates room for it, and runs none of the game's code.
    pub reserve: fn() -> ActionState,
    /// Reads what [`ActionState::encode`] wrote.
    pub decode: fn(&[u8]) -> Option<ActionState>,
    /// Reads the JSON text that a save of format 1 holds.
    pub from_json: fn(&str) -> Option<ActionState>,
}

impl StateType {
    pub fn of<S: Clone + Serialize + DeserializeOwned + Send + Sync + 'static>() -> Self {
        Self {
            id: TypeId::of::<S>(),
            reserve: || ActionState(Box::<Held<S>>::new_uninit()),
            decode: |bytes| Some(ActionState(Box::new(Held(decode::decode::<S>(bytes).ok()?)))),
            from_json: |text| Some(ActionState(Box::new(Held(serde_json::from_str::<S>(text).ok()?)))),
        }
    }
}

/// One node's state, or room for it. It is allocated with the agent and used again by each start.
pub(crate) struct ActionState(Box<dyn ErasedState>);

impl ActionState {
    /// Puts `state` into the room that `cell` has for its type.
    pub fn store<S: Clone + Serialize + Send + Sync + 'static>(cell: &mut Option<Self>, state: S) {
        if let Some(held) = cell.as_mut().and_then(Self::downcast_mut) {
            *held = state;
            return;
        }
        let room = cell.take().and_then(|room| (room.0 as Box<dyn Any>).downcast::<MaybeUninit<Held<S>>>().ok());
        let held: Box<Held<S>> = Box::write(room.unwrap_or_else(Box::new_uninit), Held(state));
        *cell = Some(Self(held));
    }

    #[inline]
    pub fn downcast_mut<S: 'static>(&mut self) -> Option<&mut S> {
        (&mut *self.0 as &mut dyn Any).downcast_mut().map(|Held(state)| state)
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

/// Makes `cell` a copy of `source`, in the room that it has.
pub(crate) fn copy_cell(cell: &mut Option<ActionState>, source: &Option<ActionState>) {
    if let Some(source) = source {
        source.0.copy_into(cell);
    }
}

trait ErasedState: Any + Send + Sync {
    fn clone_boxed(&self) -> Box<dyn ErasedState>;
    fn copy_into(&self, cell: &mut Option<ActionState>);
    fn encode(&self) -> Option<Vec<u8>>;
}

struct Held<S>(S);

impl<S: Clone + Serialize + Send + Sync + 'static> ErasedState for Held<S> {
    fn clone_boxed(&self) -> Box<dyn ErasedState> {
        Box::new(Self(self.0.clone()))
    }

    fn copy_into(&self, cell: &mut Option<ActionState>) {
        match cell.as_mut().and_then(ActionState::downcast_mut::<S>) {
            Some(state) => state.clone_from(&self.0),
            None => ActionState::store(cell, self.0.clone()),
        }
    }

    fn encode(&self) -> Option<Vec<u8>> {
        encode::encode(&self.0).ok()
    }
}

impl<S: Send + Sync + 'static> ErasedState for MaybeUninit<Held<S>> {
    fn clone_boxed(&self) -> Box<dyn ErasedState> {
        Box::<Held<S>>::new_uninit()
    }

    /// No node is running in the source, so what the copy holds is never read.
    fn copy_into(&self, _: &mut Option<ActionState>) {}

    fn encode(&self) -> Option<Vec<u8>> {
        None
    }
}
