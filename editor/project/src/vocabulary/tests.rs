//! Renaming and deleting a project's words, across trees, catalogs and scenarios.

use serde_json::json;
use treewright_model::check::check_tree;
use treewright_model::format::{read_catalog, read_tree};
use treewright_model::{EventSpec, Json, NamedType, ParamSpec, Type};

use super::*;
use crate::document::{Content, Document, WorkingCopy};
use crate::fixtures::{MAIN, file_text, refactor};
use crate::scenario::read_scenario;
use crate::search::{Symbol, find_references};
use crate::storage::text_of;

const GAME: &str = "game.nodes.json";

fn project(files: Json) -> Document {
    let read = |(path, fields): (&String, &Json)| {
        let text = file_text(fields.clone());
        let content: Content = match path.split('.').nth(1) {
            Some("tree") => read_tree(path, text.as_bytes()).into_result().unwrap().into(),
            Some("nodes") => read_catalog(path, text.as_bytes()).into_result().unwrap().into(),
            _ => read_scenario(path, text.as_bytes()).into_result().unwrap().into(),
        };
        (path.clone(), content)
    };
    Document::new(files.as_object().unwrap().iter().map(read), 0)
}

/// Uses the value `@`, the event `%` and the type `&` in every form, beside things that only look like them.
fn story(value: &str, event: &str, type_name: &str) -> Document {
    let check = |id: &str, text: &str| json!({ "id": id, "type": "Check", "params": { "condition": text } });
    let set =
        |id: &str, key: &str, value: Json| json!({ "id": id, "type": "Set", "params": { "key": key, "value": value } });
    let catalog = json!({
        "types": { "&": { "type": "enum", "values": ["calm", "@"] },
                   "Crew": { "type": "record", "fields": { "mood": { "type": "&", "default": "@" }, "name": "string" } } },
        "events": { "%": { "payload": "&" } },
        "nodes": { "Feel": { "kind": "action", "placeholder": true, "stub": { "result": "success", "set": { "felt": "@" } },
            "params": { "mood": { "type": "&", "default": "@" }, "felt": { "type": "&", "output": true },
                        "crew": { "type": "list", "item": "Crew", "optional": true } } } } });
    let steps = json!([
        { "id": "feel", "type": "Feel", "params": { "mood": "@", "crew": [{ "mood": "@", "name": "wild" }] } },
        { "id": "formula", "type": "Feel", "params": { "mood": { "$expr": "if(land == 'wild', '@', mood)" } } },
        check("compare", "mood == '@' or not ('@' != boss.mood) and land != 'wild'"),
        check("member", "mood in ['calm', '@'] && '@' in moods && moods[0] == '@' && !(pick_me == '@')"),
        check("vague", "text(mood) == 'wild'"),
        set("store", "mood", json!("pick(['calm', '@'])")),
        set("grow", "moods", json!("append(without(moods, '@'), '@') + ['@']")),
        set("list", "moods", json!(["@"])),
        set("link", "pick_me", json!("mood")),
        { "id": "switch", "type": "Switch", "params": { "value": "boss.mood" }, "children": [
            { "id": "case", "type": "Idle", "as_child": { "case": "@" } }] },
        { "id": "other", "type": "Switch", "params": { "value": "land" }, "children": [
            { "id": "field", "type": "Idle", "as_child": { "case": "wild" } }] },
        { "id": "machine", "type": "StateMachine", "params": { "transitions": [{ "to": "state", "event": "%" }] }, "children": [
            { "id": "state", "type": "Emit", "params": { "event": "%", "payload": "@" },
              "as_child": { "transitions": [{ "to": "state", "event": "%", "if": "mood == '@'" }] } }] },
        { "id": "embed", "type": "EmbeddedTree", "params": { "tree": "inner.tree.json", "keys": { "given": { "$key": "mood" }, "fixed": "@" } } }]);
    let copy = json!({ "type": "enum", "values": ["calm", "@"] });
    let main = json!({ "root": { "id": "root", "type": "Sequence", "children": steps }, "blackboard": {
        "mood": { "type": "&", "default": "@" }, "moods": { "type": "list", "item": "&", "default": ["@"] }, "boss": "Crew",
        "pick_me": copy, "land": { "type": "enum", "values": ["tame", "wild"], "default": "wild" } } });
    let inner = json!({ "root": check("inside", "given == '@' and fixed == '@' and team == given"), "blackboard": {
        "given": { "type": "enum", "values": ["calm", "@"], "scope": "parameter" }, "fixed": { "type": "&", "scope": "parameter" },
        "team": { "type": "enum", "values": ["@"], "scope": "shared" } } });
    let far = json!({ "root": check("far", "team == '@'"), "blackboard": { "team": { "type": "enum", "values": ["@"], "scope": "shared" } } });
    let stub = json!({ "result": "success", "set": { "felt": "@" } });
    let scenario = json!({ "tree": MAIN, "blackboard": { "mood": "@", "land": "wild", "team": "@" }, "stubs": { "Feel": stub },
        "timeline": [{ "at": 1, "set": { "embed/fixed": "@" }, "event": "%", "payload": "@", "stubs": { "#feel": stub }, "finish": { "Feel": stub } }],
        "expect": [{ "check": "mood == '@' and land == 'wild'" }, { "emit": "%" },
            { "in_order": [{ "node": "feel", "event": "start", "inputs": { "mood": "@" } }, { "emit": "%" }] }] });
    let files = json!({ PLACEHOLDER_CATALOG: catalog, MAIN: main, "inner.tree.json": inner, "far.tree.json": far, "a.scenario.json": scenario });
    let text = files.to_string().replace('@', value).replace('%', event).replace("\"&\"", &format!("\"{type_name}\""));
    project(serde_json::from_str(&text).unwrap())
}

