//! The timeline: a row for each node that has run and a bar for each activation. Dragging in it scrubs the run.

mod axis;
mod bars;
#[cfg(test)]
mod tests;
mod tools;

use axis::{Axis, TimeRange};
use egui::{
    Align, Align2, Layout, Rangef, Rect, Response, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, pos2, vec2,
};
use treewright_runtime::NodeIndex;
use treewright_sim::{Position, Recording, words};

use super::explanation;
use super::panel::Panel;
use super::theme::{self, Colors, RADIUS, ROW_HEIGHT, icon, space, text};
use super::widgets::{IconButton, empty_hint, paint_line};
use crate::command::{Command, DebuggerCommand};
use crate::workbench::Workbench;
use crate::workbench::debugger::Run;

const BAR_ROW_HEIGHT: f32 = 22.0;

#[derive(Default)]
pub struct TimelinePanel {
    /// `None` shows the whole run.
    zoomed: Option<TimeRange>,
    shows_branches: bool,
    /// Where the cursor was in the last frame, and the row that it brought into view.
    seen: Option<Position>,
    newest_row: Option<usize>,
    scrolled: f32,
}

impl Panel for TimelinePanel {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let Some(run) = workbench.debugger().run() else {
            *self = Self { shows_branches: self.shows_branches, ..Self::default() };
            let can_play: bool = workbench.can(&DebuggerCommand::PlayPause.into());
            let start: &str = if can_play { "Press Play (F5) or Step (F10)" } else { "Open a tree and play it" };
            return empty_hint(ui, icon::FILM_STRIP, &format!("{start}. Each node that runs gets a row here."));
        };
        let area: Rect = ui.available_rect_before_wrap();
        let label_width: f32 = (area.width() * 0.24).clamp(170.0, 260.0);
        let pixels = Rangef::new(area.left() + label_width + space::L, area.right() - space::XL - space::S);
        let has_moved = self.seen.replace(run.moment().position) != Some(run.moment().position);
        let axis: Axis = self.axis(ui, run, Rect::from_x_y_ranges(pixels, area.y_range()), has_moved);

        let (header, _) = ui.allocate_exact_size(vec2(area.width(), ROW_HEIGHT - space::XS), Sense::hover());
        let corner =
            UiBuilder::new().max_rect(header.with_max_x(pixels.min)).layout(Layout::left_to_right(Align::Center));
        self.tools(&mut ui.new_child(corner), workbench, commands, run);
        paint_grid(ui, run, &axis, header, area.bottom());
        let ruler: Response =
            ui.interact(header.with_min_x(pixels.min - space::M), ui.id().with("ruler"), Sense::click_and_drag());
        ruler.widget_info(|| WidgetInfo::slider(true, run.seconds(), "Playhead"));
        scrub(&ruler, run, &axis, commands);
        ruler.on_hover_text("Drag to go back and forth. Ctrl and the wheel zoom.");

        self.rows(ui, workbench, commands, run, &axis, has_moved);
        let now: f32 = axis.x(run.seconds());
        if pixels.expand(1.0).contains(now) {
            ui.painter().vline(now, header.bottom() - space::S..=area.bottom(), (1.5, theme::colors(ui).text));
        }
    }
}

impl TimelinePanel {
    fn tools(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, run: &Run) {
        ui.spacing_mut().item_spacing.x = space::XS;
        tools::show(ui, workbench, commands, run);
        let branches = IconButton::new(icon::TREE_STRUCTURE, "Show branches as well as leaves");
        self.shows_branches ^= ui.add(branches.selected(self.shows_branches)).clicked();
        if self.zoomed.is_some()
            && ui.add(IconButton::new(icon::ARROWS_OUT_LINE_HORIZONTAL, "Show the whole run")).clicked()
        {
            self.zoomed = None;
        }
    }

