//! Keeps every file's problems current. A change checks only the files that it can affect.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;
use treewright_model::check::check_tree;
use treewright_model::format::FileKind;
use treewright_model::{Diagnostic, Sources, plain_path};
use treewright_project::document::{Content, Document};
use treewright_project::lint::{assets_of, lint_tree};
use treewright_project::storage::{Job, Waker, check_size, on_all_cores, side_by_side};
use treewright_project::sync::DiskSync;
use treewright_sim::check_scenario;

/// More work than this goes to the background, so that it cannot hold up a frame.
const MAX_FILES_IN_A_FRAME: usize = 24;
const MAX_NODES_IN_A_FRAME: usize = 3_000;

/// What the checks read.
#[derive(Clone, Copy)]
pub(super) struct CheckedProject<'a> {
    pub root: &'a Path,
    pub document: &'a Document,
    pub disk: &'a DiskSync,
    pub waker: &'a Waker,
}

/// The result of checking one file.
#[derive(Default)]
struct Finding {
    problems: Vec<Diagnostic>,
    /// The trees that the file names, whether they exist or not.
    uses: BTreeSet<String>,
    /// The assets that it names, in lowercase, since a disk may find them under any case.
    assets: BTreeSet<String>,
    node_count: usize,
}

#[derive(Default)]
pub(super) struct Checks {
    findings: BTreeMap<String, Finding>,
    /// With the reader's problems and line numbers, errors first. Files with none are left out.
    shown: BTreeMap<String, Vec<Diagnostic>>,
    changed: BTreeSet<String>,
    /// In lowercase.
    changed_assets: BTreeSet<String>,
    job: Job<Vec<(String, Finding)>>,
    revision: u64,
}

impl Checks {
    /// Empty, with a revision that follows that of `earlier`.
    pub fn after(earlier: &Self) -> Self {
        Self { revision: earlier.revision + 1, ..Self::default() }
    }

    pub fn problems(&self, path: &str) -> &[Diagnostic] {
        self.shown.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn all_problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.shown.values().flatten()
    }

