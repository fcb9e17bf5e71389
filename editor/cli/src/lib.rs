//! The command line: with no subcommand it opens the editor, and each subcommand has a file here.

mod check;
mod diff;
mod escape;
mod explore;
mod export;
mod fmt;
mod import;
mod junit;
mod lines;
mod merge;
mod new;
mod progress;
mod prove;
mod run;
mod scenario_set;
mod searching;
mod selection;
mod status_line;
mod terminal;
mod test;
mod versions;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use treewright_model::closest_name;

const EXIT_CODES: &str = "Exit codes: 0 fine; 1 errors in the files, a failed expectation, a conflict or a \
                          difference; 2 wrong usage or a missing file; 3 a proof that is undecided.";

/// A behaviour-tree editor and debugger for game designers.
#[derive(Parser)]
#[command(name = "treewright", version, args_conflicts_with_subcommands = true, after_help = EXIT_CODES)]
struct Arguments {
    /// The project or file to open in the editor. Without it: the last project, or the samples.
    path: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    New(new::Args),
    Check(check::Args),
    Fmt(fmt::Args),
    Run(run::Args),
    Test(test::Args),
    Explore(explore::Args),
    Prove(prove::Args),
    Import(import::Args),
    Export(export::Args),
    Lines(lines::Args),
    Diff(diff::Args),
    Merge(merge::Args),
}

/// The subcommands of Treewright with no editor, for build servers and git.
#[derive(Parser)]
#[command(name = "treewright-cli", version, after_help = EXIT_CODES)]
struct HeadlessArguments {
    #[command(subcommand)]
    command: Command,
}

/// Runs the `treewright` program. With no subcommand, it calls `open_editor`.
pub fn run(open_editor: fn(Option<PathBuf>) -> ExitCode) -> ExitCode {
    if let Some(code) = std::env::args_os().nth(1).and_then(|first| refuse_unknown(Path::new(&first))) {
        return code;
    }
    let Arguments { path, command } = Arguments::parse_from(wild::args_os());
    command.map_or_else(|| open_editor(path), execute)
}

/// Runs the `treewright-cli` program, which needs a subcommand.
pub fn run_headless() -> ExitCode {
    let unknown = std::env::args_os().nth(1).and_then(|first| refuse_unknown(Path::new(&first)));
    unknown.unwrap_or_else(|| execute(HeadlessArguments::parse_from(wild::args_os()).command))
}

fn execute(command: Command) -> ExitCode {
    match command {
        Command::New(args) => new::execute(args),
        Command::Check(args) => progress::timed("Checking", || check::execute(args)),
        Command::Fmt(args) => progress::timed("Formatting", || fmt::execute(args)),
        Command::Run(args) => run::execute(args),
        Command::Test(args) => test::execute(args),
        Command::Explore(args) => explore::execute(args),
        Command::Prove(args) => prove::execute(args),
        Command::Import(args) => progress::timed("Importing", || import::execute(args)),
        Command::Export(args) => progress::timed("Exporting", || export::execute(args)),
        Command::Lines(args) => progress::timed("Exchanging lines", || lines::execute(args)),
        Command::Diff(args) => progress::timed("Comparing", || diff::execute(args)),
        Command::Merge(args) => progress::timed("Merging", || merge::execute(args)),
    }
}

/// Refuses a first argument that is no option, subcommand or file. Clap would take it for a path, and blame the next.
fn refuse_unknown(first: &Path) -> Option<ExitCode> {
    let (word, commands): (String, clap::Command) = (first.display().to_string(), Arguments::command());
    if word.starts_with('-') || word == "help" || commands.find_subcommand(&word).is_some() || first.exists() {
        return None;
    }
    Some(match closest_name(&word, commands.get_subcommands().map(clap::Command::get_name)) {
        Some(meant) => terminal::misuse(format!("there is no file or command '{word}'; did you mean '{meant}'?")),
        None => terminal::missing(first),
    })
}