    /// Zooms and pans with the wheel over `plot`, and keeps a moving cursor in view.
    fn axis(&mut self, ui: &Ui, run: &Run, plot: Rect, has_moved: bool) -> Axis {
        let recording: &Recording = run.recording();
        let whole = TimeRange::fitting(recording.seconds(0), recording.seconds(u32::MAX));
        let axis = Axis { window: self.zoomed.unwrap_or(whole), pixels: plot.x_range() };
        if let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(plot)) {
            let (zoom, pan): (f32, f32) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta.x));
            let panned = TimeRange { start: axis.seconds(plot.left() - pan), ..axis.window };
            if zoom != 1.0 || pan != 0.0 {
                self.zoomed = panned.zoomed(zoom.into(), axis.seconds(pointer.x), whole);
            }
        }
        self.zoomed =
            self.zoomed.map(|window| if has_moved { window.showing(run.seconds()) } else { window }.within(whole));
        Axis { window: self.zoomed.unwrap_or(whole), ..axis }
    }

    fn rows(
        &mut self,
        ui: &mut Ui,
        workbench: &Workbench,
        commands: &mut Vec<Command>,
        run: &Run,
        axis: &Axis,
        has_moved: bool,
    ) {
        let nodes: &[NodeIndex] =
            if self.shows_branches { run.recording().started() } else { run.recording().leaves() };
        let view = workbench.active_path().and_then(|path| workbench.debugger().view(path));
        let selected: Option<NodeIndex> = view.zip(workbench.primary()).and_then(|(view, address)| view.node(address));
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().auto_shrink(false);
        let newest: Option<usize> =
            run.newest_node().filter(|_| has_moved).and_then(|node| nodes.iter().rposition(|each| *each == node));
        if let Some(row) = newest.filter(|row| self.newest_row.replace(*row) != Some(*row)) {
            // With a row to spare on either side.
            let top: f32 = row.saturating_sub(1) as f32 * BAR_ROW_HEIGHT;
            let bottom: f32 = (row + 2).min(nodes.len()) as f32 * BAR_ROW_HEIGHT;
            area = area.vertical_scroll_offset(self.scrolled.max(bottom - ui.available_height()).min(top));
        }
        let shown = area.show_rows(ui, BAR_ROW_HEIGHT, nodes.len(), |ui, rows| {
            let plot = Rect::from_x_y_ranges(axis.pixels.expand(space::M), ui.clip_rect().y_range());
            let response: Response = ui.interact(plot, egui::Id::new("timeline plot"), Sense::click_and_drag());
            scrub(&response, run, axis, commands);
            for node in &nodes[rows] {
                let row: Rect = ui.allocate_space(vec2(ui.available_width(), BAR_ROW_HEIGHT)).1;
                if label(ui, run, *node, row.with_max_x(plot.left()), selected == Some(*node)).clicked() {
                    commands.push(explanation::reveal(workbench, run, *node));
                }
                bars::paint(ui, run, axis, *node, row);
                let pointer = response.hover_pos().filter(|pointer| row.contains(*pointer) && !response.dragged());
                if let Some(words) = pointer.and_then(|pointer| bars::describe(run.recording(), axis, *node, pointer.x))
                {
                    response.clone().on_hover_text_at_pointer(words);
                }
            }
        });
        self.scrolled = shown.state.offset.y;
    }
}

fn label(ui: &Ui, run: &Run, node: NodeIndex, rect: Rect, is_selected: bool) -> Response {
    let colors: &Colors = theme::colors(ui);
    let title: String = words::title(run.outline(), node);
    let response: Response = ui.interact(rect, egui::Id::new(("timeline row", node)), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{title} timeline")));
    if is_selected || response.hovered() {
        ui.painter().rect_filled(rect, RADIUS, if is_selected { colors.selection } else { colors.raised });
    }
    let inner: Rect = rect.shrink2(vec2(space::M, 0.0));
    let painted: Rect = paint_line(ui.painter(), inner, &title, theme::regular(text::BODY), colors.text);
    if let Some(embedding) = run.outline().embedded_by(node).filter(|_| inner.right() - painted.right() > 40.0) {
        let rest: Rect = inner.with_min_x(painted.right() + space::M);
        paint_line(
            ui.painter(),
            rest,
            &words::title(run.outline(), embedding),
            theme::regular(text::SMALL),
            colors.weak,
        );
    }
    response
}

/// The time marks, and a dot for each thing that the designer did by hand.
fn paint_grid(ui: &Ui, run: &Run, axis: &Axis, header: Rect, bottom: f32) {
    let colors: &Colors = theme::colors(ui);
    for (x, label) in axis.marks() {
        ui.painter().text(
            pos2(x, header.top() + space::XS),
            Align2::CENTER_TOP,
            label,
            theme::regular(text::SMALL),
            colors.weak,
        );
        ui.painter().vline(x, header.bottom()..=bottom, (1.0, colors.border));
    }
    let by_hand = run.session().into_iter().flat_map(|session| session.interventions());
    for x in by_hand.map(|(_, entry)| axis.x(entry.at)).filter(|x| axis.pixels.contains(*x)) {
        ui.painter().circle_filled(pos2(x, header.bottom() - space::XS), 3.0, colors.accent);
    }
}

fn scrub(response: &Response, run: &Run, axis: &Axis, commands: &mut Vec<Command>) {
    let Some(pointer) = response.interact_pointer_pos() else { return };
    let (recording, seconds): (&Recording, f64) = (run.recording(), axis.seconds(axis.pixels.clamp(pointer.x)));
    let before: u32 = recording.tick_at(seconds);
    let is_nearer = recording.seconds(before + 1) - seconds < seconds - recording.seconds(before);
    let position = Position::end_of((before + u32::from(is_nearer)).min(recording.last_tick()));
    if position != run.moment().position || run.is_playing() {
        commands.push(DebuggerCommand::Seek(position).into());
    }
}
