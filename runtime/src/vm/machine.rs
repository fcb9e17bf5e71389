//! One agent's state and its program's plan, with the operations on them that nodes share.

use std::borrow::Cow;
use std::cell::Cell;

use treewright_model::Value;
use treewright_model::clock::clock_seconds;
use treewright_model::expr::{Environment, Expression, Fault};

use super::arguments::Arguments;
use super::tracer::{MaybeTracer, Trace};
use crate::plan::{Formula, Plan};
use crate::slot::Bits;
use crate::state::State;
use crate::status::{Failure, Status};
use crate::trace::{KeyIndex, NodeIndex, Reason, TraceEvent};

/// The part of a tick that needs nothing of the game. A `param` is a position among the parameters of a node's type,
/// and an `at` is a position among all the plan's bindings.
pub(crate) struct Machine<'t> {
    pub state: &'t mut State,
    pub plan: &'t Plan,
    pub tracer: MaybeTracer<'t>,
    /// Changes whenever a `Finally`, or a leaf that is no condition, starts, under a decorator that asks.
    pub activity: u32,
    pub ending: Option<Ending>,
}

/// The `End` node that has run in this tick.
#[derive(Clone, Copy)]
pub(crate) struct Ending {
    pub node: u32,
    pub succeeded: bool,
}

impl<'t> Machine<'t> {
    #[inline(always)]
    pub fn new(plan: &'t Plan, state: &'t mut State, tracer: Option<&'t mut dyn Trace>) -> Self {
        Self { state, plan, tracer: MaybeTracer(tracer), activity: 0, ending: None }
    }

    /// One of the words that a node has while it runs.
    #[inline]
    pub fn word(&mut self, node: u32, offset: u32) -> &mut u64 {
        self.state.word_mut(self.plan.step(node).word + offset)
    }

    #[inline]
    pub fn at(&self, node: u32, param: u32) -> u32 {
        self.plan.step(node).args.start + param
    }

