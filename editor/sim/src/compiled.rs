//! A tree compiled for rehearsal: stubs stand in for the game's leaves, and built-ins for its other nodes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::{Catalog, Code, Diagnostic, Kind, Name, Node, NodeType, Place, Sources, Tree, built_ins};
use treewright_project::scenario::{FinalStatus, Outcome, StubDuration, read_catalog_stub};
use treewright_runtime::outline::Outline;
use treewright_runtime::{NodeIndex, Program};

use super::clock::Clock;
use super::script::{Act, acts};
use super::stubs::{Pretend, registry};
use super::words;

pub struct CompiledTree {
    pub sources: Sources,
    /// The tree as it is written.
    pub outline: Arc<Outline>,
    /// The tree as it is run. Its nodes and keys have the same numbers.
    pub simulated: Arc<Outline>,
    pub program: Program<Pretend>,
    /// For each of the game's leaves in the tree, what it does when a scenario does not say.
    usual: BTreeMap<Name, Vec<Outcome>>,
}

impl CompiledTree {
    /// Fails with the errors that keep the tree from being rehearsed.
    pub fn build(sources: &Sources, path: &str) -> Result<Arc<Self>, Vec<Diagnostic>> {
        let compile = |sources: &Sources| Program::from_sources(sources, &registry(&sources.catalog), path);
        let (outline, program): (Arc<Outline>, Program<Pretend>) =
            if sources.catalog.nodes.values().any(|it| is_games_branch(it)) {
                let written: Arc<Outline> = Arc::new(Outline::build(sources, path)?);
                let program: Program<Pretend> = compile(&with_stand_ins(sources, &written)?).map_err(not_simulated)?;
                let is_alike: bool = written.nodes().len() == program.outline().nodes().len();
                (if is_alike { written } else { Arc::clone(program.outline()) }, program)
            } else {
                compile(sources).map(|program| (Arc::clone(program.outline()), program))?
            };
        let mut usual: BTreeMap<Name, Vec<Outcome>> = BTreeMap::new();
        for node in outline.nodes().filter(|node| is_stubbed(outline.node_type(*node))) {
            let Node { id, type_name, .. } = &**outline.source(node);
            if !usual.contains_key(type_name) {
                let fault = |message: String| {
                    vec![Diagnostic::error(Code::BadValue, outline.file(node), Place::Node(id.clone()), message)]
                };
                usual.insert(type_name.clone(), default_outcomes(type_name, outline.node_type(node)).map_err(fault)?);
            }
        }
        Ok(Arc::new(Self {
            sources: sources.clone(),
            outline,
            simulated: Arc::clone(program.outline()),
            program,
            usual,
        }))
    }

    /// Whether nothing that went into it has been edited since.
    pub fn is_built_from(&self, sources: &Sources) -> bool {
        let is_same = |path: &String| match (self.sources.trees.get(path), sources.trees.get(path)) {
            (Some(used), Some(current)) => Arc::ptr_eq(used, current),
            _ => false,
        };
        Arc::ptr_eq(&self.sources.catalog, &sources.catalog) && self.outline.sources().trees.keys().all(is_same)
    }

    pub fn title(&self, node: NodeIndex) -> String {
        words::title(&self.outline, node)
    }

    pub fn is_stubbed(&self, node: NodeIndex) -> bool {
        is_stubbed(self.outline.node_type(node))
    }

    pub fn default_outcomes(&self, node: NodeIndex) -> &[Outcome] {
        self.usual.get(&self.outline.source(node).type_name).map_or(&[], Vec::as_slice)
    }

    pub fn usual_acts(&self, clock: Clock) -> FxHashMap<Name, Arc<[Act]>> {
        let timed = |(name, outcomes): (&Name, &Vec<Outcome>)| {
            Some((name.clone(), acts(outcomes, self.sources.catalog.nodes.get(name)?, clock).ok()?))
        };
        self.usual.iter().filter_map(timed).collect()
    }

