//! Carries the game's messages to the debugger, and the debugger's requests to the game.

use std::sync::Arc;
use std::time::{Duration, Instant};

use treewright_model::shortened;
use treewright_project::document::display_name;
use treewright_project::scenario::NodeEvent;
use treewright_runtime::outline::Outline;
use treewright_runtime::protocol::{AgentEntry, Moment, NodeBreakpoint, RunningTree, ToEditor, ToGame};
use treewright_runtime::{Entity, KeyIndex, NodeIndex};
use treewright_sim::Baseline;

use super::{Watched, Workbench};
use crate::command::Command;
use crate::live::{Client, Heard, Mirror};
use crate::workbench::debugger::LiveRequest;

/// How much of a frame a flood of messages may take.
const FRAME_BUDGET: Duration = Duration::from_millis(8);
const LONGEST_NOTICE: usize = 400;

impl Workbench {
    /// Says whether messages were left for the next frame.
    pub(super) fn relay(&mut self) -> bool {
        let began: Instant = Instant::now();
        while began.elapsed() < FRAME_BUDGET {
            self.send_requests();
            match self.project.live.client.as_mut().and_then(Client::poll) {
                None => return false,
                Some(Heard::Connected) => self.note_saved_trees(),
                Some(Heard::Disconnected) => self.lose_game(),
                Some(Heard::Message(message)) => {
                    if let Err(cause) = self.hear(message) {
                        self.project.live.client.iter_mut().for_each(|client| _ = client.hang_up(cause.clone()));
                        self.lose_game();
                    }
                }
            }
        }
        true
    }

    fn send_requests(&mut self) {
        for request in self.project.debugger.take_live_requests() {
            let (Some(run), Some(agent)) = (self.project.debugger.run(), self.project.live.watched()) else { continue };
            let sent = message_for(request, agent.id, run.outline()).map(|message| self.project.live.send(&message));
            if let Some(Err(refusal)) = sent {
                self.warn(refusal.0);
            }
        }
    }

    fn lose_game(&mut self) {
        (self.project.live.agents, self.project.live.agent_count, self.project.live.is_paused) = (Vec::new(), 0, false);
        if let Some(watched) = &mut self.project.live.watched {
            (watched.is_asked_for, watched.mirror) = (false, None);
        }
        self.project.debugger.detach();
    }

    /// An error means that the game cannot be believed.
    fn hear(&mut self, message: ToEditor) -> Result<(), String> {
        let watched: Option<Entity> = self.project.live.watched().map(|agent| agent.id);
        let mirror: Option<&mut Mirror> =
            self.project.live.watched.as_mut().and_then(|watched| watched.mirror.as_mut());
        match (message, mirror) {
            (ToEditor::Agents { agents, total }, _) => self.list_agents(agents, total),
            (ToEditor::Tree(tree), _) if watched == Some(tree.agent) => self.mirror_tree(&tree),
            (ToEditor::State { agent, seconds, running, values }, Some(mirror)) if watched == Some(agent) => {
                mirror.start_from(seconds, &running, &values)?;
                let outline: Arc<Outline> = mirror.outline.clone();
                self.show_agent(outline, Baseline { seconds, running, values });
            }
            (ToEditor::Tick { agent, seconds, events }, Some(mirror)) if watched == Some(agent) => {
                mirror.follow_tick(seconds, &events)?;
                self.project.debugger.feed(seconds, &events);
            }
            (ToEditor::Keys { agent, changes }, Some(mirror)) if watched == Some(agent) => {
                mirror.follow_keys(&changes)?;
                self.project.debugger.feed_keys(&changes);
            }
            (ToEditor::Paused { paused }, _) => {
                self.project.live.is_paused = paused;
                self.project.debugger.set_live_paused(paused);
            }
            (ToEditor::Notice { text, error }, _) => {
                let text: String = format!("Game: {}", shortened(&text, LONGEST_NOTICE));
                if error { self.warn(text) } else { self.notify(text) }
            }
            _ => {}
        }
        Ok(())
    }

    fn list_agents(&mut self, agents: Vec<AgentEntry>, total: usize) {
        (self.project.live.agents, self.project.live.agent_count) = (agents, total);
        let picks_agent: bool = std::mem::take(&mut self.project.live.picks_agent);
        let is_wanted = |agent: &&AgentEntry| match &self.project.live.watched {
            Some(watched) => !watched.is_asked_for && **agent == watched.agent,
            None => picks_agent && self.active_path() == Some(&agent.tree),
        };
        let Some(id) = self.project.live.agents.iter().find(is_wanted).map(|agent| agent.id) else { return };
        match &mut self.project.live.watched {
            Some(watched) => {
                watched.is_asked_for = true;
                let _ = self.project.live.send(&ToGame::Watch { agent: Some(id) });
            }
            None => _ = self.watch_agent(id),
        }
    }

    fn mirror_tree(&mut self, tree: &RunningTree) {
        let mirror: Option<Mirror> = Mirror::new(tree)
            .inspect_err(|cause| self.warn(format!("Cannot show '{}': {cause}.", display_name(&tree.path))))
            .ok();
        self.project.debugger.detach();
        if let Some(watched) = &mut self.project.live.watched {
            watched.mirror = mirror;
        }
    }

    fn show_agent(&mut self, outline: Arc<Outline>, baseline: Baseline) {
        let Some(Watched { agent, is_shown, .. }) = &mut self.project.live.watched else { return };
        let is_new: bool = !std::mem::replace(is_shown, true);
        self.project.debugger.attach(outline.clone(), agent.name.clone(), baseline);
        self.project.debugger.set_live_paused(self.project.live.is_paused);
        if is_new && self.document().tree(outline.path()).is_some() {
            self.apply(Command::OpenFile(outline.path().to_owned()));
        }
    }
}

fn message_for(request: LiveRequest, agent: Entity, outline: &Outline) -> Option<ToGame> {
    let key_address = |key: KeyIndex| outline.key_address(key).into();
    let breakpoint = |(node, event): (NodeIndex, NodeEvent)| NodeBreakpoint {
        node: outline.address(node).into(),
        on: match event {
            NodeEvent::Start => Moment::Start,
            NodeEvent::Success => Moment::Success,
            NodeEvent::Failure => Moment::Failure,
            NodeEvent::Halt => Moment::Halt,
        },
    };
    Some(match request {
        LiveRequest::Pause => ToGame::Pause,
        LiveRequest::Resume => ToGame::Resume,
        LiveRequest::Step => ToGame::Step,
        LiveRequest::SetKey(key, value) => ToGame::SetKey { agent, key: key_address(key), value },
        LiveRequest::Post(event, payload) => ToGame::Post { agent, event, payload },
        LiveRequest::Breakpoints { nodes, keys } => ToGame::Breakpoints {
            nodes: nodes.into_iter().map(breakpoint).collect(),
            keys: keys.into_iter().map(key_address).collect(),
        },
        // Letting go of the agent follows from its run being gone.
        LiveRequest::Detach => return None,
    })
}
