//! Turns a plan into code. Each node is assembled knowing where its success and its failure lead.

use treewright_model::Kind;

use crate::outline::Outline;
use crate::plan::{NO_NODE, Origin, Plan};
use crate::state::Strand;
use crate::status::Failure;
use crate::trace::{NodeIndex, TraceEvent};
use crate::vm::Machine;
use crate::vm::code::{Code, Effect, Entry, ForkOp, HaltHook, Instruction, Label, MicroOp, Op, Question};
use crate::vm::steering::{RawState, Turn};

/// How one type of node is compiled.
pub(crate) trait Compile: Sync {
    fn needs(&self, _outline: &Outline, _node: NodeIndex) -> Needs {
        Needs::default()
    }

    /// Assembles the node and its children, and returns the label that starts it.
    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label;
}

pub(crate) type Rules = fn(Origin) -> &'static dyn Compile;

/// The operations of a `Resume`, which need the rules of every other node.
#[derive(Clone, Copy)]
pub(crate) struct Bookmarks {
    /// Notes where the nodes under a `Resume` stand.
    pub place: fn(&mut Machine<'_>, u32),
    /// Puts a node back where it stood, and says whether it goes on from there.
    pub reenter: Question,
}

/// What a node needs of each agent's state.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    /// Words for as long as it runs.
    pub words: u32,
    /// Words that outlast it, and are 0 after a restart.
    pub memory: u32,
    /// Room for one value.
    pub slot: bool,
    /// It can be running though none of its children is.
    pub waits: bool,
    /// Each child runs as a strand of its own.
    pub forks: bool,
    /// It halts one child before it starts another, so they can share words.
    pub one_at_a_time: bool,
    /// It asks the machine whether anything but conditions has run below it.
    pub counts_activity: bool,
    /// The event that it listens for is kept until a wait takes it.
    pub queues_event: bool,
    pub below: Below,
}

/// What becomes of the nodes below one, when it is halted and a `Resume` later starts it again.
#[derive(Clone, Copy, Default)]
pub(crate) enum Below {
    /// They go on if it does.
    #[default]
    Inherited,
    /// They go on, because this is the `Resume`.
    Remembered,
    Afresh,
}

/// Where a node's success and failure lead.
#[derive(Clone, Copy)]
pub(crate) struct Exits {
    pub success: Label,
    pub failure: Label,
}

impl Exits {
    pub fn of(self, succeeded: bool) -> Label {
        if succeeded { self.success } else { self.failure }
    }

    /// `result` leads to `matching`, and its opposite to `other`.
    pub fn split(result: bool, matching: Label, other: Label) -> Self {
        if result { Self { success: matching, failure: other } } else { Self { success: other, failure: matching } }
    }
}

/// The first two instructions of any code, which end a strand.
const STRAND_EXITS: Exits = Exits { success: 0, failure: 1 };

/// Code is built backwards: each method adds what comes before a label, and returns the label of that.
pub(crate) struct Assembler<'a> {
    pub plan: &'a Plan,
    pub traced: bool,
    pub code: Code,
    rules: Rules,
    pub bookmarks: Bookmarks,
}

/// Traced and untraced code work on the same state, so an observer can come and go between ticks.
pub(crate) fn assemble(plan: &Plan, rules: Rules, bookmarks: Bookmarks, traced: bool) -> Code {
    let finish = |result: bool| Instruction { op: Op::Finish(result), node: NO_NODE, yes: 0, no: 0 };
    let entries = vec![Entry::default(); plan.steps.len()];
    let code =
        Code { instructions: vec![finish(true), finish(false)], entries, start: STRAND_EXITS.success, ..Code::EMPTY };
    let mut assembler = Assembler { plan, traced, code, rules, bookmarks };
    if !plan.steps.is_empty() {
        assembler.code.start = assembler.node(0, STRAND_EXITS);
        assembler.link_watchers();
    }
    assembler.code
}

