//! Asks which language to export the lines for, and to which file.

use std::path::{Path, PathBuf};

use egui::{Id, Key, Modifiers, Popup, Ui};
use treewright_import::lines::Format;
use treewright_model::Name;

use crate::command::{Command, LinesCommand, PanelRequest};
use crate::ui::dialogs::{Choose, FileDialog, buttons, heading, modal};
use crate::ui::language::language_chooser;
use crate::ui::panel::Panel;
use crate::ui::values::{TextField, drop_down, error_label, field_row, focus_when_shown, sentence};
use crate::workbench::{Request, Workbench};

#[derive(Default)]
pub struct ExportLinesDialog {
    /// `None` while the dialog is closed.
    form: Option<Form>,
}

struct Form {
    language: Option<Name>,
    path: String,
    file_dialog: FileDialog,
}

fn file_stem(language: Option<&Name>) -> String {
    language.map_or("lines".to_owned(), |tag| format!("lines-{tag}"))
}

impl Panel for ExportLinesDialog {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let id = Id::new("export lines");
        if workbench.requests().contains(&Request::Panel(PanelRequest::ExportLines)) {
            let path = workbench.typed_path(&format!("{}.xlsx", file_stem(workbench.language())));
            self.form = Some(Form {
                language: workbench.language().cloned(),
                path: path.display().to_string(),
                file_dialog: FileDialog::default(),
            });
            focus_when_shown(ui.ctx(), id);
        }
        let Some(form) = &mut self.form else { return };
        let dialog = modal(ui, id.with("dialog")).show(ui.ctx(), |ui| form.show(ui, id, workbench, commands));
        if dialog.inner || dialog.should_close() {
            self.form = None;
        }
    }
}

impl Form {
    /// Says whether it is done with.
    fn show(&mut self, ui: &mut Ui, id: Id, workbench: &Workbench, commands: &mut Vec<Command>) -> bool {
        ui.set_width(520.0);
        heading(ui, "Export lines");
        ui.weak(match &self.language {
            Some(tag) => format!("For a translator: every line with its context, and its {tag} translation so far."),
            None => "For a writer to correct. For a translator, choose a language or type its code.".to_owned(),
        });
        let is_entered = !Popup::is_any_open(ui.ctx())
            && ui.memory(|memory| memory.focused().is_none_or(|focused| focused == id))
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        let chooser =
            |ui: &mut Ui| language_chooser(ui, "Language to export", workbench.document(), self.language.as_ref());
        if let Some(language) = field_row(ui, "Language", "", chooser) {
            let [old, new] = [&self.language, &language].map(|tag| format!("{}.", file_stem(tag.as_ref())));
            self.path =
                self.path.rsplit_once(&old).map_or(self.path.clone(), |(start, end)| [start, &new, end].concat());
            self.language = language;
        }
        let format = Format::of(&workbench.typed_path(&self.path));
        let formats = [(Format::Xlsx, "Spreadsheet (.xlsx)"), (Format::Po, "Gettext (.po)")];
        let current = format.clone().unwrap_or(Format::Xlsx);
        if let Some(format) =
            field_row(ui, "Format", "", |ui| drop_down(ui, id.with("format"), "Format", &current, &formats))
        {
            self.path = Path::new(&self.path).with_extension(format.ending()).display().to_string();
        }
        field_row(ui, "File", "", |ui| {
            self.path = TextField::new(id, "File to export to", self.path.as_str()).show(ui).text;
            if self.file_dialog.button(ui, "Browse…") {
                self.browse(ui, &workbench.typed_path(&self.path), current);
            }
        });
        if let Some(chosen) = self.file_dialog.poll(ui) {
            self.path = chosen.display().to_string();
        }
        let file: PathBuf = workbench.typed_path(&self.path);
        let (is_taken, verdict) = (file.exists(), Format::of(&file));
        match &verdict {
            Err(cause) => error_label(ui, &format!("{}.", sentence(cause))),
            Ok(_) if is_taken => {
                error_label(ui, "There is such a file. If it has work that you have not imported, that is lost.")
            }
            Ok(_) => {}
        }
        let clicked = buttons(ui, [if is_taken { "Replace" } else { "Export" }, "Cancel"].into_iter());
        let is_confirmed = (is_entered || clicked == Some(0)) && verdict.is_ok();
        commands.extend(is_confirmed.then(|| LinesCommand::Export { file, language: self.language.clone() }.into()));
        is_confirmed || clicked == Some(1)
    }

    fn browse(&mut self, ui: &Ui, file: &Path, format: Format) {
        let dialog = rfd::AsyncFileDialog::new()
            .set_directory(file.parent().unwrap_or(file))
            .set_file_name(file.file_name().unwrap_or_default().to_string_lossy())
            .add_filter("Lines", &[format.ending()]);
        self.file_dialog.open(ui.ctx(), Choose::NewFile, dialog);
    }
}
