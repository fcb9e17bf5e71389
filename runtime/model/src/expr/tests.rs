//! What expressions give, and what is wrong with the ones that give nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{
    Environment, Expression, Fault, KeyTable, check_expression, check_template, escaped_template, expression_keys,
    is_expression_name, parse_template, template_keys,
};
use crate::{Entity, KeyDecl, Name, ParamSpec, Type, Value};

/// In name order, as a key table numbers them.
fn keys() -> Vec<(&'static str, Type, Option<Value>)> {
    vec![
        ("ammo", Type::Int, Some(Value::Int(7))),
        ("home", Type::Vec2, Some(Value::Vec2([3.0, 4.0]))),
        ("missing", Type::Int, None),
        ("mood", Type::Enum(Arc::new(["calm".into(), "angry".into()])), Some(Value::Text("calm".into()))),
        ("path", Type::list_of(Type::Int), Some(Value::List(Arc::new([Value::Int(1), Value::Int(2)])))),
        (
            "ship",
            Type::Record(Arc::new(
                [("name".into(), ParamSpec::new(Type::String)), ("not".into(), ParamSpec::new(Type::Int))].into(),
            )),
            Some(Value::record([("name", Value::Text("Kite".into()))])),
        ),
        ("ship.hull", Type::Float, Some(Value::Float(-0.04))),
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

#[test]
fn paths_lists_and_their_functions_give_the_expected_values() {
    for (text, shown, result) in [
        ("ship.name + '!'", "Kite!", "string"),
        ("-home.x + vec3(1, 2, 3).z", "0", "float"),
        ("path[1] + [[5], [6, 7]][1][ammo - 7]", "8", "int"),
        ("path + [2.5] + []", "[1, 2, 2.5]", "list"),
        ("[ammo, .5]", "[7, 0.5]", "list of float"),
        ("2.0 in path and not 3 in path and 9 in [target] and mood in ['calm']", "true", "bool"),
        ("path == [1.0, 2] and path != [1]", "true", "bool"),
        ("is_set(ship.name) and not is_set(ship.not)", "true", "bool"),
        ("[floor(-1.5), ceil(1.1), round(2.5), round(-2.5), round(ammo)]", "[-2, 2, 3, -3, 7]", "list of int"),
        ("round(9223372036854775807)", "9223372036854775807", "int"),
        ("sqrt(6.25)", "2.5", "float"),
        ("clamp(ammo, 0, 5)", "5", "int"),
        ("clamp(-1, .5, 5)", "0.5", "float"),
        ("[remap(5, 0, 10, 100, 0), remap(20, 0, 10, 0, 1), remap(20, 10, 0, 3, 4)]", "[50, 1, 3]", "list of float"),
        ("length(home)", "5", "float"),
        ("direction(vec2(0, 0), home)", "(0.6, 0.8)", "vec2"),
        ("direction(home, home)", "(0, 0)", "vec2"),
        ("without(append(path, 1), 1)", "[2]", "list of int"),
        ("text(ammo) + text(home) + mood", "7(3, 4)calm", "string"),
        ("if(ammo > 0, 1, missing / 0)", "1", "float"),
        ("if(false, missing, 2)", "2", "int"),
    ] {
        assert_eq!(evaluate(text).expect(text).to_string(), shown, "{text}");
        assert_eq!(check_expression(text, &blackboard()).unwrap().to_string(), result, "{text}");
    }
    assert_eq!(evaluate("if(true, 1, 2.5)"), Ok(Value::Float(1.0)));
}

#[test]
fn values_out_of_range_are_faults_with_a_reason() {
    assert_eq!(evaluate("path[2]"), Err(Fault::NoItem { index: 2, count: 2 }));
    assert_eq!(evaluate("path[-1]"), Err(Fault::NoItem { index: -1, count: 2 }));
    assert_eq!(Fault::no_item_reason(2, 2), "the index 2 is out of range: the list's items go from 0 to 1");
    assert_eq!(Fault::no_item_reason(0, 0), "the index 0 is out of range: the list is empty");
    let half = format!("'{}'", "x".repeat(33_000));
    for (text, cause) in [
        ("ship.not", "no such field"),
        ("sqrt(-1)", "negative"),
        ("floor(1e19)", "overflow"),
        ("clamp(1, 2, 1)", "above"),
        ("remap(1, 2, 2, 0, 1)", "empty"),
        ("random(2, 1)", "above"),
        ("pick([])", "empty list"),
        ("time()", "no clock"),
        ("random(1, 2)", "at random"),
        (&format!("{half} + text([{}])", vec!["1e300"; 120].join(",")), "64 KiB"),
        (&vec!["path"; 5001].join("+"), "10,000 items"),
        (&format!("{}ammo{}", "[".repeat(33), "]".repeat(33)), "32 levels"),
    ] {
        assert!(matches!(evaluate(text), Err(Fault::Other(reason)) if reason.contains(cause)), "{cause}");
    }
}

#[test]
fn mistakes_in_paths_lists_and_calls_name_the_cause_and_the_place() {
    for (text, blamed, cause) in [
        ("1 + ship.nme", "ship.nme", "did you mean 'name'"),
        ("home.z", "home.z", "no field 'z'"),
        ("ammo[0]", "ammo[0]", "only a list"),
        ("path[.5]", "path[.5]", "whole number"),
        ("[1, 2", "", "']'"),
        ("[1, 'a']", "[1, 'a']", "one kind"),
        ("home + [1, 2]", "home + [1, 2]", "arithmetic"),
        ("path + ['a']", "path + ['a']", "arithmetic"),
        ("'a' + 1", "'a' + 1", "text(…)"),
        ("1 in ammo", "1 in ammo", "needs a list"),
        ("'a' in path", "'a' in path", "cannot compare"),
        ("mood in ['clam']", "mood in ['clam']", "did you mean 'calm'"),
        ("append(path, 'a')", "append(path, 'a')", "the kind that it holds"),
        ("if(true, 1, 'a')", "if(true, 1, 'a')", "one kind"),
        ("length(path)", "length(path)", "use len"),
        ("time(1)", "time(1)", "nothing"),
        ("min()", "min()", "two or more"),
    ] {
        let error = check_expression(text, &blackboard()).expect_err(text);
        assert_eq!(&text[error.span], blamed, "{text}");
        assert!(error.message.contains(cause), "{text}: {}", error.message);
    }
}

#[test]
fn the_clock_and_the_seed_come_from_the_environment() {
    let last = 1.0 - f64::EPSILON / 2.0;
    for (text, fraction, shown) in [
        ("time() + 1", 0.0, "3.5"),
        ("random(1, 6)", 0.0, "1"),
        ("random(1, 6)", last, "6"),
        ("random(1, 2.0)", 0.25, "1.25"),
        ("random(-9223372036854775807 - 1, 9223372036854775807)", 0.5, "0"),
        ("[pick(['a', 'b'])]", last, "[b]"),
    ] {
        let (expression, _) = Expression::parse(text, &KeyTable::new(&blackboard())).unwrap();
        let environment = Environment { seconds: Some(2.5), random: Some(&|| fraction) };
        assert_eq!(expression.root.evaluate_in(&|_| None, &environment).unwrap().to_string(), shown, "{text}");
        assert!(expression.is_volatile);
    }
}

#[test]
fn templates_fill_their_slots() {
    let values = keys();
    for (text, filled) in [
        ("", ""),
        ("{ammo} left, {{ammo}} {{{ mood }}}", "7 left, {ammo} {calm}"),
        ("{ship.name} {home.y} {path[1]} {path[ammo - 7]} {path} {target}", "Kite 4 2 1 [1, 2] #9"),
        ("{गति:0} {गति:3} {ammo:2} {ammo:0} {home:1}", "2 1.500 7.00 7 (3.0, 4.0)"),
        ("{ship.hull} {ship.hull:1}", "-0.04 0.0"),
        (&escaped_template("}{ammo}"), "}{ammo}"),
    ] {
        let term = parse_template(text, &KeyTable::new(&blackboard())).expect(text);
        assert_eq!(term.evaluate(&|key| values[key as usize].2.as_ref()), Ok(Value::Text(filled.into())));
    }
}

#[test]
fn mistakes_in_templates_name_the_cause_and_the_place() {
    for (text, blamed, cause) in [
        ("a {amo} b", "amo", "did you mean 'ammo'"),
        ("a {ship.nme}", "ship.nme", "did you mean 'name'"),
        ("a {ammo", "{", "'{{'"),
        ("a } b", "}", "'}}'"),
        ("a { } b", "{ }", "name of a key"),
        ("{ammo:x}", "{ammo:x}", "0 to 9"),
        ("{mood:1}", "{mood:1}", "needs a number"),
        ("{home.x + 1}", "+", "a field or an index"),
    ] {
        let error = check_template(text, &blackboard()).expect_err(text);
        assert_eq!(&text[error.span], blamed, "{text}");
        assert!(error.message.contains(cause), "{text}: {}", error.message);
    }
}
