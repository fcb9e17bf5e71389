//! Runs all scenarios, or explores or proves a tree, in the background, and keeps the results.

use std::sync::Arc;
use std::time::Duration;

use treewright_model::{Diagnostic, Sources};
use treewright_project::document::{Outcome, Transaction, display_name};
use treewright_project::scenario::ScenarioFile;
use treewright_project::storage::Job;
use treewright_project::text::count;
use treewright_sim::{
    Accepted, CompiledTree, EmbeddedTrees, Exploration, ExploreSettings, Explorer, Fault, Progress, Proof, ProofLimits,
    Prover, Suite, Verdict, accept_run,
};

use super::messages::cannot_play;
use crate::command::{DebuggerCommand, Pane, ResultsTab};
use crate::workbench::context::{EditorContext, Effects};

enum TaskResult {
    Suite(Suite),
    /// For the scenario at this path.
    Accepted(String, Box<Result<Accepted, Vec<Diagnostic>>>),
    Exploration(Result<Exploration, Vec<Diagnostic>>),
    Proof(Result<Proof, Vec<Diagnostic>>),
}

/// Work in the background. Dropping it cancels it.
pub struct Task {
    pub label: &'static str,
    /// `None` for a search, which cannot tell how much is left.
    total: Option<u32>,
    progress: Arc<Progress>,
    job: Job<Option<TaskResult>>,
    revision: u64,
}

impl Task {
    pub fn done_of_total(&self) -> Option<(u32, u32)> {
        Some((self.progress.done(), self.total?))
    }

