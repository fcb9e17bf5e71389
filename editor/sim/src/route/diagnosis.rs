//! Reads from a trial what kept a node from starting, and lists the repairs that may help.

use std::collections::VecDeque;

use treewright_model::check::{Arg, ResolvedTransition};
use treewright_model::{BuiltIn, Kind};
use treewright_project::scenario::{FinalStatus, Outcome, ScenarioFile, StubDuration};
use treewright_runtime::NodeIndex;
use treewright_runtime::outline::Outline;

use super::history::{History, Visit};
use super::solver::{Formula, Goal, Wanted};
use super::steering::{Act, Repair, Steering, final_status, usual_outcome};
use crate::choices::case_of;
use crate::compiled_tree::CompiledTree;
use crate::messaging::listened_event;
use crate::recording::{NodeStatus, Position};

/// How many visits one diagnosis looks at, and how deep it goes.
const MAX_VISITS: u32 = 4_000;
const MAX_DEPTH: u32 = 200;

/// Repairs are tried in the order of their costs, which are sums of these. What a player does costs nothing.
pub(super) const GAME_CHANGE: u32 = 1;
pub(super) const DETOUR: u32 = 2;
const MISHAP: u32 = 5;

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

    fn blocked(&mut self, node: NodeIndex, cause: &str) {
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
    fn rounds_on(&self, node: NodeIndex) -> Option<bool> {
        match self.outline.built_in(node)? {
            BuiltIn::Repeat | BuiltIn::ForEach => Some(true),
            BuiltIn::Retry => Some(false),
            _ => None,
        }
    }

    /// The result of a child after which a composite goes on to the next.
    fn moves_on(&self, node: NodeIndex) -> Option<bool> {
        match self.outline.built_in(node)? {
            BuiltIn::Sequence | BuiltIn::ReactiveSequence | BuiltIn::RandomSequence => Some(true),
            BuiltIn::Selector | BuiltIn::Priority | BuiltIn::RandomSelector => Some(false),
            _ => None,
        }
    }

    /// The last visit of each child during `visit`, in the order of their starts.
    fn children(&self, visit: Visit) -> Vec<Visit> {
        let last = |child| self.history.within(visit, child).last().copied();
        let mut visits: Vec<Visit> = self.outline.children(visit.node).filter_map(last).collect();
        visits.sort_by_key(|visit| visit.start);
        visits
    }

    /// Looks for ways to have `parent` start `child`.
    fn start_child(&mut self, parent: Visit, child: NodeIndex) {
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
    fn decide(&mut self, node: NodeIndex, is_true: bool, position: Position) {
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

    fn take(&mut self, state: Visit, transition: &ResolvedTransition) {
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

    fn end_any(&mut self, visit: Option<&Visit>, succeeds: bool) {
        if let Some(visit) = visit {
            self.end(*visit, succeeds);
        }
    }

    /// Ends `visit` with either result, if it has none.
    fn end_somehow(&mut self, visit: Option<&Visit>) {
        if let Some(visit) = visit.filter(|visit| visit.result().is_none()) {
            self.end(*visit, true);
            self.costing(DETOUR, |this| this.end(*visit, false));
        }
    }

    /// Looks for ways to end `visit` with a result that it did not have.
    fn end(&mut self, visit: Visit, succeeds: bool) {
        if self.outline.built_in(visit.node) == Some(BuiltIn::End) {
            return self.blocked(visit.node, "ends the tree first");
        }
        if visit.result() == Some(succeeds) {
            return;
        }
        self.costing(0, |this| match (visit.unset, this.outline.built_in(visit.node)) {
            (Some(key), built_in) if built_in != Some(BuiltIn::Check) && built_in != Some(BuiltIn::Guard) => {
                this.meet(&Goal::new(Formula::of_key(key), Wanted::Anything), visit.start);
            }
            (_, None) => this.end_games_leaf(visit, final_status(succeeds).into()),
            (_, Some(built_in)) if this.outline.children(visit.node).next().is_none() => {
                this.end_built_in_leaf(visit, built_in, succeeds);
            }
            (_, Some(built_in)) => this.end_branch(visit, built_in, succeeds),
        });
    }

    pub(super) fn end_games_leaf(&mut self, visit: Visit, outcome: Outcome) {
        let (node, before) = (visit.node, visit.start.tick - 1);
        let cost = if outcome.result == FinalStatus::Success { 0 } else { MISHAP };
        if self.is_kind(node, Kind::Condition) && outcome.set.is_empty() {
            self.steer(GAME_CHANGE, before, Act::Answer(node, outcome.result == FinalStatus::Success));
        } else if visit.lasted() {
            self.steer(cost, visit.start.tick, Act::Finish(node, outcome));
        } else {
            // An action has more reason to fail than a command has.
            let cost = if cost > 0 && !self.is_kind(node, Kind::Action) { cost + DETOUR } else { cost };
            self.steer(cost, before, Act::NextStart(node, outcome));
        }
    }

    fn is_kind(&self, node: NodeIndex, kind: Kind) -> bool {
        self.compiled.is_stubbed(node) && self.outline.node_type(node).kind == kind
    }

    fn end_built_in_leaf(&mut self, visit: Visit, built_in: BuiltIn, succeeds: bool) {
        let node = visit.node;
        match (built_in, succeeds, listened_event(self.outline, node)) {
            (BuiltIn::Check, ..) => return self.decide(node, succeeds, visit.start),
            (BuiltIn::Wait | BuiltIn::RandomWait, true, _) => return self.wait_out(visit),
            (BuiltIn::WaitUntil, true, _) => {
                if let Some(condition) = Formula::of(self.outline, node) {
                    self.meet_during(&Goal::truth(condition, true), visit);
                }
                self.blocked(node, "waits for something that cannot be brought about");
            }
            (_, true, Some(event)) => self.post(event, Some(node), visit),
            (BuiltIn::Idle, ..) => return self.blocked(node, "never ends"),
            _ => return self.blocked(node, if succeeds { "never succeeds" } else { "never fails" }),
        }
        if visit.status == NodeStatus::Halted {
            self.costing(DETOUR, |this| this.survive(visit));
        }
    }

    fn end_branch(&mut self, visit: Visit, built_in: BuiltIn, succeeds: bool) {
        let (outline, node, visited) = (self.outline, visit.node, self.children(visit));
        let last = visited.last();
        match (built_in, self.moves_on(node), self.rounds_on(node)) {
            (_, Some(on), _) if on == succeeds => self.end_any(last, on),
            (_, Some(on), _) => {
                for child in visited.iter().rev() {
                    self.end(*child, succeeds);
                }
                // A child that has yet to start may give the result.
                if visited.len() < outline.children(node).count() {
                    self.costing(GAME_CHANGE, |this| this.end_any(last, on));
                }
            }
            (_, _, Some(on)) if on == succeeds && built_in.is_endless(outline.source(node)) => {
                self.blocked(node, "never ends")
            }
            (_, _, Some(on)) if on == succeeds => {
                self.end_any(last, on);
                self.offer(GAME_CHANGE, Repair::PlayLonger);
            }
            (_, _, Some(_)) => {
                let rounds = last.map_or(&[][..], |last| self.history.within(visit, last.node));
                for (cost, round) in first_and_last(rounds) {
                    self.costing(cost, |this| this.end(round, succeeds));
                }
            }
            (BuiltIn::Inverter, ..) => self.end_any(last, !succeeds),
            (BuiltIn::AlwaysSucceed | BuiltIn::AlwaysFail, ..) if succeeds == (built_in == BuiltIn::AlwaysSucceed) => {
                self.end_somehow(last);
            }
            (BuiltIn::AlwaysSucceed, ..) => self.blocked(node, "never fails"),
            (BuiltIn::AlwaysFail, ..) => self.blocked(node, "never succeeds"),
            (BuiltIn::Parallel, ..) => {
                let main = outline
                    .source(node)
                    .param("main")
                    .map(|main| if main == "first" { 0 } else { outline.source(node).children.len() - 1 });
                let deciding =
                    visited.iter().filter(|child| main.is_none_or(|main| outline.position(child.node) == main));
                for child in deciding {
                    let is_bystander = visit.result().is_some() && child.result().is_none();
                    self.costing(u32::from(is_bystander), |this| this.end(*child, succeeds));
                }
            }
            (BuiltIn::Finally, ..) => self.end_any(visited.first(), succeeds),
            (BuiltIn::Guard, ..) if !succeeds => {
                self.decide(node, false, visit.start);
                self.end_any(last, false);
            }
            (BuiltIn::Timeout, ..) if !succeeds => {
                if visit.status == NodeStatus::Succeeded {
                    self.prolong(visit, |_| true, Some(FinalStatus::Running.into()));
                } else {
                    self.wait_out(visit);
                }
                self.end_any(last, false);
            }
            (BuiltIn::Chance, ..) if !succeeds => {
                self.offer(GAME_CHANGE, Repair::Reseed);
                self.end_any(last, false);
            }
            (BuiltIn::IfThenElse, ..) if visited.first().is_some_and(|test| test.result().is_none()) => {
                self.end_somehow(visited.first());
            }
            _ => {
                self.end_any(
                    last.filter(|last| built_in != BuiltIn::IfThenElse || outline.position(last.node) > 0),
                    succeeds,
                );
                let cost = if visited.is_empty() { 0 } else { DETOUR };
                for other in outline.children(node).filter(|child| visited.iter().all(|it| it.node != *child)) {
                    self.costing(cost, |this| this.start_child(visit, other));
                }
                if let Some(halted) = last.filter(|last| last.status == NodeStatus::Halted && visit.result().is_some())
                {
                    self.costing(DETOUR, |this| this.survive(*halted));
                }
            }
        }
    }

    /// Lets a timer run out.
    fn wait_out(&mut self, visit: Visit) {
        match visit.status {
            NodeStatus::Halted => self.survive(visit),
            _ => self.offer(0, Repair::PlayLonger),
        }
    }

    /// Looks for ways to keep `visit` from being halted when it was.
    fn survive(&mut self, visit: Visit) {
        let above = self.outline.ancestry(visit.node).filter_map(|node| self.history.visit_at(node, visit.start));
        let chain: Vec<Visit> = above.collect();
        let halted =
            chain.iter().take_while(|it| it.status == NodeStatus::Halted && it.end.tick == visit.end.tick).count();
        // With none, an `End` halted them all.
        let Some(cause) = chain.get(halted).or(chain.last()).copied() else { return };
        self.blocked(visit.node, &format!("is cut short by '{}'", self.compiled.title(cause.node)));
        let branch = chain[halted.saturating_sub(1)].node;
        match (self.outline.built_in(cause.node).filter(|_| halted < chain.len()), self.moves_on(cause.node)) {
            (Some(BuiltIn::Guard), _) => self.decide(cause.node, true, visit.end),
            (Some(_), Some(on)) => {
                let earlier = self.outline.children(cause.node).take_while(|sibling| *sibling < branch);
                let visits = earlier.filter_map(|sibling| self.history.visit_at(sibling, visit.end));
                for taker in visits.filter(|taker| taker.start.tick == visit.end.tick).collect::<Vec<_>>() {
                    self.end(taker, on);
                }
            }
            _ => {
                let outline = self.outline;
                let is_beside = |action: Visit| {
                    let common = outline.ancestry(visit.node).find(|above| outline.contains(*above, action.node));
                    action.end <= visit.end && common.is_some_and(|it| outline.built_in(it) == Some(BuiltIn::Parallel))
                };
                self.prolong(cause, is_beside, None);
                for decider in self.children(cause).into_iter().filter(|child| child.end.tick == visit.end.tick) {
                    if let Some(result) = decider.result().filter(|_| decider.node != branch) {
                        self.costing(DETOUR, |this| this.end(decider, !result));
                    }
                }
                let slow = self.actions(cause).into_iter().filter(|action| {
                    action.end <= visit.start
                        && action.end.tick > action.start.tick + 1
                        && action.result() == Some(true)
                });
                if let Some(action) = slow.min_by_key(|action| action.start) {
                    self.steer(GAME_CHANGE, action.start.tick, Act::Finish(action.node, FinalStatus::Success.into()));
                }
            }
        }
    }

    /// The last visit during `outer` of each of the game's actions.
    fn actions(&self, outer: Visit) -> Vec<Visit> {
        let branch = self
            .outline
            .nodes()
            .skip(outer.node.0 as usize)
            .take_while(|node| self.outline.contains(outer.node, *node));
        let actions = branch.filter(|node| self.is_kind(*node, Kind::Action));
        actions.filter_map(|node| self.history.visit_at(node, outer.end)).filter(|it| it.start >= outer.start).collect()
    }

    /// Gives `outcome`, or else more time, to the last actions that ended during `outer`.
    fn prolong(&mut self, outer: Visit, is_wanted: impl Fn(Visit) -> bool, outcome: Option<Outcome>) {
        let mut ended: Vec<Visit> =
            self.actions(outer).into_iter().filter(|it| it.result().is_some() && is_wanted(*it)).collect();
        ended.sort_by_key(|action| std::cmp::Reverse(action.end));
        for action in ended.into_iter().take(2) {
            let seconds = self.history.clock.seconds(action.end.tick - action.start.tick + 1).ceil().max(1.0) * 4.0;
            let usual = usual_outcome(self.compiled, self.scenario, action.node);
            let longer = outcome.clone().unwrap_or(Outcome { duration: StubDuration::Seconds(seconds), ..usual });
            self.steer(GAME_CHANGE, action.start.tick - 1, Act::NextStart(action.node, longer));
        }
    }
}

/// The first visit and, if there is another, the last, each with its cost.
fn first_and_last(visits: &[Visit]) -> impl Iterator<Item = (u32, Visit)> + use<> {
    let (first, last) = (visits.first().copied(), visits.last().copied().filter(|_| visits.len() > 1));
    first.map(|first| (0, first)).into_iter().chain(last.map(|last| (GAME_CHANGE, last)))
}

fn transitions(args: &[Arg]) -> &[ResolvedTransition] {
    args.iter()
        .find_map(|arg| if let Arg::Transitions(list) = arg { Some(&list[..]) } else { None })
        .unwrap_or_default()
}
