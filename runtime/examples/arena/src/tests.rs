//! The game as a whole: its catalog, winning and losing, saves and hot reload.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};
use treewright_runtime::{Entity, Library, Status, TraceEvent};

use crate::cli::SAMPLE_PROJECT;
use crate::game::Trees;
use crate::host::Host;
use crate::mission::{MISSION_TREE, Mission};
use crate::nodes;
use crate::world::{Class, Controls, PLAYER, STEP, Ship, Vector, map, vector};

const GUARD: &str = "ai/guard.tree.json";
const SKIP: Controls = Controls { steer: Vector::ZERO, aim: None, fire: false, skip: true };

fn sample(path: &str) -> String {
    std::fs::read_to_string(Path::new(SAMPLE_PROJECT).join(path)).unwrap()
}

fn edited(path: &str, edit: impl FnOnce(&mut Json)) -> BTreeMap<String, String> {
    let mut tree: Json = serde_json::from_str(&sample(path)).unwrap();
    edit(&mut tree["root"]);
    BTreeMap::from([(path.to_owned(), tree.to_string())])
}

fn start() -> (Trees, Mission) {
    let mut trees = Trees::new(nodes::registry(), Library::from_folder(SAMPLE_PROJECT).unwrap());
    let mission = Mission::start(&mut trees, 1).unwrap();
    (trees, mission)
}

/// Returns every agent's trace.
fn step(trees: &mut Trees, mission: &mut Mission, controls: &Controls) -> Vec<(Entity, Vec<TraceEvent>)> {
    let mut traces = Vec::new();
    mission.step(trees, controls, |instance, world, agent| {
        instance.tick_observed(world, agent, STEP, &mut traces.push_mut((agent, Vec::new())).1);
    });
    assert_eq!(mission.faults, [""; 0]);
    traces
}

fn play(trees: &mut Trees, mission: &mut Mission, steps: usize, controls: &Controls) {
    (0..steps).for_each(|_| drop(step(trees, mission, controls)));
}

fn ship<'a>(mission: &'a Mission, name: &str) -> &'a Ship {
    mission.space.ships.iter().find(|ship| ship.name == name).unwrap()
}

fn running(mission: &Mission, name: &str) -> Vec<String> {
    let instance = &mission.agents.iter().find(|agent| agent.name == name).unwrap().instance;
    instance.running_nodes().into_iter().filter_map(|node| instance.program().node_id(node)).collect()
}

#[test]
fn the_sample_catalog_is_the_one_that_the_game_generates() {
    let is_current = sample("arena.nodes.json") == nodes::registry().catalog_json();
    assert!(is_current, "trees/arena.nodes.json has drifted: run `cargo run -p arena -- --write-catalog`");
}

#[test]
fn every_sample_tree_compiles_against_the_game() {
    let library = Library::from_folder(SAMPLE_PROJECT).unwrap();
    assert!(library.paths().any(|path| path == MISSION_TREE));
    library.paths().for_each(|path| drop(library.compile(&nodes::registry(), path).unwrap()));
}

#[test]
fn skipping_the_intro_takes_its_alert_down_and_gives_the_controls_back() {
    let (mut trees, mut mission) = start();
    play(&mut trees, &mut mission, 240, &Controls::default());
    assert_eq!((mission.stage.controls_locked, mission.stage.alerts.len()), (true, 1));
    step(&mut trees, &mut mission, &SKIP);
    assert_eq!((mission.stage.controls_locked, mission.stage.alerts.len()), (false, 0));
    assert_eq!(mission.stage.camera.follows, Some(PLAYER));
    assert_eq!(mission.space.all(Class::Freighter).count(), 3);
}

#[test]
fn a_guard_leaves_its_patrol_for_an_intruder_and_then_goes_back() {
    let (mut trees, mut mission) = start();
    play(&mut trees, &mut mission, 150, &SKIP);
    let is_doing = |mission: &Mission, id: &str| running(mission, "Fang").iter().any(|node| node == id);
    assert!(is_doing(&mission, "patrol/move"));
    let near: Vector = ship(&mission, "Fang").position + vector(-200.0, 0.0);
    mission.space.warp(PLAYER, near);
    play(&mut trees, &mut mission, 2, &SKIP);
    assert!(is_doing(&mission, "attack") && ship(&mission, "Fang").helm.length() > 0.0);
    mission.space.warp(PLAYER, map::TOP_LEFT);
    play(&mut trees, &mut mission, 2, &SKIP);
    assert!(is_doing(&mission, "patrol") && ship(&mission, "Fang").aim.is_none());
}

