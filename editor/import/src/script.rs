//! Parses the subset of BehaviorTree.CPP's scripts that Treewright's expressions can represent.

use std::collections::BTreeMap;

use treewright_model::expr::{check_expression, is_expression_name};
use treewright_model::{Json, KeyDecl, Name, Type};

use super::literals::parse_literal;

/// Keeps recursion shallow. Far more than any script written by hand.
const MAX_TOKENS: usize = 300;
/// Longer symbols come before their prefixes.
const SYMBOLS: [&str; 23] = [
    ":=", "+=", "-=", "*=", "/=", "==", "!=", "<=", ">=", "&&", "||", "=", "<", ">", "+", "-", "*", "/", "!", "(", ")",
    "?", ":",
];
const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Constant(Json),
    Key(Name),
    IsSet(Name),
    Not(Box<Expr>),
    Minus(Box<Expr>),
    Abs(Box<Expr>),
    /// A condition and two numbers.
    If(Box<[Expr; 3]>),
    /// With the operator as our expressions write it.
    Binary(&'static str, Box<Expr>, Box<Expr>),
}

/// Where an expression stands, which decides whether a number is converted to a boolean.
#[derive(Clone, Copy, PartialEq)]
pub enum ExprContext {
    Condition,
    Value,
}

/// `key := value`, or `key := condition ? value : otherwise`.
pub struct Assignment {
    pub key: Name,
    pub value: Expr,
    pub choice: Option<(Expr, Expr)>,
}

/// The name of a key as our files and expressions can write it.
pub fn key_name(foreign: &str) -> Name {
    let bare: &str = foreign.trim_start_matches('@');
    let plain: String = bare.replace(|letter: char| !letter.is_alphanumeric(), "_");
    [bare, &plain].into_iter().find(|name| is_expression_name(name)).map_or(format!("key_{plain}").into(), Name::from)
}

fn precedence(operator: &str) -> u8 {
    match operator {
        "or" => 1,
        "and" => 2,
        "+" | "-" => 5,
        "*" | "/" => 6,
        _ => 4,
    }
}

