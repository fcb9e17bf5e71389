//! A schema in `docs/schemas` accepts a file exactly if the reader takes it without a problem.
//!
//! Each test starts from small files that hold every kind of object. At every place in them it tries every field that
//! either side knows, with values of every shape.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use treewright_model::format::{
    FileKind, field_names, find_files, read_catalog, read_json, read_translations, read_tree,
};
use treewright_model::{Code, Json, Kind, Scope, Type};

use super::validator::Validator;
use crate::scenario::{self, FinalStatus, NodeEvent, ScenarioFile, read_catalog_stub, read_scenario};

const UNKNOWN_NAME: &str = "no_such_field";

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn schema(kind: FileKind) -> Json {
    let name = kind.ending().trim_start_matches('.').replace(".json", ".schema.json");
    serde_json::from_slice(&fs::read(in_crate("../../docs/schemas").join(name)).unwrap()).unwrap()
}

/// The problems that a schema can find. It cannot compare values: two ids, a default and its type, or `min` and `max`.
fn problems(kind: FileKind, file: &Json) -> Vec<Code> {
    let text = file.to_string();
    let mut codes = Vec::new();
    let found = match kind {
        FileKind::Tree => read_tree("", text.as_bytes()).problems,
        FileKind::Scenario => read_scenario("", text.as_bytes()).problems,
        FileKind::Translation => read_translations("fr.translation.json", text.as_bytes()).problems,
        FileKind::Catalog => {
            let parsed = read_catalog("", text.as_bytes());
            let types = parsed.value.iter().flat_map(|catalog| catalog.nodes.values());
            codes.extend(types.filter_map(|each| read_catalog_stub(each.stub.as_ref()?).err()).map(|_| Code::Format));
            parsed.problems
        }
    };
    let compares_values =
        |code: &Code| kind != FileKind::Scenario && matches!(code, Code::DuplicateId | Code::BadValue);
    codes.extend(found.into_iter().map(|problem| problem.code).filter(|code| !compares_values(code)));
    codes
}

/// Every value inside `value`, itself included, with its JSON pointer.
fn places(value: &Json) -> Vec<(String, &Json)> {
    let (mut pending, mut found) = (vec![(String::new(), value)], Vec::new());
    while let Some((pointer, value)) = pending.pop() {
        let items = value.as_array().into_iter().flatten().enumerate().map(|(at, item)| (at.to_string(), item));
        let fields = value.as_object().into_iter().flatten().map(|(name, field)| (name.clone(), field));
        pending.extend(items.chain(fields).map(|(step, inner)| (format!("{pointer}/{step}"), inner)));
        found.push((pointer, value));
    }
    found
}

/// Each field that a schema describes: its name, and its subschema.
fn described_fields(schema: &Json) -> Vec<(&str, &Json)> {
    let objects = places(schema).into_iter().filter(|(_, each)| each.get("type").is_some());
    let fields = objects.filter_map(|(_, each)| each.get("properties")?.as_object()).flatten();
    fields.map(|(name, subschema)| (name.as_str(), subschema)).collect()
}

/// Values of every shape, at the limits, and every word that either side knows.
fn probes(schema: &Json) -> Vec<Json> {
    let max = ScenarioFile::MAX_TICKS;
    let shapes = json!([
        null, true, false, 0, 1, 1.0, 2, -1, 0.5, -0.5, max, max + 1, u64::MAX, 1e30, "", "text", "a/b", "3",
        [], [null], [1], ["text"], [{}], {}, { "a": null }, { "a": 1 }, { "a": "text" }, { "a": {} }, { "a": [] }
    ]);
    let words = [
        &Type::WORDS[..],
        &Kind::ALL.map(Kind::word),
        &Scope::ALL.map(Scope::word),
        &FinalStatus::ALL.map(FinalStatus::word),
        &NodeEvent::ALL.map(NodeEvent::word),
    ];
    let listed = places(schema).into_iter().filter_map(|(_, each)| each.get("enum")?.as_array()).flatten();
    let words: BTreeSet<&str> = words.concat().into_iter().chain(listed.filter_map(Json::as_str)).collect();
    shapes.as_array().unwrap().iter().cloned().chain(words.into_iter().map(Json::from)).collect()
}

struct Comparison<'a> {
    kind: FileKind,
    validator: Validator<'a>,
    disagreements: Vec<String>,
}

impl Comparison<'_> {
    /// Compares both verdicts on `seed` after an edit at `pointer`, and gives the reader's problems.
    fn compare(&mut self, seed: &Json, pointer: &str, edit: impl FnOnce(&mut Json)) -> Vec<Code> {
        let mut file = seed.clone();
        edit(file.pointer_mut(pointer).unwrap());
        let problems = problems(self.kind, &file);
        if self.validator.accepts(&file) != problems.is_empty() {
            self.disagreements.push(format!("the reader finds {problems:?} in {file}"));
        }
        problems
    }
}

