//! Every feature at once: random ticks, events, group writes, saves, reloads, restarts and snapshots, on random trees
//! with the game's own decorators, composites and stateful actions.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use treewright_model::BuiltIn;
use treewright_runtime::{
    Action, Context, Entity, Game, Group, Instance, NodeIndex, Param, Program, Registry, SavedInstance, Snapshot,
    Status, TraceEvent, Typed, Value,
};

use crate::generate::{Rng, patch, project};
use crate::harness::library;
use crate::properties::seeds;

struct Mixed;

impl Game for Mixed {
    type World<'w> = HookLog;
}

/// One agent's world: what has begun and not yet ended.
#[derive(Clone)]
struct HookLog {
    program: Program<Mixed>,
    /// The state that each open node should have, by id.
    open: BTreeMap<String, Progress>,
    /// The nodes that the trace shows as running.
    traced: BTreeSet<String>,
    calls: Vec<String>,
}

/// State that JSON could not hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Progress {
    ticks: usize,
    nearest: Option<f32>,
    seen: BTreeMap<(usize, usize), Option<Option<u8>>>,
}

type Cx<'t, 'w> = Context<'t, 'w, Mixed>;

impl HookLog {
    fn id(&self, node: NodeIndex) -> String {
        self.program.node_id(node).unwrap()
    }

    fn is_games(&self, node: NodeIndex) -> bool {
        self.program.outline().node_type(node).built_in.is_none()
    }

    fn open_nodes(&self) -> impl Iterator<Item = NodeIndex> {
        self.open.keys().map(|id| self.program.outline().find(id).unwrap())
    }

    fn begin(&mut self, node: NodeIndex, state: &Progress) {
        let (outline, id) = (self.program.outline(), self.id(node));
        for above in outline.ancestry(node).skip(1).filter(|above| self.is_games(*above)) {
            assert!(self.open.contains_key(&self.id(above)), "{id} begins before {}", self.id(above));
        }
        for other in self.open_nodes() {
            let common = outline.ancestry(node).find(|above| outline.contains(*above, other)).unwrap();
            let may_overlap = self.is_games(common) || outline.node_type(common).built_in == Some(BuiltIn::Parallel);
            assert!(may_overlap, "{id} begins before {} has ended", self.id(other));
        }
        assert_eq!(self.open.insert(id.clone(), state.clone()), None, "{id} begins twice");
        self.calls.push(format!("{id} begin"));
    }

    fn tick(&mut self, node: NodeIndex, state: &mut Progress) {
        let id = self.id(node);
        assert_eq!(self.open.get(&id), Some(&*state), "{id}");
        (state.ticks, state.nearest) = (state.ticks + 1, Some(f32::INFINITY));
        state.seen.insert((state.ticks, 0), Some(None));
        self.open.insert(id, state.clone());
    }

    fn end(&mut self, node: NodeIndex, state: &Progress) {
        let id = self.id(node);
        assert_eq!(self.open.remove(&id).as_ref(), Some(state), "{id} ends out of turn");
        let inner = self.open_nodes().find(|inner| self.program.outline().contains(node, *inner));
        assert_eq!(inner.map(|inner| self.id(inner)), None, "{id} ends before a node inside it");
        self.calls.push(format!("{id} end"));
    }

    /// The enabled clean-up of a `Finally`.
    fn clean_up_of(&self, node: NodeIndex) -> Option<NodeIndex> {
        let outline = self.program.outline();
        let written = outline.source(node).children.get(1).filter(|_| outline.source(node).type_name == "Finally")?;
        outline.children(node).find(|child| outline.source(*child).id == written.id)
    }

    fn follow(&mut self, trace: &[TraceEvent]) {
        let mut started = Vec::new();
        for event in trace {
            let in_turn = match *event {
                TraceEvent::Start { node } => {
                    started.push(node);
                    self.traced.insert(self.id(node))
                }
                TraceEvent::Success { node } | TraceEvent::Failure { node, .. } | TraceEvent::Halt { node, .. } => {
                    if let Some(clean_up) = self.clean_up_of(node) {
                        let runs = started.extract_if(.., |each| *each == clean_up).count();
                        assert_eq!(runs, 1, "the clean-up of {} in {trace:?}", self.id(node));
                    }
                    self.traced.remove(&self.id(node))
                }
                _ => true,
            };
            assert!(in_turn, "{event:?} is out of turn in {trace:?}");
        }
    }
}

