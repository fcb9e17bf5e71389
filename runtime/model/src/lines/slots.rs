//! Compares, renames and fills the slots of a line's template.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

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
        parts(template).filter_map(|(written, slot)| Some((slot?, written))).collect::<BTreeMap<_, _>>()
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

/// Whether filling in `template` could have given `text`.
pub fn fits_template(template: &str, text: &str) -> bool {
    let mut runs = vec![String::new()];
    for (piece, _) in pieces(template) {
        match (piece, runs.last_mut()) {
            (Piece::Text(plain), Some(run)) => run.push_str(plain),
            _ => runs.push(String::new()),
        }
    }
    let [first, middle @ .., last] = &runs[..] else { return runs[0] == text };
    let inside = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    inside.and_then(|inside| middle.iter().try_fold(inside, |rest, run| Some(rest.split_once(run)?.1))).is_some()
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
pub fn fill_slots<'v>(template: &str, value_of: impl Fn(&str) -> Option<&'v Value>) -> Option<Value> {
    let term = |(piece, _)| match piece {
        Piece::Text(plain) => Some((Term::Constant(Value::Text(plain.into())), None)),
        Piece::Slot(path, decimals) => {
            let decimals = decimals.and_then(|digit| digit.trim().parse().ok()).filter(|count| *count <= 9);
            Some((Term::Constant(value_of(template[path].trim())?.clone()), decimals))
        }
        Piece::LoneBrace => None,
    };
    Term::Text(pieces(template).map(term).collect::<Option<_>>()?).evaluate(&|_| None).ok()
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
    fn a_filled_text_fits_its_template() {
        let template = "{{{left}}} s, {speed:1}!";
        let [left, speed] = [Value::Int(3), Value::Float(0.25)];
        let filled =
            fill_slots(template, |slot| Some(if slot == "left" { &left } else { &speed })).unwrap().to_string();
        assert_eq!(filled, "{3} s, 0.3!");
        assert!(fits_template(template, &filled));
        assert!(!fits_template(template, "{3} s 0.3!"));
        assert!(!fits_template("Go", "Go on"));
    }
}
