//! An event that a tree waits for, and emits only to the game.

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::{BuiltIn, Catalog, Json, Name, Node};

use crate::keys::{Site, visit_events};
use crate::lint::branch::{Branch, Embedded};
use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::Fixer;
use crate::lint::search::Found;

pub const LINT: Lint = Lint {
    name: "unheard-event",
    explanation: "A tree waits for an event that it emits to the game. It never hears that, unless the game posts the \
                  event back. An Emit with `to` set to `self` reaches its own tree.",
    check: Check::Tree(check),
    fixes,
};

/// The events of a tree with all that it embeds. Each file is read once.
#[derive(Default)]
struct Events<'a> {
    files: FxHashSet<&'a str>,
    to_game: Vec<(Name, Found<'a>)>,
    to_trees: FxHashSet<Name>,
    /// The first and the last node of the linted file that listens, itself or through its embedded tree.
    listeners: FxHashMap<Name, [&'a Node; 2]>,
}

fn check(report: &mut Report) {
    let file = report.file;
    let may_emit = !file.all(BuiltIn::Emit).is_empty() || !file.all(BuiltIn::EmbeddedTree).is_empty();
    let Some(root) = file.root.filter(|_| may_emit) else { return };
    let mut events = Events::default();
    events.read(root, &mut Vec::new(), &file.sources.catalog);
    for (event, emit) in &events.to_game {
        // An embedded tree that does both has the warning in its own file.
        let mut listeners = events.listeners.get(event).into_iter().flatten();
        if !events.to_trees.contains(event) && listeners.any(|listener| listener.id != emit.here.id) {
            let message = format!("'{event}' is emitted to the game, so this tree, which waits for it, never hears it");
            report.warn_found(emit, message);
        }
    }
}

impl<'a> Events<'a> {
    /// `embeddings` lead to `root`, the outermost first.
    fn read(&mut self, root: &'a Branch<'a>, embeddings: &mut Vec<(&'a Node, &'a Embedded<'a>)>, catalog: &Catalog) {
        for branch in root.walk(|branch| &branch.children) {
            let (node, here) = (branch.node, embeddings.first().map_or(branch.node, |(outermost, _)| outermost));
            visit_events(node, catalog, |site, event| {
                let event = Name::from(event);
                if !(branch.is(BuiltIn::Emit) && matches!(site, Site::Param(_))) {
                    self.listeners.entry(event).or_insert([here; 2])[1] = here;
                } else if node.param("to").and_then(Json::as_str).is_some_and(|to| to != "game") {
                    self.to_trees.insert(event);
                } else {
                    let outward = embeddings.iter().rev();
                    let emit = outward.fold(Found::new(branch), |found, (node, tree)| found.through(node, tree));
                    self.to_game.push((event, emit));
                }
            });
            if let Some(inner) = branch.embedded.as_deref().filter(|inner| self.files.insert(inner.path)) {
                embeddings.push((node, inner));
                self.read(&inner.root, embeddings, catalog);
                embeddings.pop();
            }
        }
    }
}

fn fixes(fixer: &mut Fixer) {
    fixer.at_found(|fixer, emit| {
        fixer.edit_node("Send it to the tree instead", &emit.id, |emit| emit.params.insert("to", "self"));
        fixer.rebuild("Send it to the tree as well", emit, |emit, new| {
            let mut to_self = Node { params: emit.params.clone(), ..new.leaf(BuiltIn::Emit) };
            to_self.params.insert("to", "self");
            new.node(BuiltIn::Sequence, [emit, to_self])
        });
    });
}
