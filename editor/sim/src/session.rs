//! A rehearsal that the designer takes part in: it can be rewound, changed by hand, edited and kept as a scenario.

use std::cell::RefCell;
use std::sync::Arc;

use treewright_model::Diagnostic;
use treewright_project::scenario::{FinalStatus, Outcome, ScenarioFile, TimelineEntry};
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, RestoreReport, TraceEvent, Value};

use super::check::resolve;
use super::clock::Clock;
use super::compiled_tree::CompiledTree;
use super::recorder::record;
use super::recording::{Baseline, Recording};
use super::resolved::ResolvedScenario;
use super::resolver::Resolver;
use super::route::{NoRoute, Route, find_route};
use super::simulation::Simulation;

/// The ticks between snapshots, at first. It doubles whenever there are too many.
const FIRST_INTERVAL: u32 = 64;

struct Snapshot {
    simulation: Simulation,
    /// Taken at a change, so the ticks after it cannot be replayed from an earlier one.
    is_pinned: bool,
}

/// Each method that moves the run keeps `recording` in step with it.
pub struct Session {
    scenario: Arc<ScenarioFile>,
    /// In place of the scenario's, if the way to a node needed other luck.
    seed: Option<u64>,
    /// It began at a checkpoint of another version of the tree.
    follows_edited_save: bool,
    /// What the designer did, oldest first, each with the tick that it followed.
    interventions: Vec<(u32, TimelineEntry)>,
    /// The run after the last recorded tick.
    head: Simulation,
    snapshots: Vec<Snapshot>,
    interval: u32,
    /// The past state that was last asked for, since the panels ask again in every frame.
    cached: RefCell<Option<Simulation>>,
    events: Vec<TraceEvent>,
}

impl Session {
    pub fn start(
        compiled: Arc<CompiledTree>,
        file: &str,
        scenario: Arc<ScenarioFile>,
    ) -> Result<(Self, Recording), Vec<Diagnostic>> {
        let head = Simulation::of(compiled, file, &scenario)?;
        let baseline = Baseline { values: head.values(), ..Baseline::default() };
        let recording = Recording::new(Arc::clone(&head.compiled().outline), baseline);
        Ok((Self::new(scenario, head), recording))
    }

    fn new(scenario: Arc<ScenarioFile>, head: Simulation) -> Self {
        Self {
            scenario,
            seed: None,
            interventions: Vec::new(),
            snapshots: vec![Snapshot { simulation: head.clone(), is_pinned: true }],
            head,
            follows_edited_save: false,
            interval: FIRST_INTERVAL,
            cached: RefCell::new(None),
            events: Vec::new(),
        }
    }

    pub fn scenario(&self) -> &Arc<ScenarioFile> {
        &self.scenario
    }

    pub fn compiled(&self) -> &Arc<CompiledTree> {
        self.head.compiled()
    }

    pub fn clock(&self) -> Clock {
        self.head.clock()
    }

    pub fn is_finished(&self) -> bool {
        self.head.result() != FinalStatus::Running
    }

    /// What the designer did, oldest first, each with the tick that it followed.
    pub fn interventions(&self) -> &[(u32, TimelineEntry)] {
        &self.interventions
    }

    /// The value that the designer gave `key` after `tick`, if any.
    pub fn manual_write(&self, tick: u32, key: KeyIndex) -> Option<Option<Value>> {
        let outline: &Outline = &self.compiled().outline;
        let entries = self.interventions.iter().rev().filter(|(after, _)| *after == tick);
        let literal = entries.filter_map(|(_, entry)| entry.set.get(&outline.key_address(key))).next()?;
        Some(outline.key(key).declaration.value_type.read(literal).ok())
    }

    /// Runs and records one more tick, unless the tree has finished.
    pub fn advance(&mut self, recording: &mut Recording) -> bool {
        if self.is_finished() {
            return false;
        }
        self.head.step(&mut self.events);
        recording.push(self.clock().seconds(self.head.tick()), &self.events);
        if self.head.tick().is_multiple_of(self.interval) {
            self.snapshots.push(Snapshot { simulation: self.head.clone(), is_pinned: false });
            self.prune_snapshots(recording.first_tick());
        }
        true
    }

