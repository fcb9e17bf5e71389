//! Keys, events and groups.

use std::ffi::c_char;

use treewright_host::{AgentId, Entity, Error, EventId, GroupId, Host, KeyId, PlainKeys, Result, Value};

use crate::context::enter;
use crate::pointers::{array, output, string};
use crate::types::*;
use crate::values::{give_record, take_value};

/// Any name has a handle. Whether a tree has that key is found when it is used. "m2d8/speed" is in an embedded tree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_find_key(context: tw_context, name: *const c_char, key: *mut tw_key) -> tw_result {
    enter(context, |cx| {
        unsafe { output(key, "key")?.write(cx.host.key(string(name, "name")?).0) };
        Ok(())
    })
}

/// Any name has a handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_find_event(context: tw_context, name: *const c_char, event: *mut tw_event) -> tw_result {
    enter(context, |cx| {
        unsafe { output(event, "event")?.write(cx.host.event(string(name, "name")?).0) };
        Ok(())
    })
}

#[inline(always)]
fn set_plain(keys: &mut PlainKeys<'_>, key: KeyId, value: &tw_value) -> bool {
    match value.kind {
        TW_FLOAT => keys.set(key, &value.x),
        TW_VEC2 => keys.set(key, &[value.x, value.y]),
        TW_VEC3 => keys.set(key, &[value.x, value.y, value.z]),
        TW_BOOL => keys.set(key, &(value.integer != 0)),
        TW_INT => keys.set(key, &value.integer),
        TW_ENTITY => keys.set(key, &Entity(value.integer as u64)),
        _ => false,
    }
}

#[inline(never)]
unsafe fn set_any(host: &Host, agent: AgentId, key: KeyId, value: *const tw_value) -> Result<()> {
    host.set(agent, key, unsafe { take_value(value) }?)
}

/// A null `value` unsets the key. From a callback for that same agent, it is queued until the turn ends, and so are
/// posting, joining and leaving.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_set(
    context: tw_context,
    agent: tw_agent,
    key: tw_key,
    value: *const tw_value,
) -> tw_result {
    let (agent, key) = (AgentId(agent), KeyId(key));
    enter(context, |cx| {
        let is_done: bool = cx.host.with_plain_keys(
            agent,
            #[inline(always)]
            |keys| match unsafe { value.as_ref() } {
                Some(value) => set_plain(keys, key, value),
                None => false,
            },
        );
        if is_done { Ok(()) } else { unsafe { set_any(&cx.host, agent, key, value) } }
    })
}

/// Sets keys in order, in one call. One that fails does not stop the rest, and the first error is given. It is quickest
/// when an agent's writes are neighbours.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_set_many(context: tw_context, writes: *const tw_write, count: usize) -> tw_result {
    enter(context, |cx| {
        let mut first_error: Option<Error> = None;
        let mut rest: &[tw_write] = unsafe { array(writes, count, "writes") }?;
        while let Some(first) = rest.first() {
            // An agent is found once for a run of writes to it.
            let agent = AgentId(first.agent);
            let done: usize = cx.host.with_plain_keys(agent, |keys| {
                let run = rest.iter().take_while(|write| write.agent == first.agent);
                run.take_while(|write| set_plain(keys, KeyId(write.key), &write.value)).count()
            });
            if done == 0
                && let Err(error) = unsafe { set_any(&cx.host, agent, KeyId(first.key), &first.value) }
            {
                first_error.get_or_insert(error);
            }
            rest = &rest[done.max(1)..];
        }
        first_error.map_or(Ok(()), Err)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_get(
    context: tw_context,
    agent: tw_agent,
    key: tw_key,
    value: *mut tw_value,
) -> tw_result {
    enter(context, |cx| {
        let out = unsafe { output(value, "value") }?;
        let value: Option<Value> = match cx.host.get(AgentId(agent), KeyId(key)) {
            Err(Error::InCallback) => cx.with_call(|call| call.key(KeyId(key)))?,
            found => found?,
        };
        out.write(cx.give_value("tw_agent_get", value));
        Ok(())
    })
}

/// A record of every key, in which one with no value is unset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_keys(context: tw_context, agent: tw_agent, record: *mut tw_value) -> tw_result {
    enter(context, |cx| {
        let (out, keys) = (unsafe { output(record, "record") }?, cx.host.keys(AgentId(agent))?);
        out.write(cx.give("tw_agent_keys", |arena| {
            give_record(arena, keys.iter().map(|(name, value)| (&**name, value.as_ref())))
        }));
        Ok(())
    })
}

/// Posts an event for the next tick, unless it is neither declared nor listened for. `payload` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_post(
    context: tw_context,
    agent: tw_agent,
    event: tw_event,
    payload: *const tw_value,
) -> tw_result {
    enter(context, |cx| cx.host.post(AgentId(agent), EventId(event), unsafe { take_value(payload) }?))
}

/// Posts an event of any name. `payload` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_agent_post_named(
    context: tw_context,
    agent: tw_agent,
    name: *const c_char,
    payload: *const tw_value,
) -> tw_result {
    enter(context, |cx| unsafe { cx.host.post_named(AgentId(agent), string(name, "name")?, take_value(payload)?) })
}

/// Shares the agent's keys of `group` scope with the group, in place of any earlier one. The group's values win.
#[unsafe(no_mangle)]
pub extern "C" fn tw_agent_join(context: tw_context, agent: tw_agent, group: tw_group) -> tw_result {
    enter(context, |cx| cx.host.join(AgentId(agent), GroupId(group)))
}

/// The agent keeps the group's current values as its own.
#[unsafe(no_mangle)]
pub extern "C" fn tw_agent_leave(context: tw_context, agent: tw_agent) -> tw_result {
    enter(context, |cx| cx.host.leave(AgentId(agent)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_group_create(context: tw_context, group: *mut tw_group) -> tw_result {
    enter(context, |cx| {
        unsafe { output(group, "group") }?.write(cx.host.create_group().0);
        Ok(())
    })
}

/// Ends the handle. The members go on sharing their keys until they leave.
#[unsafe(no_mangle)]
pub extern "C" fn tw_group_destroy(context: tw_context, group: tw_group) -> tw_result {
    enter(context, |cx| cx.host.destroy_group(GroupId(group)))
}

/// Sets a key, even before any member declares it. A null `value` unsets it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_group_set(
    context: tw_context,
    group: tw_group,
    key: tw_key,
    value: *const tw_value,
) -> tw_result {
    enter(context, |cx| {
        Ok(cx.host.group(GroupId(group))?.set(&cx.host.key_name(KeyId(key))?, unsafe { take_value(value) }?)?)
    })
}

/// A key that the group lacks is unset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_group_get(
    context: tw_context,
    group: tw_group,
    key: tw_key,
    value: *mut tw_value,
) -> tw_result {
    enter(context, |cx| {
        let out = unsafe { output(value, "value") }?;
        out.write(cx.give_value("tw_group_get", cx.host.group(GroupId(group))?.get(&cx.host.key_name(KeyId(key))?)));
        Ok(())
    })
}

/// Forgets a key and its type. It is refused while any agent or snapshot shares the key.
#[unsafe(no_mangle)]
pub extern "C" fn tw_group_remove(context: tw_context, group: tw_group, key: tw_key) -> tw_result {
    enter(context, |cx| Ok(cx.host.group(GroupId(group))?.remove(&cx.host.key_name(KeyId(key))?)?))
}
