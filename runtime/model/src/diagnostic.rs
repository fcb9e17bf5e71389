//! A problem in a file, with where it is and what caused it.

use std::borrow::Cow;
use std::fmt;

use super::Name;
use crate::compact::lowercase;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    /// The tree cannot run.
    Error,
    Warning,
}

/// The kind of a problem; quick fixes are chosen by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    /// The file cannot be read, or is not JSON.
    Syntax,
    /// The JSON does not have the shape of the format.
    Format,
    UnknownField,
    /// A conflict that a merge left in a tree.
    MergeConflict,
    DuplicateId,
    NameClash,
    NoRoot,
    UnknownType,
    Deprecated,
    ChildCount,
    UnknownParam,
    MissingParam,
    BadValue,
    BadExpression,
    UndeclaredKey,
    TypeMismatch,
    UndeclaredEvent,
    MissingTree,
    Cycle,
    /// A setting or a weight that the node's parent has no use for.
    UnusedSetting,
    /// A node that cannot stand in the clean-up of a `Finally`.
    BadCleanUp,
    Limit,
    /// A game's decorator or composite that a rehearsal has no stand-in for.
    CannotSimulate,
    /// Advice from a tool built on the checker, by its own name for it.
    Advice(&'static str),
}

impl Code {
    /// What a warning of this kind is called, in print and in a node's `"allow"`. It stays the same between releases.
    pub fn name(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::Format => "format",
            Self::UnknownField => "unknown-field",
            Self::MergeConflict => "merge-conflict",
            Self::DuplicateId => "duplicate-id",
            Self::NameClash => "name-clash",
            Self::NoRoot => "no-root",
            Self::UnknownType => "unknown-type",
            Self::Deprecated => "deprecated",
            Self::ChildCount => "child-count",
            Self::UnknownParam => "unknown-param",
            Self::MissingParam => "missing-param",
            Self::BadValue => "bad-value",
            Self::BadExpression => "bad-expression",
            Self::UndeclaredKey => "undeclared-key",
            Self::TypeMismatch => "type-mismatch",
            Self::UndeclaredEvent => "undeclared-event",
            Self::MissingTree => "missing-tree",
            Self::Cycle => "cycle",
            Self::UnusedSetting => "unused-setting",
            Self::BadCleanUp => "bad-clean-up",
            Self::Limit => "limit",
            Self::CannotSimulate => "cannot-simulate",
            Self::Advice(name) => name,
        }
    }
}

const SETTING_PREFIX: &str = "as_child.";

/// The part of a file that a problem is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Place {
    #[default]
    File,
    /// A node, by id.
    Node(Name),
    /// A node's id and one of its parameters.
    Param(Name, Name),
    /// A blackboard key.
    Key(Name),
    /// A catalog's node type.
    NodeType(Name),
}

impl Place {
    /// A setting in a node's `as_child`, or its `weight`. It is a [`Place::Param`] with a prefix to its name.
    pub fn of_setting(node: &Name, setting: &str) -> Self {
        Self::Param(node.clone(), format!("{SETTING_PREFIX}{setting}").into())
    }

    /// The name that [`Place::of_setting`] was given.
    pub fn setting(&self) -> Option<&str> {
        if let Self::Param(_, name) = self { name.strip_prefix(SETTING_PREFIX) } else { None }
    }

    pub fn node(&self) -> Option<&Name> {
        match self {
            Self::Node(id) | Self::Param(id, _) => Some(id),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    /// Relative to the project.
    pub file: String,
    /// From 1. The reader knows it; for the checker's findings the file's source map supplies it.
    pub line: Option<u32>,
    pub place: Place,
    /// The cause, in a designer's words.
    pub message: String,
    /// The name that could not be found: a type, parameter, key, event or tree.
    pub subject: Option<Name>,
    /// What was probably meant instead of `subject`.
    pub suggestion: Option<Name>,
}

impl Diagnostic {
    pub fn error(code: Code, file: &str, place: Place, message: impl Into<String>) -> Self {
        let (file, message): (String, String) = (file.to_owned(), message.into());
        Self { severity: Severity::Error, code, file, line: None, place, message, subject: None, suggestion: None }
    }

    pub fn warning(code: Code, file: &str, place: Place, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, file, place, message) }
    }

    /// Records the name that was not found, and adds "did you mean" when there is a `suggestion`.
    pub fn about(mut self, subject: &str, suggestion: Option<&str>) -> Self {
        if let Some(meant) = suggestion {
            let differs_in_case = lowercase(meant) == lowercase(subject);
            let remark: &str = if differs_in_case { " (letter case matters)" } else { "" };
            self.message += &format!("; did you mean '{meant}'?{remark}");
        }
        Self { subject: Some(subject.into()), suggestion: suggestion.map(Name::from), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// `guard.tree.json:12: error: node p0c4: cause`. A warning ends with its name, in square brackets.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        f.write_str(if self.is_error() { ": error: " } else { ": warning: " })?;
        if let Some(id) = self.place.node() {
            write!(f, "node {id}: ")?;
        }
        f.write_str(&self.message)?;
        if self.is_error() { Ok(()) } else { write!(f, " [{}]", self.code.name()) }
    }
}

/// The start of a long text, for quoting in a message.
pub fn shortened(text: &str, max_characters: usize) -> Cow<'_, str> {
    match text.char_indices().nth(max_characters) {
        Some((cut, _)) => Cow::Owned(format!("{}…", &text[..cut])),
        None => Cow::Borrowed(text),
    }
}
