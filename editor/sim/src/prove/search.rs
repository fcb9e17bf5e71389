//! Builds the graph breadth first, on all cores. The graph does not depend on how many there are.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use treewright_model::Name;
use treewright_project::scenario::FinalStatus;
use treewright_runtime::NodeIndex;

use super::graph::{Graph, Kind, VertexId};
use super::model::Model;
use super::precision::Precision;
use super::tick::{Arrival, Player, Question, State, run_tick};
use crate::progress::Progress;

/// How many edges are followed between two looks at the budget.
const BATCH_EDGES: usize = 4096;
/// The fewest vertices that are worth another thread.
const MIN_SHARE: usize = 16;
/// A choice is expanded by playing its tick again. One that lies deeper than this waits, since a shorter way to it
/// may turn up.
const MAX_DEPTH: usize = 24;
const MAX_SAMPLES: usize = 1024;
const GRACE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub states: usize,
    pub bytes: usize,
    pub deadline: Option<Instant>,
    pub progress: &'a Progress,
}

/// Which part of a budget has run out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spent {
    States,
    Memory,
    Time,
    Cancelled,
}

impl Budget<'_> {
    /// What a search has found is worth a little more time to play it.
    pub fn with_grace(self) -> Self {
        Self { deadline: self.deadline.map(|deadline| deadline.max(Instant::now() + GRACE)), ..self }
    }

    pub fn check_time(&self) -> Result<(), Spent> {
        match self.deadline {
            _ if self.progress.is_cancelled() => Err(Spent::Cancelled),
            Some(deadline) if Instant::now() >= deadline => Err(Spent::Time),
            _ => Ok(()),
        }
    }
}

/// A vertex that is yet to be expanded: the start of its tick, and the answers that lead to it.
struct Open {
    vertex: VertexId,
    from: Arc<State>,
    answers: Vec<u32>,
    count: usize,
}

/// Gives these answers, and stops at the next question.
struct Replay<'a> {
    answers: std::iter::Chain<std::slice::Iter<'a, u32>, std::option::Iter<'a, u32>>,
}

impl Player for Replay<'_> {
    fn is_real(&self) -> bool {
        false
    }

    fn answer(&mut self, _: Question, _: &dyn Fn() -> Vec<u8>) -> Option<usize> {
        self.answers.next().map(|answer| *answer as usize)
    }
}

/// Where an edge leads.
struct Step {
    arrival: Arrival,
    known: Option<VertexId>,
    /// For a state between ticks that is new.
    state: Option<Arc<State>>,
}

pub struct Search<'a> {
    pub model: &'a Model,
    pub precision: Precision,
    pub graph: Graph,
    /// By node, whether some edge starts it.
    pub started: Vec<bool>,
    /// The first node at which something was left out.
    pub partial: Option<NodeIndex>,
    queue: VecDeque<Open>,
    deep: BTreeMap<VertexId, Open>,
    /// Roughly the bytes of one state between ticks.
    state_bytes: usize,
    /// States in which none of these is running are not expanded. If it is empty, all are.
    focus: Vec<NodeIndex>,
    /// States between ticks, spread evenly over all that were found. Up to `MAX_SAMPLES`, it is all of them.
    pub samples: Vec<Arc<State>>,
    /// One in this many is a sample.
    pub sample_gap: usize,
    tick_count: usize,
}

impl<'a> Search<'a> {
    pub fn new(model: &'a Model, precision: Precision, mut start: State) -> Self {
        let waits: Vec<NodeIndex> =
            start.running.iter().copied().filter(|it| model.waits.kind(*it).is_some()).collect();
        let mut graph = Graph::default();
        let vertex: VertexId = graph.add(&start.encode(model, &precision).bytes, Kind::Tick, &waits);
        Self {
            state_bytes: start.instance.raw_state().size(),
            queue: [Open { vertex, from: Arc::new(start), answers: Vec::new(), count: 1 }].into(),
            deep: BTreeMap::new(),
            started: vec![false; model.nodes.len()],
            partial: None,
            focus: waits,
            samples: Vec::new(),
            sample_gap: 1,
            tick_count: 0,
            model,
            precision,
            graph,
        }
    }

    pub fn bytes(&self) -> usize {
        let open: usize = size_of::<Open>() + MAX_DEPTH * size_of::<u32>() + self.state_bytes;
        self.graph.bytes() + (self.queue.len() + self.deep.len()) * open
    }

