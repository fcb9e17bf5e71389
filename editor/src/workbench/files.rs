//! Applies the commands that make, move and delete files, and the answers to their questions.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use treewright_import::lines::Purpose;
use treewright_model::format::{FileKind, project_path};
use treewright_model::{ProjectPath, Tree};
use treewright_project::document::{Content, Transaction, check_new_path, display_name, free_path, list_of_files};
use treewright_project::merge::write_git_attributes;
use treewright_project::storage::{
    CreateError, copy_samples, create_mission, create_project, explain, free_project_folder, is_taken,
};
use treewright_project::sync::DiskSync;

use super::{Choice, Dialog, Outcome, Prompt, Refusal, Workbench};
use crate::command::{Command, FileCommand, ImportCommand, Question};

impl Workbench {
    pub(super) fn can_file(&self, command: &FileCommand) -> bool {
        match command {
            FileCommand::Ask(Question::NewTree(_) | Question::CopyProject | Question::ImportLines)
            | FileCommand::Save => self.project.root.is_some() && !self.is_loading(),
            FileCommand::Ask(Question::SaveAs | Question::Rename(None)) => {
                self.active_path().and_then(|path| self.project.document.content(path)?.kind()).is_some()
            }
            FileCommand::Ask(Question::Export) => !self.export_formats().is_empty(),
            FileCommand::OfferRevert => !self.project.document.unsaved_paths().is_empty(),
            FileCommand::Resolve(_) => !self.disk_conflicts().is_empty(),
            _ => true,
        }
    }

    pub(super) fn apply_file(&mut self, command: FileCommand) -> Outcome {
        match command {
            FileCommand::Ask(question) => self.prompt(question),
            FileCommand::Answer(text) => self.answer(text.trim()),
            FileCommand::Choose(position) => self.choose(position)?,
            FileCommand::Dismiss => self.dismiss_dialog(),
            FileCommand::Save => self.save(None)?,
            FileCommand::SaveAs(file) => self.save_as(&file)?,
            FileCommand::Export(file) => self.export(file)?,
            FileCommand::Revert => self.revert(None, "Revert unsaved changes")?,
            FileCommand::OfferRevert => self.offer_revert(),
            FileCommand::Restore(path) => self.revert(Some(&path), &format!("Restore '{}'", display_name(&path)))?,
            FileCommand::Delete(path) => self.delete(&path)?,
            FileCommand::Duplicate(path) => self.duplicate(&path)?,
            FileCommand::Move { from, to } => self.move_files(&from, &to)?,
            FileCommand::Resolve(keep) => self.with_disk(|disk, document| disk.resolve(document, keep)),
            FileCommand::RestoreWork => self.with_disk(DiskSync::restore),
            FileCommand::DiscardWork => self.discard_recovered_work(),
            FileCommand::AskInstead(question, suggestion) => {
                self.dialogs.pop_if(|top| matches!(top, Dialog::Prompt(_)));
                self.open_dialog(Dialog::Prompt(Prompt { question, suggestion, refusal: None }));
            }
            FileCommand::OpenRecipe(path) => self.open_recipe(&path)?,
            FileCommand::OpenSamples => self.open_samples()?,
            FileCommand::Quit => self.quit(),
        }
        Ok(())
    }

    /// `path` with `suffix`, and if need be a number, after its name, so that no file has it.
    pub fn free_path(&self, path: &str, suffix: &str) -> String {
        free_path(path, suffix, |path| self.document().content(path).is_some())
    }

    fn prompt(&mut self, question: Question) {
        let question: Question = match question {
            Question::Rename(None) => Question::Rename(self.active_path().map(str::to_owned)),
            other => other,
        };
        let root: PathBuf = self.project.root.clone().unwrap_or_default();
        let suggestion: String = match &question {
            Question::NewTree(folder) => {
                display_name(&self.free_path(&format!("{folder}new-tree.tree.json"), "")).to_owned()
            }
            Question::Rename(path) => display_name(path.as_deref().unwrap_or_default()).to_owned(),
            Question::Open | Question::Import | Question::ImportLines => format!("{}{MAIN_SEPARATOR}", root.display()),
            Question::Export => self.export_suggestion().display().to_string(),
            Question::SaveAs => {
                display_name(&self.free_path(self.active_path().unwrap_or_default(), "-copy")).to_owned()
            }
            Question::NewProject | Question::NewMission | Question::CopySamples | Question::CopyProject => {
                free_project_folder(&std::env::home_dir().unwrap_or_default()).display().to_string()
            }
        };
        self.open_dialog(Dialog::Prompt(Prompt { question, suggestion, refusal: None }));
    }