    fn prune_snapshots(&mut self, first_tick: u32) {
        let forgotten: usize = self.snapshots.partition_point(|snapshot| snapshot.simulation.tick() <= first_tick);
        self.snapshots.drain(..forgotten.saturating_sub(1));
        let outline: &Outline = &self.compiled().outline;
        let limit: usize = (500_000 / (1 + outline.nodes().len() + outline.keys().len())).clamp(16, 128);
        if self.snapshots.iter().filter(|snapshot| !snapshot.is_pinned).count() > limit {
            self.interval = self.interval.saturating_mul(2);
            self.snapshots[0].is_pinned = true;
            self.snapshots.retain(|each| each.is_pinned || each.simulation.tick().is_multiple_of(self.interval));
        }
    }

    /// The run as it was after `tick`.
    fn at(&self, tick: u32) -> Simulation {
        if tick >= self.head.tick() {
            return self.head.clone();
        }
        let earlier: usize = self.snapshots.partition_point(|snapshot| snapshot.simulation.tick() <= tick);
        let snapshot: &Simulation = &self.snapshots[earlier.saturating_sub(1)].simulation;
        let nearer: Option<Simulation> = self.cached.take().filter(|it| (snapshot.tick()..=tick).contains(&it.tick()));
        let mut simulation: Simulation = nearer.unwrap_or_else(|| snapshot.clone());
        let mut events: Vec<TraceEvent> = Vec::new();
        while simulation.tick() < tick {
            simulation.step(&mut events);
        }
        self.cached.replace(Some(simulation.clone()));
        simulation
    }

    /// What the game's leaf `node` will do when it next starts after `tick`.
    pub fn next_outcome(&self, tick: u32, node: NodeIndex) -> Option<Outcome> {
        let simulation: Simulation = self.at(tick);
        let node: NodeIndex = simulation.compiled().outline.find(&self.compiled().outline.address(node))?;
        simulation.next_outcome(node).map(|outcome| outcome.source)
    }

    /// Drops everything after `tick`, so that the run goes on from there with `compiled`, which may be an edited tree.
    pub fn rewind(&mut self, recording: &mut Recording, tick: u32, compiled: Arc<CompiledTree>) {
        self.head = self.at(tick);
        self.interventions.retain(|(after, _)| *after <= tick);
        recording.truncate(tick);
        if !Arc::ptr_eq(recording.outline(), &compiled.outline) {
            recording.move_to(Arc::clone(&compiled.outline));
        }
        self.continue_with(compiled);
    }

    fn continue_with(&mut self, compiled: Arc<CompiledTree>) {
        // What the scenario says about a node that has just been deleted is passed over.
        let resolved: ResolvedScenario =
            Resolver::new(&compiled.outline, &compiled.sources, "", self.clock()).scenario(&self.with_interventions());
        self.head.switch_to(compiled, Arc::new(resolved));
        self.cached.take();
        self.snapshots.retain(|snapshot| snapshot.simulation.tick() < self.head.tick());
        self.snapshots.push(Snapshot { simulation: self.head.clone(), is_pinned: true });
    }

    /// Does `entry` by hand after `tick`, and drops what came later.
    pub fn intervene(&mut self, recording: &mut Recording, tick: u32, mut entry: TimelineEntry) -> Result<(), String> {
        let compiled: Arc<CompiledTree> = Arc::clone(self.compiled());
        entry.at = self.clock().seconds(tick + 1);
        let mut resolver = Resolver::new(&compiled.outline, &compiled.sources, "", self.clock());
        resolver.entry(&entry);
        if let Some(problem) = resolver.problems.into_iter().find(Diagnostic::is_error) {
            return Err(problem.message);
        }
        self.interventions.retain(|(after, _)| *after <= tick);
        match self.interventions.last_mut() {
            Some((after, last)) if *after == tick && entry.event.is_none() => {
                for (key, value) in entry.set.iter() {
                    last.set.insert(key.clone(), value.clone());
                }
                last.stubs.extend(entry.stubs);
                last.finish.extend(entry.finish);
            }
            _ => self.interventions.push((tick, entry)),
        }
        self.rewind(recording, tick, compiled);
        Ok(())
    }

    /// Takes an edited scenario, and plays it up to `tick` with what the designer did by hand.
    pub fn replay(&mut self, recording: &mut Recording, tick: u32, mut fresh: (Self, Recording)) {
        let (session, replayed) = &mut fresh;
        let clock: Clock = session.clock();
        let tick: u32 = if tick == 0 { 0 } else { clock.last_tick_by(self.clock().seconds(tick)) };
        let retimed = self.interventions.drain(..).map(|(_, entry)| (clock.ticks_for(entry.at), entry));
        session.interventions = retimed.filter(|(after, _)| *after <= tick).collect();
        session.seed = self.seed;
        session.begin_again();
        while replayed.last_tick() < tick && session.advance(replayed) {}
        (*self, *recording) = fresh;
    }

