//! Gives the declarations that name a type the type that the catalog has under that name.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Catalog, Name, NamedType, ParamSpec, Sources, Tree, Type, WrittenType};

/// The most types, items and fields that a named type can stand for, with the names inside it written out.
pub const MAX_TYPE_PARTS: usize = 1000;
/// The longest chain of types that name each other.
pub const MAX_TYPE_CHAIN: usize = 32;

pub type Types = BTreeMap<Name, ParamSpec>;

/// Whether a `"type"` is a name: it is not empty, and not a plain type's word in any letter case.
pub fn is_type_name(word: &str) -> bool {
    !word.is_empty() && !Type::WORDS.iter().any(|plain| plain.eq_ignore_ascii_case(word))
}

fn inner_specs(value_type: &Type) -> Vec<&ParamSpec> {
    match value_type {
        Type::List(item) => vec![item],
        Type::Record(fields) => fields.values().collect(),
        _ => Vec::new(),
    }
}

/// The names that a declaration uses, at any depth, but not those inside the types that it names.
pub fn names_in(written: WrittenType<'_>) -> Vec<&Name> {
    match written {
        WrittenType::Named(name) => vec![name],
        WrittenType::Plain(plain) => {
            inner_specs(plain).into_iter().flat_map(|spec| names_in(spec.written_type())).collect()
        }
    }
}

/// A declaration and those inside it, each with its name, as far as they use named types. The reader can check the
/// defaults of all others.
pub fn specs_with_names<'a>(name: &'a str, spec: &'a ParamSpec) -> Vec<(&'a str, &'a ParamSpec)> {
    let inner = match spec.written_type() {
        WrittenType::Named(_) => return vec![(name, spec)],
        WrittenType::Plain(Type::List(item)) => specs_with_names("item", item),
        WrittenType::Plain(Type::Record(fields)) => {
            fields.iter().flat_map(|(name, field)| specs_with_names(name, field)).collect()
        }
        WrittenType::Plain(_) => Vec::new(),
    };
    if inner.is_empty() { inner } else { [(name, spec)].into_iter().chain(inner).collect() }
}

/// An unknown name stands for `any`.
fn resolved(written: WrittenType<'_>, types: &Types) -> (Type, Option<NamedType>) {
    let plain: Type = match written {
        WrittenType::Named(name) => {
            let stands_for: Type = types.get(name).map(|spec| spec.value_type.clone()).unwrap_or_default();
            return (stands_for.clone(), Some(NamedType { name: name.clone(), stands_for }));
        }
        WrittenType::Plain(Type::List(item)) => Type::List(Arc::new(resolve_spec(item, types))),
        WrittenType::Plain(Type::Record(fields)) => Type::Record(Arc::new(
            fields.iter().map(|(name, field)| (name.clone(), resolve_spec(field, types))).collect(),
        )),
        WrittenType::Plain(plain) => plain.clone(),
    };
    (plain, None)
}

pub fn resolve_spec(spec: &ParamSpec, types: &Types) -> ParamSpec {
    let (value_type, named) = resolved(spec.written_type(), types);
    ParamSpec { value_type, named, ..spec.clone() }
}

/// The same tree if none of its keys names a type.
pub fn resolve_tree(tree: &Arc<Tree>, catalog: &Catalog) -> Arc<Tree> {
    if !has_names(tree) {
        return tree.clone();
    }
    let mut tree = Tree::clone(tree);
    for key in tree.blackboard.values_mut() {
        (key.value_type, key.named) = resolved(key.written_type(), &catalog.types);
    }
    Arc::new(tree)
}

/// The tree with each name replaced by the type that it stands for, so that it needs no catalog.
pub fn without_names(tree: &Arc<Tree>, catalog: &Catalog) -> Arc<Tree> {
    fn written_out(value_type: &Type) -> Type {
        let part =
            |spec: &ParamSpec| ParamSpec { value_type: written_out(&spec.value_type), named: None, ..spec.clone() };
        match value_type {
            Type::List(item) => Type::List(Arc::new(part(item))),
            Type::Record(fields) => {
                Type::Record(Arc::new(fields.iter().map(|(name, field)| (name.clone(), part(field))).collect()))
            }
            plain => plain.clone(),
        }
    }
    let mut tree = resolve_tree(tree, catalog);
    if has_names(&tree) {
        for key in Arc::make_mut(&mut tree).blackboard.values_mut() {
            (key.value_type, key.named) = (written_out(&key.value_type), None);
        }
    }
    tree
}

/// Whether one of its keys names a type.
pub fn has_names(tree: &Tree) -> bool {
    tree.blackboard.values().any(|key| !names_in(key.written_type()).is_empty())
}

impl Sources {
    /// Call it whenever the catalog has changed.
    pub fn resolve_named_types(&mut self) {
        for tree in self.trees.values_mut() {
            *tree = resolve_tree(tree, &self.catalog);
        }
    }
}

/// Resolves the types that name each other. Those that cannot be used stand for `any`, and come with the cause.
pub fn resolve_types(written: &Types) -> (Types, Vec<(Name, String)>) {
    let (mut types, mut faults) = (Types::new(), Vec::new());
    let mut pending: Vec<(&Name, &ParamSpec)> = written.iter().collect();
    for _ in 0..MAX_TYPE_CHAIN {
        let is_known = |name: &&Name| types.contains_key(*name) || !written.contains_key(*name);
        let ready: Vec<_> =
            pending.extract_if(.., |(_, spec)| names_in(spec.written_type()).iter().all(is_known)).collect();
        for (name, spec) in ready {
            let mut spec: ParamSpec = resolve_spec(spec, &types);
            if !has_at_most(&spec.value_type, &mut { MAX_TYPE_PARTS }) {
                faults.push((name.clone(), format!("has more than the limit of {MAX_TYPE_PARTS} parts")));
                spec = ParamSpec::default();
            }
            types.insert(name.clone(), spec);
        }
    }
    for (name, _) in pending {
        faults.push((name.clone(), format!("holds itself, or a chain of more than {MAX_TYPE_CHAIN} named types")));
        types.insert(name.clone(), ParamSpec::default());
    }
    (types, faults)
}

fn has_at_most(value_type: &Type, parts: &mut usize) -> bool {
    parts.checked_sub(1).inspect(|left| *parts = *left).is_some()
        && inner_specs(value_type).into_iter().all(|spec| has_at_most(&spec.value_type, parts))
}
