//! Calling the game's callback, and what that can do about its call.

use std::ffi::{c_char, c_void};
use std::mem::{ManuallyDrop, MaybeUninit};

use bumpalo::Bump;
use treewright_host::{Call, Error, Handler, Hook, Hooks, Line, Result, Status};

use crate::context::{Context, enter};
use crate::pointers::{array, output, string, write_if_wanted};
use crate::types::*;
use crate::values::*;

/// The inputs of a node with more are in an arena.
const STACK_INPUTS: usize = 8;

// The header's numbers are the host's own.
const _: () = {
    assert!(TW_PREPARE == Hook::Prepare as u32 && TW_BEGIN == Hook::Begin as u32 && TW_TICK == Hook::Tick as u32);
    assert!(TW_HALT == Hook::Halt as u32 && TW_END == Hook::End as u32 && TW_SAVE == Hook::Save as u32);
    assert!(TW_RUN == Hook::Run as u32 && TW_RESTORE == Hook::Restore as u32 && TW_FORGET == Hook::Forget as u32);
    assert!(TW_STATE == Hooks::STATE.0 && TW_STATE_SIZE as usize == size_of::<[u64; 4]>());
};

pub(crate) struct Bridge<'a> {
    cx: &'a Context,
    callback: tw_callback,
    user: *mut c_void,
}

impl Context {
    /// `callback` must be sound to call with `user`.
    pub unsafe fn bridge(&self, callback: tw_callback, user: *mut c_void) -> Bridge<'_> {
        Bridge { cx: self, callback, user }
    }

    pub fn with_call<T>(&self, work: impl FnOnce(&mut Call<'_, '_, '_>) -> Result<T>) -> Result<T> {
        // SAFETY: it is set only while its callback runs, and an outer call is out of reach until the inner one returns.
        work(unsafe { self.call.get().as_mut() }.ok_or(Error::WrongHook("from inside a callback"))?)
    }
}

#[inline(always)]
fn inputs_on_stack(call: &Call<'_, '_, '_>, room: &mut [MaybeUninit<tw_value>]) -> Option<*const tw_value> {
    for (position, input) in room.get_mut(..call.param_count())?.iter_mut().enumerate() {
        // A plain value has nothing to drop.
        let value = ManuallyDrop::new(call.input(position));
        let Some(plain) = give_plain(value.as_ref()) else {
            drop(ManuallyDrop::into_inner(value));
            return None;
        };
        input.write(plain);
    }
    Some(room.as_ptr().cast())
}

impl Handler for Bridge<'_> {
    fn call(&self, call: &mut Call<'_, '_, '_>) -> Status {
        let mut room = [MaybeUninit::uninit(); STACK_INPUTS];
        match inputs_on_stack(call, &mut room) {
            Some(inputs) => self.call_with(call, inputs),
            None => self.call_with_arena(call),
        }
    }
}

impl Bridge<'_> {
    /// For inputs that point to something, or are too many for the stack.
    #[inline(never)]
    fn call_with_arena(&self, call: &mut Call<'_, '_, '_>) -> Status {
        let mut arena: Bump = self.cx.spare_arenas.borrow_mut().pop().unwrap_or_default();
        let inputs = arena.alloc_slice_fill_with(call.param_count(), |at| give_value(&arena, call.input(at).as_ref()));
        let status: Status = self.call_with(call, inputs.as_ptr());
        arena.reset();
        self.cx.spare_arenas.borrow_mut().push(arena);
        status
    }

    #[inline(always)]
    fn call_with(&self, call: &mut Call<'_, '_, '_>, inputs: *const tw_value) -> Status {
        let Some(callback) = self.callback else {
            return if call.hook() == Hook::Restore { Status::Running } else { call.fail("the game gave no callback") };
        };
        let record = tw_call {
            inputs,
            context: self.cx.handle,
            agent: call.agent().0,
            entity: call.entity().0,
            ticket: call.ticket().0,
            dt: call.dt(),
            seconds: call.seconds(),
            saved: call.saved().as_ptr(),
            hook: call.hook() as u32,
            node_type: call.node_type().0,
            node: call.node(),
            input_count: call.param_count() as u32,
            child_count: call.child_count() as u32,
            saved_size: call.saved().len() as u32,
            state: call.state().as_mut_ptr().cast(),
        };
        let outer = self.cx.call.replace(std::ptr::from_mut(call).cast());
        // SAFETY: as `Context::bridge` requires.
        let status: tw_status = unsafe { callback(self.user, &record) };
        self.cx.call.set(outer);
        take_status(status).unwrap_or_else(|| call.fail("its callback returned a number that is no status"))
    }
}

