use std::rc::Rc;

use fastrand::Rng;
use treewright_model::Diagnostic;

use super::sections::read_resource;
use super::syntax::read_value;
use super::variant::{Resource, Variant};

fn read(text: &str) -> Result<Resource, Diagnostic> {
    read_resource("a.tres", text, &mut |link| Ok(Variant::Link(Rc::new(link))))
}

#[test]
fn every_form_of_value_that_godot_writes_is_read() {
    for (written, wanted) in [
        ("1e+20", "1e20"),
        ("[inf, -inf, inf_neg, nan, 1e-07, -3]", "[inf, -inf, -inf, NaN, 1e-7, -3]"),
        ("&\"x\\ny\"", "\"x\ny\""),
        ("@\"old\"", "\"old\""),
        ("\"\\u00e9\\ud83d\\ude00\\U01F600\\'\"", "\"é😀😀'\""),
        ("Vector2( 1, inf )", "Vector2(1, inf)"),
        ("Array[int]([1, 2])", "[1, 2]"),
        ("Array[ExtResource(\"1_a\")]([])", "[]"),
        ("Dictionary[String, int]({\n\"a\": 1\n})", "{\"a\": 1}"),
        ("{\n1: 2, ; a comment\n\"k\": [null],\n}", "{1: 2, \"k\": [null]}"),
        ("PoolStringArray( \"a\" )", "PoolStringArray(\"a\")"),
        ("PackedByteArray(\"AQI=\")", "PackedByteArray(\"AQI=\")"),
        ("Callable()", "Callable()"),
        ("Object(RefCounted,\"script\":null)\n", "{\"script\": null}"),
        ("#ff0000", "Color(1.0, 0.0, 0.0)"),
    ] {
        assert_eq!(read_value(written).map(|value| value.to_string()).as_deref(), Some(wanted), "{written}");
    }
}

fn random_text(random: &mut Rng) -> String {
    const PIECES: [&str; 12] = ["a", " ", "\"", "\\", "\n", ";", "[resource]", "=", "é", "😀", ")", "u00"];
    (0..random.usize(..5)).map(|_| PIECES[random.usize(..PIECES.len())]).collect()
}

fn random_value(random: &mut Rng, depth: u32) -> Variant {
    let items = |random: &mut Rng| (0..random.usize(..4)).map(|_| random_value(random, depth + 1)).collect::<Vec<_>>();
    match random.u8(..if depth < 3 { 8 } else { 5 }) {
        0 => Variant::Null,
        1 => Variant::Bool(random.bool()),
        2 => Variant::Int(random.i64(..) >> random.u32(..64)),
        3 => Variant::Float((random.f64() - 0.5) * 10_f64.powi(random.i32(-30..30))),
        4 => Variant::Text(random_text(random)),
        5 => Variant::Array(items(random)),
        6 => Variant::Dictionary(items(random).into_iter().zip(items(random)).collect()),
        _ => Variant::Constructed("Vector4".to_owned(), items(random)),
    }
}

/// A file of random properties, with random blanks and comments between them.
fn random_file(random: &mut Rng) -> (String, Vec<(String, Variant, u32)>) {
    let mut text = String::from("[gd_resource type=\"Resource\" load_steps=2 format=3]\n\n[resource]\n");
    let mut properties = Vec::new();
    for number in 0..random.usize(1..6) {
        text += ["", "\n", "; \"note\" [x]\n", " \t"][random.usize(..4)];
        let is_quoted = random.bool();
        let name = format!("var/{number}{}", if is_quoted { random_text(random) } else { String::new() });
        let written = if is_quoted { Variant::Text(name.clone()).to_string() } else { name.clone() };
        let (value, line) = (random_value(random, 0), text.matches('\n').count() as u32 + 1);
        text += &format!("{written}{}{value}\n", ["=", " = "][random.usize(..2)]);
        properties.push((name, value, line));
    }
    (text, properties)
}

#[test]
fn random_files_are_read_back_with_their_lines() {
    for seed in 0..500 {
        let (text, wanted) = random_file(&mut Rng::with_seed(seed));
        let found = read(&text).unwrap().properties.into_iter().map(|(name, it)| (name, it.value, it.line));
        assert_eq!(found.collect::<Vec<_>>(), wanted, "seed {seed}: {text}");
    }
}

#[test]
fn damaged_files_are_read_or_refused_on_one_of_their_lines() {
    let mut refused = 0;
    for seed in 0..2000 {
        let mut random = Rng::with_seed(seed);
        let mut letters: Vec<char> = random_file(&mut random).0.chars().collect();
        let at = random.usize(..letters.len());
        match random.u8(..3) {
            0 => letters.truncate(at),
            1 => _ = letters.remove(at),
            _ => letters[at] = random.choice("\"\\[](){}=:,&#-é\n\0".chars().collect::<Vec<_>>()).unwrap(),
        }
        let text: String = letters.into_iter().collect();
        if let Err(problem) = read(&text) {
            refused += 1;
            assert!((1..=text.lines().count().max(1) as u32).contains(&problem.line.unwrap()), "seed {seed}: {text}");
        }
    }
    assert!(refused > 1000, "only {refused} were refused");
}
