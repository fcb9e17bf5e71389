//! How a key's value lies in an agent's words.
//!
//! A key's type is known when its tree loads, so a number, vector, entity, colour or choice needs no tag and no box.

use std::mem::ManuallyDrop;
use std::sync::Arc;

use treewright_model::{Color, Entity, Type, Value};

/// The first word of a slot that is unset. It is a NaN, which no float key holds. An int or an entity can have these
/// bits, so only the slot's flag says for certain that it is unset.
pub(crate) const UNSET: u64 = 0x7ffd_5eed_0ff0_57a7;

/// Public only because hidden items of [`Typed`](crate::Typed) name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repr {
    Bool,
    Int,
    Float,
    Vec2,
    Vec3,
    Entity,
    Color,
    /// A position among the slot's choices.
    Choice,
    /// A whole [`Value`], kept apart from the words.
    Boxed,
}

impl Repr {
    pub(crate) fn of(value_type: &Type) -> Self {
        match value_type {
            Type::Bool => Self::Bool,
            Type::Int => Self::Int,
            Type::Float => Self::Float,
            Type::Vec2 => Self::Vec2,
            Type::Vec3 => Self::Vec3,
            Type::Entity => Self::Entity,
            Type::Color => Self::Color,
            Type::Enum(_) => Self::Choice,
            _ => Self::Boxed,
        }
    }

    #[inline(always)]
    pub(crate) fn words(self) -> usize {
        match self {
            Self::Boxed => 0,
            Self::Vec2 => 2,
            Self::Vec3 => 3,
            _ => 1,
        }
    }
}

/// Where a value lies: at a word, or if it is boxed at a position among the boxed values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub repr: Repr,
    pub at: u32,
}

/// Room for a key's value, or for one that a node captured.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub place: Place,
    /// The word that holds its two flags.
    pub flags: u32,
    /// The flag that says that it has a value. The next bit says that something has set or cleared it.
    pub set_flag: u64,
    /// The word that holds the revision of its last change, if a cached condition reads it.
    pub stamp: Option<u32>,
    /// Neither a group nor a cached condition has to hear of a write.
    pub is_plain: bool,
    /// The names of an enum, as values.
    pub choices: Arc<[Value]>,
}

/// The floats from a word on, unless they are unset.
#[inline(always)]
pub(crate) fn floats<const N: usize>(words: &[u64], at: u32) -> Option<[f64; N]> {
    let bits: &[u64; N] = words.get(at as usize..at as usize + N)?.try_into().ok()?;
    Some(bits.map(f64::from_bits)).filter(|numbers| !numbers[0].is_nan())
}

/// A word, unless it looks unset.
#[inline(always)]
pub(crate) fn word(words: &[u64], at: u32) -> Option<u64> {
    words.get(at as usize).copied().filter(|word| *word != UNSET)
}

/// A value as words hold it. Unlike a [`Value`] it stays in registers, so the common types never become one.
#[derive(Clone, Copy)]
pub struct Bits {
    pub(crate) repr: Repr,
    pub(crate) words: [u64; 3],
}

impl Bits {
    #[inline(always)]
    pub(crate) fn of(value: &Value) -> Option<Self> {
        let (repr, words): (Repr, [u64; 3]) = match *value {
            Value::Bool(flag) => (Repr::Bool, [flag.into(), 0, 0]),
            Value::Int(number) => (Repr::Int, [number as u64, 0, 0]),
            Value::Float(number) => (Repr::Float, [number.to_bits(), 0, 0]),
            Value::Vec2([x, y]) => (Repr::Vec2, [x.to_bits(), y.to_bits(), 0]),
            Value::Vec3([x, y, z]) => (Repr::Vec3, [x.to_bits(), y.to_bits(), z.to_bits()]),
            Value::Entity(entity) => (Repr::Entity, [entity.0, 0, 0]),
            Value::Color(color) => (Repr::Color, [u32::from_be_bytes(color.0).into(), 0, 0]),
            _ => return None,
        };
        Some(Self { repr, words })
    }

