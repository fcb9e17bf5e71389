//! What `run`, `test` and `explore` share: reading scenarios with their trees, and reporting their errors.

use std::path::Path;
use std::sync::Arc;

use treewright_model::Diagnostic;
use treewright_model::check::embedded_trees;
use treewright_model::format::{FileKind, Loaded, Parsed, load_folder, load_trees, read_file};
use treewright_project::scenario::{ScenarioFile, read_scenario};
use treewright_sim::{CompiledTree, check_scenario, missing_tree};

use super::terminal;

/// Some files of one project, with all that they need.
pub struct Cast<'a> {
    root: &'a Path,
    /// It holds the scenarios' lines and problems too.
    pub loaded: Loaded,
    /// Those that could be read, by path. A tree stands for a scenario that plays it with the default stubs.
    pub scenarios: Vec<(String, Arc<ScenarioFile>)>,
}

impl<'a> Cast<'a> {
    /// With `is_whole`, every tree of the project is read, and not only those that `files` need.
    pub fn load(root: &'a Path, files: &[&String], is_whole: bool) -> Self {
        let read = |file: &str| match FileKind::of(file) {
            Some(FileKind::Scenario) => match read_file(file, &root.join(file)) {
                Ok(bytes) => read_scenario(file, &bytes),
                Err(problem) => Parsed::refused(vec![problem]),
            },
            _ => Parsed { value: Some(ScenarioFile::new(file)), ..Parsed::refused(Vec::new()) },
        };
        let parsed: Vec<Parsed<ScenarioFile>> = files.iter().map(|file| read(file)).collect();
        let trees: Vec<String> = parsed.iter().filter_map(|each| Some(each.value.as_ref()?.tree_path())).collect();
        let mut loaded: Loaded = if is_whole { load_folder(root) } else { load_trees(root, &trees) };
        // The other trees are what "did you mean" chooses from.
        if !is_whole && trees.iter().any(|tree| !loaded.lines.contains_key(tree)) {
            loaded = load_folder(root);
        }
        let mut scenarios: Vec<(String, Arc<ScenarioFile>)> = Vec::new();
        for (file, each) in files.iter().zip(parsed) {
            loaded.lines.entry((*file).clone()).or_insert(each.lines);
            loaded.problems.extend(each.problems);
            scenarios.extend(each.value.map(|scenario| ((*file).clone(), Arc::new(scenario))));
        }
        Self { root, loaded, scenarios }
    }

    pub fn scenario(&self, file: &str) -> Option<&Arc<ScenarioFile>> {
        self.scenarios.iter().find(|(path, _)| path == file).map(|(_, scenario)| scenario)
    }

    /// What reading found in `file`, in the catalogs, and in the trees that it plays.
    pub fn reading_problems(&self, file: &str) -> Vec<Diagnostic> {
        let tree: Option<String> = self.scenario(file).map(|scenario| scenario.tree_path());
        let played: Vec<String> = tree.map(|tree| embedded_trees(&self.loaded.sources, &tree)).unwrap_or_default();
        // A file that could not be read at all is known only from the node that embeds it.
        let nodes = played.iter().filter_map(|path| self.loaded.sources.trees.get(path)).flat_map(|tree| tree.nodes());
        let unread = nodes.filter(|node| !node.disabled).filter_map(|node| node.embedded_path());
        let unread: Vec<String> = unread.filter(|path| !self.loaded.sources.trees.contains_key(path)).collect();
        let needed: Vec<String> = [played, unread, vec![file.to_owned()]].concat();
        let is_needed = |file: &String| FileKind::of(file) == Some(FileKind::Catalog) || needed.contains(file);
        self.loaded.problems.iter().filter(|problem| is_needed(&problem.file)).cloned().collect()
    }

    /// The compiled tree of `file`. Its problems go to standard error, and with any error there is none.
    pub fn compiled(&self, file: &str) -> Option<(Arc<CompiledTree>, &ScenarioFile)> {
        let problems: Vec<Diagnostic> = self.reading_problems(file);
        self.report(&problems);
        let scenario: &ScenarioFile = self.scenario(file).filter(|_| !problems.iter().any(Diagnostic::is_error))?;
        let sources = &self.loaded.sources;
        let compiled: Result<Arc<CompiledTree>, Vec<Diagnostic>> = match missing_tree(sources, file, scenario) {
            Some(problem) => Err(vec![problem]),
            None => CompiledTree::build(sources, &scenario.tree_path()),
        };
        let compiled: Arc<CompiledTree> = compiled.inspect_err(|problems| self.report(problems)).ok()?;
        let is_plain: bool = FileKind::of(file) != Some(FileKind::Scenario);
        let problems: Vec<Diagnostic> = if is_plain { Vec::new() } else { check_scenario(sources, file, scenario) };
        self.report(&problems);
        (!problems.iter().any(Diagnostic::is_error)).then_some((compiled, scenario))
    }

    /// A problem with its line, and its file as one would type it.
    pub fn describe(&self, problem: &Diagnostic) -> String {
        let mut problem: Diagnostic = problem.clone();
        self.loaded.locate(&mut problem);
        terminal::problem_line(self.root, &problem)
    }

    pub fn report(&self, problems: &[Diagnostic]) {
        problems.iter().for_each(|problem| terminal::print_error(self.describe(problem)));
    }

    pub fn shown(&self, file: &str) -> String {
        terminal::shown_path(self.root, file)
    }
}
