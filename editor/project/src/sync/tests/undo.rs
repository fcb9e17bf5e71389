//! A step is undone whole or not at all, whatever happened on disk since.

use super::editor::{Editor, IDLE, MAIN, PATROL, Project};
use crate::document::MAX_UNDO_STEPS;

const PART: &str = "part.tree.json";

/// Saves `mine`, lets `theirs` happen, and undoes all that can be undone.
fn undo_after(mine: impl FnOnce(&mut Editor), theirs: impl FnOnce(&mut Editor)) -> Editor {
    let project = Project::new();
    let mut editor = project.open();
    mine(&mut editor);
    editor.save_all();
    project.outside(theirs);
    editor.rescan();
    while editor.document.undo_label().is_some() {
        editor.undo();
    }
    editor.save_all();
    let saved = project.open();
    assert_eq!(saved.dangling(), None);
    saved
}

#[test]
fn an_extraction_or_a_rename_whose_parent_changed_outside_stays_whole() {
    let saved = undo_after(|me| me.extract(MAIN, "a", PART).unwrap(), |them| them.set_note(MAIN, "b", "theirs"));
    assert!(saved.document.tree(PART).is_some());
    assert_eq!(saved.note(MAIN, "b"), "theirs");
    let saved = undo_after(|me| me.rename(PATROL, PART).unwrap(), |them| them.set_note(MAIN, "b", "theirs"));
    assert!(saved.document.tree(PART).is_some());
    assert!(saved.document.tree(PATROL).is_none());
}

#[test]
fn older_steps_on_the_files_of_a_dropped_step_go_with_it_and_others_stay() {
    let mine = |me: &mut Editor| {
        me.set_note(IDLE, "i", "unrelated");
        me.set_note(PATROL, "x", "older");
        me.extract(PATROL, "y", PART).unwrap();
        me.set_note(PATROL, "root", "newer");
    };
    let saved = undo_after(mine, |them| them.set_note(PART, "y", "theirs"));
    assert_eq!([saved.note(IDLE, "i"), saved.note(PATROL, "x"), saved.note(PATROL, "root")], ["", "older", ""]);
    assert_eq!(saved.note(PART, "y"), "theirs");
}

#[test]
fn undo_deletes_no_tree_that_another_program_began_to_use() {
    let saved = undo_after(|me| me.extract(MAIN, "a", PART).unwrap(), |them| them.embed(IDLE, "new", PART));
    assert!(saved.document.resolve(IDLE, "new/a").is_some());
}

#[test]
fn undo_brings_back_no_use_of_a_tree_that_another_program_deleted() {
    let remove_use = |me: &mut Editor| {
        me.commit(
            crate::document::Transaction::new("Delete").edit_node(MAIN, "root", |root| root.children.truncate(2)),
        );
    };
    assert!(undo_after(remove_use, |them| them.delete(PATROL)).document.resolve(MAIN, "embed").is_none());
}

#[test]
fn redo_is_whole_too() {
    let project = Project::new();
    let mut editor = project.open();
    editor.rename(PATROL, PART).unwrap();
    editor.undo();
    project.outside(|them| them.set_note(MAIN, "b", "theirs"));
    editor.rescan();
    assert_eq!(editor.document.redo_label(), None);
}

#[test]
fn a_file_that_was_only_reformatted_keeps_its_steps() {
    let project = Project::new();
    let mut editor = project.open();
    editor.set_note(MAIN, "a", "mine");
    project.write(MAIN, &project.read(MAIN).replace('\n', "\r\n"));
    editor.rescan();
    assert_eq!(editor.document.undo_label(), Some("Note"));
}

#[test]
fn the_oldest_steps_are_forgotten() {
    let project = Project::new();
    let mut editor = project.open();
    (0..MAX_UNDO_STEPS + 5).for_each(|step| editor.set_note(MAIN, "a", &step.to_string()));
    while editor.document.undo_label().is_some() {
        editor.undo();
    }
    assert_eq!(editor.note(MAIN, "a"), "4");
}
