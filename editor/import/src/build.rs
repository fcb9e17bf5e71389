//! Builds the imported trees, each after those that it embeds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::json;
use treewright_model::{
    Catalog, EMBEDDED_TREE, Json, KeyDecl, Name, Node, ParamSpec, Role, Scope, Tree, Type, bound_key, key_binding,
};

use super::ir::{
    AddedKey, ImportedNode, ImportedProject, ImportedTree, KeyRole, ParamValue, Sharing, TypeRef, tree_order,
};
use super::keys::{Access, KeyUses};
use super::paths::{Paths, placeholder_id};
use super::script::{Expr, ExprContext, key_name};

/// Begins each line of a note that says how a node differs from the original.
pub const REMARK_PREFIX: &str = "Import: ";

pub struct Builder<'a> {
    /// Every type, with the imported ones.
    pub catalog: &'a Catalog,
    pub type_names: &'a BTreeMap<Name, Name>,
    pub paths: &'a Paths,
    pub existing: &'a BTreeMap<String, Arc<Tree>>,
    /// The trees to write, by path. Their nodes have no ids yet.
    pub built: BTreeMap<String, Tree>,
    /// The keys that each built tree writes, itself or through what it embeds.
    pub written: BTreeMap<String, BTreeSet<Name>>,
    /// Those of them whose values the original keeps from one run of the tree to the next, and may need.
    pub lasting: BTreeMap<String, BTreeSet<Name>>,
}

