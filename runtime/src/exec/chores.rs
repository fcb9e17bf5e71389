//! The small steps that built-in nodes are made of. Each answers yes or no.

use std::sync::Arc;

use treewright_model::Value;
use treewright_model::clock::{clock_seconds, clock_units};
use treewright_model::expr::Fault;

use super::Context;
use crate::program::code::{Chore, Instruction};
use crate::program::{Behaviour, Formula, Step};
use crate::registry::{Failure, Game, Status};
use crate::state::State;
use crate::trace::{KeyIndex, NodeIndex, Reason, TraceEvent};

impl<G: Game> Context<'_, '_, G> {
    /// A step that cannot be done, for want of a value say, answers no and gives its reason.
    #[inline(never)]
    pub(super) fn chore(&mut self, chore: Chore, instruction: &Instruction) -> bool {
        self.try_chore(chore, instruction).unwrap_or_else(|failure| self.failed(failure) == Status::Success)
    }

    #[inline]
    fn try_chore(&mut self, chore: Chore, instruction: &Instruction) -> Result<bool, Failure> {
        let Instruction { node, args, .. } = *instruction;
        let (index, step): (NodeIndex, &Step) = (NodeIndex(node), self.plan.step(node));
        let (rounds_left, round_tick): (u32, u32) = (step.word + Step::ROUNDS_LEFT, step.word + Step::ROUND_TICK);
        match chore {
            Chore::Test => return Ok(self.test(step)? || self.tracer.explain(|| Reason::ConditionFalse)),
            Chore::IsDue => return Ok(self.state.now >= self.state.word(step.word)),
            Chore::IsCool => return self.is_cool(step),
            Chore::Remembers(result) => return Ok(self.state.remembered_result(step) == Some(result)),
            Chore::Chance => return Ok(self.number(args)? > self.random() || self.tracer.explain(|| Reason::Unlucky)),
            Chore::HasRounds => return Ok(self.state.word(rounds_left) > 0),
            Chore::RoundBeganThisTick => return Ok(self.state.word(round_tick) == self.state.tick),
            Chore::EndRound => {
                *self.state.word_mut(rounds_left) -= 1;
                return Ok(self.state.word(rounds_left) > 0);
            }
            Chore::IsDelivered => {
                return Ok(self.state.happened(step.detail).is_some_and(|event| event.delivered_in == self.state.tick));
            }
            Chore::IsLatched => {
                return Ok(
                    self.argument(args + 2) == Ok(&Value::Bool(true)) && self.state.happened(step.detail).is_some()
                );
            }
            Chore::Begin => {
                let begin = self.leaves[step.detail as usize].begin.as_ref();
                return Ok(begin.is_none_or(|begin| self.call(begin, instruction) == Status::Success));
            }
            Chore::TraceStart => self.tracer.record(|| TraceEvent::Start { node: index }),
            Chore::TraceBegin => self.tracer.record(|| TraceEvent::Begin { node: index }),
            Chore::TraceCall => self.trace_call(index),
            Chore::TraceEnd(succeeded) => self.tracer.end(index, succeeded),
            Chore::Explain => drop(self.tracer.explain(|| standing_reason(step.behaviour))),
            Chore::RequireInputs => self.require_inputs(step)?,
            Chore::ResetState => self.reset_state(node, step),
            Chore::ResetKeys => self.reset_keys(node),
            Chore::Set => self.set_key(node, step)?,
            Chore::Clear => self.write_output(node, args, None)?,
            Chore::Log => self.log(index, args)?,
            Chore::Emit => self.emit(index, args),
            Chore::SetDeadline => self.set_deadline(step)?,
            Chore::StartCooling => self.state.remember_success_time(step, self.state.now),
            Chore::Remember(result) => self.state.remember_result(step, result),
            Chore::LoadRounds => *self.state.word_mut(rounds_left) = self.count(args)?,
            Chore::LoadList => self.load_list(step)?,
            Chore::TakeItem => self.take_item(node, step)?,
            Chore::StampRound => *self.state.word_mut(round_tick) = self.state.tick,
            Chore::Shuffle => self.shuffle(node, step),
            Chore::StartFork => self.start_fork(instruction)?,
            Chore::TakePayload => {
                let payload: Option<Value> = self.state.happened(step.detail).and_then(|event| event.payload.clone());
                self.write_output(node, args + 1, payload)?;
            }
        }
        Ok(true)
    }

