//! A key, or a parameter of an embedded tree, that is read while it can have no value.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use treewright_model::expr::expression_keys;
use treewright_model::{
    BuiltIn, Catalog, Json, Name, Node, Place, Role, Scope, Tree, bound_key, formula_text, key_binding,
};

use crate::keys::{Access, Site, arguments, set_argument, visit_keys_at};
use crate::lint::branch::Branch;
use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::{FixStep, Fixer};

pub const LINT: Lint = Lint {
    name: "read-before-set",
    explanation: "A node needs a key before anything can have set it, or an embedded tree needs a parameter that it \
                  is not given. The node fails when it runs. Give the key a default, set it earlier, or ask `is_set`.",
    check: Check::Tree(check),
    fixes,
};

/// The first node that fails for want of each key.
type Needs<'a> = BTreeMap<&'a str, &'a Node>;

/// What comes after a node, in positions that count parents before children.
#[derive(Clone, Copy, Default)]
struct Context {
    /// The nodes up to here run only if it has not failed.
    blocked: usize,
    /// The nodes up to here can have run before it, in an earlier round or tick.
    revisited: usize,
    /// The nodes up to here run beside it, and so come before it once time has passed.
    beside: usize,
}

/// What is known of a key that starts unset.
enum State<'a> {
    Unused,
    /// The node fails, unless a write at one of these positions comes first.
    Needed(&'a Node, Range<usize>),
    /// It may have a value when it is read, or the tree asks whether it has.
    Fine,
}

struct Analysis<'a> {
    catalog: &'a Catalog,
    /// The parameters that each embedded tree needs.
    embedded: FxHashMap<&'a str, Needs<'a>>,
}

fn check(report: &mut Report) {
    let file = report.file;
    let Some(root) = file.root else { return };
    let mut analysis = Analysis { catalog: &file.sources.catalog, embedded: FxHashMap::default() };
    for (key, node) in analysis.needs(file.tree, root, Scope::Local) {
        // A key that nothing writes has a warning of its own.
        if file.key_usage.get(key) == Some(&true) {
            let message =
                format!("'{}' fails, because it reads '{key}' before anything can have set it", report.caption(node));
            report.warn_about(node, Place::Node(node.id.clone()), Some(key.into()), message);
        }
    }
    for embedding in file.all(BuiltIn::EmbeddedTree) {
        let (node, Some(inner)) = (embedding.node, &embedding.embedded) else { continue };
        for (key, reader) in analysis.parameters(embedding).into_iter().flatten() {
            if argument(node, key).is_none() {
                let (path, reader) = (inner.path, report.caption(reader));
                let message = format!("'{path}' is given nothing for its parameter '{key}', so '{reader}' there fails");
                report.warn_about(node, Place::Node(node.id.clone()), Some((*key).into()), message);
            }
        }
    }
}

fn argument<'a>(embedding: &'a Node, parameter: &str) -> Option<&'a Json> {
    arguments(embedding)?.get(parameter).filter(|given| !given.is_null())
}

impl<'a> Analysis<'a> {
    /// The keys of one scope that a tree reads before it can have written them.
    fn needs(&mut self, tree: &'a Tree, root: &'a Branch<'a>, scope: Scope) -> Needs<'a> {
        let unset =
            tree.blackboard.iter().filter(|(_, key)| key.scope == scope && key.default.is_none() && !key.external);
        let mut keys: FxHashMap<&str, State> = unset.map(|(name, _)| (name.as_str(), State::Unused)).collect();
        if !keys.is_empty() {
            self.branch(tree, root, 0, Context { blocked: root.size, ..Context::default() }, &mut keys);
        }
        keys.into_iter()
            .filter_map(|(key, state)| if let State::Needed(node, _) = state { Some((key, node)) } else { None })
            .collect()
    }

    fn parameters(&mut self, embedding: &'a Branch<'a>) -> Option<&Needs<'a>> {
        let inner = embedding.embedded.as_ref()?;
        if !self.embedded.contains_key(inner.path) {
            let needs = self.needs(inner.tree, &inner.root, Scope::Parameter);
            self.embedded.insert(inner.path, needs);
        }
        self.embedded.get(inner.path)
    }

