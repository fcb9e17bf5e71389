//! The runtime, used as a game uses it.

mod allocation;
mod checker;
mod embedding;
mod formats;
mod generate;
mod hook_order;
mod properties;
mod reference;
mod rules;
mod saves;
mod stage;
