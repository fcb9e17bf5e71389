//! A tree compiled for rehearsal: stubs stand in for the game's leaves, and built-ins for its other nodes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::{Code, Diagnostic, Kind, Name, Node, NodeType, Place, Sources};
use treewright_project::scenario::{FinalStatus, Outcome, StubDuration, read_catalog_stub};
use treewright_runtime::outline::Outline;
use treewright_runtime::{NodeIndex, Program};

use super::clock::Clock;
use super::embedding::reachable_trees;
use super::messaging::listened_events;
use super::resolved::{ResolvedOutcome, resolve_outcomes};
use super::simulate_as::{blame_simulate_as, is_games_branch, with_built_ins};
use super::stubs::{StubGame, registry};
use super::words;

pub struct CompiledTree {
    /// The catalog, the tree and those that it embeds. The rest of the project is left out.
    pub sources: Sources,
    /// The tree as it is written.
    pub outline: Arc<Outline>,
    /// The tree as it is run. Its nodes and keys have the same numbers.
    pub simulated: Arc<Outline>,
    pub program: Program<StubGame>,
    /// For each of the game's leaves in the tree, what it does when a scenario does not say.
    defaults: BTreeMap<Name, Vec<Outcome>>,
}

impl CompiledTree {
    /// Fails with the errors that keep the tree from being rehearsed.
    pub fn build(project: &Sources, path: &str) -> Result<Arc<Self>, Vec<Diagnostic>> {
        let reachable = reachable_trees(project, path);
        let type_names = reachable.values().flat_map(|tree| tree.nodes()).map(|node| &node.type_name);
        let types: BTreeMap<&Name, &NodeType> =
            type_names.filter_map(|name| Some((name, &**project.catalog.nodes.get(name)?))).collect();
        let registry = registry(types.iter().filter(|(_, spec)| is_stubbed(spec)).map(|(name, spec)| (*name, *spec)));
        // The whole project is checked against, since it has the names that "did you mean" offers.
        let (outline, program) = if types.values().any(|spec| is_games_branch(spec)) {
            let written = Arc::new(Outline::build(project, path)?);
            let program =
                Program::from_sources(&with_built_ins(&written)?, &registry, path).map_err(blame_simulate_as)?;
            let is_alike = written.nodes().len() == program.outline().nodes().len();
            (if is_alike { written } else { Arc::clone(program.outline()) }, program)
        } else {
            let program = Program::from_sources(project, &registry, path)?;
            (Arc::clone(program.outline()), program)
        };
        let trees = reachable.into_iter().map(|(path, tree)| (path.clone(), Arc::clone(tree))).collect();
        let sources = Sources { catalog: Arc::clone(&project.catalog), trees, language: project.language.clone() };
        let mut defaults: BTreeMap<Name, Vec<Outcome>> = BTreeMap::new();
        for node in outline.nodes().filter(|node| is_stubbed(outline.node_type(*node))) {
            let Node { id, type_name, .. } = &**outline.source(node);
            if !defaults.contains_key(type_name) {
                let fault = |message: String| {
                    vec![Diagnostic::error(Code::BadValue, outline.file(node), Place::Node(id.clone()), message)]
                };
                defaults
                    .insert(type_name.clone(), default_outcomes(type_name, outline.node_type(node)).map_err(fault)?);
            }
        }
        Ok(Arc::new(Self { sources, outline, simulated: Arc::clone(program.outline()), program, defaults }))
    }

    /// Whether nothing that went into it has been edited since.
    pub fn is_built_from(&self, sources: &Sources) -> bool {
        let is_same = |path: &String| match (self.sources.trees.get(path), sources.trees.get(path)) {
            (Some(used), Some(current)) => Arc::ptr_eq(used, current),
            _ => false,
        };
        Arc::ptr_eq(&self.sources.catalog, &sources.catalog)
            && self.sources.language == sources.language
            && self.outline.sources().trees.keys().all(is_same)
    }

    pub fn title(&self, node: NodeIndex) -> String {
        words::title(&self.outline, node)
    }

    pub fn is_stubbed(&self, node: NodeIndex) -> bool {
        is_stubbed(self.outline.node_type(node))
    }

    pub fn default_outcomes(&self, node: NodeIndex) -> &[Outcome] {
        self.defaults.get(&self.outline.source(node).type_name).map_or(&[], Vec::as_slice)
    }

    pub fn resolved_defaults(&self, clock: Clock) -> FxHashMap<Name, Arc<[ResolvedOutcome]>> {
        let timed = |(name, outcomes): (&Name, &Vec<Outcome>)| {
            Some((name.clone(), resolve_outcomes(outcomes, self.sources.catalog.nodes.get(name)?, clock).ok()?))
        };
        self.defaults.iter().filter_map(timed).collect()
    }

    /// The events that the tree listens for.
    pub fn listened_events(&self) -> BTreeSet<Name> {
        listened_events(&self.outline).map(Name::from).collect()
    }
}

/// Whether nodes of this type are the game's leaves.
pub fn is_stubbed(spec: &NodeType) -> bool {
    !spec.is_built_in() && spec.kind.is_leaf()
}

/// What the game's leaf `name` does when a scenario does not say.
pub fn default_outcomes(name: &str, spec: &NodeType) -> Result<Vec<Outcome>, String> {
    let Some(stub) = &spec.stub else {
        return Ok(vec![match spec.kind {
            Kind::Condition => Outcome::new(FinalStatus::Failure, StubDuration::Instant),
            Kind::Command => Outcome::new(FinalStatus::Success, StubDuration::Instant),
            _ => Outcome::new(FinalStatus::Success, StubDuration::Seconds(1.0)),
        }]);
    };
    let subject = format!("the catalog's stub for '{name}'");
    let outcomes: Vec<Outcome> = read_catalog_stub(stub).map_err(|cause| format!("in {subject}, {cause}"))?;
    resolve_outcomes(&outcomes, spec, Clock::default()).map_err(|cause| format!("{subject} {cause}"))?;
    Ok(outcomes)
}
