//! Joins assembled code to the game's hooks.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::code::{Code, Instruction, Label, Op};
use super::context::{Call, Executable, Hook, Leaf, Probe, erase};
use super::site::{NO_SITE, Site};
use super::watch_list::{Watched, watch_lists};
use crate::game::Game;
use crate::kernel::Kernel;
use crate::plan::{Origin, Plan};
use crate::status::Status;

impl<G: Game> Executable<G> {
    /// Traced code gets no watch lists, since they leave out the reasons for failures.
    pub fn link(plan: &Plan, code: Code, leaves: Arc<[Leaf<G>]>, is_traced: bool) -> Self {
        // No instruction calls a built-in, so one hook stands for them all.
        let no_hook: Hook<G> = erase(|_| Status::Failure);
        let call = |node: u32| match plan.step(node).origin {
            Origin::Game(leaf) => Call { tick: leaves[leaf as usize].tick.clone(), site: Site::of(plan, node) },
            Origin::BuiltIn(_) => Call { tick: no_hook.clone(), site: NO_SITE.clone() },
        };
        let mut hooks: FxHashMap<Label, Hook<G>> = FxHashMap::default();
        let mut probe = |Watched { label, expected, has_reached }: Watched| {
            let instruction: Instruction = code.instructions[label as usize];
            let call: Call<G> = match instruction.op {
                Op::Call { .. } | Op::Act => call(instruction.node),
                _ => Call {
                    tick: hooks.entry(label).or_insert_with(|| probe_hook(plan, instruction)).clone(),
                    site: NO_SITE.clone(),
                },
            };
            Probe { call, expected, has_reached, label }
        };
        let lists = watch_lists(&code, |node| !is_traced && plan.step(node).can_run);
        Self {
            watch_lists: lists.map(|list| list.into_iter().map(&mut probe).collect()).collect(),
            calls: (0..plan.steps.len() as u32).map(call).collect(),
            leaves,
            code,
        }
    }
}

/// An instruction of a built-in, as a step of a watch list.
fn probe_hook<G: Game>(plan: &Plan, instruction: Instruction) -> Hook<G> {
    match instruction.op {
        Op::Test(formula) if let Some(Kernel::Bool(condition)) = plan.formulas[formula as usize].kernel.clone() => {
            erase(move |cx| condition.get(cx.vm.state.inputs()).map_or_else(|| cx.perform(&instruction), Status::from))
        }
        Op::IsDue(word) => erase(move |cx| cx.vm.state.is_due(word).into()),
        Op::Suspend => erase(|_| Status::Running),
        // A fork in which an `End` has run stays the tip. It reports a failure here only to have the list left.
        _ => erase(move |cx| {
            Some(cx.perform(&instruction)).filter(|_| cx.vm.ending.is_none()).unwrap_or(Status::Failure)
        }),
    }
}
