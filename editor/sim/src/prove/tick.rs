//! Runs one tick of the real engine, and puts each open question in it to a player.

use std::cell::RefCell;

use treewright_model::clock::clock_seconds;
use treewright_project::scenario::FinalStatus;
use treewright_runtime::steering::RawState;
use treewright_runtime::{Instance, NodeIndex, Observer, Reason, Status, TraceEvent, Value};

use super::dataflow::Variable;
use super::encoding::{Cursor, Encoder, View, Within};
use super::free_game::{FreeGame, Shared};
use super::graph::{Chooser, Exit, Kind};
use super::model::Model;
use super::precision::Precision;
use super::tick_log::TickLog;
use crate::condition::Condition;
use crate::recording::lifecycle;
use crate::simulation::Simulation;

/// A run between two ticks.
#[derive(Clone)]
pub struct State {
    pub instance: Instance<FreeGame>,
    /// Sorted.
    pub running: Vec<NodeIndex>,
    /// One for each of the model's timelines.
    pub cursors: Vec<Cursor>,
}

impl State {
    pub fn initial(model: &Model, seed: u64) -> Self {
        let mut instance: Instance<FreeGame> = Instance::new(&model.program, seed);
        for (key, value) in &model.scenario.initial.writes {
            _ = instance.set(*key, value.clone());
        }
        let cursor = |anchor: Option<_>| Cursor { next: 0, ticks: anchor.is_none().then_some(0) };
        Self { instance, running: Vec::new(), cursors: model.timelines.iter().map(|it| cursor(it.anchor)).collect() }
    }

    /// Where a rehearsal of the model's tree stands.
    pub fn of(model: &Model, simulation: &Simulation) -> Option<Self> {
        let (instance, _) = Instance::restore(&model.program, &simulation.save()).ok()?;
        let cursors = model.timelines.iter().map(|timeline| {
            let first: Option<u32> = timeline.anchor.map_or(Some(0), |it| simulation.anchor_ticks().get(&it).copied());
            let ticks: Option<u32> = first.map(|first| simulation.tick() - first);
            Cursor { next: timeline.entries.partition_point(|entry| Some(entry.tick) <= ticks), ticks }
        });
        Some(Self { running: instance.running_nodes(), instance, cursors: cursors.collect() })
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.instance.clone_from(&source.instance);
        self.running.clone_from(&source.running);
        self.cursors.clone_from(&source.cursors);
    }

    pub fn encode<'a>(&mut self, model: &'a Model, precision: &'a Precision) -> Encoder<'a> {
        let mut encoder = Encoder::new(model, precision);
        let state: RawState<'_> = self.instance.raw_state();
        encoder.state(View { state: &state, running: &self.running, cursors: &self.cursors, within: None });
        encoder
    }
}

/// What a question is about. It tells apart the questions of one node.
#[derive(Clone, Copy)]
pub enum Topic {
    Input(Variable),
    Timer(u32),
    Backlog(Variable),
    Counter,
    Draw,
    NextChild,
    /// How a leaf starts, how it goes on after its takeover, and how on a later tick.
    Start,
    Takeover,
    Turn,
    Output,
}

impl Topic {
    fn code(self) -> [u64; 2] {
        match self {
            Self::Input(variable) => [0, variable as u64],
            Self::Timer(timer) => [1, timer.into()],
            Self::Backlog(variable) => [2, variable as u64],
            Self::Counter => [3, 0],
            Self::Draw => [3, 1],
            Self::NextChild => [3, 2],
            Self::Start => [3, 3],
            Self::Takeover => [3, 4],
            Self::Turn => [3, 5],
            Self::Output => [3, 6],
        }
    }
}

#[derive(Clone, Copy)]
pub struct Question {
    pub topic: Topic,
    pub chooser: Chooser,
    pub count: usize,
    /// The answer that changes the least.
    pub usual: usize,
    pub is_partial: bool,
}

impl Question {
    pub fn new(topic: Topic, chooser: Chooser, count: usize) -> Self {
        Self { topic, chooser, count, usual: 0, is_partial: false }
    }
}

