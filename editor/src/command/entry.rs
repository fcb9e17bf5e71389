//! A command's label, menu and shortcuts.

use super::{Command, Shortcut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Menu {
    File,
    Edit,
    View,
    Node,
    Run,
    Help,
}

impl Menu {
    pub const ALL: [Self; 6] = [Self::File, Self::Edit, Self::View, Self::Node, Self::Run, Self::Help];

    pub fn title(self) -> &'static str {
        match self {
            Self::File => "File",
            Self::Edit => "Edit",
            Self::View => "View",
            Self::Node => "Node",
            Self::Run => "Run",
            Self::Help => "Help",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub command: Command,
    pub label: String,
    /// `None` lists it only in the search and among the shortcuts.
    pub menu: Option<Menu>,
    /// A menu lists its groups in order, with a line between them.
    pub group: u8,
    /// The first is the one that menus and tooltips name.
    pub shortcuts: Vec<Shortcut>,
}

impl Entry {
    pub fn new(command: impl Into<Command>, label: impl Into<String>) -> Self {
        Self { command: command.into(), label: label.into(), menu: None, group: 0, shortcuts: Vec::new() }
    }

    pub fn menu(self, menu: Menu, group: u8) -> Self {
        Self { menu: Some(menu), group, ..self }
    }

    pub fn key(mut self, shortcut: Shortcut) -> Self {
        self.shortcuts.push(shortcut);
        self
    }

    /// Its first shortcut as people write it, or nothing.
    pub fn shortcut_text(&self) -> String {
        self.shortcuts.first().map(Shortcut::to_string).unwrap_or_default()
    }
}
