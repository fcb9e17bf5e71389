//! Applies the debugger's commands.

use std::time::Duration;

use treewright_model::Name;
use treewright_project::document::Outcome;
use treewright_project::scenario;
use treewright_sim::{Breakpoint, Breakpoints, words};

use super::run::Run;
use super::scenarios::{add_scenario, new_scenario};
use super::state::Debugger;
use super::view::Control;
use crate::command::DebuggerCommand;
use crate::workbench::context::{EditorContext, Effects};

impl Debugger {
    pub fn apply(&mut self, cx: EditorContext, effects: &mut Effects, command: DebuggerCommand) -> Outcome {
        use DebuggerCommand as Do;
        match command {
            Do::PlayPause => self.play_or_pause(cx, effects)?,
            Do::PlayFromHere => self.play_from_here(cx, effects)?,
            Do::AwaitInput => self.await_input(),
            Do::CancelInput => self.cancel_input(),
            Do::ToggleAwaitAnswers => {
                self.awaits_answers ^= true;
                self.arm();
            }
            Do::SaveGame => self.save_game(effects)?,
            Do::LoadGame => self.load_game(cx, effects)?,
            Do::Stop => self.stop(),
            Do::Restart => self.restart(cx, effects)?,
            Do::StepTick => self.step_forwards(cx, effects, Run::step_tick)?,
            Do::StepNode => self.step_forwards(cx, effects, Run::step_node)?,
            Do::StepChange => self.step_to_change(cx, effects)?,
            Do::BackTick => self.move_cursor(Run::back_tick),
            Do::BackNode => self.move_cursor(Run::back_node),
            Do::BackChange => self.move_cursor(Run::back_change),
            Do::Seek(position) => self.move_cursor(|run| run.seek(position)),
            Do::SetSpeed(speed) => self.speed = Some(speed).filter(|speed| speed.is_finite() && *speed > 0.0),
            Do::ToggleFollow => self.follows ^= true,

            Do::ToggleBreakpoint => self.toggle_breakpoints(selected_ids(cx)),
            Do::ToggleBreakpointOn { file, id } => self.toggle_breakpoints(vec![(file, id)]),
            Do::SetBreakpoint { file, id, breakpoint } => {
                self.edit_breakpoints(|all| all.set_on_node(&file, id, breakpoint))
            }
            Do::ToggleKeyBreakpoint { file, key } => self.edit_breakpoints(|all| all.toggle_on_key(&file, key)),
            Do::ClearBreakpoints => self.edit_breakpoints(|all| *all = Breakpoints::default()),

            Do::FlipSelected => {
                let (file, address) = self.selected_with(cx, Control::Flip).ok_or("Select a condition of the run.")?;
                self.flip(cx, &file, &address)?;
            }
            Do::FinishNow(status) => {
                let (file, address) = self.action_to_finish(cx).ok_or("No action of the game's is running.")?;
                self.finish(cx, &file, &address, status.into())?;
            }
            Do::Answer { file, address, outputs } => {
                self.finish(cx, &file, &address, scenario::Outcome { set: outputs, ..scenario::Outcome::default() })?;
            }
            Do::ForgetStubs => {
                self.kept_stubs.clear();
                effects.notify("The stubs that you set by hand are gone from the next start on.");
            }
            Do::Flip { file, address } => self.flip(cx, &file, &address)?,
            Do::Finish { file, address, status } => self.finish(cx, &file, &address, status.into())?,
            Do::SetStub { file, address, outcome } => self.set_stub(cx, &file, &address, *outcome)?,
            Do::SetKey { file, key, value } => self.set_key(cx, &file, &key, value)?,
            Do::Post { event, payload } => self.post(cx, event, payload)?,

            Do::ChooseScenario(scenario) => self.choose_scenario(cx, effects, scenario)?,
            Do::ShowResults(tab) => self.analysis.show(effects, tab),
            Do::ReplayTo { scenario, tick, node } => self.replay_to(cx, effects, scenario, tick, node)?,
            Do::NewScenario => new_scenario(cx, effects)?,
            Do::SaveAsScenario => self.save_as_scenario(cx, effects)?,
            Do::AcceptRun(path) => {
                let path = path.as_deref().or(self.chosen_scenario(cx)).ok_or("Open a scenario first.")?.to_owned();
                self.analysis.accept(cx, path)?;
            }
            Do::AddScenario { name, scenario } => _ = add_scenario(cx, effects, &name, *scenario),
            Do::RunScenarios => self.analysis.run_scenarios(cx, effects),
            Do::ToggleCoverage => self.analysis.toggle_coverage(cx, effects),
            Do::Explore => {
                let scenario = self.chosen_scenario(cx).map(str::to_owned);
                self.analysis.explore(cx, effects, scenario)?;
            }
            Do::SetExploreSettings(settings) => self.analysis.explore_settings = settings,
            Do::Prove => self.analysis.prove(cx, effects)?,
            Do::SetProofSeconds(seconds) => self.analysis.set_proof_seconds(seconds),
            Do::ShowFault => self.show_fault(cx, effects)?,
            Do::Cancel => self.analysis.cancel(),
        }
        Ok(())
    }

