//! Tries repairs, the likeliest first, until a trial reaches the node.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use treewright_model::{Diagnostic, Name};
use treewright_project::scenario::{ScenarioFile, TimelineEntry};
use treewright_runtime::NodeIndex;

use super::diagnosis::Diagnosis;
use super::history::History;
use super::steering::{Repair, Steering};
use crate::check::resolve;
use crate::clock::Clock;
use crate::compiled_tree::CompiledTree;
use crate::inputs::is_called;
use crate::simulation::Simulation;

/// The limits on one search. A second one follows, which may force keys and events.
const MAX_TRIALS: usize = 1_000;
const MAX_TICKS_AND_EVENTS: usize = 3_000_000;
/// How many repairs of one trial are kept.
const MAX_REPAIRS: usize = 12;
/// How often one repair is repeated before the others get a turn.
const FREE_REPEATS: usize = 8;
/// A longer route is not searched for steering that it can do without.
const MAX_TRIMMED_STEPS: usize = 24;

/// How a run was brought to a node.
#[derive(Clone, Debug)]
pub struct Route {
    /// The tick in which the node starts, and its time.
    pub arrival: u32,
    pub seconds: f64,
    /// How many of the game's actions and commands were played on the way.
    pub skipped: usize,
    /// The seed, if the scenario's own would not do.
    pub seed: Option<u64>,
    pub steps: Vec<RouteStep>,
    /// The steps as timeline entries, each with the tick that it follows.
    pub(crate) entries: Vec<(u32, TimelineEntry)>,
}

/// One act of steering.
#[derive(Clone, Debug, PartialEq)]
pub struct RouteStep {
    /// The tick in which it takes effect, and its time.
    pub tick: u32,
    pub seconds: f64,
    pub words: String,
    /// The address of the node that was steered.
    pub node: Option<Name>,
    /// The game could not have done it: the key or the event is the tree's own.
    pub is_forced: bool,
}

/// No way to the node was found.
#[derive(Clone, Debug, PartialEq)]
pub struct NoRoute {
    /// What stood in the way of the trial that came nearest.
    pub obstacle: String,
}

#[derive(Clone, Default)]
struct Plan {
    /// By tick.
    steering: Vec<Steering>,
    /// How many seeds on from the scenario's.
    reseeds: u64,
    min_ticks: u32,
}

impl Plan {
    /// `None` if the plan has the repair already.
    fn with(&self, repair: Repair, history: &History) -> Option<Self> {
        let mut plan = self.clone();
        match repair {
            Repair::PlayLonger => plan.min_ticks = history.ticks.saturating_mul(2),
            Repair::Reseed => plan.reseeds += 1,
            Repair::Steer(new) if self.steering.contains(&new) => return None,
            Repair::Steer(new) => {
                // What came later was timed for another run, and will be found again if it is needed.
                plan.steering.retain(|old| {
                    old.after < new.after || (old.after == new.after && !old.act.has_subject_of(&new.act))
                });
                plan.min_ticks = new.after;
                plan.steering.push(new);
            }
        }
        Some(plan)
    }

    /// How often its last act of steering has been done.
    fn repeats(&self) -> usize {
        let last = self.steering.last();
        self.steering.iter().filter(|each| last.is_some_and(|last| last.act == each.act)).count()
    }
}

struct Search<'a> {
    compiled: &'a Arc<CompiledTree>,
    scenario: ScenarioFile,
    clock: Clock,
    target: NodeIndex,
    work_left: usize,
    /// The obstacle of the nearest trial, with how many of the target's ancestors that started.
    nearest: Option<(usize, String)>,
}

/// Steers `scenario` to the first start of `target`.
pub fn find_route(compiled: &Arc<CompiledTree>, scenario: &ScenarioFile, target: NodeIndex) -> Result<Route, NoRoute> {
    let scenario = ScenarioFile { expect: Vec::new(), ..scenario.clone() };
    let clock = Clock::new(scenario.dt()).unwrap_or_default();
    let mut search = Search { compiled, scenario, clock, target, work_left: 0, nearest: None };
    match search.run(|steering| !steering.is_forced).or_else(|| search.run(|_| true)) {
        Some((plan, history)) => Ok(search.route(plan, history)),
        None => Err(NoRoute { obstacle: search.nearest.map(|(_, obstacle)| obstacle).unwrap_or_default() }),
    }
}

