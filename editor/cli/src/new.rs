//! `treewright new`

use std::path::PathBuf;
use std::process::ExitCode;

use treewright_project::merge::write_git_attributes;
use treewright_project::storage::{copy_samples, create_mission, explain};

use super::terminal;

/// Start a project with a copy of the samples
#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder
    dir: PathBuf,
    /// Start with placeholders for a typical mission, in place of the samples
    #[arg(long)]
    mission: bool,
}

pub fn execute(Args { dir, mission }: Args) -> ExitCode {
    if let Err(cause) = if mission { create_mission(&dir) } else { copy_samples(&dir) } {
        return terminal::failure(cause);
    }
    if let Err(error) = write_git_attributes(&dir) {
        return terminal::failure(format!("cannot write .gitattributes in {}: {}", dir.display(), explain(&error)));
    }
    terminal::print(format!("Created a project. Open it with: treewright \"{}\"", dir.display()));
    ExitCode::SUCCESS
}
