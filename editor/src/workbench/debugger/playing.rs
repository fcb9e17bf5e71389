//! Starting, playing and stepping a run, and keeping it in step with the document.

use std::sync::Arc;
use std::time::Duration;

use treewright_model::{Diagnostic, Name};
use treewright_project::document::{Outcome, Refusal, display_name};
use treewright_project::scenario::ScenarioFile;
use treewright_runtime::NodeIndex;
use treewright_sim::{CompiledTree, Position, Recording, Session};

use super::run::{Feed, Run};
use super::{LiveRequest, Workbench};
use crate::command::{Command, Pane};

/// A frame that took longer than this was a stall, not time to play through.
const LONGEST_FRAME: f64 = 0.25;

fn cannot_play(problems: &[Diagnostic]) -> Refusal {
    let Some(first) = problems.first() else { return "This tree cannot be played.".into() };
    let more: String = if problems.len() > 1 { format!(" (and {} more)", problems.len() - 1) } else { String::new() };
    format!("Cannot play '{}': {}{more}.", display_name(&first.file), first.message.trim_end_matches('.')).into()
}

impl Workbench {
    /// The open tree, or the tree of the open scenario.
    pub fn tree_to_play(&self) -> Option<String> {
        let path: &str = self.active_path()?;
        let tree: String =
            self.document().scenario(path).map_or_else(|| path.to_owned(), |scenario| scenario.tree_path());
        self.document().tree(&tree).is_some().then_some(tree)
    }

    /// The open scenario, or the one chosen for the open tree.
    pub fn chosen_scenario(&self) -> Option<&str> {
        let tree: &str = self.active_path()?;
        if self.document().scenario(tree).is_some() {
            return Some(tree);
        }
        let path: &str = self.project.debugger.chosen.get(tree)?;
        self.document().scenario(path).is_some_and(|scenario| scenario.tree_path() == tree).then_some(path)
    }

    fn rehearse(&self, tree: &str, scenario: Option<&str>) -> Result<(Session, Recording), Vec<Diagnostic>> {
        let given: Option<Arc<ScenarioFile>> = scenario.and_then(|path| self.document().scenario(path)).cloned();
        let compiled: Arc<CompiledTree> = CompiledTree::build(self.document().sources(), tree)?;
        Session::start(compiled, scenario.unwrap_or(tree), given.unwrap_or_else(|| Arc::new(ScenarioFile::new(tree))))
    }

    /// Replaces the run with one that is before its first tick.
    pub(super) fn start_run(&mut self, tree: &str, scenario: Option<String>) -> Result<&mut Run, Refusal> {
        let (session, recording): (Session, Recording) =
            self.rehearse(tree, scenario.as_deref()).map_err(|problems| {
                self.apply(Command::Show(Pane::Problems));
                cannot_play(&problems)
            })?;
        self.project.debugger.stop();
        let run: Run =
            Run::new(recording, Feed::Rehearsal(Box::new(session)), scenario, &self.project.debugger.breakpoints);
        Ok(self.project.debugger.run.insert(run))
    }

    fn start_open_tree(&mut self) -> Result<&mut Run, Refusal> {
        let tree: String = self.tree_to_play().ok_or("Open a tree to play it.")?;
        let scenario: Option<String> = self.chosen_scenario().map(str::to_owned);
        self.project.debugger.chosen.extend(scenario.clone().map(|path| (tree.clone(), path)));
        if self.active_path() != Some(&tree) {
            self.dispatch(Command::OpenFile(tree.clone()))?;
        }
        self.start_run(&tree, scenario)
    }

    /// The run that the open tab shows. A connected game's is shown whatever the tab.
    pub fn shown_run(&self) -> Option<&Run> {
        let is_elsewhere = |run: &Run| {
            self.active_path().is_some_and(|path| {
                path != run.outline().path() && Some(path) != run.scenario() && run.recording.roots_in(path).is_empty()
            })
        };
        self.project
            .debugger
            .run()
            .filter(|run| run.is_playing || self.project.debugger.has_game() || !is_elsewhere(run))
    }

    /// The run to move forwards: the one that is shown, with any edits, or else a new one of the open tree.
    fn run_to_advance(&mut self) -> Result<&mut Run, Refusal> {
        match self.shown_run() {
            None => return self.start_open_tree(),
            Some(run) if run.is_mid_tick() => {}
            Some(_) => self.catch_up_with_edits()?,
        }
        self.project.debugger.run.as_mut().ok_or_else(|| "Play a tree first.".into())
    }

    pub(super) fn restart(&mut self) -> Outcome {
        let again = self.project.debugger.run().filter(|run| run.session().is_some());
        let run: &mut Run = match again.map(|run| (run.outline().path().to_owned(), run.scenario.clone())) {
            Some((tree, scenario)) if self.document().tree(&tree).is_some() => self.start_run(&tree, scenario)?,
            _ => self.start_open_tree()?,
        };
        run.is_playing = true;
        run.play_until(|_, _| true);
        Ok(())
    }

