//! The outcome of reading a file.

use rustc_hash::FxHashMap;

use crate::{Diagnostic, Name, Place};

/// What a file held, and everything that is wrong with how it is written.
#[derive(Clone, Debug)]
pub struct Parsed<T> {
    /// `None` when nothing could be made of the file; `problems` then says why.
    pub value: Option<T>,
    pub problems: Vec<Diagnostic>,
    pub lines: SourceMap,
    /// The file holds something that `value` lacks, so writing `value` over it would destroy that.
    pub lossy: bool,
}

impl<T> Parsed<T> {
    /// A file that could not be read at all.
    pub fn refused(problems: Vec<Diagnostic>) -> Self {
        Self { value: None, problems, lines: SourceMap::default(), lossy: true }
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(Diagnostic::is_error)
    }

    /// The value, if the file was read without an error.
    pub fn into_result(self) -> Result<T, Vec<Diagnostic>> {
        let has_errors = self.has_errors();
        self.value.filter(|_| !has_errors).ok_or(self.problems)
    }
}

/// The line on which each node, parameter, key and node type of a file stands.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    lines: FxHashMap<Place, u32>,
    pub(super) made_ids: Vec<Name>,
}

impl SourceMap {
    pub(super) fn insert(&mut self, place: Place, line: u32) {
        self.lines.insert(place, line);
    }

    /// A parameter that is not written stands where its node does.
    pub fn line(&self, place: &Place) -> Option<u32> {
        self.lines.get(place).or_else(|| self.lines.get(&Place::Node(place.node()?.clone()))).copied()
    }

    /// The ids that the file does not hold, which reading has made up.
    pub fn made_ids(&self) -> impl Iterator<Item = &Name> {
        self.made_ids.iter()
    }

    /// Fills in the line of a problem that has none.
    pub fn locate(&self, problem: &mut Diagnostic) {
        problem.line = problem.line.or_else(|| self.line(&problem.place));
    }
}
