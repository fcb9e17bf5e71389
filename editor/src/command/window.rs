//! Commands about the window: tabs, panels, theme and scale.

use serde::{Deserialize, Serialize};

use super::{Command, Entry, Menu, Pane, Shortcut};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Theme {
    #[default]
    Dark,
    Light,
}

#[derive(Clone, Debug, PartialEq)]
pub enum WindowCommand {
    /// By default, the open one. Its unsaved work stays in the project.
    CloseTab(Option<String>),
    CloseOtherTabs(String),
    MoveTab {
        from: usize,
        to: usize,
    },
    NextTab,
    PreviousTab,
    ToggleBottomPanel,
    SwitchTheme,
    LargerInterface,
    SmallerInterface,
    NormalInterface,
    Welcome,
    Shortcuts,
    DismissNotice(usize),
}

pub fn entries() -> Vec<Entry> {
    let ctrl = Shortcut::ctrl;
    // The palette has no entry here: the commands that pick a node type bring it forward.
    let panes = Pane::ALL.iter().filter(|pane| **pane != Pane::Palette).map(|pane| Entry {
        shortcuts: pane.key().map(ctrl).into_iter().collect(),
        ..Entry::new(Command::Show(*pane), format!("Show {}", pane.title().to_lowercase()))
    });
    let view = |command: WindowCommand, label: &'static str| Entry::new(command, label).menu(Menu::View, 8);
    let tabs = [
        Entry::new(WindowCommand::CloseTab(None), "Close tab").menu(Menu::File, 9).key(ctrl("W")),
        Entry::new(WindowCommand::NextTab, "Next tab").key(ctrl("Tab")).key(ctrl("PageDown")),
        Entry::new(WindowCommand::PreviousTab, "Previous tab").key(ctrl("Tab").shift()).key(ctrl("PageUp")),
    ];
    let rest = [
        view(WindowCommand::ToggleBottomPanel, "Hide or show the bottom panel").key(ctrl("J")),
        view(WindowCommand::SwitchTheme, "Switch between dark and light"),
        view(WindowCommand::LargerInterface, "Larger interface").key(ctrl("Plus")).key(ctrl("Equals")),
        view(WindowCommand::SmallerInterface, "Smaller interface").key(ctrl("Minus")),
        view(WindowCommand::NormalInterface, "Normal interface size").key(ctrl("0")),
        Entry::new(WindowCommand::Shortcuts, "Keyboard shortcuts").menu(Menu::Help, 0).key(Shortcut::plain("F1")),
        Entry::new(WindowCommand::Welcome, "Welcome screen").menu(Menu::Help, 0),
    ];
    tabs.into_iter().chain(panes).chain(rest).collect()
}
