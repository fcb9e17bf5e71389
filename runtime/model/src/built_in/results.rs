//! Nodes that give a fixed result, or change their child's.

use super::definition::Definition;
use crate::Kind;
use crate::flow::{Branch, May};

pub const SUCCEED: Definition = Definition {
    category: "Results",
    icon: "check",
    help: "Succeeds at once.",
    keywords: &["success", "true", "done", "win", "nothing"],
    ..Definition::new(Kind::Condition, |_| May::SUCCEED)
};

pub const FAIL: Definition = Definition {
    category: "Results",
    icon: "x",
    help: "Fails at once.",
    keywords: &["failure", "false", "lose", "give up"],
    ..Definition::new(Kind::Condition, |_| May::FAIL)
};

pub const INVERTER: Definition = Definition {
    category: "Results",
    icon: "swap",
    help: "Fails when its child succeeds, and succeeds when its child fails.",
    caption: "Not",
    keywords: &["not", "negate", "opposite", "invert"],
    ..Definition::new(Kind::Decorator, |branch| branch.child(0).inverted_if(true))
};

pub const ALWAYS_SUCCEED: Definition = Definition {
    category: "Results",
    icon: "check-circle",
    help: "Runs its child, then succeeds whatever the result. Use it for a step that is allowed to fail.",
    keywords: &["optional", "ignore failure", "force success", "try"],
    ..Definition::new(Kind::Decorator, |branch| forced(branch, true))
};

pub const ALWAYS_FAIL: Definition = Definition {
    category: "Results",
    icon: "x-circle",
    help: "Runs its child, then fails whatever the result, so that a Selector goes on to its next child.",
    keywords: &["force failure", "fall through"],
    ..Definition::new(Kind::Decorator, |branch| forced(branch, false))
};

fn forced(branch: &mut dyn Branch, result: bool) -> May {
    let child: May = branch.child(0);
    May { succeed: child.ends(), fail: false, ..child }.inverted_if(!result)
}
