//! Gives each declared type the code that calls the game.

use std::sync::Arc;

use treewright_model::Kind;
use treewright_model::clock::clock_units;
use treewright_runtime::{Action, Context, Declaration, Failure, Registry, Status};

use crate::call::{HostGame, Site, call_game};
use crate::handles::Ticket;
use crate::node_type::{Declared, Hook, Hooks};
use crate::runs::{Answer, NEVER, RunState, Words};

type Cx<'t, 'w> = Context<'t, 'w, HostGame>;
type Outcome = Result<Status, Failure>;

pub(crate) fn register(registry: &mut Registry<HostGame>, declared: &Arc<Declared>) {
    let (node, own, kind) = (registry.described(&declared.name, &declared.spec), declared.clone(), declared.spec.kind);
    match kind {
        Kind::Condition => node.condition(move |cx| answer_at_once(cx, &own)),
        Kind::Command => node.command(move |cx| answer_at_once(cx, &own)?.then_some(()).ok_or("it failed".into())),
        _ if declared.hooks == Hooks::TICK => {
            add(node, kind, Action::new(move |cx| call_unticketed(cx, &own, Hook::Tick, &mut Words::default())));
        }
        _ if declared.hooks == Hooks::TICK | Hooks::STATE => {
            add(node, kind, Action::with_state(move |cx, words| call_unticketed(cx, &own, Hook::Tick, words)));
        }
        _ => add(node, kind, ticketed(declared)),
    }
}

fn add<S>(node: Declaration<'_, HostGame>, kind: Kind, action: Action<HostGame, S>) {
    match kind {
        Kind::Decorator => node.decorator(action),
        Kind::Composite => node.composite(action),
        _ => node.action(action),
    }
}

#[inline(always)]
fn call_unticketed(cx: &mut Cx<'_, '_>, declared: &Declared, hook: Hook, words: &mut Words) -> Outcome {
    call_game(Site::InTree(cx), declared, hook, Ticket::NONE, words)
}

#[inline(always)]
fn answer_at_once(cx: &mut Cx<'_, '_>, declared: &Declared) -> Result<bool, Failure> {
    match call_unticketed(cx, declared, Hook::Run, &mut Words::default())? {
        Status::Running => Err("its code says that it is running, but only an action can take time".into()),
        status => Ok(status == Status::Success),
    }
}

fn ticketed(declared: &Arc<Declared>) -> Action<HostGame, RunState> {
    let [for_tick, for_prepare, for_begin, for_halt, for_end] = std::array::from_fn(|_| declared.clone());
    let mut action = Action::with_state(move |cx, run| tick(cx, &for_tick, run))
        .prepare(move |cx, run| prepare(cx, &for_prepare, run))
        .end(move |cx, run| {
            let _ = call_if_wanted(cx, &for_end, Hook::End, run);
            cx.world.shared.runs.borrow_mut().close(run.ticket);
        });
    if declared.hooks.has(Hook::Begin) {
        // The first tick follows at once, and gives the result.
        action = action.begin(move |cx, run| {
            let status: Status = call_if_wanted(cx, &for_begin, Hook::Begin, run)?;
            cx.world.shared.runs.borrow_mut().finish(run.ticket, status, None);
            Ok(())
        });
    }
    if declared.hooks.has(Hook::Halt) {
        action = action.halt(move |cx, run| drop(call_if_wanted(cx, &for_halt, Hook::Halt, run)));
    }
    if declared.hooks.has(Hook::Tick) { action } else { action.latent() }
}

fn call_if_wanted(cx: &mut Cx<'_, '_>, declared: &Declared, hook: Hook, run: &mut RunState) -> Outcome {
    if !declared.hooks.has(hook) {
        return Ok(Status::Running);
    }
    call_game(Site::InTree(cx), declared, hook, run.ticket, &mut run.words)
}

fn prepare(cx: &mut Cx<'_, '_>, declared: &Declared, run: &mut RunState) -> Outcome {
    run.ticket = cx.world.shared.runs.borrow_mut().open(cx.world.agent, declared.id);
    let outcome: Outcome = call_and_take_answer(cx, declared, Hook::Prepare, run);
    if outcome != Ok(Status::Running) {
        cx.world.shared.runs.borrow_mut().close(run.ticket);
    }
    outcome
}

#[inline]
fn tick(cx: &mut Cx<'_, '_>, declared: &Declared, run: &mut RunState) -> Outcome {
    match take_answer(cx, run.ticket)? {
        Status::Running if declared.hooks.has(Hook::Tick) => call_and_take_answer(cx, declared, Hook::Tick, run),
        Status::Running => tick_if_due(cx, declared, run),
        status => Ok(status),
    }
}

/// A latent action gets only the ticks that it has asked for.
fn tick_if_due(cx: &mut Cx<'_, '_>, declared: &Declared, run: &mut RunState) -> Outcome {
    let runs = &cx.world.shared.runs;
    if runs.borrow().next_tick(run.ticket) <= clock_units(cx.seconds()) {
        runs.borrow_mut().set_next_tick(run.ticket, NEVER);
        let returned: Status = call_game(Site::InTree(cx), declared, Hook::Tick, run.ticket, &mut run.words)?;
        let status: Status = answer_or(cx, run.ticket, returned)?;
        if status != Status::Running {
            return Ok(status);
        }
    }
    cx.world.next_tick = cx.world.next_tick.min(runs.borrow().next_tick(run.ticket));
    Ok(Status::Running)
}

fn call_and_take_answer(cx: &mut Cx<'_, '_>, declared: &Declared, hook: Hook, run: &mut RunState) -> Outcome {
    let returned: Status = call_if_wanted(cx, declared, hook, run)?;
    answer_or(cx, run.ticket, returned)
}

/// A hook may use its own ticket, which counts at once.
#[inline]
fn answer_or(cx: &mut Cx<'_, '_>, ticket: Ticket, returned: Status) -> Outcome {
    let answered: Status = take_answer(cx, ticket)?;
    Ok(if answered == Status::Running { returned } else { answered })
}

/// Writes the outputs that the game has given by ticket, and gives its result.
#[inline]
fn take_answer(cx: &mut Cx<'_, '_>, ticket: Ticket) -> Outcome {
    let answer: Option<Answer> = cx.world.shared.runs.borrow_mut().take_answer(ticket);
    let Some(Answer { outputs, succeeded, reason }) = answer else { return Ok(Status::Running) };
    for (position, value) in outputs {
        cx.set_by_position(position, value)?;
    }
    reason.map_or(Ok(succeeded.map_or(Status::Running, Status::from)), |reason| Err(reason.into()))
}
