//! The questions that exploring and tests put to the search: whether a rehearsal is stuck, and whether it could end well.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use treewright_model::{Diagnostic, Name};
use treewright_runtime::{KeyIndex, NodeIndex};

use super::diagnosis::{Lock, diagnose};
use super::freedom::Freedom;
use super::graph::Graph;
use super::locks::{Certainty, Locks, find_locks, locked_at, releases_first_waits};
use super::model::Model;
use super::precision::Precision;
use super::search::{Budget, Search, Spent};
use super::tick::State;
use super::witness::find_witness;
use crate::embedding::EmbeddedTrees;
use crate::progress::Progress;
use crate::simulation::Simulation;

/// The most states that are mapped beforehand, and that one question may take when there are many, or when it is alone.
const MAX_MAPPED: usize = 100_000;
const MAX_QUICK: usize = 2_048;
const MAX_THOROUGH: usize = 1_000_000;
const MAX_BYTES: usize = 256 << 20;

pub struct LockFinder {
    model: Model,
    precision: Precision,
    /// The states from the start of the run, and the locks among them.
    map: Option<(Graph, Locks)>,
    /// Nothing was left out of the map, so a state in it with no lock has none.
    is_whole: bool,
    /// By state, what [`search`](Self::search) has found.
    known: Mutex<FxHashMap<Vec<u8>, Option<NodeIndex>>>,
}

fn budget(states: usize, progress: &Progress) -> Budget<'_> {
    Budget { states, bytes: MAX_BYTES, deadline: None, progress }
}

impl LockFinder {
    /// For runs of the scenario of `start`. What is left of its timeline can end a wait too.
    pub fn new(start: &Simulation, embedded: &EmbeddedTrees) -> Result<Self, Vec<Diagnostic>> {
        let freedom = Freedom::new(&start.compiled().simulated, embedded);
        let model = Model::new(Arc::clone(start.compiled()), Arc::clone(start.scenario()), freedom, false)?;
        Ok(Self { precision: Precision::coarse(&model), model, map: None, is_whole: false, known: Mutex::default() })
    }

    /// The keys that the game may write on any tick, and the parameters of the top tree.
    pub fn game_keys(&self) -> (&[KeyIndex], &[KeyIndex]) {
        (&self.model.freedom.external_keys, &self.model.freedom.parameters)
    }

    pub fn game_events(&self) -> impl Iterator<Item = &Name> {
        self.model.freedom.events.iter()
    }

    /// The numbers and texts that the tree decides by, and a few more.
    pub fn literals(&self) -> (Vec<f64>, Vec<String>) {
        self.model.flow.literals()
    }

    pub fn has_wait(&self, simulation: &Simulation) -> bool {
        !self.model.waits.is_empty()
            && simulation.running_nodes().iter().any(|node| self.model.waits.kind(*node).is_some())
    }

    /// Finds the locks near the start, for [`look_up`](Self::look_up).
    pub fn map(&mut self, progress: &Progress) {
        if !self.model.waits.is_empty() {
            let mut search = Search::new(&self.model, self.precision.clone(), State::initial(&self.model, 0));
            self.is_whole = search.run(budget(MAX_MAPPED, progress)).is_ok() && search.partial.is_none();
            let locks: Locks = find_locks(&search.graph, Certainty::Certain);
            self.map = Some((search.graph, locks));
        }
    }

    /// The locked wait, if any. `None` if the map does not say.
    pub fn look_up(&self, simulation: &Simulation) -> Option<Option<NodeIndex>> {
        let (graph, locks) = self.map.as_ref()?;
        if locks.is_empty() && self.is_whole {
            return Some(None);
        }
        let id = graph.find(&State::of(&self.model, simulation)?.encode(&self.model, &self.precision).bytes)?;
        let wait: Option<NodeIndex> = locked_at(&self.model, locks, id);
        (wait.is_some() || self.is_whole).then_some(wait)
    }

    /// A short search for a wait that is locked whatever the timers do.
    pub fn search(&self, simulation: &Simulation, progress: &Progress) -> Option<NodeIndex> {
        let mut state = State::of(&self.model, simulation)?;
        let key: Vec<u8> = state.encode(&self.model, &self.precision).bytes;
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(wait) = known().get(&key) {
            return *wait;
        }
        let mut search = Search::new(&self.model, self.precision.clone(), state);
        let mut size: usize = 32;
        while search.run(budget(size, progress)).is_err() && size < MAX_QUICK && !releases_first_waits(&search.graph) {
            size *= 4;
        }
        let wait: Option<NodeIndex> = locked_at(&self.model, &find_locks(&search.graph, Certainty::Certain), 0);
        known().insert(key, wait);
        wait
    }

    /// A long search, which counts timers where it must. `None` also if that cannot settle it.
    pub fn decide(&self, simulation: &Simulation, progress: &Progress) -> Option<Lock> {
        let state = State::of(&self.model, simulation).filter(|_| self.has_wait(simulation))?;
        let mut precision: Precision = self.precision.clone();
        loop {
            let mut search = Search::new(&self.model, precision.clone(), state.clone());
            let mut size: usize = MAX_QUICK;
            loop {
                let result: Result<(), Spent> = search.run(budget(size, progress));
                if let Some(wait) = locked_at(&self.model, &find_locks(&search.graph, Certainty::Certain), 0) {
                    return Some(diagnose(&self.model, &precision, &state, wait, budget(size, progress)));
                }
                match result {
                    Ok(()) => break,
                    Err(Spent::States) if size < MAX_THOROUGH => size *= 8,
                    Err(_) => return None,
                }
            }
            locked_at(&self.model, &find_locks(&search.graph, Certainty::Possible), 0)?;
            precision = precision.refined(&self.model, &search.graph.doubt(search.graph.ids()))?;
        }
    }

    /// `wait` is locked where the rehearsal stands.
    pub fn diagnose(&self, simulation: &Simulation, wait: NodeIndex, progress: &Progress) -> Option<Lock> {
        Some(diagnose(&self.model, &self.precision, &State::of(&self.model, simulation)?, wait, budget(0, progress)))
    }
}

/// Whether a search proves that no run of the scenario of `start`, as that narrows the game, ends with `goal`.
pub fn is_out_of_reach(start: &Simulation, embedded: &EmbeddedTrees, goal: &str, progress: &Progress) -> bool {
    let outline = &start.compiled().simulated;
    let freedom: Freedom = Freedom::new(outline, embedded).narrowed(outline, start.scenario());
    let Ok(model) = Model::new(Arc::clone(start.compiled()), Arc::clone(start.scenario()), freedom, false) else {
        return false;
    };
    let mut precision = Precision::coarse(&model);
    loop {
        let mut search = Search::new(&model, precision.clone(), State::initial(&model, model.scenario.seed));
        if search.run(budget(MAX_THOROUGH, progress)).is_err() || search.partial.is_some() {
            return false;
        }
        let endings = search.endings().into_iter().filter(|((_, outcome), _)| outcome.as_deref() == Some(goal));
        let targets: Vec<u32> = endings.flat_map(|(_, vertices)| vertices).collect();
        if targets.is_empty() {
            return true;
        }
        let Ok(Err(doubt)) = find_witness(&search, &targets, budget(0, progress)) else { return false };
        let Some(closer) = precision.refined(&model, &doubt) else { return false };
        precision = closer;
    }
}
