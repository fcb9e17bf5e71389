//! The saved-game format. Everything in it is named by node id or key name, so that it fits a patched tree.

use std::collections::BTreeMap;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use treewright_model::{Json, Name, Value};

use super::Instance;
use crate::error::Error;
use crate::program::{Behaviour, Plan, Step};
use crate::registry::{Cell, Game};
use crate::state::{State, Strand};
use crate::trace::{KeyIndex, NodeIndex};

const SAVE_FORMAT: u64 = 1;

/// An [`Instance`] in a form for serde, to put in a saved game. It carries its own format version.
///
/// In a binary format it is one string of JSON, so that later versions can add to it.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedInstance(Json);

impl Serialize for SavedInstance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.0.serialize(serializer)
        } else {
            self.0.to_string().serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for SavedInstance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Serde's own buffering claims to be human-readable whatever the format, so either form may turn up here.
        let json: Json = if deserializer.is_human_readable() {
            Json::deserialize(deserializer)?
        } else {
            Json::String(String::deserialize(deserializer)?)
        };
        match json {
            Json::String(text) => serde_json::from_str(&text).map(Self).map_err(D::Error::custom),
            json => Ok(Self(json)),
        }
    }
}

impl SavedInstance {
    /// The path of the tree that it ran, for finding the program to restore it into.
    pub fn path(&self) -> &str {
        self.0["tree"].as_str().unwrap_or_default()
    }

