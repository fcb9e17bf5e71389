//! Each quick fix mends its problem.

use serde_json::json;
use treewright_model::check::check_tree;
use treewright_model::{Diagnostic, Json, Sources};
use treewright_project::fixtures::{MAIN, branch};
use treewright_project::lint::{Fix, fixes, lint_tree};

use crate::testing::workbench_on;
use crate::workbench::Workbench;

fn problems(workbench: &Workbench) -> Vec<Diagnostic> {
    let sources: &Sources = workbench.document().sources();
    check_tree(sources, MAIN).into_iter().chain(lint_tree(sources, MAIN, workbench.root())).collect()
}

#[test]
fn a_missing_asset_is_found_inside_a_list_of_records() {
    let lines: Json =
        json!([{ "text": "Hello", "portrait": "art\\here.png" }, { "text": "Bye", "portrait": "art/hera.png" }]);
    let (folder, mut workbench) = workbench_on(json!({ "root": { "type": "Alert", "params": { "lines": lines } } }));
    std::fs::create_dir(folder.path().join("art")).unwrap();
    std::fs::write(folder.path().join("art/here.png"), "").unwrap();
    let messages: Vec<String> = problems(&workbench).into_iter().map(|problem| problem.message).collect();
    assert_eq!(messages, ["the asset 'art/hera.png' is not in the project; did you mean 'art/here.png'?"]);
    let fix: Fix = fixes(workbench.document(), &problems(&workbench)[0]).remove(0);
    fix.steps.into_iter().for_each(|step| workbench.apply(step));
    assert_eq!(problems(&workbench), []);
}

#[test]
fn each_quick_fix_mends_its_problem_in_one_step() {
    let shape = |text: &str| json!({ "root": branch(text) });
    let leaf = |type_name: &str, params: Json| json!({ "root": { "type": type_name, "params": params } });
    let with_key = |key: Json, mut tree: Json| {
        tree["blackboard"] = json!({ "pace": key });
        tree
    };
    let bound = |key: &str| leaf("FlyTo", json!({ "speed": { "$key": key } }));
    let embedding = |path: &str, keys: Json| leaf("EmbeddedTree", json!({ "tree": path, "keys": keys }));
    for (label, tree) in [
        ("Delete it", shape("Sequence[Idle, Beep]")),
        ("It is on purpose", shape("ReactiveSequence[Beep, FlyTo]")),
        ("Run it only once", shape("ReactiveSequence[Beep, FlyTo]")),
        ("Make the parent a Sequence", shape("ReactiveSequence[Beep, FlyTo]")),
        ("Change to On event", shape("Priority[Sequence[WaitForEvent, FlyTo], FlyAway]")),
        ("Change to Priority", shape("Selector[Guard[FlyTo], Idle]")),
        ("Change to Fly to", shape("FlyToo")),
        ("Replace all", shape("Sequence[Travel, Travel]")),
        ("Put the extra children in a Sequence", shape("Inverter[Beep, FlyTo]")),
        ("Put it in a Sequence with its children", shape("Beep[FlyTo]")),
        ("Start with a Sequence", json!({})),
        ("Delete the key", with_key(json!({ "type": "int" }), shape("Beep"))),
        ("The game sets it", with_key(json!({ "type": "float" }), bound("pace"))),
        ("Use 'pace'", with_key(json!({ "type": "float", "default": 1 }), bound("pase"))),
        ("Make 'pace' a number", with_key(json!({ "type": "string", "external": true }), bound("pace"))),
        ("Rename to 'speed'", leaf("FlyTo", json!({ "sped": 4 }))),
        ("Remove 'colour'", embedding("helper.tree.json", json!({ "colour": 1 }))),
        ("Use 1.5", leaf("FlyTo", json!({ "speed": "1,5" }))),
        ("Use 50", leaf("FlyTo", json!({ "speed": 70 }))),
        ("Use \"top_left\"", leaf("Alert", json!({ "corner": "top_lef" }))),
        ("Declare 'done'", leaf("Set", json!({ "key": "done", "value": "true" }))),
        (
            "Put it in quotes",
            with_key(json!({ "type": "string" }), leaf("Set", json!({ "key": "pace", "value": "slow" }))),
        ),
        ("Declare the event", leaf("Emit", json!({ "event": "victory" }))),
        ("Use 'helper'", embedding("helpr.tree.json", json!({}))),
        ("Create the tree", embedding("new.tree.json", json!({}))),
    ] {
        let (_folder, mut workbench) = workbench_on(tree);
        let offered: Vec<Fix> =
            problems(&workbench).iter().flat_map(|problem| fixes(workbench.document(), problem)).collect();
        let fix: &Fix =
            offered.iter().find(|fix| fix.label == label).unwrap_or_else(|| panic!("{label} in {offered:?}"));
        fix.steps.iter().for_each(|step| workbench.try_apply(step.clone()).unwrap());
        assert_eq!(problems(&workbench), [], "{label}");
        workbench.apply(crate::command::Command::Undo);
        assert!(workbench.document().unsaved_paths().is_empty(), "{label}");
    }
}

#[test]
fn an_undeclared_key_gets_the_type_that_its_expression_needs() {
    for (condition, word) in [("x", "bool"), ("x > 3", "float"), ("is_set(x)", "entity"), ("x == 'calm'", "string")] {
        let (_folder, mut workbench) =
            workbench_on(json!({ "root": { "type": "Check", "params": { "condition": condition } } }));
        let declare: Fix = fixes(workbench.document(), &problems(&workbench)[0]).pop().unwrap();
        declare.steps.into_iter().for_each(|step| workbench.apply(step));
        assert_eq!(workbench.active_tree().unwrap().blackboard["x"].value_type.word(), word, "{condition}");
    }
}
