//! Goes through every type that a file declares, down to the items and fields.

use std::sync::Arc;

use treewright_model::{ParamSpec, Type, WrittenType};

use super::entry::EntryKind;
use super::reference::{EnumSite, Owner};
use crate::document::Content;

/// The file after `edit` has seen each declaration, outer ones first. A named type is not entered where it is used.
///
/// Of a key, only the type and the default are passed and kept.
pub fn with_declarations(file: &str, content: &Content, mut edit: impl FnMut(&EnumSite, &mut ParamSpec)) -> Content {
    let mut content = content.clone();
    let mut visit = |owner: Owner, path: &[_], spec: &mut ParamSpec| {
        descend(&mut EnumSite { owner, path: path.to_vec() }, spec, &mut edit);
    };
    match &mut content {
        Content::Tree(tree) => {
            for (name, key) in &mut Arc::make_mut(tree).blackboard {
                let (named, default) = (key.named.take(), key.default.take());
                let mut spec = ParamSpec { named, default, ..ParamSpec::new(key.value_type.clone()) };
                visit(Owner::Key { file: file.to_owned(), key: name.clone() }, &[], &mut spec);
                (key.value_type, key.named, key.default) = (spec.value_type, spec.named, spec.default);
            }
        }
        Content::Catalog(catalog) => {
            let catalog = Arc::make_mut(catalog);
            for (name, spec) in &mut catalog.types {
                visit(Owner::Entry(EntryKind::NamedType, name.clone()), &[], spec);
            }
            for (name, node_type) in &mut catalog.nodes {
                for (param, spec) in &mut Arc::make_mut(node_type).params {
                    visit(Owner::Entry(EntryKind::NodeType, name.clone()), std::slice::from_ref(param), spec);
                }
            }
            for (name, event) in &mut catalog.events {
                if let Some(payload) = &mut event.payload {
                    visit(Owner::Entry(EntryKind::Event, name.clone()), &[], payload);
                }
            }
        }
        _ => {}
    }
    content
}

fn descend(site: &mut EnumSite, spec: &mut ParamSpec, edit: &mut impl FnMut(&EnumSite, &mut ParamSpec)) {
    let is_named = matches!(spec.written_type(), WrittenType::Named(_));
    if !is_named {
        spec.named = None;
    }
    edit(site, spec);
    match &mut spec.value_type {
        _ if is_named => {}
        Type::List(item) => descend(site, Arc::make_mut(item), edit),
        Type::Record(fields) => {
            for (name, field) in Arc::make_mut(fields) {
                site.path.push(name.clone());
                descend(site, field, edit);
                site.path.pop();
            }
        }
        _ => {}
    }
}
