//! Running trees without the game: scenarios, stubs, recordings, explanations, coverage, exploration and proofs.
//!
//! A [`CompiledTree`] is ready to run, a [`Simulation`] one run of a scenario on it, and a [`Session`] a run that the
//! designer can rewind and change. What happened is kept in a [`Recording`], which an [`Explainer`] explains.

mod breakpoints;
mod check;
mod choices;
mod clock;
mod compiled_tree;
mod condition;
mod coverage;
mod embedding;
mod explore;
#[cfg(feature = "fixtures")]
pub mod fixtures;
mod inputs;
mod kept_steps;
#[cfg(test)]
mod language_tests;
mod messaging;
mod occurrences;
mod ordering;
mod outcomes;
mod placeholder;
mod progress;
mod prove;
mod recorder;
#[cfg(test)]
mod recorder_tests;
mod recording;
#[cfg(test)]
mod refactor_tests;
mod resolved;
mod resolver;
mod route;
mod session;
mod simulate_as;
mod simulation;
mod stubs;
mod suite;
mod test_run;
#[cfg(test)]
mod tests;
mod why;
pub mod words;

pub use breakpoints::{ArmedBreakpoints, Breakpoint, Breakpoints, Hit};
pub use check::{check_scenario, check_stubs, missing_tree};
pub use choices::{OutputChoices, output_choices};
pub use compiled_tree::{CompiledTree, default_outcomes, is_stubbed};
pub use coverage::FileCoverage;
pub use embedding::EmbeddedTrees;
pub use explore::{CAVEAT, Exploration, ExploreSettings, Explorer};
pub use inputs::has_inputs_to_expect;
pub use messaging::listened_event;
pub use ordering::{ComparedStep, Side};
pub use outcomes::outcome_names;
pub use placeholder::placeholder_value;
pub use progress::Progress;
pub use prove::{Fault, Proof, ProofLimits, Prover, Verdict};
pub use recorder::{Accepted, accept_run};
pub use recording::{Activation, Baseline, Ending, LogLine, Moment, NodeStatus, Position, Recording, Span, lifecycle};
pub use resolved::{ResolvedEntry, ResolvedOutcome, StubTarget};
pub use resolver::event_names;
pub use route::{NoRoute, Route, RouteStep};
pub use session::{SavedGame, Session};
pub use simulation::Simulation;
pub use suite::{Suite, TestResult};
pub use test_run::Failure;
pub use why::{Environment, Explainer, Link, Sentence};