    #[inline]
    pub fn input(&self, node: u32, param: u32) -> Result<Cow<'_, Value>, Failure> {
        self.arguments().get(self.at(node, param))
    }

    #[inline]
    pub fn number(&self, node: u32, param: u32) -> Result<f64, Failure> {
        if let Some(number) = self.state.read_number(self.plan, self.plan.binding(node, param)) {
            return Ok(number);
        }
        self.input(node, param)?.as_number().ok_or_else(|| self.arguments().unusable(self.at(node, param)))
    }

    /// A key can hold a negative count, which counts as none.
    pub fn count(&self, node: u32, param: u32) -> Result<u64, Failure> {
        let count = self.input(node, param)?.as_whole_number();
        Ok(u64::try_from(count.ok_or_else(|| self.arguments().unusable(self.at(node, param)))?).unwrap_or(0))
    }

    pub fn output(&mut self, node: u32, param: u32, value: Option<Value>) -> Result<(), Failure> {
        self.write_output(node, self.at(node, param), value)
    }

    pub fn evaluate(&mut self, node: u32, param: u32) -> Result<Value, Failure> {
        self.compute(self.plan.formula(node, param))
    }

    pub fn compute(&mut self, formula: &Formula) -> Result<Value, Failure> {
        match formula.kernel.as_ref().and_then(|kernel| kernel.evaluate(self.state.inputs())) {
            Some(value) => Ok(value),
            None => self.work_out(&formula.expression, &formula.slots),
        }
    }

    /// `slots` has the slot of each key number in the expression.
    pub fn work_out(&mut self, expression: &Expression, slots: &[KeyIndex]) -> Result<Value, Failure> {
        let generator = Cell::new(self.state.random);
        let random = || {
            let mut next = generator.get();
            let fraction: f64 = next.fraction();
            generator.set(next);
            fraction
        };
        let environment = Environment { seconds: Some(clock_seconds(self.state.now)), random: Some(&random) };
        let read = |number: u32| self.state.owned_value(self.plan, slots[number as usize]);
        let value = expression.root.evaluate_with(&read, &environment);
        self.state.random = generator.get();
        value.map_err(|fault| self.failure_of(fault, expression, slots))
    }

    pub fn test(&mut self, node: u32, param: u32) -> Result<bool, Failure> {
        self.verdict(self.plan.formula(node, param))
    }

    /// A condition's value.
    #[inline(always)]
    pub fn verdict(&mut self, formula: &Formula) -> Result<bool, Failure> {
        match formula.kernel.as_ref().and_then(|kernel| kernel.test(self.state.inputs())) {
            Some(verdict) => Ok(verdict),
            None => self.cached_verdict(formula),
        }
    }

    /// A condition that has a cache is worked out again only if one of its keys has changed since the last time.
    fn cached_verdict(&mut self, formula: &Formula) -> Result<bool, Failure> {
        let Formula { expression, slots, cache, .. } = formula;
        let work_out = |vm: &mut Self| match vm.work_out(expression, slots)? {
            Value::Bool(verdict) => Ok(verdict),
            _ => Err(vm.failure_of(Fault::WrongType, expression, slots)),
        };
        let Some(cache) = *cache else { return work_out(self) };
        // The cache holds the verdict in its lowest bit, under the first revision that it has not seen.
        let (cached, revision) = (self.state.word(cache), self.state.word(self.plan.revision));
        let unseen: u64 = cached >> 1;
        let stamp = |number: &u32| self.plan.slot(slots[*number as usize]).stamp;
        let is_seen = |number: &u32| stamp(number).is_some_and(|stamp| self.state.word(stamp) < unseen);
        let is_current = revision < unseen || (unseen > 0 && expression.keys.iter().all(is_seen));
        let verdict: bool = if is_current { cached & 1 == 1 } else { work_out(self)? };
        *self.state.word_mut(cache) = (revision + 1) << 1 | u64::from(verdict);
        Ok(verdict)
    }

    fn failure_of(&self, fault: Fault, expression: &Expression, slots: &[KeyIndex]) -> Failure {
        let slot = |number: &u32| slots[*number as usize];
        match fault {
            Fault::Unset(number) => Failure::unset(slot(&number)),
            Fault::WrongType => self.arguments().unusable_keys(expression.keys.iter().map(slot)),
            Fault::NoItem { index, count } => Fault::no_item_reason(index, count).into(),
            Fault::Other(cause) => cause.into(),
        }
    }

    #[inline(always)]
    pub fn arguments(&self) -> Arguments<'_> {
        Arguments { plan: self.plan, state: self.state, is_traced: self.tracer.is_on() }
    }

    pub fn output_key(&self, at: u32) -> Option<KeyIndex> {
        self.plan.bindings.get(at as usize)?.key
    }

    pub fn write_output(&mut self, node: u32, at: u32, value: Option<Value>) -> Result<(), Failure> {
        self.output_key(at).map_or(Ok(()), |key| self.write_checked(node, key, value))
    }

    /// Fails if the value does not fit the key.
    pub fn write_checked(&mut self, node: u32, key: KeyIndex, value: Option<Value>) -> Result<(), Failure> {
        if let Some(changes) =
            value.as_ref().and_then(Bits::of).and_then(|bits| self.state.write_plain(self.plan, key, bits))
        {
            if changes {
                self.trace_write(Some(NodeIndex(node)), key);
            }
            return Ok(());
        }
        let slot = self.plan.outline.key(key);
        let misfit = || format!("'{}' can only hold {}", slot.name, slot.declaration.value_type.in_words());
        let admitted = value.map(|value| slot.declaration.value_type.admit(value).ok_or_else(misfit)).transpose()?;
        self.write(node, key, admitted);
        Ok(())
    }

    pub fn write(&mut self, node: u32, key: KeyIndex, value: Option<Value>) {
        if self.state.write(self.plan, key, value) {
            self.trace_write(Some(NodeIndex(node)), key);
        }
    }

    /// Gives a key its default again.
    pub fn reset_key(&mut self, node: Option<NodeIndex>, key: KeyIndex) {
        if self.state.reset(self.plan, key) {
            self.trace_write(node, key);
        }
    }

    fn trace_write(&mut self, node: Option<NodeIndex>, key: KeyIndex) {
        self.tracer.record(|| TraceEvent::Write { node, key, value: self.state.owned_value(self.plan, key) });
    }

    /// Takes in what the group and the game have done since the last tick.
    #[inline(never)]
    pub fn sync_inputs(&mut self) {
        self.copy_group(true);
        let (tick, tracer) = (self.state.tick, &mut self.tracer);
        let cold = self.state.cold();
        cold.emitted.clear();
        cold.just_reset.clear();
        if let Some(events) = &mut cold.events {
            events.deliver(tick, |queue| {
                tracer.record(|| TraceEvent::Deliver { event: queue.name.clone(), payload: queue.payload.clone() });
            });
        }
        let is_due = cold.membership.is_some() || cold.events.as_ref().is_some_and(|events| events.has_waiting());
        self.state.needs_sync = is_due.into();
    }

    /// What is copied between ticks with no observer is reported in the next tick.
    pub fn sync_group(&mut self) {
        self.copy_group(self.tracer.is_on());
    }

    fn copy_group(&mut self, is_reported: bool) {
        self.state.collect_group_events(self.plan);
        let (plan, tracer) = (self.plan, &mut self.tracer);
        let mut report = |key: KeyIndex, state: &State| {
            tracer.record(|| TraceEvent::Write { node: None, key, value: state.owned_value(plan, key) });
        };
        self.state.sync_group(plan, is_reported.then_some(&mut report));
    }

    /// The effect that gives the reason for the failure that follows.
    pub fn explain(&mut self, reason: Reason) -> Result<(), Failure> {
        self.tracer.set_reason(|| reason);
        Ok(())
    }

    #[inline(always)]
    pub fn fail(&mut self, failure: Failure) -> Status {
        #[cold]
        #[inline(never)]
        fn explain(mut tracer: MaybeTracer<'_>, failure: Failure) {
            tracer.set_reason(|| failure.into_reason());
        }
        explain(MaybeTracer(self.tracer.reborrow()), failure);
        Status::Failure
    }
}
