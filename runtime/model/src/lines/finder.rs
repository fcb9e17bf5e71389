//! Finds the lines of trees: texts that have an id, and texts that reach a parameter marked `translate`.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::line::{Holder, SourceLine};
use crate::compact::{inserted, sort_by_key};
use crate::expr::{escaped_template, expression_texts};
use crate::{
    BuiltIn, Json, MAX_LEVELS, Name, Node, ParamSpec, Role, Scope, Sources, Type, bound_key, formula_text, named_key,
    template_id, template_text,
};

/// The keys of a tree whose values players see, each with the declaration that says which parts.
type ShownKeys = BTreeMap<Name, ParamSpec>;

/// Keeps what it learns of each tree's keys, so one finder should serve many calls.
pub struct LineFinder<'a> {
    sources: &'a Sources,
    shown: FxHashMap<String, Rc<ShownKeys>>,
    /// How many embeddings deep the search for shown keys is.
    depth: usize,
    catalog_has_marks: bool,
}

/// A value that a node gives.
struct Given<'n> {
    param: &'n Name,
    /// Where it stands in the parameter.
    pointer: String,
    value: &'n Json,
    /// A string there is an expression.
    is_expression: bool,
    reader: Reader<'n>,
}

/// What says whether a value is shown to players.
enum Reader<'n> {
    Declared(&'n ParamSpec),
    /// The value is stored in this key.
    Key(&'n str),
    /// Each of its items is stored in this key.
    ItemKey(&'n str),
    /// It is given to this parameter of an embedded tree.
    Argument(&'n str),
}

impl<'a> LineFinder<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        let params = sources.catalog.nodes.values().flat_map(|node_type| node_type.params.values());
        let payloads = sources.catalog.events.values().flat_map(|event| &event.payload);
        let catalog_has_marks = params.chain(payloads).any(has_marks);
        Self { sources, shown: FxHashMap::default(), depth: 0, catalog_has_marks }
    }

    /// Those of the keys' defaults, then those of each node, parents before children.
    pub fn in_tree(&mut self, path: &str) -> Vec<SourceLine> {
        let mut lines = self.in_keys(path);
        for node in self.sources.trees.get(path).into_iter().flat_map(|tree| tree.nodes()) {
            lines.extend(self.in_node(path, node));
        }
        lines
    }

    pub fn in_keys(&mut self, path: &str) -> Vec<SourceLine> {
        let mut lines = Vec::new();
        for (name, key) in self.sources.trees.get(path).into_iter().flat_map(|tree| &tree.blackboard) {
            if let Some(default) = key.default.as_ref().filter(|default| has_text(default)) {
                let spec = self.shown_keys(path).get(name).cloned().unwrap_or_default();
                collect(path, &Holder::KeyDefault(name.clone()), "", default, &spec, &mut lines);
            }
        }
        lines
    }

    /// The node's own lines, in the order of its type's parameters.
    pub fn in_node(&mut self, path: &str, node: &Node) -> Vec<SourceLine> {
        let mut lines = Vec::new();
        for given in given_by(self.sources, node) {
            let literal = given.value.as_str().filter(|_| given.is_expression).map(text_literal);
            let value = literal.as_ref().unwrap_or(given.value);
            if !has_text(value) {
                continue;
            }
            let shown = matches!(given.reader, Reader::Key(_) | Reader::ItemKey(_)).then(|| self.shown_keys(path));
            let spec = self.spec_of(path, node, &given.reader, shown.as_deref());
            let holder = Holder::Param { node: node.id.clone(), param: given.param.clone() };
            collect(path, &holder, &given.pointer, value, &spec.unwrap_or_default(), &mut lines);
        }
        lines
    }

    /// The defaults of parameters.
    pub fn in_catalog(&self) -> Vec<SourceLine> {
        let mut lines = Vec::new();
        for (node_type, declared) in &self.sources.catalog.nodes {
            for (param, spec) in declared.params.iter().filter(|(_, spec)| !spec.output && has_marks(spec)) {
                let holder = Holder::ParamDefault { node_type: node_type.clone(), param: param.clone() };
                collect("", &holder, "", spec.default.as_ref().unwrap_or(&Json::Null), spec, &mut lines);
            }
        }
        lines
    }

    /// `None` if players see no part of the value.
    fn spec_of(&mut self, path: &str, node: &Node, reader: &Reader, shown: Option<&ShownKeys>) -> Option<ParamSpec> {
        match reader {
            Reader::Declared(spec) => has_marks(spec).then(|| ParamSpec::clone(spec)),
            Reader::Key(key) => shown?.get(*key).cloned(),
            Reader::ItemKey(key) => shown?.get(*key).map(list_of),
            Reader::Argument(name) => {
                self.embedded_by(path, node).iter().find_map(|inner| self.shown_keys(inner).get(*name).cloned())
            }
        }
    }

    fn embedded_by(&self, path: &str, node: &Node) -> Vec<String> {
        self.sources.trees.get(path).map(|tree| tree.embedded_paths(node)).unwrap_or_default()
    }

    fn shown_keys(&mut self, path: &str) -> Rc<ShownKeys> {
        if let Some(known) = self.shown.get(path) {
            return known.clone();
        }
        // An embedding cycle finds this empty entry.
        self.shown.insert(path.to_owned(), Rc::default());
        self.depth += 1;
        let shown = Rc::new(self.find_shown_keys(path));
        self.depth -= 1;
        self.shown.insert(path.to_owned(), shown.clone());
        shown
    }

    fn find_shown_keys(&mut self, path: &str) -> ShownKeys {
        /// How many keys in a row a text is followed through.
        const MAX_HOPS: usize = 8;
        let sources = self.sources;
        let Some(tree) = sources.trees.get(path).filter(|_| self.depth <= MAX_LEVELS) else { return ShownKeys::new() };
        let declared = tree.blackboard.iter().map(|(name, key)| (name.clone(), ParamSpec::new(key.value_type.clone())));
        let mut shown: ShownKeys = inserted(declared.filter(|(_, spec)| has_marks(spec)));
        if !self.catalog_has_marks || tree.blackboard.is_empty() {
            return shown;
        }
        for _ in 0..MAX_HOPS {
            let mut found: Vec<(Name, ParamSpec)> = Vec::new();
            for node in tree.nodes() {
                for given in given_by(sources, node) {
                    let Some((key, is_picked)) = key_read(&given) else { continue };
                    let spec = self.spec_of(path, node, &given.reader, Some(&shown));
                    found.extend(spec.map(|spec| (key.into(), if is_picked { list_of(&spec) } else { spec })));
                }
                for inner in self.embedded_by(path, node) {
                    let scope = |path: &str, name: &Name| Some(sources.trees.get(path)?.blackboard.get(name)?.scope);
                    let is_common = |name: &Name| {
                        matches!(scope(path, name), Some(Scope::Shared | Scope::Group))
                            && scope(path, name) == scope(&inner, name)
                    };
                    let of_inner = self.shown_keys(&inner);
                    let common = of_inner.iter().filter(|(name, _)| is_common(name));
                    found.extend(common.map(|(name, spec)| (name.clone(), spec.clone())));
                }
            }
            // An enum's values are names, and a translation would be none of them.
            found.retain(|(name, spec)| {
                let shown_as = if spec.value_type == Type::Any { &Type::String } else { &spec.value_type };
                !shown.contains_key(name)
                    && tree.blackboard.get(name).is_some_and(|key| key.value_type.accepts(shown_as))
            });
            if found.is_empty() {
                break;
            }
            shown.extend(found);
        }
        shown
    }
}

fn has_marks(spec: &ParamSpec) -> bool {
    spec.translate
        || match &spec.value_type {
            Type::List(item) => has_marks(item),
            Type::Record(fields) => fields.values().any(has_marks),
            _ => false,
        }
}

fn list_of(item: &ParamSpec) -> ParamSpec {
    ParamSpec::new(Type::List(Arc::new(item.clone())))
}

fn has_text(value: &Json) -> bool {
    match value {
        Json::Array(items) => items.iter().any(has_text),
        Json::Object(fields) => bound_key(value).or(formula_text(value)).is_none() && fields.values().any(has_text),
        other => other.is_string(),
    }
}

/// The text, if the expression is nothing but one in quotes; otherwise `null`.
fn text_literal(expression: &str) -> Json {
    let expression = expression.trim();
    let whole = expression_texts(expression).pop().filter(|(span, _)| span.len() == expression.len());
    whole.map(|(_, text)| text).into()
}

/// The key whose value is given, and whether it is a list of which one item is picked.
fn key_read<'n>(given: &Given<'n>) -> Option<(&'n str, bool)> {
    let Some(formula) = formula_text(given.value).or(given.value.as_str().filter(|_| given.is_expression)) else {
        return bound_key(given.value).map(|key| (key, false));
    };
    let formula = formula.trim();
    let picked = formula.strip_prefix("pick(").and_then(|rest| rest.strip_suffix(')'));
    let indexed = formula.strip_suffix(']').and_then(|rest| Some(rest.split_once('[')?.0));
    Some(picked.or(indexed).map_or((formula, false), |list| (list.trim(), true)))
}

