//! Kernels against the model's evaluator, on seeded random expressions.

use std::collections::BTreeMap;

use treewright_model::expr::{Environment, FUNCTIONS};
use treewright_model::{Entity, Value};

use crate::random::SplitMix64;
use crate::state::State;
use crate::{Game, KeyIndex, Library, Program, Registry};

struct Quiet;

impl Game for Quiet {
    type World<'w> = ();
}

const KEYS: &str = r#""b": "bool", "c": "bool", "i": "int", "j": "int", "x": "float", "y": "float", "p": "vec2", "q": "vec2",
    "u": "vec3", "v": "vec3", "e": "entity", "f": "entity", "m": { "type": "enum", "values": ["calm", "wild", "lost"] }"#;

/// For each type, its plain terms and then its compound ones. A capital in braces stands for a term of that type.
const GRAMMAR: [(char, &[&str], &[&str]); 5] = [
    (
        'B',
        &[
            "b",
            "c",
            "true",
            "false",
            "is_set(i)",
            "is_set(p)",
            "is_set(m)",
            "e == f",
            "e != f",
            "m == 'wild'",
            "'calm' != m",
        ],
        &[
            "not ({B})",
            "({B} and {B})",
            "({B} or {B} or {B})",
            "(({B}) == ({B}))",
            "(({B}) != ({B}))",
            "{N} < {N}",
            "{N} <= {N}",
            "{N} > {N}",
            "{N} >= {N}",
            "{N} == {N}",
            "{N} != {N}",
        ],
    ),
    (
        'I',
        &["i", "j", "0", "1", "-1", "3", "9223372036854775807", "9007199254740993"],
        &[
            "({I} + {I})",
            "({I} - {I} - {I})",
            "({I} * {I})",
            "({I} % {I})",
            "abs({I})",
            "min({I}, {I})",
            "max({I}, {I}, {I})",
            "clamp({I}, {I}, {I})",
            "if({B}, {I}, {I})",
            "(-{I})",
        ],
    ),
    (
        'F',
        &["x", "y", "0.0", "0.5", "-2.5", "3.0", "time()", "p.x", "u.z"],
        &[
            "({F} + {N})",
            "({N} - {F})",
            "({F} * {N})",
            "({N} / {N})",
            "({F} % {N})",
            "abs({F})",
            "min({N}, {N}, {F})",
            "max({F}, {N})",
            "clamp({F}, {N}, {N})",
            "remap({N}, {N}, {N}, {N}, {N})",
            "distance({P}, {P})",
            "distance({U}, {U})",
            "length({P})",
            "length({U})",
            "if({B}, {F}, {F})",
            "(-{F})",
        ],
    ),
    ('P', &["p", "q"], &["({P} + {P})", "({P} - {P})", "({P} * {N})", "({N} * {P})", "({P} / {N})", "vec2({N}, {N})"]),
    ('U', &["u", "v"], &["({U} + {U})", "({U} - {U})", "({N} * {U})", "({U} / {N})", "vec3({N}, {N}, {N})"]),
];

fn pick<T: Clone>(random: &mut SplitMix64, items: &[T]) -> T {
    items[(random.fraction() * items.len() as f64) as usize].clone()
}

fn expression(random: &mut SplitMix64, kind: char, depth: u32) -> String {
    let kind = if kind == 'N' { pick(random, &['I', 'F']) } else { kind };
    let (_, plain, compound) = GRAMMAR.iter().find(|(each, ..)| *each == kind).unwrap();
    let forms = if depth == 0 || random.fraction() < 0.2 { plain } else { compound };
    let mut parts = pick(random, forms).split('{');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| text + &expression(random, part.chars().next().unwrap(), depth - 1) + &part[2..])
}

fn value(random: &mut SplitMix64, name: &str) -> Value {
    let floats = [
        0.0,
        -0.0,
        0.5,
        0.5_f64.next_up(),
        -2.5,
        3.0,
        3.0_f64.next_down(),
        1.0,
        -1.0,
        5e-324,
        -5e-324,
        1e308,
        9007199254740992.0,
    ];
    let ints = [0, 1, -1, 2, 3, 4, i64::MAX, i64::MIN, 9007199254740992, crate::slot::UNSET as i64];
    match name {
        "b" | "c" => Value::Bool(random.fraction() < 0.5),
        "i" | "j" => Value::Int(pick(random, &ints)),
        "x" | "y" => Value::Float(pick(random, &floats)),
        "p" | "q" => Value::Vec2([(); 2].map(|()| pick(random, &floats))),
        "u" | "v" => Value::Vec3([(); 3].map(|()| pick(random, &floats))),
        "e" | "f" => Value::Entity(Entity(pick(random, &[0, 1, u64::MAX, crate::slot::UNSET]))),
        _ => Value::Text(pick(random, &["calm", "wild", "lost"]).into()),
    }
}

fn compile(text: &str) -> Program<Quiet> {
    let root = format!(r#"{{ "type": "Set", "params": {{ "key": "out", "value": "{text}" }} }}"#);
    let tree = format!(r#"{{ "format": 1, "blackboard": {{ {KEYS}, "out": "any" }}, "root": {root} }}"#);
    Library::from_files([("t.tree.json", tree)])
        .compile(&Registry::new(), "t.tree.json")
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn a_kernel_gives_the_evaluators_value_or_nothing() {
    let (mut random, mut answered, mut evaluated) = (SplitMix64(1), 0, 0);
    for round in 0..1500 {
        let kind = pick(&mut random, &['B', 'B', 'B', 'I', 'F', 'P', 'U']);
        let text = expression(&mut random, kind, 1 + round % 3);
        let program = compile(&text);
        let plan = &program.0.plan;
        let Some(formula) = plan.formulas.first() else { continue };
        let kernel = formula.kernel.as_ref().unwrap_or_else(|| panic!("{text} has no kernel"));
        for _ in 0..12 {
            let mut state = State::new(plan, 0);
            state.now = treewright_model::clock::clock_units(2.5);
            let mut values = BTreeMap::new();
            for (key, declared) in (0..).map(KeyIndex).zip(plan.outline.keys()) {
                let given = (random.fraction() < 0.95).then(|| value(&mut random, &declared.name));
                state.write(plan, key, given.clone());
                assert_eq!(format!("{:?}", state.owned_value(plan, key)), format!("{given:?}"));
                values.insert(key.0, given);
            }
            let read = |number: u32| values[&formula.slots[number as usize].0].clone();
            let expected =
                formula.expression.root.evaluate_with(&read, &Environment { seconds: Some(2.5), random: None });
            evaluated += u32::from(expected.is_ok());
            if let Some(found) = kernel.evaluate(state.inputs()) {
                // What is printed tells -0 from 0.
                assert_eq!(format!("{:?}", Some(found)), format!("{:?}", expected.ok()), "{text} with {values:?}");
                answered += 1;
            }
        }
    }
    assert!(answered * 10 > evaluated * 8, "kernels gave {answered} of {evaluated} values");
}

#[test]
fn the_random_expressions_try_every_function_that_has_a_kernel() {
    let tried = format!("{GRAMMAR:?}");
    let source = include_str!("functions.rs");
    for function in FUNCTIONS.iter().filter(|function| source.contains(&format!("\"{}\"", function.name))) {
        assert!(tried.contains(&format!("{}(", function.name)), "{}", function.name);
    }
}

#[test]
fn a_long_expression_is_left_to_the_evaluator() {
    let program = compile(&vec!["i"; 300].join(" + "));
    assert!(program.0.plan.formulas[0].kernel.is_none());
}
