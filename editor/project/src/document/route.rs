//! The embeddings that lie between two places in a project.

use std::collections::{BTreeMap, VecDeque};
use std::iter;

use treewright_model::{Address, Name};

use super::{Document, Located};

/// The node or candidate `id` of the tree `outer`, which embeds the tree `inner`.
#[derive(Clone, Copy)]
pub struct Embedding<'a> {
    pub outer: &'a str,
    pub id: &'a Name,
    pub inner: &'a str,
}

/// One use of a file: the tree at `top` itself, or the one that a chain of embeddings leads to from there.
#[derive(Clone)]
pub struct Chain<'a> {
    top: &'a str,
    /// Outermost first.
    embeddings: Vec<Embedding<'a>>,
}

impl<'a> Chain<'a> {
    /// The chain to the tree that the node at `embedding` embeds.
    pub fn new(document: &'a Document, top: &str, embedding: Address) -> Option<Self> {
        let top = tree_path(document, top)?;
        let mut chain = Self { top, embeddings: Vec::new() };
        for id in embedding.steps().filter(|_| embedding != Address::TOP) {
            let Located { file, node } = document.resolve(chain.file(), id)?;
            let inner = tree_path(document, &node.embedded_path()?)?;
            chain.embeddings.push(Embedding { outer: file, id: &node.id, inner });
        }
        Some(chain)
    }

    /// The shortest chain from the tree `top` to the tree `file`, disabled embeddings included.
    pub fn find(document: &'a Document, top: &str, file: &str) -> Option<Self> {
        let top = tree_path(document, top)?;
        let mut reached_by: BTreeMap<&str, Embedding> = BTreeMap::new();
        let mut pending = VecDeque::from([top]);
        while let Some(outer) = pending.pop_front() {
            if outer == file {
                let last = reached_by.get(file);
                let mut embeddings: Vec<Embedding> =
                    iter::successors(last, |step| reached_by.get(step.outer)).copied().collect();
                embeddings.reverse();
                return Some(Self { top, embeddings });
            }
            let (tree, index) = (document.tree(outer)?, document.index(outer)?);
            for (node, path) in tree.nodes().flat_map(|node| iter::repeat(node).zip(tree.embedded_paths(node))) {
                if let Some(inner) = tree_path(document, &path)
                    && let Some(node) = index.node(&node.step_into(&path))
                    && inner != top
                    && !reached_by.contains_key(inner)
                {
                    reached_by.insert(inner, Embedding { outer, id: &node.id, inner });
                    pending.push_back(inner);
                }
            }
        }
        None
    }

    /// The file at its end.
    pub fn file(&self) -> &'a str {
        self.embeddings.last().map_or(self.top, |last| last.inner)
    }

    fn files(&self) -> Vec<&'a str> {
        [self.top].into_iter().chain(self.embeddings.iter().map(|step| step.inner)).collect()
    }

    fn then(mut self, rest: &Self) -> Self {
        self.embeddings.extend(&rest.embeddings);
        self
    }
}

fn tree_path<'a>(document: &'a Document, path: &str) -> Option<&'a str> {
    Some(document.sources().trees.get_key_value(path)?.0)
}

/// The way from one file to another: out of some embeddings, then into others.
pub struct Route<'a> {
    /// From the innermost file that both ends lie in, to the start.
    pub source: Chain<'a>,
    /// From that file to the destination.
    pub destination: Chain<'a>,
}

impl<'a> Route<'a> {
    /// `None` if the chains share no file, and neither's top tree embeds the other's.
    pub fn between(document: &'a Document, source: &Chain<'a>, destination: &Chain<'a>) -> Option<Self> {
        let link = |outer: &Chain, inner: &Chain<'a>| Some(Chain::find(document, outer.top, inner.top)?.then(inner));
        Self::through_common_file(source, destination)
            .or_else(|| Self::through_common_file(source, &link(source, destination)?))
            .or_else(|| Self::through_common_file(&link(destination, source)?, destination))
    }

    fn through_common_file(source: &Chain<'a>, destination: &Chain<'a>) -> Option<Self> {
        let destination_files = destination.files();
        source.files().into_iter().enumerate().rev().find_map(|(depth, top)| {
            let other_depth = destination_files.iter().rposition(|file| *file == top)?;
            Some(Self {
                source: Chain { top, embeddings: source.embeddings[depth..].to_vec() },
                destination: Chain { top, embeddings: destination.embeddings[other_depth..].to_vec() },
            })
        })
    }

    pub fn common_file(&self) -> &'a str {
        self.source.top
    }

    /// The embeddings that it leaves, innermost first.
    pub fn exits(&self) -> impl Iterator<Item = &Embedding<'a>> {
        self.source.embeddings.iter().rev()
    }

    /// The embeddings that it enters, outermost first.
    pub fn entries(&self) -> impl Iterator<Item = &Embedding<'a>> {
        self.destination.embeddings.iter()
    }

    /// For an address from the common file: the part within the source file, if it leads there.
    pub fn within_source<'b>(&self, address: Address<'b>) -> Option<Address<'b>> {
        self.source
            .embeddings
            .iter()
            .try_fold(address, |rest, step| rest.split_first().filter(|(id, _)| id == step.id).map(|(_, inner)| inner))
    }

    /// The address, from the common file, of something in the destination file.
    pub fn in_destination(&self, address: Name) -> Name {
        self.destination.embeddings.iter().rev().fold(address, |inner, step| Address::new(step.id).join(&inner))
    }
}
