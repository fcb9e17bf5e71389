//! The sentences that "Why?" gives.

use serde_json::json;
use treewright_model::Json;

use super::*;
use crate::fixtures::*;
use crate::recording::Position;

const REHEARSAL: Environment = Environment::Rehearsal { by_hand: &|_, _| false };

fn why(root: &Json, fields: &Json, tick: u32, id: &str) -> Sentence {
    let (_, recording) = played(compiled(root.clone()), scenario(fields.clone()), 40);
    Explainer::new(&recording, REHEARSAL)
        .explain(recording.outline().find(id).unwrap(), &recording.moment(Position::end_of(tick)))
}

fn assert_says(root: Json, fields: Json, cases: &[(u32, &str, &str)]) {
    for (tick, id, expected) in cases {
        assert_eq!(why(&root, &fields, *tick, id).to_string(), *expected);
    }
}

#[test]
fn it_explains_running_ending_and_not_being_reached() {
    let sees: Json = json!({ "timeline": [{ "at": 2.5, "stubs": { "Sees": [{ "result": "success" }] } }] });
    assert_says(
        sentry(),
        sees,
        &[
            (0, "walk", "Not reached yet: the tree has not started."),
            (2, "root", "Running since 0.0 s, when the tree started."),
            (2, "aim", "Running since 0.0 s, when 'loaded' succeeded because ammo is 2."),
            (2, "fire", "Not reached yet: 'aim' is still running."),
            (2, "flee", "Not reached: 'sees' failed because its stub says so."),
            (6, "fire", "Succeeded at 0.5 s."),
            (12, "attack", "Failed at 1.0 s: 'loaded' failed because ammo is 0, set by 'fire' at 1.0 s."),
            (25, "aim", "Not reached: 'loaded' failed because ammo is 0, set by 'fire' at 1.0 s."),
            (27, "walk", "Halted at 2.5 s, after 0.5 s, because 'flee' took over, when 'sees' succeeded."),
        ],
    );
}

#[test]
fn it_explains_guards_timers_and_missing_inputs() {
    let limit: Json = node("limit", "Timeout", json!({ "seconds": 0.3 }), &[test("wait", "WaitUntil", "open")]);
    let shoot: Json = node("shoot", "Shoot", json!({ "target": { "$key": "target" } }), &[]);
    let options =
        [guard("calm", "not alert", leaf("stroll", "Follow")), limit, shoot, leaf("rest", "Say"), leaf("spare", "Say")];
    assert_says(
        branch("root", "Selector", &options),
        json!({ "timeline": [{ "at": 1, "set": { "alert": true } }] }),
        &[
            (5, "stroll", "Running since 0.0 s, when 'calm' let it through because alert is false."),
            (
                11,
                "stroll",
                "Halted at 1.0 s, after 1.0 s, because 'calm' failed because alert is true, set by the scenario at 1.0 s.",
            ),
            (20, "wait", "Halted at 1.3 s, after 0.3 s, because 'limit' failed because its time ran out."),
            (20, "shoot", "Failed at 1.3 s, because target is not set."),
            (20, "spare", "Not reached: 'rest' succeeded, so 'root' looked no further."),
        ],
    );
    assert_says(
        test("wait", "WaitUntil", "open"),
        json!({}),
        &[(3, "wait", "Running since 0.0 s, when the tree started; it waits because open is false.")],
    );
}

#[test]
fn nodes_keys_and_times_are_links() {
    let sentence: Sentence = why(&sentry(), &json!({}), 25, "aim");
    let links: Vec<&str> =
        sentence.parts.iter().filter(|(_, link)| link.is_some()).map(|(text, _)| text.as_str()).collect();
    assert_eq!(links, ["'loaded'", "ammo", "'fire'", "1.0 s"]);
}

#[test]
fn every_node_of_the_samples_has_a_sentence_at_every_change() {
    let (sources, scenarios) = samples();
    for (_, scenario) in scenarios.iter().filter(|(_, scenario)| !scenario.tree.contains("convoy")) {
        let compiled = crate::CompiledTree::build(&sources, &scenario.tree).unwrap();
        let (_, recording) = played(compiled, (**scenario).clone(), 120);
        for tick in std::iter::successors(Some(1), |tick| recording.change_after(*tick)) {
            for moment in
                [Position::end_of(tick), Position { tick, step: 3 }].map(|position| recording.moment(position))
            {
                for node in recording.outline().nodes() {
                    let sentence = Explainer::new(&recording, REHEARSAL).explain(node, &moment).to_string();
                    assert!(!sentence.ends_with(" ."), "{sentence}");
                    assert!(!sentence.contains("before the recording"), "{sentence}");
                }
            }
        }
    }
}

