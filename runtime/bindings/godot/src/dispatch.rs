//! Runs the hooks of the game's scripts. No borrow is held while a script runs, since it may call back.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use treewright_host::model::Kind;
use treewright_host::{Call, Handler, Hook, NodeTypeId, Status, Ticket};

use crate::current_call::CurrentCall;
use crate::script_type::{Given, ScriptType};
use crate::values::{object_of, to_status};

/// The members of the addon's scripts that are used here.
struct Members {
    new: StringName,
    agent: StringName,
    actor: StringName,
    ticket: StringName,
    is_awaiting: StringName,
    check: StringName,
    prepare: StringName,
    run: StringName,
    await_run: StringName,
    tick: StringName,
    halt: StringName,
    end: StringName,
}

impl Members {
    fn new() -> Self {
        Self {
            new: "new".into(),
            agent: "agent".into(),
            actor: "actor".into(),
            ticket: "_ticket".into(),
            is_awaiting: "_is_awaiting".into(),
            check: "_check".into(),
            prepare: "_prepare".into(),
            run: "_run".into(),
            await_run: "_await_run".into(),
            tick: "_tick".into(),
            halt: "_halt".into(),
            end: "_end".into(),
        }
    }
}

/// One run of an action.
pub struct Run {
    ticket: Ticket,
    pub script_type: Rc<ScriptType>,
    node: Gd<Node>,
    /// The same node, ready to be called.
    variant: Variant,
    given: RefCell<Given>,
}

pub struct Dispatcher {
    pub types: RefCell<FxHashMap<NodeTypeId, Rc<ScriptType>>>,
    /// By the index of the ticket.
    runs: RefCell<Vec<Option<Rc<Run>>>>,
    pub current: CurrentCall,
    /// What a script last gave to `fail`.
    pub reason: Cell<Option<String>>,
    /// The actions of the agent that is being restored, whose `_run` is yet to be called.
    pub restored: RefCell<Vec<Gd<Node>>>,
    /// No script is under way below this call, so no action is in the middle of its code, and any can be freed.
    pub is_top_level: Cell<bool>,
    /// The parent of conditions and commands.
    owner: Gd<Node>,
    members: Members,
}

type Outcome = Result<Status, String>;

impl Handler for Dispatcher {
    fn call(&self, call: &mut Call<'_, '_, '_>) -> Status {
        let outcome: Outcome = match call.hook() {
            Hook::Run => self.answer(call),
            Hook::Prepare => self.prepare(call),
            Hook::Begin => self.begin(call),
            Hook::Tick => self.tick(call),
            Hook::Halt => self.clean_up(call, &self.members.halt),
            Hook::End => self.clean_up(call, &self.members.end),
            Hook::Save => self.save(call),
            Hook::Restore => self.restore(call),
            Hook::Forget => Ok(Status::Running),
        };
        let has_ended: bool = match call.hook() {
            Hook::Prepare => outcome != Ok(Status::Running),
            hook => matches!(hook, Hook::End | Hook::Forget),
        };
        if has_ended {
            self.dispose(call.ticket());
        }
        outcome.unwrap_or_else(|reason| call.fail(&reason))
    }
}

impl Dispatcher {
    pub fn new(owner: Gd<Node>) -> Self {
        Self {
            types: RefCell::default(),
            runs: RefCell::default(),
            current: CurrentCall::default(),
            reason: Cell::default(),
            restored: RefCell::default(),
            is_top_level: Cell::default(),
            owner,
            members: Members::new(),
        }
    }

    pub fn type_of(&self, call: &Call<'_, '_, '_>) -> Rc<ScriptType> {
        self.types.borrow()[&call.node_type()].clone()
    }

    #[inline]
    pub fn find_run(&self, ticket: Ticket) -> Option<Rc<Run>> {
        self.runs.borrow().get(ticket.index())?.clone().filter(|run| run.ticket == ticket)
    }

    fn put_run(&self, ticket: Ticket, run: Option<Rc<Run>>) {
        let mut runs = self.runs.borrow_mut();
        let count: usize = runs.len().max(ticket.index() + 1);
        runs.resize(count, None);
        runs[ticket.index()] = run;
    }