    /// What lies at a place, whether or not it is set.
    #[inline(always)]
    pub(crate) fn load(words: &[u64], Place { repr, at }: Place) -> Option<Self> {
        let held: &[u64] = words.get(at as usize..at as usize + repr.words())?;
        let word = |offset: usize| held.get(offset).copied().unwrap_or(0);
        Some(Self { repr, words: [word(0), word(1), word(2)] })
    }

    /// Shows `read` the value. Inlined where the representation is a constant, this leaves nothing of the [`Value`].
    #[inline(always)]
    pub(crate) fn read<T>(self, read: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        let [x, y, z] = self.words;
        read(&ManuallyDrop::new(match self.repr {
            Repr::Bool => Value::Bool(x != 0),
            Repr::Int => Value::Int(x as i64),
            Repr::Float => Value::Float(f64::from_bits(x)),
            Repr::Vec2 => Value::Vec2([f64::from_bits(x), f64::from_bits(y)]),
            Repr::Vec3 => Value::Vec3([f64::from_bits(x), f64::from_bits(y), f64::from_bits(z)]),
            Repr::Entity => Value::Entity(Entity(x)),
            Repr::Color => Value::Color(Color((x as u32).to_be_bytes())),
            Repr::Choice | Repr::Boxed => return None,
        }))
    }
}

/// Returns whether that changed anything, or `None` if a number is not finite.
#[inline(always)]
fn put_floats<const N: usize>(words: &mut [u64], at: u32, bits: [u64; 3]) -> Option<bool> {
    const SIGN_BIT: u64 = 1 << 63;
    let held: &mut [u64; N] = words.get_mut(at as usize..at as usize + N)?.try_into().ok()?;
    let new: [f64; N] = std::array::from_fn(|axis| f64::from_bits(bits[axis]));
    (!new.iter().map(|number| number * 0.0).sum::<f64>().is_nan()).then_some(())?;
    let mut flipped: u64 = 0;
    for axis in 0..N {
        flipped |= held[axis] ^ bits[axis];
    }
    // An equal number is no change, so 0 does not turn into -0. A branch on any change would often be mispredicted.
    if flipped == SIGN_BIT && held.map(f64::from_bits) == new {
        return Some(false);
    }
    *held = new.map(f64::to_bits);
    Some(flipped != 0)
}

impl Slot {
    #[inline]
    pub fn written_flag(&self) -> u64 {
        self.set_flag << 1
    }

    #[inline]
    pub fn is_set(&self, words: &[u64]) -> bool {
        words[self.flags as usize] & self.set_flag != 0
    }

    /// `None` for a value that has no bits, or is none of the slot's choices.
    #[inline(always)]
    pub fn encode(&self, value: &Value) -> Option<Bits> {
        Bits::of(value).or_else(|| Some(Bits { repr: Repr::Choice, words: [self.choice_of(value)?, 0, 0] }))
    }

    /// Stores a value of just the slot's type, and marks the slot set and written. Returns whether the value changed.
    ///
    /// `None`, with nothing stored, for any other value.
    #[inline(always)]
    pub fn store(&self, words: &mut [u64], bits: Bits) -> Option<bool> {
        let Place { repr, at } = self.place;
        let changes: bool = match bits.repr {
            other if other != repr => return None,
            Repr::Float => put_floats::<1>(words, at, bits.words)?,
            Repr::Vec2 => put_floats::<2>(words, at, bits.words)?,
            Repr::Vec3 => put_floats::<3>(words, at, bits.words)?,
            _ => std::mem::replace(words.get_mut(at as usize)?, bits.words[0]) != bits.words[0],
        };
        let flags: &mut u64 = &mut words[self.flags as usize];
        let was_set = *flags & self.set_flag != 0;
        *flags |= self.set_flag | self.written_flag();
        Some(changes | !was_set)
    }

    /// Marks the slot unset and written. Returns whether it had a value.
    #[inline]
    pub fn clear(&self, words: &mut [u64]) -> bool {
        if self.place.repr != Repr::Boxed {
            words[self.place.at as usize] = UNSET;
        }
        let was_set = self.is_set(words);
        words[self.flags as usize] = words[self.flags as usize] & !self.set_flag | self.written_flag();
        was_set
    }

    pub fn choice_of(&self, name: &Value) -> Option<u64> {
        self.choices.iter().position(|choice| choice == name).map(|position| position as u64)
    }
}