    #[inline(never)]
    pub(super) fn await_condition(&mut self, node: u32) -> Status {
        match self.test(self.plan.step(node)) {
            Ok(true) => Status::Success,
            Ok(false) => Status::Running,
            Err(failure) => self.failed(failure),
        }
    }

    /// A condition's verdict. It is worked out again only if one of its keys has changed since the last time.
    fn test(&mut self, step: &Step) -> Result<bool, Failure> {
        let formula: &Formula = &self.plan.formulas[step.detail as usize];
        // The cache holds the verdict in its lowest bit, under the first revision that it has not seen.
        let cache: u64 = self.state.word(formula.cache);
        let unseen: u64 = cache >> 1;
        let is_seen = |number: &u32| self.state.slots[formula.slots[*number as usize].0 as usize].changed < unseen;
        let verdict: bool =
            if self.state.revision < unseen || (unseen > 0 && formula.expression.keys.iter().all(is_seen)) {
                cache & 1 == 1
            } else {
                formula.expression.test(&self.state.reader(formula)).map_err(|fault| self.failure_of(fault, formula))?
            };
        *self.state.word_mut(formula.cache) = (self.state.revision + 1) << 1 | u64::from(verdict);
        Ok(verdict)
    }

    fn failure_of(&self, fault: Fault, formula: &Formula) -> Failure {
        let slot = |number: &u32| formula.slots[*number as usize];
        match fault {
            Fault::Unset(number) => Failure::unset(slot(&number)),
            Fault::WrongType => self.unusable_keys(formula.expression.keys.iter().map(slot)),
            Fault::Other(cause) => cause.into(),
        }
    }

    fn number(&self, at: u32) -> Result<f64, Failure> {
        self.argument(at)?.as_number().ok_or_else(|| self.unusable_argument(at))
    }

    /// A key can hold a negative count, which counts as none.
    pub(super) fn count(&self, at: u32) -> Result<u64, Failure> {
        let count: i64 = self.argument(at)?.as_whole_number().ok_or_else(|| self.unusable_argument(at))?;
        Ok(u64::try_from(count).unwrap_or(0))
    }

    fn require_inputs(&self, step: &Step) -> Result<(), Failure> {
        let mut required = step.args.clone().filter(|at| self.plan.bindings[*at as usize].required);
        required.try_for_each(|at| self.argument(at).map(drop))
    }

    fn trace_call(&mut self, node: NodeIndex) {
        let params = self.plan.outline.node_type(node).params.iter().zip(self.plan.bindings_of(node.0));
        let inputs = params.filter(|((_, spec), _)| !spec.output);
        let inputs =
            inputs.filter_map(|((name, _), binding)| Some((name.as_str().into(), self.state.read(binding)?.clone())));
        self.tracer.record(|| TraceEvent::Call { node, inputs: inputs.collect() });
    }

    fn reset_state(&mut self, node: u32, step: &Step) {
        match self.state.cell(self.plan, node) {
            Some(cell) => cell.reset(),
            empty => *empty = self.leaves[step.detail as usize].state.map(|state| (state.create)()),
        }
    }

    fn reset_keys(&mut self, node: u32) {
        let outline = &self.plan.outline;
        for key in &outline.embedding_of(NodeIndex(node + 1)).own {
            self.reset_key(Some(NodeIndex(node)), *key);
        }
    }

    fn set_key(&mut self, node: u32, step: &Step) -> Result<(), Failure> {
        let formula: &Formula = &self.plan.formulas[step.detail as usize];
        let value: Result<Value, Fault> = formula.expression.evaluate(&self.state.reader(formula));
        self.write_output(node, step.args.start, Some(value.map_err(|fault| self.failure_of(fault, formula))?))
    }