/// Something that the game did in a real run.
pub enum Move {
    /// It gave a key a new value, or sent an event.
    Input(Variable, Option<Value>),
    /// A leaf started, and gave this at once. The outputs are by position.
    Start(NodeIndex, FinalStatus, Vec<(usize, Value)>),
    End(NodeIndex, FinalStatus, Vec<(usize, Value)>),
    /// A leaf failed for lack of an input, which uses up an outcome of its stub.
    Refused(NodeIndex),
}

pub trait Player {
    /// Whether timers, counts and draws are left to the engine.
    fn is_real(&self) -> bool;
    /// `None` stops the tick here. `key` gives the key of the question's vertex.
    fn answer(&mut self, question: Question, key: &dyn Fn() -> Vec<u8>) -> Option<usize>;
    /// Only a real player is told.
    fn note(&mut self, _done: Move) {}
}

/// The vertex at which a tick has stopped, and the edge that led there.
pub struct Arrival {
    pub key: Vec<u8>,
    pub kind: Kind,
    /// How many edges it has.
    pub count: usize,
    /// The node whose answers are not all that there are.
    pub partial: Option<NodeIndex>,
    pub waits: Vec<NodeIndex>,
    pub exits: Vec<Exit>,
    pub started: Vec<NodeIndex>,
}

pub struct Tick<'a> {
    pub model: &'a Model,
    pub precision: &'a Precision,
    pub player: &'a mut dyn Player,
    pub log: TickLog,
    pub cursors: &'a mut [Cursor],
    /// The node that is asking, and whether it has just started. `None` before the tree's turn and after it.
    pub place: Option<(NodeIndex, bool)>,
    /// The game's keys and events that are settled for this tick.
    pub settled: Vec<Variable>,
    /// Answers that have been given and are not yet in the state.
    pub pending: Vec<u64>,
    pub has_asked: bool,
    pub partial: Option<NodeIndex>,
    pub stop: Option<Arrival>,
}

/// Runs until the player stops the tick, which leaves `state` of no use, or else to the next state in which something
/// can happen.
pub fn run_tick(model: &Model, precision: &Precision, state: &mut State, player: &mut dyn Player) -> Arrival {
    let State { instance, running, cursors } = state;
    let tick = RefCell::new(Tick {
        model,
        precision,
        player,
        log: TickLog::new(running),
        cursors,
        place: None,
        settled: Vec::new(),
        pending: Vec::new(),
        has_asked: false,
        partial: None,
        stop: None,
    });
    let is_first: bool = instance.ticks() == 0;
    tick.borrow_mut().begin(&mut instance.raw_state(), is_first);
    let mut status = Status::Running;
    if tick.borrow().stop.is_none() {
        status = instance.tick_steered(&mut Shared(&tick), &mut Shared(&tick), &mut Shared(&tick));
    }
    let mut tick: Tick<'_> = tick.into_inner();
    let broken: Option<u32> = tick.check_rules(&mut instance.raw_state(), status);
    if let Some(stop) = tick.stop.take() {
        return stop;
    }
    let kind: Kind = match (broken, status) {
        (Some(rule), _) => Kind::Broken(rule),
        (None, Status::Running) => Kind::Tick,
        (None, ended) => Kind::Ended { succeeded: ended == Status::Success, end: tick.log.end },
    };
    let mut arrival: Arrival = tick.arrive(Vec::new(), kind, 1);
    let is_idle: bool = !tick.has_asked && !tick.log.has_events;
    *running = tick.log.running;
    arrival.key = match kind {
        Kind::Broken(rule) => final_key(0, rule),
        Kind::Ended { succeeded, end } => final_key(1 + u8::from(succeeded), end.map_or(u32::MAX, |end| end.0)),
        _ => rest(model, precision, state, is_idle),
    };
    arrival
}

/// No encoded state begins with this byte.
const FINAL: u8 = 0xff;

fn final_key(kind: u8, number: u32) -> Vec<u8> {
    [FINAL, kind].into_iter().chain(number.to_le_bytes()).collect()
}

