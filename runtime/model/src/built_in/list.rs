//! The list of built-in node types.

macro_rules! built_ins {
    ($($name:ident,)*) => {
        /// A node type of the runtime itself. Match it with no wildcard arm wherever each one must be considered.
        ///
        /// A game's type may have the name of a later built-in, so ask the catalog which one a node is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum BuiltIn {
            $($name,)*
        }

        impl BuiltIn {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// Whether no game may use its name. A built-in that came after the first release gives way instead.
            pub fn reserves_name(self) -> bool {
                self <= Self::Emit
            }

            /// The `"type"` that files give it.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($name),)*
                }
            }
        }
    };
}

// New ones go at the end.
built_ins! {
    Sequence,
    Selector,
    ReactiveSequence,
    Priority,
    RandomSequence,
    RandomSelector,
    Parallel,
    IfThenElse,
    Succeed,
    Fail,
    Inverter,
    AlwaysSucceed,
    AlwaysFail,
    Repeat,
    Retry,
    ForEach,
    Check,
    WaitUntil,
    Guard,
    Wait,
    RandomWait,
    Idle,
    Delay,
    Timeout,
    Cooldown,
    Once,
    Chance,
    EmbeddedTree,
    Set,
    Clear,
    Log,
    OnEvent,
    WaitForEvent,
    Emit,
    Finally,
    End,
    Switch,
    StateMachine,
    Utility,
    Resume,
    Limit,
    Reset,
}