    /// The events that the tree listens for.
    pub fn listened_events(&self) -> BTreeSet<Name> {
        self.outline.nodes().filter_map(|node| listened_event(self.outline.source(node))).map(Name::from).collect()
    }
}

pub fn listened_event(node: &Node) -> Option<&str> {
    matches!(&*node.type_name, "OnEvent" | "WaitForEvent").then(|| node.params.get("event")?.as_str())?
}

/// Whether nodes of this type are the game's leaves.
pub fn is_stubbed(spec: &NodeType) -> bool {
    !spec.is_built_in() && spec.kind.is_leaf()
}

fn is_games_branch(spec: &NodeType) -> bool {
    !spec.is_built_in() && !spec.kind.is_leaf()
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
    let subject: String = format!("the catalog's stub for '{name}'");
    let outcomes: Vec<Outcome> = read_catalog_stub(stub).map_err(|cause| format!("in {subject}, {cause}"))?;
    acts(&outcomes, spec, Clock::default()).map_err(|cause| format!("{subject} {cause}"))?;
    Ok(outcomes)
}

/// The built-in that runs in place of a game's decorator or composite, or why there is none.
/// `Sequence` will do for a decorator too: it passes its one child's result on.
fn built_in_for<'a>(name: &str, spec: &'a NodeType) -> Result<(&'a Name, &'static NodeType), String> {
    let kind: &str = spec.kind.word();
    let lead: String = format!("a rehearsal cannot simulate the game's {kind} '{name}'");
    let Some(other) = &spec.simulate_as else {
        return Err(format!("{lead}: give it a \"simulate_as\" in the catalog, naming a built-in {kind}"));
    };
    let found = built_ins().nodes.get(other).filter(|built_in| built_in.kind == spec.kind || other == "Sequence");
    found
        .map(|built_in| (other, &**built_in))
        .ok_or_else(|| format!("{lead} as '{other}', which is not a built-in {kind}"))
}

fn with_stand_ins(sources: &Sources, outline: &Outline) -> Result<Sources, Vec<Diagnostic>> {
    let (mut files, mut problems): (BTreeSet<&str>, Vec<Diagnostic>) = (BTreeSet::new(), Vec::new());
    for node in outline.nodes().filter(|node| is_games_branch(outline.node_type(*node))) {
        files.insert(outline.file(node));
        if let Err(message) = built_in_for(&outline.source(node).type_name, outline.node_type(node)) {
            let place: Place = Place::Node(outline.source(node).id.clone());
            problems.push(Diagnostic::error(Code::CannotSimulate, outline.file(node), place, message));
        }
    }
    problems.dedup();
    let mut simulated: Sources = sources.clone();
    for (_, tree) in simulated.trees.iter_mut().filter(|(file, _)| files.contains(file.as_str())) {
        let tree: &mut Tree = Arc::make_mut(tree);
        tree.root.iter_mut().for_each(|root| substitute(Arc::make_mut(root), &sources.catalog));
    }
    if problems.is_empty() { Ok(simulated) } else { Err(problems) }
}

/// The built-in takes the parameters, and defaults, that have its parameters' names.
fn substitute(node: &mut Node, catalog: &Catalog) {
    if let Some(spec) = catalog.nodes.get(&node.type_name).filter(|spec| is_games_branch(spec))
        && let Ok((name, built_in)) = built_in_for(&node.type_name, spec)
    {
        let given = |param: &Name| node.params.get(param).or_else(|| spec.params.get(param)?.default.as_ref()).cloned();
        node.params = built_in.params.keys().filter_map(|param| Some((param.clone(), given(param)?))).collect();
        node.type_name = name.clone();
    }
    node.children.iter_mut().for_each(|child| substitute(Arc::make_mut(child), catalog));
}

fn not_simulated(mut problems: Vec<Diagnostic>) -> Vec<Diagnostic> {
    for problem in &mut problems {
        problem.code = Code::CannotSimulate;
        problem.message = format!("a rehearsal cannot simulate this with its \"simulate_as\": {}", problem.message);
    }
    problems
}
