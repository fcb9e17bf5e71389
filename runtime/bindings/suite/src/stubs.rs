//! What the stubs of a player in Rust remember and decide.

use std::collections::{BTreeMap, VecDeque};

use treewright_runtime::Status;

use crate::script::Outcome;
use crate::words::Fields;

/// The reason that a stubbed command fails with.
pub const COMMAND_FAILED: &str = "its stub says so";

/// The stubs of one case, by node address.
#[derive(Default)]
pub struct Stubs {
    /// The outcomes that are left. None is empty.
    outcomes: BTreeMap<String, VecDeque<Outcome>>,
    /// The outcome of each running action, with the ticks that it has left.
    running: BTreeMap<String, Outcome>,
}

impl Stubs {
    pub fn set(&mut self, node: String, outcomes: Vec<Outcome>) {
        self.outcomes.insert(node, outcomes.into());
    }

    /// Takes the node's next outcome. One that is not instant is running from now on.
    pub fn start(&mut self, node: &str) -> Option<Outcome> {
        let left = self.outcomes.get_mut(node)?;
        let outcome = if left.len() > 1 { left.pop_front() } else { left.front().cloned() }?;
        if !outcome.is_instant() {
            self.running.insert(node.to_owned(), outcome.clone());
        }
        Some(outcome)
    }

    /// Makes a running action due in the next tick.
    pub fn finish(&mut self, node: &str, result: Status, outputs: Fields) {
        if let Some(outcome) = self.running.get_mut(node) {
            *outcome = Outcome { result, ticks: 1, outputs };
        }
    }

    pub fn halt(&mut self, node: &str) {
        self.running.remove(node);
    }

    /// Counts the coming tick, and takes the actions that are due in it.
    pub fn take_due(&mut self) -> BTreeMap<String, Outcome> {
        let is_due = |_: &String, outcome: &mut Outcome| {
            outcome.ticks = outcome.ticks.saturating_sub(1);
            outcome.is_instant()
        };
        self.running.extract_if(.., is_due).collect()
    }
}
