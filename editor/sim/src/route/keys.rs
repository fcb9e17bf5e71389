//! The part of a diagnosis that brings about values and events: through the tree's own nodes if it can.

use treewright_model::{Address, BuiltIn, ParamSpec, Scope};
use treewright_project::scenario::Outcome;
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use super::diagnosis::{DETOUR, Diagnosis, GAME_CHANGE};
use super::history::Visit;
use super::solver::{Assignment, Formula, Goal, Values, assign};
use super::steering::{Act, Repair, Steering};
use crate::choices::{OutputChoices, kept_outputs, output_choices};
use crate::messaging::{Recipient, listened_event, sent_event};
use crate::placeholder::placeholder_value;
use crate::recording::{NodeStatus, Position};

/// How many writers of keys are followed, one for the sake of another.
const MAX_WRITERS_FOLLOWED: u32 = 3;
/// How often a `Set` may have to run to meet a goal.
const MAX_ROUNDS: usize = 100;
const FORCING: u32 = 20;
/// How many whole numbers of an output's range are tried.
const MAX_NUMBERS_TRIED: usize = 100;

/// The likely values of `output`, and if it cannot give `wanted`, the least whole numbers that it can.
fn candidates(output: OutputChoices, wanted: &Value) -> Vec<Value> {
    let least = output.spec.min.filter(|_| output.spec.read(&wanted.to_json()).is_err());
    let numbers = least.into_iter().flat_map(|least| (least.ceil() as i64..=i64::MAX).take(MAX_NUMBERS_TRIED));
    output.values.into_iter().chain(numbers.map(Value::Int)).collect()
}

