//! Works out what each quoted text in an expression is compared with or stored in.
//!
//! It splits the text itself, since the parser keeps no positions and gives up on an expression with an error.

use std::collections::BTreeMap;
use std::ops::Range;

use treewright_model::expr::{check_expression, expression_keys, expression_texts, quoted};
use treewright_model::{KeyDecl, MAX_EXPRESSION_LEVELS, Name, Type};

use super::scanner::{Scanner, has_tag, item_of};

pub type Keys = BTreeMap<Name, KeyDecl>;
type Span = Range<usize>;

const LOGIC: [&str; 5] = ["&&", "||", "and", "or", "not"];
const COMPARISONS: [&str; 6] = ["==", "!=", "<=", ">=", "<", ">"];

impl Scanner<'_> {
    /// `wanted` is the type that the result goes into.
    pub fn expression(&mut self, text: &mut String, keys: &Keys, wanted: &Type) {
        let mut literals = expression_texts(text);
        let mut masked = text.clone();
        for (span, _) in &literals {
            masked.replace_range(span.clone(), &"#".repeat(span.len()));
        }
        literals.retain(|(_, said)| said == self.value);
        let is_tagged = |span: Span| keys.get(&text[span]).is_some_and(|key| has_tag(&key.value_type));
        if literals.is_empty() && !expression_keys(text).into_iter().any(is_tagged) {
            return;
        }
        let mut splitter = Splitter { text, masked: &masked, keys, scanner: self, types: BTreeMap::new() };
        splitter.term(0..masked.len(), wanted, 0);
        let types = splitter.types;
        for (span, _) in literals.into_iter().rev() {
            if self.occurs_as(types.get(&span.start).unwrap_or(&Type::Any)) {
                text.replace_range(span, &quoted(self.new));
            }
        }
    }
}

struct Splitter<'a, 's> {
    text: &'a str,
    /// The text with `#` in place of each byte of its quoted texts.
    masked: &'a str,
    keys: &'a Keys,
    scanner: &'a mut Scanner<'s>,
    /// What each quoted text must be, by where it starts.
    types: BTreeMap<usize, Type>,
}

impl Splitter<'_, '_> {
    fn type_of(&self, span: &Span) -> Type {
        check_expression(&self.text[span.clone()], self.keys).unwrap_or_default()
    }

    fn term(&mut self, span: Span, wanted: &Type, level: usize) {
        let start = span.end - self.masked[span.clone()].trim_start().len();
        let written = self.masked[start..span.end].trim_end();
        let (span, level) = (start..start + written.len(), level + 1);
        // A level of brackets takes a step for each kind of operator, and one for itself.
        if written.is_empty() || level > 4 * MAX_EXPRESSION_LEVELS {
            return;
        }
        if written.bytes().all(|byte| byte == b'#') {
            self.types.insert(start, wanted.clone());
        } else if let parts @ [_, _, ..] = &self.split(&span, &LOGIC)[..] {
            parts.iter().for_each(|part| self.term(part.clone(), &Type::Bool, level));
        } else if let [left, right] = &self.split(&span, &COMPARISONS)[..] {
            self.term(left.clone(), &self.type_of(right), level);
            self.term(right.clone(), &self.type_of(left), level);
        } else if let [item, list] = &self.split(&span, &["in"])[..] {
            self.term(item.clone(), item_of(&self.type_of(list)), level);
            self.term(list.clone(), &Type::list_of(self.type_of(item)), level);
        } else if let parts @ [_, _, ..] = &self.split(&span, &["+"])[..] {
            let joined = if matches!(wanted, Type::List(_)) { wanted } else { &Type::Any };
            parts.iter().for_each(|part| self.term(part.clone(), joined, level));
        } else {
            self.scanner.link(&self.type_of(&span), wanted);
            self.brackets(span, wanted, level);
        }
    }

    /// The insides of a call, a list or a pair of brackets, and of any that follow.
    fn brackets(&mut self, span: Span, wanted: &Type, level: usize) {
        let Some(open) = self.masked[span.clone()].find(['(', '[']).map(|at| span.start + at) else { return };
        let close = self.split(&(open + 1..span.end), &[")", "]"])[0].end;
        let parts = self.split(&(open + 1..close), &[","]);
        let wanted = if close + 1 >= span.end { wanted } else { &Type::Any };
        let (head, first) = (self.masked[span.start..open].trim(), self.type_of(&parts[0]));
        for (at, part) in parts.into_iter().enumerate() {
            let inner = match (head, at) {
                ("", _) if self.masked[open..].starts_with('[') => item_of(wanted).clone(),
                ("", _) | ("if", 1..) | ("append" | "without", 0) => wanted.clone(),
                ("append" | "without", _) => item_of(if has_tag(&first) { &first } else { wanted }).clone(),
                ("pick", _) => Type::list_of(wanted.clone()),
                _ => Type::Any,
            };
            self.term(part, &inner, level);
        }
        if close + 1 < span.end {
            self.term(close + 1..span.end, &Type::Any, level);
        }
    }

    /// The parts of `span` between these operators, where they stand outside all brackets.
    fn split(&self, span: &Span, operators: &[&str]) -> Vec<Span> {
        let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '.';
        let (mut parts, mut start, mut depth) = (Vec::new(), span.start, 0_usize);
        for (offset, letter) in self.masked[span.clone()].char_indices() {
            let at = span.start + offset;
            let stands_here = |operator: &&&str| {
                self.masked[at..span.end].strip_prefix(**operator).is_some_and(|after| {
                    !is_in_name(letter) || !self.masked[..at].ends_with(is_in_name) && !after.starts_with(is_in_name)
                })
            };
            if let Some(operator) = operators.iter().find(stands_here).filter(|_| depth == 0 && at >= start) {
                parts.push(start..at);
                start = at + operator.len();
            }
            match letter {
                '(' | '[' => depth += 1,
                ')' | ']' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        parts.push(start..span.end);
        parts
    }
}
