//! A Selector where a Priority was probably meant.

use treewright_model::{BuiltIn, Kind};

use crate::lint::behaviour::{Behaviour, Opening};
use crate::lint::branch::Branch;
use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::Fixer;

pub const LINT: Lint = Lint {
    name: "checked-once",
    explanation: "A Selector does not check an earlier branch's condition again while a later branch runs. That suits \
                  a one-off decision, but not a later branch that never succeeds, nor the choice of an agent's whole \
                  behaviour.",
    check: Check::Branch(check),
    fixes,
};

fn check(report: &mut Report, selector: &Branch, ancestors: &[&Branch]) {
    if selector.built_in != Some(BuiltIn::Selector) {
        return;
    }
    let mut children = selector.children.iter();
    let Some(gated) = children.find(|child| matches!(child.behaviour.opening, Opening::Test)) else { return };
    let is_top = ancestors.iter().all(|ancestor| ancestor.kind == Some(Kind::Decorator));
    let lasts = |Behaviour { may, acts, ends_tree, .. }| {
        may.run && !ends_tree && (!may.succeed || is_top && acts && gated.behaviour.acts)
    };
    if let Some(lasting) = children.find(|child| lasts(child.behaviour)) {
        let (gated, lasting) = (report.caption(gated.node), report.caption(lasting.node));
        let message =
            format!("'{gated}' is not checked again while '{lasting}' runs; a Priority would let it interrupt");
        report.warn_node(selector.node, None, message);
    }
}

fn fixes(fixer: &mut Fixer) {
    if let Some(selector) = fixer.node() {
        fixer.change_type(&selector.id, BuiltIn::Priority.name());
    }
}
