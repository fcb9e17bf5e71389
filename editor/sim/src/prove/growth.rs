//! Says why a search has no answer, and what would help.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use treewright_model::BuiltIn;
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use super::dataflow::{Source, Use};
use super::model::Model;
use super::precision::Doubt;
use super::search::Search;
use crate::words;

/// A key or a timer with fewer values than this among the samples is not what made a search large.
const MANY_VALUES: usize = 24;

/// What makes the states so many.
pub fn largest_part(search: &Search<'_>) -> String {
    let (model, samples): (&Model, _) = (search.model, &search.samples);
    let of_keys = model.keys.iter().filter(|key| !key.is_games).map(|key| {
        let values: FxHashSet<String> =
            samples.iter().map(|it| words::value(it.instance.get::<Value>(key.key).as_ref())).collect();
        (values.len(), key.key)
    });
    if let Some((count, key)) = of_keys.max().filter(|(count, _)| *count >= MANY_VALUES) {
        let name: String = words::key(&model.outline, key);
        return format!(
            "The key {name} takes {count} values or more. Keep it within a small range, with min() or clamp()."
        );
    }
    let is_timed = |node: &NodeIndex| model.node(*node).timer.is_some_and(|timer| search.precision.counts(timer));
    let timers: BTreeSet<NodeIndex> = model.outline.nodes().filter(is_timed).collect();
    if !timers.is_empty() {
        let titles: String = titles(model, timers.into_iter());
        return format!("The answer depends on each tick of {titles}. Prove a scenario with a larger \"dt\".");
    }
    if model.clock_limit.is_some() {
        return "The answer depends on each tick of time(). Use a Wait, or prove a scenario with a larger \"dt\"."
            .to_owned();
    }
    let advice =
        "Prove its parts as trees of their own, or a scenario that pins down some of the game's nodes and keys.";
    let mut parallels: Vec<NodeIndex> = samples.iter().flat_map(|state| &state.running).copied().collect();
    parallels.retain(|node| model.node(*node).built_in == Some(BuiltIn::Parallel));
    match parallels.into_iter().max_by_key(|node| model.outline.children(*node).count()) {
        Some(widest) => {
            format!("The branches of '{}' can combine in too many ways. {advice}", model.compiled.title(widest))
        }
        None => format!("The tree can be in too many states. {advice}"),
    }
}

/// For a node at which only some of the values were tried.
pub fn untried_values(model: &Model, node: NodeIndex) -> String {
    let written = model.outline.keys_written(node).into_iter().map(|key| key.0 as usize);
    let mut keys =
        model.flow.uses_of(node).flat_map(Use::variables).chain(written).chain(model.rule_inputs.iter().copied());
    let title: String = model.compiled.title(node);
    match keys.find(|key| model.flow.sources[*key].iter().any(|it| matches!(it, Source::Free(_) | Source::Payload(_))))
    {
        Some(key) => format!(
            "Only some values of {} were tried at '{title}', since it is not just compared with fixed values. \
             Compare it with those only, or pin it down in a scenario. If a node's output writes it, a \"min\" and a \
             \"max\" on that output help too.",
            words::key(&model.outline, KeyIndex(key as u32))
        ),
        None => format!(
            "Only some of the values that '{title}' can get were tried. Give it fixed values, or pin them down in a scenario."
        ),
    }
}

/// For a finding that no closer look can confirm or rule out.
pub fn unsettled(model: &Model, doubt: &Doubt) -> String {
    let timers =
        doubt.timers.iter().filter(|timer| (**timer as usize) < model.nodes.len()).map(|timer| NodeIndex(*timer));
    match model.counters.iter().find(|counter| counter.max_return > 0).filter(|_| doubt.has_counts) {
        Some(counter) => {
            let name: String = words::key(&model.outline, counter.key);
            format!(
                "It depends on how far the key {name} has counted, which has no limit. Give it one, with min() or clamp()."
            )
        }
        None if doubt.has_counts => "It depends on how many events are queued, which has no limit.".to_owned(),
        None if timers.clone().next().is_some() => {
            format!(
                "It depends on the length of {}, which is not fixed. Pin that down in a scenario.",
                titles(model, timers)
            )
        }
        None => {
            "It needs a run that no scenario was found to play: one with very unlikely draws, or with an action that \
                 ends in the tick in which it takes over."
                .to_owned()
        }
    }
}

fn titles(model: &Model, nodes: impl Iterator<Item = NodeIndex>) -> String {
    words::listed(nodes.map(|node| format!("'{}'", model.compiled.title(node)))).unwrap_or_default()
}
