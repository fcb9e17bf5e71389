//! Nothing is lost to a crash, a failed save or another program.

use treewright_project::document::Content;
use treewright_project::sync::Keep;

use super::*;
use crate::command::NodeCommand;
use crate::workbench::Request;

const EDITED: &str = "Sequence(a Inverter(b) patrol)";
const THEIRS: &str = r#"{ "format": 1, "root": { "id": "new", "type": "Idle" } }"#;

fn edited_project() -> (tempfile::TempDir, Workbench) {
    let (folder, mut workbench) = project();
    with(&mut workbench, "any", NodeCommand::Delete).unwrap();
    (folder, workbench)
}

fn is_quitting(workbench: &Workbench) -> bool {
    workbench.requests().contains(&Request::Quit)
}

#[test]
fn quitting_with_unsaved_work_asks_first() {
    for (option, quits, saves) in [("Cancel", false, false), ("Don't save", true, false), ("Save", true, true)] {
        let (folder, mut workbench) = edited_project();
        workbench.flush_journal();
        workbench.apply(FileCommand::Quit);
        assert!(!is_quitting(&workbench));
        choose(&mut workbench, option);
        assert_eq!((is_quitting(&workbench), !on_disk(&workbench, MAIN).contains("Selector")), (quits, saves));
        workbench.close();
        drop(workbench);
        assert_eq!(crate::testing::open(folder.path(), MAIN).dialog().is_none(), quits);
    }
}

#[test]
fn a_failed_save_says_why_keeps_both_versions_and_stops_the_quit() {
    let (folder, mut workbench) = edited_project();
    let (file, before) = (folder.path().join(MAIN), on_disk(&workbench, MAIN));
    let writable: fs::Permissions = file.metadata().unwrap().permissions();
    let mut read_only: fs::Permissions = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&file, read_only).unwrap();
    workbench.apply(FileCommand::Quit);
    choose(&mut workbench, "Save");
    assert!(matches!(workbench.dialog(), Some(Dialog::Choice(choice)) if choice.text.contains("read-only")));
    assert!(!is_quitting(&workbench) && on_disk(&workbench, MAIN) == before && shape(&workbench, MAIN) == EDITED);
    fs::set_permissions(&file, writable).unwrap();
    choose(&mut workbench, "Try again");
    assert!(workbench.document().unsaved_paths().is_empty());
}

#[test]
fn a_moved_file_stays_in_its_old_place_if_the_new_one_cannot_be_written() {
    let (folder, mut workbench) = project();
    fs::write(folder.path().join("blocked"), "a file, not a folder").unwrap();
    answer(&mut workbench, Question::Rename(None), "blocked/main").unwrap();
    save(&mut workbench);
    assert!(workbench.dialog().is_some() && folder.path().join(MAIN).exists());
}

#[test]
fn work_is_offered_after_a_crash_but_not_while_its_editor_runs() {
    let (folder, mut workbench) = edited_project();
    answer(&mut workbench, Question::Rename(Some(PATROL.into())), "route").unwrap();
    let journals: std::path::PathBuf = folder.path().join(".home/recovery");
    let is_journal = |entry: fs::DirEntry| entry.path().extension().is_some_and(|ending| ending == "json");
    for _ in 0..4 {
        workbench.update(1.0);
    }
    while !journals.read_dir().unwrap().flatten().any(is_journal) {
        std::thread::yield_now();
    }
    assert!(crate::testing::open(folder.path(), MAIN).dialog().is_none());
    workbench.flush_journal();
    drop(workbench);

    let mut restarted: Workbench = crate::testing::open(folder.path(), MAIN);
    restarted.apply(FileCommand::Dismiss);
    choose(&mut restarted, "Restore");
    assert_eq!(
        (shape(&restarted, MAIN).as_str(), shape(&restarted, "route.tree.json").as_str()),
        (EDITED, "Sequence(x y)")
    );
    assert!(restarted.document().content(PATROL).is_none() && on_disk(&restarted, MAIN).contains("Selector"));
    save(&mut restarted);
    assert_eq!(journals.read_dir().unwrap().count(), 0);
}

