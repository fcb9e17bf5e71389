//! The window that attaches to a running game and lists its agents, and the link's mark in the status bar.

use egui::{
    Align, Align2, Button, Id, Key, Label, Layout, Rect, Response, RichText, ScrollArea, TextEdit, Ui, Window, vec2,
};
use treewright_project::document::display_name;
use treewright_runtime::protocol::AgentEntry;

use super::panel::Panel;
use super::theme::{self, ColoredIcon, Colors, ROW_HEIGHT, icon, space};
use super::{actions, widgets};
use crate::command::{Command, LiveCommand};
use crate::live::LinkState;
use crate::workbench::Workbench;

const WIDTH: f32 = 280.0;
const COMPACT_WIDTH: f32 = 256.0;
const VISIBLE_AGENTS: usize = 8;

#[derive(Default)]
pub struct LiveWindow {
    /// What is typed for the port, while the window is open.
    port: Option<String>,
    query: String,
}

impl Panel for LiveWindow {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        if !workbench.live().is_window_open {
            self.port = None;
            return;
        }
        if workbench.live().link().is_none() && ui.input(|input| input.key_pressed(Key::Escape)) {
            commands.push(LiveCommand::ToggleWindow.into());
        }
        let screen: Rect = ui.ctx().content_rect();
        let (pivot, corner) = if is_compact(ui) {
            (Align2::RIGHT_BOTTOM, screen.right_bottom() - vec2(space::S, super::status::HEIGHT + space::S))
        } else {
            (Align2::RIGHT_TOP, screen.right_top() + vec2(-workbench.settings.layout.right_width - space::L, 92.0))
        };
        let window =
            Window::new("Live game").id(Id::new(("live game", pivot))).title_bar(false).resizable(false).pivot(pivot);
        window.default_pos(corner).show(ui.ctx(), |ui| {
            ui.set_width(if is_compact(ui) { COMPACT_WIDTH } else { WIDTH });
            ui.style_mut().interaction.selectable_labels = false;
            widgets::section_heading_with(ui, "Live game", |ui| {
                if widgets::icon_button(ui, icon::X, "Hide the live game").clicked() {
                    commands.push(LiveCommand::ToggleWindow.into());
                }
            });
            match workbench.live().link() {
                None => self.attach_form(ui, workbench, commands),
                Some(link) => connection(ui, workbench, commands, link),
            }
            if workbench.live().is_connected() {
                self.agents(ui, workbench, commands);
                ui.separator();
                pushing(ui, workbench, commands);
            }
        });
    }
}

impl LiveWindow {
    fn attach_form(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        ui.label(theme::detail(
            "Watch, pause and change a game that is running on this computer with its live link on.",
        ));
        let is_new = self.port.is_none();
        let typed: &mut String = self.port.get_or_insert_with(|| workbench.live().settings.port.to_string());
        let row = vec2(ui.available_width(), ROW_HEIGHT + space::XS);
        ui.allocate_ui_with_layout(row, Layout::left_to_right(Align::Center), |ui| {
            ui.label("Port");
            let field: Response = widgets::named(
                ui.add(TextEdit::singleline(typed).desired_width(70.0).margin(space::M - 2.0)),
                "Game's port",
            );
            if is_new {
                field.request_focus();
            }
            let attach: Command = LiveCommand::Attach(typed.trim().parse().unwrap_or(0)).into();
            let button =
                ui.add_enabled_ui(workbench.can(&attach), |ui| widgets::primary_button(ui, icon::PLUG, "Attach"));
            let button: Response = widgets::tooltip(button.inner, "Attach to the game", "Enter")
                .on_disabled_hover_text("A port is a number from 1 to 65535");
            if button.clicked() || field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                commands.push(attach);
            }
        });
    }

    fn agents(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let (agents, watched): (&[AgentEntry], Option<&AgentEntry>) =
            (workbench.live().agents(), workbench.live().watched());
        if agents.len() > VISIBLE_AGENTS || !self.query.is_empty() {
            widgets::search_field(ui, Id::new("agent search"), &mut self.query, "Find an agent");
        }
        let query = self.query.to_lowercase();
        let has = |text: &str| query.is_empty() || text.to_lowercase().contains(&query);
        let found: Vec<&AgentEntry> = agents.iter().filter(|agent| has(&agent.name) || has(&agent.tree)).collect();
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let height: f32 =
                ROW_HEIGHT * found.len().min(if is_compact(ui) { VISIBLE_AGENTS / 2 } else { VISIBLE_AGENTS }) as f32;
            let list = ScrollArea::vertical().min_scrolled_height(height).max_height(height);
            list.show_rows(ui, ROW_HEIGHT, found.len(), |ui, visible| {
                for agent in &found[visible] {
                    if agent_row(ui, agent, watched.is_some_and(|watched| watched.id == agent.id)).clicked() {
                        commands.push(LiveCommand::Watch(agent.id).into());
                    }
                }
            });
        });
        // There is always one line, so that the list does not jump under the pointer.
        let hint: String = match watched {
            _ if agents.is_empty() => "The game has no agents yet.".to_owned(),
            _ if found.is_empty() => "No agent has that in its name or its tree.".to_owned(),
            None => "Choose an agent to watch it run.".to_owned(),
            Some(watched) if agents.iter().all(|agent| agent.id != watched.id) => {
                format!("{} is not in the game now.", watched.name)
            }
            Some(watched) => format!("Watching {}.", watched.name),
        };
        let unlisted: usize = workbench.live().unlisted_agents();
        for line in [hint].into_iter().chain((unlisted > 0).then(|| format!("{unlisted} more are not listed."))) {
            ui.label(theme::detail(line));
        }
    }
}

