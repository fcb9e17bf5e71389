//! `check`, `fmt` and `new`.

use super::*;

#[test]
fn check_names_file_line_node_and_cause_of_every_problem() {
    let broken: String = tree(
        r#"{"id": "r", "type": "Sequence", "children": [
            {"id": "a", "type": "Wiat"},
            {"id": "b", "type": "Wait", "params": {
                "seconds": "1,5"}},
            {"id": "a", "type": "EmbeddedTree", "params": {"tree": "Parts\\Idle.tree.json"}}]}"#,
    );
    let folder: Folder =
        Folder::with(&[("t.tree.json", &broken), ("parts/idle.tree.json", &tree(r#"{"type": "Idle"}"#))]);
    let printed: String = folder.run("check t.tree.json", 1);
    for wanted in [
        "t.tree.json:2: error: node a: unknown node type 'Wiat'; did you mean 'Wait'?",
        "t.tree.json:4: error: node b: 'seconds' must be a number, not \"1,5\"",
        "duplicate id 'a': the node on line 2 has it too",
        "did you mean 'parts/idle.tree.json'? (letter case matters)",
    ] {
        assert!(printed.contains(wanted), "{wanted}\n{printed}");
    }
}

#[test]
fn check_covers_catalogs_scenarios_and_what_a_tree_embeds() {
    let folder: Folder = Folder::with(&[
        ("a.nodes.json", r#"{"format": 1, "nodes": {"Wait": {"kind": "action"}}}"#),
        ("ai/outer.tree.json", &tree(&embedding("inner.tree.json"))),
        ("inner.tree.json", &tree(r#"{"type": "Inverter"}"#)),
        ("ai/lost.scenario.json", "{\"format\": 1,\n\"tree\": \"gone.tree.json\"}"),
        ("unrelated.tree.json", "not read"),
    ]);
    let printed: String = folder.run("check ai", 1);
    let places: Vec<&str> = printed.lines().filter_map(|line| Some(line.split_once(": error")?.0)).collect();
    assert_eq!(places, ["a.nodes.json:1", "ai/lost.scenario.json:2", "inner.tree.json:1"]);
}

#[test]
fn embedding_that_multiplies_is_refused_by_name() {
    let folder: Folder = Folder::with(&[("t30.tree.json", &tree(r#"{"type": "Idle"}"#))]);
    for level in 0..30 {
        let children: String = vec![embedding(&format!("t{}.tree.json", level + 1)); 4].join(",");
        folder.write(
            &format!("t{level}.tree.json"),
            tree(&format!(r#"{{"type": "Sequence", "children": [{children}]}}"#)),
        );
    }
    assert!(folder.run("check t0.tree.json", 1).contains("limit of 1,000,000 nodes"));
}

#[test]
fn a_designers_text_cannot_drive_the_terminal() {
    let folder: Folder = Folder::with(&[("t.tree.json", &tree(r#"{"type": "\u001b[2J\nok\u202e"}"#))]);
    let printed: String = folder.run("check .", 1);
    assert!(!printed.contains(['\u{1b}', '\u{202e}']) && printed.lines().count() == 2, "{printed}");
}

#[test]
fn wrong_usage_and_missing_files_exit_with_2() {
    let folder: Folder = Folder::with(&[]);
    for arguments in ["check", "check .", "check no", "fmt no", "diff a b", "merge a b c", "import no --out o", "no"] {
        assert!(folder.run(arguments, 2).contains("error"), "{arguments}");
    }
    assert!(folder.run("chekc trees", 2).contains("did you mean 'check'?"));
}

#[test]
fn fmt_rewrites_once_and_keeps_comments() {
    let messy: &str = "\u{feff}{\"root\": {\"type\": \"Idle\", \"id\": \"a\",}, // Rest.\r\n\"format\": 1.0}";
    let folder: Folder = Folder::with(&[("t.tree.json", messy)]);
    assert!(folder.run("fmt --check .", 1).contains("would rewrite t.tree.json"));
    assert_eq!(folder.read("t.tree.json"), messy);
    folder.run("fmt .", 0);
    let wanted: &str =
        "{\n  \"format\": 1,\n  // Rest.\n  \"root\": {\n    \"id\": \"a\",\n    \"type\": \"Idle\"\n  }\n}\n";
    assert_eq!(folder.read("t.tree.json"), wanted);
    folder.run("fmt --check .", 0);
}

#[test]
fn fmt_leaves_alone_what_it_cannot_read_whole() {
    for text in [tree(r#"{"type": "Idle", "type": "Fail"}"#), tree(r#"{"type": "Idle", "name": 3}"#), tree("{")] {
        let folder: Folder = Folder::with(&[("t.tree.json", &text)]);
        assert!(folder.run("fmt t.tree.json", 1).contains("t.tree.json:1: error"));
        assert_eq!(folder.read("t.tree.json"), text);
    }
}

#[test]
fn new_makes_a_clean_project_and_never_overwrites() {
    let folder: Folder = Folder::with(&[]);
    folder.run("new game", 0);
    assert!(folder.run("check game", 0).contains("0 errors"));
    assert!(folder.run("new game", 1).contains("not empty"));
}

#[test]
fn a_tree_of_a_project_inside_this_one_is_an_error_where_it_is_embedded() {
    let folder: Folder = Folder::with(&[
        ("outer.nodes.json", r#"{"format": 1, "nodes": {}}"#),
        ("m.tree.json", &tree(&embedding("lib/ai/dock.tree.json"))),
        ("lib/inner.nodes.json", r#"{"format": 1, "nodes": {"Dock": {"kind": "action"}}}"#),
        ("lib/ai/dock.tree.json", &tree(r#"{"type": "Dock"}"#)),
    ]);
    for arguments in ["check .", "check m.tree.json", "run m.tree.json"] {
        let printed: String = folder.run(arguments, 1);
        let errors: Vec<&str> = printed.lines().filter(|line| line.contains(": error")).collect();
        let is_right = |line: &str| line.starts_with("m.tree.json:1") && line.contains("in another project: 'lib'");
        assert!(errors.len() == 1 && is_right(errors[0]), "{printed}");
    }
}

#[test]
fn past_a_thousand_errors_of_a_tree_the_rest_are_counted() {
    let children: String = [r#"{"type": "Inverter"}"#; 1200].join(",");
    let folder: Folder =
        Folder::with(&[("t.tree.json", &tree(&format!(r#"{{"type": "Sequence", "children": [{children}]}}"#)))]);
    let printed: String = folder.run("check .", 1);
    assert_eq!(printed.matches(": error").count(), 1000);
    assert!(printed.contains("t.tree.json: not shown: 200 more errors") && printed.contains("1200 errors"));
}