impl Expr {
    pub fn binary(operator: &'static str, left: Expr, right: Expr) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            Self::Binary("==", left, right) => Self::Binary("!=", left, right),
            Self::Binary("!=", left, right) => Self::Binary("==", left, right),
            Self::Binary("<", left, right) => Self::Binary(">=", left, right),
            Self::Binary(">=", left, right) => Self::Binary("<", left, right),
            Self::Binary(">", left, right) => Self::Binary("<=", left, right),
            Self::Binary("<=", left, right) => Self::Binary(">", left, right),
            other => Self::Not(Box::new(other)),
        }
    }

    /// This expression and all its parts.
    pub fn parts(&self) -> impl Iterator<Item = &Expr> {
        let mut pending: Vec<&Expr> = vec![self];
        std::iter::from_fn(move || {
            let part: &Expr = pending.pop()?;
            match part {
                Self::Not(inner) | Self::Minus(inner) | Self::Abs(inner) => pending.push(inner),
                Self::Binary(_, left, right) => pending.extend([&**right, &**left]),
                Self::If(parts) => pending.extend(parts.iter().rev()),
                _ => {}
            }
            Some(part)
        })
    }

    pub fn keys(&self) -> impl Iterator<Item = &Name> {
        self.parts().filter_map(|part| if let Self::Key(key) | Self::IsSet(key) = part { Some(key) } else { None })
    }

    pub fn rename_keys(&mut self, rename: &impl Fn(&mut Name)) {
        let mut pending: Vec<&mut Expr> = vec![self];
        while let Some(part) = pending.pop() {
            match part {
                Self::Key(key) | Self::IsSet(key) => rename(key),
                Self::Not(inner) | Self::Minus(inner) | Self::Abs(inner) => pending.push(inner),
                Self::Binary(_, left, right) => pending.extend([&mut **left, &mut **right]),
                Self::If(parts) => pending.extend(parts.iter_mut()),
                Self::Constant(_) => {}
            }
        }
    }

    /// The text of the Treewright expression. As a condition, a number is true unless it is 0.
    pub fn text(&self, keys: &BTreeMap<Name, KeyDecl>, context: ExprContext) -> String {
        self.text_within(0, keys, context)
    }

    fn text_within(&self, outer: u8, keys: &BTreeMap<Name, KeyDecl>, context: ExprContext) -> String {
        let (own, text): (u8, String) = match self {
            _ if context == ExprContext::Condition && self.is_number(keys) => {
                (4, format!("{} != 0", self.text_within(5, keys, ExprContext::Value)))
            }
            Self::Constant(Json::String(text)) => (9, format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))),
            Self::Constant(other) => (9, other.to_string()),
            Self::Key(key) => (9, key_name(key).into()),
            Self::IsSet(key) => (9, format!("is_set({})", key_name(key))),
            Self::Not(inner) => (3, format!("not {}", inner.text_within(9, keys, ExprContext::Condition))),
            Self::Minus(inner) => (7, format!("-{}", inner.text_within(9, keys, ExprContext::Value))),
            Self::Abs(inner) => (9, format!("abs({})", inner.text(keys, ExprContext::Value))),
            Self::If(parts) => {
                (9, format!("if({})", parts.each_ref().map(|part| part.text(keys, ExprContext::Value)).join(", ")))
            }
            Self::Binary(operator, left, right) => {
                let own: u8 = precedence(operator);
                let operands =
                    if matches!(*operator, "and" | "or") { ExprContext::Condition } else { ExprContext::Value };
                let left: String = left.text_within(own + u8::from(own == 4), keys, operands);
                (own, format!("{left} {operator} {}", right.text_within(own + 1, keys, operands)))
            }
        };
        if own < outer { format!("({text})") } else { text }
    }

    /// The text in BehaviorTree.CPP's script syntax.
    pub fn script(&self) -> String {
        let enclosed = |part: &Expr| match part {
            Self::Binary(..) => format!("({})", part.script()),
            _ => part.script(),
        };
        match self {
            Self::Constant(Json::String(text)) if text.contains('\'') => format!("\"{text}\""),
            Self::Constant(Json::String(text)) => format!("'{text}'"),
            Self::Key(key) => key.to_string(),
            Self::Not(inner) => format!("!{}", enclosed(inner)),
            Self::Minus(inner) => format!("-{}", enclosed(inner)),
            Self::Binary(operator, left, right) => {
                format!("{} {} {}", enclosed(left), operator.replace("and", "&&").replace("or", "||"), enclosed(right))
            }
            Self::Constant(_) | Self::IsSet(_) | Self::Abs(_) | Self::If(_) => {
                self.text(&BTreeMap::new(), ExprContext::Value)
            }
        }
    }

    fn is_number(&self, keys: &BTreeMap<Name, KeyDecl>) -> bool {
        match self {
            Self::Constant(constant) => constant.is_number(),
            Self::Key(key) => keys.get(&key_name(key)).is_some_and(|key| key.value_type.is_number()),
            Self::Minus(_) | Self::Abs(_) | Self::If(_) => true,
            Self::Binary(operator, ..) => precedence(operator) > 4,
            Self::IsSet(_) | Self::Not(_) => false,
        }
    }

    /// `None` unless it type-checks with every key taken as `any`.
    fn if_valid(self, context: ExprContext) -> Option<Self> {
        let keys: BTreeMap<Name, KeyDecl> = self.keys().map(|key| (key_name(key), KeyDecl::default())).collect();
        let result: Type = check_expression(&self.text(&keys, context), &keys).ok()?;
        (context == ExprContext::Value || Type::Bool.accepts(&result)).then_some(self)
    }
}

/// A script that only tests something.
pub fn read_condition(script: &str) -> Option<Expr> {
    let mut parser = Parser::new(script)?;
    let condition: Expr = parser.expression(0)?;
    while parser.take(";") {}
    parser.tokens.is_empty().then(|| condition.if_valid(ExprContext::Condition))?
}

/// A script that only assigns.
pub fn read_assignments(script: &str) -> Option<Vec<Assignment>> {
    let mut parser = Parser::new(script)?;
    let mut assignments = Vec::new();
    while !parser.tokens.is_empty() {
        assignments.push(parser.assignment()?);
        while parser.take(";") {}
    }
    Some(assignments)
}

/// Why a script could not be read, in words that complete "This script…".
pub fn obstacle(script: &str) -> &'static str {
    let unquoted: String = script.split(['\'', '"']).step_by(2).collect::<String>().replace("&&", "").replace("||", "");
    if script.trim_start().starts_with('{') {
        "is read from a key"
    } else if unquoted.contains("..") {
        "joins text"
    } else if unquoted.contains(['&', '|', '^', '~']) {
        "uses bitwise operators"
    } else if Parser::new(script).is_none() {
        "is too long, or has a sign that scripts do not have"
    } else if unquoted.contains('?') {
        "uses ?: for more than a whole assignment"
    } else {
        "is not a plain test or a list of assignments, or mixes text with numbers"
    }
}

