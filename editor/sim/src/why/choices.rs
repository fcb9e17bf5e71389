//! The case, scores or transition by which a node chose a child, and why a clean-up ran.

use treewright_model::expr::expression_keys;
use treewright_model::{Json, Transition, bound_key, formula_text};
use treewright_project::scenario::NodeEvent;
use treewright_runtime::{KeyIndex, NodeIndex, TraceEvent, Value};

use super::explainer::Explainer;
use super::semantics::ChildOrder;
use super::tick::Tick;
use crate::recording::{Moment, NodeStatus, Position};
use crate::words;

/// More scores than this make a sentence hard to read.
const MAX_SCORES: usize = 5;
const MAX_TRANSITIONS: usize = 3;

/// An expression as the designer wrote it.
pub fn expression_text(written: &Json) -> String {
    written.as_str().or(bound_key(written)).or(formula_text(written)).map_or_else(|| written.to_string(), str::to_owned)
}

impl Explainer<'_> {
    /// The child that a `Switch`, `Utility` or `StateMachine` has started last, and the tick in which it did.
    pub(super) fn chosen_child(&self, parent: NodeIndex, moment: &Moment) -> Option<(NodeIndex, u32)> {
        if !matches!(self.semantics(parent).order, ChildOrder::ByCase | ChildOrder::ByScore | ChildOrder::ByTransition)
        {
            return None;
        }
        let since = self.recording.latest(parent, moment)?.started;
        let started =
            self.outline.children(parent).filter_map(|child| Some((child, self.recording.latest(child, moment)?)));
        let (child, last) = started.max_by_key(|(_, it)| (it.started, it.ended.unwrap_or(u32::MAX)))?;
        (last.started >= since).then_some((child, last.started))
    }

    /// ", when 'Boss' went from …", if the parent of `node` chose it. Says whether it did.
    pub(super) fn choice_trigger(&mut self, tick: &Tick, node: NodeIndex, start: usize) -> bool {
        let Some(parent) = self.outline.parent(node) else { return false };
        if self.semantics(parent).order == ChildOrder::ByCase {
            self.say(", when ");
            self.case(parent, node, Position::after(tick.number, start));
            return true;
        }
        let Some((tick, at)) = self.choice_of(tick, parent, start) else { return false };
        self.say(", when ");
        self.choice(&tick, at);
        true
    }

    /// The scores or transition that led to the start at index `start`. A state can start a tick after its transition.
    fn choice_of(&self, tick: &Tick, parent: NodeIndex, start: usize) -> Option<(Tick, usize)> {
        let order = self.semantics(parent).order;
        if !matches!(order, ChildOrder::ByScore | ChildOrder::ByTransition) {
            return None;
        }
        let has_just_started =
            tick.back_from(start).any(|(_, each, event)| each == parent && event == NodeEvent::Start);
        let found = |number: u32, end: usize| {
            let tick = Tick { number, events: self.recording.events(number) };
            let at = tick.last_choice(parent, end.min(tick.events.len()))?;
            Some((tick, at))
        };
        let may_be_late = order == ChildOrder::ByTransition && !has_just_started;
        found(tick.number, start).or_else(|| found(tick.number.checked_sub(1).filter(|_| may_be_late)?, usize::MAX))
    }

    /// What the running `parent` has chosen, and why.
    pub(super) fn present_choice(&mut self, parent: NodeIndex, child: NodeIndex, started: u32, moment: &Moment) {
        let tick = self.tick(started, moment);
        let start = tick.last_start(child).unwrap_or(0);
        if self.semantics(parent).order == ChildOrder::ByCase {
            return self.case(parent, child, Position::after(started, start));
        }
        if let Some((tick, at)) = self.choice_of(&tick, parent, start) {
            self.say("at ");
            self.time(Position::after(tick.number, at));
            self.say(" ");
            return self.choice(&tick, at);
        }
        self.name(parent);
        self.say(if self.semantics(parent).order == ChildOrder::ByScore { " chose " } else { " is in the state " });
        self.name(child);
    }

    /// Why `branch` has not run, given the child that `parent` chose and the tick in which that started.
    pub(super) fn passed_over(
        &mut self,
        parent: NodeIndex,
        branch: NodeIndex,
        chosen: (NodeIndex, u32),
        moment: &Moment,
    ) {
        if self.semantics(parent).order == ChildOrder::ByTransition {
            self.say("Not reached: no transition has led to ");
            self.name(branch);
            self.say("; the last state to start was ");
            self.name(chosen.0);
            return self.untaken_transitions(parent, chosen.0, branch, moment.position);
        }
        self.say("Not chosen: ");
        self.present_choice(parent, chosen.0, chosen.1, moment);
        self.utility_options(parent);
    }

    /// "; the way there needs hp < 20: hp is 80", for the transitions from `from` to `to`.
    fn untaken_transitions(&mut self, machine: NodeIndex, from: NodeIndex, to: NodeIndex, position: Position) {
        let outline = self.outline;
        let lists = [outline.source(machine).param(Transition::LIST), outline.source(from).setting(Transition::LIST)];
        let ways = lists.into_iter().flat_map(Transition::all).filter(|way| way.to == outline.source(to).id);
        let (mut keys, mut has_any) = (Vec::new(), false);
        for way in ways.take(MAX_TRANSITIONS) {
            self.say(if has_any { ", or " } else { "; it goes there " });
            has_any = true;
            if let Some(succeeds) = way.on {
                self.say("when ");
                self.name(from);
                self.say(if succeeds { " succeeds" } else { " fails" });
            }
            if let Some(event) = &way.event {
                self.say(&format!("on the event {event}"));
            }
            let has_trigger = way.on.is_some() || way.event.is_some();
            match way.condition.as_ref().map(expression_text) {
                Some(condition) => {
                    self.say(&format!("{}if {condition}", if has_trigger { " " } else { "" }));
                    self.add_keys(machine, &condition, &mut keys);
                }
                None => self.say(if has_trigger { "" } else { "on the next tick" }),
            }
        }
        self.say(if has_any { "" } else { ", which has no transition to it" });
        self.key_states(&keys, ": ", position);
    }

    /// Adds the keys that an expression in the file of `node` names.
    fn add_keys(&self, node: NodeIndex, expression: &str, keys: &mut Vec<KeyIndex>) {
        for span in expression_keys(expression) {
            let key = self.outline.key_seen_by(node, &expression[span]);
            keys.extend(key.filter(|key| !keys.contains(key)));
        }
    }

    /// "'Answer' chose 'Fight' because mood is "wild""
    fn case(&mut self, switch: NodeIndex, child: NodeIndex, position: Position) {
        self.name(switch);
        self.say(" chose ");
        self.name(child);
        match self.outline.source(child).setting("case") {
            Some(case) => self.say(&format!(", the case for {case}")),
            None if self.outline.is_candidate(child) => {}
            None => self.say(", as no case fits"),
        }
        self.keys_read(switch, ": ", position);
    }

    /// The `Scores` or `Transition` at `at`, with what decided it.
    pub(super) fn choice(&mut self, tick: &Tick, at: usize) {
        let keys = self.choice_event(&tick.events[at]);
        let lead = if matches!(tick.events[at], TraceEvent::Scores { .. }) { "; " } else { ": " };
        self.key_states(&keys, lead, Position::after(tick.number, at));
    }

    /// Tells a `Scores` or `Transition`, and returns the keys of the scores or of the transition's condition.
    pub(super) fn choice_event(&mut self, event: &TraceEvent) -> Vec<KeyIndex> {
        match event {
            TraceEvent::Scores { node, scores } => {
                self.name(*node);
                self.say(" compared its scores");
                self.scores(*node, scores, ": ")
            }
            &TraceEvent::Transition { node, from, to, owner, position } => {
                self.name(node);
                self.say(" went from ");
                self.name(from);
                self.say(" to ");
                self.name(to);
                let source = self.outline.source(owner);
                let written = if owner == node { source.param("transitions") } else { source.setting("transitions") };
                // The list may have been edited since.
                let taken =
                    Transition::all(written).nth(position as usize).filter(|it| it.to == self.outline.source(to).id);
                taken.map(|transition| self.transition_cause(node, from, &transition)).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    /// " because 'Chase' failed and hp < 20 was true". Returns the keys of the condition.
    fn transition_cause(&mut self, machine: NodeIndex, from: NodeIndex, transition: &Transition) -> Vec<KeyIndex> {
        self.say(" because ");
        if let Some(succeeded) = transition.on {
            self.name(from);
            self.say(if succeeded { " succeeded" } else { " failed" });
        }
        if let Some(event) = &transition.event {
            self.say(&format!("the event {event} arrived"));
        }
        let has_trigger = transition.on.is_some() || transition.event.is_some();
        let Some(condition) = transition.condition.as_ref().map(expression_text) else {
            self.say(if has_trigger { "" } else { "that transition has no condition" });
            return Vec::new();
        };
        self.say(&format!("{}{condition} was true", if has_trigger { " and " } else { "" }));
        let mut keys = Vec::new();
        self.add_keys(machine, &condition, &mut keys);
        keys
    }

    /// Says `lead` and "'Flee' 80, 'Attack' 30, 'Heal' has failed", best first. Returns the keys of those scores.
    pub(super) fn scores(&mut self, utility: NodeIndex, scores: &[Option<f64>], lead: &str) -> Vec<KeyIndex> {
        let mut keys = Vec::new();
        let mut ranked: Vec<(NodeIndex, Option<f64>)> =
            self.outline.children(utility).zip(scores.iter().copied()).collect();
        ranked.sort_by(|(_, left), (_, right)| right.unwrap_or(f64::MIN).total_cmp(&left.unwrap_or(f64::MIN)));
        for (rank, (child, score)) in ranked.iter().take(MAX_SCORES).enumerate() {
            self.say(if rank == 0 { lead } else { ", " });
            self.name(*child);
            if let Some(written) = self.outline.source(*child).setting("score").filter(|_| score.is_some()) {
                self.add_keys(*child, &expression_text(written), &mut keys);
            }
            match score {
                Some(score) => self.say(&format!(" {}", words::value(Some(&Value::Float(*score))))),
                None => self.say(" has failed"),
            }
        }
        if ranked.len() > MAX_SCORES {
            self.say(&format!(", and {} more", ranked.len() - MAX_SCORES));
        }
        if matches!(ranked[..], [(_, Some(best)), (_, Some(next)), ..] if best == next && best > 0.0) {
            self.say(" (a tie goes to the running child, or else the earlier one)");
        }
        keys
    }

    /// The `Finally` whose clean-up holds `node`, and that clean-up.
    fn clean_up_around(&self, node: NodeIndex) -> Option<(NodeIndex, NodeIndex)> {
        self.outline.ancestry(node).skip(1).zip(self.outline.ancestry(node)).find(|(above, branch)| {
            self.outline.position(*branch) == 1 && self.semantics(*above).order == ChildOrder::CleanUpLast
        })
    }

    /// Whether `node` is in a clean-up that `subject` is not in, and so has no part in how `subject` ends.
    pub(super) fn is_aside(&self, node: NodeIndex, subject: NodeIndex) -> bool {
        self.clean_up_around(node).is_some_and(|(_, clean_up)| !self.outline.contains(clean_up, subject))
    }

    /// "; it ran as clean-up, after 'Fight' was halted because …"
    pub(super) fn part_of_clean_up(&mut self, node: NodeIndex, number: u32, moment: &Moment) {
        let Some((finally, clean_up)) = self.clean_up_around(node) else { return };
        self.say("; it ran as the clean-up of ");
        self.name(finally);
        let tick = self.tick(number, moment);
        let is_body = |each: NodeIndex| self.outline.parent(each) == Some(finally) && each != clean_up;
        let ending =
            tick.last_start(clean_up).and_then(|start| tick.back_from(start).find(|(_, each, _)| is_body(*each)));
        if let Some((at, ..)) = ending.filter(|(.., event)| NodeStatus::after(*event) != NodeStatus::Running) {
            self.say(", after ");
            self.outcome(&tick, at);
        }
    }
}
