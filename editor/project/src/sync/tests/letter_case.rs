//! On a disk that ignores letter case, no file is listed twice, and none is deleted or overwritten under another name.

use std::fs;

use treewright_model::Tree;

use super::editor::{Editor, MAIN, PATROL, Project};
use crate::document::Transaction;
use crate::storage::SaveError;

#[track_caller]
fn assert_in_step(project: &Project, editor: &mut Editor, has: &str) {
    editor.rescan();
    assert_eq!(editor.document.paths().collect::<Vec<_>>(), project.files().iter().collect::<Vec<_>>());
    assert_eq!(project.files().len(), 5);
    assert!(project.files().contains(has));
}

#[test]
fn renaming_by_letter_case_alone_and_undoing_it_keeps_every_file_once() {
    for project in [Project::new(), Project::ignoring_case()] {
        for (from, to, moved) in
            [("ai", "AI", "AI/patrol.tree.json"), (PATROL, "ai/Patrol.tree.json", "ai/Patrol.tree.json")]
        {
            let mut editor = project.open();
            editor.set_note(PATROL, "x", to);
            editor.rename(from, to).unwrap();
            editor.save_all();
            assert_in_step(&project, &mut editor, moved);
            assert_eq!(project.open().note(MAIN, "embed/x"), to);
            editor.undo();
            editor.save_all();
            assert_in_step(&project, &mut editor, PATROL);
        }
    }
}

#[test]
fn such_a_rename_by_another_program_leaves_no_phantom_and_takes_unsaved_edits_along() {
    let project = Project::ignoring_case();
    let mut editor = project.open();
    editor.set_note(PATROL, "x", "mine");
    for (from, to) in [("ai", "between"), ("between", "AI")] {
        fs::rename(project.root().join(from), project.root().join(to)).unwrap();
    }
    editor.save_all();
    assert_in_step(&project, &mut editor, "AI/patrol.tree.json");
    assert_eq!(project.open().note("AI/patrol.tree.json", "x"), "mine");
}

#[test]
fn a_new_file_cannot_spell_a_folder_differently() {
    let project = Project::ignoring_case();
    project.write("art/face.png", "pixels");
    let mut editor = project.open();
    let create = |path: &str| Transaction::new("Create").put(path, Tree::default());
    assert!(editor.try_commit(create("AI/scout.tree.json")).unwrap_err().0.contains("the folder 'ai'"));
    assert!(editor.rename(PATROL, "AI/patrol.tree.json").is_err());
    editor.commit(create("ART/scout.tree.json"));
    assert!(
        matches!(&editor.save().unwrap().failures["ART/scout.tree.json"], SaveError::Spelling(folder) if folder == "art")
    );
    assert_eq!(project.files().len(), 5);
}

#[test]
fn a_new_file_does_not_overwrite_one_that_another_program_made_in_another_case() {
    let project = Project::ignoring_case();
    let mut editor = project.open();
    editor.commit(Transaction::new("Create").put("Scout.tree.json", Tree::default()));
    project.write("scout.tree.json", &project.read(PATROL));
    assert_eq!(editor.save().unwrap().failures.len(), 1);
    assert_eq!(project.read("scout.tree.json"), project.read(PATROL));
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_of_the_project_makes_no_phantom_either() {
    let project = Project::new();
    std::os::unix::fs::symlink("ai", project.root().join("link")).unwrap();
    let mut editor = project.open();
    editor.commit(Transaction::new("Create").put("link/new.tree.json", Tree::default()));
    editor.save_all();
    editor.rescan();
    assert_eq!(editor.document.paths().filter(|path| path.ends_with("new.tree.json")).count(), 1);
    editor.commit(Transaction::new("Create").put("link/patrol.tree.json", Tree::default()));
    assert!(matches!(editor.save().unwrap().failures["link/patrol.tree.json"], SaveError::NameTaken));
}

#[test]
fn a_rename_by_letter_case_waits_for_a_read_only_file_that_names_the_tree() {
    for (from, to) in [("ai", "AI"), (PATROL, "ai/Patrol.tree.json")] {
        let project = Project::ignoring_case();
        let (mut editor, files) = (project.open(), project.files());
        let writable = fs::metadata(project.root().join(MAIN)).unwrap().permissions();
        let mut read_only = writable.clone();
        read_only.set_readonly(true);
        fs::set_permissions(project.root().join(MAIN), read_only).unwrap();
        editor.rename(from, to).unwrap();
        let failures = editor.save().unwrap().failures;
        assert!(failures.values().any(|error| matches!(error, SaveError::NamedByReadOnly(path) if path == MAIN)));
        assert_eq!(project.files(), files);
        fs::set_permissions(project.root().join(MAIN), writable).unwrap();
        editor.save_all();
        assert!(project.read(MAIN).contains(to));
    }
}
