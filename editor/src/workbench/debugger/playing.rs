//! Starting, playing and stepping a run, and keeping it in step with the document.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use treewright_model::lines::Language;
use treewright_model::{Diagnostic, Name, Sources};
use treewright_project::document::{Outcome, Refusal};
use treewright_project::scenario::{ScenarioFile, TimelineEntry};
use treewright_runtime::NodeIndex;
use treewright_sim::{CompiledTree, Position, Recording, Session};

use super::messages::cannot_play;
use super::run::{Run, TickSource};
use super::state::{Debugger, LiveRequest};
use crate::command::{Command, Pane};
use crate::workbench::context::{EditorContext, Effects};

/// A longer frame is a stall, and plays only this much.
const MAX_FRAME_SECONDS: f64 = 0.25;

fn start_session(
    cx: EditorContext,
    sources: &Sources,
    tree: &str,
    scenario: Option<&str>,
) -> Result<(Session, Recording), Vec<Diagnostic>> {
    let given: Option<Arc<ScenarioFile>> = scenario.and_then(|path| cx.document.scenario(path)).cloned();
    let compiled: Arc<CompiledTree> = CompiledTree::build(sources, tree)?;
    Session::start(compiled, scenario.unwrap_or(tree), given.unwrap_or_else(|| Arc::new(ScenarioFile::new(tree))))
}

