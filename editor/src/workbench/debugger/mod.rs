//! The debugger: the run that the views show, the breakpoints, and the results of scenarios.

mod game;
mod hand;
mod playing;
mod run;
mod scenarios;
#[cfg(test)]
mod tests;
mod view;

use std::collections::BTreeMap;
use std::time::Duration;

pub use game::LiveRequest;
pub use run::{Pause, Run};
pub use scenarios::{Dated, Task};
use treewright_model::{Diagnostic, Name};
use treewright_project::document::Outcome;
use treewright_sim::{Breakpoint, Breakpoints, Exploration, ExploreSettings, Suite, words};
pub use view::{Control, RunView};

use super::Workbench;
use crate::command::DebuggerCommand;

/// The name under which the user's breakpoints are remembered.
const BREAKPOINTS: &str = "breakpoints";

#[derive(Default)]
pub struct DebuggerState {
    run: Option<Run>,
    breakpoints: Breakpoints,
    has_recalled: bool,
    speed: Option<f64>,
    follows: bool,
    /// The address that the views were last scrolled to.
    followed: Option<Name>,
    /// The scenario to play each tree with.
    chosen: BTreeMap<String, String>,
    requests: Vec<LiveRequest>,
    shows_exploring: bool,
    task: Option<Task>,
    suite: Option<Dated<Suite>>,
    shows_coverage: bool,
    explore_settings: ExploreSettings,
    exploration: Option<Dated<Result<Exploration, Vec<Diagnostic>>>>,
}

impl DebuggerState {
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

    pub fn shows_coverage(&self) -> bool {
        self.shows_coverage
    }

    /// Whether to shade the node as one that no scenario reached.
    pub fn is_uncovered(&self, file: &str, id: &str) -> bool {
        self.shows_coverage && self.suite.as_ref().is_some_and(|suite| !suite.value.coverage.is_reached(file, id))
    }

    pub fn shows_exploring(&self) -> bool {
        self.shows_exploring
    }

    pub fn task(&self) -> Option<&Task> {
        self.task.as_ref()
    }

    pub fn suite(&self) -> Option<&Dated<Suite>> {
        self.suite.as_ref()
    }

    pub fn explore_settings(&self) -> ExploreSettings {
        self.explore_settings
    }

    pub fn exploration(&self) -> Option<&Dated<Result<Exploration, Vec<Diagnostic>>>> {
        self.exploration.as_ref()
    }

    fn stop(&mut self) {
        if self.has_game() {
            self.requests.push(LiveRequest::Detach);
        }
        self.run = None;
    }

    /// Pauses, and moves the cursor. A game plays on behind it.
    fn move_cursor(&mut self, step: impl FnOnce(&mut Run)) {
        if let Some(run) = &mut self.run {
            run.is_playing = false;
            step(run);
            run.connected_game().into_iter().for_each(|game| game.follows = false);
        }
    }

    /// Finds the breakpoints in the run's tree, and tells a game.
    fn arm(&mut self) {
        let has_game: bool = self.has_game();
        let Some(run) = &mut self.run else { return };
        run.armed = self.breakpoints.arm(run.outline());
        if has_game {
            self.requests.push(LiveRequest::Breakpoints { nodes: run.armed.nodes(), keys: run.armed.keys() });
        }
    }
}

impl Workbench {
    pub(super) fn apply_debugger(&mut self, command: DebuggerCommand) -> Outcome {
        use DebuggerCommand as Do;
        self.recall_breakpoints();
        match command {
            Do::PlayPause => self.play_or_pause()?,
            Do::Stop => self.project.debugger.stop(),
            Do::Restart => self.restart()?,
            Do::StepTick => self.step_forwards(Run::step_tick)?,
            Do::StepNode => self.step_forwards(Run::step_node)?,
            Do::StepChange => self.step_to_change()?,
            Do::BackTick => self.project.debugger.move_cursor(Run::back_tick),
            Do::BackNode => self.project.debugger.move_cursor(Run::back_node),
            Do::BackChange => self.project.debugger.move_cursor(Run::back_change),
            Do::Seek(position) => self.project.debugger.move_cursor(|run| run.seek(position)),
            Do::SetSpeed(speed) => {
                self.project.debugger.speed = Some(speed).filter(|speed| speed.is_finite() && *speed > 0.0)
            }
            Do::ToggleFollow => self.project.debugger.follows ^= true,

            Do::ToggleBreakpoint => self.toggle_breakpoints(self.selected_ids()),
            Do::ToggleBreakpointOn { file, id } => self.toggle_breakpoints(vec![(file, id)]),
            Do::SetBreakpoint { file, id, breakpoint } => {
                self.edit_breakpoints(|all| all.set_on_node(&file, id, breakpoint))
            }
            Do::ToggleKeyBreakpoint { file, key } => self.edit_breakpoints(|all| all.toggle_on_key(&file, key)),
            Do::ClearBreakpoints => self.edit_breakpoints(|all| *all = Breakpoints::default()),

            Do::Flip { file, address } => self.flip(&file, &address)?,
            Do::Finish { file, address, success } => self.finish(&file, &address, success)?,
            Do::SetStub { file, address, outcome } => self.set_stub(&file, &address, *outcome)?,
            Do::SetKey { file, key, value } => self.set_key(&file, &key, value)?,
            Do::Post { event, payload } => self.post(event, payload)?,

            Do::ChooseScenario(scenario) => self.choose_scenario(scenario)?,
            Do::ShowExploring(is_exploring) => self.show_scenarios(is_exploring),
            Do::ReplayTo { scenario, tick, node } => self.replay_to(scenario, tick, node)?,
            Do::NewScenario => self.new_scenario()?,
            Do::SaveAsScenario => self.save_as_scenario()?,
            Do::AddScenario { name, scenario } => _ = self.add_scenario(&name, *scenario)?,
            Do::RunScenarios => self.run_scenarios(),
            Do::ToggleCoverage => self.toggle_coverage(),
            Do::Explore => self.explore()?,
            Do::SetExploreSettings(settings) => self.project.debugger.explore_settings = settings,
            Do::Cancel => self.project.debugger.task = None,
        }
        self.follow_run();
        Ok(())
    }

