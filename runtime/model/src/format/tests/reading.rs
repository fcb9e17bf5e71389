use super::*;

fn with_root(root: &str) -> String {
    format!("{{\"format\": 1,\n\"root\": {root}}}")
}

fn nested(levels: usize) -> String {
    let open: String = r#"{"type": "Inverter", "children": ["#.repeat(levels - 1);
    with_root(&format!("{open}{{\"type\": \"Idle\"}}{}", "]}".repeat(levels - 1)))
}

#[test]
fn files_as_people_save_them_give_the_same_tree() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let marked = format!("\u{feff}{GUARD}");
    for bytes in [
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(GUARD, u16::to_le_bytes),
        GUARD.replace('\n', "\r\n").into_bytes(),
        GUARD.replace('\n', "\r").into_bytes(),
        GUARD.replace("2.5]", "25e-1,]").replace("\"red\"", "\"red\",").into_bytes(),
        GUARD.replace("[1,", "[1.0,").replace(": 3,", ": 3.0,").replace(": 1,", ": 1.0,").into_bytes(),
        GUARD.replace("// Tuned by ear.", "/* Tuned by ear. */").replace('ä', "\\u00e4").into_bytes(),
        GUARD
            .replace("\"id\": \"a\",\n    \"type\": \"Sequence\"", "\"type\": \"Sequence\",\n\"id\": \"a\"")
            .into_bytes(),
    ] {
        let parsed: Parsed<Tree> = read_tree("t.tree.json", &bytes);
        assert_eq!(parsed.problems, tree(GUARD).problems);
        assert_eq!(write_tree(&parsed.value.unwrap()), GUARD);
    }
}

#[test]
fn what_is_ambiguous_gets_its_line_and_cause_and_is_never_written_over() {
    for (root, line, cause) in [
        ("{\"type\": \"A\",\n\"type\": \"B\"}", 3, "duplicate key \"type\": it is also on line 2"),
        ("{\"type\": \"A\", \"weight\": 1,5}", 2, "decimals with a point"),
        ("{\"type\": \"A\", \"weight\": \"1,5\"}", 2, "a point for decimals"),
        ("{\n<<<<<<< HEAD\n\"type\": \"A\"\n=======\n\"type\": \"B\"\n>>>>>>> other\n}", 3, "git conflict marker"),
        ("{\"type\": \"A\"\n\"name\": \"x\"}", 3, "a comma is missing"),
        ("{type: \"A\"}", 2, "double quotes"),
        ("{'type': 'A'}", 2, "not single"),
        ("{“type”: 1}", 2, "not curly"),
        ("{\"type\": \"A,\n\"name\": \"x\"}", 2, "no closing quote"),
        ("{\"type\": \"A\", \"disabled\": True}", 2, "small letters"),
        ("{\"type\": \"A\", \"note\": \"C:\\data\"}", 2, "backslash"),
        ("{\"type\": \"A\", \"weight\": 0x10}", 2, "not a JSON number"),
        ("{\"type\": \"A\", \"weight\": 1e999}", 2, "too large"),
        ("{\"type\": \"A\", \"children\": [\n}", 3, "expected a value"),
        ("{\"type\": \"A\", \"children\": {}}", 2, "\"children\" must be a list"),
        ("null, \"blackboard\": {\"k\": {\"type\": \"Float\"}}", 2, "did you mean 'float'? (letter case matters)"),
    ] {
        let parsed: Parsed<Tree> = tree(&with_root(root));
        let problem: &Diagnostic = &parsed.problems[0];
        assert!(parsed.lossy && problem.is_error() && problem.message.contains(cause), "{root}: {problem}");
        assert_eq!(problem.line, Some(line), "{problem}");
    }
}

#[test]
fn a_file_cut_anywhere_says_so() {
    for length in GUARD.find('{').unwrap() + 1..GUARD.trim_end().len() {
        let parsed: Parsed<Tree> = read_tree("t.tree.json", &GUARD.as_bytes()[..length]);
        assert!(parsed.value.is_none() && parsed.problems[0].message.contains("cut short"), "{:?}", parsed.problems);
    }
}

#[test]
fn a_newer_format_asks_for_an_upgrade() {
    let parsed: Parsed<Tree> = tree("{\"format\": 2, \"root\": 5}");
    assert!(parsed.value.is_none() && parsed.problems.len() == 1 && parsed.problems[0].message.contains("upgrade"));
}

#[test]
fn every_node_gets_a_usable_id_that_never_changes() {
    let children = r#"{"type": "Idle"}, {"type": "Idle"}, {"id": "7", "type": "Fail"}, {"id": "a/b", "type": "Fail"}"#;
    let parsed: Parsed<Tree> =
        tree(&with_root(&format!(r#"{{"id": 7, "type": "Sequence", "children": [{children}]}}"#)));
    let codes: Vec<Code> = parsed.problems.iter().map(|problem| problem.code).collect();
    assert_eq!(codes, [Code::DuplicateId, Code::Format]);
    let ids: Vec<Name> = parsed.value.unwrap().nodes().map(|node| node.id.clone()).collect();
    assert_eq!(ids, ["7", "d3v7sw", "hxtj8y", "j96taf", "8nemx8"]);
}

#[test]
fn limits_are_exact_and_named() {
    let deepest: Tree = tree(&nested(MAX_LEVELS)).into_result().unwrap();
    assert_eq!(tree(&write_tree(&deepest)).into_result().unwrap().nodes().count(), MAX_LEVELS);
    let deep_value = format!(r#"{{"type": "A", "params": {{"x": {}{}}}}}"#, "[".repeat(99), "]".repeat(99));
    let long_value = format!(r#"{{"type": "A", "params": {{"x": [{}]}}}}"#, "0,".repeat(2_000_000));
    for (bytes, limit) in [
        (nested(MAX_LEVELS + 1).into_bytes(), "200 levels"),
        (nested(10_000).into_bytes(), "200 levels"),
        (with_root(&deep_value).into_bytes(), "64 levels"),
        (with_root(&long_value).into_bytes(), "2000000 names and values"),
        (vec![0; MAX_FILE_BYTES as usize + 1], "64 MiB"),
    ] {
        let problems: Vec<Diagnostic> = read_tree("t.tree.json", &bytes).into_result().unwrap_err();
        assert!(problems[0].code == Code::Limit && problems[0].message.contains(limit), "{problems:?}");
    }
}

#[test]
fn editing_one_value_changes_one_line() {
    for (old, new) in [("2.5]", "123456.789]"), (": 3,", ": 0.25,"), ("{ \"$key\": \"speed\" }", "4")] {
        let written: String = write_tree(&tree(&GUARD.replace(old, new)).value.unwrap());
        assert_eq!(written, GUARD.replace(old, new));
    }
}

#[test]
fn a_number_that_is_not_finite_is_named_as_such() {
    for word in ["NaN", "Infinity"] {
        let problems = read_json("t", format!("[{word}]").as_bytes()).problems;
        assert_eq!(problems[0].message, format!("'{word}' is not JSON; a number must be finite"));
    }
}
