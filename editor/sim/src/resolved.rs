//! A scenario with its names looked up in the tree, its literals typed and its times turned into ticks.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::{Json, Kind, Name, NodeType};
use treewright_project::scenario::{FinalStatus, NodeEvent, Occurrences, Outcome, StubDuration};
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use super::clock::Clock;
use super::condition::Condition;

/// What a stub, or a `finish`, applies to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StubTarget {
    Type(Name),
    Node(NodeIndex),
}

/// What one start of a leaf does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ResolvedOutcome {
    pub result: FinalStatus,
    /// How many ticks it runs for first.
    pub ticks: u32,
    pub outputs: Vec<(Name, Value)>,
    /// The outcome as the file has it.
    pub source: Outcome,
}

/// What happens just before tick `tick`.
#[derive(Clone, Debug, Default)]
pub struct ResolvedEntry {
    /// For an entry with a `from`, the number of ticks after that.
    pub tick: u32,
    /// Its place in the file's timeline.
    pub position: usize,
    pub writes: Vec<(KeyIndex, Option<Value>)>,
    pub event: Option<(Name, Option<Value>)>,
    pub stubs: Vec<(StubTarget, Arc<[ResolvedOutcome]>)>,
    pub finish: Vec<(StubTarget, ResolvedOutcome)>,
}

/// The values that a game's node is expected to be given; `None` for no value.
pub type ExpectedInputs = Vec<(Name, Option<Value>)>;

/// One step of an `in_order`.
#[derive(Clone, Debug)]
pub enum ResolvedStep {
    /// `node` is `None` for one that is disabled or gone.
    Node {
        node: Option<NodeIndex>,
        event: NodeEvent,
        inputs: ExpectedInputs,
    },
    Emit(Name),
}

/// What an expectation asserts.
#[derive(Clone, Debug)]
pub enum ResolvedAssertion {
    /// With the outcome that is expected beside it.
    Result(FinalStatus, Option<Name>),
    Outcome(Name),
    Check(Condition),
    /// `node` is `None` for one that is disabled.
    Node {
        node: Option<NodeIndex>,
        event: NodeEvent,
        inputs: ExpectedInputs,
        when: Occurrences,
    },
    Emit {
        event: Name,
        when: Occurrences,
    },
    InOrder(Vec<ResolvedStep>),
    Always(Condition),
    CanReach(Name),
    NoSoftLock,
}

#[derive(Clone, Debug)]
pub struct ResolvedScenario {
    pub clock: Clock,
    pub seed: u64,
    pub max_ticks: u32,
    /// The starting keys and stubs.
    pub initial: ResolvedEntry,
    /// By tick, and in the file's order within one.
    pub timeline: Vec<ResolvedEntry>,
    /// The entries that count from the first time that something happens, sorted in the same way.
    pub anchored: FxHashMap<(NodeIndex, NodeEvent), Vec<ResolvedEntry>>,
    /// In the file's order.
    pub assertions: Vec<ResolvedAssertion>,
}

/// Checks that a leaf of type `spec` can have these outcomes. The error completes "the stub …".
pub fn resolve_outcomes(outcomes: &[Outcome], spec: &NodeType, clock: Clock) -> Result<Arc<[ResolvedOutcome]>, String> {
    if outcomes.is_empty() {
        return Err("needs at least one outcome".to_owned());
    }
    outcomes.iter().map(|outcome| resolve_outcome(outcome, spec, clock)).collect()
}

pub fn resolve_outcome(outcome: &Outcome, spec: &NodeType, clock: Clock) -> Result<ResolvedOutcome, String> {
    let ticks: u32 = match outcome.duration {
        StubDuration::Instant => 0,
        StubDuration::Ticks(ticks) => ticks,
        StubDuration::Seconds(seconds) => clock.ticks_for(seconds),
    };
    if spec.kind != Kind::Action && (ticks > 0 || outcome.result == FinalStatus::Running) {
        return Err(format!("is for a {}, which finishes at once and cannot keep running", spec.kind.word()));
    }
    let output = |(name, literal): (&Name, &Json)| match spec.params.get(name).filter(|param| param.output) {
        Some(param) => param
            .read(literal)
            .map(|value| (name.clone(), value))
            .map_err(|cause| format!("sets '{name}', which {cause}")),
        None => {
            let outputs: Vec<&str> = spec.params.iter().filter(|(_, it)| it.output).map(|(it, _)| &**it).collect();
            let known: String = if outputs.is_empty() { "it has none".to_owned() } else { outputs.join(", ") };
            Err(format!("sets '{name}', which is not one of its outputs ({known})"))
        }
    };
    let outputs: Vec<(Name, Value)> = outcome.set.iter().map(output).collect::<Result<_, _>>()?;
    Ok(ResolvedOutcome { result: outcome.result, ticks, outputs, source: outcome.clone() })
}
