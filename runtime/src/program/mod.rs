//! A compiled tree: immutable, and shared by every agent that runs it.

mod assemble;
mod behaviour;
pub(crate) mod code;
mod flatten;
mod outline;
mod plan;
mod watch;

use std::fmt;
use std::sync::{Arc, OnceLock};

use assemble::{Hooks, assemble};
pub(crate) use behaviour::Behaviour;
use code::Code;
pub use outline::{Outline, OutlineKey};
pub(crate) use plan::{Binding, Formula, Plan, Step};
use treewright_model::{Code as Problem, Diagnostic, Place, Sources};
pub use watch::Watch;

use crate::action_state::StateType;
use crate::registry::{Game, Leaf, Registry};
use crate::trace::{KeyIndex, NodeIndex};

/// A tree compiled against a game's node types. Clones share it.
pub struct Program<G: Game>(pub(crate) Arc<Compiled<G>>);

pub(crate) struct Compiled<G: Game> {
    pub plan: Plan,
    pub leaves: Box<[Leaf<G>]>,
    pub untraced: Code,
    /// Assembled when first observed.
    traced: OnceLock<Code>,
}

impl<G: Game> Program<G> {
    /// Checks the tree against `sources.catalog`, and binds the game's node types to `registry` by name.
    pub(crate) fn build(sources: &Sources, registry: &Registry<G>, path: &str) -> Result<Self, Vec<Diagnostic>> {
        let outline: Arc<Outline> = Arc::new(Outline::build(sources, path)?);
        let leaf_number = |node: NodeIndex| registry.leaves.get_index_of(&outline.source(node).type_name);
        let unbound =
            outline.nodes().filter(|node| !outline.node_type(*node).is_built_in() && leaf_number(*node).is_none());
        let problems: Vec<Diagnostic> = unbound.map(|node| missing_leaf(&outline, node)).collect();
        if !problems.is_empty() {
            return Err(problems);
        }
        let leaves: Box<[Leaf<G>]> = registry.leaves.values().cloned().collect();
        let plan: Plan = Plan::new(outline.clone(), &|node| {
            let number: usize = leaf_number(node).unwrap_or_default();
            (number as u32, leaves[number].state.map(|state| state.id))
        });
        let untraced: Code = assemble(&plan, &hooks(&leaves), false);
        Ok(Self(Arc::new(Compiled { plan, leaves, untraced, traced: OnceLock::new() })))
    }

    /// The tree's path in its library.
    pub fn path(&self) -> &str {
        self.0.plan.outline.path()
    }

    /// Looks a key up once, for an [`Instance`](crate::Instance) to read or write it without a search.
    ///
    /// A bare name is a key of the tree itself, or a shared or group key of a tree that it embeds.
    /// `m2d8/speed` is the key `speed` inside the embedding node `m2d8`.
    pub fn key(&self, name: &str) -> Option<KeyIndex> {
        self.0.plan.outline.find_key(name)
    }

    /// The name by which [`Program::key`] finds a key of a trace.
    pub fn key_name(&self, key: KeyIndex) -> Option<String> {
        let outline: &Outline = &self.0.plan.outline;
        ((key.0 as usize) < outline.keys.len()).then(|| outline.key_address(key))
    }

    /// The id of a node of a trace, after those of the nodes that embed it: `m2d8/inner`.
    pub fn node_id(&self, node: NodeIndex) -> Option<String> {
        let outline: &Outline = &self.0.plan.outline;
        ((node.0 as usize) < outline.nodes.len()).then(|| outline.address(node))
    }
}

#[doc(hidden)]
impl<G: Game> Program<G> {
    pub fn from_sources(sources: &Sources, registry: &Registry<G>, path: &str) -> Result<Self, Vec<Diagnostic>> {
        Self::build(sources, registry, path)
    }

    pub fn outline(&self) -> &Arc<Outline> {
        &self.0.plan.outline
    }
}

impl<G: Game> Compiled<G> {
    /// The type of a node's state, if it is a game's node that has some.
    pub fn state_type(&self, node: u32) -> Option<StateType> {
        let step = self.plan.step(node);
        step.cell.and_then(|_| self.leaves[step.detail as usize].state)
    }

    pub fn traced(&self) -> &Code {
        self.traced.get_or_init(|| assemble(&self.plan, &hooks(&self.leaves), true))
    }
}

fn hooks<G: Game>(leaves: &[Leaf<G>]) -> Vec<Hooks> {
    let of = |leaf: &Leaf<G>| Hooks {
        state: leaf.state.is_some(),
        prepare: leaf.prepare.is_some(),
        begin: leaf.begin.is_some(),
    };
    leaves.iter().map(of).collect()
}

fn missing_leaf(outline: &Outline, node: NodeIndex) -> Diagnostic {
    let source = outline.source(node);
    let message: String = format!("the game has no node type '{}'", source.type_name);
    Diagnostic::error(Problem::UnknownType, outline.file(node), Place::Node(source.id.clone()), message)
}

impl<G: Game> Clone for Program<G> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<G: Game> fmt::Debug for Program<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Program").field(&self.path()).finish()
    }
}
