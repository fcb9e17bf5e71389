//! The subcommands, run as a user runs them.

mod conformance;
mod files;
mod recipes;
mod rehearsal;
mod samples;
