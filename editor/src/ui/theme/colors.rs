//! The dark and light colours, named by what they are for.

use egui::Color32;
use treewright_diagram::Palette;
use treewright_model::Color;

#[derive(Debug)]
pub struct Colors {
    /// Behind the graph and inset groups.
    pub canvas: Color32,
    pub panel: Color32,
    /// Fields and buttons.
    pub raised: Color32,
    /// A field or button under the pointer.
    pub hovered: Color32,
    /// A node on the graph.
    pub card: Color32,
    pub border: Color32,
    /// Wires, guides and handles.
    pub wire: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    /// Text on the accent colour.
    pub on_accent: Color32,
    /// Behind a selected row.
    pub selection: Color32,
    /// Selected text, and the ring of a focused field.
    pub on_selection: Color32,
    pub running: Color32,
    pub success: Color32,
    pub failure: Color32,
    pub halted: Color32,
    pub warning: Color32,
    pub error: Color32,
    /// The name of a blackboard key.
    pub key: Color32,
    pub composite: Color32,
    pub decorator: Color32,
    pub embedded: Color32,
    /// The colours of the graph, which exported pictures share.
    pub diagram: &'static Palette,
}

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub const fn color32(Color([red, green, blue, _]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

static DARK: Colors = Colors {
    canvas: color32(Palette::DARK.canvas),
    panel: rgb(0x1e2128),
    raised: rgb(0x2a2e37),
    hovered: rgb(0x353a46),
    card: color32(Palette::DARK.card),
    border: color32(Palette::DARK.border),
    wire: color32(Palette::DARK.wire),
    text: color32(Palette::DARK.text),
    weak: color32(Palette::DARK.weak),
    accent: rgb(0x4c8dff),
    on_accent: rgb(0xffffff),
    selection: rgb(0x293c5e),
    on_selection: rgb(0xa3c4ff),
    running: rgb(0xffc14d),
    success: rgb(0x5bd68a),
    failure: rgb(0xff7373),
    halted: rgb(0xa9a3c9),
    warning: rgb(0xf5a962),
    error: color32(Palette::DARK.error),
    key: rgb(0x5ad1d1),
    composite: color32(Palette::DARK.composite),
    decorator: color32(Palette::DARK.decorator),
    embedded: color32(Palette::DARK.embedded),
    diagram: &Palette::DARK,
};

static LIGHT: Colors = Colors {
    canvas: color32(Palette::LIGHT.canvas),
    panel: rgb(0xfcfcfd),
    raised: rgb(0xeaedf2),
    hovered: rgb(0xdde1e9),
    card: color32(Palette::LIGHT.card),
    border: color32(Palette::LIGHT.border),
    wire: color32(Palette::LIGHT.wire),
    text: color32(Palette::LIGHT.text),
    weak: color32(Palette::LIGHT.weak),
    accent: rgb(0x2468e5),
    on_accent: rgb(0xffffff),
    selection: rgb(0xbfd5fc),
    on_selection: rgb(0x1a4fb3),
    running: rgb(0xa56300),
    success: rgb(0x157f42),
    failure: rgb(0xcc3030),
    halted: rgb(0x6a6396),
    warning: rgb(0xb45309),
    error: color32(Palette::LIGHT.error),
    key: rgb(0x087a80),
    composite: color32(Palette::LIGHT.composite),
    decorator: color32(Palette::LIGHT.decorator),
    embedded: color32(Palette::LIGHT.embedded),
    diagram: &Palette::LIGHT,
};

impl Colors {
    pub fn of(theme: egui::Theme) -> &'static Self {
        if theme == egui::Theme::Dark { &DARK } else { &LIGHT }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The WCAG contrast ratio.
    fn contrast(one: Color32, other: Color32) -> f32 {
        let luminance = |color: Color32| {
            let linear: egui::Rgba = color.into();
            0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
        };
        luminance(one).max(luminance(other)) / luminance(one).min(luminance(other))
    }

    #[test]
    fn every_text_colour_is_readable_on_panels_and_cards() {
        for c in [&DARK, &LIGHT] {
            assert!(contrast(c.on_selection, c.selection) >= 4.5);
            for ink in [
                c.text,
                c.weak,
                c.running,
                c.success,
                c.failure,
                c.halted,
                c.warning,
                c.error,
                c.key,
                color32(c.diagram.dialogue),
                color32(c.diagram.comment),
            ] {
                for paper in [c.panel, c.card] {
                    assert!(contrast(ink, paper) >= 4.5, "{ink:?} on {paper:?}");
                }
            }
        }
    }
}
