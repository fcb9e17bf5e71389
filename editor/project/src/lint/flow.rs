//! What a branch can do, worked out from its shape alone. When in doubt, it can do anything.

use treewright_model::expr::expression_keys;
use treewright_model::{Json, Kind, Node, NodeType, named_key};

#[derive(Clone, Copy, Debug)]
pub struct Flow<'a> {
    pub succeeds: bool,
    pub fails: bool,
    /// It can last longer than a tick.
    pub runs: bool,
    /// It can run one of the game's actions.
    pub acts: bool,
    /// What always happens first.
    pub opening: Opening<'a>,
    /// Something that is done afresh whenever the branch succeeds.
    pub deed: Option<&'a Node>,
}

#[derive(Clone, Copy, Debug)]
pub enum Opening<'a> {
    Test,
    Wait(&'a Node),
    Command(&'a Node),
    /// A command, and only then a test that may fail the branch.
    CommandThenTest(&'a Node),
    Other,
}

impl<'a> Flow<'a> {
    pub const UNKNOWN: Self =
        Self { succeeds: true, fails: true, runs: true, acts: false, opening: Opening::Other, deed: None };
    const INSTANT: Self = Self { runs: false, ..Self::UNKNOWN };
    pub const SUCCESS: Self = Self { fails: false, ..Self::INSTANT };
    pub const FAILURE: Self = Self { succeeds: false, ..Self::INSTANT };

    pub fn of_leaf(node: &'a Node, spec: &NodeType) -> Self {
        let waiting: Self = Self { opening: Opening::Wait(node), ..Self::UNKNOWN };
        let command: Self = Self { opening: Opening::Command(node), deed: Some(node), ..Self::INSTANT };
        // A parameter that reads a key fails its node when the key is unset.
        let reads_keys = || node.params.iter().any(|(_, value)| value.is_object());
        match (node.type_name.as_str(), spec.kind) {
            ("Succeed" | "Clear", _) => Self::SUCCESS,
            ("Fail", _) => Self::FAILURE,
            ("Idle", _) => Self { succeeds: false, fails: false, ..Self::UNKNOWN },
            ("Wait", _) if number(node, "seconds") == Some(0.0) => Self::SUCCESS,
            ("Wait" | "RandomWait", _) => Self { fails: reads_keys(), deed: Some(node), ..waiting },
            ("WaitForEvent", _) if node.params.get("latched").is_none_or(|latched| latched == false) => {
                Self { deed: Some(node), ..waiting }
            }
            ("WaitForEvent" | "WaitUntil", _) => waiting,
            ("Check", _) if constant(node) == Some(true) => Self::SUCCESS,
            ("Check", _) if constant(node) == Some(false) => Self::FAILURE,
            ("Set", _) if !builds_on_itself(node) => Self::INSTANT,
            (_, Kind::Condition) => Self { opening: Opening::Test, ..Self::INSTANT },
            // A command that fills in a key is a sensor, which is worth asking on every tick.
            (_, Kind::Command) if !spec.is_built_in() && is_sensor(node, spec) => Self::INSTANT,
            (_, Kind::Command) => command,
            _ => Self { acts: !spec.is_built_in(), deed: Some(node), ..Self::UNKNOWN },
        }
    }

    pub fn of_decorator(node: &'a Node, child: Self) -> Self {
        let ends: bool = child.succeeds || child.fails;
        let gated: Self = Self { fails: true, opening: Opening::Other, deed: None, ..child };
        let is_given = |param: &str| node.params.get(param).is_some();
        let reads_keys: bool = node.params.iter().any(|(_, value)| value.is_object());
        match node.type_name.as_str() {
            _ if never_starts_child(node) => Self::INSTANT,
            "Inverter" => Self { succeeds: child.fails, fails: child.succeeds, ..child },
            "AlwaysSucceed" => Self { succeeds: ends, fails: false, ..child },
            "AlwaysFail" => Self { succeeds: false, fails: ends, ..child },
            "Repeat" if !is_given("count") => Self { succeeds: false, runs: true, ..child },
            "Retry" if !is_given("attempts") => Self { fails: false, runs: true, ..child },
            "Repeat" | "Retry" if !reads_keys => Self { runs: true, ..child },
            "Guard" => Self { opening: Opening::Test, deed: child.deed, ..gated },
            "Timeout" => Self { fails: true, ..child },
            "Delay" => Self { runs: true, opening: Opening::Wait(node), deed: Some(node), ..gated },
            "Once" => Self { fails: child.fails, ..gated },
            "Cooldown" | "Chance" => gated,
            _ => Self { acts: child.acts, ..Self::UNKNOWN },
        }
    }

    pub fn of_composite(node: &Node, children: &[Self]) -> Self {
        let any = |test: fn(&Self) -> bool| children.iter().any(test);
        let unordered: Self = Self { runs: any(|child| child.runs), acts: any(|child| child.acts), ..Self::UNKNOWN };
        match node.type_name.as_str() {
            "Sequence" | "ReactiveSequence" => Self::in_sequence(children),
            "Selector" | "Priority" => Self::until_success(children),
            "Parallel" if node.params.get("successes").is_none() => {
                Self { succeeds: children.iter().all(|child| child.succeeds), ..unordered }
            }
            "Parallel" | "RandomSelector" | "RandomSequence" | "IfThenElse" => unordered,
            _ => Self { runs: true, ..unordered },
        }
    }

    fn in_sequence(children: &[Self]) -> Self {
        let mut whole: Self = Self { opening: children.first().map_or(Opening::Other, |c| c.opening), ..Self::SUCCESS };
        for child in children {
            if let (Opening::Command(command), Opening::Test, false) = (whole.opening, child.opening, whole.runs) {
                whole.opening = Opening::CommandThenTest(command);
            }
            whole = Self { succeeds: child.succeeds, fails: whole.fails || child.fails, ..whole.joined(child) };
            whole.deed = whole.deed.or(child.deed);
            if !child.succeeds {
                break;
            }
        }
        whole
    }

    fn until_success(children: &[Self]) -> Self {
        let Some(first) = children.first() else { return Self::FAILURE };
        // A test that only picks between alternatives does not gate the whole branch.
        let opening: Opening = if let Opening::Wait(_) = first.opening { first.opening } else { Opening::Other };
        let deed: Option<&Node> = first.deed.filter(|_| !matches!(first.opening, Opening::Test));
        let mut whole: Self = Self { opening, deed, ..Self::FAILURE };
        for child in children {
            whole = Self { succeeds: whole.succeeds || child.succeeds, fails: child.fails, ..whole.joined(child) };
            if !child.fails {
                break;
            }
        }
        whole
    }

    fn joined(self, other: &Self) -> Self {
        Self { runs: self.runs || other.runs, acts: self.acts || other.acts, ..self }
    }
}

/// Whether a decorator's own parameters keep its child from ever starting.
pub fn never_starts_child(node: &Node) -> bool {
    let is_zero = |param: &str| number(node, param) == Some(0.0);
    match node.type_name.as_str() {
        "Repeat" => is_zero("count"),
        "Retry" => is_zero("attempts"),
        "Timeout" => is_zero("seconds"),
        "Chance" => is_zero("probability"),
        "Guard" => constant(node) == Some(false),
        _ => false,
    }
}

fn number(node: &Node, param: &str) -> Option<f64> {
    node.params.get(param)?.as_f64()
}

fn constant(node: &Node) -> Option<bool> {
    let condition: &Json = node.params.get("condition")?;
    condition.as_bool().or_else(|| condition.as_str()?.trim().parse().ok())
}

/// Whether a `Set` reads the key that it writes, as a counter does.
fn builds_on_itself(node: &Node) -> bool {
    let (key, value) = (node.params.get("key").and_then(named_key), node.params.get("value").and_then(Json::as_str));
    key.zip(value).is_some_and(|(key, text)| expression_keys(text).into_iter().any(|span| &text[span] == key))
}

fn is_sensor(node: &Node, spec: &NodeType) -> bool {
    let is_output = |name: &str| spec.params.get(name).is_some_and(|param| param.output);
    !spec.takes_over && node.params.iter().any(|(name, _)| is_output(name))
}
