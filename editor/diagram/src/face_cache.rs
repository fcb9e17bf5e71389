//! Keeps faces from one layout to the next, so that an edit wraps only the text of the nodes that it changed.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::{Catalog, Node};

use crate::face::{Face, Setting};
use crate::fonts::{Measure, text_width};

struct Entry {
    /// Keeps the node's address from being used again.
    _node: Arc<Node>,
    face: Arc<Face>,
    last_used: u64,
}

pub struct FaceCache {
    pub(crate) measure: Measure,
    catalog: Arc<Catalog>,
    /// By the node's address in memory. Versions of a tree share the nodes that an edit left alone.
    entries: FxHashMap<usize, Entry>,
    layout_number: u64,
}

impl Default for FaceCache {
    fn default() -> Self {
        Self::new(text_width)
    }
}

impl FaceCache {
    pub fn new(measure: Measure) -> Self {
        Self { measure, catalog: Arc::default(), entries: FxHashMap::default(), layout_number: 0 }
    }

    /// Begins a layout of `rows` cards. Once the cache is far larger than that, it drops what the last did not use.
    pub(crate) fn begin(&mut self, catalog: &Arc<Catalog>, rows: usize) {
        if !Arc::ptr_eq(&self.catalog, catalog) {
            self.catalog = catalog.clone();
            self.entries.clear();
        } else if self.entries.len() > 2 * rows + 1000 {
            self.entries.retain(|_, entry| entry.last_used == self.layout_number);
        }
        self.layout_number += 1;
    }

    pub(crate) fn face(&mut self, node: &Arc<Node>, setting: Setting) -> Arc<Face> {
        let key = Arc::as_ptr(node).addr();
        if let Some(entry) = self.entries.get_mut(&key).filter(|entry| entry.face.setting == setting) {
            entry.last_used = self.layout_number;
            return entry.face.clone();
        }
        let face = Arc::new(Face::new(node, &self.catalog, setting, self.measure));
        self.entries.insert(key, Entry { _node: node.clone(), face: face.clone(), last_used: self.layout_number });
        face
    }
}
