//! What the lints know of a branch from its shape: the model's flow analysis, and how the branch begins.

use std::mem::discriminant;

use treewright_model::expr::expression_keys;
use treewright_model::flow::{self, May, constant_condition, may_fault};
use treewright_model::{BuiltIn, Json, Kind, Node, NodeType, Transition, named_key};

#[derive(Clone, Copy, Debug)]
pub struct Behaviour<'a> {
    pub may: May,
    /// It can run one of the game's actions.
    pub acts: bool,
    /// It can halt the branches that it displaces in the tick that starts it, before it has an outcome.
    pub takes_over: bool,
    /// It holds an `End`.
    pub ends_tree: bool,
    /// It holds a `Resume`.
    pub resumes: bool,
    /// It can still take time once each `Once` in it has finished.
    pub runs_again: bool,
    /// A condition, `Guard`, `Cooldown`, `Limit` or `Chance` that can fail the branch before it has done anything.
    pub gate: Option<&'a Node>,
    /// A node that the branch needs, and that does not succeed tick after tick, such as an `OnEvent`.
    pub fleeting: Option<&'a Node>,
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
    pub const UNKNOWN: Self = Self {
        may: May::ANYTHING,
        acts: false,
        takes_over: false,
        ends_tree: false,
        resumes: false,
        runs_again: true,
        gate: None,
        fleeting: None,
        opening: Opening::Other,
        effect: None,
    };

    /// `children` are the enabled ones. A composite or decorator must have one.
    pub fn of(node: &'a Node, node_type: &NodeType, children: &[Self]) -> Self {
        use BuiltIn::*;
        if node_type.built_in.is_some_and(|built_in| built_in.never_starts_child(node)) {
            // That has its own warning, which later siblings need not repeat.
            return Self { may: May::END, ..Self::UNKNOWN };
        }
        let may = node_type.flow(&mut Unstarted { node, node_type, children });
        let is = |built_in: BuiltIn| node_type.built_in == Some(built_in);
        let any = |holds: fn(&Self) -> bool| children.iter().any(holds);
        let lasts = node_type.built_in.is_none_or(BuiltIn::outlasts_tick);
        let takes_over = match node_type.built_in {
            Some(built_in) => built_in == Finally,
            None => node_type.takes_over || !matches!(node_type.kind, Kind::Condition | Kind::Command),
        };
        let plain = Self {
            may,
            acts: any(|child| child.acts),
            takes_over: takes_over || any(|child| child.takes_over),
            ends_tree: is(End) || any(|child| child.ends_tree),
            resumes: is(Resume) || any(|child| child.resumes),
            runs_again: may.run && !is(Once) && (lasts || any(|child| child.runs_again)),
            gate: gate(node, node_type, children).filter(|_| may.fail),
            fleeting: node_type.built_in.and_then(|built_in| fleeting(node, built_in, children)),
            ..Self::UNKNOWN
        };
        let child = children.first().unwrap_or(&Self::UNKNOWN);
        let like_child = Self { opening: child.opening, effect: child.effect, ..plain };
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
            Sequence | ReactiveSequence => plain.in_sequence(reached(children, |may| may.succeed)),
            Selector | Priority => plain.in_selector(reached(children, |may| may.fail)),
            RandomSequence | RandomSelector | Parallel | IfThenElse | Switch | StateMachine | Utility => plain,
            Repeat | Retry if may_fault(node, node_type) => plain,
            Inverter | AlwaysSucceed | AlwaysFail | Timeout | Repeat | Retry | Resume => like_child,
            Finally if has_body(node) => like_child,
            ForEach | Cooldown | Once | Limit | Chance | Finally => plain,
            Guard => Self { effect: child.effect, ..test },
            EmbeddedTree => plain.as_one_of(children),
            Succeed | Fail | Idle | Clear | End => plain,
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
        }
    }

    fn in_sequence(self, reached: &[Self]) -> Self {
        let mut opening = reached[0].opening;
        let instant = reached.iter().take_while(|child| !child.may.run).count();
        if let Opening::Command(command) = opening
            && reached.iter().take(instant + 1).any(|child| matches!(child.opening, Opening::Test))
        {
            opening = Opening::CommandThenTest(command);
        }
        let effect = reached.iter().find_map(|child| child.effect);
        Self { acts: reached.iter().any(|child| child.acts), opening, effect, ..self }
    }

    /// For an embedding whose key chooses between these trees: it begins in the way that they all do.
    fn as_one_of(self, candidates: &[Self]) -> Self {
        let Some(first) = candidates.first() else { return self };
        let opens_alike = candidates.iter().all(|each| discriminant(&each.opening) == discriminant(&first.opening));
        let effect = first.effect.filter(|_| candidates.iter().all(|each| each.effect.is_some()));
        Self { opening: if opens_alike { first.opening } else { Opening::Other }, effect, ..self }
    }

    /// A test that only picks between alternatives does not open the whole branch.
    fn in_selector(self, reached: &[Self]) -> Self {
        let first = reached[0];
        let opening = if let Opening::Wait(_) = first.opening { first.opening } else { Opening::Other };
        let effect = first.effect.filter(|_| !matches!(first.opening, Opening::Test));
        Self { acts: reached.iter().any(|child| child.acts), opening, effect, ..self }
    }
}

