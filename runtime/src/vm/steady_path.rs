//! Finds, for each tip, the instructions that a tick runs while nothing changes, each with the result that it expects.

use super::code::{Code, Instruction, Label, MicroOp, Op};
use crate::state::Strand;
use crate::status::Status;

/// The most instructions that are looked at for one tip. Past it the tip has no list, and its ticks run the code.
const MAX_SEARCH: usize = 256;
const MAX_STRAIGHT: usize = 8;
/// The lists of one program hold at most about this many steps for each node, and this many more. A list has its own copy
/// of a condition, so each comparison in that counts as a step.
const STEPS_PER_NODE: usize = 2;
const SPARE_STEPS: usize = 16_384;

#[derive(Clone, Copy)]
pub(crate) struct Watched {
    pub label: Label,
    pub expected: Status,
    /// The tick has arrived at the tip by then.
    pub has_reached: bool,
}

/// One list for each node. That of a node which cannot be a tip, or whose ticks follow no fixed way, is empty.
pub(crate) fn steady_paths(
    code: &Code,
    can_run: impl Fn(u32) -> bool,
    steps_in: impl Fn(Label) -> usize,
) -> impl Iterator<Item = Vec<Watched>> {
    let mut room: usize = code.entries.len() * STEPS_PER_NODE + SPARE_STEPS;
    code.entries.iter().zip(0..).map(move |(entry, tip)| {
        let mut search = Search { code, tip, list: Vec::new(), budget: MAX_SEARCH };
        if room > 0 && can_run(tip) && search.follow(entry.first, false).is_some() {
            room = room.saturating_sub(search.list.iter().map(|each| steps_in(each.label)).sum());
            search.list.reverse();
        }
        search.list
    })
}

/// The calls from `label` on, if they are only a few commands or conditions and then an action with nothing to prepare.
pub(crate) fn straight_path(code: &Code, mut label: Label) -> Option<Vec<Watched>> {
    let mut path: Vec<Watched> = Vec::new();
    while path.len() < MAX_STRAIGHT {
        let Instruction { op, yes, .. } = code.instructions[label as usize];
        let expected: Status = match op {
            Op::Call { .. } => Status::Success,
            Op::Act { .. } => Status::Running,
            _ => return None,
        };
        path.push(Watched { label, expected, has_reached: true });
        if expected == Status::Running {
            return Some(path);
        }
        label = yes;
    }
    None
}

struct Search<'a> {
    code: &'a Code,
    tip: u32,
    /// Last step first.
    list: Vec<Watched>,
    budget: usize,
}

impl Search<'_> {
    /// Adds the steps of a way from `label` on that halts nothing and leaves the tip running, if there is one.
    fn follow(&mut self, label: Label, has_reached: bool) -> Option<()> {
        self.budget = self.budget.checked_sub(1)?;
        let Instruction { op, node, yes, no } = self.code.instructions[label as usize];
        let holds_tip = |first: u32, span: u32| !has_reached && Strand(self.tip).lies_in(first, span);
        let mut step = Watched { label, expected: Status::Running, has_reached };
        match op {
            Op::Visit { span } if holds_tip(node, span) => {
                return self.follow(self.code.way_to(self.tip, node, span), false);
            }
            Op::Unwind { span } if holds_tip(node, span) => return None,
            Op::Visit { .. } | Op::Unwind { .. } => return self.follow(yes, has_reached),
            Op::Reach => return self.follow(yes, true),
            Op::Act { .. } if node == self.tip => {}
            Op::Suspend | Op::Await(_) | Op::Fork(_) if node == self.tip && has_reached => {}
            Op::Micro(MicroOp::Do(_)) => step.expected = self.follow(yes, has_reached).map(|()| Status::Success)?,
            Op::Call { .. } | Op::Test(_) | Op::IsDue(_) | Op::Micro(MicroOp::Ask(_)) => {
                let unwinds = matches!(op, Op::Call { unwinds, .. } if holds_tip(unwinds.first, unwinds.span));
                // "No" passes over an earlier branch, so it is the shorter way and the usual one.
                step.expected = if !unwinds && self.follow(no, has_reached).is_some() {
                    Status::Failure
                } else {
                    self.follow(yes, has_reached).map(|()| Status::Success)?
                };
            }
            _ => return None,
        }
        self.list.push(step);
        Some(())
    }
}
