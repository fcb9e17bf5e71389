//! `*.scenario.json`: the stubs that replace the game, a timeline of what it does, and the expectations of a run.

mod file;
mod read;
mod write;

pub use file::{
    Anchor, Assertion, Expectation, FinalStatus, NodeEvent, Occurrences, Outcome, ScenarioFile, ScenarioPart,
    StubDuration, Stubs, TimelineEntry,
};
#[cfg(test)]
pub(crate) use read::field_names;
pub use read::{read_catalog_stub, read_scenario};
pub use write::write_scenario;
