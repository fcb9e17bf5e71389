//! Printing for the subcommands. Designers' text cannot drive the terminal, and a closed pipe is no fault.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use treewright_model::{Diagnostic, ProjectPath};

/// The text on one line, with control characters, and those that reorder text, spelled out as in `\n`.
pub fn harmless(text: &str) -> String {
    let mut shown: String = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Prints one line of the command's result, escaped.
pub fn print(line: impl Display) {
    // A closed pipe, as after `| head`, is not an error.
    _ = writeln!(io::stdout(), "{}", harmless(&line.to_string()));
}

/// Prints one line to standard error, escaped.
pub fn print_error(line: impl Display) {
    _ = writeln!(io::stderr(), "{}", harmless(&line.to_string()));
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
