//! `treewright prove`

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use serde_json::json;
use treewright_model::format::FileKind;
use treewright_model::{Json, Name};
use treewright_project::scenario::{FinalStatus, ScenarioFile, write_scenario};
use treewright_project::text;
use treewright_runtime::NodeIndex;
use treewright_sim::{EmbeddedTrees, Progress, Proof, ProofLimits, Prover, Verdict};

use super::scenario_set::ScenarioSet;
use super::searching::{InFolders, Target, Targets, duration, save_finding};
use super::{progress, terminal};

const UNDECIDED: u8 = 3;

/// Prove that trees cannot get stuck, whatever the game does, and that their scenarios' rules hold
#[derive(clap::Args)]
pub struct Args {
    /// Trees, scenarios that narrow the game or state rules, or folders of trees and of scenarios with rules.
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// How long each proof may take.
    #[arg(long, value_name = "SECONDS", default_value_t = ProofLimits::default().time.as_secs_f64(), value_parser = duration)]
    time_limit: f64,
    /// Save each fault as a scenario in DIR, a folder of the project.
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Print one JSON object for each proof.
    #[arg(long)]
    json: bool,
}

pub fn execute(Args { paths, time_limit, save, json }: Args) -> ExitCode {
    let targets: Targets = match Targets::new(&paths, InFolders::TreesAndScenarios, save.as_deref()) {
        Ok(targets) => targets,
        Err(code) => return code,
    };
    let limits = ProofLimits {
        time: Duration::try_from_secs_f64(time_limit).unwrap_or(Duration::MAX),
        ..ProofLimits::default()
    };
    let (progress, mut has_failed, mut is_undecided) = (Progress::default(), false, false);
    let prove_each = || {
        targets.for_each(|set, embedded, Target { file, is_found, .. }| {
            let is_scenario: bool = FileKind::of(file) == Some(FileKind::Scenario);
            if *is_found && is_scenario && set.scenarios.get(file).is_some_and(|scenario| !scenario.has_rules()) {
                return;
            }
            let Some(proof) = prove(set, embedded, file, limits, &progress) else {
                has_failed = true;
                return;
            };
            let saved: Option<PathBuf> = match &proof.verdict {
                Verdict::Stuck(fault) => save.as_deref().and_then(|folder| keep(folder, fault.kind(), &fault.scenario)),
                _ => None,
            };
            if json {
                print_json(&set.shown(file), &proof, saved)
            } else {
                print_report(&set.shown(file), &proof, saved)
            }
            has_failed |= matches!(proof.verdict, Verdict::Stuck(_));
            is_undecided |= matches!(proof.verdict, Verdict::Undecided(_));
        });
    };
    progress::show(|| format!("Proving: {} states", progress.states()), prove_each);
    match (has_failed, is_undecided) {
        (true, _) => ExitCode::FAILURE,
        (_, true) => ExitCode::from(UNDECIDED),
        _ => ExitCode::SUCCESS,
    }
}

/// `None` after an error, which has been printed.
fn prove(
    set: &ScenarioSet,
    embedded: &EmbeddedTrees,
    file: &str,
    limits: ProofLimits,
    progress: &Progress,
) -> Option<Proof> {
    let (compiled, scenario) = set.compile(file)?;
    Prover::new(compiled, embedded, file, scenario).inspect_err(|errors| set.report(errors)).ok()?.run(limits, progress)
}

fn keep(folder: &Path, kind: &str, scenario: &ScenarioFile) -> Option<PathBuf> {
    let saved = save_finding(folder, kind, scenario);
    saved.inspect_err(|error| _ = terminal::failure(format!("cannot write in {}: {error}", folder.display()))).ok()
}

fn print_report(name: &str, proof: &Proof, saved: Option<PathBuf>) {
    let (states, outline) = (text::count(proof.states, "state"), &proof.compiled.outline);
    terminal::print(format!("{name}: {} ({states})", proof.verdict.word()));
    for sentence in proof.findings() {
        terminal::print(format!("  {sentence}"));
    }
    if let Verdict::Stuck(fault) = &proof.verdict {
        let node: String = fault.node.map(|node| format!(" at node {},", outline.address(node))).unwrap_or_default();
        let scenario: String =
            saved.map_or_else(|| "a scenario that --save keeps".to_owned(), |path| path.display().to_string());
        terminal::print(format!("  It shows{node} in tick {} of {scenario}", fault.tick));
    }
    for node in &proof.unreachable {
        terminal::print(format!(
            "  Never reached: '{}' (node {})",
            proof.compiled.title(*node),
            outline.address(*node)
        ));
    }
    terminal::print(format!("  {}", proof.assumptions));
}

fn print_json(name: &str, proof: &Proof, saved: Option<PathBuf>) {
    let address = |node: &NodeIndex| proof.compiled.outline.address(*node);
    let endings = |endings: &[(FinalStatus, Option<Name>)]| -> Json {
        endings.iter().map(|(result, outcome)| json!({ "result": result.word(), "outcome": outcome })).collect()
    };
    let mut line: Json =
        json!({ "file": name, "answer": proof.verdict.word(), "states": proof.states, "assumed": proof.assumptions });
    let details: Json = match &proof.verdict {
        Verdict::Proved => json!({
            "endings": endings(&proof.endings),
            "doubtful_endings": endings(&proof.doubtful_endings),
            "unreachable": Vec::from_iter(proof.unreachable.iter().map(address)),
            "caveat": proof.caveat,
        }),
        Verdict::Stuck(fault) => json!({
            "message": fault.message,
            "node": fault.node.as_ref().map(address),
            "tick": fault.tick,
            "scenario": serde_json::from_str::<Json>(&write_scenario(&fault.scenario)).ok(),
            "saved": saved.map(|path| path.display().to_string()),
        }),
        Verdict::Undecided(message) => json!({ "message": message }),
    };
    for (field, value) in details.as_object().into_iter().flatten() {
        line[field] = value.clone();
    }
    terminal::print_json(&line);
}
