mod behavior3;
mod btcpp;
mod limboai;
mod meaning;
mod repository;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use tempfile::TempDir;
use treewright_model::check::check_tree;
use treewright_model::format::{Loaded, load_folder};
use treewright_model::{Catalog, Diagnostic, Node, Scope, Sources, Tree, Type};

use super::*;
use crate::input::Input;
use crate::plan::plan_inputs;

/// A project folder to import into.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn out(&self) -> PathBuf {
        self.0.path().join("out")
    }

    fn write(&self, path: &str, text: &str) -> PathBuf {
        let file: PathBuf = self.0.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, text).unwrap();
        file
    }

    /// Imports a file, after which the whole project must pass the checker.
    fn import(&self, name: &str, text: &str) -> Plan {
        self.import_all(&[self.write(name, text)])
    }

    fn import_all(&self, files: &[PathBuf]) -> Plan {
        let plan: Plan = plan(files, &self.out()).unwrap();
        plan.apply().unwrap();
        let loaded: Loaded = load_folder(&self.out());
        let problems = loaded.sources.trees.keys().flat_map(|path| check_tree(&loaded.sources, path));
        assert_eq!(problems.chain(loaded.problems.clone()).filter(Diagnostic::is_error).collect::<Vec<_>>(), []);
        plan
    }

    fn refusal(&self, name: &str, text: &str) -> String {
        let problem: Diagnostic = plan(&[self.write(name, text)], &self.out()).unwrap_err().remove(0);
        format!("{}: {}", problem.line.unwrap(), problem.message)
    }

    fn sources(&self) -> Sources {
        load_folder(&self.out()).sources
    }

    fn tree(&self, name: &str) -> Arc<Tree> {
        self.sources().trees[&format!("{name}.tree.json")].clone()
    }

    fn sketch(&self, name: &str) -> String {
        sketch(self.tree(name).root.as_ref().unwrap())
    }
}

/// `Type(param=value)[children]`, with `$` before a key and `#` before what is disabled.
fn sketch(node: &Node) -> String {
    let enclosed = |[open, close]: [&str; 2], parts: Vec<String>| match parts.is_empty() {
        true => String::new(),
        false => format!("{open}{}{close}", parts.join(" ")),
    };
    let plain = |value: String| value.replace("{\"$key\":", "$").replace(['"', '}'], "");
    let params = node.params.iter().map(|(name, value)| format!("{name}={}", plain(value.to_string()))).collect();
    let children: String = enclosed(["[", "]"], node.children.iter().map(|child| sketch(child)).collect());
    format!("{}{}{}{children}", if node.disabled { "#" } else { "" }, node.type_name, enclosed(["(", ")"], params))
}

fn cases() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("src/tests/cases")
}

fn case(path: &str) -> String {
    fs::read_to_string(cases().join(path)).unwrap()
}

fn mentions(plan: &Plan, words: &str) -> bool {
    plan.remarks.iter().any(|remark| remark.text.contains(words))
}

fn xml(body: &str) -> String {
    format!("<root BTCPP_format=\"4\"><BehaviorTree ID=\"MainTree\">{body}</BehaviorTree></root>")
}

