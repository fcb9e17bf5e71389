//! Joins assembled code to the game's hooks, and makes its watch lists.

use std::sync::Arc;

use super::code::{Code, Instruction, Label, Op};
use super::context::{Executable, Leaf};
use super::machine::Machine;
use super::site::{NO_SITE, Site};
use super::steady_path::{Watched, steady_paths, straight_path};
use super::watch_list::{Answer, Exit, Probe, Step, WatchList};
use crate::game::Game;
use crate::kernel::{Condition, Kernel};
use crate::plan::{Origin, Plan};
use crate::status::Status;

/// The most calls that one instruction makes. Each of a row of them can be jumped to, and so has its own list of the rest.
const MAX_CALLS: usize = 4;

impl<G: Game> Executable<G> {
    /// Traced code gets empty watch lists, since a list leaves out the reasons for failures.
    pub fn link(plan: &Arc<Plan>, code: Code, leaves: &[Leaf<G>], is_traced: bool) -> Self {
        let site = |node: u32| {
            if let Origin::Game(_) = plan.step(node).origin { Site::of(plan, node) } else { NO_SITE.clone() }
        };
        let sites: Vec<Site> = (0..plan.steps.len() as u32).map(site).collect();
        let linker = Linker { plan, code: &code, leaves, sites: &sites };
        let steps_in = |label: Label| linker.kernel(label).map_or(1, Condition::comparisons);
        let paths = steady_paths(&code, |node| !is_traced && plan.step(node).can_run, steps_in);
        let watch_lists = paths
            .zip(&code.entries)
            .map(|(path, tip)| WatchList { next: linker.after_success(&path), ..linker.watch_list(&path, tip.first) })
            .collect();
        let calls = code.calls.iter().map(|label| linker.calls_from(*label)).collect();
        Self { plan: Some(plan.clone()), code, leaves: leaves.to_vec(), calls, sites, watch_lists }
    }
}

struct Linker<'a, G: Game> {
    plan: &'a Arc<Plan>,
    code: &'a Code,
    leaves: &'a [Leaf<G>],
    sites: &'a [Site],
}

/// A step that leaves its list unless `holds`, for the code to run the instruction.
fn unless<G: Game>(Watched { label, has_reached, .. }: Watched, holds: Option<Condition>) -> Step<G> {
    let probe: Probe<G> = match holds {
        Some(holds) => Box::new(move |_, _, _, state, _| {
            Answer::of((holds.test(state.inputs()) == Some(true)).into(), Status::Success)
        }),
        None => Box::new(|_, _, _, _, _| Answer::of(Status::Failure, Status::Success)),
    };
    Step { probe, exits: [Exit { label, has_run: false, has_reached }].into() }
}

impl<G: Game> Linker<'_, G> {
    fn instruction(&self, label: Label) -> Instruction {
        self.code.instructions[label as usize]
    }

    /// The type of the condition or command that an instruction calls.
    fn called(&self, label: Label) -> Option<Origin> {
        let Instruction { op: Op::Call { .. }, node, .. } = self.instruction(label) else { return None };
        Some(self.plan.step(node).origin)
    }

    fn kernel(&self, label: Label) -> Option<&Condition> {
        let Op::Test(formula) = self.instruction(label).op else { return None };
        if let Some(Kernel::Bool(condition)) = &self.plan.formulas[formula as usize].kernel {
            Some(condition)
        } else {
            None
        }
    }

    fn calls_from(&self, first: Label) -> Step<G> {
        let next =
            |label: &Label| Some(self.instruction(*label).yes).filter(|next| self.called(*next) == self.called(first));
        let watched = |label: Label| Watched { label, expected: Status::Success, has_reached: false };
        self.step(&std::iter::successors(Some(first), next).take(MAX_CALLS).map(watched).collect::<Vec<_>>())
    }

    /// `first` is where a tick of the tip begins in the code.
    fn watch_list(&self, path: &[Watched], first: Label) -> WatchList<G> {
        let are_alike = |one: &Watched, next: &Watched| {
            self.kernel(one.label).and(self.kernel(next.label)).is_some()
                || self.called(one.label).is_some_and(|origin| self.called(next.label) == Some(origin))
        };
        let mut steps: Vec<Step<G>> = path.chunk_by(are_alike).map(|run| self.step(run)).collect();
        let whole_tick = Watched { label: first, expected: Status::Running, has_reached: false };
        WatchList {
            turn: steps.pop().unwrap_or_else(|| unless(whole_tick, None)),
            watched: Step::join(steps),
            next: None,
        }
    }

    fn after_success(&self, path: &[Watched]) -> Option<Box<(WatchList<G>, u32)>> {
        let Instruction { op: Op::Act { leaf }, yes, .. } = self.instruction(path.last()?.label) else { return None };
        let next: Vec<Watched> = straight_path(self.code, yes).filter(|_| self.leaves[leaf as usize].end.is_none())?;
        Some(Box::new((self.watch_list(&next, yes), self.instruction(next.last()?.label).node)))
    }

    /// `run` is one instruction, or conditions that all have kernels, or calls of one type.
    fn step(&self, run: &[Watched]) -> Step<G> {
        let (Instruction { op, node, .. }, expected) = (self.instruction(run[0].label), run[0].expected);
        let probe: Probe<G> = match (op, self.plan.step(node).origin) {
            // Conditions change nothing, so the code can test them again to find the one that differs.
            (Op::Test(_), _) if self.kernel(run[0].label).is_some() => {
                let each = run
                    .iter()
                    .filter_map(|each| Some(self.kernel(each.label)?.clone().is(each.expected == Status::Success)));
                return unless(run[0], each.reduce(|all, next| all.join(false, next)).map(Condition::without_repeats));
            }
            (Op::Call { .. } | Op::Act { .. }, Origin::Game(leaf)) => {
                let call =
                    |each: &Watched| (self.sites[self.instruction(each.label).node as usize].clone(), each.expected);
                (self.leaves[leaf as usize].probe)(self.plan.clone(), run.iter().map(call).collect())
            }
            (Op::IsDue(word), _) => Box::new(move |_, _, _, state, _| Answer::of(state.is_due(word).into(), expected)),
            (Op::Suspend, _) => Box::new(|_, _, _, _, _| Answer::EXPECTED),
            (Op::Test(_) | Op::Await(_) | Op::Micro(_), _) => {
                let plan: Arc<Plan> = self.plan.clone();
                Box::new(move |_, _, _, state, _| {
                    Answer::of(Machine::new(&plan, state, None).perform(op, node), expected)
                })
            }
            _ => return unless(run[0], None),
        };
        let exit = |each: &Watched| Exit {
            label: each.label,
            has_run: true,
            has_reached: each.has_reached || matches!(op, Op::Act { .. }),
        };
        Step { probe, exits: run.iter().map(exit).collect() }
    }
}
