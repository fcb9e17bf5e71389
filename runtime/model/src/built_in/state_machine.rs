//! `StateMachine`: each child is a state, and transitions lead between them.

use super::definition::{Definition, Param};
use crate::flow::{Branch, May};
use crate::{Kind, Role, Type};

pub const STATE_MACHINE: Definition = Definition {
    category: "Flow",
    icon: "flow-arrow",
    help: "Each child is a state, and it starts in the first. A transition halts the state and starts another. When a \
           state ends and no transition answers that, the machine ends with its result.",
    keywords: &["phase", "state", "mode", "stage", "fsm", "transition", "boss"],
    params: || vec![transitions("Transitions from any state. They come before a state's own.")],
    child_settings: || vec![transitions("The ways out of this state. The first that holds is taken.")],
    outlasts_tick: true,
    ..Definition::new(Kind::Composite, flow)
};

fn transitions(help: &str) -> Param {
    Param::new("transitions", Type::list_of(Type::Any), help).role(Role::Transitions).optional()
}

fn flow(branch: &mut dyn Branch) -> May {
    if branch.child_count() == 0 {
        return May::SUCCEED;
    }
    // Any state may start again, the running one too.
    (0..branch.child_count()).fold(May::any_child(branch) | May::RUN, |may, state| may | branch.child_afresh(state))
}
