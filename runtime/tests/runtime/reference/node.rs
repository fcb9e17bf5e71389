//! The nodes of a project as one list, each with all that it keeps.

use std::collections::HashMap;

use serde_json::Value as Json;
use treewright_runtime::Status;

use crate::generate::is_composite;

/// The blackboard names of `a`, `b` and `n`.
type Keys = HashMap<&'static str, String>;

#[derive(Clone, Default)]
pub struct Node {
    pub id: String,
    pub type_name: String,
    pub params: Json,
    pub as_child: Json,
    pub weight: Json,
    /// `None` is a disabled child.
    pub slots: Vec<Option<usize>>,
    pub keys: Keys,
    pub running: bool,
    /// When it was halted, if a `Resume` will have it go on.
    pub paused_at: Option<u64>,
    pub started_in: u64,
    /// What its `$expr` inputs gave as it started.
    pub captured: HashMap<String, f64>,
    pub position: usize,
    pub order: Vec<usize>,
    pub deadline: u64,
    pub seconds_shown: Option<u64>,
    pub rounds: Option<i64>,
    pub needed: (usize, usize),
    pub results: Vec<Status>,
    pub outcome: (bool, u32),
    /// A machine's current state has yet to start.
    pub is_starting: bool,
    /// What a `Once` remembers.
    pub remembered: Option<Status>,
    /// What a `Limit` has counted.
    pub used: u64,
}

/// Adds the top file's nodes to `nodes`, and gives its root.
pub fn load(nodes: &mut Vec<Node>, files: &[Json]) -> Option<usize> {
    load_branch(nodes, files, &files[0]["root"], "", &["a", "b", "n"].map(|key| (key, key.to_owned())).into())
}

fn load_branch(nodes: &mut Vec<Node>, files: &[Json], json: &Json, prefix: &str, keys: &Keys) -> Option<usize> {
    if json["disabled"] == true {
        return None;
    }
    let (id, type_name) = (format!("{prefix}{}", json["id"].as_str()?), json["type"].as_str()?.to_owned());
    let [params, as_child, weight] = ["params", "as_child", "weight"].map(|field| json[field].clone());
    let mut slots: Vec<_> =
        json["children"].as_array()?.iter().map(|child| load_branch(nodes, files, child, prefix, keys)).collect();
    if let Some(path) = params["tree"].as_str() {
        let alias = params["keys"]["n"]["$key"].as_str().map(|outer| keys[outer].clone());
        let inner = [("a", "a".to_owned()), ("b", format!("{id}/b")), ("n", alias.unwrap_or(format!("{id}/n")))];
        let root = &files[path[..1].parse::<usize>().ok()?]["root"];
        slots = vec![load_branch(nodes, files, root, &format!("{id}/"), &inner.into())];
    }
    if slots == [None] && !is_composite(&type_name) {
        return None;
    }
    nodes.push(Node { id, type_name, params, as_child, weight, slots, keys: keys.clone(), ..Node::default() });
    Some(nodes.len() - 1)
}
