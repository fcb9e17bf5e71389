//! Merges what nodes, keys and the file itself hold, as opposed to where the nodes stand.

use std::collections::BTreeSet;

use treewright_model::format::{CONFLICTS_FIELD, read_tree, write_tree};
use treewright_model::{Catalog, Fields, Json, KeyDecl, Name, Node, ParamSpec, Role, Tree, Type, WrittenType};

use super::conflict::{About, Conflict};
use super::element::{Element, merge_file, merge_value};
use super::lists::merge_sets;
use super::parts::{
    changed_fields, file_fields, key_json, node_fields, set, set_file_field, set_node_field, type_json,
};
use super::versions::{Side, Versions};
use crate::keys::setting_spec;

/// Merges each field as its type says. Returns the fields with our part of each conflict, and with theirs.
fn merge_fields<'a>(versions: &Versions<&Fields>, spec_of: impl Fn(&str) -> Option<&'a ParamSpec>) -> [Fields; 2] {
    let names: BTreeSet<&Name> = versions.ours.iter().chain(versions.theirs.iter()).map(|(name, _)| name).collect();
    Side::BOTH.map(|side| {
        let merge = |name: &&Name| {
            let values = versions.map(|fields| fields.get(name));
            let value = match spec_of(name) {
                Some(spec) if spec.role == Role::Transitions && values.agreed().is_none() => {
                    // With no transitions the list is left out, and a first or last one merges like any other.
                    let empty = Json::Array(Vec::new());
                    let lists = values.map(|list| list.or(Some(&empty)));
                    merge_value(&lists, &spec.value_type, side).filter(|list| *list != empty)?
                }
                spec => merge_value(&values, spec.map_or(&Type::Any, |spec| &spec.value_type), side)?,
            };
            Some(((*name).clone(), value))
        };
        names.iter().filter_map(merge).collect()
    })
}

/// A conflict for each field in which the results of [`merge_fields`] differ.
fn field_conflicts(sides: &[Fields; 2], about: impl Fn(Name) -> About) -> Vec<Conflict> {
    let conflict = |(name, ours, theirs): (&Name, Option<&Json>, Option<&Json>)| {
        Conflict::new(about(name.clone()), ours.cloned().unwrap_or_default(), theirs.cloned().unwrap_or_default())
    };
    changed_fields(&sides[0], &sides[1]).map(conflict).collect()
}

/// The merged node, without children. At least one side has it.
/// With `typed_by`, another conflict covers the type, and that side is in use.
pub fn merge_node(
    versions: &Versions<Option<&Node>>,
    typed_by: Option<&Side>,
    catalog: &Catalog,
    conflicts: &mut Vec<Conflict>,
) -> Node {
    let blank = Node::default();
    let nodes: Versions<&Node> = match (versions.base.unwrap_or(&blank), versions.ours, versions.theirs) {
        (base, Some(ours), Some(theirs)) if !ours.same_fields(theirs) => Versions { base, ours, theirs },
        (_, ours, theirs) => return ours.or(theirs).unwrap_or(&blank).without_children(),
    };
    let id = || nodes.ours.id.clone();
    let mut merged = Node::new(id(), nodes.map(|node| node.type_name.clone()).preferring(Side::Ours).clone());
    let declared = catalog.nodes.get(&merged.type_name);
    let params = merge_fields(&nodes.map(|node| &node.params), |name| declared?.params.get(name));
    let mut of_params = field_conflicts(&params, |param| About::Param { node: id(), param });
    [merged.params, _] = params;
    // Parameters belong to a type, so a new type only combines with edits to parameters that it has too.
    let retyped: &Node = if nodes.ours.type_name == nodes.base.type_name { nodes.theirs } else { nodes.ours };
    let has_foreign_params = merged.params.iter().any(|(name, _)| retyped.params.get(name).is_none());
    let is_in_conflict =
        nodes.map(|node| &node.type_name).agreed().is_none() || has_foreign_params || !of_params.is_empty();
    if let Some(used) = typed_by.map(|side| nodes.of(*side)) {
        (merged.type_name, merged.params, of_params) = (used.type_name.clone(), used.params.clone(), Vec::new());
    } else if nodes.ours.type_name != nodes.theirs.type_name && is_in_conflict {
        of_params = vec![Conflict::new(About::Type { node: id() }, type_json(nodes.ours), type_json(nodes.theirs))];
        (merged.type_name, merged.params) = (nodes.ours.type_name.clone(), nodes.ours.params.clone());
    }
    conflicts.append(&mut of_params);
    let settings = merge_fields(&nodes.map(|node| &node.as_child), setting_spec);
    conflicts.extend(field_conflicts(&settings, |setting| About::Setting { node: id(), setting }));
    [merged.as_child, _] = settings;
    let fields = merge_fields(&nodes.map(|node| node_fields(node)).as_ref(), |_| None);
    conflicts.extend(field_conflicts(&fields, |field| About::Field { node: id(), field }));
    for (field, value) in fields[0].iter() {
        set_node_field(&mut merged, field, value);
    }
    merged.extras.comments = merge_sets(&nodes.map(|node| &node.extras.comments[..]));
    merged
}

