//! The syntax tree of a checked expression.

use std::sync::Arc;

use super::functions::{Function, Signature};
use crate::Value;
use crate::compact::sort_by;

/// A checked expression. Its keys are numbers in its file's key table, so embeddings share it.
#[derive(Debug)]
pub struct Expression {
    pub root: Term,
    /// Every key that it mentions, once.
    pub keys: Vec<u32>,
    /// Its value can change though no key has: it reads the clock, or draws at random.
    pub is_volatile: bool,
}

impl Expression {
    pub(crate) fn new(root: Term) -> Self {
        let is_volatile =
            root.first_call(|signature| matches!(signature, Signature::Clock | Signature::Draw(_))).is_some();
        Self { keys: root.keys(), root, is_volatile }
    }

    /// The first function in it that draws at random.
    pub fn first_draw(&self) -> Option<&'static Function> {
        self.root.first_call(|signature| matches!(signature, Signature::Draw(_)))
    }

    pub fn constant(value: Value) -> Self {
        Self { root: Term::Constant(value), keys: Vec::new(), is_volatile: false }
    }

    pub fn key(number: u32) -> Self {
        Self { root: Term::Key(number), keys: vec![number], is_volatile: false }
    }
}

/// Runs of one precedence are flat lists, so only real nesting counts as depth.
#[derive(Debug)]
pub enum Term {
    Constant(Value),
    Key(u32),
    Not(Box<Term>),
    /// Stops at the first operand that equals `decisive`: true for `or`, false for `and`.
    Logic {
        decisive: bool,
        operands: Vec<Term>,
    },
    /// Operators applied from left to right. A comparison is a chain of one, and a path a chain of its steps.
    Chain(Box<Term>, Vec<(Operator, Term)>),
    Call(&'static Function, Vec<Term>),
    List(Vec<Term>),
    Record(Vec<(Arc<str>, Term)>),
    /// A template: its parts, each with the number of decimals that it asks for.
    Text(Vec<(Term, Option<u8>)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// `==` with a list that the expression makes, whose ints may stand for floats or entities.
    Alike,
    In,
    /// `list[index]`.
    Index,
    /// `record.field`. The right side is the field's name.
    Field,
}

impl Term {
    /// Calls `visit` with this term and every one inside it, outer ones first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Constant(_) | Self::Key(_) => {}
            Self::Not(operand) => operand.walk(visit),
            Self::Logic { operands, .. } | Self::Call(_, operands) | Self::List(operands) => {
                operands.iter().for_each(|each| each.walk(visit))
            }
            Self::Record(fields) => fields.iter().for_each(|(_, each)| each.walk(visit)),
            Self::Text(parts) => parts.iter().for_each(|(each, _)| each.walk(visit)),
            Self::Chain(first, rest) => {
                first.walk(visit);
                rest.iter().for_each(|(_, each)| each.walk(visit));
            }
        }
    }

    fn first_call(&self, is_wanted: fn(&Signature) -> bool) -> Option<&'static Function> {
        let mut found = None;
        self.walk(&mut |term| match term {
            Self::Call(function, _) if is_wanted(&function.signature) => found = found.or(Some(*function)),
            _ => {}
        });
        found
    }

    /// The numbers of the keys that it mentions, once each and in order.
    pub fn keys(&self) -> Vec<u32> {
        let mut keys = Vec::new();
        self.walk(&mut |term| {
            if let Self::Key(number) = term {
                keys.push(*number);
            }
        });
        sort_by(&mut keys, Ord::cmp);
        keys.dedup();
        keys
    }
}
