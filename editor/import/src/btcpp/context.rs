//! What converting a node must know of the nodes below it, and of the files around it.

use std::collections::{BTreeMap, BTreeSet};

use treewright_model::Kind;

use super::models::Models;
use super::ports::ports_of;
use super::syntax::{child_nodes, flag, has_script, kind_of, type_name};
use super::version::Version;
use super::xml::Element;
use crate::linking::Call;

/// What a whole tree can answer, besides success and failure.
#[derive(Clone, Copy)]
pub struct Answers {
    pub skipped: bool,
    pub running: bool,
}

/// What is known of all the files of an import.
pub struct Files<'a> {
    pub models: &'a Models,
    pub tree_ids: BTreeSet<&'a str>,
    /// Whether anything reaches the top tree's keys with `@`.
    pub use_globals: bool,
}

impl Files<'_> {
    /// The tree that an element calls.
    pub fn subtree_id<'e>(&self, element: &'e Element, version: Version) -> Option<&'e str> {
        let name: &str = type_name(element);
        match element.tag.as_str() {
            "SubTree" | "SubTreePlus" | "Subtree" => element.get("ID"),
            _ if ports_of(name).is_some() || self.models.nodes.contains_key(name) => None,
            // Version 3 lets a tree's id stand as a tag.
            _ if version == Version::Four || !element.children.is_empty() => None,
            _ => self.tree_ids.contains(name).then_some(name),
        }
    }
}

/// The surroundings of one tree.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub files: &'a Files<'a>,
    pub version: Version,
    /// By the id that the tree writes.
    pub calls: &'a BTreeMap<&'a str, Call>,
    /// By a tree's number. `None` for one that would contain itself.
    pub answers: &'a [Option<Answers>],
}

impl Context<'_> {
    pub fn is_version_4(&self) -> bool {
        self.version == Version::Four
    }

    pub fn subtree_id<'e>(&self, element: &'e Element) -> Option<&'e str> {
        self.files.subtree_id(element, self.version)
    }

    fn answers_of(&self, id: &str) -> Answers {
        let known: Option<Answers> = self.calls.get(id).and_then(|call| self.answers[call.target]);
        known.unwrap_or(Answers { skipped: false, running: true })
    }

    /// For a `<BehaviorTree>`.
    pub fn tree_answers(&self, tree: &Element) -> Answers {
        let skipped = matches!(tree.children.as_slice(), [top] if self.can_skip(top));
        Answers { skipped, running: tree.children.iter().any(|top| self.can_run(top)) }
    }

    pub fn can_skip(&self, element: &Element) -> bool {
        has_script(element, &["_skipIf", "_while"]) || self.can_skip_inside(element)
    }

    /// Whether the node can answer "skipped" once its own scripts have let it start.
    pub fn can_skip_inside(&self, element: &Element) -> bool {
        if let Some(id) = self.subtree_id(element) {
            return self.answers_of(id).skipped;
        }
        let children: &[Element] = &element.children;
        let any = |children: &[Element]| children.iter().any(|child| self.can_skip(child));
        let all = |children: &[Element]| !children.is_empty() && children.iter().all(|child| self.can_skip(child));
        match type_name(element) {
            "RunOnce" => flag(element, "then_skip") != Some(false) || any(children),
            "Precondition" => element.get("else") == Some("SKIPPED") || any(children),
            "LoopInt" | "LoopBool" | "LoopDouble" | "LoopString" => element.get("if_empty") == Some("SKIPPED"),
            "KeepRunningUntilFailure" => false,
            "IfThenElse" | "WhileDoElse" => any(children.get(1..).unwrap_or_default()),
            "Switch2" | "Switch3" | "Switch4" | "Switch5" | "Switch6" => any(children),
            "Parallel" => success_count(element).is_some_and(|count| count > 0) && all(children),
            "TryCatch" => all(&children[..children.len().saturating_sub(1)]),
            name => (children.len() == 1 || ports_of(name).is_some()) && all(children),
        }
    }

    /// Whether the node can answer "running".
    pub fn can_run(&self, element: &Element) -> bool {
        if let Some(id) = self.subtree_id(element) {
            return self.answers_of(id).running;
        }
        match type_name(element) {
            "Sleep" | "Delay" | "Repeat" | "KeepRunningUntilFailure" | "WaitValueUpdate" | "ManualSelector" => true,
            "Precondition" if element.get("else") == Some("RUNNING") => true,
            "SequenceWithMemory" | "AsyncSequence" | "AsyncFallback" if element.children.len() > 1 => true,
            "Parallel" if element.children.iter().any(|child| self.can_skip(child)) => true,
            name if ports_of(name).is_none() => {
                let declared = self.files.models.nodes.get(name).map(|model| model.node_type.kind);
                declared.or(kind_of(&element.tag)) != Some(Kind::Condition)
            }
            name if name.starts_with("Loop") || name.starts_with("Retry") => true,
            _ => child_nodes(element).any(|child| self.can_run(child)),
        }
    }
}

/// How many children of a `Parallel` must succeed, unless a key says. -1 is all, and -2 all but one.
pub fn success_count(element: &Element) -> Option<i64> {
    let written = ["success_count", "success_threshold", "threshold"].iter().find_map(|port| element.get(port));
    written.map_or(Some(-1), |text| text.trim().parse().ok())
}
