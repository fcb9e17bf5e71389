//! Checks a node's parameters and turns them into arguments.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::nodes::Checker;
use super::resolved::Arg;
use crate::compact::inserted;
use crate::expr::{Expression, ExpressionError, ExpressionFault, expression_keys};
use crate::types::MAX_LISTED_VALUES;
use crate::{
    BuiltIn, Code, Diagnostic, Json, KeyDecl, Name, Node, NodeType, ParamSpec, Place, Role, Sources, Surroundings,
    Type, Value, bound_key, formula_text, has_template, named_key,
};

/// The size of the cache of parsed expressions. A larger one would no longer fit the processor's cache.
const MAX_CACHED_EXPRESSIONS: usize = 256;

/// One parameter or setting of one node.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub node: &'a Node,
    pub param: &'a str,
    /// It is in the node's `as_child`, or is its weight.
    pub is_setting: bool,
}

impl<'a> Site<'a> {
    pub fn of_param(node: &'a Node, param: &'a str) -> Self {
        Self { node, param, is_setting: false }
    }

    pub fn place(self) -> Place {
        if self.is_setting {
            Place::of_setting(&self.node.id, self.param)
        } else {
            Place::Param(self.node.id.clone(), self.param.into())
        }
    }
}

impl<'a> Checker<'a> {
    pub fn params(&mut self, node: &Node, node_type: &NodeType) -> Box<[Arg]> {
        for (param, _) in node.params.iter().filter(|(param, _)| !node_type.params.contains_key(*param)) {
            let message: String = format!("'{}' has no parameter '{param}'", node.type_name);
            let problem =
                Diagnostic::error(Code::UnknownParam, self.file, Site::of_param(node, param).place(), message);
            self.not_found(problem, param, node_type.params.keys().map(Name::as_str));
        }
        let args: Box<[Arg]> = node_type
            .params
            .iter()
            .map(|(param, spec)| {
                self.param(Site::of_param(node, param), spec, node_type.built_in).unwrap_or(Arg::Absent)
            })
            .collect();
        let literal = |param: &str| match &args[node_type.params.get_index_of(param)?] {
            Arg::Literal(value) => Some(value),
            _ => None,
        };
        if let Some((low, high)) = node_type.built_in.and_then(BuiltIn::ordered_params)
            && let (Some(min), Some(max)) = (literal(low), literal(high))
            && min.as_number() > max.as_number()
        {
            let place: Place = Site::of_param(node, high).place();
            self.error(Code::BadValue, place, format!("'{high}' must be at least '{low}' ({min}), not {max}"));
        }
        args
    }

    fn param(&mut self, site: Site<'_>, spec: &ParamSpec, built_in: Option<BuiltIn>) -> Option<Arg> {
        let written: Option<&Json> = site.node.param(site.param);
        if spec.role == Role::Keys {
            return self.embedded_keys(site, &site.node.embedded_path()?);
        }
        let Some(given) = written.or(spec.default.as_ref()) else {
            let is_target = built_in.is_some() && spec.output && !spec.optional;
            if spec.is_required() || is_target {
                let message = format!("'{}' needs its parameter '{}'", site.node.type_name, site.param);
                self.error(Code::MissingParam, site.place(), message);
            }
            return None;
        };
        let implied: Option<Type> = built_in.and_then(|built_in| self.implied_type(site, built_in));
        self.argument(site, given, spec, implied.as_ref(), built_in)
    }

