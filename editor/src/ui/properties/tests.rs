//! The property panel, in the whole editor.

use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::json;
use treewright_model::Json;
use treewright_project::fixtures::MAIN;

use crate::command::Command;
use crate::testing::{Editor, editor_on};

fn switch(editor: &mut Editor, field: &str, source: &str) {
    editor.click(&format!("Value, key or formula for {field}"));
    editor.click(source);
}

#[test]
fn the_switch_binds_to_a_new_or_fitting_key_and_one_click_resets() {
    let children = json!([{ "id": "a", "type": "FlyTo", "params": { "speed": 8 } }, { "id": "b", "type": "Wait" }]);
    let mut editor: Editor = editor_on(json!({ "title": { "type": "string" } }), children);
    switch(&mut editor, "Speed", "A key");
    assert_eq!(editor.child_json(0)["params"]["speed"], json!({ "$key": "speed" }));
    assert_eq!(editor.tree_json()["blackboard"]["speed"], json!({ "type": "float", "default": 8 }));
    switch(&mut editor, "Speed", "A value");
    assert_eq!(editor.child_json(0)["params"]["speed"], 8);
    editor.click("Reset Speed");
    assert!(editor.child_json(0)["params"].is_null());
    editor.apply(Command::Select(vec!["b".into()]));
    switch(&mut editor, "Seconds", "A key");
    assert_eq!(editor.child_json(1)["params"]["seconds"], json!({ "$key": "speed" }));
}

#[test]
fn an_output_and_an_event_can_be_named_on_the_spot() {
    let mut editor: Editor = editor_on(json!({}), json!([{ "id": "a", "type": "WaitForEvent" }]));
    let name = |editor: &mut Editor, field: &str, typed: &str| {
        editor.click(field);
        editor.type_text(typed);
        editor.press("Enter");
    };
    name(&mut editor, "Event", "gate opened");
    assert!(editor.workbench().document().catalog().events.contains_key("gate_opened"));
    name(&mut editor, "Event", "hit");
    name(&mut editor, "Payload", "attacker");
    assert_eq!(editor.child_json(0)["params"], json!({ "event": "hit", "payload": { "$key": "attacker" } }));
    assert_eq!(editor.tree_json()["blackboard"]["attacker"]["type"], "entity");
}

#[test]
fn several_nodes_are_edited_at_once() {
    let children = json!([{ "id": "a", "type": "FlyTo", "params": { "speed": 8 } }, { "id": "b", "type": "Travel" }]);
    let mut editor: Editor = editor_on(json!({}), children);
    editor.apply(Command::Select(vec!["a".into(), "b".into()]));
    assert!(editor.has("2 nodes") && !editor.has("Style"), "only what both have is shown");
    editor.fill("Speed", "20");
    editor.click("Disabled");
    assert!(
        (0..2).all(|at| editor.child_json(at)["params"]["speed"] == 20 && editor.child_json(at)["disabled"] == true)
    );
}

#[test]
fn what_is_half_typed_survives_a_save_and_a_change_of_selection() {
    let mut editor: Editor =
        editor_on(json!({}), json!([{ "id": "a", "type": "FlyTo" }, { "id": "b", "type": "FlyTo" }]));
    editor.fill("Name", "Approach");
    editor.press("Ctrl+S");
    assert!(std::fs::read_to_string(editor.folder().join(MAIN)).unwrap().contains("Approach"));
    editor.fill("Speed", "4,");
    editor.apply(Command::Select(vec!["b".into()]));
    assert_eq!((&editor.child_json(0)["params"]["speed"], &editor.child_json(1)["params"]), (&json!(4), &json!(null)));
    editor.apply(Command::Select(Vec::new()));
    editor.fill("Description text", "Act one");
    assert_eq!(editor.tree_json()["description"], "Act one");
}

