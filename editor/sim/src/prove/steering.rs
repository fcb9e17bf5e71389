//! The questions that a tick asks: before the tree's turn, as each node has its own, and in the game's leaves.

use std::collections::VecDeque;

use treewright_model::BuiltIn;
use treewright_project::scenario::FinalStatus;
use treewright_runtime::steering::{RawState, Steering, Turn, state_that_draws};
use treewright_runtime::{NodeIndex, Status, Value};

use super::encoding::Future;
use super::free_game::Director;
use super::graph::Chooser;
use super::model::{Model, NodeModel, TimerId};
use super::tick::{Move, Question, Tick, Topic};
use crate::resolved::{ResolvedEntry, ResolvedOutcome};

impl Tick<'_> {
    /// Advances the clock, and does what comes before the tree's turn.
    pub fn begin(&mut self, state: &mut RawState<'_>, is_first: bool) {
        let model: &Model = self.model;
        let mut periods: Vec<NodeIndex> = Vec::new();
        if !model.cooldowns.is_empty() {
            let future = Future::of(model, &self.log.running, None);
            periods.extend(model.cooldowns.iter().filter(|shared| future.holds_any(shared)).map(|it| NodeIndex(it[0])));
        }
        periods.extend(self.log.running.iter().filter(|node| model.node(**node).built_in == Some(BuiltIn::Utility)));
        periods.retain(|node| !self.precision.counts(node.0) && state.time_left(*node) > 0);
        state.begin_tick(if is_first { 0 } else { model.step });
        // These are asked on every tick, looked at or not, since that is how they come to an end.
        for node in periods.iter().filter(|_| !self.player.is_real()) {
            state.set_due(*node, false);
        }
        for node in periods {
            self.run_timer(state, node);
        }
        self.follow_timelines(state, is_first);
        self.settle_backlogs(state);
    }

    /// `None` if it is for the engine to say.
    fn is_due(&mut self, state: &RawState<'_>, timer: TimerId) -> Option<bool> {
        if self.precision.counts(timer) {
            return None;
        }
        let is_due: bool = self.ask(state, Question::new(Topic::Timer(timer), Chooser::Timer(timer), 2))? == 1;
        if is_due {
            self.log.note_over(timer);
        }
        Some(is_due)
    }

    fn run_timer(&mut self, state: &mut RawState<'_>, node: NodeIndex) {
        if let Some(is_due) = self.is_due(state, node.0) {
            state.set_due(node, is_due);
        }
    }

    fn follow_timelines(&mut self, state: &mut RawState<'_>, is_first: bool) {
        let model: &Model = self.model;
        let mut due: Vec<&ResolvedEntry> = Vec::new();
        for (at, timeline) in model.timelines.iter().enumerate() {
            let Some((ticks, next)) = self.cursors[at].ticks.zip(timeline.entries.get(self.cursors[at].next)) else {
                continue;
            };
            let chosen: Option<bool> =
                if is_first { None } else { self.is_due(state, (model.nodes.len() + at) as u32) };
            let is_due: bool = chosen.unwrap_or(next.tick <= ticks.saturating_add(1));
            self.cursors[at].ticks = Some(if is_due { next.tick } else { ticks.saturating_add(1) });
            self.pending.push(is_due.into());
            if is_due {
                let before: usize = due.len();
                due.extend(timeline.entries[self.cursors[at].next..].iter().take_while(|it| it.tick == next.tick));
                self.cursors[at].next += due.len() - before;
            }
        }
        self.pending.clear();
        due.sort_by_key(|entry| entry.position);
        for entry in due {
            self.log.has_events = true;
            for (key, value) in &entry.writes {
                state.set(*key, value.clone().and_then(|value| model.flow.types[key.0 as usize].admit(value)));
                self.settled.push(key.0 as usize);
            }
            if let Some((event, payload)) = &entry.event {
                state.post(event, payload.clone());
            }
        }
    }

    /// A backlog at its limit may be longer, by as much as can be taken in one tick.
    fn settle_backlogs(&mut self, state: &mut RawState<'_>) {
        let model: &Model = self.model;
        for variable in model.queued_events.iter().copied() {
            let Some(event) = model.event(variable) else { continue };
            let limit: usize = self.precision.max_backlog(event);
            let is_full = |backlog: Option<&VecDeque<_>>| backlog.is_some_and(|it| it.len() >= limit);
            if state.events().any(|(name, held)| name == event.name && is_full(held.backlog))
                && Future::of(model, &self.log.running, None).holds_any(&event.listeners)
                && let Some(more) =
                    self.ask(state, Question::new(Topic::Backlog(variable), Chooser::Count, event.max_taken + 1))
            {
                state.resize_backlog(&event.name, limit + more);
                self.pending.push(more as u64);
            }
        }
        self.pending.clear();
    }

    fn start(&mut self, state: &mut RawState<'_>, node: NodeIndex) {
        let model: &Model = self.model;
        let own: &NodeModel = model.node(node);
        self.settled.extend(&own.overwritten);
        if let Some(machine) =
            model.outline.parent(node).filter(|it| model.node(*it).built_in == Some(BuiltIn::StateMachine))
        {
            self.settle_endings(state, machine, node);
        }
        self.settle(state, &own.start_inputs);
        self.partial = self.partial.or(own.is_partial.then_some(node));
        for counter in &own.counters {
            let (held, limit) = (state.value(counter.key).map(|it| it.into_owned()), self.precision.limit(counter));
            if let Some(held) = held.filter(|it| it.as_number().is_some_and(|number| counter.sign * number >= limit))
                && let Some(more) =
                    self.ask(state, Question::new(Topic::Counter, Chooser::Count, counter.max_return as usize + 1))
            {
                state.set(counter.key, Some(counter.value(limit + more as f64, &held)));
            }
        }
        self.draw(state, node);
    }

    /// Sets the generator for what `node` is about to draw.
    fn draw(&mut self, state: &mut RawState<'_>, node: NodeIndex) {
        let own: &NodeModel = self.model.node(node);
        if !own.is_random {
            return;
        }
        let lengths = (own.built_in == Some(BuiltIn::RandomWait) && self.precision.counts(node.0))
            .then(|| self.model.random_ticks(node));
        let chosen: Option<u64> = match lengths.flatten() {
            Some(mut lengths) => {
                let answer: Option<usize> = self.ask(state, Question::new(Topic::Draw, Chooser::Draw, lengths.len()));
                answer.and_then(|at| lengths.nth(at)).map(state_that_draws)
            }
            None => {
                let question = Question::new(Topic::Draw, Chooser::Draw, own.draws.values.len());
                self.ask(state, Question { is_partial: own.draws.is_partial, ..question })
                    .map(|at| own.draws.values[at])
            }
        };
        if !self.player.is_real() {
            *state.generator() = chosen.unwrap_or(state_that_draws(0.5));
        }
    }

    fn choose_child(&mut self, state: &mut RawState<'_>, node: NodeIndex) {
        let mut children: Vec<NodeIndex> =
            state.upcoming(node).filter(|(_, has_weight)| *has_weight).map(|it| it.0).collect();
        children.sort_unstable();
        if let Some(at) = self.ask(state, Question::new(Topic::NextChild, Chooser::Draw, children.len())) {
            state.start_next(node, children[at]);
        }
    }

    fn result(&mut self, state: &RawState<'_>, node: NodeIndex, topic: Topic) -> FinalStatus {
        let own: &NodeModel = self.model.node(node);
        let chooser: Chooser = match topic {
            Topic::Takeover => Chooser::Takeover,
            Topic::Turn if !own.may_last => Chooser::Action(node),
            _ => Chooser::Game,
        };
        let is_held: bool = own.after.iter().any(|earlier| self.log.running.binary_search(earlier).is_ok());
        let count: usize = if is_held { 1 } else { own.results.len() };
        own.results[self.ask(state, Question::new(topic, chooser, count)).unwrap_or(0)]
    }

    fn outputs(&mut self, state: &RawState<'_>, node: NodeIndex, result: FinalStatus) -> Vec<(usize, Value)> {
        let own: &NodeModel = self.model.node(node);
        if own.outputs.is_empty() || result == FinalStatus::Running {
            return Vec::new();
        }
        self.pending.push(result as u64);
        let listed: Vec<&ResolvedOutcome> =
            self.model.freedom.outcomes(node).iter().filter(|it| it.result == result).collect();
        let chosen: Option<usize> = self.ask(state, Question::new(Topic::Output, Chooser::Game, listed.len()));
        self.pending.push(chosen.unwrap_or(0) as u64);
        let mut outputs: Vec<(usize, Value)> = Vec::new();
        for output in &own.outputs {
            if let Some((_, value)) =
                chosen.and_then(|at| listed[at].outputs.iter().find(|(name, _)| *name == output.name))
            {
                outputs.push((output.position, value.clone()));
            } else if result == FinalStatus::Success {
                let question = Question::new(Topic::Output, Chooser::Game, output.domain.values.len());
                let answer: usize =
                    self.ask(state, Question { is_partial: output.domain.is_partial, ..question }).unwrap_or(0);
                self.pending.push(answer as u64);
                outputs.push((output.position, output.domain.values[answer].clone()));
            }
        }
        outputs
    }
}

