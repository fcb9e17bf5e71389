//! The node types of the runtime itself: what each is called, takes and may do. One file holds each family.

mod blackboard;
mod conditions;
mod definition;
mod embedded;
mod ending;
mod events;
mod gates;
mod if_then_else;
mod list;
mod lookup;
mod loops;
mod ordered;
mod parallel;
mod reactive;
mod results;
mod shuffled;
mod state_machine;
mod switch;
mod timers;
mod utility;

pub use definition::Surroundings;
pub use list::BuiltIn;
pub use lookup::built_ins;