#[test]
fn an_embedding_lists_its_trees_parameters_and_strays_can_be_removed() {
    let params = json!({ "tree": "helper.tree.json", "keys": { "old": 1 }, "colour": "red" });
    let mut editor: Editor = editor_on(json!({}), json!([{ "id": "a", "type": "EmbeddedTree", "params": params }]));
    editor.fill("Pace", "6");
    editor.click("Remove Old");
    editor.click("Remove Colour");
    assert_eq!(editor.child_json(0)["params"], json!({ "tree": "helper.tree.json", "keys": { "pace": 6 } }));
    editor.click("Inline it");
    assert_eq!(
        (&editor.child_json(0)["type"], &editor.tree_json()["blackboard"]["pace"]["default"]),
        (&json!("FlyTo"), &json!(6))
    );
}

#[test]
fn typing_at_a_drop_down_names_a_new_key_and_hands_the_keyboard_back() {
    let mut editor: Editor =
        editor_on(json!({ "wave_1": { "type": "entity" } }), json!([{ "id": "a", "type": "Scan" }]));
    editor.press("Ctrl+Enter");
    for letter in "wave_2".chars() {
        editor.event(egui::Event::Text(letter.into()));
    }
    editor.press("Enter");
    assert_eq!(editor.child_json(0)["params"]["found"], json!({ "$key": "wave_2" }));
    editor.press("Space");
    assert!(editor.ctx.memory(|memory| memory.has_focus(egui::Id::new("palette search"))));
}

/// The editor on a root's child `parent` with the children `a`, named Patrol, and `b`, named Flee. `a` is selected.
fn editor_under(type_name: &str, params: Json) -> Editor {
    let keys = json!({
        "hp": { "type": "float", "default": 50, "external": true },
        "wave": { "type": "int", "default": 1, "external": true },
        "mood": { "type": "enum", "values": ["calm", "wild"], "default": "calm", "external": true } });
    let children =
        json!([{ "id": "a", "type": "FlyTo", "name": "Patrol" }, { "id": "b", "type": "FlyAway", "name": "Flee" }]);
    let parent = json!({ "id": "parent", "type": type_name, "params": params, "children": children });
    let mut editor = editor_on(keys, json!([parent]));
    editor.apply(Command::Select(vec!["a".into()]));
    editor
}

fn first_child(editor: &Editor) -> Json {
    editor.child_json(0)["children"][0].take()
}

/// The tag on a node's card.
fn role(editor: &Editor, title: &str) -> Option<String> {
    editor.get_by_label(&format!("{title} card")).accesskit_node().value()
}

#[test]
fn a_field_goes_from_a_value_to_a_formula_to_a_key_and_back() {
    let mut editor = editor_under("Sequence", json!({}));
    let speed = |editor: &Editor| first_child(editor)["params"]["speed"].take();
    editor.fill("Speed", "8");
    switch(&mut editor, "Speed", "A formula");
    assert_eq!(speed(&editor), json!({ "$expr": "8" }));
    switch(&mut editor, "Speed", "A value");
    assert_eq!(speed(&editor), 8);
    switch(&mut editor, "Speed", "A formula");
    editor.type_text("2 + wa");
    editor.press("Tab");
    assert_eq!(speed(&editor), json!({ "$expr": "2 + wave" }));
    editor.press("Ctrl+A");
    editor.press("Backspace");
    assert_eq!(speed(&editor), json!({ "$expr": "" }), "an emptied formula stays one");
    switch(&mut editor, "Speed", "A key");
    editor.click("wave");
    assert_eq!(speed(&editor), json!({ "$key": "wave" }));
    switch(&mut editor, "Speed", "A formula");
    assert_eq!(speed(&editor), json!({ "$expr": "wave" }));
}

#[test]
fn a_weight_and_an_embedded_trees_key_take_formulas_and_a_literal_has_no_switch() {
    let mut editor = editor_under("RandomSelector", json!({}));
    switch(&mut editor, "Weight", "A formula");
    editor.type_text("hp / 2");
    assert_eq!(first_child(&editor)["weight"], json!({ "$expr": "hp / 2" }));
    assert_eq!(role(&editor, "Patrol").as_deref(), Some("×(hp / 2)"));

    let embedding = json!({ "id": "a", "type": "EmbeddedTree", "params": { "tree": "helper.tree.json" } });
    let mut editor = editor_on(json!({}), json!([embedding, { "id": "end", "type": "End" }]));
    switch(&mut editor, "Pace", "A formula");
    editor.type_text("1 + 2");
    assert_eq!(editor.child_json(0)["params"]["keys"], json!({ "pace": { "$expr": "1 + 2" } }));
    editor.apply(Command::Select(vec!["end".into()]));
    assert!(editor.has("Outcome"));
    assert!(editor.query_by_label_contains("formula for").is_none());
    assert!(editor.query_by_label_contains("keys in braces").is_none());
}

