//! Exports a tree: as a picture, or as a document that also has the trees that it embeds.

use treewright_model::check::embedded_trees;
use treewright_model::{Sources, Tree};

use super::error::{ExportError, MAX_PICTURE_NODES};
use super::format::Format;
use super::html::html;
use super::markdown::markdown;
use super::outline::OutlineNode;
use super::page::{Block, Section};
use super::png::png;
use super::svg::Picture;
use super::values::{type_words, value_words};
use crate::{Folds, Rows, Style};

/// The bytes of the file. A tree need not be free of errors.
pub fn export_tree(sources: &Sources, path: &str, format: Format, style: Style) -> Result<Vec<u8>, ExportError> {
    if !sources.trees.contains_key(path) {
        return Err(ExportError::NoTree(path.to_owned()));
    }
    let paths = if format.is_picture() { vec![path.to_owned()] } else { embedded_trees(sources, path) };
    if format != Format::Markdown {
        // Each tree that a key can choose has a card too.
        let nodes: usize = paths.iter().map(|path| Rows::new(sources, path, &Folds::all_open()).len()).sum();
        if nodes > MAX_PICTURE_NODES {
            return Err(ExportError::TooManyNodes(nodes));
        }
    }
    let picture = |path: &str| Picture::new(sources, path, style);
    let sections = |picture: &dyn Fn(&str) -> Option<Picture>| -> Vec<Section> {
        paths.iter().map(|path| section(sources, path, picture(path))).collect()
    };
    Ok(match format {
        Format::Svg => picture(path).file().into(),
        Format::Png => png(&picture(path))?,
        Format::Html => html(&sections(&|path| Some(picture(path)))).into(),
        Format::Markdown => markdown(&sections(&|_| None)).into(),
    })
}

fn section(sources: &Sources, path: &str, picture: Option<Picture>) -> Section {
    let tree = &sources.trees[path];
    let mut blocks = Vec::from_iter(Block::paragraph(&tree.description));
    match &tree.root {
        Some(root) => {
            blocks.extend(picture.map(|picture| Block::Picture(picture.element())));
            blocks.push(Block::Heading("Outline"));
            blocks.push(Block::Outline(OutlineNode::new(&sources.catalog, tree, None, root)));
        }
        None => blocks.extend(Block::paragraph("This tree has no nodes yet.")),
    }
    if let Some(keys) = keys(tree) {
        blocks.extend([Block::Heading("Keys"), keys]);
    }
    Section { title: path.trim_end_matches(".tree.json").to_owned(), tree: Some(path.to_owned()), blocks }
}

fn keys(tree: &Tree) -> Option<Block> {
    let rows = tree.blackboard.iter().map(|(name, key)| {
        [
            name.to_string(),
            type_words(key.written_type()),
            key.default.as_ref().map(value_words).unwrap_or_default(),
            key.scope.word().to_owned(),
            if key.external { "yes" } else { "" }.to_owned(),
            key.help.clone(),
        ]
    });
    Block::table(["Key", "Type", "Default", "Scope", "The game sets it", "Help"], rows)
}
