//! One agent's state, as plain data.
//!
//! What is running is a set of *strands*. A strand is a chain of running nodes, so its deepest node, the *tip*,
//! says it all. A tree has one strand, and each running `Parallel` adds one for every child.

mod events;
mod joining;
mod membership;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

pub use events::MAX_WAITING_EVENTS;
pub(crate) use events::{EventQueue, Events};
use membership::Membership;
use treewright_model::Value;
use treewright_model::clock::clock_seconds;
use treewright_model::expr::{Environment, Fault};

use crate::action_state::ActionState;
use crate::plan::{Binding, Formula, Plan};
use crate::random::SplitMix64;
use crate::save::RunningNode;
use crate::status::Status;
use crate::trace::{KeyIndex, NodeIndex};

/// A strand's running tip, or else whether the strand is idle, has succeeded or has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Strand(pub u32);

impl Strand {
    pub const IDLE: Self = Self(u32::MAX);
    pub const SUCCEEDED: Self = Self(u32::MAX - 1);
    pub const FAILED: Self = Self(u32::MAX - 2);

    #[inline]
    pub fn finished(succeeded: bool) -> Self {
        if succeeded { Self::SUCCEEDED } else { Self::FAILED }
    }

    #[inline]
    pub fn tip(self) -> Option<u32> {
        (self.0 < Self::FAILED.0).then_some(self.0)
    }

    /// Whether it succeeded, if it has finished.
    pub fn result(self) -> Option<bool> {
        [true, false].into_iter().find(|succeeded| self == Self::finished(*succeeded))
    }

    /// Whether the tip is one of the `span` nodes from `first` on.
    #[inline]
    pub fn lies_in(self, first: u32, span: u32) -> bool {
        self.0.wrapping_sub(first) < span
    }

    /// A strand that has yet to start counts as running.
    #[inline]
    pub fn status(self) -> Status {
        match self {
            Self::SUCCEEDED => Status::Success,
            Self::FAILED => Status::Failure,
            _ => Status::Running,
        }
    }
}

#[derive(Clone)]
pub(crate) struct State {
    pub root: Strand,
    /// In clock units.
    pub now: u64,
    /// The number of the current or last tick, from 1.
    pub tick: u64,
    pub random: SplitMix64,
    /// Counts changes to keys.
    pub revision: u64,
    /// Deadlines, counts and strands, where the plan puts them.
    pub words: Box<[u64]>,
    pub slots: Box<[Slot]>,
    /// Allocated on first use, so that simple agents stay small.
    pub cold: Option<Box<ColdState>>,
}

#[derive(Clone, Default)]
pub(crate) struct Slot {
    pub value: Option<Value>,
    /// The revision that last changed it.
    pub changed: u64,
    /// False while it has its default because nothing has set or cleared it.
    pub is_written: bool,
    /// After a restore: the group had cleared the key, and `value` is from before that.
    pub is_cleared_in_group: bool,
}

/// The parts of the state that simple agents do without.
#[derive(Clone, Default)]
pub(crate) struct ColdState {
    pub cells: Vec<Option<ActionState>>,
    pub events: Option<Box<Events>>,
    /// What `Emit` nodes sent in the last tick.
    pub emitted: Vec<(Arc<str>, Option<Value>)>,
    pub membership: Option<Membership>,
    /// After a restore: a running node, and the child that it is to start next.
    pub continuations: Vec<(u32, u32)>,
    /// Where each node stood when the `Resume` above it was halted. A deadline in it is the time that was left.
    pub bookmarks: BTreeMap<u32, RunningNode>,
    /// The `Resume` nodes that were reset in this tick.
    pub just_reset: Vec<u32>,
    /// The name that the `End` of a finished tree gave.
    pub outcome: Option<Arc<str>>,
}

impl State {
    pub fn new(plan: &Plan, seed: u64) -> Self {
        let initial = |slot: usize| Slot {
            value: plan.outline.keys.get(slot).and_then(|key| key.initial.clone()),
            ..Slot::default()
        };
        Self {
            root: Strand::IDLE,
            now: 0,
            tick: 0,
            random: SplitMix64(seed),
            revision: 0,
            words: vec![0; plan.words].into(),
            slots: (0..plan.slots).map(initial).collect(),
            cold: None,
        }
    }

    pub fn cold(&mut self) -> &mut ColdState {
        self.cold.get_or_insert_default()
    }

    #[inline]
    pub fn word(&self, at: u32) -> u64 {
        self.words[at as usize]
    }

    #[inline]
    pub fn word_mut(&mut self, at: u32) -> &mut u64 {
        &mut self.words[at as usize]
    }

    pub fn strand(&self, word: usize) -> Strand {
        Strand(self.words[word] as u32)
    }

    pub fn set_strand(&mut self, word: usize, strand: Strand) {
        self.words[word] = strand.0.into();
    }

