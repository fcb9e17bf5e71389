//! What only the graph does, through the window.

use egui::{Event, Modifiers, MouseWheelUnit, PointerButton, Pos2, Rect, TouchPhase, Vec2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::json;
use treewright_diagram::{Point, Style};
use treewright_model::{BranchColor, Json};
use treewright_project::document::Target;

use crate::command::View::Graph;
use crate::command::{Command, DebuggerCommand, NodeCommand, Pick, ViewCommand};
use crate::layout::Camera;
use crate::testing::{Editor, editor_on};
use crate::ui::nodes::tests::*;
use crate::workbench::Request;
use crate::workbench::view::GraphOptions;

fn center(editor: &Editor, label: &str) -> Pos2 {
    editor.get_by_label(label).rect().center()
}

fn look_at(editor: &mut Editor, center: Point, zoom: f64) {
    let style = editor.workbench().view().graph_options.style;
    editor.apply(ViewCommand::MoveCamera(Camera { center, zoom, style }));
}

fn zoom_to(editor: &mut Editor, zoom: f64) {
    look_at(editor, editor.workbench().layout().diagram.bounds().center(), zoom);
}

/// A port shows while the pointer is on its card.
fn port(editor: &mut Editor, label: &str) -> Pos2 {
    move_to(editor, rect(editor, Graph, label.split('\'').nth(1).unwrap()).center());
    center(editor, label)
}

/// Each line of text that the graph painted in the last frame, with its size and whether it was cut.
fn painted_text(editor: &Editor) -> Vec<(String, f32, bool)> {
    let view = editor.get_by_label("Tree graph").rect();
    let text = |clipped: &egui::epaint::ClippedShape| match &clipped.shape {
        egui::Shape::Text(text) if view.contains_rect(text.visual_bounding_rect()) => Some((
            text.galley.text().to_owned(),
            text.galley.job.sections.first()?.format.font_id.size,
            text.galley.elided,
        )),
        _ => None,
    };
    editor.output().shapes.iter().filter_map(text).collect()
}

fn paints(editor: &Editor, words: &str) -> bool {
    painted_text(editor).into_iter().map(|(text, ..)| text).collect::<Vec<String>>().join(" ").contains(words)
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
    let (from, to): (Pos2, Pos2) = (center(&editor, "C card") + vec2(40.0, 90.0), center(&editor, "B card"));
    drag(&mut editor, from, to);
    assert_eq!(selection(&editor), "b c");
    move_to(&mut editor, from);
    set_button(&mut editor, PointerButton::Primary, true, Modifiers::NONE);
    release(&mut editor);
    assert_eq!(selection(&editor), "");
}

#[test]
fn a_wire_from_either_end_reparents() {
    for (name, card) in [("Wire from 'S'", "E card"), ("Wire to 'E'", "S card")] {
        let mut editor: Editor = editor();
        let (from, to): (Pos2, Pos2) = (port(&mut editor, name), center(&editor, card));
        drag(&mut editor, from, to);
        assert_eq!(shape(&editor), "r(a s(b c e))");
    }
}

#[test]
fn a_wire_to_empty_space_asks_for_a_child_at_that_place() {
    let mut editor: Editor = top_down(editor());
    let from: Pos2 = port(&mut editor, "Wire from 'S'");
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
    assert_eq!(walk(&mut editor, ["ArrowRight", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowLeft"]), expected);
    editor.press("L");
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
    let mut editor: Editor = top_down(wide_editor(2000));
    assert!(editor.query_all_by_label_contains(" card").count() < 12);
    let map: Rect = editor.get_by_label("Minimap").rect();
    drag(&mut editor, map.center(), map.right_center() + vec2(20.0, 0.0));
    assert!(editor.has("N1999 card"));

    editor.click("Fit to view");
    assert!(!editor.has("R card"));
    let [x, y] =
        editor.workbench().projection().screen_from_point(editor.workbench().layout().diagram.cards[501].rect.center());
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
    look_at(&mut editor, Point::new(600.0, 200.0), 2.0);
    editor.press("[");
    let view: Rect = editor.get_by_label("Tree graph").rect();
    assert!(["R", "A", "S", "E"].iter().all(|title| view.contains_rect(rect(&editor, Graph, title))));
}

#[test]
fn the_minimap_and_the_zoom_bar_move_off_the_selection() {
    let mut editor: Editor = wide_editor(200);
    editor.apply(Command::Select(vec!["n100".into()]));
    let (view, card) = (editor.get_by_label("Tree graph").rect(), editor.workbench().layout().diagram.cards[101].rect);
    for home in ["Minimap", "Fit to view"].map(|label| center(&editor, label)) {
        let offset = view.center() - home;
        look_at(&mut editor, card.center().moved(offset.x.into(), offset.y.into()), 1.0);
        let selected = rect(&editor, Graph, "N100");
        assert!(selected.contains(home));
        for label in ["Minimap", "Zoom out", "Fit to view", "Unfold all"] {
            assert!(!editor.get_by_label(label).rect().intersects(selected), "{label}");
        }
    }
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

#[test]
fn with_the_panels_hidden_the_sample_mission_fits_with_every_caption_whole_at_11_pixels() {
    let mut editor = Editor::samples("convoy-escort.tree.json");
    editor.press("H");
    assert!(!editor.has("Tree outline"));
    let (view, layout) = (editor.get_by_label("Tree graph").rect(), editor.workbench().layout());
    assert_eq!(view.width(), 1600.0);
    assert_eq!(layout.rows.len(), editor.workbench().active_tree().unwrap().nodes().count());
    let cards: Vec<Rect> = editor.query_all_by_label_contains(" card").map(|card| card.rect()).collect();
    assert_eq!(cards.len(), layout.rows.len());
    let bar = editor.get_by_label("Zoom out").rect().union(editor.get_by_label("Hide or show all panels").rect());
    assert!(cards.iter().all(|card| view.contains_rect(*card) && !card.intersects(bar)));
    let map = editor.query_by_label("Minimap").map_or(Rect::NOTHING, |map| map.rect());
    assert!(cards.iter().all(|card| !card.intersects(map)));
    for (text, size, is_cut) in painted_text(&editor) {
        assert!(size >= 11.0, "{text} is {size} px");
        assert!(!is_cut, "{text}");
    }
    for row in 0..layout.rows.len() {
        let (node, catalog) = (&layout.rows[row].node, editor.workbench().document().catalog());
        let label = treewright_model::format::node_label(node, catalog);
        for words in treewright_diagram::dialogue(node, catalog).into_iter().chain([label.as_str()]) {
            assert!(paints(&editor, words), "{words}");
        }
    }
    assert!(paints(&editor, "Fang: “Nice cargo."));
    editor.press("Space");
    assert!(editor.has("Tree outline"), "the palette brings the panels back");
}

#[test]
fn further_out_cards_keep_their_roles_and_then_branches_their_names() {
    let mut editor = Editor::samples("convoy-escort.tree.json");
    zoom_to(&mut editor, 0.5);
    assert!(paints(&editor, "Case 0"));
    zoom_to(&mut editor, 0.35);
    assert!(!editor.has("Victory card"));
    for name in ["Convoy escort", "2. The ambush", "Victory"] {
        assert!(editor.has(&format!("{name} label")), "{name}");
    }
}

#[test]
fn as_the_sample_first_opens_only_dialogue_is_cut_and_its_tooltip_has_it_whole() {
    let mut editor = Editor::samples("convoy-escort.tree.json");
    assert!(paints(&editor, "Wait for the player, but not for ever"));
    let cut: Vec<_> =
        painted_text(&editor).into_iter().filter(|(text, _, is_cut)| *is_cut && !text.contains('“')).collect();
    assert_eq!(cut, []);
    let card = center(&editor, "Explain the job card");
    move_to(&mut editor, card);
    editor.run_steps(60);
    assert!(editor.query_by_label_contains("“Two pickets patrol the pass. The convoy holds until").is_some());
}

#[test]
fn a_node_that_was_selected_with_the_panels_hidden_is_in_both_views_when_they_come_back() {
    let mut editor = Editor::samples("convoy-escort.tree.json");
    editor.press("H");
    editor.press("F");
    editor.click("The player is shot down card");
    editor.press("H");
    for (view, label) in [(Graph, "Tree graph"), (crate::command::View::Outline, "Tree outline")] {
        assert!(editor.get_by_label(label).rect().contains(rect(&editor, view, "The player is shot down").center()));
    }
}

#[test]
fn a_right_click_on_the_fold_button_opens_the_menu_of_its_node() {
    let mut editor: Editor = editor();
    editor.press("H");
    editor.get_by_label("Fold 'S'").click_secondary();
    editor.settle();
    assert_eq!(selection(&editor), "s");
    assert!(editor.has("No colour"));
}

#[test]
fn a_colour_and_a_comment_are_set_in_the_panel_and_in_the_menu() {
    let mut editor: Editor = editor();
    let node = |editor: &Editor| editor.workbench().locate("a").unwrap().node.clone();
    click(&mut editor, Graph, "A", Modifiers::NONE);
    editor.click("Colour it teal");
    editor.click("Show it on the graph");
    assert_eq!((node(&editor).branch_color, node(&editor).show_note), (Some(BranchColor::Teal), true));
    assert!(paints(&editor, "Mind the gap."));
    editor.press("H");
    for item in ["No colour", "Show the note on the graph"] {
        find(&editor, Graph, "A").unwrap().click_secondary();
        editor.settle();
        editor.click(item);
    }
    assert_eq!((node(&editor).branch_color, node(&editor).show_note), (None, false));
    assert!(!paints(&editor, "Mind the gap."));
}

#[test]
fn a_running_card_shows_its_filled_text_and_keeps_its_buttons_at_half_size() {
    let catalog = json!({ "format": 1, "nodes": { "Say": { "params": { "line": { "type": "string" } } } } });
    let say = json!({ "type": "Say", "params": { "line": { "$text": "{left} are left" } } });
    let root = json!({ "type": "Sequence", "children": [say] });
    let tree = json!({ "format": 1, "blackboard": { "left": { "type": "int", "default": 3 } }, "root": root });
    let mut editor = Editor::new(&[("top.tree.json", &tree.to_string()), ("game.nodes.json", &catalog.to_string())]);
    editor.press("H");
    assert!(paints(&editor, "“{left} are left”"));
    editor.apply(DebuggerCommand::StepTick);
    assert!(paints(&editor, "“3 are left”"));
    for _ in 0..3 {
        zoom_to(&mut editor, 0.5);
        for button in ["Finish 'Say'", "Fail 'Say'"] {
            assert!(rect(&editor, Graph, "Say").contains_rect(editor.get_by_label(button).rect().shrink(0.5)));
        }
        editor.press("L");
    }
}

#[test]
fn a_released_session_keeps_a_layout_that_was_chosen() {
    let style = |stored: Json| serde_json::from_value::<GraphOptions>(stored).unwrap().style;
    assert_eq!(style(json!({ "orientation": "LeftToRight", "hide_minimap": true })), Style::LeftToRight);
    assert_eq!(style(json!({ "orientation": "TopDown", "hide_minimap": false })), Style::Compact);
    let camera: Camera =
        serde_json::from_value(json!({ "center": { "across": 0.0, "level": 1.0 }, "zoom": 0.8 })).unwrap();
    assert_eq!(camera, Camera { center: Point::new(348.0, 0.0), zoom: 0.8, style: Style::LeftToRight });
    assert_eq!(top_down(editor()).restart("top.tree.json").workbench().view().graph_options.style, Style::TopDown);
}

/// Calm goes to Alert at once, and Flee has a branch.
fn machine_editor() -> Editor {
    let states = json!([
        { "id": "calm", "type": "Idle", "name": "Calm", "as_child": { "transitions": [{ "to": "alert", "if": "true" }] } },
        { "id": "alert", "type": "Idle", "name": "Alert" },
        { "id": "flee", "type": "Sequence", "name": "Flee", "children": [{ "type": "Idle", "name": "Hide" }] },
    ]);
    editor_on(json!({}), json!([{ "id": "m", "type": "StateMachine", "children": states }]))
}

fn transitions(editor: &Editor, state: usize) -> Json {
    editor.child_json(0)["children"][state]["as_child"]["transitions"].take()
}

fn drag_between(editor: &mut Editor, from: &str, to: &str) {
    drag(editor, center(editor, from), center(editor, to));
}

#[test]
fn an_arrow_is_pulled_from_a_state_or_from_any_and_asks_for_its_condition() {
    let mut editor = machine_editor();
    drag_between(&mut editor, "New transition from 'Alert'", "Flee card");
    editor.type_text("1 < 2");
    assert_eq!(transitions(&editor, 1), json!([{ "to": "flee", "if": "1 < 2" }]));
    editor.press("Escape");
    drag_between(&mut editor, "New transition from any state", "Calm card");
    assert_eq!(editor.child_json(0)["params"], json!({ "transitions": [{ "to": "calm" }] }));
    let before = editor.tree_json();
    drag_between(&mut editor, "New transition from 'Calm'", "Sequence card");
    assert_eq!(editor.tree_json(), before, "only a state takes an arrow");
}

#[test]
fn an_arrow_is_aimed_anew_at_either_end_and_deleted_without_its_state() {
    let mut editor = machine_editor();
    drag_between(&mut editor, "Transition from 'Calm' to 'Alert'", "Flee card");
    assert_eq!(transitions(&editor, 0), json!([{ "to": "flee", "if": "true" }]));
    drag_between(&mut editor, "Start of the transition", "Alert card");
    drag_between(&mut editor, "End of the transition", "Calm card");
    assert_eq!([0, 1].map(|state| transitions(&editor, state)), [Json::Null, json!([{ "to": "calm", "if": "true" }])]);
    editor.apply(Command::Select(Vec::new()));
    editor.click("Transition from 'Alert' to 'Calm'");
    editor.press("Delete");
    editor.press("Delete");
    assert_eq!(transitions(&editor, 1), Json::Null);
    assert!(editor.has("Alert card"));
    editor.press("Ctrl+Z");
    assert!(editor.has("Transition from 'Alert' to 'Calm'"));
}

#[test]
fn a_selected_arrow_is_not_taken_for_its_state_nor_the_state_for_the_arrow() {
    let mut editor = machine_editor();
    let before = editor.tree_json();
    editor.click("Transition from 'Calm' to 'Alert'");
    for command in [NodeCommand::Cut, NodeCommand::Duplicate, NodeCommand::ToggleDisabled] {
        editor.apply(command);
        assert_eq!(editor.tree_json(), before);
    }
    editor.get_by_label("Calm card").click_secondary();
    editor.settle();
    assert!(!editor.has("Delete the transition"));
    assert_eq!(editor.workbench().selected_transition(), None);
}

#[test]
fn the_current_state_and_the_last_transition_light_up_and_follow_a_rewind() {
    let mut editor = machine_editor();
    let lit = |editor: &Editor| {
        ["Alert card", "Transition from 'Calm' to 'Alert'"]
            .map(|label| editor.get_by_label(label).accesskit_node().description().unwrap_or_default())
    };
    (0..4).for_each(|_| editor.apply(DebuggerCommand::StepTick));
    assert_eq!(lit(&editor), ["running", "taken last"]);
    (0..4).for_each(|_| editor.apply(DebuggerCommand::BackTick));
    assert_eq!(lit(&editor), ["", ""]);
}

#[test]
fn an_arrow_that_is_pulled_with_the_panels_hidden_stays_in_view_when_they_come_back() {
    let mut editor = machine_editor();
    editor.press("H");
    let layout = editor.workbench().layout();
    let flee = layout.diagram.cards[layout.rows.find("flee").unwrap()].rect;
    look_at(&mut editor, flee.center().moved(-620.0, 0.0), 1.0);
    drag_between(&mut editor, "New transition from 'Alert'", "Flee card");
    assert!(editor.has("Tree outline"));
    let view = editor.get_by_label("Tree graph").rect();
    for label in ["Transition from 'Alert' to 'Flee'", "Flee card"] {
        assert!(view.contains_rect(editor.get_by_label(label).rect()), "{label}");
    }
}

#[test]
fn an_arrow_whose_label_is_too_small_to_read_has_a_tooltip() {
    let mut editor = machine_editor();
    zoom_to(&mut editor, 0.5);
    let label = center(&editor, "Transition from 'Calm' to 'Alert'");
    move_to(&mut editor, label);
    editor.run_steps(60);
    assert!(editor.has("if true"));
}

#[test]
fn on_the_map_a_state_keeps_its_label_even_if_it_is_a_leaf() {
    let mut editor = machine_editor();
    zoom_to(&mut editor, 0.44);
    for name in ["Calm", "Alert", "Flee"] {
        assert!(editor.has(&format!("{name} label")), "{name}");
    }
}

#[test]
fn a_double_click_opens_a_state_into_its_branch() {
    let mut editor = machine_editor();
    assert!(!editor.has("Hide card"));
    click(&mut editor, Graph, "Flee", Modifiers::NONE);
    click(&mut editor, Graph, "Flee", Modifiers::NONE);
    assert!(editor.has("Hide card"));
}
