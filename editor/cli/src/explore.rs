//! `treewright explore`

use std::fs::{
    File, {self},
};
use std::io::{
    Write, {self},
};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use treewright_model::format::{FileKind, project_root};
use treewright_project::document::display_name;
use treewright_project::scenario::{FinalStatus, ScenarioFile, write_scenario};
use treewright_project::text;
use treewright_sim::{CAVEAT, Exploration, ExploreSettings, Explorer, Progress, words};

use super::rehearsing::Cast;
use super::selection::{Selection, select};
use super::terminal;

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
    let mut is_fine: bool = true;
    for path in &paths {
        let mut selection: Selection = match select(std::slice::from_ref(path)) {
            Ok(selection) => selection,
            Err(code) => return code,
        };
        let is_wanted = |kind: Option<FileKind>| {
            if path.is_dir() { kind == Some(FileKind::Tree) } else { kind != Some(FileKind::Catalog) }
        };
        selection.values_mut().for_each(|files| files.retain(|file| is_wanted(FileKind::of(file))));
        if selection.values().all(|files| files.is_empty()) {
            return terminal::misuse(format!("{} holds no trees", path.display()));
        }
        for (root, files) in &selection {
            if let Some(folder) = save.as_deref().filter(|folder| !is_in_project(folder, root)) {
                let (folder, root) = (folder.display(), root.display());
                return terminal::misuse(format!(
                    "{folder} is outside the project {root}, so a scenario there would not find its tree"
                ));
            }
            let cast: Cast = Cast::load(root, &files.iter().collect::<Vec<&String>>(), true);
            for file in files {
                is_fine &= explore(&cast, file, ExploreSettings { runs, seed, seconds }, save.as_deref()) == Some(true);
            }
        }
    }
    terminal::print(CAVEAT);
    if is_fine { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Whether it is free of soft-locks; `None` after an error, which has been reported.
fn explore(cast: &Cast, file: &str, settings: ExploreSettings, save: Option<&Path>) -> Option<bool> {
    let (compiled, scenario) = cast.compiled(file)?;
    let explorer: Explorer =
        Explorer::new(compiled, file, scenario, settings).inspect_err(|it| cast.report(it)).ok()?;
    let report: Exploration = explorer.run(&Progress::default())?;
    let (runs, time): (String, String) = (text::count(settings.runs as usize, "run"), words::time(settings.seconds));
    terminal::print(format!("{}: {runs} of up to {time}, seed {}", cast.shown(file), settings.seed));
    let [success, failure, running] = FinalStatus::ALL.map(|result| report.share(report.runs_ending(result)));
    terminal::print(format!("  success {success}, failure {failure}, still running {running}"));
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
    let failing =
        report.endings.iter().filter(|(result, _)| *result == FinalStatus::Failure).map(|(_, it)| ("failure", it));
    for (kind, finding) in report.soft_locks.iter().map(|lock| ("soft-lock", &lock.finding)).chain(failing) {
        let Some(folder) = save else { break };
        let written: io::Result<PathBuf> = save_finding(folder, kind, &finding.scenario);
        let path: PathBuf = written
            .map_err(|error| terminal::failure(format!("cannot write in {}: {error}", folder.display())))
            .ok()?;
        terminal::print(format!("  saved {}", path.display()));
    }
    Some(report.soft_locks.is_empty())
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
