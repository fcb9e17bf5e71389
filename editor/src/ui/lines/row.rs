//! One line of the Lines view: where it is, who says it, its text and its translation.

use egui::{Color32, Id, Sense, Ui, WidgetInfo, WidgetType, vec2};
use treewright_model::expr::{check_template, plain_text};
use treewright_model::lines::{Holder, Unusable};
use treewright_model::shortened;
use treewright_project::document::{Transaction, WorkingCopy};
use treewright_project::lines::{LanguageFiles, ScriptLine, Standing, set_line, set_translation};

use crate::command::Command;
use crate::ui::theme::{self, ROW_HEIGHT, icon, space, text};
use crate::ui::values::{TextField, column, error_label, sentence};
use crate::ui::widgets::{icon_button, paint_line};
use crate::workbench::Workbench;

const STATUS_WIDTH: f32 = 84.0;

/// Widths.
pub struct Columns {
    place: f32,
    speaker: f32,
    /// Of the line, and of its translation.
    text: f32,
}

impl Columns {
    pub fn new(width: f32, has_translations: bool) -> Self {
        let (place, speaker) =
            ((width * if has_translations { 0.2 } else { 0.3 }).min(380.0), (width * 0.08).min(110.0));
        let rest = width - place - speaker - 2.0 * space::S;
        Self { place, speaker, text: if has_translations { (rest - STATUS_WIDTH) * 0.5 - space::S } else { rest } }
    }
}

pub struct Row<'a> {
    pub workbench: &'a Workbench,
    pub each: &'a ScriptLine,
    pub files: Option<&'a LanguageFiles>,
    pub id: Id,
}

