//! Stubs, timelines, checking and expectations.

use serde_json::json;
use treewright_model::format::Parsed;
use treewright_model::{Code, Diagnostic, Json, Sources};
use treewright_project::scenario::{ScenarioFile, ScenarioPart, read_scenario, write_scenario};
use treewright_runtime::{Entity, MAX_WAITING_EVENTS, TraceEvent, Value};

use super::fixtures::*;
use super::*;

/// What happened to the node `id`, as "tick event".
fn life(root: Json, fields: Json, id: &str) -> Vec<String> {
    let (_, recording): (Session, Recording) = played(compiled(root), scenario(fields), 12);
    let node = recording.outline().find(id).unwrap();
    let events =
        (1..=recording.last_tick()).flat_map(|tick| recording.events(tick).into_iter().map(move |it| (tick, it)));
    let own = events.filter_map(|(tick, event)| Some((tick, lifecycle(&event).filter(|(each, _)| *each == node)?.1)));
    own.map(|(tick, event)| format!("{tick} {}", event.word())).collect()
}

fn forever(child: Json) -> Json {
    branch("loop", "Repeat", &[branch("always", "AlwaysSucceed", &[child])])
}

#[test]
fn with_no_stub_conditions_fail_commands_succeed_and_actions_take_a_second() {
    assert_eq!(life(leaf("a", "Sees"), json!({}), "a"), ["1 start", "1 failure"]);
    assert_eq!(life(leaf("a", "Say"), json!({}), "a"), ["1 start", "1 success"]);
    assert_eq!(life(leaf("a", "Walk"), json!({}), "a"), ["1 start", "11 success"]);
    assert_eq!(life(leaf("a", "Follow"), json!({}), "a"), ["1 start"]);
}

#[test]
fn each_start_takes_the_next_outcome_and_the_last_repeats() {
    let outcomes: Json = json!([{ "result": "failure", "ticks": 2 }, { "result": "success", "ticks": 0 }, { "result": "success", "seconds": 0.35 }]);
    let fields: Json = json!({ "stubs": { "#a": outcomes, "Walk": [{ "result": "running" }] } });
    let expected =
        ["1 start", "3 failure", "3 start", "3 success", "4 start", "8 success", "8 start", "12 success", "12 start"];
    assert_eq!(life(forever(leaf("a", "Walk")), fields, "a"), expected);
}

#[test]
fn nodes_of_one_type_count_their_own_starts() {
    let root: Json = branch("root", "Sequence", &[leaf("a", "Sees"), leaf("b", "Sees")]);
    let fields: Json = json!({ "stubs": { "Sees": [{ "result": "success" }, { "result": "failure" }] } });
    assert_eq!(life(root, fields, "b"), ["1 start", "1 success"]);
}

#[test]
fn a_start_that_lacks_an_input_still_counts() {
    let shoot: Json = node("a", "Shoot", json!({ "target": { "$key": "target" } }), &[]);
    let stubs: Json = json!({ "Shoot": [{ "result": "success" }, { "result": "running" }] });
    let fields: Json = json!({ "stubs": stubs, "timeline": [{ "at": 0.1, "set": { "target": 7 } }] });
    assert_eq!(life(forever(shoot), fields, "a"), ["1 start", "1 failure", "2 start"]);
}

#[test]
fn the_timeline_acts_just_before_the_first_tick_at_or_after_its_time() {
    let at = |seconds: f64| json!({ "timeline": [{ "at": seconds, "set": { "open": true } }] });
    for (seconds, tick) in [(0.0, 1), (0.3, 4), (0.31, 5), (0.7, 8)] {
        assert_eq!(life(test("a", "WaitUntil", "open"), at(seconds), "a")[1], format!("{tick} success"));
    }
    let finish: Json = json!({ "timeline": [{ "at": 0.2, "finish": { "Follow": "failure" } }] });
    assert_eq!(life(leaf("a", "Follow"), finish, "a"), ["1 start", "3 failure"]);
    let restub: Json =
        json!({ "timeline": [{ "at": 0.2, "stubs": { "Sees": [{ "result": "failure" }, { "result": "success" }] } }] });
    assert_eq!(life(branch("retry", "Retry", &[leaf("a", "Sees")]), restub, "retry"), ["1 start", "4 success"]);
}

#[test]
fn outputs_get_what_the_stub_sets_or_a_placeholder() {
    let target_after = |fields: Json| {
        let spawn: Json = node("a", "Spawn", json!({ "ship": { "$key": "target" } }), &[]);
        let (_, recording): (Session, Recording) = played(compiled(spawn), scenario(fields), 1);
        recording.value(recording.outline().find_key("target").unwrap(), Position::end_of(1))
    };
    assert_eq!(target_after(json!({})), Some(Value::Entity(Entity(101))));
    assert_eq!(
        target_after(json!({ "stubs": { "Spawn": [{ "result": "success", "set": { "ship": 7 } }] } })),
        Some(Value::Entity(Entity(7)))
    );
    assert_eq!(target_after(json!({ "stubs": { "Spawn": [{ "result": "failure" }] } })), None);
}

