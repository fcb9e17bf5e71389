//! The buttons that float on the graph.

use egui::{Align, Align2, Id, Layout, Rect, Sense, StrokeKind, Ui, UiBuilder, vec2};

use super::canvas::Canvas;
use crate::command::{Command, Entry, Pick, ViewCommand, entry_of};
use crate::layout::Orientation;
use crate::ui::nodes::Scene;
use crate::ui::theme::{RADIUS, ROW_HEIGHT, icon, space};
use crate::ui::widgets::{self, IconButton};

pub fn show(ui: &mut Ui, scene: &Scene, canvas: &Canvas, commands: &mut Vec<Command>) {
    let turn: &str = match canvas.projection.orientation {
        Orientation::TopDown => icon::TREE_STRUCTURE,
        Orientation::LeftToRight => icon::NETWORK,
    };
    let buttons: [(&str, ViewCommand); 6] = [
        (icon::MINUS, ViewCommand::ZoomOut),
        (icon::PLUS, ViewCommand::ZoomIn),
        (icon::CORNERS_OUT, ViewCommand::Fit),
        (turn, ViewCommand::ToggleOrientation),
        (icon::ARROWS_IN_LINE_VERTICAL, ViewCommand::FoldAll),
        (icon::ARROWS_OUT_LINE_VERTICAL, ViewCommand::UnfoldAll),
    ];
    let size = vec2(buttons.len() as f32 * ROW_HEIGHT + space::S, ROW_HEIGHT + space::S);
    let rect: Rect = Align2::RIGHT_BOTTOM.align_size_within_rect(size, canvas.area.shrink(space::L));
    // A click between two buttons must not reach the card behind.
    ui.interact(rect, Id::new("graph controls"), Sense::CLICK);
    ui.painter().rect(rect, RADIUS, scene.colors.panel, (1.0, scene.colors.border), StrokeKind::Inside);
    let mut bar: Ui =
        ui.new_child(UiBuilder::new().max_rect(rect.shrink(3.0)).layout(Layout::left_to_right(Align::Center)));
    bar.spacing_mut().item_spacing.x = space::XS;
    for (icon, command) in buttons {
        let Some(entry): Option<&Entry> = entry_of(&command.into()) else { continue };
        if bar.add(IconButton::new(icon, &entry.label).shortcut(&entry.shortcut_text())).clicked() {
            commands.push(entry.command.clone());
        }
    }
}

/// What a tree with no nodes shows.
pub fn show_start(ui: &mut Ui, area: Rect, commands: &mut Vec<Command>) {
    let rect = Rect::from_center_size(area.center(), vec2(320.0, 140.0));
    let mut ui: Ui = ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::Center)));
    widgets::empty_hint(
        &mut ui,
        icon::TREE_STRUCTURE,
        "This tree is empty. Most start with a Sequence or a Priority. Add one, or drag it here from the palette.",
    );
    ui.add_space(space::S);
    ui.set_max_width(170.0);
    if widgets::tooltip(
        widgets::primary_button(&mut ui, icon::PLUS, "Add the first node"),
        "Choose it in the palette",
        "Space",
    )
    .clicked()
    {
        commands.push(Pick::Add(None).into());
    }
}
