//! Nodes that let time pass: `Wait`, `RandomWait`, `Idle`, `Delay` and `Timeout`.

use super::definition::{Definition, Param};
use crate::flow::{Branch, May};
use crate::{Kind, Type};

pub const WAIT: Definition = Definition {
    category: "Time",
    icon: "hourglass",
    help: "Does nothing for a while, then succeeds.",
    caption: "Wait {seconds} s",
    keywords: &["pause", "sleep", "delay", "timer"],
    params: || vec![Param::new("seconds", Type::Float, "How long to wait.").min(0.0).unit("s"), seconds_left()],
    ..Definition::new(Kind::Action, |branch| May { run: !branch.node().is_zero("seconds"), ..May::SUCCEED })
};

pub const RANDOM_WAIT: Definition = Definition {
    category: "Time",
    icon: "hourglass-medium",
    help: "Does nothing for a random time, then succeeds. Use it so that agents do not act in step.",
    caption: "Wait {min} to {max} s",
    keywords: &["pause", "sleep", "random delay", "jitter", "stagger"],
    params: || {
        vec![
            Param::new("min", Type::Float, "The shortest wait.").min(0.0).unit("s"),
            Param::new("max", Type::Float, "The longest wait.").min(0.0).unit("s"),
        ]
    },
    ordered_params: Some(("min", "max")),
    ..Definition::new(Kind::Action, |_| May::SUCCEED | May::RUN)
};

pub const IDLE: Definition = Definition {
    category: "Time",
    icon: "pause",
    help: "Does nothing and never finishes. It ends only when something above halts it.",
    keywords: &["forever", "running", "do nothing", "hold", "stay"],
    ..Definition::new(Kind::Action, |_| May::RUN)
};

pub const DELAY: Definition = Definition {
    category: "Time",
    icon: "clock-countdown",
    help: "Waits, then runs its child.",
    caption: "After {seconds} s",
    keywords: &["later", "postpone", "wait before"],
    params: || {
        vec![
            Param::new("seconds", Type::Float, "How long to wait before the child starts.").min(0.0).unit("s"),
            seconds_left(),
        ]
    },
    outlasts_tick: true,
    ..Definition::new(Kind::Decorator, |branch| branch.child(0) | May::RUN)
};

pub const TIMEOUT: Definition = Definition {
    category: "Time",
    icon: "timer",
    help: "Gives its child a time limit. When that is up, it halts the child and fails.",
    caption: "Time out after {seconds} s",
    keywords: &["time limit", "deadline", "give up", "countdown"],
    params: || {
        vec![Param::new("seconds", Type::Float, "How long the child may run.").min(0.0).unit("s"), seconds_left()]
    },
    watches: true,
    off_at_zero: Some("seconds"),
    ..Definition::new(Kind::Decorator, timeout)
};

fn timeout(branch: &mut dyn Branch) -> May {
    if branch.node().is_zero("seconds") { May::FAIL } else { branch.child(0) | May::FAIL }
}

fn seconds_left() -> Param {
    Param::new("left", Type::Int, "The key that holds the seconds left, rounded up, for a countdown.")
        .optional()
        .output()
}
