//! The value editors, driven through the property panel.

use egui::{Pos2, vec2};
use egui_kittest::kittest::Queryable;
use serde_json::json;
use treewright_model::expr::FUNCTIONS;
use treewright_model::{Json, Type};
use treewright_project::fixtures::{MAIN, file_text};

use crate::command::Command;
use crate::testing::{Editor, editor_on};

fn drag(editor: &mut Editor, label: &str, by: egui::Vec2) {
    let from: Pos2 = editor.get_all_by_label(label).last().unwrap().rect().center();
    crate::ui::nodes::tests::drag(editor, from, from + by);
}

#[test]
fn a_number_takes_a_decimal_comma_and_a_drag_and_each_is_one_undo_step() {
    let mut editor: Editor = editor_on(json!({}), json!([{ "id": "a", "type": "FlyTo" }]));
    editor.fill("Speed", "12,5");
    editor.press("Enter");
    assert_eq!(editor.child_json(0)["params"]["speed"], 12.5);
    drag(&mut editor, "Speed", vec2(-40.0, 0.0));
    assert_eq!(editor.child_json(0)["params"]["speed"], 10.5);
    editor.press("Ctrl+Z");
    assert_eq!(editor.child_json(0)["params"]["speed"], 12.5);
    editor.press("Ctrl+Z");
    assert!(editor.workbench().document().unsaved_paths().is_empty());
    editor.fill("Speed", "75");
    assert!(editor.has("At most 50 m/s"));
    assert_eq!(editor.child_json(0)["params"]["speed"], 50);
    editor.fill("To y", "-2");
    assert_eq!(editor.child_json(0)["params"]["to"], json!([0, -2]));
}

#[test]
fn a_list_of_records_is_filled_reordered_and_given_a_picture() {
    let mut editor: Editor = editor_on(json!({}), json!([{ "id": "a", "type": "Alert" }]));
    image::RgbaImage::new(4, 4).save(editor.folder().join("pilot.png")).unwrap();
    for text in ["First", "Second"] {
        editor.click("Add to Lines");
        editor.type_text(text);
    }
    editor.click("Choose Lines 2 portrait");
    editor.click("pilot.png");
    drag(&mut editor, "Move Lines 2", vec2(0.0, -140.0));
    assert_eq!(
        editor.child_json(0)["params"]["lines"],
        json!([{ "text": "Second", "portrait": "pilot.png" }, { "text": "First" }])
    );
    let shows_preview = |_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        editor.step();
        editor.has("Preview of pilot.png")
    };
    assert!((0..500).any(shows_preview));
    editor.click("Remove Lines 1");
    editor.click("Corner");
    editor.click("Top right");
    assert_eq!(editor.child_json(0)["params"], json!({ "corner": "top_right", "lines": [{ "text": "First" }] }));
}

#[test]
fn an_expression_completes_keys_and_shows_its_error_while_it_is_typed() {
    let keys = json!({ "health": { "type": "float", "default": 1 }, "heat": { "type": "float", "default": 1 } });
    let mut editor: Editor = editor_on(keys, json!([{ "id": "a", "type": "Check" }]));
    editor.fill("Condition", "1 + hea");
    editor.press("ArrowDown");
    editor.press("Tab");
    assert_eq!(editor.child_json(0)["params"]["condition"], "1 + heat");
    assert!(editor.has("This must be true or false, but it is a number"));
    editor.type_text(" > 2");
    editor.press("Enter");
    assert_eq!(editor.child_json(0)["params"]["condition"], "1 + heat > 2");
    assert!(editor.query_by_label_contains("This must be").is_none());
    assert!(!editor.ctx.text_edit_focused());
    editor.fill("Condition", "\"hea");
    editor.press("Enter");
    assert_eq!(editor.child_json(0)["params"]["condition"], "\"hea", "nothing is completed inside a text");
}

#[test]
fn an_expression_completes_an_enums_values_with_their_quotes() {
    let keys = json!({ "mood": { "type": "enum", "values": ["calm", "cross"], "default": "calm" } });
    let mut editor: Editor = editor_on(keys, json!([{ "id": "a", "type": "Check" }]));
    for typed in ["mood == cr", "mood == 'cr"] {
        editor.fill("Condition", typed);
        editor.click("cross for mood");
        assert_eq!(editor.child_json(0)["params"]["condition"], "mood == 'cross'");
    }
}

