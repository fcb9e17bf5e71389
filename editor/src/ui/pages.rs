//! What the centre shows when it is not a tree: the welcome screen, a catalog, or a file that cannot be read.

use std::path::Path;

use egui::{Align2, Rect, Response, RichText, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};
use treewright_model::Catalog;
use treewright_model::format::type_title;
use treewright_project::search::Symbol;
use treewright_project::vocabulary::EntryKind;

use super::theme::{self, ColoredIcon, Colors, RADIUS, icon, space, text};
use super::{actions, widgets};
use crate::command::{Command, FileCommand, Pane, PanelRequest, Question};
use crate::workbench::Workbench;

const PAGE_WIDTH: f32 = 560.0;
const CARD_HEIGHT: f32 = 62.0;

/// A centred column that scrolls.
fn page(ui: &mut Ui, title: &str, summary: &str, contents: impl FnOnce(&mut Ui)) {
    let top: f32 = (ui.available_height() * 0.5 - 200.0).clamp(space::XL, 96.0);
    ScrollArea::vertical().id_salt(title).auto_shrink(false).show(ui, |ui| {
        let side: f32 = ((ui.available_width() - PAGE_WIDTH) * 0.5).max(space::XL);
        let column: Rect = ui.available_rect_before_wrap().shrink2(vec2(side, 0.0));
        ui.scope_builder(UiBuilder::new().max_rect(column), |ui| {
            ui.add_space(top);
            ui.label(RichText::new(title).font(theme::semibold(24.0)).strong());
            ui.weak(summary);
            ui.add_space(space::XL);
            contents(ui);
            ui.add_space(space::XL);
        });
    });
}

pub fn welcome(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
    let ask = |question: Question| Command::File(FileCommand::Ask(question));
    let in_project: String =
        workbench.project_name().map_or("Once a project is open".into(), |name| format!("In '{name}'"));
    let starts: [(&str, &str, &str, Command); 8] = [
        (icon::ROCKET_LAUNCH, "Sample mission", "Open it and press Play", FileCommand::OpenSamples.into()),
        (icon::FOLDER_PLUS, "New project", "Start in a folder of your own", ask(Question::NewProject)),
        (icon::FLAG, "New mission", "A project with say, ask, objective…", ask(Question::NewMission)),
        (
            icon::BOOK_OPEN,
            "Read the manual",
            "Begin with your first mission",
            PanelRequest::Help("first-mission.md".into()).into(),
        ),
        (icon::FOLDER_OPEN, "Open", "A project or one of its files", ask(Question::Open)),
        (icon::DOWNLOAD_SIMPLE, "Import", "From LimboAI, BT.CPP or behavior3", ask(Question::Import)),
        (icon::FILE_PLUS, "New tree", &in_project, ask(Question::NewTree(String::new()))),
        (icon::COPY, "Copy the samples", "As a project to build on", ask(Question::CopySamples)),
    ];
    page(ui, "Treewright", "Build missions and behaviour, and rehearse them without the game.", |ui| {
        let columns: usize = if ui.available_width() < 440.0 { 1 } else { 2 };
        for row in starts.chunks(columns) {
            ui.columns(columns, |cells| {
                for (ui, (icon, title, detail, command)) in cells.iter_mut().zip(row) {
                    ui.add_enabled_ui(workbench.can(command), |ui| {
                        let card: Response = card(ui, icon, title, detail);
                        if card.on_hover_text(actions::tooltip(ui.ctx(), command)).clicked() {
                            commands.push(command.clone());
                        }
                    });
                }
            });
        }
        recent_projects(ui, workbench, commands);
    });
}

/// Says what letting go will do, while a file from another program is held over the window.
pub fn drop_hint(ui: &Ui, place: Rect) {
    if ui.input(|input| input.raw.hovered_files.is_empty()) {
        return;
    }
    let (colors, inner): (&Colors, Rect) = (theme::colors(ui), place.shrink(space::L));
    let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, "drop hint".into()));
    painter.rect(inner, RADIUS, colors.panel.gamma_multiply(0.9), (2.0, colors.accent), egui::StrokeKind::Inside);
    let words = "Drop to open or import it";
    painter.text(inner.center(), Align2::CENTER_CENTER, words, theme::semibold(text::HEADING), colors.text);
}

