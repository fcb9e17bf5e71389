//! One call of the game's code, and what that can see and do.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use treewright_model::clock::clock_units;
use treewright_runtime::{Context, Entity, Failure, Game, Instance, Line, NodeIndex, Status, Value};

use crate::error::{Error, Result};
use crate::handles::{AgentId, KeyId, Ticket};
use crate::names::Names;
use crate::node_type::{Declared, Hook, NodeTypeId, ReadAs};
use crate::notices::{NoticeKind, Notices};
use crate::runs::{Runs, Words};

/// The game's code for all its node types. It is entered again only through [`Call::tick_child`] and
/// [`Call::halt_child`]. If it panics, the node fails and the game gets a notice.
pub trait Handler {
    fn call(&self, call: &mut Call<'_, '_, '_>) -> Status;
}

impl<F: Fn(&mut Call<'_, '_, '_>) -> Status> Handler for F {
    fn call(&self, call: &mut Call<'_, '_, '_>) -> Status {
        self(call)
    }
}

/// The parts of a host that its nodes use. None stays borrowed while the game is called.
#[derive(Default)]
pub(crate) struct Shared {
    pub runs: RefCell<Runs>,
    pub names: RefCell<Names>,
    pub notices: RefCell<Notices>,
}

pub(crate) struct HostGame;

impl Game for HostGame {
    type World<'w> = Turn<'w>;
}

#[derive(Clone, Copy)]
pub(crate) struct Turn<'w> {
    pub handler: &'w dyn Handler,
    pub shared: &'w Shared,
    pub agent: AgentId,
    pub entity: Entity,
    /// The earliest time at which a latent run that has had its turn wants a tick, in the agent's clock units.
    pub next_tick: u64,
}

pub(crate) enum Site<'c, 't, 'w: 't> {
    InTree(&'c mut Context<'t, 'w, HostGame>),
    /// For `Save`, `Restore` and `Forget`.
    BetweenTicks {
        turn: Turn<'w>,
        instance: &'c Instance<HostGame>,
        node: NodeIndex,
        saved: &'c mut Vec<u8>,
    },
}

/// A parameter is named by its position among all those of its type, outputs included.
pub struct Call<'c, 't, 'w: 't> {
    site: Site<'c, 't, 'w>,
    declared: &'c Declared,
    hook: Hook,
    ticket: Ticket,
    state: &'c mut Words,
    failure: Option<Failure>,
}

const IN_TREE: Error = Error::WrongHook("while the tree runs, not in a save, restore or forget hook");

/// Calls the game. The error is the reason that it failed with.
#[inline(always)]
pub(crate) fn call_game(
    site: Site<'_, '_, '_>,
    declared: &Declared,
    hook: Hook,
    ticket: Ticket,
    state: &mut Words,
) -> std::result::Result<Status, Failure> {
    // Shortens the borrows to one lifetime.
    let site = match site {
        Site::InTree(cx) => Site::InTree(cx),
        Site::BetweenTicks { turn, instance, node, saved } => Site::BetweenTicks { turn, instance, node, saved },
    };
    let mut call = Call { site, declared, hook, ticket, state, failure: None };
    let handler: &dyn Handler = call.turn().handler;
    let status: Status = catch_unwind(AssertUnwindSafe(|| handler.call(&mut call))).unwrap_or_else(|_| call.panicked());
    call.failure.map_or(Ok(status), Err)
}

impl<'w> Call<'_, '_, 'w> {
    #[inline(always)]
    fn turn(&self) -> &Turn<'w> {
        match &self.site {
            Site::InTree(cx) => cx.world,
            Site::BetweenTicks { turn, .. } => turn,
        }
    }

    #[cold]
    fn panicked(&mut self) -> Status {
        let Turn { shared, agent, entity, .. } = *self.turn();
        let message = format!("the code of '{}' panicked", self.declared.name);
        shared.notices.borrow_mut().push(agent, entity, NoticeKind::Error(message));
        self.fail("its code panicked")
    }