fn given_by<'n>(sources: &'n Sources, node: &'n Node) -> Vec<Given<'n>> {
    let mut all = Vec::new();
    let Some(node_type) = sources.catalog.nodes.get(&node.type_name).filter(|_| !node.params.is_empty()) else {
        return all;
    };
    let output = |name: &str| node.param(name).and_then(named_key);
    for (param, spec) in node_type.params.iter().filter(|(_, spec)| !spec.output) {
        let Some(value) = node.param(param) else { continue };
        let payload = || sources.catalog.events.get(node.param("event")?.as_str()?)?.payload.as_ref();
        let reader = match (node_type.built_in, param.as_str(), spec.role) {
            (_, _, Role::Keys) => {
                all.extend(value.as_object().into_iter().flatten().map(|(name, value)| Given {
                    param,
                    pointer: step("", name),
                    value,
                    is_expression: false,
                    reader: Reader::Argument(name),
                }));
                continue;
            }
            (Some(BuiltIn::Set), ..) if let Some(key) = output("key") => Reader::Key(key),
            (Some(BuiltIn::ForEach), ..) if let Some(key) = output("item") => Reader::ItemKey(key),
            (Some(BuiltIn::Emit), "payload", _) if let Some(payload) = payload() => Reader::Declared(payload),
            (_, _, Role::Value) => Reader::Declared(spec),
            _ => continue,
        };
        all.push(Given { param, pointer: String::new(), value, is_expression: spec.role == Role::Expression, reader });
    }
    all
}

