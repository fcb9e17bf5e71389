//! Generated trees whose leaf events are known, run through `treewright run --json`.
//!
//! The events in `behaviortree-cpp.jsonl` are what BehaviorTree.CPP 4.10.0 gave. Those in `timers.jsonl`, which adds
//! timers and takeovers, come from a separate model of the execution rules.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value as Json, json};

fn trace_of(case: &Json, folder: &Path) -> Vec<Json> {
    let kinds: Json =
        json!({ "Test": { "kind": "condition" }, "Do": { "kind": "command" }, "Act": { "kind": "action" } });
    let catalog: Json = json!({ "format": 1, "nodes": kinds });
    for (kind, content) in [("nodes", &catalog), ("tree", &case["tree"]), ("scenario", &case["scenario"])] {
        fs::write(folder.join(format!("case.{kind}.json")), content.to_string()).unwrap();
    }
    let mut run = Command::new(env!("CARGO_BIN_EXE_treewright-cli"));
    let output: Output = run.current_dir(folder).args(["run", "case.scenario.json", "--json"]).output().unwrap();
    assert!(output.status.success(), "{}: {}", case["name"], String::from_utf8_lossy(&output.stderr));
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

/// The stubbed leaves' starts and results in order, and their halts as a set, tick by tick.
fn leaf_events(case: &Json, trace: &[Json]) -> Json {
    let (summary, lines) = trace.split_last().unwrap();
    let tick = |number: u64| {
        let (mut events, mut halted): (Vec<String>, Vec<&str>) = (Vec::new(), Vec::new());
        for line in lines.iter().filter(|line| line["tick"] == number) {
            let (node, event) = (line["node"].as_str().unwrap_or_default(), line["event"].as_str().unwrap());
            match (case["scenario"]["stubs"].get(format!("#{node}")), event) {
                (Some(_), "halt") => halted.push(node),
                (Some(_), "start" | "success" | "failure") => events.push(format!("{node} {event}")),
                _ => {}
            }
        }
        halted.sort_unstable();
        json!({ "events": events, "halted": halted })
    };
    let ticks: Vec<Json> = (1..=summary["ticks"].as_u64().unwrap()).map(tick).collect();
    json!({ "result": summary["result"], "ticks": ticks })
}

/// Whether `old` is halted between a start of `new` and the `begin` that follows it.
fn takes_over(trace: &[Json], old: &Json, new: &Json) -> bool {
    let is = |line: &Json, node: &Json, event: &str| line["node"] == *node && line["event"] == event;
    trace.split(|line| is(line, new, "start")).skip(1).any(|after| {
        let begin: Option<usize> = after.iter().position(|line| is(line, new, "begin"));
        begin.is_some_and(|begin| after[..begin].iter().any(|line| is(line, old, "halt")))
    })
}

fn run_cases(cases: &str) -> usize {
    let folder = tempfile::tempdir().unwrap();
    for line in cases.lines() {
        let case: Json = serde_json::from_str(line).unwrap();
        let trace: Vec<Json> = trace_of(&case, folder.path());
        assert_eq!(leaf_events(&case, &trace), case["expected"], "{}", case["name"]);
        for pair in case["takeovers"].as_array().into_iter().flatten() {
            assert!(takes_over(&trace, &pair[0], &pair[1]), "{}: {pair}", case["name"]);
        }
    }
    cases.lines().count()
}

#[test]
fn control_flow_matches_behaviortree_cpp() {
    assert_eq!(run_cases(include_str!("conformance/behaviortree-cpp.jsonl")), 114);
}

#[test]
fn timers_and_takeovers_match_the_model() {
    assert_eq!(run_cases(include_str!("conformance/timers.jsonl")), 150);
}
