//! A recursive-descent parser that checks types as it goes.

use std::collections::BTreeMap;
use std::ops::Range;

use super::error::{ExpressionError, ExpressionFault};
use super::functions::{FUNCTIONS, Signature};
use super::key_table::KeyTable;
use super::lexer::{Lexer, Token};
use super::syntax::{Expression, Operator, Term};
use super::typing::{self, did_you_mean};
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
        Self::parse_with(text, keys, &Type::String)
    }

    /// Whether `text` gives what is `wanted` once its quoted texts are taken for choices or paths, as in
    /// `if(hurt, 'wild', 'calm')` for an enum.
    pub(crate) fn fits_as_choices(text: &str, keys: &KeyTable<'_>, wanted: &Type) -> bool {
        let mut innermost = wanted;
        while let Type::List(item) = innermost {
            innermost = &item.value_type;
        }
        innermost.is_text() && Self::parse_with(text, keys, innermost).is_ok_and(|(_, result)| wanted.accepts(&result))
    }

    fn parse_with(text: &str, keys: &KeyTable<'_>, text_type: &Type) -> Result<(Self, Type), ExpressionError> {
        check_length(text)?;
        let mut parser = Parser::new(text, 0, keys, text_type);
        let (root, result) = parser.either()?;
        parser.end("an operator")?;
        Ok((Self::new(root), result))
    }
}

pub(crate) fn check_length(text: &str) -> Result<(), ExpressionError> {
    if text.len() > MAX_BYTES {
        let message = format!("it is longer than the limit of {} KiB", MAX_BYTES / 1024);
        return Err(ExpressionError { span: 0..text.len(), message, fault: ExpressionFault::TooDeep });
    }
    Ok(())
}

/// Reads a slot of the template `text`: a key, and the path that follows it.
pub(super) fn parse_slot(text: &str, key: Range<usize>, path: Range<usize>, keys: &KeyTable<'_>) -> Parsed {
    let mut parser = Parser::new(&text[..path.end], path.start, keys, &Type::String);
    let whole = parser.key(&text[key.clone()], key.start)?;
    let slot = parser.steps(whole, key.start)?;
    parser.end("a field or an index").map(|()| slot)
}

