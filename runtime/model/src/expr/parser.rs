//! A recursive-descent parser that checks types as it goes.

use std::collections::BTreeMap;
use std::ops::Range;

use super::error::{ExpressionError, ExpressionFault};
use super::functions::{FUNCTIONS, Signature};
use super::key_table::KeyTable;
use super::lexer::{Lexer, Token};
use super::syntax::{Expression, Operator, Term};
use super::typing;
use crate::{KeyDecl, MAX_EXPRESSION_LEVELS, Name, Type, Value, closest_name};

/// Far more than anyone writes by hand; it bounds the memory that one line of a file can claim.
const MAX_BYTES: usize = 64 * 1024;

const COMPARISONS: &[(&str, Operator)] = &[
    ("==", Operator::Equal),
    ("!=", Operator::NotEqual),
    ("<", Operator::Less),
    ("<=", Operator::LessOrEqual),
    (">", Operator::Greater),
    (">=", Operator::GreaterOrEqual),
];
const SUMS: &[(&str, Operator)] = &[("+", Operator::Add), ("-", Operator::Subtract)];
const PRODUCTS: &[(&str, Operator)] = &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];

type Parsed = Result<(Term, Type), ExpressionError>;

/// The type of `text`, given a tree's keys.
pub fn check_expression(text: &str, keys: &BTreeMap<Name, KeyDecl>) -> Result<Type, ExpressionError> {
    Expression::parse(text, &KeyTable::new(keys)).map(|(_, result)| result)
}

impl Expression {
    /// Reads `text`, and gives its type too.
    pub fn parse(text: &str, keys: &KeyTable<'_>) -> Result<(Self, Type), ExpressionError> {
        if text.len() > MAX_BYTES {
            let message = format!("it is longer than the limit of {} KiB", MAX_BYTES / 1024);
            return Err(ExpressionError { span: 0..text.len(), message, fault: ExpressionFault::TooDeep });
        }
        let mut parser = Parser { text, lexer: Lexer::new(text), keys, token: None, span: 0..0, read: 0, depth: 0 };
        parser.advance();
        let (root, result) = parser.either()?;
        if parser.token.is_some() {
            return Err(parser.unexpected("an operator"));
        }
        Ok((Self { keys: root.keys(), root, is_volatile: false }, result))
    }
}

