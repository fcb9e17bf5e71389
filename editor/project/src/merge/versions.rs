//! The two sides of a merge, and their base.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    #[default]
    Ours,
    Theirs,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Ours, Self::Theirs];

    pub fn other(self) -> Self {
        if self == Self::Ours { Self::Theirs } else { Self::Ours }
    }
}

/// The three versions of anything that is merged.
#[derive(Clone, Copy)]
pub struct Versions<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Versions<T> {
    pub fn map<'a, U>(&'a self, mut part: impl FnMut(&'a T) -> U) -> Versions<U> {
        Versions { base: part(&self.base), ours: part(&self.ours), theirs: part(&self.theirs) }
    }

    pub fn as_ref(&self) -> Versions<&T> {
        self.map(|each| each)
    }

    pub fn of(&self, side: Side) -> &T {
        match side {
            Side::Ours => &self.ours,
            Side::Theirs => &self.theirs,
        }
    }

    pub fn all(&self) -> [&T; 3] {
        [&self.base, &self.ours, &self.theirs]
    }
}

impl<T> Versions<Option<T>> {
    /// `None` unless all three exist.
    pub fn transpose(self) -> Option<Versions<T>> {
        Some(Versions { base: self.base?, ours: self.ours?, theirs: self.theirs? })
    }
}

impl<T: PartialEq> Versions<T> {
    /// The value that has every change, or `None` if the two sides changed it differently.
    pub fn agreed(&self) -> Option<&T> {
        if self.ours == self.theirs || self.theirs == self.base {
            Some(&self.ours)
        } else {
            (self.ours == self.base).then_some(&self.theirs)
        }
    }

    /// The agreed value, or else `side`'s.
    pub fn preferring(&self, side: Side) -> &T {
        self.agreed().unwrap_or(self.of(side))
    }
}
