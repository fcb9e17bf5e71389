//! Reads a `BlackboardPlan`: the variables of a scope, and how they are mapped to those of the scope around it.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use treewright_model::{Diagnostic, Type};

use super::values::{Literal, type_name, type_named};
use super::variant::{Resource, Variant};

/// Godot's `PROPERTY_HINT_RANGE` and `PROPERTY_HINT_ENUM`.
const HINT_RANGE: i32 = 1;
const HINT_ENUM: i32 = 2;

#[derive(Clone, Debug, Default)]
pub struct PlannedVariable {
    pub value: Literal,
    pub help: String,
    /// The node or property of the scene from which LimboAI takes its value.
    pub source: Option<String>,
}

#[derive(Default)]
pub struct BlackboardPlan {
    pub variables: IndexMap<String, PlannedVariable>,
    /// The outer variable that each inner one stands for.
    pub mappings: BTreeMap<String, String>,
    /// The properties of the scene's nodes that variables are bound to.
    pub bindings: BTreeMap<String, String>,
}

impl BlackboardPlan {
    /// The plan of a tree, a `BTSubtree` or a `BTNewScope`.
    pub fn of(holder: &Resource) -> Result<Self, Diagnostic> {
        let mut plan = Self::default();
        // Before LimboAI 1.0 a scope had a dictionary instead.
        if let Some(Variant::Dictionary(entries)) = holder.get("_blackboard_data") {
            let planned = |value: &Variant| PlannedVariable { value: Literal::of(value), ..PlannedVariable::default() };
            plan.variables
                .extend(entries.iter().filter_map(|(name, value)| Some((name.as_text()?.to_owned(), planned(value)))));
        }
        let Some(stored) = holder.resource("blackboard_plan")? else { return Ok(plan) };
        for property in stored.properties.keys() {
            match property.split('/').collect::<Vec<&str>>()[..] {
                ["var", name, "name"] => _ = plan.variables.insert(name.to_owned(), variable(stored, name)?),
                ["mapping", name] => _ = plan.mappings.insert(name.to_owned(), stored.text(property)?.to_owned()),
                ["binding", name] | ["var", name, "property_binding"] => {
                    plan.bindings.insert(name.to_owned(), stored.text(property)?.to_owned());
                }
                _ => {}
            }
        }
        plan.mappings.retain(|_, outer| !outer.is_empty());
        plan.bindings.retain(|_, path| !path.is_empty());
        for (name, planned) in &mut plan.variables {
            if let Some(path) = plan.bindings.get(name) {
                planned.source = Some(format!("the property {path}"));
            }
        }
        Ok(plan)
    }
}

fn variable(plan: &Resource, name: &str) -> Result<PlannedVariable, Diagnostic> {
    let property = |part: &str| format!("var/{name}/{part}");
    let declared: &str = type_name(plan, &property("type"))?;
    if declared == "NodePath" && plan.flag("prefetch_nodepath_vars", true)? {
        let source = Some(format!("the node at \"{}\"", plan.text(&property("value"))?));
        return Ok(PlannedVariable { value: Literal::zero(Type::Entity), source, ..PlannedVariable::default() });
    }
    let mut value: Literal =
        plan.get(&property("value")).map_or_else(|| Literal::zero(type_named(declared)), Literal::of);
    if declared == "float" && value.value_type == Type::Int {
        value.value_type = Type::Float;
    }
    let hint: Vec<&str> = plan.text(&property("hint_string"))?.split(',').map(str::trim).collect();
    let help: String = match (plan.count(&property("hint"), 0)?, hint.as_slice()) {
        (HINT_RANGE, [low, high, ..]) => format!("From {low} to {high}."),
        (HINT_ENUM, choices) => format!("One of: {}.", choices.join(", ")),
        _ => String::new(),
    };
    Ok(PlannedVariable { value, help, source: None })
}
