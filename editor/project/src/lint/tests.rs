//! Each piece of advice is given where it is due, and nowhere else.

use serde_json::json;
use treewright_model::format::load_folder;
use treewright_model::{Code, Sources};

use super::*;
use crate::fixtures::{MAIN, branch, sources};

fn advice_on(text: &str) -> Vec<Code> {
    let sources: Sources =
        sources([("main", json!({ "root": branch(text) })), ("loop", json!({ "root": branch("Repeat[FlyTo]") }))]);
    lint_tree(&sources, MAIN, None).iter().map(|advice| advice.code).collect()
}

#[test]
fn warns_of_each_misleading_shape() {
    for (advice, text) in [
        (UNREACHABLE, "Sequence[Repeat[FlyTo], Beep]"),
        (UNREACHABLE, "Sequence[EmbeddedTree, Beep]"),
        (UNREACHABLE, "Sequence[Parallel[FlyTo, Idle], Beep]"),
        (UNREACHABLE, "Priority[AlwaysSucceed[FlyTo], FlyAway]"),
        (UNREACHABLE, "Selector[Inverter[Fail], FlyAway]"),
        (UNREACHABLE, "IfThenElse[Succeed, Beep, Beep]"),
        (UNREACHABLE, "Chance[Beep]"),
        (REPEATED, "ReactiveSequence[Beep, FlyTo]"),
        (REPEATED, "ReactiveSequence[Sequence[CanSee, FlyTo], FlyAway]"),
        (REPEATED, "Priority[Sequence[Beep, CanSee, FlyTo], FlyAway]"),
        (BLOCKING_WAIT, "Priority[Sequence[WaitForEvent, FlyTo], FlyAway]"),
        (BLOCKING_WAIT, "Priority[Wait, FlyAway]"),
        (BLOCKING_WAIT, "Priority[Delay[FlyTo], FlyAway]"),
        (CHECKED_ONCE, "Sequence[Selector[Guard[FlyTo], Repeat[FlyAway]]]"),
        (CHECKED_ONCE, "Repeat[Selector[Sequence[CanSee, FlyTo], FlyAway]]"),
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
    let folder: tempfile::TempDir = tempfile::TempDir::new().unwrap();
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