fn recorded(tick: fn(&mut Cx<'_, '_>, usize) -> Status) -> Action<Mixed, Progress> {
    Action::<Mixed, Progress>::with_state(move |cx, state| {
        cx.world.tick(cx.node(), state);
        Ok(tick(cx, state.ticks))
    })
    .begin(|cx, state| {
        cx.world.begin(cx.node(), state);
        Ok(())
    })
    .end(|cx, state| cx.world.end(cx.node(), state))
}

fn registry() -> Registry<Mixed> {
    let mut registry = Registry::<Mixed>::new();
    for name in ["Test", "Do", "Cut", "Act", "Hold"] {
        let mut node = registry.node(name);
        node.input(Param::<Option<String>>::new("script"));
        match name {
            "Test" => node.condition(|cx| Ok(cx.random() < 0.5)),
            "Do" => node.command(|_| Ok(())),
            "Cut" => node.takes_over().command(|_| Ok(())),
            "Hold" => node.action(recorded(|_, _| Status::Running)),
            _ => {
                let act = recorded(|cx, ticks| if ticks < 4 { Status::Running } else { (cx.random() < 0.5).into() });
                node.action(act.prepare(|cx, _| Ok(if cx.random() < 0.2 { Status::Failure } else { Status::Running })));
            }
        }
    }
    registry.node("Wrap").decorator(recorded(|cx, ticks| if ticks < 7 { cx.tick_child(0) } else { Status::Failure }));
    registry.node("Turns").composite(recorded(|cx, ticks| cx.tick_child(ticks % cx.child_count().max(1))));
    registry.latest_event("pong", "", Some(i64::value_type()));
    registry
}

