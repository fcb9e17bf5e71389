//! How each type of node compiles, is saved and lets its agent sleep. One file holds each family.

mod commands;
mod conditions;
mod cooldown;
mod embedded;
mod ending;
mod events;
mod game;
mod gates;
mod if_then_else;
mod loops;
mod ordered;
mod parallel;
pub(crate) mod raw_state;
mod reactive;
mod results;
mod resume;
mod shuffled;
mod state_machine;
mod switch;
mod timers;
mod utility;

use treewright_model::BuiltIn;

use crate::compile::{Bookmarks, Compile};
use crate::plan::Origin;
use crate::save::Persist;
use crate::wake::Sleep;

pub(crate) trait Behaviour: Compile + Persist + Sleep {}

impl<T: Compile + Persist + Sleep> Behaviour for T {}

pub(crate) const BOOKMARKS: Bookmarks = Bookmarks {
    place: |vm, node| resume::place(vm, node, |origin| behaviour(origin)),
    reenter: |vm, node| Ok(resume::reenter(vm, node, |origin| behaviour(origin))),
};

pub(crate) fn behaviour(origin: Origin) -> &'static dyn Behaviour {
    let Origin::BuiltIn(built_in) = origin else { return &game::GameNode };
    match built_in {
        BuiltIn::Sequence => &ordered::Ordered { continues_on: true },
        BuiltIn::Selector => &ordered::Ordered { continues_on: false },
        BuiltIn::ReactiveSequence => &reactive::Reactive { continues_on: true },
        BuiltIn::Priority => &reactive::Reactive { continues_on: false },
        BuiltIn::RandomSequence => &shuffled::Shuffled { continues_on: true },
        BuiltIn::RandomSelector => &shuffled::Shuffled { continues_on: false },
        BuiltIn::Parallel => &parallel::Parallel,
        BuiltIn::IfThenElse => &if_then_else::IfThenElse,
        BuiltIn::Succeed => &results::Constant(true),
        BuiltIn::Fail => &results::Constant(false),
        BuiltIn::Inverter => &results::Remap { on_success: false, on_failure: true },
        BuiltIn::AlwaysSucceed => &results::Remap { on_success: true, on_failure: true },
        BuiltIn::AlwaysFail => &results::Remap { on_success: false, on_failure: false },
        BuiltIn::Repeat => &loops::Loop { continues_on: true, has_items: false },
        BuiltIn::Retry => &loops::Loop { continues_on: false, has_items: false },
        BuiltIn::ForEach => &loops::Loop { continues_on: true, has_items: true },
        BuiltIn::Check => &conditions::Check,
        BuiltIn::WaitUntil => &conditions::WaitUntil,
        BuiltIn::Guard => &conditions::Guard,
        BuiltIn::Wait => &timers::Timer::Wait,
        BuiltIn::RandomWait => &timers::Timer::RandomWait,
        BuiltIn::Delay => &timers::Timer::Delay,
        BuiltIn::Timeout => &timers::Timer::Timeout,
        BuiltIn::Idle => &timers::Idle,
        BuiltIn::Cooldown => &cooldown::Cooldown,
        BuiltIn::Once => &gates::Once,
        BuiltIn::Chance => &gates::Chance,
        BuiltIn::EmbeddedTree => &embedded::Embedded,
        BuiltIn::Set => &commands::SET,
        BuiltIn::Clear => &commands::CLEAR,
        BuiltIn::Log => &commands::LOG,
        BuiltIn::Emit => &commands::EMIT,
        BuiltIn::OnEvent => &events::OnEvent,
        BuiltIn::WaitForEvent => &events::WaitForEvent,
        BuiltIn::Finally => &ending::Finally,
        BuiltIn::End => &ending::End,
        BuiltIn::Switch => &switch::Switch,
        BuiltIn::StateMachine => &state_machine::StateMachine,
        BuiltIn::Utility => &utility::Utility,
        BuiltIn::Resume => &resume::Resume,
        BuiltIn::Limit => &gates::Limit,
        BuiltIn::Reset => &commands::RESET,
    }
}