    /// The room for the state of a game's node that has some.
    pub fn cell(&mut self, plan: &Plan, node: u32) -> &mut Option<ActionState> {
        let cells: &mut Vec<Option<ActionState>> = &mut self.cold().cells;
        if cells.is_empty() {
            cells.resize(plan.cells, None);
        }
        &mut cells[plan.step(node).cell.unwrap_or_default() as usize]
    }

    #[inline]
    pub fn value(&self, key: KeyIndex) -> Option<&Value> {
        self.slots[key.0 as usize].value.as_ref()
    }

    #[inline]
    pub fn read<'a>(&'a self, binding: &'a Binding) -> Option<&'a Value> {
        binding.key.and_then(|key| self.value(key)).or(binding.literal.as_ref())
    }

    /// How `formula` reads its keys.
    pub fn reader<'a>(&'a self, formula: &'a Formula) -> impl Fn(u32) -> Option<&'a Value> {
        |number: u32| self.value(formula.slots[number as usize])
    }

    /// Stores a value that fits the key, for the agent's group too. Returns whether it changed anything.
    pub fn write(&mut self, key: KeyIndex, value: Option<Value>) -> bool {
        if let Some(membership) = self.cold.as_ref().and_then(|cold| cold.membership.as_ref()) {
            membership.publish(key, &value);
        }
        self.write_own(key, value)
    }

    /// Gives a key that is not the group's its default again. Returns whether that changed it.
    pub fn reset(&mut self, plan: &Plan, key: KeyIndex) -> bool {
        let changes = self.write_own(key, plan.outline.key(key).initial.clone());
        self.slots[key.0 as usize].is_written = false;
        changes
    }

    /// Stores a value in the agent's own copy only.
    pub fn write_own(&mut self, key: KeyIndex, value: Option<Value>) -> bool {
        let slot: &mut Slot = &mut self.slots[key.0 as usize];
        (slot.is_written, slot.is_cleared_in_group) = (true, false);
        let changes: bool = slot.value != value;
        if changes {
            self.revision += 1;
            (slot.value, slot.changed) = (value, self.revision);
        }
        changes
    }

    /// Keeps a value for a node in a slot that is no key's.
    pub fn capture(&mut self, slot: KeyIndex, value: Value) {
        self.slots[slot.0 as usize].value = Some(value);
    }

    /// Drops the bookmarks that `resume` keeps for these nodes.
    pub fn forget_place(&mut self, plan: &Plan, resume: Option<u32>, nodes: Range<u32>) {
        if let Some(cold) = &mut self.cold {
            cold.bookmarks.extract_if(nodes, |node, _| plan.step(*node).resumed_by == resume).for_each(drop);
        }
    }

    /// What happens between ticks is no part of the tick in which a `Resume` was reset.
    pub fn forget_resets(&mut self) {
        if let Some(cold) = &mut self.cold {
            cold.just_reset.clear();
        }
    }

    /// The value of a formula that draws nothing at random.
    pub fn peek(&self, formula: &Formula) -> Result<Value, Fault> {
        let environment = Environment { seconds: Some(clock_seconds(self.now)), random: None };
        formula.expression.root.evaluate_in(&self.reader(formula), &environment)
    }

    /// The child that a restore told `node` to start next.
    pub fn take_continuation(&mut self, node: u32) -> Option<u32> {
        let continuations: &mut Vec<(u32, u32)> = &mut self.cold.as_mut()?.continuations;
        let position: usize = continuations.iter().position(|(parent, _)| *parent == node)?;
        Some(continuations.swap_remove(position).1)
    }

    pub fn events(&self) -> Option<&Events> {
        self.cold.as_ref()?.events.as_deref()
    }

    pub fn events_mut(&mut self) -> &mut Events {
        self.cold().events.get_or_insert_default()
    }

    /// The queue of an event that has been delivered since the tree started.
    pub fn happened(&self, event: u32) -> Option<&EventQueue> {
        self.events()?.happened(event)
    }

    /// Calls `visit` with the tip of `strand` and of every strand that forks from it.
    pub fn for_each_tip(&self, plan: &Plan, strand: Strand, visit: &mut impl FnMut(u32)) {
        let Some(tip) = strand.tip() else { return };
        visit(tip);
        for word in plan.step(tip).strands() {
            self.for_each_tip(plan, self.strand(word), visit);
        }
    }

    /// Every running node, in tree order.
    pub fn running_nodes(&self, plan: &Plan) -> Vec<NodeIndex> {
        self.running_in(plan, self.root)
    }

    /// The running nodes of a strand and of those that fork from it, in tree order.
    pub fn running_in(&self, plan: &Plan, strand: Strand) -> Vec<NodeIndex> {
        let mut running: Vec<NodeIndex> = Vec::new();
        self.for_each_tip(plan, strand, &mut |tip| {
            let mut ancestry = plan.outline.ancestry(NodeIndex(tip));
            running.extend(ancestry.next());
            running.extend(ancestry.take_while(|node| !plan.step(node.0).forks()));
        });
        running.sort_unstable();
        running
    }
}
