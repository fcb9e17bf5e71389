//! Carries a recording over to an edited tree, whose nodes and keys have other numbers.

use std::sync::Arc;

use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, TraceEvent, Value};

use super::events::renumbered;
use super::store::{Baseline, Recording, roots_by_file};

impl Recording {
    /// Carries the past over to an edited tree. Nodes and keys are matched by address; the rest are dropped.
    pub fn move_to(&mut self, outline: Arc<Outline>) {
        let old: Arc<Outline> = Arc::clone(&self.outline);
        let nodes: Vec<Option<NodeIndex>> = old.nodes().map(|node| outline.find(&old.address(node))).collect();
        let keys: Vec<Option<KeyIndex>> =
            (0..old.keys().len() as u32).map(|key| outline.find_key(&old.key_address(KeyIndex(key)))).collect();
        let same_nodes: bool = nodes.iter().copied().eq(outline.nodes().map(Some));
        if same_nodes && keys.iter().copied().eq((0..outline.keys().len() as u32).map(|at| Some(KeyIndex(at)))) {
            (self.roots, self.outline) = (roots_by_file(&outline), outline);
            return;
        }
        let new_node = |node: NodeIndex| nodes[node.0 as usize];
        let new_key = |key: KeyIndex| keys[key.0 as usize];
        let mut values: Vec<Option<Value>> = outline.keys().iter().map(|key| key.initial.clone()).collect();
        for (key, value) in keys.iter().zip(&self.baseline.values) {
            if let Some(key) = key {
                values[key.0 as usize].clone_from(value);
            }
        }
        let running: Vec<NodeIndex> = self.baseline.running.iter().copied().filter_map(new_node).collect();
        let baseline = Baseline { seconds: self.baseline.seconds, running, values };
        let past: Self = std::mem::replace(self, Self::starting_after(self.first_tick, outline, baseline));
        let new = Arc::clone(&self.outline);
        // Scores go by the order of the children.
        let still_fits = |event: &TraceEvent| match event {
            TraceEvent::Scores { node, .. } => {
                new_node(*node).is_some_and(|now| old.children(*node).map(new_node).eq(new.children(now).map(Some)))
            }
            _ => true,
        };
        for packed in past.ticks {
            let fitting = packed.unpack().into_iter().filter(still_fits);
            let kept: Vec<TraceEvent> = fitting.filter_map(|event| renumbered(event, &new_node, &new_key)).collect();
            self.push(packed.seconds, &kept);
        }
    }
}
