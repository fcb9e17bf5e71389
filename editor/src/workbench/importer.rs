//! The steps of importing another tool's file.

use std::path::PathBuf;

use treewright_import::Plan;
use treewright_model::Diagnostic;
use treewright_project::storage::{Job, Waker};

#[derive(Default)]
pub enum ImportStage {
    #[default]
    Closed,
    /// The dialog is open, and shows why the last try failed.
    Asking { file: PathBuf, errors: Vec<String> },
    /// The import would replace files.
    Confirming(Plan),
    /// The report is open.
    Done(Plan),
}

#[derive(Default)]
pub struct Importer {
    stage: ImportStage,
    planning: Job<Result<Plan, Vec<Diagnostic>>>,
}

impl Importer {
    pub(super) fn asking(file: PathBuf) -> Self {
        Self { stage: ImportStage::Asking { file, errors: Vec::new() }, ..Self::default() }
    }

    pub(super) fn done(plan: Plan) -> Self {
        Self { stage: ImportStage::Done(plan), ..Self::default() }
    }

    pub fn stage(&self) -> &ImportStage {
        &self.stage
    }

    pub fn is_importing(&self) -> bool {
        self.planning.is_running()
    }

    pub(super) fn start(&mut self, file: PathBuf, folder: PathBuf, waker: Waker) {
        self.show_errors(Vec::new());
        self.planning = Job::start(waker, move || treewright_import::plan(&[file], &folder));
    }

    /// Returns a plan that has just been made, unless it needs confirming.
    pub(super) fn poll(&mut self) -> Option<Plan> {
        match self.planning.poll()? {
            Ok(plan) if plan.replaced().next().is_none() => return Some(plan),
            Ok(plan) => self.stage = ImportStage::Confirming(plan),
            Err(problems) => self.show_errors(problems.iter().map(Diagnostic::to_string).collect()),
        }
        None
    }

    /// Returns the plan that was waiting to be confirmed.
    pub(super) fn confirm(&mut self) -> Option<Plan> {
        if let ImportStage::Confirming(plan) = std::mem::take(&mut self.stage) { Some(plan) } else { None }
    }

    pub(super) fn show_errors(&mut self, found: Vec<String>) {
        if let ImportStage::Asking { errors, .. } = &mut self.stage {
            *errors = found;
        }
    }
}
