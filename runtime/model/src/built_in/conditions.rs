//! `Check`, `WaitUntil` and `Guard`: nodes that test an expression.

use super::definition::{Definition, Param};
use crate::flow::{Branch, May};
use crate::{Kind, Role, Type};

pub const CHECK: Definition = Definition {
    category: "Conditions",
    icon: "question",
    help: "Succeeds if a condition is true now, and fails if it is not.",
    caption: "Check {condition}",
    keywords: &["if", "test", "compare", "condition", "expression"],
    params: || vec![Param::new("condition", Type::Bool, "What to test, such as: ammo > 0").role(Role::Expression)],
    evaluates_once: true,
    ..Definition::new(Kind::Condition, |branch| May::answer(branch.condition()))
};

pub const WAIT_UNTIL: Definition = Definition {
    category: "Conditions",
    icon: "hourglass-high",
    help: "Keeps running until a condition is true, then succeeds.",
    caption: "Wait until {condition}",
    keywords: &["block", "trigger", "when", "hold"],
    params: || {
        vec![Param::new("condition", Type::Bool, "What to wait for, such as: enemies_left == 0").role(Role::Expression)]
    },
    ..Definition::new(Kind::Action, wait_until)
};

pub const GUARD: Definition = Definition {
    category: "Conditions",
    icon: "shield-check",
    help: "Runs its child only while a condition holds. It checks on every tick; when the condition is false, it \
           halts the child and fails.",
    caption: "While {condition}",
    keywords: &["while", "if", "only when", "abort", "precondition", "interrupt"],
    params: || {
        vec![
            Param::new("condition", Type::Bool, "What must stay true, such as: health > 20 and is_set(target)")
                .role(Role::Expression),
        ]
    },
    watches: true,
    ..Definition::new(Kind::Decorator, guard)
};

fn wait_until(branch: &mut dyn Branch) -> May {
    let answer = May::answer(branch.condition());
    May { succeed: answer.succeed, fail: false, run: answer.fail }
}

fn guard(branch: &mut dyn Branch) -> May {
    if branch.condition() == Some(false) {
        return May::FAIL;
    }
    // The child may write a key of the condition, so it is asked again.
    let child: May = branch.child(0);
    May { fail: child.fail || branch.condition().is_none(), ..child }
}
