//! Applies the commands that find uses and refactor.

use treewright_model::format::type_title;
use treewright_model::{Address, Name};
use treewright_project::document::{Located, Outcome, Refusal, Transaction, WorkingCopy, list_of_files};
use treewright_project::search::{Symbol, find_uses};
use treewright_project::text;

use super::{Choice, Request, Workbench};
use crate::command::{Pane, PanelRequest, RefactorCommand};

impl Workbench {
    pub(super) fn apply_refactor(&mut self, command: RefactorCommand) -> Outcome {
        match command {
            RefactorCommand::FindUsesOfSelected => {
                let node = self.selected_node()?.node;
                self.ask_panels(PanelRequest::Uses(
                    node.embedded_path().map_or(Symbol::Type(node.type_name.clone()), Symbol::Tree),
                ));
            }
            RefactorCommand::FindUsesOfTree => {
                self.ask_panels(PanelRequest::Uses(Symbol::Tree(
                    self.active_path().ok_or("Open a tree first.")?.to_owned(),
                )));
            }
            RefactorCommand::Extract(path) => {
                self.replace_selected("Extract to a new tree", |copy, file, id| copy.extract(file, id, &path))?;
            }
            RefactorCommand::Inline => {
                self.replace_selected("Inline embedded tree", |copy, file, id| copy.inline(file, id))?
            }
            RefactorCommand::RenameKey { file, old, new } => {
                let before: u64 = self.project.document.revision();
                self.refactor(format!("Rename {old}"), |copy| copy.rename_key(&file, &old, &new))?;
                self.follow_renamed_key(&file, &old, &new);
                self.report_changed_files(before, &format!("Renamed '{old}' to '{new}'"));
            }
            RefactorCommand::DeleteKey { file, key } => self.delete_key(&file, key)?,
            RefactorCommand::ReplaceType { old, new } => {
                let before: u64 = self.project.document.revision();
                self.refactor(format!("Replace every {}", type_title(&old)), |copy| copy.replace_type(&old, &new))?;
                self.report_changed_files(
                    before,
                    &format!("Replaced every {} with {}", type_title(&old), type_title(&new)),
                );
            }
            RefactorCommand::Declare(declaration) => self.declare(&declaration)?,
            RefactorCommand::DeleteEntry(kind, name) => self.delete_entry(kind, name)?,
            RefactorCommand::RenameValue(owner, rename) => self.rename_value(&owner, &rename)?,
            RefactorCommand::ReportUnsure(values) => self.report_unsure(&values),
        }
        Ok(())
    }

    pub(super) fn can_refactor(&self, command: &RefactorCommand) -> bool {
        match command {
            RefactorCommand::FindUsesOfTree => self.active_tree().is_some(),
            RefactorCommand::FindUsesOfSelected => self.selected_node().is_ok(),
            RefactorCommand::Extract(_) => self.selection().len() == 1,
            RefactorCommand::Inline => {
                self.selection().len() == 1 && self.selected_node().is_ok_and(|at| at.node.embedded_path().is_some())
            }
            _ => self.root().is_some(),
        }
    }

    pub(super) fn can_ask_panels(&self, request: &PanelRequest) -> bool {
        match request {
            PanelRequest::SearchAnything | PanelRequest::ShowEditorLog | PanelRequest::Help(_) => true,
            PanelRequest::FindInTree | PanelRequest::FindNext | PanelRequest::FindPrevious | PanelRequest::NewKey => {
                self.active_tree().is_some()
            }
            PanelRequest::EditParam(_) => self.selected_node().is_ok(),
            PanelRequest::SendEvent => self.debugger().takes_events(),
            PanelRequest::ExportLines => self.has_project(),
            PanelRequest::ExtractName => self.selection().len() == 1,
            PanelRequest::Uses(_)
            | PanelRequest::EditEntry(..)
            | PanelRequest::ShowKey(_)
            | PanelRequest::Declare { .. } => self.root().is_some(),
        }
    }

    pub(super) fn ask_panels(&mut self, ask: PanelRequest) {
        if matches!(ask, PanelRequest::NewKey | PanelRequest::ShowKey(_)) {
            self.show_pane(Pane::Blackboard);
        }
        if let PanelRequest::Uses(symbol) = &ask {
            self.project.uses_of = vec![symbol.clone()];
            self.show_pane(Pane::Uses);
        }
        self.request(Request::Panel(ask));
    }

    /// Names the files that changed after revision `before`, unless that is only the open one.
    pub(super) fn report_changed_files(&mut self, before: u64, done: &str) {
        let changed: Vec<&str> =
            self.project.document.paths().filter(|path| self.project.document.file_revision(path) > before).collect();
        if changed.iter().any(|path| Some(*path) != self.active_path()) {
            self.notify(format!("{done} in {}. Undo takes it all back.", list_of_files(changed)));
        }
    }

    fn delete_key(&mut self, file: &str, key: Name) -> Outcome {
        let subject = Symbol::Key { file: file.to_owned(), key: key.clone() };
        let uses = find_uses(self.project.document.sources(), &subject).iter().filter(|at| at.file == file).count();
        let title = format!("Delete the key '{key}'?");
        let delete =
            Transaction::new(format!("Delete {key}")).edit_tree(file, move |tree| _ = tree.blackboard.remove(&key));
        if uses == 0 {
            return self.commit(delete);
        }
        let text = format!("It is used by {}, which will stop working.", text::count(uses, "node"));
        let choice = Choice::new(title, text).option("Delete", [delete.into()]);
        self.ask(choice.option("Show its uses", [PanelRequest::Uses(subject).into()]).option("Cancel", []));
        Ok(())
    }

    fn selected_node(&self) -> Result<Located<'_>, Refusal> {
        self.primary().and_then(|address| self.locate(address)).ok_or_else(|| "Select a node first.".into())
    }

    fn refactor<T>(
        &mut self,
        label: String,
        change: impl FnOnce(&mut WorkingCopy) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut copy = WorkingCopy::new(self.document());
        let result: T = change(&mut copy)?;
        self.commit(Transaction::new(label).with_changes(copy))?;
        Ok(result)
    }

    /// `change` takes a file and a node's id, and returns the id of the node that stands there afterwards.
    fn replace_selected(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut WorkingCopy, &str, &str) -> Result<Name, Refusal>,
    ) -> Outcome {
        let Located { file, node } = self.selected_node()?;
        let (file, id): (String, Name) = (file.to_owned(), node.id.clone());
        let address = self.primary().cloned().unwrap_or_default();
        let new_id: Name = self.refactor(label.to_owned(), |copy| change(copy, &file, &id))?;
        self.select_and_show(vec![Address::new(&address).with_name(&new_id)]);
        Ok(())
    }
}
