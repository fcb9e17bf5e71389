//! Chooses the language, and exports and imports lines.

use std::path::Path;

use treewright_import::lines::{self as files, Purpose, ReadError};
use treewright_model::Name;
use treewright_project::lines::{self, ImportReport};
use treewright_project::text;

use super::{Choice, Outcome, Workbench};
use crate::command::LinesCommand;

impl Workbench {
    /// The language that the Lines view shows and rehearsals play in.
    pub fn language(&self) -> Option<&Name> {
        self.project.debugger.language.as_ref()
    }

    /// What the last import of lines found, until it is closed.
    pub fn lines_report(&self) -> Option<&ImportReport> {
        self.project.lines_report.as_ref()
    }

    pub(super) fn has_project(&self) -> bool {
        self.root().is_some() && !self.is_loading()
    }

    pub(super) fn apply_lines(&mut self, command: LinesCommand) -> Outcome {
        match command {
            LinesCommand::SetLanguage(language) => self.project.debugger.language = language,
            LinesCommand::Export { file, language } => self.export_lines(&file, language.as_ref())?,
            LinesCommand::Import(file, purpose) => self.import_lines(&file, &purpose)?,
            LinesCommand::CloseReport => self.project.lines_report = None,
        }
        Ok(())
    }

    fn export_lines(&mut self, file: &Path, language: Option<&Name>) -> Outcome {
        let export = lines::export(self.document(), language)?;
        files::write(file, &self.project_name().unwrap_or_default(), &export)
            .map_err(|cause| format!("Cannot write {}: {cause}.", file.display()))?;
        self.commit(export.naming)?;
        let advice = match export.newly_named {
            0 => String::new(),
            count => format!(" Save to keep the new ids of {}.", text::count(count, "line")),
        };
        self.notify(format!("Exported {} to {}.{advice}", text::count(export.lines.len(), "line"), file.display()));
        Ok(())
    }

    pub(super) fn import_lines(&mut self, file: &Path, purpose: &Purpose) -> Outcome {
        let name = file.file_name().unwrap_or_default().display();
        let returned = match files::read(file, purpose) {
            Ok(returned) => returned,
            Err(ReadError::Invalid(cause)) => return Err(format!("Cannot import {name}: {cause}.").into()),
            Err(ReadError::UnclearPurpose(tag)) => {
                let text = format!("{name} was exported for a writer's corrections, but now names the language {tag}.");
                let import = |purpose: Purpose| [LinesCommand::Import(file.to_owned(), purpose).into()];
                let choice = Choice::new("What does the file hold?", text).option("Cancel", []);
                let choice = choice.option("Translations", import(Purpose::Translations(tag)));
                self.ask(choice.option("Corrections", import(Purpose::Corrections)));
                return Ok(());
            }
        };
        let (transaction, report) = lines::import(self.document(), &returned)?;
        self.commit(transaction)?;
        self.project.debugger.language = report.language.clone().or(self.language().cloned());
        if report.findings.is_empty() {
            self.notify(format!("Imported {}.", report.summary()));
        }
        self.project.lines_report = Some(report).filter(|report| !report.findings.is_empty());
        Ok(())
    }
}
