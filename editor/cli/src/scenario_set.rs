//! What `run`, `test`, `explore` and `prove` share: reading scenarios with their trees, and reporting their errors.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use treewright_model::Diagnostic;
use treewright_model::check::embedded_trees;
use treewright_model::format::{FileKind, Loaded, Parsed, load_folder, load_trees, read_file};
use treewright_project::scenario::{ScenarioFile, read_scenario};
use treewright_sim::{CompiledTree, check_scenario, missing_tree};

use super::terminal;

/// How much of a project is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Trees {
    /// The trees that the scenarios play, and those that they embed.
    Played,
    All,
}

/// Some scenarios of one project, with the trees and catalogs that they need.
pub struct ScenarioSet<'a> {
    pub root: &'a Path,
    /// It holds the scenarios' lines and problems too.
    pub loaded: Loaded,
    /// Those that could be read, by path. A tree stands for a scenario that plays it with the default stubs.
    pub scenarios: BTreeMap<String, Arc<ScenarioFile>>,
    /// Indexes into the problems of `loaded`.
    problems_by_file: BTreeMap<String, Vec<usize>>,
    catalog_problems: Vec<usize>,
}

impl<'a> ScenarioSet<'a> {
    pub fn load(root: &'a Path, files: &BTreeSet<String>, wanted: Trees) -> Self {
        let read = |file: &str| match FileKind::of(file) {
            Some(FileKind::Scenario) => match read_file(file, &root.join(file)) {
                Ok(bytes) => read_scenario(file, &bytes),
                Err(problem) => Parsed::refused(vec![problem]),
            },
            _ => Parsed { value: Some(ScenarioFile::new(file)), ..Parsed::refused(Vec::new()) },
        };
        let parsed: Vec<Parsed<ScenarioFile>> = files.iter().map(|file| read(file)).collect();
        let trees: Vec<String> = parsed.iter().filter_map(|each| Some(each.value.as_ref()?.tree_path())).collect();
        let mut loaded = if wanted == Trees::All { load_folder(root) } else { load_trees(root, &trees) };
        // The other trees are what "did you mean" chooses from.
        if wanted == Trees::Played && trees.iter().any(|tree| !loaded.lines.contains_key(tree)) {
            loaded = load_folder(root);
        }
        let mut scenarios = BTreeMap::new();
        for (file, each) in files.iter().zip(parsed) {
            loaded.lines.entry(file.clone()).or_insert(each.lines);
            loaded.problems.extend(each.problems);
            if let Some(scenario) = each.value {
                scenarios.insert(file.clone(), Arc::new(scenario));
            }
        }
        let (mut problems_by_file, mut catalog_problems) = (BTreeMap::<String, Vec<usize>>::new(), Vec::new());
        for (index, problem) in loaded.problems.iter().enumerate() {
            match FileKind::of(&problem.file) {
                Some(FileKind::Catalog) => catalog_problems.push(index),
                _ => problems_by_file.entry(problem.file.clone()).or_default().push(index),
            }
        }
        Self { root, loaded, scenarios, problems_by_file, catalog_problems }
    }

    /// What reading found in `file`, in the catalogs, and in the trees that it plays.
    pub fn reading_problems(&self, file: &str) -> Vec<&Diagnostic> {
        let tree: Option<String> = self.scenarios.get(file).map(|scenario| scenario.tree_path());
        let played: Vec<String> = tree.map(|tree| embedded_trees(&self.loaded.sources, &tree)).unwrap_or_default();
        // A file that could not be read at all is known only from the node that embeds it.
        let trees = played.iter().filter_map(|path| self.loaded.sources.trees.get(path));
        let unread = trees
            .flat_map(|tree| tree.nodes().filter(|node| !node.disabled).flat_map(|node| tree.embedded_paths(node)));
        let unread: Vec<String> = unread.filter(|path| !self.loaded.sources.trees.contains_key(path)).collect();
        let needed: BTreeSet<&str> = played.iter().chain(&unread).map(String::as_str).chain([file]).collect();
        let own = needed.into_iter().filter_map(|file| self.problems_by_file.get(file)).flatten();
        let mut indexes: Vec<usize> = own.chain(&self.catalog_problems).copied().collect();
        indexes.sort_unstable();
        indexes.into_iter().map(|index| &self.loaded.problems[index]).collect()
    }

    /// The compiled tree of `file`. Prints its problems, and gives `None` if any is an error.
    pub fn compile(&self, file: &str) -> Option<(Arc<CompiledTree>, &ScenarioFile)> {
        let problems = self.reading_problems(file);
        self.report(problems.iter().copied());
        let scenario: &ScenarioFile =
            self.scenarios.get(file).filter(|_| !problems.iter().any(|problem| problem.is_error()))?;
        let sources = &self.loaded.sources;
        let compiled: Result<Arc<CompiledTree>, Vec<Diagnostic>> = match missing_tree(sources, file, scenario) {
            Some(problem) => Err(vec![problem]),
            None => CompiledTree::build(sources, &scenario.tree_path()),
        };
        let compiled: Arc<CompiledTree> = compiled.inspect_err(|problems| self.report(problems)).ok()?;
        let is_tree = FileKind::of(file) != Some(FileKind::Scenario);
        let problems: Vec<Diagnostic> = if is_tree { Vec::new() } else { check_scenario(sources, file, scenario) };
        self.report(&problems);
        (!problems.iter().any(Diagnostic::is_error)).then_some((compiled, scenario))
    }

    /// The problem with its line filled in.
    pub fn located(&self, problem: &Diagnostic) -> Diagnostic {
        let mut problem = problem.clone();
        self.loaded.locate(&mut problem);
        problem
    }

    /// Prints problems to standard error.
    pub fn report<'p>(&self, problems: impl IntoIterator<Item = &'p Diagnostic>) {
        for problem in problems {
            terminal::print_error(terminal::problem_line(self.root, &self.located(problem)));
        }
    }

    /// The path of `file` as one would type it in the current folder.
    pub fn shown(&self, file: &str) -> String {
        terminal::shown_path(self.root, file)
    }
}
