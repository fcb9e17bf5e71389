//! What the file of a lint says about it, and what its check is given.

use std::collections::BTreeMap;
use std::path::Path;

use treewright_model::format::caption;
use treewright_model::{Code, Diagnostic, Name, Node, Place, Sources, Tree};

use super::assets::AssetUse;
use super::branch::Branch;
use super::fixer::Fixer;

/// A node whose note holds these words gets no warning about its place in the tree.
pub(super) const ON_PURPOSE: &str = "on purpose";

pub struct Lint {
    /// In kebab case. It stays the same between releases.
    pub name: &'static str,
    /// What it finds and why that matters, for a designer.
    pub explanation: &'static str,
    pub(super) check: Check,
    /// Offers the fixes for one of its warnings, the likeliest first.
    pub(super) fixes: fn(&mut Fixer),
}

impl Lint {
    pub fn code(&self) -> Code {
        Code::Advice(self.name)
    }
}

pub(super) enum Check {
    /// Runs once for a file.
    Tree(fn(&mut Report)),
    /// Runs for each enabled node of a file, children first. The slice holds its ancestors, the root first.
    Branch(fn(&mut Report, &Branch, &[&Branch])),
}

/// A tree file, with the facts that several lints share.
pub(super) struct LintedFile<'a> {
    pub sources: &'a Sources,
    pub path: &'a str,
    pub tree: &'a Tree,
    /// The project's folder, if it is on disk.
    pub folder: Option<&'a Path>,
    /// Each key that a node names, and whether one may write it.
    pub key_usage: BTreeMap<&'a str, bool>,
    pub assets: Vec<AssetUse<'a>>,
}

/// Collects the warnings of one lint.
pub(super) struct Report<'a> {
    pub file: &'a LintedFile<'a>,
    pub lint: &'a Lint,
    pub warnings: &'a mut Vec<Diagnostic>,
}

impl Report<'_> {
    /// What a message calls a node.
    pub fn caption(&self, node: &Node) -> String {
        caption(node, &self.file.sources.catalog)
    }

    /// Warns of a node, unless that node allows it. The lint's fixes get `related` back from [`Fixer::related`].
    pub fn warn_node(&mut self, node: &Node, related: Option<&Node>, message: String) {
        if !node.note.to_lowercase().contains(ON_PURPOSE) {
            let subject = related.map(|related| related.id.clone());
            self.warnings.push(Diagnostic { subject, ..self.warning(Place::Node(node.id.clone()), message) });
        }
    }

    pub fn warn_key(&mut self, key: &Name, message: String) {
        self.warnings.push(self.warning(Place::Key(key.clone()), message));
    }

    pub fn warn_asset(&mut self, asset: &AssetUse, suggestion: Option<&str>, message: String) {
        self.warnings.push(self.warning(asset.place.clone(), message).about(asset.written, suggestion));
    }

    fn warning(&self, place: Place, message: String) -> Diagnostic {
        Diagnostic::warning(self.lint.code(), self.file.path, place, message)
    }
}
