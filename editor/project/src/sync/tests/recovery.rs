//! The crash journal.

use std::fs;
use std::time::SystemTime;

use serde_json::json;
use treewright_model::MAX_FILE_BYTES;

use super::editor::{Editor, IDLE, MAIN, PATROL, Project};
use crate::storage::{Orphan, SaveError, check_size, save_copy};
use crate::sync::{Keep, SyncEvent};

#[cfg(unix)]
#[test]
fn work_is_offered_whatever_link_the_project_is_opened_through() {
    let project = Project::new();
    let mut editor = project.open();
    editor.set_note(MAIN, "a", "mine");
    editor.sync.flush_journal(&mut editor.document);
    drop(editor);
    let link = project.root().with_file_name("link");
    std::os::unix::fs::symlink(project.root(), &link).unwrap();
    let (mut sync, _) = crate::sync::DiskSync::open(&link, Some(project.journals()), crate::storage::Waker::default());
    assert_eq!(sync.find_orphan().unwrap(), [MAIN]);
}

#[test]
fn a_tree_past_the_size_limit_has_a_problem_and_is_not_saved() {
    let project = Project::new();
    let mut editor = project.open();
    assert_eq!(check_size(MAIN, editor.document.content(MAIN).unwrap()), None);
    editor.set_note(MAIN, "a", &"x".repeat(MAX_FILE_BYTES as usize));
    let tree = editor.document.content(MAIN).unwrap();
    assert!(check_size(MAIN, tree).unwrap().message.contains("64 MiB"));
    let saved = save_copy(&project.root().join(MAIN), tree);
    assert!(matches!(saved, Err(SaveError::PastLimit(cause)) if cause.contains("64 MiB")));
}

#[test]
fn a_tree_past_the_size_limit_is_restored() {
    let project = Project::new();
    let mut editor = project.open();
    editor.set_note(MAIN, "a", "PADDED");
    // Padding the journal's text is much quicker than writing and reading so large a tree.
    let pad = || {
        let mut files = project.journals().read_dir().unwrap().map(|entry| entry.unwrap().path());
        let journal = files.find(|path| path.extension().unwrap() == "json").unwrap();
        let padded = format!(r#"PADDED\"{}"#, " ".repeat(MAX_FILE_BYTES as usize));
        fs::write(&journal, fs::read_to_string(&journal).unwrap().replace(r#"PADDED\""#, &padded)).unwrap();
        assert!(journal.metadata().unwrap().len() > MAX_FILE_BYTES);
    };
    assert_eq!(project.crash(editor, pad).note(MAIN, "a"), "PADDED");
}

/// As version 0.1.0 wrote it, with no base.
fn write_old_journal(project: &Project, files: serde_json::Value, written_at: SystemTime) {
    let file = project.journals().join("1-00000000.json");
    fs::create_dir_all(project.journals()).unwrap();
    fs::write(&file, json!({ "root": project.root(), "files": files }).to_string()).unwrap();
    fs::File::options().write(true).open(file).unwrap().set_modified(written_at).unwrap();
}

#[test]
fn a_journal_without_a_base_asks_about_a_file_that_is_newer() {
    let project = Project::new();
    let mine = project.read(MAIN).replace(r#""id": "a","#, r#""id": "a", "note": "mine","#);
    write_old_journal(&project, json!({ MAIN: mine }), SystemTime::UNIX_EPOCH);
    let mut editor = project.crash(project.open(), || project.outside(|them| them.set_note(MAIN, "b", "theirs")));
    assert_eq!(editor.sync.conflicts().len(), 1);
    editor.sync.resolve(&mut editor.document, Keep::Both);
    assert_eq!([editor.note("main-mine.tree.json", "a"), editor.note(MAIN, "b")], ["mine", "theirs"]);
}

#[test]
fn a_journal_that_cannot_be_restored_whole_is_kept() {
    let project = Project::new();
    write_old_journal(&project, json!({ PATROL: "{", "new.tree.json": project.read(PATROL) }), SystemTime::now());
    let mut editor = project.crash(project.open(), || ());
    assert!(editor.document.tree("new.tree.json").is_some());
    let is_kept =
        |event: &SyncEvent| matches!(event, SyncEvent::NotRestored(lost, kept) if lost == &[PATROL] && kept.exists());
    assert!(editor.sync.take_events().iter().any(is_kept));
    assert_eq!(editor.sync.find_orphan(), None);
}

#[test]
fn what_an_editor_left_before_it_had_written_a_journal_is_removed() {
    let folder = tempfile::tempdir().unwrap();
    ["1-00000000.lock", ".treewright-abc.tmp"].iter().for_each(|name| fs::write(folder.path().join(name), "").unwrap());
    assert_eq!(Orphan::all(folder.path()).count(), 0);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_tree_that_the_work_began_to_use_comes_back_with_those_that_it_embeds() {
    let project = Project::new();
    project.outside(|them| them.extract(IDLE, "i", "part.tree.json").unwrap());
    let mut editor = project.open();
    editor.embed(MAIN, "new", IDLE);
    let delete_both = |them: &mut Editor| [IDLE, "part.tree.json"].into_iter().for_each(|path| them.delete(path));
    assert_eq!(project.crash(editor, || project.outside(delete_both)).dangling(), None);
}

#[test]
fn saving_waits_while_restored_work_has_a_conflict() {
    let project = Project::new();
    let mut editor = project.open();
    editor.set_note(MAIN, "a", "mine");
    let mut editor = project.crash(editor, || project.outside(|them| them.set_note(MAIN, "a", "theirs")));
    assert!(editor.save().is_none());
    editor.sync.resolve(&mut editor.document, Keep::Mine);
    editor.save_all();
    assert!(project.read(MAIN).contains("mine"));
}
