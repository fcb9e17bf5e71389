//! `treewright merge`

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use treewright_model::format::{read_tree, write_tree};
use treewright_model::{Catalog, Diagnostic, Tree};
use treewright_project::merge::{Conflict, conflicts_in, merge, new_errors, unsafe_place};
use treewright_project::storage::{explain, write_atomically};
use treewright_project::text;

use super::terminal;
use super::versions::{catalog_for, read_versions};

/// Merge two versions of a tree by node, as a git merge driver
#[derive(clap::Args)]
pub struct Args {
    /// The version that both sides began with
    base: PathBuf,
    /// Our version. The result is written here.
    ours: PathBuf,
    /// Their version
    theirs: PathBuf,
}

pub fn execute(args: Args) -> ExitCode {
    let [base, ours, theirs] = match read_versions([&args.base, &args.ours, &args.theirs]) {
        Ok(versions) => versions,
        Err(code) => return code,
    };
    let catalog: Arc<Catalog> = catalog_for(&args.ours);
    if let Some(place) = unsafe_place(&base, &ours, &theirs, &catalog) {
        return terminal::failure(format!(
            "nothing was merged: both sides changed nodes {place} that have no id, so they cannot be matched. \
             Run `treewright fmt` and commit first, then make the other side's changes on top of that."
        ));
    }
    let merged: Tree = merge(&base.tree, &ours.tree, &theirs.tree, &catalog);
    let text: String = write_tree(&merged);
    if let Some(error) = read_tree("", text.as_bytes()).problems.iter().find(|problem| problem.is_error()) {
        return terminal::failure(format!("nothing was written, because once merged {}", error.message));
    }
    if let Err(error) = write_atomically(&args.ours, text.as_bytes()) {
        return terminal::failure(format!("cannot write {}: {}", args.ours.display(), explain(&error)));
    }
    let conflicts: Vec<Conflict> = conflicts_in(&merged);
    for (conflict, wording) in conflicts.iter().zip(Conflict::describe(&conflicts, &merged, &catalog)) {
        let id: Option<String> = conflict.node().filter(|id| !id.is_empty()).map(|id| format!(" [{id}]"));
        terminal::print(format!("conflict: {}{}", wording.title, id.unwrap_or_default()));
        terminal::print(format!("  ours:   {}", wording.ours));
        terminal::print(format!("  theirs: {}", wording.theirs));
    }
    if conflicts.is_empty() {
        return report_errors(&new_errors(&merged, [&ours.tree, &theirs.tree], &catalog));
    }
    terminal::print(format!(
        "{}. The tree keeps both sides: open it in Treewright to choose.",
        text::count(conflicts.len(), "conflict")
    ));
    ExitCode::FAILURE
}

/// Fails if changes that are each fine have left errors between them.
fn report_errors(errors: &[Diagnostic]) -> ExitCode {
    for error in errors {
        let id: String = error.place.node().map(|id| format!(" [{id}]")).unwrap_or_default();
        terminal::print(format!("conflict: once merged, {}{id}", error.message));
    }
    if errors.is_empty() {
        return ExitCode::SUCCESS;
    }
    terminal::print(
        "The tree has the changes of both sides, which do not fit together: open it in Treewright to mend it.",
    );
    ExitCode::FAILURE
}
