//! Plays the trials on all cores, counts their outcomes, and finds a small scenario for each.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use treewright_model::{Diagnostic, Name};
use treewright_project::scenario::{Assertion, FinalStatus, ScenarioFile};
use treewright_runtime::{NodeIndex, TraceEvent};

use super::report::{Exploration, Finding, SoftLock};
use super::settings::ExploreSettings;
use super::shrink::shrink;
use super::trial::TrialGenerator;
use crate::check::resolve;
use crate::compiled_tree::CompiledTree;
use crate::embedding::EmbeddedTrees;
use crate::progress::Progress;
use crate::prove::{Lock, LockFinder};
use crate::simulation::Simulation;
use crate::words;

/// How often a run is examined for soft-locks, in seconds.
const LOCK_CHECK_SECONDS: f64 = 2.0;

struct TrialResult {
    result: FinalStatus,
    outcome: Option<Name>,
    ticks: u32,
    /// The first locked wait, and the run as it stood when that was seen.
    lock: Option<(NodeIndex, Simulation)>,
}

/// How many runs did something, and the quickest of them as (ticks, run number).
#[derive(Clone, Copy)]
struct Count {
    runs: u32,
    best: (u32, u32),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum FindingKind {
    Ending(FinalStatus),
    Outcome(Name),
    Lock(NodeIndex),
}

/// Adding is commutative, so the report does not depend on how the runs were shared among threads.
struct Totals {
    counts: BTreeMap<FindingKind, Count>,
    started: Vec<bool>,
}

impl Totals {
    fn count(&mut self, kind: FindingKind, more: Count) {
        let count: &mut Count = self.counts.entry(kind).or_insert(Count { runs: 0, ..more });
        *count = Count { runs: count.runs + more.runs, best: count.best.min(more.best) };
    }

    fn merged(mut self, other: Self) -> Self {
        for (kind, count) in other.counts {
            self.count(kind, count);
        }
        for (started, also) in self.started.iter_mut().zip(other.started) {
            *started |= also;
        }
        self
    }
}

/// Explores one tree, starting from a scenario's keys and timeline.
pub struct Explorer {
    pub(super) compiled: Arc<CompiledTree>,
    settings: ExploreSettings,
    pub(super) trials: TrialGenerator,
    pub(super) finder: LockFinder,
}

impl Explorer {
    /// `embedded` is of the tree's project: a tree that embeds this one may change its shared keys.
    pub fn new(
        compiled: Arc<CompiledTree>,
        embedded: &EmbeddedTrees,
        file: &str,
        base: &ScenarioFile,
        settings: ExploreSettings,
    ) -> Result<Self, Vec<Diagnostic>> {
        let start = Simulation::of(Arc::clone(&compiled), file, base)?;
        let finder = LockFinder::new(&start, embedded)?;
        let trials = TrialGenerator::new(&start, &finder, base, settings);
        Ok(Self { finder, trials, compiled, settings })
    }

    /// Uses every core. `None` if it was cancelled.
    pub fn run(mut self, progress: &Progress) -> Option<Exploration> {
        self.finder.map(progress);
        let empty = || Totals { counts: BTreeMap::new(), started: vec![false; self.compiled.outline.nodes().len()] };
        let play = |mut totals: Totals, run: u32| {
            let trial_result: TrialResult = self.play(&self.trials.generate(run), &mut totals.started, progress)?;
            let count = Count { runs: 1, best: (trial_result.ticks, run) };
            totals.count(FindingKind::Ending(trial_result.result), count);
            if let Some(outcome) = trial_result.outcome {
                totals.count(FindingKind::Outcome(outcome), count);
            }
            if let Some((wait, seen)) = trial_result.lock {
                totals.count(FindingKind::Lock(wait), Count { runs: 1, best: (seen.tick(), run) });
            }
            progress.advance();
            Some(totals)
        };
        let runs = (0..self.settings.runs).into_par_iter();
        let totals: Totals = runs.try_fold(empty, play).try_reduce(empty, |left, right| Some(left.merged(right)))?;
        self.report(&totals, progress)
    }

