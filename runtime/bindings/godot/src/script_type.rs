//! A node type that a GDScript class implements, and how its parameters reach the script's variables.

use std::cell::OnceCell;
use std::sync::Arc;

use godot::builtin::AnyDictionary;
use godot::classes::Script;
use godot::prelude::*;
use treewright_host::model::{Name, NodeType, Type};
use treewright_host::{Call, Hooks, Host, Value};

use crate::values::{is_freed, to_variant};

pub struct ScriptType {
    pub name: Name,
    pub spec: Arc<NodeType>,
    pub script: Gd<Script>,
    pub has_run: bool,
    /// It has a `_halt` or an `_end`.
    pub has_clean_up: bool,
    /// The one instance of a condition or command.
    pub shared: OnceCell<Gd<Node>>,
    inputs: Vec<Input>,
}

struct Input {
    /// Among the type's parameters.
    position: usize,
    variable: StringName,
    /// For a value that Godot does not convert as it assigns. It gives null for one that does not fit.
    convert: Option<Callable>,
    /// What the variable holds while the parameter has no value.
    initial: Variant,
    is_required: bool,
    /// Godot leaves a variable as it is if the object is of another class.
    may_be_refused: bool,
}

/// What each input was last set to. `None` until it has been.
pub type Given = Vec<Option<Option<Value>>>;

impl ScriptType {
    /// Declares what `node_type.gd` has described.
    pub fn declare(host: &Host, described: &VarDictionary) -> Result<Self, String> {
        let methods: PackedStringArray = described.at("methods").to();
        let overrides = |method: &str| methods.contains(method);
        let mut hooks: Hooks = Hooks::BEGIN | Hooks::END | Hooks::SAVE;
        for (method, hook) in [("_prepare", Hooks::PREPARE), ("_tick", Hooks::TICK), ("_halt", Hooks::HALT)] {
            if overrides(method) {
                hooks = hooks | hook;
            }
        }
        let (name, entry): (String, String) = (described.at("name").to(), described.at("entry").to());
        let declared = host.declare_json(&name, &entry, hooks).and_then(|id| host.node_type(id));
        let (name, spec) = declared.map_err(|error| error.to_string())?;

        let variables: AnyDictionary = described.at("inputs").to();
        let mut inputs = Vec::new();
        for (position, (param_name, param)) in spec.params.iter().enumerate().filter(|(_, (_, param))| !param.output) {
            let Some(found) = variables.get(&param_name.as_str().to_variant()).map(|found| found.to::<VarArray>())
            else {
                return Err(format!("{name}: its CATALOG names '{param_name}', which it does not export"));
            };
            inputs.push(Input {
                position,
                variable: found.at(2).to(),
                convert: Some(found.at(0).to::<Callable>()).filter(Callable::is_valid),
                initial: found.at(1),
                is_required: param.is_required(),
                may_be_refused: matches!(param.value_type, Type::Entity | Type::Asset),
            });
        }
        Ok(Self {
            name,
            spec,
            script: described.at("script").to(),
            has_run: overrides("_run"),
            has_clean_up: overrides("_halt") || overrides("_end"),
            shared: OnceCell::new(),
            inputs,
        })
    }

    pub fn nothing_given(&self) -> Given {
        vec![None; self.inputs.len()]
    }

    /// Sets the variables whose parameters differ from `given`, or all of them. The error is the node's reason to fail.
    pub fn assign(
        &self,
        node: &Gd<Node>,
        call: &Call<'_, '_, '_>,
        mut given: Option<&mut Given>,
    ) -> Result<(), String> {
        for (number, input) in self.inputs.iter().enumerate() {
            let mut value: Option<Value> = call.input(input.position);
            if value.as_ref().is_some_and(is_freed) {
                if input.is_required {
                    return Err(format!("'{}' has been freed", input.variable));
                }
                value = None;
            }
            let last = given.as_mut().map(|given| &mut given[number]);
            if last.as_ref().is_none_or(|last| last.as_ref() != Some(&value)) {
                input.assign(&mut node.clone(), value.as_ref())?;
                if let Some(last) = last {
                    *last = Some(value);
                }
            }
        }
        Ok(())
    }
}

impl Input {
    fn assign(&self, node: &mut Gd<Node>, value: Option<&Value>) -> Result<(), String> {
        let Some(value) = value else {
            // Each gets a collection of its own.
            let is_collection: bool = matches!(self.initial.get_type(), VariantType::ARRAY | VariantType::DICTIONARY);
            let initial = if is_collection { self.initial.call("duplicate", &[]) } else { self.initial.clone() };
            node.set(&self.variable, &initial);
            return Ok(());
        };
        let plain: Variant = to_variant(value);
        let variant: Variant =
            self.convert.as_ref().map_or_else(|| plain.clone(), |convert| convert.call(std::slice::from_ref(&plain)));
        if !variant.is_nil() {
            node.set(&self.variable, &variant);
        }
        if variant.is_nil() || self.may_be_refused && node.get(&self.variable) != variant {
            return Err(format!("'{}' cannot hold {plain}", self.variable));
        }
        Ok(())
    }
}
