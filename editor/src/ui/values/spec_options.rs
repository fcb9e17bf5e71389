//! What a parameter, an item or a field declares beside its type.

use egui::{Id, Ui};
use treewright_model::{Json, ParamSpec, Type};

use super::editor::ValueEditor;
use super::form::{column, field_row};
use super::text::TextField;
use crate::ui::theme::{ROW_HEIGHT, icon, space};
use crate::ui::widgets::{icon_button, named};
use crate::workbench::Workbench;

#[derive(Clone, Copy, PartialEq)]
pub enum SpecRole {
    Parameter,
    /// An item of a list, or a field of a record.
    Part,
    /// A named type or a payload, of which only the type counts.
    Type,
}

/// A row with a text field. Returns whether the text was changed.
pub fn text_row(ui: &mut Ui, id: Id, title: &str, hint: &str, text: &mut String) -> bool {
    let field = TextField::new(id, title, text.as_str()).hint(hint);
    field_row(ui, title, "", |ui| field.show(ui).typed).map(|typed| *text = typed).is_some()
}

/// A row for a list of words with commas between.
pub fn words_row(ui: &mut Ui, id: Id, title: &str, label: &str, hint: &str, words: &mut Vec<String>) {
    let field = TextField::new(id, label, words.join(", ")).hint(hint);
    if let Some(typed) = field_row(ui, title, "", |ui| field.show(ui).typed) {
        *words = typed.split(',').map(str::trim).filter(|word| !word.is_empty()).map(str::to_owned).collect();
    }
}

pub(super) fn spec_options(
    ui: &mut Ui,
    id: Id,
    label: &str,
    spec: &ParamSpec,
    role: SpecRole,
    workbench: &Workbench,
) -> Option<ParamSpec> {
    let mut edited = spec.clone();
    if !spec.output {
        field_row(ui, "Default", "", |ui| default_value(ui, id.with("default"), label, &mut edited, workbench));
    }
    if spec.value_type.is_number() {
        field_row(ui, "Range, unit", "", |ui| range(ui, id, label, &mut edited, workbench));
    }
    if spec.value_type == Type::Asset {
        let label = format!("File endings of {label}");
        words_row(ui, id.with("endings"), "File endings", &label, "Any, or such as: png, jpg", &mut edited.extensions);
        edited.extensions.iter_mut().for_each(|ending| *ending = ending.trim_start_matches('.').to_owned());
    }
    let help_label = format!("Help for {label}");
    let help = TextField::new(id.with("help"), &help_label, &spec.help).hint("What it is for");
    edited.help = field_row(ui, "Help", "", |ui| help.show(ui).typed).unwrap_or(edited.help);

    let is_text = spec.value_type == Type::String;
    let holds_text = is_text || matches!(&spec.value_type, Type::List(item) if item.value_type == Type::String);
    ui.horizontal_wrapped(|ui| {
        for (flag, applies, words, help) in [
            (&mut edited.optional, true, "May be left out", "It need not be given, even with no default."),
            (&mut edited.output, role == SpecRole::Parameter, "Written to a key", "The node gives this value."),
            (&mut edited.multiline, is_text, "Multiline", "It gets a larger box, in which Enter starts a new line."),
            (&mut edited.translate, holds_text, "Translate", "Players see it, so it is a line for translators."),
        ] {
            if applies || *flag {
                named(ui.checkbox(flag, words), &format!("{words}: {label}")).on_hover_text(help);
            }
        }
    });
    (edited != *spec).then_some(edited)
}

fn default_value(ui: &mut Ui, id: Id, label: &str, spec: &mut ParamSpec, workbench: &Workbench) {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = space::XS;
        let name = format!("Default of {label}");
        let editor = ValueEditor::new(workbench, id, &name, spec, spec.default.as_ref()).blank("None");
        if let Some(default) = column(ui, ui.available_width() - ROW_HEIGHT, |ui| editor.show(ui)) {
            spec.default = Some(default).filter(|default| spec.read(default).is_ok());
        }
        if spec.default.is_some() && icon_button(ui, icon::X, &format!("Remove the default of {label}")).clicked() {
            spec.default = None;
        }
    });
}

fn range(ui: &mut Ui, id: Id, label: &str, spec: &mut ParamSpec, workbench: &Workbench) {
    let number = ParamSpec::new(spec.value_type.clone());
    ui.horizontal_top(|ui| {
        let width = (ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0;
        for (name, limit) in [("Least", &mut spec.min), ("Most", &mut spec.max)] {
            let (label, value) = (format!("{name} of {label}"), limit.map(Json::from));
            let editor = ValueEditor::new(workbench, id.with(name), &label, &number, value.as_ref()).blank(name);
            *limit = column(ui, width, |ui| editor.show(ui)).map_or(*limit, |typed| typed.as_f64());
        }
        let label = format!("Unit of {label}");
        let unit = TextField::new(id.with("unit"), &label, &spec.unit).hint("Unit");
        if let Some(typed) = column(ui, width, |ui| unit.show(ui).typed) {
            spec.unit = typed;
        }
    });
}
