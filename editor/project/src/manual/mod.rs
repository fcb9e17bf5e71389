//! Generates the parts of the manual that must not drift from the code: the JSON Schemas and the node reference.
//!
//! The tests here compare them with what `docs/` holds. With `TREEWRIGHT_UPDATE_DOCS=1` they rewrite it instead.

#![cfg(test)]

mod reference;
mod shapes;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use shapes::{CatalogFile, ScenarioFile, TreeFile};
use treewright_model::Json;
use treewright_model::format::{FileKind, find_files, read_json, write_json};

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn assert_current(page: &str, generated: &str) {
    let path: PathBuf = in_crate("../../docs").join(page);
    if std::env::var_os("TREEWRIGHT_UPDATE_DOCS").is_some() {
        fs::write(&path, generated).unwrap();
    }
    let is_current: bool = fs::read_to_string(path).is_ok_and(|text| text == generated);
    assert!(is_current, "docs/{page} is out of date; run this test with TREEWRIGHT_UPDATE_DOCS=1");
}

fn schema_of<T: JsonSchema>() -> Json {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<T>().to_value()
}

#[test]
fn the_published_schemas_are_current() {
    assert_current("schemas/tree.schema.json", &write_json(&schema_of::<TreeFile>()));
    assert_current("schemas/nodes.schema.json", &write_json(&schema_of::<CatalogFile>()));
    assert_current("schemas/scenario.schema.json", &write_json(&schema_of::<ScenarioFile>()));
}

#[test]
fn the_node_reference_is_current() {
    assert_current("nodes.md", &reference::page());
}

/// Every object in a value, with the name that it has in its parent.
fn objects(value: &Json) -> Vec<(&str, &serde_json::Map<String, Json>)> {
    let (mut pending, mut found) = (vec![("", value)], Vec::new());
    while let Some((name, value)) = pending.pop() {
        pending.extend(value.as_array().into_iter().flatten().map(|item| (name, item)));
        pending.extend(value.as_object().into_iter().flatten().map(|(name, field)| (name.as_str(), field)));
        found.extend(value.as_object().map(|object| (name, object)));
    }
    found
}

/// The fixtures are read without a warning of unknown fields, so a field that they use is one that the reader knows.
fn assert_agrees<T: JsonSchema + DeserializeOwned>(kind: FileKind) {
    let json = |bytes: &[u8]| read_json("", bytes).value.unwrap().root().to_json();
    let paths =
        find_files(&in_crate("../cli/tests/fixtures")).into_iter().filter(|path| FileKind::of(path) == Some(kind));
    let fixtures: Json = paths.map(|path| json(&fs::read(path).unwrap())).collect();
    let samples = treewright_samples::FILES.iter().filter(|(path, _)| FileKind::of(path) == Some(kind));
    for file in samples.map(|(_, bytes)| json(bytes)).chain(fixtures.as_array().unwrap().clone()) {
        T::deserialize(file).unwrap();
    }
    let all: Json =
        find_files(&in_crate("../cli/tests/fixtures")).iter().map(|path| json(&fs::read(path).unwrap())).collect();
    let used: BTreeSet<&String> = objects(&all).into_iter().flat_map(|(_, object)| object.keys()).collect();
    let schema: Json = schema_of::<T>();
    let described = objects(&schema).into_iter().filter(|(name, _)| *name == "properties");
    let unused: Vec<&String> = described
        .flat_map(|(_, properties)| properties.keys())
        .filter(|name| !used.contains(name) && !["$schema", "conflicts"].contains(&name.as_str()))
        .collect();
    assert_eq!(unused, [""; 0]);
}

#[test]
fn the_schemas_and_the_readers_know_the_same_fields() {
    assert_agrees::<TreeFile>(FileKind::Tree);
    assert_agrees::<CatalogFile>(FileKind::Catalog);
    assert_agrees::<ScenarioFile>(FileKind::Scenario);
}
