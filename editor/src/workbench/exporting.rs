//! Exports the open tree or catalog, off the window's thread, and copies branches as text.

use std::path::{Path, PathBuf};

use treewright_diagram::export::{ExportError, Format, branches_as_text, export_placeholders, export_tree};
use treewright_model::ProjectPath;
use treewright_project::document::{Content, Refusal, display_name};
use treewright_project::storage::{Job, explain, is_taken, write_atomically};

use super::{Outcome, Request, Workbench};
use crate::command::FileCommand;

impl Workbench {
    /// Those that the open file can be exported in.
    pub fn export_formats(&self) -> Vec<Format> {
        let content = self.active_path().and_then(|path| self.document().content(path));
        let suits = |format: &Format| match content {
            Some(Content::Tree(_)) => true,
            Some(Content::Catalog(_)) => !format.is_picture(),
            _ => false,
        };
        Format::ALL.into_iter().filter(suits).collect()
    }

    /// A web page in the project's folder, named after the open file.
    pub(super) fn export_suggestion(&self) -> PathBuf {
        let name = ProjectPath::new(display_name(self.active_path().unwrap_or_default())).file_name();
        self.typed_path(&format!("./{name}.html")).components().collect()
    }

    /// Asks first if the file exists.
    pub(super) fn export_unless_taken(&mut self, file: PathBuf) -> Outcome {
        self.export_format(&file)?;
        if !is_taken(&file) {
            return self.export(file);
        }
        self.offer_to_replace(&file, FileCommand::Export(file.clone()));
        Ok(())
    }

    fn export_format(&self, file: &Path) -> Result<Format, Refusal> {
        let is_offered = |format| self.export_formats().contains(&format).then_some(format);
        let format = Format::of(file).and_then(|format| is_offered(format).ok_or(ExportError::CatalogAsPicture));
        format.map_err(|error| Refusal(failure(file, &error.to_string())))
    }

    pub(super) fn export(&mut self, file: PathBuf) -> Outcome {
        self.finish_export();
        let path = self.active_path().ok_or("Open a tree or a catalog first.")?.to_owned();
        let catalog = self.document().content(&path).and_then(Content::as_catalog).cloned();
        let (format, sources) = (self.export_format(&file)?, self.document().sources().clone());
        let style = self.view().graph_options.style;
        self.export = Job::start(self.waker(), move || {
            let bytes = match catalog {
                Some(catalog) => export_placeholders(&sources, &path, &catalog, format),
                None => export_tree(&sources, &path, format, style),
            };
            let bytes = bytes.map_err(|error| failure(&file, &error.to_string()))?;
            write_atomically(&file, &bytes).map_err(|error| failure(&file, &explain(&error)))?;
            Ok(format!("Exported {}.", file.display()))
        });
        Ok(())
    }

    pub(super) fn update_export(&mut self) {
        let result = self.export.poll();
        self.report_export(result);
    }

    pub(super) fn finish_export(&mut self) {
        let result = self.export.wait();
        self.report_export(result);
    }

    fn report_export(&mut self, result: Option<Result<String, String>>) {
        match result {
            Some(Ok(notice)) => self.notify(notice),
            Some(Err(cause)) => self.warn(cause),
            None => {}
        }
    }

    pub(super) fn copy_as_text(&mut self) -> Outcome {
        let selected = self.structure()?.branches(self.selection())?;
        let branches = selected.iter().filter_map(|each| {
            Some((&**self.document().tree(each.file)?, each.parent.map(AsRef::as_ref), each.node.as_ref()))
        });
        let text = branches_as_text(self.document().catalog(), branches);
        self.invalidate_clipboard();
        self.request(Request::Copy(text));
        self.notify("Copied as text.");
        Ok(())
    }
}

fn failure(file: &Path, cause: &str) -> String {
    format!("Could not export {}: {cause}.", file.display())
}
