//! What a node does, as the compiler and the engine tell nodes apart.

use treewright_model::{Kind, NodeType};

/// A pair of mirrored nodes is one variant: `goes_on` is the child's result that makes it go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Behaviour {
    /// `Sequence` and `Selector`.
    Ordered {
        goes_on: bool,
    },
    /// `ReactiveSequence` and `Priority`.
    Reactive {
        goes_on: bool,
    },
    /// `RandomSequence` and `RandomSelector`.
    Shuffled {
        goes_on: bool,
    },
    Parallel,
    IfThenElse,
    /// `Inverter`, `AlwaysSucceed` and `AlwaysFail`.
    Remap {
        on_success: bool,
        on_failure: bool,
    },
    /// `Repeat` and `Retry`.
    Loop {
        goes_on: bool,
    },
    ForEach,
    Guard,
    Timeout,
    Delay,
    Cooldown,
    Once,
    Chance,
    Embedded,
    Wait,
    RandomWait,
    Check,
    WaitUntil,
    Set,
    Clear,
    OnEvent,
    WaitForEvent,
    Emit,
    Log,
    /// `Succeed` and `Fail`.
    Constant(bool),
    Idle,
    GameCondition,
    GameCommand,
    GameAction,
    /// A game's own decorator or composite.
    GameBranch,
}

impl Behaviour {
    /// The behaviour of a type, and for a built-in the parameters in the order that the engine reads them.
    pub fn of(name: &str, node_type: &NodeType) -> (Self, Option<&'static [&'static str]>) {
        let game: Self = match node_type.kind {
            Kind::Condition => Self::GameCondition,
            Kind::Command => Self::GameCommand,
            Kind::Action => Self::GameAction,
            Kind::Composite | Kind::Decorator => Self::GameBranch,
        };
        let (behaviour, params): (Self, &[&str]) = match name {
            _ if !node_type.is_built_in() => return (game, None),
            "Sequence" => (Self::Ordered { goes_on: true }, &[]),
            "Selector" => (Self::Ordered { goes_on: false }, &[]),
            "ReactiveSequence" => (Self::Reactive { goes_on: true }, &[]),
            "Priority" => (Self::Reactive { goes_on: false }, &[]),
            "RandomSequence" => (Self::Shuffled { goes_on: true }, &[]),
            "RandomSelector" => (Self::Shuffled { goes_on: false }, &[]),
            "Parallel" => (Self::Parallel, &["successes", "failures"]),
            "IfThenElse" => (Self::IfThenElse, &[]),
            "Inverter" => (Self::Remap { on_success: false, on_failure: true }, &[]),
            "AlwaysSucceed" => (Self::Remap { on_success: true, on_failure: true }, &[]),
            "AlwaysFail" => (Self::Remap { on_success: false, on_failure: false }, &[]),
            "Repeat" => (Self::Loop { goes_on: true }, &["count"]),
            "Retry" => (Self::Loop { goes_on: false }, &["attempts"]),
            "ForEach" => (Self::ForEach, &["list", "item"]),
            "Guard" => (Self::Guard, &["condition"]),
            "Timeout" => (Self::Timeout, &["seconds"]),
            "Delay" => (Self::Delay, &["seconds"]),
            "Cooldown" => (Self::Cooldown, &["seconds"]),
            "Once" => (Self::Once, &[]),
            "Chance" => (Self::Chance, &["probability"]),
            "EmbeddedTree" => (Self::Embedded, &[]),
            "Wait" => (Self::Wait, &["seconds"]),
            "RandomWait" => (Self::RandomWait, &["min", "max"]),
            "Check" => (Self::Check, &["condition"]),
            "WaitUntil" => (Self::WaitUntil, &["condition"]),
            "Set" => (Self::Set, &["key", "value"]),
            "Clear" => (Self::Clear, &["key"]),
            "OnEvent" => (Self::OnEvent, &["event", "payload"]),
            "WaitForEvent" => (Self::WaitForEvent, &["event", "payload", "latched"]),
            "Emit" => (Self::Emit, &["event", "payload"]),
            "Log" => (Self::Log, &["message"]),
            "Succeed" => (Self::Constant(true), &[]),
            "Fail" => (Self::Constant(false), &[]),
            "Idle" => (Self::Idle, &[]),
            _ => return (game, None),
        };
        (behaviour, Some(params))
    }

    pub fn is_game(self) -> bool {
        matches!(self, Self::GameCondition | Self::GameCommand | Self::GameAction | Self::GameBranch)
    }

    /// Whether it looks at something on every tick before its running child gets a turn.
    pub fn watches(self) -> bool {
        matches!(self, Self::Reactive { .. } | Self::Guard | Self::Timeout)
    }

    /// Whether several children can be running between ticks, each as a strand of its own.
    pub fn forks(self) -> bool {
        matches!(self, Self::Parallel | Self::GameBranch)
    }

    /// Whether it can be running even though none of its children is.
    pub fn waits(self) -> bool {
        self.forks()
            || matches!(self, Self::Loop { .. } | Self::ForEach | Self::Delay | Self::Wait | Self::RandomWait)
            || matches!(self, Self::WaitUntil | Self::WaitForEvent | Self::Idle | Self::GameAction)
    }
}
