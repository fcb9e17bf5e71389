//! `Set`, `Clear`, `Log` and `Emit`, each of which is one effect.

use treewright_model::Value;

use crate::compile::{Assembler, Compile, Exits};
use crate::save::{Found, Persist, Restorer};
use crate::status::Failure;
use crate::trace::{NodeIndex, TraceEvent};
use crate::vm::Machine;
use crate::vm::code::{Effect, Label};
use crate::wake::Sleep;

const KEY: u32 = 0;
const VALUE: u32 = 1;
const MESSAGE: u32 = 0;
const EVENT: u32 = 0;
const PAYLOAD: u32 = 1;

pub(super) struct Command(Effect);

pub(super) const SET: Command = Command(|vm, node| vm.output(node, KEY, Some(vm.evaluate(node, VALUE)?)));
pub(super) const CLEAR: Command = Command(|vm, node| vm.output(node, KEY, None));
pub(super) const LOG: Command = Command(log);
pub(super) const EMIT: Command = Command(emit);

fn log(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    let message: Value = vm.input(node, MESSAGE)?.clone();
    vm.tracer.record(|| TraceEvent::Log { node: NodeIndex(node), message: message.to_string().into() });
    Ok(())
}

fn emit(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    let Value::Text(event) = vm.input(node, EVENT)?.clone() else { return Ok(()) };
    let payload: Option<Value> = vm.input(node, PAYLOAD).ok().cloned();
    vm.tracer.record(|| TraceEvent::Emit { node: NodeIndex(node), event: event.clone(), payload: payload.clone() });
    vm.state.cold().emitted.push((event, payload));
    Ok(())
}

impl Compile for Command {
    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        asm.attempt(self.0, node, exits.success, exits.failure)
    }
}

impl Persist for Command {
    fn restore(&self, _: &mut Restorer<'_>, _: Found<'_>) -> Option<u32> {
        None
    }
}

impl Sleep for Command {}
