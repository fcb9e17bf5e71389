//! Seeing agents run: rows, the trace and the live link.

use std::ffi::{c_char, c_void};

use treewright_host::{AgentId, Observe, Row, RowStatus, runtime};

use crate::context::enter;
use crate::pointers::{bad_argument, output, string, write_if_wanted};
use crate::types::*;
use crate::values::give_string;

/// The port that the editor tries unless it is told another.
pub const TW_LINK_PORT: u16 = 7463;
const _: () = assert!(TW_LINK_PORT == runtime::Link::DEFAULT_PORT);

/// `what` is any of the TW_OBSERVE flags, or 0 to stop. An observed agent ticks more slowly.
#[unsafe(no_mangle)]
pub extern "C" fn tw_agent_observe(context: tw_context, agent: tw_agent, what: u32) -> tw_result {
    enter(context, |cx| {
        if what & !(TW_OBSERVE_MONITOR | TW_OBSERVE_TRACE) != 0 {
            return Err(bad_argument("what", "has an unknown flag"));
        }
        let observe = Observe { monitor: what & TW_OBSERVE_MONITOR != 0, trace: what & TW_OBSERVE_TRACE != 0 };
        cx.host.observe(AgentId(agent), observe)
    })
}

/// The agent's nodes, parents before children: all, or only the root, the running ones and their children.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_rows(
    context: tw_context,
    agent: tw_agent,
    active_only: i32,
    rows: *mut *const tw_row,
    count: *mut usize,
) -> tw_result {
    enter(context, |cx| {
        let (out, count, agent) = unsafe { (output(rows, "rows")?, output(count, "count")?, AgentId(agent)) };
        let rows: Vec<Row> = if active_only == 0 { cx.host.rows(agent) } else { cx.host.active_rows(agent) }?;
        count.write(rows.len());
        out.write(cx.give("tw_agent_rows", |arena| {
            let given = rows.iter().map(|row| tw_row {
                caption: give_string(arena, &row.caption),
                note: give_string(arena, &row.note),
                node: row.node.0,
                depth: row.depth as u32,
                status: give_row_status(row.status),
            });
            arena.alloc_slice_fill_iter(given).as_ptr()
        }));
        Ok(())
    })
}

fn give_row_status(status: RowStatus) -> i32 {
    match status {
        RowStatus::Running => TW_ROW_RUNNING,
        RowStatus::Succeeded => TW_ROW_SUCCEEDED,
        RowStatus::Failed => TW_ROW_FAILED,
        RowStatus::Halted => TW_ROW_HALTED,
        _ => TW_ROW_IDLE,
    }
}

/// What a traced agent has done since the last call, in the lines of `treewright run --json`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_take_trace(
    context: tw_context,
    agent: tw_agent,
    json_lines: *mut *const c_char,
) -> tw_result {
    enter(context, |cx| {
        unsafe { output(json_lines, "json_lines") }?
            .write(cx.give_string("tw_agent_take_trace", &cx.host.take_trace(AgentId(agent))?));
        Ok(())
    })
}

/// Lets the editor attach, as any program on the machine then may. Port 0 picks a free one. `bound_port` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_link_listen(
    context: tw_context,
    game: *const c_char,
    port: u16,
    bound_port: *mut u16,
) -> tw_result {
    enter(context, |cx| unsafe {
        let port: u16 = cx.host.listen(string(game, "game")?, port)?;
        write_if_wanted(bound_port, || port);
        Ok(())
    })
}

/// Does what the editor has asked for, and reloads the trees that it has pushed. Call it before each frame. While
/// `may_step` is 0 the editor has the game paused: hold the world still, and keep calling. With no link it is 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_link_sync(
    context: tw_context,
    callback: tw_callback,
    user: *mut c_void,
    may_step: *mut i32,
) -> tw_result {
    enter(context, |cx| {
        unsafe { output(may_step, "may_step")?.write(cx.host.sync_link(&cx.bridge(callback, user))?.into()) };
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_link_is_attached(context: tw_context, is_attached: *mut i32) -> tw_result {
    enter(context, |cx| {
        unsafe { output(is_attached, "is_attached") }?.write(cx.host.is_attached().into());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_link_close(context: tw_context) -> tw_result {
    enter(context, |cx| cx.host.close_link())
}
