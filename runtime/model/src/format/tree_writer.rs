//! Writes `*.tree.json`, and the branches that the clipboard holds.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::tree_reader::{Fragment, NODE_FIELDS, TREE_FIELDS};
use super::writer::JsonWriter;
use crate::{BranchColor, FORMAT_VERSION, KeyDecl, Name, Node, Tree};

/// The canonical text of a tree.
pub fn write_tree(tree: &Tree) -> String {
    let mut writer = JsonWriter::default();
    writer.comments(&tree.extras.comments).object(false, |writer| {
        writer.name("format").literal(&FORMAT_VERSION.into());
        writer.text_field("description", &tree.description);
        writer.extra_fields(&tree.extras, &TREE_FIELDS);
        write_blackboard(writer, &tree.blackboard);
        if let Some(root) = &tree.root {
            write_node(writer.comments(&root.extras.comments).name("root"), root);
        }
    });
    writer.finish()
}

pub fn write_fragment(fragment: &Fragment) -> String {
    let mut writer = JsonWriter::default();
    writer.object(false, |writer| {
        writer.name("format").literal(&FORMAT_VERSION.into());
        write_blackboard(writer, &fragment.blackboard);
        write_nodes(writer, "nodes", &fragment.nodes);
    });
    writer.finish()
}

fn write_blackboard(writer: &mut JsonWriter, keys: &BTreeMap<Name, KeyDecl>) {
    if !keys.is_empty() {
        writer.name("blackboard").object(false, |writer| keys.iter().for_each(|(name, key)| writer.key(name, key)));
    }
}

fn write_nodes(writer: &mut JsonWriter, name: &str, nodes: &[Arc<Node>]) {
    if !nodes.is_empty() {
        writer.name(name).list(false, |writer| {
            for node in nodes {
                write_node(writer.comments(&node.extras.comments), node);
            }
        });
    }
}

fn write_node(writer: &mut JsonWriter, node: &Node) {
    writer.object(false, |writer| {
        writer.text_field("id", &node.id);
        writer.text_field("type", &node.type_name);
        writer.text_field("name", &node.name);
        writer.text_field("note", &node.note);
        writer.flag_field("show_note", node.show_note);
        writer.text_field("branch_color", node.branch_color.map_or("", BranchColor::word));
        writer.flag_field("disabled", node.disabled);
        writer.literal_field("weight", node.weight.as_ref());
        writer.texts_field("allow", &node.allow);
        for (field, values) in [("as_child", &node.as_child), ("params", &node.params)] {
            if !values.is_empty() {
                writer.name(field).object(false, |writer| {
                    values.iter().for_each(|(name, value)| writer.name(name).literal(value));
                });
            }
        }
        writer.extra_fields(&node.extras, &NODE_FIELDS);
        write_nodes(writer, "children", &node.children);
    });
}
