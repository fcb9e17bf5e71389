//! How a node or key is named from the top of a tree that embeds others.

use std::fmt;

use crate::Name;

/// The ids of the embeddings that lead to a node or key, then its own id or name: `m2d8/inner`.
///
/// This is a view of the text, which is stored as a [`Name`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address<'a>(&'a str);

impl<'a> Address<'a> {
    /// The top tree itself. Joining a name to it gives that name.
    pub const TOP: Self = Self("");
    /// No id or key name may contain it.
    pub const SEPARATOR: char = '/';

    pub fn new(text: &'a str) -> Self {
        Self(text)
    }

    pub fn as_str(self) -> &'a str {
        self.0
    }

    /// The node's id or the key's name in its own file.
    pub fn name(self) -> &'a str {
        self.0.rsplit_once(Self::SEPARATOR).map_or(self.0, |(_, name)| name)
    }

    /// The node that embeds the file which holds this. `None` in the top tree.
    pub fn embedding(self) -> Option<Self> {
        self.0.rsplit_once(Self::SEPARATOR).map(|(embedding, _)| Self(embedding))
    }

    pub fn is_embedded(self) -> bool {
        self.0.contains(Self::SEPARATOR)
    }

    /// The id of the outermost embedding, and the address within its tree. `None` in the top tree.
    pub fn split_first(self) -> Option<(&'a str, Self)> {
        self.0.split_once(Self::SEPARATOR).map(|(id, rest)| (id, Self(rest)))
    }

    /// The address from the tree that `embedding` embeds, if this lies in there.
    pub fn within(self, embedding: Address<'_>) -> Option<Self> {
        if embedding.0.is_empty() {
            return Some(self);
        }
        self.0.strip_prefix(embedding.0)?.strip_prefix(Self::SEPARATOR).map(Self)
    }

    /// `a`, `b`, `c` for `a/b/c`.
    pub fn steps(self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.0.split(Self::SEPARATOR)
    }

    /// `a`, `a/b`, `a/b/c` for `a/b/c`.
    pub fn prefixes(self) -> impl DoubleEndedIterator<Item = Self> {
        self.0.match_indices(Self::SEPARATOR).map(move |(end, _)| Self(&self.0[..end])).chain([self])
    }

    /// The address of `inner`, which starts in the tree that this node embeds.
    pub fn join(self, inner: &str) -> Name {
        if self == Self::TOP { inner.into() } else { smol_str::format_smolstr!("{self}{}{inner}", Self::SEPARATOR) }
    }

    /// The address of another node or key of the same file, in the same embedding.
    pub fn with_name(self, name: &str) -> Name {
        self.embedding().unwrap_or(Self::TOP).join(name)
    }
}

impl fmt::Display for Address<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl From<Address<'_>> for Name {
    fn from(address: Address<'_>) -> Self {
        address.0.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_and_joins_at_embeddings() {
        let (deep, plain) = (Address::new("a/b/c"), Address::new("c"));
        assert_eq!((deep.name(), plain.name()), ("c", "c"));
        assert_eq!((deep.embedding(), plain.embedding()), (Some(Address::new("a/b")), None));
        assert_eq!((deep.split_first(), plain.split_first()), (Some(("a", Address::new("b/c"))), None));
        assert_eq!(deep.prefixes().map(Address::as_str).collect::<Vec<_>>(), ["a", "a/b", "a/b/c"]);
        let within = |embedding: &str| deep.within(Address::new(embedding)).map(Address::as_str);
        assert_eq!(["", "a", "a/b/c", "b"].map(within), [Some("a/b/c"), Some("b/c"), None, None]);
        assert_eq!([deep.with_name("d"), plain.with_name("d")], ["a/b/d", "d"]);
        assert_eq!([plain.join("d/e"), Address::TOP.join("d")], ["c/d/e", "d"]);
    }
}
