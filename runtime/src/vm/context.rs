//! The code of a game's node, and what it sees while it runs.

use std::borrow::Cow;
use std::sync::Arc;

use treewright_model::clock::clock_seconds;
use treewright_model::{Entity, Value};

use super::code::Code;
use super::machine::Machine;
use super::site::{NO_SITE, Site};
use super::tracer::Trace;
use super::watch_list::{Probe, Step, WatchList};
use crate::action_state::{ActionState, StateType};
use crate::game::Game;
use crate::outline::Outline;
use crate::panics::DeferredPanic;
use crate::param::{Input, Output};
use crate::plan::{NO_NODE, Plan};
use crate::state::{State, Strand};
use crate::status::{Failure, Status};
use crate::trace::{NodeIndex, TraceEvent};
use crate::typed::{FromValue, IntoValue};

/// The world, the agent, and the parameters of the node that is being run.
pub struct Context<'t, 'w, G: Game> {
    /// What the game passed to this tick.
    pub world: &'t mut G::World<'w>,
    /// The agent whose tree this is.
    pub agent: Entity,
    pub(crate) vm: Machine<'t>,
    pub(super) executable: &'t Executable<G>,
    /// The tip that was running and that this tick has yet to reach.
    pub(super) pending: Strand,
    /// The game's node that is being called.
    pub(super) site: &'t Site,
    /// The game's decorator or composite that is having its tick. No other hook may run children.
    pub(super) branch: u32,
    /// In clock units.
    pub(super) elapsed: u64,
    /// What a hook panicked with. Whoever made the context resumes it.
    pub(crate) panic: DeferredPanic,
}

impl<'t, 'w, G: Game> Context<'t, 'w, G> {
    #[inline(always)]
    pub(crate) fn new(
        (plan, executable): (&'t Plan, &'t Executable<G>),
        state: &'t mut State,
        (world, agent): (&'t mut G::World<'w>, Entity),
        elapsed: u64,
        tracer: Option<&'t mut dyn Trace>,
    ) -> Self {
        Self {
            world,
            agent,
            vm: Machine::new(plan, state, tracer),
            executable,
            pending: Strand::IDLE,
            site: &NO_SITE,
            branch: NO_NODE,
            elapsed,
            panic: DeferredPanic::default(),
        }
    }

    /// A parameter's current value: its literal, or what its key holds now.
    ///
    /// The error, which `?` turns into the node's failure, says that there is none.
    /// A required input always has one when the node starts.
    #[inline(always)]
    pub fn get<T: FromValue>(&self, input: Input<T>) -> Result<T, Failure> {
        let value: T = match self.site.read(input, &self.vm.state.words) {
            Some(value) => value,
            None => self.vm.arguments().typed(self.site, input)?,
        };
        Ok(value)
    }

    /// Writes the key that an output names, if the designer named one. Fails if the value does not fit the key.
    pub fn set<T: IntoValue>(&mut self, output: Output<T>, value: T) -> Result<(), Failure> {
        self.vm.write_output(self.site.node, self.binding_of(output.input())?, value.into_optional())
    }

    /// Unsets the key that an output names.
    pub fn clear<T>(&mut self, output: Output<T>) {
        if let Some(key) = self.binding_of(output.input()).ok().and_then(|at| self.vm.output_key(at)) {
            self.vm.write(self.site.node, key, None);
        }
    }

    #[inline]
    pub(crate) fn binding_of<T>(&self, input: Input<T>) -> Result<u32, Failure> {
        self.vm.arguments().position(self.site, input)
    }

    /// The seconds since the previous tick.
    #[inline]
    pub fn dt(&self) -> f64 {
        clock_seconds(self.elapsed)
    }

    /// The seconds that the instance has run for.
    #[inline]
    pub fn seconds(&self) -> f64 {
        clock_seconds(self.vm.state.now)
    }

    /// A number from 0 up to, but not including, 1. It comes from the instance's seed, and so survives a save.
    #[inline]
    pub fn random(&mut self) -> f64 {
        self.vm.state.random.fraction()
    }

    /// The node that is being run.
    pub fn node(&self) -> NodeIndex {
        NodeIndex(self.site.node)
    }

    /// Halts the nodes that a reload stops, in the order given.
    pub(crate) fn halt_nodes(&mut self, nodes: impl Iterator<Item = NodeIndex>) {
        self.vm.state.forget_resets();
        for node in nodes {
            self.halt_node(node.0);
            self.vm.tracer.record(|| TraceEvent::Halt { node, by: None });
        }
    }

