//! Applies the importer's commands, and opens what it wrote.

use std::path::Path;
use std::time::Duration;

use treewright_import::Plan;
use treewright_project::document::Outcome;
use treewright_project::storage::is_same_folder;

use super::Workbench;
use super::importer::{ImportStage, Importer};
use crate::command::{Command, ImportCommand};

impl Workbench {
    pub(super) fn apply_import(&mut self, command: ImportCommand) -> Outcome {
        match command {
            ImportCommand::Offer(file) if !file.is_file() => {
                return Err(format!("{} is not a file. Choose the one to import.", file.display()).into());
            }
            ImportCommand::Offer(file) => self.importer = Importer::asking(file),
            ImportCommand::Start { file, folder } => self.importer.start(file, folder, self.waker.clone()),
            ImportCommand::Confirm => {
                if let Some(plan) = self.importer.confirm() {
                    self.write_import(plan);
                }
            }
            ImportCommand::Close => self.importer = Importer::default(),
        }
        Ok(())
    }

    pub(super) fn update_import(&mut self) -> Option<Duration> {
        if !self.importer.is_importing() {
            return None;
        }
        if let Some(plan) = self.importer.poll() {
            self.write_import(plan);
        }
        (!self.importer.is_importing()).then_some(Duration::ZERO)
    }

    fn write_import(&mut self, plan: Plan) {
        if let Err(cause) = plan.apply() {
            return match self.importer.stage() {
                ImportStage::Asking { .. } => self.importer.show_errors(vec![cause]),
                _ => self.warn(cause),
            };
        }
        if self.is_project(&plan.folder) {
            self.rescan_now(plan.files.iter().map(|file| file.path.clone()));
        }
        let first = plan.files.first().filter(|file| file.path != treewright_import::CATALOG);
        self.apply(Command::OpenPath(plan.folder.join(first.map_or("", |file| &file.path))));
        self.importer = Importer::done(plan);
    }

    /// Whether this is the folder of the open project.
    pub fn is_project(&self, folder: &Path) -> bool {
        self.root().is_some_and(|root| is_same_folder(root, folder))
    }
}