/// The graph has no room to spare, so the window is short and lies over the foot of the properties.
fn is_compact(ui: &Ui) -> bool {
    ui.ctx().content_rect().width() < 1500.0
}

fn agent_row(ui: &mut Ui, agent: &AgentEntry, is_watched: bool) -> Response {
    let button = Button::selectable(is_watched, &agent.name)
        .right_text(theme::detail(display_name(&agent.tree)))
        .truncate()
        .min_size(vec2(ui.available_width(), ROW_HEIGHT));
    widgets::named(ui.add(button), &format!("Watch {}", agent.name))
}

fn describe(colors: &Colors, link: &LinkState) -> (ColoredIcon, String) {
    match link {
        LinkState::Looking => {
            (ColoredIcon { icon: icon::PLUGS, color: colors.weak }, "Looking for the game…".to_owned())
        }
        LinkState::Connected(game) => {
            (ColoredIcon { icon: icon::PLUGS_CONNECTED, color: colors.success }, format!("Attached to {game}"))
        }
        LinkState::Disconnected(_) => {
            (ColoredIcon { icon: icon::PLUGS, color: colors.warning }, "Disconnected".to_owned())
        }
    }
}

fn connection(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, link: &LinkState) {
    let (look, words): (ColoredIcon, String) = describe(theme::colors(ui), link);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            actions::button(ui, workbench, commands, "Detach", LiveCommand::Detach);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.label(look.text());
                ui.add(Label::new(words).truncate());
            });
        });
    });
    let port: u16 = workbench.live().settings.port;
    match link {
        LinkState::Looking => {
            _ = ui.label(theme::detail(format!("Nothing answers on port {port} yet. Start the game.")))
        }
        LinkState::Disconnected(cause) => {
            ui.label(theme::detail(format!("Trying again on port {port}: {cause}.")));
        }
        LinkState::Connected(_) if workbench.can(&LiveCommand::Resume.into()) => {
            actions::button(ui, workbench, commands, "Let the paused game go on", LiveCommand::Resume)
                .on_hover_text("No agent is shown, so Play cannot do it");
        }
        LinkState::Connected(_) => {}
    }
}

fn pushing(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
    if let [first, rest @ ..] = workbench.live().differing_trees() {
        let others: String = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        theme::notice_frame(theme::colors(ui).warning).show(ui, |ui| {
            ui.set_width(ui.available_width());
            let words = format!("The game runs another version of '{}'{others}.", display_name(first));
            ui.label(RichText::new(words).color(theme::colors(ui).warning));
            actions::button(ui, workbench, commands, "Take the game's version", LiveCommand::TakeGamesTrees)
                .on_hover_text("Replace the editor's version. Undo brings it back.");
        });
    }
    ui.horizontal(|ui| {
        let mut is_on: bool = workbench.live().settings.pushes_on_save;
        if ui.checkbox(&mut is_on, "Push on save").on_hover_text("Send each tree to the game as it is saved").changed()
        {
            commands.push(LiveCommand::SetPushOnSave(is_on).into());
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            actions::button(ui, workbench, commands, "Push now", LiveCommand::Push);
        });
    });
}

/// Says how the link stands, from the middle of the status bar, while its window is hidden too.
pub fn status_mark(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
    let Some(link) = workbench.live().link() else { return };
    let (mut look, mut words): (ColoredIcon, String) = describe(theme::colors(ui), link);
    if !workbench.live().differing_trees().is_empty() {
        look.color = theme::colors(ui).warning;
        words += ", which runs another version";
    }
    let button: Response = ui.add(Button::new((look.text(), theme::detail(&words))).frame(false).truncate());
    let toggle: Command = LiveCommand::ToggleWindow.into();
    if widgets::named(button, &words).on_hover_text(actions::tooltip(ui.ctx(), &toggle)).clicked() {
        commands.push(toggle);
    }
}
