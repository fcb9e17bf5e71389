//! Changes to a tree's shape.

use treewright_model::{Json, MAX_LEVELS};

use super::*;
use crate::command::NodeCommand::{self, *};
use crate::workbench::{Request, Target};

const ORIGINAL: &str = "Sequence(a Inverter(b) Selector(c d) patrol)";

fn add(type_name: &str, target: Option<Target>) -> NodeCommand {
    Add { node: Node::new("", type_name).into(), target }
}

fn move_to(nodes: &str, target: Target) -> NodeCommand {
    Move { nodes: names(nodes), target }
}

#[test]
fn each_edit_gives_the_expected_tree_in_one_undo_step() {
    let (_folder, mut workbench) = project();
    for (selection, command, expected) in [
        ("a", add("Idle", None), "Sequence(a Idle Inverter(b) Selector(c d) patrol)"),
        ("any", add("Idle", None), "Sequence(a Inverter(b) Selector(c d Idle) patrol)"),
        ("b", add("Idle", None), "Sequence(a Inverter(b) Idle Selector(c d) patrol)"),
        ("", add("Idle", Some(Target::Before("c".into()))), "Sequence(a Inverter(b) Selector(Idle c d) patrol)"),
        ("any c a", Delete, "Sequence(Inverter(b) patrol)"),
        ("root", Delete, ""),
        ("d c", Duplicate, "Sequence(a Inverter(b) Selector(c d c d) patrol)"),
        ("", move_to("a", Target::After("any".into())), "Sequence(Inverter(b) Selector(c d) a patrol)"),
        ("", move_to("patrol a", Target::Before("d".into())), "Sequence(Inverter(b) Selector(c a patrol d))"),
        ("", move_to("a any", Target::Before("any".into())), "Sequence(Inverter(b) a Selector(c d) patrol)"),
        ("d", MoveEarlier, "Sequence(a Inverter(b) Selector(d c) patrol)"),
        ("d", MoveLater, "Sequence(a Inverter(b) Selector(c) d patrol)"),
        ("patrol", Indent, "Sequence(a Inverter(b) Selector(c d patrol))"),
        ("c", Outdent, "Sequence(a Inverter(b) Selector(d) c patrol)"),
        ("any c", ToggleDisabled, "Sequence(a Inverter(b) -Selector(-c d) patrol)"),
        ("any a", Wrap("Parallel".into()), "Sequence(Parallel(a Selector(c d)) Inverter(b) patrol)"),
        ("a d", Wrap("Once".into()), "Sequence(Once(a) Inverter(b) Selector(c Once(d)) patrol)"),
        ("root", Wrap("Repeat".into()), "Repeat(Sequence(a Inverter(b) Selector(c d) patrol))"),
        ("not any", Unwrap, "Sequence(a b c d patrol)"),
        ("any", ChangeType("Priority".into()), "Sequence(a Inverter(b) Priority(c d) patrol)"),
    ] {
        with(&mut workbench, selection, command.clone()).unwrap();
        assert_eq!(shape(&workbench, MAIN), expected, "{command:?}");
        workbench.apply(Command::Undo);
        assert_eq!(shape(&workbench, MAIN), ORIGINAL);
        assert!(!workbench.can(&Command::Undo) && !workbench.document().is_unsaved(MAIN));
    }
}

#[test]
fn an_illegal_edit_says_why_and_changes_nothing() {
    let (_folder, mut workbench) = project();
    for (selection, command, cause) in [
        ("", move_to("any", Target::After("c".into())), "cannot go inside itself"),
        ("", move_to("patrol", Target::Into("patrol/top".into())), "cannot go inside itself"),
        ("", move_to("d", Target::Into("a".into())), "'a' cannot have children"),
        ("", move_to("d", Target::After("b".into())), "takes only one child"),
        ("", move_to("d", Target::Into("patrol".into())), "runs another tree"),
        ("", move_to("d", Target::After("root".into())), "only one root"),
        ("a c", Wrap("Sequence".into()), "same parent"),
        ("a", Wrap("Wait".into()), "cannot have children"),
        ("root", Unwrap, "only one root"),
        ("any", ChangeType("Inverter".into()), "more children than"),
        ("a", MoveEarlier, "already first"),
        ("a", PasteText("a shopping list".into()), "holds no nodes"),
    ] {
        let refusal: String = with(&mut workbench, selection, command).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
        assert!(!workbench.can(&Command::Undo));
    }
}

#[test]
fn a_tree_cannot_be_made_too_deep_to_load() {
    let (_folder, mut workbench) = project();
    let refusal = std::iter::repeat_with(|| with(&mut workbench, "b", Wrap("Once".into()))).find_map(Result::err);
    assert!(refusal.unwrap().contains(&MAX_LEVELS.to_string()));
    assert_eq!(workbench.document().index(MAIN).unwrap().ancestors("b").count() + 1, MAX_LEVELS);
    assert!(!read_tree(MAIN, write_tree(workbench.active_tree().unwrap()).as_bytes()).has_errors());
}

