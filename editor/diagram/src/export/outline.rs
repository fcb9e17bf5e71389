//! A branch in words: what the outline of every format says of each node.

use rustc_hash::FxHashMap;
use treewright_model::format::caption_within;
use treewright_model::{BuiltIn, Catalog, Json, Name, Node, Role, Transition, Tree, shortened};

use super::values::{param_lines, value_words};
use crate::text_flow::MAX_TEXT_CHARS;
use crate::words::{numbers_children, role, target_label, transition_label};

pub struct OutlineNode {
    /// Its turn among its siblings, as in the picture.
    pub number: Option<u32>,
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
    pub children: Vec<OutlineNode>,
}

/// The children of a state machine, by id.
type States<'a> = FxHashMap<&'a Name, &'a Node>;

impl OutlineNode {
    /// `node` is in `tree`. Embedded trees are not entered.
    pub fn new(catalog: &Catalog, tree: &Tree, parent: Option<&Node>, node: &Node) -> Self {
        Self::among(catalog, tree, parent, parent.and_then(|parent| states_of(catalog, parent)).as_ref(), node)
    }

    /// `siblings` are those of a state.
    fn among(catalog: &Catalog, tree: &Tree, parent: Option<&Node>, siblings: Option<&States>, node: &Node) -> Self {
        let caption = shortened(&caption_within(node, catalog, MAX_TEXT_CHARS), MAX_TEXT_CHARS).into_owned();
        let (title, caption) = match node.name.trim() {
            name if name.is_empty() || name == caption => (caption, None),
            name => (name.to_owned(), Some(caption)),
        };
        let states = states_of(catalog, node);
        let mut details = parameters(catalog, node);
        if let Some(states) = &states {
            details.extend(transitions(catalog, states, "From any state to", node.param(Transition::LIST)));
        }
        if let Some(siblings) = siblings {
            details.extend(transitions(catalog, siblings, "To", node.setting(Transition::LIST)));
        }
        let mut children: Vec<Self> =
            node.children.iter().map(|child| Self::among(catalog, tree, Some(node), states.as_ref(), child)).collect();
        if numbers_children(node, catalog.nodes.get(&node.type_name).map(AsRef::as_ref)) {
            let enabled = children.iter_mut().zip(&node.children).filter(|(_, child)| !child.disabled);
            for ((child, _), number) in enabled.zip(1..) {
                child.number = Some(number);
            }
        }
        Self {
            number: None,
            role: parent.and_then(|parent| role(catalog, parent, node)),
            title,
            remarks: caption.into_iter().chain(node.disabled.then(|| "disabled".to_owned())).collect(),
            details,
            note: node.note.trim().to_owned(),
            embeds: tree.embedded_paths(node),
            children,
        }
    }

    /// What stands before it in a list.
    pub fn marker(&self) -> String {
        self.number.map_or_else(|| "- ".to_owned(), |number| format!("{number}. "))
    }
}

fn states_of<'a>(catalog: &Catalog, node: &'a Node) -> Option<States<'a>> {
    let is_machine = catalog.built_in(node) == Some(BuiltIn::StateMachine);
    is_machine.then(|| node.children.iter().map(|state| (&state.id, &**state)).collect())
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

fn transitions(catalog: &Catalog, states: &States, verb: &str, written: Option<&Json>) -> Vec<(String, String)> {
    let line = |transition: Transition| {
        let state = states.get(&transition.to);
        let target = state.map_or_else(|| transition.to.to_string(), |state| target_label(state, catalog));
        (format!("{verb} {target}"), transition_label(&transition))
    };
    Transition::all(written).map(line).collect()
}
