//! The `treewright-cli` program: every subcommand of `treewright`, with no window.

use std::process::ExitCode;

fn main() -> ExitCode {
    treewright_cli::run(|_| {
        eprintln!("error: this program has no editor; give a subcommand (see --help), or run `treewright`");
        ExitCode::from(2)
    })
}
