//! Runs a tree many times against a random game, to find what its scenarios did not think of. It samples; it does not prove.

mod future;
mod locks;
mod shrink;
#[cfg(test)]
mod tests;
mod trial;

use std::collections::BTreeMap;
use std::sync::Arc;

use locks::{Lock, LockFinder};
use rayon::prelude::*;
use treewright_model::Diagnostic;
use treewright_project::scenario::{Assertion, FinalStatus, NodeEvent, Occurrences, ScenarioFile};
use treewright_runtime::{NodeIndex, TraceEvent};
use trial::Dealer;

use super::check::resolve;
use super::compiled::CompiledTree;
use super::progress::Progress;
use super::recording::lifecycle;
use super::simulation::Simulation;
use super::words;

/// What every report of an exploration says about itself.
pub const CAVEAT: &str = "Exploring samples random runs: it can show a fault, but cannot prove that there is none.";
/// How often a run is examined for soft-locks, in seconds.
const LOOK_EVERY: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub runs: u32,
    pub seed: u64,
    /// How long each run may last.
    pub seconds: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { runs: 2000, seed: 1, seconds: 300.0 }
    }
}

/// Something that runs did, with a small scenario that does it again.
#[derive(Clone, Debug)]
pub struct Finding {
    pub runs: u32,
    pub scenario: ScenarioFile,
}

#[derive(Clone, Debug)]
pub struct SoftLock {
    /// The node that waits.
    pub node: NodeIndex,
    pub message: String,
    pub finding: Finding,
}

pub struct Report {
    pub compiled: Arc<CompiledTree>,
    pub settings: Settings,
    /// Each way in which some run ended.
    pub endings: Vec<(FinalStatus, Finding)>,
    pub soft_locks: Vec<SoftLock>,
    /// The top node of each branch that no run reached.
    pub unreached: Vec<NodeIndex>,
}

impl Report {
    /// "62.5%"
    pub fn share(&self, runs: u32) -> String {
        format!("{:.1}%", 100.0 * f64::from(runs) / f64::from(self.settings.runs.max(1)))
    }

    pub fn runs_ending(&self, result: FinalStatus) -> u32 {
        self.endings.iter().find(|(ending, _)| *ending == result).map_or(0, |(_, finding)| finding.runs)
    }
}

/// One trial, played.
struct Played {
    result: FinalStatus,
    ticks: u32,
    /// The first soft-lock, and the tick at which it was seen.
    lock: Option<(Lock, u32)>,
}

/// How many runs did something, and the quickest of them as (ticks, run number).
#[derive(Clone, Copy)]
struct Count {
    runs: u32,
    best: (u32, u32),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sought {
    Ending(FinalStatus),
    Lock(NodeIndex),
}

/// Adding is commutative, so the report does not depend on how the runs were shared among threads.
struct Totals {
    counts: BTreeMap<Sought, Count>,
    started: Vec<bool>,
}

impl Totals {
    fn count(&mut self, sought: Sought, more: Count) {
        let count: &mut Count = self.counts.entry(sought).or_insert(Count { runs: 0, ..more });
        *count = Count { runs: count.runs + more.runs, best: count.best.min(more.best) };
    }

    fn merged(mut self, other: Self) -> Self {
        other.counts.into_iter().for_each(|(sought, count)| self.count(sought, count));
        self.started.iter_mut().zip(other.started).for_each(|(started, also)| *started |= also);
        self
    }
}

/// Explores one tree, starting from a scenario's keys and timeline.
pub struct Explorer {
    compiled: Arc<CompiledTree>,
    settings: Settings,
    dealer: Dealer,
    locks: LockFinder,
}

impl Explorer {
    pub fn new(
        compiled: Arc<CompiledTree>,
        file: &str,
        base: &ScenarioFile,
        settings: Settings,
    ) -> Result<Self, Vec<Diagnostic>> {
        let start: Simulation = Simulation::of(Arc::clone(&compiled), file, base)?;
        let dealer: Dealer = Dealer::new(&start, base, settings);
        Ok(Self { locks: LockFinder::new(&compiled, start.script()), dealer, compiled, settings })
    }

    /// Uses every core. `None` if it was cancelled.
    pub fn run(&self, progress: &Progress) -> Option<Report> {
        let empty = || Totals { counts: BTreeMap::new(), started: vec![false; self.compiled.outline.nodes().len()] };
        let play = |mut totals: Totals, run: u32| {
            let played: Played = self.play(&self.dealer.deal(run), &mut totals.started, progress)?;
            totals.count(Sought::Ending(played.result), Count { runs: 1, best: (played.ticks, run) });
            if let Some((lock, tick)) = played.lock {
                totals.count(Sought::Lock(lock.node), Count { runs: 1, best: (tick, run) });
            }
            progress.advance();
            Some(totals)
        };
        let runs = (0..self.settings.runs).into_par_iter();
        let totals: Totals = runs.try_fold(empty, play).try_reduce(empty, |left, right| Some(left.merged(right)))?;
        self.report(&totals, progress)
    }

