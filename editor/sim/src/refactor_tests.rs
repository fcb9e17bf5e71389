//! Each refactoring leaves the project without errors, and its scenario passing.

use std::sync::Arc;

use serde_json::json;
use treewright_model::check::check_tree;
use treewright_model::format::{FileKind, list_files, load_folder, write_tree};
use treewright_model::{Diagnostic, Json, Name, Node, Scope, Tree};
use treewright_project::fixtures::{MAIN, mission, sources};
use treewright_project::refactor::{WorkingCopy, unused_key_name};
use treewright_project::scenario::{read_scenario, write_scenario};

use crate::{Progress, Suite};

const PATROL: &str = "ai/patrol.tree.json";

fn assert_sound(draft: &WorkingCopy) {
    let problems: Vec<Diagnostic> =
        draft.sources.trees.keys().flat_map(|path| check_tree(&draft.sources, path)).collect();
    assert_eq!(problems, []);
    assert_scenarios_pass(draft, "");
}

fn assert_scenarios_pass(draft: &WorkingCopy, change: &str) {
    let scenarios: Vec<_> = draft.scenarios.clone().into_iter().collect();
    let suite: Suite = Suite::run(&draft.sources, &scenarios, &Progress::default()).unwrap();
    for (path, tested) in &suite.results {
        assert!(tested.has_passed(), "{change}, {path}: {:?}", tested.run);
    }
}

fn param(draft: &WorkingCopy, file: &str, id: &str, name: &str) -> Json {
    draft.node(file, id).unwrap().params.get(name).cloned().unwrap_or_default()
}

fn scenario(draft: &WorkingCopy) -> Json {
    serde_json::from_str(&write_scenario(&draft.scenarios["main.scenario.json"])).unwrap()
}

#[test]
fn renaming_a_key_updates_bindings_outputs_expressions_and_scenarios() {
    let mut draft: WorkingCopy = mission();
    assert_sound(&draft);
    let patrol: Arc<Tree> = draft.tree(PATROL).unwrap();
    draft.rename_key(MAIN, "pace", "tempo").unwrap();
    assert_eq!(param(&draft, MAIN, "set", "value"), "tempo + len('pace')");
    assert_eq!(param(&draft, MAIN, "set", "key"), "tempo");
    assert_eq!(param(&draft, MAIN, "embed", "keys")["speed"], json!({ "$key": "tempo" }));
    assert_eq!(scenario(&draft)["expect"][1]["check"], "tempo == 7 and not alarm");
    assert!(Arc::ptr_eq(&patrol, &draft.tree(PATROL).unwrap()), "an untouched file stays shared");
    assert_sound(&draft);
}

#[test]
fn renaming_follows_a_keys_scope() {
    let mut draft: WorkingCopy = mission();
    for (old, new) in [("speed", "knots"), ("laps", "rounds"), ("alarm", "alert")] {
        draft.rename_key(PATROL, old, new).unwrap();
    }
    assert_eq!(param(&draft, MAIN, "embed", "keys")["knots"], json!({ "$key": "pace" }));
    assert_eq!(param(&draft, MAIN, "check", "condition"), "pace > 1 and not alert and laps == 7");
    assert_eq!(scenario(&draft)["timeline"][0]["set"], json!({ "alert": false, "embed/rounds": 5 }));
    assert_sound(&draft);
}

#[test]
fn a_name_that_is_taken_or_unusable_is_refused() {
    let refusal = |old: &str, new: &str| mission().rename_key(MAIN, old, new).unwrap_err();
    assert_eq!(refusal("pace", "laps"), "There is already a key 'laps'.");
    assert_eq!(refusal("alarm", "seen"), "In ai/patrol: There is already a key 'seen'.");
    assert!(refusal("pace", "not").contains("meaning of its own"));
    assert!(["", "2fast", "a/b", "a b"].iter().all(|new| refusal("pace", new).contains("starts with a letter")));
    let tree: Arc<Tree> = mission().tree(MAIN).unwrap();
    assert_eq!(["pace", "and", "top speed"].map(|name| unused_key_name(&tree, name)), ["pace_2", "key", "top_speed"]);
}

#[test]
fn moving_a_tree_updates_embeddings_values_and_scenarios() {
    let mut draft: WorkingCopy = mission();
    draft.redirect(&[(PATROL, "ships/round.tree.json"), (MAIN, "act-1.tree.json")].into());
    assert_eq!(param(&draft, MAIN, "embed", "tree"), "ships/round.tree.json");
    assert_eq!(param(&draft, MAIN, "spawn", "brain"), "ships/round.tree.json");
    assert_eq!(scenario(&draft)["tree"], "act-1.tree.json");
}

