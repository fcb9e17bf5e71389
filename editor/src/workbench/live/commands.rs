//! Applies the live link's commands.

use std::time::Duration;

use treewright_project::document::Outcome;
use treewright_runtime::protocol::ToGame;

use super::link::LiveLink;
use crate::command::LiveCommand;
use crate::live::Client;
use crate::workbench::context::{EditorContext, Effects};
use crate::workbench::debugger::{Debugger, Run};

impl LiveLink {
    pub fn apply(
        &mut self,
        cx: EditorContext,
        effects: &mut Effects,
        debugger: &mut Debugger,
        command: LiveCommand,
    ) -> Outcome {
        match command {
            LiveCommand::ToggleWindow => self.is_window_open ^= true,
            LiveCommand::Attach(port) => self.attach(cx, debugger, port)?,
            LiveCommand::Detach => self.detach(debugger),
            LiveCommand::Watch(agent) => self.watch_agent(debugger, agent)?,
            LiveCommand::Resume => self.send(&ToGame::Resume)?,
            LiveCommand::Push => self.push_open_trees(cx)?,
            LiveCommand::SetPushOnSave(is_on) => self.settings.pushes_on_save = is_on,
            LiveCommand::TakeGamesTrees => self.take_games_trees(cx, effects)?,
        }
        Ok(())
    }

    pub fn can(&self, cx: EditorContext, debugger: &Debugger, command: &LiveCommand) -> bool {
        match command {
            LiveCommand::ToggleWindow | LiveCommand::SetPushOnSave(_) => true,
            LiveCommand::Attach(port) => *port != 0,
            LiveCommand::Detach => self.client.is_some(),
            LiveCommand::Watch(_) => self.is_connected(),
            LiveCommand::Resume => self.is_paused && !debugger.has_game(),
            LiveCommand::Push => self.is_connected() && (cx.active_tree().is_some() || self.remote().is_some()),
            LiveCommand::TakeGamesTrees => !self.differing_trees().is_empty(),
        }
    }

    /// Returns how soon it must run again, if no message wakes it.
    pub fn update(&mut self, cx: EditorContext, effects: &mut Effects, debugger: &mut Debugger) -> Option<Duration> {
        self.client.as_ref()?;
        // The designer stopped the run, or began a rehearsal in its place.
        let is_replaced = debugger.run().and_then(Run::game).is_none();
        if self.watched.take_if(|watched| watched.is_shown && is_replaced).is_some() {
            let _ = [ToGame::Watch { agent: None }, ToGame::Resume].iter().try_for_each(|message| self.send(message));
        }
        let has_more: bool = self.relay(cx, effects, debugger);
        self.update_pushing(cx, effects);
        let is_waiting = self.client.as_ref().is_some_and(Client::is_handshaking);
        has_more.then_some(Duration::ZERO).or(is_waiting.then_some(Duration::from_secs(1)))
    }

    fn attach(&mut self, cx: EditorContext, debugger: &mut Debugger, port: u16) -> Outcome {
        if port == 0 {
            return Err("Give the port that the game listens on.".into());
        }
        self.detach(debugger);
        let waker = cx.waker.clone();
        let client = Client::start(port, move || waker.wake()).map_err(|error| format!("Cannot attach: {error}."))?;
        (self.client, self.picks_agent) = (Some(client), true);
        self.settings.port = port;
        Ok(())
    }

    /// The game keeps running, and the debugger keeps its recording.
    fn detach(&mut self, debugger: &mut Debugger) {
        *self = Self { is_window_open: self.is_window_open, ..Self::new(self.settings) };
        debugger.detach();
        debugger.take_live_requests();
    }
}
