//! Commands about the arrows of a state diagram.

use treewright_model::Name;

use crate::layout::TransitionId;

#[derive(Clone, Debug, PartialEq)]
pub enum TransitionCommand {
    Select(TransitionId),
    /// Makes a transition, or gives the one that is `moved` new ends. `from` is a state, or its machine for any state.
    Connect {
        from: Name,
        to: Name,
        moved: Option<TransitionId>,
    },
}
