//! Small projects for the tests of searching, advice and refactoring.

use serde_json::json;
use treewright_model::format::{load_files, read_catalog};
use treewright_model::{Json, Sources};

use crate::document::{Content, Document, Refusal, Transaction, WorkingCopy};
use crate::scenario::read_scenario;

pub fn catalog() -> Json {
    json!({ "format": 1, "events": { "alarm": {}, "hit": { "payload": { "type": "entity" } } }, "nodes": {
        "FlyTo": { "kind": "action", "category": "Ships", "help": "Steers to a position.", "params": {
            "speed": { "type": "float", "default": 3.0, "min": 0, "max": 50, "unit": "m/s" },
            "to": { "type": "vec2", "optional": true } } },
        "FlyAway": { "kind": "action", "category": "Ships" },
        "FlyInFormation": { "kind": "action", "category": "Ships" },
        "Travel": { "kind": "action", "category": "Ships", "deprecated": true, "replaced_by": "FlyTo", "params": {
            "speed": { "type": "float", "default": 1.0 }, "style": { "type": "string", "optional": true } } },
        "CanSee": { "kind": "condition", "category": "Senses" },
        "Scan": { "kind": "command", "category": "Senses", "params": { "found": { "type": "entity", "output": true } } },
        "Beep": { "kind": "command" },
        "Spawn": { "kind": "command", "params": { "brain": { "type": "tree" } } },
        "Alert": { "kind": "action", "category": "Story", "params": {
            "corner": { "type": "enum", "values": ["top_left", "top_right"], "default": "top_left" },
            "lines": { "type": "list", "default": [], "item": { "type": "record", "fields": {
                "text": { "type": "string" },
                "portrait": { "type": "asset", "extensions": ["png"], "optional": true } } } } } } } })
}

/// The text of a file with these fields.
pub fn file_text(mut fields: Json) -> String {
    fields["format"] = json!(1);
    fields.to_string()
}

/// The catalog and these trees, named without their ending.
pub fn sources<const N: usize>(trees: [(&str, Json); N]) -> Sources {
    let trees = trees.into_iter().map(|(name, tree)| (format!("{name}.tree.json"), file_text(tree)));
    load_files(trees.chain([("game.nodes.json".to_owned(), catalog().to_string())])).sources
}

/// A mission that uses its keys and its embedded tree in every way there is, with a scenario.
pub fn mission() -> Document {
    let main: Json = json!({
        "blackboard": {
            "pace": { "type": "float", "default": 2.0 },
            "laps": { "type": "int", "default": 7 },
            "alarm": { "type": "bool", "default": false, "scope": "shared" } },
        "root": { "id": "root", "type": "Sequence", "children": [
            { "id": "check", "type": "Check", "params": { "condition": "pace > 1 and not alarm and laps == 7" } },
            { "id": "set", "type": "Set", "params": { "key": "pace", "value": "pace + len('pace')" } },
            { "id": "twice", "type": "Repeat", "params": { "count": 2 }, "children": [
                { "id": "embed", "type": "EmbeddedTree",
                  "params": { "tree": "ai/patrol.tree.json", "keys": { "speed": { "$key": "pace" }, "call": "it's me" } } } ] },
            { "id": "spawn", "type": "Spawn", "params": { "brain": "ai\\patrol.tree.json" } } ] } });
    let patrol: Json = json!({
        "blackboard": {
            "speed": { "type": "float", "default": 1.0, "scope": "parameter" },
            "call": { "type": "string", "scope": "parameter" },
            "laps": { "type": "int", "default": 0 },
            "seen": { "type": "entity" },
            "alarm": { "type": "bool", "default": false, "scope": "shared" } },
        "root": { "id": "root", "type": "Sequence", "children": [
            { "id": "calm", "type": "Check",
              "params": { "condition": "not alarm and laps == 0 and not is_set(seen) and call != 'over'" } },
            { "id": "set", "type": "Set", "params": { "key": { "$key": "laps" }, "value": "laps + 1" } },
            { "id": "say", "type": "Set", "params": { "key": { "$key": "call" }, "value": "'over'" } },
            { "id": "scan", "type": "Scan", "params": { "found": { "$key": "seen" } } },
            { "id": "fly", "type": "FlyTo", "params": { "speed": { "$key": "speed" } } } ] } });
    let scenario: String = file_text(json!({
        "tree": "main.tree.json",
        "blackboard": { "pace": 3.0 },
        "stubs": { "#embed/fly": [{ "result": "success", "ticks": 2 }] },
        "timeline": [{ "at": 0.1, "set": { "alarm": false, "embed/laps": 5 } }],
        "expect": [{ "result": "success" }, { "check": "pace == 7 and not alarm" },
                   { "node": "embed/set", "event": "success", "times": 2 },
                   { "node": "embed", "event": "success", "times": 2, "by": 0.45 }] }));
    let scenario = read_scenario("main.scenario.json", scenario.as_bytes()).value.expect("a valid scenario");
    let mut document = document([("main", main), ("ai/patrol", patrol)]);
    document.commit(Transaction::new("").put("main.scenario.json", scenario)).expect("a valid path");
    document
}

