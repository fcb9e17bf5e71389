//! Reads from a trial what kept a node from starting, and lists the repairs that may help.

use std::collections::VecDeque;

use treewright_model::BuiltIn;
use treewright_model::check::{Arg, ResolvedTransition};
use treewright_project::scenario::ScenarioFile;
use treewright_runtime::NodeIndex;
use treewright_runtime::outline::Outline;

use super::history::{History, Visit};
use super::solver::{Formula, Goal, Wanted};
use super::steering::{Act, Repair, Steering};
use crate::choices::case_of;
use crate::compiled_tree::CompiledTree;
use crate::recording::{NodeStatus, Position};

/// How many visits one diagnosis looks at, and how deep it goes.
const MAX_VISITS: u32 = 4_000;
const MAX_DEPTH: u32 = 200;

/// Repairs are tried in the order of their costs, which are sums of these. What a player does costs nothing.
pub(super) const GAME_CHANGE: u32 = 1;
pub(super) const DETOUR: u32 = 2;
pub(super) const MISHAP: u32 = 5;

pub struct Diagnosis<'a> {
    pub(super) compiled: &'a CompiledTree,
    /// The tree as it is run, with built-ins in place of the game's decorators and composites.
    pub(super) outline: &'a Outline,
    pub(super) scenario: &'a ScenarioFile,
    pub(super) history: &'a History,
    /// The cost of the way to the node that is being looked at.
    cost: u32,
    /// Events are posted after this tick if they can be: it is when the story began to wait for their effect.
    pub(super) not_before: u32,
    /// How many writers of keys are being followed, one for the sake of another.
    pub(super) writers_followed: u32,
    visits_left: u32,
    depth: u32,
    repairs: Vec<(u32, Repair)>,
    /// The first thing in the way that no repair was found for.
    pub obstacle: Option<String>,
}

impl<'a> Diagnosis<'a> {
    pub fn new(compiled: &'a CompiledTree, scenario: &'a ScenarioFile, history: &'a History) -> Self {
        Self {
            compiled,
            outline: &compiled.simulated,
            scenario,
            history,
            cost: 0,
            not_before: 0,
            writers_followed: 0,
            visits_left: MAX_VISITS,
            depth: 0,
            repairs: Vec::new(),
            obstacle: None,
        }
    }

    /// The likeliest first, each once.
    pub fn into_repairs(mut self) -> Vec<Repair> {
        self.repairs.sort_by_key(|(cost, _)| *cost);
        let mut distinct = Vec::new();
        for (_, repair) in self.repairs {
            if !distinct.contains(&repair) {
                distinct.push(repair);
            }
        }
        distinct
    }

    pub(super) fn offer(&mut self, cost: u32, repair: Repair) {
        if repair != Repair::PlayLonger || !self.history.has_finished {
            self.repairs.push((self.cost + cost, repair));
        }
    }

    pub(super) fn steer(&mut self, cost: u32, after: u32, act: Act) {
        self.offer(cost, Repair::Steer(Steering { after, act, is_forced: false }));
    }

    /// Looks further, at an extra cost.
    pub(super) fn costing(&mut self, cost: u32, look: impl FnOnce(&mut Self)) {
        if self.visits_left > 0 && self.depth < MAX_DEPTH {
            (self.visits_left, self.depth, self.cost) = (self.visits_left - 1, self.depth + 1, self.cost + cost);
            look(self);
            (self.depth, self.cost) = (self.depth - 1, self.cost - cost);
        }
    }

    pub(super) fn blocked(&mut self, node: NodeIndex, cause: &str) {
        self.obstacle.get_or_insert_with(|| format!("'{}' {cause}", self.compiled.title(node)));
    }

    /// Looks for ways to start `node`, which has never started.
    pub fn reach(&mut self, node: NodeIndex) {
        let mut path = self.outline.ancestry(node).skip(1).zip(self.outline.ancestry(node));
        let Some((parent, child)) = path.find(|(parent, _)| !self.history.visits(*parent).is_empty()) else { return };
        for (cost, visit) in first_and_last(self.history.visits(parent)) {
            self.costing(cost, |this| this.start_child(visit, child));
        }
        self.blocked(parent, &format!("never starts '{}'", self.compiled.title(child)));
    }

