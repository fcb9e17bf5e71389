//! `treewright fmt`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use treewright_model::format::{FileKind, Parsed, read_catalog, read_file, read_tree, write_catalog, write_tree};
use treewright_model::{Code, Diagnostic, MAX_FILE_BYTES, Place};
use treewright_project::scenario::{read_scenario, write_scenario};
use treewright_project::storage::{explain, write_atomically};
use treewright_project::text;

use super::selection::select;
use super::terminal;

/// Rewrite trees, catalogs and scenarios in canonical form
#[derive(clap::Args)]
pub struct Args {
    /// Write nothing; exit 1 if a file would change
    #[arg(long)]
    check: bool,
    /// Files, or folders to search
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn execute(Args { check, paths }: Args) -> ExitCode {
    let selection = match select(&paths) {
        Ok(selection) => selection,
        Err(code) => return code,
    };
    let (mut changed, mut unchanged, mut refused): (usize, usize, usize) = (0, 0, 0);
    let verb: &str = if check { "would rewrite" } else { "rewrote" };
    for (root, file) in selection.iter().flat_map(|(root, files)| files.iter().map(move |file| (root, file))) {
        match format_file(root, file, check) {
            Ok(false) => unchanged += 1,
            Ok(true) => {
                changed += 1;
                terminal::print(format!("{verb} {}", terminal::shown_path(root, file)));
            }
            Err(problems) => {
                refused += 1;
                problems.iter().for_each(|problem| terminal::print(terminal::problem_line(root, problem)));
            }
        }
    }
    let total: String = text::count(changed + unchanged + refused, "file");
    terminal::print(format!("{total}: {verb} {changed}, {unchanged} already canonical, {refused} with errors."));
    if refused > 0 || check && changed > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

/// Whether the file differs from its canonical form. One that is not read whole is left alone.
fn format_file(root: &Path, file: &str, only_checks: bool) -> Result<bool, Vec<Diagnostic>> {
    let path: PathBuf = root.join(file);
    let bytes: Vec<u8> = read_file(file, &path).map_err(|problem| vec![problem])?;
    let text: String = match FileKind::of(file) {
        Some(FileKind::Catalog) => write_catalog(&whole(file, read_catalog(file, &bytes))?),
        Some(FileKind::Scenario) => write_scenario(&whole(file, read_scenario(file, &bytes))?),
        Some(FileKind::Tree) | None => write_tree(&whole(file, read_tree(file, &bytes))?),
    };
    if text.len() as u64 > MAX_FILE_BYTES {
        return Err(refusal(file, "in canonical form it would be larger than the limit of 64 MiB"));
    }
    let differs: bool = text.as_bytes() != bytes;
    if differs && !only_checks {
        write_atomically(&path, text.as_bytes()).map_err(|error| refusal(file, &explain(&error)))?;
    }
    Ok(differs)
}

fn whole<T>(file: &str, parsed: Parsed<T>) -> Result<T, Vec<Diagnostic>> {
    let is_lossy: bool = parsed.lossy;
    let value: T = parsed.into_result()?;
    if is_lossy { Err(refusal(file, "part of it would be lost")) } else { Ok(value) }
}

fn refusal(file: &str, cause: &str) -> Vec<Diagnostic> {
    vec![Diagnostic::error(Code::Format, file, Place::File, format!("not rewritten: {cause}"))]
}
