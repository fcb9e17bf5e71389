//! Follows a start or an ending back through its tick to the leaf, key or timer that caused it.

use treewright_project::scenario::NodeEvent;
use treewright_runtime::{KeyIndex, NodeIndex, Reason, TraceEvent};

use super::explainer::{Environment, Explainer};
use super::semantics::{Cause, ChildOrder};
use super::sentence::Link;
use super::tick::Tick;
use crate::recording::{KeyChange, Moment, NodeStatus, Position, lifecycle};
use crate::stubs::STUB_FAILED;
use crate::words;

/// More keys than this make a sentence hard to read.
const MAX_KEYS: usize = 3;

impl Explainer<'_> {
    pub(super) fn tick(&self, number: u32, moment: &Moment) -> Tick {
        let mut events: Vec<TraceEvent> = self.recording.events(number);
        if number == moment.position.tick {
            events.truncate(moment.position.step as usize);
        }
        Tick { number, events }
    }

    /// ", when 'Pan camera' succeeded": what led to the start of `node`.
    pub(super) fn trigger(&mut self, node: NodeIndex, number: u32, moment: &Moment) {
        let tick: Tick = self.tick(number, moment);
        if let Some(start) = tick.last_start(node) {
            self.trigger_in(&tick, node, start);
        }
    }

    /// The trigger of the last start of `node` before index `end`.
    fn what_led_to(&mut self, tick: &Tick, node: NodeIndex, end: usize) {
        if let Some((start, ..)) =
            tick.back_from(end).find(|(_, each, event)| *each == node && *event == NodeEvent::Start)
        {
            self.trigger_in(tick, node, start);
        }
    }

    fn trigger_in(&mut self, tick: &Tick, node: NodeIndex, start: usize) {
        if self.resumed_trigger(node, tick.number) || self.choice_trigger(tick, node, start) {
            return;
        }
        let mut top = node;
        for (at, earlier, event) in tick.back_from(start) {
            let parent: Option<NodeIndex> = self.outline.parent(top);
            let follows_sibling = self.outline.parent(earlier) == parent
                && parent.is_some_and(|parent| self.semantics(parent).order != ChildOrder::Concurrent);
            match event {
                NodeEvent::Start if Some(earlier) == parent && self.semantics(earlier).order == ChildOrder::Guarded => {
                    self.say(", when ");
                    self.name(earlier);
                    self.say(" let it through");
                    return self.keys_read(earlier, " because ", Position::after(tick.number, at));
                }
                NodeEvent::Start if Some(earlier) == parent => {
                    if self.choice_trigger(tick, earlier, at) {
                        return;
                    }
                    top = earlier;
                }
                NodeEvent::Success | NodeEvent::Failure if follows_sibling => {
                    self.say(", when ");
                    return self.outcome(tick, at);
                }
                _ => {}
            }
        }
        match self.outline.parent(top) {
            None => self.say(", when the tree started"),
            Some(parent) => {
                self.say(", when ");
                self.name(parent);
                let is_delay = self.semantics(parent).order == ChildOrder::AfterDelay;
                self.say(if is_delay { " had waited" } else { " started it" });
            }
        }
    }

    /// What follows "Failed at 2.0 s".
    pub(super) fn ending_of(&mut self, node: NodeIndex, number: u32, moment: &Moment) {
        let tick: Tick = self.tick(number, moment);
        let Some(at) = tick.last_ending(node) else { return };
        let origin: usize = self.origin(&tick, at);
        if origin == at {
            self.reason(&tick, at, ", because ");
        } else {
            self.say(": ");
            self.outcome(&tick, origin);
        }
    }

    /// "'Has ammo' failed because ammo is 0": the ending of `node`, told from where it began.
    pub(super) fn outcome_of(&mut self, node: NodeIndex, number: u32, moment: &Moment) {
        let tick: Tick = self.tick(number, moment);
        match tick.last_ending(node) {
            Some(at) => self.outcome(&tick, at),
            None => {
                self.name(node);
                self.say(" ended before the recording began");
            }
        }
    }

    pub(super) fn outcome(&mut self, tick: &Tick, at: usize) {
        let origin: usize = self.origin(tick, at);
        let Some((node, event)) = lifecycle(&tick.events[origin]) else { return };
        self.name(node);
        if self.semantics(node).cause == Some(Cause::EndsTree) {
            self.say(&format!(" ended the tree{}", self.with_outcome(node)));
            return self.what_led_to(tick, node, origin);
        }
        self.say(if event == NodeEvent::Halt { " was " } else { " " });
        self.say(NodeStatus::after(event).word());
        self.reason(tick, origin, " because ");
    }

    /// The ending of the descendant that caused the one at `at`, or `at` itself.
    fn origin(&self, tick: &Tick, mut at: usize) -> usize {
        while let TraceEvent::Success { node } | TraceEvent::Failure { node, reason: None } = tick.events[at]
            && let Some((earlier, child, event)) =
                tick.back_from(at).find(|(_, each, event)| *event != NodeEvent::Halt && !self.is_aside(*each, node))
            && event != NodeEvent::Start
            && self.outline.parent(child) == Some(node)
        {
            at = earlier;
        }
        at
    }

    /// Says `lead` and why the ending at `at` came about, if there is anything to say.
    fn reason(&mut self, tick: &Tick, at: usize, lead: &str) {
        let position = Position::after(tick.number, at);
        match &tick.events[at] {
            TraceEvent::Success { node } | TraceEvent::Failure { node, reason: None }
                if self.semantics(*node).cause == Some(Cause::EndsTree) =>
            {
                self.say(&format!("{lead}it ends the tree{}", self.with_outcome(*node)));
                self.what_led_to(tick, *node, at);
            }
            TraceEvent::Success { node } => match self.semantics(*node).cause {
                Some(Cause::Keys) => self.keys_read(*node, lead, position),
                Some(Cause::Event) => self.event_taken(*node, lead),
                Some(Cause::FirstResult) => self.say(&format!("{lead}it runs only once")),
                Some(Cause::AlwaysFails | Cause::EndsTree) | None => {}
            },
            TraceEvent::Failure { node, reason: Some(reason) } => self.failure(tick, at, *node, reason, lead),
            TraceEvent::Failure { node, reason: None } => self.plain_failure(*node, lead, position),
            TraceEvent::Halt { node, by: Some(by) } => {
                self.say(lead);
                self.halted_by(tick, at, *node, *by);
            }
            TraceEvent::Halt { by: None, .. } => self.say(&match self.environment {
                Environment::Game => format!("{lead}the game stopped it"),
                Environment::Rehearsal { .. } => format!("{lead}the tree was edited"),
            }),
            _ => {}
        }
    }

    fn failure(&mut self, tick: &Tick, at: usize, node: NodeIndex, reason: &Reason, lead: &str) {
        let position = Position::after(tick.number, at);
        let is_delivered =
            |event: &TraceEvent| matches!(event, TraceEvent::Deliver { event, .. } if **event == *self.event_of(node));
        match reason {
            Reason::NoEvent
                if tick.events.iter().any(is_delivered)
                    && let Some(filter) = self.filter_of(node) =>
            {
                self.say(&format!("{lead}its event arrived, but {filter} was not true of it"));
            }
            Reason::AllOut => {
                self.say(&format!("{lead}{}", words::reason(reason)));
                if let Some(TraceEvent::Scores { scores, .. }) = tick.last_choice(node, at).map(|at| &tick.events[at]) {
                    let keys = self.scores(node, scores, ": ");
                    self.key_states(&keys, "; ", position);
                }
            }
            Reason::NoCase(_) => {
                self.say(&format!("{lead}{}", words::reason(reason)));
                self.keys_read(node, "; ", position);
            }
            Reason::UsedUp | Reason::CoolingDown(_) | Reason::FailedBefore => {
                self.say(&format!("{lead}{}", words::reason(reason)));
                self.gate_options(node);
            }
            Reason::ConditionFalse if !self.outline.keys_read(node).is_empty() => self.keys_read(node, lead, position),
            Reason::Unset(key) => {
                self.say(lead);
                self.key_state(*key, position);
            }
            Reason::Other(cause) if **cause != *STUB_FAILED => self.say(&format!(" ({cause})")),
            other => self.say(&format!("{lead}{}", words::reason(other))),
        }
    }

    fn plain_failure(&mut self, node: NodeIndex, lead: &str, position: Position) {
        let is_built_in = self.outline.node_type(node).is_built_in();
        match self.environment {
            _ if self.semantics(node).cause == Some(Cause::AlwaysFails) => self.say(&format!("{lead}it always does")),
            _ if is_built_in => self.say(&format!("{lead}it had nothing to run")),
            Environment::Rehearsal { .. } => self.say(&format!("{lead}{STUB_FAILED}")),
            Environment::Game => {
                self.say(&format!("{lead}the game said so"));
                self.keys_read(node, "; ", position);
            }
        }
    }

    fn halted_by(&mut self, tick: &Tick, at: usize, node: NodeIndex, by: NodeIndex) {
        if !self.outline.contains(by, node) {
            self.name(by);
            match self.semantics(by).cause {
                Some(Cause::EndsTree) => self.say(&format!(" ended the tree{}", self.with_outcome(by))),
                _ => self.say(" took over"),
            }
            return self.what_led_to(tick, by, at);
        }
        if let Some(choice) = tick.last_choice(by, at) {
            return self.choice(tick, choice);
        }
        // An ancestor halts its children just before it ends, or because another of its children has come first.
        let next = (at..tick.events.len())
            .filter_map(|later| Some((later, lifecycle(&tick.events[later])?)))
            .find(|(_, (each, event))| *event != NodeEvent::Halt && !self.is_aside(*each, by));
        match next {
            Some((ending, (ended, event))) if ended == by && event != NodeEvent::Start => self.outcome(tick, ending),
            _ => {
                self.name(by);
                self.say(" stopped it");
            }
        }
    }

    /// Says `lead` and the state of the keys that `node` reads, if it reads any.
    pub(super) fn keys_read(&mut self, node: NodeIndex, lead: &str, position: Position) {
        self.key_states(&self.outline.keys_read(node), lead, position);
    }

    /// Says `lead` and the state of `keys`, if there are any.
    pub(super) fn key_states(&mut self, keys: &[KeyIndex], lead: &str, position: Position) {
        for (count, key) in keys.iter().take(MAX_KEYS).enumerate() {
            self.say(if count == 0 { lead } else { ", and " });
            self.key_state(*key, position);
        }
    }

    /// "ammo is 0, set by 'Fire' at 12.4 s"
    fn key_state(&mut self, key: KeyIndex, position: Position) {
        self.key(key);
        self.say(&format!(" is {}", words::value(self.recording.value(key, position).as_ref())));
        if let Some(change) = self.recording.changes_of(key, position).next() {
            self.say(if change.value.is_some() { ", set by " } else { ", cleared by " });
            self.writer(key, &change);
            self.say(" at ");
            self.time(change.position);
        }
    }

    pub(super) fn key(&mut self, key: KeyIndex) {
        self.sentence.link(self.outline.key(key).name.to_string(), Link::Key(key));
    }

    pub(super) fn writer(&mut self, key: KeyIndex, change: &KeyChange) {
        match (change.writer, self.environment) {
            (Some(node), _) => self.name(node),
            (None, Environment::Game) => self.say("the game"),
            (None, Environment::Rehearsal { by_hand }) if by_hand(change.position.tick, key) => self.say("you"),
            (None, Environment::Rehearsal { .. }) => self.say("the scenario"),
        }
    }
}
