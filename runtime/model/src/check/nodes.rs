//! Checks one file's keys and the shape of its tree.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::clean_up::CleanUps;
use super::resolved::{Arg, File, Resolved};
use crate::expr::{Expression, KeyTable};
use crate::named_types::{names_in, specs_with_names};
use crate::{
    Address, Code, Diagnostic, KeyDecl, MAX_LEVELS, Name, Node, NodeType, ParamSpec, Place, Severity, Sources,
    Suggester, Tree, Type, Value, remove_allowed,
};

pub(super) struct Checker<'a> {
    pub sources: &'a Sources,
    pub file: &'a str,
    pub tree: &'a Tree,
    pub blackboard: &'a BTreeMap<Name, KeyDecl>,
    pub keys: KeyTable<'a>,
    /// Files repeat their conditions, so recent texts are not parsed again.
    pub expressions: FxHashMap<String, (Arc<Expression>, Type)>,
    /// The catalog's types that the file has used so far. A hash lookup is quicker than the catalog's sorted map.
    types: FxHashMap<&'a str, &'a Arc<NodeType>>,
    /// Built when a message first has to name a node by its id.
    pub nodes_by_id: OnceCell<FxHashMap<&'a str, &'a Node>>,
    keeps_nodes: bool,
    pub problems: Vec<Diagnostic>,
    /// Inside a disabled branch, where nothing is an error because nothing runs.
    pub disabled: bool,
    pub suggester: Suggester,
    pub clean_ups: CleanUps<'a>,
}

/// Each state of a machine with its position, by id.
pub(super) type States<'a> = FxHashMap<&'a str, (u32, &'a Node)>;

/// What the caller wants of a check.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Output {
    /// The file comes back with no root, which is quicker.
    ProblemsOnly,
    ResolvedNodes,
}

pub(super) fn resolve_file(sources: &Sources, path: &str, output: Output) -> (File, Vec<Diagnostic>) {
    let suggester = Suggester::new(sources.trees.len());
    let Some(tree) = sources.trees.get(path) else {
        let problem = Diagnostic::error(Code::MissingTree, path, Place::File, "there is no such tree");
        return (File::default(), vec![problem.about(path, suggester.in_project(path, &sources.trees))]);
    };
    let mut checker = Checker {
        sources,
        file: path,
        tree,
        blackboard: &tree.blackboard,
        keys: KeyTable::new(&tree.blackboard),
        expressions: FxHashMap::default(),
        types: FxHashMap::default(),
        nodes_by_id: OnceCell::new(),
        keeps_nodes: output == Output::ResolvedNodes,
        problems: Vec::new(),
        disabled: false,
        suggester,
        clean_ups: CleanUps::default(),
    };
    let defaults: Vec<Option<Value>> = tree.blackboard.iter().map(|(name, key)| checker.key(name, key)).collect();
    if tree.root.is_none() {
        checker.error(Code::NoRoot, Place::File, "the tree is empty: it needs a root node".to_owned());
    }
    let root: Option<Arc<Resolved>> = tree.root.as_ref().and_then(|root| {
        let settings: Box<[Arg]> = checker.settings(root, None, &Type::Any, &States::default());
        checker.branch(root, settings, 1)
    });
    remove_allowed(tree, &mut checker.problems);
    (File { tree: tree.clone(), root, defaults }, checker.problems)
}

impl<'a> Checker<'a> {
    pub fn report(&mut self, mut problem: Diagnostic) {
        if self.disabled {
            problem.severity = Severity::Warning;
        }
        self.problems.push(problem);
    }

    pub fn error(&mut self, code: Code, place: Place, message: String) {
        self.report(Diagnostic::error(code, self.file, place, message));
    }

