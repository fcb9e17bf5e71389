//! Joins assembled code to the game's hooks.

use std::sync::Arc;

use super::code::{Code, Instruction, Op};
use super::context::{Call, Executable, Leaf, Probe};
use super::site::Site;
use super::watch_list::{Watched, watch_lists};
use crate::game::Game;
use crate::plan::{Origin, Plan};

impl<G: Game> Executable<G> {
    /// Traced code gets no watch lists, since they leave out the reasons for failures.
    pub fn link(plan: &Plan, code: Code, leaves: Arc<[Leaf<G>]>, is_traced: bool) -> Self {
        let call = |node: u32| {
            let leaf =
                if let Origin::Game(leaf) = plan.step(node).origin { Some(&leaves[leaf as usize]) } else { None };
            Call { tick: leaf.map(|leaf| leaf.tick.clone()), site: Site::of(plan, node) }
        };
        let probe = |Watched { label, expected, has_reached }: Watched| {
            let instruction: Instruction = code.instructions[label as usize];
            let Call { tick, site } = call(instruction.node);
            let tick = tick.filter(|_| matches!(instruction.op, Op::Call { .. } | Op::Act));
            Probe { call: Call { tick, site }, expected, has_reached, instruction }
        };
        let lists = watch_lists(&code, |node| !is_traced && plan.step(node).can_run);
        Self {
            watch_lists: lists.map(|list| list.into_iter().map(probe).collect()).collect(),
            calls: (0..plan.steps.len() as u32).map(call).collect(),
            leaves,
            code,
        }
    }
}