fn card(ui: &mut Ui, icon: &str, title: &str, detail: &str) -> Response {
    let colors: &Colors = theme::colors(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), CARD_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), title));
    let outline: egui::Color32 = if response.hovered() || response.has_focus() { colors.accent } else { colors.border };
    ui.painter().rect(rect, RADIUS, colors.card, (1.0, outline), egui::StrokeKind::Inside);
    let (left, right): (Rect, Rect) = rect.shrink(space::L).split_left_right_at_x(rect.left() + 52.0);
    ui.painter().text(left.left_center(), Align2::LEFT_CENTER, icon, theme::regular(26.0), colors.accent);
    let (upper, lower): (Rect, Rect) = right.split_top_bottom_at_fraction(0.5);
    widgets::paint_line(ui.painter(), upper, title, theme::semibold(text::BODY), colors.text);
    widgets::paint_line(ui.painter(), lower, detail, theme::regular(text::SMALL), colors.weak);
    response
}

fn recent_projects(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
    let recents = workbench.settings.recent_projects.iter().map(|root| -> &Path { root });
    for (position, root) in recents.filter(|root| Some(*root) != workbench.root()).enumerate() {
        if position == 0 {
            ui.add_space(space::L);
            widgets::section_heading(ui, "Recent projects");
        }
        ui.horizontal(|ui| {
            if ui.link(root.file_name().unwrap_or(root.as_os_str()).to_string_lossy()).clicked() {
                commands.push(Command::OpenPath(root.to_owned()));
            }
            ui.add(egui::Label::new(theme::detail(root.to_string_lossy())).truncate());
        });
    }
}

pub fn catalog(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, path: &str, catalog: &Catalog) {
    page(ui, path, "A catalog says which node types and events the game has.", |ui| {
        actions::button(ui, workbench, commands, "See where they are used", Command::Show(Pane::Audit));
        ui.add_space(space::M);
        widgets::section_heading(ui, &format!("Node types: {}", catalog.nodes.len()));
        for (name, described) in &catalog.nodes {
            if entry(ui, theme::node_look(theme::colors(ui), Some(described)), &type_title(name), &described.help) {
                let edit = PanelRequest::EditEntry(EntryKind::NodeType, name.clone());
                commands.push(
                    if described.placeholder { edit } else { PanelRequest::Uses(Symbol::Type(name.clone())) }.into(),
                );
            }
        }
        ui.add_space(space::M);
        widgets::section_heading(ui, &format!("Events: {}", catalog.events.len()));
        for (name, event) in &catalog.events {
            if entry(ui, ColoredIcon { icon: icon::BELL, color: theme::colors(ui).weak }, name, &event.help) {
                commands.push(PanelRequest::EditEntry(EntryKind::Event, name.clone()).into());
            }
        }
        ui.add_space(space::M);
        widgets::section_heading(ui, &format!("Named types: {}", catalog.types.len()));
        for (name, spec) in &catalog.types {
            if entry(ui, ColoredIcon { icon: icon::SHAPES, color: theme::colors(ui).weak }, name, &spec.help) {
                commands.push(PanelRequest::EditEntry(EntryKind::NamedType, name.clone()).into());
            }
        }
    });
}

/// One line of a catalog. Returns whether it was clicked.
fn entry(ui: &mut Ui, look: ColoredIcon, title: &str, help: &str) -> bool {
    let colors: &Colors = theme::colors(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::click());
    let is_clicked = response.clicked();
    if ui.is_rect_visible(rect) {
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, title));
        if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, RADIUS, colors.raised);
        }
        ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, look.icon, theme::regular(text::ICON), look.color);
        let (left, right): (Rect, Rect) = rect.with_min_x(rect.left() + 26.0).split_left_right_at_fraction(0.33);
        widgets::paint_line(ui.painter(), left, title, theme::regular(text::BODY), colors.text);
        widgets::paint_line(ui.painter(), right, help, theme::regular(text::BODY), colors.weak);
        if !help.is_empty() {
            response.on_hover_text(help);
        }
    }
    is_clicked
}

pub fn unreadable(ui: &mut Ui, workbench: &Workbench, path: &str) {
    const MAX_LISTED: usize = 20;
    let summary = "This file cannot be read, so Treewright will not change it. It opens as soon as it is mended.";
    page(ui, path, summary, |ui| {
        for problem in workbench.problems(path).iter().take(MAX_LISTED) {
            let line: String = problem.line.map(|line| format!("Line {line}: ")).unwrap_or_default();
            theme::notice_frame(theme::colors(ui).error).show(ui, |ui| ui.label(format!("{line}{}", problem.message)));
        }
    });
}
