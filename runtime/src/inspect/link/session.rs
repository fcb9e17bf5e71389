//! One attached editor: what it has asked for, and what it has been sent.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::time::{Duration, Instant};

use treewright_model::format::FileKind;

use super::connection::{Connection, MAX_MESSAGE_BYTES};
use super::protocol::{AgentEntry, MAX_LISTED_AGENTS, ToEditor, ToGame};
use super::watched_agent::WatchedAgent;
use crate::{Entity, Game, Instance, TraceEvent};

/// The most requests handled in one `sync`, so that a flood cannot stall the game.
const MAX_REQUESTS: usize = 256;
const MAX_NOTICE_CHARS: usize = 10_000;
const LISTING_INTERVAL: Duration = Duration::from_millis(250);

pub struct Session {
    connection: Connection<ToGame>,
    watch: Option<WatchedAgent>,
    /// Key edits and events, queued until `sync` reaches their agent.
    edits: Vec<ToGame>,
    pushed: BTreeMap<String, String>,
    is_paused: bool,
    /// Though paused, the game runs until the watched agent has ticked.
    is_stepping: bool,
    sent_paused: Option<bool>,
    sent_agents: Option<ToEditor>,
    listed: Option<Instant>,
}

impl Session {
    pub fn new(connection: Connection<ToGame>) -> Self {
        Self {
            connection,
            watch: None,
            edits: Vec::new(),
            pushed: BTreeMap::new(),
            is_paused: false,
            is_stepping: false,
            sent_paused: None,
            sent_agents: None,
            listed: None,
        }
    }

    /// Fails once the editor has gone.
    pub fn take_requests(&mut self) -> Result<(), String> {
        for _ in 0..MAX_REQUESTS {
            let Some(request) = self.connection.receive()? else { break };
            match request {
                ToGame::Watch { agent } => self.watch = agent.map(WatchedAgent::new),
                ToGame::Pause | ToGame::Resume | ToGame::Step => {
                    (self.is_paused, self.is_stepping) = (request != ToGame::Resume, request == ToGame::Step);
                    self.sent_paused = None;
                    // Later requests wait until the step has been taken.
                    if self.is_stepping {
                        break;
                    }
                }
                ToGame::Breakpoints { nodes, keys } => {
                    if let Some(watch) = &mut self.watch {
                        watch.set_breakpoints(nodes, keys);
                    }
                }
                ToGame::SetKey { .. } | ToGame::Post { .. } => self.edits.push(request),
                ToGame::Push { files } | ToGame::PushTranslations { files } => self.keep_pushed(files),
                ToGame::Hello { .. } | ToGame::Unknown => {}
            }
        }
        Ok(())
    }

    fn keep_pushed(&mut self, files: BTreeMap<String, String>) {
        let size: usize = self.pushed.iter().chain(&files).map(|(path, text)| path.len() + text.len()).sum();
        if size > MAX_MESSAGE_BYTES || self.pushed.len() + files.len() > MAX_LISTED_AGENTS {
            self.notify("The game cannot take more trees until it has loaded those pushed so far.", true);
        } else {
            self.pushed.extend(files);
        }
    }

    pub fn take_pushed(&mut self) -> BTreeMap<String, String> {
        self.pushed.extract_if(.., |path, _| FileKind::of(path) != Some(FileKind::Translation)).collect()
    }

    pub fn take_translations(&mut self) -> BTreeMap<String, String> {
        self.pushed.extract_if(.., |path, _| FileKind::of(path) == Some(FileKind::Translation)).collect()
    }

    pub fn notify(&self, text: impl Display, error: bool) {
        let text: String = text.to_string().chars().take(MAX_NOTICE_CHARS).collect();
        let _ = self.connection.send(&ToEditor::Notice { text, error });
    }

    pub fn watched(&self) -> Option<Entity> {
        self.watch.as_ref().map(|watch| watch.agent)
    }

    /// Says whether the game should step.
    pub fn sync<'a, G: Game + 'a>(
        &mut self,
        agents: impl IntoIterator<Item = (Entity, impl Display, &'a mut Instance<G>)>,
    ) -> bool {
        let must_list = self.listed.is_none_or(|listed| listed.elapsed() >= LISTING_INTERVAL);
        let (mut entries, mut total, mut is_found): (Vec<AgentEntry>, usize, bool) = (Vec::new(), 0, false);
        for (id, name, instance) in agents {
            total += 1;
            if must_list && entries.len() < MAX_LISTED_AGENTS {
                let tree = instance.program().path().to_owned();
                entries.push(AgentEntry { id, name: name.to_string(), tree });
            }
            if self.watched() == Some(id) {
                is_found = true;
                self.serve_watched(id, instance);
            }
            if !must_list && (is_found || self.watch.is_none()) {
                break;
            }
        }
        if must_list {
            self.send_agents(ToEditor::Agents { agents: entries, total });
        }
        if !std::mem::take(&mut self.edits).is_empty() {
            self.notify("That agent is no longer in the game.", true);
        }
        self.send_paused();
        let should_step = !self.is_paused || self.is_stepping;
        self.is_stepping &= is_found;
        should_step
    }

    fn serve_watched<G: Game>(&mut self, id: Entity, instance: &mut Instance<G>) {
        for edit in std::mem::take(&mut self.edits) {
            let outcome: Result<(), String> = match (edit, &mut self.watch) {
                (ToGame::SetKey { agent, key, value }, _) if agent == id => match value {
                    Some(value) => instance.set(key.as_str(), value),
                    None => instance.clear(key.as_str()),
                }
                .map_err(|error| error.to_string()),
                (ToGame::Post { agent, event, payload }, Some(watch)) if agent == id => {
                    watch.post(instance, &event, payload)
                }
                _ => Err("Only the watched agent can be changed.".to_owned()),
            };
            if let Err(cause) = outcome {
                self.notify(cause, true);
            }
        }
        if let Some(watch) = &mut self.watch {
            watch.resync(&self.connection, instance);
            if self.is_paused && !self.is_stepping {
                watch.send_changed_keys(&self.connection, instance);
            }
        }
    }

    fn send_agents(&mut self, listing: ToEditor) {
        self.listed = Some(Instant::now());
        if self.sent_agents.as_ref() != Some(&listing) && self.connection.send(&listing).is_ok() {
            self.sent_agents = Some(listing);
        }
    }

    fn send_paused(&mut self) {
        let paused: bool = self.is_paused;
        if self.sent_paused != Some(paused) && self.connection.send(&ToEditor::Paused { paused }).is_ok() {
            self.sent_paused = Some(paused);
        }
    }

    /// The events that the watched agent's tick begins with: the keys that the game has changed.
    pub fn before_tick<G: Game>(&mut self, instance: &Instance<G>) -> Vec<TraceEvent> {
        let Some(watch) = &mut self.watch else { return Vec::new() };
        watch.resync(&self.connection, instance);
        watch
            .changed_keys(instance)
            .into_iter()
            .map(|(key, value)| TraceEvent::Write { node: None, key, value })
            .collect()
    }

    pub fn after_tick<G: Game>(&mut self, instance: &Instance<G>, events: Vec<TraceEvent>) {
        let Some(watch) = &mut self.watch else { return };
        self.is_paused |= watch.hits_breakpoint(&events);
        self.is_stepping = false;
        watch.send_tick(&self.connection, instance, events);
        self.send_paused();
    }
}
