//! Where each node finds its parameters and its state: the layout that all instances of a program share.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::expr::Expression;
use treewright_model::{BuiltIn, Name, Value};

use crate::action_state::StateType;
use crate::kernel::Kernel;
use crate::outline::Outline;
use crate::slot::Slot;
use crate::trace::{KeyIndex, NodeIndex};

/// Stands for no node.
pub(crate) const NO_NODE: u32 = u32::MAX;

pub(crate) struct Plan {
    pub outline: Arc<Outline>,
    /// One for each node of the outline.
    pub steps: Vec<Step>,
    pub bindings: Vec<Binding>,
    pub formulas: Vec<Formula>,
    pub transitions: Vec<Transition>,
    /// The events that some node listens for, numbered.
    pub events: FxHashMap<Arc<str>, u32>,
    /// The events that are kept until a wait takes them.
    pub queued_events: FxHashSet<u32>,
    /// The nodes that have each tag.
    pub tags: Vec<Vec<u32>>,
    /// One for each of the game's node types.
    pub leaves: Vec<LeafInfo>,
    pub child_lists: Vec<u32>,
    /// Those past the outline's keys hold the values that nodes captured.
    pub slots: Vec<Slot>,
    /// How many words the nodes have. They come first, and the slots' words follow.
    pub node_words: usize,
    /// The word that counts changes to the keys that cached conditions read, if there are any.
    pub revision: u32,
    /// A new agent's words and boxed values.
    pub first_words: Box<[u64]>,
    pub first_values: Vec<Option<Value>>,
    /// The type of state that each cell holds.
    pub cells: Vec<StateType>,
    /// The nodes that have words of memory.
    pub remembering: Vec<u32>,
}

pub(crate) struct Step {
    pub origin: Origin,
    /// Its bindings, in the order that its type declares the parameters.
    pub args: Range<u32>,
    /// The first of the bindings that its parent reads.
    pub settings: u32,
    pub children: Range<u32>,
    /// The first of the words that it has while it runs. Nodes that never run together share them.
    pub word: u32,
    /// The first of the words that outlast it.
    pub memory: u32,
    /// Where it keeps a value that it captured.
    pub slot: KeyIndex,
    /// Where a game's node keeps its state, if it has any.
    pub cell: Option<u32>,
    /// For a fork, the first of the words that hold its strands.
    pub first_strand: Option<u32>,
    /// It looks at something on every tick, before its running child has a turn.
    pub watches: bool,
    /// The `Resume` that remembers where it stands when it is halted.
    pub resumed_by: Option<u32>,
    /// Some decorator above it wants to know whether anything but conditions has run.
    pub reports_activity: bool,
    /// It can be running between ticks.
    pub can_run: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    BuiltIn(BuiltIn),
    /// The number of one of the game's node types.
    Game(u32),
}

/// What one of the game's node types has beside its tick.
#[derive(Clone, Copy)]
pub(crate) struct LeafInfo {
    pub state: Option<StateType>,
    pub has_prepare: bool,
    pub has_begin: bool,
    pub is_latent: bool,
}

/// One parameter of one node.
pub(crate) struct Binding {
    pub key: Option<KeyIndex>,
    /// The literal; with a key, the default to use while the key is unset.
    pub literal: Option<Value>,
    pub required: bool,
    pub operand: Operand,
}

/// What a parameter was compiled to, beside its key or literal.
#[derive(Clone, Copy)]
pub(crate) enum Operand {
    Plain,
    Formula(u32),
    /// The plan's number for an event that the node listens for.
    Event(u32),
    /// A formula that is worked out as the node starts, into the slot that the binding's key names.
    Captured(u32),
    Tag(u32),
    /// The first of a list of transitions, and one past the last.
    Transitions(u32, u32),
}

/// One that leads to a disabled state is left out.
pub(crate) struct Transition {
    /// The target's number among the enabled states.
    pub to: u32,
    /// Its position in the list as written.
    pub position: u32,
    pub condition: Option<u32>,
    pub on: Option<bool>,
    pub event: Option<u32>,
}

