//! `ReactiveSequence` and `Priority`, which go through their children from the first on every tick.

use crate::compile::{Assembler, Compile, Exits};
use crate::plan::Plan;
use crate::save::{Found, Persist, Restorer};
use crate::trace::NodeIndex;
use crate::vm::code::Label;
use crate::wake::{Forecast, Sleep};

pub(super) struct Reactive {
    pub continues_on: bool,
}

impl Compile for Reactive {
    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let (mut next, mut decided) = (exits.of(self.continues_on), exits.of(!self.continues_on));
        let unwind: Label = asm.unwind(node, decided);
        for child in asm.plan.children(node).iter().rev() {
            next = asm.visited(*child, Exits::split(self.continues_on, next, decided));
            // An earlier child that decides the matter may find this one running.
            if asm.plan.step(*child).can_run {
                decided = unwind;
            }
        }
        asm.watch_at(node, next);
        next
    }
}

impl Persist for Reactive {
    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        restorer.restore_child(found)
    }
}

impl Sleep for Reactive {
    fn as_watcher(&self, forecast: &mut Forecast<'_>, node: u32, tip: u32) -> Option<()> {
        let plan: &Plan = forecast.plan;
        let is_earlier = |child: &&u32| !plan.outline.contains(NodeIndex(**child), NodeIndex(tip));
        for child in plan.children(node).iter().take_while(is_earlier) {
            forecast.result(*child).filter(|result| *result == self.continues_on)?;
        }
        Some(())
    }

    fn result(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<bool> {
        forecast.result_in_order(node, self.continues_on)
    }
}
