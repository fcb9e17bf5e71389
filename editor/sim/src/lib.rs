//! Running trees without the game: scenarios, stubs, recordings, explanations, coverage and exploration.
//!
//! A [`CompiledTree`] is a compiled tree, a [`Simulation`] one run of a scenario on it, and a [`Session`] a run that the
//! designer can rewind and change. What happened is kept in a [`Recording`], which a [`Explainer`] explains.

mod breakpoints;
mod check;
mod clock;
mod compiled;
mod condition;
mod coverage;
mod explore;
#[cfg(feature = "fixtures")]
pub mod fixtures;
mod judge;
mod placeholder;
mod progress;
mod recording;
#[cfg(test)]
mod refactor_tests;
mod script;
mod session;
mod simulation;
mod stubs;
mod suite;
#[cfg(test)]
mod tests;
mod why;
pub mod words;

pub use breakpoints::{ArmedBreakpoints, Breakpoint, Breakpoints, Hit};
pub use check::{check_scenario, check_stubs, missing_tree};
pub use compiled::{CompiledTree, default_outcomes, is_stubbed, listened_event};
pub use coverage::FileCoverage;
pub use explore::{CAVEAT, Explorer, Report as Exploration, Settings as ExploreSettings};
pub use judge::Failure;
pub use placeholder::placeholder_value;
pub use progress::Progress;
pub use recording::{Activation, Baseline, LogLine, Moment, NodeStatus, Position, Recording, Span, lifecycle};
pub use script::event_names;
pub use session::Session;
pub use simulation::Simulation;
pub use suite::{Suite, TestResult};
pub use why::{Environment, Explainer, Link, Sentence};
