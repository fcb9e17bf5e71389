//! A latched wait that a loop comes back to.

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::expr::expression_keys;
use treewright_model::{BuiltIn, Json, Name, Node, Transition, formula_text, named_key};

use crate::lint::branch::Branch;
use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::Fixer;
use crate::lint::search::Search;

pub const LINT: Lint = Lint {
    name: "latched-in-loop",
    explanation: "A latched wait succeeds at once if its event has ever happened, so in a loop one event satisfies \
                  every round. A queued wait takes each event once, and misses none.",
    check: Check::Tree(check),
    fixes,
};

const LOOPS: [BuiltIn; 3] = [BuiltIn::Repeat, BuiltIn::Retry, BuiltIn::ForEach];

fn check(report: &mut Report) {
    let file = report.file;
    let mut search = Search::new(repeated_children, |branch| {
        let is_on = |option: &str| branch.node.param(option) == Some(&Json::Bool(true));
        branch.is(BuiltIn::WaitForEvent) && is_on("latched") && !is_on("queued") && !has_changing_filter(branch.node)
    });
    let loops = LOOPS.into_iter().flat_map(|built_in| file.all(built_in)).filter(|branch| goes_round(branch));
    let rounds = loops.flat_map(|outer| outer.children.iter().map(move |child| (outer, child)));
    let machines = file.all(BuiltIn::StateMachine).iter();
    let cycles = machines.flat_map(|outer| states_in_cycles(outer).into_iter().map(move |state| (outer, state)));
    let mut reported: FxHashSet<Name> = FxHashSet::default();
    for (outer, repeated) in rounds.chain(cycles) {
        for wait in search.all(repeated).into_iter().filter(|wait| reported.insert(wait.address.clone())) {
            let [name, outer] = [wait.branch.node, outer.node].map(|node| report.caption(node));
            let message = format!("'{name}' is latched, so one event satisfies it in every round of '{outer}'");
            report.warn_found(&wait, message);
        }
    }
}

/// Whether its `where` reads a key beside the payload, and so can turn down the event of an earlier round.
fn has_changing_filter(wait: &Node) -> bool {
    let text = wait.param("where").and_then(|filter| formula_text(filter).or(filter.as_str())).unwrap_or_default();
    let payload = wait.param("payload").and_then(named_key);
    expression_keys(text).into_iter().any(|span| Some(&text[span]) != payload)
}

/// The states that success alone leads back to. One that is entered again after an interruption is meant to latch.
fn states_in_cycles<'a>(machine: &'a Branch<'a>) -> Vec<&'a Branch<'a>> {
    let succeeding = machine.children.iter().filter(|state| state.behaviour.may.succeed);
    let mut unvisited: FxHashMap<&Name, &Branch> = succeeding.map(|state| (&state.node.id, state)).collect();
    let mut found = Vec::new();
    for first in &machine.children {
        let (mut path, mut next): (Vec<&Branch>, _) = (Vec::new(), Some(first.node.id.clone()));
        while let Some(state) = next.as_ref().and_then(|id| unvisited.remove(id)) {
            path.push(state);
            let mut ways = Transition::all(state.node.setting(Transition::LIST));
            next = ways.find(|way| way.on == Some(true) && way.condition.is_none()).map(|way| way.to);
        }
        found.extend(path.into_iter().skip_while(|state| Some(&state.node.id) != next.as_ref()));
    }
    found
}

/// Whether it is a loop that can have a second round.
fn goes_round(branch: &Branch) -> bool {
    let is_single = |param: &str| branch.node.param(param).and_then(Json::as_f64).is_some_and(|rounds| rounds <= 1.0);
    let goes_on = |child: &Branch| child.behaviour.may.inverted_if(branch.is(BuiltIn::Retry)).succeed;
    LOOPS.into_iter().any(|built_in| branch.is(built_in))
        && !is_single("count")
        && !is_single("attempts")
        && branch.children.iter().any(goes_on)
}

/// The children that can run in every round. An inner loop has its own search.
fn repeated_children<'a>(branch: &'a Branch<'a>) -> &'a [Branch<'a>] {
    let behaviour = branch.behaviour;
    let is_last = !behaviour.may.ends() || behaviour.ends_tree && !behaviour.may.succeed;
    let is_limited = branch.is(BuiltIn::Once) || branch.is(BuiltIn::Limit) && behaviour.fleeting.is_some();
    if is_last || is_limited || goes_round(branch) { &[] } else { &branch.children }
}

fn fixes(fixer: &mut Fixer) {
    fixer.at_found(|fixer, wait| {
        fixer.edit_node("Queue the events", &wait.id, |wait| {
            wait.params.remove("latched");
            wait.params.insert("queued", true);
        });
        fixer.edit_node("Wait for a new event each time", &wait.id, |wait| _ = wait.params.remove("latched"));
    });
}
