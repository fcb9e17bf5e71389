//! The game that a proof runs against. Each of its leaves asks the tick what to do.

use std::cell::RefCell;

use treewright_model::{Diagnostic, Kind};
use treewright_runtime::outline::Outline;
use treewright_runtime::steering::{RawState, Steering, Turn};
use treewright_runtime::{
    Action, Context, Failure, Game, NodeIndex, Observer, Program, Registry, Status, TraceEvent, Value,
};

use crate::compiled_tree::is_stubbed;

/// What decides and hears all that happens in a tick.
pub trait Director: Steering + Observer {
    /// The result of one of the game's leaves, and the outputs that it writes, by position.
    fn leaf(&mut self, node: NodeIndex, is_starting: bool, state: &RawState<'_>) -> (Status, Vec<(usize, Value)>);
}

/// The engine holds its world, its observer and its steering at once, and they are all one director.
#[derive(Clone, Copy)]
pub struct Shared<'a>(pub &'a RefCell<dyn Director + 'a>);

impl Observer for Shared<'_> {
    fn record(&mut self, event: TraceEvent) {
        self.0.borrow_mut().record(event);
    }
}

impl Steering for Shared<'_> {
    fn steer(&mut self, node: NodeIndex, turn: Turn, state: &mut RawState<'_>) {
        self.0.borrow_mut().steer(node, turn, state);
    }
}

pub struct FreeGame;

impl Game for FreeGame {
    type World<'w> = Shared<'w>;
}

/// Its nodes and keys have the numbers that they have in `outline`.
pub fn compile(outline: &Outline) -> Result<Program<FreeGame>, Vec<Diagnostic>> {
    let mut registry: Registry<FreeGame> = Registry::new();
    for (name, spec) in outline.sources().catalog.nodes.iter().filter(|(_, spec)| is_stubbed(spec)) {
        let declaration = registry.described(name, spec);
        match spec.kind {
            Kind::Condition => declaration.condition(|cx| Ok(call(cx, true)? == Status::Success)),
            Kind::Command => declaration.command(|cx| match call(cx, true)? {
                Status::Success => Ok(()),
                _ => Err("the game says so".into()),
            }),
            _ => declaration.action(Action::new(|cx| call(cx, false)).prepare(|cx, ()| call(cx, true))),
        }
    }
    Program::from_sources(outline.sources(), &registry, outline.path())
}

fn call(cx: &mut Context<'_, '_, FreeGame>, is_starting: bool) -> Result<Status, Failure> {
    let (Shared(director), node) = (*cx.world, cx.node());
    let (status, outputs) = director.borrow_mut().leaf(node, is_starting, &cx.raw_state());
    for (position, value) in outputs {
        cx.set_by_position(position, Some(value))?;
    }
    Ok(status)
}
