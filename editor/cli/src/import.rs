//! `treewright import`

use std::path::PathBuf;
use std::process::ExitCode;

use treewright_import::{self, Effect, Plan};
use treewright_project::text;

use super::terminal;

/// Convert LimboAI .tres, BehaviorTree.CPP XML or behavior3 JSON into a project
#[derive(clap::Args)]
pub struct Args {
    /// The files to convert, or folders to search for them. They may call each other's trees and declare each other's node types.
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The project folder to write to. It is created if it does not exist.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace trees that exist already
    #[arg(long)]
    force: bool,
}

pub fn execute(Args { files, out, force }: Args) -> ExitCode {
    if let Some(missing) = files.iter().find(|file| !file.exists()) {
        return terminal::missing(missing);
    }
    let plan: Plan = match treewright_import::plan(&files, &out) {
        Ok(plan) => plan,
        Err(problems) => {
            for problem in &problems {
                terminal::print_error(problem);
            }
            return ExitCode::FAILURE;
        }
    };
    let replaced: Vec<String> = plan.replaced().map(|path| out.join(path).display().to_string()).collect();
    if !force && !replaced.is_empty() {
        let list: String = replaced.join(", ");
        return terminal::failure(format!(
            "nothing was written, because of what exists already: {list}; --force overwrites it"
        ));
    }
    if let Err(cause) = plan.apply() {
        return terminal::failure(cause);
    }
    print_report(&plan);
    if plan.errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn print_report(plan: &Plan) {
    for file in &plan.files {
        let verb: &str = match file.effect {
            Effect::Creates => "created",
            Effect::Updates => "updated",
            Effect::Keeps => "unchanged",
            Effect::Replaces => "replaced",
        };
        terminal::print(format!("{verb} {}", plan.folder.join(&file.path).display()));
    }
    for remark in &plan.remarks {
        let node: String = remark.node.iter().map(|(id, label)| format!("node {id} '{label}': ")).collect();
        terminal::print(format!("{}: note: {node}{}", remark.file, remark.text));
    }
    for error in &plan.errors {
        terminal::print(terminal::problem_line(&plan.folder, error));
    }
    let (trees, notes) = (text::count(plan.files.len() - 1, "tree"), text::count(plan.remarks.len(), "note"));
    terminal::print(format!("Imported {trees}, with {notes} and {}.", text::count(plan.errors.len(), "error")));
}
