//! The intermediate representation that each tool's reader produces, before types, keys and paths are resolved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use treewright_model::{Json, KeyDecl, Kind, Name, NodeType, Type};

use super::literals::parse_literal;
use super::script::Expr;

/// Something that was not carried over exactly, or that had to be guessed.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    /// A file of the project, or one of those that were read.
    pub file: String,
    /// A node's id and label.
    pub node: Option<(Name, String)>,
    pub text: String,
}

/// Everything that was read from the input files.
#[derive(Default)]
pub struct ImportedProject {
    pub trees: Vec<ImportedTree>,
    /// The real paths of damaged files. An include or a link does not find them.
    pub left_out: BTreeSet<PathBuf>,
    /// The node types that the files describe, by the other tool's name.
    pub declared: BTreeMap<Name, NodeType>,
    /// Remarks on whole files. Those on a node are kept in the node.
    pub remarks: Vec<Remark>,
    /// By tree id, the keys that the original does not have.
    pub added_keys: BTreeMap<String, BTreeMap<Name, AddedKey>>,
    /// Each tree id and key whose value does not matter from one run of that tree to the next.
    pub short_lived_keys: BTreeSet<(String, Name)>,
    /// By tree id, the title for a helper tree whose own is that of another helper in the project.
    pub other_titles: BTreeMap<String, String>,
    /// By tree id, the keys of the trees whose reader declares them. Those of other trees are inferred.
    pub declared_keys: BTreeMap<String, BTreeMap<Name, KeyDecl>>,
}

impl ImportedProject {
    pub fn remark(&mut self, file: &str, text: String) {
        self.remarks.push(Remark { file: file.to_owned(), node: None, text });
    }
}

pub struct ImportedTree {
    /// The id by which other trees call it.
    pub id: String,
    /// The basis of its file name.
    pub title: String,
    pub description: String,
    /// The game starts it; other trees are there to be embedded.
    pub is_main: bool,
    pub root: ImportedNode,
}

impl ImportedTree {
    pub fn called_ids(&self) -> impl Iterator<Item = &str> {
        let nodes = self.root.descendants();
        nodes.filter_map(|node| if let TypeRef::Subtree { id, .. } = &node.type_ref { Some(id.as_str()) } else { None })
    }
}

/// The indexes up to `count`, each after those that it calls, as far as cycles allow.
pub fn callees_first(count: usize, callees: impl Fn(usize) -> Vec<usize>) -> Vec<usize> {
    let mut is_seen: Vec<bool> = vec![false; count];
    let mut order = Vec::new();
    let mut pending: Vec<(usize, bool)> = (0..count).rev().map(|number| (number, false)).collect();
    while let Some((number, is_ready)) = pending.pop() {
        if is_ready {
            order.push(number);
        } else if !std::mem::replace(&mut is_seen[number], true) {
            pending.push((number, true));
            pending.extend(callees(number).into_iter().map(|callee| (callee, false)));
        }
    }
    order
}

/// The indexes of the trees, the embedded ones first.
pub fn tree_order(trees: &[ImportedTree]) -> Vec<usize> {
    let numbers: BTreeMap<&str, usize> = trees.iter().enumerate().rev().map(|(at, tree)| (&*tree.id, at)).collect();
    callees_first(trees.len(), |at| trees[at].called_ids().filter_map(|id| numbers.get(id).copied()).collect())
}

/// A key that stands for something that the other tool keeps out of sight. Its type is inferred like any other's.
#[derive(Clone)]
pub struct AddedKey {
    pub role: KeyRole,
    pub default: Option<ParamValue>,
    pub help: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum KeyRole {
    /// It is set before each use, and no other tree sees it.
    Scratch,
    /// Its value lasts from one run of its tree to the next.
    Memory,
    /// It tells a caller something, if that caller asks.
    Report,
}

/// The type of an imported node.
#[derive(Clone, Debug)]
pub enum TypeRef {
    BuiltIn(&'static str),
    /// One of the game's types, with its kind if the file says.
    Custom(Name, Option<Kind>),
    /// Another tree. The parameters are its keys.
    Subtree {
        id: String,
        title: String,
        sharing: Sharing,
    },
}

/// Which of its caller's keys a tree sees without being given them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sharing {
    Nothing,
    /// Those that do not begin with `_`.
    Public,
    Everything,
}

/// What a node gives for a parameter.
#[derive(Clone, Debug)]
pub enum ParamValue {
    Literal(Json),
    /// A literal whose type is not known yet.
    Text(String),
    /// The other tool's name for a key; `@` before it means the topmost blackboard.
    Key(Name),
    Condition(Expr),
    Value(Expr),
    /// Just what the tree's file is to hold, such as a `$text`. Only for trees whose keys are declared.
    Verbatim(Json),
}

/// A node that has no id yet, and whose parameters are not typed.
#[derive(Clone, Debug)]
pub struct ImportedNode {
    pub type_ref: TypeRef,
    pub name: String,
    /// The author's comments.
    pub notes: Vec<String>,
    /// How it differs from the original. These go into its note and into the report.
    pub remarks: Vec<String>,
    /// The graph shows its note.
    pub show_note: bool,
    pub disabled: bool,
    pub weight: Option<f64>,
    /// What its parent needs to know of it, such as its `case`.
    pub as_child: Vec<(Name, Json)>,
    pub params: Vec<(Name, ParamValue)>,
    pub children: Vec<ImportedNode>,
    /// The warnings that it is not to get.
    pub allow: Vec<Name>,
    /// Its condition comes from ports, so there is no script that the game could run in its place.
    pub compares_ports: bool,
}

impl ImportedNode {
    pub fn new(type_ref: TypeRef, children: Vec<ImportedNode>) -> Self {
        let (notes, remarks, params) = (Vec::new(), Vec::new(), Vec::new());
        let (name, show_note, disabled, weight, as_child) = (String::new(), false, false, None, Vec::new());
        let (allow, compares_ports) = (Vec::new(), false);
        Self {
            type_ref,
            name,
            notes,
            remarks,
            show_note,
            disabled,
            weight,
            as_child,
            params,
            children,
            allow,
            compares_ports,
        }
    }