    /// The vertices of each result and outcome that the tree ends with.
    pub fn endings(&self) -> BTreeMap<(FinalStatus, Option<Name>), Vec<VertexId>> {
        let mut endings: BTreeMap<_, Vec<VertexId>> = BTreeMap::new();
        for id in self.graph.ids() {
            if let Kind::Ended { succeeded, end } = self.graph.vertex(id).kind {
                let result: FinalStatus = if succeeded { FinalStatus::Success } else { FinalStatus::Failure };
                endings.entry((result, end.and_then(|end| self.model.outcome_of(end)))).or_default().push(id);
            }
        }
        endings
    }

    /// Goes on until the graph is whole. After an error it can go on with a larger budget.
    pub fn run(&mut self, budget: Budget<'_>) -> Result<(), Spent> {
        loop {
            if self.queue.is_empty() {
                self.queue.extend(std::iter::from_fn(|| Some(self.deep.pop_first()?.1)).take(BATCH_EDGES));
            }
            let before: usize = self.graph.ids().len();
            match () {
                _ if self.queue.is_empty() => return Ok(()),
                _ if before >= budget.states => return Err(Spent::States),
                _ if self.bytes() >= budget.bytes => return Err(Spent::Memory),
                _ => budget.check_time()?,
            }
            let mut edges: usize = 0;
            let fits = |open: &&Open| {
                let fits: bool = edges < BATCH_EDGES.min(budget.states - before);
                edges += open.count;
                fits
            };
            let batch: Vec<Open> = self.queue.drain(..self.queue.iter().take_while(fits).count()).collect();
            let shares = batch.par_iter().with_min_len(MIN_SHARE);
            let steps: Vec<Vec<Step>> = shares.map_init(|| None, |scratch, open| self.expand(open, scratch)).collect();
            for (open, steps) in batch.iter().zip(steps) {
                (0..).zip(steps).for_each(|(answer, step)| self.add(open, answer, step));
            }
            budget.progress.count_states((self.graph.ids().len() - before) as u64);
        }
    }

    fn sample(&mut self, state: &Arc<State>) {
        if self.samples.len() == MAX_SAMPLES {
            self.samples = self.samples.drain(..).step_by(2).collect();
            self.sample_gap *= 2;
        }
        if self.tick_count.is_multiple_of(self.sample_gap) {
            self.samples.push(Arc::clone(state));
        }
        self.tick_count += 1;
    }

    fn expand(&self, open: &Open, scratch: &mut Option<State>) -> Vec<Step> {
        let state: &mut State = scratch.get_or_insert_with(|| State::clone(&open.from));
        let is_choice: bool = self.graph.vertex(open.vertex).kind != Kind::Tick;
        let step = |answer: u32| {
            state.copy_from(&open.from);
            let last: Option<u32> = is_choice.then_some(answer);
            let mut player = Replay { answers: open.answers.iter().chain(&last) };
            let mut arrival: Arrival = run_tick(self.model, &self.precision, state, &mut player);
            arrival.started.retain(|node| !self.started[node.0 as usize]);
            let known: Option<VertexId> = self.graph.find(&arrival.key);
            Step {
                state: (known.is_none() && arrival.kind == Kind::Tick).then(|| Arc::new(state.clone())),
                arrival,
                known,
            }
        };
        (0..open.count as u32).map(step).collect()
    }

    fn add(&mut self, open: &Open, answer: u32, Step { arrival, known, state }: Step) {
        let Arrival { key, kind, count, partial, waits, exits, started } = arrival;
        for node in started {
            self.started[node.0 as usize] = true;
        }
        self.partial = self.partial.or(partial);
        let known: Option<VertexId> = known.or_else(|| self.graph.find(&key));
        let vertex: VertexId = known.unwrap_or_else(|| self.graph.add(&key, kind, &waits));
        self.graph.add_edge(open.vertex, vertex, &exits);
        if partial.is_some() {
            self.graph.mark_partial(vertex);
        }
        let last: Option<u32> = (self.graph.vertex(open.vertex).kind != Kind::Tick).then_some(answer);
        let depth: usize = open.answers.len() + usize::from(last.is_some());
        let is_wanted: bool = match known {
            Some(_) => self.deep.get(&vertex).is_some_and(|deep| depth < deep.answers.len()),
            None => self.focus.is_empty() || waits.iter().any(|wait| self.focus.contains(wait)),
        };
        match (kind, state) {
            _ if !is_wanted => {}
            (Kind::Tick, Some(from)) => {
                self.sample(&from);
                self.queue.push_back(Open { vertex, from, answers: Vec::new(), count });
            }
            (Kind::Choice(_), _) => {
                let answers: Vec<u32> = open.answers.iter().copied().chain(last).collect();
                let next = Open { vertex, from: Arc::clone(&open.from), answers, count };
                self.deep.remove(&vertex);
                if depth > MAX_DEPTH { _ = self.deep.insert(vertex, next) } else { self.queue.push_back(next) }
            }
            _ => {}
        }
    }
}
