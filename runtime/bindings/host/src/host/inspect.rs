//! Seeing agents run: rows, the trace and the live link.

use std::fmt;

use treewright_runtime::{Entity, Instance, Link, Monitor, Row};

use super::state::{Change, Host};
use crate::call::{Handler, HostGame};
use crate::error::Result;
use crate::handles::AgentId;
use crate::seats::{Agent, Identity};
use crate::watch::Observe;

impl Host {
    pub fn observe(&self, agent: AgentId, observe: Observe) -> Result<()> {
        self.change(agent, Change::Observe(observe))
    }

    /// Every enabled node, parents before children.
    pub fn rows(&self, agent: AgentId) -> Result<Vec<Row>> {
        self.collect_rows(agent, Monitor::rows)
    }

    /// The root, the running nodes and their children.
    pub fn active_rows(&self, agent: AgentId) -> Result<Vec<Row>> {
        self.collect_rows(agent, Monitor::active_rows)
    }

    fn collect_rows(
        &self,
        agent: AgentId,
        rows: fn(&mut Monitor, &Instance<HostGame>) -> Vec<Row>,
    ) -> Result<Vec<Row>> {
        self.read(agent, |Agent { instance, watch }| {
            rows(watch.as_mut().and_then(|watch| watch.monitor.as_mut()).unwrap_or(&mut Monitor::default()), instance)
        })
    }

    /// What a traced agent has done since the last call, in the lines of `treewright run --json`.
    pub fn take_trace(&self, agent: AgentId) -> Result<String> {
        self.read(agent, |Agent { watch, .. }| {
            watch.as_mut().and_then(|watch| watch.trace.as_mut()).map(std::mem::take).unwrap_or_default()
        })
    }

    /// Lets the editor attach over loopback, in place of any earlier link. Gives the port, which 0 leaves to the system.
    pub fn listen(&self, game: &str, port: u16) -> Result<u16> {
        self.close_link()?;
        Ok(self.link.borrow_mut().insert(Link::listen(game, port)?).port())
    }

    pub fn close_link(&self) -> Result<()> {
        self.refuse_in_callback()?;
        self.link.take();
        self.is_attached.set(false);
        self.watched.set(AgentId::NONE);
        Ok(())
    }

    pub fn is_attached(&self) -> bool {
        self.is_attached.get()
    }

    /// Does what the editor has asked for, and reloads the trees that it has pushed. Call it before each frame.
    ///
    /// While it gives `false` the editor has the game paused: hold the world still, and keep calling.
    pub fn sync_link(&self, handler: &dyn Handler) -> Result<bool> {
        self.refuse_in_callback()?;
        let Some(mut link) = self.link.take() else { return Ok(true) };
        let may_step: bool = self.serve_editor(&mut link);
        let mut pushed = link.take_pushed();
        pushed.append(&mut link.take_translations());
        if !pushed.is_empty() {
            for (path, text) in &pushed {
                self.load_file(path, text.as_bytes());
            }
            let paths: Vec<&str> = pushed.keys().map(String::as_str).collect();
            let outcome = self.reload(handler);
            link.report(
                outcome.map(|losses| format!("Reloaded {}.\n{losses}", paths.join(", ")).trim_end().to_owned()),
            );
        }
        self.link.replace(Some(link));
        Ok(may_step)
    }

    fn serve_editor(&self, link: &mut Link) -> bool {
        let mut seats = self.seats.borrow_mut();
        let listed = seats.all().map(|(identity, agent)| (serial(identity), Listed(identity), &mut agent.instance));
        let may_step: bool = link.sync(listed);
        let place: Option<usize> = link.watched().and_then(|watched| {
            seats.seats.iter().position(|seat| seat.agent.is_some() && serial(&seat.identity) == watched)
        });
        // The editor shows each of its ticks, and may have changed it.
        self.watched.set(place.map_or(AgentId::NONE, |place| seats.wake(place).identity.id));
        self.is_attached.set(link.is_attached());
        may_step
    }
}

fn serial(identity: &Identity) -> Entity {
    Entity(identity.serial.into())
}

/// An agent's name in the editor's list.
struct Listed<'a>(&'a Identity);

impl fmt::Display for Listed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.name {
            Some(name) => f.write_str(name),
            None => write!(f, "Entity {}", self.0.entity.0),
        }
    }
}
