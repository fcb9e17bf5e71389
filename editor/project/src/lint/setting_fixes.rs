//! Quick fixes for the checker's problems with what a parent reads of a node: its settings, and transitions.

use treewright_model::{BuiltIn, Code, Json, KeyDecl, Name, Node, Place, Transition, Type, bound_key, formula_text};

use super::fixer::Fixer;
use crate::document::Transaction;
use crate::vocabulary::declare_event;

impl Fixer<'_> {
    pub(super) fn unused_setting(&mut self, node: &Node) {
        let Some(name) = self.problem.place.setting().map(Name::from) else { return };
        if let Some(meant) = self.problem.suggestion.clone().filter(|meant| node.setting(meant).is_none()) {
            let name = name.clone();
            self.edit_node(&format!("Rename to '{meant}'"), &node.id, move |node| {
                if let Some(value) = node.as_child.remove(&name) {
                    node.as_child.insert(meant.clone(), value);
                }
            });
        }
        self.edit_node(&format!("Remove '{name}'"), &node.id, move |node| {
            if node.as_child.remove(&name).is_none() {
                node.weight = None;
            }
        });
    }

    /// For an undeclared key in a score or a weight.
    pub(super) fn key_of_setting(&mut self, node: &Node, key: &Name) {
        let given = self.problem.place.setting().and_then(|name| node.setting(name).or(node.weight.as_ref()));
        self.key_of_expression(node, key, given, Type::Float);
    }

    fn key_of_expression(&mut self, node: &Node, key: &Name, given: Option<&Json>, wanted: Type) {
        self.use_suggested_key(node, key);
        let text = given.and_then(|given| formula_text(given).or(given.as_str()));
        self.declare_key(key, KeyDecl::new(text.map(|text| self.infer(text, key, &wanted)).unwrap_or(wanted)));
    }

    pub(super) fn is_about_transitions(&self, node: &Node) -> bool {
        let is_own = matches!(&self.problem.place, Place::Param(_, param) if param == Transition::LIST);
        self.problem.place.setting() == Some(Transition::LIST) || is_own && self.is(node, BuiltIn::StateMachine)
    }

    pub(super) fn fix_transitions(&mut self, node: &Node) {
        let (problem, is_setting) = (self.problem, self.problem.place.setting().is_some());
        let given = if is_setting { node.setting(Transition::LIST) } else { node.param(Transition::LIST) };
        let Some(written) = given.and_then(Json::as_array) else {
            let listed = given.filter(|given| given.is_object()).cloned();
            let label = if listed.is_some() { "Put it in a list" } else { "Remove it" };
            return self.set_transitions(label, node, listed.into_iter().collect());
        };
        match (problem.code, &problem.subject) {
            (Code::UndeclaredKey, Some(key)) => {
                let names_key = |given: &&Json| {
                    bound_key(given)
                        .or(formula_text(given))
                        .or(given.as_str())
                        .is_some_and(|text| text.contains(&**key))
                };
                let condition = written.iter().filter_map(|each| each.get("if")).find(names_key);
                self.key_of_expression(node, key, condition, Type::Bool);
            }
            (Code::UndeclaredEvent, Some(event)) => {
                self.use_in_transitions(node, written, "event");
                let label = "Declare the event";
                self.offer(label, declare_event(self.document, event, Transaction::new(label)));
            }
            (Code::BadValue, Some(target)) => {
                self.use_in_transitions(node, written, "to");
                let kept = written.iter().filter(|each| !Transition::read(each).is_ok_and(|read| read.to == *target));
                self.set_transitions("Remove the transition", node, kept.cloned().collect());
            }
            (Code::BadValue, None) if written.iter().any(|each| Transition::read(each).is_err()) => {
                let kept = written.iter().filter(|each| Transition::read(each).is_ok());
                self.set_transitions("Remove the faulty transitions", node, kept.cloned().collect());
            }
            _ => {}
        }
    }

    /// Offers the problem's suggestion for a field of each transition in which that holds its subject.
    fn use_in_transitions(&mut self, node: &Node, written: &[Json], field: &str) {
        let Some((old, meant)) = self.problem.subject.as_ref().zip(self.problem.suggestion.as_ref()) else { return };
        let mut mended = written.to_vec();
        for value in mended.iter_mut().filter_map(|each| each.get_mut(field)).filter(|value| **value == **old) {
            *value = meant.as_str().into();
        }
        self.set_transitions(&format!("Use '{meant}'"), node, mended);
    }

    fn set_transitions(&mut self, label: &str, node: &Node, transitions: Vec<Json>) {
        let is_setting = self.problem.place.setting().is_some();
        self.edit_node(label, &node.id, move |node| {
            let fields = if is_setting { &mut node.as_child } else { &mut node.params };
            fields.remove(Transition::LIST);
            if !transitions.is_empty() {
                fields.insert(Transition::LIST, transitions.clone());
            }
        });
    }
}