    /// The scenario with the seed that the run has.
    fn with_seed(&self) -> ScenarioFile {
        ScenarioFile { seed: self.seed.or(self.scenario.seed), ..ScenarioFile::clone(&self.scenario) }
    }

    fn with_interventions(&self) -> ScenarioFile {
        let mut scenario = self.with_seed();
        scenario.timeline.extend(self.interventions.iter().map(|(_, entry)| entry.clone()));
        scenario
    }

    /// The run so far as a test: what the designer steered, and what came of it.
    pub fn to_scenario(&self) -> ScenarioFile {
        record(self.compiled(), self.with_seed(), &self.interventions, self.head.tick())
    }

    /// Whether the run has played one version of the tree throughout, as its scenario will.
    pub fn has_one_tree(&self) -> bool {
        !self.follows_edited_save
            && self.snapshots.iter().all(|snapshot| Arc::ptr_eq(snapshot.simulation.compiled(), self.compiled()))
    }

    /// Takes a session that has not run yet to the tick in which `target` starts, and says how it got there.
    pub fn play_to(&mut self, recording: &mut Recording, target: NodeIndex) -> Result<Route, NoRoute> {
        let compiled = Arc::clone(self.compiled());
        let scenario = self.with_interventions();
        let route = find_route(&compiled, &scenario, target)?;
        self.seed = route.seed;
        self.interventions.extend(route.entries.iter().cloned());
        self.begin_again();
        while recording.last_tick() < route.arrival && self.advance(recording) {}
        Ok(route)
    }

    /// Goes back to before the first tick, with the present seed and interventions.
    fn begin_again(&mut self) {
        let compiled = Arc::clone(self.compiled());
        let (resolved, _) = resolve(&compiled.outline, &compiled.sources, "", &self.with_interventions());
        self.head = Simulation::new(Arc::clone(&compiled), resolved);
        self.snapshots = vec![Snapshot { simulation: self.head.clone(), is_pinned: true }];
        self.cached.take();
    }

    /// A checkpoint after `tick`.
    pub fn save_game(&self, tick: u32) -> SavedGame {
        let interventions = self.interventions.iter().filter(|(after, _)| *after <= tick).cloned().collect();
        SavedGame {
            simulation: self.at(tick),
            scenario: Arc::clone(&self.scenario),
            seed: self.seed,
            interventions,
            has_one_tree: self.has_one_tree(),
        }
    }

    /// Goes on from a checkpoint in `compiled`, which may be an edited tree. The recording begins there.
    /// `edited` is the scenario as it is now, and is taken unless its ticks have another length.
    pub fn load_game(
        saved: &SavedGame,
        compiled: Arc<CompiledTree>,
        edited: Option<&Arc<ScenarioFile>>,
    ) -> Result<(Self, Recording, RestoreReport), treewright_runtime::Error> {
        let (head, report) = saved.simulation.restored(Arc::clone(&compiled))?;
        let baseline = Baseline { seconds: saved.seconds(), running: head.running_nodes(), values: head.values() };
        let recording = Recording::starting_after(head.tick(), Arc::clone(&compiled.outline), baseline);
        let scenario = edited.filter(|edited| edited.dt() == saved.scenario.dt()).unwrap_or(&saved.scenario);
        let mut session = Self {
            seed: saved.seed,
            interventions: saved.interventions.clone(),
            follows_edited_save: !saved.has_one_tree || !saved.compiled().is_built_from(&compiled.sources),
            ..Self::new(Arc::clone(scenario), head)
        };
        session.continue_with(compiled);
        Ok((session, recording, report))
    }
}

/// A rehearsal's checkpoint: the instance to save and restore, and the stubs that stand for the game's own save.
pub struct SavedGame {
    simulation: Simulation,
    scenario: Arc<ScenarioFile>,
    seed: Option<u64>,
    interventions: Vec<(u32, TimelineEntry)>,
    has_one_tree: bool,
}

impl SavedGame {
    /// The tree as it was then.
    pub fn compiled(&self) -> &CompiledTree {
        self.simulation.compiled()
    }

    pub fn seconds(&self) -> f64 {
        self.simulation.clock().seconds(self.simulation.tick())
    }
}
