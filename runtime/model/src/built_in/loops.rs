//! `Repeat`, `Retry` and `ForEach`: one child, round after round.

use super::definition::{Definition, Param, Surroundings};
use crate::flow::{Branch, May};
use crate::{Json, Kind, Node, Type, bound_key};

pub const REPEAT: Definition = Definition {
    category: "Loops",
    icon: "repeat",
    help: "Runs its child again each time it succeeds, starting it at most once a tick. Fails when the child fails.",
    caption: "Repeat {count} times",
    keywords: &["loop", "again", "forever", "until failure"],
    params: || {
        vec![
            Param::new("count", Type::Int, "How many times the child must succeed. Leave it out to repeat forever.")
                .optional()
                .min(0.0),
        ]
    },
    reword: |node| reword(node, "count", "Repeat forever", "Repeat once"),
    continues_on: Some(true),
    rounds_param: Some("count"),
    off_at_zero: Some("count"),
    outlasts_tick: true,
    ..Definition::new(Kind::Decorator, |branch| flow(branch, "count", true))
};

pub const RETRY: Definition = Definition {
    category: "Loops",
    icon: "arrow-counter-clockwise",
    help: "Runs its child again each time it fails, starting it at most once a tick. Succeeds when the child succeeds.",
    caption: "Try up to {attempts} times",
    keywords: &["loop", "again", "attempts", "until success"],
    params: || {
        vec![
            Param::new("attempts", Type::Int, "How many tries there are in all. Leave it out to keep trying.")
                .optional()
                .min(0.0),
        ]
    },
    reword: |node| reword(node, "attempts", "Retry until it succeeds", "Try once"),
    continues_on: Some(false),
    rounds_param: Some("attempts"),
    off_at_zero: Some("attempts"),
    outlasts_tick: true,
    ..Definition::new(Kind::Decorator, |branch| flow(branch, "attempts", false))
};

pub const FOR_EACH: Definition = Definition {
    category: "Loops",
    icon: "list-bullets",
    help: "Runs its child once for each item of a list. Fails as soon as the child fails, and succeeds after the last \
           item.",
    caption: "For each {item} in {list}",
    keywords: &["loop", "iterate", "every", "waypoints", "list"],
    params: || {
        vec![
            Param::new("list", Type::list_of(Type::Any), "The items, as they are when the loop starts."),
            Param::new("item", Type::Any, "The key that holds the current item.").output(),
        ]
    },
    continues_on: Some(true),
    rounds_param: Some("list"),
    implied_type: |at, param| (param == "list").then(|| at.output_type("item").map(Type::list_of))?,
    suggested_type: item_type,
    outlasts_tick: true,
    ..Definition::new(Kind::Decorator, |branch| flow(branch, "list", true))
};

fn reword(node: &Node, rounds: &str, endless: &str, once: &str) -> Option<String> {
    match node.param(rounds) {
        None => Some(endless.to_owned()),
        Some(given) => (given.as_f64() == Some(1.0)).then(|| once.to_owned()),
    }
}

fn item_type(at: Surroundings<'_>, param: &str) -> Option<Type> {
    match &at.keys.get(bound_key(at.node.param("list")?)?)?.value_type {
        Type::List(item) if param == "item" => Some(item.value_type.clone()),
        _ => None,
    }
}

fn flow(branch: &mut dyn Branch, rounds: &str, continues_on: bool) -> May {
    let given: Option<Option<f64>> = branch.node().param(rounds).map(Json::as_f64);
    if given == Some(Some(0.0)) {
        return May::SUCCEED.inverted_if(!continues_on);
    }
    let mut round: May = branch.child(0).inverted_if(!continues_on);
    if branch.resumes() && round.succeed {
        round = round | branch.child_afresh(0).inverted_if(!continues_on);
    }
    // A key or a list may give no rounds at all.
    let completes = given.is_some_and(|count| count.is_none() || round.succeed);
    May { succeed: completes, run: true, ..round }.inverted_if(!continues_on)
}
