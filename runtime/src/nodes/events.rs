//! `OnEvent` and `WaitForEvent`.

use treewright_model::Value;

use crate::compile::{Assembler, Compile, Exits, Needs};
use crate::outline::Outline;
use crate::plan::Operand;
use crate::save::{Found, Persist, Restorer};
use crate::state::EventQueue;
use crate::status::Failure;
use crate::trace::{NodeIndex, Reason};
use crate::vm::Machine;
use crate::vm::code::Label;
use crate::wake::{Forecast, Sleep};

const EVENT: u32 = 0;
const PAYLOAD: u32 = 1;
const LATCHED: u32 = 2;

/// The queue of the node's event, if that has been delivered since the tree started.
fn happened<'a>(vm: &'a Machine<'_>, node: u32) -> Option<&'a EventQueue> {
    let Operand::Event(number) = vm.plan.binding(node, EVENT).operand else { return None };
    vm.state.happened(number)
}

fn is_delivered(vm: &mut Machine<'_>, node: u32) -> Result<bool, Failure> {
    Ok(happened(vm, node).is_some_and(|event| event.delivered_in == vm.state.tick))
}

fn is_latched(vm: &mut Machine<'_>, node: u32) -> Result<bool, Failure> {
    Ok(vm.input(node, LATCHED) == Ok(&Value::Bool(true)) && happened(vm, node).is_some())
}

fn take_payload(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    vm.output(node, PAYLOAD, happened(vm, node).and_then(|event| event.payload.clone()))
}

pub(super) struct OnEvent;

impl Compile for OnEvent {
    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let take: Label = asm.attempt(take_payload, node, exits.success, exits.failure);
        let absent: Label = asm.trace(|vm, _| vm.explain(Reason::NoEvent), node, exits.failure);
        asm.ask(is_delivered, node, take, absent)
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

impl Compile for WaitForEvent {
    fn needs(&self, _: &Outline, _: NodeIndex) -> Needs {
        Needs { waits: true, ..Needs::default() }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let take: Label = asm.attempt(take_payload, node, exits.success, exits.failure);
        let suspend: Label = asm.suspend(node);
        let listen: Label = asm.ask(is_delivered, node, take, suspend);
        asm.resume_at(node, listen);
        asm.ask(is_latched, node, take, suspend)
    }
}

impl Persist for WaitForEvent {
    fn restore(&self, _: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        found.saved.map(|_| found.node)
    }
}

impl Sleep for WaitForEvent {
    fn as_tip(&self, _: &mut Forecast<'_>, _: u32) -> Option<()> {
        Some(())
    }
}