/// In a callback: writes the key that an output names, if it names one. A value that does not fit also fails the node.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_call_set_output(context: tw_context, position: u32, value: *const tw_value) -> tw_result {
    enter(context, |cx| cx.with_call(|call| call.set_output(position as usize, unsafe { take_value(value) }?)))
}

/// In a callback: fails the node, whatever the callback returns. Designers read `reason` under "Why?".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_call_fail(context: tw_context, reason: *const c_char) -> tw_result {
    enter(context, |cx| {
        let reason: &str = unsafe { string(reason, "reason") }?;
        cx.with_call(|call| Ok(call.fail(reason))).map(drop)
    })
}

/// In a callback: a number from 0 up to, but not including, 1. It comes from the agent's seed, so it survives a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_call_random(context: tw_context, number: *mut f64) -> tw_result {
    enter(context, |cx| {
        unsafe { output(number, "number") }?.write(cx.with_call(|call| call.random())?);
        Ok(())
    })
}

/// In a hook of a latent action: asks for one TW_TICK, in its first turn that is at least `seconds` on by the agent's
/// clock. The agent may sleep until then. A save does not hold the request, so ask again in TW_RESTORE.
#[unsafe(no_mangle)]
pub extern "C" fn tw_call_tick_after(context: tw_context, seconds: f64) -> tw_result {
    enter(context, |cx| cx.with_call(|call| call.tick_after(seconds)))
}

/// In a callback: the lines in a parameter that is marked `translate`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_call_lines(
    context: tw_context,
    position: u32,
    lines: *mut *const tw_line,
    count: *mut usize,
) -> tw_result {
    enter(context, |cx| {
        let (out, count) = unsafe { (output(lines, "lines")?, output(count, "count")?) };
        let lines: Vec<Line> = cx.with_call(|call| call.lines(position as usize))?;
        count.write(lines.len());
        out.write(cx.give("tw_call_lines", |arena| {
            let given = lines.iter().map(|line| tw_line {
                id: give_optional_string(arena, line.id()),
                text: give_string(arena, line.text()),
                saved: give_string(arena, &serde_json::json!(line).to_string()),
                values: give_record(arena, line.values().map(|(slot, value)| (slot, Some(value)))),
            });
            arena.alloc_slice_fill_iter(given).as_ptr()
        }));
        Ok(())
    })
}

/// In the tick of a decorator or composite: starts a child, or resumes it. The callback is entered again for the game's
/// nodes below. `status` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_call_tick_child(context: tw_context, child: u32, status: *mut tw_status) -> tw_result {
    enter(context, |cx| {
        let result: Status = cx.with_call(|call| call.tick_child(child as usize))?;
        unsafe { write_if_wanted(status, || give_status(result)) };
        Ok(())
    })
}

/// In the tick of a decorator or composite: halts a child if it is running. Do it before ticking one in its place.
#[unsafe(no_mangle)]
pub extern "C" fn tw_call_halt_child(context: tw_context, child: u32) -> tw_result {
    enter(context, |cx| cx.with_call(|call| call.halt_child(child as usize)))
}

/// In TW_SAVE: gives the bytes that TW_RESTORE is to get.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_call_save(context: tw_context, bytes: *const c_void, size: usize) -> tw_result {
    enter(context, |cx| cx.with_call(|call| call.set_saved(unsafe { array(bytes.cast(), size, "bytes") }?)))
}