impl Diagnosis<'_> {
    fn values(&self, goal: &Goal, position: Position) -> Values {
        goal.keys().into_iter().map(|key| (key, self.history.value(key, position))).collect()
    }

    pub(super) fn holds(&self, goal: &Goal, position: Position) -> bool {
        goal.holds(&self.values(goal, position), self.history.clock.seconds(position.tick))
    }

    /// Looks for ways to meet `goal` at some tick of a visit that watches it.
    pub(super) fn meet_during(&mut self, goal: &Goal, visit: Visit) {
        let changes = goal.keys().into_iter().filter_map(|key| Some(self.history.last_write(key, visit.end)?.0.tick));
        let mut after = changes.fold(visit.start.tick, u32::max);
        if visit.status != NodeStatus::Running {
            after = after.min(visit.end.tick - 1);
        }
        if goal.reads_clock() {
            self.offer(0, Repair::PlayLonger);
        }
        let outer = std::mem::replace(&mut self.not_before, after);
        self.meet(goal, Position { tick: after + 1, step: 0 });
        self.not_before = outer;
    }

    /// Looks for ways to meet `goal` at `position`.
    pub(super) fn meet(&mut self, goal: &Goal, position: Position) {
        if goal.draws() {
            self.offer(0, Repair::Reseed);
        }
        if self.holds(goal, position) {
            return;
        }
        let (values, seconds) = (self.values(goal, position), self.history.clock.seconds(position.tick));
        let solutions = goal.solve(self.outline, &values, seconds);
        let mut has_writer = Vec::new();
        for key in goal.keys() {
            let wanted = solutions.iter().flatten().find(|(changed, _)| *changed == key).map(|(_, value)| value);
            let writers: Vec<NodeIndex> =
                self.outline.nodes().filter(|node| self.outline.keys_written(*node).contains(&key)).collect();
            has_writer.extend((!writers.is_empty()).then_some(key));
            if self.writers_followed < MAX_WRITERS_FOLLOWED {
                self.writers_followed += 1;
                for writer in writers {
                    self.costing(0, |this| this.write(writer, key, wanted, goal, position));
                }
                self.writers_followed -= 1;
            }
        }
        for solution in solutions {
            let is_forced = !solution.iter().all(|(key, _)| self.is_games(*key));
            let is_also_trees = solution.iter().any(|(key, _)| has_writer.contains(key));
            let cost = if is_forced { FORCING } else { GAME_CHANGE + u32::from(is_also_trees) };
            self.offer(cost, Repair::Steer(Steering { after: position.tick - 1, act: Act::Set(solution), is_forced }));
        }
    }

    /// Whether the game, the agent's group or a tree that embeds this one may write `key`.
    fn is_games(&self, key: KeyIndex) -> bool {
        let declaration = &self.outline.key(key).declaration;
        declaration.external
            || declaration.scope == Scope::Group
            || (declaration.scope == Scope::Parameter && !Address::new(&self.outline.key_address(key)).is_embedded())
    }

    /// Looks for ways to have `writer` leave a value in `key` that helps `goal`, such as `wanted`.
    fn write(
        &mut self,
        writer: NodeIndex,
        key: KeyIndex,
        wanted: Option<&Option<Value>>,
        goal: &Goal,
        position: Position,
    ) {
        let visit = self.history.visit_at(writer, position);
        match (self.outline.built_in(writer), visit, wanted) {
            (Some(BuiltIn::Set | BuiltIn::Clear), ..) => {
                let assignment: Assignment = (key, Formula::of(self.outline, writer));
                let earlier = goal.before(assignment.clone());
                if let Some(visit) = visit {
                    // What it read may be the game's, or luck.
                    self.costing(GAME_CHANGE, |this| this.meet(&earlier, visit.start));
                }
                let (mut values, seconds) =
                    (self.values(&earlier, position), self.history.clock.seconds(position.tick));
                let is_enough = (0..MAX_ROUNDS).any(|_| {
                    assign(&assignment, &mut values, seconds);
                    goal.holds(&values, seconds)
                });
                let is_part = values.get(&key) == wanted || (visit.is_none() && earlier.keys().len() > 1);
                if is_enough || is_part {
                    self.costing(u32::from(!is_enough), |this| this.reach_again(writer));
                }
            }
            (None, Some(visit), Some(Some(value))) if visit.unset.is_none() => {
                // One of the node's own options is likelier than a value that was made up.
                let (mut values, seconds) = (self.values(goal, position), self.history.clock.seconds(position.tick));
                let options = output_choices(self.outline, writer).into_iter().filter(|output| output.key == key);
                let option = options.flat_map(|output| candidates(output, value)).find(|option| {
                    values.insert(key, Some(option.clone()));
                    goal.holds(&values, seconds)
                });
                let literal = option.as_ref().unwrap_or(value).to_json();
                let mut outcome = Outcome::default();
                for (name, spec, written) in kept_outputs(self.outline, writer) {
                    let value = match self.history.last_write(written, visit.end) {
                        _ if written == key => Some(literal.clone()),
                        // Its other outputs stay as they were.
                        Some((at, value)) if *at > visit.start => value.as_ref().map(Value::to_json),
                        _ => None,
                    };
                    if let Some(value) = value.filter(|value| spec.read(value).is_ok()) {
                        outcome.set.insert(name.clone(), value);
                    }
                }
                self.end_games_leaf(visit, outcome);
            }
            (Some(_), Some(visit), Some(payload)) if listened_event(self.outline, writer).is_some() => {
                let after = if visit.result().is_some() { visit.end.tick - 1 } else { visit.start.tick };
                if let Some(event) = listened_event(self.outline, writer) {
                    self.send(event, payload.clone(), after);
                }
            }
            (_, None, _) => self.costing(GAME_CHANGE, |this| this.reach(writer)),
            // A timer's seconds, or a loop's item.
            (Some(_), Some(visit), _) if visit.status == NodeStatus::Running => {
                self.offer(GAME_CHANGE, Repair::PlayLonger)
            }
            _ => {}
        }
    }

    /// Looks for ways to have `event` arrive for `visit`. A `listener` may take only some payloads.
    pub(super) fn post(&mut self, event: &str, listener: Option<NodeIndex>, visit: Visit) {
        let outline = self.outline;
        let is_instant = listener.is_some_and(|node| outline.built_in(node) == Some(BuiltIn::OnEvent));
        let after = match visit.status {
            _ if is_instant => visit.start.tick - 1,
            NodeStatus::Running => visit.start.tick.max(self.not_before),
            _ => visit.start.tick.max(self.not_before.min(visit.end.tick - 1)),
        };
        let is_sender = |node: &NodeIndex| {
            sent_event(outline.built_in(*node), outline.source(*node)) == Some((event, Recipient::Itself))
        };
        if self.writers_followed < MAX_WRITERS_FOLLOWED {
            self.writers_followed += 1;
            for sender in outline.nodes().filter(is_sender) {
                self.costing(0, |this| this.reach_again(sender));
            }
            self.writers_followed -= 1;
        }
        let key = listener.and_then(|node| outline.keys_written(node).first().copied());
        let declared = outline.sources().catalog.events.get(event).and_then(|spec| spec.payload.clone());
        let spec = declared.or_else(|| Some(ParamSpec::new(outline.key(key?).declaration.value_type.clone())));
        let mut payload = spec.and_then(|spec| placeholder_value(&spec, 1));
        if let Some(filter) = listener.and_then(|node| Formula::of(outline, node)) {
            let (goal, position) = (Goal::truth(filter, true), Position { tick: after + 1, step: 0 });
            let (mut values, seconds) = (self.values(&goal, position), self.history.clock.seconds(position.tick));
            values.extend(key.map(|key| (key, payload.clone())));
            if !goal.holds(&values, seconds) {
                let solutions = goal.solve(outline, &values, seconds);
                match solutions.into_iter().flatten().find(|(changed, _)| Some(*changed) == key) {
                    Some((_, value)) => payload = value,
                    None => return self.meet(&goal, position),
                }
            }
        }
        self.send(event, payload, after);
    }

    fn send(&mut self, event: &str, payload: Option<Value>, after: u32) {
        let outline = self.outline;
        let is_sent_by_tree = outline
            .nodes()
            .any(|node| sent_event(outline.built_in(node), outline.source(node)) == Some((event, Recipient::Itself)));
        let is_forced = is_sent_by_tree && !outline.sources().catalog.events.contains_key(event);
        let cost = if is_forced { FORCING } else { DETOUR * u32::from(is_sent_by_tree) };
        self.offer(cost, Repair::Steer(Steering { after, act: Act::Post { event: event.into(), payload }, is_forced }));
    }
}
