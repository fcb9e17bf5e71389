//! A condition as a flat list of comparisons, each of which names the one that follows its yes and its no.
//!
//! `and`, `or` and `not` are nothing but that wiring. Processors predict the plain branches of this loop far better than
//! calls through pointers.

use std::cmp::Ordering;
use std::hint::cold_path;

use treewright_model::expr::Operator;

use super::operand::{Inputs, Operand};
use crate::slot::UNSET;

const TRUE: u32 = u32::MAX;
const FALSE: u32 = u32::MAX - 1;

#[derive(Clone, Default)]
pub(crate) struct Condition(Vec<Clause>);

#[derive(Clone)]
struct Clause {
    test: Test,
    /// A later clause, [`TRUE`] or [`FALSE`].
    yes: u32,
    no: u32,
}

/// Every comparison is one of these, with its sides or its exits swapped.
#[derive(Clone)]
#[repr(u8)]
enum Test {
    Range(Range),
    Numbers { left: Operand<f64>, right: Operand<f64>, is_equality: bool },
}

/// A flag, or a key against a constant: the masked bits of a word lie in a range.
#[derive(Clone, Copy, PartialEq)]
struct Range {
    word: u32,
    mask: u64,
    /// For a float, the bits to flip if it is negative, after which floats are in the order of ints.
    flip: u64,
    first: i64,
    span: u64,
}

const FLOAT_FLIP: u64 = u64::MAX >> 1;

#[inline(always)]
fn rank(bits: u64, flip: u64) -> i64 {
    (bits ^ (bits as i64 >> 63) as u64 & flip) as i64
}

impl Test {
    #[inline(always)]
    fn holds(&self, inputs: Inputs<'_>) -> Option<bool> {
        match *self {
            Self::Range(Range { word, mask, flip, first, span }) => {
                let bits: u64 = *inputs.words.get(word as usize)?;
                if bits == UNSET {
                    cold_path();
                    return None;
                }
                Some(rank(bits & mask, flip).wrapping_sub(first) as u64 <= span)
            }
            Self::Numbers { ref left, ref right, is_equality } => {
                let (left, right) = (left.get(inputs)?, right.get(inputs)?);
                Some(if is_equality { left == right } else { left < right })
            }
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Range(own), Self::Range(other)) if own == other)
    }

    /// `left == right`, or else `left < right`.
    fn of_ints(sides: [Operand<i64>; 2], is_equality: bool) -> Self {
        let between = |word: u32, low: i64, high: i64| {
            Self::Range(Range { word, mask: u64::MAX, flip: 0, first: low, span: high.abs_diff(low) })
        };
        match sides {
            [Operand::Word(word), Operand::Constant(only)] | [Operand::Constant(only), Operand::Word(word)]
                if is_equality =>
            {
                between(word, only, only)
            }
            [Operand::Word(word), Operand::Constant(above)] if above > i64::MIN => between(word, i64::MIN, above - 1),
            [Operand::Constant(below), Operand::Word(word)] if below < i64::MAX => between(word, below + 1, i64::MAX),
            [left, right] => {
                let order: Operand<f64> = left.zip(right, |left, right| Some((left.cmp(&right) as i8).into()));
                Self::Numbers { left: order, right: Operand::Constant(0.0), is_equality }
            }
        }
    }

    fn of_floats(sides: [Operand<f64>; 2], is_equality: bool) -> Self {
        let between = |word: u32, low: f64, high: f64| {
            // A range that ends at zero holds both of its signs.
            let [first, last] = [-(0.0 - low), high + 0.0].map(|end| rank(end.to_bits(), FLOAT_FLIP));
            Self::Range(Range { word, mask: u64::MAX, flip: FLOAT_FLIP, first, span: last.abs_diff(first) })
        };
        match sides {
            [Operand::Word(word), Operand::Constant(only)] | [Operand::Constant(only), Operand::Word(word)]
                if is_equality =>
            {
                between(word, only, only)
            }
            [Operand::Word(word), Operand::Constant(above)] => between(word, f64::NEG_INFINITY, above.next_down()),
            [Operand::Constant(below), Operand::Word(word)] => between(word, below.next_up(), f64::INFINITY),
            [left, right] => Self::Numbers { left, right, is_equality },
        }
    }
}

impl Condition {
    fn of(test: Test) -> Self {
        Self(vec![Clause { test, yes: TRUE, no: FALSE }])
    }

    pub(super) fn flag(word: u32, mask: u64) -> Self {
        Self::of(Test::Range(Range { word, mask, flip: 0, first: mask as i64, span: 0 }))
    }

    /// `None` if the operator is no comparison.
    pub(super) fn ints(operator: Operator, left: Operand<i64>, right: Operand<i64>) -> Option<Self> {
        Self::comparison(operator, [left, right], Test::of_ints)
    }

    pub(super) fn floats(operator: Operator, left: Operand<f64>, right: Operand<f64>) -> Option<Self> {
        Self::comparison(operator, [left, right], Test::of_floats)
    }

    fn comparison<T>(operator: Operator, mut sides: [T; 2], test: fn([T; 2], bool) -> Test) -> Option<Self> {
        let (order, holds): (Ordering, bool) = match operator {
            Operator::Equal => (Ordering::Equal, true),
            Operator::NotEqual => (Ordering::Equal, false),
            Operator::Less => (Ordering::Less, true),
            Operator::GreaterOrEqual => (Ordering::Less, false),
            Operator::Greater => (Ordering::Greater, true),
            Operator::LessOrEqual => (Ordering::Greater, false),
            _ => return None,
        };
        if order.is_gt() {
            sides.reverse();
        }
        Some(Self::of(test(sides, order.is_eq())).is(holds))
    }

    /// The condition that this one has the value `wanted`.
    pub fn is(mut self, wanted: bool) -> Self {
        for exit in self.exits().filter(|exit| !wanted && **exit >= FALSE) {
            *exit = if *exit == TRUE { FALSE } else { TRUE };
        }
        self
    }

    /// `or` if `decisive` is true, and `and` if not.
    pub fn join(mut self, decisive: bool, mut second: Self) -> Self {
        let (length, undecided) = (self.0.len() as u32, if decisive { FALSE } else { TRUE });
        self.exits().filter(|exit| **exit == undecided).for_each(|exit| *exit = length);
        second.exits().filter(|exit| **exit < FALSE).for_each(|exit| *exit += length);
        self.0.append(&mut second.0);
        self
    }

    /// Has each clause pass over those that would only ask the same again, as a row of guards often does.
    pub fn without_repeats(mut self) -> Self {
        for position in (0..self.0.len()).rev() {
            let Clause { ref test, yes, no } = self.0[position];
            let repeat = |exit: u32| self.0.get(exit as usize).filter(|next| next.test.is_same(test));
            (self.0[position].yes, self.0[position].no) =
                (repeat(yes).map_or(yes, |next| next.yes), repeat(no).map_or(no, |next| next.no));
        }
        self
    }

    fn exits(&mut self) -> impl Iterator<Item = &mut u32> {
        self.0.iter_mut().flat_map(|clause| [&mut clause.yes, &mut clause.no])
    }

    #[inline(always)]
    pub fn test(&self, inputs: Inputs<'_>) -> Option<bool> {
        let mut next: u32 = 0;
        while let Some(clause) = self.0.get(next as usize) {
            // A branch, where a conditional move would have each clause wait for the one before.
            next = if clause.test.holds(inputs)? {
                cold_path();
                clause.yes
            } else {
                clause.no
            };
        }
        Some(next == TRUE)
    }

    pub fn comparisons(&self) -> usize {
        self.0.len()
    }
}
