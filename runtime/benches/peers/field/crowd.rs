//! Large crowds: asleep, and awake on one thread and on all.

use std::num::NonZero;

use treewright_runtime::{Crowd, Entity, Group, Instance, Program};

use super::body::Body;
use super::game::{Field, compile};
use crate::measure::{DT, RUNS, nanoseconds};

const AGENTS: u64 = 100_000;
const FRAMES: usize = 60;

/// Each agent wakes every 5 to 60 seconds, and would at once on an alarm.
const SLEEPER: &str = r#"{ "format": 1, "blackboard": { "alarm": { "type": "bool", "default": false, "scope": "group" } },
    "root": { "type": "Guard", "params": { "condition": "not alarm" }, "children": [{ "type": "Repeat", "children": [
        { "type": "RandomWait", "params": { "min": 5, "max": 60 } }] }] } }"#;

fn crowd(program: &Program<Field>, group_size: Option<u64>) -> Crowd<Field> {
    let (mut crowd, mut group) = (Crowd::new(), Group::new());
    for number in 0..AGENTS {
        let mut agent = Instance::new(program, number);
        if let Some(size) = group_size {
            if number % size == 0 {
                group = Group::new();
            }
            agent.join(&group).unwrap();
        }
        crowd.insert(Entity(number), agent);
    }
    crowd
}

/// The mean frame of a fresh crowd, after ten seconds of the game's time. Each frame counts with the best of its runs.
fn milliseconds(crowd: impl Fn() -> Crowd<Field>, mut frame: impl FnMut(&mut Crowd<Field>)) -> f64 {
    let mut times = [f64::INFINITY; FRAMES];
    for mut crowd in (0..RUNS).map(|_| crowd()) {
        (0..10).for_each(|_| crowd.tick(&mut Body::default(), 1.0));
        times.iter_mut().for_each(|best| *best = best.min(nanoseconds(|| frame(&mut crowd))));
    }
    times.iter().sum::<f64>() / FRAMES as f64 / 1e6
}

pub fn run(boss: &Program<Field>) {
    let mut worlds = vec![Body::default(); std::thread::available_parallelism().map_or(1, NonZero::get)];
    println!("\n| {AGENTS} agents, ms a frame | one thread | {} threads |\n| --- | --- | --- |", worlds.len());
    let sleeper: Program<Field> = compile("sleeper.tree.json", SLEEPER);
    for (name, program, group_size) in [
        ("waiting", &sleeper, None),
        ("waiting, in groups of 10", &sleeper, Some(10)),
        ("all in an action", boss, None),
    ] {
        let alone: f64 = milliseconds(|| crowd(program, group_size), |crowd| crowd.tick(&mut worlds[0], DT));
        let together: f64 = milliseconds(|| crowd(program, group_size), |crowd| crowd.tick_parallel(&mut worlds, DT));
        println!("| {name} | {alone:.2} | {together:.2} |");
    }
}
