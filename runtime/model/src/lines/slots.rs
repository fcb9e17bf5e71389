//! Compares, renames and fills the slots of a line's template.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use crate::compact::inserted;
use crate::expr::{Expression, KeyTable, Piece, Term, check_length, parse_template, pieces};
use crate::{KeyDecl, Name, Value};

/// What a slot shows, and its decimals. Spaces around either do not count.
type Slot<'a> = (&'a str, Option<&'a str>);

/// Each piece as it is written, and the slot if it is one.
fn parts(template: &str) -> impl Iterator<Item = (&str, Option<Slot<'_>>)> {
    pieces(template).map(|(piece, span)| match piece {
        Piece::Slot(path, decimals) => (&template[span], Some((template[path].trim(), decimals.map(str::trim)))),
        Piece::Text(_) | Piece::LoneBrace => (&template[span], None),
    })
}

/// Each slot once, in its braces.
pub fn slots_of(template: &str) -> Vec<&str> {
    let mut seen = BTreeSet::new();
    parts(template).filter_map(|(written, slot)| seen.insert(slot?).then_some(written)).collect()
}

/// Where each slot stands, with its braces.
pub fn slot_spans(template: &str) -> Vec<Range<usize>> {
    pieces(template).filter_map(|(piece, span)| matches!(piece, Piece::Slot(..)).then_some(span)).collect()
}

/// Why `text` cannot stand in for `source`. It completes a sentence such as "The translation …".
pub fn slot_mismatch(source: &str, text: &str) -> Option<String> {
    if let Err(error) = check_length(text) {
        return Some(error.message.trim_start_matches("it ").to_owned());
    }
    if let Some((_, span)) = pieces(text).find(|(piece, _)| matches!(piece, Piece::LoneBrace)) {
        return Some(format!("has a '{0}' with no partner; write '{0}{0}' to show a brace", &text[span]));
    }
    let [wanted, given] = [source, text].map(|template| {
        inserted::<BTreeMap<_, _>, _>(parts(template).filter_map(|(written, slot)| Some((slot?, written))))
    });
    let faults = [("lacks", &wanted, &given), ("should not have", &given, &wanted)].map(|(verb, these, others)| {
        let listed: Vec<&str> =
            these.iter().filter(|(slot, _)| !others.contains_key(*slot)).map(|(_, it)| *it).collect();
        (!listed.is_empty()).then(|| format!("{verb} {}", listed.join(", ")))
    });
    faults.into_iter().flatten().reduce(|first, second| format!("{first} and {second}"))
}

/// `text`, which was written for the line `then`, with the slots that the line has `now`.
///
/// `None` if more than its slots has changed. So renaming a key makes no translation stale.
pub fn follow_slots(then: &str, now: &str, text: &str) -> Option<String> {
    let (mut renames, mut later) = (BTreeMap::new(), parts(now));
    for (written, slot) in parts(then) {
        let is_same = match (slot, later.next()?) {
            (Some(slot), (new, Some(_))) => *renames.entry(slot).or_insert(new) == new || then == now,
            (None, (new, None)) => written == new,
            _ => false,
        };
        if !is_same {
            return None;
        }
    }
    let renamed =
        parts(text).map(|(written, slot)| slot.and_then(|slot| renames.get(&slot).copied()).unwrap_or(written));
    later.next().is_none().then(|| renamed.collect())
}

/// The values with which `template` was filled in to give `text`, or `None` if no values give that.
///
/// `now` has each slot's present value. One that has changed since is read back from the text, as the same type.
pub fn values_in(template: &str, text: &str, now: &[(Name, Value)]) -> Option<Vec<(Name, Value)>> {
    let gives = |template: &str, values: &[(Name, Value)], wanted: &str| {
        fill_slots(template, values).is_some_and(|filled| *filled == *wanted)
    };
    if gives(template, now, text) {
        return Some(now.to_vec());
    }
    let mut values: Vec<(Name, Value)> = Vec::new();
    for ((written, slot), shown) in parts(template).filter(|(_, slot)| slot.is_some()).zip(slot_texts(template, text)?)
    {
        let (path, _) = slot?;
        let value = match value_of(now, path) {
            Some(value) if gives(written, now, shown) => value.clone(),
            Some(Value::Int(_)) => Value::Int(shown.split('.').next()?.parse().ok()?),
            Some(Value::Float(_)) => Value::Float(shown.parse().ok().filter(|number: &f64| number.is_finite())?),
            Some(Value::Bool(_)) => Value::Bool(shown.parse().ok()?),
            _ => Value::Text(shown.into()),
        };
        if value_of(&values, path).is_none() {
            values.push((path.into(), value));
        }
    }
    gives(template, &values, text).then_some(values)
}