    /// Looks for ways to start `node` once more.
    pub(super) fn reach_again(&mut self, node: NodeIndex) {
        if self.history.visits(node).is_empty() {
            return self.reach(node);
        }
        let mut path: Vec<NodeIndex> = self.outline.ancestry(node).collect();
        let Some(mut visit) = path.pop().and_then(|root| self.history.visits(root).last().copied()) else { return };
        let mut round = None;
        while let Some(child) = path.pop() {
            let Some(inner) = self.history.within(visit, child).last().copied() else {
                return self.start_child(visit, child);
            };
            round = self.rounds_on(visit.node).filter(|_| visit.result().is_none()).map(|on| (inner, on)).or(round);
            visit = inner;
        }
        if let Some((round, on)) = round {
            self.end(round, on);
            self.offer(DETOUR, Repair::PlayLonger);
        }
    }

    /// The result of its child after which a loop goes round again.
    pub(super) fn rounds_on(&self, node: NodeIndex) -> Option<bool> {
        match self.outline.built_in(node)? {
            BuiltIn::Repeat | BuiltIn::ForEach => Some(true),
            BuiltIn::Retry => Some(false),
            _ => None,
        }
    }

    /// The result of a child after which a composite goes on to the next.
    pub(super) fn moves_on(&self, node: NodeIndex) -> Option<bool> {
        match self.outline.built_in(node)? {
            BuiltIn::Sequence | BuiltIn::ReactiveSequence | BuiltIn::RandomSequence => Some(true),
            BuiltIn::Selector | BuiltIn::Priority | BuiltIn::RandomSelector => Some(false),
            _ => None,
        }
    }

    /// The last visit of each child during `visit`, in the order of their starts.
    pub(super) fn children(&self, visit: Visit) -> Vec<Visit> {
        let last = |child| self.history.within(visit, child).last().copied();
        let mut visits: Vec<Visit> = self.outline.children(visit.node).filter_map(last).collect();
        visits.sort_by_key(|visit| visit.start);
        visits
    }

    /// Looks for ways to have `parent` start `child`.
    pub(super) fn start_child(&mut self, parent: Visit, child: NodeIndex) {
        use BuiltIn::*;
        let (outline, node, visited) = (self.outline, parent.node, self.children(parent));
        if let Some(key) = parent.unset {
            self.meet(&Goal::new(Formula::of_key(key), Wanted::Anything), parent.start);
        }
        match (outline.built_in(node), self.moves_on(node)) {
            (Some(RandomSequence | RandomSelector), Some(on)) => {
                self.offer(DETOUR, Repair::Reseed);
                self.end_any(visited.last(), on);
            }
            (_, Some(on)) => {
                let last_before = visited.iter().map(|visit| visit.node).filter(|sibling| *sibling < child).max();
                let visits = last_before.map_or(&[][..], |sibling| self.history.within(parent, sibling));
                for (cost, visit) in first_and_last(visits) {
                    self.costing(cost, |this| this.end(visit, on));
                }
            }
            (Some(IfThenElse), _) => self.end_any(visited.first(), outline.position(child) == 1),
            (Some(Guard), _) => self.decide(node, true, parent.start),
            (Some(Switch), _) => {
                let cases = || outline.children(node).filter_map(|each| case_of(outline, each)).collect();
                let wanted = case_of(outline, child).map_or_else(|| Wanted::NoneOf(cases()), Wanted::Equal);
                if let Some(value) = Formula::of(outline, node) {
                    self.meet(&Goal::new(value, wanted), parent.start);
                }
            }
            (Some(Utility), _) => {
                let score = |each: NodeIndex| {
                    Some(Formula::new(outline, each, outline.resolved(each).settings.first()?.to_expression()?))
                };
                let others = outline.children(node).filter(|other| *other != child).filter_map(score);
                if let Some(own) = score(child) {
                    let above_zero = Goal::new(own.clone(), Wanted::Highest);
                    self.meet(
                        &Goal { formulas: [own].into_iter().chain(others).collect(), ..above_zero.clone() },
                        parent.start,
                    );
                    self.costing(DETOUR, |this| this.meet(&above_zero, parent.start));
                }
                self.end_any(visited.last(), false);
            }
            (Some(StateMachine), _) => self.enter_state(parent, child),
            (Some(Finally), _) => self.end_somehow(visited.first()),
            (Some(Chance), _) => {
                self.give_something(parent);
                self.offer(0, Repair::Reseed);
            }
            (Some(Delay | Cooldown), _) => self.wait_out(parent),
            (Some(Parallel), _) => {
                for settled in visited.iter().rev().filter_map(|visit| Some((*visit, visit.result()?))) {
                    self.end(settled.0, !settled.1);
                }
                self.prolong(parent, |_| true, None);
            }
            _ if outline.is_candidate(child) => {
                let key = outline.source(node).choosing_key().and_then(|key| outline.key_seen_by(node, key));
                if let (Some(key), Some(Arg::Literal(path))) = (key, outline.resolved(child).args.first()) {
                    self.meet(&Goal::new(Formula::of_key(key), Wanted::Equal(path.clone())), parent.start);
                }
            }
            (None | Some(Repeat | Retry | ForEach | Timeout | Once | Limit | Resume | EmbeddedTree), None)
            | (Some(Inverter | AlwaysSucceed | AlwaysFail), None) => self.give_something(parent),
            // These move on, or have no children.
            (Some(Sequence | ReactiveSequence | RandomSequence | Selector | Priority | RandomSelector), None)
            | (Some(Succeed | Fail | End | Check | WaitUntil | Wait | RandomWait | Idle), None)
            | (Some(Set | Clear | Reset | Log | OnEvent | WaitForEvent | Emit), None) => {}
        }
    }