struct Parser<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    keys: &'a KeyTable<'a>,
    /// The type of each quoted text that fits it.
    text_type: &'a Type,
    /// The next token and where it is.
    token: Option<Token<'a>>,
    span: Range<usize>,
    /// Where the last token taken ended.
    read: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, start: usize, keys: &'a KeyTable<'a>, text_type: &'a Type) -> Self {
        let lexer = Lexer::at(text, start);
        let mut parser = Self { text, lexer, keys, text_type, token: None, span: start..start, read: 0, depth: 0 };
        parser.advance();
        parser
    }

    fn end(&self, wanted: &str) -> Result<(), ExpressionError> {
        if self.token.is_some() { Err(self.unexpected(wanted)) } else { Ok(()) }
    }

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

    fn close(&mut self, bracket: &'static str) -> Result<(), ExpressionError> {
        if self.take(bracket) { Ok(()) } else { Err(self.unexpected(&format!("'{bracket}'"))) }
    }

    /// Values with commas between them, up to the closing `bracket`.
    fn values(&mut self, bracket: &'static str) -> Result<(Vec<Term>, Vec<Type>), ExpressionError> {
        if self.take(bracket) {
            return Ok(Default::default());
        }
        let mut values = vec![self.nested(Self::either)?];
        while self.take(",") {
            values.push(self.nested(Self::either)?);
        }
        self.close(bracket).map(|()| values.into_iter().unzip())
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
        // No key can follow a value, so here `in` is the operator.
        if self.token == Some(Token::Word("in")) {
            self.advance();
            let list = self.sum()?;
            typing::membership(&left, &list).map_err(|cause| self.type_error(start, cause))?;
            return Ok((Term::Chain(Box::new(left.0), vec![(Operator::In, list.0)]), Type::Bool));
        }
        let Some(operator) = self.take_operator(COMPARISONS) else { return Ok(left) };
        let right: (Term, Type) = self.sum()?;
        typing::comparison(operator, &left, &right).map_err(|cause| self.type_error(start, cause))?;
        if COMPARISONS.iter().any(|(symbol, _)| self.token == Some(Token::Symbol(symbol))) {
            return Err(self.syntax_error("join comparisons with 'and', as in a < b and b < c"));
        }
        let makes_list =
            [&left, &right].iter().any(|side| matches!(side.1, Type::List(_)) && !matches!(side.0, Term::Key(_)));
        let compared = |operator| Term::Chain(Box::new(left.0), vec![(operator, right.0)]);
        let term = match operator {
            Operator::Equal if makes_list => compared(Operator::Alike),
            Operator::NotEqual if makes_list => Term::Not(Box::new(compared(Operator::Alike))),
            _ => compared(operator),
        };
        Ok((term, Type::Bool))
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
            let whole = self.atom()?;
            return self.steps(whole, start);
        }
        let (term, operand) = self.nested(Self::signed)?;
        let result: Type = typing::arithmetic(Operator::Multiply, &operand, &Type::Int)
            .map_err(|_| self.type_error(start, format!("'-' needs a number, not {}", operand.in_words())))?;
        Ok((Term::Chain(Box::new(term), vec![(Operator::Multiply, Term::Constant(Value::Int(-1)))]), result))
    }

    /// The fields and indices that follow a value.
    fn steps(&mut self, (whole, mut result): (Term, Type), start: usize) -> Parsed {
        let mut steps = Vec::new();
        loop {
            let found = if let Some(Token::Field(name)) = self.token {
                self.advance();
                steps.push((Operator::Field, Term::Constant(Value::Text(name.into()))));
                typing::field(&result, name)
            } else if self.take("[") {
                let (index, index_type) = self.nested(Self::either)?;
                self.close("]")?;
                steps.push((Operator::Index, index));
                typing::index(&result, &index_type)
            } else {
                return Ok((if steps.is_empty() { whole } else { Term::Chain(Box::new(whole), steps) }, result));
            };
            result = found.map_err(|cause| self.type_error(start, cause))?;
        }
    }

    fn list(&mut self) -> Parsed {
        let start = self.span.start;
        self.advance();
        let (terms, types) = self.values("]")?;
        let item = types.iter().try_fold(types.first().cloned().unwrap_or_default(), |item, next| {
            typing::common(&item, next).ok_or_else(|| {
                let (item, next) = (item.in_words(), next.in_words());
                self.type_error(start, format!("a list's items must be of one kind, not {item} and {next}"))
            })
        })?;
        let list = Term::List(terms.into_iter().map(|term| widened(term, &item)).collect());
        // A list of constants is made once, so that testing against it allocates nothing.
        let made = list.keys().is_empty().then(|| list.evaluate(&|_| None).ok()).flatten();
        Ok((made.map_or(list, Term::Constant), Type::list_of(item)))
    }

    fn atom(&mut self) -> Parsed {
        let (value, result): (Value, Type) = match &self.token {
            Some(Token::Bool(flag)) => (Value::Bool(*flag), Type::Bool),
            Some(Token::Text(text)) => {
                let value = Value::Text(text.as_str().into());
                let fits = self.text_type.admit(value.clone()).is_some();
                (value, if fits { self.text_type.clone() } else { Type::String })
            }
            Some(Token::Symbol("[")) => return self.list(),
            Some(Token::Number(digits)) => self.number(digits)?,
            Some(Token::Word(name)) => return self.key_or_call(name),
            Some(Token::Symbol("(")) => {
                self.advance();
                let inner: (Term, Type) = self.nested(Self::either)?;
                return self.close(")").map(|()| inner);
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
        if self.take("(") { self.call(name, start) } else { self.key(name, start) }
    }

    fn key(&self, name: &str, start: usize) -> Parsed {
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
        let (terms, types) = self.values(")")?;
        let result: Option<Type> = match function.signature {
            Signature::Key(ref result) => matches!(&*terms, [only] if is_key_or_field(only)).then(|| result.clone()),
            Signature::Values(result_of) | Signature::Draw(result_of) => result_of(&types),
            Signature::Clock => types.is_empty().then_some(Type::Float),
        };
        let result: Type = result.ok_or_else(|| self.type_error(start, format!("{name} needs {}", function.needs)))?;
        let call = Term::Call(function, terms);
        Ok((if name == "if" { widened(call, &result) } else { call }, result))
    }
}

/// An int becomes a float where the type is float, so that what follows treats it as one.
fn widened(term: Term, result: &Type) -> Term {
    match result {
        Type::Float => Term::Chain(Box::new(term), vec![(Operator::Multiply, Term::Constant(Value::Float(1.0)))]),
        _ => term,
    }
}

fn is_key_or_field(term: &Term) -> bool {
    match term {
        Term::Chain(first, steps) => is_key_or_field(first) && steps.iter().all(|(step, _)| *step == Operator::Field),
        _ => matches!(term, Term::Key(_)),
    }
}
