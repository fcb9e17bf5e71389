//! `run`, `test`, `explore` and `prove`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

/// A guard who walks, and then waits for a door that opens only if the walk went well.
fn project() -> TempDir {
    let walk: Value = json!({ "id": "go", "type": "Sequence", "children": [
        { "id": "walk", "type": "Walk", "name": "Walk <&> \u{1b}[31m" },
        { "id": "unlock", "type": "Set", "params": { "key": { "$key": "open" }, "value": "true" } }] });
    let root: Value = json!({ "id": "root", "type": "Sequence", "children": [
        { "id": "try", "type": "AlwaysSucceed", "children": [walk] },
        { "id": "door", "type": "WaitUntil", "params": { "condition": "open" } }] });
    let folder = TempDir::new().unwrap();
    write(&folder, "game.nodes.json", json!({ "nodes": { "Walk": { "kind": "action" } } }));
    write(
        &folder,
        "guard.tree.json",
        json!({ "blackboard": { "open": { "type": "bool", "default": false } }, "root": root }),
    );
    folder
}

fn write(folder: &TempDir, name: &str, mut contents: Value) {
    contents["format"] = 1.into();
    fs::write(folder.path().join(name), format!("{contents:#}")).unwrap();
}

fn scenario(folder: &TempDir, name: &str, mut fields: Value) {
    fields["tree"] = "guard.tree.json".into();
    write(folder, &format!("{name}.scenario.json"), fields);
}

fn command(folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_treewright-cli"));
    command.current_dir(folder.path()).args(arguments.split(' '));
    command
}

/// What it prints, and then what it prints as errors.
#[track_caller]
fn run(folder: &TempDir, arguments: &str, code: i32) -> String {
    let output = command(folder, arguments).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{printed}");
    printed
}

