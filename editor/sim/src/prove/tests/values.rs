//! The few values that stand for all that the game can give.

use super::*;

/// With these keys, and a part that may open its own door before it waits for it.
fn answer_with(keys: Json, root: Json, fields: Json) -> String {
    let catalog = json!({ "format": 1, "events": { "thing": { "payload": { "type": "any" } } },
        "nodes": { "Roll": { "kind": "command", "params": { "v": { "type": "int", "output": true } } } } });
    let opens = branch("try", "AlwaysSucceed", &[steps("opens", &[leaf("sees", "Sees"), set("open", "open", "true")])]);
    let later = steps("part", &[opens, wait("long", 1.0), guard("away", "paused", until("not open"))]);
    let part = json!({ "format": 1, "root": later, "blackboard": {
        "open": { "type": "bool", "default": false }, "paused": { "type": "bool", "default": false, "scope": "shared" } } });
    let main = json!({ "format": 1, "blackboard": keys, "root": root });
    let files =
        [(TREE, main), ("part.tree.json", part), ("more.nodes.json", catalog)].map(|(path, it)| (path, it.to_string()));
    answer(&prove_in(&project(&files), &scenario(fields)))
}

fn games(value_type: &str, default: Json) -> Json {
    json!({ "type": value_type, "default": default, "external": true })
}

#[test]
fn a_value_that_ends_a_wait_is_found_wherever_it_hides() {
    let keys = json!({
        "x": games("float", json!(0)), "n": games("int", json!(0)), "name": games("string", json!("")), "who": games("entity", json!(1)),
        "mood": { "type": "enum", "values": ["calm", "wild"], "default": "calm", "external": true },
        "k": { "type": "int" }, "held": { "type": "string" },
    });
    for condition in [
        "x / 1000 == 600",
        "x * 3 == 1",
        "n / 1000 == 600",
        "name == mood and mood != 'calm'",
        "not is_set(who)",
        "x > if(is_set(k), k, 50) and x < if(is_set(k), k, 51)",
    ] {
        let root = steps("root", &[until(condition), set("later", "k", "3")]);
        assert_eq!(answer_with(keys.clone(), root, json!({})), "proved", "{condition}");
    }
}

#[test]
fn a_payload_of_any_type_may_fit_its_key_or_not() {
    let keys = json!({ "held": { "type": "string" }, "never": { "type": "bool", "default": false } });
    let hears =
        |event: &str| node("ear", "WaitForEvent", json!({ "event": event, "payload": { "$key": "held" } }), &[]);
    let then = |first: Json| {
        steps("root", &[emit("shout", "ping", "group"), first, test("fits", "Check", "held == 'a'"), until("never")])
    };
    for root in
        [then(hears("thing")), then(hears("ping")), branch("root", "Selector", &[hears("thing"), until("never")])]
    {
        assert_eq!(answer_with(keys.clone(), root.clone(), json!({})), "door", "{root}");
    }
}

#[test]
fn a_halted_resume_keeps_an_embedded_trees_keys() {
    let keys = json!({ "paused": { "type": "bool", "default": false, "scope": "shared" } });
    let part = branch("resume", "Resume", &[node("part", "EmbeddedTree", json!({ "tree": "part.tree.json" }), &[])]);
    let pause = steps("pause", &[set("paused", "paused", "true"), wait("away", 1.0), leaf("again", "Fail")]);
    let turns = branch(
        "turns",
        "Selector",
        &[
            race(&[
                part,
                steps("cut", &[test("first", "WaitUntil", "not paused"), wait("soon", 0.5), leaf("cuts", "Fail")]),
            ]),
            pause,
        ],
    );
    assert_eq!(answer_with(keys, branch("loop", "Retry", &[turns]), json!({})), "part/door");
}

#[test]
fn a_key_that_doubles_overflows() {
    let keys = json!({ "n": { "type": "int", "default": 1 }, "never": { "type": "bool", "default": false } });
    let root = branch("root", "Selector", &[branch("loop", "Repeat", &[set("double", "n", "n + n")]), until("never")]);
    assert_eq!(answer_with(keys, root, json!({})), "door");
}

#[test]
fn a_stubs_outputs_go_with_its_results() {
    let root = steps("root", &[node("roll", "Roll", json!({ "v": { "$key": "v" } }), &[]), until("v == 5")]);
    let stubs = json!({ "stubs": { "Roll": [{ "result": "failure", "set": { "v": 0 } }, { "result": "success", "set": { "v": 5 } }] } });
    let keys = json!({ "v": { "type": "int", "default": 1 } });
    assert_eq!([stubs, json!({})].map(|fields| answer_with(keys.clone(), root.clone(), fields)), ["proved", "door"]);
}

#[test]
fn a_retry_of_the_games_leaf_is_a_wait() {
    let aims = node("shoot", "Shoot", json!({ "target": { "$key": "target" } }), &[]);
    assert_answers(&[
        (branch("poll", "Retry", &[aims]), "poll"),
        (branch("poll", "Retry", &[leaf("sees", "Sees")]), "proved"),
    ]);
}
