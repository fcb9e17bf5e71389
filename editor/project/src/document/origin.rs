//! Where copied branches come from.

use treewright_model::Name;

/// It stays in the editor and is not part of the clipboard's text, since it has a meaning only in one document.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The tree that was open.
    pub(super) top: String,
    /// One for each branch, in order.
    pub(super) addresses: Vec<Name>,
}
