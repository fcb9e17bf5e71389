//! The bar that plays and steps a run, chooses its scenario, and says where it is.

use egui::{Color32, Id, Label, Popup, Rangef, Response, RichText, Ui};
use treewright_project::document::display_name;
use treewright_runtime::NodeIndex;
use treewright_sim::{Hit, NodeStatus, words};

use super::actions::menu_item;
use super::explanation::status_color;
use super::language::language_chooser;
use super::panel::Panel;
use super::theme::{self, ROW_HEIGHT, icon, space};
use super::values::{choice_button, choose, column};
use super::widgets::{IconButton, primary_button, tooltip};
use crate::command::{Command, DebuggerCommand, LinesCommand, entry_of};
use crate::workbench::Workbench;
use crate::workbench::debugger::{Pause, Run};

const SPEEDS: [f64; 8] = [0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 20.0, 100.0];
const NO_SCENARIO: &str = "No scenario";
/// The buttons between Play and Stop. Those that do not fit are in a menu, the last ones first.
const STEPS: &[(&str, DebuggerCommand)] = &[
    (icon::SKIP_BACK, DebuggerCommand::BackTick),
    (icon::SKIP_FORWARD, DebuggerCommand::StepTick),
    (icon::ARROW_BEND_DOWN_RIGHT, DebuggerCommand::StepNode),
    (icon::FAST_FORWARD, DebuggerCommand::StepChange),
];
/// Widths, each with the gap after it.
const BUTTON_WIDTH: f32 = ROW_HEIGHT + space::XS + space::S;
const SPEED_WIDTH: f32 = 68.0;
const LANGUAGE_WIDTH: f32 = 112.0;
const SCENARIO_WIDTH: Rangef = Rangef { min: 170.0, max: 240.0 };
const STATUS_WIDTH: f32 = 250.0;

#[derive(Default)]
pub struct TransportBar {
    has_room_for_status: bool,
    displaces_language: bool,
}

impl TransportBar {
    /// Shows the language and the run's status, if the bar itself had no room for them.
    pub fn show_displaced(&self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        if self.displaces_language {
            language(ui, workbench, commands);
        }
        if let Some(run) = workbench.debugger().shown_run(workbench.context()).filter(|_| !self.has_room_for_status) {
            status(ui, run);
        }
    }
}

impl Panel for TransportBar {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let run: Option<&Run> = workbench.debugger().shown_run(workbench.context());
        if run.is_none() && workbench.context().tree_to_play().is_none() {
            self.displaces_language = false;
            return;
        }
        ui.spacing_mut().item_spacing.x = space::S;
        play_button(ui, commands, run.is_some_and(Run::is_playing));
        ui.add_space(space::XS);
        let has_pickers = run.is_none_or(|run| run.game().is_none());
        let for_pickers = |scenario: f32| if has_pickers { space::S + SPEED_WIDTH + scenario } else { 0.0 };
        steps(ui, workbench, commands, ui.available_width() - BUTTON_WIDTH - for_pickers(SCENARIO_WIDTH.min));
        step_button(ui, workbench, commands, icon::STOP, DebuggerCommand::Stop.into());
        let has_languages = workbench.language().is_some() || workbench.document().translations().next().is_some();
        let has_room_for_language = ui.available_width() >= for_pickers(SCENARIO_WIDTH.min) + LANGUAGE_WIDTH;
        self.displaces_language = has_pickers && has_languages && !has_room_for_language;
        if has_pickers && has_languages && has_room_for_language {
            ui.add_space(space::S);
            language(ui, workbench, commands);
        }
        self.has_room_for_status = ui.available_width() - for_pickers(SCENARIO_WIDTH.max) >= STATUS_WIDTH;
        ui.add_space(space::S);
        if has_pickers {
            column(ui, SPEED_WIDTH - space::S, |ui| speed(ui, workbench, commands));
            column(ui, ui.available_width().min(SCENARIO_WIDTH.max - space::S), |ui| scenario(ui, workbench, commands));
            ui.add_space(space::S);
        }
        if let Some(run) = run.filter(|_| self.has_room_for_status) {
            status(ui, run);
        }
    }
}

fn steps(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, width: f32) {
    let places = (width / BUTTON_WIDTH) as usize;
    let (shown, hidden) = STEPS.split_at(if places >= STEPS.len() { STEPS.len() } else { places.saturating_sub(1) });
    for (face, command) in shown {
        step_button(ui, workbench, commands, face, command.clone().into());
    }
    if !hidden.is_empty() {
        Popup::menu(&ui.add(IconButton::new(icon::DOTS_THREE, "More steps").filled())).show(|ui| {
            for (_, command) in hidden {
                menu_item(ui, workbench, commands, command.clone());
            }
        });
    }
}

