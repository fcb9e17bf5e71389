//! A tree's parameters as properties for Godot's inspector.

use std::sync::Arc;

use godot::prelude::*;
use godot::register::info::PropertyHint;
use treewright_host::Value;
use treewright_host::model::format::read_tree;
use treewright_host::model::{Catalog, KeyDecl, Name, Scope, Sources, Type};

use crate::folder::Folder;
use crate::values::{dictionary, to_variant};

/// The `type`, `hint`, `hint_string` and `default` of each, by name. The tree need not compile.
pub fn describe(tree: &[u8], catalog: Arc<Catalog>, folder: &Folder) -> VarDictionary {
    let trees = read_tree("", tree).value.map(|tree| (String::new(), Arc::new(tree))).into_iter().collect();
    let mut sources = Sources { catalog, trees, language: None };
    sources.resolve_named_types();
    let keys = sources.trees.values().flat_map(|tree| &tree.blackboard);
    let parameters = keys.filter(|(_, key)| key.scope == Scope::Parameter);
    dictionary(parameters.map(|(name, key)| (name.as_str(), property(key, folder).to_variant())))
}

fn property(key: &KeyDecl, folder: &Folder) -> VarDictionary {
    let (variant_type, hint, hint_string) = shape(&key.value_type);
    let default: Option<Value> = key.default.as_ref().and_then(|default| key.value_type.read(default).ok());
    let default: Variant = match (default, &key.value_type) {
        // The inspector names an entity by its path, and a tree's own is only a number.
        (None, _) | (_, Type::Entity) => Variant::nil(),
        (Some(Value::Text(path)), _) if hint == PropertyHint::FILE => folder.locate(&path).to_variant(),
        (Some(value), _) => to_variant(&value),
    };
    dictionary([
        ("type", variant_type.ord().to_variant()),
        ("hint", hint.ord().to_variant()),
        ("hint_string", hint_string.to_variant()),
        ("default", default),
    ])
}

fn shape(value_type: &Type) -> (VariantType, PropertyHint, String) {
    let plain = |variant_type: VariantType| (variant_type, PropertyHint::NONE, String::new());
    match value_type {
        Type::Any => plain(VariantType::NIL),
        Type::Bool => plain(VariantType::BOOL),
        Type::Int => plain(VariantType::INT),
        Type::Float => plain(VariantType::FLOAT),
        Type::String => plain(VariantType::STRING),
        Type::Vec2 => plain(VariantType::VECTOR2),
        Type::Vec3 => plain(VariantType::VECTOR3),
        Type::Entity => plain(VariantType::NODE_PATH),
        Type::Color => plain(VariantType::COLOR),
        Type::Record(_) => plain(VariantType::DICTIONARY),
        Type::Asset => (VariantType::STRING, PropertyHint::FILE, String::new()),
        Type::Tree(paths) if paths.is_empty() => (VariantType::STRING, PropertyHint::FILE, "*.tree.json".to_owned()),
        Type::Enum(names) | Type::Tree(names) => choice(names),
        Type::List(item) if item.value_type == Type::Any => plain(VariantType::ARRAY),
        Type::List(item) => {
            let (item_type, hint, hint_string) = shape(&item.value_type);
            (VariantType::ARRAY, PropertyHint::TYPE_STRING, format!("{}/{}:{hint_string}", item_type.ord(), hint.ord()))
        }
    }
}

/// A hint cannot hold a name with a comma, so such an enum is typed in.
fn choice(names: &[Name]) -> (VariantType, PropertyHint, String) {
    let hint = if names.iter().any(|name| name.contains(',')) { PropertyHint::NONE } else { PropertyHint::ENUM };
    (VariantType::STRING, hint, names.join(","))
}
