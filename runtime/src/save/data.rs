//! What a save holds. Everything is named by node address or key name, so that it fits a patched tree.
//!
//! The binary form is these types in postcard. Once a format is released, only a variant at the end of an enum can
//! be added without a new format number. The text form has no `null`, which TOML lacks, so no list holds an `Option`.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use treewright_model::{Name, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SaveData {
    pub tree: String,
    pub clock: u64,
    pub ticks: u64,
    /// The generator's state, big-endian. Not every format has room for a 64-bit number.
    #[serde(with = "bytes")]
    pub random: [u8; 8],
    /// Whether the tree succeeded, once it has finished.
    pub result: Option<bool>,
    pub keys: BTreeMap<String, SavedKey>,
    pub running: BTreeMap<String, RunningNode>,
    /// The name that an `End` gave.
    #[serde(default)]
    pub outcome: Option<String>,
    pub memories: BTreeMap<String, Memory>,
    /// Where the nodes under a halted `Resume` stood. A deadline in it is the time that was left.
    #[serde(default)]
    pub bookmarks: BTreeMap<String, RunningNode>,
    /// The file that each `EmbeddedTree` above any of those nodes embeds.
    #[serde(default)]
    pub embedded: BTreeMap<String, String>,
    pub events: Vec<SavedEvent>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedKey {
    pub value: Option<Value>,
    /// False while the key has its default because nothing has set or cleared it.
    #[serde(default)]
    pub written: bool,
    /// The group has cleared it since the agent copied `value`. A group that was saved in TOML does not say so itself.
    #[serde(default)]
    pub cleared_in_group: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub(crate) struct RunningNode {
    #[serde(rename = "type")]
    pub type_name: Name,
    pub deadline: Option<u64>,
    pub rounds_left: Option<u64>,
    /// What a `ForEach` captured.
    pub list: Option<Value>,
    /// The successes and failures that a `Parallel` captured from keys; 0 for one that no key gave.
    pub needed: Option<[u64; 2]>,
    /// The children that have finished, and whether each succeeded.
    pub finished: Vec<(Name, bool)>,
    /// The children of a random order that have not finished; or the one child that is to start next.
    pub upcoming: Vec<Name>,
    pub state: Option<SavedState>,
    /// What its formulas gave as it started, by parameter.
    pub inputs: BTreeMap<Name, Value>,
    /// The seconds left that a timer last wrote to its key.
    pub shown: Option<u64>,
    /// A `StateMachine` has taken a transition, whose target is yet to start.
    pub starting: bool,
    /// It is a `Finally`, and not a game's type of that name.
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

/// The binary form of a [`RunningNode`] is its type and a list of these, so that absent fields take no room and a new
/// kind of node needs no new format.
#[derive(Serialize, Deserialize)]
enum NodeField {
    Deadline(u64),
    RoundsLeft(u64),
    List(Value),
    Needed([u64; 2]),
    Finished(Vec<(Name, bool)>),
    Upcoming(Vec<Name>),
    State(SavedState),
    Inputs(BTreeMap<Name, Value>),
    Shown(u64),
    Starting,
    HasCleanUp,
}

impl Serialize for RunningNode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return Self::serialize(self, serializer);
        }
        let Self {
            type_name,
            deadline,
            rounds_left,
            list,
            needed,
            finished,
            upcoming,
            state,
            inputs,
            shown,
            starting,
            has_clean_up,
        } = self.clone();
        let fields = [
            deadline.map(NodeField::Deadline),
            rounds_left.map(NodeField::RoundsLeft),
            list.map(NodeField::List),
            needed.map(NodeField::Needed),
            (!finished.is_empty()).then_some(NodeField::Finished(finished)),
            (!upcoming.is_empty()).then_some(NodeField::Upcoming(upcoming)),
            state.map(NodeField::State),
            (!inputs.is_empty()).then_some(NodeField::Inputs(inputs)),
            shown.map(NodeField::Shown),
            starting.then_some(NodeField::Starting),
            has_clean_up.then_some(NodeField::HasCleanUp),
        ];
        (type_name, fields.into_iter().flatten().collect::<Vec<_>>()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for RunningNode {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Self::deserialize(deserializer);
        }
        let (type_name, fields): (Name, Vec<NodeField>) = Deserialize::deserialize(deserializer)?;
        let mut node = Self { type_name, ..Self::default() };
        for field in fields {
            match field {
                NodeField::Deadline(deadline) => node.deadline = Some(deadline),
                NodeField::RoundsLeft(rounds) => node.rounds_left = Some(rounds),
                NodeField::List(list) => node.list = Some(list),
                NodeField::Needed(needed) => node.needed = Some(needed),
                NodeField::Finished(children) => node.finished = children,
                NodeField::Upcoming(children) => node.upcoming = children,
                NodeField::State(state) => node.state = Some(state),
                NodeField::Inputs(inputs) => node.inputs = inputs,
                NodeField::Shown(left) => node.shown = Some(left),
                NodeField::Starting => node.starting = true,
                NodeField::HasCleanUp => node.has_clean_up = true,
            }
        }
        Ok(node)
    }
}

/// The state of a game's node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SavedState {
    Encoded(#[serde(with = "bytes")] Vec<u8>),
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
    pub payload: Option<Value>,
    /// The delivered events that are kept for a `queued` wait.
    #[serde(default)]
    pub backlog: Vec<Payload>,
    #[serde(default)]
    pub is_latest_in_backlog: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Payload {
    pub value: Option<Value>,
}

/// Bytes as themselves in the binary form, and in hexadecimal in the text form.
mod bytes {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(bytes: &(impl AsRef<[u8]> + Serialize), serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            hex::encode(bytes).serialize(serializer)
        } else {
            bytes.serialize(serializer)
        }
    }

    pub fn deserialize<'de, D, T>(deserializer: D) -> Result<T, D::Error>
    where
        D: Deserializer<'de>,
        T: hex::FromHex<Error = hex::FromHexError> + Deserialize<'de>,
    {
        if deserializer.is_human_readable() {
            T::from_hex(String::deserialize(deserializer)?).map_err(D::Error::custom)
        } else {
            T::deserialize(deserializer)
        }
    }
}
