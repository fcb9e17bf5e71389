//! A steady tick allocates nothing, and an agent is small.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Arc;

use serde_json::{Value as Json, json};
use treewright_runtime::{
    Action, Entity, Game, Group, Input, Instance, Library, Param, Program, Registry, Snapshot, Status, Value,
};

use crate::generate::project;
use crate::harness::{branch, leaf, library, tree};

thread_local! {
    static ALLOCATED: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[allow(unsafe_code)]
// SAFETY: every call is passed on unchanged to the system allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get() + layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn bytes_allocated_by(work: impl FnOnce()) -> usize {
    let before: usize = ALLOCATED.get();
    work();
    ALLOCATED.get() - before
}

struct Quiet;

impl Game for Quiet {
    type World<'w> = ();
}

/// The generator's leaves, with bodies that allocate nothing themselves.
fn compile(files: &[Json]) -> Program<Quiet> {
    let mut registry: Registry<Quiet> = Registry::new();
    for name in ["Test", "Do", "Cut", "Act", "Hold"] {
        let mut node = registry.node(name);
        let script: Input<Arc<str>> = node.input(Param::new("script").optional());
        match name {
            "Test" => node.condition(|cx| Ok(cx.random() < 0.5)),
            "Do" | "Cut" => {
                node.command(move |cx| if cx.get(script)?.starts_with('s') { Ok(()) } else { Err("no".into()) })
            }
            _ => node.action(Action::with_state(|_, ticks: &mut u32| {
                *ticks += 1;
                Ok(if *ticks == 3 { Status::Success } else { Status::Running })
            })),
        }
    }
    library(files).compile(&registry, "main.tree.json").unwrap()
}

/// A halted `Resume` allocates for its place, filled-in text for itself, and a queue of events while it grows.
fn remove_what_allocates(node: &mut Json) {
    match node["type"].as_str().unwrap() {
        "Resume" => (node["type"], node["params"]) = ("AlwaysSucceed".into(), json!({})),
        "Emit" => node["params"]["to"] = "game".into(),
        "Log" => node["params"]["message"] = "here".into(),
        "WaitForEvent" => node["params"]["queued"] = false.into(),
        _ => {}
    }
    node["children"].as_array_mut().unwrap().iter_mut().for_each(remove_what_allocates);
}

#[test]
fn a_steady_tick_allocates_nothing() {
    for seed in 0..60 {
        let mut files = project(seed);
        files.iter_mut().for_each(|file| remove_what_allocates(&mut file["root"]));
        let mut instance: Instance<Quiet> = Instance::new(&compile(&files), seed);
        instance.join(&Group::new()).unwrap();
        let mut run = |ticks: i64| {
            for tick in 0..ticks {
                instance.post(["ping", "pong"][tick as usize % 2], Some(Value::Int(tick % 3))).unwrap();
                instance.set("a", tick % 5).unwrap();
                instance.tick(&mut (), Entity(0), 0.1);
            }
        };
        // The first event of a name makes room that is then kept.
        run(1500);
        assert_eq!(bytes_allocated_by(|| run(100)), 0, "seed {seed}");
    }
}

#[test]
fn events_that_no_node_listens_for_do_not_pile_up() {
    let mut instance: Instance<Quiet> = Instance::new(&compile(&[tree(json!({}), branch("i:Idle", []))]), 1);
    instance.post("noise", None).unwrap();
    assert_eq!(bytes_allocated_by(|| (0..1000).for_each(|_| instance.post("noise", None).unwrap())), 0);
}

#[test]
fn branches_that_cannot_run_together_share_storage() {
    let bytes_with = |waits: usize| {
        let steps = (0..waits).map(|each| leaf(&format!("w{each}:Wait"), json!({ "seconds": 1 })));
        let program: Program<Quiet> = compile(&[tree(json!({}), branch("r:Repeat", [branch("s:Sequence", steps)]))]);
        size_of::<Instance<Quiet>>() + bytes_allocated_by(|| drop(Instance::new(&program, 1)))
    };
    assert_eq!(bytes_with(500), bytes_with(1));
    assert!(bytes_with(500) <= 256);
}

/// A condition on `a` with this many comparisons, which holds for 1.
fn long_condition(comparisons: usize) -> Json {
    json!({ "condition": (1..=comparisons).map(|each| format!("a == {each}")).collect::<Vec<_>>().join(" or ") })
}

/// What compiling allocates for each further node that `files` is asked for. The tree must end once `a` is 1.
fn bytes_per_node(nodes: usize, files: impl Fn(usize) -> Vec<Json>) -> usize {
    let [fewer, more] = [nodes, 2 * nodes].map(files).map(|files| {
        let mut program: Option<Program<Quiet>> = None;
        let bytes: usize = bytes_allocated_by(|| program = Some(compile(&files)));
        let mut agent = Instance::new(&program.unwrap(), 1);
        assert_eq!([(); 2].map(|()| agent.tick(&mut (), Entity(0), 0.1)), [Status::Running; 2]);
        agent.set("a", 1).unwrap();
        assert_eq!(agent.tick(&mut (), Entity(0), 0.1), Status::Success);
        bytes
    });
    (more - fewer) / nodes
}

