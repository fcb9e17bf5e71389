//! Drop-downs. A long one has a search field.

use std::sync::Arc;

use egui::style::WidgetVisuals;
use egui::{
    Align2, Button, Context, Event, FontId, Id, Popup, PopupCloseBehavior, Rect, Response, RichText, ScrollArea, Sense,
    SetOpenCommand, StrokeKind, TextStyle, TextWrapMode, Ui, WidgetInfo, WidgetText, WidgetType, vec2,
};
use treewright_project::search::{Query, Searchable};

use super::focus::{claim_focus, select};
use super::form::keep_on_top;
use crate::ui::result_list::Cursor;
use crate::ui::theme::{self, ROW_HEIGHT, icon, space};
use crate::ui::widgets::search_field;

/// A field that shows the current choice.
pub fn choice_button(ui: &mut Ui, id: Id, label: &str, shown: RichText) -> Response {
    claim_focus(ui, id);
    let value = shown.text().to_owned();
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT - space::XS));
    let response: Response = ui.interact(rect, id, Sense::click());
    response.gained_focus().then(|| response.scroll_to_me(None));
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(value.clone()),
        ..WidgetInfo::labeled(WidgetType::ComboBox, ui.is_enabled(), label)
    });
    if ui.is_rect_visible(rect) {
        let visuals: &WidgetVisuals = ui.style().interact(&response);
        ui.painter().rect(rect, visuals.corner_radius, visuals.weak_bg_fill, visuals.bg_stroke, StrokeKind::Inside);
        let inner: Rect = rect.shrink2(vec2(space::M, 0.0));
        let font: FontId = theme::regular(theme::text::SMALL);
        ui.painter().text(inner.right_center(), Align2::RIGHT_CENTER, icon::CARET_DOWN, font, theme::colors(ui).weak);
        let words = WidgetText::from(shown).into_galley(
            ui,
            Some(TextWrapMode::Truncate),
            inner.width() - space::L,
            TextStyle::Body,
        );
        ui.painter().galley(
            Align2::LEFT_CENTER.anchor_size(inner.left_center(), words.size()).min,
            words,
            visuals.text_color(),
        );
    }
    response
}

/// A drop-down of a few fixed options. Returns the one that was picked, if it is another.
pub fn drop_down<T>(ui: &mut Ui, id: Id, label: &str, current: &T, options: &[(T, &str)]) -> Option<T>
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    let shown: &str = options.iter().find(|(value, _)| value == current).map_or("", |(_, words)| words);
    let listed = || options.iter().map(|(value, words)| (value.clone(), (*words).to_owned())).collect();
    choose(&choice_button(ui, id, label, shown.into()), Some(current), listed).filter(|picked| picked != current)
}

#[derive(Clone)]
struct OpenChooser<T> {
    options: Arc<Vec<(T, String, Searchable)>>,
    typed: String,
    matches: Arc<Vec<usize>>,
    cursor: Cursor,
    /// It was opened with Enter or Space, by someone who is tabbing through a form.
    returns_focus: bool,
}

/// Lists `options`, each a value and its words, under `button` once it is clicked. Returns the one that was picked.
pub fn choose<T>(button: &Response, current: Option<&T>, options: impl FnOnce() -> Vec<(T, String)>) -> Option<T>
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    choose_or_create(button, current, options, None)
}

/// Gives more options for the text in the search field.
type NewOptions<'a, T> = Option<&'a dyn Fn(&str) -> Vec<(T, String)>>;

/// As [`choose`], but what is typed can also name something new.
pub fn choose_or_create<T>(
    button: &Response,
    current: Option<&T>,
    options: impl FnOnce() -> Vec<(T, String)>,
    create: NewOptions<T>,
) -> Option<T>
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    let (id, ctx): (Id, &Context) = (button.id.with("choices"), &button.ctx);
    let typed_ahead: Option<String> = button.has_focus().then(|| take_typed(ctx)).filter(|typed| !typed.is_empty());
    let is_opening = button.clicked() || typed_ahead.is_some();
    // A space among the typed letters also clicks the button, which must not close the list again.
    let toggle: Option<SetOpenCommand> = button.clicked().then_some(SetOpenCommand::Toggle);
    let popup = Popup::menu(button).open_memory(typed_ahead.as_ref().map(|_| SetOpenCommand::Bool(true)).or(toggle));
    let contents = |ui: &mut Ui| {
        keep_on_top(ui);
        // Otherwise Enter would click the button again.
        button.surrender_focus();
        let kept: Option<OpenChooser<T>> = ui.data(|data| data.get_temp(id)).filter(|_| !is_opening);
        let mut open: OpenChooser<T> = kept.unwrap_or_else(|| OpenChooser::new(options(), current));
        if is_opening {
            open.returns_focus = typed_ahead.is_none() && !ui.input(|input| input.pointer.any_released());
        }
        ui.set_width((button.rect.width() - space::L).max(if create.is_some() { 260.0 } else { 240.0 }));
        let picked: Option<T> = open.show(ui, id, is_opening, create);
        if picked.is_some() {
            ui.close();
            if open.returns_focus {
                button.request_focus();
            }
        }
        if let Some(typed) = typed_ahead {
            open.typed = typed;
            open.filter(create.is_some());
            ctx.request_repaint();
        }
        ui.data_mut(|data| data.insert_temp(id, open));
        picked
    };
    popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).gap(space::XS).show(contents)?.inner
}

