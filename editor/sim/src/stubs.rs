//! The pretend game. Its leaves are registered as a real game's are, and do what the scenario says.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::{Catalog, Kind, Name, ParamSpec, Type, named_key};
use treewright_project::scenario::FinalStatus;
use treewright_runtime::outline::Outline;
use treewright_runtime::{Action, Context, Failure, Game, NodeIndex, Registry, Status, Value};

use super::placeholder::placeholder_value;
use super::script::{Act, Target};

/// Stand-in entities are numbered from here, clear of the small numbers that designers type.
const FIRST_ENTITY: u64 = 101;

pub struct Pretend;

impl Game for Pretend {
    type World<'w> = Stubs;
}

/// One of a stub's outcomes.
#[derive(Clone)]
struct Turn {
    acts: Arc<[Act]>,
    number: usize,
}

#[derive(Clone)]
struct Underway {
    turn: Turn,
    /// `Running` if it never ends.
    result: FinalStatus,
    last_tick: u32,
}

/// Everything that the pretend game remembers. A clone is a snapshot.
#[derive(Clone)]
pub struct Stubs {
    outline: Arc<Outline>,
    pub tick: u32,
    /// By type, what the catalog says or else the default.
    usual: Arc<FxHashMap<Name, Arc<[Act]>>>,
    given: FxHashMap<Target, Arc<[Act]>>,
    /// The outcome that each node takes next, where that is not the first.
    turns: FxHashMap<NodeIndex, usize>,
    underway: FxHashMap<NodeIndex, Underway>,
    /// The stand-in entity of each output, by node and position.
    entities: FxHashMap<(NodeIndex, usize), u64>,
    entities_made: u64,
}

/// Registers a stub for every leaf that `catalog` has from the game.
pub fn registry(catalog: &Catalog) -> Registry<Pretend> {
    let mut registry: Registry<Pretend> = Registry::new();
    for (name, spec) in catalog.nodes.iter().filter(|(_, spec)| !spec.is_built_in() && spec.kind.is_leaf()) {
        let declaration = registry.described(name, spec);
        match spec.kind {
            Kind::Condition => declaration.condition(|cx| Ok(start(cx)? == Status::Success)),
            Kind::Command => declaration.command(|cx| match start(cx)? {
                Status::Success => Ok(()),
                _ => Err(STUB_FAILED.into()),
            }),
            _ => declaration.action(Action::new(go_on).prepare(|cx, ()| start(cx)).halt(|cx, ()| {
                let node: NodeIndex = cx.node();
                cx.world.underway.remove(&node);
            })),
        }
    }
    registry
}

/// A command can only fail with a reason.
pub const STUB_FAILED: &str = "its stub says so";

fn start(cx: &mut Context<'_, '_, Pretend>) -> Result<Status, Failure> {
    let node: NodeIndex = cx.node();
    let turn: Turn = cx.world.take_turn(node).ok_or("it has no stub")?;
    let Act { result, ticks, .. } = turn.acts[turn.number];
    if result != FinalStatus::Running && ticks == 0 {
        return end(cx, &turn, result);
    }
    let last_tick: u32 = cx.world.tick.saturating_add(ticks);
    cx.world.underway.insert(node, Underway { turn, result, last_tick });
    Ok(Status::Running)
}

fn go_on(cx: &mut Context<'_, '_, Pretend>) -> Result<Status, Failure> {
    let node: NodeIndex = cx.node();
    let Underway { result, last_tick, .. } = *cx.world.underway.get(&node).ok_or("its stub was lost")?;
    if result == FinalStatus::Running || cx.world.tick < last_tick {
        return Ok(Status::Running);
    }
    let underway: Underway = cx.world.underway.remove(&node).ok_or("its stub was lost")?;
    end(cx, &underway.turn, result)
}

/// Writes the outputs, and gives the result.
fn end(cx: &mut Context<'_, '_, Pretend>, turn: &Turn, result: FinalStatus) -> Result<Status, Failure> {
    let (node, act): (NodeIndex, &Act) = (cx.node(), &turn.acts[turn.number]);
    if cx.world.outline.node_type(node).params.values().any(|param| param.output) {
        let outline: Arc<Outline> = Arc::clone(&cx.world.outline);
        for (position, (name, param)) in
            outline.node_type(node).params.iter().enumerate().filter(|(_, (_, it))| it.output)
        {
            let given: Option<Value> =
                act.outputs.iter().find(|(output, _)| output == name).map(|(_, value)| value.clone());
            let made_up =
                || (result == FinalStatus::Success).then(|| cx.world.stand_in_for(node, position, name, param))?;
            if let Some(value) = given.or_else(made_up) {
                cx.set_by_position(position, Some(value))?;
            }
        }
    }
    Ok(Status::from(result == FinalStatus::Success))
}

