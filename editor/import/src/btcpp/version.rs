//! Which version of the library a file was written for, when it does not say.

use super::syntax::{SCRIPT_ATTRIBUTES, ports, type_name};
use super::xml::Element;
use crate::literals::guess_literal;

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Three,
    Four,
    /// Read as version 3, with a note wherever version 4 would differ.
    Unknown,
}

impl Version {
    /// By what only one version has. Names that a game could have given its own nodes come last.
    pub fn shown_by(top: &Element) -> Self {
        let shows = |sign: fn(&Element) -> bool| top.descendants().any(sign);
        if shows(has_scripts) {
            Self::Four
        } else if shows(is_of_version_3) {
            Self::Three
        } else if shows(is_of_version_4) {
            Self::Four
        } else {
            Self::Unknown
        }
    }
}

fn has_any(element: &Element, attributes: &[&str]) -> bool {
    attributes.iter().any(|name| element.get(name).is_some())
}

fn has_scripts(element: &Element) -> bool {
    has_any(element, &SCRIPT_ATTRIBUTES)
        || has_any(element, &["_autoremap"])
        || matches!(type_name(element), "Script" | "ScriptCondition" | "Precondition")
            && has_any(element, &["code", "if"])
}

fn is_of_version_3(element: &Element) -> bool {
    match type_name(element) {
        "SubTreePlus" | "SequenceStar" | "RetryUntilSuccesful" | "remap" => true,
        "Parallel" => has_any(element, &["success_threshold", "failure_threshold", "threshold"]),
        name => name.starts_with("BlackboardCheck") || has_any(element, &["__shared_blackboard"]),
    }
}

fn is_of_version_4(element: &Element) -> bool {
    let is_own = match type_name(element) {
        "SequenceWithMemory" | "AsyncSequence" | "AsyncFallback" | "ParallelAll" | "RunOnce" | "TryCatch" => true,
        "UnsetBlackboard" | "WasEntryUpdated" | "SkipUnlessUpdated" | "WaitValueUpdate" => true,
        "LoopInt" | "LoopBool" | "LoopDouble" | "LoopString" => true,
        "Sleep" => has_any(element, &["msec"]),
        "Parallel" => has_any(element, &["success_count", "failure_count"]),
        // In version 3 each of these would be the name of a key.
        "SubTree" => ports(element).any(|(_, value)| value.starts_with('{') || !guess_literal(value).is_string()),
        _ => false,
    };
    is_own || ports(element).any(|(_, value)| value.starts_with("{@"))
}