/// Takes this frame's typed letters from the input.
fn take_typed(ctx: &Context) -> String {
    let mut typed = String::new();
    ctx.input_mut(|input| {
        input.events.retain(|event| {
            let Event::Text(text) = event else { return true };
            typed.push_str(text);
            false
        });
    });
    typed.trim_start().to_owned()
}

impl<T: Clone + PartialEq> OpenChooser<T> {
    fn new(options: Vec<(T, String)>, current: Option<&T>) -> Self {
        let cursor = Cursor::at(options.iter().position(|(value, _)| Some(value) == current).unwrap_or(0));
        let prepared = |(value, words): (T, String)| (value, words.clone(), Searchable::titled(&words));
        let matches: Arc<Vec<usize>> = Arc::new((0..options.len()).collect());
        let options = Arc::new(options.into_iter().map(prepared).collect());
        Self { options, typed: String::new(), matches, cursor, returns_focus: false }
    }

    /// Where a new name can be typed, `wave_2` must not be matched as a typo of `wave_1`.
    fn filter(&mut self, is_strict: bool) {
        let mut query = Query::new(&self.typed);
        let mut matches: Vec<usize> = query.rank(self.options.iter().map(|(_, _, text)| text));
        matches.retain(|at| !is_strict || query.is_in_title(&self.options[*at].2));
        (self.matches, self.cursor) = (Arc::new(matches), Cursor::at(0));
    }

    /// Returns the row that Enter picked.
    fn search(&mut self, ui: &mut Ui, id: Id, is_opening: bool, can_create: bool) -> Option<usize> {
        const MAX_WITHOUT_SEARCH: usize = 8;
        let is_entered = self.cursor.steer(ui, usize::MAX).is_some() && !is_opening;
        // A short list gets its search field once a letter is typed.
        let typed: String = if ui.memory(|memory| memory.has_focus(id)) { String::new() } else { take_typed(ui.ctx()) };
        let mut has_changed = !typed.is_empty();
        self.typed += &typed;
        if self.options.len() > MAX_WITHOUT_SEARCH || can_create || !self.typed.is_empty() {
            if !is_opening && !ui.memory(|memory| memory.has_focus(id)) {
                ui.memory_mut(|memory| memory.request_focus(id));
                select(ui.ctx(), id, usize::MAX, usize::MAX);
            }
            let hint: &str = if can_create { "Search, or name a new one" } else { "Search the choices" };
            has_changed |= search_field(ui, id, &mut self.typed, hint).changed();
        }
        if has_changed {
            self.filter(can_create);
        }
        is_entered.then_some(self.cursor.row)
    }

    fn show(&mut self, ui: &mut Ui, id: Id, is_opening: bool, create: NewOptions<T>) -> Option<T> {
        const MAX_IN_VIEW: usize = 14;
        let mut picked: Option<usize> = self.search(ui, id.with("search"), is_opening, create.is_some());
        let created: Vec<(T, String)> = create.map(|create| create(&self.typed)).unwrap_or_default();
        let listed = self.matches.iter().map(|at| (&self.options[*at].0, self.options[*at].1.as_str()));
        let rows: Vec<(&T, &str)> =
            listed.chain(created.iter().map(|(value, words)| (value, words.as_str()))).collect();
        if rows.is_empty() {
            ui.weak("Nothing to choose from.");
        }
        self.cursor.row = self.cursor.row.min(rows.len().saturating_sub(1));
        let height: f32 = ROW_HEIGHT * rows.len().min(MAX_IN_VIEW) as f32;
        let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        let marked: usize = self.cursor.row;
        ui.spacing_mut().button_padding.x = space::M;
        self.cursor.rows(ui, area, ROW_HEIGHT, rows.len(), |ui, row| {
            let button = Button::selectable(row == marked, rows[row].1).truncate().min_size(vec2(0.0, ROW_HEIGHT));
            picked = picked.or(ui.add(button).clicked().then_some(row));
        });
        rows.get(picked?.min(rows.len().checked_sub(1)?)).map(|(value, _)| T::clone(value))
    }
}
