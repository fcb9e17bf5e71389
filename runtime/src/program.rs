//! A compiled tree: immutable, and shared by every agent that runs it.

use std::fmt;
use std::sync::{Arc, OnceLock};

use treewright_model::{Code as Problem, Diagnostic, Entity, Place, Sources};

use crate::compile::{assemble, lay_out};
use crate::game::Game;
use crate::nodes::{BOOKMARKS, behaviour};
use crate::outline::Outline;
use crate::plan::{LeafInfo, Origin, Plan};
use crate::registry::Registry;
use crate::save::Labels;
use crate::state::State;
use crate::trace::{KeyIndex, NodeIndex};
use crate::vm::{Context, Executable, Leaf, Trace};

/// A tree compiled against a game's node types. Clones share it.
///
/// ```
/// # use treewright_runtime::*;
/// # struct Quiet;
/// # impl Game for Quiet { type World<'w> = (); }
/// let tree = r#"{ "format": 1, "root": { "id": "nap", "type": "Wait", "params": { "seconds": 3 } } }"#;
/// let program = Library::from_files([("cat.tree.json", tree)]).compile(&Registry::<Quiet>::new(), "cat.tree.json")?;
///
/// let mut cats: Vec<_> = (0..100).map(|seed| Instance::new(&program, seed)).collect();
/// cats[0].tick(&mut (), Entity(0), 0.1);
/// assert_eq!(program.node_id(cats[0].running_nodes()[0]).unwrap(), "nap");
/// # Ok::<(), LoadError>(())
/// ```
pub struct Program<G: Game>(pub(crate) Arc<Compiled<G>>);

pub(crate) struct Compiled<G: Game> {
    pub plan: Arc<Plan>,
    leaves: Box<[Leaf<G>]>,
    pub untraced: Executable<G>,
    /// Assembled when first observed.
    traced: OnceLock<Executable<G>>,
    /// Made for the first save.
    labels: OnceLock<Labels>,
}

impl<G: Game> Program<G> {
    /// Checks the tree against `sources.catalog`, and binds the game's node types to `registry` by name.
    pub(crate) fn build(sources: &Sources, registry: &Registry<G>, path: &str) -> Result<Self, Vec<Diagnostic>> {
        let outline = Arc::new(Outline::build(sources, path)?);
        let (mut origins, mut problems) = (Vec::new(), Vec::new());
        for node in outline.nodes() {
            let leaf =
                || registry.leaves.get_index_of(&outline.source(node).type_name).map(|leaf| Origin::Game(leaf as u32));
            match outline.built_in(node).map(Origin::BuiltIn).or_else(leaf) {
                Some(origin) => origins.push(origin),
                None => problems.push(missing_leaf(&outline, node)),
            }
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        let leaves: Box<[Leaf<G>]> = registry.leaves.values().cloned().collect();
        let plan =
            Arc::new(lay_out(&outline, origins, leaves.iter().map(leaf_info).collect(), |origin| behaviour(origin)));
        let untraced: Executable<G> = executable(&plan, &leaves, false);
        Ok(Self(Arc::new(Compiled { plan, leaves, untraced, traced: OnceLock::new(), labels: OnceLock::new() })))
    }

    /// What runs this program on one agent. `elapsed` is in clock units.
    #[inline]
    pub(crate) fn context<'t, 'w>(
        &'t self,
        state: &'t mut State,
        agent: (&'t mut G::World<'w>, Entity),
        elapsed: u64,
        tracer: Option<&'t mut dyn Trace>,
    ) -> Context<'t, 'w, G> {
        let executable: &Executable<G> = if tracer.is_some() { self.0.traced() } else { &self.0.untraced };
        Context::new((&self.0.plan, executable), state, agent, elapsed, tracer)
    }

    /// The tree's path in its library.
    pub fn path(&self) -> &str {
        self.0.plan.outline.path()
    }

    /// A key's index in this program only. A [`KeyHandle`](crate::KeyHandle) also stays right after a reload.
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

    /// The events that some node listens for.
    pub fn listened_events(&self) -> impl Iterator<Item = &str> {
        self.0.plan.events.keys().map(|name| &**name)
    }

    pub fn outline(&self) -> &Arc<Outline> {
        &self.0.plan.outline
    }
}

impl<G: Game> Compiled<G> {
    pub fn labels(&self) -> &Labels {
        self.labels.get_or_init(|| Labels::of(&self.plan.outline))
    }

    fn traced(&self) -> &Executable<G> {
        self.traced.get_or_init(|| executable(&self.plan, &self.leaves, true))
    }
}

fn executable<G: Game>(plan: &Arc<Plan>, leaves: &[Leaf<G>], is_traced: bool) -> Executable<G> {
    Executable::link(plan, assemble(plan, |origin| behaviour(origin), BOOKMARKS, is_traced), leaves, is_traced)
}

fn leaf_info<G: Game>(leaf: &Leaf<G>) -> LeafInfo {
    LeafInfo {
        state: leaf.state,
        has_prepare: leaf.prepare.is_some(),
        has_begin: leaf.begin.is_some(),
        is_latent: leaf.is_latent,
    }
}

fn missing_leaf(outline: &Outline, node: NodeIndex) -> Diagnostic {
    let source = outline.source(node);
    let message = format!("the game has no node type '{}'", source.type_name);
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
