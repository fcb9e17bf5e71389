//! Gestures that both views share, each tried in both, and the helpers that the views' own tests use.

use egui::accesskit::Role;
use egui::{Event, Modifiers, PointerButton, Pos2, Rect, Vec2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use treewright_diagram::Style;
use treewright_model::Node;
use treewright_project::document::{Target, Transaction};

use crate::command::{Command, DebuggerCommand, View, ViewCommand};
use crate::testing::Editor;

const TOP: &str = r#"{ "format": 1, "root": { "id": "r", "type": "Sequence", "name": "R", "children": [
    { "id": "a", "type": "Idle", "name": "A", "note": "Mind the gap." },
    { "id": "s", "type": "Selector", "name": "S", "children": [
        { "id": "b", "type": "Fail", "name": "B" }, { "id": "c", "type": "Succeed", "name": "C" } ] },
    { "id": "e", "type": "EmbeddedTree", "name": "E", "params": { "tree": "sub.tree.json" } } ] } }"#;
const SUB: &str = r#"{ "format": 1, "root": { "id": "i", "type": "Inverter", "name": "I", "children": [
    { "id": "x", "type": "Fail", "name": "X" } ] } }"#;
const WHOLE: &str = "r(a s(b c) e)";

pub fn editor() -> Editor {
    Editor::new(&[("top.tree.json", TOP), ("sub.tree.json", SUB)])
}

