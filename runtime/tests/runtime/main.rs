//! The runtime, used as a game uses it.

mod action_state;
mod allocation;
mod cells;
mod checker;
mod crowds;
mod dice;
mod embedding;
mod events;
mod formats;
mod generate;
mod groups;
mod harness;
mod hook_order;
mod lines;
mod missions;
mod mixed;
mod panics;
mod properties;
mod reference;
mod reloads;
mod rules;
mod saves;
mod values;
mod watch_lists;
