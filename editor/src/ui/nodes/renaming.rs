//! Typing a node's name in its row or card.

use egui::text::{CCursor, CCursorRange};
use egui::{Frame, Id, Key, Margin, Rect, Response, TextEdit, Ui, UiBuilder};
use treewright_model::Name;
use treewright_model::format::caption;
use treewright_project::document::Transaction;

use super::{NodeInfo, Scene};
use crate::command::{Command, View, ViewCommand};
use crate::ui::theme::RADIUS;
use crate::ui::widgets;
use crate::workbench::TabId;

struct EditedName {
    /// The tab, and the node's address in it.
    place: (Option<TabId>, Name),
    file: String,
    id: Name,
    name: String,
    /// The node's name when last seen. Another program may change it while the field is open.
    stored: String,
    /// Its field was on screen in this frame, and is still open.
    is_open: bool,
}

#[derive(Default)]
pub struct Renamer {
    edited: Option<EditedName>,
}

impl Renamer {
    /// Shows the field in `rect` if this node is being renamed in this view, and returns whether it is.
    pub fn show(&mut self, ui: &mut Ui, view: View, info: &NodeInfo, rect: Rect) -> bool {
        let workbench = info.scene.workbench;
        if workbench.view().focused != view || workbench.view().renaming.as_ref() != Some(&info.address) {
            return false;
        }
        let (node, file, id) = (&info.row.node, info.scene.rows().file(info.index), Id::new(("rename", view)));
        let place = (workbench.tab_id(), info.address.clone());
        if self.edited.as_ref().is_some_and(|edited| edited.place != place) {
            return false;
        }
        let edited: &mut EditedName = self.edited.get_or_insert_with(|| {
            select_all(ui, id, &node.name);
            let (name, stored) = (node.name.clone(), node.name.clone());
            EditedName { place, file: file.to_owned(), id: node.id.clone(), name, stored, is_open: true }
        });
        if edited.stored != node.name && edited.name == edited.stored {
            edited.name.clone_from(&node.name);
            select_all(ui, id, &node.name);
        }
        edited.stored.clone_from(&node.name);
        file.clone_into(&mut edited.file);
        let colors = info.scene.colors;
        let frame = Frame::new().fill(colors.canvas).stroke((1.0, colors.accent)).corner_radius(RADIUS);
        let field = TextEdit::singleline(&mut edited.name)
            .id(id)
            .frame(frame.inner_margin(Margin::symmetric(4, 2)))
            .hint_text(caption(node, workbench.document().catalog()))
            .desired_width(rect.width());
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        let response: Response = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout)).add(field);
        edited.is_open = widgets::named(response, "Node name").has_focus();
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            (edited.name, edited.is_open) = (node.name.clone(), false);
        }
        true
    }

    /// Keeps the name once its field has closed or scrolled away. Returns whether the view should take the keyboard back.
    pub fn finish(&mut self, ui: &Ui, scene: &Scene, commands: &mut Vec<Command>) -> bool {
        let Some(EditedName { file, id, name, stored, .. }) =
            self.edited.take_if(|edited| !std::mem::take(&mut edited.is_open))
        else {
            return false;
        };
        commands.push(ViewCommand::EndRename.into());
        let name = name.trim().to_owned();
        let index = scene.workbench.document().index(&file);
        if name != stored && index.and_then(|index| index.node(&id)).is_some_and(|node| node.name != name) {
            commands.push(
                Transaction::new("Rename node").edit_node(file, id, move |node| node.name.clone_from(&name)).into(),
            );
        }
        ui.memory(|memory| memory.focused().is_none())
    }
}

fn select_all(ui: &Ui, id: Id, text: &str) {
    let mut state = egui::text_edit::TextEditState::default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
}
