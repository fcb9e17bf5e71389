//! Declares a tree's keys, with the types that their uses suggest.

use std::collections::{BTreeMap, BTreeSet};

use treewright_model::expr::check_expression;
use treewright_model::{Json, KeyDecl, Name, ParamSpec, Scope, Type};

use super::ir::{ImportedNode, ParamValue};
use super::literals::{guess_literal, type_of};
use super::script::{Expr, ExprContext, key_name};

/// How much a use says about a key's type. Stronger evidence overrules weaker.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Evidence {
    #[default]
    None,
    /// It is tested for truth, as a number can be too.
    Tested,
    /// It is compared or combined with a constant.
    Constant,
    /// It is bound to a typed parameter.
    Bound,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
}

#[derive(Default)]
struct KeyUse {
    value_type: Type,
    evidence: Evidence,
    /// The types that it is used as, with all numbers as one.
    used_as: BTreeSet<&'static str>,
    is_written: bool,
    is_global: bool,
}

/// The uses of one tree's keys.
#[derive(Default)]
pub struct KeyUses {
    uses: BTreeMap<Name, KeyUse>,
    pub remarks: BTreeSet<String>,
}

/// Scripts calculate in floating point, so an integer constant also counts as a float.
fn constant_type(constant: &Json) -> Type {
    if constant.is_number() { Type::Float } else { type_of(constant) }
}

fn result_type(expression: &Expr) -> Type {
    match expression {
        Expr::Constant(constant) => constant_type(constant),
        Expr::Key(_) => Type::Any,
        Expr::Minus(_) | Expr::Abs(_) | Expr::If(_) | Expr::Binary("+" | "-" | "*" | "/", ..) => Type::Float,
        Expr::IsSet(_) | Expr::Not(_) | Expr::Binary(..) => Type::Bool,
    }
}

impl KeyUses {
    fn note(&mut self, foreign: &str, evidence: Evidence, value_type: &Type) -> &mut KeyUse {
        let name: Name = key_name(foreign);
        let key: &mut KeyUse = self.uses.entry(name).or_default();
        key.is_global |= foreign.starts_with('@');
        if *value_type != Type::Any && evidence > Evidence::Tested {
            key.used_as.insert(if value_type.is_number() { "number" } else { value_type.word() });
        }
        if *value_type != Type::Any && evidence > key.evidence {
            (key.evidence, key.value_type) = (evidence, value_type.clone());
        } else if *value_type != Type::Any && evidence == key.evidence && *value_type != key.value_type {
            key.value_type = Type::Any;
        }
        key
    }

    /// Records a key that is bound to a parameter, or to a key of an embedded tree.
    pub fn bind(&mut self, foreign: &str, value_type: &Type, access: Access) {
        self.note(foreign, Evidence::Bound, value_type).is_written |= access == Access::Write;
    }

    /// Records what a node gives for a parameter.
    pub fn record_param(&mut self, node: &ImportedNode, given: &ParamValue, spec: &ParamSpec) {
        match given {
            ParamValue::Key(key) => {
                self.bind(key, &spec.value_type, if spec.output { Access::Write } else { Access::Read })
            }
            ParamValue::Condition(condition) => self.read(condition, ExprContext::Condition),
            ParamValue::Value(value) => self.read(value, ExprContext::Value),
            ParamValue::Literal(_) | ParamValue::Text(_) | ParamValue::Verbatim(_) => {}
        }
        if let Some(ParamValue::Key(key)) = node.param("key").filter(|_| node.is_built_in(&["Set"])) {
            match given {
                ParamValue::Value(value) => self.note(key, Evidence::Constant, &result_type(value)),
                ParamValue::Text(text) => self.note(key, Evidence::Constant, &constant_type(&guess_literal(text))),
                ParamValue::Literal(literal) => self.note(key, Evidence::Constant, &constant_type(literal)),
                _ => return,
            };
        }
    }

