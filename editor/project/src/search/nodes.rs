//! Finding nodes by their text.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::format::caption;
use treewright_model::{Catalog, Json, Node, Sources, Tree};

use super::fuzzy::{Query, fold};
use crate::keys::values_of;

/// Keeps the searchable text of each tree until that tree or the catalog changes.
#[derive(Default)]
pub struct NodeFinder {
    catalog: Arc<Catalog>,
    trees: FxHashMap<String, TreeTexts>,
}

#[derive(Default)]
struct TreeTexts {
    tree: Arc<Tree>,
    nodes: Vec<(Arc<Node>, String)>,
}

impl NodeFinder {
    /// The nodes of one tree, in outline order, whose caption, type, note or values hold every typed word.
    pub fn find(&mut self, sources: &Sources, path: &str, query: &Query) -> Vec<Arc<Node>> {
        let Some(tree) = sources.trees.get(path).filter(|_| !query.is_empty()) else { return Vec::new() };
        if !Arc::ptr_eq(&self.catalog, &sources.catalog) {
            *self = Self { catalog: sources.catalog.clone(), ..Self::default() };
        }
        let texts: &mut TreeTexts = self.trees.entry(path.to_owned()).or_default();
        if !Arc::ptr_eq(&texts.tree, tree) {
            let nodes = tree.nodes().map(|node| (node.clone(), text_of(node, &sources.catalog))).collect();
            *texts = TreeTexts { tree: tree.clone(), nodes };
        }
        texts.nodes.iter().filter(|(_, text)| query.is_within(text)).map(|(node, _)| node.clone()).collect()
    }
}

fn text_of(node: &Node, catalog: &Catalog) -> String {
    let mut text = format!("{} {} {} {}", caption(node, catalog), node.name, node.type_name, node.note);
    values_of(node).for_each(|value| append_values(value, &mut text));
    fold(&text)
}

fn append_values(value: &Json, text: &mut String) {
    match value {
        Json::Array(items) => items.iter().for_each(|item| append_values(item, text)),
        Json::Object(fields) => fields.values().for_each(|field| append_values(field, text)),
        Json::String(words) => text.extend([" ", words]),
        other => text.extend([" ", &other.to_string()]),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixtures::sources;

    #[test]
    fn finds_by_name_note_type_and_nested_values_and_follows_edits() {
        let tree = |note: &str| {
            json!({ "root": { "id": "a", "type": "Sequence", "name": "Ambush", "children": [
                { "id": "b", "type": "Wait", "note": note, "params": { "seconds": 2 } },
                { "id": "c", "type": "Alert", "params": { "lines": [{ "text": "Contacts ahead" }] } } ] } })
        };
        let mut finder = NodeFinder::default();
        let mut ids = |sources: &Sources, typed: &str| -> String {
            finder.find(sources, "m.tree.json", &Query::new(typed)).iter().map(|node| node.id.as_str()).collect()
        };
        let before: Sources = sources([("m", tree("after the ambush"))]);
        assert_eq!(["AMBUSH", "wait ambush", "contacts", ""].map(|typed| ids(&before, typed)), ["ab", "b", "c", ""]);
        let after = Sources { catalog: before.catalog.clone(), ..sources([("m", tree(""))]) };
        assert_eq!(ids(&after, "ambush"), "a");
    }
}
