//! Seeing a tree run: as rows, as an egui overlay, and from the editor over the live link.

#[cfg(feature = "link")]
mod link;
mod monitor;
#[cfg(feature = "overlay")]
mod overlay;
#[cfg(test)]
mod tests;

#[cfg(feature = "link")]
pub use link::Link;
pub use monitor::{Monitor, Row, RowStatus};

/// The live link's messages and transport, for the editor. It may change in any version.
#[cfg(feature = "link")]
#[doc(hidden)]
pub mod protocol {
    pub use super::link::connection::{Connection, MAX_MESSAGE_BYTES, PEER_TIMEOUT, SendError};
    pub use super::link::protocol::*;
}
