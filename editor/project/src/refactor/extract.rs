//! Moving a branch into a tree of its own.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use treewright_model::lines::LineFinder;
use treewright_model::{Address, BuiltIn, Catalog, KeyDecl, Name, Node, Scope, Tree, key_binding, renamed_step};

use crate::document::{
    AddressKind, IdGenerator, Refusal, WorkingCopy, display_name, may_restart, replace_node, with_line_ids,
};
use crate::keys::{Access, key_usage, set_argument, visit_keys};

impl WorkingCopy<'_> {
    /// Moves the branch at `id` to the new tree `path` and embeds that in its place. Returns the embedding's id.
    ///
    /// Keys that are the branch's alone move with it. The others become parameters that alias them, so it behaves as before.
    pub fn extract(&mut self, file: &str, id: &str, path: &str) -> Result<Name, Refusal> {
        if self.sources().trees.keys().any(|taken| taken.to_lowercase() == path.to_lowercase()) {
            return Err(format!("There is already a tree '{}'.", display_name(path)).into());
        }
        let (tree, branch): (Arc<Tree>, Arc<Node>) = (self.tree(file)?, self.node(file, id)?);
        let branch = with_line_ids(&mut LineFinder::new(&self.sources()), file, &branch);
        // What its parent reads of it stays behind, on the embedding.
        let root =
            Arc::new(Node { weight: None, as_child: Default::default(), disabled: false, ..Node::clone(&branch) });
        let mut blackboard = as_parameters(&tree, &root, self.catalog());
        let mut embedding = Node {
            name: branch.name.clone(),
            weight: branch.weight.clone(),
            as_child: branch.as_child.clone(),
            disabled: branch.disabled,
            ..Node::new(IdGenerator::for_tree(&tree).fresh(), BuiltIn::EmbeddedTree)
        };
        embedding.params.insert("tree", path);
        let own = self.own_keys(file, &tree, &root, &embedding);
        blackboard.extend(own.iter().map(|name| (name.clone(), tree.blackboard[name].clone())));
        for (name, _) in blackboard.iter().filter(|(_, key)| key.scope == Scope::Parameter) {
            set_argument(&mut embedding, name, key_binding(name));
        }

        let moved: FxHashSet<&str> = branch.descendants().map(|node| node.id.as_str()).collect();
        self.readdress(|within, address, kind| {
            let first_node = address.steps().next().filter(|_| address.is_embedded() || kind == AddressKind::Node)?;
            let is_moved = renamed_step(first_node, |id| moved.contains(id).then(|| id.into())).is_some();
            (within == file && is_moved).then(|| Address::new(&embedding.id).join(address.as_str()))
        });
        self.edit_tree(file, |tree| {
            replace_node(tree, id, &embedding);
            tree.blackboard.retain(|name, _| !own.contains(name));
        })?;
        self.put(path, Tree { blackboard, root: Some(root), ..Tree::default() });
        Ok(embedding.id)
    }

    /// The local keys that nothing but `branch` can need, and that an embedding may reset each time it starts.
    fn own_keys(&self, file: &str, tree: &Tree, branch: &Arc<Node>, embedding: &Node) -> BTreeSet<Name> {
        let (catalog, keys) = (self.catalog(), &tree.blackboard);
        let mut rest = tree.clone();
        replace_node(&mut rest, &branch.id, embedding);
        let outside = key_usage(rest.nodes(), keys, catalog);
        // A key that is only written is there for the game to read.
        let mut read = BTreeSet::new();
        for node in branch.descendants() {
            visit_keys(node, keys, catalog, |key, access| read.extend((access != Access::Writes).then_some(key)));
        }
        let in_scenarios = RefCell::new(BTreeSet::new());
        self.clone().readdress(|within, address, kind| {
            if within == file && kind == AddressKind::Key {
                in_scenarios.borrow_mut().insert(Name::from(address.as_str()));
            }
            None
        });
        let restarts = may_restart(tree, &branch.id, catalog);
        let is_own = |(name, is_written): &(&str, bool)| {
            keys.get(*name).is_some_and(|key| key.scope == Scope::Local && !key.external)
                && read.contains(name)
                && !outside.contains_key(name)
                && !in_scenarios.borrow().contains(*name)
                && (!is_written || !restarts || is_written_first(branch, name, tree, catalog) == Some(true))
        };
        key_usage(branch.descendants(), keys, catalog).into_iter().filter(is_own).map(|(name, _)| name.into()).collect()
    }
}

