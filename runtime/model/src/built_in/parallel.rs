//! `Parallel`: all children at once, until enough have ended.

use super::definition::{Definition, Param};
use crate::flow::{Branch, May};
use crate::{Kind, Node, Type};

pub const PARALLEL: Definition = Definition {
    category: "Flow",
    icon: "rows",
    help: "Runs all its children at the same time. Succeeds when enough have succeeded, and fails when too many have \
           failed or success has become impossible. Those still running are then halted.",
    keywords: &["together", "at the same time", "concurrent", "race", "meanwhile", "any order", "background"],
    params: || {
        vec![
            Param::new("successes", Type::Int, "How many children must succeed. Leave it out for all of them.")
                .optional()
                .min(1.0),
            Param::new("failures", Type::Int, "How many failed children make it fail. Leave it out for one.")
                .optional()
                .min(1.0),
            Param::choice(
                "main",
                &["first", "last"],
                "The child that alone decides. The others run beside it, and their results do not count.",
            )
            .optional(),
        ]
    },
    reword,
    ..Definition::new(Kind::Composite, flow)
};

fn reword(node: &Node) -> Option<String> {
    if node.param("main").is_some() {
        return Some("Parallel, until the {main} child ends".to_owned());
    }
    let is_one: bool = node.param("successes")?.as_f64() == Some(1.0);
    Some(if is_one { "Parallel, until one succeeds" } else { "Parallel, until {successes} succeed" }.to_owned())
}

fn flow(branch: &mut dyn Branch) -> May {
    if let Some(main) = branch.node().param("main") {
        let position: usize = if main == "first" { 0 } else { branch.node().children.len().saturating_sub(1) };
        let main: Option<usize> = branch.enabled_child(position);
        let mut may = May::SUCCEED;
        for child in 0..branch.child_count() {
            if !branch.resumes() || branch.is_running(child) {
                let own: May = branch.child(child);
                may = if Some(child) == main { own } else { may };
            }
        }
        return may;
    }
    let count: usize = branch.child_count();
    let (mut successes, mut may): (usize, May) = (0, May::default());
    for child in 0..count {
        let has_ended = branch.resumes() && !branch.is_running(child);
        let own: May = if has_ended { May::SUCCEED } else { branch.child(child) };
        successes += usize::from(own.succeed);
        may = may | own;
    }
    // A key may ask for any number.
    let needed: usize = branch.node().param("successes").map_or(count, |given| given.as_f64().unwrap_or(0.0) as usize);
    May { succeed: successes >= needed.min(count), ..may }
}
