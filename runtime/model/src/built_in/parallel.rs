//! `Parallel`: all children at once, until enough have ended.

use super::definition::{Definition, Param};
use crate::flow::{Branch, May};
use crate::{Kind, Node, Type};

pub const PARALLEL: Definition = Definition {
    category: "Flow",
    icon: "rows",
    help: "Runs all its children at the same time. Succeeds when enough have succeeded, and fails when too many have \
           failed or success has become impossible. Those still running are then halted.",
    keywords: &["together", "at the same time", "concurrent", "race", "meanwhile"],
    params: || {
        vec![
            Param::new("successes", Type::Int, "How many children must succeed. Leave it out for all of them.")
                .optional()
                .min(1.0),
            Param::new("failures", Type::Int, "How many failed children make it fail. Leave it out for one.")
                .optional()
                .min(1.0),
        ]
    },
    reword,
    ..Definition::new(Kind::Composite, flow)
};

fn reword(node: &Node) -> Option<String> {
    let is_one = node.param("successes")?.as_f64() == Some(1.0);
    Some(if is_one { "Parallel, until one succeeds" } else { "Parallel, until {successes} succeed" }.to_owned())
}

fn flow(branch: &mut dyn Branch) -> May {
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