#[test]
fn a_case_has_the_type_of_the_switchs_value() {
    let mut editor = editor_under("Switch", json!({ "value": "mood" }));
    editor.click("Case");
    editor.click("Wild");
    assert_eq!(first_child(&editor)["as_child"], json!({ "case": "wild" }));
    assert_eq!(role(&editor, "Patrol").as_deref(), Some("Case wild"));
    assert_eq!(role(&editor, "Flee").as_deref(), Some("Otherwise"));
    editor.click("Reset Case");
    assert!(first_child(&editor)["as_child"].is_null());

    let mut editor = editor_under("Switch", json!({ "value": "wave + 1" }));
    editor.fill("Case", "2.5");
    assert!(editor.has("Type a whole number."));
    assert_eq!(first_child(&editor)["as_child"], json!({ "case": 2 }));
}

#[test]
fn a_score_is_asked_for_and_its_problems_show_at_its_field() {
    let mut editor = editor_under("Utility", json!({}));
    assert!(editor.has("This is required."));
    editor.press("Ctrl+Enter");
    editor.type_text("100 - hp");
    assert_eq!(first_child(&editor)["as_child"], json!({ "score": "100 - hp" }));
    assert_eq!(role(&editor, "Patrol").as_deref(), Some("Score 100 - hp"));
    assert!(!editor.has("This is required."));
    editor.type_text(" > 1");
    assert!(editor.has("This must be a number, but it is true or false"));
}

#[test]
fn transitions_are_added_changed_reordered_and_removed_as_sentences() {
    let mut editor = editor_under("StateMachine", json!({}));
    let transitions = |editor: &Editor| first_child(editor)["as_child"]["transitions"].take();
    assert_eq!(role(&editor, "Patrol").as_deref(), Some("Start"));
    editor.click("Add to Transitions");
    editor.type_text("hp < 20");
    assert!(editor.has("When hp < 20, go to Flee"));
    editor.click("Add to Transitions");
    editor.click("Transition 2 when");
    editor.click("The state fails");
    editor.click("Transition 2 state");
    editor.click("Patrol");
    assert!(editor.has("When it fails, go to Patrol"));
    editor.click("Move Transition 2");
    editor.click("Move up");
    assert_eq!(transitions(&editor), json!([{ "to": "a", "on": "failure" }, { "to": "b", "if": "hp < 20" }]));
    editor.click("When it fails, go to Patrol");
    editor.click("Transition 1 when");
    editor.click("An event arrives");
    editor.click("Transition 1 event");
    editor.type_text("spotted");
    editor.press("Enter");
    editor.fill("Transition 1 if", "wave > 2");
    assert!(editor.has("On spotted, if wave > 2, go to Patrol"));
    assert!(editor.workbench().document().catalog().events.contains_key("spotted"));
    editor.click("Remove Transition 2");
    assert_eq!(transitions(&editor), json!([{ "to": "a", "event": "spotted", "if": "wave > 2" }]));
    editor.click("Remove Transition 1");
    assert!(first_child(&editor)["as_child"].is_null());
    editor.press("Ctrl+Z");
    assert!(editor.has("On spotted, if wave > 2, go to Patrol"), "each removal is a step of its own");
}

#[test]
fn a_machines_own_transitions_can_be_mended() {
    let mut editor = editor_under("StateMachine", json!({ "transitions": [{ "to": "gone", "event": "alarm" }, 7] }));
    editor.apply(Command::Select(vec!["parent".into()]));
    assert!(editor.has("This transition cannot be read. Remove it, and add it again."));
    editor.click("Remove Any-state transition 2");
    assert!(editor.has("On alarm, go to a missing state"));
    editor.press("Ctrl+Enter");
    editor.type_text("flee");
    editor.press("Enter");
    assert_eq!(editor.child_json(0)["params"], json!({ "transitions": [{ "to": "b", "event": "alarm" }] }));
}