    pub(super) fn can_debugger(&self, command: &DebuggerCommand) -> bool {
        use DebuggerCommand as Do;
        let (run, has_tree): (Option<&Run>, bool) = (self.shown_run(), self.tree_to_play().is_some());
        match command {
            Do::PlayPause => has_tree || run.is_some(),
            Do::Restart => run.is_some_and(|run| run.session().is_some()),
            Do::StepTick | Do::StepNode | Do::StepChange => run.map_or(has_tree, |run| !run.is_over()),
            Do::BackTick | Do::BackNode | Do::BackChange => {
                run.is_some_and(|run| run.tick() > run.recording.first_tick())
            }
            Do::Stop | Do::Seek(_) => self.project.debugger.run.is_some(),
            Do::ToggleBreakpoint => !self.selection().is_empty(),
            Do::ClearBreakpoints => !self.project.debugger.breakpoints.is_empty(),
            Do::SaveAsScenario => {
                self.project.debugger.run().is_some_and(|run| run.session().is_some() && run.recording.last_tick() > 0)
            }
            Do::NewScenario | Do::Explore => has_tree,
            Do::RunScenarios | Do::ToggleCoverage => {
                self.document().scenarios().next().is_some() || self.project.debugger.shows_coverage
            }
            Do::Cancel => self.project.debugger.task.is_some(),
            _ => true,
        }
    }

    pub(super) fn update_debugger(&mut self, dt: f64) -> Option<Duration> {
        self.recall_breakpoints();
        let next_tick: Option<Duration> = self.play_frame(dt);
        self.follow_run();
        next_tick.into_iter().chain(self.poll_task()).min()
    }

    fn step_to_change(&mut self) -> Outcome {
        let mut is_found: bool = true;
        self.step_forwards(|run| is_found = run.step_change())?;
        if let Some(run) =
            self.project.debugger.run().filter(|run| !is_found && run.session().is_some() && !run.is_over())
        {
            self.notify(format!("Nothing changed up to {}.", words::time(run.seconds())));
        }
        Ok(())
    }

    fn toggle_coverage(&mut self) {
        self.project.debugger.shows_coverage ^= true;
        let is_current: bool =
            self.project.debugger.suite().is_some_and(|suite| suite.revision == self.document().revision());
        if self.project.debugger.shows_coverage && !is_current {
            self.run_scenarios();
        }
    }

    /// Breakpoints and the choice of scenario move with a file. A rehearsal of a tree that has moved is stopped.
    pub(super) fn debugger_follows_rename(&mut self, from: &str, to: &str) {
        self.recall_breakpoints();
        self.edit_breakpoints(|all| all.follow_rename(from, to));
        let renamed = |path: String| if path == from { to.to_owned() } else { path };
        let chosen = std::mem::take(&mut self.project.debugger.chosen).into_iter();
        self.project.debugger.chosen = chosen.map(|(tree, scenario)| (renamed(tree), renamed(scenario))).collect();
        self.project.debugger.run.take_if(|run| run.session().is_some() && run.outline().path() == from);
        self.project.debugger.run.iter_mut().for_each(|run| run.scenario = run.scenario.take().map(renamed));
    }

    fn recall_breakpoints(&mut self) {
        if !std::mem::replace(&mut self.project.debugger.has_recalled, true) {
            self.project.debugger.breakpoints = self.recall(BREAKPOINTS);
        }
    }

    fn edit_breakpoints(&mut self, edit: impl FnOnce(&mut Breakpoints)) {
        edit(&mut self.project.debugger.breakpoints);
        self.project.debugger.arm();
        let breakpoints: Breakpoints = self.project.debugger.breakpoints.clone();
        self.remember(BREAKPOINTS, &breakpoints);
    }

    fn selected_ids(&self) -> Vec<(String, Name)> {
        let located = self.selection().iter().filter_map(|address| self.locate(address));
        located.map(|found| (found.file.to_owned(), found.node.id.clone())).collect()
    }

    /// Removes the nodes' breakpoints if all have one, and otherwise gives each one.
    fn toggle_breakpoints(&mut self, nodes: Vec<(String, Name)>) {
        let all_have_one: bool = nodes.iter().all(|(file, id)| self.project.debugger.has_breakpoint(file, id));
        self.edit_breakpoints(|all| {
            for (file, id) in nodes {
                let kept: Breakpoint = all.on_node(&file, &id).cloned().unwrap_or_default();
                all.set_on_node(&file, id, (!all_have_one).then_some(kept));
            }
        });
    }
}