    #[inline]
    pub fn hook(&self) -> Hook {
        self.hook
    }

    #[inline]
    pub fn node_type(&self) -> NodeTypeId {
        self.declared.id
    }

    #[inline]
    pub fn agent(&self) -> AgentId {
        self.turn().agent
    }

    #[inline]
    pub fn entity(&self) -> Entity {
        self.turn().entity
    }

    /// The same in all hooks of one run. A condition, a command and a type with only `TICK` have none.
    #[inline]
    pub fn ticket(&self) -> Ticket {
        self.ticket
    }

    /// The seconds since the agent's previous tick; 0 outside a tick.
    #[inline]
    pub fn dt(&self) -> f64 {
        if let Site::InTree(cx) = &self.site { cx.dt() } else { 0.0 }
    }

    /// The seconds that the agent has run for.
    #[inline]
    pub fn seconds(&self) -> f64 {
        match &self.site {
            Site::InTree(cx) => cx.seconds(),
            Site::BetweenTicks { instance, .. } => instance.seconds(),
        }
    }

    /// The node's index in the agent's program. [`Host::node_id`](crate::Host::node_id) gives its address.
    #[inline]
    pub fn node(&self) -> u32 {
        match &self.site {
            Site::InTree(cx) => cx.node().0,
            Site::BetweenTicks { node, .. } => node.0,
        }
    }

    #[inline]
    pub fn param_count(&self) -> usize {
        self.declared.params.len()
    }

    /// A parameter's current value, of its declared type. An output gives what its key holds.
    #[inline(always)]
    pub fn input(&self, position: usize) -> Option<Value> {
        let (read_as, input) = *self.declared.params.get(position)?;
        let cx = match &self.site {
            Site::InTree(cx) => cx,
            Site::BetweenTicks { instance, node, .. } => return input_of(instance, *node, position),
        };
        match read_as {
            ReadAs::Bool => cx.get(input.cast()).ok().map(Value::Bool),
            ReadAs::Int => cx.get(input.cast()).ok().map(Value::Int),
            ReadAs::Float => cx.get(input.cast()).ok().map(Value::Float),
            ReadAs::Vec2 => cx.get(input.cast()).ok().map(Value::Vec2),
            ReadAs::Vec3 => cx.get(input.cast()).ok().map(Value::Vec3),
            ReadAs::Entity => cx.get(input.cast()).ok().map(Value::Entity),
            ReadAs::Value => cx.get_by_position(position).map(std::borrow::Cow::into_owned),
        }
    }

    /// A key of the agent that is being called for.
    pub fn key(&self, key: KeyId) -> Result<Option<Value>> {
        let names = self.turn().shared.names.borrow();
        let name: &str = names.key_name(key)?;
        let found: Option<Option<Value>> = match &self.site {
            Site::InTree(cx) => cx.key_by_name(name),
            Site::BetweenTicks { instance, .. } => instance.program().key(name).map(|key| instance.get(key)),
        };
        Ok(found.ok_or_else(|| treewright_runtime::Error::UnknownKey(name.to_owned()))?)
    }

    /// Writes the key that an output names, if it names one. A value that does not fit the key also fails the node.
    pub fn set_output(&mut self, position: usize, value: Option<Value>) -> Result<()> {
        let Site::InTree(cx) = &mut self.site else { return Err(IN_TREE) };
        self.declared.check_output(position)?;
        cx.set_by_position(position, value).map_err(|failure| {
            self.failure.get_or_insert(failure);
            let name = self.declared.spec.params.keys()[position].to_string();
            treewright_runtime::Error::WrongType { name, expected: "of the type of its key".to_owned() }.into()
        })
    }

    /// Fails the node, whatever the handler returns. Designers read `reason` under "Why?".
    pub fn fail(&mut self, reason: &str) -> Status {
        self.failure.get_or_insert_with(|| reason.to_owned().into());
        Status::Failure
    }