fn alert_between(from: f64, to: f64) -> Json {
    json!({ "timeline": [{ "at": from, "set": { "alert": true } }, { "at": to, "set": { "alert": false } }] })
}

#[test]
fn it_explains_an_end_and_the_clean_up_that_it_causes() {
    let fight = branch("music", "Finally", &[leaf("fight", "Follow"), leaf("quiet", "Say")]);
    let lose = branch("watch", "Sequence", &[wait("fuse", 1.0), end("lose", "failure", "died"), leaf("after", "Say")]);
    let ended = "'lose' ended the tree with the outcome 'died'";
    let halted = format!("Halted at 1.0 s, after 1.0 s, because {ended}, when 'fuse' succeeded.");
    let cleaned = format!(
        "Succeeded at 1.0 s; it ran as the clean-up of 'music', after 'fight' was halted because {ended}, when 'fuse' succeeded."
    );
    assert_says(
        branch("root", "Parallel", &[fight, lose]),
        json!({}),
        &[
            (5, "quiet", "Not reached yet: 'fight' is still running."),
            (11, "lose", "Failed at 1.0 s, because it ends the tree with the outcome 'died', when 'fuse' succeeded."),
            (11, "fight", &halted),
            (11, "root", &halted),
            (11, "quiet", &cleaned),
            (11, "after", &format!("Not reached: {ended}, when 'fuse' succeeded.")),
        ],
    );
}

#[test]
fn a_clean_up_is_not_taken_for_the_cause_of_an_ending() {
    let tidy = |body: Json| branch("tidy", "Finally", &[body, leaf("quiet", "Say")]);
    let failed = "Failed at 0.0 s: 'shut' failed because open is false.";
    assert_says(tidy(test("shut", "Check", "open")), json!({}), &[(1, "tidy", failed)]);
    let halted = "Halted at 0.5 s, after 0.5 s, because 'fuse' succeeded.";
    let race = node("race", "Parallel", json!({ "main": "last" }), &[tidy(leaf("fight", "Follow")), wait("fuse", 0.5)]);
    assert_says(race, json!({}), &[(6, "fight", halted)]);
    let halted = "Halted at 0.5 s, after 0.5 s, because 'limit' failed because its time ran out.";
    let limit = node("limit", "Timeout", json!({ "seconds": 0.5 }), &[tidy(leaf("fight", "Follow"))]);
    assert_says(limit, json!({}), &[(6, "fight", halted)]);
}

fn phases() -> Json {
    let states = [
        state(leaf("calm", "Follow"), json!({ "to": "look", "if": "alert" })),
        state(leaf("look", "Sees"), json!({ "to": "search", "on": "failure" })),
        leaf("search", "Follow"),
        leaf("flee", "Follow"),
    ];
    node("boss", "StateMachine", json!({ "transitions": [{ "to": "flee", "event": "alarm" }] }), &states)
}

#[test]
fn it_names_the_transition_that_decided() {
    let fields = json!({ "timeline": [{ "at": 1, "set": { "alert": true } }, { "at": 2, "event": "alarm" }] });
    let alerted =
        "'boss' went from 'calm' to 'look' because alert was true: alert is true, set by the scenario at 1.0 s";
    assert_says(
        phases(),
        fields,
        &[
            (5, "boss", "Running since 0.0 s, when the tree started; 'boss' is in the state 'calm'."),
            (
                5,
                "flee",
                "Not reached: no transition has led to 'flee'; the last state to start was 'calm'; it goes there on the event alarm.",
            ),
            (
                5,
                "look",
                "Not reached: no transition has led to 'look'; the last state to start was 'calm'; it goes there if alert: alert is false.",
            ),
            (15, "calm", &format!("Halted at 1.0 s, after 1.0 s, because {alerted}.")),
            (15, "search", "Running since 1.1 s, when 'boss' went from 'look' to 'search' because 'look' failed."),
            (
                25,
                "flee",
                "Running since 2.0 s, when 'boss' went from 'search' to 'flee' because the event alarm arrived.",
            ),
        ],
    );
}

