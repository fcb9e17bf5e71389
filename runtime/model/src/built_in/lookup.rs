//! Finds each built-in's definition, and answers questions from it.

use std::sync::{Arc, LazyLock};

use super::definition::{Definition, Param, Surroundings};
use super::list::BuiltIn;
use super::{
    blackboard, conditions, embedded, ending, events, gates, if_then_else, loops, ordered, parallel, reactive, results,
    shuffled, state_machine, switch, timers, utility,
};
use crate::compact::inserted;
use crate::flow::{Branch, May, constant_condition};
use crate::{Catalog, Json, Kind, Node, NodeType, Type};

/// The built-in node types, as a catalog.
pub fn built_ins() -> &'static Catalog {
    static CATALOG: LazyLock<Catalog> = LazyLock::new(|| Catalog {
        nodes: inserted(BuiltIn::ALL.iter().map(|each| (each.name().into(), Arc::new(each.node_type())))),
        ..Catalog::default()
    });
    &CATALOG
}

impl BuiltIn {
    fn definition(self) -> &'static Definition {
        match self {
            Self::Sequence => &const { ordered::SEQUENCE.trimmed() },
            Self::Selector => &const { ordered::SELECTOR.trimmed() },
            Self::ReactiveSequence => &const { reactive::REACTIVE_SEQUENCE.trimmed() },
            Self::Priority => &const { reactive::PRIORITY.trimmed() },
            Self::RandomSequence => &const { shuffled::RANDOM_SEQUENCE.trimmed() },
            Self::RandomSelector => &const { shuffled::RANDOM_SELECTOR.trimmed() },
            Self::Parallel => &const { parallel::PARALLEL.trimmed() },
            Self::IfThenElse => &const { if_then_else::IF_THEN_ELSE.trimmed() },
            Self::Succeed => &const { results::SUCCEED.trimmed() },
            Self::Fail => &const { results::FAIL.trimmed() },
            Self::Inverter => &const { results::INVERTER.trimmed() },
            Self::AlwaysSucceed => &const { results::ALWAYS_SUCCEED.trimmed() },
            Self::AlwaysFail => &const { results::ALWAYS_FAIL.trimmed() },
            Self::Repeat => &const { loops::REPEAT.trimmed() },
            Self::Retry => &const { loops::RETRY.trimmed() },
            Self::ForEach => &const { loops::FOR_EACH.trimmed() },
            Self::Check => &const { conditions::CHECK.trimmed() },
            Self::WaitUntil => &const { conditions::WAIT_UNTIL.trimmed() },
            Self::Guard => &const { conditions::GUARD.trimmed() },
            Self::Wait => &const { timers::WAIT.trimmed() },
            Self::RandomWait => &const { timers::RANDOM_WAIT.trimmed() },
            Self::Idle => &const { timers::IDLE.trimmed() },
            Self::Delay => &const { timers::DELAY.trimmed() },
            Self::Timeout => &const { timers::TIMEOUT.trimmed() },
            Self::Cooldown => &const { gates::COOLDOWN.trimmed() },
            Self::Once => &const { gates::ONCE.trimmed() },
            Self::Chance => &const { gates::CHANCE.trimmed() },
            Self::EmbeddedTree => &const { embedded::EMBEDDED_TREE.trimmed() },
            Self::Set => &const { blackboard::SET.trimmed() },
            Self::Clear => &const { blackboard::CLEAR.trimmed() },
            Self::Log => &const { blackboard::LOG.trimmed() },
            Self::OnEvent => &const { events::ON_EVENT.trimmed() },
            Self::WaitForEvent => &const { events::WAIT_FOR_EVENT.trimmed() },
            Self::Emit => &const { events::EMIT.trimmed() },
            Self::Finally => &const { ending::FINALLY.trimmed() },
            Self::End => &const { ending::END.trimmed() },
            Self::Switch => &const { switch::SWITCH.trimmed() },
            Self::StateMachine => &const { state_machine::STATE_MACHINE.trimmed() },
            Self::Utility => &const { utility::UTILITY.trimmed() },
            Self::Resume => &const { gates::RESUME.trimmed() },
            Self::Limit => &const { gates::LIMIT.trimmed() },
            Self::Reset => &const { gates::RESET.trimmed() },
        }
    }

    fn node_type(self) -> NodeType {
        let definition: &Definition = self.definition();
        let specs =
            |list: fn() -> Vec<Param>| list().into_iter().map(|Param(name, spec)| (name.into(), spec)).collect();
        NodeType {
            kind: definition.kind,
            category: definition.category.to_owned(),
            help: definition.help.to_owned(),
            caption: definition.caption.to_owned(),
            keywords: definition.keywords.iter().map(|word| (*word).to_owned()).collect(),
            icon: definition.icon.to_owned(),
            params: specs(definition.params),
            child_settings: specs(definition.child_settings),
            built_in: Some(self),
            children: definition.children,
            ..NodeType::default()
        }
    }

    /// What each child is to it, by position, where that is more than a turn. Such children cannot be reordered freely.
    pub fn child_roles(self) -> &'static [&'static str] {
        self.definition().child_roles
    }

    /// The child's result on which it goes to the next child or round: success for a `Sequence` or a `Repeat`.
    pub fn continues_on(self) -> Option<bool> {
        self.definition().continues_on
    }

    /// Whether it looks at something on every tick, before its running child has a turn, and may halt that child.
    pub fn watches(self) -> bool {
        self.definition().watches
    }

    /// Whether its children's weights count.
    pub fn uses_weights(self) -> bool {
        self.definition().uses_weights
    }

    /// Whether its expressions are worked out only as it starts. Those of other nodes are watched on every tick.
    pub fn evaluates_once(self) -> bool {
        self.definition().evaluates_once
    }

    /// Whether it can still be running at the end of a tick in which all that it started has finished.
    pub fn outlasts_tick(self) -> bool {
        self.definition().outlasts_tick
    }

    /// The event that `node` listens for.
    pub fn event_heard(self, node: &Node) -> Option<&str> {
        node.param("event").filter(|_| self.definition().listens).and_then(Json::as_str)
    }

    /// Whether `node` is a loop with no bound on its rounds.
    pub fn is_endless(self, node: &Node) -> bool {
        self.definition().rounds_param.is_some_and(|rounds| node.param(rounds).is_none())
    }

    /// Whether the parameters of `node` keep its child from ever starting.
    pub fn never_starts_child(self, node: &Node) -> bool {
        let definition: &Definition = self.definition();
        definition.off_at_zero.is_some_and(|param| node.is_zero(param))
            || (definition.kind == Kind::Decorator && constant_condition(node) == Some(false))
    }

    /// Two numbers, of which the second must be at least the first.
    pub(crate) fn ordered_params(self) -> Option<(&'static str, &'static str)> {
        self.definition().ordered_params
    }

    /// A caption that suits what `node` is given better than the type's own.
    pub(crate) fn reworded_caption(self, node: &Node) -> Option<String> {
        (self.definition().reword)(node)
    }

    /// The type that a parameter must have, given the node's other parameters.
    pub fn implied_type(self, at: Surroundings<'_>, param: &str) -> Option<Type> {
        (self.definition().implied_type)(at, param)
    }

    /// The implied type, or else the one that suits a key which is declared for the parameter.
    pub fn suggested_type(self, at: Surroundings<'_>, param: &str) -> Option<Type> {
        self.implied_type(at, param).or_else(|| (self.definition().suggested_type)(at, param))
    }
}

impl NodeType {
    /// What a node of this type may do. A decorator or an embedding must have its child.
    pub fn flow(&self, branch: &mut dyn Branch) -> May {
        let may: May = match (self.built_in, self.kind) {
            (Some(built_in), _) => (built_in.definition().flow)(branch),
            (None, Kind::Composite | Kind::Decorator) => May::any_child(branch) | May::ANYTHING,
            (None, Kind::Condition) => May::answer(branch.answer()),
            (None, Kind::Command) => May::END,
            (None, Kind::Action) => May::ANYTHING,
        };
        if branch.may_fault() { may | May::FAIL } else { may }
    }
}