    /// From 0 up to, but not including, 1, by the agent's seed.
    pub fn random(&mut self) -> Result<f64> {
        if let Site::InTree(cx) = &mut self.site { Ok(cx.random()) } else { Err(IN_TREE) }
    }

    /// Gives a latent action one [`Hook::Tick`], in its first turn that is at least this far on by the agent's clock.
    ///
    /// The agent may sleep until then. A save does not hold the request, so ask again in [`Hook::Restore`].
    pub fn tick_after(&mut self, seconds: f64) -> Result<()> {
        if self.ticket == Ticket::NONE || self.declared.hooks.has(Hook::Tick) {
            return Err(Error::WrongHook("in a hook of a latent action"));
        }
        if seconds.is_nan() {
            return Err(Error::Argument("'seconds' is not a number".to_owned()));
        }
        let time: u64 = clock_units(self.seconds()).saturating_add(clock_units(seconds));
        self.turn().shared.runs.borrow_mut().set_next_tick(self.ticket, time);
        Ok(())
    }

    /// The lines in a parameter that is marked `translate`. There are none if it has no value.
    pub fn lines(&self, position: usize) -> Result<Vec<Line>> {
        let Site::InTree(cx) = &self.site else { return Err(IN_TREE) };
        Ok(cx.lines(self.declared.check_position(position)?).unwrap_or_default())
    }

    /// The game's own bytes: zero at each start, and saved and rolled back with the agent.
    #[inline]
    pub fn state(&mut self) -> &mut [u64; 4] {
        self.state
    }

    /// How many enabled children the node has.
    #[inline(always)]
    pub fn child_count(&self) -> usize {
        if self.declared.spec.kind.is_leaf() { 0 } else { self.count_children() }
    }

    fn count_children(&self) -> usize {
        match &self.site {
            Site::InTree(cx) => cx.child_count(),
            Site::BetweenTicks { instance, node, .. } => instance.program().outline().children(*node).count(),
        }
    }

    /// Starts a child, or resumes it if it is running.
    pub fn tick_child(&mut self, child: usize) -> Result<Status> {
        self.check_child(child)?;
        if let Site::InTree(cx) = &mut self.site { Ok(cx.tick_child(child)) } else { Err(IN_TREE) }
    }

    /// Halts a child if it is running.
    pub fn halt_child(&mut self, child: usize) -> Result<()> {
        self.check_child(child)?;
        if let Site::InTree(cx) = &mut self.site {
            cx.halt_child(child);
        }
        Ok(())
    }

    fn check_child(&self, child: usize) -> Result<()> {
        if self.hook != Hook::Tick || self.declared.spec.kind.is_leaf() {
            return Err(Error::WrongHook("in the tick of a decorator or composite"));
        }
        if child >= self.child_count() {
            return Err(Error::Argument(format!("'{}' has no child at position {child}", self.declared.name)));
        }
        Ok(())
    }

    /// In `Restore`, what `Save` gave.
    #[inline]
    pub fn saved(&self) -> &[u8] {
        if let Site::BetweenTicks { saved, .. } = &self.site { saved } else { &[] }
    }

    pub fn set_saved(&mut self, bytes: &[u8]) -> Result<()> {
        let (Site::BetweenTicks { saved, .. }, Hook::Save) = (&mut self.site, self.hook) else {
            return Err(Error::WrongHook("in a save hook"));
        };
        bytes.clone_into(saved);
        Ok(())
    }
}

/// As [`Call::input`] gives it, outside the node's turn.
pub(crate) fn input_of(instance: &Instance<HostGame>, node: NodeIndex, position: usize) -> Option<Value> {
    let (_, param) = instance.program().outline().node_type(node).params.get_index(position)?;
    param.value_type.admit(instance.input_of(node, position)?)
}
