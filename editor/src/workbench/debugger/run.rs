//! A recording with a cursor in it: stepping, playing and pausing at breakpoints.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use treewright_model::{Catalog, Name};
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, TraceEvent, Value};
use treewright_sim::{
    ArmedBreakpoints, Breakpoints, Environment, Explainer, Hit, Moment, Position, Recording, Sentence, Session,
    lifecycle, output_choices,
};

/// How long one frame may spend playing, whatever the speed.
const FRAME_BUDGET: Duration = Duration::from_millis(10);
const SKIPPING_BUDGET: Duration = Duration::from_millis(100);
/// How many ticks a step looks through for something to stop at.
const MAX_SEARCH_TICKS: u32 = 20_000;
const MAX_SEARCH_TIME: Duration = Duration::from_secs(2);

/// Where the ticks come from.
pub enum TickSource {
    Rehearsal(Box<Session>),
    Game(Game),
}

pub struct Game {
    /// The agent's name.
    pub title: String,
    pub is_connected: bool,
    /// Keys that have changed since the last tick.
    pub(super) upcoming: BTreeMap<KeyIndex, Option<Value>>,
    /// The cursor moves on with each tick. It does not while the designer looks at the past.
    pub(super) follows: bool,
    /// A single tick was asked for, so the game is to stay paused after it.
    pub(super) is_stepping: bool,
}

/// Why a run paused by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pause {
    Breakpoint(Hit),
    /// It has played the scenario's `max_ticks`, and may go on.
    EndOfScenario,
    /// It plays on once the designer has picked an answer or an event.
    Input,
}

pub struct Run {
    pub(super) recording: Recording,
    pub(super) feed: TickSource,
    /// The path of the scenario that is played.
    pub(super) scenario: Option<String>,
    pub(super) armed: ArmedBreakpoints,
    pub(super) is_playing: bool,
    pub(super) pause: Option<Pause>,
    /// The tick that it is being fast-forwarded to.
    pub(super) goal: Option<u32>,
    /// The address of the node that it was played from, where a restart goes too.
    pub(super) destination: Option<Name>,
    pub(super) awaits_answers: bool,
    moment: Moment,
    /// The seconds of play that have not yet made up a tick.
    pending_seconds: f64,
}

impl Run {
    pub(super) fn new(
        recording: Recording,
        feed: TickSource,
        scenario: Option<String>,
        breakpoints: &Breakpoints,
    ) -> Self {
        let (moment, armed): (Moment, ArmedBreakpoints) =
            (recording.moment(Position::end_of(0)), breakpoints.arm(recording.outline()));
        Self {
            recording,
            feed,
            scenario,
            armed,
            is_playing: false,
            pause: None,
            goal: None,
            destination: None,
            awaits_answers: false,
            moment,
            pending_seconds: 0.0,
        }
    }

    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    pub fn outline(&self) -> &Arc<Outline> {
        self.recording.outline()
    }

    /// The catalog that the run's nodes come from.
    pub fn catalog(&self) -> &Catalog {
        &self.outline().sources().catalog
    }

    pub fn moment(&self) -> &Moment {
        &self.moment
    }

    pub fn tick(&self) -> u32 {
        self.moment.position.tick
    }

    pub fn seconds(&self) -> f64 {
        self.recording.seconds(self.tick())
    }

    pub fn scenario(&self) -> Option<&str> {
        self.scenario.as_deref()
    }

    /// The paths of its tree and its scenario.
    pub(super) fn rehearsal(&self) -> (String, Option<String>) {
        (self.outline().path().to_owned(), self.scenario.clone())
    }

    /// Whether `node` is a game's action with answers to pick, and is running at the end of `tick`.
    pub(super) fn is_asking(&self, node: NodeIndex, tick: u32) -> bool {
        self.session().is_some_and(|session| session.compiled().is_stubbed(node))
            && output_choices(self.outline(), node).iter().any(|output| !output.values.is_empty())
            && self.recording.moment(Position::end_of(tick)).running().contains(&node)
    }