    /// Reads what is given for a parameter or setting. An `implied` type stands in for the declared one.
    pub fn argument(
        &mut self,
        site: Site<'_>,
        given: &Json,
        spec: &ParamSpec,
        implied: Option<&Type>,
        built_in: Option<BuiltIn>,
    ) -> Option<Arg> {
        let wanted: &Type = implied.unwrap_or(&spec.value_type);
        match (spec.role, bound_key(given), given) {
            // They are read with the machine's states.
            (Role::Transitions, _, _) => None,
            (Role::Literal, key, _) if key.or(formula_text(given)).is_some() || has_template(given) => {
                self.error(
                    Code::BadValue,
                    site.place(),
                    format!("'{}' must be a value, not a key or a formula", site.param),
                );
                None
            }
            _ if spec.output => self.output(site, given, wanted),
            (Role::Event, _, _) => self.event(site, given),
            (_, Some(key), _) if built_in == Some(BuiltIn::EmbeddedTree) => self.choosing_key(site, key),
            _ if built_in == Some(BuiltIn::EmbeddedTree) && (formula_text(given).is_some() || has_template(given)) => {
                let message = "the tree to embed must be a path or a key; Set a key to work it out first";
                self.error(Code::BadValue, site.place(), message.to_owned());
                None
            }
            (_, Some(key), _) => self.input(site, key, wanted),
            (Role::Expression, _, _) if let Some(text) = formula_text(given).or(given.as_str()) => {
                let arg = self.expression(site, text, wanted)?;
                if built_in.is_some_and(|built_in| !built_in.evaluates_once()) {
                    self.refuse_draws(site, &arg);
                }
                Some(arg)
            }
            _ if let Some(text) = formula_text(given) => self.expression(site, text, wanted),
            _ if has_template(given) => self.templated(site, site.param, given, wanted),
            _ => {
                let read = if implied.is_some() { wanted.read(given) } else { spec.read(given) };
                read.map_err(|cause| self.bad_literal(site, given, wanted, &cause)).map(Arg::Literal).ok()
            }
        }
    }

    fn bad_literal(&mut self, site: Site<'_>, given: &Json, wanted: &Type, cause: &str) {
        let mut message = format!("'{}' {cause}", site.param);
        let is_out_of_range = match wanted {
            Type::Enum(values) => {
                if let Some(text) = given.as_str().filter(|_| values.len() > MAX_LISTED_VALUES)
                    && let Some(meant) = self.suggester.among(text, values.iter().map(Name::as_str))
                {
                    message += &format!("; did you mean '{meant}'?");
                }
                false
            }
            _ => wanted.read(given).is_ok(),
        };
        self.error(if is_out_of_range { Code::BadValue } else { Code::TypeMismatch }, site.place(), message);
    }

    /// The type that a built-in's parameter takes from the node's other parameters.
    fn implied_type(&self, site: Site<'_>, built_in: BuiltIn) -> Option<Type> {
        built_in.implied_type(
            Surroundings { node: site.node, keys: self.blackboard, catalog: &self.sources.catalog },
            site.param,
        )
    }

    pub fn declared(&mut self, site: Site<'_>, key: &str) -> Option<(u32, &'a KeyDecl)> {
        let found: Option<(u32, &KeyDecl)> = self.keys.get(key);
        if found.is_none() {
            let message = format!("the key '{key}' is not declared on this tree's blackboard");
            let names = self.blackboard.keys().map(Name::as_str);
            self.not_found(Diagnostic::error(Code::UndeclaredKey, self.file, site.place(), message), key, names);
        }
        found
    }

    fn input(&mut self, site: Site<'_>, key: &str, wanted: &Type) -> Option<Arg> {
        let (number, declared) = self.declared(site, key)?;
        if !wanted.accepts(&declared.value_type) {
            self.key_mismatch(site, "takes", wanted, key, declared);
        }
        Some(Arg::Key(number))
    }

    fn output(&mut self, site: Site<'_>, given: &Json, produced: &Type) -> Option<Arg> {
        let Some(key) = named_key(given) else {
            let message = format!("'{}' is written by the node, so it must name a key", site.param);
            self.error(Code::TypeMismatch, site.place(), message);
            return None;
        };
        let (number, declared) = self.declared(site, key)?;
        if !declared.value_type.accepts(produced) {
            self.key_mismatch(site, "gives", produced, key, declared);
        }
        Some(Arg::Key(number))
    }