    pub fn can(&self, cx: EditorContext, command: &DebuggerCommand) -> bool {
        use DebuggerCommand as Do;
        let (run, has_tree): (Option<&Run>, bool) = (self.shown_run(cx), cx.tree_to_play().is_some());
        match command {
            Do::PlayPause => has_tree || run.is_some(),
            Do::PlayFromHere => cx.active_tree().is_some() && cx.selection.len() == 1 && !self.has_game(),
            Do::SaveGame => run.is_some_and(|run| run.session().is_some() && run.tick() > 0),
            Do::LoadGame => self.checkpoint(cx).is_some() && !self.has_game(),
            Do::FlipSelected => self.selected_with(cx, Control::Flip).is_some(),
            Do::FinishNow(_) => self.action_to_finish(cx).is_some(),
            Do::ForgetStubs => !self.kept_stubs.is_empty(),
            Do::AcceptRun(None) => self.chosen_scenario(cx).is_some(),
            Do::Restart => run.is_some_and(|run| run.session().is_some()),
            Do::StepTick | Do::StepNode | Do::StepChange => run.map_or(has_tree, |run| !run.is_over()),
            Do::BackTick | Do::BackNode | Do::BackChange => {
                run.is_some_and(|run| run.tick() > run.recording.first_tick())
            }
            Do::Stop => self.run.is_some() || self.is_finding_route(),
            Do::Seek(_) => self.run.is_some(),
            Do::ToggleBreakpoint => !cx.selection.is_empty(),
            Do::ClearBreakpoints => !self.breakpoints.is_empty(),
            Do::SaveAsScenario => {
                self.run().is_some_and(|run| run.session().is_some() && run.recording.last_tick() > 0)
            }
            Do::NewScenario | Do::Explore | Do::Prove => has_tree,
            Do::ShowFault => !self.has_game(),
            Do::RunScenarios | Do::ToggleCoverage => {
                cx.document.scenarios().next().is_some() || self.analysis.shows_coverage()
            }
            Do::Cancel => self.analysis.task().is_some(),
            _ => true,
        }
    }

    /// Returns how soon it must run again.
    pub fn update(&mut self, cx: EditorContext, effects: &mut Effects, dt: f64) -> Option<Duration> {
        let next_tick = self.play_frame(cx, effects, dt);
        let is_free: bool = !self.has_game() && !self.run().is_some_and(Run::is_playing);
        next_tick
            .into_iter()
            .chain(self.follow_route_search(cx, effects, dt))
            .chain(self.analysis.update(cx, effects, is_free))
            .min()
    }

    fn step_to_change(&mut self, cx: EditorContext, effects: &mut Effects) -> Outcome {
        let mut is_found = true;
        self.step_forwards(cx, effects, |run| is_found = run.step_change())?;
        if let Some(run) = self.run().filter(|run| !is_found && run.session().is_some() && !run.is_over()) {
            effects.notify(format!("Nothing changed up to {}.", words::time(run.seconds())));
        }
        Ok(())
    }

    /// Removes the nodes' breakpoints if all have one, and otherwise gives each one.
    fn toggle_breakpoints(&mut self, nodes: Vec<(String, Name)>) {
        let all_have_one = nodes.iter().all(|(file, id)| self.has_breakpoint(file, id));
        self.edit_breakpoints(|all| {
            for (file, id) in nodes {
                let kept: Breakpoint = all.on_node(&file, &id).cloned().unwrap_or_default();
                all.set_on_node(&file, id, (!all_have_one).then_some(kept));
            }
        });
    }
}

/// The file and id of each selected node.
fn selected_ids(cx: EditorContext) -> Vec<(String, Name)> {
    let located = cx.selection.iter().filter_map(|address| cx.document.resolve(cx.active_path?, address));
    located.map(|found| (found.file.to_owned(), found.node.id.clone())).collect()
}
