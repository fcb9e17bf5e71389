//! Builds the draft's trees, each after those that it embeds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use treewright_model::{Catalog, EMBEDDED_TREE, Json, KeyDecl, Name, Node, ParamSpec, Scope, Tree, Type, key_binding};

use super::draft::{Draft, DraftTree, Given, Sharing, Step, What};
use super::keys::Keys;
use super::paths::{Paths, stands_in_for};
use super::script::{Expr, key_name};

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
}

fn called_ids(tree: &DraftTree) -> impl Iterator<Item = &str> {
    tree.root.all().filter_map(|step| if let What::Subtree { id, .. } = &step.what { Some(id.as_str()) } else { None })
}

/// The draft's trees by number, the embedded ones first.
fn inner_first(draft: &Draft) -> Vec<usize> {
    let numbers: BTreeMap<&str, usize> =
        draft.trees.iter().enumerate().rev().map(|(at, tree)| (&*tree.id, at)).collect();
    let mut is_seen: Vec<bool> = vec![false; draft.trees.len()];
    let mut order: Vec<usize> = Vec::new();
    let mut pending: Vec<(usize, bool)> = (0..draft.trees.len()).rev().map(|number| (number, false)).collect();
    while let Some((number, is_ready)) = pending.pop() {
        if is_ready {
            order.push(number);
        } else if !std::mem::replace(&mut is_seen[number], true) {
            pending.push((number, true));
            pending.extend(called_ids(&draft.trees[number]).filter_map(|id| Some((*numbers.get(id)?, false))));
        }
    }
    order
}

/// The keys that any tree reaches for on the topmost blackboard.
fn global_keys(draft: &Draft) -> BTreeSet<Name> {
    let mut keys: Vec<&Name> = Vec::new();
    for (_, given) in draft.trees.iter().flat_map(|tree| tree.root.all()).flat_map(|step| &step.params) {
        match given {
            Given::Key(key) => keys.push(key),
            Given::Condition(expression) | Given::Value(expression) => keys.extend(expression.keys()),
            Given::Literal(_) | Given::Text(_) => {}
        }
    }
    keys.into_iter().filter(|key| key.starts_with('@')).map(|key| key_name(key)).collect()
}

