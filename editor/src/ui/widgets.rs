//! Small widgets that every panel shares.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Button, Color32, FontId, Frame, Galley, Layout, Margin, Painter, Rect, Response, RichText, Sense,
    StrokeKind, TextEdit, Ui, Vec2, Widget, WidgetInfo, WidgetType, accesskit, vec2,
};

use super::theme::{self, Colors, RADIUS, ROW_HEIGHT, icon, space, text};

/// A square button that shows an icon. Its label is its tooltip and its name for screen readers.
#[must_use = "show it with `ui.add`"]
pub struct IconButton<'a> {
    icon: &'a str,
    label: &'a str,
    shortcut: &'a str,
    color: Option<Color32>,
    selected: Option<bool>,
    filled: bool,
    side: f32,
    sense: Sense,
}

impl<'a> IconButton<'a> {
    pub fn new(icon: &'a str, label: &'a str) -> Self {
        Self {
            icon,
            label,
            shortcut: "",
            color: None,
            selected: None,
            filled: false,
            side: ROW_HEIGHT - space::XS,
            sense: Sense::click(),
        }
    }

    /// The shortcut that the tooltip names, such as `Ctrl+S`.
    pub fn shortcut(self, shortcut: &'a str) -> Self {
        Self { shortcut, ..self }
    }

    pub fn color(self, color: Color32) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Makes it a toggle that is on or off.
    pub fn selected(self, selected: bool) -> Self {
        Self { selected: Some(selected), ..self }
    }

    /// Tab passes over it.
    pub fn without_focus(self) -> Self {
        Self { sense: Sense::CLICK, ..self }
    }

    /// Larger and with a background, as in a toolbar.
    pub fn filled(self) -> Self {
        Self { filled: true, side: ROW_HEIGHT + space::XS, ..self }
    }
}

impl Widget for IconButton<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(self.side), self.sense);
        response.widget_info(|| WidgetInfo {
            selected: self.selected,
            ..WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), self.label)
        });
        if ui.is_rect_visible(rect) {
            let colors: &Colors = theme::colors(ui);
            let (fill, ink): (Color32, Color32) = match self.selected {
                Some(true) => (colors.selection, colors.on_selection),
                _ if response.hovered() => (colors.hovered, colors.text),
                _ if self.filled => (colors.raised, colors.text),
                _ => (Color32::TRANSPARENT, colors.weak),
            };
            ui.painter().rect_filled(rect, RADIUS, fill);
            paint_focus(ui, &response);
            let font: FontId = theme::regular(text::ICON);
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, self.icon, font, self.color.unwrap_or(ink));
        }
        tooltip(response, self.label, self.shortcut)
    }
}

/// An [`IconButton`] with no options.
pub fn icon_button(ui: &mut Ui, icon: &str, label: &str) -> Response {
    ui.add(IconButton::new(icon, label))
}

/// Says what a widget does and, unless it is empty, its shortcut. It shows on a disabled widget too.
pub fn tooltip(response: Response, label: &str, shortcut: &str) -> Response {
    let contents = |ui: &mut Ui| {
        ui.set_max_width(ui.spacing().tooltip_width);
        ui.horizontal_wrapped(|ui| {
            ui.label(label);
            if !shortcut.is_empty() {
                ui.weak(shortcut);
            }
        });
    };
    response.on_hover_ui(contents).on_disabled_hover_ui(contents)
}

/// The one button of a bar or dialog that is in the accent colour. `icon` may be empty.
pub fn primary_button(ui: &mut Ui, icon: &str, label: &str) -> Response {
    let colors: &Colors = theme::colors(ui);
    let words: String = if icon.is_empty() { label.to_owned() } else { format!("{icon}  {label}") };
    let words = RichText::new(words).font(theme::semibold(text::BODY)).color(colors.on_accent);
    let button = Button::new((egui::Atom::grow(), words, egui::Atom::grow()))
        .fill(colors.accent)
        .gap(0.0)
        .min_size(vec2(80.0, ROW_HEIGHT + space::XS));
    let response: Response = ui.add(button);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), label));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(response.rect, RADIUS, Color32::from_white_alpha(24));
    }
    response
}

/// A row of underlined tabs. Those that do not fit are in a list at its end. Returns the one that was clicked.
pub fn tab_strip<T: Copy + PartialEq>(ui: &mut Ui, current: T, tabs: &[(T, &str)]) -> Option<T> {
    // Sized for the heavier weight, so that choosing a tab moves nothing.
    let width_of =
        |label| one_line(ui.painter(), label, theme::semibold(text::BODY), f32::INFINITY).size().x + space::XL;
    let mut shown: Vec<(T, &str, f32)> = tabs.iter().map(|&(value, label)| (value, label, width_of(label))).collect();
    let mut hidden = Vec::new();
    while shown.iter().map(|(.., width)| width).sum::<f32>() + if hidden.is_empty() { 0.0 } else { ROW_HEIGHT }
        > ui.available_width()
        && let Some(last) = shown.iter().rposition(|(value, ..)| *value != current)
    {
        hidden.insert(0, shown.remove(last));
    }
    let mut clicked = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for (value, label, width) in shown {
            if tab(ui, label, width, value == current).clicked() {
                clicked = Some(value);
            }
        }
        if !hidden.is_empty() {
            egui::Popup::menu(&icon_button(ui, icon::CARET_DOWN, "More panels")).show(|ui| {
                for (value, label, _) in hidden {
                    if ui.button(label).clicked() {
                        clicked = Some(value);
                    }
                }
            });
        }
    });
    clicked
}

