//! The pages that are generated from the code. With `TREEWRIGHT_UPDATE_DOCS=1` these tests rewrite them.

use std::fs;
use std::path::Path;

use super::node_reference;
use crate::lint::{CHECKER_WARNINGS, LINTS};

const WARNINGS_INTRODUCTION: &str = "\
# Warnings

<!-- Generated from editor/project/src/lint/rules. See editor/project/src/manual/pages.rs. -->

The editor and `treewright check` warn of trees that run, but probably not as they were meant to. They judge a branch by
what it can do, so they also see through decorators and embedded trees. Where an embedded tree is at fault only because
of where it stands, the warning is on the node that embeds it.

Each warning has a name, which `check` prints in square brackets. If a tree is as you want it, the fix *It is on purpose*
adds that name to the node's list, as in `\"allow\": [\"repeated\"]`. The root's list also covers the warnings about keys and
the file. A note that says \"on purpose\" silences this first table's warnings about its node, but for assets and names.

| Warning | What it finds |
| --- | --- |
";

const CHECKER_INTRODUCTION: &str = "
These come from reading and checking a file. An error in a disabled branch is a warning too, with a name of its own such
as `unknown-type`.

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
    let others: String =
        CHECKER_WARNINGS.iter().map(|(code, finds)| format!("| `{}` | {finds} |\n", code.name())).collect();
    assert_current("warnings.md", &format!("{WARNINGS_INTRODUCTION}{rows}{CHECKER_INTRODUCTION}{others}"));
}
