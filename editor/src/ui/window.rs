//! Lays the panels out in the window.

use egui::{Align, CentralPanel, Frame, Margin, Panel, Rangef, Rect, Ui, UiBuilder};
use treewright_project::document::Content;

use super::docking::{Edge, adjustable, fill};
use super::theme::{self, space};
use super::*;
use crate::command::{Command, Pane};
use crate::workbench::{WindowLayout, Workbench};

const TOP_BAR_HEIGHT: f32 = 44.0;
const SEARCH_WIDTH: f32 = 220.0;
/// Enough for five matches and the help.
const SEARCHING_PALETTE_HEIGHT: f32 = 370.0;

const LEFT_PANES: [(Pane, &str); 2] = [(Pane::Outline, "Outline"), (Pane::Files, "Files")];
const BOTTOM_PANES: [(Pane, &str); 6] = [
    (Pane::Timeline, "Timeline"),
    (Pane::Blackboard, "Blackboard"),
    (Pane::Problems, "Problems"),
    (Pane::Log, "Log"),
    (Pane::Scenarios, "Scenarios"),
    (Pane::Audit, "Node types"),
];

#[derive(Default)]
pub struct Window {
    tabs: tabs::Panel,
    files: files::Panel,
    status: status::Panel,
    dialogs: dialogs::Panel,
    outline: outline::Panel,
    graph: graph::Panel,
    palette: palette::Panel,
    properties: properties::Panel,
    why: why::Panel,
    finder: finder::Panel,
    transport: transport::Panel,
    timeline: timeline::Panel,
    blackboard: blackboard::Panel,
    problems: problems::Panel,
    log: log::Panel,
    scenario_editor: scenario_editor::Panel,
    scenarios: scenarios::Panel,
    audit: audit::Panel,
    declare: declare::Panel,
    extract: extract::Panel,
    live: live::Panel,
    import: import::Panel,
    conflicts: conflicts::Panel,
}

