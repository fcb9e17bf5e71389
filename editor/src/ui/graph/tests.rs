//! What only the graph does, through the window.

use egui::{Event, Modifiers, MouseWheelUnit, PointerButton, Pos2, Rect, TouchPhase, Vec2, vec2};
use egui_kittest::kittest::Queryable;
use treewright_project::document::Target;

use crate::command::View::Graph;
use crate::command::{Command, Pick, ViewCommand};
use crate::layout::{Camera, Place};
use crate::testing::Editor;
use crate::ui::nodes::tests::*;
use crate::workbench::Request;

fn center(editor: &Editor, label: &str) -> Pos2 {
    editor.get_by_label(label).rect().center()
}

fn assert_near(actual: Pos2, expected: Pos2) {
    assert!(actual.distance(expected) <= 1.5, "{actual:?} is not at {expected:?}");
}

#[test]
fn scrolling_pans_and_pinching_zooms_over_a_card_too() {
    let mut editor: Editor = editor();
    let before: Rect = rect(&editor, Graph, "S");
    move_to(&mut editor, before.center());
    let delta: Vec2 = vec2(5.0, 4.0);
    editor.event(Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta,
        phase: TouchPhase::Move,
        modifiers: Modifiers::NONE,
    });
    editor.settle();
    assert_near(center(&editor, "S card"), before.center() + delta);

    move_to(&mut editor, before.center() + delta);
    editor.event(Event::Zoom(1.5));
    editor.settle();
    assert_near(center(&editor, "S card"), before.center() + delta);
    assert!((rect(&editor, Graph, "S").width() - 1.5 * before.width()).abs() <= 2.0);
}

#[test]
fn the_middle_and_right_buttons_pan_from_a_card_without_moving_it() {
    for button in [PointerButton::Middle, PointerButton::Secondary] {
        let mut editor: Editor = editor();
        let from: Pos2 = center(&editor, "S card");
        hover_nowhere(&mut editor, button, from, from + vec2(68.0, 108.0));
        set_button(&mut editor, button, false, Modifiers::NONE);
        editor.settle();
        assert_near(center(&editor, "S card"), from + vec2(60.0, 100.0));
        assert_eq!((shape(&editor).as_str(), selection(&editor).as_str()), ("r(a s(b c) e)", "r"));
    }
}

#[test]
fn a_box_selects_what_it_touches_and_a_click_on_nothing_clears_it() {
    let mut editor: Editor = editor();
    let (from, to): (Pos2, Pos2) = (center(&editor, "B card") + vec2(0.0, 90.0), center(&editor, "C card"));
    drag(&mut editor, from, to);
    assert_eq!(selection(&editor), "b c");
    move_to(&mut editor, from);
    set_button(&mut editor, PointerButton::Primary, true, Modifiers::NONE);
    release(&mut editor);
    assert_eq!(selection(&editor), "");
}

#[test]
fn a_wire_from_either_end_reparents() {
    for (port, card) in [("Wire from 'S'", "E card"), ("Wire to 'E'", "S card")] {
        let mut editor: Editor = editor();
        let (from, to): (Pos2, Pos2) = (center(&editor, port), center(&editor, card));
        drag(&mut editor, from, to);
        assert_eq!(shape(&editor), "r(a s(b c e))");
    }
}

#[test]
fn a_wire_to_empty_space_asks_for_a_child_at_that_place() {
    let mut editor: Editor = editor();
    let from: Pos2 = center(&editor, "Wire from 'S'");
    hover_nowhere(&mut editor, PointerButton::Primary, from, from + vec2(0.0, 180.0));
    let pos: Pos2 = from + vec2(0.0, 180.0);
    editor.event(Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed: false,
        modifiers: Modifiers::NONE,
    });
    editor.step();
    assert!(editor.workbench().requests().contains(&Request::Pick(Pick::Add(Some(Target::Before("c".into()))))));
}

