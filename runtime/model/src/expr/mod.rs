//! Expressions: parsed and type-checked once, then evaluated over blackboard slots.

mod eval;
mod lexer;
mod parser;
#[cfg(test)]
mod tests;
mod typing;

use std::collections::BTreeMap;
use std::ops::Range;

pub use eval::Fault;
use lexer::{Lexer, Token};
use rustc_hash::FxHashMap;

use crate::{KeyDecl, Name, Type, Value};

/// The functions that an expression can call.
pub const EXPRESSION_FUNCTIONS: [&str; 6] = ["is_set", "distance", "len", "min", "max", "abs"];

/// Why a text is not a valid expression.
#[derive(Clone, Debug, PartialEq)]
pub struct ExpressionError {
    /// The bytes at fault.
    pub span: Range<usize>,
    pub message: String,
    pub fault: ExpressionFault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExpressionFault {
    Syntax,
    Type,
    TooDeep,
}

/// The type of `text`, given a tree's keys.
pub fn check_expression(text: &str, keys: &BTreeMap<Name, KeyDecl>) -> Result<Type, ExpressionError> {
    Expression::parse(text, &KeyTable::new(keys)).map(|(_, result)| result)
}

/// Where key names stand in `text`, even if it is not a valid expression.
pub fn expression_keys(text: &str) -> Vec<Range<usize>> {
    let mut tokens = Lexer::new(text).peekable();
    let mut spans: Vec<Range<usize>> = Vec::new();
    while let Some((token, span)) = tokens.next() {
        if matches!(token, Token::Word(_)) && !matches!(tokens.peek(), Some((Token::Symbol("("), _))) {
            spans.push(span);
        }
    }
    spans
}

/// Whether an expression can mention a key of this name.
pub fn is_expression_name(name: &str) -> bool {
    Lexer::new(name).next() == Some((Token::Word(name), 0..name.len()))
}

/// The keys of one tree file, numbered in name order.
pub struct KeyTable<'a>(FxHashMap<&'a str, (u32, &'a KeyDecl)>);

impl<'a> KeyTable<'a> {
    pub fn new(keys: &'a BTreeMap<Name, KeyDecl>) -> Self {
        Self(keys.iter().zip(0..).map(|((name, key), number)| (name.as_str(), (number, key))).collect())
    }

    pub fn get(&self, name: &str) -> Option<(u32, &'a KeyDecl)> {
        self.0.get(name).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.0.keys().copied()
    }
}

/// A checked expression. Its keys are numbers in its file's [`KeyTable`], so embeddings share it.
#[derive(Debug)]
pub struct Expression {
    root: Term,
    /// Every key that it mentions, once.
    pub keys: Vec<u32>,
}

impl Expression {
    pub fn parse(text: &str, keys: &KeyTable<'_>) -> Result<(Self, Type), ExpressionError> {
        parser::parse(text, keys)
    }

    pub fn constant(value: Value) -> Self {
        Self { root: Term::Constant(value), keys: Vec::new() }
    }

    pub fn key(number: u32) -> Self {
        Self { root: Term::Key(number), keys: vec![number] }
    }
}

/// Runs of one precedence are flat lists, so only real nesting counts as depth.
#[derive(Debug)]
enum Term {
    Constant(Value),
    Key(u32),
    IsSet(u32),
    Not(Box<Term>),
    /// Stops at the first operand that equals `decisive`: true for `or`, false for `and`.
    Logic {
        decisive: bool,
        operands: Vec<Term>,
    },
    Chain(Box<Term>, Vec<(Operator, Term)>),
    Call(Function, Vec<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Function {
    Distance,
    Len,
    Min,
    Max,
    Abs,
}
