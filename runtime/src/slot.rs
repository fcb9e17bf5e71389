//! How a key's value lies in an agent's words.
//!
//! A key's type is known when its tree loads, so a number, vector, entity, colour or choice needs no tag and no box.

use std::sync::Arc;

use treewright_model::{Color, Entity, Type, Value};

/// The first word of a slot that is unset. It is a NaN, which no float key holds. An int or an entity can have these
/// bits, so only the slot's flag says for certain that it is unset.
pub(crate) const UNSET: u64 = 0x7ffd_5eed_0ff0_57a7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Repr {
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
    pub fn of(value_type: &Type) -> Self {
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

    pub fn words(self) -> usize {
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
    (bits[0] != UNSET).then(|| bits.map(f64::from_bits))
}

/// A word, unless it looks unset.
#[inline(always)]
pub(crate) fn word(words: &[u64], at: u32) -> Option<u64> {
    words.get(at as usize).copied().filter(|word| *word != UNSET)
}

/// Returns whether that changed anything, or `None` if a number is not finite.
#[inline(always)]
fn put_floats<const N: usize>(words: &mut [u64], at: u32, numbers: [f64; N]) -> Option<bool> {
    let bits: &mut [u64; N] = words.get_mut(at as usize..at as usize + N)?.try_into().ok()?;
    numbers.iter().fold(true, |all, number| all & number.is_finite()).then_some(())?;
    // An equal number is no change, so 0 does not turn into -0.
    let changes = bits.iter().zip(numbers).fold(false, |any, (old, new)| any | (f64::from_bits(*old) != new));
    *bits = std::array::from_fn(|axis| std::hint::select_unpredictable(changes, numbers[axis].to_bits(), bits[axis]));
    Some(changes)
}

#[inline(always)]
fn put_word(words: &mut [u64], at: u32, word: u64) -> Option<bool> {
    Some(std::mem::replace(words.get_mut(at as usize)?, word) != word)
}

impl Place {
    /// Shows `read` the value. Inlined with it, this comes down to the one or two types that `read` accepts.
    ///
    /// `None` also for a choice, a boxed value, and a word that looks unset.
    #[inline(always)]
    pub fn read<T>(self, words: &[u64], read: impl Fn(&Value) -> Option<T>) -> Option<T> {
        match self.repr {
            Repr::Bool => read(&Value::Bool(word(words, self.at)? != 0)),
            Repr::Int => read(&Value::Int(word(words, self.at)? as i64)),
            Repr::Float => read(&Value::Float(floats::<1>(words, self.at)?[0])),
            Repr::Vec2 => read(&Value::Vec2(floats(words, self.at)?)),
            Repr::Vec3 => read(&Value::Vec3(floats(words, self.at)?)),
            Repr::Entity => read(&Value::Entity(Entity(word(words, self.at)?))),
            Repr::Color => read(&Value::Color(Color((word(words, self.at)? as u32).to_be_bytes()))),
            Repr::Choice | Repr::Boxed => None,
        }
    }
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

    /// Stores a value of just the slot's type, and marks the slot set and written. Returns whether the value changed.
    ///
    /// `None`, with nothing stored, for any other value, and for a slot that is boxed.
    #[inline(always)]
    pub fn store(&self, words: &mut [u64], value: &Value) -> Option<bool> {
        let Place { repr, at } = self.place;
        let changes: bool = match (value, repr) {
            (Value::Bool(flag), Repr::Bool) => put_word(words, at, (*flag).into()),
            (Value::Int(number), Repr::Int) => put_word(words, at, *number as u64),
            (Value::Float(number), Repr::Float) => put_floats(words, at, [*number]),
            (Value::Vec2(axes), Repr::Vec2) => put_floats(words, at, *axes),
            (Value::Vec3(axes), Repr::Vec3) => put_floats(words, at, *axes),
            (Value::Entity(entity), Repr::Entity) => put_word(words, at, entity.0),
            (Value::Color(color), Repr::Color) => put_word(words, at, u32::from_be_bytes(color.0).into()),
            (Value::Text(_), Repr::Choice) => put_word(words, at, self.choice_of(value)?),
            _ => None,
        }?;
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
