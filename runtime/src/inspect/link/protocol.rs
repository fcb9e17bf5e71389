//! The messages of the live link, as `docs/live-link.md` describes them.
//!
//! Both ends ignore message types, fields and trace events that they do not know, so adding any needs no new version.

#![allow(missing_docs, reason = "hidden from the documented API")]

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use treewright_model::{Entity, Json, Name, Value};

use crate::outline::Outline;
use crate::trace::{KeyIndex, NodeIndex, TraceEvent};

/// The newest version of the protocol that this crate speaks. It speaks every older one too.
pub const PROTOCOL_VERSION: u32 = 1;
/// The most agents that a game lists.
pub const MAX_LISTED_AGENTS: usize = 10_000;
/// The path under which a game sends its catalog.
pub const GAME_CATALOG: &str = "game.nodes.json";

/// From the editor. It names nodes and keys by address, so that a request outlasts a reload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToGame {
    Hello {
        protocol: u32,
    },
    Watch {
        agent: Option<Entity>,
    },
    Pause,
    Resume,
    Step,
    SetKey {
        agent: Entity,
        key: Name,
        value: Option<Value>,
    },
    Post {
        agent: Entity,
        event: Name,
        payload: Option<Value>,
    },
    Breakpoints {
        #[serde(default)]
        nodes: Vec<NodeBreakpoint>,
        #[serde(default)]
        keys: Vec<Name>,
    },
    /// The text of trees, by path.
    Push {
        files: BTreeMap<String, String>,
    },
    /// The text of translation files, by path. A game that expects only trees never sees them.
    PushTranslations {
        files: BTreeMap<String, String>,
    },
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeBreakpoint {
    pub node: Name,
    pub on: BreakOn,
}

/// What a node does that a breakpoint can wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BreakOn {
    Start,
    Success,
    Failure,
    Halt,
    #[serde(other)]
    Unknown,
}

/// From the game. It names nodes and keys by their position in the last [`RunningTree`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToEditor {
    Welcome {
        protocol: u32,
        game: String,
    },
    Refused {
        reason: String,
    },
    Agents {
        agents: Vec<AgentEntry>,
        total: usize,
    },
    Tree(RunningTree),
    /// Where the watched agent stands, when that does not follow from the ticks so far.
    State {
        agent: Entity,
        seconds: f64,
        running: Vec<NodeIndex>,
        values: Vec<Option<Value>>,
        /// The name that an `End` has given to the tree's ending.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        outcome: Option<String>,
    },
    /// Keys that changed between ticks.
    Keys {
        agent: Entity,
        changes: Vec<(KeyIndex, Option<Value>)>,
    },
    Tick {
        agent: Entity,
        seconds: f64,
        #[serde(deserialize_with = "known_events")]
        events: Vec<TraceEvent>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        outcome: Option<String>,
    },
    Paused {
        paused: bool,
    },
    Notice {
        text: String,
        #[serde(default)]
        error: bool,
    },
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentEntry {
    pub id: Entity,
    pub name: String,
    pub tree: String,
}

/// What an agent really runs, which may not be what is on disk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunningTree {
    pub agent: Entity,
    pub path: String,
    /// The text of the game's catalog, and of the tree and all that it embeds, by path.
    pub files: BTreeMap<String, String>,
    /// The address of each node.
    pub nodes: Vec<Name>,
    /// The address of each key.
    pub keys: Vec<Name>,
}

impl RunningTree {
    /// The `nodes` and `keys` of an outline.
    pub fn addresses(outline: &Outline) -> (Vec<Name>, Vec<Name>) {
        let keys = (0..outline.keys().len() as u32).map(|key| outline.key_address(KeyIndex(key)).into());
        (outline.nodes().map(|node| outline.address(node).into()).collect(), keys.collect())
    }
}

/// Leaves out the events of a later version, and its new reasons for a failure.
fn known_events<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<TraceEvent>, D::Error> {
    let known = |mut event: Json| {
        TraceEvent::deserialize(&event).ok().or_else(|| {
            event.pointer_mut("/failure/reason")?.take();
            TraceEvent::deserialize(&event).ok()
        })
    };
    Ok(Vec::<Json>::deserialize(deserializer)?.into_iter().filter_map(known).collect())
}