    /// A refused answer leaves the question open, with the reason.
    fn answer(&mut self, text: &str) {
        let Some(Dialog::Prompt(prompt)) = self.dialogs.pop_if(|top| matches!(top, Dialog::Prompt(_))) else { return };
        let outcome: Outcome = match &prompt.question {
            _ if text.is_empty() => Err("Type a name first.".into()),
            Question::NewTree(_) => self.new_tree(&with_ending(text, Some(FileKind::Tree))),
            Question::Rename(path) => {
                let from: &str = path.as_deref().unwrap_or_default();
                self.move_files(from, &with_ending(text, FileKind::of(from)))
            }
            Question::Open => self.open_path(&self.typed_path(text)),
            Question::Import => self.apply_import(ImportCommand::Offer(self.typed_path(text))),
            Question::ImportLines => self.import_lines(&self.typed_path(text), &Purpose::AsItSays),
            Question::SaveAs => self.save_as_typed(text),
            Question::Export => self.export_unless_taken(self.typed_path(text)),
            Question::NewProject => self.new_project(&self.typed_path(text), create_project),
            Question::NewMission => self.new_project(&self.typed_path(text), create_mission),
            Question::CopySamples => self.new_project(&self.typed_path(text), copy_samples),
            Question::CopyProject => self.save_project_as(&self.typed_path(text)),
        };
        if let Err(Refusal(cause)) = outcome {
            self.open_dialog(Dialog::Prompt(Prompt { refusal: Some(cause), ..prompt }));
        }
    }

    /// A path as a person types or pastes it: perhaps in quotes, from `~`, or relative to the project.
    pub fn typed_path(&self, text: &str) -> PathBuf {
        let path: &Path = Path::new(text.trim().trim_matches('"'));
        match path.strip_prefix("~").ok().zip(std::env::home_dir()) {
            Some((inside, home)) => home.join(inside),
            None => self.root().unwrap_or(Path::new("")).join(path),
        }
    }

    fn offer_revert(&mut self) {
        let text = format!("Every file goes back to how it was last saved.\n\n{}", self.unsaved().listing());
        let choice = Choice::new("Revert unsaved changes?", text);
        self.ask(choice.option("Revert", [FileCommand::Revert.into()]).option("Cancel", []));
    }

    fn new_tree(&mut self, path: &str) -> Outcome {
        check_new_path(path, self.project.document.paths())?;
        self.commit(Transaction::new(format!("Create '{}'", display_name(path))).put(path, Tree::default()))?;
        self.open_file(path)
    }

    fn new_project(&mut self, folder: &Path, create: fn(&Path) -> Result<(), CreateError>) -> Outcome {
        create(folder)?;
        if let Err(error) = write_git_attributes(folder) {
            self.warn(format!("Could not write .gitattributes: {}.", explain(&error)));
        }
        self.notify(format!("Made a project in {}.", folder.display()));
        self.open_first_tree(folder)
    }

    fn save_as_typed(&mut self, text: &str) -> Outcome {
        let open: &str = self.active_path().unwrap_or_default();
        let file: PathBuf = self.typed_path(&with_ending(text.trim_matches('"'), FileKind::of(open)));
        let inside: Option<String> = self.root().and_then(|root| project_path(root, &file));
        let exists =
            is_taken(&file) || inside.as_ref().is_some_and(|path| self.project.document.content(path).is_some());
        if !exists || inside.as_deref() == Some(open) {
            return self.save_as(&file);
        }
        self.offer_to_replace(&file, FileCommand::SaveAs(file.clone()));
        Ok(())
    }

