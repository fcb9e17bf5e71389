//! Quick fixes for the checker's problems with a node's parameters.

use std::collections::BTreeMap;

use treewright_model::expr::{check_expression, expression_keys, quoted};
use treewright_model::format::canonical_json;
use treewright_model::{
    BuiltIn, Code, Diagnostic, Json, KeyDecl, Name, Node, ParamSpec, Role, Tree, Type, WrittenType, closest_name,
    formula_text, is_same_path, named_key,
};

use super::fixer::Fixer;
use crate::document::{Transaction, display_name};
use crate::keys::{rename_keys, values_of};
use crate::refactor::NodeParam;
use crate::vocabulary::declare_event;

impl Fixer<'_> {
    pub(super) fn fix_param(&mut self, node: &Node, param: &Name) {
        let problem: &Diagnostic = self.problem;
        let slots: Vec<NodeParam> = NodeParam::all(self.document.sources(), self.tree, node);
        let names_subject =
            |slot: &NodeParam| slot.get(node).and_then(|value| slot.key_in(value)) == problem.subject.as_deref();
        let slot: Option<&NodeParam> =
            slots.iter().find(|slot| slot.param() == param && (!slot.is_argument || names_subject(slot)));
        match (problem.code, &problem.subject, slot) {
            (Code::UnknownParam, Some(name), _) => self.unknown_param(node, NodeParam::undeclared(name, name != param)),
            (Code::UndeclaredKey, Some(key), _) if problem.place.setting().is_some() => self.key_of_setting(node, key),
            (Code::UndeclaredKey, Some(key), _) => self.undeclared_key(node, slot, key),
            (Code::UndeclaredEvent, Some(event), Some(slot)) => {
                self.use_suggestion(node, slot);
                self.offer(
                    "Declare the event",
                    declare_event(self.document, event, Transaction::new("Declare the event")),
                );
            }
            (Code::MissingTree, Some(path), Some(slot)) => {
                match node.choosing_key() {
                    Some(key) => self.relist(key, path),
                    None => self.use_suggestion(node, slot),
                }
                let tree = Tree { root: Some(Node::new("root", BuiltIn::Sequence).into()), ..Tree::default() };
                self.offer("Create the tree", Transaction::new("Create the tree").put(path.as_str(), tree));
            }
            (Code::TypeMismatch, Some(key), Some(slot)) => {
                self.widen_parameter(node, slot, key);
                self.retype_key(key, slot.spec.clone());
            }
            (Code::TypeMismatch | Code::BadValue, None, Some(slot)) if !slot.is_argument => self.bad_value(node, slot),
            _ => {}
        }
    }

    /// Offers to correct, or else to drop, the `missing` one of the trees that `key` lists.
    fn relist(&mut self, key: &str, missing: &Name) {
        let Some(WrittenType::Plain(Type::Tree(listed))) = self.tree.blackboard.get(key).map(|key| key.written_type())
        else {
            return;
        };
        let (meant, missing) = (self.problem.suggestion.clone(), missing.clone());
        let corrected = |path: &Name| if is_same_path(path, &missing) { meant.clone() } else { Some(path.clone()) };
        let value_type = Type::Tree(listed.iter().filter_map(corrected).collect());
        let label =
            meant.as_ref().map_or("Take it off the list".to_owned(), |meant| format!("Use '{}'", display_name(meant)));
        self.edit_key(&label, &key.into(), move |key| {
            key.value_type = value_type.clone();
            if key.default.as_ref().and_then(Json::as_str).is_some_and(|path| is_same_path(path, &missing)) {
                key.default = meant.as_deref().map(Json::from);
            }
        });
    }

    fn use_suggestion(&mut self, node: &Node, slot: &NodeParam) {
        if let Some(meant) = &self.problem.suggestion {
            self.set(&format!("Use '{}'", display_name(meant)), node, slot, meant.as_str().into());
        }
    }

    fn unknown_param(&mut self, node: &Node, unknown: NodeParam) {
        let meant: Option<NodeParam> =
            self.problem.suggestion.as_ref().map(|meant| NodeParam::undeclared(meant, unknown.is_argument));
        if let Some((meant, value)) = meant.filter(|meant| meant.get(node).is_none()).zip(unknown.get(node).cloned()) {
            let unknown = unknown.clone();
            self.edit_node(&format!("Rename to '{}'", meant.name), &node.id, move |node| {
                unknown.set(node, &Json::Null);
                meant.set(node, &value);
            });
        }
        self.set(&format!("Remove '{}'", unknown.name), node, &unknown, Json::Null);
    }

    pub(super) fn use_suggested_key(&mut self, node: &Node, key: &Name) {
        if let Some(meant) = self.problem.suggestion.clone() {
            let (catalog, misspelt) = (self.document.sources().catalog.clone(), key.clone());
            let declared = self.tree.blackboard.clone();
            self.edit_node(&format!("Use '{meant}'"), &node.id, move |node| {
                rename_keys(node, &declared, &catalog, &|key| (key == misspelt).then(|| meant.clone()));
            });
        }
    }

    fn undeclared_key(&mut self, node: &Node, slot: Option<&NodeParam>, key: &Name) {
        self.use_suggested_key(node, key);
        if let Some(slot) = slot.filter(|slot| slot.spec.role == Role::Expression && slot.spec.value_type.is_text())
            && let Some(words) = slot.get(node).and_then(Json::as_str).filter(|words| !words.contains('\''))
        {
            self.set("Put it in quotes", node, slot, quoted(words).into());
        }
        let declared = match slot.map(|slot| (&slot.spec, slot.get(node))) {
            _ if let Some(value_type) = self.type_of_counter(node, key) => KeyDecl::new(value_type),
            Some((spec, Some(given))) if let Some(text) = formula_text(given) => {
                KeyDecl::new(self.infer(text, key, &spec.value_type))
            }
            Some((spec, Some(Json::String(text)))) if spec.role == Role::Expression => {
                KeyDecl::new(self.infer(text, key, &spec.value_type))
            }
            Some((spec, _)) => {
                let default = spec.default.clone().or(spec.min.filter(|min| *min > 0.0).map(Json::from));
                let default = default.filter(|value| !spec.output && spec.read(value).is_ok());
                KeyDecl { named: spec.named.clone(), default, ..KeyDecl::new(spec.value_type.clone()) }
            }
            None => KeyDecl::default(),
        };
        self.declare_key(key, declared);
    }

    /// The type of a key that a `Set` works out from its own value, as in `kills + 1`.
    fn type_of_counter(&self, node: &Node, key: &Name) -> Option<Type> {
        let value = node.param("value").filter(|_| self.is(node, BuiltIn::Set))?;
        let text = formula_text(value).or(value.as_str())?;
        let reads_it = expression_keys(text).into_iter().any(|span| text[span] == **key);
        if !reads_it || named_key(node.param("key")?) != Some(key) {
            return None;
        }
        let mut keys = self.tree.blackboard.clone();
        [Type::Int, Type::Float, Type::Bool, Type::list_of(Type::Any), Type::String].into_iter().find(|candidate| {
            keys.insert(key.clone(), KeyDecl::new(candidate.clone()));
            check_expression(text, &keys).is_ok_and(|found| found.word() == candidate.word())
        })
    }

    /// What a number, a flag, a text or a list starts as, so that it can be read. None if the tree asks whether it is set.
    pub(super) fn start_value(&self, key: &str, value_type: &Type) -> Option<Json> {
        let start: Json = match value_type {
            Type::Int | Type::Float => 0.into(),
            Type::Bool => false.into(),
            Type::String => "".into(),
            Type::List(_) => Json::Array(Vec::new()),
            _ => return None,
        };
        let question = format!("is_set({key})");
        let mut values = self.tree.nodes().flat_map(|node| values_of(node));
        (!values.any(|value| mentions(value, &question))).then_some(start)
    }

    pub(super) fn give_default(&mut self, key: &Name) {
        if let Some(start) = self.tree.blackboard.get(key).and_then(|own| self.start_value(key, &own.value_type)) {
            self.edit_key(&format!("Start it as {start}"), key, move |key| key.default = Some(start.clone()));
        }
    }

    pub(super) fn declare_key(&mut self, key: &Name, mut declared: KeyDecl) {
        declared.default = declared.default.or_else(|| self.start_value(key, &declared.value_type));
        let key = key.clone();
        self.edit_tree(&format!("Declare '{key}'"), move |tree| {
            tree.blackboard.entry(key.clone()).or_insert(declared.clone());
        });
    }

    /// The first type for `key` with which an expression makes sense.
    pub(super) fn infer(&self, text: &str, key: &Name, wanted: &Type) -> Type {
        let mut keys = BTreeMap::new();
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

    /// A key has gained choices or trees that the parameter which it is passed to lacks.
    fn widen_parameter(&mut self, embedding: &Node, slot: &NodeParam, key: &Name) {
        let Some(given) = self.tree.blackboard.get(key).filter(|_| slot.is_argument) else { return };
        let has_more = match (&given.value_type, &slot.spec.value_type) {
            (Type::Enum(more), Type::Enum(fewer)) | (Type::Tree(more), Type::Tree(fewer)) => {
                fewer.iter().all(|value| more.contains(value))
            }
            _ => false,
        };
        if !has_more || slot.spec.named.is_some() {
            return;
        }
        let label = format!("Give the parameter the choices of '{key}'");
        let in_file = |transaction: Transaction, path: &String| {
            let (name, given) = (slot.name.clone(), given.clone());
            transaction.edit_tree(path, move |tree| {
                if let Some(parameter) = tree.blackboard.get_mut(&name) {
                    (parameter.value_type, parameter.named) = (given.value_type.clone(), given.named.clone());
                }
            })
        };
        let paths = self.tree.embedded_paths(embedding);
        let existing = paths.iter().filter(|path| self.document.tree(path).is_some());
        self.offer(&label, existing.fold(Transaction::new(&label), in_file));
    }

    fn retype_key(&mut self, key: &Name, ParamSpec { value_type, named, .. }: ParamSpec) {
        self.edit_key(&format!("Make '{key}' {}", value_type.in_words()), key, move |key| {
            key.default = key.default.take().filter(|default| value_type.read(default).is_ok());
            (key.value_type, key.named) = (value_type.clone(), named.clone());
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

fn mentions(value: &Json, words: &str) -> bool {
    match value {
        Json::String(text) => text.contains(words),
        Json::Array(items) => items.iter().any(|item| mentions(item, words)),
        Json::Object(fields) => fields.values().any(|field| mentions(field, words)),
        _ => false,
    }
}
