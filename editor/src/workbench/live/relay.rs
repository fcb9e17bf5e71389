//! Carries the game's messages to the debugger, and the debugger's requests to the game.

use std::sync::Arc;
use std::time::{Duration, Instant};

use treewright_model::shortened;
use treewright_project::document::{Outcome, display_name};
use treewright_project::scenario::NodeEvent;
use treewright_runtime::outline::Outline;
use treewright_runtime::protocol::{AgentEntry, BreakOn, NodeBreakpoint, RunningTree, ToEditor, ToGame};
use treewright_runtime::{Entity, KeyIndex, NodeIndex};
use treewright_sim::Baseline;

use super::link::{LiveLink, Watched};
use crate::command::Command;
use crate::live::{Client, ClientEvent, RemoteAgent};
use crate::workbench::context::{EditorContext, Effects};
use crate::workbench::debugger::{Debugger, LiveRequest};

/// How much of a frame a flood of messages may take.
const FRAME_BUDGET: Duration = Duration::from_millis(8);
const MAX_NOTICE_CHARS: usize = 400;

impl LiveLink {
    /// Returns whether messages were left for the next frame.
    pub(super) fn relay(&mut self, cx: EditorContext, effects: &mut Effects, debugger: &mut Debugger) -> bool {
        let began = Instant::now();
        while began.elapsed() < FRAME_BUDGET {
            self.send_requests(effects, debugger);
            match self.client.as_mut().and_then(Client::poll) {
                None => return false,
                Some(ClientEvent::Connected) => self.note_saved_trees(cx),
                Some(ClientEvent::Disconnected) => self.handle_disconnect(debugger),
                Some(ClientEvent::Message(message)) => {
                    if let Err(cause) = self.handle_message(cx, effects, debugger, message) {
                        if let Some(client) = &mut self.client {
                            client.disconnect(cause);
                        }
                        self.handle_disconnect(debugger);
                    }
                }
            }
        }
        true
    }

    fn send_requests(&mut self, effects: &mut Effects, debugger: &mut Debugger) {
        for request in debugger.take_live_requests() {
            let (Some(run), Some(agent)) = (debugger.run(), self.watched()) else { continue };
            let sent = message_for(request, agent.id, run.outline()).map(|message| self.send(&message));
            if let Some(Err(refusal)) = sent {
                effects.warn(refusal.0);
            }
        }
    }

    fn handle_disconnect(&mut self, debugger: &mut Debugger) {
        (self.agents, self.agent_count, self.is_paused) = (Vec::new(), 0, false);
        if let Some(watched) = &mut self.watched {
            (watched.is_asked_for, watched.remote) = (false, None);
        }
        debugger.detach();
    }

    /// Fails on a message that does not fit the watched tree.
    fn handle_message(
        &mut self,
        cx: EditorContext,
        effects: &mut Effects,
        debugger: &mut Debugger,
        message: ToEditor,
    ) -> Result<(), String> {
        let watched: Option<Entity> = self.watched().map(|agent| agent.id);
        let remote: Option<&mut RemoteAgent> = self.watched.as_mut().and_then(|watched| watched.remote.as_mut());
        match (message, remote) {
            (ToEditor::Agents { agents, total }, _) => self.list_agents(cx, debugger, agents, total),
            (ToEditor::Tree(tree), _) if watched == Some(tree.agent) => self.load_remote_tree(effects, debugger, &tree),
            (ToEditor::State { agent, seconds, running, values, outcome }, Some(remote)) if watched == Some(agent) => {
                remote.start_from(seconds, &running, &values)?;
                report_outcome(effects, remote.follow_outcome(outcome));
                let outline: Arc<Outline> = remote.outline.clone();
                self.show_agent(cx, effects, debugger, outline, Baseline { seconds, running, values });
            }
            (ToEditor::Tick { agent, seconds, events, outcome }, Some(remote)) if watched == Some(agent) => {
                remote.follow_tick(seconds, &events)?;
                debugger.feed(seconds, &events);
                report_outcome(effects, remote.follow_outcome(outcome));
            }
            (ToEditor::Keys { agent, changes }, Some(remote)) if watched == Some(agent) => {
                remote.follow_keys(&changes)?;
                debugger.feed_keys(&changes);
            }
            (ToEditor::Paused { paused }, _) => {
                self.is_paused = paused;
                debugger.set_live_paused(paused);
            }
            (ToEditor::Notice { text, error }, _) => {
                let text = format!("Game: {}", shortened(&text, MAX_NOTICE_CHARS));
                if error { effects.warn(text) } else { effects.notify(text) }
            }
            _ => {}
        }
        Ok(())
    }

