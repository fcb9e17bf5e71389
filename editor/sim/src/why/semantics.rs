//! What an explanation needs to know about each built-in.

use treewright_model::{BuiltIn, NodeType, built_ins};

/// How a node gets to its children.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum ChildOrder {
    /// From the first, each after the one before.
    #[default]
    InTurn,
    Shuffled,
    Concurrent,
    /// The first child decides which other one runs.
    FirstChooses,
    AfterDelay,
    /// While a condition holds.
    Guarded,
    /// One child, by the value of an expression.
    ByCase,
    ByScore,
    /// The first, and then as transitions lead.
    ByTransition,
    /// The first, and then the second however that ends.
    CleanUpLast,
}

/// What decides a node's result, where that is not a child.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Keys,
    Event,
    /// It repeats the result of its first run.
    FirstResult,
    AlwaysFails,
    /// It ends the whole tree.
    EndsTree,
}

#[derive(Clone, Copy, Default)]
pub struct Semantics {
    pub order: ChildOrder,
    pub cause: Option<Cause>,
    /// It tries no further child once one succeeds.
    pub stops_at_success: bool,
    /// After a halt, it goes on from where its branch was.
    pub remembers_place: bool,
}

impl Semantics {
    /// A game's decorator or composite is explained as the built-in that its `simulate_as` names.
    pub fn of(node_type: &NodeType) -> Self {
        let simulated = || built_ins().nodes.get(node_type.simulate_as.as_ref()?)?.built_in;
        let Some(built_in) = node_type.built_in.or_else(simulated) else { return Self::default() };
        let plain = Self { stops_at_success: built_in.continues_on() == Some(false), ..Self::default() };
        let with_order = |order: ChildOrder| Self { order, ..plain };
        let with_cause = |cause: Cause| Self { cause: Some(cause), ..plain };
        match built_in {
            BuiltIn::RandomSequence | BuiltIn::RandomSelector => with_order(ChildOrder::Shuffled),
            BuiltIn::Parallel => with_order(ChildOrder::Concurrent),
            BuiltIn::IfThenElse => with_order(ChildOrder::FirstChooses),
            BuiltIn::Delay => with_order(ChildOrder::AfterDelay),
            BuiltIn::Guard => with_order(ChildOrder::Guarded),
            BuiltIn::Check | BuiltIn::WaitUntil => with_cause(Cause::Keys),
            BuiltIn::OnEvent | BuiltIn::WaitForEvent => with_cause(Cause::Event),
            BuiltIn::Once => with_cause(Cause::FirstResult),
            BuiltIn::Fail => with_cause(Cause::AlwaysFails),
            BuiltIn::End => with_cause(Cause::EndsTree),
            BuiltIn::Switch => with_order(ChildOrder::ByCase),
            BuiltIn::Utility => with_order(ChildOrder::ByScore),
            BuiltIn::StateMachine => with_order(ChildOrder::ByTransition),
            BuiltIn::Finally => with_order(ChildOrder::CleanUpLast),
            BuiltIn::Resume => Self { remembers_place: true, ..plain },
            BuiltIn::Sequence
            | BuiltIn::Selector
            | BuiltIn::ReactiveSequence
            | BuiltIn::Priority
            | BuiltIn::Succeed
            | BuiltIn::Inverter
            | BuiltIn::AlwaysSucceed
            | BuiltIn::AlwaysFail
            | BuiltIn::Repeat
            | BuiltIn::Retry
            | BuiltIn::ForEach
            | BuiltIn::Wait
            | BuiltIn::RandomWait
            | BuiltIn::Idle
            | BuiltIn::Timeout
            | BuiltIn::Cooldown
            | BuiltIn::Chance
            | BuiltIn::EmbeddedTree
            | BuiltIn::Set
            | BuiltIn::Clear
            | BuiltIn::Log
            | BuiltIn::Emit
            | BuiltIn::Limit
            | BuiltIn::Reset => plain,
        }
    }
}
