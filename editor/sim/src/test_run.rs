//! Plays a scenario to its end and checks its expectations.

use std::collections::BTreeMap;
use std::sync::Arc;

use treewright_model::Name;
use treewright_project::scenario::{FinalStatus, Occurrences};
use treewright_runtime::{NodeIndex, TraceEvent};

use super::compiled_tree::CompiledTree;
use super::condition::Condition;
use super::embedding::EmbeddedTrees;
use super::occurrences::{OccurrenceCounter, Tally};
use super::ordering::{ComparedStep, OrderMatcher};
use super::progress::Progress;
use super::prove::{Lock, LockFinder, is_out_of_reach};
use super::resolved::ResolvedAssertion;
use super::simulation::Simulation;
use super::words;

/// An expectation that was not met.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// Its place among the scenario's expectations.
    pub expectation: usize,
    /// "expected …, but …", with the address of each node for those who read the files.
    pub message: String,
    /// The message without addresses.
    pub plain_message: String,
    /// The tick at which it shows.
    pub tick: u32,
    /// The address of the node to look at.
    pub node: Option<Name>,
    /// For an `in_order`, the steps around the place where the runs part.
    pub comparison: Vec<ComparedStep>,
}

#[derive(Clone, Debug)]
pub struct TestRun {
    pub ticks: u32,
    pub failures: Vec<Failure>,
}

/// Plays `simulation` to its end, and also says by node index which nodes started. `None` if it was cancelled.
pub fn run_test(simulation: Simulation, progress: &Progress) -> Option<(TestRun, Vec<bool>)> {
    let embedded = EmbeddedTrees::default();
    run_test_in(simulation, &|| &embedded, progress)
}

/// A [`run_test`] that knows what the rest of the project can do to the tree. Only a search asks for that.
pub fn run_test_in<'a>(
    mut simulation: Simulation,
    embedded: &dyn Fn() -> &'a EmbeddedTrees,
    progress: &Progress,
) -> Option<(TestRun, Vec<bool>)> {
    let (scenario, outline) = (Arc::clone(simulation.scenario()), Arc::clone(&simulation.compiled().outline));
    let mut counter = OccurrenceCounter::new(&scenario.assertions, scenario.clock);
    let orders = scenario.assertions.iter().enumerate().filter_map(|(index, assertion)| match assertion {
        ResolvedAssertion::InOrder(steps) => Some((index, OrderMatcher::new(&outline, steps))),
        _ => None,
    });
    let mut orders: BTreeMap<usize, OrderMatcher> = orders.collect();
    let mut started = vec![false; outline.nodes().len()];
    let mut events = Vec::new();
    let mut broken_rules: BTreeMap<usize, Failure> = BTreeMap::new();
    simulation.trace_condition_calls();
    while !simulation.is_over() {
        simulation.step(&mut events);
        progress.count_tick(simulation.tick());
        for event in &events {
            if let TraceEvent::Start { node } = event {
                started[node.0 as usize] = true;
            }
            counter.record(simulation.tick(), event);
            for order in orders.values_mut() {
                order.record(simulation.tick(), event);
            }
        }
        for (index, assertion) in scenario.assertions.iter().enumerate() {
            if let ResolvedAssertion::Always(rule) = assertion
                && !broken_rules.contains_key(&index)
            {
                broken_rules.extend(broken_rule(&simulation, rule, index).map(|failure| (index, failure)));
            }
        }
        if progress.is_cancelled() {
            return None;
        }
    }
    let running = simulation.running_nodes();
    let run = FinishedRun { simulation: &simulation, started: &started, running: &running, shows_addresses: true };
    let failure = |(expectation, (assertion, tally)): (usize, (&ResolvedAssertion, Tally))| {
        match assertion {
            ResolvedAssertion::Always(_) => return broken_rules.remove(&expectation),
            ResolvedAssertion::CanReach(goal) => {
                return missed_goal(&simulation, goal, embedded(), expectation, progress);
            }
            ResolvedAssertion::NoSoftLock => return soft_lock(&simulation, embedded(), expectation, progress),
            _ => {}
        }
        let order = orders.get(&expectation);
        let (message, tick) = run.unmet(assertion, &tally, order)?;
        let (plain_message, _) = FinishedRun { shows_addresses: false, ..run }.unmet(assertion, &tally, order)?;
        let node = match assertion {
            ResolvedAssertion::Node { node, .. } => *node,
            _ => order.and_then(|order| order.next_step()?.node().or_else(|| order.last_step()?.0.node())),
        };
        let comparison = order.map(|order| order.comparison(|tick| scenario.clock.seconds(tick))).unwrap_or_default();
        let node = node.map(|node| outline.address(node).into());
        Some(Failure { expectation, message, plain_message, tick, node, comparison })
    };
    let failures = scenario.assertions.iter().zip(counter.finish()).enumerate().filter_map(failure).collect();
    (!progress.is_cancelled()).then_some((TestRun { ticks: simulation.tick(), failures }, started))
}

impl Failure {
    /// At the last tick that `simulation` has run.
    fn now(simulation: &Simulation, expectation: usize, message: String) -> Self {
        let tick: u32 = simulation.tick();
        Self { expectation, plain_message: message.clone(), message, tick, node: None, comparison: Vec::new() }
    }
}