    /// Reports that `name` was not found, suggesting the closest of `candidates`.
    pub fn not_found<'c>(&mut self, problem: Diagnostic, name: &str, candidates: impl IntoIterator<Item = &'c str>) {
        self.report(problem.about(name, self.suggester.among(name, candidates)));
    }

    fn key(&mut self, name: &Name, key: &KeyDecl) -> Option<Value> {
        let place = || Place::Key(name.clone());
        if name.is_empty() || name.contains([Address::SEPARATOR, ':']) {
            self.error(
                Code::BadValue,
                place(),
                format!("'{name}' cannot name a key: it is empty or has '/' or ':' in it"),
            );
        }
        let types = &self.sources.catalog.types;
        for unknown in names_in(key.written_type()).into_iter().filter(|name| !types.contains_key(*name)) {
            let problem = Diagnostic::error(
                Code::Format,
                self.file,
                place(),
                format!("no catalog declares the type '{unknown}'"),
            );
            self.not_found(problem, unknown, types.keys().map(Name::as_str).chain(Type::WORDS));
        }
        let declared = ParamSpec { named: key.named.clone(), ..ParamSpec::new(key.value_type.clone()) };
        for (field, part) in specs_with_names(name, &declared) {
            if let Some(Err(cause)) = part.default.as_ref().map(|default| part.read(default)) {
                self.error(Code::BadValue, place(), format!("the default of '{field}' in key '{name}' {cause}"));
            }
        }
        let read: Result<Value, String> = key.value_type.read(key.default.as_ref().filter(|given| !given.is_null())?);
        read.map_err(|cause| self.error(Code::TypeMismatch, place(), format!("the default of key '{name}' {cause}")))
            .ok()
    }

    fn branch(&mut self, node: &'a Arc<Node>, settings: Box<[Arg]>, level: usize) -> Option<Arc<Resolved>> {
        if level > MAX_LEVELS {
            if self.problems.last().is_none_or(|last| last.code != Code::Limit) {
                let message = format!("the tree is deeper than the limit of {MAX_LEVELS} levels");
                self.problems.push(Diagnostic::error(Code::Limit, self.file, Place::Node(node.id.clone()), message));
            }
            return None;
        }
        let was_disabled: bool = self.disabled;
        self.disabled |= node.disabled;
        let mut typed: Option<(&'a Arc<NodeType>, Box<[Arg]>)> = self.node(node);
        let (states, case_type) =
            typed.as_mut().map(|(node_type, args)| self.family(node, node_type, args)).unwrap_or_default();
        let (keeps_nodes, parent) = (self.keeps_nodes, typed.as_ref().map(|(node_type, _)| (&**node, &***node_type)));
        let children = node.children.iter().map(|child| {
            // Nothing is known of what an unknown type reads.
            let settings =
                if parent.is_some() { self.settings(child, parent, &case_type, &states) } else { Box::default() };
            self.branch(child, settings, level + 1)
        });
        let mut children: Box<[Option<Arc<Resolved>>]> = children.filter(|_| keeps_nodes).collect();
        if let Some((node_type, _)) = typed.as_ref().filter(|_| node.choosing_key().is_some()) {
            children = self.candidates(node, node_type).into();
        }
        self.disabled = was_disabled;
        let (node_type, args) = typed.filter(|_| keeps_nodes && !node.disabled)?;
        Some(Arc::new(Resolved { source: node.clone(), node_type: node_type.clone(), args, settings, children }))
    }

    fn node_type(&mut self, name: &str) -> Option<&'a Arc<NodeType>> {
        self.types.get(name).copied().or_else(|| {
            let (name, node_type) = self.sources.catalog.nodes.get_key_value(name)?;
            self.types.insert(name, node_type);
            Some(node_type)
        })
    }

    fn node(&mut self, node: &Node) -> Option<(&'a Arc<NodeType>, Box<[Arg]>)> {
        let (name, place) = (&node.type_name, || Place::Node(node.id.clone()));
        let sources: &Sources = self.sources;
        let Some(node_type) = self.node_type(name) else {
            let problem =
                Diagnostic::error(Code::UnknownType, self.file, place(), format!("unknown node type '{name}'"));
            self.report(problem.about(name, self.suggester.in_project(name, &sources.catalog.nodes)));
            return None;
        };
        if node_type.deprecated {
            let suggestion: Option<Name> = node_type.replaced_by.clone();
            let advice: String = suggestion.iter().map(|instead| format!("; use '{instead}' instead")).collect();
            let problem =
                Diagnostic::warning(Code::Deprecated, self.file, place(), format!("'{name}' is deprecated{advice}"));
            self.report(Diagnostic { subject: Some(name.clone()), suggestion, ..problem });
        }
        let (allowed, count) = (node_type.child_count(), node.children.len());
        if !allowed.contains(&count) {
            let wanted: String = match allowed.into_inner() {
                (_, 0) => "cannot have children".to_owned(),
                (_, 1) => "needs exactly one child".to_owned(),
                (fewest, most) if fewest == most => format!("needs exactly {most} children"),
                (fewest, most) => format!("needs {fewest} or {most} children"),
            };
            self.error(Code::ChildCount, place(), format!("'{name}' {wanted}, but has {count}"));
        }
        Some((node_type, self.params(node, node_type)))
    }
}