/// Whether every run of `node` writes `key` before it reads it. `None` if the branch does not name the key.
fn is_written_first(node: &Node, key: &str, tree: &Tree, catalog: &Catalog) -> Option<bool> {
    // A node of the game's may succeed and leave its output as it was. A placeholder's stub always writes it.
    let always_writes = catalog.nodes.get(&node.type_name).is_some_and(|spec| spec.is_built_in() || spec.placeholder);
    let mut only_writes = None;
    visit_keys(node, &tree.blackboard, catalog, |named, access| {
        if named == key {
            only_writes = Some(only_writes != Some(false) && access == Access::Writes && always_writes);
        }
    });
    let in_children = || node.children.iter().find_map(|child| is_written_first(child, key, tree, catalog));
    let is_in_order = catalog.built_in(node) == Some(BuiltIn::Sequence);
    only_writes
        .or_else(|| in_children().map(|is_first| is_first && is_in_order))
        .map(|is_first| is_first && !node.disabled)
}

/// The keys of `tree` that the branch uses, with its locals turned into parameters.
fn as_parameters(tree: &Tree, branch: &Arc<Node>, catalog: &Catalog) -> BTreeMap<Name, KeyDecl> {
    let declared = |name: &str| {
        let key = tree.blackboard.get(name)?;
        let scope = if key.scope == Scope::Local { Scope::Parameter } else { key.scope };
        Some((Name::from(name), KeyDecl { scope, ..key.clone() }))
    };
    key_usage(branch.descendants(), &tree.blackboard, catalog).into_keys().filter_map(declared).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use treewright_model::format::read_catalog;

    use super::*;
    use crate::document::Transaction;
    use crate::fixtures::{MAIN, document, file_text, refactor};
    use crate::scenario::ScenarioFile;

    #[test]
    fn a_key_that_the_game_may_leave_unwritten_lasts_from_round_to_round() {
        for (is_placeholder, scope) in [(false, Scope::Parameter), (true, Scope::Local)] {
            let steps = json!([{ "type": "Look", "params": { "found": { "$key": "seen" } } },
                               { "type": "Check", "params": { "condition": "seen > 0" } }]);
            let root =
                json!({ "type": "Repeat", "children": [{ "id": "part", "type": "Sequence", "children": steps }] });
            let mut project = document([("main", json!({ "blackboard": { "seen": "int" }, "root": root }))]);
            let params = json!({ "found": { "type": "int", "output": true } });
            let look = json!({ "kind": "command", "placeholder": is_placeholder, "params": params });
            let catalog = read_catalog("", file_text(json!({ "nodes": { "Look": look } })).as_bytes());
            project.commit(Transaction::new("").put("look.nodes.json", catalog.into_result().unwrap())).unwrap();
            refactor(&mut project, |copy| copy.extract(MAIN, "part", "part.tree.json")).unwrap();
            assert_eq!(project.tree("part.tree.json").unwrap().blackboard["seen"].scope, scope);
        }
    }

    #[test]
    fn only_the_keys_that_reach_beyond_the_branch_become_parameters() {
        let set = |key: &str, value: &str| json!({ "type": "Set", "params": { "key": key, "value": value } });
        let names = ["constant", "count", "given", "outer", "scratch", "shown", "tested"];
        let mut keys: serde_json::Value =
            names.iter().map(|name| (*name, json!({ "type": "int", "default": 1 }))).collect();
        keys["given"]["external"] = true.into();
        let steps =
            [set("scratch", "constant"), set("count", "count + 1"), set("shown", "scratch + outer + given + tested")];
        for (parent, moved) in
            [("Sequence", &["constant", "count", "scratch"][..]), ("Repeat", &["constant", "scratch"])]
        {
            let branch =
                json!({ "type": parent, "children": [{ "id": "part", "type": "Sequence", "children": steps }] });
            let root = json!({ "type": "Sequence", "children": [set("outer", "2"), branch] });
            let mut project = document([("main", json!({ "blackboard": keys, "root": root }))]);
            let scenario =
                ScenarioFile { blackboard: [("tested", json!(2))].into_iter().collect(), ..ScenarioFile::new(MAIN) };
            project.commit(Transaction::new("").put("a.scenario.json", scenario)).unwrap();
            refactor(&mut project, |copy| copy.extract(MAIN, "part", "part.tree.json")).unwrap();
            let [outer, inner] = [MAIN, "part.tree.json"].map(|path| &project.tree(path).unwrap().blackboard);
            for name in names {
                let is_moved = moved.contains(&name);
                assert_eq!(
                    inner[name].scope,
                    if is_moved { Scope::Local } else { Scope::Parameter },
                    "{parent} {name}"
                );
                assert_eq!(outer.contains_key(name), !is_moved, "{parent} {name}");
            }
        }
    }
}