    pub(super) fn offer_to_replace(&mut self, file: &Path, replace: FileCommand) {
        let choice = Choice::new("Replace the file?", format!("There is already a file {}.", file.display()));
        self.ask(choice.option("Cancel", []).option("Replace", [replace.into()]));
    }

    /// The file at `path`, or the files in that folder.
    fn files_at(&self, path: &str) -> Vec<String> {
        let is_within = |file: &&str| !path.is_empty() && ProjectPath::new(file).starts_with(ProjectPath::new(path));
        self.project.document.paths().filter(is_within).map(str::to_owned).collect()
    }

    fn move_files(&mut self, from: &str, to: &str) -> Outcome {
        if from == to {
            return Ok(());
        }
        let files = self.files_at(from);
        self.check_removable(&files)?;
        let moved = |old: String| (old.clone(), format!("{to}{}", &old[from.len()..]));
        let moves: Vec<(String, String)> = files.into_iter().map(moved).collect();
        self.commit(treewright_project::refactor::move_files(
            &self.project.document,
            format!("Rename '{}'", display_name(from)),
            &moves,
        ))?;
        let (old, new, others) = (display_name(from), display_name(to), self.remark_on_assets(from));
        self.notify(format!("'{old}' is now '{new}'. It moves on disk when you save.{others}"));
        Ok(())
    }

    /// Moving or deleting a folder does not touch its assets.
    fn remark_on_assets(&self, path: &str) -> &'static str {
        let has_assets = self.project.disk.as_ref().is_some_and(|disk| disk.has_assets_in(path));
        if has_assets { " Its other files, such as images, stay where they are." } else { "" }
    }

    /// Version control marks a file read-only until it is checked out, and removing it would get around that.
    fn check_removable(&self, paths: &[String]) -> Outcome {
        match paths.iter().find(|path| self.project.disk.as_ref().is_some_and(|disk| disk.is_read_only(path))) {
            Some(path) => Err(format!("'{}' is read-only. Make it writable first.", display_name(path)).into()),
            None => Ok(()),
        }
    }

    fn duplicate(&mut self, path: &str) -> Outcome {
        let content: Content = self.project.document.content(path).cloned().ok_or("That file is gone.")?;
        let copy: String = self.free_path(path, "-copy");
        self.commit(Transaction::new(format!("Duplicate '{}'", display_name(path))).put(&copy, content))?;
        self.activate(&copy)
    }

    fn delete(&mut self, path: &str) -> Outcome {
        let (name, files): (&str, Vec<String>) = (display_name(path), self.files_at(path));
        self.check_removable(&files)?;
        let mut users: Vec<&str> =
            files.iter().flat_map(|file| self.project.checks.users_of(file)).map(String::as_str).collect();
        users.retain(|user| !files.iter().any(|file| file == user));
        users.sort_unstable();
        users.dedup();
        let warning: String = match FileKind::of(path) {
            Some(FileKind::Catalog) => "The trees that use its node types will stop working.".to_owned(),
            _ if users.is_empty() => String::new(),
            _ => format!("It is used by {}, which will stop working.", list_of_files(users)),
        };
        let transaction: Transaction =
            files.iter().fold(Transaction::new(format!("Delete '{name}'")), Transaction::delete);
        let when = format!("It leaves the disk when you save.{}", self.remark_on_assets(path));
        if warning.is_empty() {
            self.commit(transaction)?;
            self.notify(format!("Deleted '{name}'. {when} Undo brings it back."));
        } else {
            let choice = Choice::new(format!("Delete '{name}'?"), format!("{warning}\n\n{when}"));
            self.ask(choice.option("Delete", [Command::Apply(transaction)]).option("Cancel", []));
        }
        Ok(())
    }
}

/// A typed name with `/` between its folders and, for a file, its kind's ending exactly once.
fn with_ending(text: &str, kind: Option<FileKind>) -> String {
    let path = ProjectPath::with_slashes(text);
    let Some(ending) = kind.map(FileKind::ending) else { return path.trim_end_matches('/').to_owned() };
    let name: &str = path.strip_suffix(".json").unwrap_or(&path);
    format!("{}{ending}", name.strip_suffix(ending.trim_end_matches(".json")).unwrap_or(name))
}
