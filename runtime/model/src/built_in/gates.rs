//! Decorators that decide, as they start, whether and where their child does, and the `Reset` that makes them forget.

use super::definition::{Definition, Param};
use crate::flow::{Branch, May};
use crate::{Kind, Node, Role, Type};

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
            tag("Cooldowns with one tag share one deadline, and a Reset of that tag clears it."),
            Param::choice(
                "from",
                &["success", "start", "end"],
                "When the time starts: as the child succeeds, as it starts, or however it ends.",
            )
            .default("success"),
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
    params: || vec![tag(RESET_HELP)],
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

pub const LIMIT: Definition = Definition {
    category: "Conditions",
    icon: "gauge",
    help: "Lets its child succeed, or start, only so many times. After that it fails without starting it, so that \
           later branches get their turn.",
    caption: "At most {times} times",
    keywords: &["once", "first time", "charges", "ammo", "count", "only", "one shot"],
    params: || {
        vec![
            Param::new("times", Type::Int, "How many times.").default(1).min(0.0),
            Param::choice("counting", &["successes", "starts"], "What uses one up.").default("successes"),
            tag(RESET_HELP),
        ]
    },
    reword: |node| {
        node.param("times").is_none_or(|times| times.as_f64() == Some(1.0)).then(|| "At most once".to_owned())
    },
    off_at_zero: Some("times"),
    ..Definition::new(Kind::Decorator, |branch| {
        if branch.node().is_zero("times") { May::FAIL } else { branch.child(0) | May::FAIL }
    })
};

pub const RESUME: Definition = Definition {
    category: "Flow",
    icon: "bookmark-simple",
    help: "When it is interrupted it remembers the place in its branch, and goes on from there the next time it starts. \
           The time away does not count.",
    caption: "Go on where it left off",
    keywords: &["continue", "pause", "remember", "interrupted", "memory", "bookmark"],
    params: || vec![tag(RESET_HELP)],
    ..Definition::new(Kind::Decorator, resume)
};

pub const RESET: Definition = Definition {
    category: "Flow",
    icon: "arrows-counter-clockwise",
    help: "Makes every Once, Limit, Cooldown and Resume with a tag forget, and succeeds.",
    caption: "Reset {tag}",
    keywords: &["forget", "again", "recharge", "rearm", "clear"],
    params: || vec![Param::new("tag", Type::String, "The tag of the nodes that forget.").role(Role::Literal)],
    ..Definition::new(Kind::Command, |_| May::SUCCEED)
};

const RESET_HELP: &str = "A name by which a Reset makes it forget.";

fn tag(help: &str) -> Param {
    Param::new("tag", Type::String, help).role(Role::Literal).optional()
}

/// A place that it remembers may lie past a step that can no longer succeed.
fn resume(branch: &mut dyn Branch) -> May {
    let child: May = branch.child(0);
    if branch.has_history() && !branch.resumes() { May::ANYTHING } else { child }
}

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