/// Each seed is the fields of a valid file, apart from its format.
fn assert_agree(kind: FileKind, seeds: Json) {
    let schema = schema(kind);
    let (described, probes) = (described_fields(&schema), probes(&schema));
    let known = field_names().into_iter().chain(scenario::field_names());
    let names: BTreeSet<&str> = known.chain(described.iter().map(|(name, _)| *name)).collect();
    let mut comparison = Comparison { kind, validator: Validator::new(&schema), disagreements: Vec::new() };
    for mut seed in seeds.as_array().unwrap().clone() {
        seed["format"] = json!(1);
        assert_eq!(comparison.compare(&seed, "", |_| {}), [], "{seed}");
        for (pointer, value) in places(&seed) {
            for probe in &probes {
                comparison.compare(&seed, &pointer, |place| *place = probe.clone());
            }
            let Some(object) = value.as_object() else { continue };
            for name in object.keys() {
                comparison.compare(&seed, &pointer, |place| _ = place.as_object_mut().unwrap().remove(name));
            }
            comparison.compare(&seed, &pointer, |place| place[UNKNOWN_NAME] = Json::Null);
            for name in names.iter().filter(|name| !object.contains_key(**name)) {
                // One value is enough for a field that neither side knows here.
                let problems = comparison.compare(&seed, &pointer, |place| place[name] = Json::Null);
                if !problems.contains(&Code::UnknownField) && !is_map(&pointer) {
                    for probe in &probes {
                        comparison.compare(&seed, &pointer, |place| place[name] = probe.clone());
                    }
                }
            }
        }
    }
    let Comparison { validator, disagreements, .. } = comparison;
    assert_eq!(disagreements.iter().take(10).collect::<Vec<_>>(), [""; 0], "of {}", disagreements.len());
    let matched: BTreeSet<*const Json> = validator.matched.into_iter().map(std::ptr::from_ref).collect();
    let untried = described.iter().filter(|(_, subschema)| !matched.contains(&std::ptr::from_ref(*subschema)));
    assert_eq!(untried.map(|(name, _)| *name).collect::<Vec<_>>(), [""; 0], "no seed has a place for these fields");
}

/// Whether the names in an object are the author's own.
fn is_map(pointer: &str) -> bool {
    ["/blackboard", "/fields", "/nodes", "/events", "/params", "/as_child", "/weight", "/stubs", "/finish", "/lines"]
        .iter()
        .any(|end| pointer.ends_with(end))
}

#[test]
fn the_tree_schema_and_its_reader_agree() {
    let seeds = json!([
        { "root": { "type": "A", "children": [{ "type": "B" }] } },
        { "root": { "type": "A", "weight": { "$expr": "1" }, "allow": ["a"] } },
        { "root": { "type": "A", "show_note": true, "branch_color": "teal" } },
        { "root": { "type": "A", "as_child": { "case": 1, "score": "1", "transitions": [] } } },
        { "blackboard": { "x": { "type": "enum", "values": ["a"] } } },
        { "blackboard": { "x": { "type": "list", "item": { "type": "enum", "values": [] } } } },
        { "blackboard": { "x": { "type": "record", "fields": { "x": { "type": "list", "item": "int" } } } } },
        { "blackboard": { "x": { "type": "list", "item": { "type": "record", "fields": {} } } } },
    ]);
    assert_agree(FileKind::Tree, seeds);
}

#[test]
fn the_catalog_schema_and_its_reader_agree() {
    let seeds = json!([
        { "nodes": { "x": { "kind": "action", "params": { "x": { "type": "enum", "values": ["a"] } } } } },
        { "nodes": { "x": { "kind": "action", "stub": [{ "result": "success", "ticks": 1 }] } } },
        { "nodes": { "x": { "kind": "action", "stub": { "result": "success", "seconds": 1 } } } },
        { "types": { "X": { "type": "list", "item": "Y" } } },
        { "events": { "x": { "payload": { "type": "list", "item": { "type": "record", "fields": { "x": "int" } } } } } },
    ]);
    assert_agree(FileKind::Catalog, seeds);
}

#[test]
fn the_scenario_schema_and_its_reader_agree() {
    let seeds = json!([
        { "tree": "t", "stubs": { "x": [{ "result": "success", "ticks": 1 }] } },
        { "tree": "t", "timeline": [{ "at": 0, "stubs": { "x": { "result": "success", "seconds": 1 } } }] },
        { "tree": "t", "timeline": [{ "at": 0, "event": "e", "payload": 1, "finish": { "x": "success" } }] },
        { "tree": "t", "expect": [{ "result": "success" }, { "check": "true" }, { "outcome": "died" }] },
        { "tree": "t", "expect": [{ "always": "true" }, { "can_reach": "won" }, { "soft_lock": false }] },
        { "tree": "t", "expect": [{ "result": "failure", "outcome": "died" }] },
        { "tree": "t", "expect": [{ "emit": "e", "never": true }, { "emit": "e", "times": 2 }] },
        { "tree": "t", "expect": [{ "node": "n", "event": "start", "never": true }] },
        { "tree": "t", "timeline": [{ "at": 0, "from": { "node": "n", "event": "halt" } }] },
        { "tree": "t", "timeline": [{ "at": 0, "finish": { "x": { "result": "success" } } }] },
        { "tree": "t", "expect": [{ "in_order": [{ "node": "n", "event": "start" }, { "emit": "e" }] }] },
    ]);
    assert_agree(FileKind::Scenario, seeds);
}

#[test]
fn the_translation_schema_and_its_reader_agree() {
    assert_agree(FileKind::Translation, json!([{ "lines": { "x": { "source": "Go", "text": "Va" } } }]));
}

#[test]
fn the_schemas_accept_the_samples_and_the_frozen_fixtures() {
    let fixtures = find_files(&in_crate("../cli/tests/fixtures/format-1"));
    assert!(fixtures.len() >= 3);
    let fixtures = fixtures.into_iter().map(|path| (fs::read(&path).unwrap(), path));
    let samples = treewright_samples::FILES.iter().map(|(path, bytes)| (bytes.to_vec(), PathBuf::from(path)));
    for (bytes, path) in fixtures.chain(samples) {
        if let Some(kind) = FileKind::of(&path) {
            let file = read_json("", &bytes).value.unwrap().root().to_json();
            assert!(Validator::new(&schema(kind)).accepts(&file), "{}", path.display());
        }
    }
}
