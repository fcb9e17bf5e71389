//! A conflict, as a merged tree keeps it in its `"conflicts"` field until someone chooses a side.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use treewright_model::format::{CONFLICTS_FIELD, type_title};
use treewright_model::{Catalog, Json, Name, Tree};

use super::difference::{differences, excerpts, listed, summaries, value_differences};
use super::indexed::IndexedTree;
use super::transition_words::{transition_choices, transition_lists};
use super::versions::Side;
use super::wording::Wording;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Conflict {
    #[serde(flatten)]
    pub(super) about: About,
    /// The side that the tree has meanwhile.
    pub in_use: Side,
    /// Each side's value; `null` if it has none.
    pub(super) ours: Json,
    pub(super) theirs: Json,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "about", rename_all = "snake_case")]
pub enum About {
    /// The description, or an unknown field of the file.
    File {
        field: Name,
    },
    Key {
        key: Name,
    },
    /// A node's name, note, weight or the like.
    Field {
        node: Name,
        field: Name,
    },
    Param {
        node: Name,
        param: Name,
    },
    /// An entry of a node's `as_child`.
    Setting {
        node: Name,
        setting: Name,
    },
    /// A node's type together with its parameters.
    Type {
        node: Name,
    },
    /// The order of a node's children.
    Order {
        node: Name,
    },
    /// Where some nodes belong. The values say in words what each side did.
    /// The side that is not in use is reached by placing and removing these.
    Structure {
        node: Name,
        place: Vec<Placement>,
        remove: Vec<Name>,
        /// The types, with their parameters, that go with those children.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        types: BTreeMap<Name, Json>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Placement {
    pub id: Name,
    /// Empty for the root.
    pub parent: Name,
    /// The sibling before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Name>,
    /// The node without its children, for when the tree does not have it.
    pub node: Json,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<String>,
}

fn stored(tree: &Tree) -> &[Json] {
    tree.extras.fields.get(CONFLICTS_FIELD).and_then(Json::as_array).map_or(&[], Vec::as_slice)
}

/// The unresolved conflicts of a tree.
pub fn conflicts_in(tree: &Tree) -> Vec<Conflict> {
    stored(tree).iter().filter_map(|entry| Conflict::deserialize(entry).ok()).collect()
}

/// Replaces the tree's conflicts. Entries that this version does not understand stay.
pub fn store_conflicts(tree: &mut Tree, conflicts: &[Conflict]) {
    let unknown = stored(tree).iter().filter(|entry| Conflict::deserialize(*entry).is_err()).cloned();
    let entries: Vec<Json> =
        conflicts.iter().filter_map(|each| serde_json::to_value(each).ok()).chain(unknown).collect();
    if !entries.is_empty() {
        tree.extras.fields.insert(CONFLICTS_FIELD, entries);
    } else if !stored(tree).is_empty() {
        tree.extras.fields.remove(CONFLICTS_FIELD);
    }
}

impl Conflict {
    pub(super) fn new(about: About, ours: Json, theirs: Json) -> Self {
        Self { about, in_use: Side::Ours, ours, theirs }
    }

    pub(super) fn value(&self, side: Side) -> &Json {
        if side == Side::Ours { &self.ours } else { &self.theirs }
    }

    /// The same conflict, with its sides swapped if need be so that the one in use is called `side`.
    pub(super) fn with_in_use_called(&self, side: Side) -> Self {
        let mut conflict = Self { in_use: side, ..self.clone() };
        if side != self.in_use {
            std::mem::swap(&mut conflict.ours, &mut conflict.theirs);
        }
        conflict
    }

    /// The node to look at.
    pub fn node(&self) -> Option<&Name> {
        match &self.about {
            About::File { .. } | About::Key { .. } => None,
            About::Field { node, .. }
            | About::Param { node, .. }
            | About::Setting { node, .. }
            | About::Type { node }
            | About::Order { node }
            | About::Structure { node, .. } => Some(node),
        }
    }

    /// The words for each of a tree's `conflicts`.
    pub fn describe(conflicts: &[Self], tree: &Tree, catalog: &Catalog) -> Vec<Wording> {
        if conflicts.is_empty() {
            return Vec::new();
        }
        let tree = IndexedTree::of(tree);
        conflicts.iter().map(|conflict| conflict.wording(&tree, catalog)).collect()
    }

    fn wording(&self, tree: &IndexedTree, catalog: &Catalog) -> Wording {
        let label: String = self.node().map(|node| tree.quoted(node, catalog)).unwrap_or_default();
        let title: String = match &self.about {
            About::File { field } => format!("The tree's {field}"),
            About::Key { key } => format!("The key '{key}'"),
            About::Field { field, .. } | About::Param { param: field, .. } | About::Setting { setting: field, .. } => {
                format!("{} of {label}", type_title(field))
            }
            About::Type { .. } => format!("The type of {label}"),
            About::Order { .. } => format!("The order under {label}"),
            About::Structure { .. } => format!("What becomes of {label}"),
        };
        let values = [&self.ours, &self.theirs];
        let [ours, theirs] = match &self.about {
            About::Structure { .. } => values.map(|words| words.as_str().unwrap_or_default().to_owned()),
            About::Order { .. } => excerpts(values.map(|ids| {
                let ids = ids.as_array().into_iter().flatten().filter_map(Json::as_str);
                ids.map(|id| tree.tagged(id, catalog)).collect::<Vec<_>>().join(", ")
            })),
            About::Type { .. } => values.map(|value| {
                format!("{}{}", value["type"].as_str().unwrap_or_default(), listed(" with ", &value["params"]))
            }),
            About::Key { .. } if values.contains(&&Json::Null) => {
                values.map(|key| if key.is_null() { "removed".to_owned() } else { listed("", key) })
            }
            About::Key { .. } => summaries(&differences(&values[0].into(), &values[1].into())),
            About::Param { param: name, .. } | About::Setting { setting: name, .. }
                if let Some(lists) = transition_lists(name, values.map(Some)) =>
            {
                transition_choices(lists, tree, catalog)
            }
            About::File { .. } | About::Field { .. } | About::Param { .. } | About::Setting { .. } => {
                summaries(&value_differences(&self.ours, &self.theirs))
            }
        };
        Wording { title, ours, theirs }
    }
}
