//! What the form holds, and the parts that all three kinds of entry share.

use egui::{Id, Ui};
use treewright_model::{Catalog, EventSpec, Name, Node, ParamSpec, Type};
use treewright_project::document::{Content, WorkingCopy};
use treewright_project::keys::key_name_from;
use treewright_project::merge::{Side, Wording, merge_content};
use treewright_project::vocabulary::{Declaration, Entry, EntryKind, game_catalog_of, type_name_from};

use super::guess::guessed_type;
use super::node_type;
use crate::command::{Command, Pick, RefactorCommand};
use crate::ui::dialogs::{buttons, heading};
use crate::ui::theme::{self, space};
use crate::ui::values::{SpecRole, error_label, sentence, spec_editor, text_row};
use crate::workbench::Workbench;

pub struct Form {
    /// The name as it is typed.
    words: String,
    declaration: Declaration,
    then: Option<Pick>,
    /// The edited entry as the catalog last had it.
    stored: Option<Entry>,
    /// What another program has changed too while the form was open.
    conflicts: Vec<Wording>,
    /// Why it cannot be applied, with the declaration that this was worked out for.
    verdict: Option<(Declaration, Result<(), String>)>,
}

impl Form {
    pub fn new(workbench: &Workbench, kind: EntryKind, name: &Name, then: Option<Pick>) -> Self {
        let is_editable = |entry: &Entry| !matches!(entry, Entry::NodeType(spec) if !spec.placeholder);
        let stored = kind.get(workbench.document().catalog(), name).filter(is_editable);
        let fresh = || match kind {
            EntryKind::NodeType => Entry::NodeType(guessed_type(workbench, name, then.as_ref())),
            EntryKind::Event => Entry::Event(EventSpec::default()),
            EntryKind::NamedType => Entry::NamedType(ParamSpec::new(Type::Enum([].into()))),
        };
        let declaration = match &stored {
            Some(entry) => Declaration::edit(name.clone(), entry.clone()),
            None => Declaration::new(name.clone(), fresh()),
        };
        Self { words: name.to_string(), declaration, then, stored, conflicts: Vec::new(), verdict: None }
    }

    /// Merges another program's changes to the entry into the form, so that applying it does not take them back.
    pub fn follow_catalog(&mut self, catalog: &Catalog) {
        let (Some(name), Some(stored)) = (&self.declaration.was, &mut self.stored) else { return };
        let Some(current) = stored.kind().get(catalog, name).filter(|current| current != stored) else { return };
        let [base, mine, disk] =
            [&*stored, &self.declaration.entry, &current].map(|entry| Content::from(entry.alone(name)));
        let merged = merge_content(Some(&base), &mine, &disk, Side::Ours, catalog);
        // Merging reads the entry afresh, which leaves only the names of its named types.
        if let Some(entry) = merged.value.as_catalog().and_then(|merged| stored.kind().get(merged, name)) {
            self.declaration.entry = entry.resolved(&catalog.types);
        }
        self.conflicts.extend(merged.conflicts);
        *stored = current;
    }

    pub fn heading(&self, ui: &mut Ui, workbench: &Workbench) {
        let (kind, was) = (self.declaration.entry.kind(), self.declaration.was.as_ref());
        let (declare, edit, summary) = match kind {
            EntryKind::NodeType => (
                "Declare a node type",
                "Edit a placeholder type",
                "Use it and rehearse with it now. When the game gets a type of this name, that takes its place.",
            ),
            EntryKind::Event => {
                ("Declare an event", "Edit an event", "Something that happens, which trees can send and wait for.")
            }
            EntryKind::NamedType => (
                "Declare a named type",
                "Edit a named type",
                "Keys, parameters, items and fields can all have this type, and follow its changes.",
            ),
        };
        heading(ui, if was.is_some() { edit } else { declare });
        match was.and_then(|was| game_catalog_of(workbench.document(), kind, was)) {
            Some(file) => {
                let words = format!("The game declares this, in {file}. A change here does not change the game.");
                ui.colored_label(theme::colors(ui).warning, words)
            }
            None => ui.weak(summary),
        };
        ui.add_space(space::S);
    }

