//! Commands about the window: tabs, panels, theme and scale.

use serde::{Deserialize, Serialize};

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
    /// Leaves the whole window to the graph, or brings the panels back.
    TogglePanels,
    /// Keeps the palette's list open, or folds it away while it is not in use.
    KeepPaletteOpen(bool),
    SwitchTheme,
    LargerInterface,
    SmallerInterface,
    NormalInterface,
    Welcome,
    Shortcuts,
    DismissNotice(usize),
}
