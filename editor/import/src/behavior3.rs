//! Reads the JSON of behavior3: a tree, a project, a list of custom nodes, or the editor's `.b3` file.

use std::collections::{BTreeMap, BTreeSet};

use treewright_model::format::{JsonDocument, JsonRef, canonical_json, read_json, type_title};
use treewright_model::{Code, Diagnostic, Json, Kind, MAX_LEVELS, Name, NodeType, ParamSpec, Type};

use super::input::{Input, is_generic_title, problem_at, unsupported};
use super::ir::{ImportedNode, ImportedProject, ImportedTree, ParamValue, Sharing, TypeRef};
use super::linking::{Definition, Linked, Relation, link};
use super::literals::type_of;

/// How many bytes of nodes may be copied because several parents share them.
const MAX_COPIED_BYTES: usize = 2 << 20;
/// The fields of a node that are understood. Its place on the canvas is not kept.
const NODE_FIELDS: [&str; 10] =
    ["id", "name", "category", "title", "description", "properties", "parameters", "display", "child", "children"];

/// Adds the trees and custom nodes of `inputs` to `imported`.
pub fn read(inputs: &[Input], imported: &mut ImportedProject) -> Result<(), Vec<Diagnostic>> {
    let parse = |input: &Input| read_json(&input.name, &input.bytes).into_result();
    let documents: Vec<JsonDocument> = inputs.iter().map(parse).collect::<Result<_, _>>()?;
    let mut trees: Vec<(usize, JsonRef, bool)> = Vec::new();
    for (file, (input, document)) in inputs.iter().zip(&documents).enumerate() {
        let top: JsonRef = document.root().get("data").filter(|data| data.is_object()).unwrap_or(document.root());
        let own: Vec<JsonRef> = match top.get("trees") {
            Some(listed) => listed.items().collect(),
            None => top.get("nodes").filter(|_| top.get("format").is_none()).map(|_| top).into_iter().collect(),
        };
        let lists = own.iter().chain([&top]).filter_map(|holder| holder.get("custom_nodes")).chain([top]);
        let custom: Vec<(Name, NodeType)> = lists.flat_map(JsonRef::items).filter_map(custom_node).collect();
        if !own.iter().any(|tree| is_tree(*tree)) && custom.is_empty() {
            let copy = "this is a Treewright file already: open it, or copy it into the project";
            let foreign =
                "this is not a behavior3 file: it has no \"trees\", \"nodes\" or \"custom_nodes\" of that form";
            return Err(vec![match top.get("format").and_then(JsonRef::as_f64) {
                Some(_) => problem_at(Code::Format, &input.name, top.line(), copy),
                None => unsupported(&input.name, top.line(), foreign),
            }]);
        }
        imported.declared.extend(custom);
        trees.extend(own.iter().map(|tree| (file, *tree, top.get("trees").is_none())));
    }
    let tree_ids: BTreeSet<&str> = trees.iter().map(|(_, tree, _)| text(*tree, "id")).collect();
    let mut read: Vec<ImportedTree> = Vec::new();
    for (file, tree, is_alone) in trees.iter().copied() {
        let input: &Input = &inputs[file];
        let root: ImportedNode = TreeReader::new(&input.name, tree, &tree_ids, &imported.declared)
            .read(tree)
            .map_err(|problem| vec![problem])?;
        let title: &str = Some(text(tree, "title")).filter(|title| !is_generic_title(title)).unwrap_or_default();
        let description: [&str; 2] = [if is_alone { title } else { "" }, text(tree, "description")];
        read.push(ImportedTree {
            id: text(tree, "id").to_owned(),
            title: if is_alone || title.is_empty() { input.stem() } else { title.to_owned() },
            description: description.join("\n").trim().to_owned(),
            is_main: true,
            root,
        });
    }
    let places: Vec<(usize, bool)> = trees.iter().map(|(file, _, is_alone)| (*file, *is_alone)).collect();
    add_linked(&read, &places, inputs, imported);
    Ok(())
}

/// Adds the trees, with each call led to the nearest tree of its id. `places` has the file of each, and whether it is
/// that file's only tree.
fn add_linked(trees: &[ImportedTree], places: &[(usize, bool)], inputs: &[Input], imported: &mut ImportedProject) {
    let definitions = trees.iter().zip(places).map(|(tree, &(file, is_entry))| {
        let (title, calls) = (tree.title.clone(), tree.called_ids().collect());
        Definition { id: &tree.id, title, input: &inputs[file], file, is_entry, calls }
    });
    let relation = |from: usize, to: usize| if from == to { Relation::Same } else { Relation::None };
    let content = |at: usize| format!("{:?}", trees[at].root);
    let linked: Vec<Linked> = link(&definitions.collect::<Vec<Definition>>(), content, relation, imported);
    for (tree, Linked { id, title, calls, .. }) in trees.iter().zip(linked).filter(|(_, linked)| !linked.is_copy) {
        let mut root: ImportedNode = tree.root.clone();
        root.visit_mut(|node| {
            if let TypeRef::Subtree { id, .. } = &mut node.type_ref
                && let Some(call) = calls.get(id.as_str())
            {
                id.clone_from(&call.id);
                node.remarks.extend(call.remark.clone());
            }
        });
        imported.trees.push(ImportedTree { id, title, description: tree.description.clone(), is_main: true, root });
    }
}

