//! Runs many scenarios of one project, on every core.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use treewright_model::{Diagnostic, Sources};
use treewright_project::scenario::ScenarioFile;

use super::check::{check_scenario, missing_tree, resolve};
use super::compiled_tree::CompiledTree;
use super::coverage::{Coverage, FileCoverage};
use super::embedding::EmbeddedTrees;
use super::progress::Progress;
use super::simulation::Simulation;
use super::test_run::{TestRun, run_test_in};

pub struct TestResult {
    /// The errors, if the scenario could not be run.
    pub run: Result<TestRun, Vec<Diagnostic>>,
    pub warnings: Vec<Diagnostic>,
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
        let mut by_tree: BTreeMap<String, Vec<(&String, &ScenarioFile)>> = BTreeMap::new();
        for (file, scenario) in scenarios {
            by_tree.entry(scenario.tree_path()).or_default().push((file, scenario));
        }
        let embedded: OnceLock<EmbeddedTrees> = OnceLock::new();
        let parts =
            by_tree.par_iter().map(|(tree, scenarios)| Self::of_tree(sources, &embedded, tree, scenarios, progress));
        let suite = parts.try_reduce(Self::default, |suite, part| Some(suite.merged(part)))?;
        Some(Self { files: suite.coverage.by_file(sources), ..suite })
    }

    /// Runs the scenarios of one tree, which is compiled once and then dropped.
    fn of_tree(
        sources: &Sources,
        embedded: &OnceLock<EmbeddedTrees>,
        tree: &str,
        scenarios: &[(&String, &ScenarioFile)],
        progress: &Progress,
    ) -> Option<Self> {
        let compiled = CompiledTree::build(sources, tree);
        let test = |(file, scenario): &(&String, &ScenarioFile)| {
            let began = Instant::now();
            let (simulation, warnings) = start(sources, &compiled, file, scenario);
            let mut coverage = Coverage::default();
            let run = match simulation {
                Ok(simulation) => {
                    let outline = Arc::clone(&simulation.compiled().outline);
                    let (run, started) =
                        run_test_in(simulation, &|| embedded.get_or_init(|| EmbeddedTrees::of(sources)), progress)?;
                    coverage.add(&outline, &started);
                    Ok(run)
                }
                Err(errors) => Err(errors),
            };
            progress.advance();
            let result = TestResult { run, warnings, took: began.elapsed() };
            Some(Self { results: [((*file).clone(), result)].into(), coverage, files: Vec::new() })
        };
        scenarios.par_iter().map(test).try_reduce(Self::default, |suite, part| Some(suite.merged(part)))
    }

    fn merged(mut self, other: Self) -> Self {
        self.results.extend(other.results);
        self.coverage.merge(other.coverage);
        self
    }
}

/// A scenario's run before its first tick, or the errors that prevent one; and the scenario's warnings.
fn start(
    sources: &Sources,
    compiled: &Result<Arc<CompiledTree>, Vec<Diagnostic>>,
    file: &str,
    scenario: &ScenarioFile,
) -> (Result<Simulation, Vec<Diagnostic>>, Vec<Diagnostic>) {
    match (missing_tree(sources, file, scenario), compiled) {
        (Some(missing), _) => (Err(vec![missing]), Vec::new()),
        (None, Err(errors)) => {
            let problems = check_scenario(sources, file, scenario).into_iter();
            (Err(errors.clone()), problems.filter(|problem| !problem.is_error()).collect())
        }
        (None, Ok(compiled)) => {
            let (resolved, problems) = resolve(&compiled.outline, &compiled.sources, file, scenario);
            let (errors, warnings): (Vec<_>, Vec<_>) = problems.into_iter().partition(Diagnostic::is_error);
            (
                if errors.is_empty() { Ok(Simulation::new(Arc::clone(compiled), resolved)) } else { Err(errors) },
                warnings,
            )
        }
    }
}
