//! The buttons that float on the graph.

use egui::{Align, Align2, Id, Layout, Rect, Sense, StrokeKind, Ui, UiBuilder, Vec2, vec2};
use treewright_diagram::Style;

use crate::command::{Command, Entry, Pick, ViewCommand, WindowCommand, entry_of};
use crate::ui::nodes::Scene;
use crate::ui::theme::{RADIUS, ROW_HEIGHT, icon, space};
use crate::ui::widgets::{self, IconButton};

const BUTTONS: usize = 7;
pub const SIZE: Vec2 = vec2(BUTTONS as f32 * ROW_HEIGHT + space::S, ROW_HEIGHT + space::S);
/// In the order in which it tries them. Notices and floating windows stand at the bottom.
pub const CORNERS: [Align2; 4] = [Align2::LEFT_TOP, Align2::RIGHT_TOP, Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM];

pub fn show(ui: &mut Ui, scene: &Scene, rect: Rect, commands: &mut Vec<Command>) {
    let layout_icon: &str = match scene.layout.diagram.style {
        Style::Compact => icon::TREE_VIEW,
        Style::TopDown => icon::NETWORK,
        Style::LeftToRight => icon::TREE_STRUCTURE,
    };
    let buttons: [(&str, Command); BUTTONS] = [
        (icon::MINUS, ViewCommand::ZoomOut.into()),
        (icon::PLUS, ViewCommand::ZoomIn.into()),
        (icon::CORNERS_OUT, ViewCommand::Fit.into()),
        (layout_icon, ViewCommand::NextStyle.into()),
        (icon::ARROWS_IN_LINE_VERTICAL, ViewCommand::FoldAll.into()),
        (icon::ARROWS_OUT_LINE_VERTICAL, ViewCommand::UnfoldAll.into()),
        (icon::SIDEBAR_SIMPLE, WindowCommand::TogglePanels.into()),
    ];
    // A click between two buttons must not reach the card behind.
    ui.interact(rect, Id::new("graph controls"), Sense::CLICK);
    ui.painter().rect(rect, RADIUS, scene.colors.panel, (1.0, scene.colors.border), StrokeKind::Inside);
    let mut bar: Ui = ui.new_child(
        UiBuilder::new()
            .id_salt("graph controls")
            .max_rect(rect.shrink(3.0))
            .layout(Layout::left_to_right(Align::Center)),
    );
    bar.spacing_mut().item_spacing.x = space::XS;
    for (icon, command) in buttons {
        let Some(entry): Option<&Entry> = entry_of(&command) else { continue };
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
