//! `Cooldown`, `Once` and `Chance`: decorators that decide, as they start, whether their child does.

use super::definition::{Definition, Param};
use crate::flow::{Branch, May};
use crate::{Kind, Node, Type};

pub const COOLDOWN: Definition = Definition {
    category: "Time",
    icon: "snowflake",
    help: "After its child succeeds, fails for a while without starting it. The time keeps counting while other \
           branches run.",
    caption: "Cool down for {seconds} s",
    keywords: &["rate limit", "recharge", "reload", "throttle", "not too often"],
    params: || {
        vec![
            Param::new("seconds", Type::Float, "How long after a success the child is unavailable.").min(0.0).unit("s"),
        ]
    },
    ..Definition::new(Kind::Decorator, |branch| branch.child(0) | May::FAIL)
};

pub const ONCE: Definition = Definition {
    category: "Conditions",
    icon: "number-circle-one",
    help: "Lets its child finish once. After that it gives the same result without running the child, until the tree \
           restarts.",
    caption: "Only once",
    keywords: &["first time", "one shot", "run once", "remember"],
    ..Definition::new(Kind::Decorator, once)
};

pub const CHANCE: Definition = Definition {
    category: "Conditions",
    icon: "percent",
    help: "Runs its child only some of the time, and fails otherwise. It draws once, each time it starts.",
    caption: "With {probability} chance",
    keywords: &["random", "probability", "sometimes", "maybe", "luck"],
    params: || vec![Param::new("probability", Type::Float, "From 0 for never to 1 for always.").min(0.0).max(1.0)],
    reword: as_percentage,
    off_at_zero: Some("probability"),
    ..Definition::new(Kind::Decorator, chance)
};

fn once(branch: &mut dyn Branch) -> May {
    let child: May = branch.child(0);
    if branch.has_history() { child | May::END } else { child }
}

fn as_percentage(node: &Node) -> Option<String> {
    Some(format!("With {}% chance", (node.param("probability")?.as_f64()? * 1e4).round() / 100.0))
}

fn chance(branch: &mut dyn Branch) -> May {
    if branch.node().is_zero("probability") { May::FAIL } else { branch.child(0) | May::FAIL }
}