impl Assembler<'_> {
    pub fn push(&mut self, op: Op, node: u32, yes: Label, no: Label) -> Label {
        self.code.instructions.push(Instruction { op, node, yes, no });
        self.code.instructions.len() as Label - 1
    }

    pub fn then(&mut self, op: Op, node: u32, next: Label) -> Label {
        self.push(op, node, next, next)
    }

    /// Goes to `no` also if the question has no answer.
    pub fn ask(&mut self, question: Question, node: u32, yes: Label, no: Label) -> Label {
        self.push(Op::Micro(MicroOp::Ask(question)), node, yes, no)
    }

    pub fn attempt(&mut self, effect: Effect, node: u32, done: Label, failed: Label) -> Label {
        self.push(Op::Micro(MicroOp::Do(effect)), node, done, failed)
    }

    /// For an effect that cannot fail.
    pub fn perform(&mut self, effect: Effect, node: u32, next: Label) -> Label {
        self.attempt(effect, node, next, next)
    }

    /// An effect that only traced code has.
    pub fn trace(&mut self, effect: Effect, node: u32, next: Label) -> Label {
        if self.traced { self.perform(effect, node, next) } else { next }
    }

    /// Leaves the node running, as the tip of its strand.
    pub fn suspend(&mut self, node: u32) -> Label {
        self.then(Op::Suspend, node, 0)
    }

    /// Sets where the node goes on when it is the running tip.
    pub fn resume_at(&mut self, node: u32, next: Label) {
        let next: Label = self.trace(|vm, node| steer(vm, node, Turn::Resume), node, next);
        self.code.entries[node as usize].resume = self.then(Op::Reach, node, next);
    }

    /// Sets where a watcher, or a game's action, has its turn while it is running.
    pub fn watch_at(&mut self, node: u32, turn: Label) {
        self.code.entries[node as usize].resume = self.trace(|vm, node| steer(vm, node, Turn::Resume), node, turn);
    }

    /// A node that only passes control on is a tip only after a restore, which says where it continues.
    pub fn continues(&mut self, node: u32, exhausted: Label) {
        let next: Label = self.then(Op::Choose(|vm, node| vm.state.take_continuation(node)), node, exhausted);
        self.resume_at(node, next);
    }

    /// Halts the branch that was running, if it lies in this node.
    pub fn unwind(&mut self, node: u32, next: Label) -> Label {
        self.then(Op::Unwind { span: self.span(node) }, node, next)
    }

    fn span(&self, node: u32) -> u32 {
        self.plan.outline.placed(NodeIndex(node)).end - node
    }

    /// Assembles a branch, and returns the label that starts it.
    pub fn node(&mut self, node: u32, exits: Exits) -> Label {
        let success: Label = self.trace(trace_end::<true>, node, exits.success);
        let exits = Exits { success, failure: self.trace(trace_end::<false>, node, exits.failure) };
        let step = self.plan.step(node);
        let mut body: Label = (self.rules)(step.origin).assemble(self, node, exits);
        if self.plan.captures(node).next().is_some() {
            body = self.attempt(capture_inputs, node, body, exits.failure);
        }
        if step.resumed_by.is_some() && step.can_run {
            let turn: Label = match self.code.instructions[self.code.entries[node as usize].resume as usize] {
                Instruction { op: Op::Reach, yes, .. } => yes,
                _ => self.code.entries[node as usize].resume,
            };
            body = self.ask(self.bookmarks.reenter, node, turn, body);
        }
        let kind = self.plan.outline.node_type(NodeIndex(node)).kind;
        if step.children.is_empty() && kind.is_leaf() && kind != Kind::Condition {
            body = self.activity(node, body);
        }
        let enter: Label = self.trace(trace_start, node, body);
        self.code.entries[node as usize].enter = enter;
        enter
    }

    /// Tells any decorator above that asks that more than a condition has run.
    pub fn activity(&mut self, node: u32, next: Label) -> Label {
        if self.plan.step(node).reports_activity { self.perform(note_activity, node, next) } else { next }
    }

    /// The child of a decorator that does nothing while that child runs.
    pub fn only_child(&mut self, node: u32, exits: Exits) -> Label {
        let enter: Label = self.node(self.plan.children(node)[0], exits);
        self.continues(node, enter);
        enter
    }

    /// A watcher's child: resumed if it is running, started if not.
    pub fn visited(&mut self, child: u32, exits: Exits) -> Label {
        let enter: Label = self.node(child, exits);
        if !self.plan.step(child).can_run || self.code.entries[child as usize].resume == enter {
            return enter;
        }
        self.then(Op::Visit { span: self.span(child) }, child, enter)
    }

    /// For a watching decorator: the label that gives its child a turn, and the one that halts the child and fails.
    pub fn watched_child(&mut self, node: u32, exits: Exits) -> (Label, Label) {
        let child: u32 = self.plan.children(node)[0];
        let visit: Label = self.visited(child, exits);
        (visit, if self.plan.step(child).can_run { self.unwind(node, exits.failure) } else { exits.failure })
    }

    /// A node whose children are strands, which `tick` runs. They begin idle.
    pub fn fork(&mut self, node: u32, tick: ForkOp, exits: Exits) -> Label {
        self.fork_from(node, tick, tick, exits)
    }

    /// A fork whose first turn differs from the later ones.
    pub fn fork_from(&mut self, node: u32, first: ForkOp, tick: ForkOp, exits: Exits) -> Label {
        for child in self.plan.children(node) {
            self.node(*child, STRAND_EXITS);
        }
        let tick: Label = self.push(Op::Fork(tick), node, exits.success, exits.failure);
        self.resume_at(node, tick);
        let first: Label = self.push(Op::Fork(first), node, exits.success, exits.failure);
        self.perform(clear_strands, node, first)
    }

    /// Has `hook` called when the fork is halted, before or after its children are.
    pub fn on_halt(&mut self, node: u32, hook: HaltHook) {
        self.code.halt_hooks.insert(node, hook);
    }

    /// Parents come before children, so each node can build on its parent's entry.
    fn link_watchers(&mut self) {
        for node in self.plan.outline.nodes() {
            let watcher: u32 = match self.plan.outline.parent(node) {
                Some(NodeIndex(parent)) if self.plan.step(parent).forks() => NO_NODE,
                Some(NodeIndex(parent)) if self.plan.step(parent).watches => parent,
                Some(NodeIndex(parent)) => self.code.entries[parent as usize].watcher,
                None => NO_NODE,
            };
            let outermost: Option<Label> = self.code.entries.get(watcher as usize).map(|entry| entry.first);
            let entry: &mut Entry = &mut self.code.entries[node.0 as usize];
            (entry.watcher, entry.first) = (watcher, outermost.unwrap_or(entry.resume));
        }
    }
}

