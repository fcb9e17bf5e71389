//! A latched wait that a loop comes back to.

use treewright_model::{BuiltIn, Json};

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
        branch.is(BuiltIn::WaitForEvent) && is_on("latched") && !is_on("queued")
    });
    for outer in LOOPS.into_iter().flat_map(|built_in| file.all(built_in)).filter(|branch| goes_round(branch)) {
        for wait in outer.children.iter().flat_map(|child| search.all(child)) {
            let [name, outer] = [wait.branch.node, outer.node].map(|node| report.caption(node));
            let message = format!("'{name}' is latched, so one event satisfies it in every round of '{outer}'");
            report.warn_found(&wait, message);
        }
    }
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