/// Other tools have `"trees"` and `"nodes"` too, but nest their nodes in the root, or give them no `"name"`.
fn is_tree(tree: JsonRef) -> bool {
    let nodes = tree.get("nodes").into_iter().flat_map(|all| all.entries().map(|(_, node)| node).chain(all.items()));
    let mut nodes = nodes.peekable();
    tree.get("root").is_none_or(|root| !root.is_object())
        && (nodes.peek().is_none() || nodes.any(|node| node.get("name").is_some()))
}

fn text<'a>(object: JsonRef<'a>, field: &str) -> &'a str {
    object.get(field).and_then(JsonRef::as_str).unwrap_or_default()
}

/// Ids are text, but some tools write numbers.
fn id_of(value: JsonRef) -> Option<String> {
    value.as_str().map(str::to_owned).or_else(|| value.as_f64().map(|number| number.to_string()))
}

/// `properties`, over the older `parameters`.
fn properties(holder: JsonRef) -> BTreeMap<Name, Json> {
    let entries =
        ["parameters", "properties"].into_iter().filter_map(|field| holder.get(field)).flat_map(JsonRef::entries);
    entries.filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.into(), value.to_json())).collect()
}

fn kind_of(holder: JsonRef) -> Option<Kind> {
    Kind::ALL.into_iter().find(|kind| kind.word() == text(holder, "category"))
}

fn custom_node(custom: JsonRef) -> Option<(Name, NodeType)> {
    let name: &str =
        Some(text(custom, "name")).filter(|name| !name.is_empty() && text(custom, "category") != "tree")?;
    let param = |default: Json| match default {
        Json::String(text) if text.is_empty() => ParamSpec { optional: true, ..ParamSpec::new(Type::String) },
        default if Type::Any.read(&default).is_err() => ParamSpec { optional: true, ..ParamSpec::default() },
        default => ParamSpec { value_type: type_of(&default), default: Some(default), ..ParamSpec::default() },
    };
    let mut node_type = NodeType {
        kind: kind_of(custom).unwrap_or_default(),
        help: text(custom, "description").to_owned(),
        caption: Some(text(custom, "title")).filter(|title| *title != name).unwrap_or_default().to_owned(),
        params: properties(custom).into_iter().map(|(name, default)| (name, param(default))).collect(),
        ..NodeType::default()
    };
    node_type.caption = node_type.caption.replace('<', "{").replace('>', "}");
    Some((name.into(), node_type))
}

struct TreeReader<'a> {
    file: &'a str,
    nodes: BTreeMap<String, JsonRef<'a>>,
    tree_ids: &'a BTreeSet<&'a str>,
    custom: &'a BTreeMap<Name, NodeType>,
    visited: BTreeSet<String>,
    ancestors: Vec<String>,
    copied: usize,
}

fn child_ids(original: JsonRef) -> impl Iterator<Item = String> {
    original.get("children").into_iter().flat_map(JsonRef::items).chain(original.get("child")).filter_map(id_of)
}

impl<'a> TreeReader<'a> {
    fn new(
        file: &'a str,
        tree: JsonRef<'a>,
        tree_ids: &'a BTreeSet<&'a str>,
        custom: &'a BTreeMap<Name, NodeType>,
    ) -> Self {
        let mut nodes: BTreeMap<String, JsonRef> = BTreeMap::new();
        if let Some(all) = tree.get("nodes") {
            nodes.extend(all.entries().map(|(id, original)| (id.to_owned(), original)));
            nodes.extend(all.items().filter_map(|original| Some((id_of(original.get("id")?)?, original))));
        }
        Self { file, nodes, tree_ids, custom, visited: BTreeSet::new(), ancestors: Vec::new(), copied: 0 }
    }

    fn read(mut self, tree: JsonRef) -> Result<ImportedNode, Diagnostic> {
        let mut root: ImportedNode = match tree.get("root").and_then(id_of).filter(|id| !id.is_empty()) {
            Some(id) => self.branch(&id)?,
            None => ImportedNode::leaf("Sequence").remark("Nothing is attached to the root of the original."),
        };
        let detached: Vec<ImportedNode> = self.detached()?;
        if !detached.is_empty() && !root.is_built_in(&["Sequence", "Selector", "ReactiveSequence", "Priority"]) {
            root = ImportedNode::parent("Sequence", vec![root]);
        }
        root.children.extend(detached);
        for (name, value) in properties(tree) {
            root.remarks.push(format!("The tree's property {name} = {value} has no equal here."));
        }
        Ok(root)
    }

