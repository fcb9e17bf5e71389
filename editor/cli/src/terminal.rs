//! Printing for the subcommands. Designers' text cannot drive the terminal, and a closed pipe is no fault.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, MutexGuard, PoisonError};

use treewright_model::{Diagnostic, Json, ProjectPath};

use super::escape::{escape_control, escape_control_in_json};
use super::status_line::StatusLine;

/// Whoever prints holds the lock, so that a line is never mixed with the status.
static STATUS: Mutex<StatusLine> = Mutex::new(StatusLine::HIDDEN);

fn status() -> MutexGuard<'static, StatusLine> {
    STATUS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Shows `text` on standard error until the next line is printed.
pub fn show_status(text: &str) {
    status().draw(&mut io::stderr(), text);
}

pub fn erase_status() {
    status().erase(&mut io::stderr());
}

/// Prints one line of the command's result, with its control characters escaped.
pub fn print(line: impl Display) {
    print_to(io::stdout(), line);
}

/// Prints a value as one line, with its control characters as JSON's escapes.
pub fn print_json(value: &Json) {
    print(escape_control_in_json(&value.to_string()));
}

/// Prints one line to standard error, with its control characters escaped.
pub fn print_error(line: impl Display) {
    print_to(io::stderr(), line);
}

fn print_to(mut out: impl Write, line: impl Display) {
    let mut status = status();
    status.erase(&mut io::stderr());
    // The reader may have closed the pipe, as `head` does. The exit code still gives the result.
    _ = writeln!(out, "{}", escape_control(&line.to_string()));
}

/// Says why the command failed, and gives exit code 1.
pub fn failure(cause: impl Display) -> ExitCode {
    print_error(format_args!("error: {cause}"));
    ExitCode::FAILURE
}

/// Says how the command was used wrongly, and gives exit code 2.
pub fn misuse(cause: impl Display) -> ExitCode {
    print_error(format_args!("error: {cause}"));
    ExitCode::from(2)
}

pub fn missing(path: &Path) -> ExitCode {
    misuse(format_args!("there is no file or folder {}", path.display()))
}

/// A file of the project at `root`, as one would type it in the current folder.
pub fn shown_path(root: &Path, file: &str) -> String {
    let here: PathBuf = std::env::current_dir().unwrap_or_default();
    let path = ProjectPath::new(file).on_disk(root);
    path.strip_prefix(here).unwrap_or(&path).display().to_string()
}

/// `path: `, to start a line with, or nothing.
pub fn line_prefix(path: Option<&Path>) -> String {
    path.map(|path| format!("{}: ", path.display())).unwrap_or_default()
}

/// A problem in the project at `root`, as a line for [`print`] or [`print_error`].
pub fn problem_line(root: &Path, problem: &Diagnostic) -> String {
    Diagnostic { file: shown_path(root, &problem.file), ..problem.clone() }.to_string()
}
