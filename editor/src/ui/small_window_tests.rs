//! The whole editor on a 1280x720 screen at 150%.

use egui::accesskit::Role;
use egui::{Pos2, Rect, Vec2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::json;

use crate::command::{Command, Dock, Pane};
use crate::testing::{Editor, editor_on};
use crate::workbench::Choice;

const SMALL: Vec2 = vec2(853.0, 480.0);
const MISSION: &str = "convoy-escort.tree.json";

fn resized(mut editor: Editor, size: Vec2) -> Editor {
    editor.set_size(size);
    editor.settle();
    editor
}

#[track_caller]
fn assert_in_window(rect: Rect, size: Vec2) {
    assert!(Rect::from_min_size(Pos2::ZERO, size).contains_rect(rect), "{rect} is outside a window of {size}");
}

#[test]
fn the_run_status_and_the_scenario_can_be_read_at_every_width() {
    let mut editor = Editor::samples("scenarios/intro-player-watches.scenario.json");
    editor.press("F10");
    for width in [760.0, SMALL.x, 1149.0, 1150.0, 1280.0, 1600.0] {
        let size = vec2(width, SMALL.y);
        editor = resized(editor, size);
        let status = editor.get_by_label_contains("Paused · tick 1").rect();
        assert_in_window(status, size);
        assert!(status.width() > 120.0, "at {width}: {status}");
        let scenario = editor.get_by_role_and_label(Role::ComboBox, "Scenario").rect();
        assert!(scenario.width() >= 165.0, "at {width}: {scenario}");
        let search = editor.get_by_role_and_label(Role::TextInput, "Search anything").rect();
        assert!(scenario.right() < search.left(), "at {width}");
        assert_in_window(search, size);
        let language = editor.get_by_role_and_label(Role::ComboBox, "Language of the rehearsal").rect();
        assert_in_window(language, size);
        assert!(!language.intersects(status), "at {width}");
    }
}

#[test]
fn the_language_is_chosen_in_the_status_bar() {
    let mut editor = resized(Editor::samples(MISSION), SMALL);
    editor.click("Language of the rehearsal");
    editor.click("fr");
    assert_eq!(editor.workbench().language().map(|tag| tag.as_str()), Some("fr"));
}

#[test]
fn the_bottom_panel_is_taller_while_it_shows_the_lines() {
    let mut editor = resized(Editor::samples(MISSION), SMALL);
    let graph_height = |editor: &Editor| editor.get_by_label("Tree graph").rect().height();
    let before = graph_height(&editor);
    editor.click("Lines");
    assert!(graph_height(&editor) < before - 80.0);
    editor.click("Timeline");
    assert_eq!(graph_height(&editor), before);
}

#[test]
fn steps_that_do_not_fit_are_in_a_menu() {
    let mut editor = resized(Editor::samples("intro.tree.json"), vec2(760.0, SMALL.y));
    assert!(!editor.has("Step to the next change"));
    editor.click("More steps");
    editor.click("Step to the next change");
    assert!(editor.workbench().debugger().run().is_some());
}

#[test]
fn every_bottom_tab_can_be_reached_and_the_chosen_one_is_in_view() {
    let size = vec2(640.0, SMALL.y);
    let mut editor = resized(Editor::samples(MISSION), size);
    assert!(editor.has("More panels"));
    for pane in Pane::ALL.iter().filter(|pane| pane.dock() == Dock::Bottom) {
        if editor.query_by_role_and_label(Role::Tab, pane.title()).is_none() {
            editor.click("More panels");
        }
        editor.click(pane.title());
        let tab = editor.get_by_role_and_label(Role::Tab, pane.title());
        assert_eq!(tab.accesskit_node().is_selected(), Some(true), "{pane:?}");
        assert!(tab.rect().right() <= editor.get_by_label("More panels").rect().left());
    }
}

#[test]
fn a_key_can_be_read_and_its_other_fields_are_in_its_details() {
    let keys = json!({ "freighters_left": { "type": "int", "default": 3 } });
    let mut editor = resized(editor_on(keys, json!([{ "id": "a", "type": "Idle" }])), SMALL);
    editor.press("F10");
    editor.apply(Command::Show(Pane::Blackboard));
    for field in ["Name", "Value", "Type"] {
        let rect = editor.get_by_label(&format!("{field} of freighters_left")).rect();
        assert!(rect.width() >= 110.0, "{field}: {rect}");
    }
    assert!(!editor.has("Scope of freighters_left"));
    editor.click("Details of freighters_left");
    editor.click("Scope of freighters_left");
    editor.click("Group");
    assert_eq!(editor.tree_json()["blackboard"]["freighters_left"]["scope"], "group");
}

#[test]
fn the_palette_gives_way_to_a_long_outline_until_it_is_used_or_kept_open() {
    let mut editor = Editor::samples(MISSION);
    editor.press("]");
    let outline = |editor: &Editor| editor.get_by_label("Tree outline").rect().height();
    assert!(outline(&editor) > 720.0);
    assert!(!editor.has("Flow nodes"));
    editor.click("Search node types");
    editor.click("Flow nodes");
    assert!(editor.has("Parallel"));
    editor.press("Escape");
    assert!(!editor.has("Flow nodes"));
    editor.click("Keep the palette open");
    let mut editor = editor.restart(MISSION);
    assert!(editor.has("Flow nodes"));
    editor.click("Fold the palette away");
    assert!(outline(&editor) > 720.0);
}

#[test]
fn a_node_is_added_from_the_folded_palette() {
    let mut editor = resized(Editor::samples(MISSION), SMALL);
    let rows = editor.workbench().layout().rows.len();
    editor.press("Space");
    editor.type_text("idle");
    assert_in_window(editor.get_by_label("Star Idle").rect(), SMALL);
    editor.press("Enter");
    assert_eq!(editor.workbench().layout().rows.len(), rows + 1);
    assert!(!editor.has("Flow nodes"));
}

#[test]
fn a_long_question_keeps_its_buttons_in_the_window() {
    let mut editor = resized(Editor::samples(MISSION), SMALL);
    editor.workbench_mut().ask(Choice::new("Sure?", "A line.\n".repeat(60)).option("Go on", []));
    editor.settle();
    assert_in_window(editor.get_by_label("Go on").rect(), SMALL);
}
