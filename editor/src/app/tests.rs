//! The whole editor, driven through its window.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use egui::{Event, OutputCommand, ViewportCommand, ViewportEvent, ViewportId, pos2, vec2};
use egui_kittest::kittest::Queryable;
use treewright_model::Node;
use treewright_sim::NodeStatus;

use super::App;
use crate::command::{Command, FileCommand, NodeCommand};
use crate::testing::Editor;
use crate::workbench::debugger::RunView;

const INTRO: &str = "intro.tree.json";

fn node_count(editor: &Editor) -> usize {
    editor.workbench().active_tree().unwrap().nodes().count()
}

fn tabs(editor: &Editor) -> Vec<&str> {
    editor.workbench().tabs().iter().map(|tab| tab.path.as_str()).collect()
}

#[test]
fn a_tree_is_built_from_nothing_saved_reopened_and_stepped() {
    let mut editor = Editor::new(&[]);
    editor.press("Ctrl+N");
    editor.type_text("missions/first");
    editor.press("Enter");
    for search in ["sequence", "succeed", "idle"] {
        editor.press("Space");
        editor.type_text(search);
        editor.press("Enter");
    }
    editor.press("F2");
    editor.type_text("Stand guard");
    editor.press("Enter");
    editor.press("Ctrl+S");

    let mut editor: Editor = editor.restart("missions/first.tree.json");
    let nodes: Vec<Arc<Node>> = editor.workbench().active_tree().unwrap().nodes().cloned().collect();
    assert_eq!(
        nodes.iter().map(|node| node.type_name.as_str()).collect::<Vec<&str>>(),
        ["Sequence", "Succeed", "Idle"]
    );
    assert!(editor.has("Stand guard"));
    assert!(editor.has("No problems"));
    editor.press("F10");
    let run: RunView = editor.workbench().debugger().view("missions/first.tree.json").unwrap();
    let statuses: Vec<NodeStatus> = nodes.iter().filter_map(|node| run.status(&node.id)).collect();
    assert_eq!(statuses, [NodeStatus::Running, NodeStatus::Succeeded, NodeStatus::Running]);
}

#[test]
fn the_edit_menu_names_the_step_and_both_redo_shortcuts_work() {
    let mut editor = Editor::samples(INTRO);
    editor.press("Delete");
    editor.click("Edit");
    editor.click("Undo: Delete 'Intro'");
    for redo in ["Ctrl+Y", "Ctrl+Shift+Z"] {
        assert!(editor.has("intro tab"));
        editor.press(redo);
        assert_eq!(node_count(&editor), 0);
        assert!(editor.has("intro tab, unsaved"));
        editor.press("Ctrl+Z");
    }
}

#[test]
fn cut_and_paste_go_through_the_system_clipboard() {
    let mut editor = Editor::samples(INTRO);
    let before: usize = node_count(&editor);
    editor.press("ArrowDown");
    editor.event(Event::Cut);
    editor.run_steps(2);
    let [OutputCommand::CopyText(text)] = &editor.output().platform_output.commands.clone()[..] else {
        panic!("no copy")
    };
    assert_eq!(node_count(&editor), before - 1);
    editor.event(Event::Paste(text.clone()));
    editor.settle();
    assert_eq!(node_count(&editor), before);
}

#[test]
fn a_text_field_keeps_its_keys_but_save_still_works() {
    let mut editor = Editor::samples(INTRO);
    editor.press("Ctrl+E");
    let before: usize = node_count(&editor);
    editor.press("Ctrl+2");
    editor.type_text("guard");
    ["Ctrl+A", "Delete", "Ctrl+S"].into_iter().for_each(|keys| editor.press(keys));
    editor.event(Event::Cut);
    editor.settle();
    assert_eq!((node_count(&editor), editor.workbench().selection().len()), (before, 1));
    assert!(editor.has("Saved 'intro'."));
    assert!(editor.has("convoy-escort.tree.json"));
}