#[test]
fn long_conditions_are_not_copied_for_every_tip_below_them() {
    let bytes_with = |comparisons: usize| {
        bytes_per_node(100, |tips| {
            let checks = (0..20).map(|each| leaf(&format!("c{each}:Check"), long_condition(comparisons)));
            let steps = branch("s:Sequence", (0..tips).map(|each| branch(&format!("i{each}:Idle"), [])));
            vec![tree(json!({ "a": { "type": "int", "default": 0 } }), branch("p:Priority", checks.chain([steps])))]
        })
    };
    assert!(bytes_with(60) <= bytes_with(1), "{} against {}", bytes_with(60), bytes_with(1));
}

#[test]
fn a_long_condition_is_not_compiled_for_every_embedding() {
    let bytes_with = |comparisons: usize| {
        bytes_per_node(1500, |copies| {
            let keys = json!({ "a": { "type": "int", "default": 0, "scope": "shared" } });
            let embed = |each| leaf(&format!("e{each}:EmbeddedTree"), json!({ "tree": "1.tree.json" }));
            let inner = leaf("w:WaitUntil", long_condition(comparisons));
            vec![tree(keys.clone(), branch("s:Sequence", (0..copies).map(embed))), tree(keys, inner)]
        })
    };
    assert!(bytes_with(60) <= 2 * bytes_with(1), "{} against {}", bytes_with(60), bytes_with(1));
}

#[test]
fn a_soldier_takes_at_most_320_bytes_and_allocates_nothing_once_it_is_made() {
    let mut registry: Registry<Quiet> = Registry::new();
    for (name, params) in [
        ("MoveTo", "to speed"),
        ("Aim", "at rate"),
        ("Animate", "clip frames"),
        ("Bark", "line"),
        ("Fire", "at damage"),
    ] {
        let mut node = registry.node(name);
        params.split(' ').for_each(|param| _ = node.input(Param::<Value>::new(param)));
        let until = |is_done: bool| Ok(if is_done { Status::Success } else { Status::Running });
        match name {
            "MoveTo" => node.action(Action::<Quiet>::new(move |cx| until(cx.random() < 0.1))),
            "Aim" => node.action(Action::<Quiet, f64>::with_state(move |cx, _| until(cx.random() < 0.3))),
            "Animate" => node.action(Action::<Quiet, u32>::with_state(move |cx, _| until(cx.random() < 0.3))),
            _ => node.command(|_| Ok(())),
        }
    }
    let files = [("s.tree.json", include_str!("../../benches/peers/field/soldier.tree.json"))];
    let program = Library::from_files(files).compile(&registry, "s.tree.json").unwrap();
    assert!(size_of::<Instance<Quiet>>() + bytes_allocated_by(|| drop(Instance::new(&program, 1))) <= 320);

    let [here, threat, suspicion, target, health] =
        ["here", "threat", "suspicion", "target", "health"].map(|name| program.key(name).unwrap());
    let mut soldier = Instance::new(&program, 1);
    let fight = || {
        for frame in 0..4000 {
            let range = f64::from(frame % 800) / 16.0;
            soldier.set(here, [0.0, 0.0]).unwrap();
            soldier.set(threat, [range, 0.0]).unwrap();
            soldier.set(suspicion, 1.5 - range / 50.0).unwrap();
            soldier.set(target, (range < 30.0).then_some(Entity(1))).unwrap();
            soldier.set(health, if frame > 3800 { 10 } else { 100 }).unwrap();
            assert_eq!(soldier.tick(&mut (), Entity(0), 1.0 / 60.0), Status::Running);
        }
    };
    assert_eq!(bytes_allocated_by(fight), 0);
}

#[test]
fn a_snapshot_into_room_that_is_there_allocates_nothing_and_rolls_back_exactly() {
    for seed in 0..60 {
        let (program, group) = (compile(&project(seed)), Group::new());
        let mut agents = [seed, seed + 1].map(|seed| Instance::new(&program, seed));
        agents[0].join(&group).unwrap();
        let run = |agents: &mut [Instance<Quiet>; 2], ticks: i64| {
            for (tick, which) in (0..ticks).flat_map(|tick| [(tick, 0), (tick, 1)]) {
                agents[which].post(["ping", "pong"][tick as usize % 2], Some(Value::Int(tick % 3))).unwrap();
                agents[which].set("a", tick % 5).unwrap();
                agents[which].tick(&mut (), Entity(0), 0.1);
            }
            agents.each_ref().map(Instance::save)
        };
        let mut snapshot = Snapshot::of(&agents);
        let before = run(&mut agents, 20);
        snapshot.retake(&agents);
        let after = run(&mut agents, 20);
        agents.clone_from_slice(snapshot.roll_back());
        assert_eq!(run(&mut agents, 0), before, "seed {seed}");
        assert_eq!(run(&mut agents, 20), after, "seed {seed}");

        // By now both the agents and their copies have been in both states.
        let later = Snapshot::of(&agents);
        let mut copy = snapshot.clone();
        let mut cycle = || {
            for moment in [&snapshot, &later] {
                agents.clone_from_slice(moment.roll_back());
                copy.retake(&agents);
            }
        };
        cycle();
        assert_eq!(bytes_allocated_by(cycle), 0, "seed {seed}");
    }
}
