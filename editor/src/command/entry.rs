//! The commands that have a name: where they are listed, and which keys give them.

use std::sync::LazyLock;

use super::{Command, Shortcut, debugger, file, import, live, node, refactor, view, window};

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
    /// With none, it is listed only in the search and among the shortcuts.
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

/// In the order of the menus.
pub fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let shell: [Vec<Entry>; 3] = [window::entries(), file::entries(), node::entries()];
        let panels: [Vec<Entry>; 5] =
            [view::entries(), refactor::entries(), debugger::entries(), live::entries(), import::entries()];
        let mut all: Vec<Entry> = shell.into_iter().chain(panels).flatten().collect();
        all.sort_by_key(|entry| (entry.menu.is_none(), entry.menu, entry.group));
        all
    });
    &ENTRIES
}

pub fn entry_of(command: &Command) -> Option<&'static Entry> {
    entries().iter().find(|entry| entry.command == *command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_entries_share_a_shortcut_a_label_or_a_command() {
        for (at, entry) in entries().iter().enumerate() {
            for other in &entries()[..at] {
                assert_ne!(entry.label, other.label);
                assert_ne!(entry.command, other.command);
                let clash: Option<&Shortcut> = entry.shortcuts.iter().find(|keys| other.shortcuts.contains(keys));
                assert_eq!(clash, None, "'{}' and '{}'", entry.label, other.label);
            }
        }
    }
}