#[test]
fn the_files_panel_opens_renames_and_deletes() {
    let mut editor = Editor::samples(INTRO);
    editor.press("Ctrl+2");
    editor.type_text("ai wing");
    editor.press("Enter");
    assert_eq!(tabs(&editor), [INTRO, "ai/wingman.tree.json"]);

    editor.click("Files");
    editor.get_by_label("ai/wingman.tree.json").click_secondary();
    editor.settle();
    editor.click("Rename or move…");
    editor.type_text("guard");
    editor.press("Enter");
    assert!(editor.has("The project already has 'ai/guard'."));
    editor.type_text("ian");
    editor.click("Rename");
    assert_eq!(tabs(&editor), [INTRO, "ai/guardian.tree.json"]);

    editor.get_by_label("ai/guardian.tree.json").click_secondary();
    editor.settle();
    editor.click("Delete");
    editor.click("Delete");
    assert_eq!(tabs(&editor), [INTRO]);
}

#[test]
fn dragging_moves_a_file_into_a_folder_and_a_tab_along_the_strip() {
    let mut editor = Editor::samples(INTRO);
    editor.apply(Command::OpenFile("ai/guard.tree.json".into()));
    editor.click("Files");
    for (from, to) in [(INTRO, "missions"), ("ai/guard tab", "missions/intro tab, unsaved")] {
        let (from, to) = (editor.get_by_label(from).rect().center(), editor.get_by_label(to).rect().center());
        editor.drag(from, to);
    }
    assert_eq!(tabs(&editor), ["ai/guard.tree.json", "missions/intro.tree.json"]);
}

#[test]
fn the_open_dialog_browses_without_the_system() {
    let mut editor = Editor::samples(INTRO);
    editor.press("Ctrl+O");
    editor.click("ai");
    editor.type_text("gu");
    editor.press("ArrowDown");
    editor.press("Enter");
    assert_eq!(editor.workbench().active_path(), Some("ai/guard.tree.json"));
}

#[test]
fn closing_the_window_with_unsaved_work_asks_first() {
    let mut editor = Editor::samples(INTRO);
    let sends =
        |editor: &Editor, command| editor.output().viewport_output[&ViewportId::ROOT].commands.contains(&command);
    editor.press("Ctrl+E");
    editor.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    editor.step();
    assert!(sends(&editor, ViewportCommand::CancelClose));
    editor.settle();
    editor.key_down(egui::Key::Enter);
    editor.run_steps(2);
    assert!(sends(&editor, ViewportCommand::Close));
    assert!(editor.workbench().document().unsaved_paths().is_empty());
}

#[test]
fn tabs_folds_camera_and_scale_are_restored() {
    let mut editor = Editor::samples(INTRO);
    editor.apply(Command::OpenFile("ai/guard.tree.json".into()));
    ["Ctrl+Plus", "Ctrl+Tab", "[", "Plus"].into_iter().for_each(|keys| editor.press(keys));
    let zoom: f64 = editor.workbench().projection().camera.zoom;
    assert!(!editor.has("Skip key pressed?"));
    let editor: Editor = editor.restart("");
    assert_eq!((tabs(&editor), editor.workbench().active_path()), (vec![INTRO, "ai/guard.tree.json"], Some(INTRO)));
    assert!(editor.has("Intro"));
    assert!(!editor.has("Skip key pressed?"));
    assert_eq!((editor.workbench().projection().camera.zoom, editor.ctx.zoom_factor()), (zoom, 1.1));
}

#[test]
fn a_dragged_panel_edge_is_kept_and_gives_way_in_a_small_window() {
    let mut editor = Editor::samples(INTRO);
    let before: f32 = editor.workbench().settings.layout.left_width;
    let edge = |editor: &Editor| editor.get_by_label("intro tab").rect().left();
    editor.drag(pos2(before - 2.0, 300.0), pos2(before + 60.0, 300.0));
    assert_eq!(edge(&editor), before + 60.0);
    editor.set_size(vec2(1280.0, 720.0));
    editor.settle();
    assert!(edge(&editor) < before + 30.0);
    assert_eq!(edge(&editor.restart(INTRO)), before + 60.0);
}

#[test]
fn an_open_menu_follows_the_pointer_along_the_bar() {
    let mut editor = Editor::samples(INTRO);
    editor.click("File");
    editor.get_by_label("Help").hover();
    editor.settle();
    assert!(editor.has("Keyboard shortcuts"));
    assert!(!editor.has("Quit"));
}