impl Stubs {
    pub fn new(outline: Arc<Outline>, usual: FxHashMap<Name, Arc<[Act]>>) -> Self {
        Self {
            outline,
            tick: 0,
            usual: Arc::new(usual),
            given: FxHashMap::default(),
            turns: FxHashMap::default(),
            underway: FxHashMap::default(),
            entities: FxHashMap::default(),
            entities_made: 0,
        }
    }

    fn turn(&self, node: NodeIndex) -> Option<Turn> {
        let type_name: &Name = &self.outline.source(node).type_name;
        let of_type = || self.given.get(&Target::Type(type_name.clone())).or_else(|| self.usual.get(type_name));
        let acts: &Arc<[Act]> = self.given.get(&Target::Node(node)).or_else(of_type)?;
        let number: usize = self.turns.get(&node).copied().unwrap_or(0).min(acts.len() - 1);
        Some(Turn { acts: Arc::clone(acts), number })
    }

    fn take_turn(&mut self, node: NodeIndex) -> Option<Turn> {
        let turn: Turn = self.turn(node)?;
        if turn.number + 1 < turn.acts.len() {
            self.turns.insert(node, turn.number + 1);
        }
        Some(turn)
    }

    /// Counts a start that failed before it got to the stub.
    pub fn skip_turn(&mut self, node: NodeIndex) {
        self.take_turn(node);
    }

    /// What `node` will do when it next starts; `None` for a built-in.
    pub fn next_act(&self, node: NodeIndex) -> Option<Act> {
        self.turn(node).map(|turn| turn.acts[turn.number].clone())
    }

    /// The nodes that it applies to begin again at the first outcome.
    pub fn give(&mut self, target: &Target, acts: &Arc<[Act]>) {
        match target {
            Target::Node(node) => _ = self.turns.remove(node),
            Target::Type(name) => self.turns.retain(|node, _| {
                self.outline.source(*node).type_name != *name || self.given.contains_key(&Target::Node(*node))
            }),
        }
        self.given.insert(target.clone(), Arc::clone(acts));
    }

    /// Has the running actions that `target` names end in their next tick.
    pub fn finish(&mut self, target: &Target, result: FinalStatus) {
        for (node, underway) in &mut self.underway {
            if *target == Target::Node(*node) || *target == Target::Type(self.outline.source(*node).type_name.clone()) {
                (underway.result, underway.last_tick) = (result, 0);
            }
        }
    }

    /// It fits the key that the output names, which may be narrower than the output.
    fn stand_in_for(&mut self, node: NodeIndex, position: usize, name: &str, param: &ParamSpec) -> Option<Value> {
        let key = self.outline.key_seen_by(node, named_key(self.outline.source(node).params.get(name)?)?)?;
        let key_type: &Type = &self.outline.key(key).declaration.value_type;
        let entity: u64 = *self.entities.entry((node, position)).or_insert_with(|| {
            self.entities_made += 1;
            FIRST_ENTITY + self.entities_made - 1
        });
        let own: Option<Value> = placeholder_value(param, entity).and_then(|value| key_type.admit(value));
        own.or_else(|| placeholder_value(&ParamSpec::new(key_type.clone()), entity))
    }

    /// Carries what is remembered over to `fresh`, which is for an edited tree. A node keeps its part if it keeps its type.
    pub fn move_to(&mut self, fresh: Self) {
        let (old, new): (Self, Arc<Outline>) = (std::mem::replace(self, fresh), Arc::clone(&self.outline));
        let same = |node: NodeIndex| {
            let found: Option<NodeIndex> = new.find(&old.outline.address(node));
            found.filter(|found| new.source(*found).type_name == old.outline.source(node).type_name)
        };
        let target =
            |target: Target| if let Target::Node(node) = target { same(node).map(Target::Node) } else { Some(target) };
        (self.tick, self.entities_made) = (old.tick, old.entities_made);
        self.given = old.given.into_iter().filter_map(|(to, acts)| Some((target(to)?, acts))).collect();
        self.turns = old.turns.into_iter().filter_map(|(node, turn)| Some((same(node)?, turn))).collect();
        self.underway = old.underway.into_iter().filter_map(|(node, state)| Some((same(node)?, state))).collect();
        self.entities = old.entities.into_iter().filter_map(|((node, at), id)| Some(((same(node)?, at), id))).collect();
    }
}