#[test]
fn later_imports_widen_the_catalog_without_breaking_earlier_trees() {
    let project = Project::new();
    project.import("a.xml", &xml(r#"<Gate><Walk speed="2" to="3"/></Gate>"#));
    project.import("b.xml", &xml(r#"<Gate><Walk speed="0.5" to="home" gait="{gait}"/><Hop/></Gate>"#));
    let catalog: Arc<Catalog> = project.sources().catalog;
    let types: Vec<&Type> = catalog.nodes["Walk"].params.values().map(|spec| &spec.value_type).collect();
    assert_eq!(types, [&Type::Float, &Type::Any, &Type::Any]);
    assert_eq!(catalog.nodes["Gate"].kind.word(), "composite");
}

#[test]
fn a_type_of_the_project_is_used_if_it_fits_and_left_alone_if_not() {
    let project = Project::new();
    let own = r#"{"format": 1, "nodes": {"Say": {"kind": "command", "params": {"text": {"type": "string"}}},
        "Walk": {"kind": "action"}}}"#;
    project.write("out/game.nodes.json", own);
    project.import("a.xml", &xml(r#"<Sequence><Say text="12"/><Walk speed="2"/><Wait for="1"/></Sequence>"#));
    assert_eq!(project.sketch("a"), "Sequence[Say(text=12) WalkAction(speed=2) WaitAction(for=1)]");
    assert_eq!(fs::read_to_string(project.out().join("game.nodes.json")).unwrap(), own);
}

#[test]
fn a_missing_tree_is_a_placeholder_until_it_is_imported() {
    let project = Project::new();
    let plan: Plan = project.import("a.xml", &xml(r#"<SubTree ID="Flee" from="{foe}"/>"#));
    assert!(mentions(&plan, "'Flee' was not supplied"));
    assert_eq!(project.sketch("Flee"), "Fail");
    let plan: Plan = project.import("b.xml", &xml("<Run/>").replace("MainTree", "Flee"));
    assert_eq!((plan.files[0].effect, project.sketch("Flee").as_str()), (Effect::Updates, "Run"));
    assert_eq!(project.tree("Flee").blackboard["from"].scope, Scope::Parameter);
}

#[test]
fn tree_names_cannot_leave_the_folder_or_clash() {
    let tree = |id: &str| format!("<BehaviorTree ID=\"{id}\"><A/></BehaviorTree>");
    let trees: String = ["../../up", "Go", "go", "NUL", "aux", "Com1", "lpt¹", "aux.old", "巡逻"].map(tree).concat();
    let plan: Plan = Project::new().import("a.xml", &format!("<root>{trees}</root>"));
    let stems: Vec<&str> = plan.files.iter().filter_map(|file| file.path.strip_suffix(".tree.json")).collect();
    assert_eq!(stems, ["up", "Go", "go_2", "NUL_tree", "aux_tree", "Com1_tree", "lpt¹_tree", "aux_old", "巡逻"]);
}

/// Damaged copies of the fixtures are refused with a cause, or become trees that pass the checker.
#[test]
fn fuzzing_finds_no_panic_and_no_invalid_tree() {
    let folder = TempDir::new().unwrap();
    let rounds: u64 = std::env::var("TREEWRIGHT_FUZZ_ROUNDS").map_or(200, |rounds| rounds.parse().unwrap());
    for (seed, original) in (0..rounds).zip([btcpp::EVERYTHING, behavior3::PROJECT].iter().cycle()) {
        let text: String = mutated(original, &mut fastrand::Rng::with_seed(seed));
        match plan_inputs(
            vec![Input::new(&folder.path().join("fuzzed"), text.clone().into_bytes())],
            &BTreeSet::new(),
            folder.path(),
        ) {
            Ok(plan) => {
                assert_eq!(plan.errors, [], "seed {seed}: {text}");
                let catalog: &PlannedFile = plan.files.last().unwrap();
                assert_eq!(treewright_model::format::read_catalog("", catalog.text.as_bytes()).problems, [], "{text}");
            }
            Err(problems) => assert!(problems.iter().any(|problem| problem.line.is_some()), "seed {seed}: {text}"),
        }
    }
}

/// Mostly swaps words and quoted values, which leaves the syntax whole and so reaches further in.
fn mutated(text: &str, random: &mut fastrand::Rng) -> String {
    const ODD: [&str; 12] = ["", "-1", "0", "1e999", "{=}", "{@x}", "{a b}", "é", "not", "x := 'a' + 1", "(((", "1.5"];
    let separator: &str = ["\"", "\"", "\n", " "][random.usize(..4)];
    let mut pieces: Vec<&str> = text.split(separator).collect();
    for _ in 0..random.usize(1..5) {
        let [to, from] = [(); 2].map(|()| (random.usize(..pieces.len() - 1) | 1).min(pieces.len() - 1));
        pieces[to] = if random.u8(..3) == 0 { ODD[random.usize(..ODD.len())] } else { pieces[from] };
    }
    pieces.join(separator)
}
