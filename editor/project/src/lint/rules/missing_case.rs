//! A Switch on an enum that has no child for one of its values.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use treewright_model::expr::{check_expression, expression_keys};
use treewright_model::{BuiltIn, Json, KeyDecl, Name, Node, Tree, Type, bound_key, formula_text};

use crate::lint::branch::Branch;
use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::Fixer;

pub const LINT: Lint = Lint {
    name: "missing-case",
    explanation: "A Switch on an enum has no child for one of its values, and no child without a case. It fails when \
                  it meets that value.",
    check: Check::Branch(check),
    fixes,
};

/// How many of the missing values a message names.
const MAX_NAMED: usize = 5;

fn check(report: &mut Report, switch: &Branch, ancestors: &[&Branch]) {
    if !switch.is(BuiltIn::Switch) || switch.children.is_empty() {
        return;
    }
    // There the next branch takes the other values.
    let has_fallback = ancestors.last().is_some_and(|parent| {
        let is_last = parent.last_child().iter().any(|last| std::ptr::eq(last, switch));
        (parent.is(BuiltIn::Selector) || parent.is(BuiltIn::Priority)) && !is_last
    });
    let missing = missing_values(report.file.tree, switch.node, MAX_NAMED + 1);
    if !missing.is_empty() && !has_fallback {
        let named: Vec<String> = missing.iter().take(MAX_NAMED).map(|value| format!("'{value}'")).collect();
        let more = if missing.len() > MAX_NAMED { " or more" } else { "" };
        let name = report.caption(switch.node);
        let message = format!("'{name}' has no case for {}{more}, and fails on such a value", named.join(" or "));
        report.warn_node(switch.node, None, message);
    }
}

/// The first `most` values that no enabled child takes.
fn missing_values(tree: &Tree, switch: &Node, most: usize) -> Vec<Name> {
    let enabled = switch.children.iter().filter(|child| !child.disabled);
    let cases: Option<FxHashSet<&str>> = enabled.map(|child| child.setting("case").and_then(Json::as_str)).collect();
    let Some((cases, Type::Enum(values))) = cases.zip(value_type(tree, switch)) else { return Vec::new() };
    values.iter().filter(|value| !cases.contains(value.as_str())).take(most).cloned().collect()
}

fn value_type(tree: &Tree, switch: &Node) -> Option<Type> {
    let (given, type_of) = (switch.param("value")?, |key: &str| Some(tree.blackboard.get(key)?.value_type.clone()));
    let Some(text) = formula_text(given).or(given.as_str()) else { return type_of(bound_key(given)?) };
    // Only the keys that it names, so that the cost does not grow with the blackboard.
    let names = expression_keys(text).into_iter().map(|span| &text[span]);
    let keys: BTreeMap<Name, KeyDecl> =
        names.filter_map(|key| Some((key.into(), KeyDecl::new(type_of(key)?)))).collect();
    check_expression(text, &keys).ok()
}

fn fixes(fixer: &mut Fixer) {
    let Some(switch) = fixer.node() else { return };
    let each = missing_values(fixer.tree, switch, usize::MAX).into_iter().map(Some).collect();
    for (label, cases) in [("Add the missing cases", each), ("Succeed on any other value", vec![None])] {
        fixer.rebuild(label, switch, move |mut switch, new| {
            for case in &cases {
                let mut child = new.leaf(BuiltIn::Succeed);
                if let Some(case) = case {
                    child.as_child.insert("case", case.as_str());
                }
                switch.children.push(child.into());
            }
            switch
        });
    }
}
