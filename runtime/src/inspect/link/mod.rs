//! The game's end of the live link.

pub(super) mod connection;
mod listener;
pub(super) mod protocol;
mod session;
#[cfg(test)]
mod tests;
mod watched_agent;

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io;

use self::listener::Listener;
use self::session::Session;
use crate::{Entity, Game, Instance, Observer, Status, TraceEvent};

/// Lets the editor attach to the running game. Needs the `link` feature.
///
/// Call [`sync`](Self::sync) before each step of the game, and tick agents through [`tick`](Self::tick). No call
/// ever waits for the editor, and a game that the editor paused goes on when the editor goes away.
///
/// It listens on loopback only, but any program on the machine may attach: leave it out of the builds that you ship.
pub struct Link {
    listener: Listener,
    session: Option<Session>,
}

impl Link {
    /// The port that the editor tries unless it is told another.
    pub const DEFAULT_PORT: u16 = 7463;

    /// Listens on `127.0.0.1`. The editor shows `game` as the game's name. Port 0 picks a free port.
    ///
    /// # Errors
    /// If the port is taken, or the system allows no sockets.
    pub fn listen(game: &str, port: u16) -> io::Result<Self> {
        Ok(Self { listener: Listener::open(game, port)?, session: None })
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.listener.port
    }

    /// Whether an editor is attached.
    pub fn is_attached(&self) -> bool {
        self.session.is_some()
    }

    /// The agent that the editor is watching. Only that one has to be ticked through the link.
    pub fn watched(&self) -> Option<Entity> {
        self.session.as_ref()?.watched()
    }

    /// Does what the editor asked for, and says whether the game should take its next step.
    ///
    /// `agents` gives each agent's identity, the name to list it under and its instance. It is only read while an
    /// editor is attached. While the answer is `false`, hold the world still and keep calling.
    #[must_use = "the game must stand still while the editor has it paused"]
    pub fn sync<'a, G: Game + 'a>(
        &mut self,
        agents: impl IntoIterator<Item = (Entity, impl Display, &'a mut Instance<G>)>,
    ) -> bool {
        self.session.take_if(|session| session.take_requests().is_err());
        if let Some(connection) = self.listener.accept(self.session.is_some()) {
            self.session = Some(Session::new(connection));
        }
        self.session.as_mut().is_none_or(|session| session.sync(agents))
    }

    /// Ticks as [`Instance::tick`] does, and shows the editor what happens if it is watching this agent.
    pub fn tick<G: Game>(
        &mut self,
        instance: &mut Instance<G>,
        world: &mut G::World<'_>,
        agent: Entity,
        dt: f64,
    ) -> Status {
        if self.watched() == Some(agent) {
            self.tick_observed(instance, world, agent, dt, &mut Vec::new())
        } else {
            instance.tick(world, agent, dt)
        }
    }

    /// The same as [`tick`](Self::tick), for an agent that the game observes too.
    pub fn tick_observed<G: Game>(
        &mut self,
        instance: &mut Instance<G>,
        world: &mut G::World<'_>,
        agent: Entity,
        dt: f64,
        observer: &mut dyn Observer,
    ) -> Status {
        let Some(session) = self.session.as_mut().filter(|session| session.watched() == Some(agent)) else {
            return instance.tick_observed(world, agent, dt, observer);
        };
        let mut events: Vec<TraceEvent> = session.before_tick(instance);
        let tick_start = events.len();
        let status: Status = instance.tick_observed(world, agent, dt, &mut events);
        events[tick_start..].iter().for_each(|event| observer.record(event.clone()));
        session.after_tick(instance, events);
        status
    }

    /// The text of the trees that the editor has pushed since the last call, by project path.
    ///
    /// Put them in your [`Library`](crate::Library), compile, [`reload`](Instance::reload) the agents, and
    /// [`report`](Self::report) how that went. Nothing is written to disk.
    pub fn take_pushed(&mut self) -> BTreeMap<String, String> {
        self.session.as_mut().map(Session::take_pushed).unwrap_or_default()
    }

    /// The same as [`take_pushed`](Self::take_pushed), for translation files.
    pub fn take_translations(&mut self) -> BTreeMap<String, String> {
        self.session.as_mut().map(Session::take_translations).unwrap_or_default()
    }

    /// Shows the designer a message, or an error, in the editor.
    pub fn report(&mut self, outcome: Result<impl Display, impl Display>) {
        if let Some(session) = &self.session {
            match outcome {
                Ok(text) => session.notify(text, false),
                Err(text) => session.notify(text, true),
            }
        }
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Link").field("port", &self.port()).field("is_attached", &self.is_attached()).finish()
    }
}
