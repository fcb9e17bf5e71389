//! The binary form of what a save holds.
//!
//! Once a format is released, it can grow only by a field at the end of a `fields!` list or by a new tag.

use std::borrow::Borrow;
use std::sync::Arc;

use treewright_model::{Color, Entity, Value};

use super::data::{Memory, Payload, RunningNode, SaveData, SavedEvent, SavedKey, SavedState, is_default};
use super::wire::{MapKey, Reader, Wire, put_bytes, put_digits, put_list, put_map, put_text, take_bytes};

/// A damaged save could otherwise overflow the stack.
const MAX_DEPTH: usize = 128;

/// The keys and the running nodes follow the rest, and come one by one, so that an agent need not collect them first.
pub(super) fn write(
    out: &mut Vec<u8>,
    rest: &SaveData,
    keys: impl ExactSizeIterator<Item = (impl MapKey, impl Borrow<SavedKey>)>,
    running: impl ExactSizeIterator<Item = (impl MapKey, impl Borrow<RunningNode>)>,
) {
    rest.put(out);
    put_map(out, keys);
    put_map(out, running);
}

pub(super) fn read(text: &str) -> Option<SaveData> {
    let mut input = Reader { rest: text, depth: 0 };
    let (rest, (keys, running)) = Wire::take(&mut input)?;
    input.rest.is_empty().then_some(SaveData { keys, running, ..rest })
}

/// A struct is a number with a bit for each field, and then the fields that do not have their defaults.
macro_rules! fields {
    ($type:ident { $($field:ident),* $(,)? } $(but { $($apart:ident),* })?) => {
        impl Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                let Self { $($field,)* $($($apart: _),*)? } = self;
                [$(is_default($field)),*].iter().rev().fold(0, |bits, is_absent| bits << 1 | u64::from(!is_absent)).put(out);
                $(if !is_default($field) {
                    $field.put(out);
                })*
            }

            fn take(input: &mut Reader<'_>) -> Option<Self> {
                let mut bits = u64::take(input)?;
                let mut is_present = || {
                    let lowest: u64 = bits & 1;
                    bits >>= 1;
                    lowest == 1
                };
                let fields = Self { $($field: if is_present() { Wire::take(input)? } else { Default::default() },)* $($($apart: Default::default()),*)? };
                (bits == 0).then_some(fields)
            }
        }
    };
}

fields!(SaveData { tree, clock, ticks, random, memories, result, outcome, bookmarks, embedded, events } but { keys, running });
fields!(RunningNode {
    type_name,
    finished,
    deadline,
    state,
    upcoming,
    rounds_left,
    inputs,
    list,
    needed,
    shown,
    starting,
    has_clean_up
});
fields!(SavedEvent { name, waiting, delivered_in, payload, backlog, is_latest_in_backlog });
fields!(Payload { value });

/// The generator's state.
impl Wire for [u8; 8] {
    fn put(&self, out: &mut Vec<u8>) {
        put_digits(out, u64::from_be_bytes(*self), 10);
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        input.digits(10).map(u64::to_be_bytes)
    }
}

/// One digit holds a value's tag and, for a key, two flags above it.
fn put_value(out: &mut Vec<u8>, value: Option<&Value>, flags: u64) {
    let mut tagged = |tag: u64, put: &dyn Fn(&mut Vec<u8>)| {
        put_digits(out, flags << 5 | tag, 1);
        put(out);
    };
    match value {
        Some(Value::Bool(flag)) => tagged(1 + u64::from(*flag), &|_| {}),
        Some(Value::Int(number)) => tagged(3, &|out| number.put(out)),
        Some(Value::Float(number)) => tagged(4, &|out| number.put(out)),
        Some(Value::Text(text)) => tagged(5, &|out| text.put(out)),
        Some(Value::Vec2(axes)) => tagged(6, &|out| axes.put(out)),
        Some(Value::Vec3(axes)) => tagged(7, &|out| axes.put(out)),
        Some(Value::Entity(entity)) => tagged(8, &|out| entity.0.put(out)),
        Some(Value::Color(color)) => tagged(9, &|out| put_digits(out, u32::from_be_bytes(color.0).into(), 5)),
        Some(Value::List(items)) => tagged(10, &|out| put_list(out, items)),
        Some(Value::Record(fields)) => tagged(11, &|out| put_list(out, fields)),
        Some(other) => unreachable!("{other:?} has no tag"),
        None => tagged(0, &|_| {}),
    }
}

fn take_value(input: &mut Reader<'_>) -> Option<(Option<Value>, u64)> {
    let digit: u64 = input.digits(1)?;
    let value: Value = match digit & 31 {
        0 => return Some((None, digit >> 5)),
        tag @ (1 | 2) => Value::Bool(tag == 2),
        3 => Value::Int(Wire::take(input)?),
        4 => Value::Float(Wire::take(input)?),
        5 => Value::Text(Wire::take(input)?),
        6 => Value::Vec2(Wire::take(input)?),
        7 => Value::Vec3(Wire::take(input)?),
        8 => Value::Entity(Entity(Wire::take(input)?)),
        9 => Value::Color(Color((input.digits(5)? as u32).to_be_bytes())),
        10 => Value::List(take_nested(input)?),
        11 => Value::Record(take_nested(input)?),
        _ => return None,
    };
    Some((Some(value), digit >> 5))
}

fn take_nested<T: Wire>(input: &mut Reader<'_>) -> Option<Arc<[T]>> {
    input.depth = Some(input.depth + 1).filter(|depth| *depth <= MAX_DEPTH)?;
    let members = Vec::take(input)?;
    input.depth -= 1;
    Some(members.into())
}

impl Wire for Arc<str> {
    fn put(&self, out: &mut Vec<u8>) {
        put_text(out, self);
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        String::take(input).map(Self::from)
    }
}

impl Wire for Value {
    fn put(&self, out: &mut Vec<u8>) {
        put_value(out, Some(self), 0);
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        take_value(input)?.0
    }
}

impl Wire for SavedKey {
    fn put(&self, out: &mut Vec<u8>) {
        put_value(out, self.value.as_ref(), u64::from(self.written) | u64::from(self.cleared_in_group) << 1);
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        take_value(input).map(|(value, flags)| Self {
            value,
            written: flags & 1 != 0,
            cleared_in_group: flags & 2 != 0,
        })
    }
}

impl Wire for Memory {
    fn put(&self, out: &mut Vec<u8>) {
        let tagged: (u64, u64) = match *self {
            Self::Result(succeeded) => (0, succeeded.into()),
            Self::Since(time) => (1, time),
            Self::Until(time) => (2, time),
            Self::Count(used) => (3, used),
        };
        tagged.put(out);
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        match <(u64, u64)>::take(input)? {
            (0, succeeded) => Some(Self::Result(succeeded != 0)),
            (1, time) => Some(Self::Since(time)),
            (2, time) => Some(Self::Until(time)),
            (3, used) => Some(Self::Count(used)),
            _ => None,
        }
    }
}

impl Wire for SavedState {
    fn put(&self, out: &mut Vec<u8>) {
        match self {
            Self::Encoded(bytes) => {
                put_digits(out, 0, 1);
                put_bytes(out, bytes);
            }
            Self::Json(text) => {
                put_digits(out, 1, 1);
                text.put(out);
            }
            Self::Unwritable | Self::Moved => put_digits(out, 2, 1),
        }
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        match input.digits(1)? {
            0 => take_bytes(input).map(Self::Encoded),
            1 => String::take(input).map(Self::Json),
            2 => Some(Self::Unwritable),
            _ => None,
        }
    }
}
