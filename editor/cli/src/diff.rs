//! `treewright diff`

use std::path::PathBuf;
use std::process::ExitCode;

use treewright_project::merge::{diff, may_mistake_nodes};

use super::terminal;
use super::versions::{VersionError, VersionFile, read_versions, sources_for};

/// Say what changed between two versions of a tree, by node
#[derive(clap::Args)]
pub struct Args {
    /// The earlier version
    old: PathBuf,
    /// The later version
    new: PathBuf,
    /// The tree's own path, if OLD and NEW are copies. It starts each line, and its project gives the captions.
    #[arg(value_name = "TREE")]
    path: Option<PathBuf>,
}

pub fn execute(Args { old, new, path }: Args) -> ExitCode {
    let files = [VersionFile { role: "old", file: &old }, VersionFile { role: "new", file: &new }];
    let name = path.as_deref().unwrap_or(&new);
    let [before, after] = match read_versions(files, path.as_deref()) {
        Ok(versions) => versions,
        Err(VersionError::Misuse(code)) => return code,
        Err(VersionError::Unreadable(roles)) => {
            let (name, roles) = (name.display(), roles.join(" and "));
            return terminal::failure(format!("{name}: nothing was compared, because {roles} cannot be read"));
        }
    };
    let prefix = terminal::line_prefix(path.as_deref());
    let changes = diff(&before.tree, &after.tree, &sources_for(name, &[]).catalog);
    for change in &changes {
        terminal::print(format!("{prefix}{change}"));
    }
    if may_mistake_nodes(&before, &after) {
        terminal::print_error(
            "note: nodes with no id are matched by position, so a move may show as edits; `treewright fmt` writes ids",
        );
    }
    if changes.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