fn broken_rule(simulation: &Simulation, rule: &Condition, expectation: usize) -> Option<Failure> {
    let (tick, seconds): (u32, f64) = (simulation.tick(), simulation.clock().seconds(simulation.tick()));
    let cause: String = rule.cause(&simulation.compiled().outline, seconds, |key| simulation.value(key))?;
    let message = format!("expected '{}' always, but {cause} at {} (tick {tick})", rule.text(), words::time(seconds));
    Some(Failure::now(simulation, expectation, message))
}

fn missed_goal(
    end: &Simulation,
    goal: &str,
    embedded: &EmbeddedTrees,
    expectation: usize,
    progress: &Progress,
) -> Option<Failure> {
    (end.outcome() != Some(goal) && is_out_of_reach(end, embedded, goal, progress)).then(|| {
        Failure::now(end, expectation, format!("expected some run to end with the outcome '{goal}', but none can"))
    })
}

fn soft_lock(end: &Simulation, embedded: &EmbeddedTrees, expectation: usize, progress: &Progress) -> Option<Failure> {
    let lock: Lock = LockFinder::new(end, embedded).ok()?.decide(end, progress)?;
    let failure = Failure::now(end, expectation, format!("expected no soft-lock, but {}", lock.message));
    Some(Failure { node: Some(end.compiled().outline.address(lock.node).into()), ..failure })
}

/// Words the expectations that a run did not meet.
#[derive(Clone, Copy)]
struct FinishedRun<'a> {
    simulation: &'a Simulation,
    started: &'a [bool],
    /// In index order.
    running: &'a [NodeIndex],
    shows_addresses: bool,
}

impl FinishedRun<'_> {
    /// The message and the tick of a [`Failure`].
    fn unmet(
        &self,
        assertion: &ResolvedAssertion,
        tally: &Tally,
        order: Option<&OrderMatcher>,
    ) -> Option<(String, u32)> {
        match assertion {
            ResolvedAssertion::Result(expected, outcome) => {
                let message = self.wrong_result(*expected).or_else(|| self.wrong_outcome(outcome.as_ref()?))?;
                Some((message, self.simulation.tick()))
            }
            ResolvedAssertion::Outcome(expected) => {
                self.wrong_outcome(expected).map(|message| (message, self.simulation.tick()))
            }
            ResolvedAssertion::Check(condition) => {
                self.false_check(condition).map(|message| (message, self.simulation.tick()))
            }
            ResolvedAssertion::Emit { event, when } => {
                self.wrong_count("the tree", &format!("emit '{event}'"), when, tally, "")
            }
            ResolvedAssertion::Node { node, event, inputs, when } => {
                let verb = &format!("{}{}", event.infinitive(), words::inputs(inputs));
                let Some(node) = node else { return self.wrong_count("a disabled node", verb, when, tally, "") };
                self.wrong_count(&self.name(*node), verb, when, tally, self.state_of(*node))
            }
            ResolvedAssertion::InOrder(_) => self.wrong_order(order?),
            ResolvedAssertion::Always(_) | ResolvedAssertion::CanReach(_) | ResolvedAssertion::NoSoftLock => None,
        }
    }

    fn wrong_outcome(&self, expected: &Name) -> Option<String> {
        (self.simulation.outcome() != Some(expected))
            .then(|| format!("expected the outcome '{expected}', but the tree {}", self.ending()))
    }

    /// Why nothing happened to `node`, if its state at the end says so.
    fn state_of(&self, node: NodeIndex) -> &'static str {
        match self.started[node.0 as usize] {
            false => "it was never reached",
            true if self.running.binary_search(&node).is_ok() => "it was still running at the end",
            true => "",
        }
    }

    fn wrong_order(&self, order: &OrderMatcher) -> Option<(String, u32)> {
        let (next, name) = (order.next_step()?, |node| self.name(node));
        let (place, tick) = match order.last_step() {
            Some((last, tick)) => (format!("after {} at {}", last.in_words(&name, false), self.at(tick)), tick),
            None => ("at the first step".to_owned(), 1),
        };
        let (happened, tick) = match (&order.other_inputs, next.node().map_or("", |node| self.state_of(node))) {
            (Some((tick, inputs)), _) => (format!("it did{inputs} at {}", self.at(*tick)), *tick),
            (None, "") => (format!("it did not from then on, and the tree {}", self.ending()), tick),
            (None, state) => (format!("{state}, and the tree {}", self.ending()), tick),
        };
        Some((format!("the runs part {place}: expected {}, but {happened}", next.in_words(&name, true)), tick))
    }

    fn name(&self, node: NodeIndex) -> String {
        let compiled: &CompiledTree = self.simulation.compiled();
        let address =
            if self.shows_addresses { format!(" (node {})", compiled.outline.address(node)) } else { String::new() };
        format!("'{}'{address}", compiled.title(node))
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
        let seconds: f64 = self.simulation.clock().seconds(self.simulation.tick());
        let happened: String =
            condition.cause(&self.simulation.compiled().outline, seconds, |key| self.simulation.value(key))?;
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
        if let (Tally { inside: 0, first_after: None, last_before: None, .. }, Some((tick, inputs))) =
            (tally, &tally.other_inputs)
        {
            return Some((format!("expected {subject} {wanted}, but it did{inputs} at {}", self.at(*tick)), *tick));
        }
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
