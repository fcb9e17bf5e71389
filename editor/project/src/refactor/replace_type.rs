//! Replacing a node type everywhere.

use crate::document::{Outcome, WorkingCopy, display_name, rename_stubs, retyped};

impl WorkingCopy<'_> {
    /// Turns every node of type `old` into a `new`, keeping the parameters that fit. Stubs follow.
    pub fn replace_type(&mut self, old: &str, new: &str) -> Outcome {
        let catalog = self.catalog();
        let allowed = catalog.nodes.get(new).ok_or(format!("There is no node type '{new}'."))?.child_count();
        for (path, tree) in &self.sources().trees {
            if tree.nodes().any(|node| node.type_name == old && node.children.len() > *allowed.end()) {
                let file = display_name(path);
                return Err(format!("A '{old}' in {file} has more children than a '{new}' can hold.").into());
            }
        }
        self.edit_all_nodes(|node| node.type_name == old, |node| *node = retyped(node, new, catalog));
        self.edit_all_scenarios(|scenario| rename_stubs(scenario, &|name| (name == old).then(|| new.into())));
        Ok(())
    }
}
