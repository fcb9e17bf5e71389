//! Proves that a tree cannot get stuck, by trying all that a game can do to it on the real engine.
//!
//! A `Model` says what the game may give and what steers the tree. A `Search` runs ticks, and stops each at its first
//! open question, so the `Graph` has a vertex for each state between ticks and for each choice inside one. `locks` finds
//! the soft-locks in that graph, and `witness` plays a way to one with real timers and draws.

mod counters;
mod cuts;
mod dataflow;
mod diagnosis;
mod domains;
mod encoding;
mod free_game;
mod freedom;
mod graph;
mod growth;
mod independence;
mod inputs;
mod lock_finder;
mod locks;
mod model;
mod precision;
mod prover;
mod region;
mod report;
mod script;
mod search;
mod steering;
#[cfg(test)]
mod tests;
mod tick;
mod tick_log;
mod waits;
mod witness;

pub use diagnosis::Lock;
pub use lock_finder::{LockFinder, is_out_of_reach};
pub use prover::{ProofLimits, Prover};
pub use report::{Fault, Proof, Verdict};
