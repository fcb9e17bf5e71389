//! `treewright explore`

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use treewright_model::format::{FileKind, project_root};
use treewright_project::document::display_name;
use treewright_project::scenario::{FinalStatus, ScenarioFile, write_scenario};
use treewright_project::text;
use treewright_sim::{CAVEAT, EmbeddedTrees, Exploration, ExploreSettings, Explorer, Progress, words};

use super::scenario_set::{ScenarioSet, Trees};
use super::selection::{Selection, select_each};
use super::{progress, terminal};

/// Run trees many times against a random game, and report soft-locks and nodes never reached
#[derive(clap::Args)]
pub struct Args {
    /// Trees, folders of trees, or scenarios whose keys and timeline every run is to start from.
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// How many times to run each.
    #[arg(long, default_value_t = ExploreSettings::default().runs, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The same seed gives the same report.
    #[arg(long, default_value_t = ExploreSettings::default().seed)]
    seed: u64,
    /// How long a run may last, in the game's seconds.
    #[arg(long, default_value_t = ExploreSettings::default().seconds, value_parser = duration)]
    seconds: f64,
    /// Save each soft-lock, and a failing run, as a scenario in DIR, a folder of the project.
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
}

fn duration(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds: &f64| *seconds > 0.0 && seconds.is_finite()).ok_or("it must be a number above 0")
}

pub fn execute(Args { paths, runs, seed, seconds, save }: Args) -> ExitCode {
    let targets = match targets_in(&paths) {
        Ok(targets) => targets,
        Err(code) => return code,
    };
    let mut selection = Selection::new();
    for (root, file) in &targets {
        selection.entry(root.clone()).or_default().insert(file.clone());
    }
    if let Some(folder) = &save
        && let Some(root) = selection.keys().find(|root| !is_in_project(folder, root))
    {
        let (folder, root) = (folder.display(), root.display());
        return terminal::misuse(format!(
            "{folder} is outside the project {root}, so a scenario there would not find its tree"
        ));
    }
    let settings = ExploreSettings { runs, seed, seconds };
    let is_fine = progress::counted("Exploring", targets.len() as u64 * u64::from(runs), "runs", |progress| {
        let mut projects = BTreeMap::new();
        let mut is_fine = true;
        for (root, file) in &targets {
            let (set, embedded) = projects.entry(root).or_insert_with(|| {
                let set = ScenarioSet::load(root, &selection[root], Trees::All);
                let embedded = EmbeddedTrees::of(&set.loaded.sources);
                (set, embedded)
            });
            let Some(report) = explore(set, embedded, file, settings, progress) else {
                is_fine = false;
                continue;
            };
            print_report(&set.shown(file), &report);
            is_fine &= report.soft_locks.is_empty();
            if let Some(folder) = &save
                && let Err(error) = save_findings(folder, &report)
            {
                terminal::failure(format!("cannot write in {}: {error}", folder.display()));
                is_fine = false;
            }
        }
        is_fine
    });
    terminal::print(CAVEAT);
    if is_fine { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Each tree or scenario to explore, after the root of its project, in the order of `paths`.
fn targets_in(paths: &[PathBuf]) -> Result<Vec<(PathBuf, String)>, ExitCode> {
    let mut targets = Vec::new();
    for (path, selection) in paths.iter().zip(select_each(paths)?) {
        let (known, is_folder) = (targets.len(), path.is_dir());
        let is_wanted = |file: &String| match FileKind::of(file) {
            Some(FileKind::Tree) => true,
            Some(FileKind::Catalog | FileKind::Translation) => false,
            Some(FileKind::Scenario) | None => !is_folder,
        };
        for (root, files) in selection {
            targets.extend(files.into_iter().filter(is_wanted).map(|file| (root.clone(), file)));
        }
        if targets.len() == known {
            return Err(terminal::misuse(format!("{} holds no trees", path.display())));
        }
    }
    Ok(targets)
}

/// `None` after an error, which has been printed.
fn explore(
    set: &ScenarioSet,
    embedded: &EmbeddedTrees,
    file: &str,
    settings: ExploreSettings,
    progress: &Progress,
) -> Option<Exploration> {
    let (compiled, scenario) = set.compile(file)?;
    Explorer::new(compiled, embedded, file, scenario, settings)
        .inspect_err(|errors| set.report(errors))
        .ok()?
        .run(progress)
}

fn print_report(name: &str, report: &Exploration) {
    let settings = report.settings;
    let (runs, time): (String, String) = (text::count(settings.runs as usize, "run"), words::time(settings.seconds));
    terminal::print(format!("{name}: {runs} of up to {time}, seed {}", settings.seed));
    let [success, failure, running] = FinalStatus::ALL.map(|result| report.share(report.runs_ending(result)));
    terminal::print(format!("  success {success}, failure {failure}, still running {running}"));
    for (outcome, finding) in &report.outcomes {
        terminal::print(format!("  outcome '{outcome}' {}", report.share(finding.runs)));
    }
    let outline = &report.compiled.outline;
    for node in &report.unreached {
        terminal::print(format!(
            "  never reached: '{}' (node {})",
            report.compiled.title(*node),
            outline.address(*node)
        ));
    }
    for lock in &report.soft_locks {
        let runs: String = text::count(lock.finding.runs as usize, "run");
        terminal::print(format!("  soft-lock at node {} in {runs}: {}", outline.address(lock.node), lock.message));
    }
    if report.soft_locks.is_empty() {
        terminal::print("  no soft-lock found");
    }
}

/// Saves each soft-lock, and one failing run.
fn save_findings(folder: &Path, report: &Exploration) -> io::Result<()> {
    let failing =
        report.endings.iter().filter(|(result, _)| *result == FinalStatus::Failure).map(|(_, it)| ("failure", it));
    for (kind, finding) in report.soft_locks.iter().map(|lock| ("soft-lock", &lock.finding)).chain(failing) {
        terminal::print(format!("  saved {}", save_finding(folder, kind, &finding.scenario)?.display()));
    }
    Ok(())
}

/// Whether a file in `folder`, which may not exist yet, would belong to the project at `root`.
fn is_in_project(folder: &Path, root: &Path) -> bool {
    project_root(&folder.join("finding.scenario.json")) == root
}

/// Never replaces a file.
fn save_finding(folder: &Path, kind: &str, scenario: &ScenarioFile) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let tree: String = display_name(&scenario.tree_path()).replace('/', "-");
    let mut number: u32 = 0;
    loop {
        number += 1;
        let path: PathBuf = folder.join(format!("{tree}-{kind}-{number}{}", FileKind::Scenario.ending()));
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            file => return file?.write_all(write_scenario(scenario).as_bytes()).map(|()| path),
        }
    }
}
