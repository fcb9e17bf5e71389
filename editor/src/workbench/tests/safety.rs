//! Nothing is lost to a crash, a failed save or another program.

use treewright_project::document::Content;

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
    workbench.apply(FileCommand::Save);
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
    restarted.apply(FileCommand::Save);
    assert_eq!(journals.read_dir().unwrap().count(), 0);
}

#[test]
fn files_that_change_on_disk_reload_when_they_have_no_edits() {
    let (folder, mut workbench) = edited_project();
    workbench.apply(FileCommand::Save);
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
    for (option, expected, has_copy) in
        [("Keep mine", EDITED, false), ("Take the disk's", "Idle", false), ("Keep both", "Idle", true)]
    {
        let (folder, mut workbench) = edited_project();
        fs::write(folder.path().join(MAIN), THEIRS).unwrap();
        workbench.apply(FileCommand::Save);
        assert_eq!(on_disk(&workbench, MAIN), THEIRS);
        workbench.apply(FileCommand::Quit);
        choose(&mut workbench, option);
        workbench.apply(FileCommand::Save);
        let reopened: Workbench = crate::testing::open(folder.path(), MAIN);
        assert_eq!(shape(&reopened, MAIN), expected);
        assert_eq!(has_copy, reopened.document().tree("main-mine.tree.json").is_some());
    }
}

#[test]
fn a_file_that_cannot_be_parsed_is_never_overwritten() {
    let (folder, mut workbench) = edited_project();
    let broken: &str = "<<<<<<< HEAD\n{";
    fs::write(folder.path().join(MAIN), broken).unwrap();
    run_until(&mut workbench, |workbench| workbench.dialog().is_some());
    choose(&mut workbench, "Keep mine as a copy");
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
    let twice: &str = r#"{ "format": 1, "root": { "id": "r", "type": "Idle", "note": "one", "note": "two" } }"#;
    let (_folder, mut workbench) = crate::testing::workbench(&[(MAIN, twice)]);
    workbench.apply(NodeCommand::ToggleDisabled);
    workbench.apply(FileCommand::Save);
    assert_eq!(on_disk(&workbench, "main.tree.json.bak"), twice);
    assert!(on_disk(&workbench, MAIN).contains("disabled"));
}