/// The merged tree, without nodes.
pub fn merge_header(trees: &Versions<&Tree>, conflicts: &mut Vec<Conflict>) -> Tree {
    let mut merged = Tree::default();
    let fields = merge_fields(&trees.map(|tree| file_fields(tree)).as_ref(), |_| None);
    conflicts.extend(field_conflicts(&fields, |field| About::File { field }));
    for (field, value) in fields[0].iter() {
        set_file_field(&mut merged, field, value);
    }
    let stored: Versions<Option<&Json>> = trees.map(|tree| tree.extras.fields.get(CONFLICTS_FIELD));
    set(&mut merged.extras.fields, CONFLICTS_FIELD, stored.preferring(Side::Ours).unwrap_or(&Json::Null));
    merged.extras.comments = merge_sets(&trees.map(|tree| &tree.extras.comments[..]));
    for name in trees.ours.blackboard.keys().chain(trees.theirs.blackboard.keys()).collect::<BTreeSet<&Name>>() {
        let keys: Versions<Option<&KeyDecl>> = trees.map(|tree| tree.blackboard.get(name));
        let [ours, theirs] = Side::BOTH.map(|side| merge_key(&keys, side));
        // A key that one side removed and the other changed is kept meanwhile, since nodes may use it.
        let in_use: Side = if ours.is_some() { Side::Ours } else { Side::Theirs };
        if ours != theirs {
            let about = About::Key { key: name.clone() };
            conflicts
                .push(Conflict { in_use, ..Conflict::new(about, key_json(ours.as_ref()), key_json(theirs.as_ref())) });
        }
        merged.blackboard.extend(ours.or(theirs).map(|key| (name.clone(), key)));
    }
    merged
}

/// The merged key, with `side`'s part of each conflict.
fn merge_key(keys: &Versions<Option<&KeyDecl>>, side: Side) -> Option<KeyDecl> {
    let Some(keys) = keys.transpose().filter(|keys| keys.agreed().is_none()) else {
        return keys.preferring(side).cloned();
    };
    let typed = |key: &&KeyDecl| KeyDecl {
        named: key.named.clone(),
        default: key.default.clone(),
        ..KeyDecl::new(key.value_type.clone())
    };
    let is_named =
        [keys.base, keys.ours, keys.theirs].iter().any(|key| matches!(key.written_type(), WrittenType::Named(_)));
    let mut key: KeyDecl = match merge_type_and_default(&keys, side).filter(|_| !is_named) {
        Some((value_type, default)) => KeyDecl { default, ..KeyDecl::new(value_type) },
        None => keys.map(typed).preferring(side).clone(),
    };
    key.scope = *keys.map(|key| key.scope).preferring(side);
    key.external = *keys.map(|key| key.external).preferring(side);
    key.help = keys.map(|key| key.help.clone()).preferring(side).clone();
    key.extras.fields = merge_fields(&keys.map(|key| &key.extras.fields), |_| None)[side as usize].clone();
    key.extras.comments = merge_sets(&keys.map(|key| &key.extras.comments[..]));
    Some(key)
}

/// Merges the values of an enum, the fields of a record and the parts of the default.
/// `None` if a side changed the kind of type, or if the merged default does not fit the merged type.
fn merge_type_and_default(keys: &Versions<&KeyDecl>, side: Side) -> Option<(Type, Option<Json>)> {
    let types = keys.map(|key| &key.value_type);
    if types.all().iter().any(|each| each.word() != types.base.word()) {
        return None;
    }
    let value_type = match types.agreed() {
        Some(agreed) => (*agreed).clone(),
        None => {
            let files = types.map(|each| {
                let blackboard = [("key".into(), KeyDecl::new((*each).clone()))].into();
                Element::parse(&write_tree(&Tree { blackboard, ..Tree::default() }))
            });
            merge_file(&files.transpose()?, read_tree)?[side as usize].blackboard.get("key")?.value_type.clone()
        }
    };
    let default = merge_value(&keys.map(|key| key.default.as_ref()), &value_type, side);
    default.as_ref().is_none_or(|default| value_type.read(default).is_ok()).then_some((value_type, default))
}
