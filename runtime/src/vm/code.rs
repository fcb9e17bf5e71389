//! The instructions that a tree compiles to.
//!
//! Control flow is compiled away. Every instruction names the one that follows its "yes" and its "no", so a
//! `Sequence` or an `Inverter` is nothing but the wiring between its children, and costs nothing to pass through.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::machine::Machine;
use crate::state::Strand;
use crate::status::{Failure, Status};

/// The position of an instruction.
pub(crate) type Label = u32;

#[derive(Debug)]
pub(crate) struct Code {
    pub instructions: Vec<Instruction>,
    /// One for each node.
    pub entries: Vec<Entry>,
    /// Where a tree that is not running begins.
    pub start: Label,
    /// The instructions that are an [`Op::Call`].
    pub calls: Vec<Label>,
    pub halt_hooks: FxHashMap<u32, HaltHook>,
}

/// The ways into one node.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry {
    /// Starts it.
    pub enter: Label,
    /// Gives it its turn while it is running, if it is a watcher or the tip of its strand.
    pub resume: Label,
    /// Where a tick begins when this node is the tip: at the outermost watcher of its strand, or else at itself.
    pub first: Label,
    /// The nearest ancestor in its strand that watches, or `NO_NODE`.
    pub watcher: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub op: Op,
    pub node: u32,
    pub yes: Label,
    pub no: Label,
}

impl Code {
    pub const EMPTY: Self = Self {
        instructions: Vec::new(),
        entries: Vec::new(),
        start: 0,
        calls: Vec::new(),
        halt_hooks: FxHashMap::with_hasher(FxBuildHasher),
    };

    /// The outermost watcher between `node` and `tip`, or else the tip.
    #[inline]
    pub fn way_to(&self, tip: u32, node: u32, span: u32) -> Label {
        let mut entry: &Entry = &self.entries[tip as usize];
        while Strand(entry.watcher).lies_in(node, span) {
            entry = &self.entries[entry.watcher as usize];
        }
        entry.resume
    }
}

/// A node and its descendants. The default is empty.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Branch {
    pub first: u32,
    pub span: u32,
}

/// A `span` counts the node and its descendants. A `leaf` numbers one of the game's node types.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Op {
    /// The strand ends with this result.
    Finish(bool),
    /// The strand is running, with this node as its tip.
    Suspend,
    /// Resumes the node if the branch that was running lies in it; otherwise "no".
    Visit {
        span: u32,
    },
    /// Halts the branch that was running if it lies in this node.
    Unwind {
        span: u32,
    },
    /// The tick has arrived at the tip that was running.
    Reach,
    /// Halts the branch that was running and has not been reached.
    Displace,
    /// Calls a condition or command. If it fails, the branch that was running is halted if it lies in `unwinds`.
    Call {
        /// Its position among the code's calls.
        number: u32,
        unwinds: Branch,
    },
    /// Ticks an action, after displacing any other.
    Act {
        leaf: u32,
    },
    /// Goes on at `unsettled` unless the action's `prepare` settles it.
    Prepare {
        leaf: u32,
        unsettled: Label,
    },
    /// Calls the `begin` of a game's node.
    Begin {
        leaf: u32,
    },
    /// Ticks a node whose children are strands, and halts them if it ends.
    Fork(ForkOp),
    /// Starts the child that the function names; "no" when it names none.
    Choose(fn(&mut Machine<'_>, u32) -> Option<u32>),
    /// Tests a condition, by its number among the plan's formulas.
    Test(u32),
    /// Whether the clock has reached the deadline in this word.
    IsDue(u32),
    /// Waits while the answer is no; "no" if there is no answer.
    Await(Question),
    /// Ends the whole tree with this result.
    End(bool),
    Micro(MicroOp),
}

/// A small step of a built-in node, given as a function of the machine and that node. An error leads to "no", and is
/// the reason for the failure that follows.
#[derive(Clone, Copy, Debug)]
pub(crate) enum MicroOp {
    Ask(Question),
    Do(Effect),
}

pub(crate) type Question = fn(&mut Machine<'_>, u32) -> Result<bool, Failure>;
pub(crate) type Effect = fn(&mut Machine<'_>, u32) -> Result<(), Failure>;
pub(crate) type ForkOp = fn(&mut dyn Strands<'_>, u32) -> Status;

/// What a built-in fork does when it is halted.
#[derive(Clone, Copy, Debug)]
pub(crate) enum HaltHook {
    BeforeChildren(fn(&mut Machine<'_>, u32)),
    AfterChildren(fn(&mut dyn Strands<'_>, u32)),
}

/// What a fork can do in its turn.
pub(crate) trait Strands<'t> {
    fn machine(&mut self) -> &mut Machine<'t>;

    /// Starts `child`, or resumes it if it is running. `word` holds its strand.
    fn tick_strand(&mut self, word: usize, child: u32) -> Strand;

    /// Halts a child of `fork` if it is running, and leaves its strand idle.
    fn halt_strand_at(&mut self, fork: u32, word: usize);

    /// Runs a child that finishes at once, without disturbing anything that is running.
    fn run_aside(&mut self, child: u32);

    /// Has the game's code give the fork its turn.
    fn call_game(&mut self, fork: u32) -> Status;

    fn tick_only_child(&mut self, fork: u32) -> Status {
        let plan = self.machine().plan;
        self.tick_strand(plan.step(fork).strand(0), plan.children(fork)[0]).status()
    }

    /// Starts the only child, and says whether that counts: not if it failed at once, having run only conditions.
    fn start_counted(&mut self, fork: u32) -> (Status, bool) {
        let before: u32 = self.machine().activity;
        let status: Status = self.tick_only_child(fork);
        (status, status != Status::Failure || self.machine().activity != before)
    }
}
