//! A text field that keeps what is being typed, even while that is not yet a valid value.

use std::cell::Cell;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Color32, EventFilter, Id, Key, KeyboardShortcut, Margin, Modifiers, Response, RichText, TextBuffer, TextEdit,
    TextStyle, Ui,
};
use treewright_project::keys::key_name_from;

use super::error_label;
use super::focus::{claim_focus, select};
use crate::ui::widgets::named;

pub(super) const MARGIN: Margin = Margin::symmetric(8, 4);

#[must_use = "call `show` or `parsed`"]
pub struct TextField<'a> {
    id: Id,
    label: &'a str,
    stored: String,
    hint: String,
    suffix: &'a str,
    rows: usize,
    grows: bool,
    color: Option<Color32>,
    event_filter: Option<EventFilter>,
    margin: Margin,
}

pub struct TextFieldOutput {
    pub response: Response,
    /// What the field holds now.
    pub text: String,
    /// The text, if it changed in this frame.
    pub typed: Option<String>,
}

/// What a focused field holds.
#[derive(Clone, Default)]
struct TypedText {
    text: String,
    /// The stored text when last seen, or `None` just after typing, when it is expected to change.
    stored: Option<String>,
}

impl<'a> TextField<'a> {
    pub fn new(id: Id, label: &'a str, stored: impl Into<String>) -> Self {
        Self {
            id,
            label,
            stored: stored.into(),
            hint: String::new(),
            suffix: "",
            rows: 1,
            grows: false,
            color: None,
            event_filter: None,
            margin: MARGIN,
        }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    pub fn suffix(self, suffix: &'a str) -> Self {
        Self { suffix, ..self }
    }

    /// With more than one row, Enter starts a new line.
    pub fn rows(self, rows: usize) -> Self {
        Self { rows, ..self }
    }

    /// Wraps its text and grows to show all of it. With one row, Enter leaves it and Shift+Enter starts a new line.
    pub fn growing(self) -> Self {
        Self { grows: true, ..self }
    }

    pub fn color(self, color: Color32) -> Self {
        Self { color: Some(color), ..self }
    }

    pub(super) fn event_filter(self, filter: EventFilter) -> Self {
        Self { event_filter: Some(filter), ..self }
    }

    /// Leaves room for a button at its right end.
    pub(super) fn reserve(self, width: f32) -> Self {
        Self { margin: Margin { right: width as i8, ..self.margin }, ..self }
    }

    pub fn show(self, ui: &mut Ui) -> TextFieldOutput {
        claim_focus(ui, self.id);
        let was_focused: bool = ui.memory(|memory| memory.had_focus_last_frame(self.id) || memory.has_focus(self.id));
        // An undo changes the stored text without any typing, and replaces what was typed.
        let is_current =
            |buffer: &TypedText| was_focused && buffer.stored.as_ref().is_none_or(|seen| *seen == self.stored);
        let buffer: Option<TypedText> = ui.data_mut(|data| data.remove_temp(self.id)).filter(is_current);
        let mut text: String = buffer.map_or_else(|| self.stored.clone(), |buffer| buffer.text);
        let is_cut: Cell<bool> = Cell::new(false);
        let color: Color32 = self.color.unwrap_or(ui.visuals().text_color());
        let mut with_ellipsis = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job =
                LayoutJob::simple_singleline(text.as_str().to_owned(), TextStyle::Body.resolve(ui.style()), color);
            job.wrap = TextWrapping::truncate_at_width(width);
            let galley = ui.painter().layout_job(job);
            is_cut.set(galley.elided);
            galley
        };
        let mut field: TextEdit = match (self.rows, self.grows) {
            (1, false) => TextEdit::singleline(&mut text),
            (1, true) => TextEdit::multiline(&mut text).return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter)),
            _ => TextEdit::multiline(&mut text),
        };
        if !self.suffix.is_empty() {
            field = field.suffix(RichText::new(self.suffix).weak());
        }
        if let Some(filter) = self.event_filter {
            field = field.event_filter(filter);
        }
        // A press places the cursor by the full text, so the shortened text is not shown then.
        if self.rows == 1
            && !self.grows
            && !was_focused
            && !ui
                .ctx()
                .read_response(self.id)
                .is_some_and(|field| field.is_pointer_button_down_on() || field.clicked())
        {
            field = field.layouter(&mut with_ellipsis);
        }
        field = field.id(self.id).hint_text(self.hint).desired_rows(self.rows).text_color_opt(self.color);
        let response: Response = named(ui.add(field.margin(self.margin).desired_width(f32::INFINITY)), self.label);
        let response: Response = if is_cut.get() { response.on_hover_text(&text) } else { response };
        if self.rows == 1 && self.grows && response.has_focus() && ui.input(is_entering) {
            response.surrender_focus();
        }
        response.gained_focus().then(|| response.scroll_to_me(None));
        if response.gained_focus()
            && self.rows == 1
            && !ui.input(|input| input.pointer.any_down() || input.pointer.any_released())
        {
            select(ui.ctx(), self.id, 0, text.chars().count());
        }
        if ui.memory(|memory| memory.has_focus(self.id)) {
            let buffer = TypedText { text: text.clone(), stored: (!response.changed()).then_some(self.stored) };
            ui.data_mut(|data| data.insert_temp(self.id, buffer));
        }
        TextFieldOutput { typed: response.changed().then(|| text.clone()), text, response }
    }

    /// The value of what has just been typed. While it has none, the cause is shown under the field.
    pub fn parsed<T>(self, ui: &mut Ui, parse: impl Fn(&str) -> Result<T, String>) -> Option<T> {
        let shown: TextFieldOutput = self.show(ui);
        if shown.typed.is_none() && !shown.response.has_focus() {
            return None;
        }
        parse(&shown.text).inspect_err(|cause| error_label(ui, cause)).ok().filter(|_| shown.typed.is_some())
    }
}

/// A field for a name that others refer to. It gives a changed name that `check` allows once the field is left.
pub fn name_field(ui: &mut Ui, field: TextField, check: impl Fn(&str) -> Result<(), String>) -> Option<String> {
    // What was typed for one name must never be taken for another that comes to stand in this field.
    let (stored, pending_id): (String, Id) = (field.stored.clone(), field.id.with(("pending", &field.stored)));
    let shown: TextFieldOutput = field.show(ui);
    let has_keyboard: bool = ui.memory(|memory| memory.has_focus(shown.response.id));
    if has_keyboard || shown.typed.is_some() {
        ui.data_mut(|data| data.insert_temp(pending_id, shown.text));
    }
    let name: String = key_name_from(&ui.data(|data| data.get_temp::<String>(pending_id))?);
    let verdict: Result<(), String> = if name == stored { Ok(()) } else { check(&name) };
    if has_keyboard && !ui.input(is_saving) {
        verdict.inspect_err(|cause| error_label(ui, cause)).ok();
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(pending_id));
    (name != stored && verdict.is_ok() && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(name)
}

fn is_entering(input: &egui::InputState) -> bool {
    let is_enter = |event: &egui::Event| matches!(event, egui::Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if !modifiers.shift);
    input.events.iter().any(is_enter)
}

/// The shortcut's own press has been taken from the input by now.
fn is_saving(input: &egui::InputState) -> bool {
    let is_release =
        |event: &egui::Event| matches!(event, egui::Event::Key { key: Key::S, modifiers, .. } if modifiers.command);
    input.modifiers.command && input.key_down(Key::S) || input.events.iter().any(is_release)
}
