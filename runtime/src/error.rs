//! What can go wrong between a game and a running tree.

use treewright_model::{Type, Value};

/// A call on an [`Instance`](crate::Instance) or a [`Group`](crate::Group) that was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The tree declares no key of this name.
    #[error("the tree has no key '{0}'")]
    UnknownKey(String),
    /// A value does not fit the key or event that it is for. Numbers must be finite, too.
    #[error("'{name}' must be {expected}")]
    WrongType {
        /// The key or event.
        name: String,
        /// What it takes, in words.
        expected: String,
    },
    /// The game does not declare this event, and no node of the tree listens for it.
    #[error("the game declares no event '{0}', and the tree does not listen for it")]
    UnknownEvent(String),
    /// [`MAX_WAITING_EVENTS`](crate::MAX_WAITING_EVENTS) of this name are waiting already.
    #[error("too many '{0}' events are waiting: only one is delivered a tick, so post fewer or keep only the latest")]
    QueueFull(String),
    /// An instance still shares this key of the group.
    #[error("the group's key '{0}' is in use")]
    KeyInUse(String),
    /// A save of this format is from a later version of the runtime.
    #[error("the save has format {0}, which is too new for this version: upgrade treewright-runtime")]
    NewerSave(u64),
    /// A save cannot be read, for this reason.
    #[error("the save is damaged: {0}")]
    DamagedSave(String),
}

impl Error {
    pub(crate) fn wrong_type(name: &str, expected: &Type) -> Self {
        Self::WrongType { name: name.to_owned(), expected: expected.in_words() }
    }

    /// The value, if there is one, as `value_type` holds it; or the error that names `name`.
    pub(crate) fn admit(name: &str, value_type: &Type, value: Option<Value>) -> Result<Option<Value>, Self> {
        value.map(|value| value_type.admit(value).ok_or_else(|| Self::wrong_type(name, value_type))).transpose()
    }
}
