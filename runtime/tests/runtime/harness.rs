//! A scripted game, a short notation for trees, and an agent whose ticks read as text.

use std::collections::HashMap;

use serde_json::{Value as Json, json};
use treewright_runtime::{
    Action, Context, Entity, Error, Game, Input, Instance, Library, Param, Program, Registry, RestoreReport, Status,
    TraceEvent,
};

pub struct Scripted;

impl Game for Scripted {
    type World<'w> = TestWorld;
}

/// The world: it counts each leaf's starts and lists every call into the game.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TestWorld {
    ids: Vec<String>,
    starts: HashMap<String, usize>,
    pub calls: Vec<String>,
}

impl TestWorld {
    /// A leaf's `script` has a word for each start, over and over: `s` or `f`, then the ticks to run for.
    pub fn outcome(&mut self, id: &str, script: &str) -> (bool, u32) {
        let starts: &mut usize = self.starts.entry(id.to_owned()).or_default();
        let word: &str = script.split(' ').cycle().nth(*starts).unwrap();
        *starts += 1;
        (word.starts_with('s'), word[1..].parse().unwrap_or(0))
    }

    pub fn use_ids_of(&mut self, program: &Program<Scripted>) {
        self.ids = program.outline().nodes().map(|node| program.node_id(node).unwrap()).collect();
    }
}

fn called(cx: &mut Context<'_, '_, Scripted>, hook: &str) -> String {
    let id: String = cx.world.ids[cx.node().0 as usize].clone();
    cx.world.calls.push(format!("{id} {hook}"));
    id
}

fn start(cx: &mut Context<'_, '_, Scripted>, script: Input<String>, hook: &str) -> (bool, u32) {
    let (id, script): (String, String) = (called(cx, hook), cx.get(script).unwrap());
    cx.world.outcome(&id, &script)
}

/// `Test` is a condition, `Do` a command, `Cut` a command that takes over, and `Act` an action.
/// `Hold` is an action with no state or `prepare` that runs for ever.
pub fn registry() -> Registry<Scripted> {
    let mut registry = Registry::new();
    let script = || Param::new("script").default("s".to_owned());

    let mut node = registry.node("Test");
    let input: Input<String> = node.input(script());
    node.condition(move |cx| Ok(start(cx, input, "test").0));

    for name in ["Do", "Cut"] {
        let mut node = if name == "Cut" { registry.node(name).takes_over() } else { registry.node(name) };
        let input: Input<String> = node.input(script());
        node.command(move |cx| if start(cx, input, "do").0 { Ok(()) } else { Err("scripted".into()) });
    }

    let mut node = registry.node("Act");
    let input: Input<String> = node.input(script());
    let act = Action::<Scripted, (bool, u32)>::with_state(|cx, (succeeds, ticks_left)| {
        called(cx, "tick");
        let Some(left) = ticks_left.checked_sub(1) else { return Ok((*succeeds).into()) };
        *ticks_left = left;
        Ok(Status::Running)
    });
    let act = act.prepare(move |cx, state| {
        *state = start(cx, input, "prepare");
        Ok(if state.1 == 0 { state.0.into() } else { Status::Running })
    });
    node.action(act.halt(|cx, _| drop(called(cx, "halt"))));

    let hold = Action::<Scripted>::new(|cx| {
        called(cx, "tick");
        Ok(Status::Running)
    });
    registry.node("Hold").action(hold.halt(|cx, ()| drop(called(cx, "halt"))));
    registry
}

/// A node from `id:Type`, its parameters and its children. A leading `-` disables it.
pub fn node(head: &str, params: Json, children: impl IntoIterator<Item = Json>) -> Json {
    let (id, type_name) = head.split_once(':').unwrap();
    let children: Vec<Json> = children.into_iter().collect();
    json!({ "id": id.trim_start_matches('-'), "type": type_name, "disabled": id.starts_with('-'), "params": params, "children": children })
}

pub fn branch(head: &str, children: impl IntoIterator<Item = Json>) -> Json {
    node(head, json!({}), children)
}

