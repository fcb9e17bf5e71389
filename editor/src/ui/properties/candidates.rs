//! The trees that an embedding's key chooses between.

use egui::{Label, Ui};
use treewright_model::{Address, Name, Type, WrittenType};
use treewright_project::document::{Located, Transaction};
use treewright_project::keys::trees_sharing;

use super::selected::Selected;
use crate::command::Command;
use crate::ui::values::{TypeEdit, type_details};
use crate::ui::{actions, theme};

/// For an embedding whose tree is chosen by a key: edits the trees that the key lists.
pub fn choices(ui: &mut Ui, selected: &Selected, commands: &mut Vec<Command>) {
    let [Located { file, node }] = selected.nodes[..] else { return };
    let Some((name, key)) = node.choosing_key().and_then(|key| selected.tree.blackboard.get_key_value(key)) else {
        return;
    };
    let listed = match key.written_type() {
        WrittenType::Plain(listed @ Type::Tree(_)) => listed,
        WrittenType::Named(named) => {
            ui.add(Label::new(theme::detail(format!("The type {named} lists the trees."))).wrap());
            return;
        }
        WrittenType::Plain(_) => return,
    };
    let sources = selected.workbench.document().sources();
    let Some(TypeEdit { value: value_type, .. }) = type_details(
        ui,
        selected.id.with("trees"),
        &format!("the key {name}"),
        WrittenType::Plain(listed),
        selected.workbench,
    ) else {
        return;
    };
    let in_file = |transaction: Transaction, file: &str| {
        let (name, value_type) = (name.clone(), value_type.clone());
        transaction.edit_tree(file, move |tree| {
            if let Some(key) = tree.blackboard.get_mut(&name) {
                key.default = key.default.take().filter(|default| value_type.read(default).is_ok());
                key.value_type = value_type.clone();
            }
        })
    };
    let files = trees_sharing(sources, file, name).into_iter();
    commands.push(files.fold(Transaction::new("Change the key's trees"), in_file).into());
}

/// Shows a selected candidate, which has nothing of its own to edit. Says whether one is selected.
pub fn selected_candidate(ui: &mut Ui, selected: &Selected, commands: &mut Vec<Command>) -> bool {
    let workbench = selected.workbench;
    let found = workbench.selection().iter().find_map(|address| {
        let Located { file, node } = workbench.locate(address)?;
        Some((address, workbench.document().index(file)?.chooser_of(&node.id)?))
    });
    let Some((address, chooser)) = found else { return false };
    let key: &str = chooser.choosing_key().unwrap_or_default();
    ui.add(Label::new(format!("It runs when the key '{key}' names this tree.")).wrap());
    ui.horizontal_wrapped(|ui| {
        actions::button(ui, workbench, commands, "Open the tree", Command::OpenEmbedded(Some(address.clone())));
        let parent: Name = Address::new(address).with_name(&chooser.id);
        if ui.button("Change the choices").on_hover_text("Select the node that chooses").clicked() {
            commands.push(Command::Select(vec![parent]));
        }
    });
    true
}
