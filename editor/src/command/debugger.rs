//! Commands that play, step and steer a run, and that run scenarios.

use treewright_model::{Fields, Json, Name};
use treewright_project::scenario::{FinalStatus, Outcome, ScenarioFile};
use treewright_runtime::Value;
use treewright_sim::{Breakpoint, ExploreSettings, Position};

/// A tab of the Scenarios panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ResultsTab {
    #[default]
    Scenarios,
    Exploration,
    Proof,
}

/// An `address` or a `key` is as the tab of `file` sees it; an `id` is of a node in `file` itself.
#[derive(Clone, Debug, PartialEq)]
pub enum DebuggerCommand {
    PlayPause,
    /// Steers a new run to the selected node, and plays on.
    PlayFromHere,
    /// Holds a rehearsal that is playing, while the designer picks something.
    AwaitInput,
    /// Plays on, if the rehearsal was held for that.
    CancelInput,
    ToggleAwaitAnswers,
    SaveGame,
    LoadGame,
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

    FlipSelected,
    /// Ends the selected action if it is running, and otherwise the one that started last.
    FinishNow(FinalStatus),
    /// Makes a running action succeed with these outputs.
    Answer {
        file: String,
        address: Name,
        outputs: Fields,
    },
    /// Forgets the stubs that were set beside nodes, from the next start on.
    ForgetStubs,
    /// Makes a condition give the other answer, or sends the event that a node listens for.
    Flip {
        file: String,
        address: Name,
    },
    Finish {
        file: String,
        address: Name,
        status: FinalStatus,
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

    /// The scenario to play the open tree with; `None` plays it with the default stubs.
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
    /// Has a scenario expect what it does now: this one, or else the one that is open or chosen.
    AcceptRun(Option<String>),
    /// Adds a scenario to the project, under a free name that begins with `name`.
    AddScenario {
        name: String,
        scenario: Box<ScenarioFile>,
    },
    RunScenarios,
    ToggleCoverage,
    Explore,
    SetExploreSettings(ExploreSettings),
    Prove,
    SetProofSeconds(f64),
    /// Plays the fault that the last proof found, up to its moment of no return.
    ShowFault,
    /// Stops running scenarios, exploring or proving.
    Cancel,
}
