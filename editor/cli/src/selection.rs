//! From the paths on a command line to the files that they name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use treewright_model::format::{project_path, project_root};
use treewright_model::storage::{Disk, list_all_projects};
use treewright_model::{Diagnostic, ProjectPath};

use super::terminal;

/// Project paths, by the root of their project.
pub type Selection = BTreeMap<PathBuf, BTreeSet<String>>;

/// The project root of each folder so far, since finding one lists folders.
type Roots = BTreeMap<Option<PathBuf>, PathBuf>;

/// Like [`select_readable`], but fails if anything in the named folders cannot be read.
pub fn select(paths: &[PathBuf]) -> Result<Selection, ExitCode> {
    refuse_unreadable(select_readable(paths)?)
}

/// What [`select`] gives for each path alone.
pub fn select_each(paths: &[PathBuf]) -> Result<Vec<Selection>, ExitCode> {
    let mut roots = Roots::new();
    paths.chunks(1).map(|path| refuse_unreadable(select_with(path, &mut roots)?)).collect()
}

fn refuse_unreadable((selection, unreadable): (Selection, Vec<Diagnostic>)) -> Result<Selection, ExitCode> {
    if unreadable.is_empty() {
        return Ok(selection);
    }
    for problem in unreadable {
        terminal::print_error(problem);
    }
    Err(terminal::failure("nothing was run, because part of the project cannot be read"))
}

/// The named files and every catalog, tree and scenario in the named folders, with an error for each path in those
/// folders that cannot be read. A path that is missing, or a folder with nothing to work on, is reported as misuse.
pub fn select_readable(paths: &[PathBuf]) -> Result<(Selection, Vec<Diagnostic>), ExitCode> {
    select_with(paths, &mut Roots::new())
}

fn select_with(paths: &[PathBuf], roots: &mut Roots) -> Result<(Selection, Vec<Diagnostic>), ExitCode> {
    let mut selection = Selection::new();
    let mut unreadable = Vec::new();
    for path in paths {
        if !path.exists() {
            return Err(terminal::missing(path));
        }
        let mut files = vec![path.clone()];
        if path.is_dir() {
            let listing = list_all_projects(&Disk::new(path));
            if listing.files.is_empty() && listing.problems.is_empty() {
                return Err(terminal::misuse(format!("{} holds no trees, catalogs or scenarios", path.display())));
            }
            files = listing.files.iter().map(|file| ProjectPath::new(file).on_disk(path)).collect();
            let folder = std::path::absolute(path).unwrap_or_else(|_| path.clone());
            let shown =
                |problem: Diagnostic| Diagnostic { file: terminal::shown_path(&folder, &problem.file), ..problem };
            unreadable.extend(listing.problems.into_iter().map(shown));
        }
        for file in files {
            let root: &Path = roots.entry(file.parent().map(Path::to_owned)).or_insert_with(|| project_root(&file));
            let Some(inside) = project_path(root, &file) else {
                return Err(terminal::misuse(format!("the name of {} is not valid Unicode", file.display())));
            };
            selection.entry(root.to_owned()).or_default().insert(inside);
        }
    }
    Ok((selection, unreadable))
}