/// Swaps some built-ins for the game's own nodes, and back.
fn swap_types(node: &mut Json, rng: &mut Rng, one_in: usize) {
    let swapped = match node["type"].as_str().unwrap() {
        "Inverter" | "AlwaysSucceed" | "AlwaysFail" => "Wrap",
        "Selector" | "RandomSelector" => "Turns",
        "Succeed" | "Fail" | "Idle" | "Test" => "Act",
        "Wrap" => "Inverter",
        "Turns" => "Selector",
        _ => "",
    };
    if !swapped.is_empty() && rng.below(one_in) == 0 {
        node["type"] = swapped.into();
    }
    let outside_clean_up = if node["type"] == "Finally" { 1 } else { usize::MAX };
    node["children"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .take(outside_clean_up)
        .for_each(|child| swap_types(child, rng, one_in));
}

#[derive(Clone)]
struct Session {
    files: Vec<Json>,
    rng: Rng,
    group: Group,
    agents: Vec<Instance<Mixed>>,
    logs: Vec<HookLog>,
}

impl Session {
    fn new(seed: u64) -> Self {
        let (mut files, mut rng, group) = (project(seed), Rng(!seed), Group::new());
        for file in &mut files {
            file["blackboard"]["a"]["scope"] = "group".into();
            swap_types(&mut file["root"], &mut rng, 2);
        }
        let program = library(&files).compile(&registry(), "main.tree.json").unwrap();
        let mut agents: Vec<_> = (0..3).map(|number| Instance::new(&program, seed * 3 + number)).collect();
        agents.iter_mut().for_each(|agent| agent.join(&group).unwrap());
        let log = HookLog { program, open: BTreeMap::new(), traced: BTreeSet::new(), calls: Vec::new() };
        Self { files, rng, group, agents, logs: vec![log; 3] }
    }

    /// Does one random thing to one agent, checks what must always hold, and returns all that could be seen of it.
    fn step(&mut self) -> String {
        let number = self.rng.below(self.agents.len());
        let (agent, log, rng) = (&mut self.agents[number], &mut self.logs[number], &mut self.rng);
        let (me, shared_before, mut trace) = (Entity(number as u64), self.group.get::<i64>("a"), Vec::new());
        let mut reloaded = None;
        match rng.below(32) {
            0..=2 => agent.post(rng.pick(&["ping", "pong"]), Some(Value::Int(rng.below(4) as i64))).unwrap(),
            3 => self.group.set("a", rng.below(4)).unwrap(),
            4 => agent.set(rng.pick(&["a", "n"]), rng.below(4)).unwrap(),
            5 => agent.skip_time(0.25),
            6 => agent.halt_observed(log, me, &mut trace),
            7 => agent.restart_observed(log, me, &mut trace),
            8 | 9 => *agent = through_save(agent, &self.group, rng),
            10 | 11 => {
                let mut files = self.files.clone();
                for file in &mut files {
                    patch(&mut file["root"], &serde_json::json!(["Hold", {}]), rng);
                    swap_types(&mut file["root"], rng, 8);
                    file["blackboard"]["n"]["default"] = rng.below(3).into();
                }
                let program = library(&files).compile(&registry(), "main.tree.json").unwrap();
                reloaded = Some(agent.reload_observed(&program, log, me, &mut trace).unwrap());
                let is_written = trace.iter().any(|event| matches!(event, TraceEvent::Write { node: Some(_), .. }));
                assert!(is_written || self.group.get("a") == shared_before, "only a clean-up may change the group");
            }
            _ => _ = agent.tick_observed(log, me, 0.1, &mut trace),
        }
        log.follow(&trace);
        log.program = agent.program().clone();
        let running: BTreeSet<String> = agent.running_nodes().into_iter().map(|node| log.id(node)).collect();
        if let Some(report) = &reloaded {
            assert!(log.traced.iter().eq(&report.kept), "{:?} go on, but the report has {report:?}", log.traced);
            // Nodes that were put around a running one have not been seen to start.
            log.traced.extend(running.iter().cloned());
        }
        assert_eq!(log.traced, running);
        let games = agent.running_nodes().into_iter().filter(|node| log.is_games(*node));
        assert_eq!(log.open_nodes().collect::<BTreeSet<_>>(), games.collect());
        let (calls, keys) = (std::mem::take(&mut log.calls), agent.keys().collect::<Vec<_>>());
        format!("{number}: {trace:?} {calls:?} {keys:?} {reloaded:?}")
    }

    fn steps(&mut self) -> Vec<String> {
        (0..20).map(|_| self.step()).collect()
    }
}

fn through_save(agent: &Instance<Mixed>, group: &Group, rng: &mut Rng) -> Instance<Mixed> {
    let saved: SavedInstance = match rng.below(2) {
        0 => serde_json::from_str(&serde_json::to_string(&agent.save()).unwrap()).unwrap(),
        _ => postcard::from_bytes(&postcard::to_allocvec(&agent.save()).unwrap()).unwrap(),
    };
    let (mut restored, report) = Instance::restore(agent.program(), &saved).unwrap();
    assert!(report.is_exact(), "{report}");
    assert_eq!(restored.save(), saved);
    restored.join(group).unwrap();
    restored
}

/// Names the seed if the test fails.
struct Seed(u64);

impl Drop for Seed {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("seed {}", self.0);
        }
    }
}

#[test]
fn hooks_nest_every_start_ends_once_and_snapshots_and_saves_replay_the_same_trace() {
    let mut endings = 0;
    for seed in seeds(160).map(Seed) {
        let mut session = Session::new(seed.0);
        for _ in 0..3 {
            let (before, snapshot) = (session.clone(), Snapshot::of(&session.agents));
            let group: Group = postcard::from_bytes(&postcard::to_allocvec(&session.group).unwrap()).unwrap();
            let agents = session.agents.iter().map(|agent| through_save(agent, &group, &mut Rng(seed.0))).collect();
            let mut loaded = Session { group, agents, ..before.clone() };

            let seen = session.steps();
            assert_eq!(loaded.steps(), seen);
            session = Session { agents: snapshot.roll_back().to_vec(), ..before };
            assert_eq!(session.steps(), seen);
            endings += seen.concat().matches(" end").count();
        }
        for (agent, log) in session.agents.iter_mut().zip(&mut session.logs) {
            agent.halt(log, Entity(0));
            assert_eq!(log.open, BTreeMap::new());
        }
    }
    assert!(endings > 500, "only {endings} of the game's nodes ended");
}