fn before() -> Document {
    story("wild", "felt", "Mood")
}

fn assert_same(document: &Document, wanted: &Document) {
    for path in wanted.paths() {
        let [text, wanted] = [document, wanted].map(|each| text_of(each.content(path).unwrap()));
        assert_eq!(text, wanted, "{path}");
    }
    assert_sound(document);
}

fn assert_sound(document: &Document) {
    assert_eq!(document.catalog_problems(), []);
    for path in document.sources().trees.keys() {
        assert_eq!(check_tree(document.sources(), path).iter().find(|problem| problem.is_error()), None);
    }
}

fn rename(old: &str, new: &str) -> ValueRename {
    ValueRename { path: Vec::new(), old: old.into(), new: new.into() }
}

fn mood() -> Owner {
    Owner::Entry(EntryKind::NamedType, "Mood".into())
}

fn listed(document: &Document, symbol: Symbol) -> String {
    let words = |reference: Reference| match reference.location {
        Location::Node(name) | Location::Declaration(Owner::Entry(_, name) | Owner::Key { key: name, .. }) => {
            name.to_string()
        }
        Location::Scenario => reference.file,
    };
    find_references(document, &symbol).into_iter().map(words).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_value_is_renamed_in_every_use_from_any_enum_that_it_reaches() {
    let key = |file: &str, key: &str| Owner::Key { file: file.into(), key: key.into() };
    for owner in [mood(), key(MAIN, "pick_me"), key("far.tree.json", "team")] {
        let mut document = before();
        refactor(&mut document, |copy| copy.rename_value(&owner, &rename("wild", "angry"))).unwrap();
        assert_same(&document, &story("angry", "felt", "Mood"));
        assert_eq!(listed(&document, Symbol::Text("wild".into())), "feel vague");
        document.undo();
        assert!(document.unsaved_paths().is_empty());
    }
}

#[test]
fn a_value_cannot_take_a_name_that_a_linked_enum_has() {
    let owner = Owner::Key { file: "far.tree.json".into(), key: "team".into() };
    let refusal = refactor(&mut before(), |copy| copy.rename_value(&owner, &rename("wild", "calm"))).unwrap_err();
    assert_eq!(refusal.0, "'Mood' already has a choice 'calm'.");
}

#[test]
fn an_expression_with_an_error_is_renamed_as_far_as_it_can_be_read() {
    let tree = |condition: String| {
        json!({ MAIN: { "blackboard": { "m": { "type": "enum", "values": ["é"] } },
        "root": { "id": "a", "type": "Check", "params": { "condition": condition } } } })
    };
    let owner = Owner::Key { file: MAIN.into(), key: "m".into() };
    for rest in ["and (", "or )] é(", "or 'open", "or nope == ", &format!("or {}", "(".repeat(5000))] {
        let mut document = project(tree(format!("m == \"é\" {rest}")));
        refactor(&mut document, |copy| copy.rename_value(&owner, &rename("é", "it's"))).unwrap();
        let condition = document.resolve(MAIN, "a").unwrap().node.param("condition").cloned();
        assert_eq!(condition, Some(format!(r"m == 'it\'s' {rest}").into()));
    }
}

#[test]
fn an_event_and_a_type_are_found_and_renamed_in_every_use() {
    let mut document = before();
    assert_eq!(listed(&document, Symbol::Event("felt".into())), "machine state a.scenario.json");
    assert_eq!(listed(&document, Symbol::NamedType("Mood".into())), "fixed mood moods Crew Feel felt");
    for (kind, old, new) in [(EntryKind::Event, "felt", "moved"), (EntryKind::NamedType, "Mood", "Temper")] {
        let entry = kind.get(document.catalog(), old).unwrap();
        let declaration = Declaration { name: new.into(), ..Declaration::edit(old.into(), entry) };
        refactor(&mut document, |copy| copy.declare(&declaration)).unwrap();
    }
    assert_same(&document, &story("wild", "moved", "Temper"));
}

#[test]
fn an_event_cannot_take_the_name_of_one_that_is_used_without_being_declared() {
    let emit = |event: &str| json!({ "type": "Emit", "params": { "event": event } });
    let mut document = project(json!({
        PLACEHOLDER_CATALOG: { "events": { "won": {} } },
        MAIN: { "root": { "type": "Sequence", "children": [emit("won"), emit("done")] } } }));
    let renamed =
        Declaration { name: "done".into(), ..Declaration::edit("won".into(), Entry::Event(EventSpec::default())) };
    let refusal = refactor(&mut document, |copy| copy.declare(&renamed)).unwrap_err();
    assert_eq!(refusal.0, "The trees already use another event 'done'.");
}

#[test]
fn a_type_and_its_value_are_renamed_together() {
    let mut document = before();
    let entry = Entry::NamedType(ParamSpec::new(Type::Enum(["calm".into(), "angry".into()].into())));
    let renamed_values = vec![rename("wild", "cross"), rename("cross", "angry")];
    let declaration = Declaration { name: "Temper".into(), renamed_values, ..Declaration::edit("Mood".into(), entry) };
    refactor(&mut document, |copy| copy.declare(&declaration)).unwrap();
    assert_same(&document, &story("angry", "felt", "Temper"));
}

#[test]
fn a_deleted_type_is_written_out_where_it_was_used() {
    let mut document = before();
    refactor(&mut document, |copy| {
        copy.delete_entry(EntryKind::NamedType, "Mood");
        Ok(())
    })
    .unwrap();
    assert_sound(&document);
    assert_eq!(document.catalog().types.keys().collect::<Vec<_>>(), ["Crew"]);
    assert_eq!(listed(&document, Symbol::NamedType("Mood".into())), "");
    assert_eq!(document.tree(MAIN).unwrap().blackboard["mood"].value_type.in_words(), "one of calm, wild");
}

#[test]
fn a_renamed_output_is_renamed_in_stubs() {
    let mut document = before();
    let entry = EntryKind::NodeType.get(document.catalog(), "Feel").unwrap();
    let renamed_params = vec![("felt".into(), "result".into())];
    refactor(&mut document, |copy| {
        copy.declare(&Declaration { renamed_params, ..Declaration::edit("Feel".into(), entry) })
    })
    .unwrap();
    let scenario = document.scenario("a.scenario.json").unwrap();
    for stub in [&scenario.stubs["Feel"], &scenario.timeline[0].stubs["#feel"]] {
        assert_eq!(stub[0].set, [("result", json!("wild"))].into_iter().collect());
    }
}

#[test]
fn a_declaration_that_would_break_the_catalog_is_refused() {
    let document = before();
    let cause = |declaration: Declaration| declaration.check(document.catalog()).unwrap_err();
    let named = |spec| Declaration::edit("Mood".into(), Entry::NamedType(spec));
    assert_eq!(
        cause(Declaration::new("felt".into(), Entry::Event(EventSpec::default()))),
        "There is already an event 'felt'."
    );
    assert_eq!(cause(named(ParamSpec::new(Type::Enum([].into())))), "List at least one choice.");
    let crew =
        ParamSpec { named: Some(NamedType { name: "Crew".into(), stands_for: Type::Any }), ..ParamSpec::default() };
    assert!(cause(named(crew)).contains("holds itself"));
    assert!(cause(named(ParamSpec { min: Some(2.0), max: Some(1.0), ..ParamSpec::new(Type::Int) })).contains("above"));
}

#[test]
fn a_change_that_reaches_the_games_catalog_is_noticed() {
    let corner = json!({ "type": "enum", "values": ["left", "right"] });
    let document = project(json!({
        GAME: { "nodes": { "Show": { "kind": "command", "params": { "corner": corner } },
                           "Mine": { "kind": "command", "placeholder": true, "params": { "corner": corner } } } },
        MAIN: { "blackboard": { "bound": corner, "free": corner }, "root": { "type": "Show", "params": { "corner": { "$key": "bound" } } } } }));
    let key = |key: &str| (Owner::Key { file: MAIN.into(), key: key.into() }, rename("left", "west"));
    let placeholder =
        (Owner::Entry(EntryKind::NodeType, "Mine".into()), rename("left", "west").within(&"corner".into()));
    for ((owner, rename), wanted) in [(key("bound"), &[GAME][..]), (key("free"), &[]), (placeholder, &[])] {
        let mut copy = WorkingCopy::new(&document);
        copy.rename_value(&owner, &rename).unwrap();
        assert_eq!(game_catalogs_changed(&document, &copy), wanted);
    }
}

#[test]
fn shared_keys_are_listed_with_their_users_and_disagreements() {
    let key = |kind: &str, scope: &str, default: Json| json!({ "type": kind, "scope": scope, "default": default });
    let document = project(json!({
        "a.tree.json": { "root": { "type": "Set", "params": { "key": "same", "value": "1" } }, "blackboard": {
            "own": "int", "same": key("int", "shared", json!(1)), "scope": key("int", "shared", json!(1)),
            "start": key("int", "group", json!(1)), "type": key("int", "shared", json!(1)) } },
        "b.tree.json": { "root": { "type": "Check", "params": { "condition": "same > 1" } }, "blackboard": {
            "same": key("int", "shared", Json::Null), "scope": key("int", "group", json!(1)),
            "start": key("int", "group", json!(2)), "type": key("bool", "shared", Json::Null) } } }));
    let keys = global_keys(document.sources());
    assert_eq!(
        keys[0].trees.iter().map(|each| (each.is_read, each.is_written)).collect::<Vec<_>>(),
        [(false, true), (true, false)]
    );
    let wanted = json!([
        null,
        "a shared key in 'a', but a group key in 'b'",
        "starts as 1 in 'a', but starts as 2 in 'b'",
        "a whole number in 'a', but true or false in 'b'"
    ]);
    assert_eq!(keys.iter().map(GlobalKey::disagreement).collect::<Json>(), wanted);
}
