//! Unsaved work meets changes on disk, while the editor runs and after a crash alike.

use std::fs;

use treewright_model::{Catalog, Kind};

use super::editor::{CATALOG, Editor, IDLE, MAIN, PATROL, Project, SCENARIO};
use crate::document::{Content, Transaction, WorkingCopy};
use crate::sync::Keep;

/// Runs `check` on an editor that made `mine` and then met `theirs`, both ways.
fn meet(mine: impl Fn(&mut Editor), theirs: impl Fn(&Project), check: impl Fn(&Project, &mut Editor)) {
    for crashes in [false, true] {
        println!("with a crash: {crashes}");
        let project = Project::new();
        let mut editor = project.open();
        mine(&mut editor);
        if crashes {
            editor = project.crash(editor, || theirs(&project));
        } else {
            theirs(&project);
            editor.rescan();
        }
        check(&project, &mut editor);
    }
}

/// Nothing was asked, and `check` holds for the project as it is then saved.
fn merges(mine: impl Fn(&mut Editor), theirs: impl Fn(&mut Editor), check: impl Fn(&Editor)) {
    meet(
        mine,
        |project| project.outside(&theirs),
        |project, editor| {
            assert_eq!(editor.sync.conflicts(), []);
            editor.save_all();
            let saved = project.open();
            assert_eq!(saved.dangling(), None);
            check(&saved);
        },
    );
}

#[test]
fn edits_to_different_nodes_merge_without_a_question() {
    merges(
        |me| me.set_note(MAIN, "a", "mine"),
        |them| them.set_note(MAIN, "b", "theirs"),
        |saved| assert_eq!([saved.note(MAIN, "a"), saved.note(MAIN, "b")], ["mine", "theirs"]),
    );
}

#[test]
fn catalogs_and_scenarios_merge_by_field() {
    let add = |editor: &mut Editor, name: &str| {
        let mut catalog = Catalog::clone(editor.document.content(CATALOG).unwrap().as_catalog().unwrap());
        catalog.nodes.insert(name.into(), catalog.nodes["Fly"].clone());
        let mut copy = WorkingCopy::new(&editor.document);
        copy.edit_all_scenarios(|scenario| scenario.blackboard.insert(name, 1));
        editor.commit(Transaction::new("Add").put(CATALOG, catalog).with_changes(copy));
    };
    merges(
        |me| add(me, "Mine"),
        |them| add(them, "Theirs"),
        |saved| {
            for name in ["Mine", "Theirs"] {
                assert_eq!(saved.document.catalog().nodes[name].kind, Kind::Action);
                assert!(saved.document.scenario(SCENARIO).unwrap().blackboard.get(name).is_some());
            }
        },
    );
}

#[test]
fn edits_and_new_uses_follow_a_tree_that_the_other_side_renamed() {
    let rename = |editor: &mut Editor| {
        editor.rename("ai", "npc").and(editor.rename("npc/idle.tree.json", "rest.tree.json")).unwrap()
    };
    let edit = |editor: &mut Editor| {
        editor.set_note(PATROL, "x", "edited");
        editor.embed(MAIN, "new", IDLE);
    };
    let check = |saved: &Editor| {
        assert_eq!(saved.note("npc/patrol.tree.json", "x"), "edited");
        assert_eq!(saved.document.resolve(MAIN, "new/i").unwrap().file, "rest.tree.json");
        assert_eq!(saved.document.paths().count(), 5);
    };
    merges(rename, edit, check);
    merges(edit, rename, check);
}

#[test]
fn a_tree_that_one_side_deleted_stays_if_the_other_began_to_use_it() {
    let (delete, embed) =
        (|editor: &mut Editor| editor.delete(IDLE), |editor: &mut Editor| editor.embed(MAIN, "new", IDLE));
    let check = |saved: &Editor| assert!(saved.document.resolve(MAIN, "new/i").is_some());
    merges(delete, embed, check);
    merges(embed, delete, check);
}

#[test]
fn conflicts_in_many_files_are_one_question_and_cost_no_other_edit() {
    let edit = |editor: &mut Editor, note: &str, own: &str| {
        [(MAIN, "a"), (PATROL, "x"), (MAIN, own)].into_iter().for_each(|(path, id)| editor.set_note(path, id, note));
    };
    for (keep, kept) in [(Keep::Mine, "mine"), (Keep::Disk, "theirs"), (Keep::Both, "theirs")] {
        meet(
            |me| edit(me, "mine", "b"),
            |project| project.outside(|them| edit(them, "theirs", "root")),
            |project, editor| {
                assert_eq!(editor.sync.conflicts().iter().map(|each| &each.path).collect::<Vec<_>>(), [PATROL, MAIN]);
                editor.sync.resolve(&mut editor.document, keep);
                editor.save_all();
                let saved = project.open();
                assert_eq!([saved.note(MAIN, "a"), saved.note(PATROL, "x")], [kept, kept]);
                assert_eq!([saved.note(MAIN, "b"), saved.note(MAIN, "root")], ["mine", "theirs"]);
                let copy = saved.document.resolve("main-mine.tree.json", "a").map(|copy| copy.node.note.as_str());
                assert_eq!(copy, (keep == Keep::Both).then_some("mine"));
            },
        );
    }
}

