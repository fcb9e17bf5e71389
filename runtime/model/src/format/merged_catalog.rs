//! Joins a project's catalogs to the built-in node types.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Catalog, Code, Diagnostic, EventSpec, Name, NodeType, Place, built_ins};

/// Joins catalogs, each with its path, to the built-ins.
///
/// A placeholder gives way to a real type of its name, and a later built-in to either. Any other clash is an error, and the first type stays.
pub fn merge_catalogs<'a>(catalogs: impl IntoIterator<Item = (&'a str, &'a Catalog)>) -> (Catalog, Vec<Diagnostic>) {
    let mut merger = Merger { merged: built_ins().clone(), ..Merger::default() };
    let catalogs: Vec<(&str, &Catalog)> = catalogs.into_iter().collect();
    for placeholders in [false, true] {
        for (file, catalog) in &catalogs {
            let types =
                catalog.nodes.iter().filter(|(_, each)| !each.is_built_in() && each.placeholder == placeholders);
            for (name, node_type) in types {
                merger.add_type(file, name, node_type);
            }
        }
    }
    for (file, catalog) in &catalogs {
        for (name, event) in &catalog.events {
            merger.add_event(file, name, event);
        }
    }
    (merger.merged, merger.problems)
}

#[derive(Default)]
struct Merger<'a> {
    merged: Catalog,
    /// The file that declares each type.
    origins: BTreeMap<&'a str, &'a str>,
    problems: Vec<Diagnostic>,
}

impl<'a> Merger<'a> {
    fn add_type(&mut self, file: &'a str, name: &'a Name, node_type: &Arc<NodeType>) {
        let gives_way = |earlier: &&Arc<NodeType>| earlier.built_in.is_some_and(|built_in| !built_in.reserves_name());
        let Some(earlier) = self.merged.nodes.get(name).filter(|earlier| !gives_way(earlier)) else {
            self.merged.nodes.insert(name.clone(), node_type.clone());
            self.origins.insert(name, file);
            return;
        };
        let message: String = match self.origins.get(name.as_str()) {
            None => format!("'{name}' is the name of a built-in node type; give this one another name"),
            Some(_) if node_type.placeholder && !earlier.placeholder => return,
            Some(origin) => format!("the node type '{name}' is also declared in {origin}; rename or remove one"),
        };
        self.problems.push(Diagnostic::error(Code::NameClash, file, Place::NodeType(name.clone()), message));
    }

    fn add_event(&mut self, file: &str, name: &Name, event: &EventSpec) {
        let earlier = self.merged.events.entry(name.clone()).or_insert_with(|| event.clone());
        earlier.keep_latest |= event.keep_latest;
        let payload = |event: &EventSpec| event.payload.as_ref().map(|payload| payload.value_type.clone());
        if payload(earlier) != payload(event) {
            let message = format!("the event '{name}' is declared in another catalog with another payload");
            self.problems.push(Diagnostic::error(Code::NameClash, file, Place::File, message));
        }
    }
}