impl Search<'_> {
    fn seed(&self, plan: &Plan) -> Option<u64> {
        (plan.reseeds > 0).then(|| self.scenario.seed().wrapping_add(plan.reseeds))
    }

    fn entries(&self, plan: &Plan) -> impl Iterator<Item = (u32, TimelineEntry)> {
        plan.steering.iter().map(|Steering { after, act, .. }| {
            (*after, TimelineEntry { at: self.clock.seconds(after + 1), ..act.to_entry(self.compiled, &self.scenario) })
        })
    }

    /// `None` if the plan has a value that does not fit.
    fn play(&mut self, plan: &Plan) -> Option<History> {
        let mut scenario = ScenarioFile { seed: self.seed(plan).or(self.scenario.seed), ..self.scenario.clone() };
        scenario.timeline.extend(self.entries(plan).map(|(_, entry)| entry));
        let (resolved, problems) = resolve(&self.compiled.outline, &self.compiled.sources, "", &scenario);
        if problems.iter().any(Diagnostic::is_error) {
            return None;
        }
        // The scenario's own timeline has its turn first.
        let scripted = self.scenario.timeline.iter().map(|entry| self.clock.ticks_for(entry.at)).max().unwrap_or(0);
        let min_ticks = plan.min_ticks.max(scripted.min(self.scenario.max_ticks()));
        let simulation = Simulation::new(Arc::clone(self.compiled), resolved);
        let history = History::play(simulation, self.target, min_ticks, self.work_left.min(MAX_TICKS_AND_EVENTS / 4));
        self.work_left = self.work_left.saturating_sub(history.size);
        Some(history)
    }

    fn arrives(&self, history: &History) -> bool {
        !history.visits(self.target).is_empty()
    }

    /// Plans that got nearer come first, then those that strayed least from the likeliest repairs, then the newest.
    fn run(&mut self, allows: impl Fn(&Steering) -> bool) -> Option<(Plan, History)> {
        self.work_left = MAX_TICKS_AND_EVENTS;
        let mut pending = BTreeMap::from([((Reverse(0), 0, Reverse(0)), Plan::default())]);
        let mut seen = FxHashSet::default();
        for trial in 1..=MAX_TRIALS {
            let ((Reverse(nearest), strayed, _), plan) = pending.pop_first().filter(|_| self.work_left > 0)?;
            let Some(history) = self.play(&plan) else { continue };
            if self.arrives(&history) {
                return Some((plan, history));
            }
            if !seen.insert((history.fingerprint, plan.reseeds)) {
                continue;
            }
            let ancestors = self.compiled.outline.ancestry(self.target);
            let depth = ancestors.filter(|node| !history.visits(*node).is_empty()).count();
            let mut diagnosis = Diagnosis::new(self.compiled, &self.scenario, &history);
            diagnosis.reach(self.target);
            if self.nearest.as_ref().is_none_or(|(nearest, _)| depth > *nearest) {
                self.nearest = diagnosis.obstacle.take().map(|obstacle| (depth, obstacle));
            }
            let repairs = diagnosis.into_repairs().into_iter().filter(|repair| match repair {
                Repair::Steer(steering) => allows(steering),
                Repair::PlayLonger | Repair::Reseed => true,
            });
            let strayed = if depth > nearest { 0 } else { strayed };
            for (rank, next) in repairs.filter_map(|repair| plan.with(repair, &history)).take(MAX_REPAIRS).enumerate() {
                let is_long_wait = next.min_ticks > self.clock.ticks_for(600.0) && next.min_ticks > history.ticks;
                let is_stubborn = is_long_wait
                    || next.repeats() > FREE_REPEATS
                    || next.reseeds > plan.reseeds.max(FREE_REPEATS as u64);
                let order = (
                    Reverse(nearest.max(depth)),
                    strayed + rank + usize::from(is_stubborn),
                    Reverse(trial * MAX_REPAIRS + rank),
                );
                pending.insert(order, next);
            }
        }
        None
    }

    /// Leaves out the steering that the plan arrives without.
    fn route(&mut self, mut plan: Plan, mut history: History) -> Route {
        self.work_left = MAX_TICKS_AND_EVENTS;
        plan.steering.retain(|steering| steering.after < history.ticks);
        let count = if plan.steering.len() <= MAX_TRIMMED_STEPS { plan.steering.len() } else { 0 };
        for index in (0..count).rev() {
            let mut shorter = Plan { min_ticks: history.ticks, ..plan.clone() };
            shorter.steering.remove(index);
            if let Some(trial) = self.play(&shorter).filter(|trial| self.arrives(trial)) {
                (plan, history) = (shorter, trial);
            }
        }
        plan.steering.retain(|steering| steering.after < history.ticks);
        let outline = &self.compiled.outline;
        let step = |Steering { after, act, is_forced }: &Steering| RouteStep {
            tick: after + 1,
            seconds: self.clock.seconds(after + 1),
            words: act.in_words(self.compiled),
            node: act.node().map(|node| outline.address(node).into()),
            is_forced: *is_forced,
        };
        let arrival = history.visits(self.target)[0].start;
        let called = outline.nodes().filter(|node| is_called(outline.node_type(*node)));
        Route {
            arrival: arrival.tick,
            seconds: self.clock.seconds(arrival.tick),
            skipped: called.flat_map(|node| history.visits(node)).filter(|visit| visit.end < arrival).count(),
            seed: self.seed(&plan),
            steps: plan.steering.iter().map(step).collect(),
            entries: self.entries(&plan).collect(),
        }
    }
}
