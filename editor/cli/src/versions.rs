//! Reads the versions of one tree, for `diff` and `merge`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use treewright_model::format::{Parsed, load_trees, project_root, read_file, read_tree};
use treewright_model::{Catalog, Diagnostic, Tree};
use treewright_project::merge::Version;

use super::terminal;

/// Reads each version, or says what is wrong with them. An empty file, which is how git gives a version
/// that does not exist, is an empty tree.
pub fn read_versions<const N: usize>(paths: [&PathBuf; N]) -> Result<[Version; N], ExitCode> {
    if let Some(missing) = paths.iter().find(|path| !path.exists()) {
        return Err(terminal::missing(missing));
    }
    if let Some(folder) = paths.iter().find(|path| path.is_dir()) {
        return Err(terminal::misuse(format!("{} is a folder, not a tree file", folder.display())));
    }
    let mut problems: Vec<Diagnostic> = Vec::new();
    let versions: [Version; N] =
        paths.map(|path| read_version(path).map_err(|found| problems.extend(found)).unwrap_or_default());
    if !problems.is_empty() {
        problems.iter().filter(|problem| problem.is_error()).for_each(terminal::print_error);
        return Err(ExitCode::FAILURE);
    }
    // Git's temporary files have no telling names.
    let is_other =
        |tree: &Tree| ["nodes", "events", "tree"].iter().any(|field| tree.extras.fields.get(field).is_some());
    match versions.iter().position(|Version { tree, .. }| tree.root.is_none() && is_other(tree)) {
        Some(at) => Err(terminal::misuse(format!("{} is not a tree; compare it as text", paths[at].display()))),
        None => Ok(versions),
    }
}

fn read_version(path: &Path) -> Result<Version, Vec<Diagnostic>> {
    let name: String = path.display().to_string();
    let bytes: Vec<u8> = read_file(&name, path).map_err(|problem| vec![problem])?;
    if bytes.is_empty() {
        return Ok(Version::default());
    }
    let parsed: Parsed<Tree> = read_tree(&name, &bytes);
    Ok(Version { made_ids: parsed.lines.made_ids().cloned().collect(), tree: parsed.into_result()? })
}

/// The node types of the project that `path` is in, for captions and kinds.
pub fn catalog_for(path: &Path) -> Arc<Catalog> {
    load_trees(&project_root(path), [""; 0]).sources.catalog
}
