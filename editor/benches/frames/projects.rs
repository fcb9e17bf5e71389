//! The projects that the benchmark opens.

use std::sync::Arc;

use serde_json::json;
use tempfile::TempDir;
use treewright_model::format::write_tree;
use treewright_model::{BuiltIn, Json, KeyDecl, Node, Tree, Type, key_binding};

pub const TREE: &str = "tree0.tree.json";
const FAN_OUT: usize = 4;
const VERBS: [&str; 10] = ["Fly", "Spawn", "Attack", "Follow", "Show", "Play", "Guard", "Dock", "Scan", "Repair"];
const THINGS: [&str; 8] = ["Ship", "Convoy", "Camera", "Alert", "Turret", "Station", "Drone", "Beacon"];

/// `trees` trees of `nodes` nodes each, and a catalog of `types` actions.
pub fn project(trees: usize, nodes: usize, types: usize) -> TempDir {
    let folder = TempDir::new().expect("a temporary folder");
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).expect("room for the project");
    write("game.nodes.json", &catalog(types).to_string());
    let speed = KeyDecl { default: Some(json!(3)), ..KeyDecl::new(Type::Float) };
    let tree = Tree { blackboard: [("speed".into(), speed)].into(), root: Some(branch(0, nodes)), ..Tree::default() };
    let text: String = write_tree(&tree);
    (0..trees).for_each(|number| write(&format!("tree{number}.tree.json"), &text));
    folder
}

fn type_name(number: usize) -> String {
    format!("{}{}{number}", VERBS[number % VERBS.len()], THINGS[number / VERBS.len() % THINGS.len()])
}

fn catalog(types: usize) -> Json {
    let entry = |number: usize| {
        let (verb, thing): (&str, &str) = (VERBS[number % VERBS.len()], THINGS[number / VERBS.len() % THINGS.len()]);
        let node_type: Json = json!({
            "kind": "action", "category": thing, "keywords": [verb.to_lowercase(), "mission"],
            "caption": format!("{verb} at {{speed}}"),
            "help": format!("Tells the nearest {thing} to {verb} at the given speed, and waits until it is done."),
            "params": { "speed": { "type": "float", "default": 1 } },
        });
        (type_name(number), node_type)
    };
    json!({ "format": 1, "nodes": (0..types).map(entry).collect::<Json>() })
}

/// An even branch of `size` nodes, numbered from `first`.
fn branch(first: usize, size: usize) -> Arc<Node> {
    let id: String = node_id(first);
    if size == 1 {
        return Arc::new(leaf(id, first));
    }
    let bound = |child: usize| (size - 1) * child / FAN_OUT;
    let children = (0..FAN_OUT).filter(|child| bound(child + 1) > bound(*child));
    let children: Vec<Arc<Node>> =
        children.map(|child| branch(first + 1 + bound(child), bound(child + 1) - bound(child))).collect();
    Arc::new(Node { name: format!("Stage {first}"), children, ..Node::new(id, BuiltIn::Sequence) })
}

pub fn node_id(number: usize) -> String {
    format!("n{number}")
}

/// All succeed, and half take time, so that a rehearsal keeps moving.
fn leaf(id: String, number: usize) -> Node {
    let (type_name, params): (String, Vec<(&str, Json)>) = match number % 4 {
        0 => (BuiltIn::Wait.name().into(), vec![("seconds", json!(0.05))]),
        1 => (BuiltIn::Check.name().into(), vec![("condition", json!(format!("speed < {}", number + 10)))]),
        2 => (BuiltIn::Set.name().into(), vec![("key", key_binding("speed")), ("value", json!("min(speed + 1, 9)"))]),
        _ => (type_name(number % 20), vec![("speed", key_binding("speed"))]),
    };
    Node { params: params.into_iter().collect(), ..Node::new(id, type_name) }
}
