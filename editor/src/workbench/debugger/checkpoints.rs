//! "Save game" and "Load game": tries a checkpoint in a rehearsal, also after the tree has been edited.

use treewright_project::document::Outcome;
use treewright_sim::{Session, words};

use super::report::Report;
use super::state::{Checkpoint, Debugger};
use crate::command::{Command, Pane};
use crate::workbench::context::{EditorContext, Effects};

impl Debugger {
    pub(super) fn save_game(&mut self, effects: &mut Effects) -> Outcome {
        let run = self.run().ok_or("Play a tree first.")?;
        let game = run.session().ok_or("Only a rehearsal can be saved here.")?.save_game(run.tick());
        effects.notify(format!("Saved the game at {}. Load game goes on from there.", words::time(game.seconds())));
        let (tree, scenario) = run.rehearsal();
        self.checkpoints.insert(tree, Checkpoint { game, scenario });
        Ok(())
    }

    /// The checkpoint of the tree that is running, or else of the open one, after that tree's path.
    pub(super) fn checkpoint(&self, cx: EditorContext) -> Option<(&String, &Checkpoint)> {
        let running = self.shown_run(cx).and_then(|run| self.checkpoints.get_key_value(run.outline().path()));
        running.or_else(|| self.checkpoints.get_key_value(&cx.tree_to_play()?))
    }

    pub(super) fn load_game(&mut self, cx: EditorContext, effects: &mut Effects) -> Outcome {
        let (tree, Checkpoint { game, scenario }) = self.checkpoint(cx).ok_or("Save the game first.")?;
        let compiled = self.new_session(cx, effects, tree, None)?.0.compiled().clone();
        let edited = scenario.as_deref().and_then(|path| cx.document.scenario(path));
        let (session, recording, restored) =
            Session::load_game(game, compiled, edited).map_err(|error| format!("The save does not load: {error}."))?;
        let report = Report::of_restore(&game.compiled().outline, recording.outline(), game.seconds(), &restored);
        if cx.active_tree().is_none() {
            effects.apply(Command::OpenFile(tree.clone()));
        }
        let scenario = scenario.clone();
        self.replace_run((session, recording), scenario);
        self.report = Some(report);
        effects.bring_forward(Pane::Report);
        Ok(())
    }
}
