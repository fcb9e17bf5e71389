//! Keys of a named type, through edits and quick fixes.

use serde_json::json;
use treewright_model::Json;
use treewright_model::check::check_tree;
use treewright_model::format::{read_catalog, read_fragment, write_fragment, write_tree};

use super::{Document, Structure, Target, Transaction};
use crate::fixtures::{MAIN, document, file_text};
use crate::lint::{FixStep, fixes};

const INNER: &str = "inner.tree.json";

/// The trees come first, so their keys have only the names, as when they are read from disk.
fn project<const N: usize>(types: Json, trees: [(&str, Json); N]) -> Document {
    let nodes = json!({ "Feel": { "kind": "command", "params": { "mood": "Mood" } } });
    let text = file_text(json!({ "types": types, "nodes": nodes }));
    let catalog = read_catalog("", text.as_bytes()).value.unwrap();
    let mut document = document(trees);
    document.commit(Transaction::new("").put("types.nodes.json", catalog)).unwrap();
    document
}

fn moods() -> Json {
    json!({ "Mood": { "type": "enum", "values": ["calm", "wild"] } })
}

fn feel() -> Json {
    json!({ "id": "feel", "type": "Feel", "params": { "mood": { "$key": "mood" } } })
}

fn written(document: &Document, file: &str) -> String {
    write_tree(document.tree(file).unwrap())
}

#[test]
fn a_node_moves_into_a_tree_whose_other_users_declare_the_same_named_type() {
    let embed = json!({ "id": "embed", "type": "EmbeddedTree", "params": { "tree": INNER } });
    let keys = json!({ "mood": { "type": "Mood", "external": true } });
    let main = json!({ "blackboard": keys, "root": { "type": "Sequence", "children": [feel(), embed] } });
    let inner = json!({ "root": { "id": "top", "type": "Sequence" } });
    let other = json!({ "blackboard": keys, "root": embed });
    let mut document = project(moods(), [("main", main), ("inner", inner), ("other", other)]);
    let structure = Structure { document: &document, top: MAIN };
    let edit = structure.move_to(&["feel".into()], &Target::Into("embed/top".into())).unwrap();
    document.commit(edit.transaction).unwrap();
    assert!(written(&document, INNER).contains(r#""type": "Mood""#));
    assert!(written(&document, "other.tree.json").contains(r#""$key": "mood""#));
}

#[test]
fn quick_fixes_give_a_key_the_name_of_the_type() {
    for (keys, label) in [(json!({}), "Declare 'mood'"), (json!({ "mood": "int" }), "Make 'mood' one of calm, wild")] {
        let mut document = project(moods(), [("main", json!({ "blackboard": keys, "root": feel() }))]);
        let offered = fixes(&document, &check_tree(document.sources(), MAIN)[0]);
        let mut fix = offered.into_iter().find(|fix| fix.label == label).unwrap();
        let FixStep::Edit(transaction) = fix.steps.remove(0) else { panic!("no edit") };
        document.commit(transaction).unwrap();
        assert!(written(&document, MAIN).contains(r#""mood": { "type": "Mood" }"#), "{label}");
    }
}

#[test]
fn an_unknown_field_beside_a_name_is_written_back() {
    let main = json!({ "blackboard": { "mood": { "type": "Mood", "values": ["sad"] } }, "root": feel() });
    assert!(written(&project(moods(), [("main", main)]), MAIN).contains("sad"));
}

/// Comparing such a type by its contents would take 2^31 steps.
#[test]
fn the_longest_chain_of_names_is_checked() {
    let link = |at: usize| (format!("T{at}"), json!({ "type": "list", "item": format!("T{}", at - 1) }));
    let ends = [("T0".to_owned(), json!("int")), ("Mood".to_owned(), json!("int"))];
    let main = json!({ "blackboard": { "deep": "T31" }, "root": { "type": "Idle" } });
    let document = project((1..32).map(link).chain(ends).collect(), [("main", main)]);
    assert_eq!(document.catalog_problems(), []);
    assert_eq!(check_tree(document.sources(), MAIN), []);
    assert!(written(&document, MAIN).contains(r#""deep": { "type": "T31" }"#));
}

#[test]
fn a_pasted_key_is_of_another_type_only_if_the_name_differs() {
    let tree = |name: &str| {
        let root = json!({ "id": "top", "type": "Sequence", "children": [feel()] });
        json!({ "blackboard": { "mood": name }, "root": root })
    };
    let mut types = moods();
    types["Rank"] = "int".into();
    let document = project(types, [("main", tree("Mood")), ("inner", tree("Rank"))]);
    let (copied, _) = Structure { document: &document, top: MAIN }.copy(&["feel".into()]).unwrap();
    let from_clipboard = read_fragment(&write_fragment(&copied)).unwrap();
    for fragment in [copied, from_clipboard] {
        let paste =
            |top| Structure { document: &document, top }.insert("Paste", fragment.clone(), &Target::Into("top".into()));
        assert_eq!([MAIN, INNER].map(|top| paste(top).unwrap().warnings.len()), [0, 1]);
    }
}