/// An expression in one embedding.
pub(crate) struct Formula {
    pub expression: Arc<Expression>,
    pub slots: Arc<[KeyIndex]>,
    pub kernel: Option<Kernel>,
    /// The word that remembers the last verdict of a condition that has no kernel and reads only keys.
    pub cache: Option<u32>,
}

impl Step {
    pub fn forks(&self) -> bool {
        self.first_strand.is_some()
    }

    /// The word that holds the strand of one child of a fork.
    #[inline]
    pub fn strand(&self, child: usize) -> usize {
        self.strands().start + child
    }

    /// The words that hold a fork's strands, one for each child.
    #[inline]
    pub fn strands(&self) -> Range<usize> {
        self.first_strand.map_or(0..0, |first| first as usize..first as usize + self.children.len())
    }
}

impl Binding {
    pub fn is_absent(&self) -> bool {
        self.key.is_none() && self.literal.is_none()
    }
}

impl Plan {
    #[inline]
    pub fn step(&self, node: u32) -> &Step {
        &self.steps[node as usize]
    }

    #[inline]
    pub fn slot(&self, key: KeyIndex) -> &Slot {
        &self.slots[key.0 as usize]
    }

    #[inline]
    pub fn children(&self, node: u32) -> &[u32] {
        let Range { start, end } = self.step(node).children;
        &self.child_lists[start as usize..end as usize]
    }

    /// The child that was written at `position`, unless it is disabled.
    pub fn child_at(&self, node: u32, position: u32) -> Option<u32> {
        self.children(node).iter().copied().find(|child| self.outline.placed(NodeIndex(*child)).position == position)
    }

    pub fn id(&self, node: u32) -> &Name {
        &self.outline.source(NodeIndex(node)).id
    }

    pub fn bindings_of(&self, node: u32) -> &[Binding] {
        let Range { start, end } = self.step(node).args;
        &self.bindings[start as usize..end as usize]
    }

    /// `param` is a position among the parameters of the node's type.
    #[inline]
    pub fn binding(&self, node: u32, param: u32) -> &Binding {
        &self.bindings[(self.step(node).args.start + param) as usize]
    }

    #[inline]
    pub fn formula(&self, node: u32, param: u32) -> &Formula {
        self.formula_of(self.binding(node, param)).expect("the checker requires the expression")
    }

    #[inline]
    pub fn formula_of(&self, binding: &Binding) -> Option<&Formula> {
        let Operand::Formula(number) = binding.operand else { return None };
        Some(&self.formulas[number as usize])
    }

    /// `setting` is a position among the child settings of the parent's type. A weight is the only one.
    #[inline]
    pub fn setting(&self, child: u32, setting: u32) -> &Binding {
        &self.bindings[(self.step(child).settings + setting) as usize]
    }

    /// The word that a parameter chooses.
    pub fn choice(&self, node: u32, param: u32) -> Option<&str> {
        if let Some(Value::Text(word)) = &self.binding(node, param).literal { Some(word) } else { None }
    }

    /// The nodes that have the tag which a parameter names.
    pub fn tagged(&self, node: u32, param: u32) -> &[u32] {
        if let Operand::Tag(tag) = self.binding(node, param).operand { &self.tags[tag as usize] } else { &[] }
    }

    /// The position, the slot and the formula of each input that is worked out as the node starts.
    pub fn captures(&self, node: u32) -> impl Iterator<Item = (usize, KeyIndex, &Formula)> {
        self.bindings_of(node).iter().enumerate().filter_map(|(position, binding)| {
            let Operand::Captured(formula) = binding.operand else { return None };
            Some((position, binding.key?, &self.formulas[formula as usize]))
        })
    }

    /// The node and all below it.
    pub fn branch(&self, node: u32) -> Range<u32> {
        node..self.outline.placed(NodeIndex(node)).end
    }

    /// The type of a node's state, if it is a game's node that has some.
    pub fn state_type(&self, node: u32) -> Option<StateType> {
        match self.step(node).origin {
            Origin::Game(leaf) => self.leaves[leaf as usize].state,
            Origin::BuiltIn(_) => None,
        }
    }
}
