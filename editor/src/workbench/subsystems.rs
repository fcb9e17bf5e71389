//! Lends the views, the debugger and the live link what they may read, and carries out their effects.

use std::sync::Arc;
use std::time::Duration;

use treewright_project::document::Outcome;

use super::Workbench;
use super::context::{EditorContext, Effect, Effects};
use super::debugger::Debugger;
use super::live::LiveLink;
use super::view::{Marks, ViewState};
use crate::command::{DebuggerCommand, LiveCommand, ViewCommand};
use crate::layout::{Layout, Projection};

impl Workbench {
    pub fn context(&self) -> EditorContext<'_> {
        EditorContext::new(&self.project.document, &self.project.tabs, &self.waker)
    }

    pub fn view(&self) -> &ViewState {
        &self.project.view
    }

    pub fn debugger(&self) -> &Debugger {
        &self.project.debugger
    }

    #[cfg(test)]
    pub fn debugger_mut(&mut self) -> &mut Debugger {
        &mut self.project.debugger
    }

    pub fn live(&self) -> &LiveLink {
        &self.project.live
    }

    /// The active tab's rows and cards.
    pub fn layout(&self) -> Arc<Layout> {
        self.view().layout(self.document(), self.tab())
    }

    pub fn projection(&self) -> Projection {
        self.view().projection(self.document(), self.tab())
    }

    pub fn marks(&self) -> Arc<Marks> {
        self.view().marks(self.document(), self.tab(), self.problems_revision(), |file| self.problems(file))
    }

    pub(super) fn apply_view(&mut self, command: ViewCommand) {
        let (project, mut effects) = (&mut self.project, Effects::default());
        project.view.apply(&project.document, project.tabs.active_mut(), &mut effects, command);
        self.apply_effects_or_warn(effects);
    }

    pub(super) fn apply_debugger(&mut self, command: DebuggerCommand) -> Outcome {
        let (project, mut effects) = (&mut self.project, Effects::default());
        let cx = EditorContext::new(&project.document, &project.tabs, &self.waker);
        let outcome = project.debugger.apply(cx, &mut effects, command);
        self.apply_effects(effects)?;
        self.follow_run();
        outcome
    }

    pub(super) fn update_debugger(&mut self, dt: f64) -> Option<Duration> {
        let (project, mut effects) = (&mut self.project, Effects::default());
        let cx = EditorContext::new(&project.document, &project.tabs, &self.waker);
        let wait = project.debugger.update(cx, &mut effects, dt);
        self.apply_effects_or_warn(effects);
        self.follow_run();
        wait
    }

    fn follow_run(&mut self) {
        if let Some(address) = self.project.debugger.take_node_to_follow(self.project.tabs.active_path()) {
            self.apply_view(ViewCommand::ScrollTo(address));
        }
    }

    pub(super) fn apply_live(&mut self, command: LiveCommand) -> Outcome {
        let (project, mut effects) = (&mut self.project, Effects::default());
        let cx = EditorContext::new(&project.document, &project.tabs, &self.waker);
        let outcome = project.live.apply(cx, &mut effects, &mut project.debugger, command);
        self.apply_effects(effects).and(outcome)
    }

    pub(super) fn update_live(&mut self) -> Option<Duration> {
        let (project, mut effects) = (&mut self.project, Effects::default());
        let cx = EditorContext::new(&project.document, &project.tabs, &self.waker);
        let wait = project.live.update(cx, &mut effects, &mut project.debugger);
        self.apply_effects_or_warn(effects);
        wait
    }

    fn apply_effects(&mut self, effects: Effects) -> Outcome {
        for effect in effects.0 {
            match effect {
                Effect::Apply(command) => self.try_apply(command)?,
                Effect::Notify(text) => self.notify(text),
                Effect::Warn(text) => self.warn(text),
                Effect::Request(request) => self.request(request),
                Effect::BringForward(pane) => self.settings.layout.bring_forward(pane),
                Effect::EndUndoStep => self.seal(),
            }
        }
        Ok(())
    }

    fn apply_effects_or_warn(&mut self, effects: Effects) {
        if let Err(refusal) = self.apply_effects(effects) {
            self.warn(refusal.0);
        }
    }
}
