//! One key's row, and the details that unfold under it.

use std::sync::Arc;

use egui::{Id, Ui};
use treewright_model::format::canonical_json;
use treewright_model::{Diagnostic, Json, KeyDecl, Name, NamedType, ParamSpec, Place, Scope, Tree, Type};
use treewright_project::document::Transaction;
use treewright_project::keys::{check_key_name, trees_sharing};
use treewright_project::search::Symbol;
use treewright_project::text;
use treewright_project::vocabulary::Owner;

use crate::command::{Command, PanelRequest, RefactorCommand};
use crate::ui::result_list::problem_notice;
use crate::ui::theme::{self, ROW_HEIGHT, icon, space};
use crate::ui::values::{
    TextField, TypeEdit, ValueEditor, column, drop_down, field_row, has_details, is_block, name_field, named_type_menu,
    type_details,
};
use crate::ui::widgets::{IconButton, icon_button, named};
use crate::workbench::Workbench;

const SCOPES: [(Scope, &str); 4] =
    [(Scope::Local, "Local"), (Scope::Parameter, "Parameter"), (Scope::Shared, "Shared"), (Scope::Group, "Group")];
const SCOPE_HELP: &str = "Local: this tree's own.\nParameter: given by the tree that embeds this one, or by the game.\n\
    Shared: one value for all of an agent's trees.\nGroup: one value for a squad, or a mission and its ships.";

/// The widths of the table's columns. In a narrow panel the last ones move to each key's details.
pub struct Columns {
    name: f32,
    value: f32,
    value_type: Option<f32>,
    /// The scope and "Game sets" show together or not at all.
    scope: Option<f32>,
    is_running: bool,
}

impl Columns {
    const EXTERNAL: f32 = 62.0;
    const TYPE: f32 = 126.0;
    const SCOPE: f32 = 100.0;
    /// What a key's name and value need between them to be read.
    const LEAST_FOR_NAME_AND_VALUE: f32 = 300.0;

    pub fn new(width: f32, is_running: bool) -> Self {
        let buttons: f32 = if is_running { 4.0 } else { 3.0 } * ROW_HEIGHT;
        let mut rest: f32 = width - buttons - 3.0 * space::S;
        let mut take = |wanted: f32| {
            let fits = rest - wanted >= Self::LEAST_FOR_NAME_AND_VALUE;
            if fits {
                rest -= wanted;
            }
            fits
        };
        let value_type = take(Self::TYPE + space::S).then_some(Self::TYPE);
        let scope = take(Self::SCOPE + Self::EXTERNAL + 2.0 * space::S).then_some(Self::SCOPE);
        Self { name: (rest * 0.45).min(240.0), value: (rest * 0.55).min(320.0), value_type, scope, is_running }
    }

    /// During a run the value column shows the present value, and the default moves to the details.
    pub fn titled(&self) -> impl Iterator<Item = (&'static str, f32)> {
        let value: &str = if self.is_running { "Value now" } else { "Default" };
        let all = [
            ("Key", Some(self.name)),
            (value, Some(self.value)),
            ("Type", self.value_type),
            ("Scope", self.scope),
            ("Game sets", self.scope.map(|_| Self::EXTERNAL)),
        ];
        all.into_iter().filter_map(|(title, width)| Some((title, width?)))
    }
}

pub struct KeyRow<'a> {
    pub workbench: &'a Workbench,
    pub file: &'a str,
    pub tree: &'a Tree,
    pub name: &'a Name,
    pub key: &'a KeyDecl,
    pub id: Id,
}

