//! `Sequence` and `Selector`, which are nothing but the wiring between their children.

use crate::compile::{Assembler, Compile, Exits};
use crate::save::{Found, Persist, Restorer, Running, RunningNode};
use crate::vm::code::Label;
use crate::wake::{Forecast, Sleep};

pub(super) struct Ordered {
    pub continues_on: bool,
}

impl Compile for Ordered {
    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let (exhausted, decided) = (exits.of(self.continues_on), exits.of(!self.continues_on));
        asm.continues(node, exhausted);
        let children = asm.plan.children(node).iter().rev();
        children.fold(exhausted, |next, child| asm.node(*child, Exits::split(self.continues_on, next, decided)))
    }
}

impl Persist for Ordered {
    fn save(&self, running: Running<'_>, saved: &mut RunningNode) {
        let current: Option<u32> = running.child.or(running.next_child);
        let earlier = running.plan.children(running.node).iter().take_while(|child| Some(**child) != current);
        saved.finished = earlier.map(|child| (running.plan.id(*child).clone(), self.continues_on)).collect();
    }

    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        restorer.restore_or_continue(found)
    }
}

impl Sleep for Ordered {
    fn result(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<bool> {
        forecast.result_in_order(node, self.continues_on)
    }
}
