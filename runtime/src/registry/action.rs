//! The code behind a game's node type, and the state that it keeps while it runs.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use treewright_model::Json;

use super::Game;
use crate::error::Error;
use crate::exec::Context;
use crate::trace::{KeyIndex, Reason};

/// Where a node, or a whole tree, stands after a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It did what it set out to do.
    Success,
    /// It could not.
    Failure,
    /// It needs more ticks.
    Running,
}

impl From<bool> for Status {
    #[inline]
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

/// Fails a node with a reason that designers see in the debugger: `Err("no path".into())`.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure(Cause);

#[derive(Clone, Debug, PartialEq)]
enum Cause {
    Unset(KeyIndex),
    Words(Cow<'static, str>),
}

impl Failure {
    pub(crate) fn unset(key: KeyIndex) -> Self {
        Self(Cause::Unset(key))
    }

    pub(crate) fn into_reason(self) -> Reason {
        match self.0 {
            Cause::Unset(key) => Reason::Unset(key),
            Cause::Words(words) => Reason::Other(words.into()),
        }
    }
}

impl From<&'static str> for Failure {
    fn from(reason: &'static str) -> Self {
        Self(Cause::Words(reason.into()))
    }
}

impl From<String> for Failure {
    fn from(reason: String) -> Self {
        Self(Cause::Words(reason.into()))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        error.to_string().into()
    }
}

/// The code of a node that can take many ticks. `S` is its state, which is `S::default()` at each start.
pub struct Action<G: Game, S = ()> {
    leaf: Leaf<G>,
    end: Option<Hook<G>>,
    state: PhantomData<fn() -> S>,
}

impl<G: Game> Action<G> {
    /// An action that keeps no state. `tick` runs on every tick until it stops returning [`Status::Running`].
    pub fn new(tick: impl Fn(&mut Context<'_, '_, G>) -> Result<Status, Failure> + Send + Sync + 'static) -> Self {
        Self { leaf: Leaf::instant(hook(tick)), end: None, state: PhantomData }
    }
}

impl<G: Game, S: Default + Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Action<G, S> {
    /// An action with state of its own, which is cloned and saved with the instance.
    pub fn with_state(
        tick: impl Fn(&mut Context<'_, '_, G>, &mut S) -> Result<Status, Failure> + Send + Sync + 'static,
    ) -> Self {
        let state: Option<StateType> = (size_of::<S>() > 0).then(StateType::of::<S>);
        Self { leaf: Leaf { state, ..Leaf::instant(stateful_hook(tick)) }, end: None, state: PhantomData }
    }

    /// Runs first, while whatever the action would replace is still running, so it must disturb nothing.
    ///
    /// Success (already there) or failure (no path) ends the action at once and halts nothing.
    /// [`Status::Running`] lets it take over.
    pub fn prepare(
        mut self,
        prepare: impl Fn(&mut Context<'_, '_, G>, &mut S) -> Result<Status, Failure> + Send + Sync + 'static,
    ) -> Self {
        self.leaf.prepare = Some(stateful_hook(prepare));
        self
    }

    /// Runs once, after the branches that the action displaces have been halted and just before its first tick.
    pub fn begin(
        mut self,
        begin: impl Fn(&mut Context<'_, '_, G>, &mut S) -> Result<(), Failure> + Send + Sync + 'static,
    ) -> Self {
        self.leaf.begin = Some(stateful_hook(move |cx, state| begin(cx, state).map(|()| Status::Success)));
        self
    }

    /// Runs if the action is stopped before it finishes. It does not run after a success or failure.
    pub fn halt(mut self, halt: impl Fn(&mut Context<'_, '_, G>, &mut S) + Send + Sync + 'static) -> Self {
        self.leaf.halt = Some(parting_hook(halt));
        self
    }

