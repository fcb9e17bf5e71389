//! `treewright test`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use treewright_model::format::{FileKind, node_label, project_path};
use treewright_model::{Diagnostic, Place, ProjectPath};
use treewright_project::text;
use treewright_sim::{Failure, FileCoverage, Progress, Suite, TestResult, words};

use super::junit::{self, Case, Outcome};
use super::scenario_set::{ScenarioSet, Trees};
use super::selection::{Selection, select_each};
use super::{progress, terminal};

/// Run scenarios and judge their expectations
#[derive(clap::Args)]
pub struct Args {
    /// Scenarios, or folders that hold them.
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// List the project's nodes that no scenario reached.
    #[arg(long)]
    coverage: bool,
    /// Also write the results to FILE as JUnit XML.
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub fn execute(args: Args) -> ExitCode {
    let selection: Selection = match scenarios_in(&args.paths) {
        Ok(selection) => selection,
        Err(code) => return code,
    };
    let top = common_folder(&selection);
    let total = selection.values().map(|files| files.len() as u64).sum();
    let cases: Vec<Case> = progress::counted("Testing", total, "scenarios", |progress| {
        selection.iter().flat_map(|(root, files)| test_project(root, files, top, &args, progress)).collect()
    });
    let failed = cases.iter().filter(|case| !matches!(case.outcome, Outcome::Passed)).count();
    terminal::print(format!(
        "{}: {} passed, {failed} failed",
        text::count(cases.len(), "scenario"),
        cases.len() - failed
    ));
    if let Some(path) = &args.junit
        && let Err(error) = junit::write(path, &cases)
    {
        return terminal::failure(format!("cannot write {}: {error}", path.display()));
    }
    if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// A path that holds no scenario is refused, so that a mistyped one does not pass on a build server.
fn scenarios_in(paths: &[PathBuf]) -> Result<Selection, ExitCode> {
    let mut all = Selection::new();
    for (path, mut selection) in paths.iter().zip(select_each(paths)?) {
        for files in selection.values_mut() {
            files.retain(|file| FileKind::of(file) == Some(FileKind::Scenario));
        }
        selection.retain(|_, files| !files.is_empty());
        if selection.is_empty() {
            return Err(terminal::misuse(format!("{} holds no scenarios (*.scenario.json)", path.display())));
        }
        for (root, files) in selection {
            all.entry(root).or_default().extend(files);
        }
    }
    Ok(all)
}

/// The root of the one project, or the nearest folder that holds them all. Paths in the JUnit file start from there.
fn common_folder(selection: &Selection) -> &Path {
    let mut folders = selection.keys().take(1).flat_map(|root| root.ancestors());
    folders.find(|folder| selection.keys().all(|root| root.starts_with(folder))).unwrap_or(Path::new(""))
}

/// Runs and prints the scenarios of one project.
fn test_project(root: &Path, files: &BTreeSet<String>, top: &Path, args: &Args, progress: &Progress) -> Vec<Case> {
    let set = ScenarioSet::load(root, files, if args.coverage { Trees::All } else { Trees::Played });
    let is_readable = |file: &str| !set.reading_problems(file).into_iter().any(Diagnostic::is_error);
    let readable: Vec<_> = set.scenarios.clone().into_iter().filter(|(file, _)| is_readable(file)).collect();
    let suite = Suite::run(&set.loaded.sources, &readable, progress).unwrap_or_default();
    set.report(set.loaded.problems.iter().filter(|problem| !problem.is_error() && files.contains(&problem.file)));
    set.report(suite.results.values().flat_map(|result| &result.warnings));

    let folder = project_path(top, root).filter(|_| top != root).unwrap_or_default();
    let junit_name = |file: &str| ProjectPath::new(&folder).join(file);
    let mut cases = Vec::new();
    for file in files {
        let result = suite.results.get(file);
        let (word, lines) = match outcome(&set, file, result, &|file| set.shown(file)) {
            Outcome::Passed => ("ok", Vec::new()),
            Outcome::Failed(lines) => ("FAIL", lines),
            Outcome::Error(lines) => ("ERROR", lines),
        };
        terminal::print(format!("{word:<5} {}", set.shown(file)));
        for line in lines {
            terminal::print(format!("      {line}"));
        }
        let took = result.map(|result| result.took).unwrap_or_default();
        cases.push(Case { name: junit_name(file), took, outcome: outcome(&set, file, result, &junit_name) });
    }
    if args.coverage {
        print_coverage(&set, &suite.files);
    }
    cases
}

/// There is no `result` for a scenario that could not be read. `path_of` writes the file of each problem.
fn outcome(set: &ScenarioSet, file: &str, result: Option<&TestResult>, path_of: &dyn Fn(&str) -> String) -> Outcome {
    let line = |problem: &Diagnostic| Diagnostic { file: path_of(&problem.file), ..set.located(problem) }.to_string();
    match result.map(|result| &result.run) {
        None => Outcome::Error(set.reading_problems(file).into_iter().filter(|it| it.is_error()).map(line).collect()),
        Some(Err(errors)) => Outcome::Error(errors.iter().map(line).collect()),
        Some(Ok(run)) if run.failures.is_empty() => Outcome::Passed,
        Some(Ok(run)) => Outcome::Failed(run.failures.iter().flat_map(failure_lines).collect()),
    }
}

/// The message, and under it the steps around the place where the runs part.
fn failure_lines(failure: &Failure) -> impl Iterator<Item = String> {
    let steps = failure.comparison.iter().map(|step| {
        let time = step.at.map(|(_, seconds)| words::time(seconds)).unwrap_or_default();
        format!("  {:<11} {time:>8}  {}", step.side.word(), step.words)
    });
    [failure.message.clone()].into_iter().chain(steps)
}

fn print_coverage(set: &ScenarioSet, files: &[FileCoverage]) {
    for FileCoverage { file, total, missed } in files {
        terminal::print(format!(
            "{}: {} of {} reached",
            set.shown(file),
            total - missed.len(),
            text::count(*total, "node")
        ));
        for node in missed {
            let line: Option<u32> =
                set.loaded.lines.get(file).and_then(|lines| lines.line(&Place::Node(node.id.clone())));
            let (label, line): (String, u32) = (node_label(node, &set.loaded.sources.catalog), line.unwrap_or(1));
            terminal::print(format!("      not reached: '{label}' (node {}, line {line})", node.id));
        }
    }
    let (summary, percent): (String, usize) = FileCoverage::summary(files);
    terminal::print(format!("Coverage: {summary} ({percent}%)"));
}