    /// What a hook's return value means, with the reason that it gave.
    pub fn outcome(&self, returned: &Variant) -> Outcome {
        match (to_status(returned), self.reason.take()) {
            (Some(Status::Failure), Some(reason)) => Err(reason),
            (Some(status), _) => Ok(status),
            (None, _) if returned.get_type() == VariantType::OBJECT => {
                godot_error!("Treewright: a node's script awaits, which only an action's _run() may do");
                Err("its script awaits, which only an action's _run() may do".to_owned())
            }
            (None, _) => Err("its script returned no status, or stopped at an error".to_owned()),
        }
    }

    /// A condition or command.
    fn answer(&self, call: &mut Call<'_, '_, '_>) -> Outcome {
        let script_type: Rc<ScriptType> = self.type_of(call);
        let mut node: Gd<Node> = self.shared_instance(&script_type)?;
        let mut agent: Gd<Node> = self.introduce(&mut node, call)?;
        script_type.assign(&node, call, None)?;
        let method = if script_type.spec.kind == Kind::Condition { &self.members.check } else { &self.members.run };
        if node.is_inside_tree() {
            return self.ask(call, &node.to_variant(), method, &[]);
        }
        // The owner joins the scene tree only at the end of the first frame.
        self.owner.clone().remove_child(&node);
        agent.add_child(&node);
        let outcome: Outcome = self.ask(call, &node.to_variant(), method, &[]);
        if node.is_instance_valid() {
            node.reparent(&self.owner);
        }
        outcome
    }

    fn shared_instance(&self, script_type: &ScriptType) -> Result<Gd<Node>, String> {
        if let Some(node) = script_type.shared.get() {
            return alive(node).cloned();
        }
        let node: Gd<Node> = self.instantiate(script_type)?;
        self.owner.clone().add_child(&node);
        Ok(script_type.shared.get_or_init(|| node).clone())
    }

    fn instantiate(&self, script_type: &ScriptType) -> Result<Gd<Node>, String> {
        let made = script_type.script.clone().try_call(&self.members.new, &[]).ok().and_then(|made| made.try_to().ok());
        Ok(made.ok_or("its script cannot be instantiated")?)
    }

    /// Tells a script whose turn it is, and gives that agent.
    fn introduce(&self, node: &mut Gd<Node>, call: &Call<'_, '_, '_>) -> Result<Gd<Node>, String> {
        let agent: Gd<Node> = object_of(call.entity()).ok_or("its agent has been freed")?;
        node.set(&self.members.agent, &agent.to_variant());
        node.set(&self.members.actor, &agent.get_parent().to_variant());
        Ok(agent)
    }

    /// The call's run, with its parameters up to date. The first hook makes it.
    fn run(&self, call: &Call<'_, '_, '_>) -> Result<Rc<Run>, String> {
        let known: Option<Rc<Run>> = self.find_run(call.ticket());
        let Some(run) = known else { return self.start(call) };
        run.script_type.assign(alive(&run.node)?, call, Some(&mut run.given.borrow_mut()))?;
        Ok(run)
    }

    fn start(&self, call: &Call<'_, '_, '_>) -> Result<Rc<Run>, String> {
        let script_type: Rc<ScriptType> = self.type_of(call);
        let (mut node, mut given) = (self.instantiate(&script_type)?, script_type.nothing_given());
        node.set(&self.members.ticket, &call.ticket().0.cast_signed().to_variant());
        let introduced = self.introduce(&mut node, call);
        match introduced.and_then(|agent| script_type.assign(&node, call, Some(&mut given)).map(|()| agent)) {
            Ok(mut agent) => {
                let run = Rc::new(Run {
                    ticket: call.ticket(),
                    script_type,
                    variant: node.to_variant(),
                    node,
                    given: given.into(),
                });
                self.put_run(call.ticket(), Some(run.clone()));
                agent.add_child_ex(&run.node).internal(InternalMode::BACK).done();
                Ok(run)
            }
            Err(reason) => {
                node.free();
                Err(reason)
            }
        }
    }

