//! Checks what a parent reads of its children: their settings and weights, and a machine's transitions.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::nodes::{Checker, States};
use super::params::Site;
use super::resolved::{Arg, ResolvedTransition};
use crate::expr::Expression;
use crate::format::{node_label, type_title};
use crate::{
    BuiltIn, Code, Diagnostic, Json, Name, Node, NodeType, ParamSpec, Place, Role, Transition, Type, Value, bound_key,
    formula_text, shortened,
};

impl<'a> Checker<'a> {
    /// Checks what concerns a node together with its children. Gives its states, and the type of its children's cases.
    pub fn family(&mut self, node: &'a Node, node_type: &NodeType, args: &mut [Arg]) -> (States<'a>, Type) {
        let mut states = States::default();
        let mut params = node_type.params.iter().enumerate();
        if let Some((at, (name, _))) = params.find(|(_, (_, spec))| spec.role == Role::Transitions) {
            states = node
                .children
                .iter()
                .zip(0..)
                .map(|(child, position)| (child.id.as_str(), (position, &**child)))
                .collect();
            if let Some(given) = node.param(name) {
                args[at] = self.transitions(Site::of_param(node, name), given, &states);
            }
        }
        match node_type.built_in {
            Some(BuiltIn::Switch) => {
                return (states, node.param("value").and_then(|value| self.type_of(value)).unwrap_or_default());
            }
            Some(BuiltIn::Parallel) => self.one_way_to_end(node),
            Some(BuiltIn::Finally) => self.clean_up(node),
            _ => {}
        }
        (states, Type::Any)
    }

    /// Reads what `parent` needs of a child, and warns of whatever else the child gives.
    pub fn settings(
        &mut self,
        child: &Node,
        parent: Option<(&Node, &NodeType)>,
        case_type: &Type,
        states: &States<'_>,
    ) -> Box<[Arg]> {
        let was_disabled: bool = self.disabled;
        self.disabled |= child.disabled;
        let built_in: Option<BuiltIn> = parent.and_then(|(_, node_type)| node_type.built_in);
        let declared = || parent.into_iter().flat_map(|(_, node_type)| &node_type.child_settings);
        for (name, _) in child.as_child.iter().filter(|(name, _)| declared().all(|(known, _)| known != *name)) {
            self.unused_setting(child, name, parent, declared().map(|(known, _)| known.as_str()));
        }
        let mut settings = Vec::new();
        for (name, spec) in declared() {
            let site = Site { node: child, param: name, is_setting: true };
            let arg: Option<Arg> = match child.setting(name) {
                Some(given) if spec.role == Role::Transitions => Some(self.transitions(site, given, states)),
                Some(given) => {
                    self.argument(site, given, spec, Some(case_type).filter(|_| spec.value_type == Type::Any), built_in)
                }
                None if spec.is_required() => {
                    let parent: &str = built_in.map_or("", BuiltIn::name);
                    self.error(Code::MissingParam, site.place(), format!("each child of '{parent}' needs a '{name}'"));
                    None
                }
                None => None,
            };
            settings.push(arg.unwrap_or(Arg::Absent));
        }
        let weight: Option<Arg> = child.weight.as_ref().and_then(|given| self.weight(child, given));
        if built_in.is_some_and(BuiltIn::uses_weights) {
            settings.push(weight.unwrap_or(Arg::Literal(Value::Float(1.0))));
        } else if child.weight.is_some() {
            self.unused_setting(child, "weight", parent, []);
        }
        self.disabled = was_disabled;
        settings.into()
    }

