//! What is wrong with a scenario, given the project that it is in.

use treewright_model::{Catalog, Code, Diagnostic, Place, ProjectPath, Sources, Suggester};
use treewright_project::scenario::{ScenarioFile, ScenarioPart};
use treewright_runtime::outline::Outline;

use super::clock::Clock;
use super::compiled_tree::{default_outcomes, is_stubbed};
use super::resolved::ResolvedScenario;
use super::resolver::Resolver;

/// How many of a project's trees are searched for a missing one that has moved to another folder.
const MAX_SEARCHED_TREES: usize = 400;

/// The problems of the scenario itself. Its names cannot be looked up in a tree that has errors of its own.
pub fn check_scenario(sources: &Sources, file: &str, scenario: &ScenarioFile) -> Vec<Diagnostic> {
    match Outline::build(sources, &scenario.tree_path()) {
        Ok(outline) => resolve(&outline, sources, file, scenario).1,
        Err(_) => missing_tree(sources, file, scenario).into_iter().chain(bad_dt(file, scenario)).collect(),
    }
}

/// The problems of the `stub` fields in one catalog file.
pub fn check_stubs(catalog: &Catalog, file: &str) -> Vec<Diagnostic> {
    let leaves = catalog.nodes.iter().filter(|(_, spec)| is_stubbed(spec));
    let faults = leaves.filter_map(|(name, spec)| Some((name, default_outcomes(name, spec).err()?)));
    faults
        .map(|(name, message)| Diagnostic::error(Code::BadValue, file, Place::NodeType(name.clone()), message))
        .collect()
}

pub fn missing_tree(sources: &Sources, file: &str, scenario: &ScenarioFile) -> Option<Diagnostic> {
    let path: String = scenario.tree_path();
    (!sources.trees.contains_key(&path)).then(|| {
        let meant = moved_tree(sources, ProjectPath::new(&path))
            .or_else(|| Suggester::new(sources.trees.len()).in_project(&path, &sources.trees));
        let message = format!("there is no tree '{path}'");
        Diagnostic::error(Code::MissingTree, file, ScenarioPart::Tree.place(), message).about(&path, meant)
    })
}

/// A tree with the same file name. The search begins at the folder of `path`.
fn moved_tree<'a>(sources: &'a Sources, path: ProjectPath<'_>) -> Option<&'a str> {
    let (folder, name) = (path.folder().as_str().to_owned(), path.file_name());
    let trees = sources.trees.range(folder.clone()..).chain(sources.trees.range(..folder));
    let mut paths = trees.take(MAX_SEARCHED_TREES).map(|(other, _)| other.as_str());
    paths.find(|other| other.ends_with(name) && ProjectPath::new(other).file_name() == name)
}

/// The result leaves out the parts that have a problem.
pub fn resolve(
    outline: &Outline,
    sources: &Sources,
    file: &str,
    scenario: &ScenarioFile,
) -> (ResolvedScenario, Vec<Diagnostic>) {
    let mut resolver = Resolver::new(outline, sources, file, Clock::new(scenario.dt()).unwrap_or_default());
    let resolved = resolver.scenario(scenario);
    (resolved, bad_dt(file, scenario).into_iter().chain(resolver.problems).collect())
}

fn bad_dt(file: &str, scenario: &ScenarioFile) -> Option<Diagnostic> {
    Clock::new(scenario.dt()).is_none().then(|| {
        let (min, max, given) = (Clock::MIN_DT, Clock::MAX_DT, scenario.dt());
        let message = format!("\"dt\" must be from {min} to {max} seconds, not {given}");
        Diagnostic::error(Code::BadValue, file, ScenarioPart::Dt.place(), message)
    })
}
