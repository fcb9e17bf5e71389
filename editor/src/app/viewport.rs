//! The native window's size, place and icon.

use egui::{Color32, Context, IconData, Pos2, Rect, ViewportBuilder, ViewportInfo, pos2};

use crate::ui::theme::Colors;
use crate::workbench::WindowLayout;

const MIN_SIZE: [f32; 2] = [900.0, 560.0];

pub fn viewport(layout: &WindowLayout) -> ViewportBuilder {
    let viewport = ViewportBuilder::default()
        .with_app_id("treewright")
        .with_icon(icon())
        .with_inner_size(layout.window_size.unwrap_or(WindowLayout::DEFAULT_WINDOW_SIZE))
        .with_min_inner_size(MIN_SIZE)
        .with_clamp_size_to_monitor_size(true)
        .with_maximized(layout.is_maximized);
    ViewportBuilder { position: layout.window_position.map(Into::into), ..viewport }
}

/// A parent and two children, white on blue.
fn icon() -> IconData {
    const SIDE: u32 = 128;
    // Left, top, right, bottom and corner radius.
    const TILE: [f32; 5] = [4.0, 4.0, 124.0, 124.0, 26.0];
    const TREE: [[f32; 5]; 7] = [
        [44.0, 22.0, 84.0, 48.0, 7.0],
        [18.0, 80.0, 58.0, 106.0, 7.0],
        [70.0, 80.0, 110.0, 106.0, 7.0],
        [61.0, 44.0, 67.0, 66.0, 1.0],
        [35.0, 61.0, 93.0, 67.0, 3.0],
        [35.0, 62.0, 41.0, 84.0, 3.0],
        [87.0, 62.0, 93.0, 84.0, 3.0],
    ];
    let pixel = |at: u32| {
        let centre: Pos2 = pos2((at % SIDE) as f32 + 0.5, (at / SIDE) as f32 + 0.5);
        let cover = |[left, top, right, bottom, radius]: [f32; 5]| {
            let core = Rect::from_min_max(pos2(left, top), pos2(right, bottom)).shrink(radius);
            (radius + 0.5 - core.distance_to_pos(centre)).clamp(0.0, 1.0)
        };
        let ink: f32 = TREE.into_iter().map(cover).fold(0.0, f32::max);
        let [red, green, blue, _] = Colors::of(egui::Theme::Dark).accent.lerp_to_gamma(Color32::WHITE, ink).to_array();
        [red, green, blue, (cover(TILE) * 255.0) as u8]
    };
    IconData { rgba: (0..SIDE * SIDE).flat_map(pixel).collect(), width: SIDE, height: SIDE }
}

/// The layout with the window's size and place as they are now, at any interface scale.
pub fn with_window_place(ctx: &Context, mut layout: WindowLayout) -> WindowLayout {
    let (window, zoom): (ViewportInfo, f32) = (ctx.input(|input| input.viewport().clone()), ctx.zoom_factor());
    layout.is_maximized = window.maximized.unwrap_or(layout.is_maximized);
    if !layout.is_maximized && window.minimized != Some(true) && window.fullscreen != Some(true) {
        layout.window_size = Some((ctx.content_rect().size() * zoom).round().into());
        // A place on another monitor is not kept, since that monitor may be gone next time.
        let on_first_monitor = |corner: &Pos2| {
            window.monitor_size.is_some_and(|size| Rect::from_min_size(Pos2::ZERO, size).contains(*corner))
        };
        let corner: Option<Pos2> = window.outer_rect.map(|rect| rect.min).filter(on_first_monitor);
        layout.window_position = corner.map(|corner| (corner * zoom).round().into());
    }
    layout
}
