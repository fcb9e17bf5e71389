//! A Chance that a Priority starts on every tick.

use treewright_model::{BuiltIn, Json};

use crate::lint::branch::Branch;
use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::Fixer;
use crate::lint::search::{Search, changes_its_condition, polled_children};

pub const LINT: Lint = Lint {
    name: "chance-every-tick",
    explanation: "A Chance in an earlier branch of a Priority draws again on every tick, so even a small chance comes \
                  up almost at once. A Cooldown around it does not help, since a lost draw does not start that. Put \
                  an event, or a Cooldown over a Succeed, before it.",
    check: Check::Tree(check),
    fixes,
};

fn check(report: &mut Report) {
    let file = report.file;
    let mut search = Search::new(polled_children, is_draw);
    for branch in file.interrupting_branches() {
        let found = search.all(branch);
        if found.is_empty() || changes_its_condition(branch) {
            continue;
        }
        for chance in found {
            let name = report.caption(chance.branch.node);
            let message = format!(
                "'{name}' draws again on every tick while a later branch of the Priority runs, so it comes up far \
                 more often than it says"
            );
            report.warn_found(&chance, message);
        }
    }
}

fn is_draw(branch: &Branch) -> bool {
    let probability = || branch.node.param("probability").and_then(Json::as_f64);
    branch.is(BuiltIn::Chance) && probability().is_none_or(|probability| 0.0 < probability && probability < 1.0)
}

fn fixes(fixer: &mut Fixer) {
    fixer.at_found(|fixer, chance| {
        fixer.rebuild("Draw once a second", chance, |chance, new| {
            let succeed = new.leaf(BuiltIn::Succeed);
            let mut cooldown = new.node(BuiltIn::Cooldown, [succeed]);
            cooldown.params.insert("seconds", 1);
            new.node(BuiltIn::Sequence, [cooldown, chance])
        });
    });
}
