//! What an exploration found.

use std::sync::Arc;

use treewright_model::Name;
use treewright_project::scenario::{FinalStatus, ScenarioFile};
use treewright_runtime::NodeIndex;

use super::settings::ExploreSettings;
use crate::compiled_tree::CompiledTree;

/// What every report of an exploration says about itself.
pub const CAVEAT: &str = "Exploring samples random runs: it can show a fault, but cannot prove that there is none.";

/// Something that runs did, with a small scenario that does it again.
#[derive(Clone, Debug)]
pub struct Finding {
    pub runs: u32,
    pub scenario: ScenarioFile,
}

#[derive(Clone, Debug)]
pub struct SoftLock {
    /// The node that waits.
    pub node: NodeIndex,
    pub message: String,
    pub finding: Finding,
}

pub struct Exploration {
    pub compiled: Arc<CompiledTree>,
    pub settings: ExploreSettings,
    /// Each way in which some run ended.
    pub endings: Vec<(FinalStatus, Finding)>,
    /// Each outcome that some run ended with, by name.
    pub outcomes: Vec<(Name, Finding)>,
    pub soft_locks: Vec<SoftLock>,
    /// The top node of each branch that no run reached.
    pub unreached: Vec<NodeIndex>,
}

impl Exploration {
    /// "62.5%"
    pub fn share(&self, runs: u32) -> String {
        format!("{:.1}%", 100.0 * f64::from(runs) / f64::from(self.settings.runs.max(1)))
    }

    pub fn runs_ending(&self, result: FinalStatus) -> u32 {
        self.endings.iter().find(|(ending, _)| *ending == result).map_or(0, |(_, finding)| finding.runs)
    }
}
