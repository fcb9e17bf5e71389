//! The list of completions under a field.

use std::ops::Range;

use egui::{Button, EventFilter, Id, Key, Label, Modifiers, Popup, Rect, Response, ScrollArea, TextEdit, Ui, vec2};

use super::focus::select;
use crate::ui::result_list::Cursor;
use crate::ui::theme::{self, ROW_HEIGHT, space};

const MAX_IN_VIEW: usize = 8;

#[derive(Clone, Default)]
pub struct Completion {
    pub inserted: String,
    pub title: String,
    /// Shown after the title.
    pub detail: String,
    /// Shown under the list while the row is marked.
    pub help: String,
}

/// What could take the place of the bytes `word`.
#[derive(Clone, Default)]
pub struct Offer {
    pub word: Range<usize>,
    pub completions: Vec<Completion>,
}

/// Lives for one frame: [`begin`](Self::begin) comes before the field, and [`finish`](Self::finish) after it.
#[derive(Clone, Default)]
pub struct CompletionList {
    offer: Offer,
    cursor: Cursor,
    rect: Option<Rect>,
    /// The row that Enter or Tab took in this frame.
    accepted: Option<usize>,
}

impl CompletionList {
    /// Takes the keys that work the list of the field `id`, if that is open.
    pub fn begin(ui: &Ui, id: Id) -> Self {
        let mut list: Self = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
        let pressed = |key: Key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if !list.is_open() || pressed(Key::Escape) {
            return Self::default();
        }
        let entered = list.cursor.steer(ui, list.offer.completions.len());
        list.accepted = entered.or_else(|| pressed(Key::Tab).then_some(list.cursor.row));
        list
    }

    fn is_open(&self) -> bool {
        !self.offer.completions.is_empty()
    }

    /// The keys that the field must keep from the rest of the window.
    pub fn event_filter(&self) -> EventFilter {
        EventFilter { horizontal_arrows: true, vertical_arrows: true, tab: self.is_open(), escape: self.is_open() }
    }

    /// Shows the list, and says whether a completion went into `text`.
    ///
    /// `offer` gets the text before the caret, and whether the designer asked for the list rather than typed.
    pub fn finish(mut self, field: &Response, text: &mut String, offer: impl FnOnce(&str, bool) -> Offer) -> bool {
        let ctx = &field.ctx;
        let selection = TextEdit::load_state(ctx, field.id).and_then(|state| state.cursor.char_range());
        let letter = selection.and_then(|range| text.char_indices().nth(range.single()?.index.0));
        let caret = letter.map_or(text.len(), |(at, _)| at);
        let is_asked = field.clicked() && text.is_empty()
            || field.has_focus() && caret == text.len() && ctx.input(|input| input.key_pressed(Key::ArrowDown));
        if field.changed() || is_asked {
            self = Self { offer: offer(&text[..caret], is_asked), cursor: Cursor::at(0), ..Self::default() };
        }
        let word = self.offer.word.clone();
        let is_pointed_at = self.rect.zip(ctx.pointer_hover_pos()).is_some_and(|(rect, at)| rect.contains(at));
        let is_wanted = is_pointed_at || field.has_focus() && caret == word.end;
        if !self.is_open() || !is_wanted || text.get(word.clone()).is_none() {
            return false;
        }
        let Some(row) = self.accepted.or_else(|| self.show(field)) else {
            ctx.data_mut(|data| data.insert_temp(field.id, self));
            return false;
        };
        let inserted = &self.offer.completions[row].inserted;
        let is_closed = ['\'', '}'].iter().any(|end| inserted.ends_with(*end) && text[word.end..].starts_with(*end));
        text.replace_range(word.start..word.end + usize::from(is_closed), inserted);
        let after = text[..word.start + inserted.len()].chars().count();
        select(ctx, field.id, after, after);
        if !field.has_focus() {
            field.request_focus();
        }
        true
    }

    /// Returns the row that was clicked.
    fn show(&mut self, field: &Response) -> Option<usize> {
        const MIN_WIDTH: f32 = 240.0;
        let list = |ui: &mut Ui| {
            ui.set_width((field.rect.width() - space::L).max(MIN_WIDTH));
            let (completions, marked) = (&self.offer.completions, self.cursor.row);
            let height = ROW_HEIGHT * completions.len().min(MAX_IN_VIEW) as f32;
            let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            let mut clicked = None;
            self.cursor.rows(ui, area, ROW_HEIGHT, completions.len(), |ui, row| {
                let button = Button::selectable(row == marked, &completions[row].title)
                    .right_text(theme::detail(&completions[row].detail))
                    .min_size(vec2(0.0, ROW_HEIGHT));
                if ui.add(button.truncate().sense(egui::Sense::CLICK)).clicked() {
                    clicked = Some(row);
                }
            });
            if !completions[marked].help.is_empty() {
                ui.separator();
                ui.with_layout(egui::Layout::default(), |ui| {
                    ui.add(Label::new(theme::detail(&completions[marked].help)).wrap().selectable(false))
                });
            }
            clicked
        };
        let layout = egui::Layout::top_down_justified(egui::Align::Min);
        let shown = Popup::from_response(field).gap(2.0 * space::L).layout(layout).show(list)?;
        self.rect = Some(shown.response.rect);
        shown.inner
    }
}