    #[inline]
    fn ask(&self, call: &mut Call<'_, '_, '_>, node: &Variant, method: &StringName, arguments: &[Variant]) -> Outcome {
        self.outcome(&self.current.lend(call, || node.call(method, arguments)))
    }

    fn prepare(&self, call: &mut Call<'_, '_, '_>) -> Outcome {
        let run: Rc<Run> = self.run(call)?;
        self.ask(call, &run.variant, &self.members.prepare, &[])
    }

    fn begin(&self, call: &mut Call<'_, '_, '_>) -> Outcome {
        let run: Rc<Run> = self.run(call)?;
        if run.script_type.has_run {
            // It answers by its ticket, now or after an `await`.
            self.current.lend(call, || run.variant.call(&self.members.await_run, &[]));
        }
        Ok(Status::Running)
    }

    fn tick(&self, call: &mut Call<'_, '_, '_>) -> Outcome {
        let (run, delta) = (self.run(call)?, call.dt().to_variant());
        self.ask(call, &run.variant, &self.members.tick, &[delta])
    }

    fn clean_up(&self, call: &mut Call<'_, '_, '_>, method: &StringName) -> Outcome {
        let run: Option<Rc<Run>> = self.find_run(call.ticket());
        if let Some(run) = run.filter(|run| run.script_type.has_clean_up && run.node.is_instance_valid()) {
            if self.is_top_level.get() && run.node.get(&self.members.is_awaiting).booleanize() {
                self.cancel_await(&run);
            }
            self.current.lend(call, || run.variant.call(method, &[]));
        }
        Ok(Status::Running)
    }

    /// A clean-up may emit the very signal that `_run` awaits, as closing a dialog does. Godot forgets a suspended
    /// function only with its script instance, so the node gets a new one with the same variables.
    fn cancel_await(&self, run: &Run) {
        let (mut node, script) = (run.node.clone(), &run.script_type.script);
        let names = script.clone().get_script_property_list();
        let names = names.iter_shared().map(|property| StringName::from(&property.at("name").stringify()));
        let variables: Vec<(Variant, StringName)> = names.map(|name| (node.get(&name), name)).collect();
        node.set_script(Gd::null_arg());
        node.set_script(script);
        for (value, name) in variables {
            node.set(&name, &value);
        }
        node.set(&self.members.is_awaiting, &false.to_variant());
    }

    fn dispose(&self, ticket: Ticket) {
        let Some(run) = self.find_run(ticket) else { return };
        self.put_run(ticket, None);
        let Ok(mut node) = alive(&run.node).cloned() else { return };
        if self.is_top_level.get() {
            node.free();
        } else {
            // Its own code may be what halted it. This frees it before any timer or tween goes on.
            node.set_process_mode(ProcessMode::DISABLED);
            node.call_deferred("free", &[]);
        }
    }

    fn save(&self, call: &mut Call<'_, '_, '_>) -> Outcome {
        let run: Option<Rc<Run>> = self.find_run(call.ticket());
        if let Some(run) = run.filter(|run| run.node.is_instance_valid()) {
            let bytes: PackedByteArray = run.variant.call("_pack_state", &[]).try_to().unwrap_or_default();
            call.set_saved(bytes.as_slice()).map_err(|error| error.to_string())?;
        }
        Ok(Status::Running)
    }

    fn restore(&self, call: &mut Call<'_, '_, '_>) -> Outcome {
        let run: Rc<Run> = self.run(call)?;
        if !run.variant.call("_unpack_state", &[PackedByteArray::from(call.saved()).to_variant()]).booleanize() {
            return Err("its saved state cannot be read".to_owned());
        }
        self.restored.borrow_mut().push(run.node.clone());
        Ok(Status::Running)
    }
}

fn alive(node: &Gd<Node>) -> Result<&Gd<Node>, String> {
    if node.is_instance_valid() { Ok(node) } else { Err("its script's node has been freed".to_owned()) }
}
