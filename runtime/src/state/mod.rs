//! One agent's state, as plain data.
//!
//! What is running is a set of *strands*. A strand is a chain of running nodes, so its deepest node, the *tip*,
//! says it all. A tree has one strand, and each running `Parallel` adds one for every child.

mod events;
mod joining;
mod keys;
mod membership;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

pub use events::MAX_WAITING_EVENTS;
pub(crate) use events::{EventQueue, Events};
use membership::Membership;
use treewright_model::Value;

use crate::action_state::{ActionState, copy_cell};
use crate::cloning::clone_in_place;
use crate::plan::Plan;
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
    #[inline]
    pub fn result(self) -> Option<bool> {
        matches!(self, Self::SUCCEEDED | Self::FAILED).then_some(self == Self::SUCCEEDED)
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

#[repr(C)]
pub(crate) struct State {
    pub root: Strand,
    /// 1 if the cold state may hold something that the next tick has to take in or clear. A tick reads it together
    /// with the root, as one number.
    pub needs_sync: u32,
    /// In clock units.
    pub now: u64,
    /// The number of the current or last tick, from 1.
    pub tick: u64,
    pub random: SplitMix64,
    /// Deadlines, counts, strands and keys, where the plan puts them.
    pub words: Box<[u64]>,
    /// One is empty only while its node's code has it.
    pub cells: Box<[Option<ActionState>]>,
    /// Allocated on first use, so that simple agents stay small.
    pub cold: Option<Box<ColdState>>,
}

/// The parts of the state that simple agents do without.
#[derive(Default)]
pub(crate) struct ColdState {
    /// The slots that do not fit into words.
    pub values: Vec<Option<Value>>,
    /// After a restore: the keys that the group had cleared, whose values are from before that.
    pub cleared_in_group: Vec<KeyIndex>,
    pub events: Option<Box<Events>>,
    /// What `Emit` nodes sent in the last tick.
    pub emitted: Vec<(Arc<str>, Option<Value>)>,
    pub membership: Option<Membership>,
    /// After a restore: a running node, and the child that it is to start next.
    pub continuations: Vec<(u32, u32)>,
    /// Where each node stood when the `Resume` above it was halted. A deadline in it is the time that was left.
    /// Copies of an agent share it until one changes it.
    pub bookmarks: Option<Arc<BTreeMap<u32, RunningNode>>>,
    /// The `Resume` nodes that were reset in this tick.
    pub just_reset: Vec<u32>,
    /// The name that the `End` of a finished tree gave.
    pub outcome: Option<Arc<str>>,
}

clone_in_place!(ColdState {
    values,
    cleared_in_group,
    events,
    emitted,
    membership,
    continuations,
    bookmarks,
    just_reset,
    outcome
});

impl Clone for State {
    fn clone(&self) -> Self {
        Self { words: self.words.clone(), cells: self.cells.clone(), cold: self.cold.clone(), ..*self }
    }
}

impl State {
    pub fn new(plan: &Plan, seed: u64) -> Self {
        let with_values = || Box::new(ColdState { values: plan.first_values.clone(), ..ColdState::default() });
        Self {
            root: Strand::IDLE,
            needs_sync: 0,
            now: 0,
            tick: 0,
            random: SplitMix64(seed),
            words: plan.first_words.clone(),
            cells: plan.cells.iter().map(|state| Some((state.reserve)())).collect(),
            cold: (!plan.first_values.is_empty()).then(with_values),
        }
    }

    /// Becomes a copy of another state of the same plan, in the room that it has.
    pub fn copy_from(&mut self, source: &Self) {
        let Self { root, needs_sync, now, tick, random, words, cells, cold } = source;
        (self.root, self.needs_sync, self.now, self.tick, self.random) = (*root, *needs_sync, *now, *tick, *random);
        self.words.copy_from_slice(words);
        self.cells.iter_mut().zip(cells).for_each(|(cell, source)| copy_cell(cell, source));
        match (&mut self.cold, cold) {
            (Some(own), None) => own.as_mut().clone_from(&ColdState::default()),
            (own, _) => own.clone_from(cold),
        }
    }

    pub fn cold(&mut self) -> &mut ColdState {
        self.needs_sync = 1;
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

    /// Whether the clock has reached the deadline in a word.
    #[inline]
    pub fn is_due(&self, deadline: u32) -> bool {
        self.now >= self.word(deadline)
    }

    #[inline]
    pub fn strand(&self, word: usize) -> Strand {
        Strand(self.words[word] as u32)
    }

    #[inline]
    pub fn set_strand(&mut self, word: usize, strand: Strand) {
        self.words[word] = strand.0.into();
    }

    /// The room for the state of a game's node that has some.
    pub fn cell(&mut self, plan: &Plan, node: u32) -> &mut Option<ActionState> {
        &mut self.cells[plan.step(node).cell.unwrap_or_default() as usize]
    }

    pub fn bookmarks(&self) -> Option<&BTreeMap<u32, RunningNode>> {
        self.cold.as_ref()?.bookmarks.as_deref()
    }

    pub fn bookmarks_mut(&mut self) -> &mut BTreeMap<u32, RunningNode> {
        Arc::make_mut(self.cold().bookmarks.get_or_insert_default())
    }

    /// Drops the bookmarks that `resume` keeps for these nodes.
    pub fn forget_place(&mut self, plan: &Plan, resume: Option<u32>, nodes: Range<u32>) {
        let is_kept = |node: &u32| plan.step(*node).resumed_by == resume;
        if self.bookmarks().is_some_and(|bookmarks| bookmarks.range(nodes.clone()).any(|(node, _)| is_kept(node))) {
            self.bookmarks_mut().extract_if(nodes, |node, _| is_kept(node)).for_each(drop);
        }
    }

    /// What happens between ticks is no part of the tick in which a `Resume` was reset.
    pub fn forget_resets(&mut self) {
        if let Some(cold) = &mut self.cold {
            cold.just_reset.clear();
        }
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
        let mut running: Vec<NodeIndex> = Vec::with_capacity(16);
        self.for_each_tip(plan, strand, &mut |tip| {
            let mut ancestry = plan.outline.ancestry(NodeIndex(tip));
            running.extend(ancestry.next());
            running.extend(ancestry.take_while(|node| !plan.step(node.0).forks()));
        });
        running.sort_unstable();
        running
    }
}
