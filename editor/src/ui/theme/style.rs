//! Makes egui's own widgets match the theme.

use egui::style::{ScrollStyle, Selection, Spacing, WidgetVisuals, Widgets};
use egui::{Color32, FontId, Margin, Shadow, Stroke, Style, TextStyle, Theme, Visuals, vec2};

use super::{Colors, RADIUS, ROW_HEIGHT, regular, semibold, space, text};

pub(super) fn style(theme: Theme) -> Style {
    let mut style = Style {
        text_styles: [
            (TextStyle::Small, regular(text::SMALL)),
            (TextStyle::Body, regular(text::BODY)),
            (TextStyle::Button, regular(text::BODY)),
            (TextStyle::Heading, semibold(text::HEADING)),
            (TextStyle::Monospace, FontId::monospace(text::BODY - 1.0)),
        ]
        .into(),
        spacing: spacing(),
        visuals: visuals(theme),
        ..Style::default()
    };
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;
    // Lists that show only the rows in view put another row in the same place whenever they scroll.
    #[cfg(debug_assertions)]
    {
        style.debug.warn_if_rect_changes_id = false;
        style.debug.show_unaligned = false;
    }
    style
}

fn spacing() -> Spacing {
    Spacing {
        item_spacing: vec2(space::M, space::S + space::XS),
        button_padding: vec2(space::M, space::S),
        interact_size: vec2(40.0, ROW_HEIGHT - space::XS),
        window_margin: Margin::from(space::XL),
        menu_margin: Margin::from(space::S + space::XS),
        indent: space::XL,
        icon_width: 16.0,
        icon_spacing: space::S + space::XS,
        tooltip_width: 360.0,
        combo_height: 320.0,
        scroll: ScrollStyle {
            bar_width: 8.0,
            floating_width: 4.0,
            active_handle_opacity: 0.3,
            interact_handle_opacity: 0.55,
            ..ScrollStyle::floating()
        },
        ..Spacing::default()
    }
}

fn visuals(theme: Theme) -> Visuals {
    let dark = theme == Theme::Dark;
    let colors: &Colors = Colors::of(theme);
    let shade = Color32::from_black_alpha(if dark { 110 } else { 36 });
    let mut visuals = Visuals {
        widgets: widgets(colors),
        selection: Selection { bg_fill: colors.selection, stroke: Stroke::new(1.0, colors.on_selection) },
        weak_text_color: Some(colors.weak),
        hyperlink_color: colors.composite,
        faint_bg_color: colors.raised.gamma_multiply(0.4),
        extreme_bg_color: colors.canvas,
        text_edit_bg_color: Some(colors.raised),
        code_bg_color: colors.raised,
        warn_fg_color: colors.warning,
        error_fg_color: colors.error,
        panel_fill: colors.panel,
        window_fill: colors.panel,
        window_stroke: Stroke::new(1.0, colors.border),
        window_corner_radius: (2 * RADIUS).into(),
        window_highlight_topmost: false,
        window_shadow: Shadow { offset: [0, 8], blur: 28, spread: 0, color: shade },
        menu_corner_radius: (RADIUS + 3).into(),
        popup_shadow: Shadow { offset: [0, 4], blur: 14, spread: 0, color: shade },
        slider_trailing_fill: true,
        ..theme.default_visuals()
    };
    visuals.text_cursor.stroke = Stroke::new(1.5, colors.accent);
    // A blinking cursor would keep an idle window repainting.
    visuals.text_cursor.blink = false;
    visuals
}

fn widgets(colors: &Colors) -> Widgets {
    let state = |fill: Color32, outline: Color32| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::new(1.0, outline),
        corner_radius: RADIUS.into(),
        fg_stroke: Stroke::new(1.2, colors.text),
        expansion: 0.0,
    };
    Widgets {
        noninteractive: state(colors.panel, colors.border),
        inactive: state(colors.raised, colors.wire.gamma_multiply(0.5)),
        hovered: state(colors.hovered, colors.wire),
        active: state(colors.hovered, colors.accent),
        open: state(colors.hovered, colors.border),
    }
}
