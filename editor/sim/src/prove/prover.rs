//! Decides one tree: searches with timers left open, and counts those that the answer turns out to depend on.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use treewright_model::{Diagnostic, Fields, Name};
use treewright_project::scenario::{Assertion, Occurrences, ScenarioFile};
use treewright_runtime::{NodeIndex, TraceEvent};

use super::diagnosis::{Lock, diagnose};
use super::freedom::Freedom;
use super::graph::{Graph, Kind, VertexId};
use super::growth::{largest_part, unsettled, untried_values};
use super::lock_finder::LockFinder;
use super::locks::{Certainty, Locks, find_locks, locked_at, running};
use super::model::Model;
use super::precision::{Doubt, Precision};
use super::report::{Fault, NOT_ALL_TRIED, Proof, TIMERS_NOT_COUNTED, Verdict};
use super::script::script;
use super::search::{Budget, Search, Spent};
use super::tick::State;
use super::witness::{Witness, find_witness};
use crate::compiled_tree::CompiledTree;
use crate::embedding::EmbeddedTrees;
use crate::progress::Progress;
use crate::resolved::ResolvedAssertion;
use crate::simulation::Simulation;
use crate::words;

/// A growing graph is first examined at this size, and again each time that it is four times as large.
const FIRST_CHECK: usize = 50_000;
/// A proof with fewer states than a tenth of this is tried again with every timer counted, within this many.
const MAX_EXACT_STATES: usize = 30_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProofLimits {
    pub time: Duration,
    /// For the states. Examining them takes about as much again.
    pub bytes: usize,
}

impl Default for ProofLimits {
    fn default() -> Self {
        Self { time: Duration::from_secs(60), bytes: 512 << 20 }
    }
}

/// Why one search has no proof.
enum Obstacle {
    Fault(Box<Fault>),
    /// What may be wrong, and what that depends on.
    Doubt(String, Doubt),
    Untried(NodeIndex),
    Spent(Spent),
}

impl From<Spent> for Obstacle {
    fn from(spent: Spent) -> Self {
        Self::Spent(spent)
    }
}

pub struct Prover<'a> {
    model: Model,
    embedded: &'a EmbeddedTrees,
    base: &'a ScenarioFile,
}

impl<'a> Prover<'a> {
    /// `base` narrows the game, and has the rules. `embedded` is of the tree's project.
    pub fn new(
        compiled: Arc<CompiledTree>,
        embedded: &'a EmbeddedTrees,
        file: &str,
        base: &'a ScenarioFile,
    ) -> Result<Self, Vec<Diagnostic>> {
        let scenario = Arc::clone(Simulation::of(Arc::clone(&compiled), file, base)?.scenario());
        let freedom: Freedom = Freedom::new(&compiled.simulated, embedded).narrowed(&compiled.simulated, &scenario);
        Ok(Self { model: Model::new(compiled, scenario, freedom, true)?, embedded, base })
    }

    /// Uses every core. `None` if it was cancelled.
    pub fn run(&self, limits: ProofLimits, progress: &Progress) -> Option<Proof> {
        let deadline: Option<Instant> = Instant::now().checked_add(limits.time);
        let budget = Budget { states: usize::MAX, bytes: limits.bytes, deadline, progress };
        let (mut precision, mut suspicion): (Precision, String) = (Precision::coarse(&self.model), String::new());
        loop {
            let mut search: Search<'_> = self.search(precision.clone());
            let verdict: Verdict = match self.examine(&mut search, budget) {
                Ok(proof) => return Some(self.sharpened(&search, proof, budget)).filter(|_| !progress.is_cancelled()),
                Err(Obstacle::Spent(Spent::Cancelled)) => return None,
                Err(Obstacle::Fault(fault)) => Verdict::Stuck(fault),
                Err(Obstacle::Doubt(what, doubt)) => match precision.refined(&self.model, &doubt) {
                    Some(closer) => {
                        (precision, suspicion) = (closer, what + " ");
                        continue;
                    }
                    None => Verdict::Undecided(format!("{what} {}", unsettled(&self.model, &doubt))),
                },
                Err(Obstacle::Untried(node)) => Verdict::Undecided(untried_values(&self.model, node)),
                Err(Obstacle::Spent(spent)) => {
                    let limit: String = match spent {
                        Spent::Time => format!("the time limit of {}", words::time(limits.time.as_secs_f64())),
                        _ => format!("the memory limit of {} MB", limits.bytes >> 20),
                    };
                    Verdict::Undecided(format!("{suspicion}The search reached {limit}. {}", largest_part(&search)))
                }
            };
            return Some(self.proof(&search, verdict));
        }
    }