#[test]
fn a_second_node_beside_a_leaf_root_gets_a_sequence() {
    let (_folder, mut workbench) = project();
    with(&mut workbench, "root", Delete).unwrap();
    workbench.apply(add("Idle", None));
    workbench.apply(add("Fail", None));
    assert_eq!(shape(&workbench, MAIN), "Sequence(Idle Fail)");
}

#[test]
fn deleting_selects_a_neighbour_and_undo_selects_what_came_back() {
    let (_folder, mut workbench) = project();
    for (deleted, heir) in [("c", "d"), ("d", "c"), ("b", "not"), ("patrol/x", "patrol/a")] {
        with(&mut workbench, deleted, Delete).unwrap();
        assert_eq!(workbench.selection(), [heir]);
        workbench.apply(Command::Undo);
        assert_eq!((workbench.active_path(), workbench.selection()), (Some(MAIN), &names(deleted)[..]));
    }
}

#[test]
fn changing_type_keeps_the_parameters_that_fit() {
    let (_folder, mut workbench) = project();
    with(&mut workbench, "c", ChangeType("WaitUntil".into())).unwrap();
    assert_eq!(workbench.locate("c").unwrap().node.params.get("condition"), Some(&Json::from("ammo > 0")));
    with(&mut workbench, "c", ChangeType("Wait".into())).unwrap();
    assert!(workbench.locate("c").unwrap().node.params.is_empty());
}

#[test]
fn a_move_into_an_embedding_edits_its_file_and_brings_the_keys() {
    let (_folder, mut workbench) = project();
    workbench.try_apply(move_to("a", Target::After("patrol/x".into()))).unwrap();
    assert_eq!(shape(&workbench, MAIN), "Sequence(Inverter(b) Selector(c d) patrol)");
    assert_eq!(shape(&workbench, PATROL), "Sequence(x a y)");
    assert_eq!(workbench.locate(workbench.primary().unwrap()).unwrap().node.name, "a");
    assert_eq!(workbench.locate("patrol/a").unwrap().node.name, "y");
    assert!(workbench.document().tree(PATROL).unwrap().blackboard.contains_key("pause"));
    workbench.apply(Command::Undo);
    assert!(workbench.document().unsaved_paths().is_empty());
}

#[test]
fn pasting_in_another_window_makes_fresh_ids_and_brings_only_the_keys_in_use() {
    let ((_first, mut source), (_second, mut other)) = (project(), project());
    with(&mut source, "any", Cut).unwrap();
    let copied = |request: Request| if let Request::Copy(text) = request { Some(text) } else { None };
    let text: String = source.take_requests().into_iter().find_map(copied).unwrap();
    other.apply(Command::OpenFile(PATROL.into()));
    with(&mut other, "x", PasteText(text)).unwrap();
    assert_eq!(shape(&other, PATROL), "Sequence(x Selector(c d) y)");
    assert!(other.locate("any").is_none() && other.locate("c").is_none());
    assert_eq!(other.active_tree().unwrap().blackboard.keys().collect::<Vec<&Name>>(), ["ammo"]);
}

#[test]
fn pasting_on_the_copied_branch_puts_the_copy_beside_it() {
    let (_folder, mut workbench) = project();
    with(&mut workbench, "any", Copy).unwrap();
    workbench.apply(Paste);
    assert_eq!(shape(&workbench, MAIN), "Sequence(a Inverter(b) Selector(c d) Selector(c d) patrol)");
}

#[test]
fn a_state_that_is_pasted_on_another_becomes_a_state() {
    let (_folder, mut workbench) = crate::testing::workbench_on(serde_json::json!({
        "root": { "id": "root", "type": "StateMachine", "children": [
            { "id": "cell", "type": "Idle", "as_child": { "transitions": [{ "to": "yard", "on": "success" }] } },
            { "id": "yard", "type": "Sequence", "children": [{ "id": "step", "type": "Beep" }] }] } }));
    for copied in ["cell", "step"] {
        with(&mut workbench, copied, Copy).unwrap();
        with(&mut workbench, "yard", Paste).unwrap();
    }
    let states = &workbench.locate("root").unwrap().node.children;
    assert_eq!(states.iter().map(|state| state.children.len()).collect::<Vec<_>>(), [0, 2, 0]);
    assert_eq!(states[2].as_child, states[0].as_child);
}

#[test]
fn an_embedded_tree_opens_with_a_way_back() {
    let (_folder, mut workbench) = project();
    with(&mut workbench, "patrol", Command::OpenEmbedded(None)).unwrap();
    assert_eq!((workbench.active_path(), workbench.selection()), (Some(PATROL), &names("top")[..]));
    workbench.apply(Command::Back);
    assert_eq!((workbench.active_path(), workbench.selection()), (Some(MAIN), &names("patrol")[..]));
}

#[test]
fn cutting_and_pasting_into_an_embedding_aliases_the_keys() {
    let (_folder, mut workbench) = project();
    with(&mut workbench, "a", Cut).unwrap();
    with(&mut workbench, "patrol/x", Paste).unwrap();
    let keys = workbench.locate("patrol").unwrap().node.params.get("keys");
    assert_eq!(keys, Some(&serde_json::json!({ "pause": { "$key": "pause" } })));
}
