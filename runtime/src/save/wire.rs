//! The building blocks of a save's binary form.
//!
//! That form has to be a string, in which a byte above 127 would take two. So numbers are written as ASCII characters,
//! called digits here, of seven bits each. Text stands in it as it is.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use treewright_model::{BuiltIn, Name};

/// A type with a binary form.
pub(super) trait Wire: Sized {
    fn put(&self, out: &mut String);
    /// `None` if the input is damaged.
    fn take(input: &mut Reader<'_>) -> Option<Self>;
}

pub(super) struct Reader<'a> {
    pub rest: &'a str,
    /// How many lists and records are open.
    pub depth: usize,
}

/// The lowest bits of a number, as this many digits.
#[inline]
pub(super) fn put_digits(out: &mut String, number: u64, count: u32) {
    for digit in 0..count {
        out.push(char::from((number >> (7 * digit)) as u8 & 0x7f));
    }
}

impl Reader<'_> {
    pub fn digits(&mut self, count: u32) -> Option<u64> {
        let digits: &str = self.text(count as usize).filter(|digits| digits.is_ascii())?;
        Some(digits.bytes().rev().fold(0, |number, digit| number << 7 | u64::from(digit)))
    }

    fn text(&mut self, length: usize) -> Option<&str> {
        let text: &str;
        (text, self.rest) = self.rest.split_at_checked(length)?;
        Some(text)
    }

    /// A number of things that take a digit each at least.
    fn count(&mut self) -> Option<usize> {
        usize::try_from(u64::take(self)?).ok().filter(|count| *count <= self.rest.len())
    }
}

/// Six bits to a digit, the lowest first. The seventh says that more follow.
impl Wire for u64 {
    #[inline]
    fn put(&self, out: &mut String) {
        let mut rest: u64 = *self;
        while rest >= 64 {
            put_digits(out, rest | 64, 1);
            rest >>= 6;
        }
        put_digits(out, rest, 1);
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        let mut number: u64 = 0;
        for shift in (0..64).step_by(6) {
            let digit: u64 = input.digits(1)?;
            number |= (digit & 63) << shift;
            if digit < 64 {
                return Some(number);
            }
        }
        None
    }
}

/// The sign is the lowest bit, so that small negative numbers are short.
impl Wire for i64 {
    fn put(&self, out: &mut String) {
        ((self << 1 ^ self >> 63) as u64).put(out);
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        u64::take(input).map(|number| (number >> 1) as i64 ^ -((number & 1) as i64))
    }
}

/// The lowest two bits say how much room it takes: a small whole number, an `f32`, or all 64 bits.
impl Wire for f64 {
    fn put(&self, out: &mut String) {
        let (bits, whole, single) = (self.to_bits(), *self as i16, *self as f32);
        if (-2048..2048).contains(&whole) && f64::from(whole).to_bits() == bits {
            put_digits(out, ((whole + 2048) as u64) << 2, 2);
        } else if f64::from(single).to_bits() == bits {
            put_digits(out, u64::from(single.to_bits()) << 2 | 1, 5);
        } else {
            put_digits(out, bits << 2 | 2, 1);
            put_digits(out, bits >> 5, 9);
        }
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        let first: u64 = input.digits(1)?;
        let mut bits = |more: u32| Some(input.digits(more)? << 5 | first >> 2);
        match first & 3 {
            0 => Some(bits(1)? as f64 - 2048.0),
            1 => Some(f32::from_bits(bits(4)? as u32).into()),
            _ => Some(f64::from_bits(bits(9)?)),
        }
    }
}

impl Wire for bool {
    fn put(&self, out: &mut String) {
        put_digits(out, (*self).into(), 1);
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        input.digits(1).map(|digit| digit != 0)
    }
}

pub(super) fn put_text(out: &mut String, text: &str) {
    (text.len() as u64).put(out);
    out.push_str(text);
}

impl Wire for String {
    fn put(&self, out: &mut String) {
        put_text(out, self);
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        input.count().and_then(|length| input.text(length)).map(str::to_owned)
    }
}

