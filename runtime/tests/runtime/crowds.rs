//! A crowd gives the result of ticking every agent on every frame.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::json;
use treewright_runtime::{Crowd, CrowdSnapshot, Entity, Group, Instance, Snapshot, Status, Value, Wake};

use crate::dice::{Calls, Dice, compile};
use crate::generate::{Rng, project};
use crate::harness::{branch, leaf, tree};
use crate::properties::seeds;

const AGENTS: u64 = 9;

/// Two groups whose members take turns, and three agents with none.
fn agents(seed: u64) -> ([Group; 2], Vec<Instance<Dice>>) {
    let programs = [seed, seed + 1000].map(|seed| {
        let mut files = project(seed);
        files.iter_mut().for_each(|file| file["blackboard"]["a"]["scope"] = "group".into());
        compile(&files, 0.0)
    });
    let groups = [Group::new(), Group::new()];
    let agent = |number: u64| {
        let mut agent = Instance::new(&programs[number as usize % 2], number);
        groups.get(number as usize % 3).inspect(|group| agent.join(group).unwrap());
        agent
    };
    let agents = (0..AGENTS).map(agent).collect();
    (groups, agents)
}

fn crowd_of(agents: impl IntoIterator<Item = Instance<Dice>>) -> (Crowd<Dice>, Vec<Entity>) {
    let mut crowd = Crowd::new();
    agents.into_iter().zip(0..).for_each(|(agent, number)| assert!(crowd.insert(Entity(number), agent).is_none()));
    let ids = (0..crowd.len() as u64).map(Entity).collect();
    (crowd, ids)
}

#[test]
fn sleeping_and_threads_change_nothing() {
    let mut slept = 0;
    for seed in seeds(40) {
        let (groups, mut plain) = agents(seed);
        let mut crowds = [1, 3].map(|threads| {
            let (groups, agents) = agents(seed);
            (groups, crowd_of(agents), vec![Calls::new(); threads])
        });
        let mut rng = Rng(seed);
        for frame in 0..30 {
            let (who, input) = (rng.below(AGENTS as usize), rng.below(12) as i64);
            let act = |agent: &mut Instance<Dice>| match input {
                0 | 1 => agent.set("a", frame % 4).unwrap(),
                _ => agent.post(["ping", "pong"][input as usize % 2], Some(Value::Int(frame % 3))).unwrap(),
            };
            let tell = |groups: &[Group; 2]| (input == 4).then(|| groups[who % 2].set("a", frame % 4).unwrap());
            (input < 4).then(|| act(&mut plain[who]));
            tell(&groups);
            let mut calls = Calls::new();
            plain.iter_mut().zip(0..).for_each(|(agent, number)| _ = agent.tick(&mut calls, Entity(number), 0.1));

            for (groups, (crowd, ids), worlds) in &mut crowds {
                (input < 4).then(|| act(crowd.get_mut(ids[who]).unwrap()));
                tell(groups);
                match worlds.as_mut_slice() {
                    [world] => crowd.tick(world, 0.1),
                    worlds => crowd.tick_parallel(worlds, 0.1),
                }
                let mut made: Calls = worlds.iter_mut().flat_map(std::mem::take).collect();
                if worlds.len() > 1 {
                    made.sort_by_key(|(agent, ..)| *agent);
                }
                assert_eq!(made, calls, "seed {seed}, frame {frame}");
                let ticked: Vec<Entity> = crowd.ticked().map(|(id, _)| id).collect();
                assert!(ticked.is_sorted());
                for ((id, agent), expected) in crowd.agents().zip(&plain) {
                    assert!(agent.emitted().eq(expected.emitted()), "seed {seed}, frame {frame}");
                    assert_eq!((agent.status(), agent.ticks()), (expected.status(), expected.ticks()));
                    assert_eq!(agent.save(), expected.save(), "seed {seed}, frame {frame}");
                    slept += usize::from(expected.status() == Status::Running && !ticked.contains(&id));
                }
            }
        }
    }
    assert!(slept > 500, "only {slept} turns were slept through");
}

fn waiting_for_the_alarm() -> Instance<Dice> {
    let keys = json!({ "alarm": { "type": "bool", "default": false, "scope": "group" } });
    Instance::new(&compile(&[tree(keys, leaf("w:WaitUntil", json!({ "condition": "alarm" })))], 0.0), 1)
}

