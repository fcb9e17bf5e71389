//! `treewright merge`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use treewright_model::format::{
    FileKind, project_path, project_root, read_file, read_translations, read_tree, write_translations, write_tree,
};
use treewright_model::lines::Translations;
use treewright_model::{Diagnostic, Name};
use treewright_project::merge::{Conflict, Wording, conflicts_in, merge, merge_into_drafts, new_errors, unsafe_place};
use treewright_project::storage::{explain, write_atomically};
use treewright_project::text;

use super::terminal;
use super::versions::{VersionError, VersionFile, read_versions, sources_for};

/// Merge two versions of a tree by node, or of a translation file by entry, as a git merge driver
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
    if FileKind::of(path) == Some(FileKind::Translation) {
        return merge_translations(&args, path).unwrap_or_else(refuse);
    }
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
        print_conflict(&format!("{prefix}conflict: {}{}", wording.title, tag(conflict.node())), &wording);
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

/// The error says why nothing was merged.
fn merge_translations(args: &Args, path: &Path) -> Result<ExitCode, String> {
    let name = path.display().to_string();
    let read = |role: &str, file: &Path| {
        let unreadable = |problem: &Diagnostic| format!("{role} cannot be read: {}", problem.message);
        let bytes = read_file(&name, file).map_err(|problem| unreadable(&problem))?;
        // Git gives a version that does not exist as an empty file.
        if bytes.is_empty() {
            return Ok(Translations::default());
        }
        let parsed = read_translations(&name, &bytes);
        match parsed.problems.iter().find(|problem| problem.is_error()) {
            Some(error) => Err(unreadable(error)),
            None => Ok(parsed.value.unwrap_or_default()),
        }
    };
    let (base, ours, theirs) = (read("base", &args.base)?, read("ours", &args.ours)?, read("theirs", &args.theirs)?);
    let (merged, conflicts) = merge_into_drafts(&base, &ours, &theirs);
    write_atomically(&args.ours, write_translations(&merged).as_bytes())
        .map_err(|error| format!("cannot write {}: {}", args.ours.display(), explain(&error)))?;
    if conflicts.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    for wording in &conflicts {
        print_conflict(&format!("{name}: conflict: {}", wording.title), wording);
    }
    let count = text::count(conflicts.len(), "conflict");
    terminal::print(format!("{name}: {count}. The file keeps both sides: open it in Treewright to choose."));
    Ok(ExitCode::FAILURE)
}

fn print_conflict(heading: &str, wording: &Wording) {
    terminal::print(heading);
    terminal::print(format!("  ours:   {}", wording.ours));
    terminal::print(format!("  theirs: {}", wording.theirs));
}