#[test]
fn a_games_branch_follows_simulate_as_or_is_refused() {
    assert_eq!(life(branch("limit", "Deadline", &[leaf("a", "Follow")]), json!({}), "a"), ["1 start", "4 halt"]);
    let sources: Sources = project(&[(TREE, tree(branch("best", "Planner", &[leaf("a", "Walk")])))]);
    let problems: Vec<Diagnostic> = CompiledTree::build(&sources, TREE).err().unwrap();
    assert_eq!(problems[0].code, Code::CannotSimulate);
    assert!(problems[0].message.contains("cannot simulate the game's composite 'Planner'"), "{problems:?}");
}

#[test]
fn a_tree_that_moved_nearby_is_suggested_in_a_large_project() {
    let mut sources = project(&[("missions/old/done/raid.tree.json", tree(sentry()))]);
    let filler = sources.trees.values().next().unwrap().clone();
    sources.trees.extend((0..2000).map(|number| (format!("ai/{number}.tree.json"), filler.clone())));
    let problem = missing_tree(&sources, "s", &ScenarioFile::new("missions/raid.tree.json")).unwrap();
    assert!(problem.message.ends_with("did you mean 'missions/old/done/raid.tree.json'?"), "{problem}");
}

#[test]
fn what_names_nothing_or_does_not_fit_is_an_error_with_its_line() {
    let sources: Sources = project(&[(TREE, tree(sentry()))]);
    let cases: [(&str, &str); 19] = [
        (r#""stubs": { "Wlak": [{ "result": "success" }] }"#, "no node type 'Wlak'; did you mean 'Walk'?"),
        (r##""stubs": { "#wolk": [{ "result": "success" }] }"##, "no node 'wolk'; did you mean 'walk'?"),
        (r#""stubs": { "walk": [{ "result": "success" }] }"#, "write '#walk'"),
        (r#""stubs": { "Wait": [{ "result": "success" }] }"#, "is built in"),
        (r#""stubs": { "Sees": [{ "result": "running" }] }"#, "cannot keep running"),
        (r#""stubs": { "Walk": [] }"#, "at least one outcome"),
        (r#""stubs": { "Walk": [{ "result": "success", "set": { "x": 1 } }] }"#, "not one of its outputs"),
        (r#""blackboard": { "amo": 1 }"#, "no key 'amo'; did you mean 'ammo'?"),
        (r#""timeline": [{ "at": 1, "set": { "ammo": "lots" } }]"#, "'ammo' must be a whole number"),
        (r#""expect": [{ "emit": "alram" }]"#, "did you mean 'alarm'?"),
        (r#""timeline": [{ "at": 1, "event": "hit", "payload": true }]"#, "payload of 'hit' must be a whole number"),
        (r#""expect": [{ "node": "gone", "event": "start", "never": true }]"#, "no node 'gone'"),
        (r#""expect": [{ "check": "ammo" }]"#, "must be true or false"),
        (r#""expect": [{ "result": "success", "by": 3 }]"#, "\"by\" cannot go with \"result\""),
        (r#""expect": [{ "check": "amo > 1" }]"#, "did you mean 'ammo'?"),
        (r#""dt": 86401"#, "from 0.000001 to 86400 seconds"),
        (r#""max_ticks": 1000000001"#, "from 0 to 1000000000"),
        (r#""dt": 0"#, "\"dt\" must be from"),
        (r#""max_ticks": -1"#, "must be a whole number from 0"),
    ];
    for (field, cause) in cases {
        let text = format!("{{ \"format\": 1, \"tree\": \"{TREE}\",\n\n{field} }}");
        let parsed: Parsed<ScenarioFile> = read_scenario("s", text.as_bytes());
        let mut problems: Vec<Diagnostic> =
            [parsed.problems, check_scenario(&sources, "s", &parsed.value.unwrap())].concat();
        for problem in &mut problems {
            parsed.lines.locate(problem);
        }
        problems.retain(Diagnostic::is_error);
        let [problem] = problems.as_slice() else { panic!("{field}: {problems:?}") };
        assert_eq!(problem.line, Some(3), "{field}: {problem}");
        assert!(problem.message.contains(cause), "{field}: {problem}");
    }
}

#[test]
fn posting_an_undeclared_event_is_a_warning() {
    let fields: Json = json!({ "timeline": [{ "at": 1, "event": "alram" }] });
    let problems: Vec<Diagnostic> = check_scenario(&project(&[(TREE, tree(sentry()))]), "s", &scenario(fields));
    let [problem] = problems.as_slice() else { panic!("{problems:?}") };
    assert!(!problem.is_error(), "{problem}");
    assert!(problem.message.contains("'alram'"), "{problem}");
}

#[test]
fn an_embedded_trees_own_keys_cannot_be_preset_or_checked_and_it_says_so() {
    let outer: Json = node("inner", "EmbeddedTree", json!({ "tree": "part.tree.json" }), &[]);
    let sources: Sources = project(&[(TREE, tree(outer)), ("part.tree.json", tree(sentry()))]);
    let fields: Json =
        json!({ "blackboard": { "ammo": 1, "inner/ammo": 9 }, "expect": [{ "check": "(inner/ammo == 3)" }] });
    let problems: Vec<Diagnostic> = check_scenario(&sources, "s", &scenario(fields));
    let [preset, check] = problems.as_slice() else { panic!("{problems:?}") };
    assert!(!preset.is_error(), "{preset}");
    assert!(preset.message.contains("'inner/ammo' is reset when"), "{preset}");
    assert!(check.is_error(), "{check}");
    assert!(check.message.contains("a check cannot see 'inner/ammo'"), "{check}");
}

#[test]
fn writing_is_canonical_and_keeps_comments_and_unknown_fields() {
    let text = r##"// The whole file.
{
  "format": 1,
  "owner": "design",
  "description": "All the fields.",
  "tree": "main.tree.json",
  "dt": 0.05,
  "seed": 18446744073709551615,
  "max_ticks": 40,
  "blackboard": {
    "target": null
  },
  "stubs": {
    "#walk": [
      // Slow at first.
      { "result": "failure", "ticks": 3, "mood": "sad" },
      { "result": "success", "seconds": 2 }
    ]
  },
  "timeline": [
    { "at": 1.5, "set": { "ammo": 7 }, "event": "hit", "payload": 2, "finish": { "Walk": "success" } }
  ],
  "expect": [
    { "result": "running" },
    // It must not stall.
    { "node": "walk", "event": "start", "after": 1, "by": 2, "times": 1 },
    { "emit": "alarm", "never": true },
    { "check": "ammo == 7" }
  ]
}
"##;
    let parsed: Parsed<ScenarioFile> = read_scenario("s", text.as_bytes());
    assert!(!parsed.lossy, "{:?}", parsed.problems);
    assert_eq!(parsed.problems.len(), 2, "{:?}", parsed.problems);
    assert_eq!(write_scenario(&parsed.value.unwrap()), text);
}

#[test]
fn a_failed_expectation_says_what_was_expected_what_happened_and_when() {
    let sources: Sources = project(&[(TREE, tree(sentry()))]);
    let failure_of = |expectation: Json| {
        let scenarios = [("s".to_owned(), scenario(json!({ "max_ticks": 15, "expect": [expectation] })).into())];
        let mut suite = Suite::run(&sources, &scenarios, &Progress::default()).unwrap();
        suite.results.remove("s").unwrap().run.unwrap().failures.pop().map(|it| format!("{}: {}", it.tick, it.message))
    };
    let cases: [(Json, &str); 7] = [
        (
            json!({ "result": "success" }),
            "15: expected the tree to succeed, but it was still running 'walk' (node walk) at 1.4 s (tick 15)",
        ),
        (json!({ "check": "ammo == 2" }), "15: expected 'ammo == 2' at the end, but ammo is 0"),
        (
            json!({ "node": "walk", "event": "start", "by": 0.9 }),
            "10: expected 'walk' (node walk) to start by 0.9 s, but it did not until 1.0 s (tick 11)",
        ),
        (
            json!({ "node": "fire", "event": "success", "never": true }),
            "6: expected 'fire' (node fire) never to succeed, but it did at 0.5 s (tick 6)",
        ),
        (
            json!({ "node": "fire", "event": "start", "times": 1 }),
            "11: expected 'fire' (node fire) to start once, but it did 2 times",
        ),
        (
            json!({ "node": "flee", "event": "halt" }),
            "15: expected 'flee' (node flee) to be halted, but it was never reached; the run ended at 1.4 s (tick 15)",
        ),
        (
            json!({ "emit": "alarm" }),
            "15: expected the tree to emit 'alarm', but it never did; the run ended at 1.4 s (tick 15)",
        ),
    ];
    for (expectation, message) in cases {
        assert_eq!(failure_of(expectation).as_deref(), Some(message));
    }
    assert_eq!(failure_of(json!({ "node": "walk", "event": "start", "after": 1, "by": 1, "times": 1 })), None);
    assert_eq!(failure_of(json!({ "node": "walk", "event": "start", "by": 0.9, "never": true })), None);
}

#[test]
fn the_samples_scenarios_pass_and_reach_every_node() {
    let (sources, scenarios) = samples();
    let suite = Suite::run(&sources, &scenarios, &Progress::default()).unwrap();
    assert!(suite.results.len() > 10);
    assert!(suite.files.len() > 5);
    for (file, tested) in &suite.results {
        assert!(tested.has_passed(), "{file}: {:?}", tested.run.as_ref().map(|run| &run.failures));
    }
    for FileCoverage { file, missed, .. } in &suite.files {
        assert_eq!(missed.iter().map(|node| node.id.as_str()).collect::<Vec<&str>>(), [""; 0], "{file}");
    }
}

#[test]
fn a_cancelled_suite_has_no_result() {
    let ((sources, scenarios), progress) = (samples(), Progress::default());
    progress.cancel();
    assert!(Suite::run(&sources, &scenarios, &progress).is_none());
}

#[test]
fn a_post_that_finds_its_queue_full_is_a_warning() {
    let root = forever(node("ear", "WaitForEvent", json!({ "event": "alarm" }), &[]));
    // Three of the first posts have been delivered when the later ones arrive.
    for (later, dropped) in [(3, 0), (4, 1), (9, 6)] {
        let posts = |count: usize, at: f64| vec![json!({ "at": at, "event": "alarm" }); count];
        let unheard = vec![json!({ "at": 0, "event": "hit" }); 2 * MAX_WAITING_EVENTS];
        let file =
            scenario(json!({ "timeline": ([posts(later, 0.3), posts(MAX_WAITING_EVENTS, 0.0), unheard].concat()) }));
        let problems = check_scenario(&project(&[(TREE, tree(root.clone()))]), "s", &file);
        let places: Vec<_> = problems.iter().map(|problem| (problem.is_error(), problem.place.clone())).collect();
        assert_eq!(places, vec![(false, ScenarioPart::TimelineEntry(3).place()); dropped.min(1)]);

        let (_, recording) = played(compiled(root.clone()), file, 1100);
        let events = (1..=1100).flat_map(|tick| recording.events(tick));
        let delivered =
            events.filter(|event| matches!(event, TraceEvent::Deliver { event, .. } if &**event == "alarm"));
        assert_eq!(delivered.count(), MAX_WAITING_EVENTS + later - dropped);
    }
}

#[test]
fn a_compiled_tree_keeps_only_the_trees_that_it_embeds() {
    let embed = |id: &str| node(id, "EmbeddedTree", json!({ "tree": format!("{id}.tree.json") }), &[]);
    let mut off = embed("off");
    off["disabled"] = true.into();
    let main = (TREE, tree(branch("root", "Sequence", &[embed("on"), off])));
    let others = ["on.tree.json", "off.tree.json", "unused.tree.json"].map(|path| (path, tree(leaf("walk", "Walk"))));
    let sources = project(&[&[main][..], &others].concat());
    let compiled = CompiledTree::build(&sources, TREE).unwrap();
    assert_eq!(compiled.sources.trees.keys().collect::<Vec<_>>(), [TREE, "off.tree.json", "on.tree.json"]);

    let file = scenario(json!({ "expect": [{ "node": "off/walk", "event": "start", "never": true }] }));
    let suite = Suite::run(&sources, &[("s".to_owned(), file.into())], &Progress::default()).unwrap();
    assert!(suite.results["s"].has_passed());
    assert_eq!(suite.results["s"].warnings[0].message, "the node 'off/walk' is disabled, so it never runs");
}

#[test]
fn a_null_parameter_of_a_games_decorator_takes_its_default() {
    let limit = node("limit", "Deadline", json!({ "seconds": null }), &[leaf("a", "Follow")]);
    assert_eq!(life(limit, json!({}), "a"), ["1 start", "4 halt"]);
}

#[test]
fn a_new_stub_for_a_type_restarts_its_nodes_but_not_those_with_their_own() {
    let outcomes = json!([{ "result": "success" }, { "result": "failure" }, { "result": "failure" }]);
    let fields = json!({ "stubs": { "Sees": outcomes, "#own": outcomes }, "timeline": [{ "at": 0.2, "stubs": { "Sees": outcomes } }] });
    let root = forever(branch(
        "both",
        "Sequence",
        &[branch("any", "AlwaysSucceed", &[leaf("own", "Sees")]), leaf("typed", "Sees")],
    ));
    let successes = |id: &str| {
        life(root.clone(), fields.clone(), id).into_iter().filter(|it| it.ends_with("success")).collect::<Vec<_>>()
    };
    assert_eq!(successes("typed"), ["1 success", "3 success"]);
    assert_eq!(successes("own"), ["1 success"]);
}
