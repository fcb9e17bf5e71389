//! A tree that a key chooses, through edits, searches and lints.

use serde_json::json;
use treewright_model::check::check_tree;
use treewright_model::format::{load_trees, write_tree};
use treewright_model::{Json, Name, Type};

use super::{NodeParam, move_files};
use crate::document::{Document, Structure, Target};
use crate::fixtures::{MAIN, document, refactor};
use crate::search::{Symbol, find_uses};

const HUNT: &str = "ai/hunt.tree.json";

fn candidate(id: &str) -> Json {
    let root = json!({ "id": "all", "type": "Sequence", "children": [
        { "id": id, "type": "Wait", "params": { "seconds": { "$key": "pace" } } } ] });
    json!({ "blackboard": { "pace": { "type": "float", "scope": "parameter" } }, "root": root })
}

fn project() -> Document {
    let main = json!({
        "blackboard": {
            "brain": { "type": "tree", "values": [HUNT, "rest.tree.json"], "default": HUNT },
            "own": { "type": "float", "default": 1 } },
        "root": { "id": "root", "type": "Sequence", "children": [
            { "id": "set", "type": "Set", "params": { "key": "brain", "value": "'ai/hunt.tree.json'" } },
            { "id": "nap", "type": "Wait", "params": { "seconds": { "$key": "own" } } },
            { "id": "c", "type": "EmbeddedTree", "params": { "tree": { "$key": "brain" }, "keys": { "pace": 2 } } } ] } });
    document([("main", main), ("ai/hunt", candidate("chase")), ("rest", candidate("sleep"))])
}

fn assert_sound(document: &Document) {
    for file in document.sources().trees.keys() {
        assert_eq!(check_tree(document.sources(), file), []);
    }
}

#[test]
fn a_candidate_has_an_address_but_cannot_be_edited() {
    let document = project();
    assert_eq!(document.resolve(MAIN, "c:ai:hunt/chase").unwrap().file, HUNT);
    assert_eq!(document.parent_address(MAIN, "c:ai:hunt/all").unwrap(), "c:ai:hunt");
    assert_eq!(document.parent_address(MAIN, "c:ai:hunt").unwrap(), "c");
    assert_eq!(document.index(MAIN).unwrap().node_count(), 4);
    let (structure, address) = (Structure { document: &document, top: MAIN }, Name::from("c:rest"));
    let refusal = structure.delete("Delete", std::slice::from_ref(&address)).err().unwrap();
    assert!(refusal.0.contains("the key 'brain' lists"), "{refusal}");
    assert!(structure.can_insert(&Target::After(address.clone()), 1).is_err());
    assert_eq!(structure.default_target(Some(&address), 1), Target::After("c".into()));
}

#[test]
fn a_moved_tree_stays_a_candidate() {
    let mut document = project();
    document.commit(move_files(&document, String::new(), &[(HUNT.into(), "stalk.tree.json".into())])).unwrap();
    assert_sound(&document);
    assert_eq!(write_tree(document.tree(MAIN).unwrap()).matches("stalk.tree.json").count(), 3);
    let uses = find_uses(document.sources(), &Symbol::Tree("stalk.tree.json".into()));
    assert_eq!(
        uses.iter().map(|it| (it.node.id.as_str(), it.verb)).collect::<Vec<_>>(),
        [("set", "names"), ("c", "embeds")]
    );
}

#[test]
fn a_parameter_is_renamed_in_every_candidate() {
    let mut document = project();
    refactor(&mut document, |copy| copy.rename_key(HUNT, "pace", "speed")).unwrap();
    assert_sound(&document);
    let tree = document.tree(MAIN).unwrap();
    let params = NodeParam::all(document.sources(), tree, document.resolve(MAIN, "c").unwrap().node);
    assert_eq!(params.iter().map(|param| param.name.as_str()).collect::<Vec<_>>(), ["tree", "speed"]);
}

#[test]
fn extracting_and_inlining_carry_the_key_along() {
    let mut document = project();
    let refusal = refactor(&mut document, |copy| copy.inline(MAIN, "c")).unwrap_err();
    assert!(refusal.0.contains("'brain' chooses"), "{refusal}");
    let id = refactor(&mut document, |copy| copy.extract(MAIN, "c", "part.tree.json")).unwrap();
    assert_sound(&document);
    assert!(document.resolve(MAIN, &format!("{id}/c:rest/sleep")).is_some());
    refactor(&mut document, |copy| copy.inline(MAIN, &id)).unwrap();
    assert_sound(&document);
    assert!(document.resolve(MAIN, "c:rest/sleep").is_some());
}

#[test]
fn a_node_moves_in_or_out_unless_one_candidate_would_need_a_new_parameter() {
    let mut document = project();
    let structure = Structure { document: &document, top: MAIN };
    let refusal = structure.move_to(&["nap".into()], &Target::Into("c:rest/all".into())).err().unwrap();
    assert!(refusal.0.contains("every other tree that 'brain' lists"), "{refusal}");

    let passing = write_tree(document.tree(MAIN).unwrap()).replace("\"pace\": 2", r#""pace": { "$key": "own" }"#);
    document = crate::fixtures::document([
        ("main", serde_json::from_str(&passing).unwrap()),
        ("ai/hunt", candidate("chase")),
        ("rest", candidate("sleep")),
    ]);
    for (node, target) in [("nap", "c:rest/all"), ("c:ai:hunt/chase", "root")] {
        let edit = Structure { document: &document, top: MAIN }.move_to(&[node.into()], &Target::Into(target.into()));
        document.commit(edit.unwrap().transaction).unwrap();
        assert_sound(&document);
    }
    assert_eq!(document.resolve(MAIN, "c:rest/nap").unwrap().node.param("seconds"), Some(&json!({ "$key": "pace" })));
}

#[test]
fn loading_one_tree_loads_the_candidates_that_a_named_type_lists() {
    let folder = tempfile::tempdir().unwrap();
    let chooser = json!({ "type": "EmbeddedTree", "params": { "tree": { "$key": "brain" } } });
    for (path, text) in [
        (
            "game.nodes.json",
            json!({ "format": 1, "types": { "brain": { "type": "tree", "values": ["a.tree.json"] } } }),
        ),
        (MAIN, json!({ "format": 1, "blackboard": { "brain": { "type": "brain" } }, "root": chooser })),
        ("a.tree.json", json!({ "format": 1, "root": { "type": "Idle" } })),
    ] {
        std::fs::write(folder.path().join(path), text.to_string()).unwrap();
    }
    let loaded = load_trees(folder.path(), [MAIN]);
    assert_eq!(loaded.sources.trees[MAIN].blackboard["brain"].value_type, Type::Tree(["a.tree.json".into()].into()));
    assert_eq!((loaded.problems, check_tree(&loaded.sources, MAIN)), (Vec::new(), Vec::new()));
}
