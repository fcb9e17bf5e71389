//! Where each node finds its parameters and its state: the layout that all instances of a program share.

use std::any::TypeId;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::check::{Arg, Resolved};
use treewright_model::expr::Expression;
use treewright_model::{ParamSpec, Role, Value};

use super::{Behaviour, Outline};
use crate::ids::NodeTypeId;
use crate::trace::{KeyIndex, NodeIndex};

#[derive(Debug)]
pub(crate) struct Plan {
    pub outline: Arc<Outline>,
    /// One for each node of the outline.
    pub steps: Vec<Step>,
    pub bindings: Vec<Binding>,
    pub formulas: Vec<Formula>,
    /// The events that some node listens for, numbered.
    pub events: FxHashMap<Arc<str>, u32>,
    children: Vec<u32>,
    pub words: usize,
    /// Slots past the outline's keys hold the lists that `ForEach` nodes captured.
    pub slots: usize,
    pub cells: usize,
}

#[derive(Debug)]
pub(crate) struct Step {
    pub behaviour: Behaviour,
    pub type_id: NodeTypeId,
    pub args: Range<u32>,
    children: Range<u32>,
    /// Its first word of state; see [`Step::own_words`].
    pub word: u32,
    /// By behaviour: a game's leaf, a formula, an event, a captured list's slot, or a word that outlasts the node.
    pub detail: u32,
    /// Where a game's node keeps its state, if it has any.
    pub cell: Option<u32>,
    /// Whether it can ever be running between ticks.
    pub can_run: bool,
}

/// One parameter of one node.
#[derive(Debug)]
pub(crate) struct Binding {
    pub key: Option<KeyIndex>,
    /// The literal; with a key, the default to use while the key is unset.
    pub literal: Option<Value>,
    pub required: bool,
}

/// An expression in one embedding.
#[derive(Debug)]
pub(crate) struct Formula {
    pub expression: Arc<Expression>,
    pub slots: Arc<[KeyIndex]>,
    /// The word that remembers a condition's last verdict.
    pub cache: u32,
}

/// What the layout needs to know of a game's leaf: its number and the type of its state, if it has any.
pub(super) type LeafOf<'a> = &'a dyn Fn(NodeIndex) -> (u32, Option<TypeId>);

/// The first free word, and the first free lane. Nodes in one lane never run together, so they can share cells.
#[derive(Clone, Copy, Default)]
struct Free {
    word: u32,
    lane: u32,
}

impl Step {
    pub const ROUNDS_LEFT: u32 = 0;
    /// The tick in which a loop last started its child.
    pub const ROUND_TICK: u32 = 1;
    pub const SUCCESSES_NEEDED: u32 = 0;
    pub const FAILURES_NEEDED: u32 = 1;
    /// A `Parallel` has a word and a parameter for each of these; the number is for when the parameter is left out.
    pub const THRESHOLDS: [(u32, u64); 2] = [(Self::SUCCESSES_NEEDED, u64::MAX), (Self::FAILURES_NEEDED, 1)];

    /// A timer has its deadline; a shuffle, its position and order; a fork, a strand for each child.
    fn own_words(&self) -> u32 {
        match self.behaviour {
            Behaviour::Wait | Behaviour::RandomWait | Behaviour::Timeout | Behaviour::Delay => 1,
            Behaviour::Loop { .. } | Behaviour::ForEach => 2,
            Behaviour::Shuffled { .. } => 1 + self.children.len() as u32,
            Behaviour::Parallel | Behaviour::GameBranch => self.strands().end as u32 - self.word,
            _ => 0,
        }
    }

    /// The words that hold a fork's strands.
    pub fn strands(&self) -> Range<usize> {
        let first: usize = self.word as usize + if self.behaviour == Behaviour::Parallel { 2 } else { 0 };
        first..first + self.children.len()
    }

    /// The words that hold a shuffle's order.
    pub fn order(&self) -> Range<usize> {
        self.word as usize + 1..self.word as usize + 1 + self.children.len()
    }
}

impl Binding {
    pub fn is_absent(&self) -> bool {
        self.key.is_none() && self.literal.is_none()
    }
}

impl Plan {
    pub(super) fn new(outline: Arc<Outline>, leaf_of: LeafOf<'_>) -> Self {
        let mut plan: Self = Self {
            outline: outline.clone(),
            steps: Vec::with_capacity(outline.nodes.len()),
            bindings: Vec::new(),
            formulas: Vec::new(),
            events: FxHashMap::default(),
            children: Vec::new(),
            words: 0,
            slots: outline.keys.len(),
            cells: 0,
        };
        outline.nodes().for_each(|node| plan.add_step(&outline, node, leaf_of));
        if !plan.steps.is_empty() {
            let mut cells: FxHashMap<(u32, TypeId), u32> = FxHashMap::default();
            plan.words = plan.lay_out(0, Free { word: plan.words as u32, lane: 0 }, leaf_of, &mut cells).word as usize;
            plan.cells = cells.len();
        }
        plan
    }

