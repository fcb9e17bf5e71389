//! `diff` and `merge`, alone and under git.

use super::*;

/// The project lies below the repository's top folder, where git puts its temporary files.
const FILE: &str = "game/my trees/ambush.tree.json";
const CATALOG: &str = r#"{"format": 1, "nodes": {"Aim": {"kind": "action", "caption": "Take aim",
    "params": {"at": {"type": "float", "optional": true}}}}}"#;

/// A sequence of waits, each an id and its seconds.
fn waits(steps: &[(&str, u32)]) -> String {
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
fn merge_leaves_ours_alone_when_a_version_cannot_be_read() {
    let ours: String = waits(&[("a", 2)]);
    let catalog = r#"{"format": 1, "nodes": {}}"#;
    let folder = Folder::with(&[("base", &waits(&[])), ("ours", &ours), ("cut", &ours[..40]), ("types", catalog)]);
    assert!(folder.run("merge base ours cut", 1).contains("cut:1: error"));
    assert!(folder.run("merge base ours types", 2).contains("not a tree"));
    assert_eq!(folder.read("ours"), ours);
}

struct Repository(Folder);

impl Repository {
    /// Has `base` on the branches `ours` and `theirs`. `arguments` are those of the merge driver.
    fn new(arguments: &str, base: &str) -> Self {
        let repository = Self(Folder::with(&[
            (".gitattributes", "*.tree.json merge=treewright\n"),
            (".no-config", ""),
            ("game/game.nodes.json", CATALOG),
        ]));
        repository.git(&["init", "--initial-branch=ours"], 0);
        repository.git(&["config", "merge.treewright.driver", &format!("'{PROGRAM}' merge {arguments}")], 0);
        repository.commit(base);
        repository.git(&["branch", "theirs"], 0);
        repository
    }

    /// Git must exit with `code`.
    #[track_caller]
    fn git(&self, arguments: &[&str], code: i32) -> String {
        let folder = self.0.0.path();
        let mut command = Command::new("git");
        command.env("GIT_CONFIG_GLOBAL", folder.join(".no-config")).env("GIT_CONFIG_NOSYSTEM", "1");
        // A hook that runs the tests sets these to its own repository.
        command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        command.args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]).args(arguments);
        finish(&mut command, folder, code)
    }

    fn commit(&self, text: &str) {
        self.0.write(FILE, text);
        self.git(&["add", "."], 0);
        self.git(&["commit", "-m", "Edit"], 0);
    }

    /// Commits to each branch, and ends on `ours`.
    fn diverge(&self, ours: &str, theirs: &str) {
        self.git(&["switch", "theirs"], 0);
        self.commit(theirs);
        self.git(&["switch", "ours"], 0);
        self.commit(ours);
    }
}

fn merged_with(arguments: &str, [base, ours, theirs]: [&str; 3], code: i32) -> (Folder, String) {
    let repository = Repository::new(arguments, base);
    repository.diverge(ours, theirs);
    let printed = repository.git(&["merge", "theirs", "--no-edit"], code);
    (repository.0, printed)
}

/// Merges with the driver's three-argument form.
fn merged_by_git(base: &str, ours: &str, theirs: &str, code: i32) -> (Folder, String) {
    merged_with("%O %A %B", [base, ours, theirs], code)
}

