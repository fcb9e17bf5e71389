//! The building blocks of a save's binary form.
//!
//! That form has to be a string, in which a byte above 127 would take two. So numbers are written as ASCII characters,
//! called digits here, of seven bits each. Text stands in it as it is.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use treewright_model::Name;
use treewright_model::compact::inserted;

/// A type with a binary form.
pub(super) trait Wire: Sized {
    fn put(&self, out: &mut Vec<u8>);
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
pub(super) fn put_digits(out: &mut Vec<u8>, number: u64, count: u32) {
    out.extend((0..count).map(|digit| (number >> (7 * digit)) as u8 & 0x7f));
}

impl Reader<'_> {
    pub fn digits(&mut self, count: u32) -> Option<u64> {
        let digits: &str = self.text(count as usize).filter(|digits| digits.is_ascii())?;
        Some(digits.bytes().rev().fold(0, |number, digit| number << 7 | u64::from(digit)))
    }

    pub fn text(&mut self, length: usize) -> Option<&str> {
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
    fn put(&self, out: &mut Vec<u8>) {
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
    fn put(&self, out: &mut Vec<u8>) {
        ((self << 1 ^ self >> 63) as u64).put(out);
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        u64::take(input).map(|number| (number >> 1) as i64 ^ -((number & 1) as i64))
    }
}

/// The lowest two bits say how much room it takes: a small whole number, an `f32`, or all 64 bits.
impl Wire for f64 {
    fn put(&self, out: &mut Vec<u8>) {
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
    fn put(&self, out: &mut Vec<u8>) {
        put_digits(out, (*self).into(), 1);
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        input.digits(1).map(|digit| digit != 0)
    }
}

pub(super) fn put_text(out: &mut Vec<u8>, text: &str) {
    (text.len() as u64).put(out);
    out.extend(text.as_bytes());
}

impl Wire for String {
    fn put(&self, out: &mut Vec<u8>) {
        put_text(out, self);
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        input.count().and_then(|length| input.text(length)).map(str::to_owned)
    }
}

/// Seven bytes to eight digits.
pub(super) fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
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

impl<T: Wire> Wire for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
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
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        Some((A::take(input)?, B::take(input)?))
    }
}

impl<T: Wire + Copy + Default, const N: usize> Wire for [T; N] {
    fn put(&self, out: &mut Vec<u8>) {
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

pub(super) fn put_list<T: Wire>(out: &mut Vec<u8>, items: &[T]) {
    (items.len() as u64).put(out);
    items.iter().for_each(|item| item.put(out));
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        put_list(out, self);
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        (0..input.count()?).map(|_| T::take(input)).collect()
    }
}

/// A name, or what stands for one.
pub(super) trait MapKey {
    fn put_key(self, out: &mut Vec<u8>);
}

pub(super) fn put_map<T: Wire>(
    out: &mut Vec<u8>,
    entries: impl ExactSizeIterator<Item = (impl MapKey, impl Borrow<T>)>,
) {
    (entries.len() as u64).put(out);
    for (name, value) in entries {
        name.put_key(out);
        value.borrow().put(out);
    }
}

impl<T: Wire> Wire for BTreeMap<Name, T> {
    fn put(&self, out: &mut Vec<u8>) {
        put_map::<T>(out, self.iter());
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        Vec::take(input).map(inserted)
    }
}