#[test]
fn agents_keep_the_order_in_which_they_came() {
    let (mut crowd, _) = crowd_of((0..8).map(|_| waiting_for_the_alarm()));
    (0..5).for_each(|_| crowd.tick(&mut Vec::new(), 1.0));
    for number in [0, 2, 3, 5] {
        assert_eq!(crowd.remove(Entity(number)).unwrap().seconds(), 5.0);
    }
    assert!(crowd.remove(Entity(0)).is_none());
    assert!(crowd.get_mut(Entity(0)).is_none());
    assert!(crowd.insert(Entity(2), waiting_for_the_alarm()).is_none());
    assert_eq!(crowd.insert(Entity(4), waiting_for_the_alarm()).unwrap().seconds(), 5.0);
    crowd.tick(&mut Vec::new(), 1.0);
    assert_eq!(crowd.ticked().map(|(entity, _)| entity.0).collect::<Vec<_>>(), [4, 2]);
    let clocks: Vec<_> = crowd.agents().map(|(entity, agent)| (entity.0, agent.seconds())).collect();
    assert_eq!(clocks, [(1, 6.0), (4, 1.0), (6, 6.0), (7, 6.0), (2, 1.0)]);
    assert_eq!((crowd.len(), crowd.get(Entity(7)).unwrap().ticks()), (5, 6));
}

#[test]
fn a_crowd_that_is_rolled_back_plays_the_same_frames_again() {
    for seed in seeds(10) {
        let (_, agents) = agents(seed);
        let ((mut crowd, _), mut snapshot) = (crowd_of(agents.clone()), CrowdSnapshot::default());
        let play = |crowd: &mut Crowd<Dice>, mut rng: Rng| {
            let mut calls = Calls::new();
            for _ in 0..15 {
                crowd.remove(Entity(rng.below(12) as u64));
                if rng.below(3) == 0 {
                    crowd.insert(Entity(rng.below(12) as u64), agents[2].clone());
                }
                crowd.tick(&mut calls, 0.1);
            }
            (calls, crowd.agents().map(|(entity, agent)| (entity, agent.save())).collect::<Vec<_>>())
        };
        play(&mut crowd, Rng(seed));
        crowd.take_snapshot(&mut snapshot);
        let first = play(&mut crowd, Rng(!seed));
        crowd.roll_back(&snapshot);
        assert_eq!(play(&mut crowd, Rng(!seed)), first, "seed {seed}");
    }
}

#[test]
fn a_group_that_is_rolled_back_wakes_its_sleepers() {
    let (group, mut agent) = (Group::new(), waiting_for_the_alarm());
    agent.join(&group).unwrap();
    group.set("alarm", true).unwrap();
    let snapshot = Snapshot::of([&agent]);
    group.set("alarm", false).unwrap();
    let (mut crowd, ids) = crowd_of([agent]);
    (0..2).for_each(|_| crowd.tick(&mut Vec::new(), 1.0));
    assert_eq!(crowd.ticked().count(), 0);
    _ = snapshot.roll_back();
    crowd.tick(&mut Vec::new(), 1.0);
    assert_eq!(crowd.get(ids[0]).unwrap().status(), Status::Success);
}

#[test]
fn a_finished_agent_uses_up_its_events_before_it_sleeps() {
    let program = compile(&[tree(json!({}), leaf("e:OnEvent", json!({ "event": "ping" })))], 0.0);
    let (mut crowd, ids) = crowd_of([Instance::new(&program, 1)]);
    crowd.tick(&mut Vec::new(), 1.0);
    (0..5).for_each(|_| crowd.get_mut(ids[0]).unwrap().post("ping", None).unwrap());
    assert_eq!(crowd.get(ids[0]).unwrap().next_wake(), Wake::OnInput);
    (0..6).for_each(|_| crowd.tick(&mut Vec::new(), 1.0));
    let turns: usize = crowd.ticked().count();
    // The next tick starts at the root, where no event is left to hear.
    crowd.get_mut(ids[0]).unwrap().halt(&mut Vec::new(), Entity(0));
    crowd.tick(&mut Vec::new(), 1.0);
    assert_eq!((turns, crowd.get(ids[0]).unwrap().status()), (0, Status::Failure));
}

#[test]
fn every_agent_has_its_turn_before_a_panic_goes_on() {
    let program = compile(&[tree(json!({}), branch("a:Act", []))], 1.0);
    for threads in [1, 2] {
        let (mut crowd, _) = crowd_of((0..4).map(|seed| Instance::new(&program, seed)));
        let mut worlds = vec![Calls::new(); threads];
        let frame = AssertUnwindSafe(|| match worlds.as_mut_slice() {
            [world] => crowd.tick(world, 0.1),
            worlds => crowd.tick_parallel(worlds, 0.1),
        });
        assert_eq!(*catch_unwind(frame).unwrap_err().downcast::<&str>().unwrap(), "tick");
        assert_eq!(crowd.ticked().map(|(_, agent)| agent.status()).collect::<Vec<_>>(), [Status::Failure; 4]);
    }
}