    #[inline]
    pub fn step(&self, node: u32) -> &Step {
        &self.steps[node as usize]
    }

    #[inline]
    pub fn children(&self, node: u32) -> &[u32] {
        let Range { start, end } = self.step(node).children;
        &self.children[start as usize..end as usize]
    }

    pub fn bindings_of(&self, node: u32) -> &[Binding] {
        let Range { start, end } = self.step(node).args;
        &self.bindings[start as usize..end as usize]
    }

    /// A word that no other node shares, so that it outlasts its node's activations.
    fn lasting_word(&mut self) -> u32 {
        self.words += 1;
        self.words as u32 - 1
    }

    fn add_step(&mut self, outline: &Outline, node: NodeIndex, leaf_of: LeafOf<'_>) {
        let Resolved { source, node_type, args, .. } = &*outline.placed(node).resolved;
        let slots: &Arc<[KeyIndex]> = &outline.embedding_of(node).slots;
        let (behaviour, read_order) = Behaviour::of(&source.type_name, node_type);
        let (first_arg, first_child): (u32, u32) = (self.bindings.len() as u32, self.children.len() as u32);
        let mut detail: u32 = match behaviour {
            Behaviour::Cooldown | Behaviour::Once => self.lasting_word(),
            Behaviour::ForEach => {
                self.slots += 1;
                self.slots as u32 - 1
            }
            _ if behaviour.is_game() => leaf_of(node).0,
            _ => 0,
        };
        for position in 0..read_order.map_or(args.len(), <[&str]>::len) {
            let declared = read_order.map_or(Some(position), |names| node_type.params.get_index_of(names[position]));
            let declared: usize = declared.expect("the built-in catalog declares what the engine reads");
            let (spec, arg): (&ParamSpec, &Arg) = (&node_type.params[declared], &args[declared]);
            match (spec.role, arg) {
                (Role::Expression, _) => detail = self.add_formula(arg, slots, behaviour),
                (Role::Event, Arg::Literal(Value::Text(event))) if behaviour != Behaviour::Emit => {
                    let next: u32 = self.events.len() as u32;
                    detail = *self.events.entry(event.clone()).or_insert(next);
                }
                _ => {}
            }
            let (key, literal): (Option<KeyIndex>, Option<Value>) = match arg {
                Arg::Literal(value) => (None, Some(value.clone())),
                Arg::Key(number) => (Some(slots[*number as usize]), spec.default_value().filter(|_| !spec.output)),
                _ => (None, None),
            };
            self.bindings.push(Binding { key, literal, required: spec.is_required() });
        }
        self.children.extend(outline.children(node).map(|child| child.0));
        let (args, children) = (first_arg..self.bindings.len() as u32, first_child..self.children.len() as u32);
        self.steps.push(Step {
            behaviour,
            type_id: NodeTypeId::of(&source.type_name),
            args,
            children,
            word: 0,
            detail,
            cell: None,
            can_run: behaviour.waits(),
        });
    }

    fn add_formula(&mut self, arg: &Arg, slots: &Arc<[KeyIndex]>, behaviour: Behaviour) -> u32 {
        let expression: Arc<Expression> = match arg {
            Arg::Expression(expression) => expression.clone(),
            Arg::Key(number) => Arc::new(Expression::key(*number)),
            Arg::Literal(value) => Arc::new(Expression::constant(value.clone())),
            Arg::Absent | Arg::Keys(_) => unreachable!("the checker requires every expression"),
        };
        let cache: u32 = if behaviour == Behaviour::Set { 0 } else { self.lasting_word() };
        self.formulas.push(Formula { expression, slots: slots.clone(), cache });
        self.formulas.len() as u32 - 1
    }

    /// Gives out storage from `free` on, and returns what is still free after this branch.
    fn lay_out(
        &mut self,
        node: u32,
        mut free: Free,
        leaf_of: LeafOf<'_>,
        cells: &mut FxHashMap<(u32, TypeId), u32>,
    ) -> Free {
        let step: &mut Step = &mut self.steps[node as usize];
        step.word = free.word;
        free.word += step.own_words();
        if let Some(state) = step.behaviour.is_game().then(|| leaf_of(NodeIndex(node)).1).flatten() {
            let next: u32 = cells.len() as u32;
            step.cell = Some(*cells.entry((free.lane, state)).or_insert(next));
            free.lane += 1;
        }
        // A reactive node starts a new child while the old one is still alive, so those two cannot share either.
        let children_overlap: bool = step.behaviour.forks() || matches!(step.behaviour, Behaviour::Reactive { .. });
        let mut highest: Free = free;
        for position in 0..self.children(node).len() {
            let child: u32 = self.children(node)[position];
            let after: Free = self.lay_out(child, if children_overlap { highest } else { free }, leaf_of, cells);
            highest = Free { word: highest.word.max(after.word), lane: highest.lane.max(after.lane) };
            self.steps[node as usize].can_run |= self.step(child).can_run;
        }
        highest
    }
}
