//! What the file of a lint says about it, and what its check is given.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;
use treewright_model::format::{node_label, state_label};
use treewright_model::{BuiltIn, Code, Diagnostic, Name, Node, Place, Sources, Tree};

use super::assets::AssetUse;
use super::branch::Branch;
use super::fixer::Fixer;
use super::search::Found;

/// A node whose note holds these words gets no warning from the lints that judge nodes.
const ON_PURPOSE: &str = "on purpose";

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
    /// Each declared key that a node names. For one that starts with no value, also whether a node may write it.
    pub key_usage: BTreeMap<&'a str, bool>,
    pub assets: Vec<AssetUse<'a>>,
    /// All that are run on it.
    pub lints: &'a [Lint],
    /// `None` if it is missing or disabled.
    pub root: Option<&'a Branch<'a>>,
    pub built_ins: FxHashMap<BuiltIn, Vec<&'a Branch<'a>>>,
}

impl<'a> LintedFile<'a> {
    /// The enabled nodes of one type, parents first.
    pub fn all(&self, built_in: BuiltIn) -> &[&'a Branch<'a>] {
        self.built_ins.get(&built_in).map_or(&[], Vec::as_slice)
    }

    /// Each branch of a Priority that can interrupt a later one.
    pub fn interrupting_branches(&self) -> impl Iterator<Item = &'a Branch<'a>> {
        self.all(BuiltIn::Priority).iter().flat_map(|priority| priority.interrupting_children())
    }
}

/// Collects the warnings of one lint.
pub(super) struct Report<'a> {
    pub file: &'a LintedFile<'a>,
    pub lint: &'a Lint,
    pub warnings: &'a mut Vec<Diagnostic>,
}

impl Report<'_> {
    /// What a message calls a node: its name if it has one, as the outline does.
    pub fn caption(&self, node: &Node) -> String {
        node_label(node, &self.file.sources.catalog)
    }

    /// What a message calls a state, as its transitions do.
    pub fn state_label(&self, state: &Node) -> String {
        state_label(state, &self.file.sources.catalog)
    }

    /// The lint's fixes get `related` back from [`Fixer::related`].
    pub fn warn_node(&mut self, node: &Node, related: Option<&Node>, message: String) {
        self.warn_about(node, Place::Node(node.id.clone()), related.map(|related| related.id.clone()), message);
    }

    /// Warns at the node that a search found, or at the embedding that leads to it. See [`Fixer::at_found`].
    pub fn warn_found(&mut self, found: &Found, message: String) {
        let file = found.file.map(|path| format!("in '{path}', ")).unwrap_or_default();
        self.warn_about(found.here, Place::Node(found.here.id.clone()), Some(found.address.clone()), file + &message);
    }

    /// Warns at a place in `node`, unless its note says that it is on purpose.
    pub fn warn_about(&mut self, node: &Node, place: Place, subject: Option<Name>, message: String) {
        if !node.note.to_lowercase().contains(ON_PURPOSE) {
            self.warnings.push(Diagnostic { subject, ..self.warning(place, message) });
        }
    }

    pub fn warn_key(&mut self, key: &Name, message: String) {
        self.warnings.push(self.warning(Place::Key(key.clone()), message));
    }

    pub fn warn_asset(&mut self, asset: &AssetUse, suggestion: Option<&str>, message: String) {
        self.warnings.push(self.warning(asset.place.clone(), message).about(asset.written, suggestion));
    }

    pub fn warning(&self, place: Place, message: String) -> Diagnostic {
        Diagnostic::warning(self.lint.code(), self.file.path, place, message)
    }
}
