//! What a game's node sees while it runs.

use treewright_model::clock::clock_seconds;
use treewright_model::{Entity, Value};

use super::tracer::{MaybeTracer, Trace};
use crate::action_state::ActionState;
use crate::game::Game;
use crate::panics::DeferredPanic;
use crate::param::{Input, Output};
use crate::program::code::{Code, NO_NODE};
use crate::program::{Binding, Compiled, Plan};
use crate::registry::Leaf;
use crate::state::{State, Strand};
use crate::status::{Failure, Status};
use crate::trace::{KeyIndex, NodeIndex, TraceEvent};
use crate::typed::{FromValue, IntoValue};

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
    /// What a hook panicked with. Whoever made the context resumes it.
    pub(crate) panic: DeferredPanic,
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
            panic: DeferredPanic::default(),
        }
    }

    /// A parameter's current value: its literal, or what its key holds now.
    ///
    /// The error, which `?` turns into the node's failure, says that there is none.
    /// A required input always has one when the node starts.
    #[inline]
    pub fn get<T: FromValue>(&self, input: Input<T>) -> Result<T, Failure> {
        let at = self.binding_of(input)?;
        match self.argument(at) {
            Ok(value) => T::from_optional(Some(value)).ok_or_else(|| self.unusable_argument(at)),
            Err(unset) => T::from_optional(None).ok_or(unset),
        }
    }

    /// Writes the key that an output names, if the designer named one. Fails if the value does not fit the key.
    pub fn set<T: IntoValue>(&mut self, output: Output<T>, value: T) -> Result<(), Failure> {
        self.write_output(self.node, self.binding_of(output.input())?, value.into_optional())
    }

    /// Unsets the key that an output names.
    pub fn clear<T>(&mut self, output: Output<T>) {
        if let Some(key) = self.binding_of(output.input()).ok().and_then(|at| self.output_key(at)) {
            self.write(self.node, key, None);
        }
    }

    #[inline]
    fn binding_of<T>(&self, input: Input<T>) -> Result<u32, Failure> {
        if input.owner != self.plan.step(self.node).type_id {
            return Err("its code uses a parameter that another node type declared".into());
        }
        Ok(self.args + input.position)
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
            self.trace_write(Some(NodeIndex(node)), key);
        }
    }

    /// Gives a key its default again.
    pub(crate) fn reset_key(&mut self, node: Option<NodeIndex>, key: KeyIndex) {
        if self.state.reset(self.plan, key) {
            self.trace_write(node, key);
        }
    }

    fn trace_write(&mut self, node: Option<NodeIndex>, key: KeyIndex) {
        self.tracer.record(|| TraceEvent::Write { node, key, value: self.state.value(key).cloned() });
    }

    /// Takes in what the group and the game have done since the last tick.
    #[inline(never)]
    pub(super) fn sync_inputs(&mut self) {
        self.sync_group();
        let (tick, tracer) = (self.state.tick, &mut self.tracer);
        let cold = self.state.cold();
        cold.emitted.clear();
        if let Some(events) = &mut cold.events {
            events.deliver(tick, |queue| {
                tracer.record(|| TraceEvent::Deliver { event: queue.name.clone(), payload: queue.payload.clone() });
            });
        }
    }

    pub(crate) fn sync_group(&mut self) {
        let tracer = &mut self.tracer;
        self.state
            .sync_group(|key, value| tracer.record(|| TraceEvent::Write { node: None, key, value: value.cloned() }));
    }

    /// Halts the nodes that a reload stops, in the order given.
    pub(crate) fn halt_nodes(&mut self, nodes: impl Iterator<Item = NodeIndex>) {
        for node in nodes {
            self.halt_node(node.0);
            self.tracer.record(|| TraceEvent::Halt { node, by: None });
        }
    }

    /// Runs the game's code. An error or a panic is the node's failure.
    #[inline]
    pub(crate) fn run_hook(&mut self, code: impl FnOnce(&mut Self) -> Result<Status, Failure>) -> Status {
        match DeferredPanic::catch(|| code(self)) {
            Ok(Ok(status)) => status,
            Ok(Err(failure)) => self.failed(failure),
            Err(panic) => {
                self.panic.keep_first(panic);
                self.failed("its code panicked".into())
            }
        }
    }

    #[cold]
    pub(crate) fn failed(&mut self, failure: Failure) -> Status {
        self.tracer.explain(|| failure.into_reason()).into()
    }

    pub(crate) fn cell(&mut self) -> &mut Option<ActionState> {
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