#[test]
fn tags_are_offered_from_those_in_use() {
    let once = json!({ "id": "once", "type": "Once", "children": [{ "id": "beep", "type": "Beep" }] });
    let mut editor = editor_on(json!({}), json!([once, { "id": "reset", "type": "Reset" }]));
    editor.click("Tag");
    editor.type_text("first visit");
    editor.press("Enter");
    editor.apply(Command::Select(vec!["reset".into()]));
    editor.click("Tag");
    editor.click("first_visit");
    assert_eq!(editor.child_json(0)["params"], json!({ "tag": "first_visit" }));
    assert_eq!(editor.child_json(1)["params"], json!({ "tag": "first_visit" }));
}

#[test]
fn set_takes_a_formula_for_a_vector_and_a_filled_in_text() {
    let keys = json!({ "home": { "type": "vec2" }, "title": { "type": "string" } });
    let set = |key: &str, value: Json| json!({ "id": key, "type": "Set", "params": { "key": key, "value": value } });
    let mut editor = editor_on(keys, json!([set("home", json!([1, 2])), set("title", json!("'At '"))]));
    switch(&mut editor, "Value", "A formula");
    assert_eq!(editor.child_json(0)["params"]["value"], "vec2(1, 2)");
    switch(&mut editor, "Value", "A value");
    assert_eq!(editor.child_json(0)["params"]["value"], json!([1, 2]));
    editor.apply(Command::Select(vec!["title".into()]));
    switch(&mut editor, "Value", "A value");
    assert_eq!(editor.child_json(1)["params"]["value"], json!({ "$text": "At " }));
    assert_eq!(editor.workbench().problems(MAIN).iter().find(|problem| problem.is_error()), None);
    switch(&mut editor, "Value", "A formula");
    assert_eq!(editor.child_json(1)["params"]["value"], "'At '");
}

#[test]
fn an_allowed_warning_can_be_turned_back_on() {
    let mut editor = editor_on(json!({}), json!([{ "id": "a", "type": "Beep", "allow": ["one", "two"] }]));
    editor.click("Warn of one again");
    assert_eq!(editor.child_json(0)["allow"], json!(["two"]));
}

#[test]
fn a_key_can_choose_the_tree_and_its_candidates_open() {
    let embedding = json!({ "id": "a", "type": "EmbeddedTree", "params": { "tree": "helper.tree.json" } });
    let mut editor: Editor = editor_on(json!({}), json!([embedding]));
    switch(&mut editor, "Tree", "A key");
    assert_eq!(editor.child_json(0)["params"]["tree"], json!({ "$key": "tree" }));
    let listed = json!({ "type": "tree", "values": ["helper.tree.json"], "default": "helper.tree.json" });
    assert_eq!(editor.tree_json()["blackboard"]["tree"], listed);
    editor.click("Add a tree to the key tree");
    editor.press("Enter");
    assert_eq!(editor.tree_json()["blackboard"]["tree"]["values"], json!(["helper.tree.json", MAIN]));
    editor.click("Remove main from the key tree");
    assert_eq!(editor.tree_json()["blackboard"]["tree"], listed);

    editor.apply(Command::Select(vec!["a:helper".into()]));
    assert!(editor.has("It runs when the key 'tree' names this tree."));
    editor.click("Open the tree");
    assert_eq!(editor.workbench().active_path(), Some("helper.tree.json"));
}