/// The key of a state between ticks. After a tick in which nothing could happen, it skips to the next that differs.
fn rest(model: &Model, precision: &Precision, state: &mut State, is_idle: bool) -> Vec<u8> {
    let is_latched =
        |name: &str| model.flow.event(name).and_then(|it| model.event(it)).is_some_and(|it| !it.latches.is_empty());
    state.instance.raw_state().forget_events(is_latched);
    let encoder: Encoder<'_> = state.encode(model, precision);
    let Some(skipped) = encoder.soonest.filter(|ticks| is_idle && *ticks > 1).map(|ticks| ticks - 1) else {
        return encoder.bytes;
    };
    state.instance.skip_ticks(skipped, skipped.saturating_mul(model.step));
    for ticks in state.cursors.iter_mut().filter_map(|cursor| cursor.ticks.as_mut()) {
        *ticks = ticks.saturating_add(skipped.try_into().unwrap_or(u32::MAX));
    }
    state.encode(model, precision).bytes
}

impl Tick<'_> {
    /// `None` if the tick has been stopped, or if the answer is left to the engine.
    pub fn ask(&mut self, state: &RawState<'_>, question: Question) -> Option<usize> {
        if self.stop.is_some() || question.count == 0 {
            return None;
        }
        let is_left: bool = question.chooser.is_engine() && self.player.is_real();
        if question.count == 1 && !question.is_partial {
            return (!is_left).then_some(0);
        }
        self.has_asked = true;
        if is_left {
            return None;
        }
        let Self { model, precision, player, log, cursors, place, settled, pending, .. } = self;
        let key = || {
            let stack: Vec<u64> = place.map(|(node, _)| log.stack(model, node)).unwrap_or_default();
            let context: Vec<u64> = [&question.topic.code(), &pending[..], &stack].concat();
            let mut encoder = Encoder::new(model, precision);
            let within = Within { place: *place, context: &context, settled };
            encoder.state(View { state, running: &log.running, cursors, within: Some(&within) });
            encoder.bytes
        };
        let answer: Option<usize> = player.answer(question, &key);
        match answer {
            Some(_) => {
                self.log.begin_edge();
                self.partial = None;
            }
            None => {
                let key: Vec<u8> = key();
                self.partial = self.partial.or(question.is_partial.then(|| self.place.map_or(NodeIndex(0), |it| it.0)));
                self.stop = Some(self.arrive(key, Kind::Choice(question.chooser), question.count));
            }
        }
        answer
    }

    pub fn note(&mut self, done: impl FnOnce() -> Move) {
        if self.player.is_real() {
            self.player.note(done());
        }
    }

    fn arrive(&mut self, key: Vec<u8>, kind: Kind, count: usize) -> Arrival {
        let waits = self.log.running.iter().copied().filter(|node| self.model.waits.kind(*node).is_some());
        let (waits, started) = (waits.collect(), self.log.started_on_edge().to_vec());
        Arrival { key, kind, count, partial: self.partial, waits, started, exits: std::mem::take(&mut self.log.exits) }
    }

    /// The position of the first rule that is false at the end of the tick.
    fn check_rules(&mut self, state: &mut RawState<'_>, status: Status) -> Option<u32> {
        let model: &Model = self.model;
        (!model.rules.is_empty()).then_some(())?;
        self.place = None;
        self.pending = vec![status as u64, self.log.end.map_or(0, |end| u64::from(end.0) + 1)];
        self.settle(state, &model.rule_inputs);
        let seconds: f64 = clock_seconds(state.now());
        let holds = |rule: &Condition| rule.holds(seconds, |key| Some(state.value(key)?.into_owned())) == Ok(true);
        model.rules.iter().position(|rule| !holds(rule)).map(|at| at as u32)
    }
}

impl Observer for Tick<'_> {
    fn record(&mut self, event: TraceEvent) {
        if self.stop.is_some() {
            return;
        }
        self.log.record(self.model, &event);
        for (timeline, cursor) in self.model.timelines.iter().zip(&mut *self.cursors) {
            if timeline.anchor.is_some() && timeline.anchor == lifecycle(&event) {
                cursor.ticks.get_or_insert(0);
            }
        }
        if let TraceEvent::Failure { node, reason: Some(Reason::Unset(_)) } = event
            && self.model.node(node).built_in.is_none()
        {
            self.note(|| Move::Refused(node));
        }
    }
}