    pub fn fields(&mut self, ui: &mut Ui, id: Id, workbench: &Workbench) {
        let declaration = &mut self.declaration;
        let kind = declaration.entry.kind();
        let (title, hint) = match kind {
            EntryKind::NodeType => ("Type name", "Such as Open gate"),
            EntryKind::Event => ("Event name", "Such as gate opened"),
            EntryKind::NamedType => ("Type name", "Such as Mood"),
        };
        if text_row(ui, id.with("name"), title, hint, &mut self.words) {
            declaration.name = match &declaration.was {
                Some(was) if *was == self.words => was.clone(),
                _ if kind == EntryKind::Event => key_name_from(&self.words).into(),
                _ => type_name_from(&self.words),
            };
        }
        let mut edit_type = |ui: &mut Ui, title: &str, spec: &mut ParamSpec| {
            if let Some(edit) = spec_editor(ui, id.with("type"), title, title, spec, SpecRole::Type, workbench) {
                *spec = edit.value;
                declaration.renamed_values.extend(edit.rename);
            }
        };
        match &mut declaration.entry {
            Entry::NodeType(_) => node_type::fields(ui, id, declaration, workbench),
            Entry::NamedType(spec) => {
                text_row(ui, id.with("help"), "What it is", "For your team, and for the programmer", &mut spec.help);
                edit_type(ui, "Type", spec);
            }
            Entry::Event(event) => {
                text_row(
                    ui,
                    id.with("help"),
                    "What it means",
                    "For your team, and for the programmer",
                    &mut event.help,
                );
                ui.checkbox(&mut event.keep_latest, "A new one replaces one that is still waiting");
                let mut has_payload = event.payload.is_some();
                if ui.checkbox(&mut has_payload, "It carries a value").changed() {
                    event.payload = has_payload.then(|| ParamSpec::new(Type::Entity));
                }
                if let Some(payload) = &mut event.payload {
                    edit_type(ui, "Value", payload);
                }
            }
        }
    }

    /// Returns whether to close the form.
    pub fn buttons(
        &mut self,
        ui: &mut Ui,
        workbench: &Workbench,
        is_entered: bool,
        commands: &mut Vec<Command>,
    ) -> bool {
        let (document, declaration) = (workbench.document(), &self.declaration);
        self.verdict.take_if(|(checked, _)| checked != declaration);
        let (_, verdict) =
            self.verdict.get_or_insert_with(|| (declaration.clone(), declaration.check(document.catalog())));
        if let Err(cause) = verdict {
            error_label(ui, &sentence(cause));
        }
        for Wording { title, theirs, .. } in &self.conflicts {
            error_label(ui, &format!("{title} is now {theirs} on disk. Apply replaces it, and Cancel keeps it."));
        }
        let labels: &[&str] =
            if declaration.was.is_some() { &["Apply", "Cancel", "Delete"] } else { &["Declare", "Cancel"] };
        match (buttons(ui, labels.iter().copied()).or(is_entered.then_some(0)), &declaration.was) {
            (Some(0), _) => {
                // A renamed choice can clash in another file, and a refusal must leave the form open.
                *verdict = WorkingCopy::new(document).declare(declaration).map_err(|refusal| refusal.0);
                if verdict.is_err() {
                    ui.ctx().request_repaint();
                    return false;
                }
                commands.push(RefactorCommand::Declare(Box::new(declaration.clone())).into());
                commands.extend(self.then.clone().map(|pick| pick.answer(Node::new("", declaration.name.clone()))));
            }
            (Some(1), _) => {}
            (Some(2), Some(was)) => {
                commands.push(RefactorCommand::DeleteEntry(declaration.entry.kind(), was.clone()).into())
            }
            _ => return false,
        }
        true
    }
}
