//! `Set`, `Clear`, `Log`, `Emit` and `Reset`, each of which is one effect.

use std::borrow::Cow;

use treewright_model::{BuiltIn, Value};

use crate::compile::{Assembler, Compile, Exits};
use crate::plan::{Origin, Plan};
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
const TO: u32 = 2;
const TAG: u32 = 0;

pub(super) struct Command(Effect);

pub(super) const SET: Command = Command(set);
pub(super) const CLEAR: Command = Command(|vm, node| vm.output(node, KEY, None));
pub(super) const LOG: Command = Command(log);
pub(super) const EMIT: Command = Command(emit);
pub(super) const RESET: Command = Command(reset);

fn set(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    let value: Value = vm.evaluate(node, VALUE)?;
    vm.output(node, KEY, Some(value))
}

fn reset(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    let plan: &Plan = vm.plan;
    for &tagged in plan.tagged(node, TAG) {
        if plan.step(tagged).origin == Origin::BuiltIn(BuiltIn::Resume) {
            vm.state.forget_place(plan, Some(tagged), plan.branch(tagged));
            vm.state.cold().just_reset.push(tagged);
        } else {
            *vm.state.word_mut(plan.step(tagged).memory) = 0;
        }
    }
    Ok(())
}

fn log(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    let message: Value = vm.input(node, MESSAGE)?.into_owned();
    vm.tracer.record(|| TraceEvent::Log { node: NodeIndex(node), message: message.to_string().into() });
    Ok(())
}

fn emit(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    let Value::Text(event) = vm.input(node, EVENT)?.into_owned() else { return Ok(()) };
    let payload: Option<Value> = vm.input(node, PAYLOAD).ok().map(Cow::into_owned);
    match vm.plan.choice(node, TO) {
        Some("self") => vm.state.events_mut().post(vm.plan, &event, None, payload.clone())?,
        Some("group") => {
            if let Some(membership) = vm.state.membership() {
                membership.send(event.clone(), payload.clone());
            }
        }
        _ => vm.state.cold().emitted.push((event.clone(), payload.clone())),
    }
    vm.tracer.record(|| TraceEvent::Emit { node: NodeIndex(node), event, payload });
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
