//! Finds how to steer a run so that it reaches one node, for "Play from here".
//!
//! A route is an ordinary timeline, played by the real engine. The search plays the tree, asks of the trace what kept
//! the node from starting, mends that with one act of steering, and plays again.

mod diagnosis;
mod ending;
mod history;
mod keys;
mod search;
mod solver;
mod steering;
#[cfg(test)]
mod tests;

pub use search::{NoRoute, Route, RouteStep, find_route};
