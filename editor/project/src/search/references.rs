//! Every use of a symbol, in trees, catalogs and scenarios.

use super::uses::{Symbol, Use, find_uses};
use crate::document::Document;
use crate::vocabulary::{Location, Reference, event_references, type_references, value_references};

/// Those in nodes come in the order of the outline.
pub fn find_references(document: &Document, symbol: &Symbol) -> Vec<Reference> {
    let sources = document.sources();
    let of_node = |Use { file, node, verb }| Reference { file, location: Location::Node(node.id.clone()), verb };
    let mut found = match symbol {
        Symbol::Key { .. } | Symbol::Type(_) | Symbol::Tree(_) => {
            find_uses(sources, symbol).into_iter().map(of_node).collect()
        }
        Symbol::Event(name) => event_references(sources, name),
        Symbol::NamedType(name) => type_references(document, name),
        Symbol::Value(site, value) => value_references(document, Some(site), value),
        Symbol::Text(text) => value_references(document, None, text),
    };
    let scenarios = document.scenarios().filter(|(_, scenario)| symbol.is_named_in(sources, scenario));
    found.extend(scenarios.map(|(path, _)| Reference {
        file: path.to_owned(),
        location: Location::Scenario,
        verb: "",
    }));
    found
}
