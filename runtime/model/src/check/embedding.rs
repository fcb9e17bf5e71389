//! Checks a tree together with those that it embeds: cycles, size limits and clashing shared keys.
//!
//! Each file is measured once, so a tree that grows exponentially is refused without being expanded.

use rustc_hash::FxHashMap;

use crate::{Code, Diagnostic, KeyDecl, MAX_LEVELS, MAX_NODES, Name, Node, Place, Scope, Sources, Tree};

#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    keys: usize,
    levels: usize,
}

impl Size {
    fn beside(self, other: Self) -> Self {
        Self {
            nodes: self.nodes.saturating_add(other.nodes),
            keys: self.keys.saturating_add(other.keys),
            levels: self.levels.max(other.levels),
        }
    }

    fn with_parent(self) -> Self {
        Self { nodes: self.nodes.saturating_add(1), levels: self.levels + 1, ..self }
    }
}

struct EmbeddingWalk<'a> {
    sources: &'a Sources,
    /// The files being measured, outermost first.
    chain: Vec<&'a str>,
    /// The top file's embedding node that the walk is inside; problems are reported there.
    entered_at: Place,
    sizes: FxHashMap<&'a str, Size>,
    shared: FxHashMap<(&'a Name, Scope), (&'a str, &'a KeyDecl)>,
    too_deep: Option<Place>,
    problems: Vec<(Code, Place, String)>,
}

pub(super) fn check_embeddings(sources: &Sources, path: &str) -> Vec<Diagnostic> {
    let mut walk = EmbeddingWalk {
        sources,
        chain: Vec::new(),
        entered_at: Place::File,
        sizes: FxHashMap::default(),
        shared: FxHashMap::default(),
        too_deep: None,
        problems: Vec::new(),
    };
    let size: Size = walk.file(path, 0);
    if let Some(place) = walk.too_deep {
        let message = format!("with its embedded trees, the tree is deeper than the limit of {MAX_LEVELS} levels");
        walk.problems.push((Code::Limit, place, message));
    }
    if let Some((_, what)) = [(size.nodes, "nodes"), (size.keys, "keys")].iter().find(|(count, _)| *count > MAX_NODES) {
        let message = format!("with its embedded trees, the tree has more than the limit of 1,000,000 {what}");
        walk.problems.push((Code::Limit, Place::File, message));
    }
    walk.problems.dedup();
    walk.problems.into_iter().map(|(code, place, message)| Diagnostic::error(code, path, place, message)).collect()
}

impl<'a> EmbeddingWalk<'a> {
    /// Measures a file that is embedded `above` levels down.
    fn file(&mut self, path: &str, above: usize) -> Size {
        let Some((path, tree)) = self.sources.trees.get_key_value(path) else { return Size::default() };
        if self.chain.contains(&path.as_str()) {
            let message = format!("embedding cycle: {} -> {path}", self.chain.join(" -> "));
            self.problems.push((Code::Cycle, self.entered_at.clone(), message));
            return Size::default();
        }
        if let Some(size) = self.sizes.get(path.as_str()) {
            return *size;
        }
        for (name, key) in tree.blackboard.iter().filter(|(_, key)| matches!(key.scope, Scope::Shared | Scope::Group)) {
            self.share(path, name, key);
        }
        self.chain.push(path);
        let mut size: Size = tree.root.as_ref().map(|root| self.branch(tree, root, above)).unwrap_or_default();
        self.chain.pop();
        size.keys = size.keys.saturating_add(tree.blackboard.len());
        self.sizes.insert(path, size);
        size
    }

    fn share(&mut self, path: &'a str, name: &'a Name, key: &'a KeyDecl) {
        let (first_path, first): (&str, &KeyDecl) = *self.shared.entry((name, key.scope)).or_insert((path, key));
        if !(first.value_type.accepts(&key.value_type) && key.value_type.accepts(&first.value_type)) {
            let (scope, first_type, other_type) =
                (key.scope.word(), first.value_type.in_words(), key.value_type.in_words());
            let message = format!(
                "type mismatch: the {scope} key '{name}' holds {first_type} in '{first_path}' but {other_type} in '{path}'"
            );
            self.problems.push((Code::TypeMismatch, self.entered_at.clone(), message));
        }
    }

    fn branch(&mut self, tree: &Tree, node: &Node, above: usize) -> Size {
        if node.disabled {
            return Size::default();
        }
        if above >= MAX_LEVELS {
            return Size { nodes: 1, keys: 0, levels: 1 };
        }
        let mut below = Size::default();
        for path in tree.embedded_paths(node) {
            below = below.beside(match node.choosing_key() {
                // A candidate is a node too.
                Some(_) => self.embedding(node, &path, above + 2).with_parent(),
                None => self.embedding(node, &path, above + 1),
            });
        }
        for child in &node.children {
            below = below.beside(self.branch(tree, child, above + 1));
        }
        below.with_parent()
    }

    fn embedding(&mut self, node: &Node, path: &str, above: usize) -> Size {
        let at_top = self.chain.len() == 1;
        if at_top {
            self.entered_at = Place::Param(node.id.clone(), "tree".into());
        }
        let size: Size = self.file(path, above);
        if at_top && above + size.levels > MAX_LEVELS {
            self.too_deep.get_or_insert_with(|| self.entered_at.clone());
        }
        size
    }
}
