//! Makes texts, lists and records, and holds them to the size limits.

use std::fmt::{self, Write};

use super::error::Fault;
use crate::Value;

const MAX_TEXT_BYTES: usize = 64 * 1024;
const MAX_ITEMS: usize = 10_000;
/// Low enough for a saved game in JSON, which takes up to three levels for each of these.
const MAX_DEPTH: usize = 32;

const TOO_LONG: Fault = Fault::Other("the result has more than the limit of 64 KiB of text");
const TOO_MANY: Fault = Fault::Other("the result has more than the limit of 10,000 items");
const TOO_DEEP: Fault = Fault::Other("the result nests deeper than the limit of 32 levels");

/// The value, if it is within the limits. A part counts each time that it occurs, so sharing hides no growth.
pub(super) fn limited(value: Value) -> Result<Value, Fault> {
    Allowance { bytes: MAX_TEXT_BYTES, items: MAX_ITEMS }.spend(&value, 0).map(|()| value)
}

pub(super) fn list_of(items: impl IntoIterator<Item = Value>) -> Result<Value, Fault> {
    limited(Value::List(items.into_iter().take(MAX_ITEMS + 1).collect()))
}

struct Allowance {
    bytes: usize,
    items: usize,
}

impl Allowance {
    fn spend(&mut self, value: &Value, depth: usize) -> Result<(), Fault> {
        match value {
            Value::Text(text) => self.bytes = self.bytes.checked_sub(text.len()).ok_or(TOO_LONG)?,
            Value::List(_) | Value::Record(_) if depth == MAX_DEPTH => return Err(TOO_DEEP),
            Value::List(items) => items.iter().try_for_each(|item| self.member(item, depth))?,
            Value::Record(fields) => fields.iter().try_for_each(|(_, field)| self.member(field, depth))?,
            _ => {}
        }
        Ok(())
    }

    fn member(&mut self, value: &Value, depth: usize) -> Result<(), Fault> {
        self.items = self.items.checked_sub(1).ok_or(TOO_MANY)?;
        self.spend(value, depth + 1)
    }
}

/// A text that stops growing at the limit.
#[derive(Default)]
pub(super) struct TextBuilder(String);

impl TextBuilder {
    /// Adds a value as a designer reads it. Only numbers and vectors can have `decimals`.
    pub fn push(&mut self, value: &Value, decimals: Option<u8>) -> Result<(), Fault> {
        let Some(decimals) = decimals else { return write!(self, "{value}").map_err(|_| TOO_LONG) };
        let fixed = |number: &f64| Fixed(*number, decimals);
        match value {
            Value::Int(number) if decimals == 0 => write!(self, "{number}"),
            Value::Int(number) => write!(self, "{number}.{:0>1$}", "", decimals.into()),
            Value::Float(number) => write!(self, "{}", fixed(number)),
            Value::Vec2([x, y]) => write!(self, "({}, {})", fixed(x), fixed(y)),
            Value::Vec3([x, y, z]) => write!(self, "({}, {}, {})", fixed(x), fixed(y), fixed(z)),
            _ => return Err(Fault::WrongType),
        }
        .map_err(|_| TOO_LONG)
    }

    pub fn finish(self) -> Value {
        Value::Text(self.0.into())
    }
}

impl Write for TextBuilder {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > MAX_TEXT_BYTES { Err(fmt::Error) } else { self.0.write_str(text) }
    }
}

/// The values as one text.
pub(super) fn text_of(values: &[&Value]) -> Result<Value, Fault> {
    let mut text = TextBuilder::default();
    values.iter().try_for_each(|value| text.push(value, None))?;
    Ok(text.finish())
}

/// A number with so many decimals, nine at most. As with `round`, a half goes away from zero, and there is no -0.
struct Fixed(f64, u8);

impl fmt::Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(number, decimals) = *self;
        let scale = f64::from(10_u32.pow(decimals.into()));
        let scaled = number * scale;
        let rounded = if scaled.abs() < 1e15 { scaled.round() / scale + 0.0 } else { number };
        write!(f, "{rounded:.*}", decimals.into())
    }
}