fn trace_start(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    vm.tracer.record(|| TraceEvent::Start { node: NodeIndex(node) });
    steer(vm, node, Turn::Start)
}

/// Gives a prover its say.
pub(crate) fn steer(vm: &mut Machine<'_>, node: u32, turn: Turn) -> Result<(), Failure> {
    if let Some(tracer) = vm.tracer.reborrow() {
        tracer.steer(NodeIndex(node), turn, &mut RawState { plan: vm.plan, state: vm.state });
    }
    Ok(())
}

fn trace_end<const SUCCEEDED: bool>(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    vm.tracer.end(NodeIndex(node), SUCCEEDED);
    Ok(())
}

fn capture_inputs(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    let params = &vm.plan.outline.node_type(NodeIndex(node)).params;
    for (position, slot, formula) in vm.plan.captures(node) {
        let (name, spec) = params.get_index(position).expect("one binding for each parameter");
        let misfit = || format!("'{name}' must be {}", spec.value_type.in_words());
        let value = spec.value_type.admit(vm.compute(formula)?).ok_or_else(misfit)?;
        vm.state.capture(vm.plan, slot, value);
    }
    Ok(())
}

fn note_activity(vm: &mut Machine<'_>, _: u32) -> Result<(), Failure> {
    vm.activity = vm.activity.wrapping_add(1);
    Ok(())
}

fn clear_strands(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    for word in vm.plan.step(node).strands() {
        vm.state.set_strand(word, Strand::IDLE);
    }
    Ok(())
}
