//! A name in a node's `"allow"` that no warning has.

use treewright_model::{Place, Suggester, shortened};

use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::Fixer;
use crate::lint::names::{CHECKER_WARNINGS, NODE_ERRORS};

pub const LINT: Lint = Lint {
    name: "unknown-warning",
    explanation: "A node's `allow` has a name that no warning has, so it silences nothing.",
    check: Check::Tree(check),
    fixes,
};

fn check(report: &mut Report) {
    let file = report.file;
    let codes = CHECKER_WARNINGS.iter().map(|(code, _)| code).chain(NODE_ERRORS);
    let names: Vec<&str> = file.lints.iter().map(|lint| lint.name).chain(codes.map(|code| code.name())).collect();
    let suggester = Suggester::new(file.sources.trees.len());
    for node in file.tree.nodes() {
        for name in node.allow.iter().filter(|name| !names.contains(&name.as_str())) {
            let message = format!("\"allow\" lists '{}', but no warning has that name", shortened(name, 60));
            let warning = report.warning(Place::Node(node.id.clone()), message);
            report.warnings.push(warning.about(name, suggester.among(name, names.iter().copied())));
        }
    }
}

fn fixes(fixer: &mut Fixer) {
    let Some((node, name)) = fixer.node().zip(fixer.problem.subject.clone()) else { return };
    if let Some(meant) = fixer.problem.suggestion.clone() {
        let name = name.clone();
        fixer.edit_node(&format!("Use '{meant}'"), &node.id, move |node| {
            node.allow.retain(|listed| *listed != name && *listed != meant);
            node.allow.push(meant.clone());
        });
    }
    fixer.edit_node(&format!("Remove '{name}'"), &node.id, move |node| node.allow.retain(|listed| *listed != name));
}
