//! Importing other tools' files, and settling merge conflicts.

use std::path::{Path, PathBuf};
use std::time::Duration;

use treewright_import::Plan;
use treewright_model::{Diagnostic, Tree};
use treewright_project::document::{Outcome, Transaction};
use treewright_project::merge::{Conflict, Side, resolve};
use treewright_project::storage::Job;

use super::Workbench;
use crate::command::{Command, ExchangeCommand};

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
pub struct ExchangeState {
    pub import: ImportStage,
    planning: Job<Result<Plan, Vec<Diagnostic>>>,
}

impl ExchangeState {
    pub fn is_importing(&self) -> bool {
        self.planning.is_running()
    }

    fn show_errors(&mut self, found: Vec<String>) {
        if let ImportStage::Asking { errors, .. } = &mut self.import {
            *errors = found;
        }
    }
}

impl Workbench {
    pub(super) fn apply_exchange(&mut self, command: ExchangeCommand) -> Outcome {
        match command {
            ExchangeCommand::OfferImport(file) if !file.is_file() => {
                return Err(format!("{} is not a file. Choose the one to import.", file.display()).into());
            }
            ExchangeCommand::OfferImport(file) => {
                self.exchange =
                    ExchangeState { import: ImportStage::Asking { file, errors: Vec::new() }, ..Default::default() };
            }
            ExchangeCommand::Import { file, folder } => {
                self.exchange.show_errors(Vec::new());
                self.exchange.planning = Job::start(self.waker(), move || treewright_import::plan(&[file], &folder));
            }
            ExchangeCommand::ConfirmImport => {
                if let ImportStage::Confirming(plan) = std::mem::take(&mut self.exchange.import) {
                    self.carry_out_import(plan);
                }
            }
            ExchangeCommand::CloseImport => self.exchange = ExchangeState::default(),
            ExchangeCommand::Resolve(conflicts, side) => self.resolve_conflicts(&conflicts, side)?,
        }
        Ok(())
    }

    pub(super) fn can_exchange(&self, command: &ExchangeCommand) -> bool {
        !matches!(command, ExchangeCommand::Import { .. }) || !self.exchange.is_importing()
    }

    pub(super) fn update_exchange(&mut self, _dt: f64) -> Option<Duration> {
        match self.exchange.planning.poll()? {
            Ok(plan) if plan.replaced().next().is_some() => self.exchange.import = ImportStage::Confirming(plan),
            Ok(plan) => self.carry_out_import(plan),
            Err(problems) => self.exchange.show_errors(problems.iter().map(Diagnostic::to_string).collect()),
        }
        Some(Duration::ZERO)
    }

    fn carry_out_import(&mut self, plan: Plan) {
        if let Err(cause) = plan.apply() {
            return match self.exchange.import {
                ImportStage::Asking { .. } => self.exchange.show_errors(vec![cause]),
                _ => self.warn(cause),
            };
        }
        if self.is_project(&plan.folder) {
            plan.files.iter().for_each(|file| self.sync_file(&file.path));
        }
        let first = plan.files.first().filter(|file| file.path != treewright_import::CATALOG);
        self.apply(Command::OpenPath(plan.folder.join(first.map_or("", |file| &file.path))));
        self.exchange.import = ImportStage::Done(plan);
    }

    /// Whether this is the folder of the open project.
    pub fn is_project(&self, folder: &Path) -> bool {
        self.root().is_some_and(|root| root == folder || root.canonicalize().ok() == folder.canonicalize().ok())
    }

    fn resolve_conflicts(&mut self, conflicts: &[Conflict], side: Side) -> Outcome {
        let (path, tree) = self.active_path().zip(self.active_tree()).ok_or("No tree is open.")?;
        let resolved: Tree = resolve(tree, conflicts, side)?;
        let label: &str = if side == Side::Ours { "Use ours" } else { "Use theirs" };
        self.commit(Transaction::new(label).put(path, resolved))
    }
}
