//! Quick fixes: for each kind of problem, the steps that would mend it.

use std::sync::Arc;

use treewright_model::expr::{check_expression, expression_keys};
use treewright_model::format::{canonical_json, type_title};
use treewright_model::{Code, Diagnostic, Json, KeyDecl, Name, Node, Place, Role, Tree, Type, closest_name};

use super::{BLOCKING_WAIT, CHECKED_ONCE, MISSING_ASSET, NEVER_SET, ON_PURPOSE, REPEATED, UNREACHABLE, UNUSED_KEY};
use crate::document::{Document, IdGenerator, Transaction, display_name, edit_nodes, retyped};
use crate::keys::rename_keys;
use crate::refactor::{NodeParam, declare_event};

#[derive(Clone, Debug)]
pub struct Fix {
    pub label: String,
    pub steps: Vec<FixStep>,
}

/// One step of a [`Fix`]. Those that name no node act on the one that [`FixStep::Select`] chose.
#[derive(Clone, Debug)]
pub enum FixStep {
    Edit(Transaction),
    Select {
        file: String,
        node: Option<Name>,
    },
    AddRoot(Node),
    Delete,
    Wrap(Name),
    ReplaceType {
        old: Name,
        new: Name,
    },
    /// Opens the form that declares this node type.
    DeclareType(Name),
    /// Opens the palette to change the node's type.
    PickType,
    /// Opens the palette to add a child to this node.
    PickChild(Name),
    EditParam(Name),
}

impl From<Transaction> for FixStep {
    fn from(transaction: Transaction) -> Self {
        Self::Edit(transaction)
    }
}

/// The likeliest first.
pub fn fixes(document: &Document, problem: &Diagnostic) -> Vec<Fix> {
    let Some(tree) = document.tree(&problem.file) else { return Vec::new() };
    let mut fixer: Fixer = Fixer { document, problem, tree, fixes: Vec::new() };
    let node: Option<&Arc<Node>> = problem.place.node().and_then(|id| document.index(&problem.file)?.node(id));
    match (&problem.place, node) {
        _ if problem.code == Code::UnknownField => fixer.unknown_field(),
        (Place::Param(_, param), Some(node)) if problem.code != Code::Cycle => fixer.param(node, param),
        (_, Some(node)) => fixer.node(node),
        (Place::Key(key), _) => fixer.key(key),
        _ if problem.code == Code::NoRoot => {
            let add = FixStep::AddRoot(Node::new("", "Sequence"));
            fixer.at_node("Start with a Sequence", None, add);
        }
        _ => {}
    }
    fixer.fixes
}

struct Fixer<'a> {
    document: &'a Document,
    problem: &'a Diagnostic,
    tree: &'a Tree,
    fixes: Vec<Fix>,
}

