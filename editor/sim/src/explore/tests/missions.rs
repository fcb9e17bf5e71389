//! Endings, states, scores, filters and the events that trees send.

use super::*;

fn ear(event: &str) -> Json {
    node("ear", "WaitForEvent", json!({ "event": event }), &[])
}

/// `step`, long after the run is over.
fn later(step: Json) -> Json {
    branch("later", "Sequence", &[wait("long", 500.0), step])
}

fn beside(waiter: Json, other: Json) -> Json {
    branch("root", "Parallel", &[waiter, other])
}

fn machine(first: Json, transition: Json) -> Json {
    branch("phases", "StateMachine", &[state(first, transition), leaf("next", "Follow")])
}

fn choice(own: &str, other: &str, params: Json) -> Json {
    node("best", "Utility", params, &[scored(door(), own), scored(leaf("other", "Follow"), other)])
}

#[test]
fn endings_transitions_scores_and_own_events_are_ways_on() {
    let opens = || set("unlock", "open", "true");
    let skips_closed_gate = branch(
        "steps",
        "Sequence",
        &[test("gate", "Check", "ammo == 2"), set("shut", "ammo", "0"), wait("long", 500.0), opens()],
    );
    let pauses = guard("pause", "not alert", branch("resume", "Resume", &[skips_closed_gate]));
    let once = node("once", "Limit", json!({ "tag": "t", "counting": "starts" }), &[later(opens())]);
    let cases = [
        beside(door(), later(end("lose", "failure", "late"))),
        beside(door(), branch("win", "Sequence", &[test("won", "WaitUntil", "alert"), end("end", "success", "won")])),
        branch(
            "poll",
            "Retry",
            &[branch("try", "Sequence", &[test("dead", "Check", "alert"), end("end", "failure", "")])],
        ),
        machine(door(), json!({ "to": "next", "if": "alert" })),
        machine(door(), json!({ "to": "next", "event": "alarm" })),
        machine(door(), json!({ "to": "next", "if": "time() > 500" })),
        test("late", "WaitUntil", "time() > 500"),
        choice("500", "time()", json!({})),
        beside(test("high", "WaitUntil", "ammo > 2"), later(set("draw", "ammo", "random(2, 3)"))),
        beside(machine(door(), json!({ "to": "next", "event": "ping" })), later(emit("send", "ping", "self"))),
        beside(choice("3", "ammo", json!({})), later(set("load", "ammo", "9"))),
        beside(choice("3", "ammo", json!({ "hold": 500 })), set("load", "ammo", "9")),
        beside(ear("ping"), later(emit("send", "ping", "self"))),
        branch("root", "Sequence", &[emit("send", "ping", "group"), ear("ping")]),
        branch("root", "Sequence", &[wait("rest", 1.85), emit("send", "ping", "self"), ear("ping")]),
        beside(
            test("low", "WaitUntil", "ammo == 1"),
            later(node("count", "Wait", json!({ "seconds": 9, "left": { "$key": "ammo" } }), &[])),
        ),
        node(
            "ear",
            "WaitForEvent",
            json!({ "event": "hit", "payload": { "$key": "ammo" }, "where": "ammo > 900" }),
            &[],
        ),
        node("root", "Parallel", json!({ "main": "last" }), &[door(), later(leaf("lost", "Fail"))]),
        beside(door(), branch("tidy", "Finally", &[wait("long", 500.0), opens()])),
        beside(door(), branch("again", "Retry", &[pauses])),
        beside(
            door(),
            branch(
                "loop",
                "Retry",
                &[branch("steps", "Sequence", &[node("reset", "Reset", json!({ "tag": "t" }), &[]), once])],
            ),
        ),
        beside(door(), branch("or", "Selector", &[later(set("split", "ammo", "ammo % (ammo - 2)")), opens()])),
    ];
    for root in cases {
        assert_eq!(locked(root.clone(), json!({})), [""; 0], "{root}");
    }
}