    fn list_agents(&mut self, cx: EditorContext, debugger: &mut Debugger, agents: Vec<AgentEntry>, total: usize) {
        (self.agents, self.agent_count) = (agents, total);
        let picks_agent: bool = std::mem::take(&mut self.picks_agent);
        let is_wanted = |agent: &&AgentEntry| match &self.watched {
            Some(watched) => !watched.is_asked_for && **agent == watched.agent,
            None => picks_agent && cx.active_path == Some(&agent.tree),
        };
        let Some(id) = self.agents.iter().find(is_wanted).map(|agent| agent.id) else { return };
        match &mut self.watched {
            Some(watched) => {
                watched.is_asked_for = true;
                let _ = self.send(&ToGame::Watch { agent: Some(id) });
            }
            None => _ = self.watch_agent(debugger, id),
        }
    }

    pub(super) fn watch_agent(&mut self, debugger: &mut Debugger, id: Entity) -> Outcome {
        let listed: Option<&AgentEntry> = self.agents.iter().find(|agent| agent.id == id);
        let agent: AgentEntry = listed.ok_or("That agent is no longer in the game.")?.clone();
        self.send(&ToGame::Watch { agent: Some(id) })?;
        debugger.detach();
        self.watched = Some(Watched { agent, is_asked_for: true, is_shown: false, remote: None });
        Ok(())
    }

    fn load_remote_tree(&mut self, effects: &mut Effects, debugger: &mut Debugger, tree: &RunningTree) {
        let remote: Option<RemoteAgent> = RemoteAgent::new(tree)
            .inspect_err(|cause| effects.warn(format!("Cannot show '{}': {cause}.", display_name(&tree.path))))
            .ok();
        debugger.detach();
        if let Some(watched) = &mut self.watched {
            watched.remote = remote;
        }
    }

    fn show_agent(
        &mut self,
        cx: EditorContext,
        effects: &mut Effects,
        debugger: &mut Debugger,
        outline: Arc<Outline>,
        baseline: Baseline,
    ) {
        let Some(Watched { agent, is_shown, .. }) = &mut self.watched else { return };
        let is_new = !std::mem::replace(is_shown, true);
        debugger.attach(outline.clone(), agent.name.clone(), baseline);
        debugger.set_live_paused(self.is_paused);
        if is_new && cx.document.tree(outline.path()).is_some() {
            effects.apply(Command::OpenFile(outline.path().to_owned()));
        }
    }
}

fn message_for(request: LiveRequest, agent: Entity, outline: &Outline) -> Option<ToGame> {
    let key_address = |key: KeyIndex| outline.key_address(key).into();
    let breakpoint = |(node, event): (NodeIndex, NodeEvent)| NodeBreakpoint {
        node: outline.address(node).into(),
        on: match event {
            NodeEvent::Start => BreakOn::Start,
            NodeEvent::Success => BreakOn::Success,
            NodeEvent::Failure => BreakOn::Failure,
            NodeEvent::Halt => BreakOn::Halt,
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
        // `LiveLink::update` stops watching once the run is gone.
        LiveRequest::Detach => return None,
    })
}

fn report_outcome(effects: &mut Effects, outcome: Option<String>) {
    if let Some(outcome) = outcome {
        effects.notify(format!("The agent's tree has ended: {}.", shortened(&outcome, MAX_NOTICE_CHARS)));
    }
}