impl Builder<'_> {
    pub fn build_all(&mut self, imported: &ImportedProject) {
        let called: BTreeSet<&str> = imported.trees.iter().flat_map(ImportedTree::called_ids).collect();
        self.built.extend(self.paths.missing.clone());
        for path in self.paths.by_id.values().filter(|path| !self.paths.of_trees.contains(*path)) {
            let placeholders = self.existing.get(path).filter(|tree| placeholder_id(tree).is_some());
            self.built.extend(placeholders.map(|tree| (path.clone(), Tree::clone(tree))));
        }
        for number in tree_order(&imported.trees) {
            let (tree, path): (&ImportedTree, &String) = (&imported.trees[number], &self.paths.of_trees[number]);
            let replaced: Option<&Arc<Tree>> = self.existing.get(path).filter(|old| placeholder_id(old).is_some());
            let mut keys = KeyUses::default();
            let declared: Option<&BTreeMap<Name, KeyDecl>> = imported.declared_keys.get(&tree.id);
            for source in tree.root.descendants().filter(|_| declared.is_none()) {
                self.collect_keys(source, &mut keys);
            }
            // The placeholder's callers still pass these keys.
            for key in replaced.iter().flat_map(|old| old.blackboard.keys()) {
                keys.bind(key, &Type::Any, Access::Read);
            }
            let is_top = replaced.is_none() && !called.contains(tree.id.as_str());
            let is_main = tree.is_main && is_top;
            let globals: BTreeSet<Name> = if is_top { self.shared_by_earlier_trees(tree) } else { BTreeSet::new() };
            let mut blackboard: BTreeMap<Name, KeyDecl> = keys.declare(&tree.root, is_main, &globals);
            blackboard.extend(declared.cloned().unwrap_or_default());
            let added: &BTreeMap<Name, AddedKey> =
                imported.added_keys.get(&tree.id).unwrap_or(const { &BTreeMap::new() });
            describe_added_keys(added, &mut blackboard);
            for (name, _) in blackboard.iter().filter(|(_, key)| replaced.is_some() && key.scope == Scope::Shared) {
                keys.remarks.insert(format!("To share '{name}' with the top tree, import that tree's file again."));
            }
            let mut root: Node = self.node(&tree.root, &blackboard);
            add_remarks(&mut root, keys.remarks.iter());
            self.written.insert(path.clone(), blackboard.keys().filter(|key| keys.is_written(key)).cloned().collect());
            let lasts = |key: &&Name| {
                added.get(*key).is_none_or(|added| added.role == KeyRole::Memory)
                    && !imported.short_lived_keys.contains(&(tree.id.clone(), (*key).clone()))
            };
            self.lasting.insert(path.clone(), self.written[path].iter().filter(lasts).cloned().collect());
            let (description, root) = (tree.description.clone(), Some(Arc::new(root)));
            self.built.insert(path.clone(), Tree { description, blackboard, root, ..Tree::default() });
        }
    }

    /// The shared keys of the trees below `top` that were in the project before this import.
    fn shared_by_earlier_trees(&self, top: &ImportedTree) -> BTreeSet<Name> {
        let mut pending: Vec<String> = top.called_ids().filter_map(|id| self.paths.by_id.get(id).cloned()).collect();
        let (mut seen, mut shared) = (BTreeSet::new(), BTreeSet::new());
        while let Some(path) = pending.pop() {
            let built: Option<&Tree> = self.built.get(&path);
            let Some(tree) = built.or(self.existing.get(&path).map(Arc::as_ref)).filter(|_| seen.insert(path)) else {
                continue;
            };
            pending.extend(tree.all_embedded_paths());
            let keys = tree.blackboard.iter().filter(|(_, key)| built.is_none() && key.scope == Scope::Shared);
            shared.extend(keys.map(|(name, _)| name.clone()));
        }
        shared
    }

    /// The parameters of an embedded tree that it writes, and whose values the original would keep for its next run.
    fn lasting_keys(&self, path: &str, tree: &Tree) -> BTreeSet<Name> {
        let outputs = |node: &Arc<Node>| {
            let is_output =
                |param: &Name| self.catalog.nodes.get(&node.type_name)?.params.get(param).map(|spec| spec.output);
            let written = node.params.iter().filter(|(param, _)| is_output(param) == Some(true));
            written.filter_map(|(_, value)| bound_key(value).map(Name::from)).collect::<Vec<Name>>()
        };
        let mut keys: BTreeSet<Name> =
            self.lasting.get(path).cloned().unwrap_or_else(|| tree.nodes().flat_map(outputs).collect());
        keys.retain(|key| tree.blackboard.get(key).is_some_and(|key| key.scope == Scope::Parameter));
        keys
    }

    /// The tree with this id, or `None` if calling it would be a cycle.
    fn callee(&self, id: &str) -> Option<(&String, &Tree)> {
        let path: &String = self.paths.by_id.get(id)?;
        let kept = || self.existing.get(path).filter(|_| !self.paths.of_trees.contains(path)).map(Arc::as_ref);
        Some((path, self.built.get(path).or_else(kept)?))
    }

    /// The arguments of a subtree node, by the callee's key.
    fn arguments(&self, source: &ImportedNode, callee: &Tree) -> BTreeMap<Name, ParamValue> {
        let is_shared = |name: &Name| match source.type_ref {
            TypeRef::Subtree { sharing: Sharing::Public, .. } => !name.starts_with('_'),
            _ => matches!(source.type_ref, TypeRef::Subtree { sharing: Sharing::Everything, .. }),
        };
        let shared = callee.blackboard.iter().filter(|(name, key)| key.scope == Scope::Parameter && is_shared(name));
        let explicit = source.params.iter().map(|(name, given)| (key_name(name), given.clone()));
        shared.map(|(name, _)| (name.clone(), ParamValue::Key(name.clone()))).chain(explicit).collect()
    }

    fn type_name(&self, source: &ImportedNode) -> Name {
        match &source.type_ref {
            TypeRef::BuiltIn(name) => Name::new_static(name),
            TypeRef::Custom(name, _) => self.type_names.get(name).unwrap_or(name).clone(),
            TypeRef::Subtree { .. } => EMBEDDED_TREE.into(),
        }
    }

    fn spec(&self, source: &ImportedNode, param: &str) -> Option<&ParamSpec> {
        self.catalog.nodes.get(&self.type_name(source))?.params.get(param)
    }

    fn collect_keys(&self, source: &ImportedNode, keys: &mut KeyUses) {
        let TypeRef::Subtree { id, .. } = &source.type_ref else {
            let params = source.params.iter().filter_map(|(param, given)| Some((given, self.spec(source, param)?)));
            for (given, spec) in params {
                keys.record_param(source, given, spec);
            }
            return;
        };
        let Some((path, callee)) = self.callee(id) else { return };
        for (name, given) in self.arguments(source, callee) {
            if let ParamValue::Key(key) = given {
                let is_written = self.written.get(path).is_some_and(|written| written.contains(&name));
                let access = if is_written { Access::Write } else { Access::Read };
                keys.bind(&key, callee.blackboard.get(&name).map_or(&Type::Any, |inner| &inner.value_type), access);
            }
        }
    }

    fn node(&mut self, source: &ImportedNode, keys: &BTreeMap<Name, KeyDecl>) -> Node {
        let mut node: Node = self.childless_node(source, keys);
        for child in &source.children {
            node.children.push(Arc::new(self.node(child, keys)));
        }
        node
    }

    fn childless_node(&mut self, source: &ImportedNode, keys: &BTreeMap<Name, KeyDecl>) -> Node {
        let notes: Vec<&str> = source.notes.iter().map(String::as_str).filter(|note| !note.is_empty()).collect();
        let mut node = Node::new("", self.type_name(source));
        (node.name, node.note, node.disabled) = (source.name.clone(), notes.join("\n"), source.disabled);
        (node.show_note, node.weight) = (source.show_note, source.weight.map(Json::from));
        node.as_child = source.as_child.iter().cloned().collect();
        node.allow = source.allow.clone();
        add_remarks(&mut node, source.remarks.iter());
        if let TypeRef::Subtree { id, .. } = &source.type_ref {
            let remarks: Vec<String> = self.embed(source, id, keys, &mut node);
            add_remarks(&mut node, remarks.iter());
        } else {
            node.params = source
                .params
                .iter()
                .map(|(name, given)| (name.clone(), self.value(source, name, given, keys)))
                .collect();
        }
        node
    }

    fn value(&self, source: &ImportedNode, param: &str, given: &ParamValue, keys: &BTreeMap<Name, KeyDecl>) -> Json {
        let target: Option<&KeyDecl> = match source.param("key") {
            Some(ParamValue::Key(key)) if source.is_built_in(&["Set"]) => keys.get(&key_name(key)),
            _ => None,
        };
        let wanted: Option<&Type> =
            target.map(|key| &key.value_type).or(self.spec(source, param).map(|spec| &spec.value_type));
        match (given, given.as_literal(wanted.unwrap_or(&Type::Any))) {
            (ParamValue::Key(key), _) => key_binding(&key_name(key)),
            (ParamValue::Verbatim(value), _) => value.clone(),
            (ParamValue::Condition(condition), _) => condition.text(keys, ExprContext::Condition).into(),
            (ParamValue::Value(value), _) if self.spec(source, param).is_some_and(|spec| spec.role == Role::Value) => {
                json!({ "$expr": value.text(keys, ExprContext::Value) })
            }
            (ParamValue::Value(value), _) => value.text(keys, ExprContext::Value).into(),
            (_, Some(text @ Json::String(_))) if target.is_some() => {
                Expr::Constant(text).text(keys, ExprContext::Value).into()
            }
            (_, literal) => literal.unwrap_or_default(),
        }
    }

    /// Gives an `EmbeddedTree` its parameters, and returns the remarks on it.
    fn embed(
        &mut self,
        source: &ImportedNode,
        id: &str,
        keys: &BTreeMap<Name, KeyDecl>,
        node: &mut Node,
    ) -> Vec<String> {
        node.params.insert("tree", self.paths.by_id.get(id).cloned().unwrap_or_default());
        let Some((path, callee)) = self.callee(id) else {
            node.disabled = true;
            return vec!["This would make a tree contain itself, so it is disabled, and is given no keys.".to_owned()];
        };
        let (path, mut arguments): (String, BTreeMap<Name, ParamValue>) =
            (path.clone(), self.arguments(source, callee));
        // An earlier call may have given the tree a key that it never uses, and that this one lacks.
        arguments.retain(|_, given| !matches!(given, ParamValue::Key(key) if !keys.contains_key(&key_name(key))));
        let mut remarks = Vec::new();
        if placeholder_id(callee).is_some() {
            let shares_keys = !matches!(source.type_ref, TypeRef::Subtree { sharing: Sharing::Nothing, .. });
            let advice: &str =
                if shares_keys { " To share keys with it, import it and then this file again." } else { "" };
            remarks.push(format!("The tree '{id}' was not supplied; {path} is a placeholder that fails.{advice}"));
        }
        let mut own: BTreeSet<Name> = self.lasting_keys(&path, callee);
        own.retain(|key| !matches!(arguments.get(key), Some(ParamValue::Key(_))));
        if let own @ [_, ..] = own.iter().map(Name::as_str).collect::<Vec<&str>>().as_slice() {
            remarks.push(format!("The tree's own keys ({}) now start afresh each time that it runs.", own.join(", ")));
        }
        let mut given: serde_json::Map<String, Json> = serde_json::Map::new();
        for (name, argument) in arguments {
            match self.pass(&path, &name, &argument) {
                Some(value) => _ = given.insert(name.into(), value),
                None => remarks.push(format!("{path} cannot take {} for '{name}'.", described(&argument))),
            }
        }
        if !given.is_empty() {
            node.params.insert("keys", given);
        }
        remarks
    }

    /// The value for one key of the tree at `path`, whose key is added or widened to fit if this import builds it.
    fn pass(&mut self, path: &str, name: &Name, argument: &ParamValue) -> Option<Json> {
        let value = |key: &KeyDecl| match argument {
            _ if key.scope != Scope::Parameter => None,
            ParamValue::Key(outer) => Some(key_binding(&key_name(outer))),
            literal => literal.as_literal(&key.value_type),
        };
        let Some(callee) = self.built.get_mut(path) else {
            return value(self.existing.get(path)?.blackboard.get(name)?);
        };
        let parameter = || KeyDecl { scope: Scope::Parameter, ..KeyDecl::default() };
        let key: &mut KeyDecl = callee.blackboard.entry(name.clone()).or_insert_with(parameter);
        if value(key).is_none() {
            key.value_type = Type::Any;
        }
        value(key)
    }
}

fn describe_added_keys(added: &BTreeMap<Name, AddedKey>, blackboard: &mut BTreeMap<Name, KeyDecl>) {
    for (name, added) in added {
        let Some(key) = blackboard.get_mut(name) else { continue };
        if added.default.as_ref().is_some_and(|default| default.as_literal(&key.value_type).is_none()) {
            key.value_type = Type::Any;
        }
        key.default = added.default.as_ref().and_then(|default| default.as_literal(&key.value_type));
        (key.help, key.external) = (added.help.clone(), false);
        if added.role == KeyRole::Scratch {
            key.scope = Scope::Local;
        }
    }
}

fn described(argument: &ParamValue) -> String {
    match argument {
        ParamValue::Key(key) => format!("the key '{key}'"),
        literal => literal.as_literal(&Type::Any).unwrap_or_default().to_string(),
    }
}

fn add_remarks<'a>(node: &mut Node, remarks: impl Iterator<Item = &'a String>) {
    for remark in remarks {
        let separator: &str = if node.note.is_empty() { "" } else { "\n" };
        node.note += &format!("{separator}{REMARK_PREFIX}{}", remark.replace('\n', " "));
    }
}
