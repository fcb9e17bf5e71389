//! `treewright diff`

use std::path::PathBuf;
use std::process::ExitCode;

use treewright_project::merge::{diff, may_mistake_nodes};

use super::terminal;
use super::versions::{catalog_for, read_versions};

/// Say what changed between two versions of a tree, by node
#[derive(clap::Args)]
pub struct Args {
    /// The earlier version
    old: PathBuf,
    /// The later version
    new: PathBuf,
}

pub fn execute(Args { old, new }: Args) -> ExitCode {
    let [before, after] = match read_versions([&old, &new]) {
        Ok(versions) => versions,
        Err(code) => return code,
    };
    let changes: Vec<String> = diff(&before.tree, &after.tree, &catalog_for(&new));
    changes.iter().for_each(terminal::print);
    if may_mistake_nodes(&before, &after) {
        terminal::print_error(
            "note: nodes with no id are matched by position, so a move may show as edits; `treewright fmt` writes ids",
        );
    }
    if changes.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
