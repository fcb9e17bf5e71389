//! The expression field: it completes keys and functions, and shows errors as they are typed.

use std::collections::BTreeMap;
use std::ops::Range;

use egui::text::LayoutJob;
use egui::text_edit::TextEditOutput;
use egui::{EventFilter, Id, Key, Modifiers, Stroke, TextBuffer, TextEdit, TextFormat, Ui};
use treewright_model::expr::{check_expression, expression_keys};
use treewright_model::{KeyDecl, Name, Type};

use super::completion::CompletionList;
use super::focus::claim_focus;
use super::text::MARGIN;
use super::{error_label, offers, sentence};
use crate::ui::theme::{self, Colors};
use crate::ui::widgets::named;

/// What is wrong with an expression, and where. `expected` is `Type::Any` if anything will do.
pub fn expression_error(text: &str, keys: &BTreeMap<Name, KeyDecl>, expected: &Type) -> Option<(Range<usize>, String)> {
    match check_expression(text, keys) {
        _ if text.is_empty() => None,
        Err(error) => Some((error.span, sentence(&error.message))),
        Ok(found) if expected.accepts(&found) || expected.is_text() && found.is_text() => None,
        Ok(found) => {
            Some((0..text.len(), format!("This must be {}, but it is {}", expected.in_words(), found.in_words())))
        }
    }
}

/// Returns the new text after each change, whether or not it is valid yet.
pub fn expression_editor(
    ui: &mut Ui,
    id: Id,
    label: &str,
    stored: &str,
    keys: &BTreeMap<Name, KeyDecl>,
    expected: &Type,
) -> Option<String> {
    claim_focus(ui, id);
    let mut text = stored.to_owned();
    let list = CompletionList::begin(ui, id);
    let response = named(field(ui, id, &mut text, keys, expected, list.event_filter()).response.response, label);
    list.finish(&response, &mut text, |before, is_asked| offers::in_expression(before, is_asked, keys));
    if let Some((_, message)) = expression_error(&text, keys, expected) {
        error_label(ui, &message);
    }
    (text != stored).then_some(text)
}

/// A field that wraps its text. Enter leaves it, and adds no line.
fn field(
    ui: &mut Ui,
    id: Id,
    text: &mut String,
    keys: &BTreeMap<Name, KeyDecl>,
    expected: &Type,
    filter: EventFilter,
) -> TextEditOutput {
    let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        let error: Range<usize> = expression_error(text.as_str(), keys, expected).map_or(0..0, |(span, _)| span);
        let mut job: LayoutJob = coloured(text.as_str(), error, theme::colors(ui));
        job.wrap.max_width = width;
        ui.painter().layout_job(job)
    };
    let hint = match expected {
        Type::Bool => "Such as health < 30",
        Type::Float => "Such as 100 - health",
        _ => "Such as count + 1, or 'text'",
    };
    let field = TextEdit::multiline(text).id(id).hint_text(hint).desired_rows(1).return_key(None);
    let output =
        field.event_filter(filter).layouter(&mut layouter).margin(MARGIN).desired_width(f32::INFINITY).show(ui);
    if output.response.has_focus() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter)) {
        output.response.surrender_focus();
    }
    output
}

fn coloured(text: &str, error: Range<usize>, colors: &Colors) -> LayoutJob {
    let keys: Vec<Range<usize>> = expression_keys(text);
    let mut cuts: Vec<usize> =
        keys.iter().chain([&error, &(0..text.len())]).flat_map(|span| [span.start, span.end]).collect();
    cuts.retain(|cut| text.is_char_boundary(*cut));
    cuts.sort_unstable();
    cuts.dedup();
    let plain = TextFormat::simple(theme::regular(theme::text::BODY), colors.text);
    let mut job = LayoutJob::single_section(String::new(), plain.clone());
    for pair in cuts.windows(2) {
        let color = if keys.iter().any(|key| key.contains(&pair[0])) { colors.key } else { colors.text };
        let underline: Stroke = if error.contains(&pair[0]) { Stroke::new(1.5, colors.error) } else { Stroke::NONE };
        job.append(&text[pair[0]..pair[1]], 0.0, TextFormat { color, underline, ..plain.clone() });
    }
    job
}