impl Builder<'_> {
    pub fn build_all(&mut self, draft: &Draft) {
        let called: BTreeSet<&str> = draft.trees.iter().flat_map(called_ids).collect();
        let globals: BTreeSet<Name> = global_keys(draft);
        self.built.extend(self.paths.missing.clone());
        for path in self.paths.by_id.values().filter(|path| !self.paths.of_trees.contains(*path)) {
            let waiting = self.existing.get(path).filter(|tree| stands_in_for(tree).is_some());
            self.built.extend(waiting.map(|tree| (path.clone(), Tree::clone(tree))));
        }
        for number in inner_first(draft) {
            let (tree, path): (&DraftTree, &String) = (&draft.trees[number], &self.paths.of_trees[number]);
            let replaced: Option<&Arc<Tree>> = self.existing.get(path).filter(|old| stands_in_for(old).is_some());
            let mut keys: Keys = Keys::default();
            tree.root.all().for_each(|step| self.collect_keys(step, &mut keys));
            // Those who called the placeholder still give these.
            replaced.iter().flat_map(|old| old.blackboard.keys()).for_each(|key| keys.bind(key, &Type::Any, false));
            let is_main: bool = tree.is_main && replaced.is_none() && !called.contains(tree.id.as_str());
            let blackboard: BTreeMap<Name, KeyDecl> = keys.declare(&tree.root, is_main, &globals);
            let mut root: Node = self.node(&tree.root, &blackboard);
            add_remarks(&mut root, keys.remarks.iter());
            self.written.insert(path.clone(), blackboard.keys().filter(|key| keys.is_written(key)).cloned().collect());
            let (description, root) = (tree.description.clone(), Some(Arc::new(root)));
            self.built.insert(path.clone(), Tree { description, blackboard, root, ..Tree::default() });
        }
    }

    /// The tree that a step calls, unless that tree is still waiting for this one.
    fn callee(&self, id: &str) -> Option<(&String, &Tree)> {
        let path: &String = self.paths.by_id.get(id)?;
        let kept = || self.existing.get(path).filter(|_| !self.paths.of_trees.contains(path)).map(Arc::as_ref);
        Some((path, self.built.get(path).or_else(kept)?))
    }

    /// What a step gives to the tree that it calls, by that tree's key.
    fn arguments(&self, step: &Step, callee: &Tree) -> BTreeMap<Name, Given> {
        let is_shared = |name: &Name| match step.what {
            What::Subtree { sharing: Sharing::Public, .. } => !name.starts_with('_'),
            _ => matches!(step.what, What::Subtree { sharing: Sharing::Everything, .. }),
        };
        let shared = callee.blackboard.iter().filter(|(name, key)| key.scope == Scope::Parameter && is_shared(name));
        let explicit = step.params.iter().map(|(name, given)| (key_name(name), given.clone()));
        shared.map(|(name, _)| (name.clone(), Given::Key(name.clone()))).chain(explicit).collect()
    }

    fn type_name(&self, step: &Step) -> Name {
        match &step.what {
            What::BuiltIn(name) => Name::new_static(name),
            What::Foreign(name, _) => self.type_names.get(name).unwrap_or(name).clone(),
            What::Subtree { .. } => EMBEDDED_TREE.into(),
        }
    }

    fn spec(&self, step: &Step, param: &str) -> Option<&ParamSpec> {
        self.catalog.nodes.get(&self.type_name(step))?.params.get(param)
    }

    fn collect_keys(&self, step: &Step, keys: &mut Keys) {
        let What::Subtree { id, .. } = &step.what else {
            let params = step.params.iter().filter_map(|(param, given)| Some((given, self.spec(step, param)?)));
            return params.for_each(|(given, spec)| keys.give(step, given, spec));
        };
        let Some((path, callee)) = self.callee(id) else { return };
        for (name, given) in self.arguments(step, callee) {
            if let Given::Key(key) = given {
                let is_written: bool = self.written.get(path).is_some_and(|written| written.contains(&name));
                keys.bind(&key, callee.blackboard.get(&name).map_or(&Type::Any, |inner| &inner.value_type), is_written);
            }
        }
    }

    fn node(&mut self, step: &Step, keys: &BTreeMap<Name, KeyDecl>) -> Node {
        let mut node: Node = self.childless_node(step, keys);
        for child in &step.children {
            node.children.push(Arc::new(self.node(child, keys)));
        }
        node
    }

    fn childless_node(&mut self, step: &Step, keys: &BTreeMap<Name, KeyDecl>) -> Node {
        let notes: Vec<&str> = step.notes.iter().map(String::as_str).filter(|note| !note.is_empty()).collect();
        let mut node: Node = Node::new("", self.type_name(step));
        (node.name, node.note, node.disabled) = (step.name.clone(), notes.join("\n"), step.disabled);
        add_remarks(&mut node, step.remarks.iter());
        if let What::Subtree { id, .. } = &step.what {
            let remarks: Vec<String> = self.embed(step, id, keys, &mut node);
            add_remarks(&mut node, remarks.iter());
        } else {
            node.params =
                step.params.iter().map(|(name, given)| (name.clone(), self.value(step, name, given, keys))).collect();
        }
        node
    }

    fn value(&self, step: &Step, param: &str, given: &Given, keys: &BTreeMap<Name, KeyDecl>) -> Json {
        let target: Option<&KeyDecl> = match step.param("key") {
            Some(Given::Key(key)) if step.is_built_in(&["Set"]) => keys.get(&key_name(key)),
            _ => None,
        };
        let wanted: Option<&Type> =
            target.map(|key| &key.value_type).or(self.spec(step, param).map(|spec| &spec.value_type));
        match (given, given.as_literal(wanted.unwrap_or(&Type::Any))) {
            (Given::Key(key), _) => key_binding(&key_name(key)),
            (Given::Condition(condition), _) => condition.text(keys, true).into(),
            (Given::Value(value), _) => value.text(keys, false).into(),
            (_, Some(text @ Json::String(_))) if target.is_some() => Expr::Constant(text).text(keys, false).into(),
            (_, literal) => literal.unwrap_or_default(),
        }
    }

    /// Gives an `EmbeddedTree` its parameters, and returns the remarks on it.
    fn embed(&mut self, step: &Step, id: &str, keys: &BTreeMap<Name, KeyDecl>, node: &mut Node) -> Vec<String> {
        node.params.insert("tree", self.paths.by_id.get(id).cloned().unwrap_or_default());
        let Some((path, callee)) = self.callee(id) else {
            node.disabled = true;
            return vec!["This would make a tree contain itself, so it is disabled, and is given no keys.".to_owned()];
        };
        let (path, mut arguments): (String, BTreeMap<Name, Given>) = (path.clone(), self.arguments(step, callee));
        // An earlier call may have given the tree a key that it never uses, and that this one lacks.
        arguments.retain(|_, given| !matches!(given, Given::Key(key) if !keys.contains_key(&key_name(key))));
        let mut remarks: Vec<String> = Vec::new();
        if stands_in_for(callee).is_some() {
            let shares_keys: bool = !matches!(step.what, What::Subtree { sharing: Sharing::Nothing, .. });
            let advice: &str =
                if shares_keys { " To share keys with it, import it and then this file again." } else { "" };
            remarks.push(format!("The tree '{id}' was not supplied; {path} is a placeholder that fails.{advice}"));
        }
        let own = self.written.get(&path).into_iter().flatten().filter(|key| {
            let is_helper: bool = key.starts_with('_') && key.ends_with("_in_seconds");
            !is_helper && !arguments.contains_key(*key) && callee.blackboard[*key].scope != Scope::Shared
        });
        if let own @ [_, ..] = own.map(Name::as_str).collect::<Vec<&str>>().as_slice() {
            remarks.push(format!("The tree's own keys ({}) now start unset each time that it runs.", own.join(", ")));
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

    /// The value for one key of the tree at `path`, which is made to take it if it is ours to change.
    fn pass(&mut self, path: &str, name: &Name, argument: &Given) -> Option<Json> {
        let value = |key: &KeyDecl| match argument {
            _ if key.scope != Scope::Parameter => None,
            Given::Key(outer) => Some(key_binding(&key_name(outer))),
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

fn described(argument: &Given) -> String {
    match argument {
        Given::Key(key) => format!("the key '{key}'"),
        literal => literal.as_literal(&Type::Any).unwrap_or_default().to_string(),
    }
}

fn add_remarks<'a>(node: &mut Node, remarks: impl Iterator<Item = &'a String>) {
    for remark in remarks {
        let separator: &str = if node.note.is_empty() { "" } else { "\n" };
        node.note += &format!("{separator}{REMARK_PREFIX}{}", remark.replace('\n', " "));
    }
}
