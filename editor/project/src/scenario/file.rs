//! The contents of a scenario file.

use std::collections::BTreeMap;

use treewright_model::{Extras, Fields, Json, Name, Place, plain_path};

/// Outcomes by the leaves that they apply to: a node type, or `#` and a node's address.
pub type Stubs = BTreeMap<Name, Vec<Outcome>>;

/// Keys and nodes are named by address: `speed`, or `m2d8/speed` inside the tree that node `m2d8` embeds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScenarioFile {
    pub description: String,
    /// Relative to the project.
    pub tree: String,
    pub dt: Option<f64>,
    pub seed: Option<u64>,
    pub max_ticks: Option<u32>,
    /// The values that keys start with; `null` unsets one.
    pub blackboard: Fields,
    pub stubs: Stubs,
    pub timeline: Vec<TimelineEntry>,
    pub expect: Vec<Expectation>,
    pub extras: Extras,
}

impl ScenarioFile {
    pub const DEFAULT_DT: f64 = 0.1;
    pub const DEFAULT_SEED: u64 = 1;
    pub const DEFAULT_MAX_TICKS: u32 = 600;
    /// The limit on `max_ticks`, and on every other count in a scenario.
    pub const MAX_TICKS: u32 = 1_000_000_000;

    /// Plays `tree` with the default stubs.
    pub fn new(tree: impl Into<String>) -> Self {
        Self { tree: tree.into(), ..Self::default() }
    }

    /// The project path of the tree, with `/` and no `.` steps.
    pub fn tree_path(&self) -> String {
        plain_path(&self.tree)
    }

    /// Whether the two differ in nothing but their descriptions, lengths and expectations.
    pub fn plays_like(&self, other: &Self) -> bool {
        (&self.tree, self.dt, self.seed, &self.blackboard) == (&other.tree, other.dt, other.seed, &other.blackboard)
            && (&self.stubs, &self.timeline) == (&other.stubs, &other.timeline)
    }

    /// What the expectations assert, with the steps of each `in_order` in its place.
    pub fn assertions_mut(&mut self) -> impl Iterator<Item = &mut Assertion> {
        self.expect.iter_mut().flat_map(|expectation| match expectation.assertion {
            Assertion::InOrder(ref mut steps) => steps.iter_mut().map(|step| &mut step.assertion).collect(),
            ref mut other => vec![other],
        })
    }

    /// Whether it states something of every run, for a proof to decide.
    pub fn has_rules(&self) -> bool {
        self.expect.iter().any(|it| matches!(it.assertion, Assertion::Always(_) | Assertion::CanReach(_)))
    }

    pub fn dt(&self) -> f64 {
        self.dt.unwrap_or(Self::DEFAULT_DT)
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(Self::DEFAULT_SEED)
    }

    pub fn max_ticks(&self) -> u32 {
        self.max_ticks.unwrap_or(Self::DEFAULT_MAX_TICKS)
    }
}

/// A part of a scenario that a problem can be about.
#[derive(Clone, Debug, PartialEq)]
pub enum ScenarioPart {
    Tree,
    Dt,
    Key(Name),
    Stub(Name),
    TimelineEntry(usize),
    Expectation(usize),
}

impl ScenarioPart {
    pub fn place(&self) -> Place {
        Place::Key(match self {
            Self::Tree => "tree".into(),
            Self::Dt => "dt".into(),
            Self::Key(key) => format!("blackboard/{key}").into(),
            Self::Stub(name) => format!("stubs/{name}").into(),
            Self::TimelineEntry(index) => format!("timeline/{index}").into(),
            Self::Expectation(index) => format!("expect/{index}").into(),
        })
    }
}

/// The status that a stubbed leaf, or a whole run, ends with. `Running` means that it does not end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FinalStatus {
    #[default]
    Success,
    Failure,
    Running,
}

impl FinalStatus {
    pub const ALL: [Self; 3] = [Self::Success, Self::Failure, Self::Running];
    pub const ENDINGS: [Self; 2] = [Self::Success, Self::Failure];

    pub fn word(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Failure => "failure",
            Self::Running => "running",
        }
    }
}

/// What one start of a stubbed leaf does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub result: FinalStatus,
    pub duration: StubDuration,
    /// Values for output parameters, by parameter name.
    pub set: Fields,
    pub extras: Extras,
}

