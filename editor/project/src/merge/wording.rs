//! A conflict as it is shown, whatever kind of file it is in.

/// A conflict in a designer's words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wording {
    pub title: String,
    pub ours: String,
    pub theirs: String,
}
