//! Running trees without the game: scenarios, stubs, recordings, explanations, coverage and exploration.
//!
//! A [`Stage`] is a compiled tree, a [`Simulation`] one run of a scenario on it, and a [`Session`] a run that the
//! designer can rewind and change. What happened is kept in a [`Recording`], which a [`Narrator`] explains.

mod breakpoints;
mod check;
mod clock;
mod condition;
mod coverage;
mod explore;
#[cfg(feature = "fixtures")]
pub mod fixtures;
mod judge;
mod progress;
mod recording;
#[cfg(test)]
mod refactor_tests;
mod script;
mod session;
mod simulation;
mod stage;
mod stand_in;
mod stubs;
mod suite;
#[cfg(test)]
mod tests;
mod why;
pub mod words;

pub use breakpoints::{Armed, Breakpoint, Breakpoints, Hit};
pub use check::{check_scenario, check_stubs, missing_tree};
pub use coverage::FileCoverage;
pub use explore::{CAVEAT, Explorer, Report as Exploration, Settings as ExploreSettings};
pub use judge::Failure;
pub use progress::Progress;
pub use recording::{Activation, Baseline, LogLine, Moment, NodeStatus, Position, Recording, Span, lifecycle};
pub use script::event_names;
pub use session::Session;
pub use simulation::Simulation;
pub use stage::{Stage, event_heard, is_stubbed, usual_outcomes};
pub use stand_in::stand_in;
pub use suite::{Suite, Tested};
pub use why::{Link, Narrator, Outside, Sentence};