#[test]
fn the_flagship_picks_its_attack_by_range_and_mends_itself_when_crippled() {
    let is_doing = |mission: &Mission, id: &str| running(mission, "Meridian").iter().any(|node| node == id);
    for (range, attack) in [(150.0, "broadside"), (330.0, "salvo"), (450.0, "one-shot")] {
        let (mut trees, mut mission) = start();
        play(&mut trees, &mut mission, 2, &SKIP);
        assert!(is_doing(&mission, "hold"));
        let Ship { id: flagship, position, .. } = *ship(&mission, "Meridian");
        mission.space.spawn(Class::Picket, "Hulk", position + vector(-range, 0.0));
        play(&mut trees, &mut mission, 3, &SKIP);
        assert!(is_doing(&mission, attack), "at {range} m: {:?}", running(&mission, "Meridian"));

        mission.space.ship_mut(flagship).unwrap().hull *= 0.4;
        step(&mut trees, &mut mission, &SKIP);
        assert!(is_doing(&mission, "repair"));
        assert!(!is_doing(&mission, "battle"));
    }
}

#[test]
fn the_last_raid_counts_down_and_brings_the_flagship_to_the_gate() {
    let mut host = Host::new(Path::new(SAMPLE_PROJECT), 1).unwrap();
    host.step(&SKIP);
    while ship(&host.mission, "Meridian").position.distance(map::GATE) > 500.0 {
        assert_eq!(host.mission.status(), Status::Running);
        host.step(&Controls { skip: true, ..host.autopilot() });
    }
    let raid = host.mission.stage.objectives.iter().find(|objective| objective.name == "raid").unwrap();
    assert_eq!(raid.text, "Drive off the raiders, or hold out for 31 s");
}

#[test]
fn what_is_on_show_follows_a_change_of_language_and_so_does_a_save() {
    let mut host = Host::new(Path::new(SAMPLE_PROJECT), 1).unwrap();
    let leg = |host: &Host| {
        host.mission.stage.objectives.iter().find(|each| each.name == "leg").map(|each| each.text.clone())
    };
    while leg(&host).is_none() {
        host.step(&Controls { skip: true, ..host.autopilot() });
    }
    let before = running(&host.mission, "Mission");
    host.set_language(Some("fr-CA".to_owned())).unwrap();
    assert_eq!(leg(&host).unwrap(), "Escortez le convoi jusqu’à la ceinture");
    assert_eq!(running(&host.mission, "Mission"), before);
    assert!(host.set_language(Some("de".to_owned())).is_err());

    let folder = tempfile::tempdir().unwrap();
    host.quick_save(&folder.path().join("save.json"));
    host.next_language();
    host.quick_load(&folder.path().join("save.json"));
    assert_eq!(leg(&host).unwrap(), "Escort the convoy to the belt");

    host.next_language();
    while !host.mission.stage.objectives.iter().any(|each| each.text == "Repoussez les pillards, ou tenez encore 31 s")
    {
        assert_eq!(host.mission.status(), Status::Running);
        host.step(&host.autopilot());
    }
}

#[test]
fn losing_two_freighters_at_once_loses_the_mission_and_retry_returns_to_the_checkpoint() {
    let mut host = Host::new(Path::new(SAMPLE_PROJECT), 1).unwrap();
    while host.mission.space.all(Class::Raider).count() < 2 {
        host.step(&Controls { skip: true, ..host.autopilot() });
    }
    let freighters = host.mission.space.ships.iter_mut().filter(|ship| ship.class == Class::Freighter);
    freighters.take(2).for_each(|ship| ship.hull = 0.0);
    (0..300).for_each(|_| host.step(&SKIP));
    assert_eq!(host.mission.status(), Status::Failure);
    assert_eq!(host.mission.script().outcome(), Some("convoy lost"));

    host.retry();
    assert_eq!((host.mission.status(), host.mission.space.all(Class::Freighter).count()), (Status::Running, 3));
    assert!(running(&host.mission, "Mission").contains(&"ambush".to_owned()));
}

#[test]
fn a_player_who_does_nothing_loses() {
    let mut host = Host::new(Path::new(SAMPLE_PROJECT), 1).unwrap();
    (0..60 * 150).for_each(|_| host.step(&SKIP));
    assert_eq!(host.mission.status(), Status::Failure);
}

