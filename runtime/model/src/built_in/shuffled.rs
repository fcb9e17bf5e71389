//! `RandomSequence` and `RandomSelector`: children in an order that is drawn by weight.

use super::definition::Definition;
use crate::Kind;
use crate::flow::{Branch, May};

pub const RANDOM_SEQUENCE: Definition = Definition {
    category: "Flow",
    icon: "shuffle",
    help: "Runs all its children in a random order, and fails as soon as one fails. A child with a higher weight \
           tends to come earlier.",
    keywords: &["shuffle", "any order", "weighted", "variety"],
    continues_on: Some(true),
    uses_weights: true,
    ..Definition::new(Kind::Composite, flow)
};

pub const RANDOM_SELECTOR: Definition = Definition {
    category: "Flow",
    icon: "dice-five",
    help: "Tries its children in a random order until one succeeds. A child with a higher weight tends to come \
           earlier.",
    keywords: &["pick", "variety", "weighted", "one of", "shuffle"],
    continues_on: Some(false),
    uses_weights: true,
    ..Definition::new(Kind::Composite, flow)
};

fn flow(branch: &mut dyn Branch) -> May {
    May::any_child(branch) | May::END
}
