//! `Sequence` and `Selector`: children in turn, staying with the one that runs.

use super::definition::Definition;
use crate::Kind;
use crate::flow::{Branch, May};

pub const SEQUENCE: Definition = Definition {
    category: "Flow",
    icon: "list-numbers",
    help: "Runs its children one after another. Fails as soon as one fails, and succeeds after the last. Steps that \
           are done are not checked again.",
    keywords: &["steps", "in order", "then", "and", "all", "script"],
    continues_on: Some(true),
    ..Definition::new(Kind::Composite, |branch| flow(branch, true))
};

pub const SELECTOR: Definition = Definition {
    category: "Flow",
    icon: "git-fork",
    help: "Tries its children one after another until one succeeds, and fails if none does. It stays with the running \
           child; to let an earlier one interrupt, use Priority.",
    keywords: &["fallback", "or", "first", "alternatives", "otherwise"],
    continues_on: Some(false),
    ..Definition::new(Kind::Composite, |branch| flow(branch, false))
};

fn flow(branch: &mut dyn Branch, continues_on: bool) -> May {
    let current: usize = (0..branch.child_count()).find(|child| branch.is_running(*child)).unwrap_or(0);
    let mut may = May::SUCCEED;
    for child in current..branch.child_count() {
        if may.succeed {
            may = May { succeed: false, ..may } | branch.child(child).inverted_if(!continues_on);
        }
    }
    may.inverted_if(!continues_on)
}