    fn search(&self, precision: Precision) -> Search<'_> {
        Search::new(&self.model, precision, State::initial(&self.model, self.model.scenario.seed))
    }

    fn goals(&self) -> impl Iterator<Item = &Name> {
        self.model
            .scenario
            .assertions
            .iter()
            .filter_map(|it| if let ResolvedAssertion::CanReach(goal) = it { Some(goal) } else { None })
    }

    fn proof(&self, search: &Search<'_>, verdict: Verdict) -> Proof {
        let always = self.model.rules.iter().map(|rule| format!("always {}", rule.text()));
        Proof {
            compiled: Arc::clone(&self.model.compiled),
            verdict,
            assumptions: self.model.freedom.assumptions(self.model.scenario.clock.dt()),
            states: search.graph.ids().len(),
            bytes: search.bytes(),
            rules: always.chain(self.goals().map(|goal| format!("the outcome '{goal}' can be reached"))).collect(),
            endings: Vec::new(),
            doubtful_endings: Vec::new(),
            unreachable: Vec::new(),
            caveat: None,
        }
    }

    /// A small proof again, with every timer counted, which may find more that cannot be reached.
    fn sharpened(&self, search: &Search<'_>, proof: Proof, budget: Budget<'_>) -> Proof {
        let exact: Precision = search.precision.counting(&self.model, search.graph.doubt(search.graph.ids()).timers);
        if exact == search.precision || proof.states > MAX_EXACT_STATES / 10 {
            return proof;
        }
        let sharper = self.examine(&mut self.search(exact), Budget { states: MAX_EXACT_STATES, ..budget });
        sharper.ok().filter(|it| it.caveat != Some(NOT_ALL_TRIED)).unwrap_or(proof)
    }

    fn examine(&self, search: &mut Search<'_>, budget: Budget<'_>) -> Result<Proof, Obstacle> {
        // Nothing can be locked or broken, so only the endings are left to find.
        let is_safe: bool = self.model.waits.is_empty() && self.model.rules.is_empty();
        let mut size: usize = FIRST_CHECK;
        let is_whole: bool = loop {
            let progress: Result<(), Spent> = search.run(Budget { states: size.min(budget.states), ..budget });
            if progress == Err(Spent::Cancelled) {
                return Err(Spent::Cancelled.into());
            }
            self.find_fault(search, budget.with_grace())?;
            let has_goals = || self.goals().all(|goal| search.endings().keys().any(|it| it.1.as_ref() == Some(goal)));
            match progress {
                Ok(()) => break search.partial.is_none(),
                Err(_) if is_safe && size > FIRST_CHECK && has_goals() => break false,
                Err(Spent::States) if size < budget.states => size = size.saturating_mul(4),
                Err(spent) => return Err(spent.into()),
            }
        };
        if let Some(node) = search.partial.filter(|_| !is_safe) {
            return Err(Obstacle::Untried(node));
        }
        let possible: Locks = find_locks(&search.graph, Certainty::Possible);
        if let Some(wait) = self.model.waits.most_telling(&self.model.outline, possible.keys().copied()) {
            let doubt: Doubt = search.graph.doubt(running(&search.graph).remove(&wait).unwrap_or_default());
            return Err(Obstacle::Doubt(format!("'{}' may wait for ever.", self.model.compiled.title(wait)), doubt));
        }
        self.conclude(search, is_whole, budget)
    }

    /// Plays each ending, and judges the outcomes that must be reached.
    fn conclude(&self, search: &Search<'_>, is_whole: bool, budget: Budget<'_>) -> Result<Proof, Obstacle> {
        let mut proof: Proof = self.proof(search, Verdict::Proved);
        let mut doubts: BTreeMap<Name, Doubt> = BTreeMap::new();
        let budget: Budget<'_> = budget.with_grace();
        for (ending, targets) in search.endings() {
            match find_witness(search, &targets, budget) {
                Ok(Ok(_)) => proof.endings.push(ending),
                Err(Spent::Time) if !self.goals().any(|goal| ending.1.as_ref() == Some(goal)) => {
                    proof.doubtful_endings.push(ending)
                }
                Err(spent) => return Err(spent.into()),
                Ok(Err(doubt)) => {
                    doubts.extend(ending.1.clone().map(|outcome| (outcome, doubt)));
                    proof.doubtful_endings.push(ending);
                }
            }
        }
        if let Some(goal) = self.goals().find(|goal| !proof.endings.iter().any(|it| it.1.as_ref() == Some(*goal))) {
            return Err(match (doubts.remove(goal), search.partial) {
                (Some(doubt), _) => Obstacle::Doubt(format!("The outcome '{goal}' may be out of reach."), doubt),
                (None, Some(node)) => Obstacle::Untried(node),
                (None, None) => Obstacle::Fault(Box::new(self.missed_goal(goal))),
            });
        }
        let (outline, started) = (&self.model.outline, |node: NodeIndex| search.started[node.0 as usize]);
        if is_whole {
            proof.unreachable =
                outline.nodes().filter(|node| !started(*node) && outline.parent(*node).is_none_or(started)).collect();
            proof.caveat = (!search.graph.doubt(search.graph.ids()).timers.is_empty()).then_some(TIMERS_NOT_COUNTED);
        } else {
            proof.caveat = Some(NOT_ALL_TRIED);
        }
        Ok(proof)
    }

    fn missed_goal(&self, goal: &Name) -> Fault {
        let message = format!("No run ends with the outcome '{goal}'.");
        let expect = vec![Assertion::CanReach(goal.clone()).into()];
        let scenario =
            ScenarioFile { description: format!("Found by proving. {message}"), expect, ..self.base.clone() };
        let is_goal = |node: &NodeIndex| self.model.outcome_of(*node).as_ref() == Some(goal);
        Fault { node: self.model.outline.nodes().find(is_goal), message, scenario, tick: 1 }
    }

    /// Fails with the first soft-lock or broken rule that the graph has so far.
    fn find_fault(&self, search: &Search<'_>, budget: Budget<'_>) -> Result<(), Obstacle> {
        let (graph, model): (&Graph, &Model) = (&search.graph, &self.model);
        let mut doubted: Option<Obstacle> = None;
        let mut confirm = |targets: Vec<VertexId>, what: String, fault: &dyn Fn(&Witness) -> Option<Fault>| {
            match find_witness(search, &targets, budget)?.map(|witness| fault(&witness)) {
                Ok(Some(fault)) => return Err(Obstacle::Fault(Box::new(fault))),
                Ok(None) => {
                    budget.check_time()?;
                    doubted.get_or_insert(Obstacle::Doubt(what, Doubt::default()));
                }
                Err(doubt) => _ = doubted.get_or_insert(Obstacle::Doubt(what, doubt)),
            }
            Ok(())
        };
        for id in graph.ids() {
            if let Kind::Broken(rule) = graph.vertex(id).kind {
                let what = format!("The rule '{}' may be broken.", model.rules[rule as usize].text());
                confirm(vec![id], what, &|witness| self.broken_rule(witness, rule as usize, budget))?;
            }
        }
        let locks: Locks = find_locks(graph, Certainty::Certain);
        let mut by_rank: BTreeMap<_, (NodeIndex, Vec<VertexId>)> = BTreeMap::new();
        for (wait, vertices) in &locks {
            let between_ticks = vertices.iter().filter(|id| graph.vertex(**id).kind == Kind::Tick);
            by_rank
                .entry(model.waits.rank(&model.outline, *wait))
                .or_insert((*wait, Vec::new()))
                .1
                .extend(between_ticks);
        }
        for (wait, targets) in by_rank.into_values().rev() {
            let fault = |witness: &Witness| {
                let wait: NodeIndex = locked_at(model, &locks, witness.target)?;
                self.soft_lock(witness, diagnose(model, &search.precision, &witness.state, wait, budget), budget)
            };
            confirm(targets, format!("'{}' may wait for ever.", model.compiled.title(wait)), &fault)?;
        }
        doubted.map_or(Ok(()), Err)
    }

    /// Plays the scenario as any rehearsal would. `None` unless it ends where the witness did.
    fn replay(
        &self,
        scenario: &ScenarioFile,
        witness: &Witness,
        budget: Budget<'_>,
        mut hear: impl FnMut(&TraceEvent),
    ) -> Option<Simulation> {
        let mut simulation = Simulation::of(Arc::clone(&self.model.compiled), "", scenario).ok()?;
        let mut events: Vec<TraceEvent> = Vec::new();
        while !simulation.is_over() {
            budget.check_time().ok()?;
            simulation.step(&mut events);
            events.iter().for_each(&mut hear);
        }
        (simulation.running_nodes() == witness.state.running).then_some(simulation)
    }

    fn soft_lock(&self, witness: &Witness, lock: Lock, budget: Budget<'_>) -> Option<Fault> {
        let mut scenario: ScenarioFile = script(&self.model, self.base, witness);
        let end: Simulation = self.replay(&scenario, witness, budget, |_| {})?;
        let tick: u32 = end.tick();
        let (clock, message) = (self.model.scenario.clock, format!("{}.", lock.message));
        scenario.description =
            format!("A soft-lock found by proving. From {} on, {message}", words::time(clock.seconds(tick)));
        scenario.expect = vec![Assertion::NoSoftLock.into()];
        // That expectation frees the game again, so it may not see a lock that needs what the scenario pins down.
        if LockFinder::new(&end, self.embedded).ok()?.decide(&end, budget.progress).is_none() {
            let when = Occurrences { after: Some(clock.seconds(tick + 1)), ..Occurrences::default() };
            let node: Name = self.model.outline.address(lock.node).into();
            scenario.expect = vec![Assertion::Node { node, event: lock.exit, inputs: Fields::default(), when }.into()];
            scenario.max_ticks = Some(tick.saturating_add(clock.ticks_for(60.0).max(2)));
        }
        Some(Fault { node: Some(lock.node), message, scenario, tick })
    }

    fn broken_rule(&self, witness: &Witness, rule: usize, budget: Budget<'_>) -> Option<Fault> {
        let (rule, outline) = (&self.model.rules[rule], &self.model.outline);
        let mut scenario: ScenarioFile = script(&self.model, self.base, witness);
        let mut writer: Option<NodeIndex> = None;
        let end: Simulation = self.replay(&scenario, witness, budget, |event| match event {
            TraceEvent::Write { node, key, .. } if rule.keys().contains(key) => writer = *node,
            _ => {}
        })?;
        let seconds: f64 = end.clock().seconds(end.tick());
        let cause: String = rule.cause(outline, seconds, |key| end.value(key))?;
        let after: String =
            writer.map(|node| format!(", after '{}'", self.model.compiled.title(node))).unwrap_or_default();
        let message = format!("The rule '{}' is broken at {}{after}: {cause}.", rule.text(), words::time(seconds));
        scenario.description = format!("Found by proving. {message}");
        // Not as a rule, or proving the folder would prove this run alone.
        scenario.expect = vec![Assertion::Check(rule.text().to_owned()).into()];
        Some(Fault { node: writer, message, scenario, tick: end.tick() })
    }
}
