//! Builds an [`Outline`]: drops what is disabled, inlines embedded trees and gives every key a slot.

use std::collections::BTreeMap;
use std::sync::Arc;

use treewright_model::check::{Arg, File, Resolved, resolve_with_embedded};
use treewright_model::compact::inserted;
use treewright_model::{Diagnostic, KeyDecl, Kind, Name, Scope, Sources, Value};

use super::tree::{Embedding, Outline, OutlineKey, Placed};
use crate::trace::{KeyIndex, NodeIndex};

/// A checked file, in the form that all its embeddings share.
struct Template {
    path: Arc<str>,
    root: Option<Arc<Resolved>>,
    names: Arc<[Name]>,
    keys: Vec<(Arc<KeyDecl>, Option<Value>)>,
}

struct Flattener<'a> {
    templates: &'a BTreeMap<String, Template>,
    outline: Outline,
}

impl Outline {
    /// Fails with every error of the tree and of the trees that it embeds.
    pub fn build(sources: &Sources, path: &str) -> Result<Self, Vec<Diagnostic>> {
        flatten(sources, path)
    }
}

fn flatten(sources: &Sources, path: &str) -> Result<Outline, Vec<Diagnostic>> {
    let (files, mut problems) = resolve_with_embedded(sources, path);
    problems.retain(Diagnostic::is_error);
    if !problems.is_empty() {
        return Err(problems);
    }
    let trees = inserted(files.iter().map(|(path, file)| (path.clone(), file.tree.clone())));
    let sources = Sources { catalog: sources.catalog.clone(), trees, language: sources.language.clone() };
    let templates: BTreeMap<String, Template> =
        inserted(files.into_iter().map(|(path, file)| (path.clone(), Template::new(&path, file))));
    let mut flattener = Flattener { templates: &templates, outline: Outline { sources, ..Outline::default() } };
    let top: &Template = &templates[path];
    flattener.embed(top, None, &BTreeMap::new());
    if let Some(root) = top.root.as_ref().filter(|root| flattener.is_present(root)) {
        flattener.place(root, None, 0, 0);
    }
    Ok(flattener.outline)
}

impl Template {
    fn new(path: &str, file: File) -> Self {
        let declarations = file.tree.blackboard.values().cloned().map(Arc::new);
        Self {
            path: path.into(),
            names: file.tree.blackboard.keys().cloned().collect(),
            keys: declarations.zip(file.defaults).collect(),
            root: file.root,
        }
    }
}

impl<'a> Flattener<'a> {
    fn template_of(&self, node: &Resolved) -> Option<&'a Template> {
        self.templates.get(&node.source.embedded_path()?)
    }

    /// A decorator or embedding with nothing enabled inside runs as if it were absent.
    fn is_present(&self, node: &Resolved) -> bool {
        let inner: Option<&Arc<Resolved>> = match self.template_of(node) {
            Some(template) => template.root.as_ref(),
            None if node.node_type.kind == Kind::Decorator => node.children.first().and_then(Option::as_ref),
            None => return true,
        };
        inner.is_some_and(|inner| self.is_present(inner))
    }

    fn place(&mut self, node: &Arc<Resolved>, parent: Option<NodeIndex>, position: u32, embedding: u32) {
        let index = NodeIndex(self.outline.nodes.len() as u32);
        let depth: u32 = parent.map_or(0, |parent| self.outline.placed(parent).depth + 1);
        self.outline.nodes.push(Placed { resolved: node.clone(), parent, end: 0, depth, position, embedding });
        if let Some(template @ Template { root: Some(root), .. }) = self.template_of(node) {
            let given = node.args.iter().find_map(|arg| if let Arg::Keys(given) = arg { Some(given) } else { None });
            let inner: u32 = self.embed(template, Some(index), given.unwrap_or(&BTreeMap::new()));
            self.place(root, Some(index), 0, inner);
        }
        // A decorator is only placed if its child is present.
        let known_present = node.node_type.kind == Kind::Decorator;
        for (child, position) in node.children.iter().zip(0..) {
            if let Some(child) = child.as_ref().filter(|child| known_present || self.is_present(child)) {
                self.place(child, Some(index), position, embedding);
            }
        }
        self.outline.nodes[index.0 as usize].end = self.outline.nodes.len() as u32;
    }

    fn embed(&mut self, template: &Template, node: Option<NodeIndex>, given: &BTreeMap<Name, Arg>) -> u32 {
        let embedding = self.outline.embeddings.len() as u32;
        let (mut slots, mut own): (Vec<KeyIndex>, Vec<KeyIndex>) = (Vec::new(), Vec::new());
        for (name, (declaration, default)) in template.names.iter().zip(&template.keys) {
            let key = |initial: Option<Value>| OutlineKey {
                name: name.clone(),
                declaration: declaration.clone(),
                initial,
                embedding,
            };
            slots.push(match (declaration.scope, given.get(name), node) {
                (Scope::Shared | Scope::Group, _, _) => self.common_slot(key(default.clone())),
                (_, Some(Arg::Key(outer)), Some(node)) => self.outline.embedding_of(node).slots[*outer as usize],
                (_, arg, _) => {
                    let initial =
                        if let Some(Arg::Literal(value)) = arg { Some(value.clone()) } else { default.clone() };
                    let slot: KeyIndex = self.new_slot(key(initial));
                    own.push(slot);
                    slot
                }
            });
        }
        let (file, names) = (template.path.clone(), template.names.clone());
        self.outline.embeddings.push(Embedding { file, node, names, slots: slots.into(), own });
        embedding
    }

    fn new_slot(&mut self, key: OutlineKey) -> KeyIndex {
        self.outline.keys.push(key);
        KeyIndex(self.outline.keys.len() as u32 - 1)
    }

    /// The first default that any file gives counts, and so does any file's `external`.
    fn common_slot(&mut self, key: OutlineKey) -> KeyIndex {
        let address = format!("{}:{}", key.declaration.scope.word(), key.name);
        let Some(slot) = self.outline.common_keys.get(&address).copied() else {
            let slot: KeyIndex = self.new_slot(key);
            self.outline.common_keys.insert(address, slot);
            return slot;
        };
        let known: &mut OutlineKey = &mut self.outline.keys[slot.0 as usize];
        known.initial = known.initial.take().or(key.initial);
        if key.declaration.external && !known.declaration.external {
            Arc::make_mut(&mut known.declaration).external = true;
        }
        slot
    }
}
