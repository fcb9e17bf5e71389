//! The names that `End` nodes give to a run's ending.

use std::collections::BTreeSet;

use treewright_model::{BuiltIn, Name, Node, Sources};
use treewright_runtime::outline::Outline;

/// The outcome that an `End` names, if it names one.
pub fn outcome_of(end: &Node) -> Option<&str> {
    end.param("outcome")?.as_str().filter(|outcome| !outcome.is_empty())
}

/// The outcomes that the tree names, in its disabled branches too.
pub fn outcome_names(outline: &Outline) -> BTreeSet<Name> {
    let Sources { catalog, trees, .. } = outline.sources();
    let is_end = |node: &Node| catalog.nodes.get(&node.type_name).is_some_and(|it| it.built_in == Some(BuiltIn::End));
    let ends = trees.values().flat_map(|tree| tree.nodes()).filter(|node| is_end(node));
    ends.filter_map(|end| outcome_of(end)).map(Name::from).collect()
}
