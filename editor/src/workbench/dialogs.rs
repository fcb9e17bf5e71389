//! Questions that must be answered before the designer goes on.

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