#[test]
fn they_are_not_when_nothing_can_set_them_off() {
    let dies = branch("lose", "Sequence", &[test("dead", "WaitUntil", "alert"), end("end", "failure", "died")]);
    let mut disabled = machine(door(), json!({ "to": "next", "if": "alert" }));
    disabled["children"][1]["disabled"] = true.into();
    let cases = [
        (beside(door(), dies), "door"),
        (branch("root", "Sequence", &[door(), end("end", "success", "won")]), "door"),
        (machine(door(), json!({ "to": "next", "if": "ammo > 5" })), "door"),
        (machine(door(), json!({ "to": "next", "on": "success", "if": "alert" })), "door"),
        (machine(leaf("idle", "Idle"), json!({ "to": "next", "event": "ping" })), "idle"),
        (machine(leaf("idle", "Idle"), json!({ "to": "next", "on": "success" })), "idle"),
        (disabled, "door"),
        (choice("3", "ammo", json!({})), "door"),
        (beside(choice("3", "ammo", json!({ "interrupt": false })), later(set("load", "ammo", "9"))), "door"),
        (branch("root", "Sequence", &[ear("ping"), emit("send", "ping", "self")]), "ear"),
        (beside(ear("ping"), later(emit("send", "ping", "game"))), "ear"),
        (node("ear", "WaitForEvent", json!({ "event": "ping", "queued": true }), &[]), "ear"),
        (node("root", "Parallel", json!({ "main": "first" }), &[door(), wait("long", 500.0)]), "door"),
    ];
    for (root, waiter) in cases {
        assert_eq!(locked(root.clone(), json!({})), [waiter], "{root}");
    }
}

#[test]
fn another_tree_of_the_project_may_send_what_a_tree_waits_for() {
    let locks = |other: Json| {
        let sources = project(&[(TREE, tree(ear("ping"))), ("other.tree.json", tree(other))]);
        explore_in(&sources, &ScenarioFile::new(TREE), QUICK).soft_locks.len()
    };
    let part = node("part", "EmbeddedTree", json!({ "tree": TREE }), &[]);
    let senders =
        [emit("send", "ping", "group"), beside(part, emit("send", "ping", "self")), emit("send", "ping", "self")];
    assert_eq!(senders.map(locks), [0, 0, 1]);
}

#[test]
fn on_random_missions_a_wait_that_is_called_locked_never_ends_by_itself() {
    let mut locks = 0;
    for seed in 0..400 {
        let root = random_mission(&mut fastrand::Rng::with_seed(seed), 3);
        let (explorer, mut simulation) = first_trial(&root, ExploreSettings { seed, ..QUICK });
        let outline = &explorer.compiled.outline;
        let (mut locked, mut events) = (None, Vec::new());
        while !simulation.is_over() {
            simulation.step(&mut events);
            if let Some(ending) =
                events.iter().find(|event| lifecycle(event).is_some_and(|(node, _)| Some(node) == locked))
            {
                let TraceEvent::Halt { by: Some(by), .. } = ending else { panic!("seed {seed}: {root}") };
                let is_won = outline.source(*by).param("result").is_some_and(|result| result == "success");
                let is_chosen = ["StateMachine", "Utility"].contains(&outline.source(*by).type_name.as_str());
                assert!(!is_won && !is_chosen, "seed {seed}, tick {}: {root}", simulation.tick());
                locked = None;
            }
            if locked.is_none() && simulation.tick() % 4 == 1 {
                locked = explorer.finder.search(&simulation, &Progress::default());
                locks += u32::from(locked.is_some());
            }
        }
    }
    assert!(locks > 30, "only {locks} locks were tried");
}

#[test]
fn runs_are_counted_by_outcome() {
    let win = branch("work", "Sequence", &[leaf("walk", "Walk"), end("win", "success", "escaped")]);
    let root = branch("root", "Selector", &[win, end("lose", "failure", "died")]);
    let report = explore(compiled(root), &ScenarioFile::new(TREE), ExploreSettings { seconds: 90.0, ..QUICK });
    let counts: Vec<(&str, u32)> = report.outcomes.iter().map(|(name, found)| (name.as_str(), found.runs)).collect();
    let [won, lost, _] = FinalStatus::ALL.map(|result| report.runs_ending(result));
    assert_eq!(counts, [("died", lost), ("escaped", won)]);
    for (_, finding) in &report.outcomes {
        let scenarios = [("s".to_owned(), finding.scenario.clone().into())];
        let suite = Suite::run(&report.compiled.sources, &scenarios, &Progress::default()).unwrap();
        assert_eq!(suite.results["s"].run.as_ref().unwrap().failures, []);
    }
}

