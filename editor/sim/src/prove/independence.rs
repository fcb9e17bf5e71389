//! Finds the branches of a `Parallel` whose order makes no difference, so that only one order is tried.
//!
//! Such a branch is a list of the game's leaves and of writes that commute. It can always run to its success in no time,
//! and nothing looks at what it writes unless all the branches succeed.

use treewright_model::expr::{Operator, Term};
use treewright_model::{BuiltIn, Kind, Type};
use treewright_project::scenario::{FinalStatus, NodeEvent};
use treewright_runtime::NodeIndex;
use treewright_runtime::outline::Outline;

use super::dataflow::{Relevance, Sink, Use, Variable, constant};
use super::model::Model;

/// Each action that can keep running until some earlier branches have finished, with those branches.
pub fn held_actions(model: &Model) -> Vec<(NodeIndex, Vec<NodeIndex>)> {
    let outline: &Outline = &model.outline;
    let mut held: Vec<(NodeIndex, Vec<NodeIndex>)> = Vec::new();
    let needs_all = |node: &NodeIndex| {
        outline.built_in(*node) == Some(BuiltIn::Parallel) && outline.source(*node).params.is_empty()
    };
    for parallel in outline.nodes().filter(needs_all) {
        let mut earlier: Vec<NodeIndex> = Vec::new();
        for branch in outline.children(parallel) {
            let nodes = || outline.branch(branch).map(NodeIndex);
            if nodes().all(|node| is_plain(model, parallel, node)) {
                let actions =
                    nodes().filter(|node| outline.node_type(*node).kind == Kind::Action && !earlier.is_empty());
                held.extend(actions.map(|action| (action, earlier.clone())));
                earlier.push(branch);
            }
        }
    }
    held
}

fn is_plain(model: &Model, parallel: NodeIndex, node: NodeIndex) -> bool {
    let (outline, flow, own) = (&model.outline, &model.flow, model.node(node));
    let is_allowed: bool = match own.built_in {
        None => own.results.contains(&FinalStatus::Success) && !own.may_last && outline.keys_written(node).is_empty(),
        Some(other) => matches!(other, BuiltIn::Sequence | BuiltIn::Set | BuiltIn::Log | BuiltIn::Succeed),
    };
    let is_anchor = |anchor: Option<(NodeIndex, NodeEvent)>| anchor.is_some_and(|(anchor, _)| anchor == node);
    let steers = |key: &Variable| flow.relevance[*key] == Relevance::Value;
    let written: Vec<Variable> = outline.keys_written(node).iter().map(|key| key.0 as usize).collect();
    let mut read = outline.keys_read(node).into_iter().map(|key| key.0 as usize);
    let cannot_fail = |each: &Use| each.needs != Relevance::Value || matches!(each.sink, Sink::Store(_));
    is_allowed
        && !model.timelines.iter().any(|timeline| is_anchor(timeline.anchor))
        && read.all(|key| !flow.may_be_unset(key))
        && flow
            .uses_of(node)
            .all(|each| cannot_fail(each) && (written.iter().any(steers) || each.needs != Relevance::Value))
        && written.iter().all(|key| match flow.relevance[*key] {
            Relevance::None => true,
            Relevance::Presence => !flow.may_be_unset(*key),
            Relevance::Value => is_private(model, parallel, *key),
        })
}

/// Whether the writes to `key` inside `parallel` commute, and only what follows its success, or came before it, uses it.
fn is_private(model: &Model, parallel: NodeIndex, key: Variable) -> bool {
    let (outline, flow) = (&model.outline, &model.flow);
    let passes_on =
        |above: &NodeIndex| matches!(outline.built_in(*above), Some(BuiltIn::Sequence | BuiltIn::EmbeddedTree));
    let chain: NodeIndex = outline.ancestry(parallel).skip(1).take_while(passes_on).last().unwrap_or(parallel);
    let is_inside = |each: &Use| each.node.is_some_and(|node| outline.contains(parallel, node));
    let writers = || flow.writers[key].iter().copied();
    let inner = writers().filter(|node| outline.contains(parallel, *node));
    let inner: Option<Vec<&Use>> =
        inner.map(|node| flow.uses_of(node).find(|each| each.sink == Sink::Store(key))).collect();
    let commutes: bool = inner.is_some_and(|inner| {
        let is_same = |each: &&Use| {
            constant(&each.expression.root).is_some_and(|it| Some(it) == constant(&inner[0].expression.root))
        };
        inner.iter().all(is_same) || (flow.types[key] == Type::Int && inner.iter().all(|each| is_increment(each, key)))
    });
    let mut readers = flow.readers[key].iter().map(|at| &flow.uses[*at]).filter(|each| each.needs == Relevance::Value);
    commutes
        && !flow.game_keys.contains(&key)
        && !model
            .timelines
            .iter()
            .flat_map(|it| &it.entries)
            .flat_map(|it| &it.writes)
            .any(|(it, _)| it.0 as usize == key)
        && outline.ancestry(chain).all(|above| !Model::goes_back(outline.built_in(above)))
        && writers().all(|node| outline.contains(chain, node))
        && readers.all(|each| match each.node {
            _ if is_inside(each) => each.sink == Sink::Store(key),
            node => node.is_some_and(|node| outline.contains(chain, node)),
        })
}

/// `key + 1`, and its like.
fn is_increment(each: &Use, key: Variable) -> bool {
    let Term::Chain(first, steps) = &each.expression.root else { return false };
    let is_fixed = |(operator, step): &(Operator, Term)| {
        matches!(operator, Operator::Add | Operator::Subtract)
            && constant(step).is_some_and(|it| it.as_whole_number().is_some())
    };
    each.bare(first) == Some(key) && steps.iter().all(is_fixed)
}
