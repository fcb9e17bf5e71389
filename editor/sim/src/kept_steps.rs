//! Keeps the steps of a failed `in_order` that still happen, since a designer may have written or refined them.

use std::collections::BTreeMap;
use std::sync::Arc;

use treewright_project::scenario::{Assertion, Expectation, ScenarioFile};
use treewright_runtime::TraceEvent;

use super::check::resolve;
use super::compiled_tree::CompiledTree;
use super::ordering::OrderMatcher;
use super::progress::Progress;
use super::resolved::{ResolvedAssertion, ResolvedStep};
use super::simulation::Simulation;

/// A tick, and a place in its events.
type Place = (u32, usize);

/// The `recorded` steps, and among them those of `old` that `simulation` still takes in their order.
pub fn with_kept_steps(
    mut simulation: Simulation,
    old: &[Expectation],
    recorded: &[Expectation],
    progress: &Progress,
) -> Vec<Expectation> {
    let compiled = Arc::clone(simulation.compiled());
    let steps: Vec<Vec<ResolvedStep>> = old.iter().chain(recorded).map(|step| resolved(&compiled, step)).collect();
    let mut matchers: Vec<OrderMatcher> = steps.iter().map(|step| OrderMatcher::new(&compiled.outline, step)).collect();
    let mut places: Vec<Vec<Place>> = vec![Vec::new(); steps.len()];
    let (mut events, mut last_start) = (Vec::new(), 0);
    simulation.trace_condition_calls();
    while !simulation.is_over() && !progress.is_cancelled() {
        simulation.step(&mut events);
        for (index, event) in events.iter().enumerate() {
            // A start with inputs is matched at its call.
            let index = match event {
                TraceEvent::Call { .. } => last_start,
                _ => index,
            };
            if matches!(event, TraceEvent::Start { .. }) {
                last_start = index;
            }
            for (at, matcher) in matchers.iter_mut().enumerate() {
                matcher.record(simulation.tick(), event);
                if matcher.last_step().is_some() {
                    places[at].push((simulation.tick(), index));
                    *matcher = OrderMatcher::new(&compiled.outline, &steps[at]);
                }
            }
        }
    }
    // At one place the old step wins, with its comments and inputs.
    let (of_old, of_recorded) = places.split_at(old.len());
    let merged: BTreeMap<Place, &Expectation> = in_order(recorded, of_recorded).chain(in_order(old, of_old)).collect();
    merged.into_values().cloned().collect()
}

/// The step as an order of one, or of none if it has an error.
fn resolved(compiled: &CompiledTree, step: &Expectation) -> Vec<ResolvedStep> {
    let expect = vec![Assertion::InOrder(vec![step.clone()]).into()];
    let alone = ScenarioFile { expect, ..ScenarioFile::new(compiled.outline.path()) };
    match resolve(&compiled.outline, &compiled.sources, "", &alone).0.assertions.pop() {
        Some(ResolvedAssertion::InOrder(steps)) => steps,
        _ => Vec::new(),
    }
}

/// Each step with the first of its places that follows the step before it. One that has none is left out.
fn in_order<'a>(steps: &'a [Expectation], places: &[Vec<Place>]) -> impl Iterator<Item = (Place, &'a Expectation)> {
    steps
        .iter()
        .zip(places)
        .scan((0, 0), |last, (step, places)| {
            let place = places.get(places.partition_point(|place| place <= last)).copied();
            *last = place.unwrap_or(*last);
            Some(place.map(|place| (place, step)))
        })
        .flatten()
}
