//! One parameter's row: its label, its editor, and the buttons that bind and reset it.

use egui::{Id, Ui};
use treewright_model::format::type_title;
use treewright_model::{BuiltIn, Code, Diagnostic, Json, Place, Role, Type, bound_key};
use treewright_project::document::Transaction;
use treewright_project::refactor::NodeParam;

use super::selected::{MIXED, Selected};
use crate::command::Command;
use crate::ui::result_list::{fix_buttons, problem_notice};
use crate::ui::theme::{ROW_HEIGHT, colors, icon, space};
use crate::ui::values::{
    ValueEditor, column, error_label, expression_editor, expression_error, first_field, focus_when_shown, form_label,
    is_block, label_width, plain,
};
use crate::ui::widgets::{icon_button, section_heading_with};

pub struct Param<'a> {
    pub selected: &'a Selected<'a>,
    pub slot: &'a NodeParam,
    pub title: String,
    pub id: Id,
    pub value: Option<&'a Json>,
    /// The selected nodes have different values.
    pub is_mixed: bool,
}

/// Whether a problem is shown under this parameter's field.
pub fn concerns(problem: &Diagnostic, slot: &NodeParam) -> bool {
    matches!(&problem.place, Place::Param(_, param) if !slot.is_argument && *param == slot.name)
}

impl<'a> Param<'a> {
    pub fn new(selected: &'a Selected<'a>, slot: &'a NodeParam) -> Self {
        let common: Option<Option<&Json>> = selected.common(|node| slot.get(node));
        let id: Id = selected.id.with((slot.is_argument, &slot.name));
        Self { selected, slot, title: type_title(&slot.name), id, value: common.flatten(), is_mixed: common.is_none() }
    }

    pub fn show(&self, ui: &mut Ui, takes_keyboard: bool, commands: &mut Vec<Command>) {
        if takes_keyboard {
            focus_when_shown(ui.ctx(), first_field(self.id, &self.slot.spec));
        }
        ui.push_id(self.id, |ui| {
            if self.is_block() {
                self.block(ui, commands);
            } else {
                ui.horizontal_top(|ui| self.line(ui, commands));
            }
            self.problems(ui, commands);
        });
    }

    fn is_block(&self) -> bool {
        self.expression().is_some() || is_block(&self.slot.spec) && !self.wants_key()
    }

    fn line(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        ui.spacing_mut().item_spacing.x = space::XS;
        let ink = if self.is_missing() { colors(ui).error } else { colors(ui).weak };
        let reset_width: f32 = if self.can_reset() { ROW_HEIGHT } else { 0.0 };
        form_label(ui, &self.title, &self.slot.spec.help, label_width(ui) + space::XS - reset_width, ink);
        self.reset_button(ui, commands);
        column(ui, ui.available_width() - ROW_HEIGHT, |ui| self.editor(ui, commands));
        self.link_button(ui, commands);
    }

    fn block(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        section_heading_with(ui, &self.title, |ui| {
            ui.spacing_mut().item_spacing.x = space::XS;
            self.link_button(ui, commands);
            self.reset_button(ui, commands);
        });
        self.editor(ui, commands);
    }

    fn editor(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let (spec, keys) = (&self.slot.spec, &self.selected.tree.blackboard);
        let edit: Option<Transaction> = if let Some(text) = self.expression() {
            let typed: Option<String> = expression_editor(ui, self.id, &self.title, &text, keys, &self.expected());
            typed.map(|typed| self.set(if typed.is_empty() { Json::Null } else { typed.into() }))
        } else if self.wants_key() {
            self.key_picker(ui)
        } else if spec.role == Role::Event {
            self.event_picker(ui)
        } else {
            let editor = ValueEditor::new(self.selected.workbench, self.id, &self.title, spec, self.value);
            let editor: ValueEditor = match (self.is_mixed, spec.is_required()) {
                (true, _) => editor.blank(MIXED),
                (_, true) => editor.blank("Required"),
                _ => editor,
            };
            editor.show(ui).map(|value| self.set(value))
        };
        commands.extend(edit.map(Command::from));
    }