    pub fn key_mismatch(&mut self, site: Site<'_>, verb: &str, needed: &Type, key: &str, declared: &KeyDecl) {
        let (param, needed, held) = (site.param, needed.in_words(), declared.value_type.in_words());
        let message = format!("type mismatch: '{param}' {verb} {needed}, but the key '{key}' holds {held}");
        self.report(Diagnostic::error(Code::TypeMismatch, self.file, site.place(), message).about(key, None));
    }

    pub fn event(&mut self, site: Site<'_>, given: &Json) -> Option<Arg> {
        let Some(event) = given.as_str().filter(|event| !event.is_empty()) else {
            self.error(Code::BadValue, site.place(), format!("'{}' must be the name of an event", site.param));
            return None;
        };
        let sources: &Sources = self.sources;
        if !sources.catalog.events.contains_key(event) {
            let message = format!("no catalog declares the event '{event}'");
            let problem = Diagnostic::warning(Code::UndeclaredEvent, self.file, site.place(), message);
            self.report(problem.about(event, self.suggester.in_project(event, &sources.catalog.events)));
        }
        Some(Arg::Literal(Value::Text(event.into())))
    }

    pub fn expression(&mut self, site: Site<'_>, text: &str, wanted: &Type) -> Option<Arg> {
        let (expression, result) = match self.parse(text) {
            Ok(parsed) => parsed,
            Err(error) => {
                let keys = expression_keys(text).into_iter().map(|span| &text[span]);
                self.unreadable(site, &format!("the expression for '{}'", site.param), error, keys);
                return None;
            }
        };
        // A constant is judged by its value: 'calm' fits an enum that has it, and 7 fits an entity.
        let constant: Option<Value> = (expression.keys.is_empty() && !expression.is_volatile)
            .then(|| expression.evaluate(&|_| None).ok())
            .flatten();
        let fits: bool = match &constant {
            Some(value) => wanted.admit(value.clone()).is_some(),
            None => wanted.accepts(&result) || Expression::fits_as_choices(text, &self.keys, wanted),
        };
        if !fits {
            let found: String = constant.map_or_else(|| result.in_words(), |value| value.to_json().to_string());
            let message = format!("type mismatch: '{}' must be {}, not {found}", site.param, wanted.in_words());
            self.error(Code::TypeMismatch, site.place(), message);
        }
        Some(Arg::Expression(expression))
    }

    /// Reports why `what`, an expression or a template that names these `keys`, cannot be read.
    pub fn unreadable<'t>(
        &mut self,
        site: Site<'_>,
        what: &str,
        error: ExpressionError,
        keys: impl Iterator<Item = &'t str>,
    ) {
        // The parser stops at the first undeclared key; a designer wants to hear of them all.
        let names: BTreeSet<&str> = inserted(keys.filter(|_| error.fault == ExpressionFault::Type));
        let mut are_all_declared = true;
        for name in names {
            are_all_declared &= self.declared(site, name).is_some();
        }
        if are_all_declared {
            let code = match error.fault {
                ExpressionFault::Syntax => Code::BadExpression,
                ExpressionFault::Type => Code::TypeMismatch,
                ExpressionFault::TooDeep => Code::Limit,
            };
            self.error(code, site.place(), format!("in {what}: {}", error.message));
        }
    }

    /// A watched expression would draw again on every tick.
    fn refuse_draws(&mut self, site: Site<'_>, watched: &Arg) {
        if let Arg::Expression(expression) = watched
            && let Some(function) = expression.first_draw()
        {
            let message = format!(
                "'{}' is watched on every tick, so it cannot use {}(); use a Chance node, or Set a key to the draw first",
                site.param, function.name
            );
            self.error(Code::BadExpression, site.place(), message);
        }
    }

    pub fn parse(&mut self, text: &str) -> Result<(Arc<Expression>, Type), ExpressionError> {
        if let Some(known) = self.expressions.get(text) {
            return Ok(known.clone());
        }
        let (expression, result) = Expression::parse(text, &self.keys)?;
        if self.expressions.len() == MAX_CACHED_EXPRESSIONS {
            self.expressions.clear();
        }
        Ok(self.expressions.entry(text.to_owned()).or_insert((Arc::new(expression), result)).clone())
    }
}
