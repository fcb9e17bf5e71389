//! The debugger: the run that the views show, the breakpoints, and the results of scenarios.

mod analysis;
mod checkpoints;
mod commands;
mod intervention;
mod messages;
mod playing;
mod remote;
mod report;
mod route_search;
mod routing;
mod run;
mod scenarios;
mod state;
mod view;

pub use analysis::Task;
pub use messages::plain_message;
pub use report::{Report, ReportLine};
pub use run::{Pause, Run};
pub use state::{Debugger, LiveRequest};
pub use view::{Control, RunView};
