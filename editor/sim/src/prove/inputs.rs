//! Settles the game's keys and events for a tick, each just before the first node that looks at it.

use treewright_model::check::ResolvedTransition;
use treewright_model::clock::clock_seconds;
use treewright_model::expr::Environment;
use treewright_runtime::outline::Outline;
use treewright_runtime::steering::RawState;
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use super::dataflow::{Relevance, Variable, keys_of, transitions_in};
use super::graph::Chooser;
use super::model::Model;
use super::tick::{Move, Question, Tick, Topic};

impl Tick<'_> {
    pub fn settle(&mut self, state: &mut RawState<'_>, variables: &[Variable]) {
        for variable in variables.iter().copied() {
            if !self.settled.contains(&variable) && !self.model.inputs[variable].values.is_empty() {
                match self.model.event(variable) {
                    Some(event) => self.settle_event(state, variable, &event.name),
                    None => self.settle_key(state, variable),
                }
                self.settled.push(variable);
            }
        }
    }

    fn settle_key(&mut self, state: &mut RawState<'_>, variable: Variable) {
        let (domain, key) = (&self.model.inputs[variable], KeyIndex(variable as u32));
        let held: Option<Value> = state.value(key).map(|value| value.into_owned());
        let is_alike = |value: &Option<Value>| match self.model.flow.relevance[variable] {
            Relevance::Value => *value == held,
            _ => value.is_some() == held.is_some(),
        };
        let usual: Option<usize> = domain.values.iter().position(is_alike);
        let question = Question::new(Topic::Input(variable), Chooser::Game, domain.values.len());
        let answer = self.ask(state, Question { usual: usual.unwrap_or(0), is_partial: domain.is_partial, ..question });
        if let Some(value) = answer.filter(|at| Some(*at) != usual).map(|at| &domain.values[at]) {
            state.set(key, value.clone());
            self.note(|| Move::Input(variable, value.clone()));
        }
    }

    fn settle_event(&mut self, state: &mut RawState<'_>, variable: Variable, name: &str) {
        // The game's own would have to wait for a later tick, in which it can come anyway.
        if is_delivered(state, name) {
            return;
        }
        let domain = &self.model.inputs[variable];
        let question = Question::new(Topic::Input(variable), Chooser::Game, domain.values.len() + 1);
        let answer: Option<usize> = self.ask(state, Question { is_partial: domain.is_partial, ..question });
        if let Some(payload) = answer.and_then(|at| domain.values.get(at.checked_sub(1)?)) {
            state.deliver(name, payload.clone());
            self.note(|| Move::Input(variable, payload.clone()));
        }
    }

    /// Settles what a running machine looks at, up to the first transition that it takes.
    pub fn settle_transitions(&mut self, state: &mut RawState<'_>, machine: NodeIndex) {
        let outline: &Outline = &self.model.outline;
        let (current, is_starting) = state.current_state(machine);
        let from_any = self.first_holding(state, machine, machine, transitions_in(&outline.resolved(machine).args));
        if is_starting || from_any.is_some_and(|to| to != current) {
            return;
        }
        if self.first_holding(state, machine, current, transitions_in(&outline.resolved(current).settings)).is_none() {
            self.settle_endings(state, machine, current);
        }
    }

    /// Settles what the machine looks at if `current` ends.
    pub fn settle_endings(&mut self, state: &mut RawState<'_>, machine: NodeIndex, current: NodeIndex) {
        let outline: &Outline = &self.model.outline;
        for (owner, args) in
            [(machine, &outline.resolved(machine).args), (current, &outline.resolved(current).settings)]
        {
            for transition in transitions_in(args).iter().filter(|it| it.on.is_some()) {
                self.settle(state, &keys_of(outline, owner, transition));
            }
        }
    }

    /// The target of the first transition with no `on` that holds.
    fn first_holding(
        &mut self,
        state: &mut RawState<'_>,
        machine: NodeIndex,
        owner: NodeIndex,
        transitions: &[ResolvedTransition],
    ) -> Option<NodeIndex> {
        let model: &Model = self.model;
        let outline: &Outline = &model.outline;
        transitions.iter().filter(|it| it.on.is_none()).find_map(|transition| {
            let target = outline.children(machine).find(|it| outline.position(*it) == transition.to as usize)?;
            if let Some(event) = &transition.event {
                self.settle(state, model.flow.event(event).as_slice());
                is_delivered(state, event).then_some(())?;
            }
            self.settle(state, &keys_of(outline, owner, transition));
            let read = |number: u32| Some(state.value(outline.slots(owner)[number as usize])?.into_owned());
            let environment = Environment { seconds: Some(clock_seconds(state.now())), random: None };
            let holds: bool =
                transition.condition.as_ref().is_none_or(|it| it.root.test_with(&read, &environment) == Ok(true));
            holds.then_some(target)
        })
    }
}

fn is_delivered(state: &RawState<'_>, event: &str) -> bool {
    state.events().any(|(name, held)| held.is_delivered && name == event)
}