impl Steering for Tick<'_> {
    fn steer(&mut self, node: NodeIndex, turn: Turn, state: &mut RawState<'_>) {
        if self.stop.is_some() {
            return;
        }
        let model: &Model = self.model;
        // The engine has delivered what was waiting.
        if self.place.is_none() && !model.eager_events.is_empty() {
            self.place = Some((node, turn == Turn::Start));
            let future = Future::of(model, &self.log.running, None);
            for variable in &model.eager_events {
                if model.event(*variable).is_some_and(|event| future.holds_any(&event.listeners)) {
                    self.settle(state, &[*variable]);
                }
            }
        }
        self.place = Some((node, turn == Turn::Start));
        match (turn, model.node(node).built_in) {
            (Turn::Start, _) => self.start(state, node),
            (Turn::NextChild, _) => self.choose_child(state, node),
            (Turn::Resume, Some(BuiltIn::StateMachine)) => self.settle_transitions(state, node),
            (Turn::Resume, built_in) => {
                self.settle(state, &model.node(node).turn_inputs);
                if matches!(built_in, Some(BuiltIn::Wait | BuiltIn::RandomWait | BuiltIn::Delay | BuiltIn::Timeout)) {
                    self.run_timer(state, node);
                }
            }
        }
    }
}

impl Director for Tick<'_> {
    fn leaf(&mut self, node: NodeIndex, is_starting: bool, state: &RawState<'_>) -> (Status, Vec<(usize, Value)>) {
        let is_first_turn: bool = !is_starting && self.log.started.iter().rev().any(|other| *other == node);
        if is_first_turn && !self.log.has_displaced || self.stop.is_some() && !is_starting {
            return (Status::Running, Vec::new());
        }
        self.place = Some((node, false));
        let topic: Topic = if is_starting {
            Topic::Start
        } else if is_first_turn {
            Topic::Takeover
        } else {
            Topic::Turn
        };
        let result: FinalStatus = self.result(state, node, topic);
        self.pending.push(is_starting.into());
        let outputs: Vec<(usize, Value)> = self.outputs(state, node, result);
        self.pending.clear();
        if is_starting {
            self.note(|| Move::Start(node, result, outputs.clone()));
        } else if result != FinalStatus::Running {
            self.note(|| Move::End(node, result, outputs.clone()));
        }
        (
            if result == FinalStatus::Running { Status::Running } else { (result == FinalStatus::Success).into() },
            outputs,
        )
    }
}
