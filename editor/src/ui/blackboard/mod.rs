//! The open tree's keys and, during a run, their values.

mod current_value;
mod row;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use egui::{Id, ScrollArea, Ui, vec2};
use row::{Columns, KeyRow};
use treewright_model::{KeyDecl, Name, Tree, Type};
use treewright_project::document::Transaction;
use treewright_project::keys::unused_key_name;

use super::actions;
use super::panel::Panel;
use super::theme::{self, ROW_HEIGHT, icon, space};
use super::values::{column, focus_when_shown};
use super::widgets::empty_hint;
use crate::command::{Command, PanelRequest};
use crate::workbench::{Request, TabId, Workbench};

#[derive(Default)]
pub struct BlackboardPanel {
    tab: Option<TabId>,
    /// The keys in the order shown. A new or renamed key keeps its row, so that nothing jumps while it is edited.
    /// A row keeps its number when others go, so that typing never passes to another key.
    order: Vec<(usize, Name)>,
    rows_made: usize,
    /// The rows whose details are shown.
    unfolded: BTreeSet<Name>,
    /// A key to bring into view.
    wanted: Option<(Name, Reveal)>,
}

enum Reveal {
    Scroll,
    EditName,
}

impl Panel for BlackboardPanel {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let Some((file, tree)) = workbench.active_path().zip(workbench.active_tree()) else {
            return empty_hint(ui, icon::KEY, "Open a tree to see its keys.");
        };
        self.follow(workbench.tab_id(), tree);
        self.take_requests(workbench, file, tree, commands);
        let add = |ui: &mut Ui, commands: &mut Vec<Command>| {
            actions::button(ui, workbench, commands, icon::PLUS, PanelRequest::NewKey)
        };
        if tree.blackboard.is_empty() {
            empty_hint(
                ui,
                icon::KEY,
                "Keys are what a tree remembers: a target, a count, a flag. This one has none yet.",
            );
            ui.vertical_centered(|ui| actions::button(ui, workbench, commands, "New key", PanelRequest::NewKey));
            return;
        }
        let columns = Columns::new(ui.available_width() - space::M, workbench.debugger().view(file).is_some());
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = space::S;
            add(ui, commands);
            for (title, width) in columns.titled() {
                column(ui, width, |ui| ui.horizontal(|ui| ui.add(egui::Label::new(theme::detail(title)).truncate())));
            }
        });
        ScrollArea::vertical().id_salt(self.tab).auto_shrink(false).animated(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = space::S;
            for (number, name) in &self.order {
                let id = Id::new(("key", self.tab, number));
                let wanted: Option<(Name, Reveal)> = self.wanted.take_if(|(wanted, _)| wanted == name);
                let is_unfolded = self.unfolded.contains(name);
                let is_near = ui.clip_rect().expand(4.0 * ROW_HEIGHT).y_range().contains(ui.cursor().top());
                if !is_near && !is_unfolded && wanted.is_none() {
                    ui.allocate_space(vec2(0.0, ROW_HEIGHT - space::XS));
                    continue;
                }
                if let Some((_, Reveal::EditName)) = wanted {
                    focus_when_shown(ui.ctx(), id);
                }
                let row = KeyRow { workbench, file, tree, name, key: &tree.blackboard[name], id };
                let shown = ui.scope_builder(egui::UiBuilder::new().id(id.with("row")), |ui| {
                    row.show(ui, &columns, is_unfolded, commands)
                });
                if shown.inner && !self.unfolded.remove(name) {
                    self.unfolded.insert(name.clone());
                    self.wanted = Some((name.clone(), Reveal::Scroll));
                }
                if wanted.is_some() {
                    shown.response.scroll_to_me(is_unfolded.then_some(egui::Align::Min));
                }
            }
        });
    }
}

impl BlackboardPanel {
    fn follow(&mut self, tab: Option<TabId>, tree: &Tree) {
        if self.tab != tab {
            *self = Self { tab, ..Self::default() };
        }
        if self.order.len() == tree.blackboard.len()
            && self.order.iter().all(|(_, name)| tree.blackboard.contains_key(name))
        {
            return;
        }
        let listed: BTreeSet<Name> = self.order.iter().map(|(_, name)| name.clone()).collect();
        let mut new = tree.blackboard.keys().filter(|name| !listed.contains(*name)).cloned();
        let stays = |(number, name): (usize, Name)| {
            Some((number, if tree.blackboard.contains_key(&name) { name } else { new.next()? }))
        };
        self.order = std::mem::take(&mut self.order).into_iter().filter_map(stays).collect();
        for name in new {
            self.order.push((self.rows_made, name));
            self.rows_made += 1;
        }
    }

    fn take_requests(&mut self, workbench: &Workbench, file: &str, tree: &Tree, commands: &mut Vec<Command>) {
        for request in workbench.requests() {
            match request {
                Request::Panel(PanelRequest::NewKey) => {
                    let name: Name = unused_key_name(tree, "new_key");
                    self.wanted = Some((name.clone(), Reveal::EditName));
                    let key = KeyDecl { default: Some(0.into()), ..KeyDecl::new(Type::Float) };
                    let declare = move |tree: &mut Tree| _ = tree.blackboard.insert(name.clone(), key.clone());
                    commands.push(Transaction::new("New key").edit_tree(file, declare).into());
                }
                Request::Panel(PanelRequest::ShowKey(name)) => {
                    self.wanted = Some((name.clone(), Reveal::Scroll));
                    self.unfolded.insert(name.clone());
                }
                _ => {}
            }
        }
    }
}
