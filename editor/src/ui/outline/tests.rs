//! What only the outline does, through the window.

use egui::accesskit::Role;
use egui::{Modifiers, PointerButton, Rect, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::json;

use crate::command::View::Outline;
use crate::testing::{Editor, editor_on};
use crate::ui::nodes::tests::*;

#[test]
fn a_file_opens_with_the_outline_focused_and_arrows_move_and_fold() {
    let mut editor: Editor = editor();
    assert_eq!(editor.ctx.memory(|memory| memory.focused()), Some(egui::Id::new("outline")));
    for (key, selected, is_open) in [
        ("ArrowDown", "a", true),
        ("ArrowDown", "s", true),
        ("ArrowLeft", "s", false),
        ("ArrowRight", "s", true),
        ("ArrowRight", "b", true),
        ("ArrowLeft", "s", true),
        ("End", "e", true),
        ("ArrowDown", "e", true),
        ("Home", "r", true),
    ] {
        editor.press(key);
        let expanded: Option<bool> = find(&editor, Outline, "S").unwrap().accesskit_node().data().is_expanded();
        assert_eq!((selection(&editor).as_str(), expanded), (selected, Some(is_open)), "after {key}");
    }
}

#[test]
fn shift_selects_a_range_by_click_or_by_arrow() {
    let mut editor: Editor = editor();
    click(&mut editor, Outline, "C", Modifiers::NONE);
    click(&mut editor, Outline, "A", Modifiers::SHIFT);
    assert_eq!(selection(&editor), "c b s a");
    editor.press("Shift+ArrowDown");
    assert_eq!(selection(&editor), "c b s");
}

#[test]
fn only_the_rows_in_view_exist_and_the_selection_scrolls_into_view() {
    let mut editor: Editor = wide_editor(2000);
    editor.press("End");
    assert!(editor.query_all_by_role(Role::TreeItem).count() < 40);
    assert!(editor.get_by_label("Tree outline").rect().contains_rect(rect(&editor, Outline, "N1999")));
}

#[test]
fn the_pointers_indent_chooses_the_level_at_the_end_of_a_branch() {
    let mut editor: Editor = editor();
    let (from, last): (Rect, Rect) = (rect(&editor, Outline, "A"), rect(&editor, Outline, "C"));
    drag(&mut editor, from.center(), last.left_bottom() + vec2(30.0, -2.0));
    assert_eq!(shape(&editor), "r(s(b c) a e)");
}

#[test]
fn a_drag_held_at_the_bottom_scrolls_the_list() {
    let mut editor: Editor = wide_editor(60);
    let (from, list): (Rect, Rect) = (rect(&editor, Outline, "N0"), editor.get_by_label("Tree outline").rect());
    hover_nowhere(&mut editor, PointerButton::Primary, from.center(), list.center_bottom() - vec2(0.0, 2.0));
    editor.run_steps(20);
    assert!(find(&editor, Outline, "N0").is_none());
    release(&mut editor);
    assert!(editor.workbench().marks().selected.last().copied().unwrap() as f32 > list.height() / super::ROW_PITCH);
}

#[test]
fn a_long_title_leaves_its_case_whole() {
    let child = json!({ "type": "Idle", "name": "A long title ".repeat(9), "as_child": { "case": 1234567 } });
    let switch = json!([{ "type": "Switch", "params": { "value": "1" }, "children": [child] }]);
    let editor = editor_on(json!({}), switch);
    let view = editor.get_by_label("Tree outline").rect();
    let is_cut = editor.output().shapes.iter().find_map(|clipped| match &clipped.shape {
        egui::Shape::Text(text) if view.contains(text.pos) && text.galley.text() == "Case 1234567" => {
            Some(text.galley.elided)
        }
        _ => None,
    });
    assert_eq!(is_cut, Some(false));
}
