//! The parts of a tree as the JSON that conflicts store, and back.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::json;
use treewright_model::format::{CONFLICTS_FIELD, Fragment, canonical_json, read_fragment, read_json, write_fragment};
use treewright_model::{BranchColor, Fields, Json, KeyDecl, Name, Node, Tree};

fn unless_empty(text: &str) -> Json {
    if text.is_empty() { Json::Null } else { text.into() }
}

/// What a node holds besides its id, type, parameters, settings, children and comments.
pub fn node_fields(node: &Node) -> Fields {
    let own: [(&str, Json); 7] = [
        ("name", unless_empty(&node.name)),
        ("note", unless_empty(&node.note)),
        ("show_note", node.show_note.then_some(true).into()),
        ("branch_color", node.branch_color.map(BranchColor::word).into()),
        ("disabled", node.disabled.then_some(true).into()),
        ("weight", node.weight.as_ref().map(canonical_json).into()),
        ("allow", (!node.allow.is_empty()).then(|| node.allow.iter().map(Name::as_str).collect::<Json>()).into()),
    ];
    let unknown = node.extras.fields.iter().map(|(name, value)| (name.as_str(), value.clone()));
    own.into_iter().filter(|(_, value)| !value.is_null()).chain(unknown).collect()
}

pub fn set_node_field(node: &mut Node, field: &str, value: &Json) {
    match field {
        "name" => node.name = value.as_str().unwrap_or_default().to_owned(),
        "note" => node.note = value.as_str().unwrap_or_default().to_owned(),
        "show_note" => node.show_note = value.as_bool().unwrap_or_default(),
        "branch_color" => node.branch_color = value.as_str().and_then(BranchColor::from_word),
        "disabled" => node.disabled = value.as_bool().unwrap_or_default(),
        "weight" => node.weight = Some(value.clone()).filter(|weight| !weight.is_null()),
        "allow" => {
            node.allow = value.as_array().into_iter().flatten().filter_map(Json::as_str).map(Name::from).collect()
        }
        _ => set(&mut node.extras.fields, field, value),
    }
}

/// The description and the unknown fields.
pub fn file_fields(tree: &Tree) -> Fields {
    let mut fields: Fields = tree.extras.fields.clone();
    fields.remove(CONFLICTS_FIELD);
    set(&mut fields, "description", &unless_empty(&tree.description));
    fields
}

pub fn set_file_field(tree: &mut Tree, field: &str, value: &Json) {
    match field {
        "description" => tree.description = value.as_str().unwrap_or_default().to_owned(),
        _ => set(&mut tree.extras.fields, field, value),
    }
}

/// `null` removes the field.
pub fn set(fields: &mut Fields, name: &str, value: &Json) {
    if value.is_null() { drop(fields.remove(name)) } else { fields.insert(name, value.clone()) }
}

fn object(fields: &Fields) -> Json {
    fields.iter().map(|(name, value)| (name.as_str(), value.clone())).collect()
}

fn fragment_json(fragment: &Fragment) -> Json {
    read_json("", write_fragment(fragment).as_bytes()).value.map(|read| read.root().to_json()).unwrap_or_default()
}

/// A node as its file writes it, less its children.
pub fn node_json(node: &Node) -> Json {
    fragment_json(&Fragment { nodes: vec![Arc::new(node.without_children())], ..Fragment::default() })["nodes"][0]
        .take()
}

/// A node's type and parameters, which [`node_from`] reads too.
pub fn type_json(node: &Node) -> Json {
    json!({ "type": node.type_name, "params": object(&node.params) })
}

pub fn node_from(written: &Json) -> Option<Node> {
    Some(read_fragment(&written.to_string()).ok()?.nodes.first()?.without_children())
}

/// A key as its file writes it; `null` for none.
pub fn key_json(key: Option<&KeyDecl>) -> Json {
    let blackboard = key.map(|key| ("key".into(), key.clone())).into_iter().collect();
    fragment_json(&Fragment { blackboard, ..Fragment::default() })["blackboard"]["key"].take()
}

pub fn key_from(written: &Json) -> Option<KeyDecl> {
    let fragment: Json = json!({ "format": 1, "blackboard": { "key": written }, "root": { "type": "Idle" } });
    read_fragment(&fragment.to_string()).ok()?.blackboard.remove("key")
}

/// The fields that differ, with their old and new values.
pub fn changed_fields<'a>(
    old: &'a Fields,
    new: &'a Fields,
) -> impl Iterator<Item = (&'a Name, Option<&'a Json>, Option<&'a Json>)> {
    let names: BTreeSet<&Name> = old.iter().chain(new.iter()).map(|(name, _)| name).collect();
    names.into_iter().map(|name| (name, old.get(name), new.get(name))).filter(|(_, old, new)| old != new)
}
