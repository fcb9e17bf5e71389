use std::fs;

use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;
use serde_json::json;
use treewright_project::fixtures::{MAIN, file_text};
use treewright_project::lines::script;

use crate::command::{Command, DebuggerCommand, FileCommand, LinesCommand, Pane};
use crate::testing::Editor;

const FRENCH: &str = "translations/fr.translation.json";

fn editor() -> Editor {
    let catalog = file_text(json!({ "nodes": { "Say": { "kind": "action", "params": {
        "speaker": { "type": "string", "optional": true }, "text": { "type": "string", "translate": true } } } } }));
    let story = file_text(json!({ "blackboard": { "left": { "type": "int", "default": 2 } },
        "root": { "id": "root", "type": "Sequence", "name": "Dock", "children": [
            { "id": "a", "type": "Say", "params": { "speaker": "Mira", "text": "Turn left" } },
            { "id": "b", "type": "Say", "params": { "text": { "$text": "{left} left", "id": "count" } } },
            { "id": "c", "type": "Say", "params": { "text": "Press {A}" } } ] } }));
    let mut editor = Editor::new(&[(MAIN, &story), ("game.nodes.json", &catalog)]);
    editor.apply(Command::Show(Pane::Lines));
    editor
}

fn in_french() -> Editor {
    let mut editor = editor();
    editor.apply(LinesCommand::SetLanguage(Some("fr".into())));
    editor.fill("Translation of Turn left", "À gauche");
    editor
}

fn choose_from_file_menu(editor: &mut Editor, item: &str) {
    editor.click("File");
    editor.get_by_label_contains(item).click();
    editor.settle();
}

#[test]
fn a_line_is_edited_in_place_as_one_undo_step_and_its_place_leads_to_its_node() {
    let mut editor = editor();
    assert!(editor.has("Mira"));
    editor.fill("Find in lines", "turn");
    assert!(!editor.has("Line {left} left"));
    editor.fill("Line Turn left", "Only {left}");
    assert_eq!(editor.child_json(0)["params"]["text"]["$text"], "Only {left}");
    editor.click("main › Dock");
    assert_eq!(editor.workbench().selection(), ["a"]);
    editor.apply(Command::Undo);
    assert!(editor.workbench().document().unsaved_paths().is_empty());
}

#[test]
fn typing_in_the_view_that_was_just_shown_finds_lines() {
    let mut editor = editor();
    editor.type_text("turn");
    assert!(editor.has("Line Turn left"));
    assert!(!editor.has("Line {left} left"));
}

#[test]
fn replacing_changes_the_words_and_not_the_slots() {
    let mut editor = editor();
    editor.fill("Find in lines", "LEFT");
    editor.fill("Replace with", "over");
    editor.click("Replace all");
    assert_eq!([0, 1].map(|at| editor.child_json(at)["params"]["text"]["$text"].take()), ["Turn over", "{left} over"]);
    assert_eq!(editor.child_json(2)["params"]["text"], "Press {A}");
}

#[test]
fn a_text_box_grows_with_its_line_which_keeps_its_id_and_its_braces() {
    let mut editor = editor();
    editor.apply(Command::Select(vec!["c".into()]));
    let height = editor.get_by_role_and_label(Role::MultilineTextInput, "Text").rect().height();
    let id_now = |editor: &Editor| script(editor.workbench().document().sources())[2].line.id.clone();
    let id = id_now(&editor);
    editor.click("Text");
    editor.press("End");
    editor.type_text(&" and go on".repeat(20));
    editor.type_text("!");
    assert!(editor.get_by_role_and_label(Role::MultilineTextInput, "Text").rect().height() > 2.0 * height);
    let wanted = format!("Press {{{{A}}}}{}!", " and go on".repeat(20));
    assert_eq!(editor.child_json(2)["params"]["text"]["$text"], wanted);
    assert_eq!(id_now(&editor), id);
}

#[test]
fn a_translation_is_saved_watched_and_goes_stale() {
    let mut editor = in_french();
    editor.fill("Translation of {left} left", "Encore");
    assert!(editor.has("It lacks {left}."));
    editor.fill("Line Turn left", "Bear left");
    assert!(editor.has("Stale"));
    editor.click("Approve the translation of Bear left");
    assert!(editor.has("To do 2"));
    editor.apply(FileCommand::Save);
    assert!(editor.workbench().problems(FRENCH)[0].message.contains("lacks {left}"));

    let file = editor.folder().join(FRENCH);
    fs::write(&file, fs::read_to_string(&file).unwrap().replace("Encore", "Encore {left}")).unwrap();
    let editor = editor.restart(FRENCH);
    assert!(editor.has("To do 1"));
}

#[test]
fn a_rehearsal_plays_in_the_chosen_language() {
    let mut editor = in_french();
    editor.apply(Command::Show(Pane::Log));
    editor.apply(DebuggerCommand::StepTick);
    assert!(editor.has("Say  Speaker: Mira  ·  Text: À gauche"));
    editor.apply(DebuggerCommand::Stop);
    editor.click("Language of the rehearsal");
    editor.click("Original");
    editor.apply(DebuggerCommand::StepTick);
    assert!(editor.has("Say  Speaker: Mira  ·  Text: Turn left"));
}

#[test]
fn the_file_menu_exports_and_imports_and_an_import_is_undone_whole() {
    let mut editor = in_french();
    choose_from_file_menu(&mut editor, "Export lines…");
    editor.fill("File to export to", "fr.po");
    editor.click("Export");
    let file = editor.folder().join("fr.po");
    let returned =
        fs::read_to_string(&file).unwrap().replace("left\"\nmsgstr \"\"", "left\"\nmsgstr \"Encore {left}\"");
    fs::write(&file, returned).unwrap();

    choose_from_file_menu(&mut editor, "Import lines…");
    editor.apply(FileCommand::Answer("fr.po".to_owned()));
    assert!(editor.has("1 translation (fr); 1 missing."));
    editor.click("Close");
    assert!(editor.has("To do 1"));
    editor.apply(Command::Undo);
    assert!(editor.has("To do 2"));
}
