//! The game that a simulation runs against. Its leaves are registered as a real game's are, and do what the scenario says.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::{Kind, Name, NodeType, ParamSpec, Type, named_key};
use treewright_project::scenario::FinalStatus;
use treewright_runtime::outline::Outline;
use treewright_runtime::{Action, Context, Failure, Game, NodeIndex, Registry, Status, TraceEvent, Value};

use super::placeholder::placeholder_value;
use super::resolved::{ResolvedOutcome, StubTarget};

/// Placeholder entities are numbered from here, clear of the small numbers that designers type.
const FIRST_ENTITY: u64 = 101;

pub struct StubGame;

impl Game for StubGame {
    type World<'w> = StubWorld;
}

/// A stub's outcomes. Each list that a scenario gives has a version of its own, and the defaults have 0.
#[derive(Clone)]
struct Stub {
    outcomes: Arc<[ResolvedOutcome]>,
    version: u64,
}

/// One of a stub's outcomes.
#[derive(Clone)]
struct Cursor {
    stub: Stub,
    position: usize,
}

impl Cursor {
    fn outcome(&self) -> &ResolvedOutcome {
        &self.stub.outcomes[self.position]
    }
}

#[derive(Clone)]
struct RunningAction {
    cursor: Cursor,
    /// `Running` if it never ends.
    result: FinalStatus,
    last_tick: u32,
    /// The outputs that a `finish` gave, which come before the outcome's own.
    outputs: Vec<(Name, Value)>,
}

/// The state of all stubs. A clone is a snapshot.
#[derive(Clone)]
pub struct StubWorld {
    outline: Arc<Outline>,
    pub tick: u32,
    /// By type, what the catalog says or else the default.
    defaults: Arc<FxHashMap<Name, Arc<[ResolvedOutcome]>>>,
    given: FxHashMap<StubTarget, Stub>,
    latest_version: u64,
    /// The outcome that each node takes next, where that is not the first. It lapses when the node gets another stub.
    cursors: FxHashMap<NodeIndex, Cursor>,
    running: FxHashMap<NodeIndex, RunningAction>,
    /// The placeholder entity of each output, by node and position.
    entities: FxHashMap<(NodeIndex, usize), u64>,
    entities_made: u64,
    /// The calls of conditions in this tick, if they are wanted. The runtime traces only those of other leaves.
    pub condition_calls: Option<VecDeque<TraceEvent>>,
}

/// Registers a stub for each of these types of the game's leaves.
pub fn registry<'a>(leaves: impl Iterator<Item = (&'a Name, &'a NodeType)>) -> Registry<StubGame> {
    let mut registry = Registry::new();
    for (name, spec) in leaves {
        let declaration = registry.described(name, spec);
        match spec.kind {
            Kind::Condition => declaration.condition(|cx| {
                note_call(cx);
                Ok(start(cx)? == Status::Success)
            }),
            Kind::Command => declaration.command(|cx| match start(cx)? {
                Status::Success => Ok(()),
                _ => Err(STUB_FAILED.into()),
            }),
            Kind::Action | Kind::Decorator | Kind::Composite => {
                declaration.action(Action::new(resume).prepare(|cx, ()| start(cx)).halt(|cx, ()| {
                    let node: NodeIndex = cx.node();
                    cx.world.running.remove(&node);
                }))
            }
        }
    }
    registry
}

/// The reason that a stubbed command fails with, since a command must give one.
pub const STUB_FAILED: &str = "its stub says so";

fn note_call(cx: &mut Context<'_, '_, StubGame>) {
    let Some(mut calls) = cx.world.condition_calls.take() else { return };
    let (node, params) = (cx.node(), &cx.world.outline.node_type(cx.node()).params);
    if !params.is_empty() {
        let inputs = params.iter().enumerate().filter(|(_, (_, param))| !param.output);
        let inputs =
            inputs.filter_map(|(at, (name, _))| Some((name.as_str().into(), cx.get_by_position(at)?.into_owned())));
        calls.push_back(TraceEvent::Call { node, inputs: inputs.collect() });
    }
    cx.world.condition_calls = Some(calls);
}

fn start(cx: &mut Context<'_, '_, StubGame>) -> Result<Status, Failure> {
    let node: NodeIndex = cx.node();
    let cursor: Cursor = cx.world.take_outcome(node).ok_or("it has no stub")?;
    let ResolvedOutcome { result, ticks, .. } = *cursor.outcome();
    if result != FinalStatus::Running && ticks == 0 {
        return end(cx, &cursor.outcome().outputs, result);
    }
    let last_tick: u32 = cx.world.tick.saturating_add(ticks);
    cx.world.running.insert(node, RunningAction { cursor, result, last_tick, outputs: Vec::new() });
    Ok(Status::Running)
}

fn resume(cx: &mut Context<'_, '_, StubGame>) -> Result<Status, Failure> {
    let node: NodeIndex = cx.node();
    let RunningAction { result, last_tick, .. } = *cx.world.running.get(&node).ok_or("its stub was lost")?;
    if result == FinalStatus::Running || cx.world.tick < last_tick {
        return Ok(Status::Running);
    }
    let RunningAction { cursor, mut outputs, .. } = cx.world.running.remove(&node).ok_or("its stub was lost")?;
    outputs.extend_from_slice(&cursor.outcome().outputs);
    end(cx, &outputs, result)
}

