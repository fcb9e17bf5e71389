//! Opens dialogs, and carries out the option that is chosen.

use super::dialogs::{Choice, Dialog};
use super::{Outcome, Workbench};
use crate::command::FileCommand;

impl Workbench {
    /// The one on top.
    pub fn dialog(&self) -> Option<&Dialog> {
        self.dialogs.last()
    }

    pub fn ask(&mut self, choice: Choice) {
        self.open_dialog(Dialog::Choice(choice));
    }

    pub(super) fn open_dialog(&mut self, dialog: Dialog) {
        self.dialogs.retain(|open| *open != dialog);
        self.dialogs.push(dialog);
    }

    pub(super) fn choose(&mut self, position: usize) -> Outcome {
        let is_offered = |top: &mut Dialog| matches!(top, Dialog::Choice(choice) if position < choice.options.len());
        let Some(Dialog::Choice(mut choice)) = self.dialogs.pop_if(is_offered) else { return Ok(()) };
        let waiting = self.dialogs.len();
        let mut follows_save = false;
        for command in choice.options.swap_remove(position).1 {
            // What follows a save, such as quitting, needs that save to have worked.
            if follows_save {
                self.finish_saving();
            }
            if self.dialogs.len() > waiting || follows_save && !self.document().unsaved_paths().is_empty() {
                break;
            }
            follows_save = command == FileCommand::Save.into();
            self.dispatch(command)?;
        }
        Ok(())
    }

    pub(super) fn dismiss_dialog(&mut self) {
        self.dialogs.pop_if(|top| !matches!(top, Dialog::Choice(choice) if !choice.can_be_dismissed()));
    }
}