#[test]
fn an_idle_editor_asks_for_no_frame() {
    for path in ["", INTRO] {
        let mut editor = Editor::samples(path);
        editor.press("Ctrl+E");
        for seconds in 1..8 {
            editor.input_mut().time = Some(f64::from(seconds));
            editor.settle();
        }
        editor.workbench_mut().close();
        editor.run_steps(3);
        assert_eq!(editor.output().viewport_output[&ViewportId::ROOT].repaint_delay, Duration::MAX, "'{path}'");
    }
}

#[test]
fn help_lists_the_shortcuts_and_an_unreadable_file_says_why() {
    let mut editor = Editor::new(&[("cut.tree.json", "{\n  \"format\": 1,")]);
    assert_eq!(editor.query_all_by_label_contains("Line ").count(), 1);
    editor.press("F1");
    assert!(editor.has("Wrap in"));
    assert!(editor.has("Duplicate"));
    editor.type_text("ctrl g");
    assert!(editor.has("Wrap in"));
    assert!(!editor.has("Duplicate"));
    editor.press("Escape");
    editor.press("Ctrl+W");
    assert!(editor.has("Sample mission"));
}

#[test]
fn a_panic_keeps_even_the_last_edit() {
    let folder = crate::testing::project(&[(INTRO, r#"{ "format": 1, "root": { "type": "Idle" } }"#)]);
    let crash = || {
        let mut app = App::new(&egui::Context::default(), crate::testing::open(folder.path(), INTRO));
        app.workbench.apply(NodeCommand::ToggleDisabled);
        std::panic::resume_unwind(Box::new("a fault"));
    };
    assert!(std::panic::catch_unwind(crash).is_err());
    let mut workbench = crate::testing::open(folder.path(), INTRO);
    workbench.apply(FileCommand::Choose(0));
    assert!(workbench.active_tree().unwrap().nodes().all(|node| node.disabled));
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_file_opens_and_unsaved_work_is_asked_about_first() {
    let drop_file = |editor: &mut Editor, path: PathBuf| {
        editor.input_mut().dropped_files.push(Arc::new(Dropped(path)));
        editor.settle();
    };
    let mut editor = Editor::samples(INTRO);
    let root: PathBuf = editor.folder().to_owned();
    editor.press("Ctrl+O");
    drop_file(&mut editor, root.join("ai/guard.tree.json"));
    assert_eq!((tabs(&editor), editor.workbench().dialog()), (vec![INTRO, "ai/guard.tree.json"], None));
    drop_file(&mut editor, root.join("portraits/captain.png"));
    assert!(editor.workbench().notices()[0].text.starts_with("captain.png is not a tree"));

    let other = crate::testing::project(&[("far.tree.json", r#"{ "format": 1 }"#)]);
    editor.press("Ctrl+E");
    drop_file(&mut editor, other.path().join("far.tree.json"));
    editor.click("Don't save");
    editor.settle();
    assert_eq!(tabs(&editor), ["far.tree.json"]);
}

#[test]
fn a_deleted_file_is_listed_until_the_save_and_a_click_keeps_it() {
    const SCENARIO: &str = "scenarios/convoy-flawless.scenario.json";
    let mut editor = Editor::samples("");
    editor.apply(FileCommand::Delete(SCENARIO.into()));
    editor.click(SCENARIO);
    assert_eq!(editor.workbench().unsaved().count(), 0);
    editor.apply(FileCommand::Delete(SCENARIO.into()));
    editor.press("Ctrl+S");
    assert!(!editor.has(SCENARIO));
    assert!(!editor.folder().join(SCENARIO).exists());
}

#[test]
fn tabs_that_do_not_fit_are_reached_from_a_list() {
    let mut editor = Editor::samples(INTRO);
    assert!(!editor.has("All open tabs"));
    let trees: Vec<String> = editor.workbench().document().sources().trees.keys().cloned().collect();
    trees.into_iter().for_each(|path| editor.workbench_mut().apply(Command::OpenFile(path)));
    editor.settle();
    editor.click("All open tabs");
    editor.click("ai/guard");
    assert_eq!(editor.workbench().active_path(), Some("ai/guard.tree.json"));
}
