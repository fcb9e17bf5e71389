//! Each warning is given where it is due, and nowhere else.

use serde_json::json;
use treewright_model::format::load_folder;
use treewright_model::{Code, Json, Sources};

use super::*;
use crate::fixtures::{MAIN, branch, document, sources};

fn advice_on(text: &str) -> Vec<Code> {
    let sources: Sources =
        sources([("main", json!({ "root": branch(text) })), ("loop", json!({ "root": branch("Repeat[FlyTo]") }))]);
    lint_tree(&sources, MAIN, None).iter().map(|advice| advice.code).collect()
}

#[test]
fn warns_of_each_misleading_shape() {
    for (advice, text) in [
        ("unreachable", "Sequence[Repeat[FlyTo], Beep]"),
        ("unreachable", "Sequence[EmbeddedTree, Beep]"),
        ("unreachable", "Sequence[Parallel[FlyTo, Idle], Beep]"),
        ("unreachable", "Priority[AlwaysSucceed[FlyTo], FlyAway]"),
        ("unreachable", "Selector[Inverter[Fail], FlyAway]"),
        ("unreachable", "IfThenElse[Succeed, Beep, Beep]"),
        ("unreachable", "Chance[Beep]"),
        ("repeated", "ReactiveSequence[Beep, FlyTo]"),
        ("repeated", "ReactiveSequence[Sequence[CanSee, FlyTo], FlyAway]"),
        ("repeated", "Priority[Sequence[Beep, CanSee, FlyTo], FlyAway]"),
        ("blocking-wait", "Priority[Sequence[WaitForEvent, FlyTo], FlyAway]"),
        ("blocking-wait", "Priority[Wait, FlyAway]"),
        ("blocking-wait", "Priority[Delay[FlyTo], FlyAway]"),
        ("checked-once", "Sequence[Selector[Guard[FlyTo], Repeat[FlyAway]]]"),
        ("checked-once", "Repeat[Selector[Sequence[CanSee, FlyTo], FlyAway]]"),
    ] {
        assert_eq!(advice_on(text), [Code::Advice(advice)], "{text}");
    }
}

#[test]
fn is_silent_on_sound_shapes() {
    for text in [
        "Sequence[AlwaysSucceed[Timeout[Repeat[FlyTo]]], Beep]",
        "Sequence[Priority[CanSee, Idle], Beep]",
        "Sequence[Sequence, Beep]",
        "ReactiveSequence[CanSee, WaitUntil, Once[Beep], FlyTo]",
        "ReactiveSequence[Selector[CanSee, FlyTo], FlyAway]",
        "ReactiveSequence[CanSee, Beep, Beep]",
        "Priority[Sequence[CanSee, Beep, Wait], Cooldown[Sequence[Beep, CanSee]], FlyTo, Wait]",
        "Sequence[Beep, Selector[Sequence[CanSee, FlyTo], FlyAway]]",
        "Selector[CanSee, FlyTo]",
    ] {
        assert_eq!(advice_on(text), [], "{text}");
    }
}

#[test]
fn is_silent_on_the_samples() {
    let folder = tempfile::TempDir::new().unwrap();
    crate::storage::copy_samples(folder.path()).unwrap();
    let sources: Sources = load_folder(folder.path()).sources;
    let advice = sources.trees.keys().flat_map(|path| lint_tree(&sources, path, Some(folder.path())));
    assert!(sources.trees.len() > 3);
    assert_eq!(advice.map(|advice| advice.to_string()).collect::<Vec<String>>(), [""; 0]);
}

#[test]
fn a_cycle_of_embeddings_ends() {
    let sources: Sources = sources([("loop", json!({ "root": branch("Sequence[EmbeddedTree, Beep]") }))]);
    assert_eq!(lint_tree(&sources, "loop.tree.json", None), []);
}

#[test]
fn each_lint_has_a_name_of_its_own() {
    let names: std::collections::BTreeSet<&str> = LINTS.iter().map(|lint| lint.name).collect();
    assert_eq!(names.len(), LINTS.len());
}

fn messages(root: Json) -> Vec<String> {
    let sources = sources([("main", json!({ "root": root }))]);
    lint_tree(&sources, MAIN, None).into_iter().map(|warning| warning.message).collect()
}

/// The engine takes `null` for a parameter that is left out.
#[test]
fn a_null_parameter_gives_the_same_warnings_as_none() {
    for (text, param) in [
        ("Sequence[Repeat[FlyTo], Beep]", "count"),
        ("Selector[Retry[FlyTo], Beep]", "attempts"),
        ("Sequence[Parallel[FlyTo, Idle], Beep]", "successes"),
        ("ReactiveSequence[WaitForEvent, FlyTo]", "latched"),
        ("Selector[WaitForEvent, Beep]", "payload"),
        ("ReactiveSequence[Scan, FlyTo]", "found"),
    ] {
        let mut with_null = branch(text);
        with_null["children"][0]["params"][param] = Json::Null;
        assert_eq!(messages(branch(text)).len(), 1, "{text}");
        assert_eq!(messages(with_null), messages(branch(text)), "{text}");
    }
}

#[test]
fn an_asset_outside_the_project_gets_one_warning_even_if_it_exists() {
    let parent = tempfile::TempDir::new().unwrap();
    let folder = parent.path().join("project");
    std::fs::create_dir(&folder).unwrap();
    let (outside, inside) = (parent.path().join("out.png"), folder.join("in.png"));
    for file in [&outside, &inside] {
        std::fs::write(file, "").unwrap();
    }
    let project = |path: &str| {
        let lines = json!([{ "text": "Hello", "portrait": path }]);
        let tree = json!({ "blackboard": { "icon": { "type": "asset", "default": path, "scope": "shared" } },
            "root": { "type": "Alert", "params": { "lines": lines } } });
        document([("main", tree.clone()), ("other", tree)])
    };
    for path in [outside.to_str().unwrap(), "../out.png", r"..\gone.png", r"C:\art\a.png", r"\\server\a.png"] {
        let warnings = lint_tree(project(path).sources(), MAIN, Some(&folder));
        let message = format!("the asset '{}' is outside the project, so other", path.replace('\\', "/"));
        assert_eq!(warnings.len(), 2, "{warnings:?}");
        assert!(warnings.iter().all(|warning| warning.message.starts_with(&message)), "{warnings:?}");
        assert_eq!(assets_of(project(path).sources(), MAIN).len(), 0);
    }

    let mut project = project(inside.to_str().unwrap());
    for warning in lint_tree(project.sources(), MAIN, Some(&folder)) {
        let Fix { label, mut steps } = fixes(&project, &warning).remove(0);
        assert_eq!(label, "Use 'in.png'");
        let FixStep::Edit(transaction) = steps.remove(0) else { panic!("not an edit") };
        project.commit(transaction).unwrap();
    }
    assert_eq!(lint_tree(project.sources(), MAIN, Some(&folder)), []);
    assert_eq!(assets_of(project.sources(), MAIN), ["in.png".to_owned()].into());
}