    /// The text to edit, unless this is no expression or needs a value that an expression cannot spell.
    fn expression(&self) -> Option<String> {
        let has_no_spelling =
            matches!(self.slot.spec.value_type, Type::Vec2 | Type::Vec3 | Type::List(_) | Type::Record(_));
        match self.value {
            _ if self.slot.spec.role != Role::Expression => None,
            Some(Json::String(text)) => Some(text.clone()),
            _ if has_no_spelling => None,
            Some(Json::Array(_)) => None,
            Some(value @ Json::Object(_)) => bound_key(value).map(str::to_owned),
            literal => Some(literal.map(plain).unwrap_or_default()),
        }
    }

    /// The checker judges the other types, since it also knows which constants fit them.
    fn expected(&self) -> Type {
        if self.slot.spec.value_type == Type::Bool { Type::Bool } else { Type::Any }
    }

    pub fn key(&self) -> Option<&'a str> {
        self.slot.key_in(self.value?)
    }

    pub fn can_bind(&self) -> bool {
        let is_the_tree = self.selected.workbench.document().catalog().built_in(self.selected.primary().node)
            == Some(BuiltIn::EmbeddedTree)
            && !self.slot.is_argument;
        let is_literal = self.slot.spec.role != Role::Event && self.expression().is_none() && !self.slot.spec.output;
        is_literal && !is_the_tree && self.selected.is_in_one_file()
    }

    pub fn set(&self, value: Json) -> Transaction {
        let slot: NodeParam = self.slot.clone();
        self.selected.edit(&format!("Set {}", self.title.to_lowercase()), move |node| slot.set(node, &value))
    }

    fn is_missing(&self) -> bool {
        self.selected.problems.iter().any(|problem| problem.code == Code::MissingParam && concerns(problem, self.slot))
    }

    /// An entity's number means nothing until the game runs, so a key is offered first.
    fn wants_key(&self) -> bool {
        let spec = &self.slot.spec;
        spec.output
            || self.key().is_some()
            || spec.value_type == Type::Entity && self.value.or(spec.default.as_ref()).is_none()
    }

    fn can_reset(&self) -> bool {
        (self.value.is_some() || self.is_mixed) && (!self.slot.spec.is_required() || self.is_undeclared())
    }

    fn is_undeclared(&self) -> bool {
        *self.slot == NodeParam::undeclared(&self.slot.name, self.slot.is_argument)
            && !self.selected.slots().contains(self.slot)
    }

    fn reset_button(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        if self.can_reset() {
            let (glyph, verb): (&str, &str) =
                if self.is_undeclared() { (icon::TRASH, "Remove") } else { (icon::ARROW_COUNTER_CLOCKWISE, "Reset") };
            let (label, slot): (String, NodeParam) = (format!("{verb} {}", self.title), self.slot.clone());
            if icon_button(ui, glyph, &label).clicked() {
                commands.push(self.selected.edit(&label, move |node| slot.set(node, &Json::Null)).into());
            }
        }
    }

    fn problems(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let keys = &self.selected.tree.blackboard;
        let is_explained =
            self.expression().is_some_and(|text| expression_error(&text, keys, &self.expected()).is_some());
        for problem in self.selected.problems.iter().filter(|problem| concerns(problem, self.slot)) {
            match problem.code {
                // A row's label turns red for a missing value, and an undeclared value has its own button.
                Code::MissingParam if !self.is_block() => {}
                Code::MissingParam => error_label(ui, "This is required."),
                Code::UnknownParam => {}
                Code::UndeclaredKey if is_explained => fix_buttons(ui, self.selected.workbench, problem, commands),
                _ if is_explained => {}
                _ => problem_notice(ui, self.selected.workbench, problem, commands),
            }
        }
    }
}
