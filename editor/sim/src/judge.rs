//! Plays a scenario to its end and holds the run to its expectations.

use std::sync::Arc;

use treewright_model::Name;
use treewright_project::scenario::{FinalStatus, NodeEvent, Occurrences};
use treewright_runtime::{NodeIndex, TraceEvent};

use super::clock::Clock;
use super::compiled::CompiledTree;
use super::condition::Condition;
use super::progress::Progress;
use super::recording::lifecycle;
use super::script::Test;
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
    /// By node index, whether the node ever started.
    pub started: Vec<bool>,
}

/// The ticks in which the event of one expectation happened.
#[derive(Clone, Default)]
struct Tally {
    inside: u32,
    /// The first time inside the window that was one too many.
    excess: Option<u32>,
    last_before: Option<u32>,
    first_after: Option<u32>,
}

impl Tally {
    fn note(&mut self, tick: u32, when: &Occurrences, clock: Clock) {
        if when.after.is_some_and(|after| tick <= clock.ticks_for(after)) {
            self.last_before = Some(tick);
        } else if when.by.is_some_and(|by| tick > clock.last_tick_by(by)) {
            self.first_after.get_or_insert(tick);
        } else {
            self.inside = self.inside.saturating_add(1);
            if exact_count(when).is_some_and(|most| self.inside > most) {
                self.excess.get_or_insert(tick);
            }
        }
    }
}

fn exact_count(when: &Occurrences) -> Option<u32> {
    if when.never { Some(0) } else { when.times }
}

/// `None` if it was cancelled.
pub fn judge(mut simulation: Simulation, progress: &Progress) -> Option<TestRun> {
    let script = Arc::clone(simulation.script());
    let mut tallies: Vec<Tally> = vec![Tally::default(); script.tests.len()];
    let mut started: Vec<bool> = vec![false; simulation.compiled().outline.nodes().len()];
    let mut events: Vec<TraceEvent> = Vec::new();
    while !simulation.is_over() {
        if progress.is_cancelled() {
            return None;
        }
        simulation.step(&mut events);
        for event in &events {
            if let TraceEvent::Start { node } = event {
                started[node.0 as usize] = true;
            }
            for (test, tally) in script.tests.iter().zip(&mut tallies) {
                if let Some(when) = matching(test, event) {
                    tally.note(simulation.tick(), when, script.clock);
                }
            }
        }
    }
    let ending: Ending = Ending { simulation: &simulation, started: &started };
    let failure = |(test, tally): (&Test, &Tally)| {
        let (message, tick): (String, u32) = ending.unmet(test, tally)?;
        let node: Option<NodeIndex> = if let Test::Node { node, .. } = test { *node } else { None };
        Some(Failure { message, tick, node: node.map(|node| simulation.compiled().outline.address(node).into()) })
    };
    let failures: Vec<Failure> = script.tests.iter().zip(&tallies).filter_map(failure).collect();
    Some(TestRun { ticks: simulation.tick(), failures, started })
}

fn matching<'a>(test: &'a Test, happened: &TraceEvent) -> Option<&'a Occurrences> {
    match (test, happened) {
        (Test::Emit { event, when }, TraceEvent::Emit { event: emitted, .. }) => (**event == **emitted).then_some(when),
        (Test::Node { node: Some(node), event, when }, _) => (lifecycle(happened)? == (*node, *event)).then_some(when),
        _ => None,
    }
}

/// A finished run, to be put into words.
struct Ending<'a> {
    simulation: &'a Simulation,
    started: &'a [bool],
}

impl Ending<'_> {
    fn unmet(&self, test: &Test, tally: &Tally) -> Option<(String, u32)> {
        match test {
            Test::Result(expected) => self.wrong_result(*expected).map(|message| (message, self.simulation.tick())),
            Test::Check(condition) => self.false_check(condition).map(|message| (message, self.simulation.tick())),
            Test::Emit { event, when } => self.wrong_count("the tree", &format!("emit '{event}'"), when, tally, ""),
            Test::Node { node, event, when } => {
                let verb: &str = match event {
                    NodeEvent::Start => "start",
                    NodeEvent::Success => "succeed",
                    NodeEvent::Failure => "fail",
                    NodeEvent::Halt => "be halted",
                };
                let Some(node) = node else { return self.wrong_count("a disabled node", verb, when, tally, "") };
                let instead: &str = match self.started[node.0 as usize] {
                    false => "it was never reached",
                    true if self.simulation.running_nodes().contains(node) => "it was still running at the end",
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
        format!("{} (tick {tick})", words::time(self.simulation.script().clock.seconds(tick)))
    }

    fn wrong_result(&self, expected: FinalStatus) -> Option<String> {
        let wanted: &str = match expected {
            _ if expected == self.simulation.result() => return None,
            FinalStatus::Success => "succeed",
            FinalStatus::Failure => "fail",
            FinalStatus::Running => "keep running",
        };
        let happened: String = match self.simulation.result() {
            FinalStatus::Success => "succeeded".to_owned(),
            FinalStatus::Failure => "failed".to_owned(),
            FinalStatus::Running => match self.simulation.running_nodes().last() {
                Some(leaf) => format!("was still running {}", self.name(*leaf)),
                None => "was still running".to_owned(),
            },
        };
        Some(format!("expected the tree to {wanted}, but it {happened} at {}", self.at(self.simulation.tick())))
    }

    fn false_check(&self, condition: &Condition) -> Option<String> {
        let state = |key| {
            let value: String = words::value(self.simulation.value(key).as_ref());
            format!("{} is {value}", self.simulation.compiled().outline.key_address(key))
        };
        let happened: String = match condition.holds(|key| self.simulation.value(key)) {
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
        if exact_count(when).map_or(tally.inside > 0, |count| tally.inside == count) {
            return None;
        }
        let times = |count: u32| if count == 1 { "once".to_owned() } else { format!("{count} times") };
        let mut wanted: String = match exact_count(when) {
            Some(0) => format!("never to {verb}"),
            Some(count) => format!("to {verb} {}", times(count)),
            None => format!("to {verb}"),
        };
        wanted.extend(when.after.map(|after| format!(" after {}", words::time(after))));
        wanted.extend(when.by.map(|by| format!(" by {}", words::time(by))));
        let end: u32 = self.simulation.tick();
        let deadline: u32 = when.by.map_or(end, |by| self.simulation.script().clock.last_tick_by(by).min(end));
        let happened: String = match (tally.excess, tally.first_after, tally.last_before) {
            (Some(tick), ..) if exact_count(when) == Some(0) => format!("it did at {}", self.at(tick)),
            _ if tally.inside > 0 => format!("it did {}", times(tally.inside)),
            (_, Some(tick), _) => format!("it did not until {}", self.at(tick)),
            (_, _, Some(tick)) => format!("it last did at {}", self.at(tick)),
            _ if instead.is_empty() => format!("it never did; the run ended at {}", self.at(end)),
            _ => format!("{instead}; the run ended at {}", self.at(end)),
        };
        Some((format!("expected {subject} {wanted}, but {happened}"), tally.excess.unwrap_or(deadline)))
    }
}
