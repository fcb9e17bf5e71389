//! The assets that a tree names.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use treewright_model::{BuiltIn, Json, NodeType, ParamSpec, Place, ProjectPath, Sources, Tree, Type, bound_key};

use crate::keys::arguments;

pub struct AssetUse<'a> {
    pub written: &'a str,
    /// With `/` for each `\`.
    pub path: String,
    pub place: Place,
}

/// The paths that linting the tree at `path` looks for on disk.
pub fn assets_of(sources: &Sources, path: &str) -> BTreeSet<String> {
    let uses = sources.trees.get(path).into_iter().flat_map(|tree| asset_uses(sources, tree));
    uses.map(|asset| asset.path).filter(|path| !ProjectPath::new(path).leaves_project()).collect()
}

/// Those in the defaults of keys, in parameters, and in the arguments of embeddings.
pub fn asset_uses<'a>(sources: &Sources, tree: &'a Tree) -> Vec<AssetUse<'a>> {
    let mut uses = Vec::new();
    let mut add = |value: Option<&'a Json>, value_type: &Type, place: &dyn Fn() -> Place| {
        visit_assets(value, value_type, &mut |written| {
            uses.push(AssetUse { written, path: ProjectPath::with_slashes(written), place: place() });
        });
    };
    for (name, key) in &tree.blackboard {
        add(key.default.as_ref(), &key.value_type, &|| Place::Key(name.clone()));
    }
    let mut types = FxHashMap::default();
    for node in tree.nodes().filter(|node| !node.params.is_empty()) {
        let find = || sources.catalog.nodes.get(&node.type_name).filter(|known| may_name_assets(known));
        let Some(node_type) = *types.entry(&node.type_name).or_insert_with(find) else { continue };
        for (name, value) in node.params.iter() {
            if let Some(param) = node_type.params.get(name).filter(|param| !param.output) {
                add(Some(value), &param.value_type, &|| Place::Param(node.id.clone(), name.clone()));
            }
        }
        if let Some((inner, given)) =
            tree.embedded_paths(node).iter().find_map(|path| sources.trees.get(path)).zip(arguments(node))
        {
            for (name, key) in &inner.blackboard {
                add(given.get(name.as_str()), &key.value_type, &|| Place::Param(node.id.clone(), "keys".into()));
            }
        }
    }
    uses
}

fn may_name_assets(node_type: &NodeType) -> bool {
    let may_hold = |param: &ParamSpec| matches!(param.value_type, Type::Asset | Type::List(_) | Type::Record(_));
    node_type.built_in == Some(BuiltIn::EmbeddedTree) || node_type.params.values().any(may_hold)
}

fn visit_assets<'a>(value: Option<&'a Json>, value_type: &Type, visit: &mut impl FnMut(&'a str)) {
    match (value_type, value) {
        (Type::Asset, Some(Json::String(path))) if !path.is_empty() => visit(path),
        (Type::List(item), Some(Json::Array(items))) => {
            for each in items {
                visit_assets(Some(each), &item.value_type, visit);
            }
        }
        (Type::Record(fields), Some(record @ Json::Object(given))) if bound_key(record).is_none() => {
            for (name, field) in fields.iter() {
                visit_assets(given.get(name.as_str()), &field.value_type, visit);
            }
        }
        _ => {}
    }
}
