//! Each refactoring leaves the project without errors, and its scenario passing.

use std::sync::Arc;

use serde_json::json;
use treewright_model::check::check_tree;
use treewright_model::format::{FileKind, list_files, load_folder, write_tree};
use treewright_model::{Diagnostic, Json, Name, Node, Scope, Tree};
use treewright_project::document::{Content, Document, Structure, Target, Transaction, WorkingCopy};
use treewright_project::fixtures::{MAIN, document, mission, refactor};
use treewright_project::keys::unused_key_name;
use treewright_project::scenario::{read_scenario, write_scenario};

use crate::{Progress, Suite};

const PATROL: &str = "ai/patrol.tree.json";

fn assert_sound(project: &Document) {
    let problems: Vec<Diagnostic> =
        project.sources().trees.keys().flat_map(|path| check_tree(project.sources(), path)).collect();
    assert_eq!(problems, []);
    assert_scenarios_pass(project, "");
}

fn assert_scenarios_pass(project: &Document, change: &str) {
    let scenarios: Vec<_> = project.scenarios().map(|(path, scenario)| (path.to_owned(), scenario.clone())).collect();
    let suite = Suite::run(project.sources(), &scenarios, &Progress::default()).unwrap();
    for (path, tested) in &suite.results {
        assert!(tested.has_passed(), "{change}, {path}: {:?}", tested.run);
    }
}

fn param(project: &Document, file: &str, id: &str, name: &str) -> Json {
    WorkingCopy::new(project).node(file, id).unwrap().params.get(name).cloned().unwrap_or_default()
}

fn scenario(project: &Document) -> Json {
    serde_json::from_str(&write_scenario(project.scenario("main.scenario.json").unwrap())).unwrap()
}

#[test]
fn renaming_a_key_updates_bindings_outputs_expressions_and_scenarios() {
    let mut project = mission();
    assert_sound(&project);
    let patrol: Arc<Tree> = project.tree(PATROL).unwrap().clone();
    refactor(&mut project, |copy| copy.rename_key(MAIN, "pace", "tempo")).unwrap();
    assert_eq!(param(&project, MAIN, "set", "value"), "tempo + len('pace')");
    assert_eq!(param(&project, MAIN, "set", "key"), "tempo");
    assert_eq!(param(&project, MAIN, "embed", "keys")["speed"], json!({ "$key": "tempo" }));
    assert_eq!(scenario(&project)["expect"][1]["check"], "tempo == 7 and not alarm");
    assert!(Arc::ptr_eq(&patrol, project.tree(PATROL).unwrap()), "an untouched file stays shared");
    assert_sound(&project);
}

#[test]
fn renaming_follows_a_keys_scope() {
    let mut project = mission();
    for (old, new) in [("speed", "knots"), ("laps", "rounds"), ("alarm", "alert")] {
        refactor(&mut project, |copy| copy.rename_key(PATROL, old, new)).unwrap();
    }
    assert_eq!(param(&project, MAIN, "embed", "keys")["knots"], json!({ "$key": "pace" }));
    assert_eq!(param(&project, MAIN, "check", "condition"), "pace > 1 and not alert and laps == 7");
    assert_eq!(scenario(&project)["timeline"][0]["set"], json!({ "alert": false, "embed/rounds": 5 }));
    assert_sound(&project);
}

#[test]
fn a_name_that_is_taken_or_unusable_is_refused() {
    let refusal =
        |old: &str, new: &str| refactor(&mut mission(), |copy| copy.rename_key(MAIN, old, new)).unwrap_err().0;
    assert_eq!(refusal("pace", "laps"), "There is already a key 'laps'.");
    assert_eq!(refusal("alarm", "seen"), "In ai/patrol: There is already a key 'seen'.");
    assert!(refusal("pace", "not").contains("meaning of its own"));
    assert!(["", "2fast", "a/b", "a b"].iter().all(|new| refusal("pace", new).contains("starts with a letter")));
    let tree: Arc<Tree> = mission().tree(MAIN).unwrap().clone();
    assert_eq!(["pace", "and", "top speed"].map(|name| unused_key_name(&tree, name)), ["pace_2", "key", "top_speed"]);
}

#[test]
fn moving_a_tree_updates_embeddings_values_and_scenarios() {
    let mut project = mission();
    let mut copy = WorkingCopy::new(&project);
    copy.redirect(&[(PATROL, "ships/round.tree.json"), (MAIN, "act-1.tree.json")].into());
    project.commit(Transaction::new("Move").with_changes(copy)).unwrap();
    assert_eq!(param(&project, MAIN, "embed", "tree"), "ships/round.tree.json");
    assert_eq!(param(&project, MAIN, "spawn", "brain"), "ships/round.tree.json");
    assert_eq!(scenario(&project)["tree"], "act-1.tree.json");
}