#[test]
fn it_gives_the_scores_and_the_case_that_decided() {
    let options = [
        scored(leaf("rest", "Follow"), "3"),
        scored(leaf("fire", "Follow"), "ammo"),
        scored(leaf("look", "Sees"), "4.5"),
    ];
    let loaded =
        "'best' compared its scores: 'fire' 9, 'rest' 3, 'look' has failed; ammo is 9, set by the scenario at 1.0 s";
    assert_says(
        node("best", "Utility", json!({ "margin": 1 }), &options),
        json!({ "timeline": [{ "at": 1, "set": { "ammo": 9 } }] }),
        &[
            (
                5,
                "fire",
                "Not chosen: at 0.0 s 'best' compared its scores: 'rest' 3, 'fire' 2, 'look' has failed; ammo is 2; a \
                 better child must lead by more than the margin.",
            ),
            (15, "rest", &format!("Halted at 1.0 s, after 1.0 s, because {loaded}.")),
            (15, "fire", &format!("Running since 1.0 s, when {loaded}.")),
        ],
    );
    let tied = [scored(leaf("rest", "Follow"), "3"), scored(leaf("fire", "Follow"), "3")];
    let tie = "Not chosen: at 0.0 s 'best' compared its scores: 'rest' 3, 'fire' 3 (a tie goes to the running child, or \
               else the earlier one).";
    assert_says(branch("best", "Utility", &tied), json!({}), &[(5, "fire", tie)]);
    let out = "Failed at 0.0 s, because each of its children has failed or scores 0 or less: 'rest' 0.";
    assert_says(branch("best", "Utility", &[scored(leaf("rest", "Follow"), "0")]), json!({}), &[(1, "best", out)]);

    let cases = [as_child(leaf("one", "Follow"), "case", 1.into()), as_child(leaf("two", "Follow"), "case", 2.into())];
    let switch = node("pick", "Switch", json!({ "value": "ammo" }), &cases);
    assert_says(
        switch.clone(),
        json!({}),
        &[
            (2, "two", "Running since 0.0 s, when 'pick' chose 'two', the case for 2: ammo is 2."),
            (2, "one", "Not chosen: 'pick' chose 'two', the case for 2: ammo is 2."),
        ],
    );
    let none = "Not reached: 'pick' failed because it has no case for 7; ammo is 7.";
    assert_says(switch, json!({ "blackboard": { "ammo": 7 } }), &[(1, "one", none)]);
}

#[test]
fn it_tells_a_resume_that_goes_on_from_one_that_was_reset() {
    let root = |interruption: Json| {
        let steps = branch("steps", "Sequence", &[leaf("greet", "Say"), wait("rest", 9.0)]);
        let resume = node("patrol", "Resume", json!({ "tag": "t" }), &[steps]);
        let react = branch("react", "Sequence", &[interruption, leaf("flee", "Follow")]);
        branch("root", "Priority", &[guard("alarmed", "alert", react), resume])
    };
    let went_on = "'patrol' went on from where it was halted at 1.0 s";
    assert_says(
        root(leaf("shout", "Say")),
        alert_between(1.0, 2.0),
        &[
            (25, "rest", &format!("Running since 2.0 s, when {went_on}.")),
            (25, "greet", &format!("Not run again: {went_on}, and 'greet' had finished by then.")),
        ],
    );
    let reset = root(node("reset", "Reset", json!({ "tag": "t" }), &[]));
    assert_says(
        reset.clone(),
        alert_between(1.0, 2.0),
        &[
            (15, "reset", "Succeeded at 1.0 s; it made 'patrol' forget."),
            (25, "rest", "Running since 2.0 s, when 'greet' succeeded."),
        ],
    );
    let mark = |root: &Json, tick: u32| {
        let (_, recording) = played(compiled(root.clone()), scenario(alert_between(1.0, 2.0)), 40);
        let mark =
            recording.mark(recording.outline().find("greet").unwrap(), &recording.moment(Position::end_of(tick)));
        mark.map(|it| (it.status, it.started))
    };
    assert_eq!(mark(&root(leaf("shout", "Say")), 25), Some((crate::NodeStatus::Succeeded, 1)));
    assert_eq!(mark(&reset, 25), Some((crate::NodeStatus::Succeeded, 21)));
    let of_resume = |root: &Json| why(root, &alert_between(1.0, 2.0), 15, "patrol").to_string();
    assert!(of_resume(&root(leaf("shout", "Say"))).ends_with("; it remembers its place."));
    assert!(of_resume(&reset).ends_with("; it has forgotten its place."));
}

