//! Types that a catalog names.

use serde_json::json;

use crate::check::check_tree;
use crate::format::{Loaded, load_files, read_tree, write_catalog, write_tree};
use crate::{Json, Type};

fn load(catalog: Json, keys: Json, root: Json) -> Loaded {
    let catalog = json!({ "format": 1, "types": catalog["types"], "nodes": catalog["nodes"] });
    let tree = json!({ "format": 1, "blackboard": keys, "root": root });
    load_files([("g.nodes.json", format!("{catalog:#}")), ("t.tree.json", format!("{tree:#}"))])
}

fn messages(loaded: &Loaded) -> Vec<String> {
    loaded.problems.iter().cloned().chain(check_tree(&loaded.sources, "t.tree.json")).map(|each| each.message).collect()
}

fn moods() -> Json {
    json!({ "types": {
        "Mood": { "type": "enum", "values": ["calm", "wild"] },
        "Crew": { "type": "list", "item": { "type": "record", "fields": { "mood": "Mood" } } } },
      "nodes": { "Feel": { "kind": "command", "params": { "mood": { "type": "Mood", "default": "calm" } } } } })
}

#[test]
fn a_name_needs_no_capital_and_a_default_is_checked_at_any_depth() {
    let crew = serde_json::json!({ "type": "record", "fields": { "mood": { "type": "mood", "default": "cross" } } });
    let types = serde_json::json!({ "mood": { "type": "enum", "values": ["calm"] }, "crew": crew });
    let loaded =
        crate::format::load_files([("a.nodes.json", serde_json::json!({ "format": 1, "types": types }).to_string())]);
    let messages: Vec<&str> = loaded.problems.iter().map(|problem| problem.message.as_str()).collect();
    assert_eq!(messages, ["the default of 'mood' must be one of calm, not \"cross\""]);
}

#[test]
fn keys_parameters_items_and_fields_get_the_type_that_they_name() {
    let keys = json!({ "mood": { "type": "Mood", "default": "wild" }, "crew": { "type": "Crew", "default": [{ "mood": "sad" }] } });
    let loaded = load(moods(), keys, json!({ "type": "Feel", "params": { "mood": "glad" } }));
    assert_eq!(
        loaded.sources.trees["t.tree.json"].blackboard["mood"].value_type,
        Type::Enum(["calm".into(), "wild".into()].into())
    );
    let found = messages(&loaded);
    assert_eq!(found.len(), 2, "{found:?}");
    assert!(
        found[0].starts_with("the default of key 'crew' item 1 field 'mood' must be one of calm, wild"),
        "{found:?}"
    );
    assert!(found[1].starts_with("'mood' must be one of calm, wild"), "{found:?}");
}

#[test]
fn a_name_is_written_back_until_the_type_is_changed() {
    let loaded =
        load(moods(), json!({ "all": { "type": "list", "item": "Mood" }, "mood": "Mood" }), json!({ "type": "Feel" }));
    let mut tree = (*loaded.sources.trees["t.tree.json"]).clone();
    let text = write_tree(&tree);
    assert_eq!(text.matches(r#""type": "Mood""#).count(), 2);
    assert_eq!(read_tree("", text.as_bytes()).value.as_ref(), Some(&tree), "resolving is no change to the file");
    assert!(write_catalog(&loaded.sources.catalog).contains(r#""mood": { "type": "Mood", "default": "calm" }"#));
    tree.blackboard.get_mut("mood").unwrap().value_type = Type::Int;
    assert!(write_tree(&tree).contains(r#""mood": { "type": "int" }"#));
}

#[test]
fn unknown_circular_and_exploding_types_are_errors() {
    let idle = || json!({ "type": "Idle" });
    let found = messages(&load(moods(), json!({ "a": "Moods" }), idle()));
    assert_eq!(found, ["no catalog declares the type 'Moods'; did you mean 'Mood'?"]);
    let circle = json!({ "types": { "A": { "type": "list", "item": "A" } }, "nodes": {} });
    assert_eq!(
        messages(&load(circle, json!({}), idle())),
        ["the type 'A' holds itself, or a chain of more than 32 named types"]
    );
    let level = |at: u32| {
        (
            format!("T{at}"),
            if at == 0 {
                json!("int")
            } else {
                json!({ "type": "record", "fields": { "a": format!("T{}", at - 1), "b": format!("T{}", at - 1) } })
            },
        )
    };
    let doubling = json!({ "types": (0..12).map(level).collect::<Json>(), "nodes": {} });
    assert_eq!(messages(&load(doubling, json!({}), idle())), ["the type 'T9' has more than the limit of 1000 parts"]);
}
