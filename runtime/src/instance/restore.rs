//! Fits a save onto a program, which may have been patched since: what matches goes on, and the rest restarts.

use std::collections::{BTreeMap, VecDeque};

use treewright_model::format::derived_ids;
use treewright_model::{Address, BuiltIn, Name, Scope, Value};

use super::Instance;
use super::report::RestoreReport;
use crate::error::Error;
use crate::game::Game;
use crate::nodes::behaviour;
use crate::outline::Outline;
use crate::plan::Plan;
use crate::program::Program;
use crate::random::SplitMix64;
use crate::save::{Restorer, SaveData, SavedEvent, SavedInstance, SavedKey};
use crate::state::{EventQueue, State, Strand};
use crate::trace::NodeIndex;

impl<G: Game> Instance<G> {
    /// Continues a saved instance in `program`, calling none of the game's hooks. [`join`](Self::join) its group again after.
    ///
    /// Fails only if the save is damaged or from a later version.
    pub fn restore(program: &Program<G>, saved: &SavedInstance) -> Result<(Self, RestoreReport), Error> {
        let data: &SaveData = &*saved.data()?;
        let (mut instance, mut report) = Self::restore_progress(program, data, |_, _| true);
        report.lost_keys = restore_keys(&program.0.plan, &mut instance.state, &data.keys, |_| true);
        restore_memories(&program.0.plan, &mut instance.state, data, &mut report);
        let is_finally = |node: NodeIndex| program.0.plan.outline.built_in(node) == Some(BuiltIn::Finally);
        let goes_on = |address: &Name| {
            report.kept.binary_search_by(|kept| kept.as_str().cmp(address)).is_ok()
                && program.0.plan.outline.find(address).is_some_and(is_finally)
        };
        let skipped = data.running.iter().filter(|(address, saved)| saved.has_clean_up && !goes_on(address));
        report.skipped_clean_ups = skipped.map(|(address, _)| address.to_string()).collect();
        Ok((instance, report))
    }

    /// Restores the clock and the running nodes. `may_go_on` gets each saved running node's address and its new index.
    pub(super) fn restore_progress(
        program: &Program<G>,
        data: &SaveData,
        may_go_on: impl Fn(&str, NodeIndex) -> bool,
    ) -> (Self, RestoreReport) {
        let plan: &Plan = &program.0.plan;
        let mut state = State::new(plan, 0);
        (state.now, state.tick, state.random) = (data.clock, data.ticks, SplitMix64(u64::from_be_bytes(data.random)));
        let mut report = RestoreReport::default();
        let found = data.running.iter().filter_map(|(address, saved)| {
            let node = find_saved(&plan.outline, data, address).filter(|node| may_go_on(address, *node))?;
            Some((node.0, saved))
        });
        let tip: Option<u32> = Restorer::new(plan, &mut state, found.collect(), |origin| behaviour(origin)).restore(0);
        state.root = data.result.map(Strand::finished).or(tip.map(Strand)).unwrap_or(Strand::IDLE);

        let running: Vec<NodeIndex> = state.running_nodes(plan);
        for address in data.running.keys() {
            let list = match find_saved(&plan.outline, data, address) {
                Some(node) if running.binary_search(&node).is_ok() => &mut report.kept,
                Some(_) => &mut report.restarted,
                None => &mut report.dropped,
            };
            list.push(address.to_string());
        }
        (Self { program: program.clone(), state }, report)
    }
}

/// The node that a saved address means. An id that was derived from a node's place means nothing in another file,
/// where an unrelated node in the same place has it too.
pub(super) fn find_saved(outline: &Outline, data: &SaveData, address: &str) -> Option<NodeIndex> {
    let node = outline.find(address)?;
    let nodes = std::iter::successors(Some(node), |node| outline.embedded_by(*node));
    let addresses = std::iter::successors(Some(Address::new(address)), |address| address.embedding());
    let is_same_node = |(node, address): (NodeIndex, Address<'_>)| {
        let saved_file = address.embedding().map_or(Some(&data.tree), |outer| data.embedded.get(outer.as_str()));
        saved_file.is_none_or(|file| file == outline.file(node)) || !has_derived_id(outline, node)
    };
    nodes.zip(addresses).all(is_same_node).then_some(node)
}