    pub fn parent(built_in: &'static str, children: Vec<ImportedNode>) -> Self {
        Self::new(TypeRef::BuiltIn(built_in), children)
    }

    pub fn leaf(built_in: &'static str) -> Self {
        Self::parent(built_in, Vec::new())
    }

    pub fn check(condition: Expr) -> Self {
        Self::leaf("Check").with("condition", ParamValue::Condition(condition))
    }

    pub fn set(key: &Name, value: Expr) -> Self {
        Self::leaf("Set").with("key", ParamValue::Key(key.clone())).with("value", ParamValue::Value(value))
    }

    /// A node type that the game must provide, for a script that no expression can replace. `obstacle` completes
    /// "This script…".
    pub fn game_script(type_name: &str, kind: Kind, code: &str, obstacle: &str) -> Self {
        Self::new(TypeRef::Custom(type_name.into(), Some(kind)), Vec::new())
            .with("code", ParamValue::Literal(code.into()))
            .remark(format!("This script {obstacle}, so the game must run it: {code}"))
    }

    /// Marks a node that a reactive parent is meant to run again on every tick.
    pub fn each_tick(self) -> Self {
        Self { allow: vec!["repeated".into()], ..self }
    }

    /// A `Sequence` of these nodes, or the node itself if there is only one.
    pub fn sequence(nodes: Vec<ImportedNode>) -> Self {
        <[ImportedNode; 1]>::try_from(nodes).map_or_else(|nodes| Self::parent("Sequence", nodes), |[only]| only)
    }

    pub fn with(mut self, param: &str, given: ParamValue) -> Self {
        self.params.push((param.into(), given));
        self
    }

    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    pub fn remark(mut self, text: impl Into<String>) -> Self {
        self.remarks.push(text.into());
        self
    }

    pub fn is_built_in(&self, names: &[&str]) -> bool {
        matches!(self.type_ref, TypeRef::BuiltIn(name) if names.contains(&name))
    }

    pub fn is_subtree(&self) -> bool {
        matches!(self.type_ref, TypeRef::Subtree { .. })
    }

    pub fn param(&self, name: &str) -> Option<&ParamValue> {
        self.params.iter().find(|(param, _)| param == name).map(|(_, given)| given)
    }

    /// The key and the value of a `Set`.
    pub fn assignment(&self) -> Option<(&Name, &ParamValue)> {
        let ParamValue::Key(key) = self.param("key").filter(|_| self.is_built_in(&["Set"]))? else { return None };
        Some((key, self.param("value")?))
    }

    /// This node and all below it, parents before children.
    pub fn descendants(&self) -> impl Iterator<Item = &ImportedNode> {
        let mut pending: Vec<&ImportedNode> = vec![self];
        std::iter::from_fn(move || {
            let node: &ImportedNode = pending.pop()?;
            pending.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// Visits this node and all below it, each before its children.
    pub fn visit_mut(&mut self, mut visit: impl FnMut(&mut ImportedNode)) {
        let mut pending: Vec<&mut ImportedNode> = vec![self];
        while let Some(node) = pending.pop() {
            visit(node);
            pending.extend(node.children.iter_mut().rev());
        }
    }

    /// Each use of a key in this branch.
    pub fn used_keys(&self) -> impl Iterator<Item = &Name> {
        self.descendants().flat_map(|node| &node.params).flat_map(|(_, given)| given.keys())
    }

    /// A `Repeat` or a `Retry`; with no `rounds` it goes on forever.
    pub fn looping(built_in: &'static str, rounds: Option<ParamValue>, children: Vec<ImportedNode>) -> Self {
        let is_single = matches!(&rounds, Some(ParamValue::Literal(count)) if count.as_i64() <= Some(1));
        let mut node: ImportedNode = Self::parent(built_in, children);
        node.params
            .extend(rounds.map(|rounds| (if built_in == "Retry" { "attempts" } else { "count" }.into(), rounds)));
        if is_single { node } else { node.remark("Rounds that finish at once now take a tick each.") }
    }
}

impl ParamValue {
    pub fn keys(&self) -> Vec<&Name> {
        match self {
            Self::Key(key) => vec![key],
            Self::Condition(expression) | Self::Value(expression) => expression.keys().collect(),
            _ => Vec::new(),
        }
    }

    pub fn rename_keys(&mut self, rename: &impl Fn(&mut Name)) {
        match self {
            Self::Key(key) => rename(key),
            Self::Condition(expression) | Self::Value(expression) => expression.rename_keys(rename),
            _ => {}
        }
    }

    /// A literal as this type holds it, or `None` if it does not fit or is no literal.
    pub fn as_literal(&self, wanted: &Type) -> Option<Json> {
        match self {
            Self::Literal(literal) => wanted.read(literal).is_ok().then(|| literal.clone()),
            Self::Verbatim(value) => Some(value.clone()),
            Self::Text(text) => parse_literal(text, wanted),
            _ => None,
        }
    }
}
