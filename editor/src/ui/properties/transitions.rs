//! Transitions as rows that read as sentences. A click opens a row's controls.

use egui::text::LayoutJob;
use egui::{Button, Id, RichText, TextFormat, Ui};
use treewright_model::format::state_label;
use treewright_model::{Catalog, Code, Diagnostic, Json, Name, Node, Transition, Type, bound_key, formula_text};
use treewright_project::document::Transaction;

use super::names::{event_picker, with_event};
use super::param::Param;
use crate::command::Command;
use crate::ui::result_list::{fix_buttons, problem_notice};
use crate::ui::theme::{self, Colors, space};
use crate::ui::values::{
    ItemChange, add_button, choice_button, choose, column, drop_down, error_label, expression_editor, expression_error,
    focus_when_shown, form_label, is_wanted, list_items, plain, row_ids,
};
use crate::workbench::Request;

/// What a transition waits for, beside its condition.
#[derive(Clone, Copy, PartialEq)]
enum Trigger {
    Condition,
    Result(bool),
    Event,
}

const TRIGGERS: [(Trigger, &str); 4] = [
    (Trigger::Condition, "A condition holds"),
    (Trigger::Event, "An event arrives"),
    (Trigger::Result(true), "The state succeeds"),
    (Trigger::Result(false), "The state fails"),
];

/// The row whose controls show.
#[derive(Clone, Copy, Default)]
struct OpenRow {
    row: Option<Id>,
    /// It is to wait for an event that has yet to be chosen.
    wants_event: bool,
}

struct Transitions<'a> {
    field: &'a Param<'a>,
    machine: &'a Node,
    open: OpenRow,
    /// For each transition, and for one more.
    ids: Vec<Id>,
    /// The event that was chosen in this frame.
    event: Option<String>,
}

impl Param<'_> {
    pub fn transitions(&self, ui: &mut Ui, commands: &mut Vec<Command>) -> Option<Transaction> {
        let located = self.selected.primary();
        let machine = if self.slot.is_setting { self.selected.parent(located)? } else { located.node };
        let written: &[Json] = self.value.and_then(Json::as_array).map_or(&[], Vec::as_slice);
        let open = ui.data(|data| data.get_temp(self.id)).unwrap_or_default();
        let mut list = Transitions { field: self, machine, open, ids: row_ids(ui, self.id, written), event: None };
        if let Some((at, part)) = list.first_fault(written)
            && is_wanted(ui, self.id)
        {
            list.open_at(ui, at, part);
        }
        for request in self.selected.workbench.requests() {
            match request {
                Request::OpenTransition { id, .. }
                    if id.from_any == self.slot.is_setting || id.position >= written.len() => {}
                Request::OpenTransition { id, is_new: true } => list.open_at(ui, id.position, "if"),
                Request::OpenTransition { id, .. } => {
                    list.open = OpenRow { row: list.ids.get(id.position).copied(), wants_event: false }
                }
                _ => {}
            }
        }
        let noun = if self.slot.is_setting { "Transition" } else { "Any-state transition" };
        let problems = self.transition_problems();
        let change = list_items(ui, noun, written.len(), true, |ui, at, label| {
            let changed = list.row(ui, at, label, &written[at]);
            let is_open = list.open.row == Some(list.ids[at]);
            for (_, problem) in problems.iter().filter(|(row, _)| *row == at) {
                // An open row's condition shows its own error.
                if is_open && matches!(problem.code, Code::UndeclaredKey) {
                    fix_buttons(ui, self.selected.workbench, problem, commands);
                } else if !is_open || !self.has_bad_condition(&written[at]) || problem.code != Code::BadExpression {
                    problem_notice(ui, self.selected.workbench, problem, commands);
                }
            }
            changed
        });
        let is_typed = matches!(change, Some((_, ItemChange::Set(_))));
        let changed = if machine.children.is_empty() && written.is_empty() {
            ui.label(theme::detail("Add a child to the machine first: each child is a state."));
            None
        } else if ui.add_enabled_ui(!machine.children.is_empty(), |ui| add_button(ui, self.id, &self.title)).inner {
            // It leads to the state after this one, or from the machine to the last.
            let next = machine.children.iter().position(|state| state.id == located.node.id).map(|at| at + 1);
            let to = &machine.children[next.unwrap_or(machine.children.len() - 1) % machine.children.len()];
            list.open_at(ui, written.len(), "if");
            Some([written, &[Transition { to: to.id.clone(), ..Transition::default() }.to_json()]].concat())
        } else {
            if change.is_some() && !is_typed {
                list.open = OpenRow::default();
            }
            change.map(|(at, change)| change.applied(written, at))
        };
        ui.data_mut(|data| data.insert_temp(self.id, list.open));
        let edit = self.set(changed.map(|all| if all.is_empty() { Json::Null } else { all.into() })?);
        Some(match &list.event {
            Some(event) => with_event(self.selected.workbench.document(), event, edit),
            None => edit,
        })
    }

    /// The field's problems that are about one transition, each with its position. The checker's message starts with that.
    pub fn transition_problems(&self) -> Vec<(usize, &Diagnostic)> {
        let position = |problem: &Diagnostic| {
            let number = problem.message.strip_prefix("transition ")?.split([' ', ',', ':']).next()?;
            number.parse::<usize>().ok()?.checked_sub(1)
        };
        let own = self.selected.problems.iter().filter(|problem| self.slot.shows(problem));
        own.filter_map(|problem| Some((position(problem)?, *problem))).collect()
    }

    fn has_bad_condition(&self, written: &Json) -> bool {
        let keys = &self.selected.tree.blackboard;
        Transition::read(written)
            .is_ok_and(|read| expression_error(&condition_text(&read), keys, &Type::Bool).is_some())
    }
}