/// The parts of `text` that lie between the template's own words, one for each slot.
fn slot_texts<'t>(template: &str, text: &'t str) -> Option<Vec<&'t str>> {
    let mut runs = vec![String::new()];
    for (piece, _) in pieces(template) {
        match (piece, runs.last_mut()) {
            (Piece::Text(plain), Some(run)) => run.push_str(plain),
            _ => runs.push(String::new()),
        }
    }
    let [first, middle @ .., last] = &runs[..] else { return None };
    let (mut texts, mut rest) = (Vec::new(), text.strip_prefix(first)?.strip_suffix(last)?);
    for run in middle {
        let (shown, later) = rest.split_once(run)?;
        texts.push(shown);
        rest = later;
    }
    texts.push(rest);
    Some(texts)
}

fn value_of<'v>(values: &'v [(Name, Value)], path: &str) -> Option<&'v Value> {
    values.iter().find(|(slot, _)| slot.as_str() == path).map(|(_, value)| value)
}

/// What each slot shows, once: its path as written, and how to work that out from a tree's `keys`.
pub fn slot_expressions(template: &str, keys: &BTreeMap<Name, KeyDecl>) -> Vec<(String, Expression)> {
    let (keys, mut seen) = (KeyTable::new(keys), BTreeSet::new());
    let expression = |(written, slot): (&str, Option<Slot>)| {
        let path = slot.map(|(path, _)| path.to_owned()).filter(|path| seen.insert(path.clone()))?;
        let Term::Text(mut terms) = parse_template(written, &keys).ok()? else { return None };
        Some((path, Expression::new(terms.pop()?.0)))
    };
    parts(template).filter_map(expression).collect()
}

/// The template with each slot's value in its place. `None` if one is missing.
pub fn fill_slots(template: &str, values: &[(Name, Value)]) -> Option<Arc<str>> {
    let term = |(piece, _)| match piece {
        Piece::Text(plain) => Some((Term::Constant(Value::Text(plain.into())), None)),
        Piece::Slot(path, decimals) => {
            let decimals = decimals.and_then(|digit| digit.trim().parse().ok()).filter(|count| *count <= 9);
            Some((Term::Constant(value_of(values, template[path].trim())?.clone()), decimals))
        }
        Piece::LoneBrace => None,
    };
    let filled = Term::Text(pieces(template).map(term).collect::<Option<_>>()?).evaluate(&|_| None);
    if let Ok(Value::Text(text)) = filled { Some(text) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_translation_may_reorder_and_repeat_slots_but_not_change_them() {
        assert_eq!(slot_mismatch("{a} of {b:1}", "{b :1} {{ { a } {a}"), None);
        assert_eq!(slot_mismatch("{a} of {b}", "{a} de {c}").unwrap(), "lacks {b} and should not have {c}");
        assert_eq!(slot_mismatch("{a:1}", "{a}").unwrap(), "lacks {a:1} and should not have {a}");
        assert!(slot_mismatch("{a}", "{a} }").unwrap().contains("no partner"));
        assert_eq!(slot_mismatch("a", &"a".repeat(70_000)).unwrap(), "is longer than the limit of 64 KiB");
    }

    #[test]
    fn a_translation_follows_renamed_slots_and_nothing_else() {
        assert_eq!(follow_slots("{a} hit {b}", "{b} hit {c:1}", "{b} par { a }").unwrap(), "{c:1} par {b}");
        for now in ["{a} hits {a}", "{a} hit {a}!", "{a} hit ", "{a} hit {b}"] {
            assert_eq!(follow_slots("{a} hit {a}", now, "{a}"), None, "{now}");
        }
    }

    #[test]
    fn the_values_that_a_text_was_filled_with_are_found_again() {
        let template = "{{{left}}} s, {speed:1}!";
        let values = |left, speed| vec![("left".into(), Value::Int(left)), ("speed".into(), Value::Float(speed))];
        let filled = fill_slots(template, &values(3, 0.25)).unwrap();
        assert_eq!(&*filled, "{3} s, 0.3!");
        assert_eq!(values_in(template, &filled, &values(3, 0.25)), Some(values(3, 0.25)));
        assert_eq!(values_in(template, &filled, &values(2, 0.25)), Some(values(3, 0.25)));
        assert_eq!(values_in(template, &filled, &values(3, 9.0)), Some(values(3, 0.3)));
        for other in ["{3} s 0.3!", "{three} s, 0.3!"] {
            assert_eq!(values_in(template, other, &values(3, 0.25)), None, "{other}");
        }
        assert_eq!(values_in("Go", "Go on", &[]), None);
    }
}
