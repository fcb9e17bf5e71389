//! Making, ticking and ending agents, and hearing from them.

use std::ffi::{c_char, c_void};
use std::ptr::null;

use bumpalo::Bump;
use treewright_host::{AgentId, AgentInfo, Entity, Notice, NoticeKind, Status};

use crate::context::enter;
use crate::pointers::{output, string, write_if_wanted};
use crate::types::*;
use crate::values::{UNSET, give_optional_string, give_status, give_string, give_value};

/// One frame of `dt` seconds for every agent that is not paused, in order of creation. Those that only wait sleep.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_tick(context: tw_context, dt: f64, callback: tw_callback, user: *mut c_void) -> tw_result {
    enter(context, |cx| cx.host.tick(dt, &unsafe { cx.bridge(callback, user) }))
}

/// What has happened since the last call, in order. Of those that are not taken, about a million are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_take_notices(
    context: tw_context,
    notices: *mut *const tw_notice,
    count: *mut usize,
) -> tw_result {
    enter(context, |cx| {
        let (out, count) = unsafe { (output(notices, "notices")?, output(count, "count")?) };
        let mut taken: Vec<Notice> = Vec::new();
        cx.host.take_notices(&mut taken);
        out.write(cx.give("tw_take_notices", |arena| {
            arena.alloc_slice_fill_iter(taken.iter().map(|notice| give_notice(arena, notice))).as_ptr()
        }));
        count.write(taken.len());
        Ok(())
    })
}

fn give_notice(arena: &Bump, Notice { agent, entity, kind }: &Notice) -> tw_notice {
    let (agent, entity) = (agent.0, entity.0);
    let blank = tw_notice { kind: 0, status: TW_RUNNING, agent, entity, event: 0, text: null(), payload: UNSET };
    match kind {
        NoticeKind::Emitted { event, name, payload } => {
            let (text, payload) = (give_string(arena, name), give_value(arena, payload.as_ref()));
            tw_notice { kind: TW_EMITTED, event: event.0, text, payload, ..blank }
        }
        NoticeKind::Finished { status, outcome } => {
            let text: *const c_char = give_optional_string(arena, outcome.as_deref());
            tw_notice { kind: TW_FINISHED, status: give_status(*status), text, ..blank }
        }
        NoticeKind::Error(message) => tw_notice { kind: TW_LATE_ERROR, text: give_string(arena, message), ..blank },
    }
}

/// A new agent of the tree at `path`, which is compiled on first use. `entity` is the game's own number for it, and its
/// random choices follow from `seed`. One that is made during a frame has its first turn in the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_create(
    context: tw_context,
    path: *const c_char,
    entity: u64,
    seed: u64,
    agent: *mut tw_agent,
) -> tw_result {
    enter(context, |cx| {
        let (path, out) = unsafe { (string(path, "path")?, output(agent, "agent")?) };
        out.write(cx.host.create(path, Entity(entity), seed)?.0);
        Ok(())
    })
}

/// Halts an agent and removes it. From a callback, this and the next three are queued until the current turn ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_destroy(
    context: tw_context,
    agent: tw_agent,
    callback: tw_callback,
    user: *mut c_void,
) -> tw_result {
    enter(context, |cx| cx.host.destroy(AgentId(agent), &unsafe { cx.bridge(callback, user) }))
}

/// Removes an agent with no halt or clean-up, as before a saved game is loaded. Its runs get TW_FORGET.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_discard(
    context: tw_context,
    agent: tw_agent,
    callback: tw_callback,
    user: *mut c_void,
) -> tw_result {
    enter(context, |cx| cx.host.discard(AgentId(agent), &unsafe { cx.bridge(callback, user) }))
}

/// Halts whatever is running. The next tick starts at the root, with the keys as they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_halt(
    context: tw_context,
    agent: tw_agent,
    callback: tw_callback,
    user: *mut c_void,
) -> tw_result {
    enter(context, |cx| cx.host.halt(AgentId(agent), &unsafe { cx.bridge(callback, user) }))
}

/// Halts whatever is running, and has the next tick start afresh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_restart(
    context: tw_context,
    agent: tw_agent,
    callback: tw_callback,
    user: *mut c_void,
) -> tw_result {
    enter(context, |cx| cx.host.restart(AgentId(agent), &unsafe { cx.bridge(callback, user) }))
}

/// One tick for one agent, even if it is paused. `status` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_tick(
    context: tw_context,
    agent: tw_agent,
    dt: f64,
    callback: tw_callback,
    user: *mut c_void,
    status: *mut tw_status,
) -> tw_result {
    enter(context, |cx| {
        let result: Status = cx.host.tick_agent(AgentId(agent), dt, &unsafe { cx.bridge(callback, user) })?;
        unsafe { write_if_wanted(status, || give_status(result)) };
        Ok(())
    })
}

/// While an agent is paused, tw_tick passes it over and its clock stands still.
#[unsafe(no_mangle)]
pub extern "C" fn tw_agent_set_paused(context: tw_context, agent: tw_agent, is_paused: i32) -> tw_result {
    enter(context, |cx| cx.host.set_paused(AgentId(agent), is_paused != 0))
}

/// What the editor lists an agent as.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_set_name(context: tw_context, agent: tw_agent, name: *const c_char) -> tw_result {
    enter(context, |cx| cx.host.set_name(AgentId(agent), unsafe { string(name, "name") }?))
}

/// It is refused in a callback for that same agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_get_info(
    context: tw_context,
    agent: tw_agent,
    info: *mut tw_agent_info,
) -> tw_result {
    enter(context, |cx| {
        let out = unsafe { output(info, "info") }?;
        let AgentInfo { entity, status, outcome, seconds, ticks, tree } = cx.host.info(AgentId(agent))?;
        let (tree, outcome) = cx.give("tw_agent_get_info", |arena| {
            (give_string(arena, &tree), give_optional_string(arena, outcome.as_deref()))
        });
        out.write(tw_agent_info { entity: entity.0, ticks, seconds, tree, outcome, status: give_status(status) });
        Ok(())
    })
}

/// The id of the node of a call or a row, after those of the nodes that embed it: "m2d8/inner".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_node_id(
    context: tw_context,
    agent: tw_agent,
    node: u32,
    id: *mut *const c_char,
) -> tw_result {
    enter(context, |cx| {
        unsafe { output(id, "id") }?.write(cx.give_string("tw_agent_node_id", &cx.host.node_id(AgentId(agent), node)?));
        Ok(())
    })
}
