//! Reads `*.tree.json`, and the branches that the clipboard holds.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::derived_id;
use super::json::JsonRef;
use super::parsed::Parsed;
use super::reader::{FileReader, read_authored, read_document, read_object};
use super::syntax::read_json_text;
use super::writer::canonical_number;
use crate::{
    Address, BranchColor, Code, Diagnostic, EMBEDDED_TREE, Extras, Fields, Json, KeyDecl, MAX_LEVELS, MAX_NODES, Name,
    Node, Place, ProjectPath, Severity, Tree, remove_allowed, shortened,
};

pub(super) const TREE_FIELDS: [&str; 4] = ["format", "description", "blackboard", "root"];
pub(super) const NODE_FIELDS: [&str; 12] = [
    "id",
    "type",
    "name",
    "note",
    "show_note",
    "branch_color",
    "disabled",
    "weight",
    "allow",
    "as_child",
    "params",
    "children",
];

/// The field in which a merge leaves its conflicts. It stays among a tree's extras, since only the editor reads it.
pub const CONFLICTS_FIELD: &str = "conflicts";

/// Branches of a tree, with the keys that they use.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fragment {
    pub nodes: Vec<Arc<Node>>,
    pub blackboard: BTreeMap<Name, KeyDecl>,
}

/// Reads a tree. A node whose id is missing, unusable or taken gets a new one, the same on every reading.
pub fn read_tree(file: &str, bytes: &[u8]) -> Parsed<Tree> {
    read_authored(file, bytes, read_top)
}

/// Reads what [`write_tree`](super::write_tree) wrote, even past the limit of a file's size.
pub fn read_tree_text(file: &str, text: &str) -> Parsed<Tree> {
    read_document(file, read_json_text(file, text), |reader, top| {
        reader.accepts_format(top).then(|| read_top(reader, top))?
    })
}

fn read_top(reader: &mut FileReader, top: JsonRef) -> Option<Tree> {
    let root: Vec<JsonRef> = top.get("root").filter(|root| !root.is_null()).into_iter().collect();
    let tree = Tree {
        root: read_branches(reader, &root)?.pop(),
        blackboard: read_blackboard(reader, top),
        description: top.get("description").map(|text| reader.text(text).to_owned()).unwrap_or_default(),
        extras: read_tree_extras(reader, top),
    };
    remove_allowed(&tree, &mut reader.problems);
    Some(tree)
}

/// Reads what [`write_fragment`](super::write_fragment) wrote, the text of a whole tree, or that of one node.
pub fn read_fragment(text: &str) -> Result<Fragment, Vec<Diagnostic>> {
    let parsed: Parsed<Fragment> = read_object("clipboard", text.as_bytes(), |reader, top| {
        if top.get("type").is_some() {
            return Some(Fragment { nodes: read_branches(reader, &[top])?, ..Fragment::default() });
        }
        reader.accepts_format(top).then_some(())?;
        let listed = top.get("nodes").into_iter().flat_map(JsonRef::items);
        let branches: Vec<JsonRef> = listed.chain(top.get("root")).collect();
        if branches.is_empty() {
            reader.reject(top, "holds no nodes");
        }
        Some(Fragment { nodes: read_branches(reader, &branches)?, blackboard: read_blackboard(reader, top) })
    });
    parsed.into_result()
}

fn read_tree_extras(reader: &mut FileReader, top: JsonRef) -> Extras {
    let mut extras: Extras = reader.extras(top, &[&TREE_FIELDS[..], &[CONFLICTS_FIELD]].concat());
    if let Some(at) = top.get(CONFLICTS_FIELD) {
        extras.fields.insert(CONFLICTS_FIELD, reader.literal(at));
        for conflict in at.items() {
            let place: Place =
                conflict.get("node").and_then(JsonRef::as_str).map_or(Place::File, |id| Place::Node(id.into()));
            let message = "a merge left a conflict here; choose a side of it in the editor, and save";
            reader.report(Diagnostic {
                severity: Severity::Warning,
                place,
                ..reader.error(Code::MergeConflict, conflict, message)
            });
        }
    }
    extras
}

