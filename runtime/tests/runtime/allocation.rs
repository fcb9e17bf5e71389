//! A steady tick allocates nothing, and an agent is small.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Arc;

use serde_json::{Value as Json, json};
use treewright_runtime::{Action, Entity, Game, Group, Input, Instance, Param, Program, Registry, Status, Value};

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
        // The first start of an action with state, and the first event of a name, make room that is then kept.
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