    pub(super) fn play_or_pause(&mut self) -> Outcome {
        let is_playing: bool = self.project.debugger.run().is_some_and(Run::is_playing);
        if self.project.debugger.ask_game(if is_playing { LiveRequest::Pause } else { LiveRequest::Resume }) {
            return Ok(());
        }
        match self.shown_run() {
            Some(run) if run.is_over() || run.game().is_some() => return self.restart(),
            Some(_) if is_playing => self.project.debugger.run.iter_mut().for_each(|run| run.is_playing = false),
            _ => {
                let run: &mut Run = self.run_to_advance()?;
                run.is_playing = true;
                run.play_until(|_, _| true);
            }
        }
        Ok(())
    }

    pub(super) fn step_forwards(&mut self, step: impl FnOnce(&mut Run)) -> Outcome {
        let is_at_end: bool = self.project.debugger.run().is_some_and(Run::is_at_end);
        if !(is_at_end && self.project.debugger.ask_game(LiveRequest::Step)) {
            self.run_to_advance()?;
            self.project.debugger.move_cursor(step);
        }
        Ok(())
    }

    /// Applies edits of the tree or the scenario to a rehearsal, at its cursor.
    pub(super) fn catch_up_with_edits(&mut self) -> Outcome {
        let Some((run, session)) = self.project.debugger.run().and_then(|run| Some((run, run.session()?))) else {
            return Ok(());
        };
        let (tree, tick): (String, u32) = (run.outline().path().to_owned(), run.tick());
        let edited: Option<&Arc<ScenarioFile>> = run.scenario().and_then(|path| self.document().scenario(path));
        let edited: Option<&Arc<ScenarioFile>> =
            edited.filter(|it| !Arc::ptr_eq(it, session.scenario()) && !it.plays_like(session.scenario()));
        if edited.is_none() && session.compiled().is_built_from(self.document().sources()) {
            return Ok(());
        }
        let tree: String = edited.map_or(tree, |scenario| scenario.tree_path());
        let change: Result<Change, Vec<Diagnostic>> = match edited {
            Some(_) => self.rehearse(&tree, run.scenario()).map(|fresh| Change::Scenario(Box::new(fresh))),
            None => CompiledTree::build(self.document().sources(), &tree).map(Change::Tree),
        };
        let Some(run) = &mut self.project.debugger.run else { return Ok(()) };
        let Feed::Rehearsal(session) = &mut run.feed else { return Ok(()) };
        let position: Position = match change {
            Ok(Change::Tree(compiled)) => {
                session.rewind(&mut run.recording, tick, compiled);
                Position::end_of(tick)
            }
            Ok(Change::Scenario(fresh)) => {
                session.replay(&mut run.recording, tick, *fresh);
                Position::end_of(run.recording.last_tick())
            }
            Err(problems) => {
                run.is_playing = false;
                return Err(cannot_play(&problems));
            }
        };
        run.seek(position);
        self.project.debugger.arm();
        Ok(())
    }

    /// Plays one frame's worth, and says when the next tick is due.
    pub(super) fn play_frame(&mut self, dt: f64) -> Option<Duration> {
        let run: &mut Run = self.project.debugger.run.as_mut()?;
        if let Some(goal) = run.goal {
            run.skip_to(goal);
            return Some(Duration::ZERO);
        }
        self.project.debugger.run().filter(|run| run.is_playing && run.session().is_some())?;
        if let Err(Refusal(cause)) = self.catch_up_with_edits() {
            self.warn(cause);
            return None;
        }
        let speed: f64 = self.project.debugger.speed();
        let left: f64 = self.project.debugger.run.as_mut()?.play_for(dt.min(LONGEST_FRAME) * speed) / speed;
        Some(Duration::from_secs_f64(left.clamp(0.0, LONGEST_FRAME / 2.0)))
    }

    /// Scrolls to the node that the run has stopped at or, if following, to the leaf that started last.
    pub(super) fn follow_run(&mut self) {
        let Some(run) = self.project.debugger.run() else { return };
        let node: Option<NodeIndex> =
            (self.project.debugger.follows || run.moment().current().is_some()).then(|| run.newest_node()).flatten();
        let view = self.active_path().and_then(|path| self.project.debugger.view(path));
        let address: Option<Name> = node.zip(view).and_then(|(node, view)| view.address(node));
        if address != self.project.debugger.followed {
            address.iter().for_each(|address| self.scroll_to(address));
            self.project.debugger.followed = address;
        }
    }
}

enum Change {
    Tree(Arc<CompiledTree>),
    Scenario(Box<(Session, Recording)>),
}
