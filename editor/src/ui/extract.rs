//! Asks what to call the tree that a branch is extracted to.

use egui::{Id, Key, Ui};
use treewright_model::ProjectPath;
use treewright_model::format::node_label;
use treewright_project::document::{Outcome, check_new_path};

use super::dialogs::{buttons, heading, modal};
use super::panel::Panel;
use super::values::{TextField, error_label, focus_when_shown};
use crate::command::{Command, PanelRequest, RefactorCommand};
use crate::workbench::{Request, Workbench};

#[derive(Default)]
pub struct ExtractDialog {
    /// What is typed, while the dialog is open.
    name: Option<String>,
}

impl Panel for ExtractDialog {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let id = Id::new("extract");
        if workbench.requests().contains(&Request::Panel(PanelRequest::ExtractName)) {
            self.name = suggested_name(workbench);
            focus_when_shown(ui.ctx(), id);
        }
        let Some(name) = &mut self.name else { return };
        let dialog = modal(ui, id.with("dialog")).show(ui.ctx(), |ui| {
            ui.set_width(460.0);
            heading(ui, "Extract to a new tree");
            ui.weak(
                "The branch becomes a tree of its own, embedded here. Keys that are needed outside it become its parameters.",
            );
            let entered: bool = ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
            let field = TextField::new(id, "Name of the new tree", name.as_str()).hint("Such as ai/ambush").show(ui);
            *name = field.text;
            let path = format!("{}.tree.json", ProjectPath::with_slashes(name.trim()).trim_end_matches(".tree.json"));
            let verdict: Outcome = check_new_path(&path, workbench.document().paths());
            verdict.as_ref().inspect_err(|refusal| error_label(ui, &refusal.0)).ok();
            let clicked: Option<usize> = buttons(ui, ["Extract", "Cancel"].into_iter());
            let confirmed = (entered || clicked == Some(0)) && verdict.is_ok();
            commands.extend(confirmed.then(|| RefactorCommand::Extract(path).into()));
            confirmed || clicked == Some(1)
        });
        if dialog.inner || dialog.should_close() {
            self.name = None;
        }
    }
}

/// A path made from the node's label, in its tree's folder.
fn suggested_name(workbench: &Workbench) -> Option<String> {
    let located = workbench.locate(workbench.primary()?)?;
    let label = node_label(located.node, workbench.document().catalog()).to_lowercase();
    let words: Vec<&str> =
        label.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).take(5).collect();
    Some(ProjectPath::new(located.file).folder().join(&words.join("-")))
}