impl Outcome {
    pub fn new(result: FinalStatus, duration: StubDuration) -> Self {
        Self { result, duration, ..Self::default() }
    }
}

impl From<FinalStatus> for Outcome {
    fn from(result: FinalStatus) -> Self {
        Self::new(result, StubDuration::Instant)
    }
}

/// How long a stubbed action runs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum StubDuration {
    #[default]
    Instant,
    Ticks(u32),
    Seconds(f64),
}

/// What the game does just before the first tick at or after `at` seconds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TimelineEntry {
    pub at: f64,
    /// What `at` counts from; with none, the start of the run.
    pub from: Option<Anchor>,
    /// New values of keys; `null` unsets one.
    pub set: Fields,
    pub event: Option<Name>,
    /// What `event` carries.
    pub payload: Option<Json>,
    pub stubs: Stubs,
    /// Running actions to end now, named as stubs are. Their outcomes have no duration.
    pub finish: BTreeMap<Name, Outcome>,
    pub extras: Extras,
}

/// The first time that `event` happens to the node at an address.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Anchor {
    pub node: Name,
    pub event: NodeEvent,
    pub extras: Extras,
}

impl Anchor {
    pub fn new(node: impl Into<Name>, event: NodeEvent) -> Self {
        Self { node: node.into(), event, extras: Extras::default() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    pub assertion: Assertion,
    pub extras: Extras,
}

impl Expectation {
    /// The `"outcome"` that is written beside a result. It is among the extras, since in the first release it was a
    /// free note, which it still is for a tree that names no outcome.
    pub fn outcome_beside_result(&self) -> Option<&str> {
        self.extras.fields.get("outcome").filter(|_| matches!(self.assertion, Assertion::Result(_)))?.as_str()
    }
}

impl From<Assertion> for Expectation {
    fn from(assertion: Assertion) -> Self {
        Self { assertion, extras: Extras::default() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Assertion {
    /// How the run ends.
    Result(FinalStatus),
    /// An `End` with this outcome ends the run.
    Outcome(Name),
    /// An expression over the tree's keys that is true at the end.
    Check(String),
    /// Something happens to the node at this address, which was given at least these `inputs`.
    Node { node: Name, event: NodeEvent, inputs: Fields, when: Occurrences },
    /// The tree emits this event.
    Emit { event: Name, when: Occurrences },
    /// These happen in this order, with anything between. Each is a `Node` or an `Emit` with the default `when`.
    InOrder(Vec<Expectation>),
    /// A rule: an expression over the tree's keys that is true after every tick.
    Always(String),
    /// A rule: some run ends with this outcome.
    CanReach(Name),
    /// No wait is locked when the run ends.
    NoSoftLock,
}

impl Assertion {
    /// It happens to the node at least once, whatever the node was given.
    pub fn node(node: impl Into<Name>, event: NodeEvent) -> Self {
        Self::Node { node: node.into(), event, inputs: Fields::default(), when: Occurrences::default() }
    }

    /// The tree emits it at least once.
    pub fn emit(event: impl Into<Name>) -> Self {
        Self::Emit { event: event.into(), when: Occurrences::default() }
    }
}

/// The part of a run that an expectation looks at, and how often its event must happen there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Occurrences {
    /// From this many seconds on.
    pub after: Option<f64>,
    /// Up to and including this many seconds.
    pub by: Option<f64>,
    pub never: bool,
    /// Exactly this often; with none, at least once.
    pub times: Option<u32>,
}

impl Occurrences {
    /// How often the event must happen, or `None` for at least once.
    pub fn exact_count(&self) -> Option<u32> {
        if self.never { Some(0) } else { self.times }
    }
}

/// The moments in a node's life that expectations and breakpoints can name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeEvent {
    #[default]
    Start,
    Success,
    Failure,
    Halt,
}

impl NodeEvent {
    pub const ALL: [Self; 4] = [Self::Start, Self::Success, Self::Failure, Self::Halt];

    pub fn word(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Success => "success",
            Self::Failure => "failure",
            Self::Halt => "halt",
        }
    }

    /// Completes "It is to …".
    pub fn infinitive(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Success => "succeed",
            Self::Failure => "fail",
            Self::Halt => "be halted",
        }
    }

    /// Completes "It …".
    pub fn verb(self) -> &'static str {
        match self {
            Self::Start => "starts",
            Self::Success => "succeeds",
            Self::Failure => "fails",
            Self::Halt => "is halted",
        }
    }
}
