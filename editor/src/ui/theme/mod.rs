//! The look: colours named by purpose, one spacing scale, fonts, icons, and the style of egui's own widgets.

mod colors;
mod file_icons;
mod fonts;
mod icons;
mod metrics;
mod style;

pub use colors::{Colors, color32};
pub use egui_phosphor::regular as icon;
pub use file_icons::file_icon;
pub use fonts::{add_system_fallbacks, regular, semibold};
pub use icons::{ColoredIcon, icon_or, named_icons, node_look, severity_look, status_look};
pub use metrics::{RADIUS, ROW_HEIGHT, space, text};

/// Installs the fonts and both themes. Call it before the first frame: fonts take effect from the next one.
pub fn install(ctx: &egui::Context) {
    ctx.set_fonts(fonts::definitions());
    for theme in [egui::Theme::Dark, egui::Theme::Light] {
        ctx.set_style_of(theme, style::style(theme));
    }
}

/// The colours of the theme that `ui` is drawn in.
pub fn colors(ui: &egui::Ui) -> &'static Colors {
    Colors::of(egui::Theme::from_dark_mode(ui.visuals().dark_mode))
}

/// Semibold body text in the main text colour.
pub fn strong(words: impl Into<String>) -> egui::RichText {
    egui::RichText::new(words).font(semibold(text::BODY)).strong()
}

/// Small, quiet text.
pub fn detail(words: impl Into<String>) -> egui::RichText {
    egui::RichText::new(words).small().weak()
}

/// The frame of a side, top or bottom panel.
pub fn panel_frame(ui: &egui::Ui) -> egui::Frame {
    egui::Frame::new().fill(colors(ui).panel).inner_margin(space::M)
}

/// The frame of a group within a panel, such as one item of a list.
pub fn inset_frame(ui: &egui::Ui) -> egui::Frame {
    let colors: &Colors = colors(ui);
    egui::Frame::new().fill(colors.canvas).stroke((1.0, colors.border)).corner_radius(RADIUS).inner_margin(space::M)
}

/// The frame of a notice, tinted with `color`.
pub fn notice_frame(color: egui::Color32) -> egui::Frame {
    egui::Frame::new().fill(tint(color)).corner_radius(RADIUS).inner_margin(space::M)
}

/// A faint `color` that text stays readable on.
pub fn tint(color: egui::Color32) -> egui::Color32 {
    color.gamma_multiply(0.11)
}