    /// The branches that the root does not reach, disabled. Cycles, which have no top node, come last.
    fn detached(&mut self) -> Result<Vec<ImportedNode>, Diagnostic> {
        let children: BTreeSet<String> = self.nodes.values().copied().flat_map(child_ids).collect();
        let mut ids: Vec<String> = self.nodes.keys().cloned().collect();
        ids.sort_by_key(|id| children.contains(id));
        let mut branches = Vec::new();
        for id in ids {
            if !self.visited.contains(&id) {
                let branch: ImportedNode =
                    self.branch(&id)?.remark("This is not attached to the root, so it is disabled.");
                branches.push(ImportedNode { disabled: true, ..branch });
            }
        }
        Ok(branches)
    }

    fn branch(&mut self, id: &str) -> Result<ImportedNode, Diagnostic> {
        let Some(original) = self.nodes.get(id).copied().filter(|_| !self.ancestors.iter().any(|above| above == id))
        else {
            return Ok(
                ImportedNode::leaf("Fail").remark(format!("The node '{id}' is missing, or would contain itself."))
            );
        };
        self.enter(id, original)?;
        let mut children: Vec<ImportedNode> = Vec::new();
        for child in child_ids(original) {
            children.push(self.branch(&child)?);
        }
        self.ancestors.pop();
        Ok(self.convert(original, children))
    }

    fn enter(&mut self, id: &str, original: JsonRef) -> Result<(), Diagnostic> {
        if !self.visited.insert(id.to_owned()) {
            self.copied += original.to_json().to_string().len();
        }
        self.ancestors.push(id.to_owned());
        let (code, cause) = if text(original, "name").is_empty() {
            (Code::Format, format!("the node '{id}' has no \"name\""))
        } else if self.ancestors.len() > MAX_LEVELS {
            (Code::Limit, format!("the tree is deeper than the limit of {MAX_LEVELS} levels"))
        } else if self.copied > MAX_COPIED_BYTES {
            (Code::Limit, "nodes that several parents share multiply past the limit of 2 MiB".to_owned())
        } else {
            return Ok(());
        };
        Err(problem_at(code, self.file, original.line(), cause))
    }

    fn convert(&self, original: JsonRef, mut children: Vec<ImportedNode>) -> ImportedNode {
        let (name, title): (&str, &str) = (text(original, "name"), text(original, "title"));
        let mut given: BTreeMap<Name, Json> = properties(original);
        let custom: Option<&NodeType> = self.custom.get(name);
        let label: String = given.iter().fold(title.to_owned(), |label, (property, value)| {
            label.replacen(&format!("<{property}>"), &value.as_str().map_or(value.to_string(), str::to_owned), 1)
        });
        let is_tree = text(original, "category") == "tree" || self.tree_ids.contains(name) || is_uuid(name);
        let equal: Option<ImportedNode> = if is_tree && children.is_empty() {
            let title: String = if title.is_empty() { name } else { title }.to_owned();
            Some(ImportedNode::new(
                TypeRef::Subtree { id: name.to_owned(), title, sharing: Sharing::Nothing },
                Vec::new(),
            ))
        } else {
            custom.is_none().then(|| equivalent(name, &mut given, &mut children)).flatten()
        };
        let mut node: ImportedNode = match equal {
            Some(node) => given.iter().fold(node, |node, (property, value)| {
                node.remark(format!("The property {property} = {value} has no equal here."))
            }),
            None => foreign(original, given, children, custom.is_some()),
        };
        let is_usual_caption = |custom: &NodeType| custom.caption == title.replace('<', "{").replace('>', "}");
        if !is_usual_title(name, title) && !custom.is_some_and(is_usual_caption) {
            node.name = label;
        }
        node.notes.push(text(original, "description").to_owned());
        for (field, value) in original.entries().filter(|(field, _)| !NODE_FIELDS.contains(field)) {
            node.remarks.push(format!("The field \"{field}\": {} has no equal here.", value.to_json()));
        }
        node
    }
}