#[test]
fn it_explains_limits_countdowns_filters_and_background_branches() {
    let limit = node("limit", "Limit", json!({ "tag": "t" }), &[leaf("shout", "Say")]);
    let cool = node("cool", "Cooldown", json!({ "seconds": 2, "from": "start" }), &[leaf("wave", "Say")]);
    let filter = json!({ "event": "hit", "where": "open" });
    let each_tick = |id: &str, child: Json| branch(id, "Retry", &[branch(&format!("{id}f"), "AlwaysFail", &[child])]);
    let children = [
        node("count", "Wait", json!({ "seconds": 9, "left": { "$key": "ammo" } }), &[]),
        each_tick("a", limit),
        each_tick("b", cool),
        each_tick("c", node("hurt", "OnEvent", filter.clone(), &[])),
        node("ear", "WaitForEvent", filter, &[]),
        emit("send", "alarm", "self"),
        node("queue", "WaitForEvent", json!({ "event": "alarm", "queued": true }), &[]),
    ];
    let aside = "that does not count, since only the main child decides 'root'";
    assert_says(
        node("root", "Parallel", json!({ "main": "first" }), &children),
        json!({ "timeline": [{ "at": 1, "event": "hit", "payload": 1 }] }),
        &[
            (
                11,
                "count",
                "Running since 0.0 s, when the tree started; it counts down, and ammo is 8, set by 'count' at 1.0 s.",
            ),
            (
                11,
                "limit",
                "Failed at 1.0 s, because it is used up: its child has succeeded as often as it may; a Reset of 't' \
                 would make it forget.",
            ),
            (11, "cool", "Failed at 1.0 s, because it has 1.0 s left to cool down, counted from its child's start."),
            (11, "hurt", "Failed at 1.0 s, because its event arrived, but open was not true of it."),
            (11, "ear", "Running since 0.0 s, when the tree started; it waits for the event hit, where open."),
            (11, "send", &format!("Succeeded at 0.0 s; the tree sent the event to itself; {aside}.")),
            (
                11,
                "queue",
                &format!(
                    "Succeeded at 0.1 s, after 0.1 s, because the event alarm had arrived, and no wait had taken it; {aside}."
                ),
            ),
        ],
    );
}

#[test]
fn the_log_has_scores_transitions_and_the_end() {
    let best = branch("best", "Utility", &[scored(leaf("ready", "Succeed"), "ammo")]);
    let states = [state(best, json!({ "to": "win", "on": "success" })), end("win", "success", "won")];
    let (_, recording) = played(compiled(branch("boss", "StateMachine", &states)), scenario(json!({})), 9);
    let line = |line: &crate::LogLine| {
        let event = &recording.events(line.position.tick)[line.position.step as usize - 1];
        Explainer::new(&recording, REHEARSAL).log_line(event).to_string()
    };
    assert_eq!(
        recording.log().iter().map(line).collect::<Vec<String>>(),
        [
            "'best' compared its scores: 'ready' 2",
            "'boss' went from 'best' to 'win' because 'best' succeeded",
            "End  The tree succeeds with the outcome 'won'",
        ]
    );
}

#[test]
fn every_node_of_a_random_mission_has_a_sentence_at_every_change() {
    for seed in 0..60 {
        let root = random_mission(&mut fastrand::Rng::with_seed(seed), 3);
        let (_, recording) = played(compiled(root), scenario(alert_between(0.5, 1.2)), 25);
        for tick in std::iter::successors(Some(1), |tick| recording.change_after(*tick)) {
            for position in [Position::end_of(tick), Position { tick, step: 3 }] {
                let moment = recording.moment(position);
                for node in recording.outline().nodes() {
                    let sentence = Explainer::new(&recording, REHEARSAL).explain(node, &moment).to_string();
                    assert!(
                        !sentence.ends_with(" .") && !sentence.contains("before the recording"),
                        "{seed}: {sentence}"
                    );
                }
            }
        }
    }
}