fn gate<'a>(node: &'a Node, node_type: &NodeType, children: &[Behaviour<'a>]) -> Option<&'a Node> {
    use BuiltIn::*;
    let Some(built_in) = node_type.built_in else { return (node_type.kind == Kind::Condition).then_some(node) };
    let first = children.first().and_then(|child| child.gate);
    match built_in {
        Check | Guard if constant_condition(node).is_some() => first,
        Check | Guard | OnEvent => Some(node),
        Cooldown | Limit | Chance => first.or(Some(node)),
        Sequence | ReactiveSequence => {
            let is_silent = |child: &Behaviour| child.may.succeed && !child.may.run && child.effect.is_none();
            children.iter().find(|child| child.gate.is_some() || !is_silent(child))?.gate
        }
        Selector | Priority | RandomSelector | RandomSequence | Utility | EmbeddedTree => {
            first.filter(|_| children.iter().all(|child| child.gate.is_some()))
        }
        Parallel if node.params.is_empty() => children.iter().find_map(|child| child.gate),
        IfThenElse if children.len() == 2 => first,
        Inverter => first.filter(|_| children.iter().all(|child| !child.may.run && child.effect.is_none())),
        AlwaysFail | Timeout | Repeat | ForEach | Once | Resume => first,
        StateMachine if !answers_failure(node) => first,
        Finally if has_body(node) => first,
        _ => None,
    }
}

fn fleeting<'a>(node: &'a Node, built_in: BuiltIn, children: &[Behaviour<'a>]) -> Option<&'a Node> {
    use BuiltIn::*;
    let first = children.first().and_then(|child| child.fleeting);
    match built_in {
        OnEvent => Some(node),
        Cooldown if !node.is_zero("seconds") => first.or(Some(node)),
        Limit if node.param("times").is_none_or(|times| times == 1) => first.or(Some(node)),
        Sequence | ReactiveSequence | RandomSequence => children.iter().find_map(|child| child.fleeting),
        Parallel if node.params.is_empty() => children.iter().find_map(|child| child.fleeting),
        Selector | Priority | RandomSelector | Utility | EmbeddedTree => {
            first.filter(|_| children.iter().all(|child| child.fleeting.is_some() || !child.may.succeed))
        }
        IfThenElse if children.len() == 2 => first,
        Guard | Timeout | Cooldown | Limit | Chance | Resume => first,
        Finally if has_body(node) => first,
        _ => None,
    }
}

/// Whether a `StateMachine` has a transition for a state's failure. With none, it fails when any state does.
pub fn answers_failure(machine: &Node) -> bool {
    let of_states = machine.children.iter().map(|state| state.setting(Transition::LIST));
    of_states.chain([machine.param(Transition::LIST)]).flat_map(Transition::all).any(|way| way.on == Some(false))
}

fn has_body(finally: &Node) -> bool {
    finally.children.first().is_some_and(|body| !body.disabled)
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
pub fn reads_its_own_key(node: &Node) -> bool {
    let (key, value) = (node.param("key").and_then(named_key), node.param("value").and_then(Json::as_str));
    key.zip(value).is_some_and(|(key, text)| expression_keys(text).into_iter().any(|span| &text[span] == key))
}

/// A command that fills in a key is meant to run on every tick.
fn is_sensor(node: &Node, node_type: &NodeType) -> bool {
    !node_type.takes_over && node_type.params.iter().any(|(name, spec)| spec.output && node.param(name).is_some())
}