#[test]
fn the_driver_finds_the_catalog_of_a_project_below_the_top_folder() {
    let aim = |keys: &str, params: &str| {
        format!(
            r#"{{"format": 1, "blackboard": {{{keys}}}, "root": {{"id": "a", "type": "Aim", "params": {{{params}}}}}}}"#
        )
    };
    let key = r#""height": {"type": "float"}"#;
    let versions = [aim(key, ""), aim("", ""), aim(key, r#""at": {"$key": "height"}"#)];
    let versions = versions.each_ref().map(String::as_str);
    let (_, printed) = merged_with("%O %A %B %P", versions, 1);
    assert!(printed.contains(&format!("{FILE}: conflict: once merged, the key 'height' is not declared")), "{printed}");
    let (_, printed) = merged_with("%O %A %B", versions, 0);
    assert!(printed.contains("end its command with `merge %O %A %B %P`"), "{printed}");
}

#[test]
fn the_driver_names_the_file_and_the_side_that_cannot_be_read() {
    let ours = waits(&[("a", 2)]);
    let (folder, printed) = merged_with("%O %A %B %P", [&waits(&[]), &ours, &ours[..40]], 1);
    assert!(printed.contains(&format!("{FILE} (theirs):1: error")), "{printed}");
    let summary = format!("{FILE}: nothing was merged, and ours is as it was: theirs cannot be read");
    assert!(printed.contains(&summary), "{printed}");
    assert_eq!(folder.read(FILE), ours);
}

#[test]
fn the_difftool_names_the_file_and_uses_its_catalog() {
    let aim = |at: u32| tree(&format!(r#"{{"id": "a", "type": "Aim", "params": {{"at": {at}}}}}"#));
    let repository = Repository::new("%O %A %B %P", &aim(1));
    repository.commit(&aim(2));
    let command = format!(r#"'{PROGRAM}' diff "$LOCAL" "$REMOTE" "$MERGED""#);
    repository.git(&["config", "difftool.treewright.cmd", &command], 0);
    let printed = repository.git(&["difftool", "--tool", "treewright", "--no-prompt", "theirs", "ours"], 0);
    assert_eq!(printed, format!("{FILE}: changed at of 'Take aim' from 1 to 2 [a]\n"));
}

#[test]
fn a_criss_cross_merge_keeps_both_sides_choices() {
    let [base, ours, theirs] = [1, 22, 33].map(|seconds| waits(&[("a", seconds)]));
    for has_recursive_setting in [true, false] {
        let repository = Repository::new("%O %A %B %P", &base);
        if has_recursive_setting {
            repository.git(&["config", "merge.treewright.recursive", "binary"], 0);
        }
        repository.diverge(&ours, &theirs);
        repository.git(&["tag", "first"], 0);
        // Each branch merges the other, and keeps its own value.
        for (branch, other, choice) in [("ours", "theirs", &ours), ("theirs", "first", &theirs)] {
            repository.git(&["switch", branch], 0);
            repository.git(&["merge", other, "--no-edit"], 1);
            repository.commit(choice);
        }
        repository.git(&["switch", "ours"], 0);
        let printed = repository.git(&["merge", "theirs", "--no-edit"], 1);
        assert!(printed.contains("  ours:   22\n  theirs: 33\n"), "{printed}");
    }
}

#[test]
fn git_merges_edits_of_the_same_line() {
    let (ours, theirs): (String, String) = (waits(&[("a", 2), ("x", 5)]), waits(&[("a", 1), ("y", 6)]));
    let (folder, _) = merged_by_git(&waits(&[("a", 1)]), &ours, &theirs, 0);
    folder.write("wanted", waits(&[("a", 2), ("x", 5), ("y", 6)]));
    folder.write("merged", folder.read(FILE));
    folder.run("diff wanted merged", 0);
}

#[test]
fn a_conflict_stops_git_and_leaves_a_valid_tree_with_both_sides() {
    let (folder, printed) = merged_by_git(&waits(&[("a", 1)]), &waits(&[("a", 22)]), &waits(&[("a", 33)]), 1);
    assert!(printed.contains("conflict: Seconds of 'Wait 22 s'") && printed.contains("CONFLICT"), "{printed}");
    assert!(folder.read(FILE).contains("\"seconds\": 22") && folder.read(FILE).contains("\"theirs\": 33"));
    assert!(folder.run("check game", 0).contains("warning: node a: a merge left a conflict"));
    folder.run("check --strict game", 1);
    folder.write(FILE, waits(&[("a", 22), ("b", 1)]));
    folder.run("check --strict game", 0);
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
