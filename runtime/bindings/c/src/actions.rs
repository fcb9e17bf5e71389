//! Reaching a run by its ticket.

use std::ffi::c_char;

use treewright_host::{Status, Ticket};

use crate::context::enter;
use crate::pointers::{bad_argument, optional_string, output};
use crate::types::*;
use crate::values::{take_status, take_value};

/// Ends a run in its node's next turn, or at once from its own hook. If it is halted first, the answer is dropped.
/// `reason` is for a failure, and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_action_finish(
    context: tw_context,
    ticket: tw_ticket,
    status: tw_status,
    reason: *const c_char,
) -> tw_result {
    enter(context, |cx| {
        let status: Status = take_status(status).ok_or_else(|| bad_argument("status", "is no status"))?;
        cx.host.finish(Ticket(ticket), status, unsafe { optional_string(reason, "reason") }?)
    })
}

/// The node writes the output in its next turn, and fails then if it does not fit the key. Call it before finishing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_action_set_output(
    context: tw_context,
    ticket: tw_ticket,
    position: u32,
    value: *const tw_value,
) -> tw_result {
    enter(context, |cx| cx.host.set_output(Ticket(ticket), position as usize, unsafe { take_value(value) }?))
}

/// The current value of a run's parameter, between its agent's turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_action_input(
    context: tw_context,
    ticket: tw_ticket,
    position: u32,
    value: *mut tw_value,
) -> tw_result {
    enter(context, |cx| {
        unsafe { output(value, "value") }?
            .write(cx.give_value("tw_action_input", cx.host.input(Ticket(ticket), position as usize)?));
        Ok(())
    })
}

/// 1 until the run is finished, ends or is halted; else 0.
#[unsafe(no_mangle)]
pub extern "C" fn tw_action_is_running(context: tw_context, ticket: tw_ticket) -> i32 {
    let mut is_running: bool = false;
    enter(context, |cx| {
        is_running = cx.host.is_running(Ticket(ticket));
        Ok(())
    });
    is_running.into()
}
