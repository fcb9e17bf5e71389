//! Names for declarations, and for the places that use them.

use treewright_model::Name;

use super::entry::EntryKind;

/// What has a declared type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Entry(EntryKind, Name),
    Key { file: String, key: Name },
}

/// The declaration of an enum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EnumSite {
    pub owner: Owner,
    /// The parameter and the fields that lead to it. The item of a list adds no step.
    pub path: Vec<Name>,
}

/// A part of a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// By its id.
    Node(Name),
    Declaration(Owner),
    Scenario,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    pub file: String,
    pub location: Location,
    /// What it does with the thing that was looked for, such as "reads". It may be empty.
    pub verb: &'static str,
}
