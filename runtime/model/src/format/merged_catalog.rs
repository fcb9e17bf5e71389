//! Joins a project's catalogs to the built-in node types.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::named_types::{Types, names_in, resolve_spec, resolve_types, specs_with_names};
use crate::{Catalog, Code, Diagnostic, EventSpec, Name, NodeType, ParamSpec, Place, Suggester, Type, built_ins};

/// Joins catalogs, each with its path, to the built-ins.
///
/// A placeholder gives way to a real type of its name, and a later built-in to either. Any other clash is an error, and the first type stays.
pub fn merge_catalogs<'a>(catalogs: impl IntoIterator<Item = (&'a str, &'a Catalog)>) -> (Catalog, Vec<Diagnostic>) {
    let mut merger = Merger {
        merged: built_ins().clone(),
        origins: BTreeMap::new(),
        problems: Vec::new(),
        suggester: Suggester::new(1),
    };
    let catalogs: Vec<(&str, &Catalog)> = catalogs.into_iter().collect();
    merger.add_named_types(&catalogs);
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

struct Merger<'a> {
    merged: Catalog,
    /// The file that declares each type.
    origins: BTreeMap<&'a str, &'a str>,
    problems: Vec<Diagnostic>,
    suggester: Suggester,
}

impl<'a> Merger<'a> {
    fn add_named_types(&mut self, catalogs: &[(&'a str, &'a Catalog)]) {
        let (mut written, mut files) = (Types::new(), BTreeMap::new());
        for (file, name, spec) in
            catalogs.iter().flat_map(|(file, each)| each.types.iter().map(move |(name, spec)| (*file, name, spec)))
        {
            let origin: &str = files.entry(name).or_insert(file);
            if written.entry(name.clone()).or_insert_with(|| spec.clone()).written_type() != spec.written_type() {
                let message = format!("the type '{name}' is declared differently in {origin}; rename or remove one");
                self.problems.push(Diagnostic::error(Code::NameClash, file, Place::NodeType(name.clone()), message));
            }
        }
        let faults: Vec<(Name, String)>;
        (self.merged.types, faults) = resolve_types(&written);
        for (name, cause) in faults {
            let message = format!("the type '{name}' {cause}");
            self.problems.push(Diagnostic::error(Code::Limit, files[&name], Place::NodeType(name), message));
        }
        for (name, spec) in &written {
            self.resolved(files[name], Place::NodeType(name.clone()), name, spec);
        }
    }

    /// Reports unknown names, and a default that does not fit the type that is named.
    fn resolved(&mut self, file: &str, place: Place, name: &str, spec: &ParamSpec) -> ParamSpec {
        let names: Vec<&Name> = names_in(spec.written_type());
        if names.is_empty() {
            return spec.clone();
        }
        for unknown in names.into_iter().filter(|name| !self.merged.types.contains_key(*name)) {
            let problem = Diagnostic::error(
                Code::Format,
                file,
                place.clone(),
                format!("no catalog declares the type '{unknown}'"),
            );
            let known = self.merged.types.keys().map(Name::as_str).chain(Type::WORDS);
            self.problems.push(problem.about(unknown, self.suggester.among(unknown, known)));
        }
        let spec: ParamSpec = resolve_spec(spec, &self.merged.types);
        for (name, part) in specs_with_names(name, &spec) {
            if let Some(Err(cause)) = part.default.as_ref().map(|default| part.read(default)) {
                let message = format!("the default of '{name}' {cause}");
                self.problems.push(Diagnostic::error(Code::BadValue, file, place.clone(), message));
            }
        }
        spec
    }

    fn resolved_type(&mut self, file: &str, name: &Name, node_type: &Arc<NodeType>) -> Arc<NodeType> {
        let mut resolved: Arc<NodeType> = node_type.clone();
        for (param, spec) in node_type.params.iter().filter(|(_, spec)| !names_in(spec.written_type()).is_empty()) {
            Arc::make_mut(&mut resolved).params[param] =
                self.resolved(file, Place::NodeType(name.clone()), param, spec);
        }
        resolved
    }

    fn add_type(&mut self, file: &'a str, name: &'a Name, node_type: &Arc<NodeType>) {
        let gives_way = |earlier: &&Arc<NodeType>| earlier.built_in.is_some_and(|built_in| !built_in.reserves_name());
        let Some(earlier) = self.merged.nodes.get(name).filter(|earlier| !gives_way(earlier)) else {
            let node_type: Arc<NodeType> = self.resolved_type(file, name, node_type);
            self.merged.nodes.insert(name.clone(), node_type);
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
        let payload = event.payload.as_ref().map(|payload| self.resolved(file, Place::File, name, payload));
        let event = &EventSpec { payload, ..event.clone() };
        let earlier = self.merged.events.entry(name.clone()).or_insert_with(|| event.clone());
        earlier.keep_latest |= event.keep_latest;
        let payload = |event: &EventSpec| event.payload.as_ref().map(|payload| payload.value_type.clone());
        if payload(earlier) != payload(event) {
            let message = format!("the event '{name}' is declared in another catalog with another payload");
            self.problems.push(Diagnostic::error(Code::NameClash, file, Place::File, message));
        }
    }
}
