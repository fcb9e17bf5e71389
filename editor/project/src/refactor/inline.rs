//! Replacing an embedded tree with a copy of its nodes.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::{
    Address, BuiltIn, Json, KeyDecl, Name, Node, Scope, Tree, bound_key, key_binding, renamed_step,
};

use crate::document::{
    AddressKind, IdGenerator, Refusal, WorkingCopy, display_name, edit_branch, renumbered, replace_node,
};
use crate::keys::{arguments, is_computed, is_global, key_usage, rename_keys, unused_key_name};

/// New names by old.
type Renames = FxHashMap<Name, Name>;

/// A key that an embedding had to itself.
struct OwnKey {
    /// Its name in the outer tree.
    name: Name,
    /// The formula or filled-in text that the embedding gave it.
    formula: Option<Json>,
}

impl WorkingCopy<'_> {
    /// Puts the nodes and keys of the tree that `id` embeds in its place, and returns the id of the new branch.
    ///
    /// An embedding resets its own keys each time it starts, so the branch begins by resetting those that it writes,
    /// and by working out those that were given a formula.
    pub fn inline(&mut self, file: &str, id: &str) -> Result<Name, Refusal> {
        let embedding: Arc<Node> = self.node(file, id)?;
        if let Some(key) = embedding.choosing_key() {
            return Err(format!("The key '{key}' chooses this node's tree. Give it one tree to inline that.").into());
        }
        let path: String = embedding.embedded_path().ok_or("Only an embedded tree can be inlined.")?;
        let inner: Arc<Tree> = self.tree(&path)?;
        let root: &Arc<Node> = inner.root.as_ref().ok_or(format!("'{}' has no nodes.", display_name(&path)))?;
        let mut outer = Tree::clone(&*self.tree(file)?);

        let (keys, own): (Renames, Vec<OwnKey>) = declare_inner_keys(&mut outer, &inner, &embedding)?;
        let mut ids = IdGenerator::for_tree(&outer);
        let mut new_ids = Renames::default();
        let mut new_id = |id: &Name| new_ids.entry(id.clone()).or_insert_with(|| ids.keep_if_free(id)).clone();
        let copy = edit_branch(&renumbered(std::slice::from_ref(root), &mut new_id)[0], |node| {
            rename_keys(node, &inner.blackboard, self.catalog(), &|key| keys.get(key).cloned());
        });
        let usage = key_usage(copy.descendants(), &outer.blackboard, self.catalog());
        let first_step = |OwnKey { name, formula }: OwnKey| match formula {
            Some(formula) => {
                let params = [("key", key_binding(&name)), ("value", formula)].into_iter().collect();
                Some(Node { params, ..Node::new(ids.fresh(), BuiltIn::Set) })
            }
            None => (usage.get(name.as_str()) == Some(&true)).then(|| reset(&mut outer, &name, ids.fresh())),
        };
        let mut steps: Vec<Arc<Node>> =
            own.into_iter().filter(|_| !copy.disabled).filter_map(first_step).map(Arc::new).collect();
        let mut branch: Node = if steps.is_empty() {
            Node::clone(&copy)
        } else {
            steps.push(copy.clone());
            Node { name: display_name(&path).to_string(), children: steps, ..Node::new(id, BuiltIn::Sequence) }
        };
        take_place_of(&mut branch, &embedding);

        let new_id = |id: &str| renamed_step(id, |id| new_ids.get(id).cloned()).unwrap_or_else(|| id.into());
        self.readdress(|within, address, kind| match address.split_first() {
            _ if within != file => None,
            None => (kind == AddressKind::Node && address.as_str() == id).then(|| branch.id.clone()),
            Some((first, inner)) if first == id => match inner.split_first() {
                Some((node, deeper)) => Some(Address::new(&new_id(node)).join(deeper.as_str())),
                None if kind == AddressKind::Key => keys.get(inner.as_str()).cloned(),
                None => Some(new_id(inner.as_str())),
            },
            Some(_) => None,
        });
        replace_node(&mut outer, id, &branch);
        self.put(file, outer);
        Ok(branch.id)
    }
}

/// Declares the inner tree's keys in `outer`. Returns their names there, and those that were the embedding's own.
fn declare_inner_keys(outer: &mut Tree, inner: &Tree, embedding: &Node) -> Result<(Renames, Vec<OwnKey>), String> {
    let (mut names, mut own): (Renames, Vec<OwnKey>) = Default::default();
    for (name, key) in inner.blackboard.iter().filter(|(_, key)| is_global(key.scope)) {
        let there: &mut KeyDecl = outer.blackboard.entry(name.clone()).or_insert_with(|| key.clone());
        if there.scope != key.scope {
            let scope: &str = key.scope.word();
            return Err(format!("The embedded tree has a {scope} key '{name}'. Rename this tree's '{name}' first."));
        }
        there.default = there.default.take().or_else(|| key.default.clone());
        names.insert(name.clone(), name.clone());
    }
    for (name, key) in inner.blackboard.iter().filter(|(_, key)| !is_global(key.scope)) {
        let given = arguments(embedding).and_then(|given| given.get(name.as_str()));
        let given = given.filter(|given| key.scope == Scope::Parameter && !given.is_null());
        if let Some(alias) = given.and_then(bound_key) {
            names.insert(name.clone(), alias.into());
            continue;
        }
        let local: Name = unused_key_name(outer, name);
        let formula = given.filter(|given| is_computed(given)).cloned();
        let default: Option<Json> = given.filter(|_| formula.is_none()).or(key.default.as_ref()).cloned();
        outer.blackboard.insert(local.clone(), KeyDecl { scope: Scope::Local, default, ..key.clone() });
        names.insert(name.clone(), local.clone());
        own.push(OwnKey { name: local, formula });
    }
    Ok((names, own))
}

/// A node that gives `key` its first value again.
fn reset(tree: &mut Tree, key: &Name, id: Name) -> Node {
    let declared: KeyDecl = tree.blackboard[key].clone();
    let mut node = Node::new(id, if declared.default.is_some() { BuiltIn::Set } else { BuiltIn::Clear });
    node.params.insert("key", key_binding(key));
    match &declared.default {
        // `Set` would read text as an expression, so the text goes in a second key that nothing writes.
        Some(Json::String(_)) => {
            let constant: Name = unused_key_name(tree, &format!("{key}_at_start"));
            node.params.insert("value", key_binding(&constant));
            tree.blackboard.insert(constant, KeyDecl { external: false, ..declared });
        }
        Some(literal) => node.params.insert("value", literal.clone()),
        None => {}
    }
    node
}

fn take_place_of(branch: &mut Node, embedding: &Node) {
    branch.weight = embedding.weight.clone();
    branch.as_child = embedding.as_child.clone();
    branch.show_note |= embedding.show_note;
    branch.branch_color = embedding.branch_color.or(branch.branch_color);
    branch.disabled |= embedding.disabled;
    for name in &embedding.allow {
        if !branch.allow.contains(name) {
            branch.allow.push(name.clone());
        }
    }
    if !embedding.name.is_empty() {
        branch.name = embedding.name.clone();
    }
    branch.note = [embedding.note.as_str(), &branch.note].join("\n").trim().to_owned();
    branch.extras.comments.extend(embedding.extras.comments.iter().cloned());
}
