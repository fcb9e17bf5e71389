//! `OnEvent` and `WaitForEvent`.

use treewright_model::Value;
use treewright_model::clock::clock_seconds;
use treewright_model::expr::Environment;

use crate::compile::{Assembler, Compile, Exits, Needs};
use crate::outline::Outline;
use crate::plan::{Formula, Operand, Plan};
use crate::save::{Found, Persist, Restorer};
use crate::state::{EventQueue, State};
use crate::status::Failure;
use crate::trace::{KeyIndex, NodeIndex, Reason};
use crate::vm::Machine;
use crate::vm::code::{Label, Op};
use crate::wake::{Forecast, Sleep, steady};

const EVENT: u32 = 0;
const PAYLOAD: u32 = 1;
const LATCHED: u32 = 2;
const QUEUED: u32 = 3;

/// A node that listens, as one agent has it.
#[derive(Clone, Copy)]
struct Listener<'a> {
    plan: &'a Plan,
    state: &'a State,
    node: u32,
}

impl<'a> Listener<'a> {
    fn of(vm: &'a Machine<'_>, node: u32) -> Self {
        Self { plan: vm.plan, state: vm.state, node }
    }

    fn event(self) -> Option<u32> {
        if let Operand::Event(number) = self.plan.binding(self.node, EVENT).operand { Some(number) } else { None }
    }

    /// The queue of its event, if that has been delivered since the tree started.
    fn queue(self) -> Option<&'a EventQueue> {
        self.state.happened(self.event()?)
    }

    fn is_on(self, option: u32) -> bool {
        self.state.read(self.plan, self.plan.binding(self.node, option)).as_deref() == Some(&Value::Bool(true))
    }

    /// The `where`, which is the last parameter of both types.
    fn filter(self) -> Option<&'a Formula> {
        self.plan.formula_of(self.plan.bindings_of(self.node).last()?)
    }

    /// Whether the filter holds with `payload` in the payload's key. One that cannot be worked out does not.
    fn accepts(self, payload: &Option<Value>) -> bool {
        let Some(filter) = self.filter() else { return true };
        let key: Option<KeyIndex> = self.plan.binding(self.node, PAYLOAD).key;
        let held = key
            .zip(payload.clone())
            .and_then(|(key, value)| self.plan.outline.key(key).declaration.value_type.admit(value));
        let read = |number: u32| match filter.slots[number as usize] {
            slot if Some(slot) == key => held.clone(),
            slot => self.state.owned_value(self.plan, slot),
        };
        let environment = Environment { seconds: Some(clock_seconds(self.state.now)), random: None };
        filter.expression.root.test_with(&read, &environment) == Ok(true)
    }

    /// The event that was delivered last, if the filter accepts it.
    fn latest(self) -> Option<&'a EventQueue> {
        self.queue().filter(|queue| self.accepts(&queue.payload))
    }

    fn is_delivered(self) -> bool {
        self.queue().is_some_and(|queue| queue.delivered_in == self.state.tick && self.accepts(&queue.payload))
    }

    /// The position in the backlog of the oldest event that the filter accepts.
    fn oldest(self) -> Option<usize> {
        self.queue()?.backlog.as_ref()?.iter().position(|payload| self.accepts(payload))
    }
}

fn queue_mut<'a>(vm: &'a mut Machine<'_>, node: u32) -> Option<&'a mut EventQueue> {
    let event: u32 = Listener::of(vm, node).event()?;
    vm.state.events_mut().queue_mut(event)
}

fn write_payload(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    vm.output(node, PAYLOAD, Listener::of(vm, node).queue().and_then(|queue| queue.payload.clone()))
}

fn take_latest(vm: &mut Machine<'_>, node: u32) -> Result<bool, Failure> {
    if let Some(queue) = queue_mut(vm, node) {
        queue.take_latest();
    }
    write_payload(vm, node).map(|()| true)
}

fn take_oldest(vm: &mut Machine<'_>, node: u32) -> Result<bool, Failure> {
    let Some(position) = Listener::of(vm, node).oldest() else { return Ok(false) };
    let payload: Option<Value> = queue_mut(vm, node).and_then(|queue| queue.take(position));
    vm.output(node, PAYLOAD, payload).map(|()| true)
}

fn take_at_start(vm: &mut Machine<'_>, node: u32) -> Result<bool, Failure> {
    if Listener::of(vm, node).is_on(QUEUED) && take_oldest(vm, node)? {
        return Ok(true);
    }
    let listener = Listener::of(vm, node);
    if listener.is_on(LATCHED) && listener.latest().is_some() { take_latest(vm, node) } else { Ok(false) }
}

fn take_delivered(vm: &mut Machine<'_>, node: u32) -> Result<bool, Failure> {
    if Listener::of(vm, node).is_delivered() { take_latest(vm, node) } else { Ok(false) }
}

pub(super) struct OnEvent;

impl Compile for OnEvent {
    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let take: Label = asm.attempt(write_payload, node, exits.success, exits.failure);
        let absent: Label = asm.trace(|vm, _| vm.explain(Reason::NoEvent), node, exits.failure);
        asm.ask(|vm, node| Ok(Listener::of(vm, node).is_delivered()), node, take, absent)
    }
}

impl Persist for OnEvent {
    fn restore(&self, _: &mut Restorer<'_>, _: Found<'_>) -> Option<u32> {
        None
    }
}

impl Sleep for OnEvent {
    fn result(&self, _: &mut Forecast<'_>, _: u32) -> Option<bool> {
        Some(false)
    }
}

pub(super) struct WaitForEvent;

fn is_queued(outline: &Outline, node: NodeIndex) -> bool {
    outline.source(node).param("queued").is_some_and(|queued| queued == true)
}

impl Compile for WaitForEvent {
    fn needs(&self, outline: &Outline, node: NodeIndex) -> Needs {
        Needs { waits: true, queues_event: is_queued(outline, node), ..Needs::default() }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let take = if is_queued(&asm.plan.outline, NodeIndex(node)) { take_oldest } else { take_delivered };
        let listen: Label = asm.push(Op::Await(take), node, exits.success, exits.failure);
        asm.resume_at(node, listen);
        asm.push(Op::Await(take_at_start), node, exits.success, exits.failure)
    }
}

impl Persist for WaitForEvent {
    fn restore(&self, _: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        found.saved.map(|_| found.node)
    }

    /// It starts again, so that it does not take the event that ended the interruption.
    fn reenter(&self, _: &mut Restorer<'_>, _: Found<'_>) -> bool {
        false
    }
}

impl Sleep for WaitForEvent {
    fn as_tip(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<()> {
        let listener = Listener { plan: forecast.plan, state: forecast.state, node };
        let backlog = listener.queue().and_then(|queue| queue.backlog.as_ref()).filter(|_| listener.is_on(QUEUED));
        let is_steady = listener.filter().is_none_or(|filter| steady(filter).is_some());
        backlog.is_none_or(|backlog| backlog.is_empty() || (is_steady && listener.oldest().is_none())).then_some(())
    }
}
