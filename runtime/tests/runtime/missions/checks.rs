//! What the checker says of transitions, settings and clean-ups, and who has a name that a game took first.

use serde_json::{Value as Json, json};
use treewright_model::check::check_tree;
use treewright_model::format::load_files;
use treewright_model::{Code, Diagnostic, Place};
use treewright_runtime::Library;

use super::notation::{as_child, file, plain, timed};
use crate::harness::{Agent, branch, leaf, library, node, registry};

/// `1.tree.json` waits.
fn problems(root: Json) -> Vec<Diagnostic> {
    let files = [
        ("0.tree.json", file(root).to_string()),
        ("1.tree.json", file(timed("w:Wait", 1.0, [])).to_string()),
        ("game.nodes.json", registry().catalog_json()),
    ];
    check_tree(&load_files(files).sources, "0.tree.json")
}

#[track_caller]
fn only_problem(root: Json, code: Code, cause: &str) -> Diagnostic {
    let mut found = problems(root);
    assert_eq!(found.iter().map(|problem| problem.code).collect::<Vec<_>>(), [code], "{found:?}");
    assert!(found[0].to_string().contains(cause), "{}", found[0]);
    found.remove(0)
}

#[test]
fn a_faulty_transition_is_an_error_with_its_cause_in_a_state_and_in_the_machine() {
    for (list, code, cause) in [
        (json!("flee"), Code::TypeMismatch, "must be a list"),
        (json!([{ "to": "flee" }, 3]), Code::BadValue, "transition 2 must be an object"),
        (json!([{ "if": "x > 0" }]), Code::BadValue, "needs a \"to\""),
        (json!([{ "to": "fle" }]), Code::BadValue, "did you mean 'flee'?"),
        (json!([{ "to": "inner" }]), Code::BadValue, "no state of this machine"),
        (json!([{ "to": "flee", "when": "x > 0" }]), Code::BadValue, "no field 'when'"),
        (json!([{ "to": "flee", "on": "halt" }]), Code::BadValue, "\"success\" or \"failure\""),
        (json!([{ "to": "flee", "on": "success", "event": "alarm" }]), Code::BadValue, "both"),
        (json!([{ "to": "flee", "if": "hp > 0" }]), Code::UndeclaredKey, "'hp'"),
        (
            json!([{ "to": "flee", "if": "hp > 0" }, { "to": "flee", "if": "hp < 0" }]),
            Code::UndeclaredKey,
            "transition 1, to 'Sequence': the key",
        ),
        (json!([{ "to": "inner" }]), Code::BadValue, "leads to 'Idle"),
        (json!([{ "to": "flee", "if": "x + 1" }]), Code::TypeMismatch, "true or false"),
        (json!([{ "to": "flee", "if": "x >" }]), Code::BadExpression, "ends"),
    ] {
        let flee = || branch("flee:Sequence", [plain("inner:Idle")]);
        let in_state = branch("m:StateMachine", [as_child(plain("a:Idle"), "transitions", list.clone()), flee()]);
        let in_machine = node("m:StateMachine", json!({ "transitions": list }), [flee()]);
        for root in [in_state, in_machine] {
            assert!(only_problem(root, code, cause).is_error());
        }
    }
}

#[test]
fn a_setting_that_is_missing_or_of_the_wrong_type_is_an_error() {
    let with = |setting: &str, value: Json| [as_child(plain("a:Idle"), setting, value)];
    let mut weighted = plain("a:Idle");
    weighted["weight"] = json!({ "$expr": "x > 1" });
    for (root, code, cause) in [
        (branch("u:Utility", [plain("a:Idle")]), Code::MissingParam, "needs a 'score'"),
        (branch("u:Utility", with("score", "x > 1".into())), Code::TypeMismatch, "a number"),
        (node("w:Switch", json!({ "value": "x" }), with("case", "one".into())), Code::TypeMismatch, "whole number"),
        (branch("r:RandomSelector", [weighted]), Code::TypeMismatch, "a number"),
        (leaf("p:Parallel", json!({ "main": "first", "failures": 2 })), Code::BadValue, "leave 'failures' out"),
    ] {
        assert!(only_problem(root, code, cause).is_error());
    }
}

#[test]
fn a_setting_that_the_parent_has_no_use_for_is_a_warning() {
    let mut weighted = plain("a:Idle");
    weighted["weight"] = 2.into();
    for child in [as_child(plain("a:Idle"), "score", "1".into()), weighted] {
        assert!(!only_problem(branch("s:Sequence", [child]), Code::UnusedSetting, "a child of 'Sequence'").is_error());
    }
}

#[test]
fn a_clean_up_cannot_take_time_or_end_the_tree() {
    let cleaning = |step: Json| branch("f:Finally", [plain("h:Hold"), branch("s:Sequence", [plain("d:Do"), step])]);
    for (step, cause) in [
        (plain("c:Hold"), "can take time"),
        (timed("c:Delay", 1.0, [plain("a:Do")]), "can take time"),
        (branch("c:Repeat", [plain("a:Do")]), "can take time"),
        (branch("c:StateMachine", [plain("a:Do")]), "can take time"),
        (leaf("c:EmbeddedTree", json!({ "tree": "1.tree.json" })), "'Wait 1 s' can take time"),
        (plain("c:End"), "cannot end the tree"),
    ] {
        let problem = only_problem(cleaning(step), Code::BadCleanUp, cause);
        assert!(problem.is_error());
        assert_eq!(problem.place, Place::Node("c".into()));
    }
    assert_eq!(problems(cleaning(plain("-c:Hold"))), []);
    only_problem(branch("f:Finally", [plain("h:Hold")]), Code::ChildCount, "2");
}

#[test]
fn a_games_type_with_the_name_of_a_later_built_in_wins() {
    for name in ["Finally", "End", "Switch", "StateMachine", "Utility", "Resume", "Limit", "Reset"] {
        let mut registry = registry();
        registry.node(name).command(|cx| {
            cx.world.calls.push("own".to_owned());
            Ok(())
        });
        let files = [file(branch("s:Sequence", [plain(&format!("n:{name}")), plain("i:Idle")]))];
        let mut agent = Agent::of(&library(&files).compile(&registry, "main.tree.json").unwrap(), 1);
        assert_eq!(agent.expect(&["s+ n+ n= i+"]).world.calls, ["own"]);

        let project = [("0.tree.json", files[0].to_string()), ("game.nodes.json", registry.catalog_json())];
        let loaded = load_files(project.clone());
        assert_eq!(loaded.sources.catalog.nodes[name].built_in, None);
        assert_eq!(check_tree(&loaded.sources, "0.tree.json"), []);
        assert_eq!(Library::from_files(project).warnings(&registry, "0.tree.json"), []);
    }
}