fn read_blackboard(reader: &mut FileReader, top: JsonRef) -> BTreeMap<Name, KeyDecl> {
    let mut keys = BTreeMap::new();
    for (name, at) in top.get("blackboard").map(|keys| reader.entries(keys)).into_iter().flatten() {
        reader.place = Place::Key(name.into());
        reader.lines.insert(reader.place.clone(), at.line());
        if reader.accepts_depth(at) {
            keys.insert(name.into(), reader.key(at));
        }
    }
    reader.place = Place::File;
    keys
}

/// `None` when a limit is passed.
fn read_branches(reader: &mut FileReader, branches: &[JsonRef]) -> Option<Vec<Arc<Node>>> {
    let mut nodes = NodeReader { reader, count: 0, taken: Default::default(), made: Default::default() };
    branches.iter().try_for_each(|branch| nodes.check_limits_and_reserve_ids(*branch, 1))?;
    let read: Vec<Arc<Node>> = branches.iter().filter_map(|branch| nodes.node(*branch, "")).collect();
    reader.place = Place::File;
    Some(read)
}

/// An id is text, but people also write plain numbers.
fn written_id<'a>(node: JsonRef<'a>) -> Option<&'a str> {
    node.get("id").and_then(|id| id.as_str().or(id.digits())).filter(|id| !id.is_empty())
}

struct NodeReader<'a> {
    reader: &'a mut FileReader,
    count: usize,
    taken: FxHashSet<Name>,
    /// How many ids have been tried for each parent and type.
    made: FxHashMap<u64, u64>,
}

