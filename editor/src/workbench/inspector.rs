//! Applies the commands of the palette, search and refactoring.

use std::time::Duration;

use treewright_model::Name;
use treewright_model::format::type_title;
use treewright_project::document::{Located, Outcome, Refusal, Transaction, WorkingCopy, address_prefix};
use treewright_project::search::{PaletteHistory, Symbol, find_uses};
use treewright_project::text;

use super::dialogs::list_of_files;
use super::{Choice, Request, Workbench};
pub use crate::command::Ask;
use crate::command::{InspectorCommand, Pane};

const HABITS: &str = "palette";
const MOST_RECENT: usize = 12;

#[derive(Default)]
pub struct InspectorState {
    /// Recalled on the first frame of a project.
    habits: Option<PaletteHistory>,
}

impl Workbench {
    pub fn habits(&self) -> &PaletteHistory {
        static NONE: PaletteHistory = PaletteHistory { favourites: Vec::new(), recent: Vec::new() };
        self.project.inspector.habits.as_ref().unwrap_or(&NONE)
    }

    pub(super) fn apply_inspector(&mut self, command: InspectorCommand) -> Outcome {
        match command {
            InspectorCommand::Ask(ask) => self.ask_panels(ask),
            InspectorCommand::FindUsesOfSelected => {
                let node = self.selected_node()?.node;
                self.ask_panels(Ask::Uses(
                    node.embedded_path().map_or(Symbol::Type(node.type_name.clone()), Symbol::Tree),
                ));
            }
            InspectorCommand::FindUsesOfTree => {
                self.ask_panels(Ask::Uses(Symbol::Tree(self.active_path().ok_or("Open a tree first.")?.to_owned())));
            }
            InspectorCommand::Extract(path) => {
                self.replace_selected("Extract to a new tree", |copy, file, id| copy.extract(file, id, &path))?;
            }
            InspectorCommand::Inline => {
                self.replace_selected("Inline embedded tree", |copy, file, id| copy.inline(file, id))?
            }
            InspectorCommand::RenameKey { file, old, new } => {
                let before: u64 = self.project.document.revision();
                self.refactor(format!("Rename {old}"), |copy| copy.rename_key(&file, &old, &new))?;
                self.report_reach(before, &format!("Renamed '{old}' to '{new}'"));
            }
            InspectorCommand::DeleteKey { file, key } => self.delete_key(&file, key)?,
            InspectorCommand::ReplaceType { old, new } => {
                let before: u64 = self.project.document.revision();
                self.refactor(format!("Replace every {}", type_title(&old)), |copy| copy.replace_type(&old, &new))?;
                self.report_reach(before, &format!("Replaced every {} with {}", type_title(&old), type_title(&new)));
            }
            InspectorCommand::Declare(declaration) => self.commit(declaration.transaction(self.document())?)?,
            InspectorCommand::ToggleFavourite(name) => {
                self.change_habits(|habits| match habits.favourites.iter().position(|favourite| *favourite == name) {
                    Some(at) => _ = habits.favourites.remove(at),
                    None => habits.favourites.push(name),
                })
            }
        }
        Ok(())
    }

    pub(super) fn can_inspector(&self, command: &InspectorCommand) -> bool {
        match command {
            InspectorCommand::Ask(Ask::SearchAnything) => true,
            InspectorCommand::Ask(Ask::FindInTree | Ask::FindNext | Ask::FindPrevious | Ask::NewKey)
            | InspectorCommand::FindUsesOfTree => self.active_tree().is_some(),
            InspectorCommand::Ask(Ask::EditParam(_)) | InspectorCommand::FindUsesOfSelected => {
                self.selected_node().is_ok()
            }
            InspectorCommand::Ask(Ask::ExtractName) | InspectorCommand::Extract(_) => self.selection().len() == 1,
            InspectorCommand::Inline => {
                self.selection().len() == 1 && self.selected_node().is_ok_and(|at| at.node.embedded_path().is_some())
            }
            _ => self.root().is_some(),
        }
    }

    pub(super) fn update_inspector(&mut self, _dt: f64) -> Option<Duration> {
        if self.project.inspector.habits.is_none() && self.root().is_some() {
            self.project.inspector.habits = Some(self.recall(HABITS));
        }
        None
    }

    fn ask_panels(&mut self, ask: Ask) {
        if matches!(ask, Ask::NewKey | Ask::ShowKey(_)) {
            self.show_pane(Pane::Blackboard);
        }
        self.request(Request::Inspector(ask));
    }

    /// Names the files that changed after revision `before`, unless that is only the open one.
    fn report_reach(&mut self, before: u64, done: &str) {
        let changed: Vec<&str> =
            self.project.document.paths().filter(|path| self.project.document.file_revision(path) > before).collect();
        if changed.iter().any(|path| Some(*path) != self.active_path()) {
            self.notify(format!("{done} in {}. Undo takes it all back.", list_of_files(changed)));
        }
    }

    fn delete_key(&mut self, file: &str, key: Name) -> Outcome {
        let subject: Symbol = Symbol::Key { file: file.to_owned(), key: key.clone() };
        let uses: usize =
            find_uses(self.project.document.sources(), &subject).iter().filter(|at| at.file == file).count();
        let title: String = format!("Delete the key '{key}'?");
        let delete: Transaction =
            Transaction::new(format!("Delete {key}")).edit_tree(file, move |tree| _ = tree.blackboard.remove(&key));
        if uses == 0 {
            return self.commit(delete);
        }
        let text: String = format!("It is used by {}, which will stop working.", text::count(uses, "node"));
        let choice: Choice = Choice::new(title, text).option("Delete", [delete.into()]);
        self.ask(choice.option("Show its uses", [Ask::Uses(subject).into()]).option("Cancel", []));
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

    /// `change` takes a file and a node's id, and gives the id of the node that stands there afterwards.
    fn replace_selected(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut WorkingCopy, &str, &str) -> Result<Name, Refusal>,
    ) -> Outcome {
        let Located { file, node } = self.selected_node()?;
        let (file, id): (String, Name) = (file.to_owned(), node.id.clone());
        let prefix: String = self.primary().map_or("", |address| address_prefix(address)).to_owned();
        let new_id: Name = self.refactor(label.to_owned(), |copy| change(copy, &file, &id))?;
        self.select_and_show(vec![format!("{prefix}{new_id}").into()]);
        Ok(())
    }

    /// Puts a type, or the path of an embedded tree, first among the palette's recent ones.
    pub(super) fn note_use(&mut self, name: Name) {
        self.change_habits(|habits| {
            habits.recent.retain(|used| *used != name);
            habits.recent.insert(0, name);
            habits.recent.truncate(MOST_RECENT);
        });
    }

    fn change_habits(&mut self, change: impl FnOnce(&mut PaletteHistory)) {
        let mut habits: PaletteHistory = self.recall(HABITS);
        change(&mut habits);
        self.remember(HABITS, &habits);
        self.project.inspector.habits = Some(habits);
    }
}