impl KeyRow<'_> {
    /// Whether its details are to be folded or unfolded.
    pub fn show(&self, ui: &mut Ui, columns: &Columns, is_unfolded: bool, commands: &mut Vec<Command>) -> bool {
        let cells = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = space::S;
            let mut toggled: bool = self.fold_button(ui, is_unfolded);
            column(ui, columns.name, |ui| self.name(ui, commands));
            toggled |= column(ui, columns.value, |ui| self.value(ui, commands));
            if let Some(width) = columns.value_type {
                toggled |= column(ui, width, |ui| self.value_type(ui, commands)) && !is_unfolded;
            }
            if let Some(width) = columns.scope {
                column(ui, width, |ui| self.scope(ui, commands));
                column(ui, Columns::EXTERNAL, |ui| self.external(ui, commands));
            }
            self.buttons(ui, commands);
            toggled
        };
        let toggled: bool = ui.horizontal_top(cells).inner;
        if is_unfolded {
            ui.horizontal_top(|ui| {
                ui.add_space(ROW_HEIGHT + space::XS);
                let details = |ui: &mut Ui| theme::inset_frame(ui).show(ui, |ui| self.details(ui, columns, commands));
                column(ui, (ui.available_width() - space::M).min(560.0), details);
            });
        }
        toggled
    }

    fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.workbench
            .problems(self.file)
            .iter()
            .filter(|problem| matches!(&problem.place, Place::Key(key) if key == self.name))
    }

    /// It shows the key's worst problem, which the details explain.
    fn fold_button(&self, ui: &mut Ui, is_unfolded: bool) -> bool {
        let label = format!("Details of {}", self.name);
        let button: IconButton =
            match self.problems().next().map(|problem| theme::severity_look(theme::colors(ui), problem.severity)) {
                _ if is_unfolded => IconButton::new(icon::CARET_DOWN, &label),
                Some(look) => IconButton::new(look.icon, &label).color(look.color),
                None => IconButton::new(icon::CARET_RIGHT, &label),
            };
        ui.add(button).clicked()
    }

    fn name(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let label = format!("Name of {}", self.name);
        let field = TextField::new(self.id, &label, self.name.as_str()).color(theme::colors(ui).key);
        if let Some(new) = name_field(ui, field, |name| check_key_name(self.tree, name)) {
            commands.push(
                RefactorCommand::RenameKey { file: self.file.to_owned(), old: self.name.clone(), new: new.into() }
                    .into(),
            );
        }
    }

    pub fn spec(&self) -> ParamSpec {
        ParamSpec::new(self.key.value_type.clone())
    }

    /// A list or record is too large for the row: a click on its summary unfolds it.
    fn value(&self, ui: &mut Ui, commands: &mut Vec<Command>) -> bool {
        match (self.present_value(), is_block(&self.spec())) {
            (Some(present), true) => return summary(ui, present.as_ref()),
            (None, true) => return summary(ui, self.key.default.as_ref()),
            (Some(present), false) => self.present(ui, present, commands),
            (None, false) => self.default(ui, commands),
        }
        false
    }

    fn default(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let (label, spec): (String, ParamSpec) = (format!("Default of {}", self.name), self.spec());
        let editor =
            ValueEditor::new(self.workbench, self.id.with("default"), &label, &spec, self.key.default.as_ref());
        if let Some(value) =
            clearable(ui, editor, self.key.default.is_some(), &format!("Remove the default of {}", self.name))
        {
            let default: Option<Json> = Some(canonical_json(&value)).filter(|value| !value.is_null());
            commands.push(self.edit("Set the default", &[self.file], move |key| key.default = default.clone()));
        }
    }

    /// Whether the type that was just picked has details to fill in.
    fn value_type(&self, ui: &mut Ui, commands: &mut Vec<Command>) -> bool {
        let (label, types) = (format!("Type of {}", self.name), &self.workbench.document().catalog().types);
        let retyped = named_type_menu(ui, self.id.with("type"), &label, self.key.written_type(), types);
        let needs_details = retyped.as_ref().is_some_and(|(picked, named)| named.is_none() && has_details(picked));
        commands.extend(retyped.map(|(picked, named)| self.retype(picked, named)));
        needs_details
    }

    fn scope(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let menu = ui.scope(|ui| {
            drop_down(ui, self.id.with("scope"), &format!("Scope of {}", self.name), &self.key.scope, &SCOPES)
        });
        menu.response.on_hover_text(SCOPE_HELP);
        commands.extend(menu.inner.map(|scope| self.edit("Set the scope", &[self.file], move |key| key.scope = scope)));
    }

    fn external(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let mut external: bool = self.key.external;
        let switch =
            named(ui.add(egui::Checkbox::without_text(&mut external)), &format!("The game sets {}", self.name));
        if switch.on_hover_text("The game writes this key while the tree runs.").changed() {
            commands.push(self.edit("Say who sets the key", &[self.file], move |key| key.external = external));
        }
    }

    fn buttons(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        ui.spacing_mut().item_spacing.x = 0.0;
        self.history_button(ui, commands);
        if icon_button(ui, icon::MAGNIFYING_GLASS, &format!("Find uses of {}", self.name)).clicked() {
            commands
                .push(PanelRequest::Uses(Symbol::Key { file: self.file.to_owned(), key: self.name.clone() }).into());
        }
        if icon_button(ui, icon::TRASH, &format!("Delete {}", self.name)).clicked() {
            commands.push(RefactorCommand::DeleteKey { file: self.file.to_owned(), key: self.name.clone() }.into());
        }
    }

    fn details(&self, ui: &mut Ui, columns: &Columns, commands: &mut Vec<Command>) {
        if columns.value_type.is_none() {
            field_row(ui, "Type", "", |ui| self.value_type(ui, commands));
        }
        if columns.scope.is_none() {
            field_row(ui, "Scope", SCOPE_HELP, |ui| self.scope(ui, commands));
            field_row(ui, "Game sets", "", |ui| self.external(ui, commands));
        }
        match type_details(ui, self.id.with("details"), self.name, self.key.written_type(), self.workbench) {
            Some(TypeEdit { rename: Some(rename), .. }) => {
                let owner = Owner::Key { file: self.file.to_owned(), key: self.name.clone() };
                commands.push(RefactorCommand::RenameValue(owner, rename).into());
            }
            edit => commands.extend(edit.map(|edit| self.retype(edit.value, None))),
        }
        let (present, is_large): (Option<Option<Json>>, bool) = (self.present_value(), is_block(&self.spec()));
        if let Some(present) = present.clone().filter(|_| is_large) {
            field_row(ui, "Value now", "", |ui| self.present(ui, present, commands));
        }
        if is_large || present.is_some() {
            field_row(ui, "Default", "", |ui| self.default(ui, commands));
        }
        let label = format!("Help for {}", self.name);
        let field = TextField::new(self.id.with("help"), &label, &self.key.help).hint("What it is for");
        if let Some(help) = field_row(ui, "Help", "", |ui| field.show(ui).typed) {
            commands.push(self.edit("Describe the key", &[self.file], move |key| key.help = help.clone()));
        }
        self.breakpoint_switch(ui, commands);
        self.problems().for_each(|problem| problem_notice(ui, self.workbench, problem, commands));
    }

    /// A shared key has one type in all its trees. Editing a type's details keeps a default that no longer fits.
    fn retype(&self, value_type: Type, named: Option<NamedType>) -> Command {
        let files: Vec<&str> = trees_sharing(self.workbench.document().sources(), self.file, self.name);
        self.edit("Change the key's type", &files, move |key| {
            let is_same_kind = named.is_none() && key.value_type.word() == value_type.word();
            // A new key starts as 0, which stands for "nothing yet" in whatever type it is then given.
            let is_zero =
                key.default.as_ref().is_some_and(|default| *default == false || default.as_f64() == Some(0.0));
            key.default = match value_type {
                Type::Bool if is_zero => Some(false.into()),
                Type::Int | Type::Float if is_zero => Some(0.into()),
                Type::Entity if is_zero && !is_same_kind => None,
                _ => key.default.take().filter(|default| is_same_kind || value_type.read(default).is_ok()),
            };
            (key.value_type, key.named) = (value_type.clone(), named.clone());
        })
    }

    fn edit(&self, label: &str, files: &[&str], edit: impl Fn(&mut KeyDecl) + Send + Sync + 'static) -> Command {
        let edit = Arc::new(edit);
        let start = Transaction::new(label).merging(format!("{label}:{}", self.id.value()));
        let in_file = |transaction: Transaction, file: &&str| {
            let (edit, name) = (edit.clone(), self.name.clone());
            transaction.edit_tree(*file, move |tree| {
                if let Some(key) = tree.blackboard.get_mut(&name) {
                    edit(key);
                }
            })
        };
        files.iter().fold(start, in_file).into()
    }
}

/// An editor with a button that takes its value away, which gives `null`.
pub fn clearable(ui: &mut Ui, editor: ValueEditor, has_value: bool, clear_label: &str) -> Option<Json> {
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let edited: Option<Json> = column(ui, ui.available_width() - ROW_HEIGHT + space::XS, |ui| editor.show(ui));
        let cleared = has_value && icon_button(ui, icon::X, clear_label).clicked();
        edited.or(cleared.then_some(Json::Null))
    };
    ui.horizontal_top(row).inner
}

/// Returns whether it was clicked.
fn summary(ui: &mut Ui, value: Option<&Json>) -> bool {
    let words: String = match value {
        Some(Json::Array(items)) => text::count(items.len(), "item"),
        Some(Json::Object(fields)) => text::count(fields.len(), "field"),
        _ => "Not set".to_owned(),
    };
    ui.add(egui::Button::new(format!("{words}…")).truncate()).on_hover_text("Show or hide it").clicked()
}