struct Parser<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    keys: &'a KeyTable<'a>,
    /// The next token and where it is.
    token: Option<Token<'a>>,
    span: Range<usize>,
    /// Where the last token taken ended.
    read: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn advance(&mut self) {
        self.read = self.span.end;
        let end = self.text.len();
        (self.token, self.span) = self.lexer.next().map_or((None, end..end), |(token, span)| (Some(token), span));
    }

    fn take(&mut self, symbol: &'static str) -> bool {
        let found = self.token == Some(Token::Symbol(symbol));
        if found {
            self.advance();
        }
        found
    }

    fn take_operator(&mut self, operators: &[(&'static str, Operator)]) -> Option<Operator> {
        operators.iter().find(|(symbol, _)| self.take(symbol)).map(|(_, operator)| *operator)
    }

    fn close(&mut self) -> Result<(), ExpressionError> {
        if self.take(")") { Ok(()) } else { Err(self.unexpected("')'")) }
    }

    fn syntax_error(&self, message: impl Into<String>) -> ExpressionError {
        ExpressionError { span: self.span.clone(), message: message.into(), fault: ExpressionFault::Syntax }
    }

    /// Blames everything from `start` to the last token taken.
    fn type_error(&self, start: usize, message: String) -> ExpressionError {
        ExpressionError { span: start..self.read, message, fault: ExpressionFault::Type }
    }

    fn unexpected(&self, wanted: &str) -> ExpressionError {
        self.syntax_error(match &self.token {
            None if self.read == 0 => "it is empty".to_owned(),
            None => format!("it ends where {wanted} should follow"),
            Some(Token::UnclosedText) => "this text has no closing quote".to_owned(),
            Some(Token::Stray('=')) => "use '==' to compare two values".to_owned(),
            Some(Token::Stray('‘' | '’' | '“' | '”')) => {
                "use straight quotes around text, as in 'alarm'".to_owned()
            }
            Some(Token::Symbol(",")) => "',' cannot stand here; write decimals with a point, as in 1.5".to_owned(),
            Some(_) => format!("expected {wanted}, not '{}'", &self.text[self.span.clone()]),
        })
    }

    fn nested(&mut self, inner: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_EXPRESSION_LEVELS {
            let message = format!("it nests deeper than the limit of {MAX_EXPRESSION_LEVELS} levels");
            return Err(ExpressionError { fault: ExpressionFault::TooDeep, ..self.syntax_error(message) });
        }
        self.depth += 1;
        let parsed: Parsed = inner(self);
        self.depth -= 1;
        parsed
    }

    fn either(&mut self) -> Parsed {
        self.logic("||", "or", Self::both)
    }

    fn both(&mut self) -> Parsed {
        self.logic("&&", "and", Self::negation)
    }

    fn logic(&mut self, symbol: &'static str, word: &str, operand: fn(&mut Self) -> Parsed) -> Parsed {
        let mut operands: Vec<Term> = Vec::new();
        loop {
            let start: usize = self.span.start;
            let (term, result) = operand(self)?;
            if operands.is_empty() && self.token != Some(Token::Symbol(symbol)) {
                return Ok((term, result));
            }
            typing::logic(word, &result).map_err(|cause| self.type_error(start, cause))?;
            operands.push(term);
            if !self.take(symbol) {
                return Ok((Term::Logic { decisive: word == "or", operands }, Type::Bool));
            }
        }
    }

    /// `not` binds more loosely than a comparison: `not a == b` is `not (a == b)`.
    fn negation(&mut self) -> Parsed {
        if self.take("!") { self.inverted(Self::negation) } else { self.comparison() }
    }

    fn inverted(&mut self, operand: fn(&mut Self) -> Parsed) -> Parsed {
        let start: usize = self.span.start;
        let (term, result) = self.nested(operand)?;
        typing::logic("not", &result).map_err(|cause| self.type_error(start, cause))?;
        Ok((Term::Not(Box::new(term)), Type::Bool))
    }

    fn comparison(&mut self) -> Parsed {
        let start: usize = self.span.start;
        let left: (Term, Type) = self.sum()?;
        let Some(operator) = self.take_operator(COMPARISONS) else { return Ok(left) };
        let right: (Term, Type) = self.sum()?;
        typing::comparison(operator, &left, &right).map_err(|cause| self.type_error(start, cause))?;
        if COMPARISONS.iter().any(|(symbol, _)| self.token == Some(Token::Symbol(symbol))) {
            return Err(self.syntax_error("join comparisons with 'and', as in a < b and b < c"));
        }
        Ok((Term::Chain(Box::new(left.0), vec![(operator, right.0)]), Type::Bool))
    }

    fn sum(&mut self) -> Parsed {
        self.chain(SUMS, |parser| parser.chain(PRODUCTS, Self::signed))
    }

    fn chain(&mut self, operators: &[(&'static str, Operator)], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let start: usize = self.span.start;
        let (first, mut result) = operand(self)?;
        let mut rest: Vec<(Operator, Term)> = Vec::new();
        while let Some(operator) = self.take_operator(operators) {
            let (term, right) = operand(self)?;
            result = typing::arithmetic(operator, &result, &right).map_err(|cause| self.type_error(start, cause))?;
            rest.push((operator, term));
        }
        Ok((if rest.is_empty() { first } else { Term::Chain(Box::new(first), rest) }, result))
    }

    fn signed(&mut self) -> Parsed {
        let start: usize = self.span.start;
        if self.take("!") {
            return self.inverted(Self::signed);
        }
        if !self.take("-") {
            return self.atom();
        }
        let (term, operand) = self.nested(Self::signed)?;
        let result: Type = typing::arithmetic(Operator::Multiply, &operand, &Type::Int)
            .map_err(|_| self.type_error(start, format!("'-' needs a number, not {}", operand.in_words())))?;
        Ok((Term::Chain(Box::new(term), vec![(Operator::Multiply, Term::Constant(Value::Int(-1)))]), result))
    }

    fn atom(&mut self) -> Parsed {
        let (value, result): (Value, Type) = match &self.token {
            Some(Token::Bool(flag)) => (Value::Bool(*flag), Type::Bool),
            Some(Token::Text(text)) => (Value::Text(text.as_str().into()), Type::String),
            Some(Token::Number(digits)) => self.number(digits)?,
            Some(Token::Word(name)) => return self.key_or_call(name),
            Some(Token::Symbol("(")) => {
                self.advance();
                let inner: (Term, Type) = self.nested(Self::either)?;
                return self.close().map(|()| inner);
            }
            _ => return Err(self.unexpected("a value")),
        };
        self.advance();
        Ok((Term::Constant(value), result))
    }

    fn number(&self, digits: &str) -> Result<(Value, Type), ExpressionError> {
        let is_whole = digits.bytes().all(|byte| byte.is_ascii_digit());
        match (digits.parse::<i64>(), digits.parse::<f64>()) {
            (Ok(number), _) => Ok((Value::Int(number), Type::Int)),
            (_, Ok(number)) if number.is_finite() && !is_whole => Ok((Value::Float(number), Type::Float)),
            (_, Ok(_)) => Err(self.syntax_error(format!("the number {digits} is too large"))),
            _ => Err(self.syntax_error(format!("'{digits}' is not a number"))),
        }
    }

    fn key_or_call(&mut self, name: &'a str) -> Parsed {
        let start: usize = self.span.start;
        self.advance();
        if self.take("(") {
            return self.call(name, start);
        }
        let Some((number, key)) = self.keys.get(name) else {
            let hint: String =
                did_you_mean(self.keys.suggester.among(name, self.keys.names().chain(["true", "false"])));
            return Err(self.type_error(start, format!("there is no key '{name}'{hint}")));
        };
        Ok((Term::Key(number), key.value_type.clone()))
    }

    fn call(&mut self, name: &str, start: usize) -> Parsed {
        let Some(function) = FUNCTIONS.iter().find(|function| function.name == name) else {
            let hint: String = did_you_mean(closest_name(name, FUNCTIONS.iter().map(|function| function.name)));
            let error: ExpressionError = self.syntax_error(format!("there is no function '{name}'{hint}"));
            return Err(ExpressionError { span: start..start + name.len(), ..error });
        };
        let mut arguments: Vec<(Term, Type)> = vec![self.nested(Self::either)?];
        while self.take(",") {
            arguments.push(self.nested(Self::either)?);
        }
        self.close()?;
        let (terms, types): (Vec<Term>, Vec<Type>) = arguments.into_iter().unzip();
        let result: Option<Type> = match function.signature {
            Signature::Key(ref result) => matches!(*terms, [Term::Key(_)]).then(|| result.clone()),
            Signature::Values(result_of) => result_of(&types),
        };
        let result: Type = result.ok_or_else(|| self.type_error(start, format!("{name} needs {}", function.needs)))?;
        Ok((Term::Call(function, terms), result))
    }
}

fn did_you_mean(meant: Option<&str>) -> String {
    meant.map(|meant| format!("; did you mean '{meant}'?")).unwrap_or_default()
}
