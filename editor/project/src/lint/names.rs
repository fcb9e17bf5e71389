//! The warnings that do not come from a lint.

use treewright_model::Code;

/// What the reader and the checker warn of, each with what it finds.
pub const CHECKER_WARNINGS: &[(Code, &str)] = &[
    (Code::UnknownField, "A field that the format does not have. It is kept, but has no effect."),
    (Code::MergeConflict, "A merge left a conflict, and no side has been chosen yet."),
    (Code::Deprecated, "The catalog marks a node's type as deprecated."),
    (Code::UndeclaredEvent, "No catalog declares an event."),
    (Code::TypeMismatch, "An embedded tree can write a value that does not fit the key which it was given."),
    (Code::UnusedSetting, "A node has a weight, score, case or transitions that its parent has no use for."),
    (Code::Advice("left-out"), "A tree is in a folder that the game and the editor pass over."),
    (Code::Advice("repeated-line-id"), "Two [lines](lines.md#ids) have one id. The editor says so in its Lines view."),
    (
        Code::Advice("unusable-translation"),
        "A translation has other slots than its line, or its file is not named after a language.",
    ),
    (Code::Advice("idle"), "A part of a scenario has no effect."),
];

/// The errors that a node can have. In a disabled branch they are warnings.
pub(super) const NODE_ERRORS: &[Code] = &[
    Code::UnknownType,
    Code::ChildCount,
    Code::UnknownParam,
    Code::MissingParam,
    Code::BadValue,
    Code::BadExpression,
    Code::UndeclaredKey,
    Code::MissingTree,
    Code::BadCleanUp,
    Code::Limit,
];
