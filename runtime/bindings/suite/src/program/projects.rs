//! Gathers the suite's projects from the repository.

use std::path::Path;

use serde_json::json;
use treewright_model::Json;
use treewright_model::format::{FileKind, list_files, load_folder, write_catalog};

use crate::files;

pub const CATALOG: &str = "suite.nodes.json";

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../..");
const CONFORMANCE: &str = "editor/cli/tests/cli/conformance";
const CONFORMANCE_FILES: [&str; 2] = ["behaviortree-cpp.jsonl", "timers.jsonl"];
/// Each project that is copied: its folder in the suite, and in the repository.
const COPIED: [(&str, &str); 3] =
    [("samples", "trees"), ("recipes", "docs/recipes"), ("boundary", "runtime/bindings/suite/cases")];

/// Writes every project into `suite`, and gives each one's folder with the paths of its scenarios.
pub fn write_projects(suite: &Path) -> Result<Vec<(&'static str, Vec<String>)>, String> {
    let mut projects = vec![("conformance", write_conformance(&suite.join("conformance"))?)];
    for (folder, source) in COPIED {
        projects.push((folder, copy_project(&Path::new(REPOSITORY).join(source), &suite.join(folder))?));
    }
    Ok(projects)
}

fn write_conformance(to: &Path) -> Result<Vec<String>, String> {
    let kinds = json!({ "Test": { "kind": "condition" }, "Do": { "kind": "command" }, "Act": { "kind": "action" } });
    files::write(&to.join(CATALOG), json!({ "format": 1, "nodes": kinds }).to_string())?;
    let mut scenarios = Vec::new();
    for file in CONFORMANCE_FILES {
        for line in files::read(&Path::new(REPOSITORY).join(CONFORMANCE).join(file))?.lines() {
            let mut case: Json = serde_json::from_str(line).map_err(|error| format!("{file}: {error}"))?;
            let name = case["name"].as_str().ok_or_else(|| format!("{file}: a case has no name"))?;
            let (tree, scenario) = (format!("{name}.tree.json"), format!("{name}.scenario.json"));
            files::write(&to.join(&tree), case["tree"].to_string())?;
            case["scenario"]["tree"] = tree.into();
            files::write(&to.join(&scenario), case["scenario"].to_string())?;
            scenarios.push(scenario);
        }
    }
    Ok(scenarios)
}

/// The project's catalogs are merged into one.
fn copy_project(from: &Path, to: &Path) -> Result<Vec<String>, String> {
    files::write(&to.join(CATALOG), write_catalog(&load_folder(from).sources.catalog))?;
    let mut paths: Vec<String> = list_files(from);
    for path in paths.iter().filter(|path| FileKind::of(path) != Some(FileKind::Catalog)) {
        files::write(&to.join(path), files::read(&from.join(path))?)?;
    }
    paths.retain(|path| FileKind::of(path) == Some(FileKind::Scenario));
    if paths.is_empty() { Err(format!("{} has no scenarios", from.display())) } else { Ok(paths) }
}
