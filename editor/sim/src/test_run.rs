//! Plays a scenario to its end and checks its expectations.

use std::sync::Arc;

use treewright_model::Name;
use treewright_project::scenario::{FinalStatus, NodeEvent, Occurrences};
use treewright_runtime::{NodeIndex, TraceEvent};

use super::compiled_tree::CompiledTree;
use super::condition::Condition;
use super::occurrences::{OccurrenceCounter, Tally};
use super::progress::Progress;
use super::resolved::ResolvedAssertion;
use super::simulation::Simulation;
use super::words;

/// An expectation that was not met.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// "expected …, but …"
    pub message: String,
    /// The tick at which it shows.
    pub tick: u32,
    /// The address of the node to look at.
    pub node: Option<Name>,
}

#[derive(Clone, Debug)]
pub struct TestRun {
    pub ticks: u32,
    pub failures: Vec<Failure>,
}

/// Plays `simulation` to its end, and also says by node index which nodes started. `None` if it was cancelled.
pub fn run_test(mut simulation: Simulation, progress: &Progress) -> Option<(TestRun, Vec<bool>)> {
    let scenario = Arc::clone(simulation.scenario());
    let mut counter = OccurrenceCounter::new(&scenario.assertions, scenario.clock);
    let mut started = vec![false; simulation.compiled().outline.nodes().len()];
    let mut events = Vec::new();
    while !simulation.is_over() {
        simulation.step(&mut events);
        progress.count_tick(simulation.tick());
        for event in &events {
            if let TraceEvent::Start { node } = event {
                started[node.0 as usize] = true;
            }
            counter.record(simulation.tick(), event);
        }
        if progress.is_cancelled() {
            return None;
        }
    }
    let run = FinishedRun { simulation: &simulation, started: &started, running: simulation.running_nodes() };
    let failure = |(assertion, tally): (&ResolvedAssertion, Tally)| {
        let (message, tick) = run.unmet(assertion, &tally)?;
        let node: Option<NodeIndex> = if let ResolvedAssertion::Node { node, .. } = assertion { *node } else { None };
        Some(Failure { message, tick, node: node.map(|node| simulation.compiled().outline.address(node).into()) })
    };
    let failures = scenario.assertions.iter().zip(counter.finish()).filter_map(failure).collect();
    Some((TestRun { ticks: simulation.tick(), failures }, started))
}

/// Words the expectations that a run did not meet.
struct FinishedRun<'a> {
    simulation: &'a Simulation,
    started: &'a [bool],
    /// In index order.
    running: Vec<NodeIndex>,
}

