//! The Treewright editor. This library exists for the binary and its benchmarks; it is not public API.

mod app;
mod command;
#[doc(hidden)]
pub mod headless;
mod layout;
mod live;
mod log_file;
#[cfg(test)]
mod testing;
mod ui;
mod workbench;

/// Does what the program's arguments ask: a subcommand, or with none, the editor.
#[doc(hidden)]
pub fn run() -> std::process::ExitCode {
    treewright_cli::run(app::run)
}
