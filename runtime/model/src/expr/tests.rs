//! What expressions give, and what is wrong with the ones that give nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Expression, Fault, KeyTable, check_expression, expression_keys, is_expression_name, template_keys};
use crate::{Entity, KeyDecl, Name, Type, Value};

/// In name order, as a key table numbers them.
fn keys() -> Vec<(&'static str, Type, Option<Value>)> {
    vec![
        ("ammo", Type::Int, Some(Value::Int(7))),
        ("home", Type::Vec2, Some(Value::Vec2([3.0, 4.0]))),
        ("missing", Type::Int, None),
        ("mood", Type::Enum(Arc::new(["calm".into(), "angry".into()])), Some(Value::Text("calm".into()))),
        ("path", Type::list_of(Type::Int), Some(Value::List(Arc::new([Value::Int(1), Value::Int(2)])))),
        ("target", Type::Entity, Some(Value::Entity(Entity(9)))),
        ("गति", Type::Float, Some(Value::Float(1.5))),
    ]
}

fn blackboard() -> BTreeMap<Name, KeyDecl> {
    keys().into_iter().map(|(name, value_type, _)| (name.into(), KeyDecl::new(value_type))).collect()
}

fn evaluate(text: &str) -> Result<Value, Fault> {
    let values = keys();
    let (expression, _) = Expression::parse(text, &KeyTable::new(&blackboard())).expect(text);
    expression.evaluate(&|key| values[key as usize].2.as_ref())
}

#[test]
fn operators_and_functions_give_the_expected_values() {
    let cases: [(&str, Value); 16] = [
        ("1 + 2 * 3 - 4", Value::Int(3)),
        ("10 - 3 - 2", Value::Int(5)),
        ("ammo / 2", Value::Float(3.5)),
        ("-ammo % 4", Value::Int(-3)),
        ("गति * 2e1", Value::Float(30.0)),
        ("min(ammo, 3, 5) + max(1, .5) + abs(-2)", Value::Float(6.0)),
        ("distance(home, home * 2)", Value::Float(5.0)),
        ("home - home / 2", Value::Vec2([1.5, 2.0])),
        ("len(path) + len('né')", Value::Int(4)),
        (r"'it\'s'", Value::Text("it's".into())),
        ("mood == 'calm' && target == 9", Value::Bool(true)),
        ("ammo == 7.0", Value::Bool(true)),
        ("not ammo > 9 and !false", Value::Bool(true)),
        ("true or false and false", Value::Bool(true)),
        ("is_set(missing) and missing > 0", Value::Bool(false)),
        ("ammo >= 7 || 1 / 0 > 0", Value::Bool(true)),
    ];
    for (text, expected) in cases {
        assert_eq!(evaluate(text), Ok(expected), "{text}");
    }
}

#[test]
fn unset_keys_overflow_and_zero_divisors_are_faults() {
    assert_eq!(evaluate("missing + 1"), Err(Fault::Unset(2)));
    for (text, cause) in [
        ("1 / 0", "zero"),
        ("1 % 0", "zero"),
        ("home / 0", "zero"),
        ("9223372036854775807 + 1", "overflow"),
        ("abs(-9223372036854775807 - 1)", "overflow"),
        ("1e308 * 10", "overflow"),
    ] {
        assert!(matches!(evaluate(text), Err(Fault::Other(reason)) if reason.contains(cause)), "{text}");
    }
}

#[test]
fn errors_name_the_cause_and_the_place() {
    for (text, blamed, cause) in [
        ("", "", "empty"),
        ("amo > 0", "amo", "did you mean 'ammo'"),
        ("ammo = 1", "=", "'=='"),
        ("ammo > 1,5", ",", "point"),
        ("(ammo", "", "')'"),
        ("'open", "'open", "closing quote"),
        ("1 + (mood * 2)", "mood * 2", "arithmetic"),
        ("true and ammo", "ammo", "true or false"),
        ("mood == 'clam'", "mood == 'clam'", "did you mean 'calm'"),
        ("1 < 2 < 3", "<", "'and'"),
        ("lenn(path)", "lenn", "did you mean 'len'"),
        ("is_set(1)", "is_set(1)", "one key"),
        ("target > 1", "target > 1", "cannot compare"),
        ("99999999999999999999", "99999999999999999999", "too large"),
    ] {
        let error = check_expression(text, &blackboard()).expect_err(text);
        assert_eq!(&text[error.span], blamed, "{text}");
        assert!(error.message.contains(cause), "{text}: {}", error.message);
    }
}

#[test]
fn only_nesting_counts_towards_the_depth_limit() {
    let wrapped = |levels: usize| format!("{}1{}", "(".repeat(levels), ")".repeat(levels));
    assert_eq!(evaluate(&wrapped(64)), Ok(Value::Int(1)));
    assert_eq!(evaluate(&vec!["1"; 5000].join("+")), Ok(Value::Int(5000)));
    for text in [wrapped(65), "-".repeat(9999), "not ".repeat(9999), "abs(".repeat(9999)] {
        assert!(check_expression(&text, &blackboard()).unwrap_err().message.contains("64 levels"));
    }
}

#[test]
fn key_names_are_found_outside_text_and_calls() {
    let text = "len(len) > ammo and 'ammo' == mood ??";
    let names: Vec<&str> = expression_keys(text).into_iter().map(|span| &text[span]).collect();
    assert_eq!(names, ["len", "ammo", "mood"]);
    assert!(is_expression_name("गति") && !is_expression_name("and") && !is_expression_name("a b"));
}

#[test]
fn fields_and_the_operator_in_are_not_keys() {
    let text = "in in in and ship.in[at].not in (crew) or not in or if(if, time, time())";
    let names: Vec<&str> = expression_keys(text).into_iter().map(|span| &text[span]).collect();
    assert_eq!(names, ["in", "in", "ship", "at", "crew", "in", "if", "time"]);
}

#[test]
fn key_names_are_found_in_the_slots_of_any_template() {
    let text = "{{no}} {left:1} } {ship.name} {a.b} {a.b.c} { my key } {crew[at].name} {} {{{é}}} {open {last}";
    let names: Vec<&str> = template_keys(text, |name| name == "a.b").into_iter().map(|span| &text[span]).collect();
    assert_eq!(names, ["left", "ship", "a.b", "a.b", "my key", "crew", "at", "é", "last"]);
}
