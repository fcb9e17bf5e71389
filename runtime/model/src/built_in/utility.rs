//! `Utility`: the child with the highest score.

use super::definition::{Definition, Param};
use crate::flow::{Branch, May};
use crate::{Kind, Role, Type};

pub const UTILITY: Definition = Definition {
    category: "Flow",
    icon: "scales",
    help: "Runs the child with the highest score. A child that fails, or scores 0 or less, is out. Succeeds when a \
           child succeeds, and fails when all are out.",
    caption: "Best by score",
    keywords: &["best", "score", "highest", "weigh", "choose", "utility"],
    params: || {
        vec![
            Param::new("interrupt", Type::Bool, "Look at the scores on every tick, and let a better child take over.")
                .default(true),
            Param::new("margin", Type::Float, "How much better another child must be to take over.")
                .default(0)
                .min(0.0),
            Param::new("hold", Type::Float, "How long a child runs before a better one may take over.")
                .default(0)
                .min(0.0)
                .unit("s"),
        ]
    },
    child_settings: || {
        vec![
            Param::new("score", Type::Float, "How good a choice this is now, such as: 100 - hp").role(Role::Expression),
        ]
    },
    ..Definition::new(Kind::Composite, flow)
};

fn flow(branch: &mut dyn Branch) -> May {
    // Any child may start again, the running one too.
    (0..branch.child_count()).fold(May::any_child(branch) | May::FAIL, |may, child| may | branch.child_afresh(child))
}