/// Seven bytes to eight digits.
pub(super) fn put_bytes(out: &mut String, bytes: &[u8]) {
    (bytes.len() as u64).put(out);
    for chunk in bytes.chunks(7) {
        put_digits(
            out,
            chunk.iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte)),
            chunk.len() as u32 + 1,
        );
    }
}

pub(super) fn take_bytes(input: &mut Reader<'_>) -> Option<Vec<u8>> {
    let (length, mut bytes) = (input.count()?, Vec::new());
    while bytes.len() < length {
        let count: usize = (length - bytes.len()).min(7);
        bytes.extend(&input.digits(count as u32 + 1)?.to_le_bytes()[..count]);
    }
    Some(bytes)
}

/// What the first digit of a name means. Below these it is the length of the text that follows.
const LONG_NAME: u64 = 32;
/// A position in [`BuiltIn::ALL`] above this.
const FIRST_BUILT_IN: u64 = 33;
/// Above this, the highest bits of a name of six lower-case letters and figures, as generated ids are.
const FIRST_ID: u64 = 112;
const _: () = assert!(FIRST_BUILT_IN + BuiltIn::ALL.len() as u64 <= FIRST_ID);

fn id_number(name: &str) -> Option<u64> {
    let figure = |letter: u8| char::from(letter).to_digit(36).filter(|_| !letter.is_ascii_uppercase());
    <[u8; 6]>::try_from(name.as_bytes())
        .ok()?
        .into_iter()
        .try_fold(0, |number, letter| Some(number * 36 + u64::from(figure(letter)?)))
}

impl Wire for Name {
    fn put(&self, out: &mut String) {
        let name: &str = self;
        let is_capital = name.starts_with(|first: char| first.is_ascii_uppercase());
        if let Some(number) = id_number(name) {
            put_digits(out, FIRST_ID + (number >> 28), 1);
            put_digits(out, number, 4);
        } else if is_capital && let Some(position) = BuiltIn::ALL.iter().position(|built_in| built_in.name() == name) {
            put_digits(out, FIRST_BUILT_IN + position as u64, 1);
        } else {
            if name.len() as u64 >= LONG_NAME {
                put_digits(out, LONG_NAME, 1);
            }
            put_text(out, name);
        }
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        match input.digits(1)? {
            length @ ..LONG_NAME => input.text(length as usize).map(Self::from),
            LONG_NAME => String::take(input).map(Self::from),
            first @ FIRST_BUILT_IN..FIRST_ID => {
                Some(BuiltIn::ALL.get((first - FIRST_BUILT_IN) as usize)?.name().into())
            }
            first => {
                let number: u64 = (first - FIRST_ID) << 28 | input.digits(4)?;
                (0..6).rev().map(|place| char::from_digit((number / 36_u64.pow(place) % 36) as u32, 36)).collect()
            }
        }
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, out: &mut String) {
        self.is_some().put(out);
        if let Some(value) = self {
            value.put(out);
        }
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        if bool::take(input)? { T::take(input).map(Some) } else { Some(None) }
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn put(&self, out: &mut String) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        Some((A::take(input)?, B::take(input)?))
    }
}

impl<T: Wire + Copy + Default, const N: usize> Wire for [T; N] {
    fn put(&self, out: &mut String) {
        self.iter().for_each(|item| item.put(out));
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = T::take(input)?;
        }
        Some(items)
    }
}

pub(super) fn put_list<T: Wire>(out: &mut String, items: &[T]) {
    (items.len() as u64).put(out);
    items.iter().for_each(|item| item.put(out));
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut String) {
        put_list(out, self);
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        (0..input.count()?).map(|_| T::take(input)).collect()
    }
}

pub(super) fn put_map<'a, T: Wire>(
    out: &mut String,
    entries: impl ExactSizeIterator<Item = (&'a Name, impl Borrow<T>)>,
) {
    (entries.len() as u64).put(out);
    for (name, value) in entries {
        name.put(out);
        value.borrow().put(out);
    }
}

impl<T: Wire> Wire for BTreeMap<Name, T> {
    fn put(&self, out: &mut String) {
        put_map::<T>(out, self.iter());
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        Vec::take(input).map(Self::from_iter)
    }
}