/// A document of the catalog and these trees, named without their ending.
pub fn document<const N: usize>(trees: [(&str, Json); N]) -> Document {
    let catalog = read_catalog("", catalog().to_string().as_bytes()).value.expect("a valid catalog");
    let trees = sources(trees).trees.into_iter().map(|(path, tree)| (path, Content::from(tree)));
    Document::new(trees.chain([("game.nodes.json".to_owned(), catalog.into())]), 0)
}

/// Commits what `change` does to a working copy.
pub fn refactor<T>(
    document: &mut Document,
    change: impl FnOnce(&mut WorkingCopy) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let mut copy = WorkingCopy::new(document);
    let result = change(&mut copy)?;
    document.commit(Transaction::new("Refactor").with_changes(copy))?;
    Ok(result)
}

pub const MAIN: &str = "main.tree.json";

/// The files of a project with the catalog, this tree as [`MAIN`], and `helper.tree.json`, which takes a parameter.
pub fn with_files<T>(tree: Json, open: impl FnOnce(&[(&str, &str)]) -> T) -> T {
    let helper: Json = json!({
        "description": "Flies somewhere.",
        "blackboard": { "pace": { "type": "float", "default": 1.0, "scope": "parameter" } },
        "root": { "id": "go", "type": "FlyTo", "params": { "speed": { "$key": "pace" } } } });
    open(&[
        (MAIN, &file_text(tree)),
        ("helper.tree.json", &file_text(helper)),
        ("game.nodes.json", &catalog().to_string()),
    ])
}

/// A tree in short: `Sequence[CanSee, FlyTo]`. Types that need a parameter get one.
pub fn branch(text: &str) -> Json {
    let mut open: Vec<Json> = vec![json!({ "children": [] })];
    for piece in text.split_inclusive(['[', ']', ',']) {
        let name: &str = piece.trim_matches(['[', ']', ',', ' ']);
        let params: Json = match name {
            "Wait" | "Delay" | "Cooldown" | "Timeout" => json!({ "seconds": 2 }),
            "Guard" | "WaitUntil" => json!({ "condition": "1 < 2" }),
            "WaitForEvent" => json!({ "event": "alarm" }),
            "Chance" => json!({ "probability": 0 }),
            "EmbeddedTree" => json!({ "tree": "loop.tree.json" }),
            _ => json!({}),
        };
        open.extend((!name.is_empty()).then(|| json!({ "type": name, "params": params, "children": [] })));
        for _ in 0..usize::from(!name.is_empty() && !piece.ends_with('[')) + usize::from(piece.ends_with(']')) {
            let done: Json = open.pop().unwrap();
            open.last_mut().unwrap()["children"].as_array_mut().unwrap().push(done);
        }
    }
    open[0]["children"][0].take()
}

fn transitions_to(targets: &[&str]) -> Json {
    let list: Json = targets.iter().map(|id| json!({ "to": id, "event": "alarm" })).collect();
    if targets.is_empty() { json!({}) } else { json!({ "transitions": list }) }
}

/// A state that is named by its id, with a transition to each of `targets`.
pub fn state(id: &str, targets: &[&str]) -> Json {
    json!({ "id": id, "name": id, "type": "Idle", "as_child": transitions_to(targets) })
}

/// A machine that is named by its id, with a transition from any state to each of `targets`.
pub fn state_machine<const N: usize>(id: &str, targets: &[&str], states: [Json; N]) -> Json {
    json!({ "id": id, "name": id, "type": "StateMachine", "params": transitions_to(targets), "children": &states[..] })
}
