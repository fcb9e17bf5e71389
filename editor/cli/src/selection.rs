//! From the paths on a command line to the files that they name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use treewright_model::format::{find_files, project_path, project_root};

use super::terminal;

/// Project paths, by the root of their project.
pub type Selection = BTreeMap<PathBuf, BTreeSet<String>>;

/// The named files, and every catalog, tree and scenario in the named folders.
/// A path that is missing, or a folder with none of those, is reported as misuse.
pub fn select(paths: &[PathBuf]) -> Result<Selection, ExitCode> {
    let mut selection: Selection = Selection::new();
    let mut roots: BTreeMap<Option<PathBuf>, PathBuf> = BTreeMap::new();
    for path in paths {
        if !path.exists() {
            return Err(terminal::missing(path));
        }
        let files: Vec<PathBuf> = if path.is_dir() { find_files(path) } else { vec![path.clone()] };
        if files.is_empty() {
            return Err(terminal::misuse(format!("{} holds no trees, catalogs or scenarios", path.display())));
        }
        for file in files {
            let root: &Path = roots.entry(file.parent().map(Path::to_owned)).or_insert_with(|| project_root(&file));
            let Some(inside) = project_path(root, &file) else {
                return Err(terminal::misuse(format!("the name of {} is not valid Unicode", file.display())));
            };
            selection.entry(root.to_owned()).or_default().insert(inside);
        }
    }
    Ok(selection)
}
