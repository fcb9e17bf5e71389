//! The repairs that make a node of a trial end as wanted, or go on running.

use treewright_model::{BuiltIn, Kind};
use treewright_project::scenario::{FinalStatus, Outcome, StubDuration};
use treewright_runtime::NodeIndex;

use super::diagnosis::{DETOUR, Diagnosis, GAME_CHANGE, MISHAP, first_and_last};
use super::history::Visit;
use super::solver::{Formula, Goal, Wanted};
use super::steering::{Act, Repair, final_status, usual_outcome};
use crate::messaging::listened_event;
use crate::recording::NodeStatus;

impl Diagnosis<'_> {
    pub(super) fn end_any(&mut self, visit: Option<&Visit>, succeeds: bool) {
        if let Some(visit) = visit {
            self.end(*visit, succeeds);
        }
    }

    /// Ends `visit` with either result, if it has none.
    pub(super) fn end_somehow(&mut self, visit: Option<&Visit>) {
        if let Some(visit) = visit.filter(|visit| visit.result().is_none()) {
            self.end(*visit, true);
            self.costing(DETOUR, |this| this.end(*visit, false));
        }
    }

    /// Looks for ways to end `visit` with a result that it did not have.
    pub(super) fn end(&mut self, visit: Visit, succeeds: bool) {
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
    pub(super) fn wait_out(&mut self, visit: Visit) {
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
    pub(super) fn prolong(&mut self, outer: Visit, is_wanted: impl Fn(Visit) -> bool, outcome: Option<Outcome>) {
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
