//! A branch in words: what the outline of every format says of each node.

use treewright_model::format::{caption_within, state_label};
use treewright_model::{BuiltIn, Catalog, Json, Node, Role, Transition, Tree};

use super::values::{param_lines, value_words};
use crate::text_flow::MAX_TEXT_CHARS;
use crate::words::{role, transition_label};

pub struct OutlineNode {
    /// What it is to its parent, such as "Then".
    pub role: Option<String>,
    pub title: String,
    /// Its caption if it has a name, and whether it is disabled.
    pub remarks: Vec<String>,
    /// Parameters and transitions, each with its label.
    pub details: Vec<(String, String)>,
    pub note: String,
    /// The project paths of the trees that it may run.
    pub embeds: Vec<String>,
    /// Whether the order of its children matters.
    pub is_ordered: bool,
    pub children: Vec<OutlineNode>,
}

impl OutlineNode {
    /// `node` is in `tree`. Embedded trees are not entered.
    pub fn new(catalog: &Catalog, tree: &Tree, parent: Option<&Node>, node: &Node) -> Self {
        use BuiltIn::*;
        let caption = caption_within(node, catalog, MAX_TEXT_CHARS);
        let (title, caption) = match node.name.trim() {
            name if name.is_empty() || name == caption => (caption, None),
            name => (name.to_owned(), Some(caption)),
        };
        let built_in = catalog.built_in(node);
        let mut details = parameters(catalog, node);
        if built_in == Some(StateMachine) {
            details.extend(transitions(catalog, node, "From any state to", node.param(Transition::LIST)));
        }
        if let Some(machine) = parent.filter(|parent| catalog.built_in(parent) == Some(StateMachine)) {
            details.extend(transitions(catalog, machine, "To", node.setting(Transition::LIST)));
        }
        Self {
            role: parent.and_then(|parent| role(catalog, parent, node)),
            title,
            remarks: caption.into_iter().chain(node.disabled.then(|| "disabled".to_owned())).collect(),
            details,
            note: node.note.trim().to_owned(),
            embeds: tree.embedded_paths(node),
            is_ordered: node.children.len() > 1
                && matches!(built_in, None | Some(Sequence | ReactiveSequence | Selector | Priority)),
            children: node.children.iter().map(|child| Self::new(catalog, tree, Some(node), child)).collect(),
        }
    }
}

/// Those that the node gives, in the order of its type, and then any that its type lacks.
fn parameters(catalog: &Catalog, node: &Node) -> Vec<(String, String)> {
    let specs = catalog.nodes.get(&node.type_name).map(|node_type| &node_type.params);
    let mut given: Vec<_> = node.params.iter().filter(|(_, value)| !value.is_null()).collect();
    given.sort_by_key(|(name, _)| specs.and_then(|specs| specs.get_index_of(*name)).unwrap_or(usize::MAX));
    let mut lines = Vec::new();
    for (name, value) in given {
        let spec = specs.and_then(|specs| specs.get(name));
        match (spec.map(|spec| spec.role), value.as_object()) {
            (Some(Role::Transitions), _) => {}
            (Some(Role::Keys), Some(arguments)) => {
                lines.extend(arguments.iter().map(|(key, given)| (format!("Given {key}"), value_words(given))));
            }
            _ => lines.extend(param_lines(name, value, spec)),
        }
    }
    lines
}

fn transitions(catalog: &Catalog, machine: &Node, verb: &str, written: Option<&Json>) -> Vec<(String, String)> {
    let line = |transition: Transition| {
        let state = machine.children.iter().find(|state| state.id == transition.to);
        let target = state.map_or_else(|| transition.to.to_string(), |state| state_label(state, catalog));
        (format!("{verb} {target}"), transition_label(&transition))
    };
    Transition::all(written).map(line).collect()
}
