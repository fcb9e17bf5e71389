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
    let folder = Folder::with(&[("t.tree.json", &broken), ("parts/idle.tree.json", &tree(r#"{"type": "Idle"}"#))]);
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
    let folder = Folder::with(&[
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
    let folder = Folder::with(&[("t30.tree.json", &tree(r#"{"type": "Idle"}"#))]);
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
    let folder = Folder::with(&[("t.tree.json", &tree(r#"{"type": "\u001b[2J\nok\u202e"}"#))]);
    let printed: String = folder.run("check .", 1);
    assert!(!printed.contains(['\u{1b}', '\u{202e}']) && printed.lines().count() == 2, "{printed}");
}

#[test]
fn wrong_usage_and_missing_files_exit_with_2() {
    let folder = Folder::with(&[]);
    for arguments in ["check", "check .", "check no", "fmt no", "diff a b", "merge a b c", "import no --out o", "no"] {
        assert!(folder.run(arguments, 2).contains("error"), "{arguments}");
    }
    assert!(folder.run("chekc trees", 2).contains("did you mean 'check'?"));
}

#[test]
fn fmt_rewrites_once_and_keeps_comments() {
    let messy = "\u{feff}{\"root\": {\"type\": \"Idle\", \"id\": \"a\",}, // Rest.\r\n\"format\": 1.0}";
    let folder = Folder::with(&[("t.tree.json", messy)]);
    assert!(folder.run("fmt --check .", 1).contains("would rewrite t.tree.json"));
    assert_eq!(folder.read("t.tree.json"), messy);
    folder.run("fmt .", 0);
    let wanted = "{\n  \"format\": 1,\n  // Rest.\n  \"root\": {\n    \"id\": \"a\",\n    \"type\": \"Idle\"\n  }\n}\n";
    assert_eq!(folder.read("t.tree.json"), wanted);
    folder.run("fmt --check .", 0);
}

#[test]
fn fmt_leaves_alone_what_it_cannot_read_whole() {
    for text in [tree(r#"{"type": "Idle", "type": "Fail"}"#), tree(r#"{"type": "Idle", "name": 3}"#), tree("{")] {
        let folder = Folder::with(&[("t.tree.json", &text)]);
        assert!(folder.run("fmt t.tree.json", 1).contains("t.tree.json:1: error"));
        assert_eq!(folder.read("t.tree.json"), text);
    }
}

#[test]
fn new_makes_a_clean_project_and_never_overwrites() {
    let folder = Folder::with(&[]);
    folder.run("new game", 0);
    assert!(folder.run("check game", 0).contains("0 errors"));
    assert!(folder.run("new game", 1).contains("not empty"));
}

#[test]
fn a_tree_of_a_project_inside_this_one_is_an_error_where_it_is_embedded() {
    let folder = Folder::with(&[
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
    let folder =
        Folder::with(&[("t.tree.json", &tree(&format!(r#"{{"type": "Sequence", "children": [{children}]}}"#)))]);
    let printed: String = folder.run("check .", 1);
    assert_eq!(printed.matches(": error").count(), 1000);
    assert!(printed.contains("t.tree.json: not shown: 200 more errors") && printed.contains("1200 errors"));
}

#[test]
fn the_headless_program_names_itself_and_needs_a_subcommand() {
    let folder = Folder::with(&[]);
    let help = folder.run("--help", 0);
    assert!(help.contains("Usage: treewright-cli"), "{help}");
    assert!(!help.contains("[PATH]"), "{help}");
    assert!(folder.run("--version", 0).starts_with("treewright-cli "));
    assert!(folder.run(".", 2).contains("subcommand"));
}

#[test]
fn fmt_says_when_line_endings_are_the_difference_and_new_prevents_it() {
    let folder = Folder::with(&[]);
    folder.run("new .", 0);
    assert_eq!(
        folder.read(".gitattributes"),
        "*.tree.json merge=treewright\n*.translation.json merge=treewright\n*.json text=auto eol=lf\n"
    );
    folder.write("intro.tree.json", folder.read("intro.tree.json").replace('\n', "\r\n"));
    let printed = folder.run("fmt --check .", 1);
    assert!(printed.starts_with("would rewrite intro.tree.json (only its line endings differ: CRLF"), "{printed}");
    assert!(printed.contains(".gitattributes"), "{printed}");
}

const IDLE: &str = r#"{"format": 1, "root": {"id": "a", "type": "Idle"}}"#;

fn small_project() -> Folder {
    let scenario = r#"{"format": 1, "tree": "idle.tree.json", "max_ticks": 1}"#;
    Folder::with(&[("a.nodes.json", r#"{"format": 1}"#), ("idle.tree.json", IDLE), ("s.scenario.json", scenario)])
}

#[track_caller]
fn assert_every_command_fails_on(folder: &Folder, path: &str) {
    for command in ["check .", "fmt --check .", "test .", "explore ."] {
        let printed = folder.run(command, 1);
        assert_eq!(printed.matches(&format!("{path}: error: ")).count(), 1, "{command}: {printed}");
    }
}

#[test]
fn a_file_ending_in_the_wrong_case_fails_every_command() {
    for path in ["ai/A.Tree.JSON", "b.Nodes.json", "c.scenario.JSON"] {
        let folder = small_project();
        folder.run("test .", 0);
        folder.write(path, IDLE);
        assert_every_command_fails_on(&folder, path);
    }
}

#[cfg(unix)]
#[test]
fn a_dangling_link_fails_every_command() {
    for path in ["b.tree.json", "b.nodes.json", "b.scenario.json", "shared"] {
        let folder = small_project();
        std::os::unix::fs::symlink("gone", folder.0.path().join(path)).unwrap();
        assert_every_command_fails_on(&folder, path);
    }
}

struct NoGame;

impl treewright_runtime::Game for NoGame {
    type World<'w> = ();
}

#[test]
fn check_and_the_game_agree_on_which_trees_can_be_embedded() {
    let folder = small_project();
    let mut cases = vec![
        ("ai/target/pick.tree.json", None),
        ("tool/target/t.tree.json", Some("'tool/target' is a build folder")),
        (".old/t.tree.json", Some("'.old' is hidden")),
        ("ai/plain.json", Some("does not end in .tree.json")),
        ("mod/t.tree.json", Some("'mod' has a catalog of its own")),
    ];
    for (path, _) in &cases {
        folder.write(path, IDLE);
    }
    folder.write("tool/Cargo.toml", "");
    folder.write("mod/mod.nodes.json", r#"{"format": 1}"#);
    let outside = Folder::with(&[("t.tree.json", IDLE)]);
    for (target, link, path, cause) in [
        (outside.0.path(), "linked", "linked/t.tree.json", None),
        (Path::new("ai"), "again", "again/target/pick.tree.json", Some("reaches by another path")),
    ] {
        #[cfg(unix)]
        let made = std::os::unix::fs::symlink(target, folder.0.path().join(link));
        #[cfg(windows)]
        let made = std::os::windows::fs::symlink_dir(target, folder.0.path().join(link));
        // Windows lets only some users make links, and Wine only says that it has.
        if cfg!(unix) || (made.is_ok() && folder.0.path().join(link).exists()) {
            cases.push((path, cause));
        }
    }
    let registry = treewright_runtime::Registry::<NoGame>::new();
    for (path, cause) in cases {
        folder.write("top.tree.json", tree(&embedding(path)));
        let library = treewright_runtime::Library::from_folder(folder.0.path()).unwrap();
        let refusal = library.compile(&registry, "top.tree.json").err().map(|error| error.to_string());
        assert_eq!(refusal.is_some(), cause.is_some(), "{path}: {refusal:?}");
        let refusal = refusal.unwrap_or_default();
        assert!(refusal.contains(cause.unwrap_or_default()), "{refusal}");
        for command in ["check top.tree.json", "check ."] {
            let printed = folder.run(command, i32::from(cause.is_some()));
            assert!(printed.contains(&refusal), "{command}: {printed}");
        }
    }
    assert!(folder.run("check .old/t.tree.json", 0).contains("warning: the game and the editor do not see this tree"));
}

#[test]
fn naming_a_hidden_tree_does_not_let_the_project_embed_it() {
    let folder = small_project();
    folder.write(".old/t.tree.json", IDLE);
    folder.write("top.tree.json", tree(&embedding(".old/t.tree.json")));
    folder.write("old.scenario.json", r#"{"format": 1, "tree": ".old/t.tree.json"}"#);
    folder.write("top.scenario.json", r#"{"format": 1, "tree": "top.tree.json"}"#);
    for command in ["check .", "check top.tree.json .old/t.tree.json", "test ."] {
        let printed = folder.run(command, 1);
        let is_refusal = |line: &str| line.contains("top.tree.json") && line.contains("'.old' is hidden");
        assert!(printed.lines().any(is_refusal), "{command}: {printed}");
    }
}

#[test]
fn a_wrong_value_of_a_long_enum_gets_a_short_message_and_a_suggestion() {
    let values: Vec<String> = (0..500).map(|number| format!("sound_{number}")).chain(["thunder".to_owned()]).collect();
    let params = serde_json::json!({ "sound": { "type": "enum", "values": values } });
    let catalog = serde_json::json!({ "format": 1, "nodes": { "Play": { "kind": "command", "params": params } } });
    let play = tree(r#"{"type": "Play", "params": {"sound": "thundr"}}"#);
    let printed = Folder::with(&[("a.nodes.json", &catalog.to_string()), ("t.tree.json", &play)]).run("check .", 1);
    assert!(printed.contains("sound_29 and 471 more, not \"thundr\"; did you mean 'thunder'?"), "{printed}");
}
