//! A plain interpreter of the execution rules that walks down from the root on every tick.
//!
//! It reads the generator's JSON and shares no code with the engine, which the property tests hold against it.

mod choices;
mod composites;
mod decorators;
mod inputs;
mod leaves;
mod node;
mod walker;

pub use walker::Walker;
