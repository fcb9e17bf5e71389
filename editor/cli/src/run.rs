//! `treewright run`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;
use treewright_model::format::FileKind;
use treewright_model::{Json, Name};
use treewright_project::text;
use treewright_runtime::outline::Outline;
use treewright_runtime::trace_line::TraceLine;
use treewright_runtime::{NodeIndex, TraceEvent, Value};
use treewright_sim::{Progress, Simulation, words};

use super::escape::{escape_control, escape_control_in_json};
use super::scenario_set::{ScenarioSet, Trees};
use super::selection::select;
use super::{lines, progress, terminal};

/// Run a scenario, or a tree with default stubs, and print its trace
#[derive(clap::Args)]
pub struct Args {
    /// A *.scenario.json or *.tree.json file.
    file: PathBuf,
    /// Print one JSON object a line; the last is the result.
    #[arg(long)]
    json: bool,
    /// Give the lines in this language, such as fr, as a player gets them.
    #[arg(long, value_parser = lines::language)]
    language: Option<Name>,
}

pub fn execute(Args { file, json, language }: Args) -> ExitCode {
    if file.is_dir()
        || (file.exists() && matches!(FileKind::of(&file), Some(FileKind::Catalog | FileKind::Translation)))
    {
        return terminal::misuse(format!("{} is not a scenario or a tree", file.display()));
    }
    let (root, files) = match select(&[file]).map(|mut selection| selection.pop_first().unwrap_or_default()) {
        Ok(selected) => selected,
        Err(code) => return code,
    };
    let Some(file) = files.first() else { return ExitCode::FAILURE };
    let mut set = ScenarioSet::load(&root, &files, Trees::Played);
    match language.map(|tag| lines::load_language(&root, &tag)).transpose() {
        Ok(language) => set.loaded.sources.language = language,
        Err(code) => return code,
    }
    let Some((compiled, scenario)) = set.compile(file) else { return ExitCode::FAILURE };
    match Simulation::of(compiled, file, scenario).map(|simulation| play_with_progress(simulation, json)) {
        Ok(Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => {
            terminal::failure(format!("cannot print the trace: {error}"))
        }
        Ok(_) => ExitCode::SUCCESS,
        Err(problems) => {
            set.report(&problems);
            ExitCode::FAILURE
        }
    }
}

fn play_with_progress(simulation: Simulation, as_json: bool) -> io::Result<()> {
    let progress = &Progress::default();
    // A trace on the terminal shows the progress itself.
    if io::stdout().is_terminal() {
        return play(simulation, as_json, progress);
    }
    progress::show(|| format!("Running: {} ticks", progress.ticks()), || play(simulation, as_json, progress))
}

/// Prints each tick as it is run, so a long run takes no memory.
fn play(mut simulation: Simulation, as_json: bool, progress: &Progress) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let mut events: Vec<TraceEvent> = Vec::new();
    while !simulation.is_over() {
        simulation.step(&mut events);
        progress.count_tick(simulation.tick());
        let (tick, outline): (u32, &Outline) = (simulation.tick(), &simulation.compiled().outline);
        let seconds: f64 = simulation.clock().seconds(tick);
        for line in events.iter().filter_map(|event| TraceLine::of(outline, event)) {
            let text: String = if as_json {
                escape_control_in_json(&line.json(outline, tick.into(), seconds))
            } else {
                in_words(line, outline, tick, seconds)
            };
            writeln!(out, "{text}")?;
        }
    }
    let (result, ticks): (&str, u32) = (simulation.result().word(), simulation.tick());
    if as_json {
        let mut last = json!({ "result": result, "ticks": ticks });
        if let Some(outcome) = simulation.outcome() {
            last["outcome"] = outcome.into();
        }
        writeln!(out, "{}", escape_control_in_json(&last.to_string()))?;
    } else {
        let time: String = words::time(simulation.clock().seconds(ticks));
        let outcome = simulation.outcome().map(|outcome| format!(", with the outcome '{}'", escape_control(outcome)));
        let ticks = text::count(ticks as usize, "tick");
        writeln!(out, "Result: {result} after {ticks} ({time}){}", outcome.unwrap_or_default())?;
    }
    out.flush()
}

fn in_words(line: TraceLine, outline: &Outline, tick: u32, seconds: f64) -> String {
    let mut text = format!("{tick:>5} {:>9}  {:<7} ", words::time(seconds), line.event);
    if let Some(node) = line.node {
        let indent: String = "  ".repeat(outline.depth(node));
        text += &format!("{indent}{}", named(outline, node));
    }
    let node_at = |address: &str| outline.find(address).map_or_else(|| address.to_owned(), |node| named(outline, node));
    for (name, value) in line.details.iter().filter(|(_, value)| value.as_object().is_none_or(|it| !it.is_empty())) {
        let shown: String = match (*name, value) {
            ("by" | "from" | "to" | "owner", Json::String(address)) => node_at(address),
            ("scores", Json::Object(scores)) => {
                let score = |(address, score): (&String, &Json)| match score.as_f64() {
                    Some(score) => format!("{} {}", node_at(address), words::value(Some(&Value::Float(score)))),
                    None => format!("{} has failed", node_at(address)),
                };
                scores.iter().map(score).collect::<Vec<String>>().join(", ")
            }
            (_, Json::String(text)) => text.clone(),
            (_, other) => other.to_string(),
        };
        text += &format!("  {name}: {shown}");
    }
    escape_control(&text)
}

/// `Wait 2 s [x7a2]`
fn named(outline: &Outline, node: NodeIndex) -> String {
    format!("{} [{}]", words::title(outline, node), outline.address(node))
}
