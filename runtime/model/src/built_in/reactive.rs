//! `ReactiveSequence` and `Priority`: children in turn, from the first on every tick.

use super::definition::Definition;
use crate::Kind;
use crate::flow::{Branch, May};

pub const REACTIVE_SEQUENCE: Definition = Definition {
    category: "Flow",
    icon: "list-checks",
    help: "A Sequence that starts again from its first child on every tick. When an earlier child fails or runs, the \
           later running one is halted. Put conditions first and the action last.",
    keywords: &["while", "as long as", "dynamic sequence", "monitor"],
    continues_on: Some(true),
    watches: true,
    ..Definition::new(Kind::Composite, |branch| flow(branch, true))
};

pub const PRIORITY: Definition = Definition {
    category: "Flow",
    icon: "ranking",
    help: "Runs the first child that does not fail, looking again from the top on every tick. When an earlier child \
           succeeds or runs, the later running one is halted. Put the most urgent behaviour first.",
    keywords: &["interrupt", "reactive", "fallback", "dynamic selector", "abort", "skip"],
    continues_on: Some(false),
    watches: true,
    ..Definition::new(Kind::Composite, |branch| flow(branch, false))
};

fn flow(branch: &mut dyn Branch, continues_on: bool) -> May {
    let mut may = May::SUCCEED;
    for child in 0..branch.child_count() {
        if may.succeed {
            let mut own: May = branch.child(child).inverted_if(!continues_on);
            // It begins again after an earlier child has run, or while a later one does.
            let begins_again = may.run || (own.succeed && child + 1 < branch.child_count());
            if begins_again && branch.is_running(child) {
                own = own | branch.child_afresh(child).inverted_if(!continues_on);
            }
            may = May { succeed: false, ..may } | own;
        }
    }
    may.inverted_if(!continues_on)
}