    /// `None` if it was cancelled.
    fn play(&self, trial: &ScenarioFile, started: &mut [bool], progress: &Progress) -> Option<TrialResult> {
        let (resolved, _) = resolve(&self.compiled.outline, &self.compiled.sources, "", trial);
        let mut simulation = Simulation::new(Arc::clone(&self.compiled), resolved);
        let check_every: u32 = simulation.clock().ticks_for(LOCK_CHECK_SECONDS).max(1);
        let mut lock: Option<(NodeIndex, Simulation)> = None;
        // The last state that the map said nothing of. A search from each would take too long.
        let mut unknown: Option<Simulation> = None;
        let mut events: Vec<TraceEvent> = Vec::new();
        while !simulation.is_over() {
            simulation.step(&mut events);
            progress.count_tick(simulation.tick());
            for event in &events {
                if let TraceEvent::Start { node } = event {
                    started[node.0 as usize] = true;
                }
            }
            if simulation.tick().is_multiple_of(check_every) || simulation.is_over() {
                if progress.is_cancelled() {
                    return None;
                }
                if lock.is_none() && self.finder.has_wait(&simulation) {
                    match self.finder.look_up(&simulation) {
                        Some(wait) => lock = wait.map(|wait| (wait, simulation.clone())),
                        None => unknown = Some(simulation.clone()),
                    }
                }
            }
        }
        let lock = lock.or_else(|| unknown.and_then(|seen| Some((self.finder.search(&seen, progress)?, seen))));
        Some(TrialResult {
            result: simulation.result(),
            outcome: simulation.outcome().map(Name::from),
            ticks: simulation.tick(),
            lock,
        })
    }

    fn report(&self, totals: &Totals, progress: &Progress) -> Option<Exploration> {
        let outline = &self.compiled.outline;
        let reached = |node: NodeIndex| totals.started[node.0 as usize];
        let unreached = outline.nodes().filter(|node| !reached(*node) && outline.parent(*node).is_none_or(reached));
        let (compiled, settings): (Arc<CompiledTree>, ExploreSettings) = (Arc::clone(&self.compiled), self.settings);
        let mut report = Exploration {
            compiled,
            settings,
            endings: Vec::new(),
            outcomes: Vec::new(),
            soft_locks: Vec::new(),
            unreached: unreached.collect(),
        };
        for (kind, count) in &totals.counts {
            let (scenario, trial_result): (ScenarioFile, TrialResult) = self.reproduce(kind, count.best, progress)?;
            let mut finding = Finding { runs: count.runs, scenario };
            match (kind, trial_result.lock) {
                (FindingKind::Lock(_), Some((wait, seen))) => {
                    let lock: Option<Lock> = self.finder.diagnose(&seen, wait, progress);
                    report.soft_locks.extend(lock.map(|lock| self.soft_lock(lock, seen.tick(), finding)));
                }
                (FindingKind::Outcome(outcome), _) => {
                    finding.scenario.description = format!("Found by exploring: a run whose outcome is '{outcome}'.");
                    finding.scenario.expect = vec![Assertion::Outcome(outcome.clone()).into()];
                    report.outcomes.push((outcome.clone(), finding));
                }
                _ => {
                    finding.scenario.description =
                        format!("Found by exploring: a run whose result is {}.", trial_result.result.word());
                    finding.scenario.expect = vec![Assertion::Result(trial_result.result).into()];
                    report.endings.push((trial_result.result, finding));
                }
            }
        }
        Some(report)
    }

    /// The smallest scenario that shrinking finds for what `run` did within `ticks`.
    fn reproduce(
        &self,
        kind: &FindingKind,
        (ticks, run): (u32, u32),
        progress: &Progress,
    ) -> Option<(ScenarioFile, TrialResult)> {
        let mut trial: ScenarioFile = self.trials.generate(run);
        // A shrunk scenario may need more ticks than the original.
        let allowed: u32 = ticks.saturating_mul(2).saturating_add(self.trials.clock.ticks_for(30.0));
        trial.max_ticks = Some(allowed.min(trial.max_ticks()));
        let play = |trial: &ScenarioFile| {
            let trial_result: TrialResult =
                self.play(trial, &mut vec![false; self.compiled.outline.nodes().len()], progress)?;
            let shows: bool = match kind {
                FindingKind::Ending(result) => trial_result.result == *result,
                FindingKind::Outcome(outcome) => trial_result.outcome.as_ref() == Some(outcome),
                FindingKind::Lock(node) => trial_result.lock.as_ref().is_some_and(|(wait, _)| wait == node),
            };
            shows.then_some(trial_result)
        };
        let small: ScenarioFile = shrink(trial, |candidate| play(candidate).is_some());
        play(&small).map(|trial_result| (small, trial_result))
    }

    fn soft_lock(&self, Lock { node, message, .. }: Lock, tick: u32, mut finding: Finding) -> SoftLock {
        let clock = self.trials.clock;
        let scenario: &mut ScenarioFile = &mut finding.scenario;
        let seen: f64 = clock.seconds(tick);
        scenario.timeline.retain(|entry| entry.at <= seen);
        scenario.max_ticks = Some(tick);
        scenario.description = format!("A soft-lock found by exploring. By {}, {message}.", words::time(seen));
        scenario.expect = vec![Assertion::NoSoftLock.into()];
        SoftLock { node, message, finding }
    }
}
