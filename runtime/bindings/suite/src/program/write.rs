//! `treewright-suite write`

use std::path::Path;
use std::process::Command;

use rayon::prelude::*;
use treewright_model::format::{FileKind, load_folder};
use treewright_model::{Catalog, Diagnostic, Json, ProjectPath, Sources};
use treewright_project::scenario::read_scenario;
use treewright_sim::{CompiledTree, Simulation};
use treewright_suite::{Param, Step, read_script};

use crate::files;
use crate::projects::{CATALOG, write_projects};
use crate::rehearsal::Rehearsal;

/// Players read a word into a buffer of a fixed size.
const MAX_WORD_BYTES: usize = 4000;

pub fn write_suite(suite: &Path) -> Result<String, String> {
    let (mut script, mut count) = (Vec::new(), 0);
    for (folder, scenarios) in write_projects(suite)? {
        let sources: Sources = load_folder(&suite.join(folder)).sources;
        script.push(Step::Project { folder: folder.to_owned() });
        script.extend(declarations(&sources.catalog, &suite.join(folder).join(CATALOG))?);
        script.push(Step::Load);
        let case = |file: &String| {
            write_case(suite, folder, &sources, file).map_err(|cause| format!("{folder}/{file}: {cause}"))
        };
        script.extend(scenarios.par_iter().map(case).collect::<Result<Vec<_>, _>>()?.concat());
        count += scenarios.len();
    }
    let text: String = files::lines(&script);
    if read_script(&text)? != script || text.split_ascii_whitespace().any(|word| word.len() > MAX_WORD_BYTES) {
        return Err(format!("the script cannot hold a name with a space, or a word of over {MAX_WORD_BYTES} bytes"));
    }
    files::write(&suite.join(files::SCRIPT), text)?;
    Ok(format!("Wrote {count} cases to {}.", suite.display()))
}

fn declarations(catalog: &Catalog, file: &Path) -> Result<Vec<Step>, String> {
    let entries: Json = serde_json::from_str(&files::read(file)?).map_err(|it| format!("{}: {it}", file.display()))?;
    let mut steps = Vec::new();
    for (name, spec) in catalog.nodes.iter().filter(|(_, spec)| !spec.is_built_in()) {
        if !spec.kind.is_leaf() {
            return Err(format!("{}: '{name}' is not a leaf, so it has no stub", file.display()));
        }
        let params = spec.params.iter().map(|(name, param)| Param { name: name.to_string(), is_output: param.output });
        steps.push(Step::Type {
            name: name.to_string(),
            kind: spec.kind.word().to_owned(),
            entry: entries["nodes"][name.as_str()].to_string(),
            params: params.collect(),
        });
    }
    for name in catalog.events.keys() {
        steps.push(Step::Event { name: name.to_string(), entry: entries["events"][name.as_str()].to_string() });
    }
    Ok(steps)
}

/// Writes what is expected of a scenario, and gives its part of the script.
fn write_case(suite: &Path, folder: &str, sources: &Sources, file: &str) -> Result<Vec<Step>, String> {
    let path = suite.join(folder).join(file);
    let stem = ProjectPath::new(file).file_name().trim_end_matches(FileKind::Scenario.ending());
    let name = format!("{folder}/{stem}");
    files::write(&files::expected_trace(suite, &name), run_json(&path)?)?;

    let in_words = |problems: Vec<Diagnostic>| files::lines(&problems);
    let parsed = read_scenario(file, files::read(&path)?.as_bytes());
    let scenario = parsed.value.ok_or_else(|| in_words(parsed.problems))?;
    let compiled = CompiledTree::build(sources, &scenario.tree_path()).map_err(in_words)?;
    let (script, calls) = Rehearsal::play(&name, Simulation::of(compiled, file, &scenario).map_err(in_words)?);
    files::write(&files::expected_calls(suite, &name), files::lines(&calls))?;
    Ok(script)
}

/// What `treewright run --json` prints.
fn run_json(scenario: &Path) -> Result<Vec<u8>, String> {
    let run =
        std::env::current_exe().and_then(|this| Command::new(this).args(["run", "--json"]).arg(scenario).output());
    let output = run.map_err(|error| format!("cannot run it: {error}"))?;
    if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into_owned()) }
}
