//! Saves in each serde format: those that were released, and today's.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::json;
use treewright_runtime::{Action, Entity, Error, Group, Instance, Library, SavedInstance, Status, Value};

use crate::harness::{Agent, Scripted, branch, leaf, library, registry, tree};
use crate::saves::thorough;

/// A game's own save. The fields around the runtime's show that it reads no more and no less than it wrote.
#[derive(Serialize, Deserialize)]
struct SavedGame {
    level: u32,
    group: Group,
    agents: Vec<SavedInstance>,
    player: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Patrol {
    leg: Leg,
    visits: BTreeMap<u32, f32>,
    suspect: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
enum Leg {
    #[default]
    Resting,
    Walking {
        step: u32,
    },
}

/// Two agents in one group, with action state, waiting events, and a write that neither has seen yet.
fn squad() -> (Group, [Agent; 2]) {
    let mut registry = registry();
    registry.node("Patrol").action(Action::<Scripted, Patrol>::with_state(|cx, patrol| {
        cx.world.calls.push(format!("{patrol:?}"));
        let step = if let Leg::Walking { step } = patrol.leg { step + 1 } else { 0 };
        patrol.leg = Leg::Walking { step };
        patrol.visits.insert(step, 0.1 * step as f32);
        Ok(Status::Running)
    }));
    let keys = json!({
        "alarm": { "type": "enum", "values": ["calm", "red"], "default": "calm", "scope": "group" },
        "target": { "type": "entity", "scope": "group" },
        "heard": { "type": "any" },
        "home": { "type": "entity", "default": 3 },
    });
    let ear = branch("ears:Repeat", [leaf("ear:WaitForEvent", json!({ "event": "noise", "payload": "heard" }))]);
    let red = leaf("red:WaitUntil", json!({ "condition": "alarm == 'red'" }));
    let root = branch("all:Parallel", [branch("patrol:Patrol", []), ear, red]);
    let mut guard = Agent::of(&library(&[tree(keys, root)]).compile(&registry, "main.tree.json").unwrap(), u64::MAX);
    let group = Group::new();
    guard.instance.join(&group).unwrap();
    guard.tick();
    guard.tick();
    guard.instance.clear("home").unwrap();
    let record = Value::record([("who", Value::Entity(Entity(u64::MAX))), ("said", Value::Text("né".into()))]);
    for payload in [Some(record), None, Some(Value::List([].into()))] {
        guard.instance.post("noise", payload).unwrap();
    }
    group.set("alarm", "red".to_owned()).unwrap();
    (group, [guard, thorough()])
}

fn saved_squad() -> SavedGame {
    let (group, agents) = squad();
    let agents = agents.iter().map(|agent| agent.instance.save()).collect();
    SavedGame { level: 300, group, agents, player: "Ada".to_owned() }
}

#[track_caller]
fn assert_whole(game: SavedGame) {
    assert_eq!((game.level, &*game.player, game.agents.len()), (300, "Ada", 2));
    for (mut original, saved) in squad().1.into_iter().zip(&game.agents) {
        assert_eq!(saved.path(), "main.tree.json");
        let (mut instance, report) = Instance::restore(original.instance.program(), saved).unwrap();
        assert!(report.is_exact(), "{report}");
        instance.join(&game.group).unwrap();
        let mut restored = Agent { instance, ..original.clone() };
        for _ in 0..8 {
            assert_eq!(restored.tick(), original.tick());
            assert_eq!(restored.trace, original.trace);
        }
        assert_eq!(restored.world.calls, original.world.calls);
        assert_eq!(restored.instance.save(), original.instance.save());
    }
}

/// Never regenerate the fixtures: players hold saves like them.
fn frozen(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/runtime/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn released_saves_open_whole_in_text_and_binary_formats() {
    for format in [1, 2] {
        let read = |ending: &str| frozen(&format!("format-{format}.squad.{ending}"));
        assert_whole(serde_json::from_slice(&read("json")).unwrap());
        assert_whole(postcard::from_bytes(&read("postcard")).unwrap());
        assert_whole(bincode::deserialize(&read("bincode")).unwrap());
        assert_whole(rmp_serde::from_slice(&read("msgpack")).unwrap());
        assert_whole(cbor4ii::serde::from_slice(&read("cbor")).unwrap());
    }
    assert_whole(toml::from_slice(&frozen("format-2.squad.toml")).unwrap());
}

/// An agent in the middle of the nodes that format 1 lacks.
fn veteran() -> Agent {
    let library = Library::from_files([
        ("main.tree.json", frozen("format-2.veteran.tree.json")),
        ("leg.tree.json", br#"{ "format": 1, "root": { "id": "walk", "type": "Hold" } }"#.to_vec()),
    ]);
    let mut agent = Agent::of(&library.compile(&registry(), "main.tree.json").unwrap(), 5);
    for tick in 0..4 {
        agent.instance.set("alarm", tick == 3).unwrap();
        agent.instance.post("order", Some(Value::Int(tick))).unwrap();
        agent.tick();
    }
    agent
}

#[test]
fn format_2_saves_keep_states_bookmarks_counts_and_backlogs() {
    let from_text: SavedInstance = serde_json::from_slice(&frozen("format-2.veteran.json")).unwrap();
    for saved in [from_text, postcard::from_bytes(&frozen("format-2.veteran.postcard")).unwrap()] {
        let mut original = veteran();
        let (instance, report) = Instance::restore(original.instance.program(), &saved).unwrap();
        assert!(report.is_exact(), "{report}");
        assert_eq!(instance.save(), original.instance.save());
        let mut restored = Agent { instance, ..original.clone() };
        for _ in 0..30 {
            original.instance.set("alarm", false).unwrap();
            restored.instance.set("alarm", false).unwrap();
            assert_eq!(restored.tick(), original.tick());
            assert_eq!(restored.trace, original.trace);
        }
    }
}

#[test]
fn a_save_comes_back_whole_from_text_and_binary_formats() {
    let game = saved_squad();
    assert_whole(serde_json::from_str(&serde_json::to_string(&game).unwrap()).unwrap());
    assert_whole(toml::from_str(&toml::to_string(&game).unwrap()).unwrap());
    assert_whole(postcard::from_bytes(&postcard::to_allocvec(&game).unwrap()).unwrap());
    assert_whole(bincode::deserialize(&bincode::serialize(&game).unwrap()).unwrap());
    assert_whole(rmp_serde::from_slice(&rmp_serde::to_vec(&game).unwrap()).unwrap());
    assert_whole(cbor4ii::serde::from_slice(&cbor4ii::serde::to_vec(Vec::new(), &game).unwrap()).unwrap());
}

#[test]
fn a_format_1_save_can_be_written_again_before_it_is_restored() {
    let game: SavedGame = serde_json::from_str(include_str!("fixtures/format-1.squad.json")).unwrap();
    assert_whole(postcard::from_bytes(&postcard::to_allocvec(&game).unwrap()).unwrap());
    assert_whole(toml::from_str(&toml::to_string(&game).unwrap()).unwrap());
}

#[test]
fn the_binary_form_is_less_than_a_third_of_the_size_of_format_1() {
    let (now, released) =
        (postcard::to_allocvec(&saved_squad()).unwrap(), include_bytes!("fixtures/format-1.squad.postcard"));
    assert!(now.len() * 3 < released.len(), "{} bytes against {}", now.len(), released.len());
}

#[test]
fn a_newer_binary_save_is_refused_by_name_and_written_back_unchanged() {
    let bytes = postcard::to_allocvec("\u{3}from the future").unwrap();
    let saved: SavedInstance = postcard::from_bytes(&bytes).unwrap();
    assert_eq!(Instance::restore(thorough().instance.program(), &saved).unwrap_err(), Error::NewerSave(3));
    assert_eq!(postcard::to_allocvec(&saved).unwrap(), bytes);
}

#[test]
fn a_damaged_binary_save_is_refused_or_restored_but_never_panics() {
    let mut refused = 0;
    for agent in squad().1 {
        let bytes = postcard::to_allocvec(&agent.instance.save()).unwrap();
        for (at, byte) in (0..bytes.len()).flat_map(|at| [0, 1, 8, 0x7f].map(|byte| (at, byte))) {
            let mut damaged = bytes.clone();
            damaged[at] = byte;
            match postcard::from_bytes(&damaged).map(|saved| Instance::restore(agent.instance.program(), &saved)) {
                Ok(Ok((instance, _))) => drop(Agent { instance, ..agent.clone() }.tick()),
                _ => refused += 1,
            }
        }
    }
    assert!(refused > 100);
}

#[test]
fn a_value_nested_too_deeply_is_refused() {
    let nested = |levels| (0..levels).fold(Value::Int(1), |inner, _| Value::List([inner].into()));
    let read = |levels| postcard::from_bytes::<Value>(&postcard::to_allocvec(&nested(levels)).unwrap());
    assert!(read(129).is_err());
    assert_eq!(read(128), Ok(nested(128)));
}

#[test]
fn the_runtime_leaves_the_order_of_the_games_json_alone() {
    let arguments = "tree --offline --package treewright-runtime --edges normal --format {p}:{f}";
    let output = std::process::Command::new(env!("CARGO")).args(arguments.split(' ')).output().unwrap();
    let tree = String::from_utf8(output.stdout).unwrap();
    assert!(tree.contains("serde_json"), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(!tree.contains("preserve_order"), "{tree}");
}

#[test]
fn a_format_1_state_keeps_the_order_of_its_maps() {
    let mut registry = registry();
    let tour = Action::<Scripted, IndexMap<String, u8>>::with_state(|cx, stops| {
        cx.world.calls.extend(stops.keys().cloned());
        Ok(Status::Success)
    });
    registry.node("Tour").action(tour);
    let program = library(&[tree(json!({}), branch("tour:Tour", []))]).compile(&registry, "main.tree.json").unwrap();
    let text = r#"{ "format": 1, "tree": "main.tree.json", "clock": 0, "ticks": 1, "random": "0000000000000001",
        "result": null, "keys": {}, "results": {}, "cooldowns": {}, "events": [],
        "running": { "tour": { "type": "Tour", "state": [{ "well": 1, "barn": 2, "mill": 3 }] } } }"#;
    let binary = postcard::to_allocvec(text).unwrap();
    for saved in [serde_json::from_str(text).unwrap(), postcard::from_bytes(&binary).unwrap()] {
        let mut agent = Agent::of(&program, 1);
        agent.instance = Instance::restore(&program, &saved).unwrap().0;
        agent.tick_unobserved();
        assert_eq!(agent.world.calls, ["well", "barn", "mill"]);
    }
}
