//! Applies the commands about tabs, panels, theme and scale.

use super::dialogs::list_of_files;
use super::{Dialog, Layout, Request, Tab, Workbench};
use crate::command::{Pane, Theme, WindowCommand};

pub(super) const SCALES: std::ops::RangeInclusive<f32> = 0.7..=2.0;

impl Workbench {
    pub(super) fn show_pane(&mut self, pane: Pane) {
        let layout: &mut Layout = &mut self.settings.layout;
        match pane {
            Pane::Outline | Pane::Files => layout.left_pane = pane,
            Pane::Palette | Pane::Properties => {}
            _ => (layout.bottom_pane, layout.is_bottom_open) = (pane, true),
        }
        self.request(Request::Focus(pane));
    }

    pub(super) fn can_window(&self, command: &WindowCommand) -> bool {
        match command {
            WindowCommand::CloseTab(None) => self.tab().is_some(),
            WindowCommand::NextTab | WindowCommand::PreviousTab => !self.tabs().is_empty(),
            _ => true,
        }
    }

    pub(super) fn apply_window(&mut self, command: WindowCommand) {
        let count: usize = self.project.tabs.open.len();
        match command {
            WindowCommand::CloseTab(path) => {
                let path: Option<String> = path.or_else(|| self.active_path().map(str::to_owned));
                self.close_tabs(|tab| Some(&tab.path) == path.as_ref());
            }
            WindowCommand::CloseOtherTabs(path) => self.close_tabs(|tab| tab.path != path),
            WindowCommand::MoveTab { from, to } => self.move_tab(from, to),
            WindowCommand::NextTab => {
                self.project.tabs.active = self.project.tabs.active.map_or(0, |at| at + 1).checked_rem(count)
            }
            WindowCommand::PreviousTab => {
                self.project.tabs.active =
                    (self.project.tabs.active.unwrap_or(0) + count).saturating_sub(1).checked_rem(count);
            }
            WindowCommand::ToggleBottomPanel => self.settings.layout.is_bottom_open ^= true,
            WindowCommand::SwitchTheme => {
                self.settings.theme = if self.settings.theme == Theme::Dark { Theme::Light } else { Theme::Dark };
            }
            WindowCommand::LargerInterface => self.set_scale(self.settings.scale + 0.1),
            WindowCommand::SmallerInterface => self.set_scale(self.settings.scale - 0.1),
            WindowCommand::NormalInterface => self.set_scale(1.0),
            WindowCommand::Welcome => self.project.tabs.active = None,
            WindowCommand::Shortcuts => self.open_dialog(Dialog::Shortcuts),
            WindowCommand::DismissNotice(at) if at < self.notices.len() => drop(self.notices.remove(at)),
            WindowCommand::DismissNotice(_) => {}
        }
    }

    fn close_tabs(&mut self, closes: impl Fn(&Tab) -> bool) {
        let closing = self.tabs().iter().filter(|tab| closes(tab)).map(|tab| tab.path.as_str());
        let unsaved: String = list_of_files(closing.filter(|path| self.project.document.is_unsaved(path)));
        self.project.tabs.retain(|tab| !closes(tab));
        if !unsaved.is_empty() {
            self.notify(format!("Your changes to {unsaved} are kept, and not saved yet."));
        }
    }

    fn move_tab(&mut self, from: usize, to: usize) {
        if from.max(to) < self.project.tabs.open.len() {
            let tab: Tab = self.project.tabs.open.remove(from);
            self.project.tabs.open.insert(to, tab);
            self.project.tabs.active = Some(to);
        }
    }

    fn set_scale(&mut self, scale: f32) {
        self.settings.scale = ((scale * 10.0).round() / 10.0).clamp(*SCALES.start(), *SCALES.end());
    }
}
