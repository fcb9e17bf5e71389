//! `treewright explore`

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use treewright_project::scenario::FinalStatus;
use treewright_project::text;
use treewright_sim::{CAVEAT, EmbeddedTrees, Exploration, ExploreSettings, Explorer, Progress, words};

use super::scenario_set::ScenarioSet;
use super::searching::{InFolders, Target, Targets, duration, save_finding};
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

pub fn execute(Args { paths, runs, seed, seconds, save }: Args) -> ExitCode {
    let targets: Targets = match Targets::new(&paths, InFolders::Trees, save.as_deref()) {
        Ok(targets) => targets,
        Err(code) => return code,
    };
    let (settings, mut is_fine) = (ExploreSettings { runs, seed, seconds }, true);
    progress::counted("Exploring", targets.0.len() as u64 * u64::from(runs), "runs", |progress| {
        targets.for_each(|set, embedded, Target { file, .. }| {
            let Some(report) = explore(set, embedded, file, settings, progress) else {
                is_fine = false;
                return;
            };
            print_report(&set.shown(file), &report);
            is_fine &= report.soft_locks.is_empty();
            if let Some(folder) = &save
                && let Err(error) = save_findings(folder, &report)
            {
                terminal::failure(format!("cannot write in {}: {error}", folder.display()));
                is_fine = false;
            }
        });
    });
    terminal::print(CAVEAT);
    if is_fine { ExitCode::SUCCESS } else { ExitCode::FAILURE }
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
