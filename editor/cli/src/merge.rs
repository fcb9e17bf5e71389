//! `treewright merge`

use std::path::PathBuf;
use std::process::ExitCode;

use treewright_model::Name;
use treewright_model::format::{project_path, project_root, read_tree, write_tree};
use treewright_project::merge::{Conflict, conflicts_in, merge, new_errors, unsafe_place};
use treewright_project::storage::{explain, write_atomically};
use treewright_project::text;

use super::terminal;
use super::versions::{VersionError, VersionFile, read_versions, sources_for};

/// Merge two versions of a tree by node, as a git merge driver
#[derive(clap::Args)]
pub struct Args {
    /// The version that both sides began with
    base: PathBuf,
    /// Our version. The result is written here.
    ours: PathBuf,
    /// Their version
    theirs: PathBuf,
    /// The tree's own path (git's %P). It names the tree in messages, and its project gives the node types.
    #[arg(value_name = "TREE")]
    path: Option<PathBuf>,
}

pub fn execute(args: Args) -> ExitCode {
    let path = args.path.as_deref().unwrap_or(&args.ours);
    let name = path.display();
    let refuse =
        |cause: String| terminal::failure(format!("{name}: nothing was merged, and ours is as it was: {cause}"));
    let files = [("base", &args.base), ("ours", &args.ours), ("theirs", &args.theirs)];
    let [base, ours, theirs] =
        match read_versions(files.map(|(role, file)| VersionFile { role, file }), args.path.as_deref()) {
            Ok(versions) => versions,
            Err(VersionError::Misuse(code)) => return code,
            Err(VersionError::Unreadable(roles)) => return refuse(format!("{} cannot be read", roles.join(" and "))),
        };
    let project = sources_for(path, &[&ours, &theirs]);
    let catalog = &*project.catalog;
    if let Some(place) = unsafe_place(&base, &ours, &theirs, catalog) {
        return refuse(format!(
            "both sides changed nodes {place} that have no id, so they cannot be matched. \
             Run `treewright fmt` and commit first, then make the other side's changes on top of that."
        ));
    }
    let merged = merge(&base.tree, &ours.tree, &theirs.tree, catalog);
    let text = write_tree(&merged);
    if let Some(error) = read_tree("", text.as_bytes()).problems.iter().find(|problem| problem.is_error()) {
        return refuse(format!("once merged, {}", error.message));
    }
    if let Err(error) = write_atomically(&args.ours, text.as_bytes()) {
        return refuse(format!("cannot write {}: {}", args.ours.display(), explain(&error)));
    }
    if merged.nodes().any(|node| !catalog.nodes.contains_key(&node.type_name)) {
        let advice = match args.path {
            Some(_) => "Run `treewright check` when the catalogs are merged too.",
            None => "To let git's merge driver find their catalog, end its command with `merge %O %A %B %P`.",
        };
        terminal::print_error(format!("note: {name} has nodes of unknown types, which were not checked. {advice}"));
    }

    let prefix = terminal::line_prefix(args.path.as_deref());
    let tag = |id: Option<&Name>| id.filter(|id| !id.is_empty()).map(|id| format!(" [{id}]")).unwrap_or_default();
    let conflicts = conflicts_in(&merged);
    for (conflict, wording) in conflicts.iter().zip(Conflict::describe(&conflicts, &merged, catalog)) {
        terminal::print(format!("{prefix}conflict: {}{}", wording.title, tag(conflict.node())));
        terminal::print(format!("  ours:   {}", wording.ours));
        terminal::print(format!("  theirs: {}", wording.theirs));
    }
    if !conflicts.is_empty() {
        let count = text::count(conflicts.len(), "conflict");
        terminal::print(format!("{name}: {count}. The tree keeps both sides: open it in Treewright to choose."));
        return ExitCode::FAILURE;
    }
    // Changes that are each fine can be an error together.
    let own_path = project_path(&project_root(path), path).unwrap_or_default();
    let errors = new_errors(&merged, [&ours.tree, &theirs.tree], &project, &own_path);
    if errors.is_empty() {
        return ExitCode::SUCCESS;
    }
    for error in errors {
        terminal::print(format!("{prefix}conflict: once merged, {}{}", error.message, tag(error.place.node())));
    }
    terminal::print(format!(
        "{name}: the tree has the changes of both sides, which do not fit together: open it in Treewright to mend it."
    ));
    ExitCode::FAILURE
}
