//! Reads the versions of one tree, for `diff` and `merge`.

use std::path::Path;
use std::process::ExitCode;

use treewright_model::format::{Parsed, load_trees, project_root, read_file, read_tree};
use treewright_model::{Diagnostic, Sources, Tree};
use treewright_project::merge::Version;

use super::terminal;

/// One version of the tree.
pub struct VersionFile<'a> {
    /// Such as "base" or "theirs".
    pub role: &'static str,
    pub file: &'a Path,
}

pub enum VersionError {
    /// The roles of the versions that cannot be read. Their errors have been printed.
    Unreadable(Vec<&'static str>),
    /// It has been reported, and this is the exit code.
    Misuse(ExitCode),
}

/// Reads each version. `name` is the tree's real path, for when the files are git's temporary copies.
/// An empty file, which is how git gives a version that does not exist, is an empty tree.
pub fn read_versions<const N: usize>(
    sources: [VersionFile; N],
    name: Option<&Path>,
) -> Result<[Version; N], VersionError> {
    let misuse = |cause: String| VersionError::Misuse(terminal::misuse(cause));
    for VersionFile { file, .. } in &sources {
        if !is_null_device(file) && !file.exists() {
            return Err(VersionError::Misuse(terminal::missing(file)));
        } else if file.is_dir() {
            return Err(misuse(format!("{} is a folder, not a tree file", file.display())));
        }
    }
    let label = |source: &VersionFile| match name {
        Some(name) => format!("{} ({})", name.display(), source.role),
        None => source.file.display().to_string(),
    };
    let mut unreadable = Vec::new();
    let versions = sources.each_ref().map(|source| {
        read_version(source.file, &label(source)).unwrap_or_else(|problems| {
            for error in problems.iter().filter(|problem| problem.is_error()) {
                terminal::print_error(error);
            }
            unreadable.push(source.role);
            Version::default()
        })
    });
    if !unreadable.is_empty() {
        return Err(VersionError::Unreadable(unreadable));
    }
    // Another kind of file is known by its fields, since git's temporary files have no endings.
    let is_other =
        |tree: &Tree| ["nodes", "events", "tree", "lines"].iter().any(|field| tree.extras.fields.get(field).is_some());
    match versions.iter().position(|Version { tree, .. }| tree.root.is_none() && is_other(tree)) {
        Some(at) => Err(misuse(format!("{} is not a tree; compare it as text", label(&sources[at])))),
        None => Ok(versions),
    }
}

/// What `git difftool` passes for the missing side of an added or deleted file. On Windows it is no file.
fn is_null_device(path: &Path) -> bool {
    path == "/dev/null" || (cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul"))
}

fn read_version(path: &Path, name: &str) -> Result<Version, Vec<Diagnostic>> {
    let bytes =
        if is_null_device(path) { Vec::new() } else { read_file(name, path).map_err(|problem| vec![problem])? };
    if bytes.is_empty() {
        return Ok(Version::default());
    }
    let parsed: Parsed<Tree> = read_tree(name, &bytes);
    Ok(Version { made_ids: parsed.lines.made_ids().cloned().collect(), tree: parsed.into_result()? })
}

/// The catalog of the project that `path` is in, and the trees that `versions` embed.
pub fn sources_for(path: &Path, versions: &[&Version]) -> Sources {
    load_trees(&project_root(path), versions.iter().flat_map(|version| version.tree.all_embedded_paths())).sources
}
