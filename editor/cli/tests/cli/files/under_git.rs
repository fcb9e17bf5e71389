//! `diff` and `merge` as git runs them.

use super::teamwork::{CATALOG, waits};
use super::*;

/// The project lies below the repository's top folder, where git puts its temporary files.
const FILE: &str = "game/my trees/ambush.tree.json";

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