    /// Gives a list or a count to a loop or a timer that had none.
    fn give_something(&mut self, visit: Visit) {
        for key in self.outline.keys_read(visit.node) {
            self.meet(&Goal::new(Formula::of_key(key), Wanted::Something), visit.start);
        }
    }

    /// Makes the condition of `node` true or false at `position`.
    pub(super) fn decide(&mut self, node: NodeIndex, is_true: bool, position: Position) {
        let count = self.repairs.len();
        if let Some(condition) = Formula::of(self.outline, node) {
            self.meet(&Goal::truth(condition, is_true), position);
        }
        if self.repairs.len() == count {
            self.blocked(node, &format!("has a condition that cannot be made {is_true}"));
        }
    }

    /// Takes a transition out of a state that has run, towards `target`.
    fn enter_state(&mut self, machine: Visit, target: NodeIndex) {
        let outline = self.outline;
        let states: Vec<NodeIndex> = outline.children(machine.node).collect();
        let ways_out = |state: NodeIndex| {
            transitions(&outline.resolved(machine.node).args)
                .iter()
                .chain(transitions(&outline.resolved(state).settings))
        };
        let (mut pending, mut seen) = (VecDeque::from([(target, 0)]), vec![target]);
        let mut has_way = false;
        while let Some((to, distance)) = pending.pop_front() {
            for from in states.iter().copied().filter(|from| *from != to) {
                for way in ways_out(from).filter(|way| way.to as usize == outline.position(to)) {
                    let visits = self.history.within(machine, from);
                    for (cost, state) in first_and_last(visits) {
                        has_way = true;
                        self.costing(cost + distance * DETOUR, |this| this.take(state, way));
                    }
                    if visits.is_empty() && !seen.contains(&from) {
                        seen.push(from);
                        pending.push_back((from, distance + 1));
                    }
                }
            }
        }
        if !has_way {
            self.blocked(target, "is a state that no transition leads to");
        }
    }

    pub(super) fn take(&mut self, state: Visit, transition: &ResolvedTransition) {
        let condition =
            transition.condition.clone().map(|it| Goal::truth(Formula::new(self.outline, state.node, it), true));
        match (transition.on, condition) {
            (Some(on), _) if state.result() != Some(on) => return self.end(state, on),
            (Some(_), Some(goal)) => return self.meet(&goal, state.end),
            (_, Some(goal)) if !self.holds(&goal, state.end) => self.meet_during(&goal, state),
            _ => {
                if let Some(event) = &transition.event {
                    self.post(event, None, state);
                }
            }
        }
        if state.status != NodeStatus::Running {
            self.costing(DETOUR, |this| this.prolong(state, |_| true, None));
        }
    }
}

/// The first visit and, if there is another, the last, each with its cost.
pub(super) fn first_and_last(visits: &[Visit]) -> impl Iterator<Item = (u32, Visit)> + use<> {
    let (first, last) = (visits.first().copied(), visits.last().copied().filter(|_| visits.len() > 1));
    first.map(|first| (0, first)).into_iter().chain(last.map(|last| (GAME_CHANGE, last)))
}

fn transitions(args: &[Arg]) -> &[ResolvedTransition] {
    args.iter()
        .find_map(|arg| if let Arg::Transitions(list) = arg { Some(&list[..]) } else { None })
        .unwrap_or_default()
}
