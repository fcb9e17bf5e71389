//! Turns an outline into a plan, and a plan into code. What each node type needs comes from `nodes`.

mod assembler;
mod layout;
mod slots;

pub(crate) use assembler::{Assembler, Below, Bookmarks, Compile, Exits, Needs, assemble, steer};
pub(crate) use layout::lay_out;
