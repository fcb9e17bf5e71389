//! The native window's size, place and icon.

use egui::{Context, IconData, Pos2, Rect, Vec2, ViewportBuilder, ViewportCommand, ViewportInfo, vec2};

use crate::workbench::WindowLayout;

/// Less than a 1280x720 screen has at 150%.
const MIN_SIZE: [f32; 2] = [760.0, 400.0];
/// What a title bar, a frame and a taskbar take of a screen.
const SCREEN_MARGIN: Vec2 = vec2(16.0, 80.0);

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

/// Shrinks a window that is too large for its screen, and centres it. Gives whether the screen's size is known yet.
pub fn fit_to_screen(ctx: &Context) -> bool {
    let window: ViewportInfo = ctx.input(|input| input.viewport().clone());
    let Some(screen) = window.monitor_size.filter(|size| size.min_elem() > 1.0) else { return false };
    let (size, room) = (ctx.content_rect().size(), screen - SCREEN_MARGIN / ctx.zoom_factor());
    let fills_screen = window.maximized == Some(true) || window.fullscreen == Some(true);
    if !fills_screen && size.min(room) != size {
        ctx.send_viewport_cmd(ViewportCommand::InnerSize(size.min(room)));
        // The position counts from the first monitor, so a window on another one stays where it is.
        if window.outer_rect.is_some_and(|rect| rect.left() < screen.x && rect.center().x > 0.0) {
            ctx.send_viewport_cmd(ViewportCommand::OuterPosition(((room - size.min(room)) / 2.0).to_pos2()));
        }
    }
    true
}

fn icon() -> IconData {
    eframe::icon_data::from_png_bytes(include_bytes!("../../packaging/icon/treewright.png")).unwrap_or_default()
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

#[cfg(test)]
mod tests {
    use egui::{RawInput, ViewportId};

    use super::*;

    /// The size that a window of the default size asks for on a screen.
    fn size_on(screen: Vec2, is_maximized: bool) -> Option<Vec2> {
        let window = Rect::from_min_size(Pos2::ZERO, WindowLayout::DEFAULT_WINDOW_SIZE.into());
        let mut input = RawInput { screen_rect: Some(window), ..RawInput::default() };
        let info = ViewportInfo { monitor_size: Some(screen), maximized: Some(is_maximized), ..Default::default() };
        input.viewports.insert(ViewportId::ROOT, info);
        let mut output = Context::default().run_ui(input, |ui| assert!(fit_to_screen(ui.ctx())));
        output.textures_delta.clear();
        output.viewport_output[&ViewportId::ROOT].commands.iter().find_map(|command| match command {
            ViewportCommand::InnerSize(size) => Some(*size),
            _ => None,
        })
    }

    #[test]
    fn the_first_window_leaves_room_for_its_frame_and_the_taskbar() {
        assert_eq!(size_on(vec2(1600.0, 900.0), false), Some(vec2(1584.0, 820.0)));
        let small = size_on(vec2(1280.0, 720.0) / 1.5, false).unwrap();
        assert_eq!(small.max(MIN_SIZE.into()), small, "the window may be that small");
        assert_eq!(size_on(vec2(1920.0, 1080.0), false), None);
        assert_eq!(size_on(vec2(1600.0, 900.0), true), None);
    }
}