    fn log(&mut self, node: NodeIndex, args: u32) -> Result<(), Failure> {
        let message: Value = self.argument(args)?.clone();
        self.tracer.record(|| TraceEvent::Log { node, message: message.to_string().into() });
        Ok(())
    }

    fn emit(&mut self, node: NodeIndex, args: u32) {
        let Ok(Value::Text(event)) = self.argument(args) else { return };
        let (event, payload): (Arc<str>, Option<Value>) = (event.clone(), self.argument(args + 1).ok().cloned());
        self.tracer.record(|| TraceEvent::Emit { node, event: event.clone(), payload: payload.clone() });
        self.state.cold().emitted.push((event, payload));
    }

    fn set_deadline(&mut self, step: &Step) -> Result<(), Failure> {
        let mut seconds: f64 = self.number(step.args.start)?;
        if step.behaviour == Behaviour::RandomWait {
            seconds += (self.number(step.args.start + 1)? - seconds) * self.random();
        }
        *self.state.word_mut(step.word) = self.state.now.saturating_add(clock_units(seconds));
        Ok(())
    }

    fn is_cool(&mut self, step: &Step) -> Result<bool, Failure> {
        let ready: u64 = self.state.cool_at(step, self.number(step.args.start)?);
        let now: u64 = self.state.now;
        Ok(now >= ready || self.tracer.explain(|| Reason::CoolingDown(clock_seconds(ready - now))))
    }

    fn load_list(&mut self, step: &Step) -> Result<(), Failure> {
        let Value::List(items) = self.argument(step.args.start)? else {
            return Err(self.unusable_argument(step.args.start));
        };
        let items: Arc<[Value]> = items.clone();
        *self.state.word_mut(step.word + Step::ROUNDS_LEFT) = items.len() as u64;
        self.state.slots[step.detail as usize].value = Some(Value::List(items));
        Ok(())
    }

    fn take_item(&mut self, node: u32, step: &Step) -> Result<(), Failure> {
        let Some(Value::List(items)) = self.state.value(KeyIndex(step.detail)) else {
            return Err("its list was lost".into());
        };
        let item: Value = items[items.len() - self.state.word(step.word + Step::ROUNDS_LEFT) as usize].clone();
        self.write_output(node, step.args.start + 1, Some(item))
    }

    /// Each word of the order holds a child under its finishing time, so sorting the words sorts the children.
    fn shuffle(&mut self, node: u32, step: &Step) {
        for (word, child) in step.order().zip(self.plan.children(node)) {
            let weight: f64 = self.plan.outline.source(NodeIndex(*child)).weight.unwrap_or(1.0);
            self.state.words[word] =
                u64::from(self.state.random.finishing_time(weight).to_bits()) << 32 | u64::from(*child);
        }
        self.state.words[step.order()].sort_unstable();
        *self.state.word_mut(step.word) = 0;
    }
}

/// What `Once` and `Cooldown` keep in their lasting word, where 0 is nothing yet.
impl State {
    pub(crate) fn remembered_result(&self, once: &Step) -> Option<bool> {
        self.word(once.detail).checked_sub(1).map(|result| result == 1)
    }

    pub(crate) fn remember_result(&mut self, once: &Step, succeeded: bool) {
        *self.word_mut(once.detail) = 1 + u64::from(succeeded);
    }

    pub(crate) fn success_time(&self, cooldown: &Step) -> Option<u64> {
        self.word(cooldown.detail).checked_sub(1)
    }

    pub(crate) fn remember_success_time(&mut self, cooldown: &Step, time: u64) {
        *self.word_mut(cooldown.detail) = time.saturating_add(1);
    }

    pub(super) fn cool_at(&self, cooldown: &Step, seconds: f64) -> u64 {
        self.success_time(cooldown).map_or(0, |time| time.saturating_add(clock_units(seconds)))
    }
}

fn standing_reason(behaviour: Behaviour) -> Reason {
    match behaviour {
        Behaviour::Timeout => Reason::TimedOut,
        Behaviour::Once => Reason::FailedBefore,
        _ => Reason::NoEvent,
    }
}