/// Writes the outputs, and gives the result.
fn end(cx: &mut Context<'_, '_, StubGame>, outputs: &[(Name, Value)], result: FinalStatus) -> Result<Status, Failure> {
    let node = cx.node();
    if cx.world.outline.node_type(node).params.values().any(|param| param.output) {
        let outline: Arc<Outline> = Arc::clone(&cx.world.outline);
        for (position, (name, param)) in
            outline.node_type(node).params.iter().enumerate().filter(|(_, (_, it))| it.output)
        {
            let given: Option<Value> =
                outputs.iter().find(|(output, _)| output == name).map(|(_, value)| value.clone());
            let made_up =
                || (result == FinalStatus::Success).then(|| cx.world.placeholder_for(node, position, name, param))?;
            if let Some(value) = given.or_else(made_up) {
                cx.set_by_position(position, Some(value))?;
            }
        }
    }
    Ok(Status::from(result == FinalStatus::Success))
}

impl StubWorld {
    pub fn new(outline: Arc<Outline>, defaults: FxHashMap<Name, Arc<[ResolvedOutcome]>>) -> Self {
        Self {
            outline,
            tick: 0,
            defaults: Arc::new(defaults),
            given: FxHashMap::default(),
            latest_version: 0,
            cursors: FxHashMap::default(),
            running: FxHashMap::default(),
            entities: FxHashMap::default(),
            entities_made: 0,
            condition_calls: None,
        }
    }

    fn cursor(&self, node: NodeIndex) -> Option<Cursor> {
        let type_name = &self.outline.source(node).type_name;
        let given =
            self.given.get(&StubTarget::Node(node)).or_else(|| self.given.get(&StubTarget::Type(type_name.clone())));
        let stub = match given {
            Some(stub) => stub.clone(),
            None => Stub { outcomes: Arc::clone(self.defaults.get(type_name)?), version: 0 },
        };
        let current = self.cursors.get(&node).filter(|cursor| cursor.stub.version == stub.version);
        // An edit of the catalog can shorten the defaults.
        let position = current.map_or(0, |cursor| cursor.position).min(stub.outcomes.len() - 1);
        Some(Cursor { stub, position })
    }

    /// The outcome for a start of `node`. The last one repeats.
    fn take_outcome(&mut self, node: NodeIndex) -> Option<Cursor> {
        let cursor = self.cursor(node)?;
        if cursor.position + 1 < cursor.stub.outcomes.len() {
            self.cursors.insert(node, Cursor { stub: cursor.stub.clone(), position: cursor.position + 1 });
        }
        Some(cursor)
    }

    /// Counts a start that failed before it got to the stub.
    pub fn skip_outcome(&mut self, node: NodeIndex) {
        self.take_outcome(node);
    }

    /// What `node` will do when it next starts; `None` for a built-in.
    pub fn next_outcome(&self, node: NodeIndex) -> Option<ResolvedOutcome> {
        self.cursor(node).map(|cursor| cursor.outcome().clone())
    }

    /// Gives `target` a new stub. The nodes that it applies to begin again at the first outcome.
    pub fn set_stub(&mut self, target: &StubTarget, outcomes: &Arc<[ResolvedOutcome]>) {
        self.latest_version += 1;
        self.given.insert(target.clone(), Stub { outcomes: Arc::clone(outcomes), version: self.latest_version });
    }

    /// Makes the running actions that `target` names end in their next tick.
    pub fn finish(&mut self, target: &StubTarget, outcome: &ResolvedOutcome) {
        let actions: Vec<&mut RunningAction> = match target {
            StubTarget::Node(node) => self.running.get_mut(node).into_iter().collect(),
            StubTarget::Type(name) => {
                let of_type =
                    self.running.iter_mut().filter(|(node, _)| self.outline.source(**node).type_name == *name);
                of_type.map(|(_, action)| action).collect()
            }
        };
        for action in actions {
            (action.result, action.last_tick) = (outcome.result, 0);
            action.outputs.clone_from(&outcome.outputs);
        }
    }

    /// A value for an output that the stub does not set. It fits the output's key, whose type may be narrower.
    pub fn placeholder_for(
        &mut self,
        node: NodeIndex,
        position: usize,
        name: &str,
        param: &ParamSpec,
    ) -> Option<Value> {
        let key = self.outline.key_seen_by(node, named_key(self.outline.source(node).param(name)?)?)?;
        let key_type: &Type = &self.outline.key(key).declaration.value_type;
        let entity: u64 = *self.entities.entry((node, position)).or_insert_with(|| {
            self.entities_made += 1;
            FIRST_ENTITY + self.entities_made - 1
        });
        let own: Option<Value> = placeholder_value(param, entity).and_then(|value| key_type.admit(value));
        own.or_else(|| placeholder_value(&ParamSpec::new(key_type.clone()), entity))
    }

    /// Moves the state over to `fresh`, which is for an edited tree. A node keeps its state if it keeps its type.
    pub fn move_to(&mut self, fresh: Self) {
        let (old, new): (Self, Arc<Outline>) = (std::mem::replace(self, fresh), Arc::clone(&self.outline));
        let same = |node: NodeIndex| {
            let found: Option<NodeIndex> = new.find(&old.outline.address(node));
            found.filter(|found| new.source(*found).type_name == old.outline.source(node).type_name)
        };
        let target = |target: StubTarget| {
            if let StubTarget::Node(node) = target { same(node).map(StubTarget::Node) } else { Some(target) }
        };
        (self.tick, self.entities_made, self.latest_version) = (old.tick, old.entities_made, old.latest_version);
        self.given = old.given.into_iter().filter_map(|(to, stub)| Some((target(to)?, stub))).collect();
        self.cursors = old.cursors.into_iter().filter_map(|(node, cursor)| Some((same(node)?, cursor))).collect();
        self.running = old.running.into_iter().filter_map(|(node, state)| Some((same(node)?, state))).collect();
        self.entities = old.entities.into_iter().filter_map(|((node, at), id)| Some(((same(node)?, at), id))).collect();
    }
}