impl Fixer<'_> {
    fn offer(&mut self, label: &str, step: impl Into<FixStep>) {
        self.fixes.push(Fix { label: label.to_owned(), steps: vec![step.into()] });
    }

    /// Selects the node, then takes a step that acts on the selection.
    fn at_node(&mut self, label: &str, id: Option<&Name>, step: impl Into<FixStep>) {
        let select = FixStep::Select { file: self.problem.file.clone(), node: id.cloned() };
        self.fixes.push(Fix { label: label.to_owned(), steps: vec![select, step.into()] });
    }

    fn edit_tree(&mut self, label: &str, edit: impl Fn(&mut Tree) + Send + Sync + 'static) {
        self.offer(label, Transaction::new(label).edit_tree(&self.problem.file, edit));
    }

    fn edit_node(&mut self, label: &str, id: &Name, edit: impl Fn(&mut Node) + Send + Sync + 'static) {
        self.offer(label, Transaction::new(label).edit_node(&self.problem.file, id, edit));
    }

    fn edit_key(&mut self, label: &str, key: &Name, edit: impl Fn(&mut KeyDecl) + Send + Sync + 'static) {
        let key: Name = key.clone();
        self.edit_tree(label, move |tree| tree.blackboard.get_mut(&key).into_iter().for_each(&edit));
    }

    fn set(&mut self, label: &str, node: &Node, slot: &NodeParam, value: Json) {
        let slot: NodeParam = slot.clone();
        self.edit_node(label, &node.id, move |node| slot.set(node, &value));
    }

    fn change_type(&mut self, id: &Name, type_name: &str) {
        let (catalog, new) = (self.document.sources().catalog.clone(), Name::from(type_name));
        self.edit_node(&format!("Change to {}", type_title(type_name)), id, move |node| {
            *node = retyped(node, &new, &catalog)
        });
    }

    fn node(&mut self, node: &Node) {
        let (id, problem): (&Name, &Diagnostic) = (&node.id, self.problem);
        match problem.code {
            Code::UnknownType => {
                problem.suggestion.iter().for_each(|meant| self.change_type(id, meant));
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
            Code::Cycle => self.at_node("Delete the embedding", Some(id), FixStep::Delete),
            Code::Advice(advice) => self.advice(node, advice),
            _ => {}
        }
    }

    fn child_count(&mut self, node: &Node) {
        let Some(spec) = self.document.catalog().nodes.get(&node.type_name) else { return };
        let most: usize = *spec.child_count().end();
        if node.children.len() <= most {
            return self.at_node("Add a child…", Some(&node.id), FixStep::PickChild(node.id.clone()));
        }
        let id: Name = node.id.clone();
        let label: &str =
            if most == 0 { "Put it in a Sequence with its children" } else { "Put the extra children in a Sequence" };
        self.edit_tree(label, move |tree| {
            let fresh: Name = IdGenerator::for_tree(tree).fresh();
            edit_nodes(
                tree,
                |node| node.id == id,
                |node| {
                    let mut children: Vec<Arc<Node>> =
                        node.children.split_off(most.saturating_sub(1).min(node.children.len()));
                    if most == 0 {
                        children.insert(0, Arc::new(node.clone()));
                        *node = Node { children, ..Node::new(fresh.clone(), "Sequence") };
                    } else {
                        node.children.push(Arc::new(Node { children, ..Node::new(fresh.clone(), "Sequence") }));
                    }
                },
            );
        });
    }

    fn advice(&mut self, node: &Node, advice: &str) {
        let other: Option<&Arc<Node>> =
            self.problem.subject.as_ref().and_then(|id| self.document.index(&self.problem.file)?.node(id));
        match (advice, other.map(|other| (&other.id, other.type_name.as_str()))) {
            (UNREACHABLE, _) => {
                self.at_node("Delete it", Some(&node.id), FixStep::Delete);
                self.edit_node("Disable it", &node.id, |node| node.disabled = true);
            }
            (CHECKED_ONCE, _) => self.change_type(&node.id, "Priority"),
            (BLOCKING_WAIT, Some((wait, "WaitUntil"))) => self.change_type(wait, "Check"),
            (BLOCKING_WAIT, Some((wait, "WaitForEvent"))) => self.change_type(wait, "OnEvent"),
            (REPEATED, Some((parent, parent_type))) => {
                self.at_node("Run it only once", Some(&node.id), FixStep::Wrap("Once".into()));
                let resuming: &'static str = if parent_type == "Priority" { "Selector" } else { "Sequence" };
                self.edit_node(&format!("Make the parent a {resuming}"), parent, move |node| {
                    node.type_name = resuming.into()
                });
            }
            _ => {}
        }
        self.edit_node("It is on purpose", &node.id, |node| {
            node.note = format!("{}\nThis is {ON_PURPOSE}.", node.note).trim_start().to_owned();
        });
    }

    fn key(&mut self, key: &Name) {
        match self.problem.code {
            Code::Advice(UNUSED_KEY) => {
                let key: Name = key.clone();
                self.edit_tree("Delete the key", move |tree| _ = tree.blackboard.remove(&key));
            }
            Code::Advice(NEVER_SET) => self.edit_key("The game sets it", key, |key| key.external = true),
            Code::TypeMismatch | Code::Advice(_) => self.edit_key("Remove the default", key, |key| key.default = None),
            _ => {}
        }
    }

    fn unknown_field(&mut self) {
        let Some(field) = self.problem.subject.clone() else { return };
        let label: String = format!("Remove '{field}'");
        match &self.problem.place {
            Place::Node(id) => self.edit_node(&label, id, move |node| _ = node.extras.fields.remove(&field)),
            Place::Key(key) => self.edit_key(&label, key, move |key| _ = key.extras.fields.remove(&field)),
            Place::File => self.edit_tree(&label, move |tree| _ = tree.extras.fields.remove(&field)),
            _ => {}
        }
    }

    fn param(&mut self, node: &Node, param: &Name) {
        let problem: &Diagnostic = self.problem;
        let slots: Vec<NodeParam> = NodeParam::all(self.document.sources(), self.tree, node);
        let names_subject =
            |slot: &NodeParam| slot.get(node).and_then(|value| slot.key_in(value)) == problem.subject.as_deref();
        let slot: Option<&NodeParam> =
            slots.iter().find(|slot| slot.param() == param && (!slot.is_argument || names_subject(slot)));
        match (problem.code, &problem.subject, slot) {
            (Code::UnknownParam, Some(name), _) => self.unknown_param(node, NodeParam::undeclared(name, name != param)),
            (Code::UndeclaredKey, Some(key), _) => self.undeclared_key(node, slot, key),
            (Code::UndeclaredEvent, Some(event), Some(slot)) => {
                self.use_suggestion(node, slot);
                self.offer(
                    "Declare the event",
                    declare_event(self.document, event, Transaction::new("Declare the event")),
                );
            }
            (Code::MissingTree, Some(path), Some(slot)) => {
                self.use_suggestion(node, slot);
                let tree: Tree = Tree { root: Some(Node::new("root", "Sequence").into()), ..Tree::default() };
                self.offer("Create the tree", Transaction::new("Create the tree").put(path.as_str(), tree));
            }
            (Code::Advice(MISSING_ASSET), Some(asset), _) => {
                if let Some(meant) = problem.suggestion.clone() {
                    let (param, asset): (Name, Name) = (param.clone(), asset.clone());
                    self.edit_node(&format!("Use '{meant}'"), &node.id, move |node| {
                        node.params.get_mut(&param).into_iter().for_each(|value| replace_text(value, &asset, &meant));
                    });
                }
            }
            (Code::TypeMismatch, Some(key), Some(slot)) => self.retype_key(key, slot.spec.value_type.clone()),
            (Code::TypeMismatch | Code::BadValue, None, Some(slot)) if !slot.is_argument => self.bad_value(node, slot),
            _ => {}
        }
        if self.fixes.is_empty() {
            let label: &str = if problem.code == Code::MissingParam { "Fill it in" } else { "Edit it" };
            self.at_node(label, Some(&node.id), FixStep::EditParam(param.clone()));
        }
    }

    fn use_suggestion(&mut self, node: &Node, slot: &NodeParam) {
        if let Some(meant) = &self.problem.suggestion {
            self.set(&format!("Use '{}'", display_name(meant)), node, slot, meant.as_str().into());
        }
    }

    fn unknown_param(&mut self, node: &Node, stray: NodeParam) {
        let meant: Option<NodeParam> =
            self.problem.suggestion.as_ref().map(|meant| NodeParam::undeclared(meant, stray.is_argument));
        if let Some((meant, value)) = meant.filter(|meant| meant.get(node).is_none()).zip(stray.get(node).cloned()) {
            let stray: NodeParam = stray.clone();
            self.edit_node(&format!("Rename to '{}'", meant.name), &node.id, move |node| {
                stray.set(node, &Json::Null);
                meant.set(node, &value);
            });
        }
        self.set(&format!("Remove '{}'", stray.name), node, &stray, Json::Null);
    }

    fn undeclared_key(&mut self, node: &Node, slot: Option<&NodeParam>, key: &Name) {
        if let Some(meant) = self.problem.suggestion.clone() {
            let (catalog, slip) = (self.document.sources().catalog.clone(), key.clone());
            self.edit_node(&format!("Use '{meant}'"), &node.id, move |node| {
                rename_keys(node, &catalog, &|key| (key == slip).then(|| meant.clone()));
            });
        }
        if let Some(slot) = slot.filter(|slot| slot.spec.role == Role::Expression && slot.spec.value_type.is_text())
            && let Some(words) = slot.get(node).and_then(Json::as_str).filter(|words| !words.contains('\''))
        {
            self.set("Put it in quotes", node, slot, format!("'{words}'").into());
        }
        let value_type: Type = match slot.map(|slot| (&slot.spec, slot.get(node))) {
            Some((spec, Some(Json::String(text)))) if spec.role == Role::Expression => {
                self.infer(text, key, &spec.value_type)
            }
            Some((spec, _)) => spec.value_type.clone(),
            None => Type::Any,
        };
        let key: Name = key.clone();
        self.edit_tree(&format!("Declare '{key}'"), move |tree| {
            tree.blackboard.entry(key.clone()).or_insert(KeyDecl::new(value_type.clone()));
        });
    }

    /// The first type for `key` with which an expression makes sense.
    fn infer(&self, text: &str, key: &Name, wanted: &Type) -> Type {
        let mut keys = std::collections::BTreeMap::new();
        for name in expression_keys(text).into_iter().map(|span| &text[span]) {
            keys.insert(Name::from(name), self.tree.blackboard.get(name).cloned().unwrap_or_default());
        }
        let asked_if_set: Option<Type> = (text.matches(key.as_str()).count()
            == text.matches(&format!("is_set({key})")).count())
        .then_some(Type::Entity);
        let usual = [Type::Float, Type::Int, Type::Bool, Type::String, Type::Vec2, Type::Vec3, Type::Entity];
        let mut makes_sense = |candidate: &Type| {
            keys.insert(key.clone(), KeyDecl::new(candidate.clone()));
            check_expression(text, &keys).is_ok_and(|found| wanted.accepts(&found))
        };
        asked_if_set.into_iter().chain(usual).find(|candidate| makes_sense(candidate)).unwrap_or_default()
    }

    fn retype_key(&mut self, key: &Name, value_type: Type) {
        self.edit_key(&format!("Make '{key}' {}", value_type.in_words()), key, move |key| {
            key.default = key.default.take().filter(|default| value_type.read(default).is_ok());
            key.value_type = value_type.clone();
        });
    }

    fn bad_value(&mut self, node: &Node, slot: &NodeParam) {
        let (Some(given), Role::Value) = (slot.get(node), slot.spec.role) else { return };
        let number: Option<f64> = given.as_f64().or_else(|| given.as_str()?.trim().replace(',', ".").parse().ok());
        let in_range: Option<f64> =
            number.map(|n| n.max(slot.spec.min.unwrap_or(n)).min(slot.spec.max.unwrap_or(f64::MAX)));
        let meant: Option<Json> = match &slot.spec.value_type {
            Type::Int => in_range.map(|number| Json::from(number.round())),
            Type::Float => in_range.map(Json::from),
            Type::Bool => given.as_str().and_then(|text| text.to_lowercase().parse::<bool>().ok()).map(Json::from),
            Type::String if given.is_number() || given.is_boolean() => Some(given.to_string().into()),
            Type::Enum(values) => {
                given.as_str().and_then(|text| closest_name(text, values.iter().map(Name::as_str))).map(Json::from)
            }
            _ => None,
        };
        if let Some(meant) = meant.filter(|meant| slot.spec.read(meant).is_ok() && slot.spec.read(given).is_err()) {
            self.set(&format!("Use {}", canonical_json(&meant)), node, slot, meant);
        }
        if !slot.spec.is_required() && !matches!(slot.spec.value_type, Type::List(_) | Type::Record(_)) {
            self.set("Reset it", node, slot, Json::Null);
        }
    }
}

fn replace_text(value: &mut Json, old: &str, new: &str) {
    match value {
        Json::String(text) if text == old => new.clone_into(text),
        Json::Array(items) => items.iter_mut().for_each(|item| replace_text(item, old, new)),
        Json::Object(fields) => fields.values_mut().for_each(|field| replace_text(field, old, new)),
        _ => {}
    }
}
