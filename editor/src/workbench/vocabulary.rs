//! Applies the commands that declare, rename and delete a project's words.

use treewright_model::Name;
use treewright_project::document::{Outcome, Refusal, Transaction, WorkingCopy};
use treewright_project::search::{Symbol, find_references};
use treewright_project::text;
use treewright_project::vocabulary::{Declaration, EntryKind, Owner, ValueRename, game_catalogs_changed};

use super::uses::symbol_of;
use super::{Choice, Workbench};
use crate::command::{Command, PanelRequest, RefactorCommand};

/// A change that has yet to be committed.
struct Prepared {
    transaction: Transaction,
    /// Says which of the game's catalogs it changes, if any.
    warning: Option<String>,
}

impl Workbench {
    pub(super) fn declare(&mut self, declaration: &Declaration) -> Outcome {
        let (kind, name) = (declaration.entry.kind(), &declaration.name);
        let verb = if declaration.was.is_some() { "Change" } else { "Declare" };
        let prepared = self.prepare(format!("{verb} {name}"), |copy| copy.declare(declaration))?;
        if let Some(was) = &declaration.was {
            for rename in &declaration.renamed_values {
                self.follow_renamed_value(&Owner::Entry(kind, was.clone()), rename);
            }
            self.follow_renamed_entry(kind, was, name);
        }
        let is_rename = declaration.was.as_ref().is_some_and(|was| {
            was != name || !declaration.renamed_values.is_empty() || !declaration.renamed_params.is_empty()
        });
        let values = declaration.renamed_values.iter().map(|rename| rename.old.clone()).collect();
        self.commit_or_ask(prepared, is_rename.then(|| format!("Changed '{name}'")), values)
    }

    pub(super) fn rename_value(&mut self, owner: &Owner, rename: &ValueRename) -> Outcome {
        let ValueRename { old, new, .. } = rename;
        let prepared = self.prepare(format!("Rename {old}"), |copy| copy.rename_value(owner, rename))?;
        self.follow_renamed_value(owner, rename);
        self.commit_or_ask(prepared, Some(format!("Renamed '{old}' to '{new}'")), vec![old.clone()])
    }

    pub(super) fn delete_entry(&mut self, kind: EntryKind, name: Name) -> Outcome {
        let Prepared { transaction, warning } = self.prepare(format!("Delete {name}"), |copy| {
            copy.delete_entry(kind, &name);
            Ok(())
        })?;
        let symbol = symbol_of(kind, &name);
        let uses = find_references(self.document(), &symbol).len();
        let consequence = match kind {
            EntryKind::NodeType => "Its nodes will stop working.",
            EntryKind::Event => "Its nodes will get a warning.",
            EntryKind::NamedType => "Each will get a copy of the type.",
        };
        let in_use = (uses > 0).then(|| format!("It has {}. {consequence}", text::count(uses, "use")));
        let reasons: Vec<String> = in_use.into_iter().chain(warning).collect();
        if reasons.is_empty() {
            return self.commit(transaction);
        }
        let mut choice = Choice::new(format!("Delete the {} '{name}'?", kind.noun()), reasons.join("\n\n"))
            .option("Delete", [transaction.into()]);
        if uses > 0 {
            choice = choice.option("Show its uses", [PanelRequest::Uses(symbol).into()]);
        }
        self.ask(choice.option("Cancel", []));
        Ok(())
    }

    pub(super) fn report_unsure(&mut self, values: &[Name]) {
        for value in values {
            let symbol = Symbol::Text(value.clone());
            let places = find_references(self.document(), &symbol).len();
            if places > 0 {
                let places = text::count(places, "place");
                self.notify(format!(
                    "'{value}' is left as it was in {places}, where nothing shows that it is this choice."
                ));
                self.ask_panels(PanelRequest::Uses(symbol));
            }
        }
    }

    fn prepare(&self, label: String, change: impl FnOnce(&mut WorkingCopy) -> Outcome) -> Result<Prepared, Refusal> {
        let mut copy = WorkingCopy::new(self.document());
        change(&mut copy)?;
        let files = game_catalogs_changed(self.document(), &copy).join(" and ");
        let warning = (!files.is_empty()).then(|| {
            format!(
                "This changes what {files} declares. If the game writes that file, its code must change too, or it will \
                 undo this."
            )
        });
        Ok(Prepared { transaction: Transaction::new(label).with_changes(copy), warning })
    }

    /// `done` starts the notice that names the changed files. `values` are the old names of renamed choices.
    fn commit_or_ask(&mut self, prepared: Prepared, done: Option<String>, values: Vec<Name>) -> Outcome {
        if let Some(warning) = prepared.warning {
            let steps: [Command; 2] = [prepared.transaction.into(), RefactorCommand::ReportUnsure(values).into()];
            self.ask(
                Choice::new("Change the game's catalog?", warning)
                    .option("Change it anyway", steps)
                    .option("Cancel", []),
            );
            return Ok(());
        }
        let before = self.document().revision();
        self.commit(prepared.transaction)?;
        if let Some(done) = done {
            self.report_changed_files(before, &done);
        }
        self.report_unsure(&values);
        Ok(())
    }
}
