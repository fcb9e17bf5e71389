//! The debugger's state, and what the panels read of it.

use std::collections::BTreeMap;

use treewright_model::Name;
use treewright_project::scenario::{NodeEvent, Stubs};
use treewright_runtime::{KeyIndex, NodeIndex, Value};
use treewright_sim::{Breakpoints, SavedGame};

use super::analysis::Analysis;
use super::report::Report;
use super::route_search::RouteSearch;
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

/// What "Save game" kept of a rehearsal.
pub(super) struct Checkpoint {
    pub game: SavedGame,
    /// The path of the scenario that was played.
    pub scenario: Option<String>,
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
    /// The stubs that were set beside nodes, by the tree and the scenario that were played.
    pub(super) kept_stubs: BTreeMap<(String, Option<String>), Stubs>,
    /// By tree.
    pub(super) checkpoints: BTreeMap<String, Checkpoint>,
    /// How the run came to where it began, or why one could not.
    pub(super) report: Option<Report>,
    pub(super) route_search: Option<RouteSearch>,
    /// Playing holds at an action that has answers to pick.
    pub(super) awaits_answers: bool,
    pub(super) requests: Vec<LiveRequest>,
    pub(super) analysis: Analysis,
    /// What a rehearsal has its lines in. `None` is the language that they are written in.
    pub language: Option<Name>,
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

    /// Whether there is a run that an event can be sent to.
    pub fn takes_events(&self) -> bool {
        self.has_game() || self.run().is_some_and(Run::accepts_input)
    }

    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }

    pub fn awaits_answers(&self) -> bool {
        self.awaits_answers
    }

    /// Whether the run's node at `address` has a stub that was set beside it.
    pub fn has_kept_stub(&self, address: &str) -> bool {
        let stubs = self.run().and_then(|run| self.kept_stubs.get(&run.rehearsal()));
        stubs.is_some_and(|stubs| stubs.contains_key(format!("#{address}").as_str()))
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
        let kept = std::mem::take(&mut self.kept_stubs).into_iter();
        self.kept_stubs =
            kept.map(|((tree, scenario), stubs)| ((renamed(tree), scenario.map(renamed)), stubs)).collect();
        let checkpoints = std::mem::take(&mut self.checkpoints).into_iter();
        self.checkpoints = checkpoints
            .map(|(tree, saved)| (renamed(tree), Checkpoint { scenario: saved.scenario.map(renamed), ..saved }))
            .collect();
        self.route_search.take_if(|search| search.tree == from || search.scenario.as_deref() == Some(from));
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
        (self.run, self.report, self.route_search) = (None, None, None);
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
        run.awaits_answers = self.awaits_answers;
        run.armed = self.breakpoints.arm(run.outline());
        if has_game {
            self.requests.push(LiveRequest::Breakpoints { nodes: run.armed.nodes(), keys: run.armed.keys() });
        }
    }
}