#[test]
fn files_that_change_on_disk_reload_when_they_have_no_edits() {
    let (folder, mut workbench) = edited_project();
    save(&mut workbench);
    fs::write(folder.path().join(MAIN), THEIRS).unwrap();
    fs::write(folder.path().join("game.nodes.json"), r#"{ "format": 1, "nodes": { "Fly": { "kind": "action" } } }"#)
        .unwrap();
    fs::remove_file(folder.path().join(PATROL)).unwrap();
    run_until(&mut workbench, |workbench| {
        let document = workbench.document();
        document.catalog().nodes.contains_key("Fly")
            && document.tree(PATROL).is_none()
            && workbench.locate("new").is_some()
    });
    assert!(workbench.dialog().is_none() && workbench.document().unsaved_paths().is_empty());
    assert!(!workbench.can(&Command::Undo), "an undo would wipe out the other program's work");
}

#[test]
fn a_file_changed_here_and_on_disk_asks_even_if_the_watcher_missed_it() {
    const RENAMED: &str = "Sequence(a Inverter(b) Selector(theirs d) patrol)";
    for (keep, expected, has_copy) in
        [(Keep::Mine, EDITED, false), (Keep::Disk, RENAMED, false), (Keep::Both, RENAMED, true)]
    {
        let (folder, mut workbench) = edited_project();
        let theirs = on_disk(&workbench, MAIN).replace(r#""name": "c""#, r#""name": "theirs""#);
        fs::write(folder.path().join(MAIN), &theirs).unwrap();
        save(&mut workbench);
        workbench.apply(FileCommand::Quit);
        choose(&mut workbench, "Save");
        assert_eq!(on_disk(&workbench, MAIN), theirs);
        assert!(!is_quitting(&workbench));
        assert_eq!(workbench.dialog(), None);
        workbench.apply(FileCommand::Resolve(keep));
        save(&mut workbench);
        let reopened: Workbench = crate::testing::open(folder.path(), MAIN);
        assert_eq!(shape(&reopened, MAIN), expected);
        assert_eq!(has_copy, reopened.document().tree("main-mine.tree.json").is_some());
    }
}

#[test]
fn a_file_that_cannot_be_parsed_is_never_overwritten() {
    let (folder, mut workbench) = edited_project();
    let broken = "<<<<<<< HEAD\n{";
    fs::write(folder.path().join(MAIN), broken).unwrap();
    run_until(&mut workbench, |workbench| !workbench.disk_conflicts().is_empty());
    workbench.apply(FileCommand::Resolve(Keep::Mine));
    assert_eq!(shape(&workbench, "main-mine.tree.json"), EDITED);
    assert!(workbench.try_apply(FileCommand::Delete(MAIN.into())).is_err());
    assert!(answer(&mut workbench, Question::Rename(Some(PATROL.into())), "main").is_err());
    for command in [FileCommand::Save.into(), Command::Undo, Command::Undo, FileCommand::Save.into()] {
        workbench.apply(command);
    }
    workbench.finish_loading();
    assert_eq!(
        (on_disk(&workbench, MAIN).as_str(), workbench.document().content(MAIN)),
        (broken, Some(&Content::Unreadable))
    );
    assert_eq!(workbench.problems(MAIN)[0].line, Some(1));
}

#[test]
fn saving_over_a_file_that_was_read_only_in_part_keeps_the_original() {
    let twice = r#"{ "format": 1, "root": { "id": "r", "type": "Idle", "note": "one", "note": "two" } }"#;
    let (_folder, mut workbench) = crate::testing::workbench(&[(MAIN, twice)]);
    workbench.apply(NodeCommand::ToggleDisabled);
    save(&mut workbench);
    assert_eq!(on_disk(&workbench, "main.tree.json.bak"), twice);
    assert!(on_disk(&workbench, MAIN).contains("disabled"));
}

#[test]
fn after_a_crash_and_a_pull_restore_and_save_give_both_sides_edits() {
    let (folder, mut workbench) = edited_project();
    workbench.flush_journal();
    let theirs = on_disk(&workbench, MAIN).replace(r#""name": "b""#, r#""name": "theirs""#);
    drop(workbench);
    fs::write(folder.path().join(MAIN), theirs).unwrap();
    let mut restarted = crate::testing::open(folder.path(), MAIN);
    choose(&mut restarted, "Restore");
    save(&mut restarted);
    let reopened = crate::testing::open(folder.path(), MAIN);
    assert_eq!(shape(&reopened, MAIN), "Sequence(a Inverter(theirs) patrol)");
    assert_eq!(reopened.dialog(), None);
}

#[test]
fn a_tab_follows_a_file_that_another_program_renamed() {
    let (folder, mut workbench) = edited_project();
    fs::rename(folder.path().join(MAIN), folder.path().join("intro.tree.json")).unwrap();
    workbench.rescan_now([]);
    assert_eq!(workbench.active_path(), Some("intro.tree.json"));
    assert_eq!(shape(&workbench, "intro.tree.json"), EDITED);
    assert_eq!(workbench.unsaved().listing(), "Changed: 'intro'");
}

#[test]
fn a_read_only_file_is_neither_renamed_nor_deleted() {
    let (folder, mut workbench) = project();
    let mut permissions = folder.path().join(PATROL).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path().join(PATROL), permissions).unwrap();
    assert!(answer(&mut workbench, Question::Rename(Some("ai".into())), "npc").unwrap_err().contains("read-only"));
    assert!(workbench.try_apply(FileCommand::Delete(PATROL.into())).unwrap_err().0.contains("read-only"));
}

#[test]
fn a_save_runs_in_the_background_and_neither_it_nor_a_rescan_checks_other_trees() {
    // Checking this many trees would start a background job.
    let paths: Vec<String> = (0..50).map(|number| format!("{number}.tree.json")).collect();
    let files: Vec<(&str, &str)> = paths.iter().map(|path| (path.as_str(), THEIRS)).collect();
    let (folder, mut workbench) = crate::testing::workbench(&files);
    workbench.apply(NodeCommand::ToggleDisabled);
    workbench.apply(FileCommand::Save);
    assert!(workbench.is_saving());
    run_until(&mut workbench, |workbench| {
        assert!(!workbench.is_checking());
        !workbench.is_saving()
    });
    assert!(workbench.document().unsaved_paths().is_empty());
    fs::write(folder.path().join("face.png"), "pixels").unwrap();
    workbench.rescan_now([]);
    workbench.refresh_checks();
    assert!(!workbench.is_checking());
}

#[cfg(unix)]
#[test]
fn what_cannot_be_listed_is_a_problem_until_it_is_mended() {
    let (folder, mut workbench) = project();
    std::os::unix::fs::symlink("nowhere", folder.path().join("lost.tree.json")).unwrap();
    workbench.rescan_now([]);
    assert_eq!(workbench.problems("lost.tree.json").len(), 1);
    fs::remove_file(folder.path().join("lost.tree.json")).unwrap();
    workbench.rescan_now([]);
    assert_eq!(workbench.problems("lost.tree.json"), []);
}
