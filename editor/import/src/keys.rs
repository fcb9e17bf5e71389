//! Declares a tree's keys, with the types that their uses suggest.

use std::collections::{BTreeMap, BTreeSet};

use treewright_model::expr::check_expression;
use treewright_model::{Json, KeyDecl, Name, ParamSpec, Scope, Type};

use super::draft::{Given, Step, guess, type_of};
use super::script::{Expr, key_name};

/// How much a use says about a key's type. Stronger evidence overrules weaker.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Evidence {
    #[default]
    None,
    /// It is tested for truth, as a number can be too.
    Tested,
    /// It meets a constant.
    Constant,
    /// It is bound to a typed parameter.
    Bound,
}

#[derive(Default)]
struct KeyUse {
    value_type: Type,
    evidence: Evidence,
    /// The types that it meets, with all numbers as one.
    met: BTreeSet<&'static str>,
    is_written: bool,
    is_global: bool,
}

/// What is known of one tree's keys.
#[derive(Default)]
pub struct Keys {
    uses: BTreeMap<Name, KeyUse>,
    pub remarks: BTreeSet<String>,
}

/// Scripts do their sums in floating point, so a whole constant says no more than "a number".
fn constant_type(constant: &Json) -> Type {
    if constant.is_number() { Type::Float } else { type_of(constant) }
}

fn result_type(expression: &Expr) -> Type {
    match expression {
        Expr::Constant(constant) => constant_type(constant),
        Expr::Key(_) => Type::Any,
        Expr::Minus(_) | Expr::Abs(_) | Expr::Binary("+" | "-" | "*" | "/", ..) => Type::Float,
        Expr::IsSet(_) | Expr::Not(_) | Expr::Binary(..) => Type::Bool,
    }
}

impl Keys {
    fn note(&mut self, foreign: &str, evidence: Evidence, value_type: &Type) -> &mut KeyUse {
        let name: Name = key_name(foreign);
        if name != foreign.trim_start_matches('@') {
            self.remarks.insert(format!("The key '{foreign}' is called '{name}' here."));
        }
        let key: &mut KeyUse = self.uses.entry(name).or_default();
        key.is_global |= foreign.starts_with('@');
        if *value_type != Type::Any && evidence > Evidence::Tested {
            key.met.insert(if value_type.is_number() { "number" } else { value_type.word() });
        }
        if *value_type != Type::Any && evidence > key.evidence {
            (key.evidence, key.value_type) = (evidence, value_type.clone());
        } else if *value_type != Type::Any && evidence == key.evidence && *value_type != key.value_type {
            key.value_type = Type::Any;
        }
        key
    }

    /// Records a key that is bound to a parameter, or to a key of an embedded tree.
    pub fn bind(&mut self, foreign: &str, value_type: &Type, is_written: bool) {
        self.note(foreign, Evidence::Bound, value_type).is_written |= is_written;
    }

    /// Records what a node gives for a parameter.
    pub fn give(&mut self, step: &Step, given: &Given, spec: &ParamSpec) {
        match given {
            Given::Key(key) => self.bind(key, &spec.value_type, spec.output),
            Given::Condition(condition) => self.read(condition, true),
            Given::Value(value) => self.read(value, false),
            Given::Literal(_) | Given::Text(_) => {}
        }
        if let Some(Given::Key(key)) = step.param("key").filter(|_| step.is_built_in(&["Set"])) {
            match given {
                Given::Value(value) => self.note(key, Evidence::Constant, &result_type(value)),
                Given::Text(text) => self.note(key, Evidence::Constant, &constant_type(&guess(text))),
                Given::Literal(literal) => self.note(key, Evidence::Constant, &constant_type(literal)),
                _ => return,
            };
        }
    }

