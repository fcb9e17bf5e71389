//! The debugger: the run that the views show, the breakpoints, and the results of scenarios.

mod analysis;
mod commands;
mod intervention;
mod playing;
mod remote;
mod run;
mod scenarios;
mod state;
mod view;

pub use analysis::Task;
pub use run::{Pause, Run};
pub use state::{Debugger, LiveRequest};
pub use view::{Control, RunView};