impl FinishedRun<'_> {
    /// The message and the tick of a [`Failure`].
    fn unmet(&self, assertion: &ResolvedAssertion, tally: &Tally) -> Option<(String, u32)> {
        match assertion {
            ResolvedAssertion::Result(expected) => {
                self.wrong_result(*expected).map(|message| (message, self.simulation.tick()))
            }
            ResolvedAssertion::Outcome(expected) => (self.simulation.outcome() != Some(expected)).then(|| {
                (format!("expected the outcome '{expected}', but the tree {}", self.ending()), self.simulation.tick())
            }),
            ResolvedAssertion::Check(condition) => {
                self.false_check(condition).map(|message| (message, self.simulation.tick()))
            }
            ResolvedAssertion::Emit { event, when } => {
                self.wrong_count("the tree", &format!("emit '{event}'"), when, tally, "")
            }
            ResolvedAssertion::Node { node, event, when } => {
                let verb: &str = match event {
                    NodeEvent::Start => "start",
                    NodeEvent::Success => "succeed",
                    NodeEvent::Failure => "fail",
                    NodeEvent::Halt => "be halted",
                };
                let Some(node) = node else { return self.wrong_count("a disabled node", verb, when, tally, "") };
                let instead: &str = match self.started[node.0 as usize] {
                    false => "it was never reached",
                    true if self.running.binary_search(node).is_ok() => "it was still running at the end",
                    true => "",
                };
                self.wrong_count(&self.name(*node), verb, when, tally, instead)
            }
        }
    }

    fn name(&self, node: NodeIndex) -> String {
        let compiled: &CompiledTree = self.simulation.compiled();
        format!("'{}' (node {})", compiled.title(node), compiled.outline.address(node))
    }

    fn at(&self, tick: u32) -> String {
        format!("{} (tick {tick})", words::time(self.simulation.clock().seconds(tick)))
    }

    fn wrong_result(&self, expected: FinalStatus) -> Option<String> {
        let wanted: &str = match expected {
            _ if expected == self.simulation.result() => return None,
            FinalStatus::Success => "succeed",
            FinalStatus::Failure => "fail",
            FinalStatus::Running => "keep running",
        };
        Some(format!("expected the tree to {wanted}, but it {}", self.ending()))
    }

    /// "failed with the outcome 'died' at 2.0 s (tick 21)"
    fn ending(&self) -> String {
        let happened: String = match self.simulation.result() {
            FinalStatus::Success => "succeeded".to_owned(),
            FinalStatus::Failure => "failed".to_owned(),
            FinalStatus::Running => match self.running.last() {
                Some(leaf) => format!("was still running {}", self.name(*leaf)),
                None => "was still running".to_owned(),
            },
        };
        let outcome = self.simulation.outcome().map(|outcome| format!(" with the outcome '{outcome}'"));
        format!("{happened}{} at {}", outcome.unwrap_or_default(), self.at(self.simulation.tick()))
    }

    fn false_check(&self, condition: &Condition) -> Option<String> {
        let state = |key| {
            let value: String = words::value(self.simulation.value(key).as_ref());
            format!("{} is {value}", self.simulation.compiled().outline.key_address(key))
        };
        let seconds = self.simulation.clock().seconds(self.simulation.tick());
        let happened: String = match condition.holds(seconds, |key| self.simulation.value(key)) {
            Ok(true) => return None,
            Ok(false) if condition.keys().is_empty() => "it is false".to_owned(),
            Ok(false) => condition.keys().iter().copied().map(state).collect::<Vec<String>>().join(" and "),
            Err(cause) => cause,
        };
        Some(format!("expected '{}' at the end, but {happened}", condition.text()))
    }

    fn wrong_count(
        &self,
        subject: &str,
        verb: &str,
        when: &Occurrences,
        tally: &Tally,
        instead: &str,
    ) -> Option<(String, u32)> {
        if when.exact_count().map_or(tally.inside > 0, |count| tally.inside == count) {
            return None;
        }
        let times = |count: u32| if count == 1 { "once".to_owned() } else { format!("{count} times") };
        let mut wanted: String = match when.exact_count() {
            Some(0) => format!("never to {verb}"),
            Some(count) => format!("to {verb} {}", times(count)),
            None => format!("to {verb}"),
        };
        wanted.extend(when.after.map(|after| format!(" after {}", words::time(after))));
        wanted.extend(when.by.map(|by| format!(" by {}", words::time(by))));
        let end: u32 = self.simulation.tick();
        let deadline: u32 = when.by.map_or(end, |by| self.simulation.clock().last_tick_by(by).min(end));
        let happened: String = match (tally.excess, tally.first_after, tally.last_before) {
            (Some(tick), ..) if when.exact_count() == Some(0) => format!("it did at {}", self.at(tick)),
            _ if tally.inside > 0 => format!("it did {}", times(tally.inside)),
            (_, Some(tick), _) => format!("it did not until {}", self.at(tick)),
            (_, _, Some(tick)) => format!("it last did at {}", self.at(tick)),
            _ if instead.is_empty() => format!("it never did; the run ended at {}", self.at(end)),
            _ => format!("{instead}; the run ended at {}", self.at(end)),
        };
        Some((format!("expected {subject} {wanted}, but {happened}"), tally.excess.unwrap_or(deadline)))
    }
}
