//! Fits a save onto a program, which may have been patched since: what matches goes on, and the rest restarts.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::format::derived_ids;
use treewright_model::{Address, Name, Value};

use super::Instance;
use super::report::RestoreReport;
use crate::error::Error;
use crate::game::Game;
use crate::program::{Behaviour, Compiled, Outline, Plan, Program, Step};
use crate::random::SplitMix64;
use crate::save::{RunningNode, SaveData, SavedEvent, SavedInstance, SavedKey, SavedState};
use crate::state::{EventQueue, State, Strand};
use crate::trace::NodeIndex;

impl<G: Game> Instance<G> {
    /// Continues a saved instance in `program`, calling none of the game's hooks. [`join`](Self::join) its group again after.
    ///
    /// Fails only if the save is damaged or from a later version.
    pub fn restore(program: &Program<G>, saved: &SavedInstance) -> Result<(Self, RestoreReport), Error> {
        let data = saved.data()?;
        let (mut instance, mut report) = Self::restore_progress(program, data, |_, _| true);
        report.lost_keys = restore_keys(&program.0.plan, &mut instance.state, &data.keys, |_| true);
        Ok((instance, report))
    }

    /// Restores everything but the keys. `may_go_on` gets each saved running node's address and its new index.
    pub(super) fn restore_progress(
        program: &Program<G>,
        data: &SaveData,
        may_go_on: impl Fn(&str, NodeIndex) -> bool,
    ) -> (Self, RestoreReport) {
        let plan: &Plan = &program.0.plan;
        let mut state: State = State::new(plan, 0);
        (state.now, state.tick, state.random) = (data.clock, data.ticks, SplitMix64(u64::from_be_bytes(data.random)));
        let mut report =
            RestoreReport { forgotten: restore_memories(plan, &mut state, data), ..RestoreReport::default() };
        for event in &data.events {
            let (queue, is_whole) = restore_queue(plan, event);
            state.events_mut().add(queue);
            report.lost_events.extend((!is_whole).then(|| event.name.clone()));
        }

        let found = data.running.iter().filter_map(|(address, saved)| {
            let node = find_saved(&plan.outline, data, address).filter(|node| may_go_on(address, *node))?;
            Some((node.0, saved))
        });
        let saved: FxHashMap<u32, &RunningNode> = found.collect();
        let leads = saved.keys().flat_map(|node| plan.outline.ancestry(NodeIndex(*node))).map(|node| node.0).collect();
        let mut matcher: Matcher<'_, G> = Matcher { program: &program.0, plan, state: &mut state, saved, leads };
        let tip: Option<u32> = matcher.leads.contains(&0).then(|| matcher.resume(0)).flatten();
        state.root = data.result.map(Strand::finished).or(tip.map(Strand)).unwrap_or(Strand::IDLE);

        let running: Vec<NodeIndex> = state.running_nodes(plan);
        for address in data.running.keys() {
            let list = match find_saved(&plan.outline, data, address) {
                Some(node) if running.binary_search(&node).is_ok() => &mut report.kept,
                Some(_) => &mut report.restarted,
                None => &mut report.dropped,
            };
            list.push(address.clone());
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
    keys: &BTreeMap<String, SavedKey>,
    wanted: impl Fn(&SavedKey) -> bool,
) -> Vec<String> {
    let mut restore = |address: &str, saved: &SavedKey| -> Option<()> {
        let key = plan.outline.find_key(address)?;
        if wanted(saved) {
            let declared = plan.outline.key(key);
            let value = Error::admit(address, &declared.declaration.value_type, saved.value.clone()).ok()?;
            if saved.written || value != declared.initial {
                state.write_own(key, value);
            }
        }
        Some(())
    };
    let lost = keys.iter().filter(|(address, saved)| restore(address, saved).is_none() && saved.value.is_some());
    lost.map(|(address, _)| address.clone()).collect()
}

/// Returns the nodes whose memories have no place in the tree.
fn restore_memories(plan: &Plan, state: &mut State, data: &SaveData) -> Vec<String> {
    let step_of = |address: &str, behaviour: Behaviour| {
        Some(plan.step(find_saved(&plan.outline, data, address)?.0)).filter(|step| step.behaviour == behaviour)
    };
    let mut forgotten = Vec::new();
    for (address, result) in &data.results {
        match step_of(address, Behaviour::Once) {
            Some(step) => state.remember_result(step, *result),
            None => forgotten.push(address.clone()),
        }
    }
    for (address, time) in &data.cooldowns {
        match step_of(address, Behaviour::Cooldown) {
            Some(step) => state.remember_success_time(step, *time),
            None => forgotten.push(address.clone()),
        }
    }
    forgotten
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
    let is_whole = delivered.is_some() && queue.waiting.len() == saved.waiting.len();
    (queue.delivered_in, queue.payload) = (saved.delivered_in, delivered.flatten());
    (queue, is_whole)
}

struct Matcher<'a, G: Game> {
    program: &'a Compiled<G>,
    plan: &'a Plan,
    state: &'a mut State,
    /// The saved running nodes that the tree still has.
    saved: FxHashMap<u32, &'a RunningNode>,
    /// Those, and their ancestors.
    leads: FxHashSet<u32>,
}

impl<'a, G: Game> Matcher<'a, G> {
    fn id(&self, node: u32) -> &'a Name {
        &self.plan.outline.source(NodeIndex(node)).id
    }