fn step(pointer: &str, name: &str) -> String {
    format!("{pointer}/{}", name.replace('~', "~0").replace('/', "~1"))
}

fn collect(file: &str, holder: &Holder, start: &str, value: &Json, spec: &ParamSpec, lines: &mut Vec<SourceLine>) {
    for (pointer, text) in marked_texts(value, spec) {
        let pointer = format!("{start}{pointer}");
        lines.push(SourceLine {
            file: file.into(),
            holder: holder.clone(),
            id: template_id(text).map_or_else(|| derived_id(file, holder, &pointer), Name::from),
            is_id_derived: template_id(text).is_none(),
            text: text.as_str().map(escaped_template).or(template_text(text).map(str::to_owned)).unwrap_or_default(),
            pointer,
        });
    }
}

/// Exported files refer to these ids, so the recipe must never change.
fn derived_id(file: &str, holder: &Holder, pointer: &str) -> Name {
    let place = match holder {
        Holder::Param { node, param } => format!("{file}\0{node}\0{param}{pointer}"),
        Holder::KeyDefault(key) => format!("{file}\0\0{key}{pointer}"),
        Holder::ParamDefault { node_type, param } => return format!("{node_type}.{param}{pointer}").into(),
    };
    let fnv = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    line_id(place.bytes().chain([0; 8]).fold(0xcbf2_9ce4_8422_2325, fnv))
}

/// The id for 64 random bits. Its first letter keeps a spreadsheet from taking it for a number.
pub fn line_id(bits: u64) -> Name {
    let digits = (0..9).filter_map(|at| char::from_digit((bits >> (59 - 5 * at)) as u32 % 32, 32));
    std::iter::once('t').chain(digits).collect()
}

/// The strings and templates in `value` that `spec` marks or that have an id, each with its JSON pointer.
pub fn marked_texts<'v>(value: &'v Json, spec: &ParamSpec) -> Vec<(String, &'v Json)> {
    let mut found = Vec::new();
    walk(value, String::new(), &spec.value_type, spec.translate, &mut found);
    found
}

fn walk<'v>(value: &'v Json, pointer: String, own: &Type, is_marked: bool, found: &mut Vec<(String, &'v Json)>) {
    let mut enter = |name: &str, part: &'v Json, spec: Option<&ParamSpec>| {
        let (own, marks) = spec.map_or((&Type::Any, false), |spec| (&spec.value_type, spec.translate));
        walk(part, step(&pointer, name), own, is_marked || marks, found);
    };
    match (value, own) {
        _ if template_id(value).is_some() => found.push((pointer, value)),
        (_, Type::String | Type::Any) if is_marked && (value.is_string() || template_text(value).is_some()) => {
            found.push((pointer, value));
        }
        (Json::Array(items), _) => {
            let item = if let Type::List(item) = own { Some(&**item) } else { None };
            items.iter().enumerate().for_each(|(at, part)| enter(&at.to_string(), part, item));
        }
        (Json::Object(fields), _) if fields.keys().any(|name| name.starts_with('$')) => {}
        (Json::Object(fields), Type::Record(declared)) if !declared.is_empty() => {
            for (name, spec) in declared.iter() {
                enter(name, fields.get(name.as_str()).unwrap_or(&Json::Null), Some(spec));
            }
        }
        (Json::Object(fields), _) => {
            let mut fields: Vec<(&String, &Json)> = fields.iter().collect();
            sort_by_key(&mut fields, |(name, _)| *name);
            fields.into_iter().for_each(|(name, part)| enter(name, part, None));
        }
        _ => {}
    }
}
