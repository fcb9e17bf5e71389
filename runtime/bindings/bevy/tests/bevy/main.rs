mod agents;
#[path = "../../examples/errand.rs"]
mod errand;
mod harness;
#[cfg(feature = "link")]
mod link;
mod manual;
mod tasks;
