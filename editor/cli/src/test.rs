//! `treewright test`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use treewright_model::format::{FileKind, node_label};
use treewright_model::{Diagnostic, Place};
use treewright_project::text;
use treewright_sim::{FileCoverage, Progress, Suite, check_scenario};

use super::junit::{
    Case, Fault, {self},
};
use super::rehearsing::Cast;
use super::selection::{Selection, select};
use super::terminal;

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
    let mut cases: Vec<Case> = Vec::new();
    for (root, files) in &selection {
        cases.extend(test_project(root, &files.iter().collect::<Vec<&String>>(), args.coverage));
    }
    let failed: usize = cases.iter().filter(|case| case.fault.is_some()).count();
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

/// A path with none is refused, or a mistyped one would pass on a build server for ever.
fn scenarios_in(paths: &[PathBuf]) -> Result<Selection, ExitCode> {
    let mut all: Selection = Selection::new();
    for path in paths {
        let mut selection: Selection = select(std::slice::from_ref(path))?;
        selection.values_mut().for_each(|files| files.retain(|file| FileKind::of(file) == Some(FileKind::Scenario)));
        selection.retain(|_, files| !files.is_empty());
        if selection.is_empty() {
            return Err(terminal::misuse(format!("{} holds no scenarios (*.scenario.json)", path.display())));
        }
        selection.into_iter().for_each(|(root, files)| all.entry(root).or_default().extend(files));
    }
    Ok(all)
}

fn test_project(root: &Path, files: &[&String], with_coverage: bool) -> Vec<Case> {
    let cast: Cast = Cast::load(root, files, with_coverage);
    let errors = |file: &str| cast.reading_problems(file).into_iter().filter(Diagnostic::is_error).collect::<Vec<_>>();
    let readable: Vec<_> = cast.scenarios.iter().filter(|(file, _)| errors(file).is_empty()).cloned().collect();
    let suite: Suite = Suite::run(&cast.loaded.sources, &readable, &Progress::default()).unwrap_or_default();
    let warnings = cast.loaded.problems.iter().filter(|problem| !problem.is_error() && files.contains(&&problem.file));
    let of_names = readable.iter().flat_map(|(file, scenario)| check_scenario(&cast.loaded.sources, file, scenario));
    cast.report(&warnings.cloned().chain(of_names.filter(|problem| !problem.is_error())).collect::<Vec<Diagnostic>>());

    let mut cases: Vec<Case> = Vec::new();
    for file in files {
        let tested = suite.results.get(*file);
        let broken = |problems: &[Diagnostic]| Fault::Error(problems.iter().map(|it| cast.describe(it)).collect());
        let fault: Option<Fault> = match tested.map(|tested| &tested.run) {
            None => Some(broken(&errors(file))),
            Some(Err(problems)) => Some(broken(problems)),
            Some(Ok(run)) if run.failures.is_empty() => None,
            Some(Ok(run)) => Some(Fault::Failure(run.failures.iter().map(|it| it.message.clone()).collect())),
        };
        let case: Case = Case { name: cast.shown(file), took: tested.map(|it| it.took).unwrap_or_default(), fault };
        terminal::print(format!("{:<5} {}", case.fault.as_ref().map_or("ok", Fault::word), case.name));
        case.fault.iter().flat_map(Fault::lines).for_each(|line| terminal::print(format!("      {line}")));
        cases.push(case);
    }
    if with_coverage {
        print_coverage(&cast, &suite.files);
    }
    cases
}

fn print_coverage(cast: &Cast, files: &[FileCoverage]) {
    for FileCoverage { file, total, missed } in files {
        terminal::print(format!(
            "{}: {} of {} reached",
            cast.shown(file),
            total - missed.len(),
            text::count(*total, "node")
        ));
        for node in missed {
            let line: Option<u32> =
                cast.loaded.lines.get(file).and_then(|lines| lines.line(&Place::Node(node.id.clone())));
            let (label, line): (String, u32) = (node_label(node, &cast.loaded.sources.catalog), line.unwrap_or(1));
            terminal::print(format!("      not reached: '{label}' (node {}, line {line})", node.id));
        }
    }
    let (summary, percent): (String, usize) = FileCoverage::summary(files);
    terminal::print(format!("Coverage: {summary} ({percent}%)"));
}