/// The editor on a random selector of nodes that have a parameter of every type, each node with one of `values` in all.
fn editor_with_every_type(values: &[Json]) -> Editor {
    let spec =
        |word: &str| if word == "enum" { json!({ "type": word, "values": ["a"] }) } else { json!({ "type": word }) };
    let params: Json = Type::WORDS.iter().map(|word| (format!("my_{word}"), spec(word))).collect();
    let node = |(at, value): (usize, &Json)| {
        let given: Json = Type::WORDS.iter().map(|word| (format!("my_{word}"), value.clone())).collect();
        json!({ "id": format!("n{at}"), "type": "Everything", "params": given })
    };
    let children: Json = values.iter().enumerate().map(node).collect();
    let tree: String = file_text(json!({ "root": { "id": "root", "type": "RandomSelector", "children": children } }));
    let catalog: String = file_text(json!({ "nodes": { "Everything": { "kind": "action", "params": params } } }));
    Editor::new(&[(MAIN, &tree), ("game.nodes.json", &catalog)])
}

#[test]
fn colours_switches_entities_trees_weights_and_untyped_values_are_edited() {
    let mut editor: Editor = editor_with_every_type(&[Json::Null]);
    editor.apply(Command::Select(vec!["n0".into()]));
    editor.click("My bool");
    for (label, typed) in [("My color", "ff8800"), ("My any", "2,5"), ("My record", "{\"a\": 1}"), ("Weight", "3")] {
        editor.fill(label, typed);
    }
    for (label, typed) in [("My entity", "7"), ("My tree", "main")] {
        editor.click(label);
        editor.type_text(typed);
        editor.press("Enter");
    }
    let given: Json = editor.child_json(0)["params"].take();
    let read: [&Json; 6] =
        ["bool", "color", "any", "record", "entity", "tree"].map(|word| &given[format!("my_{word}")]);
    assert_eq!(json!(read), json!([true, "#ff8800", 2.5, { "a": 1 }, 7, MAIN]));
    assert_eq!(editor.child_json(0)["weight"], 3);
}

#[test]
fn showing_a_value_of_the_wrong_type_changes_nothing() {
    let values =
        [json!(-1e300), json!("é\n"), json!([[], "x"]), json!({ "a": null }), json!({ "$key": "" }), json!(true)];
    let mut editor: Editor = editor_with_every_type(&values);
    for at in 0..values.len() {
        editor.apply(Command::Select(vec![format!("n{at}").into()]));
        assert!(editor.has("Everything"));
    }
    assert!(editor.workbench().document().unsaved_paths().is_empty());
}

#[test]
fn an_expression_completes_functions_with_their_help_and_fields() {
    let keys = json!({ "home": { "type": "vec2", "default": [0, 0] } });
    let mut editor = editor_on(keys, json!([{ "id": "a", "type": "Check" }]));
    let distance = FUNCTIONS.iter().find(|function| function.name == "distance").unwrap();
    editor.fill("Condition", "dista");
    assert!(editor.query_by_label_contains(&format!("distance({})", distance.arguments)).is_some());
    assert!(editor.has(distance.help));
    editor.press("Enter");
    assert_eq!(editor.child_json(0)["params"]["condition"], "distance(");
    editor.fill("Condition", "home.");
    editor.press("ArrowDown");
    editor.press("Tab");
    editor.type_text(" > ");
    editor.press("ArrowDown");
    assert!(editor.query_by_label_contains("distance(").is_some(), "the down arrow lists all there is");
    assert_eq!(editor.child_json(0)["params"]["condition"], "home.y > ");
}

#[test]
fn a_text_in_a_list_of_records_completes_keys_in_braces_and_is_then_filled_in() {
    let keys = json!({ "left": { "type": "int", "default": 42 } });
    let mut editor = editor_on(keys, json!([{ "id": "a", "type": "Alert" }]));
    let text = |editor: &Editor| editor.child_json(0)["params"]["lines"][0]["text"].take();
    editor.click("Add to Lines");
    editor.type_text("Nur {le");
    assert_eq!(text(&editor), "Nur {le");
    editor.press("Tab");
    editor.type_text(" s");
    assert_eq!(text(&editor), json!({ "$text": "Nur {left} s" }));
    assert_eq!(editor.workbench().problems(MAIN).iter().find(|problem| problem.is_error()), None);
    editor.click("Do not fill in keys in braces in Lines 1 text");
    assert_eq!(text(&editor), "Nur {left} s");
    editor.click("Lines 1 text");
    editor.press("End");
    editor.type_text("!");
    assert_eq!(text(&editor), "Nur {left} s!", "braces that were left plain stay so");
    editor.fill("Lines 1 text", "{other} {{le");
    editor.press("Tab");
    assert_eq!(text(&editor), "{other} {{le");
    editor.fill("Lines 1 text", "{left:1}");
    assert_eq!(text(&editor), json!({ "$text": "{left:1}" }));
}

#[test]
fn editing_a_filled_in_text_keeps_its_id() {
    let message = json!({ "$text": "Hello", "id": "greeting" });
    let mut editor = editor_on(json!({}), json!([{ "id": "a", "type": "Log", "params": { "message": message } }]));
    editor.fill("Message", "Hi");
    assert_eq!(editor.child_json(0)["params"]["message"], json!({ "$text": "Hi", "id": "greeting" }));
}
