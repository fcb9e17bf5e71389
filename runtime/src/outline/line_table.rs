//! The lines of an outline, by where they can turn up.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::Name;
use treewright_model::expr::Expression;

use crate::trace::{KeyIndex, NodeIndex};

#[derive(Debug, Default)]
pub(crate) struct LineTable {
    /// By node, parameter and JSON pointer.
    pub written: FxHashMap<(NodeIndex, Name, String), PlacedLine>,
    /// The lines that the tree puts in keys.
    pub stored: Vec<(KeyIndex, PlacedLine)>,
    /// The parameters that are given a line by their embedding, and that no node writes.
    pub only_given: FxHashSet<KeyIndex>,
}

/// A line in one embedding of its tree.
#[derive(Debug)]
pub(crate) struct PlacedLine {
    pub id: Name,
    pub source: Arc<str>,
    /// Its template in the program's language.
    pub shown: String,
    pub slots: Vec<(String, Expression)>,
    /// The slot of each key number in those expressions.
    pub keys: Arc<[KeyIndex]>,
}
