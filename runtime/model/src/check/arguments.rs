//! Checks what an `EmbeddedTree` runs, and what it gives to the parameters of that tree or of each candidate.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::key_writes::writes_key;
use super::nodes::Checker;
use super::params::Site;
use super::resolved::{Arg, Resolved};
use crate::{
    Code, Diagnostic, KeyDecl, MAX_CANDIDATES, Name, Node, NodeType, Place, ProjectPath, Scope, Sources, Tree, Type,
    Value, bound_key, formula_text, has_template,
};

impl<'a> Checker<'a> {
    /// The `tree` of an embedding, given as a key.
    pub fn choosing_key(&mut self, site: Site<'_>, key: &str) -> Option<Arg> {
        let (number, declared) = self.declared(site, key)?;
        let message = match &declared.value_type {
            Type::Tree(listed) if listed.is_empty() => {
                format!("the key '{key}' must list the trees that it can hold (its \"values\") to choose one to run")
            }
            Type::Tree(listed) if listed.len() > MAX_CANDIDATES => {
                let message = format!("the key '{key}' lists more than the limit of {MAX_CANDIDATES} trees");
                self.error(Code::Limit, site.place(), message);
                return None;
            }
            Type::Tree(_) => return Some(Arg::Key(number)),
            other => format!("the key '{key}' holds {}, so it cannot choose a tree to run", other.in_words()),
        };
        self.report(Diagnostic::error(Code::BadValue, self.file, site.place(), message).about(key, None));
        None
    }

    /// The candidates of `node`, if a key chooses its tree. A fault that they share is reported once.
    pub fn candidates(&mut self, node: &Node, node_type: &Arc<NodeType>) -> Vec<Option<Arc<Resolved>>> {
        let (site, first_problem) = (Site::of_param(node, "keys"), self.problems.len());
        let mut resolved = Vec::new();
        for (source, path) in self.tree.candidates(node).into_iter().zip(self.tree.embedded_paths(node)) {
            let keys: Arg = self.embedded_keys(site, &path).unwrap_or(Arg::Absent);
            let args = [Arg::Literal(Value::Text(path.into())), keys].into();
            let (node_type, settings, children) = (node_type.clone(), Box::default(), Box::default());
            resolved.push(Some(Arc::new(Resolved { source, node_type, args, settings, children })));
        }
        let mut seen = FxHashSet::default();
        let found: Vec<Diagnostic> = self.problems.split_off(first_problem);
        self.problems.extend(found.into_iter().filter(|problem| seen.insert(problem.message.clone())));
        resolved
    }

    fn embedded_tree(&mut self, node: &Node, path: &str) -> Option<&'a Tree> {
        let sources: &Sources = self.sources;
        let Some(tree) = sources.trees.get(path) else {
            let place: Place = Site::of_param(node, "tree").place();
            if ProjectPath::new(path).steps().any(|step| step == "..") {
                let message = format!("the path '{path}' must start at the project's folder and cannot use '..'");
                self.error(Code::MissingTree, place, message);
                return None;
            }
            let message = format!("the embedded tree '{path}' is missing");
            let problem = Diagnostic::error(Code::MissingTree, self.file, place, message);
            self.report(problem.about(path, self.suggester.in_project(path, &sources.trees)));
            return None;
        };
        Some(tree)
    }

    pub fn embedded_keys(&mut self, site: Site<'_>, path: &str) -> Option<Arg> {
        let tree = self.embedded_tree(site.node, path)?;
        let Some(given) = site.node.param(site.param)?.as_object() else {
            self.error(
                Code::TypeMismatch,
                site.place(),
                "'keys' must give a value or key for each parameter".to_owned(),
            );
            return None;
        };
        let mut args: BTreeMap<Name, Arg> = BTreeMap::new();
        for (name, value) in given.iter().filter(|(_, value)| !value.is_null()) {
            let inner: Option<&KeyDecl> = tree.blackboard.get(name.as_str());
            let Some(key) = inner.filter(|key| key.scope == Scope::Parameter) else {
                let remark: &str = if inner.is_some() { " (that key's scope is not 'parameter')" } else { "" };
                let message = format!("'{path}' has no parameter '{name}'{remark}");
                let parameters = tree.blackboard.iter().filter(|(_, key)| key.scope == Scope::Parameter);
                let problem = Diagnostic::error(Code::UnknownParam, self.file, site.place(), message);
                self.not_found(problem, name, parameters.map(|(name, _)| name.as_str()));
                continue;
            };
            if let Some(outer) = bound_key(value) {
                let Some((outer_number, declared)) = self.declared(site, outer) else { continue };
                if !key.value_type.accepts(&declared.value_type) {
                    self.key_mismatch(site, &format!("gives '{name}', which takes"), &key.value_type, outer, declared);
                } else if !declared.value_type.accepts(&key.value_type) && writes_key(self.sources, path, name) {
                    let (written, held) = (key.value_type.in_words(), declared.value_type.in_words());
                    let message =
                        format!("'{path}' can set '{name}' to {written}, which fails: '{outer}' only holds {held}");
                    self.report(
                        Diagnostic::warning(Code::TypeMismatch, self.file, site.place(), message).about(outer, None),
                    );
                }
                args.insert(name.into(), Arg::Key(outer_number));
                continue;
            }
            if let Some(text) = formula_text(value) {
                args.extend(self.expression(site, text, &key.value_type).map(|formula| (name.into(), formula)));
                continue;
            }
            if has_template(value) {
                args.extend(self.templated(site, name, value, &key.value_type).map(|filled| (name.into(), filled)));
                continue;
            }
            match key.value_type.read(value) {
                Ok(literal) => drop(args.insert(name.into(), Arg::Literal(literal))),
                Err(cause) => self.error(Code::TypeMismatch, site.place(), format!("'{name}' {cause}")),
            }
        }
        Some(Arg::Keys(args))
    }
}