    fn starts_asking(&self, tick: u32) -> bool {
        self.recording
            .events(tick)
            .iter()
            .any(|it| matches!(it, TraceEvent::Start { node } if self.is_asking(*node, tick)))
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub fn is_skipping(&self) -> bool {
        self.goal.is_some()
    }

    pub fn pause(&self) -> Option<Pause> {
        self.pause
    }

    pub fn session(&self) -> Option<&Session> {
        if let TickSource::Rehearsal(session) = &self.feed { Some(session) } else { None }
    }

    pub fn game(&self) -> Option<&Game> {
        if let TickSource::Game(game) = &self.feed { Some(game) } else { None }
    }

    pub(super) fn connected_game(&mut self) -> Option<&mut Game> {
        if let TickSource::Game(game) = &mut self.feed { Some(game).filter(|game| game.is_connected) } else { None }
    }

    /// The node that a step has stopped at, or else the running leaf that started last.
    pub fn newest_node(&self) -> Option<NodeIndex> {
        let started =
            |node: &NodeIndex| self.recording.latest(*node, &self.moment).map(|activation| activation.started);
        self.moment
            .current()
            .map(|(node, _)| node)
            .or_else(|| self.moment.running().iter().copied().max_by_key(started))
    }

    /// Whether the cursor is after the last recorded event.
    pub fn is_at_end(&self) -> bool {
        self.tick() == self.recording.last_tick() && self.next_in_tick(self.moment.position).is_none()
    }

    /// Whether the cursor is where nothing more can follow.
    pub fn is_over(&self) -> bool {
        self.is_at_end()
            && match &self.feed {
                TickSource::Rehearsal(session) => session.is_finished(),
                TickSource::Game(game) => !game.is_connected,
            }
    }

    /// Whether it is a rehearsal with a tick to come after the cursor's.
    pub fn accepts_input(&self) -> bool {
        self.session().is_some_and(|session| !session.is_finished() || self.tick() < self.recording.last_tick())
    }

    /// The value of `key` at the cursor, with what has been written for the next tick.
    pub fn value(&self, key: KeyIndex) -> Option<Value> {
        let upcoming: Option<Option<Value>> = match &self.feed {
            _ if self.moment.position.is_inside_tick() && !self.is_at_end() => None,
            TickSource::Rehearsal(session) => session.manual_write(self.tick(), key),
            TickSource::Game(game) => game.upcoming.get(&key).filter(|_| self.is_at_end()).cloned(),
        };
        upcoming.unwrap_or_else(|| self.recording.value(key, self.moment.position))
    }

    pub fn narrate(&self, tell: impl FnOnce(Explainer) -> Sentence) -> Sentence {
        let by_hand = |tick: u32, key: KeyIndex| {
            self.session().is_some_and(|session| session.manual_write(tick.saturating_sub(1), key).is_some())
        };
        let environment: Environment =
            if self.session().is_some() { Environment::Rehearsal { by_hand: &by_hand } } else { Environment::Game };
        tell(Explainer::new(&self.recording, environment))
    }

    pub(super) fn seek(&mut self, position: Position) {
        self.moment = self.recording.moment(position);
        (self.pause, self.goal) = (None, None);
    }

    pub(super) fn pause_at(&mut self, position: Position, pause: Pause) {
        self.seek(position);
        (self.is_playing, self.pause) = (false, Some(pause));
    }

    /// Whether `tick` is recorded, running it first if need be.
    fn reach(&mut self, tick: u32) -> bool {
        tick <= self.recording.last_tick() || self.advance_session()
    }

    fn advance_session(&mut self) -> bool {
        let TickSource::Rehearsal(session) = &mut self.feed else { return false };
        session.advance(&mut self.recording)
    }

    /// The positions just after each start and ending in `tick`.
    fn stops(&self, tick: u32) -> impl DoubleEndedIterator<Item = Position> + use<> {
        let events = self.recording.events(tick).into_iter().enumerate();
        events.filter(|(_, event)| lifecycle(event).is_some()).map(move |(index, _)| Position::after(tick, index))
    }

    fn next_in_tick(&self, from: Position) -> Option<Position> {
        from.is_inside_tick().then(|| self.stops(from.tick).find(|stop| *stop > from))?
    }

    /// Whether the cursor's tick has starts or endings still to show.
    pub(super) fn is_mid_tick(&self) -> bool {
        self.next_in_tick(self.moment.position).is_some()
    }

    /// Finishes the tick, or plays the next. A breakpoint stops it sooner.
    pub(super) fn step_tick(&mut self) {
        if !self.is_mid_tick() {
            self.seek(Position::end_of(self.tick()));
        }
        self.play_until(|_, _| true);
    }

    pub(super) fn step_node(&mut self) {
        let mut position: Position = self.moment.position;
        for _ in 0..MAX_SEARCH_TICKS {
            if let Some(next) = self.next_in_tick(position) {
                return self.seek(next);
            }
            if !self.reach(position.tick + 1) {
                break;
            }
            position = Position { tick: position.tick + 1, step: 0 };
        }
        self.seek(Position::end_of(position.tick));
    }

    /// Returns whether it found a change, or a breakpoint on the way to one.
    pub(super) fn step_change(&mut self) -> bool {
        let start: u32 = self.tick() - u32::from(self.is_mid_tick());
        let began = Instant::now();
        let changed = |run: &Self, tick: u32| run.recording.change_after(start).is_some_and(|change| change <= tick);
        self.play_until(|run, tick| {
            changed(run, tick) || tick >= start.saturating_add(MAX_SEARCH_TICKS) || began.elapsed() > MAX_SEARCH_TIME
        });
        self.pause.is_some() || changed(self, self.tick())
    }

    pub(super) fn back_tick(&mut self) {
        self.seek(Position::end_of(self.tick().saturating_sub(1)));
    }

    pub(super) fn back_node(&mut self) {
        let from: Position = self.moment.position;
        let mut earlier = (self.recording.first_tick()..=from.tick).rev().flat_map(|tick| self.stops(tick).rev());
        let previous: Option<Position> = earlier.find(|stop| *stop < from);
        self.seek(previous.unwrap_or(Position::end_of(0)));
    }

    pub(super) fn back_change(&mut self) {
        self.seek(Position::end_of(self.recording.change_before(self.tick()).unwrap_or(0)));
    }

    /// Runs towards `tick`, passing over breakpoints. If it is far off, `goal` has later frames go on with it.
    pub(super) fn skip_to(&mut self, tick: u32) {
        let began = Instant::now();
        while self.recording.last_tick() < tick && began.elapsed() < SKIPPING_BUDGET && self.advance_session() {}
        self.seek(Position::end_of(tick));
        self.goal = (self.tick() < tick && !self.is_over()).then_some(tick);
    }

    /// Plays whole ticks until `is_enough` says so after one, a breakpoint is hit, or there are no more.
    pub(super) fn play_until(&mut self, mut is_enough: impl FnMut(&Self, u32) -> bool) {
        let mut position: Position = self.moment.position;
        let last_of_scenario: Option<u32> =
            self.scenario.as_ref().and(self.session()).map(|it| it.scenario().max_ticks());
        loop {
            if !position.is_inside_tick() {
                if !self.reach(position.tick + 1) {
                    self.is_playing &= self.game().is_some_and(|game| game.is_connected);
                    break;
                }
                position = Position { tick: position.tick + 1, step: 0 };
            }
            if let Some((at, hit)) = self.armed.first_hit(&self.recording, position) {
                return self.pause_at(at, Pause::Breakpoint(hit));
            }
            position = Position::end_of(position.tick);
            if self.is_playing && Some(position.tick) == last_of_scenario {
                return self.pause_at(position, Pause::EndOfScenario);
            }
            if self.is_playing && self.awaits_answers && self.starts_asking(position.tick) {
                return self.pause_at(position, Pause::Input);
            }
            if is_enough(self, position.tick) {
                break;
            }
        }
        self.seek(position);
        self.is_playing &= !self.is_over();
    }

    /// Plays what `seconds` more of a rehearsal hold, and says how many are left until its next tick.
    pub(super) fn play_for(&mut self, seconds: f64) -> f64 {
        let Some(dt) = self.session().map(|session| session.clock().dt()) else { return 0.0 };
        self.pending_seconds += seconds;
        let due = (self.pending_seconds / dt + 1e-9) as u32;
        if due > 0 {
            let (goal, began): (u32, Instant) = (self.tick().saturating_add(due), Instant::now());
            self.play_until(|_, tick| tick >= goal || began.elapsed() > FRAME_BUDGET);
            self.pending_seconds = (self.pending_seconds - f64::from(due) * dt).clamp(0.0, dt);
        }
        dt - self.pending_seconds
    }
}
