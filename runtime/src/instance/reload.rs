//! Hot reload: a restore that also halts what does not go on, moves action state and stays in the group.

use treewright_model::{BuiltIn, Entity};

use super::Instance;
use super::report::RestoreReport;
use super::restore::{find_saved, restore_keys, restore_memories};
use crate::error::Error;
use crate::game::Game;
use crate::plan::Plan;
use crate::program::Program;
use crate::save::{SaveData, SavedState};
use crate::trace::{NodeIndex, Observer};

impl<G: Game> Instance<G> {
    /// Moves a running instance to a changed tree, halting the game's nodes that do not go on. It stays in its group.
    ///
    /// A key that was never written takes the new tree's default. Fails, and changes nothing, if the new tree adds a
    /// key that the group holds as another type, or changes the type of one so that other members would lose its value.
    pub fn reload(
        &mut self,
        program: &Program<G>,
        world: &mut G::World<'_>,
        agent: Entity,
    ) -> Result<RestoreReport, Error> {
        self.reload_with(program, world, agent, None)
    }

    /// A [`reload`](Self::reload) that tells `observer` of the halts and their writes, by the old program's indexes.
    pub fn reload_observed(
        &mut self,
        program: &Program<G>,
        world: &mut G::World<'_>,
        agent: Entity,
        observer: &mut dyn Observer,
    ) -> Result<RestoreReport, Error> {
        self.reload_with(program, world, agent, Some(observer))
    }

    fn reload_with(
        &mut self,
        program: &Program<G>,
        world: &mut G::World<'_>,
        agent: Entity,
        observer: Option<&mut dyn Observer>,
    ) -> Result<RestoreReport, Error> {
        let (old_program, plan) = (self.program.clone(), &program.0.plan);
        let old_plan = &old_program.0.plan;
        if let Some(membership) = self.state.membership() {
            membership.check_reload(plan)?;
        }

        let counterpart = |node: NodeIndex| plan.outline.find(&old_plan.outline.address(node));
        let state_id = |program: &Program<G>, node: NodeIndex| Some(program.0.plan.state_type(node.0)?.id);
        let can_move =
            |node| counterpart(node).is_some_and(|new| state_id(program, new) == state_id(&old_program, node));
        let data = self.save_data(can_move);
        // Hooks must nest, so a node goes on only under the same `Finally`, or decorator or composite of the game's.
        let may_go_on = |address: &str, new: NodeIndex| {
            old_plan.outline.find(address).is_some_and(|old| scope_above(old_plan, old) == scope_above(plan, new))
        };
        let (mut reloaded, mut report) = Self::restore_progress(program, &data, may_go_on);

        let (mut kept, mut stopped) = (Vec::new(), Vec::new());
        for old in self.running_nodes() {
            match successor(old_plan, old, plan, &data, &report) {
                Some(new) => kept.push((old, new)),
                None => stopped.push(old),
            }
        }
        let ((), panic) = self.run((world, agent), 0, observer, |cx| {
            cx.vm.sync_group();
            cx.halt_nodes(stopped.iter().rev().copied());
        });

        // Halt hooks and clean-ups may have written keys, changed memories, sent events and drawn random numbers.
        let halted: SaveData = self.save_data(|_| true);
        restore_memories(plan, &mut reloaded.state, &halted, &mut report);
        report.lost_keys = restore_keys(plan, &mut reloaded.state, &halted.keys, |key| key.written);
        reloaded.state.random = self.state.random;
        for (old, new) in kept {
            if data.running[old_plan.outline.address(old).as_str()].state == Some(SavedState::Moved) {
                *reloaded.state.cell(plan, new.0) = self.state.cell(old_plan, old.0).take();
            }
        }
        if let Some(cold) = self.state.cold.take() {
            reloaded.state.cold().emitted = cold.emitted;
            let lost = cold.membership.map(|membership| reloaded.state.rejoin(plan, membership));
            report.lost_keys.extend(lost.into_iter().flatten().map(|key| plan.outline.key_address(key)));
        }
        *self = reloaded;
        panic.resume();
        Ok(report)
    }
}

/// Whether anything is done when the node is halted: a game's hooks, or a clean-up.
fn has_own_ending(plan: &Plan, node: NodeIndex) -> bool {
    plan.outline.built_in(node).is_none_or(|built_in| built_in == BuiltIn::Finally)
}

/// The address and type of the nearest node above `node` that has hooks or a clean-up.
fn scope_above(plan: &Plan, node: NodeIndex) -> Option<(String, &str)> {
    let branch = plan.outline.ancestry(node).skip(1).find(|above| has_own_ending(plan, *above))?;
    Some((plan.outline.address(branch), &plan.outline.source(branch).type_name))
}

/// The node of the new tree in which a running node goes on. One with an ending of its own keeps its type.
fn successor(
    old_plan: &Plan,
    old: NodeIndex,
    plan: &Plan,
    data: &SaveData,
    report: &RestoreReport,
) -> Option<NodeIndex> {
    let address = old_plan.outline.address(old);
    report.kept.binary_search(&address).ok()?;
    let new = find_saved(&plan.outline, data, &address)?;
    let is_same_type = plan.outline.source(new).type_name == old_plan.outline.source(old).type_name;
    (is_same_type || !has_own_ending(old_plan, old)).then_some(new)
}