#[test]
fn a_deletion_against_an_edit_is_a_conflict() {
    let (delete, edit) =
        (|editor: &mut Editor| editor.delete(IDLE), |editor: &mut Editor| editor.set_note(IDLE, "i", "new"));
    let settle = |keep: Keep| {
        move |_: &Project, editor: &mut Editor| {
            assert_eq!(editor.sync.conflicts().len(), 1);
            editor.sync.resolve(&mut editor.document, keep);
            assert_eq!(editor.note(IDLE, "i"), "new");
        }
    };
    meet(edit, |project| project.outside(delete), settle(Keep::Mine));
    meet(delete, |project| project.outside(edit), settle(Keep::Disk));
}

#[test]
fn neither_of_two_new_files_of_one_name_is_dropped() {
    const PART: &str = "part.tree.json";
    for (keep, chosen, copy, other) in
        [(Keep::Mine, "a", "part-theirs.tree.json", "x"), (Keep::Disk, "x", "part-mine.tree.json", "a")]
    {
        let theirs = |project: &Project| project.outside(|them| them.extract(PATROL, "x", PART).unwrap());
        meet(
            |me| me.extract(MAIN, "a", PART).unwrap(),
            theirs,
            |_, editor| {
                editor.sync.resolve(&mut editor.document, keep);
                assert!(editor.document.resolve(PART, chosen).is_some());
                assert!(editor.document.resolve(copy, other).is_some());
            },
        );
    }
}

#[test]
fn nodes_without_ids_are_not_merged_once_they_may_have_shifted() {
    let waits = |seconds: &[u32]| {
        let waits =
            seconds.iter().map(|seconds| serde_json::json!({ "type": "Wait", "params": { "seconds": seconds } }));
        crate::fixtures::file_text(
            serde_json::json!({ "root": { "type": "Sequence", "children": waits.collect::<Vec<_>>() } }),
        )
    };
    for crashes in [false, true] {
        let project = Project::new();
        project.write(IDLE, &waits(&[1, 2]));
        let mut editor = project.open();
        let first = editor.document.tree(IDLE).unwrap().root.as_ref().unwrap().children[0].id.clone();
        editor.set_note(IDLE, &first, "waits 1 s");
        project.write(IDLE, &waits(&[9, 1, 2]));
        editor = if crashes { project.crash(editor, || ()) } else { editor };
        editor.rescan();
        assert!(editor.sync.conflicts()[0].disk.contains("no id"));
    }
}

fn conflicting() -> (Project, Editor) {
    let project = Project::new();
    let mut editor = project.open();
    editor.set_note(MAIN, "a", "mine");
    project.outside(|them| them.set_note(MAIN, "a", "theirs"));
    editor.rescan();
    (project, editor)
}

#[test]
fn an_open_question_blocks_saving_and_survives_a_crash() {
    let (project, mut editor) = conflicting();
    assert!(editor.save().is_none());
    let mut editor = project.crash(project.crash(editor, || ()), || ());
    assert!(editor.save().is_none());
    assert_eq!(editor.sync.conflicts().len(), 1);
    assert!(editor.sync.conflicts()[0].mine.contains("mine"));
    assert!(project.read(MAIN).contains("theirs"));
}

#[test]
fn an_answer_holds_only_for_the_conflicts_that_were_shown_and_can_be_undone() {
    let (_project, mut editor) = conflicting();
    editor.set_note(MAIN, "a", "mine, and more");
    editor.sync.resolve(&mut editor.document, Keep::Disk);
    assert_eq!(editor.note(MAIN, "a"), "mine, and more");
    editor.sync.resolve(&mut editor.document, Keep::Disk);
    assert_eq!(editor.note(MAIN, "a"), "theirs");
    editor.undo();
    assert_eq!(editor.note(MAIN, "a"), "mine, and more");
}

#[test]
fn a_question_goes_away_when_its_cause_does() {
    let project = Project::new();
    let mut editor = project.open();
    editor.set_note(MAIN, "a", "mine");
    let text = project.read(MAIN);
    project.write(MAIN, "<<<<<<< HEAD");
    editor.rescan();
    assert_eq!(editor.sync.conflicts().len(), 1);
    project.write(MAIN, &text.replace(r#""id": "b","#, r#""id": "b", "note": "theirs","#));
    editor.rescan();
    assert_eq!(editor.sync.conflicts(), []);
    assert_eq!([editor.note(MAIN, "a"), editor.note(MAIN, "b")], ["mine", "theirs"]);
}

#[test]
fn a_file_that_became_unreadable_stays_and_my_version_is_kept_beside_it() {
    meet(
        |me| me.set_note(MAIN, "a", "mine"),
        |project| project.write(MAIN, "{"),
        |project, editor| {
            editor.sync.resolve(&mut editor.document, Keep::Mine);
            editor.save_all();
            assert_eq!(editor.document.content(MAIN), Some(&Content::Unreadable));
            assert_eq!(project.read(MAIN), "{");
            assert_eq!(project.open().note("main-mine.tree.json", "a"), "mine");
        },
    );
}

#[test]
fn a_rename_that_left_its_uses_behind_is_shown_as_it_is() {
    let project = Project::new();
    let mut editor = project.open();
    fs::rename(project.root().join(PATROL), project.root().join("route.tree.json")).unwrap();
    editor.rescan();
    assert_eq!(editor.dangling(), Some((MAIN, PATROL.to_owned())));
    assert!(editor.document.unsaved_paths().is_empty());
}
