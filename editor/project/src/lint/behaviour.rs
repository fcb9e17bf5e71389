//! What the lints know of a branch from its shape: the model's flow analysis, and how the branch begins.

use treewright_model::expr::expression_keys;
use treewright_model::flow::{self, May, constant_condition, may_fault};
use treewright_model::{BuiltIn, Json, Kind, Node, NodeType, named_key};

#[derive(Clone, Copy, Debug)]
pub struct Behaviour<'a> {
    pub may: May,
    /// It can run one of the game's actions.
    pub acts: bool,
    pub opening: Opening<'a>,
    /// A node whose effect is repeated each time that the branch succeeds.
    pub effect: Option<&'a Node>,
}

/// What always happens first when a branch starts.
#[derive(Clone, Copy, Debug)]
pub enum Opening<'a> {
    Test,
    Wait(&'a Node),
    Command(&'a Node),
    /// A command, and only then a test that may fail the branch.
    CommandThenTest(&'a Node),
    Other,
}

impl<'a> Behaviour<'a> {
    pub const UNKNOWN: Self = Self { may: May::ANYTHING, acts: false, opening: Opening::Other, effect: None };

    /// `children` are the enabled ones. A composite or decorator must have one.
    pub fn of(node: &'a Node, node_type: &NodeType, children: &[Self]) -> Self {
        use BuiltIn::*;
        if node_type.built_in.is_some_and(|built_in| built_in.never_starts_child(node)) {
            // That has its own warning, which later siblings need not repeat.
            return Self { may: May::END, ..Self::UNKNOWN };
        }
        let may = node_type.flow(&mut Unstarted { node, node_type, children });
        let plain = Self { may, acts: children.iter().any(|child| child.acts), ..Self::UNKNOWN };
        let child = children.first().unwrap_or(&Self::UNKNOWN);
        let test = Self { opening: Opening::Test, ..plain };
        let wait = Self { opening: Opening::Wait(node), effect: Some(node), ..plain };
        let command = Self { opening: Opening::Command(node), effect: Some(node), ..plain };

        let Some(built_in) = node_type.built_in else {
            return match node_type.kind {
                Kind::Composite | Kind::Decorator => plain,
                Kind::Condition => test,
                Kind::Command if is_sensor(node, node_type) => plain,
                Kind::Command => command,
                Kind::Action => Self { acts: true, effect: Some(node), ..plain },
            };
        };
        match built_in {
            Sequence | ReactiveSequence => Self::of_sequence(may, reached(children, |may| may.succeed)),
            Selector | Priority => Self::of_selector(may, reached(children, |may| may.fail)),
            RandomSequence | RandomSelector | Parallel | IfThenElse => plain,
            Repeat | Retry if may_fault(node, node_type) => plain,
            Inverter | AlwaysSucceed | AlwaysFail | Timeout | Repeat | Retry => Self { may, ..*child },
            ForEach | Cooldown | Once | Chance => plain,
            Guard => Self { effect: child.effect, ..test },
            Succeed | Fail | Idle | Clear | EmbeddedTree => plain,
            Check if constant_condition(node).is_some() => plain,
            Check | OnEvent => test,
            Wait if node.is_zero("seconds") => plain,
            WaitForEvent if node.param("latched").is_some_and(|latched| latched != false) => {
                Self { effect: None, ..wait }
            }
            WaitUntil => Self { effect: None, ..wait },
            Wait | RandomWait | Delay | WaitForEvent => wait,
            Set if !reads_its_own_key(node) => plain,
            Set | Log | Emit | Reset => command,
            Finally | End | Switch | StateMachine | Utility | Resume | Limit => plain,
        }
    }

    fn of_sequence(may: May, reached: &[Self]) -> Self {
        let mut opening = reached[0].opening;
        let instant = reached.iter().take_while(|child| !child.may.run).count();
        if let Opening::Command(command) = opening
            && reached.iter().take(instant + 1).any(|child| matches!(child.opening, Opening::Test))
        {
            opening = Opening::CommandThenTest(command);
        }
        let effect = reached.iter().find_map(|child| child.effect);
        Self { may, acts: reached.iter().any(|child| child.acts), opening, effect }
    }

    /// A test that only picks between alternatives does not open the whole branch.
    fn of_selector(may: May, reached: &[Self]) -> Self {
        let first = reached[0];
        let opening = if let Opening::Wait(_) = first.opening { first.opening } else { Opening::Other };
        let effect = first.effect.filter(|_| !matches!(first.opening, Opening::Test));
        Self { may, acts: reached.iter().any(|child| child.acts), opening, effect }
    }
}

/// The children up to and including the first that never lets its parent go on.
fn reached<'c, 'a>(children: &'c [Behaviour<'a>], goes_on: fn(May) -> bool) -> &'c [Behaviour<'a>] {
    children.iter().position(|child| !goes_on(child.may)).map_or(children, |last| &children[..=last])
}

/// A node before its tree has started, when nothing is known of the keys.
struct Unstarted<'a> {
    node: &'a Node,
    node_type: &'a NodeType,
    children: &'a [Behaviour<'a>],
}

impl flow::Branch for Unstarted<'_> {
    fn node(&self) -> &Node {
        self.node
    }

    fn child_count(&self) -> usize {
        self.children.len()
    }

    fn child(&mut self, child: usize) -> May {
        self.children[child].may
    }

    fn may_fault(&self) -> bool {
        may_fault(self.node, self.node_type)
    }
}

/// Whether a `Set` reads the key that it writes, as a counter does.
fn reads_its_own_key(node: &Node) -> bool {
    let (key, value) = (node.param("key").and_then(named_key), node.param("value").and_then(Json::as_str));
    key.zip(value).is_some_and(|(key, text)| expression_keys(text).into_iter().any(|span| &text[span] == key))
}

/// A command that fills in a key is meant to run on every tick.
fn is_sensor(node: &Node, node_type: &NodeType) -> bool {
    !node_type.takes_over && node_type.params.iter().any(|(name, spec)| spec.output && node.param(name).is_some())
}
