//! What a proof found.

use std::sync::Arc;

use treewright_model::Name;
use treewright_project::scenario::{Assertion, Expectation, FinalStatus, ScenarioFile};
use treewright_runtime::NodeIndex;

use crate::compiled_tree::CompiledTree;

/// A soft-lock, or a rule that does not hold.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The node that waits, or that broke the rule.
    pub node: Option<NodeIndex>,
    /// A sentence.
    pub message: String,
    /// It has been replayed, and fails.
    pub scenario: ScenarioFile,
    /// The moment of no return in that scenario.
    pub tick: u32,
}

impl Fault {
    /// For the name of its scenario's file.
    pub fn kind(&self) -> &'static str {
        let is_rule = |it: &Expectation| matches!(it.assertion, Assertion::Check(_) | Assertion::CanReach(_));
        if self.scenario.expect.iter().any(is_rule) { "broken-rule" } else { "soft-lock" }
    }
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Proved,
    Stuck(Box<Fault>),
    /// What grew too large or was left open, and what would help.
    Undecided(String),
}

impl Verdict {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Stuck(_) => "stuck",
            Self::Undecided(_) => "undecided",
        }
    }
}

pub struct Proof {
    pub compiled: Arc<CompiledTree>,
    pub verdict: Verdict,
    /// A sentence.
    pub assumptions: String,
    /// Those between ticks, and those at a choice inside one.
    pub states: usize,
    /// Roughly what the states took.
    pub bytes: usize,
    /// The scenario's rules, in words.
    pub rules: Vec<String>,
    /// If it is proved, the endings that a real run has reached, each with its outcome.
    pub endings: Vec<(FinalStatus, Option<Name>)>,
    /// The endings that were neither reached nor ruled out.
    pub doubtful_endings: Vec<(FinalStatus, Option<Name>)>,
    /// The top node of each branch that can never be reached.
    pub unreachable: Vec<NodeIndex>,
    /// Why the lists may be too short, if they may.
    pub caveat: Option<&'static str>,
}

impl Proof {
    /// "'won' (success)", "failure"
    fn ending_in_words((result, outcome): &(FinalStatus, Option<Name>)) -> String {
        outcome.as_ref().map_or_else(|| result.word().to_owned(), |outcome| format!("'{outcome}' ({})", result.word()))
    }

    /// Why it is stuck or undecided, or else what holds and how it can end.
    pub fn findings(&self) -> Vec<String> {
        match &self.verdict {
            Verdict::Stuck(fault) => return vec![fault.message.clone()],
            Verdict::Undecided(cause) => return vec![cause.clone()],
            Verdict::Proved => {}
        }
        let list = |endings: &[(FinalStatus, Option<Name>)]| {
            Vec::from_iter(endings.iter().map(Self::ending_in_words)).join(", ")
        };
        let mut sentences: Vec<String> = vec!["No wait can be locked.".to_owned()];
        sentences.extend(self.rules.iter().map(|rule| format!("This holds: {rule}.")));
        if !self.endings.is_empty() {
            sentences.push(format!("It can end with: {}.", list(&self.endings)));
        }
        if !self.doubtful_endings.is_empty() {
            sentences.push(format!("Neither reached nor ruled out: {}.", list(&self.doubtful_endings)));
        }
        if self.endings.is_empty() && self.doubtful_endings.is_empty() && self.caveat != Some(NOT_ALL_TRIED) {
            sentences.push("It never ends.".to_owned());
        }
        sentences.extend(self.caveat.map(str::to_owned));
        sentences
    }
}

pub const NOT_ALL_TRIED: &str =
    "It has no waits, so it cannot get stuck. Not all its runs were tried, so it may have more endings.";
pub const TIMERS_NOT_COUNTED: &str =
    "Timers were taken to last any time, so their real lengths may put more nodes out of reach.";