    fn read(&mut self, expression: &Expr, is_condition: bool) {
        let mut meets = |part: &Expr, evidence: Evidence, value_type: &Type| {
            if let Expr::Key(key) | Expr::IsSet(key) = part {
                self.note(key, evidence, if matches!(part, Expr::Key(_)) { value_type } else { &Type::Any });
            }
        };
        meets(expression, Evidence::Tested, if is_condition { &Type::Bool } else { &Type::Any });
        for part in expression.parts() {
            match part {
                Expr::Not(inner) => meets(inner, Evidence::Tested, &Type::Bool),
                Expr::Minus(inner) => meets(inner, Evidence::Constant, &Type::Float),
                Expr::Binary("and" | "or", left, right) => {
                    [left, right].into_iter().for_each(|side| meets(side, Evidence::Tested, &Type::Bool));
                }
                Expr::Binary(_, left, right) => {
                    meets(left, Evidence::Constant, &result_type(right));
                    meets(right, Evidence::Constant, &result_type(left));
                }
                _ => {}
            }
        }
    }

    pub fn is_written(&self, name: &str) -> bool {
        self.uses.get(name).is_some_and(|key| key.is_written)
    }

    /// The keys of a main tree are its own, and those that `globals` names are shared with its subtrees.
    /// The keys of any other tree are parameters.
    pub fn declare(&mut self, root: &Step, is_main: bool, globals: &BTreeSet<Name>) -> BTreeMap<Name, KeyDecl> {
        let declaration = |(name, key): (&Name, &KeyUse)| {
            let scope: Scope = match () {
                () if key.is_global || is_main && globals.contains(name) => Scope::Shared,
                () if is_main => Scope::Local,
                () => Scope::Parameter,
            };
            // All who share a key must agree on its type.
            let value_type: Type = if scope == Scope::Shared { Type::Any } else { key.value_type.clone() };
            (name.clone(), KeyDecl { scope, external: is_main && !key.is_written, ..KeyDecl::new(value_type) })
        };
        let mut keys: BTreeMap<Name, KeyDecl> = self.uses.iter().map(declaration).collect();
        for step in root.all() {
            for name in misfits(step, &keys) {
                keys.entry(name).or_default().value_type = Type::Any;
            }
        }
        for (name, _) in keys.iter().filter(|(_, key)| key.value_type == Type::Any && key.scope != Scope::Shared) {
            if self.uses.get(name).is_some_and(|used| used.met.len() > 1) {
                self.remarks
                    .insert(format!("The key '{name}' is used with several types, and is no longer converted."));
            }
        }
        keys
    }
}

/// The keys of a step that have to take any value for it to pass the checker.
fn misfits(step: &Step, keys: &BTreeMap<Name, KeyDecl>) -> Vec<Name> {
    let type_of_key = |key: &str| keys.get(&key_name(key)).map(|key| key.value_type.clone()).unwrap_or_default();
    let checked = |expression: &Expr, as_condition: bool| {
        let own = expression.keys().map(|key| (key_name(key), KeyDecl::new(type_of_key(key))));
        check_expression(&expression.text(keys, as_condition), &own.collect()).ok()
    };
    let mut misfits: Vec<&Name> = Vec::new();
    if let Some(Given::Condition(condition)) = step.param("condition")
        && !checked(condition, true).is_some_and(|result| Type::Bool.accepts(&result))
    {
        misfits.extend(condition.keys());
    }
    let stored = |key: &str, value: &str| step.param(key).zip(step.param(value));
    match (stored("key", "value"), stored("item", "list")) {
        (Some((Given::Key(key), value)), _) if step.is_built_in(&["Set"]) => {
            let wanted: Type = type_of_key(key);
            let found: Option<Type> = match value {
                Given::Key(source) => Some(type_of_key(source)),
                Given::Value(value) => checked(value, false).or_else(|| {
                    misfits.extend(value.keys());
                    None
                }),
                literal => literal.as_literal(&wanted).map(|_| Type::Any),
            };
            misfits.extend((!found.is_some_and(|found| wanted.accepts(&found))).then_some(key));
        }
        (_, Some((Given::Key(item), list))) if step.is_built_in(&["ForEach"]) => {
            let wanted: Type = Type::list_of(type_of_key(item));
            let fits: bool = match list {
                Given::Key(source) => wanted.accepts(&type_of_key(source)),
                literal => literal.as_literal(&wanted).is_some(),
            };
            misfits.extend((!fits).then_some(item));
        }
        _ => {}
    }
    misfits.into_iter().map(|key| key_name(key)).collect()
}