#[test]
fn extracting_makes_parameters_of_the_keys_and_readdresses_scenarios() {
    let mut project = mission();
    let outer: Name = refactor(&mut project, |copy| copy.extract(MAIN, "twice", "loop.tree.json")).unwrap();
    let inner: Name = refactor(&mut project, |copy| copy.extract(PATROL, "root", "body.tree.json")).unwrap();
    assert_eq!(param(&project, MAIN, &outer, "keys"), json!({ "pace": { "$key": "pace" } }));
    let body: Arc<Tree> = project.tree("body.tree.json").unwrap().clone();
    assert_eq!((body.blackboard["laps"].scope, body.blackboard["alarm"].scope), (Scope::Parameter, Scope::Shared));
    assert_eq!(scenario(&project)["expect"][2]["node"], format!("{outer}/embed/{inner}/set"));
    assert_eq!(scenario(&project)["timeline"][0]["set"][format!("{outer}/embed/laps")], 5);
    assert_sound(&project);
    assert!(
        refactor(&mut project, |copy| copy.extract(MAIN, "set", "LOOP.tree.json"))
            .unwrap_err()
            .0
            .contains("already a tree")
    );
}

#[test]
fn inlining_brings_keys_along_and_resets_those_that_are_written() {
    let mut project = mission();
    let id: Name = refactor(&mut project, |copy| copy.inline(MAIN, "embed")).unwrap();
    let branch: Arc<Node> = WorkingCopy::new(&project).node(MAIN, &id).unwrap();
    let steps: Vec<&str> = branch.children.iter().map(|step| step.type_name.as_str()).collect();
    assert_eq!(steps, ["Set", "Set", "Clear", "Sequence"]);
    let main: Arc<Tree> = project.tree(MAIN).unwrap().clone();
    assert_eq!(
        main.blackboard.keys().collect::<Vec<&Name>>(),
        ["alarm", "call", "call_at_start", "laps", "laps_2", "pace", "seen"]
    );
    assert_eq!(param(&project, MAIN, "fly", "speed"), json!({ "$key": "pace" }));
    let ids: std::collections::BTreeSet<&Name> = main.nodes().map(|node| &node.id).collect();
    assert_eq!(ids.len(), main.nodes().count());
    assert_eq!(scenario(&project)["timeline"][0]["set"]["laps_2"], 5);
    assert_sound(&project);
}

#[test]
fn inlining_an_extracted_branch_gives_the_first_file_back() {
    for id in ["root", "check", "set", "twice", "embed"] {
        let (before, mut project) = (mission(), mission());
        let embedding: Name = refactor(&mut project, |copy| copy.extract(MAIN, id, "part.tree.json")).unwrap();
        refactor(&mut project, |copy| copy.inline(MAIN, &embedding)).unwrap();
        assert_eq!(write_tree(project.tree(MAIN).unwrap()), write_tree(before.tree(MAIN).unwrap()), "{id}");
        assert_eq!(scenario(&project), scenario(&before));
    }
}

#[test]
fn replacing_a_type_keeps_the_parameters_that_fit() {
    let travel: Json = json!({ "id": "go", "type": "Travel", "params": { "speed": 9, "style": "loose" } });
    let root: Json = json!({ "root": { "type": "Sequence", "children": [travel] } });
    let mut project = document([("main", root)]);
    refactor(&mut project, |copy| copy.replace_type("Travel", "FlyTo")).unwrap();
    assert_eq!((param(&project, MAIN, "go", "speed"), param(&project, MAIN, "go", "style")), (json!(9), Json::Null));
    assert_sound(&project);
    assert!(
        refactor(&mut project, |copy| copy.replace_type("Sequence", "FlyTo")).unwrap_err().0.contains("more children")
    );
}