#[test]
fn extracting_makes_parameters_of_the_keys_and_readdresses_scenarios() {
    let mut draft: WorkingCopy = mission();
    let outer: Name = draft.extract(MAIN, "twice", "loop.tree.json").unwrap();
    let inner: Name = draft.extract(PATROL, "root", "body.tree.json").unwrap();
    assert_eq!(param(&draft, MAIN, &outer, "keys"), json!({ "pace": { "$key": "pace" } }));
    let body: Arc<Tree> = draft.tree("body.tree.json").unwrap();
    assert_eq!((body.blackboard["laps"].scope, body.blackboard["alarm"].scope), (Scope::Parameter, Scope::Shared));
    assert_eq!(scenario(&draft)["expect"][2]["node"], format!("{outer}/embed/{inner}/set"));
    assert_eq!(scenario(&draft)["timeline"][0]["set"][format!("{outer}/embed/laps")], 5);
    assert_sound(&draft);
    assert!(draft.extract(MAIN, "set", "LOOP.tree.json").unwrap_err().contains("already a tree"));
}

#[test]
fn inlining_brings_keys_along_and_resets_those_that_are_written() {
    let mut draft: WorkingCopy = mission();
    let id: Name = draft.inline(MAIN, "embed").unwrap();
    let branch: Arc<Node> = draft.node(MAIN, &id).unwrap();
    let steps: Vec<&str> = branch.children.iter().map(|step| step.type_name.as_str()).collect();
    assert_eq!(steps, ["Set", "Set", "Clear", "Sequence"]);
    let main: Arc<Tree> = draft.tree(MAIN).unwrap();
    assert_eq!(
        main.blackboard.keys().collect::<Vec<&Name>>(),
        ["alarm", "call", "call_at_start", "laps", "laps_2", "pace", "seen"]
    );
    assert_eq!(param(&draft, MAIN, "fly", "speed"), json!({ "$key": "pace" }));
    let ids: std::collections::BTreeSet<&Name> = main.nodes().map(|node| &node.id).collect();
    assert_eq!(ids.len(), main.nodes().count());
    assert_eq!(scenario(&draft)["timeline"][0]["set"]["laps_2"], 5);
    assert_sound(&draft);
}

#[test]
fn inlining_an_extracted_branch_gives_the_first_file_back() {
    for id in ["root", "check", "set", "twice", "embed"] {
        let (before, mut draft): (WorkingCopy, WorkingCopy) = (mission(), mission());
        let embedding: Name = draft.extract(MAIN, id, "part.tree.json").unwrap();
        draft.inline(MAIN, &embedding).unwrap();
        assert_eq!(write_tree(&draft.tree(MAIN).unwrap()), write_tree(&before.tree(MAIN).unwrap()), "{id}");
        assert_eq!(scenario(&draft), scenario(&before));
    }
}

#[test]
fn replacing_a_type_keeps_the_parameters_that_fit() {
    let travel: Json = json!({ "id": "go", "type": "Travel", "params": { "speed": 9, "style": "loose" } });
    let root: Json = json!({ "root": { "type": "Sequence", "children": [travel] } });
    let mut draft: WorkingCopy = WorkingCopy { sources: sources([("main", root)]), ..WorkingCopy::default() };
    draft.replace_type("Travel", "FlyTo").unwrap();
    assert_eq!((param(&draft, MAIN, "go", "speed"), param(&draft, MAIN, "go", "style")), (json!(9), Json::Null));
    assert_sound(&draft);
    assert!(draft.replace_type("Sequence", "FlyTo").unwrap_err().contains("more children"));
}

#[test]
fn the_samples_scenarios_still_pass_after_random_refactorings() {
    let folder: tempfile::TempDir = tempfile::TempDir::new().unwrap();
    treewright_project::storage::copy_samples(folder.path()).unwrap();
    let mut draft = WorkingCopy { sources: load_folder(folder.path()).sources, ..WorkingCopy::default() };
    for path in list_files(folder.path()).into_iter().filter(|path| FileKind::of(path) == Some(FileKind::Scenario)) {
        let scenario = read_scenario(&path, &std::fs::read(folder.path().join(&path)).unwrap()).into_result().unwrap();
        draft.scenarios.insert(path, Arc::new(scenario));
    }
    assert!(draft.scenarios.len() > 10);
    let mut random: fastrand::Rng = fastrand::Rng::with_seed(7);
    for step in 0..60 {
        let (file, tree) = random.choice(draft.sources.trees.clone()).unwrap();
        let embeddings: Vec<&Arc<Node>> = tree.nodes().filter(|node| node.embedded_path().is_some()).collect();
        match (random.u8(..3), random.choice(embeddings), random.choice(tree.blackboard.keys())) {
            (0, Some(node), _) => _ = draft.inline(&file, &node.id).unwrap(),
            (1, _, Some(key)) => draft.rename_key(&file, key, &format!("key_{step}")).unwrap(),
            _ => {
                let node: &Arc<Node> = random.choice(tree.nodes().collect::<Vec<&Arc<Node>>>()).unwrap();
                draft.extract(&file, &node.id, &format!("part-{step}.tree.json")).unwrap();
            }
        }
        if step % 20 == 19 {
            assert_scenarios_pass(&draft, &format!("step {step}"));
        }
    }
}
