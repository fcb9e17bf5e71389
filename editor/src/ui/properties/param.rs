//! One parameter's row: its label, its editor, the switch of its source, and the button that resets it.

use egui::{Id, Ui};
use treewright_model::expr::quoted;
use treewright_model::format::type_title;
use treewright_model::{Code, Json, ParamSpec, Role, Type, bound_key, formula_text, template_id};
use treewright_project::document::Transaction;
use treewright_project::refactor::NodeParam;
use treewright_project::search::Symbol;

use super::names::{TAG, event_picker, tag_picker, with_event};
use super::selected::{MIXED, Selected};
use super::slot::Slot;
use crate::command::{Command, PanelRequest};
use crate::ui::result_list::{fix_buttons, problem_notice};
use crate::ui::theme::{ROW_HEIGHT, colors, icon, space};
use crate::ui::values::{
    ValueEditor, column, constant, error_label, expression_editor, expression_error, first_field, focus_when_shown,
    form_label, is_block, label_width, plain,
};
use crate::ui::widgets::{icon_button, section_heading_with};

pub struct Param<'a> {
    pub selected: &'a Selected<'a>,
    pub slot: &'a Slot,
    pub title: String,
    pub id: Id,
    pub value: Option<&'a Json>,
    /// The selected nodes have different values.
    pub is_mixed: bool,
}

impl<'a> Param<'a> {
    pub fn new(selected: &'a Selected<'a>, slot: &'a Slot) -> Self {
        let common: Option<Option<&Json>> = selected.common(|node| slot.get(node));
        let NodeParam { name, is_argument, spec } = &slot.param;
        let id = selected.id.with((slot.is_setting, is_argument, name));
        let is_from_any_state = spec.role == Role::Transitions && !slot.is_setting;
        let title = if is_from_any_state { "Transitions from any state".to_owned() } else { type_title(name) };
        Self { selected, slot, title, id, value: common.flatten(), is_mixed: common.is_none() }
    }