impl Debugger {
    /// The project as a rehearsal plays it, in the chosen language.
    pub(super) fn sources<'a>(&self, cx: EditorContext<'a>) -> Cow<'a, Sources> {
        match self.language.as_ref().and_then(|tag| Language::new(tag, cx.document.translations())) {
            None => Cow::Borrowed(cx.document.sources()),
            language => Cow::Owned(Sources { language, ..cx.document.sources().clone() }),
        }
    }

    /// The open scenario, or the one chosen for the open tree.
    pub fn chosen_scenario<'a>(&'a self, cx: EditorContext<'a>) -> Option<&'a str> {
        let tree: &str = cx.active_path?;
        if cx.document.scenario(tree).is_some() {
            return Some(tree);
        }
        let path: &str = self.chosen.get(tree)?;
        cx.document.scenario(path).is_some_and(|scenario| scenario.tree_path() == tree).then_some(path)
    }

    /// A session before its first tick, with the stubs that were set beside nodes.
    pub(super) fn new_session(
        &self,
        cx: EditorContext,
        effects: &mut Effects,
        tree: &str,
        scenario: Option<&str>,
    ) -> Result<(Session, Recording), Refusal> {
        let (mut session, mut recording) =
            start_session(cx, &self.sources(cx), tree, scenario).map_err(|problems| {
                effects.bring_forward(Pane::Problems);
                cannot_play(cx.document, &problems)
            })?;
        for (name, outcomes) in
            self.kept_stubs.get(&(tree.to_owned(), scenario.map(str::to_owned))).into_iter().flatten()
        {
            let entry = TimelineEntry { stubs: [(name.clone(), outcomes.clone())].into(), ..TimelineEntry::default() };
            // A stub that an edit has left without its node is passed over.
            _ = session.intervene(&mut recording, 0, entry);
        }
        Ok((session, recording))
    }

    pub(super) fn replace_run(
        &mut self,
        (session, recording): (Session, Recording),
        scenario: Option<String>,
    ) -> &mut Run {
        self.stop();
        let mut run = Run::new(recording, TickSource::Rehearsal(Box::new(session)), scenario, &self.breakpoints);
        run.awaits_answers = self.awaits_answers;
        self.run.insert(run)
    }

    /// Replaces the run with one that is before its first tick.
    pub(super) fn start_run(
        &mut self,
        cx: EditorContext,
        effects: &mut Effects,
        tree: &str,
        scenario: Option<String>,
    ) -> Result<&mut Run, Refusal> {
        let session = self.new_session(cx, effects, tree, scenario.as_deref())?;
        Ok(self.replace_run(session, scenario))
    }

    fn start_open_tree(&mut self, cx: EditorContext, effects: &mut Effects) -> Result<&mut Run, Refusal> {
        let tree: String = cx.tree_to_play().ok_or("Open a tree to play it.")?;
        let scenario: Option<String> = self.chosen_scenario(cx).map(str::to_owned);
        self.chosen.extend(scenario.clone().map(|path| (tree.clone(), path)));
        if cx.active_path != Some(&tree) {
            effects.apply(Command::OpenFile(tree.clone()));
        }
        self.start_run(cx, effects, &tree, scenario)
    }

    /// The run that the open tab shows. A connected game's is shown whatever the tab.
    pub fn shown_run(&self, cx: EditorContext) -> Option<&Run> {
        let is_elsewhere = |run: &Run| {
            cx.active_path.is_some_and(|path| {
                path != run.outline().path() && Some(path) != run.scenario() && run.recording.roots_in(path).is_empty()
            })
        };
        self.run().filter(|run| run.is_playing || self.has_game() || !is_elsewhere(run))
    }

    /// The run to move forwards: the one that is shown, with any edits, or else a new one of the open tree.
    fn run_to_advance(&mut self, cx: EditorContext, effects: &mut Effects) -> Result<&mut Run, Refusal> {
        match self.shown_run(cx) {
            None => return self.start_open_tree(cx, effects),
            Some(run) if run.is_mid_tick() => {}
            Some(_) => self.apply_edits(cx)?,
        }
        self.run.as_mut().ok_or_else(|| "Play a tree first.".into())
    }

    pub(super) fn restart(&mut self, cx: EditorContext, effects: &mut Effects) -> Outcome {
        let again = self.run().filter(|run| run.session().is_some());
        if let Some(((tree, scenario), destination)) =
            again.and_then(|run| Some((run.rehearsal(), run.destination.clone()?)))
            && cx.document.resolve(&tree, &destination).is_some()
        {
            return self.play_from(cx, effects, &tree, scenario, destination);
        }
        let run: &mut Run = match again.map(|run| (run.outline().path().to_owned(), run.scenario.clone())) {
            Some((tree, scenario)) if cx.document.tree(&tree).is_some() => {
                self.start_run(cx, effects, &tree, scenario)?
            }
            _ => self.start_open_tree(cx, effects)?,
        };
        run.is_playing = true;
        run.play_until(|_, _| true);
        Ok(())
    }

    pub(super) fn play_or_pause(&mut self, cx: EditorContext, effects: &mut Effects) -> Outcome {
        let is_playing = self.run().is_some_and(Run::is_playing);
        if self.ask_game(if is_playing { LiveRequest::Pause } else { LiveRequest::Resume }) {
            return Ok(());
        }
        match self.shown_run(cx) {
            Some(run) if run.is_over() || run.game().is_some() => return self.restart(cx, effects),
            Some(_) if is_playing => {
                if let Some(run) = &mut self.run {
                    run.is_playing = false;
                }
            }
            _ => {
                let run: &mut Run = self.run_to_advance(cx, effects)?;
                run.is_playing = true;
                run.play_until(|_, _| true);
            }
        }
        Ok(())
    }

    pub(super) fn step_forwards(
        &mut self,
        cx: EditorContext,
        effects: &mut Effects,
        step: impl FnOnce(&mut Run),
    ) -> Outcome {
        let is_at_end = self.run().is_some_and(Run::is_at_end);
        if !(is_at_end && self.ask_game(LiveRequest::Step)) {
            self.run_to_advance(cx, effects)?;
            self.move_cursor(step);
        }
        Ok(())
    }

    /// Applies edits of the tree or the scenario to a rehearsal, at its cursor.
    pub(super) fn apply_edits(&mut self, cx: EditorContext) -> Outcome {
        let Some((run, session)) = self.run().and_then(|run| Some((run, run.session()?))) else {
            return Ok(());
        };
        let (tree, tick): (String, u32) = (run.outline().path().to_owned(), run.tick());
        let edited: Option<&Arc<ScenarioFile>> = run.scenario().and_then(|path| cx.document.scenario(path));
        let edited: Option<&Arc<ScenarioFile>> =
            edited.filter(|it| !Arc::ptr_eq(it, session.scenario()) && !it.plays_like(session.scenario()));
        if edited.is_none() && session.compiled().is_built_from(&self.sources(cx)) {
            return Ok(());
        }
        let tree: String = edited.map_or(tree, |scenario| scenario.tree_path());
        let change: Result<Reload, Vec<Diagnostic>> = match edited {
            Some(_) => start_session(cx, &self.sources(cx), &tree, run.scenario())
                .map(|fresh| Reload::Scenario(Box::new(fresh))),
            None => CompiledTree::build(&self.sources(cx), &tree).map(Reload::Tree),
        };
        let Some(run) = &mut self.run else { return Ok(()) };
        let TickSource::Rehearsal(session) = &mut run.feed else { return Ok(()) };
        let position: Position = match change {
            Ok(Reload::Tree(compiled)) => {
                session.rewind(&mut run.recording, tick, compiled);
                Position::end_of(tick)
            }
            Ok(Reload::Scenario(fresh)) => {
                session.replay(&mut run.recording, tick, *fresh);
                Position::end_of(run.recording.last_tick())
            }
            Err(problems) => {
                run.is_playing = false;
                return Err(cannot_play(cx.document, &problems));
            }
        };
        run.seek(position);
        self.arm();
        Ok(())
    }

    /// Plays one frame's worth, and says when the next tick is due.
    pub(super) fn play_frame(&mut self, cx: EditorContext, effects: &mut Effects, dt: f64) -> Option<Duration> {
        let run: &mut Run = self.run.as_mut()?;
        if let Some(goal) = run.goal {
            run.skip_to(goal);
            return Some(Duration::ZERO);
        }
        self.run().filter(|run| run.is_playing && run.session().is_some())?;
        if let Err(Refusal(cause)) = self.apply_edits(cx) {
            effects.warn(cause);
            return None;
        }
        let speed: f64 = self.speed();
        let left: f64 = self.run.as_mut()?.play_for(dt.min(MAX_FRAME_SECONDS) * speed) / speed;
        Some(Duration::from_secs_f64(left.clamp(0.0, MAX_FRAME_SECONDS / 2.0)))
    }

    /// The node to scroll to, once: where the run has stopped or, if following, the leaf that started last.
    pub fn take_node_to_follow(&mut self, active_path: Option<&str>) -> Option<Name> {
        let run = self.run()?;
        let node: Option<NodeIndex> =
            (self.follows || run.moment().current().is_some()).then(|| run.newest_node()).flatten();
        let view = active_path.and_then(|path| self.view(path));
        let address: Option<Name> = node.zip(view).and_then(|(node, view)| view.address(node));
        if address == self.followed {
            return None;
        }
        self.followed.clone_from(&address);
        address
    }
}

/// What an edit does to a rehearsal.
enum Reload {
    Tree(Arc<CompiledTree>),
    Scenario(Box<(Session, Recording)>),
}
