//! Chooses the quick fixes for a problem, and holds those for the checker's problems with nodes, keys and files.

use std::sync::Arc;

use treewright_model::{BuiltIn, Code, Diagnostic, Kind, Name, Node, NodeType, Place};

use super::fixer::{Fix, FixStep, Fixer};
use super::names::CHECKER_WARNINGS;
use super::rules::lint_of;
use crate::document::Document;
use crate::vocabulary::{Declaration, Entry};

/// The likeliest first.
pub fn fixes(document: &Document, problem: &Diagnostic) -> Vec<Fix> {
    let Some(tree) = document.tree(&problem.file) else { return Vec::new() };
    let mut fixer = Fixer { document, problem, tree, fixes: Vec::new() };
    match (lint_of(problem), &problem.place, fixer.node()) {
        (Some(lint), ..) => (lint.fixes)(&mut fixer),
        _ if problem.code == Code::UnknownField => fixer.unknown_field(),
        (_, _, Some(node)) if problem.code == Code::UnusedSetting => fixer.unused_setting(node),
        (_, Place::Param(..), Some(node)) if fixer.is_about_transitions(node) => fixer.fix_transitions(node),
        (_, Place::Param(_, param), Some(node)) if problem.code != Code::Cycle => fixer.fix_param(node, param),
        (_, _, Some(node)) => fixer.fix_node(node),
        _ if problem.code == Code::TypeMismatch => fixer.remove_default(),
        _ if problem.code == Code::NoRoot => {
            fixer.at_node("Start with a Sequence", None, FixStep::AddRoot(Node::new("", BuiltIn::Sequence).into()));
        }
        _ => {}
    }
    if let Place::Param(id, param) = &problem.place
        && fixer.fixes.is_empty()
        && fixer.node().is_some()
    {
        let label = if problem.code == Code::MissingParam { "Fill it in" } else { "Edit it" };
        fixer.at_node(label, Some(id), FixStep::EditParam(param.clone()));
    }
    fixer.allow();
    fixer.fixes
}

impl Fixer<'_> {
    /// Offers to silence a warning, where the cause can be meant.
    fn allow(&mut self) {
        let code = self.problem.code;
        let is_advice = lint_of(self.problem).is_some() || CHECKER_WARNINGS.iter().any(|(known, _)| *known == code);
        let can_be_meant = is_advice && code != Code::MergeConflict && !self.problem.is_error();
        let allow = move |node: &mut Node| node.allow.push(code.name().into());
        match (self.node(), &self.tree.root) {
            _ if !can_be_meant => {}
            (Some(node), _) => self.edit_node("It is on purpose", &node.id, allow),
            // The root speaks for the keys.
            (None, Some(root)) if self.key().is_some() => self.edit_node("Allow it for all keys", &root.id, allow),
            _ => {}
        }
    }

    fn make_it_a_command(&mut self, node: &Node) {
        let name = &node.type_name;
        let spec = self.document.catalog().nodes.get(name).filter(|spec| spec.placeholder && spec.kind == Kind::Action);
        let Some(spec) = spec else { return };
        // A command's stub cannot take time either.
        let spec = NodeType { kind: Kind::Command, stub: None, ..NodeType::clone(spec) };
        let declaration = Declaration::edit(name.clone(), Entry::NodeType(spec));
        self.offer("Make it a command", FixStep::Declare(Box::new(declaration)));
    }

    /// For a node that cannot stand in a clean-up.
    fn bad_clean_up(&mut self, node: &Node) {
        let ancestors = self.ancestors(node);
        let mut path = ancestors.iter().zip(std::iter::once(node).chain(ancestors.iter().copied()));
        let Some((finally, clean_up)) = path.find(|(parent, child)| {
            self.is(parent, BuiltIn::Finally) && parent.children.get(1).is_some_and(|second| second.id == child.id)
        }) else {
            return;
        };
        self.make_it_a_command(node);
        let is_step = ancestors[0].id == clean_up.id && self.is(clean_up, BuiltIn::Sequence);
        if is_step || clean_up.id == node.id {
            let moved = Arc::new(node.clone());
            self.rebuild("Run it after the Finally", finally, move |mut finally, new| {
                if let Some(clean_up) = finally.children.get_mut(1).map(Arc::make_mut) {
                    clean_up.children.retain(|step| step.id != moved.id);
                    if !is_step {
                        *clean_up = new.leaf(BuiltIn::Sequence);
                    }
                }
                new.node(BuiltIn::Sequence, [Arc::new(finally), moved.clone()])
            });
        }
        self.edit_node("Disable it", &node.id, |node| node.disabled = true);
    }

    fn fix_node(&mut self, node: &Node) {
        let (id, problem): (&Name, &Diagnostic) = (&node.id, self.problem);
        match problem.code {
            Code::UnknownType => {
                if let Some(meant) = &problem.suggestion {
                    self.change_type(id, meant);
                }
                self.offer("Declare this type…", FixStep::DeclareType(node.type_name.clone()));
                self.at_node("Choose a type…", Some(id), FixStep::PickType);
            }
            Code::Deprecated => match &problem.suggestion {
                Some(new) => {
                    self.change_type(id, new);
                    self.offer("Replace all", FixStep::ReplaceType { old: node.type_name.clone(), new: new.clone() });
                }
                None => self.at_node("Choose a type…", Some(id), FixStep::PickType),
            },
            Code::ChildCount => self.child_count(node),
            Code::BadValue if node.weight.is_some() => {
                self.edit_node("Reset the weight", id, |node| node.weight = None)
            }
            Code::BadCleanUp => self.bad_clean_up(node),
            Code::Cycle => self.at_node("Delete the embedding", Some(id), FixStep::Delete),
            _ => {}
        }
    }

    fn child_count(&mut self, node: &Node) {
        let Some(spec) = self.document.catalog().nodes.get(&node.type_name) else { return };
        let max: usize = *spec.child_count().end();
        if node.children.len() <= max {
            return self.at_node("Add a child…", Some(&node.id), FixStep::PickChild(node.id.clone()));
        }
        if max == 0 {
            return self.rebuild("Put it in a Sequence with its children", node, |mut leaf, new| {
                let children = std::mem::take(&mut leaf.children);
                new.node(BuiltIn::Sequence, std::iter::once(Arc::new(leaf)).chain(children))
            });
        }
        self.rebuild("Put the extra children in a Sequence", node, move |mut parent, new| {
            let extra = parent.children.split_off((max - 1).min(parent.children.len()));
            parent.children.push(new.node(BuiltIn::Sequence, extra).into());
            parent
        });
    }

    fn unknown_field(&mut self) {
        let Some(field) = self.problem.subject.clone() else { return };
        let label = format!("Remove '{field}'");
        match &self.problem.place {
            Place::Node(id) => self.edit_node(&label, id, move |node| _ = node.extras.fields.remove(&field)),
            Place::Key(key) => self.edit_key(&label, key, move |key| _ = key.extras.fields.remove(&field)),
            Place::File => self.edit_tree(&label, move |tree| _ = tree.extras.fields.remove(&field)),
            _ => {}
        }
    }
}