    /// Runs the game's code. An error or a panic is the node's failure.
    #[inline(always)]
    pub(crate) fn run_hook(&mut self, code: impl FnOnce(&mut Self) -> Result<Status, Failure>) -> Status {
        match DeferredPanic::catch(
            #[inline(always)]
            || code(self).unwrap_or_else(|failure| self.vm.fail(failure)),
        ) {
            Ok(status) => status,
            Err(panic) => {
                self.panic.keep_first(panic);
                self.vm.fail("its code panicked".into())
            }
        }
    }

    /// For an action that is about to take its cell. A decorator or composite has one of its own.
    pub(crate) fn free_cell(&mut self) {
        if self.pending != Strand::IDLE && !self.vm.plan.step(self.site.node).forks() {
            self.displace(self.site.node);
        }
    }

    #[inline(always)]
    pub(crate) fn cell(&mut self) -> &mut Option<ActionState> {
        &mut self.vm.state.cells[self.site.cell as usize]
    }
}

/// For stubs and bindings, which learn their parameters from a catalog.
#[doc(hidden)]
impl<G: Game> Context<'_, '_, G> {
    /// In clock units.
    pub fn clock(&self) -> u64 {
        self.vm.state.now
    }

    pub fn outline(&self) -> &Outline {
        &self.vm.plan.outline
    }

    pub fn key_by_name(&self, name: &str) -> Option<Option<Value>> {
        Some(self.vm.state.owned_value(self.vm.plan, self.vm.plan.outline.find_key(name)?))
    }

    pub fn get_by_position(&self, position: usize) -> Option<Cow<'_, Value>> {
        self.vm.state.read(self.vm.plan, self.vm.plan.bindings_of(self.site.node).get(position)?)
    }

    pub fn set_by_position(&mut self, position: usize, value: Option<Value>) -> Result<(), Failure> {
        let at: u32 = self.vm.plan.step(self.site.node).args.clone().nth(position).ok_or("it has no such output")?;
        self.vm.write_output(self.site.node, at, value)
    }
}

/// The box saves each call from working out where in an `Arc` the closure lies.
pub(crate) type Hook<G> = Arc<Box<dyn Fn(&mut Context<'_, '_, G>) -> Status + Send + Sync>>;

pub(crate) fn erase<G: Game>(code: impl Fn(&mut Context<'_, '_, G>) -> Status + Send + Sync + 'static) -> Hook<G> {
    Arc::new(Box::new(code))
}

/// Makes the probe that calls some nodes of one type in turn, for as long as each gives the status beside it.
pub(crate) type ProbeMaker<G> = Arc<dyn Fn(Arc<Plan>, Box<[(Site, Status)]>) -> Probe<G> + Send + Sync>;

/// A node type's code, with its state's type erased.
pub(crate) struct Leaf<G: Game> {
    /// Calls the tick, but not the `end` that may have to follow it.
    pub probe: ProbeMaker<G>,
    /// `None` for a condition or command. Their code then has one caller, into which it is always inlined.
    pub tick: Option<Hook<G>>,
    pub prepare: Option<Hook<G>>,
    pub begin: Option<Hook<G>>,
    pub halt: Option<Hook<G>>,
    pub end: Option<Hook<G>>,
    pub state: Option<StateType>,
    /// Its tick does nothing until the game has woken the agent.
    pub is_latent: bool,
}

impl<G: Game> Clone for Leaf<G> {
    fn clone(&self) -> Self {
        let [tick, prepare, begin, halt, end] =
            [&self.tick, &self.prepare, &self.begin, &self.halt, &self.end].map(Option::clone);
        Self {
            probe: self.probe.clone(),
            tick,
            prepare,
            begin,
            halt,
            end,
            state: self.state,
            is_latent: self.is_latent,
        }
    }
}

/// Code, with the game's hooks that it calls.
pub(crate) struct Executable<G: Game> {
    pub(super) plan: Option<Arc<Plan>>,
    pub code: Code,
    pub(super) leaves: Vec<Leaf<G>>,
    /// One for each instruction that calls conditions or commands. It makes those that follow it and have its type too.
    pub(super) calls: Vec<Step<G>>,
    /// One of each for each node.
    pub(super) sites: Vec<Site>,
    pub(super) watch_lists: Vec<WatchList<G>>,
}

impl<G: Game> Executable<G> {
    #[inline(always)]
    pub(super) fn plan(&self) -> &Plan {
        self.plan.as_ref().expect("only a leaf's context has no code")
    }

    /// For a leaf's context, which runs no other node.
    pub(super) const NONE: &'static Self = &Self {
        plan: None,
        code: Code::EMPTY,
        leaves: Vec::new(),
        calls: Vec::new(),
        sites: Vec::new(),
        watch_lists: Vec::new(),
    };
}