/// The second game is saved and loaded before each step in which a tree does anything new, and often in between.
#[test]
fn saving_at_any_step_and_loading_gives_the_same_game() {
    let (mut trees, mut straight) = start();
    let mut reloaded = Mission::start(&mut trees, 1).unwrap();
    let mut previous: Vec<(Entity, Vec<TraceEvent>)> = Vec::new();
    for number in 0..20_000 {
        let controls = Controls::scripted(&straight.space, &straight.stage);
        let traces: Vec<(Entity, Vec<TraceEvent>)> = step(&mut trees, &mut straight, &controls);
        if traces != previous || number % 50 == 0 {
            let (loaded, remarks) = Mission::load(&mut trees, &reloaded.save().unwrap()).unwrap();
            assert_eq!(remarks, "");
            reloaded = loaded;
        }
        assert_eq!(step(&mut trees, &mut reloaded, &controls), traces, "step {number}");
        assert_eq!((&reloaded.space, &reloaded.stage), (&straight.space, &straight.stage), "step {number}");
        previous = traces;
        if straight.status() != Status::Running {
            break;
        }
    }
    assert_eq!(reloaded.status(), Status::Success);
}

#[test]
fn a_save_loads_after_nodes_were_added_removed_and_reordered() {
    let (mut trees, mut mission) = start();
    play(&mut trees, &mut mission, 240, &Controls::default());
    let mut patched: Trees = trees.patched(&edited("intro.tree.json", |root| {
        let scene: &mut Vec<Json> = root["children"][2]["children"][1]["children"].as_array_mut().unwrap();
        scene.remove(0);
        scene.push(json!({ "id": "new", "type": "Idle" }));
        scene.swap(1, 2);
    }));
    let (mut loaded, remarks) = Mission::load(&mut patched, &mission.save().unwrap()).unwrap();
    assert_eq!((remarks.as_str(), running(&loaded, "Mission")), ("", running(&mission, "Mission")));
    play(&mut patched, &mut loaded, 310, &Controls::default());
    assert!(loaded.stage.alerts.is_empty() && running(&loaded, "Mission").contains(&"intro/new".to_owned()));
}

#[test]
fn hot_reload_halts_the_action_that_it_drops() {
    let (mut trees, mut mission) = start();
    play(&mut trees, &mut mission, 150, &SKIP);
    assert!(ship(&mission, "Fang").helm.length() > 0.0);
    let idle = edited(GUARD, |root| root["children"][0]["children"][1] = json!({ "id": "rest", "type": "Idle" }));
    let said: String = mission.reload(&mut trees, &idle).unwrap();
    assert!(said.contains("dropped: patrol"), "{said}");
    assert_eq!(ship(&mission, "Fang").helm.length(), 0.0);
    step(&mut trees, &mut mission, &SKIP);
    assert!(running(&mission, "Fang").contains(&"rest".to_owned()));
}

#[test]
fn a_broken_push_changes_nothing() {
    let (mut trees, mut mission) = start();
    play(&mut trees, &mut mission, 10, &SKIP);
    let before: String = mission.save().unwrap();
    let cause: String = mission.reload(&mut trees, &edited(GUARD, |root| root["type"] = json!("Repaet"))).unwrap_err();
    assert!(cause.contains(GUARD) && cause.contains("Repeat"), "{cause}");
    assert_eq!(mission.save().unwrap(), before);
    assert!(trees.program(GUARD).is_ok());
}

#[test]
fn quick_load_returns_to_the_quick_save_and_survives_a_damaged_file() {
    let folder: tempfile::TempDir = tempfile::tempdir().unwrap();
    let file: PathBuf = folder.path().join("save.json");
    let mut host = Host::new(Path::new(SAMPLE_PROJECT), 1).unwrap();
    (0..30).for_each(|_| host.step(&SKIP));
    host.quick_save(&file);
    let saved: String = host.mission.save().unwrap();
    (0..30).for_each(|_| host.step(&SKIP));
    host.quick_load(&file);
    assert_eq!(host.mission.save().unwrap(), saved);

    std::fs::write(&file, &saved[..saved.len() / 2]).unwrap();
    host.quick_load(&file);
    assert!(host.notices.last().unwrap().contains("the save is damaged"));
    assert_eq!(host.mission.save().unwrap(), saved);
}
