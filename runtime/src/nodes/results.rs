//! Nodes that give a fixed result, or change their child's. They compile to no instruction.

use crate::compile::{Assembler, Compile, Exits};
use crate::save::{Found, Persist, Restorer};
use crate::vm::code::Label;
use crate::wake::{Forecast, Sleep};

/// `Succeed` and `Fail`.
pub(super) struct Constant(pub bool);

impl Compile for Constant {
    fn assemble(&self, _: &mut Assembler<'_>, _: u32, exits: Exits) -> Label {
        exits.of(self.0)
    }
}

impl Persist for Constant {
    fn restore(&self, _: &mut Restorer<'_>, _: Found<'_>) -> Option<u32> {
        None
    }
}

impl Sleep for Constant {
    fn result(&self, _: &mut Forecast<'_>, _: u32) -> Option<bool> {
        Some(self.0)
    }
}

/// `Inverter`, `AlwaysSucceed` and `AlwaysFail`.
pub(super) struct Remap {
    pub on_success: bool,
    pub on_failure: bool,
}

impl Compile for Remap {
    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        asm.only_child(node, Exits { success: exits.of(self.on_success), failure: exits.of(self.on_failure) })
    }
}

impl Persist for Remap {
    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        restorer.restore_or_continue(found)
    }
}

impl Sleep for Remap {
    fn result(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<bool> {
        Some(if forecast.result(forecast.plan.children(node)[0])? { self.on_success } else { self.on_failure })
    }
}