    /// Runs last, however an action that got past `prepare` ends: the place to let go of what it controls.
    pub fn end(mut self, end: impl Fn(&mut Context<'_, '_, G>, &mut S) + Send + Sync + 'static) -> Self {
        self.end = Some(parting_hook(end));
        self
    }
}

impl<G: Game, S> Action<G, S> {
    /// Folds `end` into the hooks that can end the action, so the engine need not know of it.
    pub(super) fn into_leaf(self) -> Leaf<G> {
        let (leaf, Some(end)) = (self.leaf.clone(), self.end) else { return self.leaf };
        let followed = |first: Hook<G>, is_last: fn(Status) -> bool| -> Hook<G> {
            let end: Hook<G> = end.clone();
            Arc::new(move |cx| {
                let status: Status = first(cx);
                if is_last(status) {
                    end(cx);
                }
                status
            })
        };
        Leaf {
            tick: followed(leaf.tick, |status| status != Status::Running),
            begin: leaf.begin.map(|begin| followed(begin, |status| status == Status::Failure)),
            halt: Some(leaf.halt.map_or_else(|| end.clone(), |halt| followed(halt, |_| true))),
            ..leaf
        }
    }
}

fn parting_hook<G: Game, S: Default + 'static>(
    code: impl Fn(&mut Context<'_, '_, G>, &mut S) + Send + Sync + 'static,
) -> Hook<G> {
    stateful_hook(move |cx, state| {
        code(cx, state);
        Ok(Status::Success)
    })
}

pub(crate) type Hook<G> = Arc<dyn Fn(&mut Context<'_, '_, G>) -> Status + Send + Sync>;

/// A node type's code, with its state's type erased.
pub(crate) struct Leaf<G: Game> {
    pub tick: Hook<G>,
    pub prepare: Option<Hook<G>>,
    pub begin: Option<Hook<G>>,
    pub halt: Option<Hook<G>>,
    pub state: Option<StateType>,
}

impl<G: Game> Leaf<G> {
    pub(super) fn instant(tick: Hook<G>) -> Self {
        Self { tick, prepare: None, begin: None, halt: None, state: None }
    }
}

impl<G: Game> Clone for Leaf<G> {
    fn clone(&self) -> Self {
        let Self { tick, prepare, begin, halt, state } = self;
        Self { tick: tick.clone(), prepare: prepare.clone(), begin: begin.clone(), halt: halt.clone(), state: *state }
    }
}

pub(super) fn hook<G: Game>(
    code: impl Fn(&mut Context<'_, '_, G>) -> Result<Status, Failure> + Send + Sync + 'static,
) -> Hook<G> {
    Arc::new(move |cx| code(cx).unwrap_or_else(|failure| cx.failed(failure)))
}

/// The cell leaves the instance for the length of the call, so that the node can hold it and the context at once.
fn stateful_hook<G: Game, S: Default + 'static>(
    code: impl Fn(&mut Context<'_, '_, G>, &mut S) -> Result<Status, Failure> + Send + Sync + 'static,
) -> Hook<G> {
    hook(move |cx| {
        if size_of::<S>() == 0 {
            return code(cx, &mut S::default());
        }
        let mut cell: Option<Cell> = cx.cell().take();
        let state: Option<&mut S> = cell.as_mut().and_then(|cell| (&mut *cell.0 as &mut dyn Any).downcast_mut());
        let result: Result<Status, Failure> =
            state.map_or_else(|| Err("its state was lost".into()), |state| code(cx, state));
        *cx.cell() = cell;
        result
    })
}

#[derive(Clone, Copy)]
pub(crate) struct StateType {
    pub id: TypeId,
    pub create: fn() -> Cell,
    pub load: fn(&Json) -> Option<Cell>,
}

impl StateType {
    fn of<S: State + Default + DeserializeOwned>() -> Self {
        let create = || Cell(Box::new(S::default()));
        Self { id: TypeId::of::<S>(), create, load: |saved| Some(Cell(Box::new(S::deserialize(saved).ok()?))) }
    }
}

/// Room for one action's state. It is allocated once and used again by each later start.
pub(crate) struct Cell(Box<dyn State>);

impl Cell {
    pub fn reset(&mut self) {
        self.0.reset();
    }

    pub fn save(&self) -> Option<Json> {
        self.0.save()
    }
}

impl Clone for Cell {
    fn clone(&self) -> Self {
        Self(self.0.duplicate())
    }
}

trait State: Any + Send + Sync {
    fn reset(&mut self);
    fn duplicate(&self) -> Box<dyn State>;
    fn save(&self) -> Option<Json>;
}

impl<S: Default + Clone + Serialize + Send + Sync + 'static> State for S {
    fn reset(&mut self) {
        *self = S::default();
    }

    fn duplicate(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }

    fn save(&self) -> Option<Json> {
        serde_json::to_value(self).ok()
    }
}
