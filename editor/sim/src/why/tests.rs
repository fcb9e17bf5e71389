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