pub fn leaf(head: &str, params: Json) -> Json {
    node(head, params, [])
}

pub fn scripted(head: &str, script: &str) -> Json {
    leaf(head, json!({ "script": script }))
}

pub fn tree(blackboard: Json, root: Json) -> Json {
    json!({ "format": 1, "blackboard": blackboard, "root": root })
}

/// The first file is `main.tree.json`; the others are `1.tree.json`, `2.tree.json` and so on.
pub fn library(files: &[Json]) -> Library {
    let name = |number: usize| if number == 0 { "main.tree.json".to_owned() } else { format!("{number}.tree.json") };
    Library::from_files(files.iter().enumerate().map(|(number, file)| (name(number), format!("{file:#}"))))
}

pub fn compile(files: &[Json]) -> Program<Scripted> {
    library(files).compile(&registry(), "main.tree.json").unwrap()
}

#[derive(Clone)]
pub struct Agent {
    pub instance: Instance<Scripted>,
    pub world: TestWorld,
    pub dt: f64,
    /// The events of the last tick.
    pub trace: Vec<TraceEvent>,
}

impl Agent {
    pub fn of(program: &Program<Scripted>, seed: u64) -> Self {
        let mut world = TestWorld::default();
        world.use_ids_of(program);
        Self { instance: Instance::new(program, seed), world, dt: 0.1, trace: Vec::new() }
    }

    pub fn with_keys(blackboard: Json, root: Json) -> Self {
        Self::of(&compile(&[tree(blackboard, root)]), 1)
    }

    pub fn new(root: Json) -> Self {
        Self::with_keys(json!({}), root)
    }

    /// The first tick is at time 0.
    fn next_dt(&self) -> f64 {
        if self.instance.ticks() == 0 { 0.0 } else { self.dt }
    }

    /// One tick's events: `a+` starts, `a>` begins, `a=` succeeds, `a!` fails, `a~` is halted.
    pub fn tick(&mut self) -> String {
        self.trace.clear();
        let dt: f64 = self.next_dt();
        self.instance.tick_observed(&mut self.world, Entity(0), dt, &mut self.trace);
        self.words()
    }

    pub fn halt(&mut self) -> String {
        self.trace.clear();
        self.instance.halt_observed(&mut self.world, Entity(0), &mut self.trace);
        self.words()
    }

    pub fn restart(&mut self) -> String {
        self.trace.clear();
        self.instance.restart_observed(&mut self.world, Entity(0), &mut self.trace);
        self.words()
    }

    fn words(&self) -> String {
        let words = self.trace.iter().filter_map(|event| match event {
            TraceEvent::Start { node } => Some((node, '+')),
            TraceEvent::Begin { node } => Some((node, '>')),
            TraceEvent::Success { node } => Some((node, '=')),
            TraceEvent::Failure { node, .. } => Some((node, '!')),
            TraceEvent::Halt { node, .. } => Some((node, '~')),
            _ => None,
        });
        words
            .map(|(node, mark)| format!("{}{mark}", self.world.ids[node.0 as usize]))
            .collect::<Vec<String>>()
            .join(" ")
    }

    pub fn tick_unobserved(&mut self) -> Status {
        let dt: f64 = self.next_dt();
        self.instance.tick(&mut self.world, Entity(0), dt)
    }

    pub fn reload(&mut self, program: &Program<Scripted>) -> Result<RestoreReport, Error> {
        let report = self.instance.reload(program, &mut self.world, Entity(0))?;
        self.world.use_ids_of(program);
        Ok(report)
    }

    /// Ticks once for each expected line.
    #[track_caller]
    pub fn expect(&mut self, ticks: &[&str]) -> &mut Self {
        assert_eq!(ticks.iter().map(|_| self.tick()).collect::<Vec<String>>(), ticks);
        self
    }

    pub fn running(&self) -> Vec<String> {
        self.instance.running_nodes().into_iter().map(|node| self.world.ids[node.0 as usize].clone()).collect()
    }
}
