//! Lets a prover look at an agent's state inside a tick, and decide what the tick is about to read. Only traced code calls it.

#![allow(missing_docs, reason = "hidden from the documented API")]

use crate::plan::Plan;
use crate::state::State;
use crate::trace::NodeIndex;

/// What a node is about to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// It has not read anything yet, and its words are not set.
    Start,
    /// It has a turn of its own while it is running, or goes on from a `Resume`'s bookmark.
    Resume,
    /// A random order picks its next child.
    NextChild,
}

/// One agent's state, with none of the checks that a game gets.
pub struct RawState<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) state: &'a mut State,
}

pub trait Steering {
    fn steer(&mut self, node: NodeIndex, turn: Turn, state: &mut RawState<'_>);
}