    /// The child that was running, or else one that something running has been moved into.
    fn running_child(&self, node: u32) -> Option<u32> {
        let children = self.plan.children(node).iter().copied();
        let direct: Option<u32> = children.clone().find(|child| self.saved.contains_key(child));
        direct.or_else(|| children.clone().find(|child| self.leads.contains(child)))
    }

    /// Restores a branch and returns its tip, or `None` if it has to start afresh.
    ///
    /// A node with no state of its own can be new, or have a new type, and still carry a running child.
    fn resume(&mut self, node: u32) -> Option<u32> {
        let step: &Step = self.plan.step(node);
        let type_name: &Name = &self.plan.outline.source(NodeIndex(node)).type_name;
        let saved: Option<&RunningNode> = self.saved.get(&node).copied().filter(|saved| saved.type_name == *type_name);
        // A watcher's code never looks for a running child where none can be.
        let is_looked_for = |child: &u32| !step.behaviour.watches() || self.plan.step(*child).can_run;
        let child: Option<u32> = self.running_child(node).filter(is_looked_for);
        match step.behaviour {
            Behaviour::WaitUntil | Behaviour::WaitForEvent | Behaviour::Idle => saved.map(|_| node),
            Behaviour::Reactive { .. } | Behaviour::Guard => self.resume(child?),
            Behaviour::Wait | Behaviour::RandomWait | Behaviour::Timeout | Behaviour::Delay => {
                *self.state.word_mut(step.word) = saved?.deadline?;
                child.and_then(|child| self.resume(child)).or((step.behaviour != Behaviour::Timeout).then_some(node))
            }
            Behaviour::Loop { .. } | Behaviour::ForEach => {
                self.restore_rounds(node, saved)?;
                child.and_then(|child| self.resume(child)).or(saved.map(|_| node))
            }
            Behaviour::Shuffled { .. } => Some(self.resume_shuffled(node, saved?, child)),
            Behaviour::Parallel => self.resume_parallel(node, saved?),
            Behaviour::GameAction | Behaviour::GameBranch => {
                let saved: &RunningNode = saved?;
                self.restore_action_state(node, saved)?;
                self.resume_strands(node, saved);
                Some(node)
            }
            _ if self.plan.outline.node_type(NodeIndex(node)).kind.is_leaf()
                && step.behaviour != Behaviour::Embedded =>
            {
                None
            }
            _ => child.and_then(|child| self.resume(child)).or_else(|| self.continue_at(node, saved?, child)),
        }
    }

    fn restore_action_state(&mut self, node: u32, saved: &RunningNode) -> Option<()> {
        let state = match (self.program.state_type(node), &saved.state) {
            (None, None) | (Some(_), Some(SavedState::Moved)) => return Some(()),
            (Some(state_type), Some(SavedState::Encoded(bytes))) => (state_type.decode)(bytes)?,
            (Some(state_type), Some(SavedState::Json(text))) => (state_type.from_json)(text)?,
            (None, Some(_)) | (Some(_), None | Some(SavedState::Unwritable)) => return None,
        };
        *self.state.cell(self.plan, node) = Some(state);
        Some(())
    }

