//! Giving the keyboard to a field that may not be on screen until a later frame.

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditState;
use egui::{Context, Id, TextEdit, Ui};

/// A field, and the last pass in which it may still claim the keyboard.
#[derive(Clone, Copy)]
struct FocusRequest(Id, u64);

/// The field takes the keyboard, with its text selected, if it shows within a few frames.
///
/// Asking egui directly would focus a widget that does not exist yet, which AccessKit rejects.
pub fn focus_when_shown(ctx: &Context, field: Id) {
    const PASSES_ALLOWED: u64 = 4;
    let wanted = FocusRequest(field, ctx.cumulative_pass_nr() + PASSES_ALLOWED);
    ctx.data_mut(|data| data.insert_temp(Id::NULL, wanted));
    ctx.request_repaint();
}

/// Fields call this just before they are shown.
pub fn claim_focus(ui: &Ui, field: Id) {
    if is_wanted(ui, field) {
        ui.memory_mut(|memory| memory.request_focus(field));
        select(ui.ctx(), field, 0, usize::MAX);
    }
}

/// Whether to give `field` the keyboard now. This consumes the request.
pub fn is_wanted(ui: &Ui, field: Id) -> bool {
    let pass: u64 = ui.ctx().cumulative_pass_nr();
    let is_due =
        |FocusRequest(id, last): FocusRequest| id == field && pass <= last && ui.is_enabled() && !ui.is_sizing_pass();
    let wanted = ui.data(|data| data.get_temp(Id::NULL)).is_some_and(is_due);
    if wanted {
        ui.data_mut(|data| data.remove::<FocusRequest>(Id::NULL));
    }
    wanted
}

/// Selects the characters from `start` to `end` in a text field.
pub fn select(ctx: &Context, id: Id, start: usize, end: usize) {
    let mut state: TextEditState = TextEdit::load_state(ctx, id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(start), CCursor::new(end))));
    state.store(ctx, id);
}
