//! `treewright check`

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rayon::prelude::*;
use treewright_model::check::check_tree;
use treewright_model::format::{FileKind, Loaded, Parsed, load_trees, parse_stored, read_translations};
use treewright_model::storage::Disk;
use treewright_model::{Diagnostic, Sources};
use treewright_project::lines::repeated_ids;
use treewright_project::lint::lint_tree;
use treewright_project::scenario::{ScenarioFile, read_scenario};
use treewright_project::text;
use treewright_sim::{check_scenario, check_stubs};

use super::selection::select_readable;
use super::terminal;

/// How many errors of one tree are printed, and how many warnings.
const MAX_PRINTED: usize = 1000;

/// Print the problems of trees, catalogs, scenarios and translations
#[derive(clap::Args)]
pub struct Args {
    /// Exit 1 on warnings too, such as a merge conflict that is still open
    #[arg(long)]
    strict: bool,
    /// Files, or folders to search. The trees and catalogs that they use are checked too.
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn execute(Args { strict, paths }: Args) -> ExitCode {
    let (selection, unreadable) = match select_readable(&paths) {
        Ok(selection) => selection,
        Err(code) => return code,
    };
    let unreadable: BTreeSet<String> = unreadable.iter().map(Diagnostic::to_string).collect();
    for line in &unreadable {
        terminal::print(line);
    }
    let (mut files, mut errors, mut warnings) = (0, unreadable.len(), 0);
    for (root, selected) in &selection {
        let report: Report = check_project(root, selected);
        files += report.files;
        for problem in report.problems {
            let line = terminal::problem_line(root, &problem);
            // Loading reports an unreadable catalog again.
            if !unreadable.contains(&line) {
                errors += usize::from(problem.is_error());
                warnings += usize::from(!problem.is_error());
                terminal::print(line);
            }
        }
        for (file, [more_errors, more_warnings]) in report.unprinted {
            (errors, warnings) = (errors + more_errors, warnings + more_warnings);
            let rest: [String; 2] =
                [text::count(more_errors, "more error"), text::count(more_warnings, "more warning")];
            terminal::print(format!("{}: not shown: {}", terminal::shown_path(root, &file), rest.join(", ")));
        }
    }
    let counts = [(files, "file"), (errors, "error"), (warnings, "warning")];
    let [files_text, errors_text, warnings_text] = counts.map(|(count, noun)| text::count(count, noun));
    terminal::print(format!("Checked {files_text}: {errors_text}, {warnings_text}."));
    if errors > 0 || strict && warnings > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

struct Report {
    /// How many were read.
    files: usize,
    /// In order of file and line.
    problems: Vec<Diagnostic>,
    /// How many errors and warnings of each tree are left out of those.
    unprinted: Vec<(String, [usize; 2])>,
}

/// The first errors and warnings of a tree, and how many more of each it has.
fn first_problems(sources: &Sources, file: &str, root: &Path) -> (Vec<Diagnostic>, [usize; 2]) {
    let mut counts: [usize; 2] = [0; 2];
    let mut is_early = |problem: &Diagnostic| {
        let count: &mut usize = &mut counts[usize::from(!problem.is_error())];
        *count += 1;
        *count <= MAX_PRINTED
    };
    let mut first: Vec<Diagnostic> = Vec::new();
    first.extend(check_tree(sources, file).into_iter().filter(&mut is_early));
    first.extend(lint_tree(sources, file, Some(root)).into_iter().filter(&mut is_early));
    (first, counts.map(|count| count.saturating_sub(MAX_PRINTED)))
}

fn check_project(root: &Path, selected: &BTreeSet<String>) -> Report {
    let disk = Disk::new(root);
    let (scenarios, others): (Vec<&String>, Vec<&String>) =
        selected.iter().partition(|file| FileKind::of(file) == Some(FileKind::Scenario));
    let (translations, others): (Vec<&String>, Vec<&String>) =
        others.into_iter().partition(|file| FileKind::of(file) == Some(FileKind::Translation));
    let scenarios: BTreeMap<&String, Parsed<ScenarioFile>> =
        scenarios.into_iter().map(|file| (file, parse_stored(&disk, file, read_scenario))).collect();
    let played = scenarios.values().filter_map(|parsed| parsed.value.as_ref()).map(ScenarioFile::tree_path);
    let mut loaded: Loaded = load_trees(root, others.into_iter().cloned().chain(played));
    let mut problems: Vec<Diagnostic> = std::mem::take(&mut loaded.problems);
    let sources = &loaded.sources;
    let checked: Vec<_> =
        sources.trees.par_iter().map(|(file, _)| (file, first_problems(sources, file, root))).collect();
    let mut unprinted: Vec<(String, [usize; 2])> = Vec::new();
    for (file, (first, rest)) in checked {
        problems.extend(first);
        if rest != [0; 2] {
            unprinted.push((file.clone(), rest));
        }
    }
    problems.extend(loaded.catalogs.iter().flat_map(|(file, catalog)| check_stubs(catalog, file)));
    problems.extend(repeated_ids(sources));
    for (file, parsed) in scenarios {
        problems.extend(parsed.problems);
        problems.extend(parsed.value.iter().flat_map(|scenario| check_scenario(sources, file, scenario)));
        loaded.lines.insert(file.clone(), parsed.lines);
    }
    for file in translations {
        let parsed = parse_stored(&disk, file, read_translations);
        problems.extend(parsed.problems);
        loaded.lines.insert(file.clone(), parsed.lines);
    }
    for problem in &mut problems {
        loaded.locate(problem);
    }
    problems.sort_by(|left, right| (&left.file, left.line).cmp(&(&right.file, right.line)));
    Report { files: loaded.lines.len(), problems, unprinted }
}