#[test]
fn each_transitions_problem_shows_on_its_own_row() {
    let transitions = json!([
        { "to": "a", "if": "hq < 20" }, { "to": "b", "event": "siren" }, { "to": "b", "if": "wave >" },
        { "to": "a", "on": "failure" }]);
    let mut editor = editor_under("StateMachine", json!({ "transitions": transitions }));
    editor.apply(Command::Select(vec!["parent".into()]));
    let top = |label: &str| editor.get_by_label(label).rect().top();
    let rows = [1, 2, 3, 4].map(|number| top(&format!("Move Any-state transition {number}")));
    let problems = editor
        .workbench()
        .problems(MAIN)
        .iter()
        .filter(|problem| problem.place.node().is_some_and(|id| id == "parent"));
    let row_of = |problem: &treewright_model::Diagnostic| {
        let shown = editor.query_all_by_label_contains(&problem.message[1..]).map(|node| node.rect());
        let notice = shown.max_by(|a, b| a.left().total_cmp(&b.left())).unwrap();
        rows.iter().filter(|row| **row < notice.top()).count()
    };
    let mut shown: Vec<usize> = problems.map(row_of).collect();
    shown.sort_unstable();
    assert_eq!(shown, [1, 2, 3]);
}

#[test]
fn a_new_key_keeps_the_name_of_its_type() {
    let catalog = json!({ "format": 1, "types": { "Mood": { "type": "enum", "values": ["calm", "wild"] } },
        "events": { "felt": { "payload": "Mood" } },
        "nodes": { "Feel": { "kind": "command", "params": { "mood": "Mood" } } } });
    for (node, field, key) in [
        (json!({ "id": "a", "type": "Feel" }), "Value, key or formula for Mood", "mood"),
        (json!({ "id": "a", "type": "WaitForEvent", "params": { "event": "felt" } }), "Payload", "payload"),
    ] {
        let tree = json!({ "format": 1, "root": node });
        let mut editor = Editor::new(&[(MAIN, &tree.to_string()), ("game.nodes.json", &catalog.to_string())]);
        editor.apply(Command::Select(vec!["a".into()]));
        editor.click(field);
        if key == "mood" {
            editor.click("A key")
        } else {
            editor.press("Enter")
        }
        assert_eq!(editor.tree_json()["blackboard"], json!({ key: { "type": "Mood" } }));
    }
}

#[test]
fn a_field_of_any_type_takes_filled_in_text() {
    let keys = json!({ "left": { "type": "int", "default": 3 }, "note": { "type": "any" } });
    let emit = json!({ "id": "a", "type": "Emit", "params": { "event": "alarm" } });
    let set = json!({ "id": "b", "type": "Set", "params": { "key": "note", "value": "1" } });
    let mut editor = editor_on(keys, json!([emit, set]));
    for (typed, stored) in
        [("12", json!(12)), ("{\"a\": 1}", json!({ "a": 1 })), ("{left} s", json!({ "$text": "{left} s" }))]
    {
        editor.fill("Payload", typed);
        assert_eq!(editor.child_json(0)["params"]["payload"], stored);
    }
    editor.apply(Command::Select(vec!["b".into()]));
    switch(&mut editor, "Value", "A value");
    editor.fill("Value", "{left} s");
    assert_eq!(editor.child_json(1)["params"]["value"], json!({ "$text": "{left} s" }));
}

#[test]
fn set_picks_a_choice_or_a_tree_from_a_list() {
    for (key, entry, stored) in [
        (json!({ "type": "enum", "values": ["calm", "wild"] }), "Wild", "'wild'"),
        (json!({ "type": "tree", "values": ["helper.tree.json"] }), "helper", "'helper.tree.json'"),
    ] {
        let set = json!({ "id": "a", "type": "Set", "params": { "key": "orders" } });
        let mut editor = editor_on(json!({ "orders": key }), json!([set]));
        let value = |editor: &Editor| editor.child_json(0)["params"]["value"].take();
        editor.click("Value");
        editor.click(entry);
        assert_eq!(value(&editor), stored);
        switch(&mut editor, "Value", "A formula");
        assert_eq!(value(&editor), json!({ "$expr": stored }));
        assert_eq!(editor.workbench().problems(MAIN).iter().find(|problem| problem.is_error()), None);
        editor.press("Escape");
        switch(&mut editor, "Value", "A value");
        assert_eq!(value(&editor), stored);
    }
}

#[test]
fn a_key_that_lists_no_trees_asks_for_some() {
    let mut editor = editor_on(json!({}), json!([{ "id": "a", "type": "EmbeddedTree" }]));
    switch(&mut editor, "Tree", "A key");
    assert!(editor.has("Add the trees that this key chooses between."));
    assert!(!editor.has("Edit it"));
}