    pub fn states(&self) -> u64 {
        self.progress.states()
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// A result, with the revision of the document that it was made from.
pub struct Versioned<T> {
    pub value: T,
    pub revision: u64,
}

#[derive(Default)]
pub struct Analysis {
    pub(super) explore_settings: ExploreSettings,
    tab: ResultsTab,
    shows_coverage: bool,
    task: Option<Task>,
    suite: Option<Versioned<Suite>>,
    exploration: Option<Versioned<Result<Exploration, Vec<Diagnostic>>>>,
    proof_limits: ProofLimits,
    proof: Option<Versioned<Result<Proof, Vec<Diagnostic>>>>,
}

impl Analysis {
    pub fn shows_coverage(&self) -> bool {
        self.shows_coverage
    }

    /// Whether to shade the node as one that no scenario reached.
    pub fn is_uncovered(&self, file: &str, id: &str) -> bool {
        self.shows_coverage && self.suite.as_ref().is_some_and(|suite| !suite.value.coverage.is_reached(file, id))
    }

    pub fn tab(&self) -> ResultsTab {
        self.tab
    }

    pub fn task(&self) -> Option<&Task> {
        self.task.as_ref()
    }

    pub fn suite(&self) -> Option<&Versioned<Suite>> {
        self.suite.as_ref()
    }

    pub fn explore_settings(&self) -> ExploreSettings {
        self.explore_settings
    }

    pub fn exploration(&self) -> Option<&Versioned<Result<Exploration, Vec<Diagnostic>>>> {
        self.exploration.as_ref()
    }

    pub fn proof_seconds(&self) -> f64 {
        self.proof_limits.time.as_secs_f64()
    }

    pub(super) fn set_proof_seconds(&mut self, seconds: f64) {
        self.proof_limits.time = Duration::try_from_secs_f64(seconds.max(0.1)).unwrap_or(Duration::MAX);
    }

    pub fn proof(&self) -> Option<&Versioned<Result<Proof, Vec<Diagnostic>>>> {
        self.proof.as_ref()
    }

    pub(super) fn fault(&self) -> Option<(&Proof, &Fault)> {
        let proof: &Proof = self.proof()?.value.as_ref().ok()?;
        if let Verdict::Stuck(fault) = &proof.verdict { Some((proof, fault)) } else { None }
    }

    pub(super) fn show(&mut self, effects: &mut Effects, tab: ResultsTab) {
        self.tab = tab;
        effects.bring_forward(Pane::Scenarios);
    }

    pub(super) fn cancel(&mut self) {
        self.task = None;
    }

    pub(super) fn toggle_coverage(&mut self, cx: EditorContext, effects: &mut Effects) {
        self.shows_coverage ^= true;
        let is_current = self.suite().is_some_and(|suite| suite.revision == cx.document.revision());
        if self.shows_coverage && !is_current {
            self.run_scenarios(cx, effects);
        }
    }

    fn start_task(
        &mut self,
        cx: EditorContext,
        label: &'static str,
        total: Option<u32>,
        work: impl FnOnce(&Sources, &Progress) -> Option<TaskResult> + Send + 'static,
    ) {
        let (sources, progress): (Sources, Arc<Progress>) = (cx.document.sources().clone(), Arc::default());
        let shared: Arc<Progress> = Arc::clone(&progress);
        let job: Job<Option<TaskResult>> = Job::start(cx.waker.clone(), move || work(&sources, &shared));
        self.task = Some(Task { label, total, progress, job, revision: cx.document.revision() });
    }

    pub(super) fn run_scenarios(&mut self, cx: EditorContext, effects: &mut Effects) {
        let scenarios: Vec<(String, Arc<ScenarioFile>)> =
            cx.document.scenarios().map(|(path, scenario)| (path.to_owned(), Arc::clone(scenario))).collect();
        self.start_task(cx, "Running scenarios", Some(scenarios.len() as u32), move |sources, progress| {
            Suite::run(sources, &scenarios, progress).map(TaskResult::Suite)
        });
        self.show(effects, ResultsTab::Scenarios);
    }

    pub(super) fn explore(&mut self, cx: EditorContext, effects: &mut Effects, scenario: Option<String>) -> Outcome {
        let tree: String = cx.tree_to_play().ok_or("Open a tree to explore it.")?;
        let file: String = scenario.unwrap_or_else(|| tree.clone());
        let base: Arc<ScenarioFile> =
            cx.document.scenario(&file).cloned().unwrap_or_else(|| ScenarioFile::new(&tree).into());
        let settings: ExploreSettings = self.explore_settings;
        self.start_task(cx, "Exploring", Some(settings.runs), move |sources, progress| {
            match CompiledTree::build(sources, &tree)
                .and_then(|compiled| Explorer::new(compiled, &EmbeddedTrees::of(sources), &file, &base, settings))
            {
                Ok(explorer) => explorer.run(progress).map(Ok),
                Err(problems) => Some(Err(problems)),
            }
            .map(TaskResult::Exploration)
        });
        self.show(effects, ResultsTab::Exploration);
        Ok(())
    }

    /// Proves the open tree or scenario. One that is merely chosen for rehearsals does not narrow the proof.
    pub(super) fn prove(&mut self, cx: EditorContext, effects: &mut Effects) -> Outcome {
        let tree: String = cx.tree_to_play().ok_or("Open a tree to prove it.")?;
        let file: String = cx.active_path.unwrap_or(&tree).to_owned();
        let base: Arc<ScenarioFile> =
            cx.document.scenario(&file).cloned().unwrap_or_else(|| ScenarioFile::new(&tree).into());
        let limits: ProofLimits = self.proof_limits;
        self.start_task(cx, "Proving", None, move |sources, progress| {
            let embedded = EmbeddedTrees::of(sources);
            let prover =
                CompiledTree::build(sources, &tree).and_then(|compiled| Prover::new(compiled, &embedded, &file, &base));
            prover.map(|prover| prover.run(limits, progress)).transpose().map(TaskResult::Proof)
        });
        self.show(effects, ResultsTab::Proof);
        Ok(())
    }

    /// Records the scenario at `path` again.
    pub(super) fn accept(&mut self, cx: EditorContext, path: String) -> Outcome {
        let old = Arc::clone(cx.document.scenario(&path).ok_or("That scenario is no longer in the project.")?);
        self.start_task(cx, "Recording again", Some(1), move |sources, progress| {
            let accepted = CompiledTree::build(sources, &old.tree_path())
                .and_then(|compiled| accept_run(&compiled, &path, &old, progress));
            (!progress.is_cancelled()).then(|| TaskResult::Accepted(path, Box::new(accepted)))
        });
        Ok(())
    }

    /// Takes the result of the background work, or says when to show its progress again. A proof's fault opens if the
    /// debugger `is_free`.
    pub(super) fn update(&mut self, cx: EditorContext, effects: &mut Effects, is_free: bool) -> Option<Duration> {
        let task: &mut Task = self.task.as_mut()?;
        let revision: u64 = task.revision;
        match task.job.poll() {
            None if task.job.is_running() => return Some(Duration::from_millis(100)),
            Some(Some(TaskResult::Suite(value))) => self.suite = Some(Versioned { value, revision }),
            Some(Some(TaskResult::Exploration(value))) => self.exploration = Some(Versioned { value, revision }),
            Some(Some(TaskResult::Proof(value))) => {
                self.proof = Some(Versioned { value, revision });
                if is_free && revision == cx.document.revision() && self.fault().is_some() {
                    effects.apply(DebuggerCommand::ShowFault);
                }
            }
            Some(Some(TaskResult::Accepted(..))) if revision != cx.document.revision() => {
                effects.warn("The project changed while the run was being recorded. Accept it again.");
            }
            Some(Some(TaskResult::Accepted(path, accepted))) => match *accepted {
                Ok(accepted) => keep(effects, &path, accepted),
                Err(problems) => effects.warn(cannot_play(cx.document, &problems).0),
            },
            _ => effects.warn("The work stopped before it had a result."),
        }
        self.task = None;
        Some(Duration::ZERO)
    }
}

/// Puts an accepted run in place of the scenario at `path`, and tests all again.
fn keep(effects: &mut Effects, path: &str, Accepted { scenario, removed }: Accepted) {
    effects.apply(Transaction::new("Accept the run").put(path, scenario));
    let done = format!("'{}' now expects this run.", display_name(path));
    match removed {
        0 => effects.notify(done),
        _ => effects.warn(format!("{done} That removed {} that no longer held.", count(removed, "expectation"))),
    }
    effects.apply(DebuggerCommand::RunScenarios);
}