fn play_button(ui: &mut Ui, commands: &mut Vec<Command>, is_playing: bool) {
    let command: Command = DebuggerCommand::PlayPause.into();
    let (face, label): (&str, &str) = if is_playing { (icon::PAUSE, "Pause") } else { (icon::PLAY, "Play") };
    let shortcut: String = entry_of(&command).map(|entry| entry.shortcut_text()).unwrap_or_default();
    if tooltip(primary_button(ui, face, label), label, &shortcut).clicked() {
        commands.push(command);
    }
}

fn step_button(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, face: &str, command: Command) {
    let Some(entry) = entry_of(&command) else { return };
    let shortcut: String = entry.shortcut_text();
    if ui
        .add_enabled(workbench.can(&command), IconButton::new(face, &entry.label).shortcut(&shortcut).filled())
        .clicked()
    {
        commands.push(command);
    }
}

fn speed(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
    let current: f64 = workbench.debugger().speed();
    let button: Response = choice_button(ui, Id::new("speed"), "Speed", format!("{current}×").into());
    let options = || SPEEDS.map(|speed| (speed, format!("{speed}×"))).to_vec();
    commands.extend(choose(&button, Some(&current), options).map(|speed| DebuggerCommand::SetSpeed(speed).into()));
    button.on_hover_text("Speed");
}

fn language(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
    let chosen = column(ui, LANGUAGE_WIDTH - 2.0 * space::S, |ui| {
        language_chooser(ui, "Language of the rehearsal", workbench.document(), workbench.language())
    });
    commands.extend(chosen.map(|tag| LinesCommand::SetLanguage(tag).into()));
}

fn short_name(path: &str) -> &str {
    display_name(path).trim_start_matches("scenarios/")
}

fn scenario(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
    let run: Option<&Run> = workbench.debugger().shown_run(workbench.context());
    let tree: Option<String> =
        run.map(|run| run.outline().path().to_owned()).or_else(|| workbench.context().tree_to_play());
    let current: Option<String> =
        run.map_or_else(|| workbench.debugger().chosen_scenario(workbench.context()), Run::scenario).map(str::to_owned);
    let shown: RichText = current.as_deref().map_or(RichText::new(NO_SCENARIO).weak(), |path| short_name(path).into());
    let button: Response = choice_button(ui, Id::new("scenario"), "Scenario", shown);
    let options = || {
        let of_tree = workbench.document().scenarios().filter(|(_, scenario)| Some(scenario.tree_path()) == tree);
        let named = of_tree.map(|(path, _)| (Some(path.to_owned()), short_name(path).to_owned()));
        [(None, NO_SCENARIO.to_owned())].into_iter().chain(named).collect()
    };
    commands.extend(choose(&button, Some(&current), options).map(|path| DebuggerCommand::ChooseScenario(path).into()));
    let name: &str = current.as_deref().map_or(NO_SCENARIO, short_name);
    button.on_hover_text(format!("{name}\nThe scenario that stands in for the game"));
}

fn status(ui: &mut Ui, run: &Run) {
    let ending = run.recording().ending(run.moment());
    let result: Option<NodeStatus> = ending.map(|ending| ending.status);
    let outcome = ending.and_then(|ending| ending.outcome).map(|outcome| format!(" · {outcome}")).unwrap_or_default();
    let state: &str = match (run.pause(), result) {
        (Some(Pause::Breakpoint(_)), _) => "Breakpoint",
        _ if run.game().is_some_and(|game| !game.is_connected) => "Disconnected",
        (_, Some(NodeStatus::Succeeded)) => "Succeeded",
        (_, Some(NodeStatus::Failed)) => "Failed",
        (Some(Pause::Input), _) => "Waiting for you",
        (Some(Pause::EndOfScenario), _) => "Scenario over",
        _ if run.is_skipping() => "Skipping ahead",
        _ if run.is_over() => "Finished",
        _ if !run.is_playing() => "Paused",
        _ if run.game().is_some() => "Live",
        _ => "Playing",
    };
    let color: Color32 = match run.pause() {
        Some(Pause::Breakpoint(_)) => theme::colors(ui).error,
        _ => status_color(ui, result.unwrap_or(NodeStatus::Running)),
    };
    let agent: String = run.game().map(|game| format!("{} · ", game.title)).unwrap_or_default();
    let place: String = match run.tick() {
        0 => "before the first tick".to_owned(),
        tick => format!("tick {tick} · {}", words::time(run.seconds())),
    };
    let text = RichText::new(format!("{agent}{state}{outcome} · {place}")).color(color);
    let response: Response = ui.add(Label::new(text).truncate().selectable(false));
    let title = |node: NodeIndex| words::title(run.outline(), node);
    match run.pause() {
        Some(Pause::Breakpoint(Hit::Node(node, event))) => {
            _ = response.on_hover_text(format!("'{}' {}", title(node), event.verb()))
        }
        Some(Pause::Breakpoint(Hit::Key(key))) => {
            _ = response.on_hover_text(format!("{} changes", run.outline().key(key).name))
        }
        Some(Pause::EndOfScenario) => _ = response.on_hover_text("The scenario ends here. Play goes on past it."),
        Some(Pause::Input) | None => {}
    }
}
