//! The expression field: it completes key names and shows errors as they are typed.

use std::collections::BTreeMap;
use std::ops::Range;

use egui::text::LayoutJob;
use egui::text_edit::TextEditOutput;
use egui::{Button, EventFilter, Id, Key, Modifiers, Popup, Rect, Stroke, TextBuffer, TextEdit, TextFormat, Ui};
use treewright_model::expr::FUNCTIONS;
use treewright_model::expr::{check_expression, expression_keys};
use treewright_model::{KeyDecl, Name, Type};

use super::focus::{claim_focus, select};
use super::text::MARGIN;
use super::{error_label, sentence, type_words};
use crate::ui::result_list::Cursor;
use crate::ui::theme::{self, Colors, space};
use crate::ui::widgets::named;

/// Each with a reminder of its use.
const KEYWORDS: [(&str, &str); 5] =
    [("and ", "both"), ("or ", "either"), ("not ", "the opposite"), ("true", ""), ("false", "")];

const MAX_OFFERED: usize = 8;

/// The list of completions under a field.
#[derive(Clone, Default)]
struct CompletionList {
    /// The bytes that a completion replaces.
    word: Range<usize>,
    completions: Vec<(String, String)>,
    cursor: Cursor,
    rect: Option<Rect>,
}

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
    let mut offer: CompletionList = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
    if text.get(offer.word.clone()).is_none() {
        offer = CompletionList::default();
    }
    let mut accepted: Option<usize> = offer.take_keys(ui);
    let output: TextEditOutput = field(ui, id, &mut text, keys, expected, !offer.completions.is_empty());
    let response = named(output.response.response, label);
    let caret: Option<usize> = output.cursor_range.and_then(|range| range.single()).map(|caret| caret.index.0);
    let caret: usize = caret.and_then(|caret| text.char_indices().nth(caret)).map_or(text.len(), |(at, _)| at);
    let asks = response.clicked() || response.has_focus() && ui.input(|input| input.key_pressed(Key::ArrowDown));
    if response.changed() && text.is_empty() {
        (offer, accepted) = (CompletionList::default(), None);
    } else if response.changed() || asks && text.is_empty() {
        (offer, accepted) = (CompletionList::at(&text, caret, keys), None);
    }
    let is_pointed_at = offer.rect.zip(ui.ctx().pointer_hover_pos()).is_some_and(|(rect, at)| rect.contains(at));
    if !offer.completions.is_empty() && (is_pointed_at || response.has_focus() && caret == offer.word.end) {
        if let Some((word, _)) = accepted.or_else(|| offer.show(&response)).and_then(|row| offer.completions.get(row)) {
            let closes_quote = word.ends_with('\'') && text[offer.word.end..].starts_with('\'');
            text.replace_range(offer.word.start..offer.word.end + usize::from(closes_quote), word);
            let after = text[..offer.word.start + word.len()].chars().count();
            select(ui.ctx(), id, after, after);
            if !response.has_focus() {
                response.request_focus();
            }
        } else {
            ui.data_mut(|data| data.insert_temp(id, offer));
        }
    }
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
    offers: bool,
) -> TextEditOutput {
    let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        let error: Range<usize> = expression_error(text.as_str(), keys, expected).map_or(0..0, |(span, _)| span);
        let mut job: LayoutJob = coloured(text.as_str(), error, theme::colors(ui));
        job.wrap.max_width = width;
        ui.painter().layout_job(job)
    };
    let filter = EventFilter { horizontal_arrows: true, vertical_arrows: true, tab: offers, escape: offers };
    let hint: &str = if *expected == Type::Bool { "Such as health < 30" } else { "Such as count + 1, or 'text'" };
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

/// The values of the enum keys that start with `typed`, in quotes from `opening` on.
fn choices(keys: &BTreeMap<Name, KeyDecl>, typed: &str, opening: &str) -> Vec<(String, String)> {
    let of_key = |(name, key): (&Name, &KeyDecl)| {
        let Type::Enum(values) = &key.value_type else { return Vec::new() };
        let matching = values.iter().filter(|value| value.to_lowercase().starts_with(typed));
        matching.map(|value| (format!("{opening}{value}'"), format!("for {name}"))).collect()
    };
    keys.iter().flat_map(of_key).take(MAX_OFFERED).collect()
}

impl CompletionList {
    /// The completions of the word that ends at byte `caret`. An empty field is offered every key.
    fn at(text: &str, caret: usize, keys: &BTreeMap<Name, KeyDecl>) -> Self {
        let before: &str = text[..caret].trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
        let typed = text[before.len()..caret].to_lowercase();
        let is_in_quotes = before.matches('\'').count() % 2 == 1;
        let is_whole =
            keys.contains_key(&text[before.len()..caret]) || KEYWORDS.iter().any(|(word, _)| word.trim() == typed);
        if is_in_quotes {
            return Self { word: before.len()..caret, completions: choices(keys, &typed, ""), ..Self::default() };
        }
        let is_in_text = before.matches('"').count() % 2 == 1;
        if is_in_text || is_whole || typed.starts_with(char::is_numeric) || typed.is_empty() && !text.is_empty() {
            return Self::default();
        }
        let named = keys.iter().filter(|(name, _)| name.to_lowercase().contains(&typed));
        let functions = FUNCTIONS.iter().map(|function| (format!("{}(", function.name), function.help.to_owned()));
        let keywords = KEYWORDS.iter().map(|(word, reminder)| ((*word).to_owned(), (*reminder).to_owned()));
        let words = functions.chain(keywords).filter(|(word, _)| !typed.is_empty() && word.starts_with(&typed));
        let mut completions: Vec<(String, String)> =
            named.map(|(name, key)| (name.to_string(), type_words(key.value_type.word()).to_owned())).collect();
        completions.extend(words);
        completions.extend(choices(keys, &typed, "'").into_iter().filter(|_| !typed.is_empty()));
        completions.sort_by_key(|(word, _)| !word.to_lowercase().starts_with(&typed));
        completions.truncate(MAX_OFFERED);
        Self { word: before.len()..caret, completions, ..Self::default() }
    }

    /// Takes the keys that work the list, and returns the row that Enter or Tab accepted.
    fn take_keys(&mut self, ui: &Ui) -> Option<usize> {
        let pressed = |key: Key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if self.completions.is_empty() || pressed(Key::Escape) {
            self.completions.clear();
            return None;
        }
        self.cursor.steer(ui, self.completions.len()).or_else(|| pressed(Key::Tab).then_some(self.cursor.row))
    }

    /// Returns the row that was clicked.
    fn show(&mut self, field: &egui::Response) -> Option<usize> {
        let list = |ui: &mut Ui| {
            ui.set_width(field.rect.width() - space::L);
            ui.spacing_mut().item_spacing.y = 0.0;
            let rows = self.completions.iter().enumerate().map(|(row, (word, reminder))| {
                let button = Button::selectable(row == self.cursor.row, word.trim_matches([' ', '\'']))
                    .right_text(theme::detail(reminder));
                ui.add(button.truncate().sense(egui::Sense::CLICK)).clicked().then_some(row)
            });
            rows.fold(None, Option::or)
        };
        let layout = egui::Layout::top_down_justified(egui::Align::Min);
        let shown = Popup::from_response(field).gap(2.0 * space::L).layout(layout).show(list)?;
        self.rect = Some(shown.response.rect);
        shown.inner
    }
}
