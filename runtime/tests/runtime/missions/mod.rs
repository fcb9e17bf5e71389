//! One test for each rule of clean-ups, endings, choices, memories and options. See `Agent::tick` for the notation.

mod candidates;
mod checks;
mod choices;
mod endings;
mod memories;
mod notation;
mod options;