    pub(super) fn open(&self) -> Result<Snapshot, Error> {
        match self.0["format"].as_u64() {
            Some(SAVE_FORMAT) => Snapshot::deserialize(&self.0).map_err(|cause| Error::DamagedSave(cause.to_string())),
            Some(newer) if newer > SAVE_FORMAT => Err(Error::NewerSave(newer)),
            _ => Err(Error::DamagedSave("it has no format number".to_owned())),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Snapshot {
    format: u64,
    tree: String,
    pub clock: u64,
    pub ticks: u64,
    /// Hexadecimal, because not every format has room for a 64-bit number.
    #[serde(with = "hexadecimal")]
    pub random: u64,
    /// Whether the tree succeeded, once it has finished.
    pub result: Option<bool>,
    pub keys: BTreeMap<String, Option<Value>>,
    pub running: BTreeMap<String, RunningNode>,
    /// What each `Once` remembers.
    pub results: BTreeMap<String, bool>,
    /// When the child of each `Cooldown` last succeeded.
    pub cooldowns: BTreeMap<String, u64>,
    pub events: Vec<SavedEvent>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct RunningNode {
    #[serde(rename = "type")]
    pub type_name: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds_left: Option<u64>,
    /// What a `ForEach` captured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list: Option<Value>,
    /// The successes and failures that a `Parallel` captured from keys.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needed: Option<[Option<u64>; 2]>,
    /// The children that have finished, and whether each succeeded.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub finished: Vec<(Name, bool)>,
    /// The children of a random order that have not finished; or the one child that is to start next.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub upcoming: Vec<Name>,
    /// A game node's own state, in a list of one so that `null` is a state too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<[Json; 1]>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedEvent {
    pub name: String,
    pub waiting: Vec<Option<Value>>,
    pub delivered_in: u64,
    pub payload: Option<Value>,
}

mod hexadecimal {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{number:016x}"))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        u64::from_str_radix(&String::deserialize(deserializer)?, 16).map_err(D::Error::custom)
    }
}

impl<G: Game> Instance<G> {
    /// Everything that the instance needs to go on later, its actions' state included. Save its [`Group`](crate::Group) too.
    pub fn save(&self) -> SavedInstance {
        SavedInstance(serde_json::json!(self.snapshot()))
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        let (plan, state): (&Plan, &State) = (self.plan(), &self.state);
        let outline = &plan.outline;
        let of_kind =
            |behaviour: Behaviour| outline.nodes().filter(move |node| plan.step(node.0).behaviour == behaviour);
        let running: Vec<NodeIndex> = self.running_nodes();
        let mailboxes = state.annex.iter().flat_map(|annex| &annex.mailboxes);
        Snapshot {
            format: SAVE_FORMAT,
            tree: outline.path().to_owned(),
            clock: state.now,
            ticks: state.tick,
            random: state.random.0,
            result: finished(state.root),
            keys: (0..outline.keys.len() as u32)
                .map(KeyIndex)
                .map(|key| (outline.key_address(key), state.value(key).cloned()))
                .collect(),
            running: running
                .iter()
                .map(|node| (outline.address(*node), running_node(plan, state, node.0, &running)))
                .collect(),
            results: of_kind(Behaviour::Once)
                .filter_map(|node| {
                    state.remembered_result(plan.step(node.0)).map(|result| (outline.address(node), result))
                })
                .collect(),
            cooldowns: of_kind(Behaviour::Cooldown)
                .filter_map(|node| state.success_time(plan.step(node.0)).map(|time| (outline.address(node), time)))
                .collect(),
            events: mailboxes
                .map(|mailbox| SavedEvent {
                    name: mailbox.name.to_string(),
                    waiting: mailbox.waiting.iter().cloned().collect(),
                    delivered_in: mailbox.delivered_in,
                    payload: mailbox.payload.clone(),
                })
                .collect(),
        }
    }
}

fn finished(strand: Strand) -> Option<bool> {
    [true, false].into_iter().find(|succeeded| strand == Strand::finished(*succeeded))
}

fn running_node(plan: &Plan, state: &State, node: u32, running: &[NodeIndex]) -> RunningNode {
    let (step, children): (&Step, &[u32]) = (plan.step(node), plan.children(node));
    let id = |child: u32| plan.outline.source(NodeIndex(child)).id.clone();
    let running_child: Option<u32> =
        children.iter().copied().find(|child| running.binary_search(&NodeIndex(*child)).is_ok());
    let mut continuations = state.annex.iter().flat_map(|annex| &annex.continuations);
    let next_child: Option<u32> = continuations.find(|(parent, _)| *parent == node).map(|(_, child)| *child);
    let type_name: Name = plan.outline.source(NodeIndex(node)).type_name.clone();
    let mut saved: RunningNode =
        RunningNode { type_name, upcoming: next_child.map(id).into_iter().collect(), ..RunningNode::default() };
    match step.behaviour {
        Behaviour::Wait | Behaviour::RandomWait | Behaviour::Timeout | Behaviour::Delay => {
            saved.deadline = Some(state.word(step.word));
        }
        Behaviour::Loop { .. } | Behaviour::ForEach => {
            saved.rounds_left =
                (!plan.bindings_of(node)[0].is_absent()).then(|| state.word(step.word + Step::ROUNDS_LEFT));
            saved.list =
                (step.behaviour == Behaviour::ForEach).then(|| state.value(KeyIndex(step.detail)).cloned()).flatten();
        }
        Behaviour::Ordered { goes_on } => {
            let earlier = children.iter().take_while(|child| Some(**child) != running_child.or(next_child));
            saved.finished = earlier.map(|child| (id(*child), goes_on)).collect();
        }
        Behaviour::Shuffled { goes_on } => {
            let done: usize = state.word(step.word) as usize - usize::from(running_child.is_some());
            let (before, after): (&[u64], &[u64]) = state.words[step.order()].split_at(done);
            saved.finished = before.iter().map(|word| (id(*word as u32), goes_on)).collect();
            saved.upcoming = after.iter().map(|word| id(*word as u32)).collect();
        }
        Behaviour::Parallel => {
            let captured =
                |needed: u32| plan.bindings_of(node)[needed as usize].key.map(|_| state.word(step.word + needed));
            saved.needed = Some([Step::SUCCESSES_NEEDED, Step::FAILURES_NEEDED].map(captured))
                .filter(|needed| *needed != [None; 2]);
            let strands = step.strands().zip(children);
            saved.finished =
                strands.filter_map(|(word, child)| Some((id(*child), finished(state.strand(word))?))).collect();
        }
        _ => {}
    }
    let cell: Option<&Cell> = step.cell.and_then(|cell| state.annex.as_ref()?.cells.get(cell as usize)?.as_ref());
    RunningNode { state: cell.and_then(Cell::save).map(|state| [state]), ..saved }
}