impl Transitions<'_> {
    fn catalog(&self) -> &Catalog {
        self.field.selected.workbench.document().catalog()
    }

    /// Opens a row, with the keyboard in one of its controls.
    fn open_at(&mut self, ui: &Ui, at: usize, part: &str) {
        self.open = OpenRow { row: Some(self.ids[at]), wants_event: false };
        focus_when_shown(ui.ctx(), self.ids[at].with(part));
    }

    /// The first row that needs mending, and the control for that.
    fn first_fault(&self, written: &[Json]) -> Option<(usize, &'static str)> {
        written.iter().enumerate().find_map(|(at, each)| {
            let (transition, keys) = (Transition::read(each).ok()?, &self.field.selected.tree.blackboard);
            if self.machine.children.iter().all(|state| state.id != transition.to) {
                return Some((at, "state"));
            }
            expression_error(&condition_text(&transition), keys, &Type::Bool).map(|_| (at, "if"))
        })
    }

    fn row(&mut self, ui: &mut Ui, at: usize, label: &str, written: &Json) -> Option<Json> {
        let Ok(transition) = Transition::read(written) else {
            error_label(ui, "This transition cannot be read. Remove it, and add it again.");
            return None;
        };
        let is_open = self.open.row == Some(self.ids[at]);
        let button = Button::new(self.sentence(&transition, theme::colors(ui))).frame_when_inactive(false).wrap();
        if ui.add(button).on_hover_text(if is_open { "Click to close" } else { "Click to change" }).clicked() {
            self.open = OpenRow { row: (!is_open).then_some(self.ids[at]), wants_event: false };
        }
        let changed = is_open.then(|| self.controls(ui, at, label, transition.clone()))?;
        (changed != transition).then(|| changed.to_json())
    }

    /// "When hp < 20, go to Flee".
    fn sentence(&self, transition: &Transition, colors: &Colors) -> LayoutJob {
        let mut job = LayoutJob::default();
        let mut add = |words: &str, color| {
            job.append(words, 0.0, TextFormat::simple(theme::regular(theme::text::BODY), color));
        };
        let subject = if self.field.slot.is_setting { "it" } else { "a state" };
        let condition = condition_text(transition);
        let joint = match (&transition.event, transition.on) {
            (Some(event), _) => {
                add("On ", colors.weak);
                add(event, colors.text);
                ", if "
            }
            (None, Some(succeeded)) => {
                add(&format!("When {subject} "), colors.weak);
                add(if succeeded { "succeeds" } else { "fails" }, colors.text);
                " and "
            }
            (None, None) if condition.is_empty() => {
                add("At once", colors.weak);
                ""
            }
            (None, None) => "When ",
        };
        if !condition.is_empty() {
            add(joint, colors.weak);
            add(&condition, colors.key);
        }
        add(", go to ", colors.weak);
        match self.state_label(&transition.to) {
            Some(state) => add(&state, colors.text),
            None => add("a missing state", colors.error),
        }
        job
    }

    /// States that read the same are told apart by their positions.
    fn state_label(&self, id: &Name) -> Option<String> {
        let states = &self.machine.children;
        let at = states.iter().position(|state| state.id == *id)?;
        let label = state_label(&states[at], self.catalog());
        let is_alike = |other: &Node| {
            (other.name.is_empty() || other.name == label) && state_label(other, self.catalog()) == label
        };
        let is_ambiguous = states.iter().any(|other| other.id != *id && is_alike(other));
        Some(if is_ambiguous { format!("{label} ({})", at + 1) } else { label })
    }

    /// Gives the transition as the controls leave it.
    fn controls(&mut self, ui: &mut Ui, at: usize, label: &str, mut transition: Transition) -> Transition {
        let (field, row) = (self.field, self.ids[at]);
        let control = |part: &str| -> (Id, String) { (row.with(part), format!("{label} {part}")) };
        let trigger = match transition.on {
            _ if transition.event.is_some() || self.open.wants_event => Trigger::Event,
            Some(succeeded) => Trigger::Result(succeeded),
            None => Trigger::Condition,
        };
        let (id, name) = control("when");
        if let Some(picked) = part_row(ui, "When", |ui| drop_down(ui, id, &name, &trigger, &TRIGGERS)) {
            self.open.wants_event = picked == Trigger::Event;
            transition.on = if let Trigger::Result(succeeded) = picked { Some(succeeded) } else { None };
            transition.event = None;
        }
        if trigger == Trigger::Event {
            let ((id, name), current) = (control("event"), transition.event.as_deref().map(str::to_owned));
            let picker = |ui: &mut Ui| event_picker(ui, id, &name, self.catalog(), current, "Choose an event");
            if let Some(event) = part_row(ui, "Event", picker) {
                (transition.on, transition.event) = (None, Some(event.as_str().into()));
                self.event = Some(event);
            }
        }
        let ((id, name), keys) = (control("if"), &field.selected.tree.blackboard);
        let editor = |ui: &mut Ui| expression_editor(ui, id, &name, &condition_text(&transition), keys, &Type::Bool);
        if let Some(typed) = part_row(ui, "If", editor) {
            transition.condition = (!typed.is_empty()).then(|| typed.into());
        }
        let (id, name) = control("state");
        let shown = self.state_label(&transition.to).map_or(RichText::new("Choose a state").weak(), RichText::new);
        let button = part_row(ui, "Go to", |ui| choice_button(ui, id, &name, shown));
        let labelled = |id: &Name| Some((id.clone(), self.state_label(id)?));
        let states = || self.machine.children.iter().filter_map(|state| labelled(&state.id)).collect();
        if let Some(to) = choose(&button, Some(&transition.to), states) {
            transition.to = to;
        }
        transition
    }
}

/// A row of a form with a narrow label, which leaves a condition room.
fn part_row<R>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    const LABEL_WIDTH: f32 = 40.0;
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = space::S;
        form_label(ui, label, "", LABEL_WIDTH, theme::colors(ui).weak);
        column(ui, ui.available_width(), control)
    };
    ui.horizontal_top(row).inner
}

fn condition_text(transition: &Transition) -> String {
    let text = |given: &Json| bound_key(given).or(formula_text(given)).map_or_else(|| plain(given), str::to_owned);
    transition.condition.as_ref().map(text).unwrap_or_default()
}
