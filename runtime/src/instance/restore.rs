//! Fits a save onto a program, which may have been patched since: what matches goes on, and the rest restarts.

use std::collections::BTreeSet;
use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::{Entity, Name, Value};

use super::save::{RunningNode, Snapshot};
use super::{Instance, SavedInstance};
use crate::error::Error;
use crate::exec::Context;
use crate::program::{Behaviour, Compiled, Plan, Program, Step};
use crate::random::SplitMix64;
use crate::registry::Game;
use crate::state::{State, Strand};
use crate::trace::NodeIndex;

/// How a save or a running instance fitted its new tree. Nodes are named by id, as in `m2d8/inner`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RestoreReport {
    /// Running nodes that go on where they were.
    pub kept: Vec<String>,
    /// Running nodes that are still in the tree but changed too much to go on. They start afresh when reached.
    pub restarted: Vec<String>,
    /// Running nodes that are gone or disabled.
    pub dropped: Vec<String>,
    /// Keys whose value was lost, because they are gone or now have another type.
    pub lost_keys: Vec<String>,
}

impl RestoreReport {
    /// Whether everything went on as it was.
    pub fn is_exact(&self) -> bool {
        self.restarted.is_empty() && self.dropped.is_empty() && self.lost_keys.is_empty()
    }
}

/// One line for a game's log: `2 running nodes go on; dropped: p0c4`.
impl fmt::Display for RestoreReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kept.len() {
            1 => f.write_str("1 running node goes on")?,
            count => write!(f, "{count} running nodes go on")?,
        }
        let losses = [("restarted", &self.restarted), ("dropped", &self.dropped), ("lost keys", &self.lost_keys)];
        let mut losses = losses.into_iter().filter(|(_, names)| !names.is_empty());
        losses.try_for_each(|(fate, names)| write!(f, "; {fate}: {}", names.join(", ")))
    }
}

impl<G: Game> Instance<G> {
    /// Continues a saved instance in `program`, calling none of the game's code. [`join`](Self::join) its group again after.
    ///
    /// Fails only if the save is damaged or from a later version.
    pub fn restore(program: &Program<G>, saved: &SavedInstance) -> Result<(Self, RestoreReport), Error> {
        Ok(Self::from_snapshot(program, &saved.open()?))
    }

    /// Moves a running instance to a changed tree, halting the game's nodes that do not go on. It stays in its group.
    ///
    /// Fails, and changes nothing, if the new tree gives a key of that group another type.
    pub fn reload(
        &mut self,
        program: &Program<G>,
        world: &mut G::World<'_>,
        agent: Entity,
    ) -> Result<RestoreReport, Error> {
        let (mut reloaded, mut report) = Self::from_snapshot(program, &self.snapshot());
        let group = self.state.membership().map(|membership| membership.group.clone());
        group.iter().try_for_each(|group| reloaded.join(group))?;
        let outline = &self.program.0.plan.outline;
        let mut stopped: Vec<NodeIndex> = self.running_nodes();
        stopped.retain(|node| report.kept.binary_search(&outline.address(*node)).is_err());
        if !stopped.is_empty() {
            let mut context = Context::new(&self.program.0, &mut self.state, (world, agent), 0, None);
            stopped.iter().rev().for_each(|node| context.halt_node(node.0));
            // A halt may have written keys.
            report.lost_keys = restore_keys(&program.0.plan, &mut reloaded.state, &self.snapshot());
        }
        *self = reloaded;
        Ok(report)
    }

    fn from_snapshot(program: &Program<G>, snapshot: &Snapshot) -> (Self, RestoreReport) {
        let plan: &Plan = &program.0.plan;
        let mut state: State = State::new(plan, 0);
        (state.now, state.tick, state.random) = (snapshot.clock, snapshot.ticks, SplitMix64(snapshot.random));
        let mut report: RestoreReport =
            RestoreReport { lost_keys: restore_keys(plan, &mut state, snapshot), ..RestoreReport::default() };
        restore_memories(plan, &mut state, snapshot);

        let found = snapshot.running.iter().filter_map(|(address, saved)| Some((plan.outline.find(address)?.0, saved)));
        let saved: FxHashMap<u32, &RunningNode> = found.collect();
        let leads = saved.keys().flat_map(|node| plan.outline.ancestry(NodeIndex(*node))).map(|node| node.0).collect();
        let mut matcher: Matcher<'_, G> = Matcher { program: &program.0, plan, state: &mut state, saved, leads };
        let tip: Option<u32> = matcher.leads.contains(&0).then(|| matcher.resume(0)).flatten();
        state.root = snapshot.result.map(Strand::finished).or(tip.map(Strand)).unwrap_or(Strand::IDLE);

        let running: Vec<NodeIndex> = state.running_nodes(plan);
        for address in snapshot.running.keys() {
            let fate: &mut Vec<String> = match plan.outline.find(address) {
                Some(node) if running.binary_search(&node).is_ok() => &mut report.kept,
                Some(_) => &mut report.restarted,
                None => &mut report.dropped,
            };
            fate.push(address.clone());
        }
        (Self { program: program.clone(), state }, report)
    }
}

/// Returns the keys whose values were lost.
fn restore_keys(plan: &Plan, state: &mut State, snapshot: &Snapshot) -> Vec<String> {
    let mut restore = |address: &str, saved: &Option<Value>| -> Option<()> {
        let key = plan.outline.find_key(address)?;
        let value: Option<Value> = match saved {
            Some(value) => Some(plan.outline.key(key).declaration.value_type.admit(value.clone())?),
            None => None,
        };
        state.write(key, value);
        Some(())
    };
    let lost = snapshot.keys.iter().filter(|(address, saved)| restore(address, saved).is_none() && saved.is_some());
    lost.map(|(address, _)| address.clone()).collect()
}

fn restore_memories(plan: &Plan, state: &mut State, snapshot: &Snapshot) {
    let step_of = |address: &str, behaviour: Behaviour| {
        Some(plan.step(plan.outline.find(address)?.0)).filter(|step| step.behaviour == behaviour)
    };
    for (address, result) in &snapshot.results {
        step_of(address, Behaviour::Once).inspect(|step| state.remember_result(step, *result));
    }
    for (address, time) in &snapshot.cooldowns {
        step_of(address, Behaviour::Cooldown).inspect(|step| state.remember_success_time(step, *time));
    }
    for event in &snapshot.events {
        let mailbox = state.open_mailbox(plan, &event.name);
        mailbox.waiting = event.waiting.iter().cloned().collect();
        (mailbox.delivered_in, mailbox.payload) = (event.delivered_in, event.payload.clone());
    }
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
                if let Some(state_type) = self.program.leaves[step.detail as usize].state {
                    *self.state.cell(self.plan, node) = Some((state_type.load)(&saved.state.as_ref()?[0])?);
                }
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
        self.state.annex().continuations.extend(next.map(|child| (node, child)));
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
                (Some(_), _) => saved.needed?[needed as usize]?,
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