fn tab(ui: &mut Ui, label: &str, width: f32, selected: bool) -> Response {
    let colors: &Colors = theme::colors(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT + space::XS), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
    ui.ctx().accesskit_node_builder(response.id, |node| {
        node.set_role(accesskit::Role::Tab);
        node.set_selected(selected);
    });
    let font: FontId = if selected { theme::semibold(text::BODY) } else { theme::regular(text::BODY) };
    let ink: Color32 = if selected || response.hovered() { colors.text } else { colors.weak };
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, label, font, ink);
    if selected {
        ui.painter().hline(rect.x_range().shrink(space::S + space::XS), rect.bottom() - 1.0, (2.0, colors.accent));
    }
    paint_focus(ui, &response);
    response
}

/// Scrolls the contents of a menu or dialog that would be taller than the window, less `reserved`.
pub fn within_window<R>(ui: &mut Ui, reserved: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let height = (ui.ctx().content_rect().height() - reserved).max(ROW_HEIGHT);
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents).inner
}

/// A quiet heading in capitals.
pub fn section_heading(ui: &mut Ui, title: &str) {
    section_heading_with(ui, title, |_| ());
}

/// A section heading with widgets at its right end, added from right to left.
pub fn section_heading_with<R>(ui: &mut Ui, title: &str, add_trailing: impl FnOnce(&mut Ui) -> R) -> R {
    let words = RichText::new(title.to_uppercase()).font(theme::semibold(text::SMALL)).extra_letter_spacing(0.3).weak();
    ui.horizontal(|ui| {
        ui.label(words).widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, title));
        ui.with_layout(Layout::right_to_left(Align::Center), add_trailing).inner
    })
    .inner
}

/// A full-width text field with a magnifier. `label` is its hint and its name for screen readers.
pub fn search_field(ui: &mut Ui, id: egui::Id, query: &mut String, label: &str) -> Response {
    let colors: &Colors = theme::colors(ui);
    let outline: Color32 = if ui.memory(|memory| memory.has_focus(id)) { colors.accent } else { colors.raised };
    let frame = Frame::new()
        .fill(colors.raised)
        .stroke((1.0, outline))
        .corner_radius(RADIUS)
        .inner_margin(Margin::symmetric(8, 5));
    let has_room_for_hint = ui.available_width() > 3.0 * ROW_HEIGHT;
    let field = TextEdit::singleline(query)
        .id(id)
        .frame(frame)
        .prefix(RichText::new(format!("{} ", icon::MAGNIFYING_GLASS)).color(colors.weak))
        .hint_text(if has_room_for_hint { label } else { "" }.to_owned())
        .desired_width(f32::INFINITY);
    named(ui.add(field), label)
}

/// Gives a widget that shows no label of its own a name for screen readers.
pub fn named(response: Response, label: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(label));
    response
}

/// What an empty panel shows: an icon, and what to do next.
pub fn empty_hint(ui: &mut Ui, icon: &str, hint: &str) {
    ui.vertical_centered(|ui| {
        ui.add_space((ui.available_height() * 0.5 - 48.0).clamp(space::S, 64.0));
        let (rect, _) = ui.allocate_exact_size(Vec2::splat(28.0), Sense::hover());
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon, theme::regular(26.0), theme::colors(ui).wire);
        ui.add(egui::Label::new(RichText::new(hint).weak()).wrap());
    });
}

/// Lays out one line, cut with an ellipsis at `width`. It takes its colour from `Painter::galley`.
pub fn one_line(painter: &Painter, words: &str, font: FontId, width: f32) -> Arc<Galley> {
    const MAX_SHOWN_CHARS: usize = 300;
    let shown: String = words.chars().take(MAX_SHOWN_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let mut job = LayoutJob::simple_singleline(shown, font, Color32::PLACEHOLDER);
    job.wrap = TextWrapping::truncate_at_width(width.max(0.0));
    painter.layout_job(job)
}

/// Paints one line at the left of `rect`, centred vertically and cut to fit. Returns where it went.
pub fn paint_line(painter: &Painter, rect: Rect, words: &str, font: FontId, color: Color32) -> Rect {
    let galley: Arc<Galley> = one_line(painter, words, font, rect.width());
    let placed: Rect = Align2::LEFT_CENTER.anchor_size(rect.left_center(), galley.size());
    painter.galley(placed.min, galley, color);
    placed
}

fn paint_focus(ui: &Ui, response: &Response) {
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, RADIUS, (1.0, theme::colors(ui).accent), StrokeKind::Inside);
    }
}