    /// Grows whenever a file's problems change.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_running(&self) -> bool {
        self.job.is_running()
    }

    pub fn is_first_running(&self) -> bool {
        self.is_running() && self.findings.is_empty()
    }

    /// The trees and scenarios that name a tree.
    pub fn users_of<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a String> {
        self.findings.iter().filter(move |(_, finding)| finding.uses.contains(path)).map(|(user, _)| user)
    }

    /// `files`, and all that use them however indirectly.
    pub fn with_users(&self, mut files: BTreeSet<String>) -> BTreeSet<String> {
        loop {
            let others = self.findings.iter().filter(|(path, _)| !files.contains(*path));
            let users = others.filter(|(_, finding)| !finding.uses.is_disjoint(&files));
            let users: Vec<String> = users.map(|(path, _)| path.clone()).collect();
            if users.is_empty() {
                return files;
            }
            files.extend(users);
        }
    }

    pub fn invalidate(&mut self, paths: impl IntoIterator<Item = String>) {
        self.changed.extend(paths);
    }

    /// These assets came or went.
    pub fn invalidate_assets(&mut self, assets: BTreeSet<String>) {
        self.changed_assets.extend(assets.iter().map(|asset| asset.to_lowercase()));
    }

    /// Takes finished results, and checks what has been invalidated: at once if that is quick.
    pub fn refresh(&mut self, project: CheckedProject) {
        if let Some(findings) = self.job.poll() {
            self.accept(project, findings);
        }
        if self.changed.is_empty() && self.changed_assets.is_empty() || self.is_running() {
            return;
        }
        let (affected, document) = (self.take_affected(), project.document);
        let is_quick = affected.len() <= MAX_FILES_IN_A_FRAME
            && self.cost(&affected).is_some_and(|cost| cost <= MAX_NODES_IN_A_FRAME);
        let files: Vec<_> = affected
            .into_iter()
            .map(|path| (document.content(&path).cloned(), document.is_unsaved(&path), path))
            .collect();
        let (sources, root) = (document.sources().clone(), project.root.to_owned());
        let check_file = move |(content, is_unsaved, path): (Option<Content>, bool, String)| {
            let mut finding =
                content.as_ref().map(|content| check(&sources, &root, &path, content)).unwrap_or_default();
            finding.problems.extend(content.filter(|_| is_unsaved).and_then(|content| check_size(&path, &content)));
            (path, finding)
        };
        if is_quick {
            self.accept(project, files.into_iter().map(check_file).collect());
        } else {
            let check_all = || on_all_cores(|| files.into_par_iter().map(check_file).collect());
            self.job = Job::start(project.waker.clone(), check_all);
        }
    }

    /// Waits until every file is checked.
    pub fn finish(&mut self, project: CheckedProject) {
        self.refresh(project);
        while let Some(findings) = self.job.wait() {
            self.accept(project, findings);
            self.refresh(project);
        }
    }

    /// Works out what to show for a path. What the reader found, and line numbers, hold only while it is as saved.
    pub fn publish(&mut self, CheckedProject { document, disk, .. }: CheckedProject, path: &str) {
        let mut problems = self.findings.get(path).map(|finding| finding.problems.clone()).unwrap_or_default();
        problems.iter_mut().for_each(|problem| disk.listing().explain(problem));
        let shared = document.catalog_problems().iter().chain(&disk.listing().problems);
        problems.extend(shared.filter(|problem| problem.file == path).cloned());
        if let Some(report) = disk.report(path).filter(|_| !document.is_unsaved(path)) {
            problems.iter_mut().for_each(|problem| report.lines.locate(problem));
            problems.splice(0..0, report.problems.iter().cloned());
        }
        problems.sort_by_key(|problem| problem.severity);
        if problems == self.problems(path) {
            return;
        }
        self.revision += 1;
        if problems.is_empty() {
            self.shown.remove(path);
        } else {
            self.shown.insert(path.to_owned(), problems);
        }
    }

    fn accept(&mut self, project: CheckedProject, findings: Vec<(String, Finding)>) {
        for (path, finding) in findings {
            match project.document.content(&path) {
                Some(_) => self.findings.insert(path.clone(), finding),
                None => self.findings.remove(&path),
            };
            self.publish(project, &path);
        }
    }

    /// The changed files, all that use them however indirectly, and those that name a changed asset.
    fn take_affected(&mut self) -> BTreeSet<String> {
        let mut affected = std::mem::take(&mut self.changed);
        if affected.iter().any(|path| FileKind::of(path) == Some(FileKind::Catalog)) {
            affected.extend(self.findings.keys().cloned());
        }
        let mut affected = self.with_users(affected);
        let assets = std::mem::take(&mut self.changed_assets);
        let users = self.findings.iter().filter(|(_, finding)| !finding.assets.is_disjoint(&assets));
        affected.extend(users.map(|(path, _)| path.clone()));
        affected
    }

    /// How many nodes checking these files visits, embedded ones included. Unknown for a file never checked.
    fn cost(&self, paths: &BTreeSet<String>) -> Option<usize> {
        let mut pending: Vec<&String> = paths.iter().collect();
        let mut cost = 0;
        while let Some(path) = pending.pop().filter(|_| cost <= MAX_NODES_IN_A_FRAME) {
            let Some(finding) = self.findings.get(path) else { continue };
            cost += 1 + finding.node_count;
            pending.extend(&finding.uses);
        }
        paths.iter().all(|path| self.findings.contains_key(path)).then_some(cost)
    }
}

fn check(sources: &Sources, root: &Path, path: &str, content: &Content) -> Finding {
    let mut finding = Finding { uses: content.named_trees(), ..Finding::default() };
    match content {
        Content::Tree(tree) => {
            let (errors, advice) = side_by_side(|| check_tree(sources, path), || lint_tree(sources, path, Some(root)));
            finding.problems = errors.into_iter().chain(advice).collect();
            finding.assets = assets_of(sources, path).iter().map(|asset| plain_path(asset).to_lowercase()).collect();
            finding.node_count = tree.nodes().count();
        }
        Content::Scenario(scenario) => finding.problems = check_scenario(sources, path, scenario),
        Content::Catalog(_) | Content::Translation(_) | Content::Unreadable => {}
    }
    finding
}
