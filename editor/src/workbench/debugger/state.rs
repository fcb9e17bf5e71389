//! The debugger's state, and what the panels read of it.

use std::collections::BTreeMap;

use treewright_model::Name;
use treewright_project::scenario::NodeEvent;
use treewright_runtime::{KeyIndex, NodeIndex, Value};
use treewright_sim::Breakpoints;

use super::analysis::Analysis;
use super::run::Run;
use super::view::RunView;

/// What the debugger asks of the game.
#[derive(Clone, Debug, PartialEq)]
pub enum LiveRequest {
    Pause,
    Resume,
    Step,
    SetKey(KeyIndex, Option<Value>),
    Post(Name, Option<Value>),
    /// The game pauses after a tick that holds one of these. Conditions are judged here.
    Breakpoints {
        nodes: Vec<(NodeIndex, NodeEvent)>,
        keys: Vec<KeyIndex>,
    },
    Detach,
}

#[derive(Default)]
pub struct Debugger {
    pub(super) run: Option<Run>,
    pub(super) breakpoints: Breakpoints,
    pub(super) speed: Option<f64>,
    pub(super) follows: bool,
    /// The address that the views were last scrolled to.
    pub(super) followed: Option<Name>,
    /// The scenario to play each tree with.
    pub(super) chosen: BTreeMap<String, String>,
    pub(super) requests: Vec<LiveRequest>,
    pub(super) analysis: Analysis,
}

impl Debugger {
    pub fn new(breakpoints: Breakpoints) -> Self {
        Self { breakpoints, ..Self::default() }
    }

    pub fn run(&self) -> Option<&Run> {
        self.run.as_ref()
    }

    /// The run, if `file` is its tree or one that it embeds.
    pub fn view(&self, file: &str) -> Option<RunView<'_>> {
        RunView::of(self.run.as_ref()?, file)
    }

    pub fn has_game(&self) -> bool {
        self.run().and_then(Run::game).is_some_and(|game| game.is_connected)
    }

    pub fn speed(&self) -> f64 {
        self.speed.unwrap_or(1.0)
    }

    pub fn follows(&self) -> bool {
        self.follows
    }

    pub fn breakpoints(&self) -> &Breakpoints {
        &self.breakpoints
    }

    pub fn has_breakpoint(&self, file: &str, id: &str) -> bool {
        self.breakpoints.on_node(file, id).is_some()
    }

    pub fn has_key_breakpoint(&self, file: &str, key: &str) -> bool {
        self.breakpoints.on_key(file, key)
    }

    pub fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    /// Breakpoints and the choice of scenario move with a file. A rehearsal of a tree that has moved is stopped.
    pub fn follow_rename(&mut self, from: &str, to: &str) {
        self.edit_breakpoints(|all| all.follow_rename(from, to));
        let renamed = |path: String| if path == from { to.to_owned() } else { path };
        let chosen = std::mem::take(&mut self.chosen).into_iter();
        self.chosen = chosen.map(|(tree, scenario)| (renamed(tree), renamed(scenario))).collect();
        self.run.take_if(|run| run.session().is_some() && run.outline().path() == from);
        if let Some(run) = &mut self.run {
            run.scenario = run.scenario.take().map(renamed);
        }
    }

    pub(super) fn edit_breakpoints(&mut self, edit: impl FnOnce(&mut Breakpoints)) {
        edit(&mut self.breakpoints);
        self.arm();
    }

    pub(super) fn stop(&mut self) {
        if self.has_game() {
            self.requests.push(LiveRequest::Detach);
        }
        self.run = None;
    }

    /// Pauses, and moves the cursor. A connected game keeps running.
    pub(super) fn move_cursor(&mut self, step: impl FnOnce(&mut Run)) {
        if let Some(run) = &mut self.run {
            run.is_playing = false;
            step(run);
            if let Some(game) = run.connected_game() {
                game.follows = false;
            }
        }
    }

    /// Resolves the breakpoints against the run's tree, and sends them to a connected game.
    pub(super) fn arm(&mut self) {
        let has_game = self.has_game();
        let Some(run) = &mut self.run else { return };
        run.armed = self.breakpoints.arm(run.outline());
        if has_game {
            self.requests.push(LiveRequest::Breakpoints { nodes: run.armed.nodes(), keys: run.armed.keys() });
        }
    }
}