    fn branch(
        &mut self,
        tree: &'a Tree,
        branch: &'a Branch<'a>,
        at: usize,
        mut context: Context,
        keys: &mut FxHashMap<&'a str, State<'a>>,
    ) {
        use BuiltIn::*;
        self.own_keys(tree, branch, at, context, keys);
        let (end, own) = (at + branch.size, branch.built_in);
        match own {
            Some(Sequence | Selector | IfThenElse | Switch | Finally) => {}
            Some(Parallel) => context.beside = context.beside.max(end),
            Some(Delay) => context.revisited = context.revisited.max(context.beside),
            Some(
                Guard | Timeout | Cooldown | Limit | Chance | Once | Resume | Inverter | AlwaysSucceed | AlwaysFail,
            ) => {}
            _ => context.revisited = context.revisited.max(context.beside).max(end),
        }
        let fails_with_child = matches!(
            own,
            Some(
                Sequence
                    | ReactiveSequence
                    | Guard
                    | Timeout
                    | Delay
                    | Cooldown
                    | Limit
                    | Chance
                    | Once
                    | Resume
                    | Repeat
            )
        );
        let mut position = at + 1;
        for child in &branch.children {
            let blocked = if fails_with_child { context.blocked } else { position + child.size };
            self.branch(tree, child, position, Context { blocked, ..context }, keys);
            position += child.size;
            if child.behaviour.may.run && own != Some(Parallel) {
                context.revisited = context.revisited.max(context.beside);
            }
        }
    }

    fn own_keys(
        &mut self,
        tree: &'a Tree,
        branch: &'a Branch<'a>,
        at: usize,
        context: Context,
        keys: &mut FxHashMap<&'a str, State<'a>>,
    ) {
        let (node, catalog) = (branch.node, self.catalog);
        let (mut needed, mut asked, mut written) = (Vec::new(), Vec::new(), Vec::new());
        visit_keys_at(node, &tree.blackboard, catalog, |site, key, access| match (access, site) {
            _ if !keys.contains_key(key) => {}
            (Access::Reads, Site::Param(param)) if is_needed(node, param, key, catalog) => needed.push(key),
            (Access::Reads, Site::Param(param))
                if node.param(param).is_some_and(|given| bound_key(given).is_some()) => {}
            (Access::Reads, _) => asked.push(key),
            (Access::Writes | Access::Passes, _) => written.push(key),
        });
        for embedding in if node.choosing_key().is_some() { &branch.children } else { std::slice::from_ref(branch) } {
            let passed = self.parameters(embedding).into_iter().flat_map(BTreeMap::keys);
            needed.extend(passed.filter_map(|parameter| bound_key(argument(node, parameter)?)));
        }
        for key in asked {
            if let Some(state @ State::Unused) = keys.get_mut(key) {
                *state = State::Fine;
            }
        }
        for key in needed {
            if let Some(state @ State::Unused) = keys.get_mut(key) {
                *state = State::Needed(node, context.blocked..context.revisited);
            }
        }
        for key in written {
            if let Some(state) = keys.get_mut(key)
                && !matches!(state, State::Needed(_, rescuing) if !rescuing.contains(&at))
            {
                *state = State::Fine;
            }
        }
    }
}

/// Whether the node is sure to fail if `key`, which its parameter names, is unset.
fn is_needed(node: &Node, param: &str, key: &str, catalog: &Catalog) -> bool {
    let spec = catalog.nodes.get(&node.type_name).and_then(|known| known.params.get(param));
    let Some((spec, given)) = spec.zip(node.param(param)) else { return false };
    if spec.role == Role::Transitions || spec.role == Role::Expression && spec.optional {
        return false;
    }
    if bound_key(given).is_some() {
        return spec.is_required();
    }
    let Some(text) = formula_text(given).or(given.as_str()) else { return true };
    // What follows a choice may not be worked out.
    let first = expression_keys(text).into_iter().find(|span| &text[span.clone()] == key);
    let before = &text[..first.map_or(text.len(), |span| span.start)];
    let mut words = before.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    !before.contains(['&', '|']) && !words.any(|word| matches!(word, "is_set" | "and" | "or" | "if"))
}

fn fixes(fixer: &mut Fixer) {
    let Some((node, key)) = fixer.node().zip(fixer.problem.subject.as_ref()) else { return };
    let inner = fixer.tree.embedded_paths(node).into_iter().filter_map(|path| fixer.document.tree(&path));
    let parameter = inner.filter_map(|tree| tree.blackboard.get(key)).find(|key| key.scope == Scope::Parameter);
    let Some(parameter) = parameter.filter(|_| argument(node, key).is_none()) else {
        fixer.edit_key("The game sets it", key, |key| key.external = true);
        return fixer.give_default(key);
    };
    if fixer.tree.blackboard.get(key).is_some_and(|own| parameter.value_type.accepts(&own.value_type)) {
        let key: Name = key.clone();
        fixer.edit_node(&format!("Pass '{key}'"), &node.id, move |node| set_argument(node, &key, key_binding(&key)));
    }
    fixer.at_node("Fill it in", Some(&node.id), FixStep::EditParam(key.clone()));
}
