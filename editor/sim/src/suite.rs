//! Runs many scenarios of one project, on every core.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use treewright_model::{Diagnostic, Sources};
use treewright_project::scenario::ScenarioFile;

use super::check::missing_tree;
use super::coverage::{Coverage, FileCoverage};
use super::judge::{Judgement, judge};
use super::progress::Progress;
use super::simulation::Simulation;
use super::stage::Stage;

pub struct Tested {
    /// The errors, if the scenario could not be run.
    pub judgement: Result<Judgement, Vec<Diagnostic>>,
    pub took: Duration,
}

impl Tested {
    pub fn has_passed(&self) -> bool {
        self.judgement.as_ref().is_ok_and(|judgement| judgement.failures.is_empty())
    }
}

#[derive(Default)]
pub struct Suite {
    /// By the scenario's path.
    pub results: BTreeMap<String, Tested>,
    pub coverage: Coverage,
    pub files: Vec<FileCoverage>,
}

impl Suite {
    /// `None` if it was cancelled.
    pub fn run(sources: &Sources, scenarios: &[(String, Arc<ScenarioFile>)], progress: &Progress) -> Option<Self> {
        let trees: BTreeSet<String> = scenarios.iter().map(|(_, scenario)| scenario.tree_path()).collect();
        let stages: BTreeMap<&String, Result<Arc<Stage>, Vec<Diagnostic>>> =
            trees.par_iter().map(|tree| (tree, Stage::build(sources, tree))).collect();
        let test = |(file, scenario): &(String, Arc<ScenarioFile>)| {
            let began: Instant = Instant::now();
            let stage = missing_tree(sources, file, scenario)
                .map_or_else(|| stages[&scenario.tree_path()].clone(), |it| Err(vec![it]));
            let judgement: Result<Judgement, Vec<Diagnostic>> =
                match stage.and_then(|stage| Simulation::of(stage, file, scenario)) {
                    Ok(simulation) => Ok(judge(simulation, progress)?),
                    Err(problems) => Err(problems),
                };
            progress.advance();
            Some((file.clone(), Tested { judgement, took: began.elapsed() }))
        };
        let results: BTreeMap<String, Tested> = scenarios.par_iter().map(test).collect::<Option<_>>()?;
        let mut coverage: Coverage = Coverage::default();
        for (file, scenario) in scenarios {
            if let (Ok(stage), Ok(judgement)) = (&stages[&scenario.tree_path()], &results[file].judgement) {
                coverage.add(&stage.outline, &judgement.started);
            }
        }
        Some(Self { results, files: coverage.by_file(sources), coverage })
    }
}
