//! Times, values and nodes as a designer reads them.

use treewright_model::format::node_label;
use treewright_model::{Address, Name};
use treewright_runtime::outline::Outline;
pub use treewright_runtime::words::{reason, time, value};
use treewright_runtime::{KeyIndex, NodeIndex, Value};

/// How many names a sentence lists.
const MAX_NAMES: usize = 4;

/// What the node's row and card say.
pub fn title(outline: &Outline, node: NodeIndex) -> String {
    node_label(outline.source(node), &outline.sources().catalog)
}

/// A key's name, and the tree that it is in if that is an embedded one: `alert (in Patrol)`.
pub fn key(outline: &Outline, key: KeyIndex) -> String {
    let (address, name) = (outline.key_address(key), &outline.key(key).name);
    match Address::new(&address).embedding().and_then(|embedding| outline.find(embedding.as_str())) {
        Some(embedding) => format!("{name} (in {})", title(outline, embedding)),
        None if address == name.as_str() => address,
        None => format!("{name} ({})", outline.key(key).declaration.scope.word()),
    }
}

/// ` with shots 4 and target not set`, or nothing for no inputs.
pub fn inputs(inputs: &[(Name, Option<Value>)]) -> String {
    let each: Vec<String> = inputs.iter().map(|(name, given)| format!("{name} {}", value(given.as_ref()))).collect();
    if each.is_empty() { String::new() } else { format!(" with {}", each.join(" and ")) }
}

/// "a, b, c, d and 3 more"
pub fn listed(names: impl Iterator<Item = String>) -> Option<String> {
    let mut names: Vec<String> = names.collect();
    if names.len() > MAX_NAMES + 1 {
        let more: usize = names.split_off(MAX_NAMES).len();
        names.push(format!("{more} more"));
    }
    let last: String = names.pop()?;
    Some(if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) })
}
