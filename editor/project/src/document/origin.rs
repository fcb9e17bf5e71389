//! Where copied branches come from.

use treewright_model::Name;

use super::ways_in::WayIn;

/// It stays in the editor and is not part of the clipboard's text, since it has a meaning only in one document.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The tree that was open.
    pub(super) top: String,
    /// One for each branch, in order.
    pub(super) addresses: Vec<Name>,
    /// The transitions that lead to the branches from what was not copied.
    pub(super) ways_in: Vec<WayIn>,
}