    fn unused_setting<'c>(
        &mut self,
        child: &Node,
        name: &str,
        parent: Option<(&Node, &NodeType)>,
        known: impl IntoIterator<Item = &'c str>,
    ) {
        let reader = parent.map_or("the root of a tree".to_owned(), |(parent, _)| {
            format!("a child of '{}'", type_title(&parent.type_name))
        });
        let message = format!("'{}' has no effect on {reader}", shortened(name, 60));
        self.not_found(
            Diagnostic::warning(Code::UnusedSetting, self.file, Place::of_setting(&child.id, name), message),
            name,
            known,
        );
    }

    fn weight(&mut self, child: &Node, given: &Json) -> Option<Arg> {
        if let Some(weight) = given.as_f64().filter(|weight| *weight < 0.0) {
            self.error(
                Code::BadValue,
                Place::Node(child.id.clone()),
                format!("a weight must be at least 0, not {weight}"),
            );
        }
        self.argument(
            Site { node: child, param: "weight", is_setting: true },
            given,
            &ParamSpec::new(Type::Float),
            None,
            None,
        )
    }

    /// The type of what is given for an expression.
    fn type_of(&mut self, given: &Json) -> Option<Type> {
        Some(match bound_key(given) {
            Some(key) => self.keys.get(key)?.1.value_type.clone(),
            None => self.parse(formula_text(given).or(given.as_str())?).ok()?.1,
        })
    }

    fn transitions(&mut self, site: Site<'_>, given: &Json, states: &States<'_>) -> Arg {
        let Some(written) = given.as_array() else {
            self.error(Code::TypeMismatch, site.place(), format!("'{}' must be a list", site.param));
            return Arg::Absent;
        };
        let (mut resolved, mut undeclared) = (Vec::new(), FxHashSet::default());
        for (each, number) in written.iter().zip(1..) {
            let transition = match Transition::read(each) {
                Ok(transition) => transition,
                Err(cause) => {
                    self.error(Code::BadValue, site.place(), format!("transition {number} {cause}"));
                    continue;
                }
            };
            let (target, first_problem) = (states.get(transition.to.as_str()), self.problems.len());
            let condition = self.trigger(site, &transition);
            // One declaration mends every transition that names the key or event.
            for mut problem in self.problems.split_off(first_problem) {
                let is_undeclared = matches!(problem.code, Code::UndeclaredKey | Code::UndeclaredEvent);
                if !is_undeclared || undeclared.insert((problem.code.name(), problem.subject.clone())) {
                    let to = target.map(|(_, state)| format!(", to '{}'", node_label(state, &self.sources.catalog)));
                    problem.message = format!("transition {number}{}: {}", to.unwrap_or_default(), problem.message);
                    self.problems.push(problem);
                }
            }
            let Transition { to, on, event, .. } = transition;
            match target {
                Some((position, _)) => resolved.push(ResolvedTransition { to: *position, condition, on, event }),
                None => self.missing_state(site, number, &to, states),
            }
        }
        Arg::Transitions(resolved.into())
    }

    /// Checks a transition's event, and reads its condition.
    fn trigger(&mut self, site: Site<'_>, transition: &Transition) -> Option<Arc<Expression>> {
        if let Some(event) = &transition.event {
            self.event(site, &event.as_str().into());
        }
        let spec = ParamSpec { role: Role::Expression, ..ParamSpec::new(Type::Bool) };
        self.argument(site, transition.condition.as_ref()?, &spec, None, Some(BuiltIn::StateMachine))?.to_expression()
    }

    fn missing_state(&mut self, site: Site<'_>, number: u32, to: &Name, states: &States<'_>) {
        let catalog = &self.sources.catalog;
        let nodes =
            self.nodes_by_id.get_or_init(|| self.tree.nodes().map(|node| (node.id.as_str(), &**node)).collect());
        let mut message = match nodes.get(to.as_str()) {
            Some(node) => format!(
                "transition {number} leads to '{}', which is no state of this machine",
                node_label(node, catalog)
            ),
            None => format!(
                "transition {number} leads to no state of this machine: no node has the id '{}'",
                shortened(to, 60)
            ),
        };
        // A state's name in place of its id is the likeliest slip.
        let named = || {
            states
                .values()
                .filter(|(_, state)| state.name.eq_ignore_ascii_case(to))
                .min_by_key(|(position, _)| position)
        };
        let meant =
            named().or_else(|| states.get(self.suggester.among(to, states.keys().copied())?)).map(|(_, state)| *state);
        match meant {
            Some(state) if state.name.is_empty() => message += &format!("; did you mean '{}'?", state.id),
            Some(state) => message += &format!("; did you mean '{}', whose id is '{}'?", state.name, state.id),
            None => {}
        }
        let problem = Diagnostic::error(Code::BadValue, self.file, site.place(), message);
        self.report(Diagnostic {
            subject: Some(to.clone()),
            suggestion: meant.map(|state| state.id.clone()),
            ..problem
        });
    }

    fn one_way_to_end(&mut self, parallel: &Node) {
        let threshold: Option<&str> =
            ["successes", "failures"].into_iter().find(|param| parallel.param(param).is_some());
        if let Some(threshold) = threshold.filter(|_| parallel.param("main").is_some()) {
            let message = format!("with a 'main' child, that child alone decides; leave '{threshold}' out");
            self.error(Code::BadValue, Place::Param(parallel.id.clone(), Name::from(threshold)), message);
        }
    }

    fn clean_up(&mut self, finally: &'a Node) {
        let Some(clean_up) = finally.children.get(1) else { return };
        for (node, cause) in self.clean_ups.faults(self.sources, self.tree, clean_up) {
            self.error(Code::BadCleanUp, Place::Node(node.id.clone()), cause);
        }
    }
}
