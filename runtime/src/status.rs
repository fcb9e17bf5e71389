//! How a node ends.

use std::borrow::Cow;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::trace::{KeyIndex, Reason};

/// Where a node, or a whole tree, stands after a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It did what it set out to do.
    Success,
    /// It could not.
    Failure,
    /// It needs more ticks.
    Running,
}

impl From<bool> for Status {
    #[inline]
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

/// Fails a node with a reason that designers see in the debugger: `Err("no path".into())`.
///
/// For `?` on the game's own errors, implement `From<YourError>` for it, or call [`or_fail`](OrFail::or_fail).
#[derive(Clone, Debug, PartialEq)]
pub struct Failure(Cause);

#[derive(Clone, Debug, PartialEq)]
enum Cause {
    Unset(KeyIndex),
    Words(Cow<'static, str>),
}

impl Failure {
    pub(crate) fn unset(key: KeyIndex) -> Self {
        Self(Cause::Unset(key))
    }

    /// The reason, if the game gave it.
    #[doc(hidden)]
    pub fn words(&self) -> Option<&str> {
        if let Cause::Words(words) = &self.0 { Some(words) } else { None }
    }

    pub(crate) fn into_reason(self) -> Reason {
        match self.0 {
            Cause::Unset(key) => Reason::Unset(key),
            Cause::Words(words) => Reason::Other(words.into()),
        }
    }
}

impl From<&'static str> for Failure {
    fn from(reason: &'static str) -> Self {
        Self(Cause::Words(reason.into()))
    }
}

impl From<String> for Failure {
    fn from(reason: String) -> Self {
        Self(Cause::Words(reason.into()))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        error.to_string().into()
    }
}

/// Turns any error into a node's [`Failure`].
///
/// ```
/// use treewright_runtime::{Failure, OrFail};
///
/// fn floor(label: &str) -> Result<u32, Failure> {
///     Ok(label.parse::<u32>().or_fail()? + 1)
/// }
/// assert_eq!(floor("roof"), Err("invalid digit found in string".into()));
/// ```
pub trait OrFail<T> {
    /// The error's text becomes the reason.
    fn or_fail(self) -> Result<T, Failure>;
}

impl<T, E: Display> OrFail<T> for Result<T, E> {
    fn or_fail(self) -> Result<T, Failure> {
        self.map_err(|error| error.to_string().into())
    }
}
