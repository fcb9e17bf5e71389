//! What a game's node sees while it runs.

use treewright_model::clock::clock_seconds;
use treewright_model::{Entity, Value};

use super::tracer::{MaybeTracer, Trace};
use crate::program::code::{Code, NO_NODE};
use crate::program::{Binding, Compiled, Plan};
use crate::registry::{Cell, Failure, Game, Input, Leaf, Output, Status, Typed};
use crate::state::{State, Strand};
use crate::trace::{KeyIndex, NodeIndex, TraceEvent};

const UNUSABLE: &str = "it cannot use this kind of value";

/// The world, the agent, and the parameters of the node that is being run.
pub struct Context<'t, 'w, G: Game> {
    /// What the game passed to this tick.
    pub world: &'t mut G::World<'w>,
    /// The agent whose tree this is.
    pub agent: Entity,
    pub(crate) state: &'t mut State,
    pub(super) plan: &'t Plan,
    pub(super) leaves: &'t [Leaf<G>],
    pub(super) code: &'t Code,
    pub(super) tracer: MaybeTracer<'t>,
    /// The tip that was running and that this tick has yet to reach.
    pub(super) pending: Strand,
    /// The game's node that is being called, and its first binding.
    pub(super) node: u32,
    pub(super) args: u32,
    /// The game's decorator or composite that is having its tick. No other hook may run children.
    pub(super) branch: u32,
    /// In clock units.
    elapsed: u64,
}

impl<'t, 'w, G: Game> Context<'t, 'w, G> {
    #[inline]
    pub(crate) fn new(
        program: &'t Compiled<G>,
        state: &'t mut State,
        (world, agent): (&'t mut G::World<'w>, Entity),
        elapsed: u64,
        tracer: Option<&'t mut dyn Trace>,
    ) -> Self {
        let code: &Code = if tracer.is_some() { program.traced() } else { &program.untraced };
        let (plan, leaves, tracer) = (&program.plan, &*program.leaves, MaybeTracer(tracer));
        Self {
            world,
            agent,
            state,
            plan,
            leaves,
            code,
            tracer,
            pending: Strand::IDLE,
            node: NO_NODE,
            args: 0,
            branch: NO_NODE,
            elapsed,
        }
    }

    /// A parameter's current value: its literal, or what its key holds now.
    ///
    /// The error, which `?` turns into the node's failure, says that there is none.
    /// A required input always has one when the node starts.
    #[inline]
    pub fn get<T: Typed>(&self, input: Input<T>) -> Result<T, Failure> {
        let at: u32 = self.args + input.position;
        T::from_value(self.argument(at)?).ok_or_else(|| self.unusable_argument(at))
    }

    /// Writes the key that an output names, if the designer named one. Fails if the value does not fit the key.
    pub fn set<T: Typed>(&mut self, output: Output<T>, value: T) -> Result<(), Failure> {
        self.write_output(self.node, self.args + output.input().position, Some(value.into_value()))
    }

    /// Unsets the key that an output names.
    pub fn clear<T>(&mut self, output: Output<T>) {
        if let Some(key) = self.output_key(self.args + output.input().position) {
            self.write(self.node, key, None);
        }
    }

    /// The seconds since the previous tick.
    #[inline]
    pub fn dt(&self) -> f64 {
        clock_seconds(self.elapsed)
    }

    /// The seconds that the instance has run for.
    pub fn seconds(&self) -> f64 {
        clock_seconds(self.state.now)
    }

    /// A number from 0 up to, but not including, 1. It comes from the instance's seed, and so survives a save.
    pub fn random(&mut self) -> f64 {
        self.state.random.fraction()
    }

    /// The node that is being run.
    pub fn node(&self) -> NodeIndex {
        NodeIndex(self.node)
    }

    #[inline]
    pub(super) fn argument(&self, at: u32) -> Result<&Value, Failure> {
        let binding: Option<&Binding> = self.plan.bindings.get(at as usize);
        binding.and_then(|binding| self.state.read(binding)).ok_or_else(|| no_value(binding))
    }

    /// For a value of the wrong type, which only an `any` key can hold, or one outside the range of the game's type.
    #[cold]
    pub(super) fn unusable_argument(&self, at: u32) -> Failure {
        match &self.plan.bindings[at as usize] {
            Binding { key: Some(key), .. } => self.unusable_keys([*key]),
            Binding { literal: Some(value), .. } if self.tracer.is_on() => {
                format!("it cannot use {}", value.to_json()).into()
            }
            _ => UNUSABLE.into(),
        }
    }

    /// The words are put together only for an observer, so that failing does not allocate.
    #[cold]
    pub(super) fn unusable_keys(&self, keys: impl IntoIterator<Item = KeyIndex>) -> Failure {
        if !self.tracer.is_on() {
            return UNUSABLE.into();
        }
        let held = |key: KeyIndex| {
            Some(format!("{} is {}", self.plan.outline.key(key).name, self.state.value(key)?.to_json()))
        };
        format!("{UNUSABLE}: {}", keys.into_iter().filter_map(held).collect::<Vec<String>>().join(", ")).into()
    }

    pub(super) fn output_key(&self, at: u32) -> Option<KeyIndex> {
        self.plan.bindings.get(at as usize)?.key
    }

    pub(super) fn write_output(&mut self, node: u32, at: u32, value: Option<Value>) -> Result<(), Failure> {
        let Some(key) = self.output_key(at) else { return Ok(()) };
        let slot = self.plan.outline.key(key);
        let misfit = || format!("'{}' can only hold {}", slot.name, slot.declaration.value_type.in_words());
        let admitted = value.map(|value| slot.declaration.value_type.admit(value).ok_or_else(misfit)).transpose()?;
        self.write(node, key, admitted);
        Ok(())
    }

    pub(super) fn write(&mut self, node: u32, key: KeyIndex, value: Option<Value>) {
        if self.state.write(key, value) {
            self.tracer.record(|| TraceEvent::Write {
                node: Some(NodeIndex(node)),
                key,
                value: self.state.value(key).cloned(),
            });
        }
    }

    #[cold]
    pub(crate) fn failed(&mut self, failure: Failure) -> Status {
        self.tracer.explain(|| failure.into_reason()).into()
    }

    pub(crate) fn cell(&mut self) -> &mut Option<Cell> {
        self.state.cell(self.plan, self.node)
    }
}

/// For stubs, which learn their parameters from a catalog.
#[doc(hidden)]
impl<G: Game> Context<'_, '_, G> {
    /// In clock units.
    pub fn clock(&self) -> u64 {
        self.state.now
    }

    pub fn get_by_position(&self, position: usize) -> Option<&Value> {
        self.state.read(self.plan.bindings_of(self.node).get(position)?)
    }

    pub fn set_by_position(&mut self, position: usize, value: Option<Value>) -> Result<(), Failure> {
        let at: u32 = self.plan.step(self.node).args.clone().nth(position).ok_or("it has no such output")?;
        self.write_output(self.node, at, value)
    }
}

#[cold]
fn no_value(binding: Option<&Binding>) -> Failure {
    binding.and_then(|binding| binding.key).map_or_else(|| "a parameter was not given".into(), Failure::unset)
}
