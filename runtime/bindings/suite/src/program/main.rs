//! Writes the suite that every binding plays, and checks what a player made of it.

mod check;
mod files;
mod projects;
mod rehearsal;
mod stub_table;
mod write;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

/// Holds a binding to the trace of `treewright run`.
#[derive(Parser)]
enum Command {
    /// Write the projects, the script and the expected traces into a folder
    Write { folder: PathBuf },
    /// Compare a player's transcript with the expected traces
    Check {
        folder: PathBuf,
        transcript: PathBuf,
        /// The player had its trace off, so compare only what its stubs and its game saw.
        #[arg(long)]
        untraced: bool,
    },
}

fn main() -> ExitCode {
    // `write` starts this program again for each scenario, as `treewright run`.
    if std::env::args_os().nth(1).is_some_and(|first| first == "run") {
        return treewright_cli::run_headless();
    }
    let report: Result<String, String> = match Command::parse() {
        Command::Write { folder } => write::write_suite(&folder),
        Command::Check { folder, transcript, untraced } => {
            check::check(&folder, &transcript, if untraced { check::Trace::Off } else { check::Trace::On })
        }
    };
    match report {
        Ok(report) => {
            println!("{report}");
            ExitCode::SUCCESS
        }
        Err(report) => {
            eprintln!("{report}");
            ExitCode::FAILURE
        }
    }
}
