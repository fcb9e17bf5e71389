//! Replacing an embedded tree with a copy of its nodes.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::{Json, KeyDecl, Name, Node, Scope, Tree, bound_key, key_binding};

use super::scenarios::Named;
use super::{WorkingCopy, edited, replace_node, unused_key_name};
use crate::document::{IdGenerator, display_name};
use crate::search::{Access, rename_keys, visit_keys};

/// New names by old.
type Renames = FxHashMap<Name, Name>;

impl WorkingCopy {
    /// Puts the nodes and keys of the tree that `id` embeds in its place, and returns the id of the new branch.
    ///
    /// An embedding resets its own keys each time it starts, so the branch begins by resetting those that it writes.
    pub fn inline(&mut self, file: &str, id: &str) -> Result<Name, String> {
        let embedding: Arc<Node> = self.node(file, id)?;
        let path: String = embedding.embedded_path().ok_or("Only an embedded tree can be inlined.")?;
        let inner: Arc<Tree> = self.tree(&path)?;
        let root: &Arc<Node> = inner.root.as_ref().ok_or(format!("'{}' has no nodes.", display_name(&path)))?;
        let mut outer: Tree = Tree::clone(&*self.tree(file)?);

        let (keys, own): (Renames, Vec<Name>) = bring_keys(&mut outer, &inner, &embedding)?;
        let mut ids: Ids = Ids::new(&outer, &inner);
        let copy: Arc<Node> = edited(root, &|node| {
            node.id = ids.renamed(&node.id);
            rename_keys(node, &self.sources.catalog, &|key| keys.get(key).cloned());
        });
        let written: FxHashSet<&str> = self.written_keys(&copy);
        let stale = own.iter().filter(|key| !copy.disabled && written.contains(key.as_str()));
        let mut steps: Vec<Arc<Node>> = stale.map(|key| reset(&mut outer, key, ids.fresh()).into()).collect();
        let mut branch: Node = if steps.is_empty() {
            Node::clone(&copy)
        } else {
            steps.push(copy.clone());
            Node { name: display_name(&path).to_string(), children: steps, ..Node::new(id, "Sequence") }
        };
        take_place_of(&mut branch, &embedding);

        self.readdress(|within, rest, named| match rest.split_once('/') {
            _ if within != file => None,
            None => (named == Named::Node && rest == id).then(|| branch.id.to_string()),
            Some((step, below)) if step == id => Some(match below.split_once('/') {
                Some((node, deeper)) => format!("{}/{deeper}", ids.renamed(node)),
                None if named == Named::Key => keys.get(below)?.to_string(),
                None => ids.renamed(below).to_string(),
            }),
            Some(_) => None,
        });
        replace_node(&mut outer, id, &branch);
        self.sources.trees.insert(file.to_owned(), Arc::new(outer));
        Ok(branch.id)
    }

    fn written_keys<'a>(&self, branch: &'a Arc<Node>) -> FxHashSet<&'a str> {
        let mut written: FxHashSet<&str> = FxHashSet::default();
        for node in branch.descendants() {
            visit_keys(node, &self.sources.catalog, |key, access| {
                written.extend((access != Access::Reads).then_some(key))
            });
        }
        written
    }
}

/// Node ids for the copy: the inner tree's own, except where the outer tree has them too.
struct Ids {
    maker: IdGenerator,
    inner: FxHashSet<Name>,
    renames: Renames,
}

impl Ids {
    fn new(outer: &Tree, inner: &Tree) -> Self {
        let inner: FxHashSet<Name> = inner.nodes().map(|node| node.id.clone()).collect();
        let mut ids: Self = Self { maker: IdGenerator::for_tree(outer), inner, renames: Renames::default() };
        for node in outer.nodes() {
            if ids.inner.contains(&node.id) {
                let fresh: Name = ids.fresh();
                ids.renames.insert(node.id.clone(), fresh);
            }
        }
        ids
    }

    fn fresh(&mut self) -> Name {
        loop {
            let id: Name = self.maker.fresh();
            if !self.inner.contains(&id) {
                return id;
            }
        }
    }

    fn renamed(&self, id: &str) -> Name {
        self.renames.get(id).cloned().unwrap_or_else(|| id.into())
    }
}

/// Declares the inner tree's keys in `outer`. Returns their names there, and those that were the embedding's own.
fn bring_keys(outer: &mut Tree, inner: &Tree, embedding: &Node) -> Result<(Renames, Vec<Name>), String> {
    let (mut names, mut own): (Renames, Vec<Name>) = Default::default();
    let is_wide = |key: &KeyDecl| matches!(key.scope, Scope::Shared | Scope::Group);
    for (name, key) in inner.blackboard.iter().filter(|(_, key)| is_wide(key)) {
        let there: &mut KeyDecl = outer.blackboard.entry(name.clone()).or_insert_with(|| key.clone());
        if there.scope != key.scope {
            let scope: &str = key.scope.word();
            return Err(format!("The embedded tree has a {scope} key '{name}'. Rename this tree's '{name}' first."));
        }
        there.default = there.default.take().or_else(|| key.default.clone());
        names.insert(name.clone(), name.clone());
    }
    for (name, key) in inner.blackboard.iter().filter(|(_, key)| !is_wide(key)) {
        let given: Option<&Json> = embedding
            .params
            .get("keys")
            .and_then(|given| given.get(name.as_str()))
            .filter(|_| key.scope == Scope::Parameter);
        if let Some(alias) = given.and_then(bound_key) {
            names.insert(name.clone(), alias.into());
            continue;
        }
        let local: Name = unused_key_name(outer, name);
        let default: Option<Json> = given.or(key.default.as_ref()).cloned();
        outer.blackboard.insert(local.clone(), KeyDecl { scope: Scope::Local, default, ..key.clone() });
        names.insert(name.clone(), local.clone());
        own.push(local);
    }
    Ok((names, own))
}

/// A node that gives `key` its first value again.
fn reset(tree: &mut Tree, key: &Name, id: Name) -> Node {
    let declared: KeyDecl = tree.blackboard[key].clone();
    let mut node: Node = Node::new(id, if declared.default.is_some() { "Set" } else { "Clear" });
    node.params.insert("key", key_binding(key));
    match &declared.default {
        // `Set` would read text as an expression, so a key that nothing writes keeps it.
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
    branch.weight = embedding.weight;
    branch.disabled |= embedding.disabled;
    if !embedding.name.is_empty() {
        branch.name = embedding.name.clone();
    }
    branch.note = [embedding.note.as_str(), &branch.note].join("\n").trim().to_owned();
    branch.extras.comments.extend(embedding.extras.comments.iter().cloned());
}