    fn read(&mut self, expression: &Expr, context: ExprContext) {
        let mut record = |part: &Expr, evidence: Evidence, value_type: &Type| {
            if let Expr::Key(key) | Expr::IsSet(key) = part {
                self.note(key, evidence, if matches!(part, Expr::Key(_)) { value_type } else { &Type::Any });
            }
        };
        record(expression, Evidence::Tested, if context == ExprContext::Condition { &Type::Bool } else { &Type::Any });
        for part in expression.parts() {
            match part {
                Expr::Not(inner) => record(inner, Evidence::Tested, &Type::Bool),
                Expr::Minus(inner) => record(inner, Evidence::Constant, &Type::Float),
                Expr::Binary("and" | "or", left, right) => {
                    record(left, Evidence::Tested, &Type::Bool);
                    record(right, Evidence::Tested, &Type::Bool);
                }
                Expr::Binary(_, left, right) => {
                    record(left, Evidence::Constant, &result_type(right));
                    record(right, Evidence::Constant, &result_type(left));
                }
                _ => {}
            }
        }
    }

    pub fn is_written(&self, name: &str) -> bool {
        self.uses.get(name).is_some_and(|key| key.is_written)
    }

    /// The keys of a main tree are its own, and those of any other tree are parameters. Those that `globals` names are
    /// shared.
    pub fn declare(&mut self, root: &ImportedNode, is_main: bool, globals: &BTreeSet<Name>) -> BTreeMap<Name, KeyDecl> {
        let declaration = |(name, key): (&Name, &KeyUse)| {
            let scope: Scope = if key.is_global || globals.contains(name) {
                Scope::Shared
            } else if is_main {
                Scope::Local
            } else {
                Scope::Parameter
            };
            // Every tree must declare a shared key with the same type.
            let value_type: Type = if scope == Scope::Shared { Type::Any } else { key.value_type.clone() };
            (name.clone(), KeyDecl { scope, external: is_main && !key.is_written, ..KeyDecl::new(value_type) })
        };
        let mut keys: BTreeMap<Name, KeyDecl> = self.uses.iter().map(declaration).collect();
        for node in root.descendants() {
            for name in mistyped_keys(node, &keys) {
                keys.entry(name).or_default().value_type = Type::Any;
            }
        }
        for (name, _) in keys.iter().filter(|(_, key)| key.value_type == Type::Any && key.scope != Scope::Shared) {
            if self.uses.get(name).is_some_and(|used| used.used_as.len() > 1) {
                self.remarks
                    .insert(format!("The key '{name}' is used with several types, and is no longer converted."));
            }
        }
        keys
    }
}

/// The keys that must become `any` for this node to pass the checker.
fn mistyped_keys(node: &ImportedNode, keys: &BTreeMap<Name, KeyDecl>) -> Vec<Name> {
    let type_of_key = |key: &str| keys.get(&key_name(key)).map(|key| key.value_type.clone()).unwrap_or_default();
    let checked = |expression: &Expr, context: ExprContext| {
        let own = expression.keys().map(|key| (key_name(key), KeyDecl::new(type_of_key(key))));
        check_expression(&expression.text(keys, context), &own.collect()).ok()
    };
    let mut mistyped_keys: Vec<&Name> = Vec::new();
    if let Some(ParamValue::Condition(condition)) = node.param("condition")
        && !checked(condition, ExprContext::Condition).is_some_and(|result| Type::Bool.accepts(&result))
    {
        mistyped_keys.extend(condition.keys());
    }
    if let Some(ParamValue::Value(seconds)) = node.param("seconds")
        && checked(seconds, ExprContext::Value).is_none()
    {
        mistyped_keys.extend(seconds.keys());
    }
    let stored = |key: &str, value: &str| node.param(key).zip(node.param(value));
    match (stored("key", "value"), stored("item", "list")) {
        (Some((ParamValue::Key(key), value)), _) if node.is_built_in(&["Set"]) => {
            let wanted: Type = type_of_key(key);
            let found: Option<Type> = match value {
                ParamValue::Key(source) => Some(type_of_key(source)),
                ParamValue::Value(value) => checked(value, ExprContext::Value).or_else(|| {
                    mistyped_keys.extend(value.keys());
                    None
                }),
                literal => literal.as_literal(&wanted).map(|_| Type::Any),
            };
            if !found.is_some_and(|found| wanted.accepts(&found)) {
                mistyped_keys.push(key);
            }
        }
        (_, Some((ParamValue::Key(item), list))) if node.is_built_in(&["ForEach"]) => {
            let wanted = Type::list_of(type_of_key(item));
            let fits: bool = match list {
                ParamValue::Key(source) => wanted.accepts(&type_of_key(source)),
                literal => literal.as_literal(&wanted).is_some(),
            };
            if !fits {
                mistyped_keys.push(item);
            }
        }
        _ => {}
    }
    mistyped_keys.into_iter().map(|key| key_name(key)).collect()
}