impl NodeReader<'_> {
    /// Runs before any node is built. `None` when a limit is passed.
    fn check_limits_and_reserve_ids(&mut self, at: JsonRef, level: usize) -> Option<()> {
        self.count += 1;
        let passed = if level > MAX_LEVELS {
            Some(format!("the tree is deeper than the limit of {MAX_LEVELS} levels"))
        } else {
            (self.count > MAX_NODES).then(|| format!("the tree is larger than the limit of {MAX_NODES} nodes"))
        };
        if let Some(cause) = passed {
            self.reader.lose(self.reader.error(Code::Limit, at, cause));
            return None;
        }
        self.taken.extend(written_id(at).map(Name::from));
        for child in at.get("children").into_iter().flat_map(JsonRef::items) {
            self.check_limits_and_reserve_ids(child, level + 1)?;
        }
        Some(())
    }

    fn node(&mut self, at: JsonRef, parent: &str) -> Option<Arc<Node>> {
        self.reader.object(at)?;
        let mut node: Node = self.own_fields(at, parent);
        if let Some(children) = at.get("children") {
            let mut new_ids: FxHashMap<&str, Name> = FxHashMap::default();
            for written in self.reader.items(children) {
                if let Some(child) = self.node(written, &node.id) {
                    if let Some(old) = written_id(written).filter(|old| child.id != *old) {
                        new_ids.entry(old).or_insert_with(|| child.id.clone());
                    }
                    node.children.push(child);
                }
                self.reader.place = Place::Node(node.id.clone());
            }
            if !new_ids.is_empty() {
                // Transitions follow a state whose id was unusable, unless a sibling has kept that id.
                node.children.iter().for_each(|child| _ = new_ids.remove(child.id.as_str()));
                node.retarget_states(&|id| Some(new_ids.get(id).cloned().unwrap_or_else(|| id.into())));
            }
        }
        node.extras = self.reader.extras(at, &NODE_FIELDS);
        Some(Arc::new(node))
    }

    fn own_fields(&mut self, at: JsonRef, parent: &str) -> Node {
        let type_name: &str = at.get("type").and_then(JsonRef::as_str).unwrap_or_default();
        let mut node = Node::new(self.id(at, parent, type_name), type_name);
        let reader: &mut FileReader = self.reader;
        for (name, value) in at.entries() {
            match name {
                "id" if value.digits().is_some() => {}
                "id" | "type" => _ = reader.text(value),
                "name" => node.name = reader.text(value).to_owned(),
                "note" => node.note = reader.text(value).to_owned(),
                "show_note" => node.show_note = reader.flag(value),
                "branch_color" => node.branch_color = read_branch_color(reader, value),
                "disabled" => node.disabled = reader.flag(value),
                "weight" => node.weight = read_weight(reader, &node.id, value),
                "allow" => node.allow = reader.texts(value),
                "as_child" => node.as_child = read_fields(reader, value, |name| Place::of_setting(&node.id, name)),
                "params" => node.params = read_fields(reader, value, |name| Place::Param(node.id.clone(), name.into())),
                _ => {}
            }
        }
        if type_name.is_empty() {
            reader.report(reader.error(Code::Format, at, "a node needs a \"type\", such as \"Sequence\""));
        }
        if let Some(Json::String(path)) = node.params.get_mut("tree").filter(|_| type_name == EMBEDDED_TREE) {
            *path = ProjectPath::with_slashes(path);
        }
        node
    }

    /// Reads or makes the node's id. The next problems are reported at this node.
    fn id(&mut self, at: JsonRef, parent: &str, type_name: &str) -> Name {
        let written: Option<&str> = written_id(at);
        let fault: Option<(Code, String)> = written.and_then(|id| self.id_fault(id));
        let id: Name = match written {
            Some(id) if fault.is_none() => id.into(),
            _ => self.fresh_id(parent, type_name),
        };
        self.reader.place = Place::Node(id.clone());
        self.reader.lines.insert(self.reader.place.clone(), at.get("type").unwrap_or(at).line());
        if let Some((code, cause)) = fault {
            self.reader.report(self.reader.error(code, at.get("id").unwrap_or(at), cause));
        }
        id
    }

    fn id_fault(&self, id: &str) -> Option<(Code, String)> {
        if id.contains(Address::SEPARATOR) {
            return Some((Code::Format, format!("the id '{}' may not contain '/'", shortened(id, 60))));
        }
        let line: u32 = self.reader.lines.line(&Place::Node(id.into()))?;
        Some((Code::DuplicateId, format!("duplicate id '{}': the node on line {line} has it too", shortened(id, 60))))
    }

    fn fresh_id(&mut self, parent: &str, type_name: &str) -> Name {
        let seed = derived_id::seed(parent, type_name);
        let tries: &mut u64 = self.made.entry(seed).or_default();
        loop {
            *tries += 1;
            let id = derived_id::nth(seed, *tries);
            if self.taken.insert(id.clone()) {
                self.reader.lines.made_ids.push(id.clone());
                return id;
            }
        }
    }
}

fn read_branch_color(reader: &mut FileReader, at: JsonRef) -> Option<BranchColor> {
    let color = at.as_str().and_then(BranchColor::from_word);
    if color.is_none() && !at.is_null() {
        reader.reject(at, &format!("must be one of {}", BranchColor::ALL.map(BranchColor::word).join(", ")));
    }
    color
}

/// A number, or an object for the checker to read as a key or a formula.
fn read_weight(reader: &mut FileReader, id: &Name, at: JsonRef) -> Option<Json> {
    reader.lines.insert(Place::of_setting(id, "weight"), at.line());
    let written: Json = reader.literal(at);
    if written.is_object() { Some(written) } else { reader.number(at).map(canonical_number) }
}

fn read_fields(reader: &mut FileReader, at: JsonRef, place: impl Fn(&str) -> Place) -> Fields {
    let entries = reader.entries(at);
    entries
        .map(|(name, value)| {
            reader.lines.insert(place(name), value.line());
            (name, reader.literal(value))
        })
        .collect()
}
