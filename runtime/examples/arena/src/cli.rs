//! The command line.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use treewright_runtime::Link;

use crate::host::Host;
use crate::{headless, nodes, ui};

pub const SAMPLE_PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../trees");

/// A small space game whose mission and ships run on Treewright trees.
#[derive(Parser)]
struct Arguments {
    /// Play with a scripted pilot and no window; exit 0 on a win.
    #[arg(long)]
    headless: bool,
    /// Let the scripted pilot fly in the window.
    #[arg(long, conflicts_with = "headless")]
    autopilot: bool,
    /// The project to load trees from [default: the samples].
    #[arg(long, value_name = "DIR", default_value = SAMPLE_PROJECT, hide_default_value = true)]
    trees: PathBuf,
    /// The live link's port, or 0 for any free one [default: 7463]. A headless game has a link only if this is given,
    /// and then runs in real time.
    #[arg(long)]
    port: Option<u16>,
    /// The language of the story, such as fr [default: English].
    #[arg(long)]
    language: Option<String>,
    /// Decides every random choice.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Where quick saves go [default: beside the program].
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write arena.nodes.json into the project, and exit.
    #[arg(long)]
    write_catalog: bool,
}

pub fn run() -> ExitCode {
    match execute(Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(cause) => {
            eprintln!("{cause}");
            ExitCode::from(2)
        }
    }
}

/// `false` if a headless mission was not won.
fn execute(arguments: Arguments) -> Result<bool, String> {
    if arguments.write_catalog {
        let file: PathBuf = arguments.trees.join("arena.nodes.json");
        let written = std::fs::write(&file, nodes::registry().catalog_json());
        return written.map(|()| true).map_err(|error| format!("cannot write {}: {error}", file.display()));
    }
    let mut host = Host::new(&arguments.trees, arguments.seed)?;
    host.set_language(arguments.language)?;
    if let Some(port) = arguments.port.or((!arguments.headless).then_some(Link::DEFAULT_PORT)) {
        match Link::listen("Arena", port) {
            Ok(link) => println!("Live link on port {}", host.link.insert(link).port()),
            Err(error) if arguments.port.is_some() => return Err(format!("cannot listen on port {port}: {error}")),
            Err(error) => host.notices.push(format!("No live link on port {port}: {error}")),
        }
    }
    if arguments.headless {
        return Ok(headless::play(host));
    }
    let beside_program = || std::env::current_exe().unwrap_or_default().with_file_name("arena-save.json");
    let played = ui::play(host, &arguments.trees, arguments.save.unwrap_or_else(beside_program), arguments.autopilot);
    played.map(|()| true).map_err(|error| format!("cannot open a window ({error}); try --headless"))
}
