//! The code behind a game's node type, and the state that it keeps while it runs.

use std::marker::PhantomData;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::action_state::{ActionState, StateType};
use crate::game::Game;
use crate::status::{Failure, Status};
use crate::vm::{Context, Hook, Leaf, erase};

/// The code of a node that can take many ticks. `S` is its state, which is `S::default()` at each start.
///
/// ```
/// # use treewright_runtime::*;
/// # struct Castle;
/// # impl Game for Castle { type World<'w> = Vec<&'static str>; }
/// let knock = Action::<Castle, u32>::with_state(|cx, knocks| {
///     cx.world.push("knock");
///     *knocks += 1;
///     Ok(if *knocks < 2 { Status::Running } else { Status::Success })
/// });
/// let mut registry = Registry::new();
/// registry.node("Knock").action(knock.end(|cx, _| cx.world.push("step back")));
///
/// let library = Library::from_files([("t.tree.json", r#"{ "format": 1, "root": { "type": "Knock" } }"#)]);
/// let (mut visitor, mut world) = (Instance::new(&library.compile(&registry, "t.tree.json")?, 1), Vec::new());
/// while visitor.tick(&mut world, Entity(0), 0.1) == Status::Running {}
/// assert_eq!(world, ["knock", "knock", "step back"]);
/// # Ok::<(), LoadError>(())
/// ```
pub struct Action<G: Game, S = ()> {
    leaf: Leaf<G>,
    state: PhantomData<fn() -> S>,
}

impl<G: Game> Action<G> {
    /// An action that keeps no state. `tick` runs on every tick until it stops returning [`Status::Running`].
    pub fn new(tick: impl Fn(&mut Context<'_, '_, G>) -> Result<Status, Failure> + Send + Sync + 'static) -> Self {
        let tick = Arc::new(tick);
        let shared = tick.clone();
        let hook: Hook<G> = erase(guarded(
            #[inline(always)]
            move |cx: &mut Context<'_, '_, G>| shared(cx),
        ));
        let leaf = Leaf::lasting(guarded(
            #[inline(always)]
            move |cx: &mut Context<'_, '_, G>| tick(cx),
        ));
        Self { leaf: Leaf { tick: Some(hook), ..leaf }, state: PhantomData }
    }
}

impl<G: Game, S: Default + Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Action<G, S> {
    /// An action with state of its own, which is cloned and saved with the instance.
    pub fn with_state(
        tick: impl Fn(&mut Context<'_, '_, G>, &mut S) -> Result<Status, Failure> + Send + Sync + 'static,
    ) -> Self {
        let state: Option<StateType> = (size_of::<S>() > 0).then(StateType::of::<S>);
        let prepare: Option<Hook<G>> = state.map(|_| start_hook(|_, _: &mut S| Ok(Status::Running)));
        let tick = Arc::new(tick);
        let shared = tick.clone();
        let hook: Hook<G> = stateful_hook(
            #[inline(always)]
            move |cx: &mut Context<'_, '_, G>, state: &mut S| shared(cx, state),
        );
        let leaf = Leaf::lasting(with_its_state(
            #[inline(always)]
            move |cx: &mut Context<'_, '_, G>, state: &mut S| tick(cx, state),
        ));
        Self { leaf: Leaf { tick: Some(hook), state, prepare, ..leaf }, state: PhantomData }
    }

    /// Runs first, while whatever the action would replace is still running, so it must disturb nothing.
    ///
    /// Success (already there) or failure (no path) ends the action at once and halts nothing.
    /// [`Status::Running`] lets it take over.
    pub fn prepare(
        mut self,
        prepare: impl Fn(&mut Context<'_, '_, G>, &mut S) -> Result<Status, Failure> + Send + Sync + 'static,
    ) -> Self {
        self.leaf.prepare = Some(if size_of::<S>() == 0 { stateful_hook(prepare) } else { start_hook(prepare) });
        self
    }

    /// Runs once, after the branches that the action displaces have been halted and just before its first tick.
    ///
    /// A decorator or composite displaces them itself only if it has this hook.
    pub fn begin(
        mut self,
        begin: impl Fn(&mut Context<'_, '_, G>, &mut S) -> Result<(), Failure> + Send + Sync + 'static,
    ) -> Self {
        self.leaf.begin = Some(stateful_hook(move |cx, state| begin(cx, state).map(|()| Status::Success)));
        self
    }