impl Window {
    /// Gives the layout, as the designer may have dragged it.
    pub fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) -> WindowLayout {
        let mut layout: WindowLayout = workbench.settings.layout.clone();
        let frame: Frame = theme::panel_frame(ui);
        Panel::top("top bar")
            .frame(frame)
            .exact_size(TOP_BAR_HEIGHT)
            .show(ui, |ui| self.top_bar(ui, workbench, commands));

        let status: Panel =
            Panel::bottom("status").frame(frame.inner_margin(Margin::symmetric(12, 0))).exact_size(status::HEIGHT);
        fill(ui, status, |ui| {
            self.status.show(ui, workbench, commands);
            live::status_mark(ui, workbench, commands);
        });

        let sides: Rangef = Rangef::new(230.0, (ui.available_width() * 0.35).max(230.0));
        adjustable(ui, Edge::Left, "left", frame.inner_margin(0), sides, &mut layout.left_width, |ui| {
            self.left(ui, workbench, commands, &mut layout.palette_height);
        });
        if workbench.active_tree().is_some() {
            adjustable(ui, Edge::Right, "right", frame.inner_margin(space::L), sides, &mut layout.right_width, |ui| {
                self.properties
                    .show(ui, workbench, commands, &mut |ui, commands| self.why.show(ui, workbench, commands));
            });
        }
        if layout.is_bottom_open {
            let show = |ui: &mut Ui| self.bottom(ui, workbench, commands);
            adjustable(ui, Edge::Bottom, "bottom", frame, heights(ui), &mut layout.bottom_height, show);
        }
        if !workbench.tabs().is_empty() {
            let tabs: Panel = Panel::top("tabs").frame(frame.inner_margin(0)).show_separator_line(false);
            fill(ui, tabs.exact_size(tabs::HEIGHT), |ui| self.tabs.show(ui, workbench, commands));
        }
        let canvas: CentralPanel = CentralPanel::no_frame().frame(Frame::new().fill(theme::colors(ui).canvas));
        let centre: Rect = canvas.show(ui, |ui| self.centre(ui, workbench, commands)).response.rect;

        pages::drop_hint(ui, centre);
        status::notices(ui, centre, workbench, commands);
        self.declare.show(ui, workbench, commands);
        self.extract.show(ui, workbench, commands);
        self.live.show(ui, workbench, commands);
        self.import.show(ui, workbench, commands);
        self.conflicts.show(ui, workbench, commands);
        self.dialogs.show(ui, workbench, commands);
        layout
    }

    fn centre(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let path: &str = workbench.active_path().unwrap_or_default();
        match workbench.document().content(path) {
            Some(Content::Tree(_)) => self.graph.show(ui, workbench, commands),
            Some(Content::Scenario(_)) => self.scenario_editor.show(ui, workbench, commands),
            Some(Content::Catalog(catalog)) => pages::catalog(ui, workbench, commands, path, catalog),
            Some(Content::Unreadable) => pages::unreadable(ui, workbench, path),
            None if workbench.is_loading() => widgets::empty_hint(ui, theme::icon::HOURGLASS, "Opening the project…"),
            None => pages::welcome(ui, workbench, commands),
        }
    }

    fn top_bar(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let bar: Rect = ui.max_rect();
        let (rest, search): (Rect, Rect) =
            bar.split_left_right_at_x(bar.right() - SEARCH_WIDTH.min(bar.width() * 0.18));
        let row = |rect: Rect| UiBuilder::new().max_rect(rect).layout(egui::Layout::left_to_right(Align::Center));
        let menus_end: f32 = ui
            .scope_builder(row(rest), |ui| {
                egui::MenuBar::new().ui(ui, |ui| {
                    menus::show(ui, workbench, commands);
                    ui.cursor().left()
                })
            })
            .inner
            .inner;
        let start: f32 = (bar.center().x - 340.0).max(menus_end + space::L);
        let transport: Rect = rest.with_min_x(start).with_max_x((rest.right() - space::L).max(start));
        let mut between: Ui = ui.new_child(row(transport).id_salt("transport"));
        between.shrink_clip_rect(transport.expand(space::S));
        self.transport.show(&mut between, workbench, commands);
        self.finder.show(&mut ui.new_child(row(search).id_salt("finder")), workbench, commands);
    }

    fn left(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, palette_height: &mut f32) {
        let has_tree: bool = workbench.active_tree().is_some();
        let (pane, offered) = if has_tree {
            (workbench.settings.layout.left_pane, &LEFT_PANES[..])
        } else {
            (Pane::Files, &LEFT_PANES[1..])
        };
        if has_tree {
            let mut range: Rangef = heights(ui);
            if self.palette.is_searching() {
                range.min = range.clamp(SEARCHING_PALETTE_HEIGHT);
            }
            let palette = |ui: &mut Ui| self.palette.show(ui, workbench, commands);
            adjustable(ui, Edge::Bottom, "palette", theme::panel_frame(ui), range, palette_height, palette);
        }
        Frame::new().inner_margin(Margin { left: 4, right: 4, top: 6, bottom: 0 }).show(ui, |ui| {
            commands.extend(widgets::tab_strip(ui, pane, offered).map(Command::Show));
            match pane {
                Pane::Files => self.files.show(ui, workbench, commands),
                _ => self.outline.show(ui, workbench, commands),
            }
        });
    }

    fn bottom(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let pane: Pane = workbench.settings.layout.bottom_pane;
        let strip = egui::ScrollArea::horizontal().id_salt("bottom tabs");
        commands.extend(strip.show(ui, |ui| widgets::tab_strip(ui, pane, &BOTTOM_PANES)).inner.map(Command::Show));
        ui.push_id(pane as u8, |ui| match pane {
            Pane::Blackboard => self.blackboard.show(ui, workbench, commands),
            Pane::Problems => self.problems.show(ui, workbench, commands),
            Pane::Log => self.log.show(ui, workbench, commands),
            Pane::Scenarios => self.scenarios.show(ui, workbench, commands),
            Pane::Audit => self.audit.show(ui, workbench, commands),
            _ => self.timeline.show(ui, workbench, commands),
        });
    }
}

fn heights(ui: &Ui) -> Rangef {
    Rangef::new(120.0, (ui.available_height() * 0.7).max(120.0))
}
