//! Advice on keys that do nothing and assets that are not there.

use std::path::Path;

use rustc_hash::FxHashMap;
use treewright_model::{Code, Diagnostic, Json, Place, Scope, Sources, Tree, Type, bound_key, closest_name};

use super::{MISSING_ASSET, NEVER_SET, UNUSED_KEY};
use crate::keys::{Access, trees_sharing, visit_keys};

/// Each suggestion lists a folder, so only a tree's first missing assets get one.
const MOST_SUGGESTIONS: usize = 10;

pub fn advise_on_keys(sources: &Sources, path: &str, tree: &Tree) -> Vec<Diagnostic> {
    if tree.blackboard.is_empty() {
        return Vec::new();
    }
    // For each key that a node names: whether one may write it.
    let mut used: FxHashMap<&str, bool> = FxHashMap::default();
    for node in tree.nodes() {
        visit_keys(node, &sources.catalog, |key, access| *used.entry(key).or_default() |= access != Access::Reads);
    }
    let mut advice: Vec<Diagnostic> = Vec::new();
    for (name, key) in &tree.blackboard {
        let (code, message): (&'static str, String) = match used.get(name.as_str()) {
            None if trees_sharing(sources, path, name).len() <= 1 => {
                (UNUSED_KEY, format!("the key '{name}' is never used"))
            }
            Some(false) if key.scope == Scope::Local && !key.external && key.default.is_none() => {
                (NEVER_SET, format!("the key '{name}' is read, but it has no default and nothing sets it"))
            }
            _ => continue,
        };
        advice.push(Diagnostic::warning(Code::Advice(code), path, Place::Key(name.clone()), message));
    }
    advice
}

pub fn advise_on_assets(sources: &Sources, path: &str, tree: &Tree, root: &Path) -> Vec<Diagnostic> {
    // For each asset: `None` if it is there, or else what was probably meant.
    let mut findings: FxHashMap<String, Option<Option<String>>> = FxHashMap::default();
    let mut advice: Vec<Diagnostic> = Vec::new();
    let mut check = |value: &Json, value_type: &Type, place: &dyn Fn() -> Place| {
        visit_assets(value, value_type, &mut |written| {
            let asset: String = written.replace('\\', "/");
            let may_suggest: bool = advice.len() < MOST_SUGGESTIONS;
            let look =
                || (!root.join(&asset).exists()).then(|| may_suggest.then(|| closest_asset(root, &asset)).flatten());
            if let Some(meant) = findings.entry(asset.clone()).or_insert_with(look) {
                let message: String = format!("the asset '{asset}' is not in the project");
                let warning = Diagnostic::warning(Code::Advice(MISSING_ASSET), path, place(), message);
                advice.push(warning.about(written, meant.as_deref()));
            }
        });
    };
    for (name, key) in &tree.blackboard {
        key.default.iter().for_each(|value| check(value, &key.value_type, &|| Place::Key(name.clone())));
    }
    for node in tree.nodes().filter(|node| !node.params.is_empty()) {
        let Some(spec) = sources.catalog.nodes.get(&node.type_name) else { continue };
        for (name, value) in node.params.iter() {
            if let Some(param) = spec.params.get(name).filter(|param| !param.output) {
                check(value, &param.value_type, &|| Place::Param(node.id.clone(), name.clone()));
            }
        }
        if let Some((inner, given)) =
            node.embedded_path().and_then(|inner| sources.trees.get(&inner)).zip(node.params.get("keys"))
        {
            for (name, key) in &inner.blackboard {
                let place = || Place::Param(node.id.clone(), "keys".into());
                given.get(name.as_str()).into_iter().for_each(|value| check(value, &key.value_type, &place));
            }
        }
    }
    advice
}

/// The file of the same folder whose name is closest.
fn closest_asset(root: &Path, asset: &str) -> Option<String> {
    const MOST_COMPARED: usize = 1_000;
    let (folder, name): (&str, &str) = asset.split_at(asset.rfind('/').map_or(0, |slash| slash + 1));
    let entries = std::fs::read_dir(root.join(folder)).ok()?.flatten().take(MOST_COMPARED);
    let names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    Some(format!("{folder}{}", closest_name(name, names.iter().map(String::as_str))?))
}

fn visit_assets(value: &Json, value_type: &Type, visit: &mut impl FnMut(&str)) {
    match (value_type, value) {
        (Type::Asset, Json::String(path)) if !path.is_empty() => visit(path),
        (Type::List(item), Json::Array(items)) => {
            items.iter().for_each(|each| visit_assets(each, &item.value_type, visit))
        }
        (Type::Record(fields), Json::Object(given)) if bound_key(value).is_none() => {
            for (name, field) in fields.iter() {
                given.get(name.as_str()).into_iter().for_each(|each| visit_assets(each, &field.value_type, visit));
            }
        }
        _ => {}
    }
}
