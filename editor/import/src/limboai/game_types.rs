//! The placeholder types that stand for scripts and for the tasks that only Godot can run.

use std::collections::BTreeMap;

use serde_json::json;
use treewright_model::{Json, Kind, Name, NodeType, ParamSpec, Type};

use super::blackboard::{Access, Blackboard};
use super::values::Argument;
use crate::ir::{ImportedNode, ParamValue, TypeRef};

pub type GameTypes = BTreeMap<Name, NodeType>;

pub fn optional(value_type: Type) -> ParamSpec {
    ParamSpec { optional: true, ..ParamSpec::new(value_type) }
}

pub fn defaulting(value_type: Type, default: impl Into<Json>) -> ParamSpec {
    ParamSpec { default: Some(default.into()), ..ParamSpec::new(value_type) }
}

pub fn enum_of<'a>(names: impl IntoIterator<Item = &'a str>) -> Type {
    Type::Enum(names.into_iter().map(Name::from).collect())
}

/// Builds a node of a placeholder type, and declares each parameter as it goes.
pub struct GameNode<'a> {
    pub node: ImportedNode,
    pub node_type: &'a mut NodeType,
    blackboard: &'a mut Blackboard,
}

impl<'a> GameNode<'a> {
    pub fn new(name: &str, kind: Kind, types: &'a mut GameTypes, blackboard: &'a mut Blackboard) -> Self {
        let fresh = || NodeType { kind, placeholder: true, ..NodeType::default() };
        let node_type: &mut NodeType = types.entry(name.into()).or_insert_with(fresh);
        let node = ImportedNode::new(TypeRef::Custom(name.into(), Some(node_type.kind)), Vec::new());
        Self { node, node_type, blackboard }
    }

    pub fn described(self, caption: &str, icon: &str, help: &str) -> Self {
        (self.node_type.caption, self.node_type.icon) = (caption.to_owned(), icon.to_owned());
        self.node_type.help = help.to_owned();
        self
    }

    /// Declares an input, and gives it `argument` unless that is its default.
    pub fn input(&mut self, name: &str, spec: ParamSpec, argument: Option<Argument>) {
        let spec: &mut ParamSpec = self.node_type.params.entry(name.into()).or_insert(spec);
        let given: Option<ParamValue> = match argument {
            None => None,
            Some(Argument::Variable(variable, expected)) => {
                Some(ParamValue::Key(self.blackboard.access(&variable, Access::Read, &expected)))
            }
            Some(Argument::Value(literal)) => {
                self.node.remarks.extend(literal.loss.iter().map(|loss| format!("In '{name}', {loss}")));
                // Where anything will do, a vector's literal would be taken for a list.
                let is_misread = spec.value_type == Type::Any && !literal.fits(&Type::Any);
                match literal.expression().filter(|_| is_misread) {
                    Some(formula) => Some(ParamValue::Verbatim(json!({ "$expr": formula }))),
                    None => literal.json.filter(|json| spec.default.as_ref() != Some(json)).map(ParamValue::Literal),
                }
            }
        };
        self.node.params.extend(given.map(|given| (name.into(), given)));
    }

    /// Declares an output, and binds it to `variable` unless that is empty.
    pub fn output(&mut self, name: &str, spec: ParamSpec, variable: &str) {
        let output = ParamSpec { output: true, optional: false, default: None, ..spec };
        let spec: &mut ParamSpec = self.node_type.params.entry(name.into()).or_insert(output);
        if !variable.is_empty() {
            let key: Name = self.blackboard.access(variable, Access::Write, &spec.value_type);
            self.node.params.push((name.into(), ParamValue::Key(key)));
        }
    }
}
