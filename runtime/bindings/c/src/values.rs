//! Values and statuses, to and from the header's forms.

use std::ffi::c_char;
use std::ptr::null;
use std::sync::Arc;

use bumpalo::Bump;
use treewright_host::{Color, Entity, Error, Result, Status, Value};

use crate::pointers::{array, bad_argument, utf8};
use crate::types::*;

/// These also stop a list that holds itself.
const MAX_DEPTH: usize = 32;
const MAX_PARTS: usize = 1_000_000;

pub(crate) const UNSET: tw_value =
    tw_value { kind: TW_UNSET, count: 0, integer: 0, x: 0.0, y: 0.0, z: 0.0, text: null(), items: null() };

#[inline]
pub(crate) fn give_status(status: Status) -> tw_status {
    match status {
        Status::Failure => TW_FAILURE,
        Status::Success => TW_SUCCESS,
        Status::Running => TW_RUNNING,
    }
}

#[inline]
pub(crate) fn take_status(status: tw_status) -> Option<Status> {
    [Status::Failure, Status::Success, Status::Running].get(status as usize).copied()
}

/// Copies bytes, and ends them with a 0.
pub(crate) fn give_bytes(arena: &Bump, bytes: &[u8]) -> *const u8 {
    let copy: &mut [u8] = arena.alloc_slice_fill_copy(bytes.len() + 1, 0);
    copy[..bytes.len()].copy_from_slice(bytes);
    copy.as_ptr()
}

pub(crate) fn give_string(arena: &Bump, text: &str) -> *const c_char {
    give_bytes(arena, text.as_bytes()).cast()
}

pub(crate) fn give_optional_string(arena: &Bump, text: Option<&str>) -> *const c_char {
    text.map_or(null(), |text| give_string(arena, text))
}

/// `None` for a value that points to something.
#[inline(always)]
pub(crate) fn give_plain(value: Option<&Value>) -> Option<tw_value> {
    let Some(value) = value else { return Some(UNSET) };
    Some(match *value {
        Value::Bool(flag) => tw_value { kind: TW_BOOL, integer: flag.into(), ..UNSET },
        Value::Int(integer) => tw_value { kind: TW_INT, integer, ..UNSET },
        Value::Float(x) => tw_value { kind: TW_FLOAT, x, ..UNSET },
        Value::Vec2([x, y]) => tw_value { kind: TW_VEC2, x, y, ..UNSET },
        Value::Vec3([x, y, z]) => tw_value { kind: TW_VEC3, x, y, z, ..UNSET },
        Value::Entity(Entity(bits)) => tw_value { kind: TW_ENTITY, integer: bits as i64, ..UNSET },
        Value::Color(Color(bytes)) => tw_value { kind: TW_COLOR, integer: u32::from_be_bytes(bytes).into(), ..UNSET },
        _ => return None,
    })
}

#[inline(never)]
pub(crate) fn give_value(arena: &Bump, value: Option<&Value>) -> tw_value {
    match value {
        Some(Value::Text(text)) => give_text(arena, text),
        Some(Value::List(items)) => give_list(arena, items.iter().map(|item| give_value(arena, Some(item)))),
        Some(Value::Record(fields)) => give_record(arena, fields.iter().map(|(name, value)| (&**name, Some(value)))),
        plain => give_plain(plain).unwrap_or(UNSET),
    }
}

fn give_text(arena: &Bump, text: &str) -> tw_value {
    tw_value { kind: TW_TEXT, count: text.len() as u32, text: give_string(arena, text), ..UNSET }
}

fn give_list(arena: &Bump, items: impl ExactSizeIterator<Item = tw_value>) -> tw_value {
    let items: &[tw_value] = arena.alloc_slice_fill_iter(items);
    tw_value { kind: TW_LIST, count: items.len() as u32, items: items.as_ptr(), ..UNSET }
}

pub(crate) fn give_texts(arena: &Bump, texts: &[String]) -> tw_value {
    give_list(arena, texts.iter().map(|text| give_text(arena, text)))
}

pub(crate) fn give_record<'a>(
    arena: &Bump,
    fields: impl ExactSizeIterator<Item = (&'a str, Option<&'a Value>)>,
) -> tw_value {
    let pairs = fields.map(|(name, value)| [give_text(arena, name), give_value(arena, value)]);
    let pairs: &[[tw_value; 2]] = arena.alloc_slice_fill_iter(pairs);
    tw_value { kind: TW_RECORD, count: pairs.len() as u32, items: pairs.as_ptr().cast(), ..UNSET }
}

/// Null is unset.
pub(crate) unsafe fn take_value(value: *const tw_value) -> Result<Option<Value>> {
    match unsafe { value.as_ref() } {
        None | Some(tw_value { kind: TW_UNSET, .. }) => Ok(None),
        Some(value) => unsafe { take_part(value, 0, &mut { MAX_PARTS }) }.map(Some),
    }
}

unsafe fn take_part(value: &tw_value, depth: usize, parts_left: &mut usize) -> Result<Value> {
    let tw_value { kind, count, integer, x, y, z, items, .. } = *value;
    if matches!(kind, TW_LIST | TW_RECORD) {
        let too_large = || bad_argument("value", &format!("has more than {MAX_PARTS} parts or {MAX_DEPTH} levels"));
        *parts_left = parts_left.checked_sub(count as usize).filter(|_| depth < MAX_DEPTH).ok_or_else(too_large)?;
    }
    let mut take_inner = |inner: &tw_value| unsafe { take_part(inner, depth + 1, parts_left) };
    Ok(match kind {
        TW_BOOL => Value::Bool(integer != 0),
        TW_INT => Value::Int(integer),
        TW_FLOAT => Value::Float(x),
        TW_TEXT => Value::Text(unsafe { take_text(value) }?),
        TW_VEC2 => Value::Vec2([x, y]),
        TW_VEC3 => Value::Vec3([x, y, z]),
        TW_ENTITY => Value::Entity(Entity(integer as u64)),
        TW_COLOR => Value::Color(Color((integer as u32).to_be_bytes())),
        TW_LIST => Value::List(
            unsafe { array(items, count as usize, "items") }?.iter().map(take_inner).collect::<Result<_>>()?,
        ),
        TW_RECORD => {
            let pairs: &[[tw_value; 2]] = unsafe { array(items.cast(), count as usize, "items") }?;
            let field = |[name, value]: &[tw_value; 2]| Ok((unsafe { take_text(name) }?, take_inner(value)?));
            Value::Record(pairs.iter().map(field).collect::<Result<_>>()?)
        }
        TW_UNSET => return Err(Error::Argument("a list's item or a record's field is unset".to_owned())),
        _ => return Err(bad_argument("value", &format!("has the unknown kind {kind}"))),
    })
}

unsafe fn take_text(value: &tw_value) -> Result<Arc<str>> {
    if value.kind != TW_TEXT {
        return Err(Error::Argument("the name of a record's field is not text".to_owned()));
    }
    Ok(utf8(unsafe { array(value.text.cast(), value.count as usize, "text") }?, "text")?.into())
}