fn has_derived_id(outline: &Outline, node: NodeIndex) -> bool {
    let parent = outline.parent(node).filter(|parent| Some(*parent) != outline.embedded_by(node));
    let (parent, source) = (parent.map(|parent| outline.source(parent)), outline.source(node));
    let (parent_id, siblings) = parent.map_or(("", 1), |parent| (&parent.id, parent.children.len()));
    derived_ids(parent_id, &source.type_name).take(siblings).any(|id| id == source.id)
}

/// Restores the keys that are `wanted`, to the agent's own copy only. Returns those whose values were lost.
pub(super) fn restore_keys(
    plan: &Plan,
    state: &mut State,
    keys: &BTreeMap<Name, SavedKey>,
    wanted: impl Fn(&SavedKey) -> bool,
) -> Vec<String> {
    let mut restore = |address: &str, saved: &SavedKey| -> Option<()> {
        let key = plan.outline.find_key(address)?;
        if wanted(saved) {
            let declared = plan.outline.key(key);
            let value = Error::admit(address, &declared.declaration.value_type, saved.value.clone()).ok()?;
            if saved.written || value != declared.initial {
                state.write_own(plan, key, value);
            }
            if saved.cleared_in_group && declared.declaration.scope == Scope::Group {
                state.cold().cleared_in_group.push(key);
            }
        }
        Some(())
    };
    let lost = keys.iter().filter(|(address, saved)| restore(address, saved).is_none() && saved.value.is_some());
    lost.map(|(address, _)| address.to_string()).collect()
}

/// Restores what outlasts the running nodes, but for the keys: memories, bookmarks, events and the outcome.
pub(super) fn restore_memories(plan: &Plan, state: &mut State, data: &SaveData, report: &mut RestoreReport) {
    for (address, memory) in &data.memories {
        let node = find_saved(&plan.outline, data, address);
        if node.and_then(|node| behaviour(plan.step(node.0).origin).remember(plan, state, node.0, *memory)).is_none() {
            report.forgotten.push(address.to_string());
        }
    }
    for (address, saved) in &data.bookmarks {
        let can_reenter = |node: &NodeIndex| {
            let step = plan.step(node.0);
            step.resumed_by.is_some() && step.can_run && plan.outline.source(*node).type_name == saved.type_name
        };
        match find_saved(&plan.outline, data, address).filter(can_reenter) {
            Some(node) => drop(state.bookmarks_mut().insert(node.0, saved.clone())),
            None => report.forgotten.push(address.to_string()),
        }
    }
    for event in &data.events {
        let (queue, is_whole) = restore_queue(plan, event);
        state.events_mut().add(queue);
        report.lost_events.extend((!is_whole).then(|| event.name.clone()));
    }
    if let Some(outcome) = &data.outcome {
        state.cold().outcome = Some(outcome.as_str().into());
    }
}

/// The queue, and whether it holds all that was saved. It may be longer than `post` allows.
fn restore_queue(plan: &Plan, saved: &SavedEvent) -> (EventQueue, bool) {
    let mut queue = EventQueue::new(plan, &saved.name);
    let admit = |payload: &Option<Value>| Error::admit(&saved.name, &queue.payload_type, payload.clone()).ok();
    let delivered = admit(&saved.payload);
    queue.waiting = saved.waiting.iter().filter_map(|payload| admit(&payload.value)).collect();
    if queue.keeps_latest && queue.number.is_some() {
        queue.waiting.drain(..queue.waiting.len().saturating_sub(1));
    }
    if let Some(backlog) = &mut queue.backlog {
        backlog.extend(saved.backlog.iter().filter_map(|payload| admit(&payload.value)));
    }
    let has_backlog = queue.backlog.as_ref().map_or(0, VecDeque::len) == saved.backlog.len();
    queue.is_latest_in_backlog = saved.is_latest_in_backlog && has_backlog;
    let is_whole = delivered.is_some() && queue.waiting.len() == saved.waiting.len() && has_backlog;
    (queue.delivered_in, queue.payload) = (saved.delivered_in, delivered.flatten());
    (queue, is_whole)
}