#[test]
fn the_samples_scenarios_still_pass_after_random_refactorings() {
    let folder = tempfile::TempDir::new().unwrap();
    treewright_project::storage::copy_samples(folder.path()).unwrap();
    let sources = load_folder(folder.path()).sources;
    let mut files: Vec<(String, Content)> = sources.trees.into_iter().map(|(path, tree)| (path, tree.into())).collect();
    files.push(("all.nodes.json".to_owned(), sources.catalog.into()));
    for path in list_files(folder.path()).into_iter().filter(|path| FileKind::of(path) == Some(FileKind::Scenario)) {
        let scenario = read_scenario(&path, &std::fs::read(folder.path().join(&path)).unwrap()).into_result().unwrap();
        files.push((path, scenario.into()));
    }
    let mut project = Document::new(files, 0);
    assert!(project.scenarios().count() > 10);
    let mut random = fastrand::Rng::with_seed(7);
    for step in 0..60 {
        let (file, tree) = random.choice(project.sources().trees.clone()).unwrap();
        let embeddings: Vec<&Arc<Node>> = tree.nodes().filter(|node| node.embedded_path().is_some()).collect();
        match (random.u8(..3), random.choice(embeddings), random.choice(tree.blackboard.keys())) {
            (0, Some(node), _) => _ = refactor(&mut project, |copy| copy.inline(&file, &node.id)).unwrap(),
            (1, _, Some(key)) => {
                refactor(&mut project, |copy| copy.rename_key(&file, key, &format!("key_{step}"))).unwrap()
            }
            _ => {
                let node: &Arc<Node> = random.choice(tree.nodes().collect::<Vec<&Arc<Node>>>()).unwrap();
                refactor(&mut project, |copy| copy.extract(&file, &node.id, &format!("part-{step}.tree.json")))
                    .unwrap();
            }
        }
        if step % 20 == 19 {
            assert_scenarios_pass(&project, &format!("step {step}"));
        }
    }
}

#[test]
fn a_mission_still_passes_after_a_wait_moves_into_an_embedded_tree_and_back() {
    let wait = json!({ "id": "wait", "type": "WaitUntil", "params": { "condition": "ready" } });
    let embed = json!({ "id": "embed", "type": "EmbeddedTree", "params": { "tree": "part.tree.json" } });
    let mut project = document([
        (
            "main",
            json!({ "blackboard": { "ready": { "type": "bool", "default": false } },
                    "root": { "id": "root", "type": "Sequence", "children": [wait, embed] } }),
        ),
        (
            "part",
            json!({ "root": { "id": "root", "type": "Sequence", "children": [{ "id": "wait", "type": "Beep" }] } }),
        ),
    ]);
    let text = json!({ "format": 1, "tree": MAIN, "timeline": [{ "at": 1, "set": { "ready": true } }],
        "expect": [{ "result": "success" }, { "node": "wait", "event": "success", "after": 1 }] });
    let file = read_scenario("", text.to_string().as_bytes()).into_result().unwrap();
    project.commit(Transaction::new("Add").put("main.scenario.json", file)).unwrap();
    let mut selection = vec![Name::from("wait")];
    for target in [Target::Before("embed/wait".into()), Target::Before("embed".into())] {
        let edit = Structure { document: &project, top: MAIN }.move_to(&selection, &target).unwrap();
        project.commit(edit.transaction).unwrap();
        selection = edit.selection;
        assert_eq!(scenario(&project)["expect"][1]["node"], selection[0].as_str());
        assert_sound(&project);
    }
}

#[test]
fn anchors_and_steps_follow_a_node_into_an_extracted_tree() {
    use crate::fixtures::{CATALOG, TREE, sentry, tree};
    let fields = |aim: &str, shout: &str| {
        let step = json!({ "node": shout, "event": "start", "inputs": { "text": "hello" } });
        let entry = json!({ "at": 0.1, "from": { "node": aim, "event": "start" }, "event": "alarm" });
        json!({ "timeline": [entry], "expect": [{ "in_order": [step] }] })
    };
    let test = crate::fixtures::scenario(fields("aim", "shout"));
    let sources = crate::fixtures::project(&[(TREE, tree(sentry()))]);
    let catalog = treewright_model::format::read_catalog("", CATALOG.as_bytes()).value.unwrap();
    let files = [
        (TREE, Content::from(sources.trees[TREE].clone())),
        ("game.nodes.json", catalog.into()),
        ("main.scenario.json", test.into()),
    ];
    let mut project = Document::new(files.map(|(path, content)| (path.to_owned(), content)), 0);
    let embedding = refactor(&mut project, |copy| copy.extract(TREE, "attack", "attack.tree.json")).unwrap();
    let wanted = fields(&format!("{embedding}/aim"), &format!("{embedding}/shout"));
    assert_eq!(
        (&scenario(&project)["timeline"], &scenario(&project)["expect"]),
        (&wanted["timeline"], &wanted["expect"])
    );
    assert_sound(&project);
}
