//! Applies the commands about tabs, panels, theme and scale.

use treewright_project::document::list_of_files;

use super::{Dialog, Request, Tab, WindowLayout, Workbench};
use crate::command::{Pane, Theme, View, WindowCommand};

impl Workbench {
    pub fn set_layout(&mut self, layout: WindowLayout) {
        if self.settings.layout != layout {
            self.settings.layout = layout;
            self.session_writer.schedule();
        }
    }

    pub(super) fn show_pane(&mut self, pane: Pane) {
        self.settings.layout.bring_forward(pane);
        self.request(Request::Focus(pane));
    }

    pub(super) fn can_window(&self, command: &WindowCommand) -> bool {
        match command {
            WindowCommand::CloseTab(None) => self.tab().is_some(),
            WindowCommand::NextTab | WindowCommand::PreviousTab => !self.tabs().is_empty(),
            WindowCommand::TogglePanels => self.active_tree().is_some(),
            _ => true,
        }
    }

    pub(super) fn apply_window(&mut self, command: WindowCommand) {
        match command {
            WindowCommand::CloseTab(path) => {
                let path: Option<String> = path.or_else(|| self.active_path().map(str::to_owned));
                self.close_tabs(|tab| Some(&tab.path) == path.as_ref());
            }
            WindowCommand::CloseOtherTabs(path) => self.close_tabs(|tab| tab.path != path),
            WindowCommand::MoveTab { from, to } => self.project.tabs.reorder(from, to),
            WindowCommand::NextTab => self.project.tabs.activate_next(),
            WindowCommand::PreviousTab => self.project.tabs.activate_previous(),
            WindowCommand::ToggleBottomPanel => {
                let layout = &mut self.settings.layout;
                layout.is_bottom_open = std::mem::take(&mut layout.hides_panels) || !layout.is_bottom_open;
            }
            WindowCommand::TogglePanels => {
                self.settings.layout.hides_panels ^= true;
                self.project.view.focused = View::Graph;
            }
            WindowCommand::KeepPaletteOpen(is_open) => self.settings.layout.is_palette_open = Some(is_open),
            WindowCommand::SwitchTheme => {
                self.settings.theme = if self.settings.theme == Theme::Dark { Theme::Light } else { Theme::Dark };
            }
            WindowCommand::LargerInterface => self.settings.set_scale(self.settings.scale + 0.1),
            WindowCommand::SmallerInterface => self.settings.set_scale(self.settings.scale - 0.1),
            WindowCommand::NormalInterface => self.settings.set_scale(1.0),
            WindowCommand::Welcome => self.project.tabs.deactivate(),
            WindowCommand::Shortcuts => self.open_dialog(Dialog::Shortcuts),
            WindowCommand::DismissNotice(position) => self.notices.dismiss(position),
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
}
