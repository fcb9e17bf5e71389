//! Where a field's value is kept: among the node's parameters, or among the settings that its parent reads.

use treewright_model::expr::check_expression;
use treewright_model::format::canonical_json;
use treewright_model::{
    BuiltIn, Catalog, Diagnostic, Json, Name, Node, ParamSpec, Place, Tree, Type, bound_key, formula_text,
};
use treewright_project::refactor::NodeParam;

const WEIGHT: &str = "weight";

#[derive(Clone, PartialEq)]
pub struct Slot {
    pub param: NodeParam,
    /// It is in the node's `as_child`, or is its weight.
    pub is_setting: bool,
}

impl From<NodeParam> for Slot {
    fn from(param: NodeParam) -> Self {
        Self { param, is_setting: false }
    }
}

impl Slot {
    /// What `parent` reads of `child`, and a weight that is left over from another parent.
    pub fn settings(catalog: &Catalog, tree: &Tree, parent: Option<&Node>, child: &Node) -> Vec<Self> {
        let setting = |name: &str, spec: ParamSpec| Self {
            param: NodeParam { spec, ..NodeParam::undeclared(name, false) },
            is_setting: true,
        };
        let parent_type = parent.and_then(|parent| catalog.nodes.get(&parent.type_name));
        let mut slots = Vec::new();
        for (name, spec) in parent_type.into_iter().flat_map(|parent_type| &parent_type.child_settings) {
            let mut spec = spec.clone();
            if spec.value_type == Type::Any {
                spec.value_type = parent.and_then(|switch| compared_type(switch, tree)).unwrap_or_default();
            }
            slots.push(setting(name, spec));
        }
        if child.weight.is_some() || parent_type.and_then(|found| found.built_in).is_some_and(BuiltIn::uses_weights) {
            let help = "A heavier child is more likely to be drawn first.".to_owned();
            let spec = ParamSpec { default: Some(1.into()), min: Some(0.0), help, ..ParamSpec::new(Type::Float) };
            slots.push(setting(WEIGHT, spec));
        }
        slots
    }

    pub fn get<'a>(&self, node: &'a Node) -> Option<&'a Json> {
        match self.param.name.as_str() {
            _ if !self.is_setting => self.param.get(node),
            WEIGHT => node.weight.as_ref(),
            name => node.setting(name),
        }
    }

    /// `null` takes the value away.
    pub fn set(&self, node: &mut Node, value: &Json) {
        if !self.is_setting {
            return self.param.set(node, value);
        }
        match (self.param.name.as_str(), Some(canonical_json(value)).filter(|value| !value.is_null())) {
            (WEIGHT, value) => node.weight = value,
            (name, Some(value)) => node.as_child.insert(name, value),
            (name, None) => _ = node.as_child.remove(name),
        }
    }

    /// Where the checker puts the problems of this value, or of the `keys` that hold it.
    pub fn place(&self, node: &Name) -> Place {
        if self.is_setting {
            Place::of_setting(node, &self.param.name)
        } else {
            Place::Param(node.clone(), self.param.param().into())
        }
    }

    /// Whether a problem is shown under this field.
    pub fn shows(&self, problem: &Diagnostic) -> bool {
        !self.param.is_argument && problem.place.node().is_some_and(|node| self.place(node) == problem.place)
    }

    /// Whether one field can edit both.
    pub fn is_like(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.param.spec, &other.param.spec);
        self.is_same_place(other)
            && (own.role, own.output, &own.value_type) == (theirs.role, theirs.output, &theirs.value_type)
    }

    pub fn is_same_place(&self, other: &Self) -> bool {
        (&self.param.name, self.param.is_argument, self.is_setting)
            == (&other.param.name, other.param.is_argument, other.is_setting)
    }
}

/// The type of the value that a `Switch` compares with its children's cases.
fn compared_type(switch: &Node, tree: &Tree) -> Option<Type> {
    let value = switch.param("value")?;
    match bound_key(value) {
        Some(key) => Some(tree.blackboard.get(key)?.value_type.clone()),
        None => check_expression(formula_text(value).or(value.as_str())?, &tree.blackboard).ok(),
    }
}
