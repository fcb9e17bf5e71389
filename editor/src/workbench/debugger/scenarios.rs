//! Making and replaying scenarios, and running them all or exploring in the background.

use std::sync::Arc;
use std::time::Duration;

use treewright_model::format::FileKind;
use treewright_model::{Diagnostic, Name, Sources};
use treewright_project::document::{Outcome, Refusal, Transaction, display_name};
use treewright_project::scenario::ScenarioFile;
use treewright_project::storage::Job;
use treewright_sim::{CompiledTree, Exploration, ExploreSettings, Explorer, Progress, Suite};

use super::Workbench;
use crate::command::{Command, Pane};

enum Finished {
    Suite(Suite),
    Exploration(Result<Exploration, Vec<Diagnostic>>),
}

/// Work in the background. Dropping it cancels it.
pub struct Task {
    pub label: &'static str,
    total: u32,
    progress: Arc<Progress>,
    job: Job<Option<Finished>>,
    revision: u64,
}

impl Task {
    pub fn done_of_total(&self) -> (u32, u32) {
        (self.progress.done(), self.total)
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// A result, with the revision of the document that it was made from.
pub struct Dated<T> {
    pub value: T,
    pub revision: u64,
}

fn file_stem(path: &str) -> &str {
    display_name(path).rsplit('/').next().unwrap_or(path)
}

impl Workbench {
    pub(super) fn show_scenarios(&mut self, is_exploring: bool) {
        self.project.debugger.shows_exploring = is_exploring;
        self.apply(Command::Show(Pane::Scenarios));
    }

    pub(super) fn choose_scenario(&mut self, scenario: Option<String>) -> Outcome {
        let shown: Option<String> = self.shown_run().map(|run| run.outline().path().to_owned());
        let tree: String = shown.clone().or(self.tree_to_play()).ok_or("Open a tree first.")?;
        match &scenario {
            Some(path) => self.project.debugger.chosen.insert(tree.clone(), path.clone()),
            None => self.project.debugger.chosen.remove(&tree),
        };
        if shown.is_some() {
            self.start_run(&tree, scenario)?;
        }
        Ok(())
    }

    pub(super) fn replay_to(&mut self, path: String, tick: u32, node: Option<Name>) -> Outcome {
        let tree: String =
            self.document().scenario(&path).ok_or("That scenario is no longer in the project.")?.tree_path();
        self.start_run(&tree, Some(path.clone()))?.skip_to(tick);
        self.project.debugger.chosen.insert(tree.clone(), path);
        self.apply(Command::Reveal { file: tree, address: node });
        Ok(())
    }

    pub(super) fn new_scenario(&mut self) -> Outcome {
        let tree: String = self.tree_to_play().ok_or("Open the tree that the scenario is for.")?;
        self.add_scenario("", ScenarioFile::new(tree)).map(drop)
    }

    pub(super) fn save_as_scenario(&mut self) -> Outcome {
        let run = self.project.debugger.run().ok_or("Play a tree first.")?;
        let session = run.session().ok_or("Only a rehearsal can be saved as a scenario.")?;
        let (scenario, has_one_tree): (ScenarioFile, bool) =
            (session.to_scenario(run.recording()), session.has_one_tree());
        let path: String = self.add_scenario("run", scenario)?;
        if has_one_tree {
            self.notify(format!(
                "Added '{}', which replays this run. Save the project to keep it.",
                display_name(&path)
            ));
        } else {
            self.warn("The tree was edited during this run. The scenario plays the edited tree from the start, so it may differ.");
        }
        Ok(())
    }

    /// Gives the new file's path.
    pub(super) fn add_scenario(&mut self, name: &str, scenario: ScenarioFile) -> Result<String, Refusal> {
        let stem: String = [file_stem(&scenario.tree_path()), name].join("-").trim_end_matches('-').to_owned();
        let numbered = |number: u32| {
            let suffix: String = if number == 1 { String::new() } else { format!("-{number}") };
            format!("scenarios/{stem}{suffix}{}", FileKind::Scenario.ending())
        };
        let is_free = |path: &String| self.document().paths().all(|other| other.to_lowercase() != path.to_lowercase());
        let path: String = (1..).map(numbered).find(is_free).unwrap_or_default();
        self.commit(Transaction::new("Add scenario").put(path.clone(), scenario))?;
        self.dispatch(Command::OpenFile(path.clone()))?;
        Ok(path)
    }

    fn start_task(
        &mut self,
        label: &'static str,
        total: u32,
        work: impl FnOnce(&Sources, &Progress) -> Option<Finished> + Send + 'static,
    ) {
        let (sources, progress): (Sources, Arc<Progress>) = (self.document().sources().clone(), Arc::default());
        let shared: Arc<Progress> = Arc::clone(&progress);
        let job: Job<Option<Finished>> = Job::start(self.waker(), move || work(&sources, &shared));
        self.project.debugger.task = Some(Task { label, total, progress, job, revision: self.document().revision() });
    }

    pub(super) fn run_scenarios(&mut self) {
        let scenarios: Vec<(String, Arc<ScenarioFile>)> =
            self.document().scenarios().map(|(path, scenario)| (path.to_owned(), Arc::clone(scenario))).collect();
        self.start_task("Running scenarios", scenarios.len() as u32, move |sources, progress| {
            Suite::run(sources, &scenarios, progress).map(Finished::Suite)
        });
        self.show_scenarios(false);
    }

    pub(super) fn explore(&mut self) -> Outcome {
        let tree: String = self.tree_to_play().ok_or("Open a tree to explore it.")?;
        let file: String = self.chosen_scenario().unwrap_or(&tree).to_owned();
        let base: Arc<ScenarioFile> =
            self.document().scenario(&file).cloned().unwrap_or_else(|| ScenarioFile::new(&tree).into());
        let settings: ExploreSettings = self.project.debugger.explore_settings;
        self.start_task("Exploring", settings.runs, move |sources, progress| {
            match CompiledTree::build(sources, &tree)
                .and_then(|compiled| Explorer::new(compiled, &file, &base, settings))
            {
                Ok(explorer) => explorer.run(progress).map(Ok),
                Err(problems) => Some(Err(problems)),
            }
            .map(Finished::Exploration)
        });
        self.show_scenarios(true);
        Ok(())
    }

    /// Takes the result of the background work, or says when to show its progress again.
    pub(super) fn poll_task(&mut self) -> Option<Duration> {
        let task: &mut Task = self.project.debugger.task.as_mut()?;
        let revision: u64 = task.revision;
        match task.job.poll() {
            None if task.job.is_running() => return Some(Duration::from_millis(100)),
            Some(Some(Finished::Suite(value))) => self.project.debugger.suite = Some(Dated { value, revision }),
            Some(Some(Finished::Exploration(value))) => {
                self.project.debugger.exploration = Some(Dated { value, revision })
            }
            _ => self.warn("The work stopped before it had a result."),
        }
        self.project.debugger.task = None;
        Some(Duration::ZERO)
    }
}
