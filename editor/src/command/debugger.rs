//! Commands that play, step and steer a run, and that run scenarios.

use treewright_model::{Json, Name};
use treewright_project::scenario::{Outcome, ScenarioFile};
use treewright_runtime::Value;
use treewright_sim::{Breakpoint, ExploreSettings, Position};

use super::{Entry, Menu, Shortcut};

/// A tab of the Scenarios panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ResultsTab {
    #[default]
    Scenarios,
    Exploration,
}

/// An `address` or a `key` is as the tab of `file` sees it; an `id` is of a node in `file` itself.
#[derive(Clone, Debug, PartialEq)]
pub enum DebuggerCommand {
    PlayPause,
    Stop,
    Restart,
    StepTick,
    StepNode,
    StepChange,
    BackTick,
    BackNode,
    BackChange,
    Seek(Position),
    SetSpeed(f64),
    ToggleFollow,

    /// On the selected nodes.
    ToggleBreakpoint,
    ToggleBreakpointOn {
        file: String,
        id: Name,
    },
    SetBreakpoint {
        file: String,
        id: Name,
        breakpoint: Option<Breakpoint>,
    },
    ToggleKeyBreakpoint {
        file: String,
        key: Name,
    },
    ClearBreakpoints,

    /// Makes a condition give the other answer, or sends the event that a node listens for.
    Flip {
        file: String,
        address: Name,
    },
    Finish {
        file: String,
        address: Name,
        success: bool,
    },
    SetStub {
        file: String,
        address: Name,
        outcome: Box<Outcome>,
    },
    SetKey {
        file: String,
        key: Name,
        value: Option<Value>,
    },
    Post {
        event: Name,
        payload: Option<Json>,
    },

    /// The scenario to play the open tree with; with none, the default stubs.
    ChooseScenario(Option<String>),
    ShowResults(ResultsTab),
    /// Plays a scenario up to a tick, and selects the node at an address.
    ReplayTo {
        scenario: String,
        tick: u32,
        node: Option<Name>,
    },
    NewScenario,
    SaveAsScenario,
    /// Adds a scenario to the project, under a free name that begins with `name`.
    AddScenario {
        name: String,
        scenario: Box<ScenarioFile>,
    },
    RunScenarios,
    ToggleCoverage,
    Explore,
    SetExploreSettings(ExploreSettings),
    /// Stops running scenarios, or exploring.
    Cancel,
}

pub fn entries() -> Vec<Entry> {
    use DebuggerCommand as Do;
    let entry =
        |command: DebuggerCommand, label: &'static str, group: u8| Entry::new(command, label).menu(Menu::Run, group);
    vec![
        entry(Do::PlayPause, "Play or pause", 0).key(Shortcut::plain("F5")),
        entry(Do::Stop, "Stop", 0).key(Shortcut::plain("F5").shift()),
        entry(Do::Restart, "Restart", 0).key(Shortcut::ctrl("F5").shift()),
        entry(Do::ToggleFollow, "Follow the running node", 0),
        entry(Do::StepTick, "Step", 1).key(Shortcut::plain("F10")),
        entry(Do::StepNode, "Step by node", 1).key(Shortcut::plain("F11")),
        entry(Do::StepChange, "Step to the next change", 1).key(Shortcut::ctrl("F10")),
        entry(Do::BackTick, "Step back", 1).key(Shortcut::plain("F10").shift()),
        entry(Do::BackNode, "Step back by node", 1).key(Shortcut::plain("F11").shift()),
        entry(Do::BackChange, "Step back to the last change", 1).key(Shortcut::ctrl("F10").shift()),
        entry(Do::ToggleBreakpoint, "Toggle breakpoint", 2).key(Shortcut::plain("F9")),
        entry(Do::ClearBreakpoints, "Remove all breakpoints", 2),
        entry(Do::NewScenario, "New scenario", 3),
        entry(Do::SaveAsScenario, "Save as scenario", 3),
        entry(Do::RunScenarios, "Run all scenarios", 3).key(Shortcut::plain("F6")),
        entry(Do::ToggleCoverage, "Shade what no scenario reaches", 3),
        entry(Do::Explore, "Explore", 3),
    ]
}
