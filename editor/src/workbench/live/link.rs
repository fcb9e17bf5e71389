//! The live link's state, and what the panels read of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use treewright_model::Tree;
use treewright_model::lines::Translations;
use treewright_model::named_types::Types;
use treewright_project::document::Outcome;
use treewright_runtime::Link;
use treewright_runtime::outline::Outline;
use treewright_runtime::protocol::{AgentEntry, ToGame};

use crate::live::{Client, LinkState, RemoteAgent};

/// A test must never reach a game that happens to be running.
const DEFAULT_PORT: u16 = if cfg!(test) { 0 } else { Link::DEFAULT_PORT };

/// Stored in the user's session, under these names.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(default)]
pub struct LiveSettings {
    /// The port in use, or else the last one.
    #[serde(rename = "live port")]
    pub port: u16,
    #[serde(rename = "push on save")]
    pub pushes_on_save: bool,
}

impl Default for LiveSettings {
    fn default() -> Self {
        Self { port: DEFAULT_PORT, pushes_on_save: true }
    }
}

#[derive(Default)]
pub struct LiveLink {
    pub settings: LiveSettings,
    pub is_window_open: bool,
    pub(super) client: Option<Client>,
    pub(super) agents: Vec<AgentEntry>,
    /// Exceeds `agents.len()` when a very large game lists only some.
    pub(super) agent_count: usize,
    /// The next list of agents is searched for one that runs the open tree.
    pub(super) picks_agent: bool,
    /// It outlasts a lost connection, so that the same agent is shown again.
    pub(super) watched: Option<Watched>,
    pub(super) is_paused: bool,
    pub(super) versions: TreeVersions,
}

#[derive(Default)]
pub(super) struct TreeVersions {
    /// Each tree as it was on disk when last looked at.
    pub(super) saved: BTreeMap<String, Arc<Tree>>,
    /// The named types of each catalog, likewise.
    pub(super) saved_types: Vec<Types>,
    /// The same for translation files; `None` until they are first looked at in a connection.
    pub(super) saved_translations: Option<BTreeMap<String, Arc<Translations>>>,
    /// The watched agent's trees that are not as the editor has them.
    pub(super) differing: Vec<String>,
    /// The revision and the outline that `differing` was found for.
    pub(super) compared: Option<(u64, Arc<Outline>)>,
}

pub(super) struct Watched {
    pub(super) agent: AgentEntry,
    /// Whether this connection has been asked for it.
    pub(super) is_asked_for: bool,
    /// Whether the debugger has been given its run.
    pub(super) is_shown: bool,
    pub(super) remote: Option<RemoteAgent>,
}

impl LiveLink {
    pub fn new(settings: LiveSettings) -> Self {
        Self { settings, ..Self::default() }
    }

    pub fn differing_trees(&self) -> &[String] {
        &self.versions.differing
    }

    /// `None` until the designer attaches.
    pub fn link(&self) -> Option<&LinkState> {
        self.client.as_ref().map(Client::state)
    }

    pub fn is_connected(&self) -> bool {
        self.client.as_ref().is_some_and(Client::is_connected)
    }

    pub fn agents(&self) -> &[AgentEntry] {
        &self.agents
    }

    pub fn unlisted_agents(&self) -> usize {
        self.agent_count.saturating_sub(self.agents.len())
    }

    pub fn watched(&self) -> Option<&AgentEntry> {
        self.watched.as_ref().map(|watched| &watched.agent)
    }

    pub(super) fn remote(&self) -> Option<&RemoteAgent> {
        self.watched.as_ref()?.remote.as_ref()
    }

    pub(super) fn send(&self, message: &ToGame) -> Outcome {
        Ok(self.client.as_ref().ok_or("Attach to a game first.")?.send(message)?)
    }
}