    /// Keeps a node running although its running child cannot go on, and says which child it starts next.
    fn continue_at(&mut self, node: u32, saved: &RunningNode, restarted: Option<u32>) -> Option<u32> {
        let children: &[u32] = self.plan.children(node);
        let named: Option<u32> = children.iter().copied().find(|child| saved.upcoming.first() == Some(self.id(*child)));
        let next: Option<u32> = match (restarted.or(named), self.plan.step(node).behaviour) {
            (Some(child), _) => Some(child),
            (None, Behaviour::IfThenElse) => return None,
            (None, _) => {
                let finished: BTreeSet<&Name> = saved.finished.iter().map(|(id, _)| id).collect();
                let last_finished: Option<usize> =
                    children.iter().rposition(|child| finished.contains(self.id(*child)));
                children.get(last_finished.map_or(0, |position| position + 1)).copied()
            }
        };
        self.state.cold().continuations.extend(next.map(|child| (node, child)));
        Some(node)
    }

    fn restore_rounds(&mut self, node: u32, saved: Option<&RunningNode>) -> Option<()> {
        let step: &Step = self.plan.step(node);
        // Words are shared between branches, and this one must not look like the number of a coming tick.
        *self.state.word_mut(step.word + Step::ROUND_TICK) = 0;
        if self.plan.bindings_of(node)[0].is_absent() {
            return Some(());
        }
        let rounds_left: u64 = saved?.rounds_left.filter(|rounds| *rounds > 0)?;
        if step.behaviour == Behaviour::ForEach {
            let has_enough = |list: &&Value| matches!(list, Value::List(items) if items.len() as u64 >= rounds_left);
            self.state.slots[step.detail as usize].value = Some(saved?.list.as_ref().filter(has_enough)?.clone());
        }
        *self.state.word_mut(step.word + Step::ROUNDS_LEFT) = rounds_left;
        Some(())
    }

    /// The order is: what has finished, the running child, what was to come, and last any new children.
    fn resume_shuffled(&mut self, node: u32, saved: &RunningNode, child: Option<u32>) -> u32 {
        let step: &Step = self.plan.step(node);
        let finished = saved.finished.iter().map(|(id, _)| (id, 0));
        let ranks: FxHashMap<&Name, u32> = finished.chain(saved.upcoming.iter().zip(2..)).collect();
        for (word, each) in step.order().zip(self.plan.children(node)) {
            let rank: u32 =
                if Some(*each) == child { 1 } else { ranks.get(self.id(*each)).copied().unwrap_or(u32::MAX) };
            self.state.words[word] = u64::from(rank) << 32 | u64::from(*each);
        }
        let order: &mut [u64] = &mut self.state.words[step.order()];
        order.sort_unstable();
        let done: usize = order.partition_point(|word| word >> 32 == 0);
        let tip: Option<u32> = child.and_then(|child| self.resume(child));
        *self.state.word_mut(step.word) = done as u64 + u64::from(tip.is_some());
        tip.unwrap_or(node)
    }

    fn resume_parallel(&mut self, node: u32, saved: &RunningNode) -> Option<u32> {
        for (needed, otherwise) in Step::THRESHOLDS {
            let binding = &self.plan.bindings_of(node)[needed as usize];
            let count: u64 = match (binding.key, &binding.literal) {
                (Some(_), _) => Some(saved.needed?[needed as usize]).filter(|count| *count > 0)?,
                (None, Some(Value::Int(count))) => count.unsigned_abs(),
                (None, _) => otherwise,
            };
            *self.state.word_mut(self.plan.step(node).word + needed) = count.max(1);
        }
        self.resume_strands(node, saved);
        Some(node)
    }

    fn resume_strands(&mut self, node: u32, saved: &RunningNode) {
        let results: FxHashMap<&Name, bool> = saved.finished.iter().map(|(id, succeeded)| (id, *succeeded)).collect();
        for (word, child) in self.plan.step(node).strands().zip(self.plan.children(node)) {
            let strand: Strand = match results.get(self.id(*child)) {
                Some(succeeded) => Strand::finished(*succeeded),
                None if self.leads.contains(child) => self.resume(*child).map_or(Strand::IDLE, Strand),
                None => Strand::IDLE,
            };
            self.state.set_strand(word, strand);
        }
    }
}
