//! The open project's problems, for the panels.

use std::collections::BTreeSet;

use treewright_model::Diagnostic;

use super::Workbench;
use super::checks::{CheckedProject, Checks};

impl Workbench {
    /// Errors first.
    pub fn problems(&self, path: &str) -> &[Diagnostic] {
        self.project.checks.problems(path)
    }

    /// File by file.
    pub fn all_problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.project.checks.all_problems()
    }

    pub fn problems_revision(&self) -> u64 {
        self.project.checks.revision()
    }

    pub fn is_checking(&self) -> bool {
        self.project.checks.is_running()
    }

    /// Until it ends, no problem is known.
    pub fn is_first_check_running(&self) -> bool {
        self.project.checks.is_first_running()
    }

    /// `file`, and all that use it however indirectly, as of the last check.
    pub fn file_and_users(&self, file: &str) -> BTreeSet<String> {
        self.project.checks.with_users([file.to_owned()].into())
    }

    pub(super) fn refresh_checks(&mut self) {
        self.with_checks(Checks::refresh);
    }

    pub(super) fn finish_checks(&mut self) {
        self.with_checks(Checks::finish);
    }

    pub(super) fn republish_problems(&mut self, paths: &[String]) {
        self.with_checks(|checks, project| paths.iter().for_each(|path| checks.publish(project, path)));
    }

    fn with_checks(&mut self, action: impl FnOnce(&mut Checks, CheckedProject)) {
        let project = &mut self.project;
        if let (Some(root), Some(disk)) = (&project.root, &project.disk) {
            action(&mut project.checks, CheckedProject { root, document: &project.document, disk, waker: &self.waker });
        }
    }
}
