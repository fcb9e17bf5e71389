//! `treewright fmt`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use treewright_model::format::{
    FileKind, Parsed, read_catalog, read_file, read_translations, read_tree, write_catalog, write_translations,
    write_tree,
};
use treewright_model::storage::too_large;
use treewright_model::{Code, Diagnostic, MAX_FILE_BYTES, Place};
use treewright_project::merge::KEEP_LF;
use treewright_project::scenario::{read_scenario, write_scenario};
use treewright_project::storage::{explain, write_atomically};
use treewright_project::text;

use super::selection::select_readable;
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
    let (selection, unreadable) = match select_readable(&paths) {
        Ok(selection) => selection,
        Err(code) => return code,
    };
    for problem in &unreadable {
        terminal::print(problem);
    }
    let (mut changed, mut unchanged, mut refused) = (0, 0, unreadable.len());
    let mut has_crlf = false;
    let verb: &str = if check { "would rewrite" } else { "rewrote" };
    for (root, file) in selection.iter().flat_map(|(root, files)| files.iter().map(move |file| (root, file))) {
        match format_file(root, file, check) {
            Ok(None) => unchanged += 1,
            Ok(Some(change)) => {
                changed += 1;
                has_crlf |= change != Change::Layout;
                terminal::print(format!("{verb} {}{}", terminal::shown_path(root, file), change.remark()));
            }
            Err(problems) => {
                refused += 1;
                for problem in problems {
                    terminal::print(terminal::problem_line(root, &problem));
                }
            }
        }
    }
    if has_crlf {
        terminal::print(format!("note: git writes CRLF on Windows unless .gitattributes has the line `{KEEP_LF}`"));
    }
    let total: String = text::count(changed + unchanged + refused, "file");
    terminal::print(format!("{total}: {verb} {changed}, {unchanged} already canonical, {refused} with errors."));
    if refused > 0 || check && changed > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

/// How a file differs from its canonical form.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Layout,
    LineEndings,
    Both,
}

impl Change {
    fn between(stored: &[u8], canonical: &str) -> Option<Self> {
        if stored == canonical.as_bytes() {
            None
        } else if !stored.contains(&b'\r') {
            Some(Self::Layout)
        } else if stored.iter().copied().filter(|byte| *byte != b'\r').eq(canonical.bytes()) {
            Some(Self::LineEndings)
        } else {
            Some(Self::Both)
        }
    }

    /// Names the difference that a text editor does not show.
    fn remark(self) -> &'static str {
        match self {
            Self::Layout => "",
            Self::LineEndings => " (only its line endings differ: CRLF, not LF)",
            Self::Both => " (its line endings differ too: CRLF, not LF)",
        }
    }
}

/// Rewrites a file unless it is canonical. One that is not read whole is left alone.
fn format_file(root: &Path, file: &str, only_checks: bool) -> Result<Option<Change>, Vec<Diagnostic>> {
    let path: PathBuf = root.join(file);
    let bytes: Vec<u8> = read_file(file, &path).map_err(|problem| vec![problem])?;
    let text: String = match FileKind::of(file) {
        Some(FileKind::Catalog) => write_catalog(&whole(file, read_catalog(file, &bytes))?),
        Some(FileKind::Scenario) => write_scenario(&whole(file, read_scenario(file, &bytes))?),
        Some(FileKind::Translation) => write_translations(&whole(file, read_translations(file, &bytes))?),
        Some(FileKind::Tree) | None => write_tree(&whole(file, read_tree(file, &bytes))?),
    };
    if text.len() as u64 > MAX_FILE_BYTES {
        return Err(refusal(file, &format!("in canonical form {}", too_large(file).message)));
    }
    let change = Change::between(&bytes, &text);
    if change.is_some() && !only_checks {
        write_atomically(&path, text.as_bytes()).map_err(|error| refusal(file, &explain(&error)))?;
    }
    Ok(change)
}

fn whole<T>(file: &str, parsed: Parsed<T>) -> Result<T, Vec<Diagnostic>> {
    let is_lossy: bool = parsed.lossy;
    let value: T = parsed.into_result()?;
    if is_lossy { Err(refusal(file, "part of it would be lost")) } else { Ok(value) }
}

fn refusal(file: &str, cause: &str) -> Vec<Diagnostic> {
    vec![Diagnostic::error(Code::Format, file, Place::File, format!("not rewritten: {cause}"))]
}