impl Row<'_> {
    /// Says whether one of its fields has the keyboard.
    pub fn show(&self, ui: &mut Ui, columns: &Columns, commands: &mut Vec<Command>) -> bool {
        let (line_id, translation_id) = (self.id.with("line"), self.id.with("translation"));
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing = vec2(space::S, space::XS);
            self.place(ui, columns.place, commands);
            cell(ui, columns.speaker, &self.each.speaker, theme::colors(ui).key, Sense::hover());
            column(ui, columns.text, |ui| self.line(ui, line_id, commands));
            if let Some(files) = self.files {
                let standing = files.standing(&self.each.line);
                column(ui, columns.text, |ui| self.translation(ui, translation_id, files, &standing, commands));
                self.status(ui, files, &standing, commands);
            }
        });
        ui.memory(|memory| memory.has_focus(line_id) || memory.has_focus(translation_id))
    }

    fn place(&self, ui: &mut Ui, width: f32, commands: &mut Vec<Command>) {
        let ScriptLine { line, branch, role, notes, is_disabled, .. } = self.each;
        let (tree, state) = (self.each.tree(), if *is_disabled { "(disabled) " } else { "" });
        let whole = if branch.is_empty() { format!("{state}{tree}") } else { format!("{state}{tree} › {branch}") };
        // The end of a branch says more than its start.
        let fits = |words: &String| {
            ui.painter().layout_no_wrap(words.clone(), theme::regular(text::BODY), Color32::WHITE).size().x <= width
        };
        let shorter = branch.match_indices(" › ").map(|(at, _)| format!("{state}{tree} › …{}", &branch[at..]));
        let wordings: Vec<String> = [whole.clone()].into_iter().chain(shorter).collect();
        let shown = wordings.iter().find(|words| fits(words)).or(wordings.last()).unwrap_or(&whole);

        let is_selected = self
            .workbench
            .primary()
            .and_then(|address| self.workbench.locate(address))
            .is_some_and(|at| at.file == line.file && line.holder.node() == Some(&at.node.id));
        let color = if is_selected { theme::colors(ui).accent } else { theme::colors(ui).weak };
        let response = cell(ui, width, shown, color, Sense::CLICK).on_hover_cursor(egui::CursorIcon::PointingHand);
        let details =
            [whole, role.clone()].into_iter().chain(notes.iter().cloned()).chain([format!("Id: {}", line.id)]);
        if response.on_hover_text(details.collect::<Vec<_>>().join("\n")).clicked() && !line.file.is_empty() {
            commands.push(Command::Reveal { file: line.file.to_string(), address: line.holder.node().cloned() });
        }
    }

    fn line(&self, ui: &mut Ui, id: Id, commands: &mut Vec<Command>) {
        let (line, document) = (&self.each.line, self.workbench.document());
        let Some(tree) = document.tree(&line.file) else {
            ui.add(egui::Label::new(&line.text).wrap()).on_hover_text("A default of the catalog, and edited there.");
            return;
        };
        let label = format!("Line {}", shortened(&line.text, 40));
        let shown = TextField::new(id, &label, line.text.as_str()).growing().show(ui);
        let fault = match line.holder {
            Holder::Param { .. } => check_template(&shown.text, &tree.blackboard).err().map(|error| error.message),
            _ => plain_text(&shown.text).is_none().then(|| "a default cannot have slots".to_owned()),
        };
        if let Some(fault) = fault {
            error_label(ui, &sentence(&fault));
        }
        if let Some(text) = shown.typed {
            commands.push(self.edit("Edit a line", id, |copy| set_line(copy, line, text)));
        }
    }

    fn translation(
        &self,
        ui: &mut Ui,
        id: Id,
        files: &LanguageFiles,
        standing: &Standing,
        commands: &mut Vec<Command>,
    ) {
        let line = &self.each.line;
        let label = format!("Translation of {}", shortened(&line.text, 40));
        let hint = if let Standing::Inherited(text) = standing { text.as_str() } else { "" };
        if let Some(text) = TextField::new(id, &label, files.text(line)).hint(hint).growing().show(ui).typed {
            commands
                .push(self.edit("Translate a line", id, |copy| set_translation(copy, files.clone(), [(line, text)])));
        }
        let Some(known) = files.get(&line.id) else { return };
        match standing {
            Standing::Unusable(Unusable::WrongSlots(cause)) => error_label(ui, &format!("It {cause}.")),
            Standing::Unusable(Unusable::Stale) => _ = ui.label(theme::detail(format!("Was for: {}", known.source))),
            _ => {}
        }
        if !known.note.is_empty() {
            ui.label(theme::detail(format!("{} {}", icon::CHAT_TEXT, known.note)));
        }
    }

    fn status(&self, ui: &mut Ui, files: &LanguageFiles, standing: &Standing, commands: &mut Vec<Command>) {
        let (line, colors) = (&self.each.line, theme::colors(ui));
        let color = match standing {
            Standing::Unusable(Unusable::WrongSlots(_)) => colors.error,
            Standing::Unusable(Unusable::Stale | Unusable::Draft) => colors.warning,
            _ => colors.weak,
        };
        let can_approve = matches!(standing, Standing::Unusable(Unusable::Stale | Unusable::Draft));
        let width = if can_approve { STATUS_WIDTH - ROW_HEIGHT - space::XS } else { STATUS_WIDTH };
        let word = cell(ui, width, &sentence(standing.word()), color, Sense::hover());
        if matches!(standing, Standing::Unusable(_)) {
            word.on_hover_text("Players do not get this line in this language.");
        }
        let label = format!("Approve the translation of {}", shortened(&line.text, 40));
        if can_approve && icon_button(ui, icon::CHECK, &label).clicked() {
            let approve = |copy: &mut WorkingCopy| set_translation(copy, files.clone(), [(line, files.text(line))]);
            commands.push(self.edit("Approve a translation", self.id, approve));
        }
    }

    fn edit(&self, label: &str, field: Id, change: impl FnOnce(&mut WorkingCopy)) -> Command {
        let mut copy = WorkingCopy::new(self.workbench.document());
        change(&mut copy);
        Transaction::new(label).with_changes(copy).merging(field.value().to_string()).into()
    }
}

fn cell(ui: &mut Ui, width: f32, words: &str, color: Color32, sense: Sense) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT - space::XS), sense);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, words));
    paint_line(ui.painter(), rect, words, theme::regular(text::BODY), color);
    response
}
