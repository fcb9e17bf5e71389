//! The link to a running game: attaching, choosing an agent, and pushing trees.

mod pushing;
mod relay;

use std::time::Duration;

use treewright_project::document::Outcome;
use treewright_runtime::protocol::{AgentEntry, ToGame};
use treewright_runtime::{Entity, Link};

use super::debugger::Run;
use super::{Waker, Workbench};
use crate::command::LiveCommand;
use crate::live::{Client, LinkState, Mirror};

/// The name under which the user's port is remembered.
const PORT: &str = "live port";
/// A test must never reach a game that happens to be running.
const FIRST_PORT: u16 = if cfg!(test) { 0 } else { Link::DEFAULT_PORT };

#[derive(Default)]
pub struct LiveState {
    pub is_window_open: bool,
    client: Option<Client>,
    agents: Vec<AgentEntry>,
    /// More than are listed, in a very large game.
    agent_count: usize,
    /// The next list of agents is searched for one that runs the open tree.
    picks_agent: bool,
    /// It outlasts a lost connection, so that the same agent is shown again.
    watched: Option<Watched>,
    is_paused: bool,
    pushing: pushing::Pushing,
}

struct Watched {
    agent: AgentEntry,
    /// Whether this connection has been asked for it.
    is_asked_for: bool,
    /// Whether the debugger has been given its run.
    is_shown: bool,
    mirror: Option<Mirror>,
}

impl LiveState {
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

    fn mirror(&self) -> Option<&Mirror> {
        self.watched.as_ref()?.mirror.as_ref()
    }

    fn send(&self, message: &ToGame) -> Outcome {
        Ok(self.client.as_ref().ok_or("Attach to a game first.")?.send(message)?)
    }
}

impl Workbench {
    /// The port in use, or else the last one.
    pub fn live_port(&self) -> u16 {
        self.project.live.client.as_ref().map(Client::port).or_else(|| self.recall(PORT)).unwrap_or(FIRST_PORT)
    }

    pub(super) fn apply_live(&mut self, command: LiveCommand) -> Outcome {
        match command {
            LiveCommand::ToggleWindow => self.project.live.is_window_open ^= true,
            LiveCommand::Attach(port) => self.attach_to_game(port)?,
            LiveCommand::Detach => self.detach_from_game(),
            LiveCommand::Watch(agent) => self.watch_agent(agent)?,
            LiveCommand::Resume => self.project.live.send(&ToGame::Resume)?,
            LiveCommand::Push => self.push_open_trees()?,
            LiveCommand::SetPushOnSave(is_on) => self.set_push_on_save(is_on),
            LiveCommand::TakeGamesTrees => self.take_games_trees()?,
        }
        Ok(())
    }

    pub(super) fn can_live(&self, command: &LiveCommand) -> bool {
        match command {
            LiveCommand::ToggleWindow | LiveCommand::SetPushOnSave(_) => self.root().is_some(),
            LiveCommand::Attach(port) => *port != 0,
            LiveCommand::Detach => self.project.live.client.is_some(),
            LiveCommand::Watch(_) => self.project.live.is_connected(),
            LiveCommand::Resume => self.project.live.is_paused && !self.project.debugger.has_game(),
            LiveCommand::Push => {
                self.project.live.is_connected()
                    && (self.active_tree().is_some() || self.project.live.mirror().is_some())
            }
            LiveCommand::TakeGamesTrees => !self.project.live.differing_trees().is_empty(),
        }
    }

    pub(super) fn update_live(&mut self, _dt: f64) -> Option<Duration> {
        self.project.live.client.as_ref()?;
        // The designer stopped the run, or began a rehearsal in its place.
        let is_replaced: bool = self.project.debugger.run().and_then(Run::game).is_none();
        if self.project.live.watched.take_if(|watched| watched.is_shown && is_replaced).is_some() {
            let _ = [ToGame::Watch { agent: None }, ToGame::Resume]
                .iter()
                .try_for_each(|message| self.project.live.send(message));
        }
        let has_more: bool = self.relay();
        self.update_pushing();
        let is_waiting: bool = self.project.live.client.as_ref().is_some_and(Client::is_shaking_hands);
        has_more.then_some(Duration::ZERO).or(is_waiting.then_some(Duration::from_secs(1)))
    }

    fn attach_to_game(&mut self, port: u16) -> Outcome {
        if port == 0 {
            return Err("Give the port that the game listens on.".into());
        }
        self.detach_from_game();
        let waker: Waker = self.waker();
        let client: Client =
            Client::start(port, move || waker.wake()).map_err(|error| format!("Cannot attach: {error}."))?;
        (self.project.live.client, self.project.live.picks_agent) = (Some(client), true);
        self.remember(PORT, &port);
        Ok(())
    }

    /// The game goes on by itself, and what it sent can still be looked through.
    fn detach_from_game(&mut self) {
        self.project.live = LiveState { is_window_open: self.project.live.is_window_open, ..LiveState::default() };
        self.project.debugger.detach();
        self.project.debugger.take_live_requests();
    }

    fn watch_agent(&mut self, id: Entity) -> Outcome {
        let listed: Option<&AgentEntry> = self.project.live.agents.iter().find(|agent| agent.id == id);
        let agent: AgentEntry = listed.ok_or("That agent is no longer in the game.")?.clone();
        self.project.live.send(&ToGame::Watch { agent: Some(id) })?;
        self.project.debugger.detach();
        self.project.live.watched = Some(Watched { agent, is_asked_for: true, is_shown: false, mirror: None });
        Ok(())
    }
}