    /// Runs if the action is stopped before it finishes. It does not run after a success or failure.
    pub fn halt(mut self, halt: impl Fn(&mut Context<'_, '_, G>, &mut S) + Send + Sync + 'static) -> Self {
        self.leaf.halt = Some(infallible_hook(halt));
        self
    }

    /// Runs last, however an action that got past `prepare` ends: the place to let go of what it controls.
    pub fn end(mut self, end: impl Fn(&mut Context<'_, '_, G>, &mut S) + Send + Sync + 'static) -> Self {
        self.leaf.end = Some(infallible_hook(end));
        self
    }
}

impl<G: Game, S> Action<G, S> {
    /// Promises that the tick only waits until the game wakes the agent, which may then sleep. For a leaf only.
    #[doc(hidden)]
    pub fn latent(mut self) -> Self {
        self.leaf.is_latent = true;
        self
    }

    /// Folds `end` into the hooks that can end the action. A decorator's or composite's children are halted before it.
    pub(super) fn into_leaf(self) -> Leaf<G> {
        let (leaf, Some(end)) = (self.leaf.clone(), self.leaf.end.clone()) else { return self.leaf };
        let followed = |first: Hook<G>, is_last: fn(Status) -> bool| -> Hook<G> {
            let end: Hook<G> = end.clone();
            erase(move |cx| {
                let status: Status = first(cx);
                if is_last(status) && cx.close_branch() {
                    end(cx);
                }
                status
            })
        };
        Leaf {
            tick: leaf.tick.map(|tick| followed(tick, |status| status != Status::Running)),
            begin: leaf.begin.map(|begin| followed(begin, |status| status == Status::Failure)),
            halt: Some(leaf.halt.map_or_else(|| end.clone(), |halt| followed(halt, |_| true))),
            ..leaf
        }
    }
}

/// Makes a fresh state and prepares it apart from its cell, which the action that it would displace may still be using.
/// The state's `Default` and `Drop` are the game's code and may panic, so all of it runs as a hook.
fn start_hook<G: Game, S: Default + Clone + Serialize + Send + Sync + 'static>(
    prepare: impl Fn(&mut Context<'_, '_, G>, &mut S) -> Result<Status, Failure> + Send + Sync + 'static,
) -> Hook<G> {
    erase(guarded(move |cx| {
        let mut state = S::default();
        let status: Status = prepare(cx, &mut state)?;
        if status == Status::Running {
            cx.free_cell();
            ActionState::store(cx.cell(), state);
        }
        Ok(status)
    }))
}

fn infallible_hook<G: Game, S: Default + 'static>(
    code: impl Fn(&mut Context<'_, '_, G>, &mut S) + Send + Sync + 'static,
) -> Hook<G> {
    stateful_hook(move |cx, state| {
        code(cx, state);
        Ok(Status::Success)
    })
}

fn stateful_hook<G: Game, S: Default + 'static>(
    code: impl Fn(&mut Context<'_, '_, G>, &mut S) -> Result<Status, Failure> + Send + Sync + 'static,
) -> Hook<G> {
    erase(with_its_state(code))
}

fn guarded<G: Game>(
    code: impl Fn(&mut Context<'_, '_, G>) -> Result<Status, Failure> + Send + Sync + 'static,
) -> impl Fn(&mut Context<'_, '_, G>) -> Status + Send + Sync + 'static {
    #[inline(always)]
    move |cx| {
        cx.run_hook(
            #[inline(always)]
            |cx| code(cx),
        )
    }
}

/// The state leaves the instance for the length of the call, so that the node can hold it and the context at once.
fn with_its_state<G: Game, S: Default + 'static>(
    code: impl Fn(&mut Context<'_, '_, G>, &mut S) -> Result<Status, Failure> + Send + Sync + 'static,
) -> impl Fn(&mut Context<'_, '_, G>) -> Status + Send + Sync + 'static {
    #[inline(always)]
    move |cx| {
        if size_of::<S>() == 0 {
            return cx.run_hook(|cx| code(cx, &mut S::default()));
        }
        let mut taken = cx.cell().take();
        let status = cx.run_hook(|cx| {
            let state = taken.as_mut().and_then(|state| state.downcast_mut()).ok_or("its state was lost")?;
            code(cx, state)
        });
        *cx.cell() = taken;
        status
    }
}
