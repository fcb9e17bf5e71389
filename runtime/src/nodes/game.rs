//! The game's own nodes, of every kind.

use treewright_model::Kind;

use crate::compile::{Assembler, Below, Compile, Exits, Needs};
use crate::outline::Outline;
use crate::plan::{LeafInfo, Origin};
use crate::save::{Found, Persist, Restorer, RunningNode, SavedState};
use crate::status::Failure;
use crate::trace::{NodeIndex, TraceEvent};
use crate::vm::Machine;
use crate::vm::code::{Branch, Instruction, Label, Op};
use crate::wake::{Forecast, Sleep};

pub(super) struct GameNode;

fn require_inputs(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    let mut required = vm.plan.step(node).args.clone().filter(|at| vm.plan.bindings[*at as usize].required);
    let is_set = |at: u32| vm.output_key(at).is_none_or(|key| vm.plan.slot(key).is_set(&vm.state.words));
    required.try_for_each(|at| if is_set(at) { Ok(()) } else { vm.arguments().get(at).map(drop) })
}

fn trace_call(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    let params = vm.plan.outline.node_type(NodeIndex(node)).params.iter().zip(vm.plan.bindings_of(node));
    let inputs = params.filter(|((_, spec), _)| !spec.output);
    let inputs = inputs
        .filter_map(|((name, _), binding)| Some((name.as_str().into(), vm.state.read(vm.plan, binding)?.into_owned())));
    vm.tracer.record(|| TraceEvent::Call { node: NodeIndex(node), inputs: inputs.collect() });
    Ok(())
}

fn trace_begin(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    vm.tracer.record(|| TraceEvent::Begin { node: NodeIndex(node) });
    Ok(())
}

/// A failed condition that leads to an `Unwind` does the unwinding itself, which saves an instruction.
fn call(asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
    let (unwinds, failure) = match asm.code.instructions[exits.failure as usize] {
        Instruction { op: Op::Unwind { span }, node: first, yes: after, .. } => (Branch { first, span }, after),
        _ => (Branch::default(), exits.failure),
    };
    let label: Label =
        asm.push(Op::Call { number: asm.code.calls.len() as u32, unwinds }, node, exits.success, failure);
    asm.code.calls.push(label);
    label
}

impl Compile for GameNode {
    fn needs(&self, outline: &Outline, node: NodeIndex) -> Needs {
        let kind: Kind = outline.node_type(node).kind;
        let waits = !matches!(kind, Kind::Condition | Kind::Command);
        Needs { waits, forks: !kind.is_leaf(), below: Below::Afresh, ..Needs::default() }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let Origin::Game(leaf) = asm.plan.step(node).origin else { unreachable!("a built-in has its own rules") };
        let LeafInfo { has_prepare, has_begin, .. } = asm.plan.leaves[leaf as usize];
        let node_type = asm.plan.outline.node_type(NodeIndex(node));
        let mut next: Label = match node_type.kind {
            Kind::Composite | Kind::Decorator => asm.fork(node, |strands, node| strands.call_game(node), exits),
            Kind::Condition | Kind::Command => call(asm, node, exits),
            Kind::Action => {
                let act: Label = asm.push(Op::Act { leaf }, node, exits.success, exits.failure);
                asm.watch_at(node, act);
                act
            }
        };
        if has_begin {
            next = asm.push(Op::Begin { leaf }, node, next, exits.failure);
        }
        if node_type.kind == Kind::Action {
            next = asm.trace(trace_begin, node, next);
        }
        // `Act` displaces by itself, which is too late only if something comes before it.
        let displaces: bool = match node_type.kind {
            Kind::Action => has_begin || asm.traced,
            Kind::Composite | Kind::Decorator => has_begin,
            Kind::Command => node_type.takes_over,
            Kind::Condition => false,
        };
        if displaces {
            next = asm.then(Op::Displace, node, next);
        }
        if has_prepare {
            next = asm.push(Op::Prepare { leaf, unsettled: next }, node, exits.success, exits.failure);
        }
        if matches!(node_type.kind, Kind::Command | Kind::Action) {
            next = asm.trace(trace_call, node, next);
        }
        let needs_keys = asm.plan.bindings_of(node).iter().any(|binding| binding.required && binding.key.is_some());
        if needs_keys { asm.attempt(require_inputs, node, next, exits.failure) } else { next }
    }
}

impl Persist for GameNode {
    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        let Found { node, saved, .. } = found;
        let saved: &RunningNode = saved.filter(|saved| restorer.plan.step(node).can_run && !saved.has_clean_up)?;
        let state = match (restorer.plan.state_type(node), &saved.state) {
            (None, None) | (Some(_), Some(SavedState::Moved)) => None,
            (Some(state_type), Some(SavedState::Encoded(bytes))) => Some((state_type.decode)(bytes)?),
            (Some(state_type), Some(SavedState::Json(text))) => Some((state_type.from_json)(text)?),
            (None, Some(_)) | (Some(_), None | Some(SavedState::Unwritable)) => return None,
        };
        if state.is_some() {
            *restorer.state.cell(restorer.plan, node) = state;
        }
        restorer.restore_strands(node, saved);
        Some(node)
    }

    fn reenter(&self, _: &mut Restorer<'_>, _: Found<'_>) -> bool {
        false
    }
}

impl Sleep for GameNode {
    fn as_tip(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<()> {
        let Origin::Game(leaf) = forecast.plan.step(node).origin else { return None };
        forecast.plan.leaves[leaf as usize].is_latent.then_some(())
    }
}
