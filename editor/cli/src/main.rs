//! The `treewright-cli` program: every subcommand of `treewright`, with no window.

fn main() -> std::process::ExitCode {
    treewright_cli::run_headless()
}
