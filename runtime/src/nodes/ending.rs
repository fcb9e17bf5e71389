//! `Finally` and `End`.

use crate::compile::{Assembler, Below, Compile, Exits, Needs};
use crate::outline::Outline;
use crate::plan::Plan;
use crate::save::{Found, Persist, Restorer, Running, RunningNode};
use crate::status::{Failure, Status};
use crate::trace::NodeIndex;
use crate::vm::Machine;
use crate::vm::code::{HaltHook, Label, Op, Strands};
use crate::wake::{Forecast, Sleep};

const BODY: u32 = 0;
const CLEAN_UP: u32 = 1;

const RESULT: u32 = 0;
const OUTCOME: u32 = 1;

pub(super) struct Finally;

fn clean_up(strands: &mut dyn Strands<'_>, node: u32) {
    if let Some(clean_up) = strands.machine().plan.child_at(node, CLEAN_UP) {
        strands.run_aside(clean_up);
    }
}

fn tick(strands: &mut dyn Strands<'_>, node: u32) -> Status {
    let plan: &Plan = strands.machine().plan;
    let body: Option<u32> = plan.child_at(node, BODY);
    let status = body.map_or(Status::Success, |body| strands.tick_strand(plan.step(node).strand(0), body).status());
    if status != Status::Running {
        clean_up(strands, node);
    }
    status
}

impl Compile for Finally {
    fn needs(&self, _: &Outline, _: NodeIndex) -> Needs {
        Needs { forks: true, below: Below::Afresh, ..Needs::default() }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        asm.on_halt(node, HaltHook::AfterChildren(clean_up));
        let start: Label = asm.fork(node, tick, exits);
        let take_over = asm.then(Op::Displace, node, start);
        asm.activity(node, take_over)
    }
}

impl Persist for Finally {
    fn save(&self, _: Running<'_>, saved: &mut RunningNode) {
        saved.has_clean_up = true;
    }

    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        found.saved.filter(|saved| saved.has_clean_up)?;
        restorer.restore_one_strand(found.node, restorer.plan.child_at(found.node, BODY));
        Some(found.node)
    }

    fn reenter(&self, _: &mut Restorer<'_>, _: Found<'_>) -> bool {
        false
    }
}

impl Sleep for Finally {
    fn as_tip(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<()> {
        forecast.child_strand(node, 0)
    }
}

pub(super) struct End;

fn succeeds(plan: &Plan, node: u32) -> bool {
    plan.choice(node, RESULT) == Some("success")
}

fn name_outcome(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    if let Some(outcome) = vm.plan.choice(node, OUTCOME).filter(|outcome| !outcome.is_empty()) {
        vm.state.cold().outcome = Some(outcome.into());
    }
    vm.tracer.end(NodeIndex(node), succeeds(vm.plan, node));
    Ok(())
}

impl Compile for End {
    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, _: Exits) -> Label {
        let end: Label = asm.then(Op::End(succeeds(asm.plan, node)), node, 0);
        asm.perform(name_outcome, node, end)
    }
}

impl Persist for End {
    fn restore(&self, _: &mut Restorer<'_>, _: Found<'_>) -> Option<u32> {
        None
    }
}

impl Sleep for End {}