/// An editor with a root and `count` leaves, named from `N0`.
pub fn wide_editor(count: usize) -> Editor {
    let leaves: Vec<String> =
        (0..count).map(|at| format!(r#"{{ "id": "n{at}", "type": "Succeed", "name": "N{at}" }}"#)).collect();
    let root = format!(r#"{{ "id": "r", "type": "Sequence", "name": "R", "children": [{}] }}"#, leaves.join(","));
    Editor::new(&[("top.tree.json", &format!(r#"{{ "format": 1, "root": {root} }}"#))])
}

fn in_both_views(test: impl Fn(&mut Editor, View)) {
    [View::Outline, View::Graph].into_iter().for_each(|view| test(&mut editor(), view));
    test(&mut top_down(editor()), View::Graph);
}

pub fn top_down(mut editor: Editor) -> Editor {
    editor.apply(ViewCommand::SetStyle(Style::TopDown));
    editor
}

pub fn find<'a>(editor: &'a Editor, view: View, title: &'a str) -> Option<egui_kittest::Node<'a>> {
    let (role, label): (Role, String) = match view {
        View::Outline => (Role::TreeItem, title.to_owned()),
        View::Graph => (Role::Button, format!("{title} card")),
    };
    editor.query_all_by_role(role).find(|node| node.accesskit_node().label().as_ref() == Some(&label))
}

pub fn rect(editor: &Editor, view: View, title: &str) -> Rect {
    find(editor, view, title).unwrap_or_else(|| panic!("{title} is not in the {view:?}")).rect()
}

fn description(editor: &Editor, view: View, title: &str) -> String {
    find(editor, view, title).unwrap().accesskit_node().description().unwrap_or_default()
}

/// The point that is `share` of the way through a node, in the direction that its siblings follow.
fn point(editor: &Editor, view: View, title: &str, share: f32) -> Pos2 {
    let is_sideways = view == View::Graph && editor.workbench().view().graph_options.style == Style::TopDown;
    rect(editor, view, title).lerp_inside(if is_sideways { [share, 0.5] } else { [0.6, share] })
}

pub fn selection(editor: &Editor) -> String {
    editor.workbench().selection().join(" ")
}

/// The open tree by id, as `r(a b)`. Ids that the editor made show as their type.
pub fn shape(editor: &Editor) -> String {
    fn write(node: &Node) -> String {
        let name: &str = if node.id.len() == 1 { &node.id } else { &node.type_name };
        let children: Vec<String> = node.children.iter().map(|child| write(child)).collect();
        if children.is_empty() { name.to_owned() } else { format!("{name}({})", children.join(" ")) }
    }
    editor.workbench().active_tree().unwrap().root.as_deref().map(write).unwrap_or_default()
}

pub fn move_to(editor: &mut Editor, pos: Pos2) {
    editor.hover_at(pos);
    editor.run_steps(2);
}

pub fn set_button(editor: &mut Editor, button: PointerButton, pressed: bool, modifiers: Modifiers) {
    let pos: Pos2 = editor.ctx.pointer_latest_pos().unwrap();
    editor.event_modifiers(Event::PointerButton { pos, button, pressed, modifiers }, modifiers);
    editor.step();
}

/// Presses at `from` and moves to `to`, without letting go.
pub fn hover_nowhere(editor: &mut Editor, button: PointerButton, from: Pos2, to: Pos2) {
    move_to(editor, from);
    set_button(editor, button, true, Modifiers::NONE);
    move_to(editor, from + Vec2::splat(8.0));
    move_to(editor, to);
}

pub fn release(editor: &mut Editor) {
    set_button(editor, PointerButton::Primary, false, Modifiers::NONE);
    editor.settle();
}

pub fn drag(editor: &mut Editor, from: Pos2, to: Pos2) {
    hover_nowhere(editor, PointerButton::Primary, from, to);
    release(editor);
}

pub fn click(editor: &mut Editor, view: View, title: &str, modifiers: Modifiers) {
    find(editor, view, title).unwrap().click_modifiers(modifiers);
    editor.settle();
}

/// Clicks a node's own button in one view: the outline is to the left of the graph.
fn click_button(editor: &mut Editor, view: View, title: &str, label: &str) {
    move_to(editor, rect(editor, view, title).center());
    let in_outline: Rect = editor.get_by_label("Tree outline").rect();
    let is_in_view = |node: &egui_kittest::Node| in_outline.contains(node.rect().center()) == (view == View::Outline);
    editor.get_all_by_label(label).find(is_in_view).unwrap().click();
    editor.settle();
}

#[test]
fn a_selection_made_in_either_view_shows_in_both() {
    in_both_views(|editor, view| {
        click(editor, view, "A", Modifiers::NONE);
        click(editor, view, "C", Modifiers::COMMAND);
        assert_eq!(selection(editor), "a c");
        for shown_in in [View::Outline, View::Graph] {
            let is_selected = |title: &str| find(editor, shown_in, title).unwrap().accesskit_node().is_selected();
            assert_eq!(["A", "B", "C"].map(is_selected), [Some(true), Some(false), Some(true)]);
        }
    });
}

#[test]
fn a_click_in_one_view_scrolls_the_other_to_the_node() {
    for (view, other, title) in [(View::Outline, View::Graph, "N3"), (View::Graph, View::Outline, "N50")] {
        let mut editor: Editor = top_down(wide_editor(100));
        assert!(find(&editor, other, title).is_none());
        let before: Rect = rect(&editor, view, title);
        click(&mut editor, view, title, Modifiers::NONE);
        assert!(find(&editor, other, title).is_some());
        assert_eq!(rect(&editor, view, title), before);
    }
}

#[test]
fn dragging_reorders_and_reparents_in_one_undo_step() {
    in_both_views(|editor, view| {
        for (title, onto, share, expected) in [
            ("E", "A", 0.1, "r(e a s(b c))"),
            ("A", "B", 0.9, "r(s(b a c) e)"),
            ("A", "S", 0.5, "r(s(b c a) e)"),
            ("C", "S", 0.1, "r(a c s(b) e)"),
        ] {
            drag(editor, point(editor, view, title, 0.5), point(editor, view, onto, share));
            assert_eq!(shape(editor), expected, "{view:?}");
            editor.press("Ctrl+Z");
            assert_eq!(shape(editor), WHOLE);
        }
    });
}

#[test]
fn a_drag_carries_the_whole_selection_and_escape_abandons_it() {
    in_both_views(|editor, view| {
        editor.apply(Command::Select(vec!["a".into(), "e".into()]));
        let (from, to): (Pos2, Pos2) = (point(editor, view, "A", 0.5), point(editor, view, "S", 0.5));
        hover_nowhere(editor, PointerButton::Primary, from, to);
        assert!(editor.has("2 nodes"));
        editor.press("Escape");
        release(editor);
        assert_eq!(shape(editor), WHOLE);
        drag(editor, from, to);
        assert_eq!(shape(editor), "r(s(b c a e))");
    });
}

#[test]
fn an_illegal_drop_says_why_and_changes_nothing() {
    in_both_views(|editor, view| {
        let reason: String = editor.workbench().can_move(&["s".into()], &Target::After("b".into())).unwrap_err().0;
        hover_nowhere(editor, PointerButton::Primary, point(editor, view, "S", 0.5), point(editor, view, "B", 0.9));
        assert!(editor.query_by_label_contains(&reason).is_some());
        release(editor);
        assert_eq!(shape(editor), WHOLE);
    });
}

#[test]
fn a_type_from_the_palette_drops_where_the_mark_is() {
    in_both_views(|editor, view| {
        editor.press("Space");
        editor.type_text("cooldown");
        let entry: Pos2 = editor.get_all_by_label("Cooldown").last().unwrap().rect().center();
        drag(editor, entry, point(editor, view, "C", 0.1));
        assert_eq!(shape(editor), "r(a s(b Cooldown c) e)");
    });
}

#[test]
fn folding_hides_a_branch_in_both_views_and_takes_over_its_selection() {
    in_both_views(|editor, view| {
        click(editor, view, "B", Modifiers::NONE);
        click_button(editor, view, "S", "Fold 'S'");
        assert!(find(editor, View::Outline, "B").is_none());
        assert!(find(editor, View::Graph, "B").is_none());
        assert_eq!(selection(editor), "s");
        click_button(editor, view, "S", "Unfold 'S'");
        assert!(find(editor, view, "B").is_some());
    });
}

#[test]
fn fold_all_leaves_the_root_open_and_folds_survive_a_restart() {
    let mut editor: Editor = editor();
    editor.press("[");
    let mut editor: Editor = editor.restart("top.tree.json");
    assert_eq!(["S", "B"].map(|title| find(&editor, View::Outline, title).is_some()), [true, false]);
    editor.press("]");
    assert!(find(&editor, View::Outline, "B").is_some());
}

#[test]
fn an_embedded_tree_expands_in_place_and_is_edited_there() {
    in_both_views(|editor, view| {
        click_button(editor, view, "E", "Unfold 'E'");
        editor.apply(ViewCommand::Fit);
        click(editor, view, "X", Modifiers::NONE);
        assert_eq!(selection(editor), "e/x");
        editor.press("F2");
        editor.type_text("Inner");
        editor.press("Enter");
        assert_eq!(editor.workbench().document().resolve("sub.tree.json", "x").unwrap().node.name, "Inner");
    });
}

#[test]
fn a_double_click_opens_an_embedded_tree_with_a_way_back() {
    in_both_views(|editor, view| {
        click(editor, view, "E", Modifiers::NONE);
        click(editor, view, "E", Modifiers::NONE);
        assert_eq!(editor.workbench().active_path(), Some("sub.tree.json"));
        editor.press("Alt+ArrowLeft");
        assert_eq!((editor.workbench().active_path(), selection(editor).as_str()), (Some("top.tree.json"), "e"));
    });
}

#[test]
fn a_name_is_kept_by_enter_or_a_click_elsewhere_and_dropped_by_escape() {
    in_both_views(|editor, view| {
        let name = |editor: &Editor| editor.workbench().locate("a").unwrap().node.name.clone();
        click(editor, view, "A", Modifiers::NONE);
        for (typed, key, expected) in [("First step", "Enter", "First step"), ("Never", "Escape", "First step")] {
            editor.press("F2");
            assert!(rect(editor, view, &name(editor)).contains(editor.get_by_label("Node name").rect().center()));
            editor.type_text(typed);
            editor.press(key);
            assert_eq!((name(editor).as_str(), editor.has("Node name")), (expected, false));
        }
        editor.press("F2");
        editor.type_text("Last");
        click(editor, view, "C", Modifiers::NONE);
        assert_eq!((name(editor), selection(editor)), ("Last".to_owned(), "c".to_owned()));
    });
}

#[test]
fn the_context_menu_acts_on_the_node_that_was_clicked() {
    in_both_views(|editor, view| {
        find(editor, view, "S").unwrap().click_secondary();
        editor.settle();
        editor.click("Disable or enable");
        assert!(description(editor, view, "B").contains("disabled"));
        assert!(!editor.has("Disable or enable"));
        assert!(description(editor, view, "A").ends_with("has a note"));
    });
}

#[test]
fn a_drag_that_rests_on_a_folded_branch_opens_it() {
    in_both_views(|editor, view| {
        editor.press("[");
        hover_nowhere(
            editor,
            PointerButton::Primary,
            point(editor, view, "A", 0.5),
            point(editor, view, "S", 0.5) + vec2(1.0, 0.0),
        );
        assert!(find(editor, view, "B").is_none());
        editor.run_steps(52);
        assert!(find(editor, view, "B").is_some());
    });
}

/// A guard that chases once it can see, and otherwise patrols.
fn guard_after_one_tick() -> Editor {
    let catalog = r#"{ "format": 1, "nodes": { "Sees": { "kind": "condition" }, "Move": { "kind": "action" } } }"#;
    let tree = r#"{ "format": 1, "root": { "id": "r", "type": "Priority", "name": "R", "children": [
        { "id": "s", "type": "Sequence", "name": "S", "children": [
            { "id": "c", "type": "Sees" }, { "id": "a", "type": "Move", "name": "Chase" } ] },
        { "id": "p", "type": "Move", "name": "Patrol" } ] } }"#;
    let mut editor = Editor::new(&[("top.tree.json", tree), ("game.nodes.json", catalog)]);
    editor.apply(DebuggerCommand::StepTick);
    editor
}

#[test]
fn a_run_shows_in_both_views_and_clicks_steer_it() {
    for (view, verb, ending) in [(View::Outline, "Finish", "succeeded"), (View::Graph, "Fail", "failed")] {
        let editor: &mut Editor = &mut guard_after_one_tick();
        let states = |editor: &Editor| ["Sees", "Chase", "Patrol"].map(|title| description(editor, view, title));
        assert_eq!(states(editor), ["failed", "", "running"]);
        click_button(editor, view, "Sees", "Flip 'Sees'");
        editor.apply(DebuggerCommand::StepTick);
        assert_eq!(states(editor), ["succeeded", "running", "halted"]);
        click_button(editor, view, "Chase", &format!("{verb} 'Chase'"));
        assert_eq!(description(editor, view, "Chase"), ending);
    }
}

#[test]
fn coverage_shades_what_no_scenario_reached() {
    let scenario = r#"{ "format": 1, "tree": "top.tree.json", "max_ticks": 3 }"#;
    let files: [(&str, &str); 3] = [("top.tree.json", TOP), ("sub.tree.json", SUB), ("one.scenario.json", scenario)];
    let mut editor = Editor::new(&files);
    editor.apply(DebuggerCommand::RunScenarios);
    editor.apply(DebuggerCommand::ToggleCoverage);
    while editor.workbench().debugger().analysis().task().is_some() {
        editor.settle();
    }
    for view in [View::Outline, View::Graph] {
        assert_eq!(["A", "B"].map(|title| description(&editor, view, title).contains("no scenario")), [false, true]);
    }
}

#[test]
fn following_a_run_opens_the_embedded_tree_that_it_enters() {
    let tree: String = TOP.replace(r#""type": "Idle""#, r#""type": "Succeed""#);
    let mut editor = Editor::new(&[("top.tree.json", &tree), ("sub.tree.json", &SUB.replace("Fail", "Idle"))]);
    editor.apply(DebuggerCommand::ToggleFollow);
    editor.apply(DebuggerCommand::StepTick);
    assert_eq!([View::Outline, View::Graph].map(|view| description(&editor, view, "X")), ["running", "running"]);
    assert_eq!(selection(&editor), "r");
}

#[test]
fn a_click_in_the_gutter_sets_and_clears_a_breakpoint() {
    in_both_views(|editor, view| {
        click_button(editor, view, "B", "Set a breakpoint on 'B'");
        assert!(editor.workbench().debugger().has_breakpoint("top.tree.json", "b"));
        click_button(editor, view, "B", "Clear the breakpoint on 'B'");
        assert!(!editor.workbench().debugger().has_breakpoint("top.tree.json", "b"));
    });
}

#[test]
fn a_problem_marks_its_node_or_the_folded_branch_that_hides_it() {
    in_both_views(|editor, view| {
        let breakage = Transaction::new("Break").edit_node("top.tree.json", "c", |node| node.type_name = "Nope".into());
        editor.apply(breakage);
        let has_error = |editor: &Editor, title: &str| description(editor, view, title).contains("has an error");
        assert_eq!((has_error(editor, "C"), has_error(editor, "S")), (true, false));
        editor.press("[");
        assert!(has_error(editor, "S"));
    });
}

#[test]
fn a_merge_conflict_marks_its_node() {
    let conflict = r#""conflicts": [{ "about": "field", "node": "b", "field": "name",
        "in_use": "ours", "ours": "B", "theirs": "Bee" }], "root""#;
    let editor = Editor::new(&[("top.tree.json", &TOP.replace("\"root\"", conflict)), ("sub.tree.json", SUB)]);
    for view in [View::Outline, View::Graph] {
        assert_eq!(["B", "C"].map(|title| description(&editor, view, title).contains("merge conflict")), [true, false]);
    }
}

#[test]
fn random_drags_folds_and_zooms_lose_no_node_and_undo_cleanly() {
    let (editor, mut random): (&mut Editor, fastrand::Rng) = (&mut editor(), fastrand::Rng::with_seed(7));
    let count = |editor: &Editor| {
        let trees = editor.workbench().document().sources().trees.values();
        trees.flat_map(|tree| tree.nodes()).filter(|node| !node.name.is_empty()).count()
    };
    let before: usize = count(editor);
    for _ in 0..60 {
        let is_handle = |node: &egui_kittest::Node| {
            let label: String = node.accesskit_node().label().unwrap_or_default();
            node.accesskit_node().role() == Role::TreeItem || label.ends_with(" card") || label.starts_with("Wire to")
        };
        let handles: Vec<Rect> = editor.root().children_recursive().filter(is_handle).map(|node| node.rect()).collect();
        let (from, to): (&Rect, &Rect) = (random.choice(&handles).unwrap(), random.choice(&handles).unwrap());
        drag(editor, from.center(), to.expand(6.0).lerp_inside([random.f32(), random.f32()]));
        editor.press(random.choice(["Period", "]", "[", "L", "Minus", "F", "ArrowRight", "Shift+ArrowDown"]).unwrap());
        assert_eq!(count(editor), before);
    }
    assert!(editor.workbench().can(&Command::Undo));
    while editor.workbench().can(&Command::Undo) {
        editor.workbench_mut().apply(Command::Undo);
    }
    assert!(editor.workbench().document().unsaved_paths().is_empty());
}
