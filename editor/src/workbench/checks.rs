//! Keeps every file's problems current. An edit checks only the files that it can affect.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use treewright_model::check::check_tree;
use treewright_model::format::FileKind;
use treewright_model::{Diagnostic, Sources};
use treewright_project::document::Content;
use treewright_project::lint::lint_tree;
use treewright_project::storage::{Job, on_all_cores, side_by_side};
use treewright_sim::check_scenario;

use super::Workbench;

/// More work than this goes to the background, so that it cannot hold up a frame.
const MOST_FILES_IN_A_FRAME: usize = 24;
const MOST_NODES_IN_A_FRAME: usize = 3_000;

#[derive(Default)]
struct Finding {
    problems: Vec<Diagnostic>,
    /// The trees that the file names, whether they exist or not.
    uses: BTreeSet<String>,
    node_count: usize,
}

#[derive(Default)]
pub(super) struct Checks {
    findings: BTreeMap<String, Finding>,
    /// With the reader's problems and line numbers, errors first. Files with none are left out.
    shown: BTreeMap<String, Vec<Diagnostic>>,
    changed: BTreeSet<String>,
    job: Job<Vec<(String, Finding)>>,
    pub revision: u64,
}

impl Checks {
    pub fn after(earlier: &Self) -> Self {
        Self { revision: earlier.revision + 1, ..Self::default() }
    }

    pub fn invalidate(&mut self, paths: impl IntoIterator<Item = String>) {
        self.changed.extend(paths);
    }

    /// The changed files, and all that use them however indirectly.
    fn take_affected(&mut self) -> BTreeSet<String> {
        let mut affected: BTreeSet<String> = std::mem::take(&mut self.changed);
        if affected.iter().any(|path| FileKind::of(path) == Some(FileKind::Catalog)) {
            affected.extend(self.findings.keys().cloned());
            return affected;
        }
        loop {
            let unaffected = self.findings.iter().filter(|(path, _)| !affected.contains(*path));
            let users = unaffected.filter(|(_, finding)| !finding.uses.is_disjoint(&affected));
            let users: Vec<String> = users.map(|(path, _)| path.clone()).collect();
            if users.is_empty() {
                return affected;
            }
            affected.extend(users);
        }
    }

    /// How many nodes checking these files visits, embedded ones included. Unknown for a file never checked.
    fn cost(&self, paths: &BTreeSet<String>) -> Option<usize> {
        let mut pending: Vec<&String> = paths.iter().collect();
        let mut cost: usize = 0;
        while let Some(path) = pending.pop().filter(|_| cost <= MOST_NODES_IN_A_FRAME) {
            let Some(finding) = self.findings.get(path) else { continue };
            cost += 1 + finding.node_count;
            pending.extend(&finding.uses);
        }
        paths.iter().all(|path| self.findings.contains_key(path)).then_some(cost)
    }
}

fn check(sources: &Sources, root: Option<&Path>, path: String, content: Option<Content>) -> (String, Finding) {
    let finding: Finding = match content {
        Some(Content::Tree(tree)) => {
            let (mut problems, advice) =
                side_by_side(|| check_tree(sources, &path), || lint_tree(sources, &path, root));
            problems.extend(advice);
            let mut node_count: usize = 0;
            let uses = tree.nodes().inspect(|_| node_count += 1).filter_map(|node| node.embedded_path()).collect();
            Finding { problems, uses, node_count }
        }
        Some(Content::Scenario(scenario)) => Finding {
            problems: check_scenario(sources, &path, &scenario),
            uses: [scenario.tree_path()].into(),
            node_count: 0,
        },
        _ => Finding::default(),
    };
    (path, finding)
}

impl Workbench {
    /// Errors first.
    pub fn problems(&self, path: &str) -> &[Diagnostic] {
        self.project.checks.shown.get(path).map_or(&[], Vec::as_slice)
    }

    /// File by file.
    pub fn all_problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.project.checks.shown.values().flatten()
    }

    pub fn problems_revision(&self) -> u64 {
        self.project.checks.revision
    }

    pub fn is_checking(&self) -> bool {
        self.project.checks.job.is_running()
    }

    /// Until it ends, no problem is known.
    pub fn is_first_check_running(&self) -> bool {
        self.is_checking() && self.project.checks.findings.is_empty()
    }

    /// The trees and scenarios that name a tree.
    pub(super) fn users_of<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a String> {
        self.project
            .checks
            .findings
            .iter()
            .filter(move |(_, finding)| finding.uses.contains(path))
            .map(|(user, _)| user)
    }

    pub(super) fn refresh_checks(&mut self) {
        if let Some(findings) = self.project.checks.job.poll() {
            self.accept(findings);
        }
        if self.project.checks.changed.is_empty() || self.is_checking() {
            return;
        }
        let affected: BTreeSet<String> = self.project.checks.take_affected();
        let is_quick: bool = affected.len() <= MOST_FILES_IN_A_FRAME
            && self.project.checks.cost(&affected).is_some_and(|cost| cost <= MOST_NODES_IN_A_FRAME);
        let files: Vec<(String, Option<Content>)> =
            affected.into_iter().map(|path| (path.clone(), self.project.document.content(&path).cloned())).collect();
        let (sources, root): (Sources, Option<PathBuf>) =
            (self.project.document.sources().clone(), self.project.root.clone());
        let check_file = move |(path, content)| check(&sources, root.as_deref(), path, content);
        if is_quick {
            self.accept(files.into_iter().map(check_file).collect());
        } else {
            self.project.checks.job =
                Job::start(self.waker(), || on_all_cores(|| files.into_par_iter().map(check_file).collect()));
        }
    }

    pub(super) fn finish_checks(&mut self) {
        self.refresh_checks();
        while let Some(findings) = self.project.checks.job.wait() {
            self.accept(findings);
            self.refresh_checks();
        }
    }

    fn accept(&mut self, findings: Vec<(String, Finding)>) {
        for (path, finding) in findings {
            match self.project.document.content(&path) {
                Some(_) => self.project.checks.findings.insert(path.clone(), finding),
                None => self.project.checks.findings.remove(&path),
            };
            self.publish_problems(&path);
        }
    }

    /// What the reader found, and line numbers, hold only while the file is as it is on disk.
    pub(super) fn publish_problems(&mut self, path: &str) {
        let mut problems: Vec<Diagnostic> =
            self.project.checks.findings.get(path).map(|finding| finding.problems.clone()).unwrap_or_default();
        problems
            .extend(self.project.document.catalog_problems().iter().filter(|problem| problem.file == path).cloned());
        if let Some(on_disk) = self.project.disk.found(path).filter(|_| !self.project.document.is_unsaved(path)) {
            problems.iter_mut().for_each(|problem| on_disk.lines.locate(problem));
            problems.splice(0..0, on_disk.problems.iter().cloned());
        }
        problems.sort_by_key(|problem| problem.severity);
        if problems == self.problems(path) {
            return;
        }
        self.project.checks.revision += 1;
        if problems.is_empty() {
            self.project.checks.shown.remove(path);
        } else {
            self.project.checks.shown.insert(path.to_owned(), problems);
        }
    }
}
