//! Runs many scenarios of one project, on every core.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use treewright_model::{Diagnostic, Sources};
use treewright_project::scenario::ScenarioFile;

use super::check::missing_tree;
use super::compiled::CompiledTree;
use super::coverage::{Coverage, FileCoverage};
use super::judge::{TestRun, judge};
use super::progress::Progress;
use super::simulation::Simulation;

pub struct TestResult {
    /// The errors, if the scenario could not be run.
    pub run: Result<TestRun, Vec<Diagnostic>>,
    pub took: Duration,
}

impl TestResult {
    pub fn has_passed(&self) -> bool {
        self.run.as_ref().is_ok_and(|run| run.failures.is_empty())
    }
}

#[derive(Default)]
pub struct Suite {
    /// By the scenario's path.
    pub results: BTreeMap<String, TestResult>,
    pub coverage: Coverage,
    pub files: Vec<FileCoverage>,
}

impl Suite {
    /// `None` if it was cancelled.
    pub fn run(sources: &Sources, scenarios: &[(String, Arc<ScenarioFile>)], progress: &Progress) -> Option<Self> {
        let trees: BTreeSet<String> = scenarios.iter().map(|(_, scenario)| scenario.tree_path()).collect();
        let compiled_trees: BTreeMap<&String, Result<Arc<CompiledTree>, Vec<Diagnostic>>> =
            trees.par_iter().map(|tree| (tree, CompiledTree::build(sources, tree))).collect();
        let test = |(file, scenario): &(String, Arc<ScenarioFile>)| {
            let began: Instant = Instant::now();
            let compiled = missing_tree(sources, file, scenario)
                .map_or_else(|| compiled_trees[&scenario.tree_path()].clone(), |it| Err(vec![it]));
            let run: Result<TestRun, Vec<Diagnostic>> =
                match compiled.and_then(|compiled| Simulation::of(compiled, file, scenario)) {
                    Ok(simulation) => Ok(judge(simulation, progress)?),
                    Err(problems) => Err(problems),
                };
            progress.advance();
            Some((file.clone(), TestResult { run, took: began.elapsed() }))
        };
        let results: BTreeMap<String, TestResult> = scenarios.par_iter().map(test).collect::<Option<_>>()?;
        let mut coverage: Coverage = Coverage::default();
        for (file, scenario) in scenarios {
            if let (Ok(compiled), Ok(run)) = (&compiled_trees[&scenario.tree_path()], &results[file].run) {
                coverage.add(&compiled.outline, &run.started);
            }
        }
        Some(Self { results, files: coverage.by_file(sources), coverage })
    }
}
