//! Connects the variables of a subtree or a new scope to those of the tree around it.
//!
//! In LimboAI an inner scope lasts as long as the agent, reads the outer variables that it lacks, and writes only its own.
//! An embedded tree's keys start afresh each time, so the outer tree gets a key for each that must last.

use treewright_model::{Name, Type};

use super::blackboard::{Access, Blackboard, Variable};
use super::blackboard_plan::{BlackboardPlan, PlannedVariable};
use crate::ir::{ImportedNode, ParamValue};

/// Gives `node`, which embeds the tree called `title`, a value or a key for each `inner` variable that needs one.
/// `plan` is the node's own, with its overrides and mappings.
pub fn connect(
    node: &mut ImportedNode,
    title: &str,
    inner: &Blackboard,
    plan: &BlackboardPlan,
    outer: &mut Blackboard,
) {
    for (name, variable) in inner.used().filter(|(_, variable)| !variable.is_scratch) {
        let mut planned: Option<PlannedVariable> = variable.planned.clone();
        if let Some(own) = plan.variables.get(name) {
            planned = Some(own.clone());
        }
        if let Some((planned, path)) = planned.as_mut().zip(plan.bindings.get(name)) {
            planned.source = Some(format!("the property {path}"));
        }
        let is_shared = planned.is_none() && variable.first_use == Some(Access::Read);
        let must_last = variable.is_read && variable.is_written;
        let given: ParamValue = if let Some(target) = plan.mappings.get(name) {
            alias(target, variable, outer)
        } else if is_shared {
            if variable.is_written {
                node.remarks.push(format!(
                    "What it writes to '{name}' now reaches this tree. LimboAI gives it a copy of its own at that point."
                ));
            }
            alias(name, variable, outer)
        } else if must_last || planned.as_ref().is_some_and(|planned| planned.source.is_some()) {
            if planned.is_none() {
                node.remarks.push(format!(
                    "It has its own '{name}'. Until it writes that, LimboAI shows it any '{name}' of the trees around it."
                ));
            }
            let holder: String = outer.add(&format!("{title}_{}", variable.key));
            let help = format!("Keeps '{}' of {title} from one run to the next.", variable.key);
            outer.plan(&holder, PlannedVariable { help, ..planned.unwrap_or_default() });
            alias(&holder, variable, outer)
        } else if let Some(own) = plan.variables.get(name) {
            node.remarks.extend(own.value.loss.iter().map(|loss| format!("In '{name}', {loss}")));
            let default = variable.planned.as_ref().and_then(|planned| planned.value.json.as_ref());
            let Some(json) = own.value.json.clone().filter(|json| Some(json) != default) else { continue };
            ParamValue::Literal(json)
        } else {
            continue;
        };
        node.params.push((variable.key.clone(), given));
    }
}

fn alias(name: &str, inner: &Variable, outer: &mut Blackboard) -> ParamValue {
    let value_type: Type = inner.value_type();
    let uses = [
        inner.first_use.or(Some(Access::Read)),
        inner.is_read.then_some(Access::Read),
        inner.is_written.then_some(Access::Write),
    ];
    let mut key = Name::default();
    for access in uses.into_iter().flatten() {
        key = outer.access(name, access, &value_type);
    }
    if inner.is_written && inner.is_mixed() {
        outer.widen(name);
    }
    ParamValue::Key(key)
}

/// The variables of a tree that was not found, as far as the `plan` of a node that embeds it shows them.
pub fn presumed(plan: &BlackboardPlan) -> Blackboard {
    let mut blackboard = Blackboard::default();
    for name in plan.variables.keys().chain(plan.mappings.keys()) {
        blackboard.plan(name, PlannedVariable::default());
    }
    blackboard
}
