//! Merges what nodes, keys and the file itself hold, as opposed to where the nodes stand.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::json;
use treewright_model::format::{CONFLICTS_FIELD, Fragment, canonical_json, read_fragment, read_json, write_fragment};
use treewright_model::{Fields, Json, KeyDecl, Name, Node, Tree};

use super::Versions;
use super::conflict::{About, Conflict, Side};
use super::flat::childless;

fn unless_empty(text: &str) -> Json {
    if text.is_empty() { Json::Null } else { text.into() }
}

/// What a node holds besides its id, type, parameters, children and comments.
pub fn node_fields(node: &Node) -> Fields {
    let own: [(&str, Json); 4] = [
        ("name", unless_empty(&node.name)),
        ("note", unless_empty(&node.note)),
        ("disabled", node.disabled.then_some(true).into()),
        ("weight", canonical_json(&node.weight.into())),
    ];
    let unknown = node.extras.fields.iter().map(|(name, value)| (name.as_str(), value.clone()));
    own.into_iter().filter(|(_, value)| !value.is_null()).chain(unknown).collect()
}

pub fn set_node_field(node: &mut Node, field: &str, value: &Json) {
    match field {
        "name" => node.name = value.as_str().unwrap_or_default().to_owned(),
        "note" => node.note = value.as_str().unwrap_or_default().to_owned(),
        "disabled" => node.disabled = value.as_bool().unwrap_or_default(),
        "weight" => node.weight = value.as_f64(),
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

pub fn object(fields: &Fields) -> Json {
    fields.iter().map(|(name, value)| (name.as_str(), value.clone())).collect()
}

fn fragment_json(fragment: &Fragment) -> Json {
    read_json("", write_fragment(fragment).as_bytes()).value.map(|read| read.root().to_json()).unwrap_or_default()
}

/// A node as its file writes it, less its children.
pub fn node_json(node: &Node) -> Json {
    fragment_json(&Fragment { nodes: vec![Arc::new(childless(node))], ..Fragment::default() })["nodes"][0].take()
}

/// A node's type and parameters, which [`node_from`] reads too.
pub fn type_json(node: &Node) -> Json {
    json!({ "type": node.type_name, "params": object(&node.params) })
}

pub fn node_from(written: &Json) -> Option<Node> {
    Some(childless(read_fragment(&written.to_string()).ok()?.nodes.first()?))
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

/// Whether two versions of a node hold the same, whatever their children.
pub fn is_same(left: &Node, right: &Node) -> bool {
    (&left.type_name, &left.name, &left.note, left.disabled, left.weight, &left.params, &left.extras)
        == (&right.type_name, &right.name, &right.note, right.disabled, right.weight, &right.params, &right.extras)
}

/// All that either side added, less what either removed.
pub fn merge_lists<T: Clone + PartialEq>(lists: &Versions<Vec<T>>) -> Vec<T> {
    lists.agreed().cloned().unwrap_or_else(|| {
        let kept = lists.ours.iter().filter(|item| lists.theirs.contains(item) || !lists.base.contains(item));
        let added = lists.theirs.iter().filter(|item| !lists.ours.contains(item) && !lists.base.contains(item));
        kept.chain(added).cloned().collect()
    })
}

/// Merges field by field. Where the sides disagree, ours stays and a conflict is added.
fn merge_fields(versions: &Versions<Fields>, about: impl Fn(Name) -> About, conflicts: &mut Vec<Conflict>) -> Fields {
    let names: BTreeSet<&Name> = versions.ours.iter().chain(versions.theirs.iter()).map(|(name, _)| name).collect();
    let mut merged: Vec<(Name, Json)> = Vec::new();
    for name in names {
        let values: Versions<Option<&Json>> = versions.map(|fields| fields.get(name));
        let value: Option<Json> = merge_value(&values).unwrap_or_else(|| {
            let [ours, theirs] = [values.ours, values.theirs].map(|value| value.cloned().unwrap_or_default());
            conflicts.push(Conflict::new(about(name.clone()), ours, theirs));
            values.ours.cloned()
        });
        merged.extend(value.map(|value| (name.clone(), value)));
    }
    merged.into_iter().collect()
}

/// `None` for a conflict. Records, such as the keys given to an embedded tree, merge field by field.
fn merge_value(values: &Versions<Option<&Json>>) -> Option<Option<Json>> {
    if let Some(agreed) = values.agreed() {
        return Some(agreed.cloned());
    }
    let is_record = |value: &Json| value.is_object() && value.get("$key").is_none();
    let [ours, theirs] = [values.ours, values.theirs].map(|value| value.filter(|value| is_record(value))?.as_object());
    let names: BTreeSet<&String> = ours?.keys().chain(theirs?.keys()).collect();
    let mut record: serde_json::Map<String, Json> = serde_json::Map::new();
    for name in names {
        record.extend(
            merge_value(&values.map(|value| value.and_then(|value| value.get(name))))?
                .map(|value| (name.clone(), value)),
        );
    }
    Some(Some(record.into()))
}

/// The merged node, without children. At least one side has it.
/// With `typed_by`, another conflict covers the type, and that side is in use.
pub fn merge_node(versions: &Versions<Option<&Node>>, typed_by: Option<&Side>, conflicts: &mut Vec<Conflict>) -> Node {
    let blank: Node = Node::default();
    let nodes: Versions<&Node> = match (versions.base.unwrap_or(&blank), versions.ours, versions.theirs) {
        (base, Some(ours), Some(theirs)) if !is_same(ours, theirs) => Versions { base, ours, theirs },
        (_, ours, theirs) => return childless(ours.or(theirs).unwrap_or(&blank)),
    };
    let id = || nodes.ours.id.clone();
    let mut merged: Node = Node::new(id(), nodes.map(|node| node.type_name.clone()).preferring(Side::Ours).clone());
    let mut of_params: Vec<Conflict> = Vec::new();
    merged.params = merge_fields(
        &nodes.map(|node| node.params.clone()),
        |param| About::Param { node: id(), param },
        &mut of_params,
    );
    // Parameters belong to a type, so a new type only combines with edits to parameters that it has too.
    let retyped: &Node = if nodes.ours.type_name == nodes.base.type_name { nodes.theirs } else { nodes.ours };
    let has_strays: bool = merged.params.iter().any(|(name, _)| retyped.params.get(name).is_none());
    let is_torn: bool = nodes.map(|node| &node.type_name).agreed().is_none() || has_strays || !of_params.is_empty();
    if let Some(used) = typed_by.map(|side| nodes.of(*side)) {
        (merged.type_name, merged.params, of_params) = (used.type_name.clone(), used.params.clone(), Vec::new());
    } else if nodes.ours.type_name != nodes.theirs.type_name && is_torn {
        of_params = vec![Conflict::new(About::Type { node: id() }, type_json(nodes.ours), type_json(nodes.theirs))];
        (merged.type_name, merged.params) = (nodes.ours.type_name.clone(), nodes.ours.params.clone());
    }
    conflicts.append(&mut of_params);
    let fields: Fields =
        merge_fields(&nodes.map(|node| node_fields(node)), |field| About::Field { node: id(), field }, conflicts);
    fields.iter().for_each(|(field, value)| set_node_field(&mut merged, field, value));
    merged.extras.comments = merge_lists(&nodes.map(|node| node.extras.comments.clone()));
    merged
}

/// The merged tree, without nodes.
pub fn merge_header(trees: &Versions<&Tree>, conflicts: &mut Vec<Conflict>) -> Tree {
    let mut merged: Tree = Tree::default();
    let fields: Fields = merge_fields(&trees.map(|tree| file_fields(tree)), |field| About::File { field }, conflicts);
    fields.iter().for_each(|(field, value)| set_file_field(&mut merged, field, value));
    let stored: Versions<Option<&Json>> = trees.map(|tree| tree.extras.fields.get(CONFLICTS_FIELD));
    set(&mut merged.extras.fields, CONFLICTS_FIELD, stored.preferring(Side::Ours).unwrap_or(&Json::Null));
    merged.extras.comments = merge_lists(&trees.map(|tree| tree.extras.comments.clone()));
    for name in trees.ours.blackboard.keys().chain(trees.theirs.blackboard.keys()).collect::<BTreeSet<&Name>>() {
        let keys: Versions<Option<&KeyDecl>> = trees.map(|tree| tree.blackboard.get(name));
        let [ours, theirs] = [Side::Ours, Side::Theirs].map(|side| merge_key(&keys, side));
        // A key that one side removed and the other changed is kept meanwhile, since nodes may use it.
        let in_use: Side = if ours.is_some() { Side::Ours } else { Side::Theirs };
        if ours != theirs {
            let about: About = About::Key { key: name.clone() };
            conflicts
                .push(Conflict { in_use, ..Conflict::new(about, key_json(ours.as_ref()), key_json(theirs.as_ref())) });
        }
        merged.blackboard.extend(ours.or(theirs).map(|key| (name.clone(), key)));
    }
    merged
}

/// The merged key, with `side` deciding whatever is in dispute.
fn merge_key(keys: &Versions<Option<&KeyDecl>>, side: Side) -> Option<KeyDecl> {
    let (Some(base), Some(ours), Some(theirs)) = (keys.base, keys.ours, keys.theirs) else {
        return keys.preferring(side).cloned();
    };
    let keys: Versions<&KeyDecl> = Versions { base, ours, theirs };
    // A default only means something with its type.
    let (value_type, default) = *keys.map(|key| (&key.value_type, &key.default)).preferring(side);
    let mut key: KeyDecl = KeyDecl::new(value_type.clone());
    key.default = default.clone();
    key.scope = *keys.map(|key| key.scope).preferring(side);
    key.external = *keys.map(|key| key.external).preferring(side);
    key.help = keys.map(|key| key.help.clone()).preferring(side).clone();
    key.extras.fields = keys.map(|key| key.extras.fields.clone()).preferring(side).clone();
    key.extras.comments = merge_lists(&keys.map(|key| key.extras.comments.clone()));
    Some(key)
}
