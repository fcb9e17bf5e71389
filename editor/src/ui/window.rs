//! Lays the panels out in the window.

use egui::{Align, CentralPanel, Frame, Margin, Rangef, Rect, Ui, UiBuilder};
use treewright_project::document::Content;

use super::docking::{Edge, adjustable, fill, shown_size};
use super::panel::Panel;
use super::panels::{DockTabs, overlays};
use super::theme::{self, space};
use super::{
    dialogs, finder, graph, lines, live, menus, outline, pages, palette, properties, scenario_editor, status, tabs,
    transport, why, widgets,
};
use crate::command::{Command, Dock, Pane};
use crate::workbench::{WindowLayout, Workbench};

const TOP_BAR_HEIGHT: f32 = 44.0;
const SEARCH_WIDTH: f32 = 220.0;
/// The search box of a narrow window, until it is used: only its magnifier.
const FOLDED_SEARCH_WIDTH: f32 = 41.0;
/// In a narrower window, the bottom panel reaches under the left one, and the top bar is packed.
const NARROW_WINDOW_WIDTH: f32 = 1150.0;
/// Enough for tabs, a toolbar and three rows.
const MIN_BOTTOM_HEIGHT: f32 = 150.0;
/// A line takes two rows, so the Lines view asks for more, up to a share of the window.
const MIN_LINES_HEIGHT: f32 = 235.0;
const MAX_LINES_SHARE: f32 = 0.6;
/// The left panel's tabs, with their margins.
const LEFT_TABS_HEIGHT: f32 = 42.0;
/// Enough for five matches and the help.
const SEARCHING_PALETTE_HEIGHT: f32 = 370.0;

pub struct Window {
    left: DockTabs,
    bottom: DockTabs,
    overlays: Vec<Box<dyn Panel>>,
    tabs: tabs::TabBar,
    status: status::StatusBar,
    transport: transport::TransportBar,
    finder: finder::Finder,
    graph: graph::GraphPanel,
    scenario_editor: scenario_editor::ScenarioEditor,
    translation: lines::LinesPanel,
    palette: palette::PalettePanel,
    properties: properties::PropertiesPanel,
    why: why::WhyPanel,
    dialogs: dialogs::Dialogs,
}

impl Window {
    pub fn new() -> Self {
        Self {
            left: DockTabs::new(Dock::Left),
            bottom: DockTabs::new(Dock::Bottom),
            overlays: overlays(),
            tabs: Default::default(),
            status: Default::default(),
            transport: Default::default(),
            finder: Default::default(),
            graph: Default::default(),
            scenario_editor: Default::default(),
            translation: Default::default(),
            palette: Default::default(),
            properties: Default::default(),
            why: Default::default(),
            dialogs: Default::default(),
        }
    }

