//! An asset that is not on disk.

use std::path::Path;

use rustc_hash::FxHashMap;
use treewright_model::{ProjectPath, closest_name};

use crate::lint::definition::{Check, Lint, Report};

pub const LINT: Lint = Lint {
    name: "missing-asset",
    explanation: "The project's folder has no file at an asset's path.",
    check: Check::Tree(check),
    fixes: |fixer| fixer.replace_value(),
};

/// Each suggestion lists a folder, so only a tree's first missing assets get one.
const MAX_SUGGESTIONS: usize = 10;
const MAX_NAMES_COMPARED: usize = 1_000;

fn check(report: &mut Report) {
    let Some(folder) = report.file.folder else { return };
    let mut exists = FxHashMap::default();
    let mut suggestions = FxHashMap::default();
    for asset in &report.file.assets {
        let path = ProjectPath::new(&asset.path);
        if path.leaves_project() || *exists.entry(path).or_insert_with(|| path.on_disk(folder).exists()) {
            continue;
        }
        if suggestions.len() < MAX_SUGGESTIONS {
            suggestions.entry(path).or_insert_with(|| closest_file(folder, path));
        }
        let suggestion = suggestions.get(&path).and_then(Option::as_deref);
        report.warn_asset(asset, suggestion, format!("the asset '{path}' is not in the project"));
    }
}

/// The file of the same folder whose name is closest.
fn closest_file(root: &Path, asset: ProjectPath) -> Option<String> {
    let entries = std::fs::read_dir(asset.folder().on_disk(root)).ok()?.flatten().take(MAX_NAMES_COMPARED);
    let names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    Some(asset.folder().join(closest_name(asset.file_name(), names.iter().map(String::as_str))?))
}