#[test]
fn arrows_follow_the_picture_whichever_way_it_runs() {
    let mut editor: Editor = editor();
    editor.press("G");
    let walk = |editor: &mut Editor, keys: [&str; 5]| {
        editor.apply(Command::Select(vec!["r".into()]));
        keys.map(|key| {
            editor.press(key);
            selection(editor)
        })
    };
    let expected: [&str; 5] = ["a", "s", "b", "c", "s"];
    assert_eq!(walk(&mut editor, ["ArrowDown", "ArrowRight", "ArrowDown", "ArrowRight", "ArrowUp"]), expected);
    editor.press("L");
    assert!(rect(&editor, Graph, "B").left() > rect(&editor, Graph, "S").right());
    assert_eq!(walk(&mut editor, ["ArrowRight", "ArrowDown", "ArrowRight", "ArrowDown", "ArrowLeft"]), expected);
}

#[test]
fn a_card_stays_under_the_pointer_when_it_folds() {
    let mut editor: Editor = editor();
    editor.apply(ViewCommand::SetOpen { address: "e".into(), open: true, deep: false });
    let before: Pos2 = center(&editor, "E card");
    move_to(&mut editor, before);
    editor.click("Fold 'E'");
    assert!(!editor.has("I card"));
    assert_near(center(&editor, "E card"), before);
}

#[test]
fn a_huge_tree_is_crossed_by_minimap_and_picked_from_far_out() {
    let mut editor: Editor = wide_editor(2000);
    assert!(editor.query_all_by_label_contains(" card").count() < 12);
    let map: Rect = editor.get_by_label("Minimap").rect();
    drag(&mut editor, map.center(), map.right_center() + vec2(20.0, 0.0));
    assert!(editor.has("N1999 card"));

    editor.click("Fit to view");
    assert!(!editor.has("R card"));
    let [x, y] = editor.workbench().projection().screen_from_place(editor.workbench().layout().places.of(501));
    let target: Pos2 = center(&editor, "Tree graph") + vec2(x as f32, y as f32);
    move_to(&mut editor, target);
    set_button(&mut editor, PointerButton::Primary, true, Modifiers::NONE);
    release(&mut editor);
    assert_eq!(selection(&editor), "n500");
    editor.press("Shift+F");
    assert_near(center(&editor, "N500 card"), center(&editor, "Tree graph"));
}

#[test]
fn folding_all_brings_what_is_left_into_view() {
    let mut editor: Editor = editor();
    editor.apply(ViewCommand::MoveCamera(Camera { center: Place { across: 1.5, level: 2.0 }, zoom: 2.0 }));
    editor.press("[");
    let view: Rect = editor.get_by_label("Tree graph").rect();
    assert!(["R", "A", "S", "E"].iter().all(|title| view.contains_rect(rect(&editor, Graph, title))));
}

#[test]
fn a_revealed_card_is_not_left_behind_the_minimap() {
    let mut editor: Editor = wide_editor(40);
    editor.apply(ViewCommand::MoveCamera(Camera { center: Place { across: 0.0, level: -2.0 }, zoom: 1.0 }));
    editor.apply(Command::Reveal { file: "top.tree.json".into(), address: Some("n17".into()) });
    let (map, card): (Rect, Rect) = (editor.get_by_label("Minimap").rect(), rect(&editor, Graph, "N17"));
    assert!(card.left() < map.right());
    assert!(card.bottom() < map.top());
}

#[test]
fn the_camera_survives_a_restart() {
    let mut editor: Editor = editor();
    editor.press("Minus");
    let before: Rect = rect(&editor, Graph, "C");
    assert_eq!(rect(&editor.restart("top.tree.json"), Graph, "C"), before);
}

#[test]
fn an_empty_tree_offers_its_first_node() {
    let mut editor: Editor = editor();
    editor.press("Delete");
    assert!(editor.has("Add the first node"));
    assert!(!editor.has("Minimap"));
    let middle: Pos2 = center(&editor, "Tree graph");
    hover_nowhere(&mut editor, PointerButton::Primary, Pos2::new(700.0, 2.0), middle);
    egui::DragAndDrop::set_payload(&editor.ctx, treewright_model::Node::new("", "Priority"));
    release(&mut editor);
    assert_eq!(shape(&editor), "Priority");
}