    /// Returns the layout, as the designer may have dragged it.
    pub fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) -> WindowLayout {
        let mut layout: WindowLayout = workbench.settings.layout.clone();
        let frame: Frame = theme::panel_frame(ui);
        egui::Panel::top("top bar")
            .frame(frame)
            .exact_size(TOP_BAR_HEIGHT)
            .show(ui, |ui| self.top_bar(ui, workbench, commands));

        let status = egui::Panel::bottom("status")
            .frame(frame.inner_margin(Margin::symmetric(12, 0)))
            .exact_size(status::HEIGHT);
        fill(ui, status, |ui| {
            self.status.show(ui, workbench, commands, |ui, commands| {
                self.transport.show_displaced(ui, workbench, commands);
                live::status_mark(ui, workbench, commands);
            });
        });

        let shows_panels = !layout.hides_panels || workbench.active_tree().is_none();
        if shows_panels {
            self.docks(ui, workbench, commands, &mut layout);
        }
        if shows_panels && !workbench.tabs().is_empty() {
            let tabs = egui::Panel::top("tabs").frame(frame.inner_margin(0)).show_separator_line(false);
            fill(ui, tabs.exact_size(tabs::HEIGHT), |ui| self.tabs.show(ui, workbench, commands));
        }
        let canvas = CentralPanel::no_frame().frame(Frame::new().fill(theme::colors(ui).canvas));
        let centre: Rect = canvas.show(ui, |ui| self.centre(ui, workbench, commands)).response.rect;

        pages::drop_hint(ui, centre);
        status::notices(ui, centre, workbench, commands);
        for overlay in &mut self.overlays {
            overlay.show(ui, workbench, commands);
        }
        self.dialogs.show(ui, workbench, commands);
        layout
    }

    fn docks(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, layout: &mut WindowLayout) {
        let frame = theme::panel_frame(ui);
        let sides = Rangef::new(230.0, (ui.available_width() * 0.35).max(230.0));
        // An edge that comes earlier gets the corners.
        let edges = if is_narrow(ui) {
            [Edge::Right, Edge::Bottom, Edge::Left]
        } else {
            [Edge::Left, Edge::Right, Edge::Bottom]
        };
        for edge in edges {
            match edge {
                Edge::Left => {
                    let left = |ui: &mut Ui| self.left(ui, workbench, commands, &mut layout.palette_height);
                    adjustable(ui, edge, "left", frame.inner_margin(0), sides, &mut layout.left_width, left);
                }
                Edge::Right if workbench.active_tree().is_some() => {
                    adjustable(ui, edge, "right", frame.inner_margin(space::L), sides, &mut layout.right_width, |ui| {
                        super::panel_focus::around(ui, workbench, Pane::Properties, |ui| {
                            self.properties.show(ui, workbench, commands, &mut |ui, commands| {
                                self.why.show(ui, workbench, commands)
                            })
                        });
                    });
                }
                Edge::Bottom if layout.is_bottom_open => {
                    let bottom = |ui: &mut Ui| self.bottom.show(ui, workbench, commands, layout.bottom_pane);
                    let for_lines =
                        (ui.available_height() * MAX_LINES_SHARE).clamp(MIN_BOTTOM_HEIGHT, MIN_LINES_HEIGHT);
                    let least = if layout.bottom_pane == Pane::Lines { for_lines.round() } else { MIN_BOTTOM_HEIGHT };
                    let range = heights(ui, least);
                    adjustable(ui, edge, "bottom", frame, range, &mut layout.bottom_height, bottom);
                }
                Edge::Right | Edge::Bottom => {}
            }
        }
    }

    fn centre(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let path: &str = workbench.active_path().unwrap_or_default();
        match workbench.document().content(path) {
            Some(Content::Tree(_)) => self.graph.show(ui, workbench, commands),
            Some(Content::Scenario(_)) => self.scenario_editor.show(ui, workbench, commands),
            Some(Content::Catalog(catalog)) => pages::catalog(ui, workbench, commands, path, catalog),
            Some(Content::Translation(_)) => self.translation.show_file(ui, workbench, commands, path),
            Some(Content::Unreadable) => pages::unreadable(ui, workbench, path),
            None if workbench.is_loading() => widgets::empty_hint(ui, theme::icon::HOURGLASS, "Opening the project…"),
            None => pages::welcome(ui, workbench, commands),
        }
    }

    fn top_bar(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let bar: Rect = ui.max_rect();
        let is_narrow = is_narrow(ui);
        let search_width = if is_narrow && !self.finder.is_open() { FOLDED_SEARCH_WIDTH } else { SEARCH_WIDTH };
        let (rest, search): (Rect, Rect) = bar.split_left_right_at_x(bar.right() - search_width);
        let row = |rect: Rect| UiBuilder::new().max_rect(rect).layout(egui::Layout::left_to_right(Align::Center));
        let menus_end: f32 = ui
            .scope_builder(row(rest), |ui| {
                egui::MenuBar::new().ui(ui, |ui| {
                    if is_narrow {
                        ui.spacing_mut().item_spacing.x = 0.0;
                    }
                    menus::show(ui, workbench, commands);
                    ui.cursor().left()
                })
            })
            .inner
            .inner;
        let start: f32 = (bar.center().x - 380.0).max(menus_end + space::L);
        let transport: Rect = rest.with_min_x(start).with_max_x((rest.right() - space::L).max(start));
        let mut between: Ui = ui.new_child(row(transport).id_salt("transport"));
        between.shrink_clip_rect(transport.expand(space::S));
        self.transport.show(&mut between, workbench, commands);
        self.finder.show(&mut ui.new_child(row(search).id_salt("finder")), workbench, commands);
    }

    fn left(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, palette_height: &mut f32) {
        if workbench.active_tree().is_some() {
            self.palette(ui, workbench, commands, palette_height);
        }
        // A scroll area has a least height, which a palette in use may not leave it.
        ui.shrink_clip_rect(ui.available_rect_before_wrap());
        Frame::new().inner_margin(Margin { left: 4, right: 4, top: 6, bottom: 0 }).show(ui, |ui| {
            self.left.show(ui, workbench, commands, workbench.settings.layout.left_pane);
        });
    }

    /// Unless the designer has opened or folded it, the palette is open while the outline leaves room for it.
    fn palette(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, height: &mut f32) {
        let (frame, room) = (theme::panel_frame(ui), ui.available_height() - LEFT_TABS_HEIGHT);
        let mut range = heights(ui, 120.0);
        let needed = outline::height_of(workbench.layout().rows.len()) + shown_size(ui, Edge::Bottom, range, *height);
        let is_open = workbench.settings.layout.is_palette_open.unwrap_or(needed <= room);
        let is_in_use = self.palette.is_in_use(workbench);
        if self.palette.is_searching() || is_in_use && !is_open {
            range.min = SEARCHING_PALETTE_HEIGHT.min(room).max(range.min);
            range.max = range.max.max(range.min);
        }
        let palette = |ui: &mut Ui| self.palette.show(ui, workbench, commands, is_open);
        if is_open || is_in_use {
            adjustable(ui, Edge::Bottom, "palette", frame, range, height, palette);
        } else {
            let folded = egui::Panel::bottom("palette").frame(frame).resizable(false);
            fill(ui, folded.exact_size(palette::FOLDED_HEIGHT + frame.total_margin().sum().y), palette);
        }
    }
}

fn is_narrow(ui: &Ui) -> bool {
    ui.ctx().content_rect().width() < NARROW_WINDOW_WIDTH
}

fn heights(ui: &Ui, least: f32) -> Rangef {
    Rangef::new(least, (ui.available_height() * 0.7).max(least))
}
