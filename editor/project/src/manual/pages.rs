//! The pages that are generated from the code. With `TREEWRIGHT_UPDATE_DOCS=1` these tests rewrite them.

use std::fs;
use std::path::Path;

use super::node_reference;
use crate::lint::LINTS;

const WARNINGS_INTRODUCTION: &str = "\
# Warnings

<!-- Generated from editor/project/src/lint/rules. See editor/project/src/manual/pages.rs. -->

The editor and `treewright check` warn of trees that run, but probably not as they were meant to. If a tree's shape is
as you want it, the fix *It is on purpose* silences the warnings about a node, by writing those words in its note.

| Warning | What it finds |
| --- | --- |
";

fn assert_current(page: &str, generated: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(page);
    if std::env::var_os("TREEWRIGHT_UPDATE_DOCS").is_some() {
        fs::write(&path, generated).unwrap();
    }
    let is_current = fs::read_to_string(path).is_ok_and(|text| text == generated);
    assert!(is_current, "docs/{page} is out of date; run this test with TREEWRIGHT_UPDATE_DOCS=1");
}

#[test]
fn the_node_reference_is_current() {
    assert_current("nodes.md", &node_reference::page());
}

#[test]
fn the_list_of_warnings_is_current() {
    let rows: String = LINTS.iter().map(|lint| format!("| `{}` | {} |\n", lint.name, lint.explanation)).collect();
    assert_current("warnings.md", &format!("{WARNINGS_INTRODUCTION}{rows}"));
}