    /// `None` if it was cancelled.
    fn play(&self, trial: &ScenarioFile, started: &mut [bool], progress: &Progress) -> Option<Played> {
        let (script, _) = resolve(&self.compiled.outline, &self.compiled.sources, "", trial);
        let mut simulation: Simulation = Simulation::new(Arc::clone(&self.compiled), script);
        let look_every: u32 = simulation.script().clock.ticks_for(LOOK_EVERY).max(1);
        let mut answers: Vec<Option<bool>> = vec![None; started.len()];
        let mut lock: Option<(Lock, u32)> = None;
        let mut events: Vec<TraceEvent> = Vec::new();
        while !simulation.is_over() {
            simulation.step(&mut events);
            for (node, event) in events.iter().filter_map(lifecycle) {
                match event {
                    NodeEvent::Start => started[node.0 as usize] = true,
                    ending => answers[node.0 as usize] = Some(ending == NodeEvent::Success),
                }
            }
            if simulation.tick().is_multiple_of(look_every) || simulation.is_over() {
                if progress.is_cancelled() {
                    return None;
                }
                lock = lock.or_else(|| Some((self.locks.find(&simulation, &answers)?, simulation.tick())));
            }
        }
        Some(Played { result: simulation.result(), ticks: simulation.tick(), lock })
    }

    fn report(&self, totals: &Totals, progress: &Progress) -> Option<Report> {
        let outline = &self.compiled.outline;
        let reached = |node: NodeIndex| totals.started[node.0 as usize];
        let unreached = outline.nodes().filter(|node| !reached(*node) && outline.parent(*node).is_none_or(reached));
        let (compiled, settings): (Arc<CompiledTree>, Settings) = (Arc::clone(&self.compiled), self.settings);
        let mut report: Report =
            Report { compiled, settings, endings: Vec::new(), soft_locks: Vec::new(), unreached: unreached.collect() };
        for (sought, count) in &totals.counts {
            let (scenario, played): (ScenarioFile, Played) = self.reproduce(*sought, count.best, progress)?;
            let mut finding: Finding = Finding { runs: count.runs, scenario };
            match (sought, played.lock) {
                (Sought::Lock(_), Some((lock, tick))) => report.soft_locks.push(self.soft_lock(&lock, tick, finding)),
                _ => {
                    finding.scenario.description =
                        format!("Found by exploring: a run whose result is {}.", played.result.word());
                    finding.scenario.expect = vec![Assertion::Result(played.result).into()];
                    report.endings.push((played.result, finding));
                }
            }
        }
        Some(report)
    }

    /// The smallest scenario that shrinking finds for what `run` did within `ticks`.
    fn reproduce(
        &self,
        sought: Sought,
        (ticks, run): (u32, u32),
        progress: &Progress,
    ) -> Option<(ScenarioFile, Played)> {
        let mut trial: ScenarioFile = self.dealer.deal(run);
        // Plainer stubs may take longer to get there.
        let allowed: u32 = ticks.saturating_mul(2).saturating_add(self.dealer.clock.ticks_for(30.0));
        trial.max_ticks = Some(allowed.min(trial.max_ticks()));
        let play = |trial: &ScenarioFile| {
            let played: Played = self.play(trial, &mut vec![false; self.compiled.outline.nodes().len()], progress)?;
            let shows: bool = match sought {
                Sought::Ending(result) => played.result == result,
                Sought::Lock(node) => played.lock.as_ref().is_some_and(|(lock, _)| lock.node == node),
            };
            shows.then_some(played)
        };
        let small: ScenarioFile = shrink::shrink(trial, |candidate| play(candidate).is_some());
        play(&small).map(|played| (small, played))
    }

    fn soft_lock(&self, lock: &Lock, tick: u32, mut finding: Finding) -> SoftLock {
        let clock = self.dealer.clock;
        let message: String = lock.describe(&self.compiled);
        let scenario: &mut ScenarioFile = &mut finding.scenario;
        let seen: f64 = clock.seconds(tick);
        scenario.timeline.retain(|entry| entry.at <= seen);
        scenario.max_ticks = Some(tick.saturating_add(clock.ticks_for(5.0)));
        scenario.description = format!("A soft-lock found by exploring. By {}, {message}.", words::time(seen));
        let when: Occurrences = Occurrences { after: lock.ended_before.then_some(seen), ..Occurrences::default() };
        let node = self.compiled.outline.address(lock.node).into();
        scenario.expect = vec![Assertion::Node { node, event: lock.way_out, when }.into()];
        SoftLock { node: lock.node, message, finding }
    }
}
