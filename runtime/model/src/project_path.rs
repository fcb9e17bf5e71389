//! How a file or folder is named within a project.

use std::fmt;
use std::path::{Path, PathBuf};

/// A path from the project's folder, with `/` on every system: `ai/guard.tree.json`.
///
/// This is a view of the text, which is stored as a `String`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ProjectPath<'a>(&'a str);

impl<'a> ProjectPath<'a> {
    /// The project's folder. Joining a name to it gives that name.
    pub const ROOT: Self = Self("");

    pub fn new(text: &'a str) -> Self {
        Self(text)
    }

    /// A path as a person wrote it, with `/` for each `\`.
    pub fn with_slashes(written: &str) -> String {
        written.replace('\\', "/")
    }

    pub fn as_str(self) -> &'a str {
        self.0
    }

    /// The last step.
    pub fn file_name(self) -> &'a str {
        self.0.rsplit_once('/').map_or(self.0, |(_, name)| name)
    }

    /// The folder that holds it, which may be [`ROOT`](Self::ROOT).
    pub fn folder(self) -> Self {
        self.0.rsplit_once('/').map_or(Self::ROOT, |(folder, _)| Self(folder))
    }

    /// `a`, `b`, `c` for `a/b/c`.
    pub fn steps(self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.0.split('/')
    }

    /// `a`, `a/b` for `a/b/c`.
    pub fn folders(self) -> impl DoubleEndedIterator<Item = Self> {
        self.0.match_indices('/').map(move |(end, _)| Self(&self.0[..end]))
    }

    pub fn join(self, inner: &str) -> String {
        if self == Self::ROOT { inner.to_owned() } else { format!("{self}/{inner}") }
    }

    /// Whether this is `other`, or lies in that folder at any depth.
    pub fn starts_with(self, other: ProjectPath<'_>) -> bool {
        other.0.is_empty() || self.0.strip_prefix(other.0).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// Whether it is absolute on any system, or climbs above the project's folder. Links are not followed.
    pub fn leaves_project(self) -> bool {
        let has_drive = matches!(self.0.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
        let depth = self.steps().try_fold(0_usize, |depth, step| match step {
            ".." => depth.checked_sub(1),
            "" | "." => Some(depth),
            _ => Some(depth + 1),
        });
        self.0.starts_with('/') || has_drive || depth.is_none()
    }

    /// Where it is for a project at `root`, with this system's separators.
    pub fn on_disk(self, root: &Path) -> PathBuf {
        self.steps().fold(root.to_owned(), |path, step| path.join(step))
    }
}

impl fmt::Display for ProjectPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// A path as a file writes it, in the form that names project files: with `/` and no `.` steps.
pub fn plain_path(written: &str) -> String {
    path_steps(written).collect::<Vec<&str>>().join("/")
}

/// Whether two written paths have one [`plain_path`].
pub fn is_same_path(left: &str, right: &str) -> bool {
    left == right || path_steps(left).eq(path_steps(right))
}

fn path_steps(written: &str) -> impl Iterator<Item = &str> {
    written.split(['/', '\\']).filter(|step| !matches!(*step, "" | "."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_and_joins_at_folders() {
        let (deep, top) = (ProjectPath::new("ai/boss/a.png"), ProjectPath::new("a.png"));
        assert_eq!((deep.file_name(), top.file_name()), ("a.png", "a.png"));
        assert_eq!([deep.folder().join("b"), top.folder().join("b")], ["ai/boss/b", "b"]);
        assert_eq!(deep.folders().map(ProjectPath::as_str).collect::<Vec<_>>(), ["ai", "ai/boss"]);
        let starts = ["", "ai", "ai/boss/a.png", "a", "ai/bo"].map(|other| deep.starts_with(ProjectPath::new(other)));
        assert_eq!(starts, [true, true, true, false, false]);
    }

    #[test]
    fn knows_which_paths_leave_the_project() {
        for path in ["/etc/a.png", "C:/art/a.png", "//server/a.png", "../a.png", "art/../../a.png", "./../a.png"] {
            assert!(ProjectPath::new(path).leaves_project(), "{path}");
        }
        for path in ["a.png", "art/../a.png", "..art/a.png", "./art//a.png"] {
            assert!(!ProjectPath::new(path).leaves_project(), "{path}");
        }
    }
}