#[derive(PartialEq)]
enum Token {
    Operand(Expr),
    Symbol(&'static str),
}

/// The token at the start of `text`, and its length.
fn token(text: &str) -> Option<(Token, usize)> {
    let constant = |value: Json, length: usize| Some((Token::Operand(Expr::Constant(value)), length));
    let first: char = text.chars().next()?;
    let is_number = first.is_ascii_digit();
    let continues = |(at, letter): &(usize, char)| match letter {
        '.' => is_number,
        '+' | '-' => is_number && text[..*at].ends_with(['e', 'E']) && !text.starts_with("0x"),
        '@' => *at == 0,
        _ => letter.is_alphanumeric() || *letter == '_',
    };
    let word: &str = &text[..text.char_indices().find(|each| !continues(each)).map_or(text.len(), |(at, _)| at)];
    match (first, word) {
        ('\'' | '"', _) => text[1..].split_once(first).and_then(|(inner, _)| constant(inner.into(), inner.len() + 2)),
        (';', _) => Some((Token::Symbol(";"), 1)),
        (_, "") => SYMBOLS.iter().find(|each| text.starts_with(**each)).map(|each| (Token::Symbol(each), each.len())),
        (_, "true" | "false") => constant((word == "true").into(), word.len()),
        _ if word.starts_with("0x") => constant(i64::from_str_radix(&word[2..], 16).ok()?.into(), word.len()),
        _ if is_number => constant(parse_literal(word, &Type::Float)?, word.len()),
        _ => Some((Token::Operand(Expr::Key(word.into())), word.len())),
    }
}

struct Parser {
    /// In reverse, so that the next is the last.
    tokens: Vec<Token>,
}

impl Parser {
    fn new(script: &str) -> Option<Self> {
        let mut tokens: Vec<Token> = Vec::new();
        let mut rest: &str = script.trim_start();
        while !rest.is_empty() {
            let (next, length) = token(rest).filter(|_| tokens.len() < MAX_TOKENS)?;
            tokens.push(next);
            rest = rest[length..].trim_start();
        }
        tokens.reverse();
        Some(Self { tokens })
    }

    fn take(&mut self, symbol: &'static str) -> bool {
        self.tokens.pop_if(|next| *next == Token::Symbol(symbol)).is_some()
    }

    fn assignment(&mut self) -> Option<Assignment> {
        let (Token::Operand(Expr::Key(key)), Token::Symbol(operator)) = (self.tokens.pop()?, self.tokens.pop()?) else {
            return None;
        };
        let stored = |value: Expr| match operator {
            ":=" | "=" => value.if_valid(ExprContext::Value),
            "+=" | "-=" | "*=" | "/=" => {
                Expr::binary(&operator[..1], Expr::Key(key.clone()), value).if_valid(ExprContext::Value)
            }
            _ => None,
        };
        let first: Expr = self.expression(0)?;
        if !self.take("?") {
            return Some(Assignment { value: stored(first)?, choice: None, key });
        }
        let value: Expr = stored(self.expression(0)?)?;
        let otherwise: Expr = self.take(":").then(|| stored(self.expression(0)?))??;
        Some(Assignment { value, choice: Some((first.if_valid(ExprContext::Condition)?, otherwise)), key })
    }

    /// Operands joined by operators that bind more strongly than `outer`.
    fn expression(&mut self, outer: u8) -> Option<Expr> {
        let mut left: Expr = self.operand()?;
        // `a < b < c` compares each neighbouring pair.
        let mut compared: Option<Expr> = None;
        while let Some(operator) = self.next_operator().filter(|operator| precedence(operator) > outer) {
            self.tokens.pop();
            let right: Expr = self.expression(precedence(operator))?;
            let is_comparison = COMPARISONS.contains(&operator);
            let middle: Option<Expr> = std::mem::replace(&mut compared, is_comparison.then(|| right.clone()));
            left = match middle.filter(|_| is_comparison) {
                Some(middle) if middle.parts().nth(10).is_some() => return None,
                Some(middle) => Expr::binary("and", left, Expr::binary(operator, middle, right)),
                None => Expr::binary(operator, left, right),
            };
        }
        Some(left)
    }

    fn next_operator(&self) -> Option<&'static str> {
        match *self.tokens.last()? {
            Token::Symbol("&&") => Some("and"),
            Token::Symbol("||") => Some("or"),
            Token::Symbol(symbol) if COMPARISONS.contains(&symbol) || precedence(symbol) > 4 => Some(symbol),
            _ => None,
        }
    }

    fn operand(&mut self) -> Option<Expr> {
        match self.tokens.pop()? {
            Token::Operand(operand) => Some(operand),
            Token::Symbol("!") => Some(Expr::Not(Box::new(self.operand()?))),
            Token::Symbol("-") => Some(Expr::Minus(Box::new(self.operand()?))),
            Token::Symbol("(") => self.expression(0).filter(|_| self.take(")")),
            Token::Symbol(_) => None,
        }
    }
}
