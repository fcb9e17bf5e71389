//! `diff` and `merge`.

use super::*;

pub const CATALOG: &str = r#"{"format": 1, "nodes": {"Aim": {"kind": "action", "caption": "Take aim",
    "params": {"at": {"type": "float", "optional": true}}}}}"#;

/// A sequence of waits, each an id and its seconds.
pub fn waits(steps: &[(&str, u32)]) -> String {
    let wait = |(id, seconds): &(&str, u32)| {
        format!(r#"{{"id": "{id}", "type": "Wait", "params": {{"seconds": {seconds}}}}}"#)
    };
    let children: String = steps.iter().map(wait).collect::<Vec<String>>().join(", ");
    tree(&format!(r#"{{"id": "r", "type": "Sequence", "name": "Ambush", "children": [{children}]}}"#))
}

#[test]
fn diff_exits_1_for_a_change_and_0_for_another_layout() {
    let (old, new): (String, String) = (waits(&[("a", 1)]), waits(&[("a", 1), ("b", 2)]));
    let folder = Folder::with(&[("old", &old), ("same", &old.replace(": 1}", ":\n1.0}")), ("new", &new)]);
    assert_eq!(folder.run("diff old same", 0), "");
    assert_eq!(folder.run("diff old new", 1), "added 'Wait 2 s' under 'Ambush' [b]\n");
}

#[test]
fn the_null_device_is_the_missing_side_of_an_added_or_deleted_file() {
    let folder = Folder::with(&[("tree", &waits(&[("a", 1)])), ("empty", "")]);
    for null in if cfg!(windows) { &["/dev/null", "nul", "NUL"][..] } else { &["/dev/null"] } {
        assert_eq!(folder.run(&format!("diff {null} tree"), 1), folder.run("diff empty tree", 1));
        assert_eq!(folder.run(&format!("diff tree {null}"), 1), folder.run("diff tree empty", 1));
    }
}

#[test]
fn merge_leaves_ours_alone_when_a_version_cannot_be_read() {
    let ours: String = waits(&[("a", 2)]);
    let catalog = r#"{"format": 1, "nodes": {}}"#;
    let folder = Folder::with(&[("base", &waits(&[])), ("ours", &ours), ("cut", &ours[..40]), ("types", catalog)]);
    assert!(folder.run("merge base ours cut", 1).contains("cut:1: error"));
    assert!(folder.run("merge base ours types", 2).contains("not a tree"));
    assert_eq!(folder.read("ours"), ours);
}

/// A sequence of waits as people write them, with no ids.
fn by_hand(seconds: &[u32]) -> String {
    waits(&seconds.iter().map(|seconds| ("", *seconds)).collect::<Vec<(&str, u32)>>()).replace(r#""id": "", "#, "")
}

#[test]
fn nodes_with_no_id_merge_only_where_they_can_be_matched() {
    let folder = Folder::with(&[("base", &by_hand(&[1, 2, 3]))]);
    let merge = |ours: &[u32], theirs: &[u32], code: i32| {
        folder.write("ours", by_hand(ours));
        folder.write("theirs", by_hand(theirs));
        folder.run("merge base ours theirs", code)
    };
    let unsafe_pairs: [[&[u32]; 2]; 4] =
        [[&[9, 1, 2, 3], &[1, 2, 7]], [&[2, 3], &[1, 2]], [&[7, 2, 3], &[2, 1, 3]], [&[1, 2, 3, 4], &[1, 2, 3, 5]]];
    for [ours, theirs] in unsafe_pairs {
        assert!(merge(ours, theirs, 1).contains("Run `treewright fmt` and commit first"));
        assert_eq!(folder.read("ours"), by_hand(ours));
    }
    let safe: [[&[u32]; 3]; 2] = [[&[7, 2, 3], &[1, 2, 8], &[7, 2, 8]], [&[1, 2, 3], &[9, 1, 3], &[9, 1, 3]]];
    for [ours, theirs, wanted] in safe {
        merge(ours, theirs, 0);
        folder.write("wanted", by_hand(wanted));
        folder.run("diff wanted ours", 0);
    }
    assert!(folder.run("diff base wanted", 1).contains("matched by position"));
    // Ids that were written down after they had shifted are no better.
    folder.write("late.tree.json", by_hand(&[9, 1, 2, 3]));
    folder.run("fmt late.tree.json", 0);
    folder.write("theirs", by_hand(&[1, 2, 7]));
    assert!(folder.run("merge base late.tree.json theirs", 1).contains("no id"));
}

#[test]
fn conflict_lines_tell_nodes_apart_by_id() {
    let placed = |at: usize| {
        let list = |(id, own): (&str, usize)| {
            let child: &str = if own == at { r#"{"id": "c", "type": "Idle"}"# } else { "" };
            format!(r#"{{"id": "{id}", "type": "Sequence", "children": [{child}]}}"#)
        };
        let lists: String = [("o", 0), ("p", 1), ("q", 2)].map(list).join(",");
        tree(&format!(r#"{{"id": "r", "type": "Sequence", "children": [{lists}]}}"#))
    };
    let folder = Folder::with(&[("base", &placed(0)), ("ours", &placed(1)), ("theirs", &placed(2))]);
    let wanted = "conflict: What becomes of 'Idle' [c]\n  ours:   moved 'Idle' [c] under 'Sequence' [p]\n  \
                        theirs: moved 'Idle' [c] under 'Sequence' [q]\n";
    let printed: String = folder.run("merge base ours theirs", 1);
    assert!(printed.starts_with(wanted), "{printed}");
}

#[test]
fn a_merge_that_makes_an_error_which_neither_side_has_stops() {
    let with_key = |text: String| text.replacen('{', r#"{"blackboard": {"pause": {"type": "float"}}, "#, 1);
    let (plain, user): (String, String) = (waits(&[("a", 7)]), waits(&[("a", 7)]).replace('7', r#"{"$key": "pause"}"#));
    let folder = Folder::with(&[("ours", &plain), ("base", &with_key(plain.clone())), ("theirs", &with_key(user))]);
    let printed: String = folder.run("merge base ours theirs", 1);
    assert!(printed.starts_with("conflict: once merged") && printed.contains("'pause'"), "{printed}");
}

#[test]
fn a_merge_is_checked_with_the_trees_that_it_embeds_and_the_branches_that_it_enables() {
    let inner =
        r#"{"format": 1, "blackboard": {"speed": {"type": "float", "scope": "parameter"}}, "root": {"type": "Idle"}}"#;
    let folder = Folder::with(&[("game/game.nodes.json", CATALOG), ("game/inner.tree.json", inner)]);
    let version = |keys: &str, disabled: bool, given: &str| {
        let params = format!(r#"{{"tree": "inner.tree.json", "keys": {{{given}}}}}"#);
        let root = format!(r#"{{"id": "a", "type": "EmbeddedTree", "disabled": {disabled}, "params": {params}}}"#);
        format!(r#"{{"format": 1, "blackboard": {{{keys}}}, "root": {root}}}"#)
    };
    let (key, given) = (r#""pace": {"type": "float"}"#, r#""speed": {"$key": "pace"}"#);
    for (disabled, before) in [(false, ""), (true, given)] {
        folder.write("base", version(key, disabled, before));
        folder.write("ours", version("", disabled, before));
        folder.write("theirs", version(key, false, given));
        let printed = folder.run("merge base ours theirs game/outer.tree.json", 1);
        assert!(printed.contains("once merged, the key 'pace' is not declared"), "{printed}");
    }
}
