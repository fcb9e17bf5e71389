//! What a save holds. Everything is named by node address or key name, so that it fits a patched tree.
//!
//! The text form is these types in serde. It has no `null`, which TOML lacks, so no list holds an `Option`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use treewright_model::{Name, Value};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SaveData {
    pub tree: Name,
    pub clock: u64,
    pub ticks: u64,
    /// The generator's state, big-endian. Not every format has room for a 64-bit number.
    #[serde(with = "hex")]
    pub random: [u8; 8],
    /// Whether the tree succeeded, once it has finished.
    #[serde(default, skip_serializing_if = "is_default")]
    pub result: Option<bool>,
    pub keys: BTreeMap<Name, SavedKey>,
    pub running: BTreeMap<Name, RunningNode>,
    /// The name that an `End` gave.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outcome: Option<String>,
    pub memories: BTreeMap<Name, Memory>,
    /// Where the nodes under a halted `Resume` stood. A deadline in it is the time that was left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bookmarks: BTreeMap<Name, RunningNode>,
    /// The file that each `EmbeddedTree` above any of those nodes embeds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub embedded: BTreeMap<Name, Name>,
    pub events: Vec<SavedEvent>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedKey {
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: Option<Value>,
    /// False while the key has its default because nothing has set or cleared it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub written: bool,
    /// The group has cleared it since the agent copied `value`. A group that was saved in TOML does not say so itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cleared_in_group: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RunningNode {
    #[serde(rename = "type")]
    pub type_name: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub deadline: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub rounds_left: Option<u64>,
    /// What a `ForEach` captured.
    #[serde(skip_serializing_if = "is_default")]
    pub list: Option<Value>,
    /// The successes and failures that a `Parallel` captured from keys; 0 for one that no key gave.
    #[serde(skip_serializing_if = "is_default")]
    pub needed: Option<[u64; 2]>,
    /// The children that have finished, and whether each succeeded.
    #[serde(skip_serializing_if = "is_default")]
    pub finished: Vec<(Name, bool)>,
    /// The children of a random order that have not finished; or the one child that is to start next.
    #[serde(skip_serializing_if = "is_default")]
    pub upcoming: Vec<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub state: Option<SavedState>,
    /// What its formulas gave as it started, by parameter.
    #[serde(skip_serializing_if = "is_default")]
    pub inputs: BTreeMap<Name, Value>,
    /// The seconds left that a timer last wrote to its key.
    #[serde(skip_serializing_if = "is_default")]
    pub shown: Option<u64>,
    /// A `StateMachine` has taken a transition, whose target is yet to start.
    #[serde(skip_serializing_if = "is_default")]
    pub starting: bool,
    /// It is a `Finally`, and not a game's type of that name.
    #[serde(skip_serializing_if = "is_default")]
    pub has_clean_up: bool,
}

/// What a node remembers while it is not running.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Memory {
    /// Whether the child of a `Once` succeeded.
    Result(bool),
    /// When a `Cooldown` began.
    Since(u64),
    /// When a `Cooldown` that has a tag or a formula ends.
    Until(u64),
    /// How much of a `Limit` is used up.
    Count(u64),
}

/// The state of a game's node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SavedState {
    Encoded(#[serde(with = "hex")] Vec<u8>),
    /// JSON text, from a save of format 1.
    Json(String),
    /// The state's `Serialize` failed.
    Unwritable,
    /// Only during a reload, which moves the state itself.
    #[serde(skip)]
    Moved,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedEvent {
    pub name: String,
    pub waiting: Vec<Payload>,
    pub delivered_in: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub payload: Option<Value>,
    /// The delivered events that are kept for a `queued` wait.
    #[serde(default, skip_serializing_if = "is_default")]
    pub backlog: Vec<Payload>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_latest_in_backlog: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Payload {
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: Option<Value>,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