#[test]
fn run_prints_a_trace_that_ends_with_the_result() {
    let folder: TempDir = project();
    let printed: String = run(&folder, "run guard.tree.json --json", 0);
    let lines: Vec<Value> = printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let of_walk =
        lines.iter().filter(|line| line["node"] == "walk").map(|line| format!("{} {}", line["tick"], line["event"]));
    assert_eq!(of_walk.collect::<Vec<String>>(), [r#"1 "start""#, r#"1 "call""#, r#"1 "begin""#, r#"11 "success""#]);
    assert_eq!(printed.lines().last(), Some(r#"{"result":"success","ticks":11}"#));
    let plain: String = run(&folder, "run guard.tree.json", 0);
    assert!(plain.ends_with("Result: success after 11 ticks (1.0 s)\n"), "{plain}");
    assert!(!plain.contains('\u{1b}'), "{plain}");
}

#[test]
fn run_names_the_outcome_and_prints_scores_and_transitions() {
    let folder = project();
    let pick = json!({ "id": "pick", "type": "Utility", "as_child": { "transitions": [{ "to": "lose", "on": "success" }] },
        "children": [{ "id": "walk", "type": "Walk", "as_child": { "score": "1 + 1" } }] });
    let lose = json!({ "id": "lose", "type": "End", "params": { "result": "failure", "outcome": "died" } });
    write(
        &folder,
        "guard.tree.json",
        json!({ "root": { "id": "root", "type": "StateMachine", "children": [pick, lose] } }),
    );
    let printed = run(&folder, "run guard.tree.json --json", 0);
    let lines: Vec<Value> = printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines.last(), Some(&json!({ "result": "failure", "ticks": 11, "outcome": "died" })));
    assert!(
        lines
            .contains(&json!({ "tick": 1, "node": "pick", "event": "scores", "time": 0.0, "scores": { "walk": 2.0 } }))
    );
    assert!(lines.contains(&json!({ "tick": 11, "node": "root", "event": "transition", "time": 1.0,
        "from": "pick", "to": "lose", "owner": "pick", "position": 0 })));
    let plain = run(&folder, "run guard.tree.json", 0);
    assert!(plain.contains("  scores: Walk [walk] 2\n"), "{plain}");
    assert!(plain.contains(" [pick]  to: ") && plain.contains(" [lose]  owner: "), "{plain}");
    assert!(plain.ends_with("Result: failure after 11 ticks (1.0 s), with the outcome 'died'\n"), "{plain}");
    assert!(run(&folder, "explore guard.tree.json --runs 20", 0).contains("  outcome 'died' "));
}

#[test]
fn run_streams_and_stops_when_its_reader_does() {
    let folder: TempDir = project();
    let root: Value = json!({ "type": "Repeat", "children": [{ "type": "Succeed" }] });
    write(&folder, "guard.tree.json", json!({ "root": root }));
    scenario(&folder, "endless", json!({ "max_ticks": 1_000_000_000 }));
    let mut child = command(&folder, "run endless.scenario.json --json").stdout(Stdio::piped()).spawn().unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().take(3).count(), 3);
    assert!(child.wait().unwrap().success());
}

#[test]
fn run_refuses_errors_with_their_lines_but_not_warnings_or_other_files_faults() {
    let folder: TempDir = project();
    fs::write(folder.path().join("broken.tree.json"), "{").unwrap();
    scenario(&folder, "odd", json!({ "colour": "red", "expect": [{ "result": "failure" }] }));
    assert!(run(&folder, "run odd.scenario.json", 0).contains("warning: unknown field \"colour\""));
    scenario(&folder, "typo", json!({ "stubs": { "Wolk": [{ "result": "success" }] } }));
    assert!(
        run(&folder, "run typo.scenario.json", 1)
            .starts_with("typo.scenario.json:3: error: there is no node type 'Wolk'")
    );
    write(&folder, "lost.scenario.json", json!({ "tree": "gaurd.tree.json" }));
    assert!(run(&folder, "run lost.scenario.json", 1).contains("did you mean 'guard.tree.json'?"));
    assert!(run(&folder, "run broken.tree.json", 1).starts_with("broken.tree.json:1: error"));
    for misuse in ["run absent.tree.json", "run .", "run game.nodes.json"] {
        run(&folder, misuse, 2);
    }
}

#[test]
fn test_reports_failures_errors_coverage_and_junit() {
    let folder: TempDir = project();
    assert!(run(&folder, "test .", 2).contains("holds no scenarios"));
    let trips: Value = json!({ "Walk": [{ "result": "failure" }] });
    scenario(&folder, "stuck", json!({ "stubs": trips, "expect": [{ "result": "running" }] }));
    let printed: String = run(&folder, "test . --coverage", 0);
    assert!(printed.contains("(node unlock, line "), "{printed}");
    assert!(printed.contains("Coverage: 5 of 6 nodes reached (83%)"), "{printed}");

    scenario(&folder, "slow", json!({ "expect": [{ "node": "walk", "event": "success", "by": 0.5 }] }));
    scenario(&folder, "vague", json!({ "expect": [{ "node": "nobody", "event": "start", "never": true }] }));
    let printed: String = run(&folder, "test . --junit out/results.xml", 1);
    assert!(printed.contains("to succeed by 0.5 s, but it did not until 1.0 s (tick 11)"), "{printed}");
    assert!(printed.contains("ERROR vague.scenario.json"), "{printed}");
    assert!(printed.ends_with("3 scenarios: 1 passed, 2 failed\n"), "{printed}");

    let xml: String = fs::read_to_string(folder.path().join("out/results.xml")).unwrap();
    assert!(xml.contains(r#"tests="3" failures="1" errors="1""#), "{xml}");
    assert!(xml.contains("Walk &lt;&amp;&gt; "), "{xml}");
    assert!(!xml.contains('\u{1b}'));
    let mut reader = quick_xml::Reader::from_str(&xml);
    while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
}

#[test]
fn explore_finds_a_soft_lock_and_saves_a_scenario_that_fails_until_it_is_mended() {
    let folder: TempDir = project();
    let printed: String = run(&folder, "explore guard.tree.json --runs 60 --seconds 20 --save found", 1);
    assert!(printed.contains("soft-lock at node door"), "{printed}");
    assert!(printed.contains("cannot prove"), "{printed}");
    assert!(run(&folder, "test found", 1).contains("expected no soft-lock, but"));

    let path = folder.path().join("guard.tree.json");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace(r#""default": false"#, r#""default": true"#)).unwrap();
    run(&folder, "test found", 0);
    assert!(run(&folder, "explore . --runs 60 --seconds 20", 0).contains("no soft-lock found"));
    run(&folder, "explore . --runs 0", 2);
    assert!(run(&folder, "explore . --save ../elsewhere", 2).contains("outside the project"));
}

#[test]
fn prove_gives_three_answers_and_saves_a_scenario_that_fails_until_it_is_mended() {
    let folder = project();
    let printed = run(&folder, "prove guard.tree.json --save found", 1);
    assert!(printed.contains("guard.tree.json: stuck") && printed.contains("open is false"), "{printed}");
    let line: Value = serde_json::from_str(&run(&folder, "prove . --json", 1)).unwrap();
    assert_eq!((&line["answer"], &line["node"], &line["tick"]), (&json!("stuck"), &json!("door"), &json!(1)));
    run(&folder, "test found", 1);

    let path = folder.path().join("guard.tree.json");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace(r#""default": false"#, r#""default": true"#)).unwrap();
    run(&folder, "test found", 0);
    assert!(run(&folder, "prove .", 0).contains("It can end with: success."));
    assert!(run(&folder, "prove . --time-limit 1e-12", 3).contains("the time limit"));
    scenario(&folder, "rule", json!({ "expect": [{ "always": "not open" }] }));
    assert!(run(&folder, "prove .", 1).contains("rule.scenario.json: stuck"));
    run(&folder, "prove . --time-limit 0", 2);
    assert!(run(&folder, "prove . --save ../elsewhere", 2).contains("outside the project"));
}

#[test]
fn junit_names_and_messages_do_not_depend_on_the_current_folder() {
    let folder = TempDir::new().unwrap();
    for game in ["one", "two"] {
        fs::create_dir_all(folder.path().join(game).join("tests")).unwrap();
        write(&folder, &format!("{game}/game.nodes.json"), json!({ "nodes": {} }));
        write(&folder, &format!("{game}/guard.tree.json"), json!({ "root": { "type": "Succeed" } }));
        scenario(&folder, &format!("{game}/tests/typo"), json!({ "blackboard": { "nothing": 1 } }));
    }
    let results = folder.path().join("results.xml");
    let names = |from: &str, arguments: &str| {
        command(&folder, arguments)
            .current_dir(folder.path().join(from))
            .arg("--junit")
            .arg(&results)
            .output()
            .unwrap();
        let xml = fs::read_to_string(&results).unwrap();
        fs::remove_file(&results).unwrap();
        let starts = xml.split("scenarios\" name=\"").skip(1).chain(xml.split("message=\"").skip(1));
        starts.map(|rest| rest.split(['"', ':']).next().unwrap().to_owned()).collect::<Vec<String>>()
    };
    for (from, arguments) in [(".", "test one"), ("one", "test ."), ("one/tests", "test ."), ("two", "test ../one")] {
        assert_eq!(names(from, arguments), ["tests/typo.scenario.json"; 2], "{arguments} in {from}");
    }
    for (from, arguments) in [(".", "test ."), ("two", "test . ../one")] {
        assert_eq!(names(from, arguments), ["one/tests/typo.scenario.json", "two/tests/typo.scenario.json"].repeat(2));
    }
}

#[test]
fn no_output_holds_a_raw_control_and_json_keeps_its_values() {
    const CONTROLS: &str = "\u{1b}\u{7f}\u{85}\u{9b}\u{61c}\u{200e}\u{200f}\u{2028}\u{202a}\u{202e}\u{2066}\u{2069}";
    let text = format!("\\{CONTROLS}é巡");
    let folder = project();
    let log = json!({ "id": "log", "type": "Log", "name": text, "params": { "message": text } });
    let door = json!({ "id": "door", "type": "WaitUntil", "name": text, "params": { "condition": "open" } });
    let keys = json!({ "open": { "type": "bool", "default": false } });
    write(
        &folder,
        "guard.tree.json",
        json!({ "blackboard": keys, "root": { "type": "Sequence", "children": [log, door] } }),
    );
    scenario(&folder, "stuck", json!({ "max_ticks": 2, &text: 1, "expect": [{ "node": "door", "event": "success" }] }));
    let trace = run(&folder, "run guard.tree.json --json", 0);
    let mut lines = trace.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert_eq!(lines.find(|line| line["event"] == "log").unwrap()["message"], text);

    let mut outputs = vec![trace];
    for (arguments, code) in [
        ("run stuck.scenario.json", 0),
        ("test . --junit out.xml", 1),
        ("explore . --runs 1 --seconds 3", 1),
        ("check .", 0),
    ] {
        outputs.push(run(&folder, arguments, code));
    }
    outputs.push(fs::read_to_string(folder.path().join("out.xml")).unwrap());
    for output in outputs {
        assert!(output.contains("é巡"), "{output}");
        assert!(!output.contains(|character| CONTROLS.contains(character)), "{output:?}");
    }
}

#[test]
fn progress_is_not_written_to_a_pipe() {
    let folder = project();
    scenario(&folder, "long", json!({ "max_ticks": 1_000_000, "stubs": { "Walk": [{ "result": "running" }] } }));
    let output = command(&folder, "test .").output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "ok    long.scenario.json\n1 scenario: 1 passed, 0 failed\n");
    assert_eq!(output.stderr, [] as [u8; 0]);
}

#[test]
fn test_shows_where_the_runs_part() {
    let folder = project();
    let fails = json!({ "at": 0.2, "from": { "node": "walk", "event": "start" }, "finish": { "#walk": "failure" } });
    let steps = json!([{ "node": "go", "event": "start" }, { "node": "unlock", "event": "success" }]);
    scenario(&folder, "trips", json!({ "timeline": [fails], "expect": [{ "in_order": steps }] }));
    let printed = run(&folder, "test .", 1);
    let lines: Vec<&str> = printed.lines().map(str::trim).collect();
    assert!(
        lines[1].starts_with("the runs part after 'Sequence' (node go) starts at 0.0 s (tick 1): expected"),
        "{printed}"
    );
    assert_eq!(lines[2], "as expected    0.0 s  'Sequence' starts");
    assert!(lines[3].starts_with("expected ") && lines[3].ends_with(" succeeds"), "{printed}");
    assert!(lines[5].starts_with("instead        0.2 s  'Walk") && lines[5].ends_with(" fails"), "{printed}");
}
