//! Seeded fuzzing. `TREEWRIGHT_FUZZ_ROUNDS` asks for a longer run.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;
use crate::expr::{Environment, Expression, KeyTable, expression_keys, parse_template, template_keys};

const CATALOG: &str = r#"{"format": 1, "nodes": {"Say": {"kind": "command", "keywords": ["talk"], "params": {
    "lines": {"type": "list", "item": {"type": "record", "fields": {"mood": {"type": "enum", "values": ["calm"]}}}},
    "volume": {"type": "float", "default": 0.5, "min": 0}}}}, "events": {"alarm": {"payload": "entity"}}}"#;

const PIECES: [&str; 22] = [
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    "\"",
    "\\",
    "\n",
    "\r",
    "é",
    "-0.0",
    "1e308",
    "null",
    "\\ud800",
    "/* a\n * b */",
    "// c\n",
    "/**/",
    "\"id\": \"a\",",
    "\"type\": \"list\",",
    "\"x\": {\"$key\": 1},",
    "\"children\": [{}],",
];

fn runner() -> TestRunner {
    let cases: u32 = std::env::var("TREEWRIGHT_FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })
}

/// Hands `test` copies of `original` with a few pieces put in or cut out.
fn fuzz(original: &str, test: impl Fn(&[u8])) {
    let edits = prop::collection::vec((any::<Index>(), select(&PIECES[..]), select(&[0, 0, 0, 1, 7][..])), 1..4);
    let outcome = runner().run(&edits, |edits| {
        let mut bytes: Vec<u8> = original.into();
        for (at, piece, cut) in edits {
            let start: usize = at.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + cut), piece.bytes());
        }
        test(&bytes);
        Ok(())
    });
    outcome.unwrap();
}

/// A file is refused with a line, or else writing it keeps everything and is stable.
fn holds<T: PartialEq + std::fmt::Debug>(bytes: &[u8], read: fn(&str, &[u8]) -> Parsed<T>, write: fn(&T) -> String) {
    let parsed: Parsed<T> = read("", bytes);
    assert!(parsed.problems.iter().all(|problem| problem.line.is_some()));
    assert!(!parsed.lossy || parsed.has_errors());
    if let Some(value) = parsed.value.filter(|_| !parsed.lossy) {
        let written: String = write(&value);
        assert_eq!(read("", written.as_bytes()).value, Some(value));
        let comments = |bytes: &[u8]| read_json("", bytes).value.unwrap().comments.len();
        assert_eq!(comments(written.as_bytes()), comments(bytes));
    }
}

#[test]
fn damaged_trees_never_panic_or_lose_anything_silently() {
    fuzz(GUARD, |bytes| holds(bytes, read_tree, write_tree));
}

#[test]
fn damaged_catalogs_never_panic_or_lose_anything_silently() {
    fuzz(CATALOG, |bytes| holds(bytes, read_catalog, write_catalog));
}

/// Mostly well-formed expressions over awkward operands, with a stray piece here and there.
fn expressions() -> impl Strategy<Value = String> {
    const OPERANDS: &str = "least most zero huge spot text list unset loose true 0 -1 0.5 1e308 9223372036854775807 'é' '' [] [most,0.5] spot.x time()";
    const STRAYS: [&str; 16] =
        ["(", ")", "[", "]", ".y", " in", ",", "'", "\\", ".", "1e", "é", "≥", "=", "\u{0}", "not"];
    let words = |list: &'static str| select(list.split(' ').collect::<Vec<&str>>());
    words(OPERANDS).prop_map(str::to_owned).prop_recursive(4, 12, 2, move |inner| {
        prop_oneof![
            12 => (inner.clone(), words("+ - * / % == != < >= and or in"), inner.clone()).prop_map(|(a, sign, b)| format!("({a} {sign} {b})")),
            4 => (words("- not abs len is_set floor ceil round sqrt length text pick"), inner.clone()).prop_map(|(name, a)| format!("{name}({a})")),
            3 => (words("min max distance vec2 direction append without random"), inner.clone(), inner.clone()).prop_map(|(name, a, b)| format!("{name}({a}, {b})")),
            2 => (words("if clamp vec3"), inner.clone(), inner.clone(), inner.clone()).prop_map(|(name, a, b, c)| format!("{name}({a}, {b}, {c})")),
            1 => (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("remap({a}, {b}, 1, {a}, {b})")),
            2 => (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("[{a}, {b}]")),
            1 => (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("{a}[{b}]")),
            1 => (inner, select(&STRAYS[..])).prop_map(|(a, stray)| a + stray),
        ]
    })
}

#[test]
fn expressions_never_panic_and_give_the_type_that_they_promise() {
    let keys: [(&str, Type, Option<Value>); 9] = [
        ("huge", Type::Float, Some(Value::Float(f64::MAX))),
        ("least", Type::Int, Some(Value::Int(i64::MIN))),
        ("list", Type::list_of(Type::Int), Some(Value::List([].into()))),
        ("loose", Type::Any, Some(Value::Vec3([1.0; 3]))),
        ("most", Type::Int, Some(Value::Int(i64::MAX))),
        ("spot", Type::Vec2, Some(Value::Vec2([f64::MAX, f64::MIN]))),
        ("text", Type::String, Some(Value::Text("é".into()))),
        ("unset", Type::Bool, None),
        ("zero", Type::Int, Some(Value::Int(0))),
    ];
    let blackboard = keys.iter().map(|(name, held, _)| ((*name).into(), KeyDecl::new(held.clone()))).collect();
    let outcome = runner().run(&expressions(), |text| {
        prop_assert!(expression_keys(&text).into_iter().all(|span| text.get(span).is_some()));
        match Expression::parse(&text, &KeyTable::new(&blackboard)) {
            Err(error) => prop_assert!(text.get(error.span).is_some()),
            Ok((expression, promised)) => {
                let environment = Environment { seconds: Some(1.0), random: Some(&|| 0.75) };
                let value = expression.root.evaluate_in(&|key| keys[key as usize].2.as_ref(), &environment);
                prop_assert!(value.ok().is_none_or(|value| promised.admit(value).is_some()));
            }
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn templates_never_panic() {
    let parts = ["{", "{", "}", "}", "{a", "{é.a", "{ a", "a", ".", ".x", "[", "]", "[0]", ":", ":9", "é", " ", "'"];
    let values = [Value::List([Value::Float(f64::MAX)].into()), Value::Vec2([f64::MIN, 0.5])];
    let blackboard = ["a", "é.a"].into_iter().map(|name| (name.into(), KeyDecl::new(Type::Any))).collect();
    let keys = KeyTable::new(&blackboard);
    let outcome = runner().run(&proptest::collection::vec(select(parts.to_vec()), 0..6), |parts| {
        let text = parts.concat();
        let spans = template_keys(&text, |name| keys.get(name).is_some());
        prop_assert!(spans.iter().all(|span| text.get(span.clone()).is_some()));
        match parse_template(&text, &keys) {
            Err(error) => prop_assert!(text.get(error.span).is_some()),
            Ok(term) => {
                let mut found: Vec<u32> = spans.into_iter().map(|span| keys.get(&text[span]).unwrap().0).collect();
                found.sort_unstable();
                found.dedup();
                prop_assert_eq!(found, term.keys());
                let filled = term.evaluate(&|key| values.get(key as usize));
                prop_assert!(filled.ok().is_none_or(|filled| matches!(filled, Value::Text(_))));
            }
        }
        Ok(())
    });
    outcome.unwrap();
}
