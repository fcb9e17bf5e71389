//! The files that the suite and its players exchange, and stubs for a player in Rust. `README.md` has the format.

mod script;
mod stubs;
mod transcript;
mod words;

pub use script::{Outcome, Param, Step, read_script};
pub use stubs::{COMMAND_FAILED, Stubs};
pub use transcript::Line;
pub use words::Fields;