/// behavior3's editor calls a subtree by its id.
fn is_uuid(name: &str) -> bool {
    name.len() == 36
        && name.split('-').count() == 5
        && name.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

/// Whether a title only repeats the type, as the editor's own do.
fn is_usual_title(name: &str, title: &str) -> bool {
    const USUAL: [&str; 4] =
        ["Repeat <maxLoop>x", "Max <maxTime>ms", "Wait <milliseconds>ms", "Limit <maxLoop> Activations"];
    title == name || USUAL.contains(&title) || title.eq_ignore_ascii_case(&type_title(name))
}

fn foreign(
    original: JsonRef,
    given: BTreeMap<Name, Json>,
    children: Vec<ImportedNode>,
    is_custom: bool,
) -> ImportedNode {
    let name: &str = text(original, "name");
    let mut node = ImportedNode::new(TypeRef::Custom(name.into(), kind_of(original)), children);
    for (property, value) in given {
        match Type::Any.read(&value) {
            Ok(_) if value.get("$key").is_none() => node.params.push((property, ParamValue::Literal(value))),
            _ => node.remarks.push(format!("The property {property} = {value} has no equal here.")),
        }
    }
    match name {
        "Wait" if !is_custom => {
            node.remark("This Wait has no number of milliseconds, so it is taken for the game's own.")
        }
        "Limiter" if !is_custom => {
            node.remark("This Limiter lacks its number or its child, so the game must provide it.")
        }
        _ => node,
    }
}

/// The built-in equivalent of a behavior3 node. It takes `children`, and removes the properties it uses from `given`.
fn equivalent(name: &str, given: &mut BTreeMap<Name, Json>, children: &mut Vec<ImportedNode>) -> Option<ImportedNode> {
    let number =
        |property: &str| given.get(property).map(|value| value.as_f64().or_else(|| value.as_str()?.parse().ok()));
    let seconds = |property: &str| {
        let milliseconds: f64 = number(property)??;
        (milliseconds.is_finite() && milliseconds >= 0.0)
            .then(|| ParamValue::Literal(canonical_json(&(milliseconds / 1000.0).into())))
    };
    // No limit, 0 and -1 all mean forever.
    let rounds = || {
        let limit: f64 = number("maxLoop").unwrap_or(Some(0.0))?;
        Some((limit > 0.0 && limit < 1e15).then(|| ParamValue::Literal((limit.ceil() as i64).into())))
    };
    let (mut node, used): (ImportedNode, &str) = match (name, children.len()) {
        ("Sequence", _) => (ImportedNode::leaf("ReactiveSequence"), ""),
        ("Priority", _) => (ImportedNode::leaf("Priority"), ""),
        ("MemSequence", _) => (ImportedNode::leaf("Sequence"), ""),
        ("MemPriority", _) => (ImportedNode::leaf("Selector"), ""),
        ("Succeeder", 0) => (ImportedNode::leaf("Succeed"), ""),
        ("Failer", 0) => (ImportedNode::leaf("Fail"), ""),
        ("Runner", 0) => (ImportedNode::leaf("Idle"), ""),
        ("Error", 0) => {
            let remark = "The original gives an error, which ends all above it. This fails, so a Priority goes on.";
            (ImportedNode::leaf("Fail").remark(remark), "")
        }
        ("Wait", 0) if given.is_empty() => {
            (ImportedNode::leaf("Wait").with("seconds", ParamValue::Literal(0.into())), "")
        }
        ("Wait", 0) => (ImportedNode::leaf("Wait").with("seconds", seconds("milliseconds")?), "milliseconds"),
        ("Inverter", ..=1) => (ImportedNode::leaf("Inverter"), ""),
        ("MaxTime", ..=1) => (ImportedNode::leaf("Timeout").with("seconds", seconds("maxTime")?), "maxTime"),
        ("RepeatUntilFailure" | "Repeater", ..=1) => {
            (ImportedNode::looping("Repeat", rounds()?, Vec::new()), "maxLoop")
        }
        ("RepeatUntilSuccess", ..=1) => (ImportedNode::looping("Retry", rounds()?, Vec::new()), "maxLoop"),
        ("Limiter", 1) => {
            let limit = ImportedNode::leaf("Limit")
                .with("times", rounds()??)
                .with("counting", ParamValue::Literal("starts".into()));
            let remark = "This counts the child's starts until the tree restarts, but not a condition that fails. The \
                          original counts its ends, and behavior3js forgets them each time that it starts.";
            (limit.remark(remark), "maxLoop")
        }
        _ => return None,
    };
    if number("maxLoop") == Some(Some(0.0)) && used == "maxLoop" {
        node = node.remark("A maxLoop of 0 is taken for no limit, as in early versions; the latest runs no round.");
    }
    if name == "MaxTime" {
        node = node.remark("When the time is up the child is halted; the original gives it one more tick first.");
    }
    given.remove(used);
    node.children = std::mem::take(children);
    if node.children.is_empty() && node.is_built_in(&["Inverter", "Timeout", "Repeat", "Retry"]) {
        node.children.push(ImportedNode::leaf("Fail").remark("The original has no child here, which is an error."));
    }
    if name == "Repeater" {
        node.children = vec![ImportedNode::parent("AlwaysSucceed", std::mem::take(&mut node.children))];
        if node.param("count").is_some() {
            node = node.remark("The original gives the result of its last round; this succeeds.");
        }
    }
    Some(node)
}
