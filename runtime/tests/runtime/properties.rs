//! What must hold for every tree, tried on seeded random ones.

use std::collections::BTreeSet;

use serde_json::Value as Json;
use treewright_model::built_ins;
use treewright_runtime::{Entity, Instance, SavedInstance, Status, Value, Wake};

use crate::generate::{Rng, patch, project};
use crate::harness::{Agent, compile};
use crate::reference::Walker;

const TICKS: usize = 25;

/// Set `TREEWRIGHT_TREES` to try more trees than the quick default.
pub fn seeds(default: u64) -> std::ops::Range<u64> {
    0..std::env::var("TREEWRIGHT_TREES").map_or(default, |count| count.parse().unwrap())
}

/// What the game does before a tick.
enum GameInput {
    Post(&'static str, i64),
    Set(i64),
    Nothing,
}

impl GameInput {
    fn draw(rng: &mut Rng) -> Self {
        match rng.below(6) {
            0 | 1 => Self::Post(rng.pick(&["ping", "pong"]), rng.below(4) as i64),
            2 => Self::Set(rng.below(4) as i64),
            _ => Self::Nothing,
        }
    }

    fn apply(&self, agent: &mut Agent) {
        match *self {
            Self::Post(event, payload) => agent.instance.post(event, Some(Value::Int(payload))).unwrap(),
            Self::Set(value) => agent.instance.set("a", value).unwrap(),
            Self::Nothing => {}
        }
    }
}

/// Applies a tick's events to the set of running nodes, failing on a start or ending out of turn.
fn follow(running: &mut BTreeSet<String>, events: &str, seed: u64) {
    for (id, mark) in events.split_whitespace().map(|word| word.split_at(word.len() - 1)) {
        let in_turn: bool = match mark {
            "+" => running.insert(id.to_owned()),
            ">" => running.contains(id),
            _ => running.remove(id),
        };
        assert!(in_turn, "seed {seed}: {id}{mark} is out of turn in {events}");
    }
}

#[test]
fn the_engine_agrees_with_a_walk_from_the_root_and_every_start_has_one_ending() {
    let mut untried: BTreeSet<&str> = built_ins().nodes.keys().map(|name| name.as_str()).collect();
    let mut resumed = 0;
    for seed in seeds(400) {
        let files: Vec<Json> = project(seed);
        let program = compile(&files);
        let (mut agent, mut walker, mut rng) = (Agent::of(&program, seed), Walker::new(&files, seed), Rng(!seed));
        let mut running: BTreeSet<String> = BTreeSet::new();
        for tick in 1..=TICKS {
            for input in [GameInput::draw(&mut rng), GameInput::draw(&mut rng)] {
                input.apply(&mut agent);
                match input {
                    GameInput::Post(event, payload) => walker.post(event, payload),
                    GameInput::Set(value) => drop(walker.values.insert("a".to_owned(), value)),
                    GameInput::Nothing => {}
                }
            }
            let events: String = agent.tick();
            assert_eq!(events, walker.tick(), "seed {seed}, tick {tick} of {}", Json::from(files.clone()));
            assert_eq!(agent.instance.outcome(), walker.outcome(), "seed {seed}, tick {tick}");
            assert_eq!(agent.instance.status(), walker.status, "seed {seed}, tick {tick}");
            for key in ["a", "b", "n"] {
                assert_eq!(agent.instance.get(key), walker.values.get(key).copied(), "seed {seed}, tick {tick}, {key}");
            }
            follow(&mut running, &events, seed);
            assert_eq!(running, agent.running().into_iter().collect(), "seed {seed}, tick {tick}");
            for id in events.split_whitespace().filter_map(|word| word.strip_suffix('+')) {
                untried.remove(program.outline().source(program.outline().find(id).unwrap()).type_name.as_str());
            }
            let (events, expected) = match rng.below(if walker.status == Status::Running { 30 } else { 4 }) {
                0 => (agent.restart(), walker.restart()),
                1 | 2 => (agent.halt(), walker.halt_tree()),
                _ => continue,
            };
            assert_eq!(events, expected, "seed {seed}, after tick {tick}");
            follow(&mut running, &events, seed);
        }
        resumed += walker.resumed;
    }
    assert_eq!(untried, BTreeSet::new());
    assert!(resumed > 100, "only {resumed} nodes were resumed");
}

#[test]
fn an_observer_changes_nothing() {
    for seed in seeds(300) {
        let mut watched = Agent::of(&compile(&project(seed)), seed);
        let (mut glanced_at, mut rng): (Agent, Rng) = (watched.clone(), Rng(!seed));
        for _ in 0..TICKS {
            let input = GameInput::draw(&mut rng);
            input.apply(&mut watched);
            input.apply(&mut glanced_at);
            watched.tick();
            if rng.below(8) == 0 {
                glanced_at.tick();
            } else {
                glanced_at.tick_unobserved();
            }
        }
        assert_eq!(watched.world.calls, glanced_at.world.calls, "seed {seed}");
        assert_eq!(watched.instance.save(), glanced_at.instance.save(), "seed {seed}");
    }
}

fn through_json(agent: &mut Agent) -> bool {
    let saved: SavedInstance = serde_json::from_str(&serde_json::to_string(&agent.instance.save()).unwrap()).unwrap();
    let (instance, report) = Instance::restore(agent.instance.program(), &saved).unwrap();
    agent.instance = instance;
    report.is_exact()
}

#[test]
fn saving_at_any_tick_and_restoring_gives_the_same_trace() {
    for seed in seeds(150) {
        let mut unbroken = Agent::of(&compile(&project(seed)), seed);
        let (mut restored, mut rng): (Agent, Rng) = (unbroken.clone(), Rng(!seed));
        for tick in 1..=TICKS {
            let input = GameInput::draw(&mut rng);
            input.apply(&mut unbroken);
            input.apply(&mut restored);
            assert!(through_json(&mut restored), "seed {seed}, tick {tick}");
            assert_eq!(unbroken.tick(), restored.tick(), "seed {seed}, tick {tick}");
            assert_eq!(unbroken.trace, restored.trace, "seed {seed}, tick {tick}");
        }
    }
}

#[test]
fn reloading_a_patched_tree_halts_what_it_drops_and_goes_on_in_good_order() {
    for seed in seeds(300) {
        let (mut files, mut rng): (Vec<Json>, Rng) = (project(seed), Rng(!seed));
        let mut agent = Agent::of(&compile(&files), seed);
        (0..=rng.below(6)).for_each(|_| drop(agent.tick()));
        let before = agent.instance.program().clone();
        let mut actions: Vec<String> = agent.running();
        actions.retain(|id| {
            ["Act", "Hold"].contains(&before.outline().source(before.outline().find(id).unwrap()).type_name.as_str())
        });

        let donor: Json = serde_json::json!(["Wait", { "seconds": 0.2 }]);
        files.iter_mut().for_each(|file| patch(&mut file["root"], &donor, &mut rng));
        let program = compile(&files);
        agent.world.calls.clear();
        let report = agent.instance.reload(&program, &mut agent.world, Entity(0)).unwrap();
        let dropped = actions.iter().rev().filter(|id| !report.kept.contains(id));
        // The other calls are those of clean-ups.
        agent.world.calls.retain(|call| call.ends_with(" halt"));
        assert_eq!(agent.world.calls, dropped.map(|id| format!("{id} halt")).collect::<Vec<String>>(), "seed {seed}");

        agent.world.use_ids_of(&program);
        let (mut running, mut resaved): (BTreeSet<String>, Agent) =
            (agent.running().into_iter().collect(), agent.clone());
        through_json(&mut resaved);
        for _ in 0..10 {
            let events: String = agent.tick();
            follow(&mut running, &events, seed);
            assert_eq!(events, resaved.tick(), "seed {seed}");
        }
    }
}

#[test]
fn ticks_that_an_agent_may_sleep_through_change_nothing() {
    let mut slept: usize = 0;
    for seed in seeds(300) {
        let (mut agent, mut rng): (Agent, Rng) = (Agent::of(&compile(&project(seed)), seed), Rng(!seed));
        for tick in 1..=TICKS {
            GameInput::draw(&mut rng).apply(&mut agent);
            let may_sleep: bool = match agent.instance.next_wake() {
                Wake::After(seconds) => seconds > 0.1001,
                wake => wake == Wake::OnInput && agent.instance.status() == Status::Running,
            };
            let timeless = |agent: &Agent| {
                let mut saved: Json = serde_json::to_value(agent.instance.save()).unwrap();
                (saved["clock"], saved["ticks"]) = (Json::Null, Json::Null);
                (saved, agent.world.calls.len())
            };
            let before = may_sleep.then(|| timeless(&agent));
            agent.tick_unobserved();
            if let Some(before) = before {
                assert_eq!(before, timeless(&agent), "seed {seed}, tick {tick}");
                slept += 1;
            }
        }
    }
    assert!(slept > 300, "only {slept} ticks could be slept through");
}
