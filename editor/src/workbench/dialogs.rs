//! Questions that must be answered before the designer goes on.

use super::{Outcome, Workbench};
use crate::command::{Command, Question};

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    Choice(Choice),
    Prompt(Prompt),
    Shortcuts,
}

/// A few buttons, each of which gives commands. They stop at the first that is refused.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub title: String,
    pub text: String,
    /// The first is the one that Enter takes.
    pub options: Vec<(&'static str, Vec<Command>)>,
}

impl Choice {
    pub fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self { title: title.into(), text: text.into(), options: Vec::new() }
    }

    pub fn option(mut self, label: &'static str, commands: impl IntoIterator<Item = Command>) -> Self {
        self.options.push((label, commands.into_iter().collect()));
        self
    }

    /// Escape closes it only if one of its options does nothing.
    pub fn can_be_dismissed(&self) -> bool {
        self.options.iter().any(|(_, commands)| commands.is_empty())
    }
}

/// Asks for a name or a path.
#[derive(Clone, Debug, PartialEq)]
pub struct Prompt {
    pub question: Question,
    pub suggestion: String,
    /// Why the last answer was refused.
    pub refusal: Option<String>,
}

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
        let waiting: usize = self.dialogs.len();
        for command in choice.options.swap_remove(position).1 {
            self.dispatch(command)?;
            if self.dialogs.len() > waiting {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn dismiss_dialog(&mut self) {
        self.dialogs.pop_if(|top| !matches!(top, Dialog::Choice(choice) if !choice.can_be_dismissed()));
    }
}

/// `'a', 'b' and 3 more`
pub(super) fn list_of_files<'a>(paths: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_NAMED: usize = 4;
    let mut names: Vec<String> =
        paths.into_iter().map(|path| format!("'{}'", treewright_project::document::display_name(path))).collect();
    if names.len() > MOST_NAMED {
        let more: usize = names.drain(MOST_NAMED - 1..).count();
        names.push(format!("{more} more"));
    }
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} and {last}", names.join(", ")),
        only => only.unwrap_or_default(),
    }
}
