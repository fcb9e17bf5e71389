//! What can be completed in an expression, and in the braces of a filled-in text.

use std::collections::BTreeMap;

use treewright_model::expr::{FUNCTIONS, Function};
use treewright_model::{KeyDecl, Name, Type};

use super::completion::{Completion, Offer};
use super::types::type_words;

type Keys = BTreeMap<Name, KeyDecl>;

/// Each with a reminder of its use.
const KEYWORDS: [(&str, &str); 5] =
    [("and ", "both"), ("or ", "either"), ("not ", "the opposite"), ("true", ""), ("false", "")];

const MAX_OFFERED: usize = 200;

/// The completions of the word that `text` ends with. With no word begun, they come only if they are asked for.
pub fn in_expression(text: &str, is_asked: bool, keys: &Keys) -> Offer {
    let (before, word) = split_word(text);
    let typed = word.to_lowercase();
    let is_whole = keys.contains_key(word) || KEYWORDS.iter().any(|(keyword, _)| keyword.trim() == typed);
    let completions = if before.matches('\'').count() % 2 == 1 {
        enum_values(keys, &typed, "").collect()
    } else if before.matches('"').count() % 2 == 1 || typed.starts_with(char::is_numeric) {
        Vec::new()
    } else if let Some(path) = before.strip_suffix('.') {
        fields(keys, path, &typed).into_iter().filter(|field| field.title != word).collect()
    } else if !is_asked && (is_whole || typed.is_empty()) {
        Vec::new()
    } else {
        let keywords = KEYWORDS.iter().map(|(keyword, reminder)| Completion {
            inserted: (*keyword).to_owned(),
            ..completion(keyword.trim(), reminder)
        });
        let words = FUNCTIONS.iter().map(call).chain(keywords).filter(|word| word.inserted.starts_with(&typed));
        let values = enum_values(keys, &typed, "'").filter(|_| !typed.is_empty());
        matching_keys(keys, &typed).chain(words).chain(values).collect()
    };
    ranked(text, word, completions)
}

/// The keys and fields that complete a slot which is still open at the end of `text`.
pub fn in_text(text: &str, keys: &Keys) -> Offer {
    let (before, word) = split_word(text);
    let typed = word.to_lowercase();
    let outside = before.trim_end_matches(|letter| is_in_word(letter) || letter == '.');
    // Two braces stand for one, and open no slot.
    let braces = outside.len() - outside.trim_end_matches('{').len();
    let completions = match before.strip_suffix('.') {
        _ if braces.is_multiple_of(2) => Vec::new(),
        Some(path) => fields(keys, path, &typed),
        None => matching_keys(keys, &typed).collect(),
    };
    let closed = |name: Completion| Completion { inserted: format!("{}}}", name.inserted), ..name };
    ranked(text, word, completions.into_iter().map(closed).collect())
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Cuts `text` before the word that it ends with.
fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(is_in_word).len())
}

/// Those that start with the word come first.
fn ranked(text: &str, word: &str, mut completions: Vec<Completion>) -> Offer {
    let typed = word.to_lowercase();
    completions.sort_by_cached_key(|completion| !completion.inserted.to_lowercase().starts_with(&typed));
    completions.truncate(MAX_OFFERED);
    Offer { word: text.len() - word.len()..text.len(), completions }
}

fn completion(name: &str, detail: &str) -> Completion {
    Completion { inserted: name.to_owned(), title: name.to_owned(), detail: detail.to_owned(), help: String::new() }
}

fn typed_name(name: &str, value_type: &Type, help: &str) -> Completion {
    Completion { help: help.to_owned(), ..completion(name, type_words(value_type.word())) }
}

fn matching_keys(keys: &Keys, typed: &str) -> impl Iterator<Item = Completion> {
    let matching = keys.iter().filter(move |(name, _)| name.to_lowercase().contains(typed));
    matching.map(|(name, key)| typed_name(name, &key.value_type, &key.help))
}

fn call(function: &Function) -> Completion {
    let Function { name, arguments, help, .. } = function;
    let title = format!("{name}({arguments})");
    let inserted = if arguments.is_empty() { title.clone() } else { format!("{name}(") };
    Completion { inserted, title, detail: String::new(), help: (*help).to_owned() }
}

/// The values of the enum keys that start with `typed`, in quotes from `opening` on.
fn enum_values(keys: &Keys, typed: &str, opening: &str) -> impl Iterator<Item = Completion> {
    keys.iter().flat_map(move |(name, key)| {
        let values = if let Type::Enum(values) | Type::Tree(values) = &key.value_type { &values[..] } else { &[] };
        values.iter().filter(move |value| value.to_lowercase().starts_with(typed)).map(move |value| Completion {
            inserted: format!("{opening}{value}'"),
            ..completion(value, &format!("for {name}"))
        })
    })
}

/// The fields of the record, or the axes of the vector, whose path `text` ends with.
fn fields(keys: &Keys, text: &str, typed: &str) -> Vec<Completion> {
    let path = &text[text.trim_end_matches(|letter| is_in_word(letter) || letter == '.').len()..];
    let mut steps = path.split('.');
    let mut owner = steps.next().and_then(|key| keys.get(key)).map(|key| &key.value_type);
    for step in steps {
        owner = if let Some(Type::Record(fields)) = owner { fields.get(step).map(|f| &f.value_type) } else { None };
    }
    let axes = |names: &[&str]| names.iter().map(|axis| typed_name(axis, &Type::Float, "")).collect();
    let mut all: Vec<Completion> = match owner {
        Some(Type::Record(fields)) => {
            fields.iter().map(|(name, field)| typed_name(name, &field.value_type, &field.help)).collect()
        }
        Some(Type::Vec2) => axes(&["x", "y"]),
        Some(Type::Vec3) => axes(&["x", "y", "z"]),
        _ => Vec::new(),
    };
    all.retain(|field| field.title.to_lowercase().contains(typed));
    all
}
