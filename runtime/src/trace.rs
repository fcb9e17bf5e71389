//! What happens inside a tick, for whoever wants to watch.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use treewright_model::Value;

/// A node of a compiled program. Nodes are numbered from 0, parents before children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeIndex(pub u32);

/// A blackboard slot of a compiled program, valid for that program only. A [`KeyHandle`](crate::KeyHandle) outlasts a reload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct KeyIndex(pub u32);

/// Receives the events of a tick in order. A tick with no observer runs code that has no tracing in it.
pub trait Observer {
    /// Called as `event` happens.
    fn record(&mut self, event: TraceEvent);
}

impl Observer for Vec<TraceEvent> {
    fn record(&mut self, event: TraceEvent) {
        self.push(event);
    }
}

/// One thing that happened. Every `Start` is followed by exactly one `Success`, `Failure` or `Halt` of that node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TraceEvent {
    /// A node was started.
    Start {
        /// The node.
        node: NodeIndex,
    },
    /// A game's action got past `prepare`, and the branches that it displaced have been halted.
    Begin {
        /// The action.
        node: NodeIndex,
    },
    /// A node succeeded.
    Success {
        /// The node.
        node: NodeIndex,
    },
    /// A node failed.
    Failure {
        /// The node.
        node: NodeIndex,
        /// Why, unless it merely passes on its children's results or the game gave no reason.
        reason: Option<Reason>,
    },
    /// A running node was stopped.
    Halt {
        /// The node.
        node: NodeIndex,
        /// The node that took over, or the ancestor that stopped it; `None` if the game did.
        by: Option<NodeIndex>,
    },
    /// A game's command or action is about to be called for the first time since it started.
    Call {
        /// The leaf.
        node: NodeIndex,
        /// The inputs that have a value, by name.
        inputs: Vec<(Arc<str>, Value)>,
    },
    /// A node changed a key.
    Write {
        /// The writer; `None` if the value came from the agent's group or from a restart.
        node: Option<NodeIndex>,
        /// The key.
        key: KeyIndex,
        /// The new value; `None` if it was cleared.
        value: Option<Value>,
    },
    /// A `Log` node ran.
    Log {
        /// The node.
        node: NodeIndex,
        /// Its message.
        message: Arc<str>,
    },
    /// An `Emit` node sent an event.
    Emit {
        /// The node.
        node: NodeIndex,
        /// The event's name.
        event: Arc<str>,
        /// What it carries.
        payload: Option<Value>,
    },
    /// An event that was posted to the agent is delivered in this tick.
    Deliver {
        /// The event's name.
        event: Arc<str>,
        /// What it carries.
        payload: Option<Value>,
    },
    /// A `Utility` decides by these scores: it is about to start or halt a child, or to fail.
    Scores {
        /// The `Utility`.
        node: NodeIndex,
        /// One for each enabled child. `None` is a child that is out because it failed.
        scores: Vec<Option<f64>>,
    },
    /// A `StateMachine` takes a transition.
    Transition {
        /// The machine.
        node: NodeIndex,
        /// The state that it leaves.
        from: NodeIndex,
        /// The state that it leads to.
        to: NodeIndex,
        /// The node whose list holds the transition: the machine, or `from`.
        owner: NodeIndex,
        /// Its position in that list as written, from 0.
        position: u32,
    },
}

/// Why a node failed by itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// Its condition was false.
    ConditionFalse,
    /// It needed a key that has no value.
    Unset(KeyIndex),
    /// A `Timeout` reached its deadline.
    TimedOut,
    /// A `Cooldown` still has this many seconds to go.
    CoolingDown(f64),
    /// A `Chance` did not come up.
    Unlucky,
    /// A `Once` repeats its child's earlier failure.
    FailedBefore,
    /// The event of an `OnEvent` was not delivered in this tick.
    NoEvent,
    /// Anything else, in words: a division by zero, or the game's own reason.
    Other(Arc<str>),
    /// A `Limit` is used up.
    UsedUp,
    /// A `Switch` has no child for this value.
    NoCase(Value),
    /// Every child of a `Utility` is out.
    AllOut,
}