#[test]
fn random_keys_and_events_suit_cases_scores_and_transitions() {
    let keys = json!({ "hp": { "type": "int", "external": true }, "mood": { "type": "string", "external": true } });
    let say = |id: &str| leaf(id, "Say");
    let switch = |value: &str, case: Json| {
        node("pick", "Switch", json!({ "value": value }), &[as_child(say("a"), "case", case)])
    };
    let scores = [scored(say("low"), "1000 - hp"), scored(say("middle"), "600"), scored(say("high"), "hp")];
    let follow = || leaf("first", "Follow");
    for root in [
        switch("mood", json!("wild")),
        switch("hp", json!(-700)),
        branch("best", "Utility", &scores),
        machine(follow(), json!({ "to": "next", "if": "hp == 4321" })),
        machine(follow(), json!({ "to": "next", "event": "alarm" })),
    ] {
        let root = branch("loop", "Repeat", &[branch("always", "AlwaysSucceed", &[root])]);
        let sources = project(&[(TREE, json!({ "format": 1, "blackboard": keys, "root": root }).to_string())]);
        let base = ScenarioFile { dt: Some(0.5), ..ScenarioFile::new(TREE) };
        assert_eq!(explore_in(&sources, &base, ExploreSettings { runs: 200, ..QUICK }).unreached, [], "{root}");
    }
}

#[test]
fn a_defeat_that_only_the_game_can_cause_is_no_way_out() {
    let phases = |waiter: Json, last: Json| {
        let states = [state(waiter, json!({ "to": "next", "if": "ammo > 5" })), leaf("next", "Follow"), last];
        node("phases", "StateMachine", json!({ "transitions": [{ "to": "last", "if": "alert" }] }), &states)
    };
    let last = |step: Json| branch("last", "Sequence", &[leaf("mourn", "Say"), step]);
    for defeat in [end("lose", "failure", "died"), leaf("lose", "Fail")] {
        assert_eq!(locked(phases(door(), last(defeat.clone())), json!({})), ["door"]);
        assert_eq!(locked(phases(leaf("idle", "Idle"), last(defeat.clone())), json!({})), ["idle"]);
        let by_scenario = json!({ "timeline": [{ "at": 500, "set": { "alert": true } }] });
        assert_eq!(locked(phases(door(), last(defeat)), by_scenario), [""; 0]);
    }
    let retries = state(last(leaf("lose", "Fail")), json!({ "to": "door", "on": "failure" }));
    for way_on in [last(end("win", "success", "won")), last(leaf("win", "Succeed")), retries] {
        assert_eq!(locked(phases(door(), way_on.clone()), json!({})), [""; 0], "{way_on}");
    }
    let endures = state(leaf("idle", "Idle"), json!({ "to": "last", "if": "alert" }));
    assert_eq!(locked(branch("phases", "StateMachine", &[endures, last(leaf("lose", "Fail"))]), json!({})), [""; 0]);
}

#[test]
fn an_event_must_be_able_to_pass_the_filter() {
    let listens = |event: &str, filter: &str| {
        node("ear", "WaitForEvent", json!({ "event": event, "payload": { "$key": "ammo" }, "where": filter }), &[])
    };
    let sends =
        |payload: Json| later(node("send", "Emit", json!({ "event": "ping", "to": "self", "payload": payload }), &[]));
    for (root, is_locked) in [
        (listens("hit", "ammo > 900 and open"), true),
        (beside(listens("hit", "ammo > 900 and open"), later(set("unlock", "open", "true"))), false),
        (beside(listens("ping", "ammo == 7"), sends(json!(6))), true),
        (beside(listens("ping", "ammo == 7"), sends(json!(7))), false),
        (beside(listens("ping", "ammo == 7"), sends(json!({ "$expr": "ammo + 5" }))), false),
    ] {
        assert_eq!(locked(root.clone(), json!({})), if is_locked { &["ear"][..] } else { &[] }, "{root}");
    }
    let report = explore(compiled(listens("hit", "open")), &ScenarioFile::new(TREE), QUICK);
    assert!(report.soft_locks[0].message.ends_with("; no event hit that can come passes its 'where'"));
}
