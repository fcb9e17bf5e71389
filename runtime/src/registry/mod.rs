//! The game's own node types. One declaration gives both the code that runs and the catalog entry.

mod action;
mod declaration;

use std::sync::Arc;

pub use action::Action;
pub use declaration::Declaration;
use indexmap::IndexMap;
use treewright_model::format::write_catalog;
use treewright_model::{BuiltIn, Catalog, Code, Diagnostic, EventSpec, Name, NodeType, Place, built_ins};

use crate::game::Game;
use crate::typed::ValueType;
use crate::vm::Leaf;

/// The node types and events that a game offers to designers.
///
/// ```
/// use treewright_runtime::{Game, Input, Param, Registry};
///
/// struct Castle;
///
/// impl Game for Castle {
///     type World<'w> = &'w mut Vec<String>;
/// }
///
/// let mut registry = Registry::<Castle>::new();
/// let mut node = registry.node("Shout").caption("Shout {words}");
/// let words: Input<String> = node.input(Param::new("words"));
/// node.command(move |cx| {
///     let words = cx.get(words)?;
///     cx.world.push(words);
///     Ok(())
/// });
/// registry.event("alarm", "The bell rings.", None);
///
/// // The editor learns the game's nodes from this file.
/// assert!(registry.catalog_json().contains("Shout {words}"));
/// ```
pub struct Registry<G: Game> {
    pub(crate) leaves: IndexMap<Name, Leaf<G>>,
    catalog: Catalog,
    /// Mistakes in the declarations. Compiling any tree reports them.
    pub(crate) problems: Vec<Diagnostic>,
}

impl<G: Game> Default for Registry<G> {
    fn default() -> Self {
        Self { leaves: IndexMap::new(), catalog: Catalog::default(), problems: Vec::new() }
    }
}

impl<G: Game> Registry<G> {
    /// A registry with no node types of the game's own. The built-ins are always there.
    pub fn new() -> Self {
        Self::default()
    }

    /// Declares an event that the game posts or that trees emit, and what it carries.
    pub fn event(&mut self, name: &str, help: &str, payload: Option<ValueType>) {
        self.catalog.events.insert(name.into(), event_spec(help, payload));
    }

    /// Declares an event of which only the latest matters, such as a noise: a new post replaces one that still waits.
    pub fn latest_event(&mut self, name: &str, help: &str, payload: Option<ValueType>) {
        self.catalog.events.insert(name.into(), EventSpec { keep_latest: true, ..event_spec(help, payload) });
    }

    /// Declares an event exactly as a catalog describes it.
    #[doc(hidden)]
    pub fn described_event(&mut self, name: &str, event: &EventSpec) {
        self.catalog.events.insert(name.into(), event.clone());
    }

    /// The contents of the game's `*.nodes.json`, from which the editor learns these node types.
    pub fn catalog_json(&self) -> String {
        write_catalog(&self.catalog)
    }

    /// The game's types together with the built-ins.
    pub(crate) fn full_catalog(&self) -> Catalog {
        let mut catalog: Catalog = self.catalog.clone();
        for (name, node_type) in &built_ins().nodes {
            if is_reserved(name) || !catalog.nodes.contains_key(name) {
                catalog.nodes.insert(name.clone(), node_type.clone());
            }
        }
        catalog
    }

    fn add(&mut self, name: Name, node_type: NodeType, leaf: Leaf<G>) {
        if is_reserved(&name) {
            self.refuse(Code::NameClash, &name, "has the name of a built-in".to_owned());
        } else if self.leaves.insert(name.clone(), leaf).is_some() {
            self.refuse(Code::NameClash, &name, "is declared twice".to_owned());
        }
        self.catalog.nodes.insert(name, Arc::new(node_type));
    }

    fn refuse(&mut self, code: Code, name: &Name, cause: String) {
        let message = format!("the node type '{name}' {cause}");
        self.problems.push(Diagnostic::error(code, "the game's registry", Place::NodeType(name.clone()), message));
    }
}

fn is_reserved(name: &str) -> bool {
    built_ins().nodes.get(name).and_then(|node_type| node_type.built_in).is_some_and(BuiltIn::reserves_name)
}

fn event_spec(help: &str, payload: Option<ValueType>) -> EventSpec {
    EventSpec { payload: payload.map(|payload| payload.0), help: help.to_owned(), ..EventSpec::default() }
}
