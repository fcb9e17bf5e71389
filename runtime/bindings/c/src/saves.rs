//! Saves and snapshots.

use std::cell::RefMut;
use std::ffi::c_void;

use serde::Serialize;
use serde::de::DeserializeOwned;
use treewright_host::{AgentId, Entity, Error, GroupId, Result, SavedInstance, Snapshot, Table, runtime};

use crate::context::{Context, enter};
use crate::pointers::{array, bad_argument, output, write_if_wanted};
use crate::types::*;
use crate::values::{give_bytes, give_string, give_texts};

#[derive(Clone, Copy)]
enum Format {
    Json,
    Binary,
}

impl Format {
    fn of(format: i32) -> Result<Self> {
        match format {
            TW_SAVE_JSON => Ok(Self::Json),
            TW_SAVE_BINARY => Ok(Self::Binary),
            _ => Err(bad_argument("format", "is neither TW_SAVE_JSON nor TW_SAVE_BINARY")),
        }
    }

    fn encode(self, saved: &impl Serialize) -> Result<Vec<u8>> {
        match self {
            Self::Json => serde_json::to_vec(saved).map_err(damaged),
            Self::Binary => postcard::to_allocvec(saved).map_err(damaged),
        }
    }

    fn decode<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T> {
        match self {
            Self::Json => serde_json::from_slice(bytes).map_err(damaged),
            Self::Binary => postcard::from_bytes(bytes).map_err(damaged),
        }
    }
}

fn damaged(cause: impl ToString) -> Error {
    runtime::Error::DamagedSave(cause.to_string()).into()
}

unsafe fn give_save<T: Serialize>(
    cx: &Context,
    function: &'static str,
    format: i32,
    (bytes, size): (*mut *const u8, *mut usize),
    save: impl FnOnce() -> Result<T>,
) -> Result<()> {
    let (out, size) = unsafe { (output(bytes, "bytes")?, output(size, "size")?) };
    let encoded: Vec<u8> = Format::of(format)?.encode(&save()?)?;
    out.write(cx.give(function, |arena| give_bytes(arena, &encoded)));
    size.write(encoded.len());
    Ok(())
}

/// Saves an agent, with its actions' state and the answers that it has yet to see. Its group is saved separately.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_save(
    context: tw_context,
    agent: tw_agent,
    format: i32,
    callback: tw_callback,
    user: *mut c_void,
    bytes: *mut *const u8,
    size: *mut usize,
) -> tw_result {
    enter(context, |cx| unsafe {
        give_save(cx, "tw_agent_save", format, (bytes, size), || {
            cx.host.save(AgentId(agent), &cx.bridge(callback, user))
        })
    })
}

/// Makes a new agent that goes on from a save. Each of its runs gets TW_RESTORE, with a new ticket. Join its group again
/// after. `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_restore(
    context: tw_context,
    format: i32,
    bytes: *const c_void,
    size: usize,
    entity: u64,
    callback: tw_callback,
    user: *mut c_void,
    agent: *mut tw_agent,
    report: *mut tw_report,
) -> tw_result {
    enter(context, |cx| unsafe {
        let out = output(agent, "agent")?;
        let saved: SavedInstance = Format::of(format)?.decode(array(bytes.cast(), size, "bytes")?)?;
        let (AgentId(id), fit) = cx.host.restore(&saved, Entity(entity), &cx.bridge(callback, user))?;
        out.write(id);
        write_if_wanted(report, || {
            cx.give("tw_agent_restore", |arena| tw_report {
                text: give_string(arena, &fit.to_string()),
                skipped_clean_ups: give_texts(arena, &fit.skipped_clean_ups),
                is_exact: fit.is_exact().into(),
            })
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_group_save(
    context: tw_context,
    group: tw_group,
    format: i32,
    bytes: *mut *const u8,
    size: *mut usize,
) -> tw_result {
    enter(context, |cx| unsafe {
        give_save(cx, "tw_group_save", format, (bytes, size), || cx.host.group(GroupId(group)))
    })
}

/// Makes a new group from a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_group_restore(
    context: tw_context,
    format: i32,
    bytes: *const c_void,
    size: usize,
    group: *mut tw_group,
) -> tw_result {
    enter(context, |cx| {
        let (bytes, out) = unsafe { (array(bytes.cast(), size, "bytes")?, output(group, "group")?) };
        out.write(cx.host.add_group(Format::of(format)?.decode(bytes)?).0);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_snapshot_create(context: tw_context, snapshot: *mut tw_snapshot) -> tw_result {
    enter(context, |cx| {
        let out = unsafe { output(snapshot, "snapshot") }?;
        out.write(change_snapshots(cx)?.insert(Snapshot::default()));
        Ok(())
    })
}

/// Refused in a callback, since they stay borrowed while hooks run.
fn change_snapshots(cx: &Context) -> Result<RefMut<'_, Table<Snapshot>>> {
    if cx.host.is_in_callback() { Err(Error::InCallback) } else { Ok(cx.snapshots.borrow_mut()) }
}

/// Copies every agent, and their groups, over what the snapshot holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_snapshot_take(
    context: tw_context,
    snapshot: tw_snapshot,
    callback: tw_callback,
    user: *mut c_void,
) -> tw_result {
    enter(context, |cx| {
        let mut snapshots = change_snapshots(cx)?;
        let snapshot: &mut Snapshot = snapshots.get_mut(snapshot).ok_or(Error::Handle("snapshot"))?;
        cx.host.take_snapshot(snapshot, &unsafe { cx.bridge(callback, user) })
    })
}

/// Has just the snapshot's agents again, with the handles and tickets that they had. Every run gets TW_FORGET first,
/// and then those of the snapshot get TW_RESTORE. Forget the agents and tickets made since: new ones get those handles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_snapshot_roll_back(
    context: tw_context,
    snapshot: tw_snapshot,
    callback: tw_callback,
    user: *mut c_void,
) -> tw_result {
    enter(context, |cx| {
        let snapshots = change_snapshots(cx)?;
        let snapshot: &Snapshot = snapshots.get(snapshot).ok_or(Error::Handle("snapshot"))?;
        cx.host.roll_back(snapshot, &unsafe { cx.bridge(callback, user) })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_snapshot_destroy(context: tw_context, snapshot: tw_snapshot) -> tw_result {
    enter(context, |cx| change_snapshots(cx)?.remove(snapshot).map(drop).ok_or(Error::Handle("snapshot")))
}
