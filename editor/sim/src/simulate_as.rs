//! Replaces the game's decorators and composites with the built-ins that their `simulate_as` names.

use std::collections::BTreeSet;
use std::sync::Arc;

use treewright_model::{BuiltIn, Catalog, Code, Diagnostic, Name, Node, NodeType, Place, Sources, built_ins};
use treewright_runtime::outline::Outline;

/// The parameters of the first release's decorators and composites. A game's parameter that has the name of a later
/// one means something else.
const FIRST_PARAMS: [&str; 9] =
    ["successes", "failures", "probability", "seconds", "list", "item", "condition", "count", "attempts"];

/// Whether nodes of this type are the game's decorators or composites.
pub fn is_games_branch(spec: &NodeType) -> bool {
    !spec.is_built_in() && !spec.kind.is_leaf()
}

/// The built-in that runs in place of a game's decorator or composite, or why there is none.
/// `Sequence` will do for a decorator too: it passes its one child's result on.
fn built_in_for<'a>(name: &str, spec: &'a NodeType) -> Result<(&'a Name, &'static NodeType), String> {
    let kind: &str = spec.kind.word();
    let lead = format!("a rehearsal cannot simulate the game's {kind} '{name}'");
    let Some(other) = &spec.simulate_as else {
        return Err(format!("{lead}: give it a \"simulate_as\" in the catalog, naming a built-in {kind}"));
    };
    let fits = |other: &&Arc<NodeType>| other.kind == spec.kind || other.built_in == Some(BuiltIn::Sequence);
    built_ins()
        .nodes
        .get(other)
        .filter(fits)
        .map(|built_in| (other, &**built_in))
        .ok_or_else(|| format!("{lead} as '{other}', which is not a built-in {kind}"))
}

/// The files of `outline`, with those nodes replaced. Fails for each node that cannot be.
pub fn with_built_ins(outline: &Outline) -> Result<Sources, Vec<Diagnostic>> {
    let sources = outline.sources();
    let (mut files, mut problems): (BTreeSet<&str>, Vec<Diagnostic>) = (BTreeSet::new(), Vec::new());
    for node in outline.nodes().filter(|node| is_games_branch(outline.node_type(*node))) {
        files.insert(outline.file(node));
        if let Err(message) = built_in_for(&outline.source(node).type_name, outline.node_type(node)) {
            let place = Place::Node(outline.source(node).id.clone());
            problems.push(Diagnostic::error(Code::CannotSimulate, outline.file(node), place, message));
        }
    }
    problems.dedup();
    let mut simulated: Sources = sources.clone();
    for (_, tree) in simulated.trees.iter_mut().filter(|(file, _)| files.contains(file.as_str())) {
        if let Some(root) = &mut Arc::make_mut(tree).root {
            substitute(Arc::make_mut(root), &sources.catalog);
        }
    }
    // A game's branch may have the name of a built-in, and none of its nodes is left.
    for (name, built_in) in &built_ins().nodes {
        if sources.catalog.nodes.get(name).is_some_and(|spec| is_games_branch(spec)) {
            Arc::make_mut(&mut simulated.catalog).nodes.insert(name.clone(), Arc::clone(built_in));
        }
    }
    if problems.is_empty() { Ok(simulated) } else { Err(problems) }
}

/// The built-in takes the parameters, and defaults, that have its parameters' names.
fn substitute(node: &mut Node, catalog: &Catalog) {
    if let Some(spec) = catalog.nodes.get(&node.type_name).filter(|spec| is_games_branch(spec))
        && let Ok((name, built_in)) = built_in_for(&node.type_name, spec)
    {
        let given = |param: &Name| node.param(param).or_else(|| spec.params.get(param)?.default.as_ref()).cloned();
        let passed = built_in.params.keys().filter(|param| FIRST_PARAMS.contains(&param.as_str()));
        node.params = passed.filter_map(|param| Some((param.clone(), given(param)?))).collect();
        node.type_name = name.clone();
    }
    for child in &mut node.children {
        substitute(Arc::make_mut(child), catalog);
    }
}

/// Rewords the errors that a tree has only after the replacement.
pub fn blame_simulate_as(mut problems: Vec<Diagnostic>) -> Vec<Diagnostic> {
    for problem in &mut problems {
        problem.code = Code::CannotSimulate;
        problem.message = format!("a rehearsal cannot simulate this with its \"simulate_as\": {}", problem.message);
    }
    problems
}