    pub fn spec(&self) -> &'a ParamSpec {
        &self.slot.param.spec
    }

    pub fn show(&self, ui: &mut Ui, takes_keyboard: bool, commands: &mut Vec<Command>) {
        if takes_keyboard {
            focus_when_shown(ui.ctx(), first_field(self.id, self.spec()));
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
        let is_expression = self.spec().role == Role::Expression && self.expression().is_some();
        let is_line = self.value.and_then(template_id).is_some();
        is_expression || is_line || is_block(self.spec()) && !self.wants_key()
    }

    fn line(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        ui.spacing_mut().item_spacing.x = space::XS;
        let ink = if self.is_missing() { colors(ui).error } else { colors(ui).weak };
        let reset_width: f32 = if self.can_reset() { ROW_HEIGHT } else { 0.0 };
        form_label(ui, &self.title, &self.spec().help, label_width(ui) + space::XS - reset_width, ink);
        self.reset_button(ui, commands);
        column(ui, ui.available_width() - ROW_HEIGHT, |ui| self.editor(ui, commands));
        commands.extend(self.source_switch(ui).map(Command::from));
        if let Some(event) = self.value.and_then(Json::as_str).filter(|_| self.spec().role == Role::Event)
            && icon_button(ui, icon::MAGNIFYING_GLASS, "Find uses of this event").clicked()
        {
            commands.push(PanelRequest::Uses(Symbol::Event(event.into())).into());
        }
    }

    fn block(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        section_heading_with(ui, &self.title, |ui| {
            ui.spacing_mut().item_spacing.x = space::XS;
            commands.extend(self.source_switch(ui).map(Command::from));
            self.reset_button(ui, commands);
        });
        self.editor(ui, commands);
    }

    fn editor(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let (document, keys) = (self.selected.workbench.document(), &self.selected.tree.blackboard);
        let (current, blank) = (|| self.value.map(plain), |words| if self.is_mixed { MIXED } else { words });
        let edit = if let Some(text) = self.expression() {
            // An emptied field stays a formula where it could be something else.
            let is_optional = self.spec().role == Role::Expression && !self.is_compound() && !self.is_choice();
            let typed = expression_editor(ui, self.id, &self.title, &text, keys, &self.expected());
            typed.map(|typed| self.set(if typed.is_empty() && is_optional { Json::Null } else { self.formula(&typed) }))
        } else if self.wants_key() {
            self.key_picker(ui)
        } else if self.spec().role == Role::Transitions {
            self.transitions(ui, commands)
        } else if self.spec().role == Role::Event {
            let event = event_picker(ui, self.id, &self.title, document.catalog(), current(), blank("Choose an event"));
            event.map(|event| with_event(document, &event, self.set(event.as_str().into())))
        } else if self.spec().role == Role::Literal && self.slot.param.name == TAG {
            let tag = tag_picker(ui, self.id, &self.title, document.sources(), current(), blank("Choose a tag"));
            tag.map(|tag| self.set(tag.into()))
        } else {
            let chosen = self.chosen();
            self.value_editor(chosen.as_ref().or(self.value)).show(ui).map(|value| match value {
                Json::String(text) if self.spec().role == Role::Expression => self.set(quoted(&text).into()),
                value => self.set(value),
            })
        };
        commands.extend(edit.map(Command::from));
    }

    fn value_editor<'e>(&'e self, value: Option<&'e Json>) -> ValueEditor<'e> {
        let spec = self.spec();
        let mut editor = ValueEditor::new(self.selected.workbench, self.id, &self.title, spec, value);
        if spec.role != Role::Literal && self.selected.is_in_one_file() {
            editor = editor.filling_in(&self.selected.tree.blackboard);
        }
        if self.is_mixed {
            editor.blank(MIXED)
        } else if spec.is_required() {
            editor.blank("Required")
        } else if self.slot.is_setting && spec.default.is_none() {
            editor.blank("Any other value")
        } else {
            editor
        }
    }

    /// The text to edit, if this is a formula, or an expression whose value has no better editor.
    pub fn expression(&self) -> Option<String> {
        let role = self.spec().role;
        match self.value {
            Some(value) if let Some(text) = formula_text(value) => {
                (matches!(role, Role::Value | Role::Expression) && !self.spec().output).then(|| text.to_owned())
            }
            _ if role != Role::Expression || self.chosen().is_some() => None,
            Some(Json::String(text)) => Some(text.clone()),
            Some(value @ Json::Object(_)) => bound_key(value).map(str::to_owned),
            _ if self.is_compound() || self.is_choice() => None,
            Some(Json::Array(_)) => None,
            literal => Some(literal.map(plain).unwrap_or_default()),
        }
    }

    pub fn is_compound(&self) -> bool {
        matches!(self.spec().value_type, Type::Vec2 | Type::Vec3 | Type::List(_) | Type::Record(_))
    }

    /// Whether it is an expression whose result can be picked from a list: the value of a `Set` for a choice or a tree.
    pub fn is_choice(&self) -> bool {
        self.spec().role == Role::Expression && matches!(self.spec().value_type, Type::Enum(_) | Type::Tree(_))
    }

    /// The entry of that list, if the expression is just one in quotes.
    pub fn chosen(&self) -> Option<Json> {
        let entry = constant(self.value.filter(|_| self.is_choice())?.as_str()?)?;
        self.spec().value_type.read(&entry).is_ok().then_some(entry)
    }

    /// Whether it names the key that chooses an embedding's tree, and that key lists none.
    fn lacks_candidates(&self) -> bool {
        let key = self.key().and_then(|key| self.selected.tree.blackboard.get(key));
        self.is_the_tree() && key.is_some_and(|key| key.value_type == Type::any_tree())
    }

    /// The checker judges the other types, since it also knows which constants fit them.
    fn expected(&self) -> Type {
        Some(self.spec().value_type.clone()).filter(|own| matches!(own, Type::Bool | Type::Float)).unwrap_or_default()
    }

    pub fn key(&self) -> Option<&'a str> {
        self.slot.param.key_in(self.value?).filter(|_| matches!(self.spec().role, Role::Value | Role::Expression))
    }

    pub fn set(&self, value: Json) -> Transaction {
        let slot = self.slot.clone();
        self.selected.edit(&format!("Set {}", self.title.to_lowercase()), move |node| slot.set(node, &value))
    }

    fn is_missing(&self) -> bool {
        self.selected.problems.iter().any(|problem| problem.code == Code::MissingParam && self.slot.shows(problem))
    }

    /// An entity's number means nothing until the game runs, so a key is offered first.
    pub fn wants_key(&self) -> bool {
        let spec = self.spec();
        spec.output
            || self.key().is_some()
            || spec.role != Role::Literal
                && spec.value_type == Type::Entity
                && self.value.or(spec.default.as_ref()).is_none()
    }

    fn can_reset(&self) -> bool {
        self.spec().role != Role::Transitions
            && (self.value.is_some() || self.is_mixed)
            && (!self.spec().is_required() || self.is_undeclared())
    }

    fn is_undeclared(&self) -> bool {
        self.slot.param == NodeParam::undeclared(&self.slot.param.name, self.slot.param.is_argument)
            && !self.selected.slots().contains(self.slot)
    }

    fn reset_button(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        if self.can_reset() {
            let (glyph, verb): (&str, &str) =
                if self.is_undeclared() { (icon::TRASH, "Remove") } else { (icon::ARROW_COUNTER_CLOCKWISE, "Reset") };
            let (label, slot) = (format!("{verb} {}", self.title), self.slot.clone());
            if icon_button(ui, glyph, &label).clicked() {
                commands.push(self.selected.edit(&label, move |node| slot.set(node, &Json::Null)).into());
            }
        }
    }

    fn problems(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let keys = &self.selected.tree.blackboard;
        let is_explained =
            self.expression().is_some_and(|text| expression_error(&text, keys, &self.expected()).is_some());
        let on_rows = if self.spec().role == Role::Transitions { self.transition_problems() } else { Vec::new() };
        for problem in self.selected.problems.iter().filter(|problem| self.slot.shows(problem)) {
            match problem.code {
                _ if on_rows.iter().any(|(_, shown)| shown == problem) => {}
                // A row's label turns red for a missing value, and an undeclared value has its own button.
                Code::MissingParam if !self.is_block() => {}
                Code::MissingParam => error_label(ui, "This is required."),
                Code::UnknownParam => {}
                _ if problem.is_error() && self.lacks_candidates() => {
                    error_label(ui, "Add the trees that this key chooses between.");
                }
                Code::UndeclaredKey if is_explained => fix_buttons(ui, self.selected.workbench, problem, commands),
                _ if is_explained => {}
                _ => problem_notice(ui, self.selected.workbench, problem, commands),
            }
        }
    }
}
