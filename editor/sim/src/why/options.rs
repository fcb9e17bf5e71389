//! What the options of a built-in add to its explanation.

use treewright_model::{BuiltIn, Json};
use treewright_runtime::NodeIndex;

use super::choices::expression_text;
use super::explainer::Explainer;
use crate::messaging::{Recipient, sent_event};
use crate::outcomes::outcome_of;
use crate::recording::{NodeStatus, Position};

/// More nodes than this make a sentence hard to read.
const MAX_NAMES: usize = 3;

impl<'a> Explainer<'a> {
    /// A game's parameter of the same name means something else.
    fn option(&self, node: NodeIndex, name: &str) -> Option<&'a Json> {
        self.outline.built_in(node).and(self.outline.source(node).param(name))
    }

    fn tag_of(&self, node: NodeIndex) -> Option<&'a str> {
        self.option(node, "tag")?.as_str().filter(|tag| !tag.is_empty())
    }

    /// The other nodes that have the tag of `node`.
    pub(super) fn tagged_like(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        self.tag_of(node).into_iter().flat_map(move |tag| {
            self.outline.nodes().filter(move |other| *other != node && self.tag_of(*other) == Some(tag))
        })
    }

    /// A listener's `where`.
    pub(super) fn filter_of(&self, node: NodeIndex) -> Option<String> {
        self.option(node, "where").map(expression_text)
    }

    /// " with the outcome 'died'", if the `End` names one.
    pub(super) fn with_outcome(&self, end: NodeIndex) -> String {
        outcome_of(self.outline.source(end)).map(|outcome| format!(" with the outcome '{outcome}'")).unwrap_or_default()
    }

    /// " to itself", if the `Emit` does not send to the game.
    pub(super) fn to_whom(&self, emit: NodeIndex) -> &'static str {
        match sent_event(self.outline.built_in(emit), self.outline.source(emit)) {
            Some((_, Recipient::Itself)) => " to itself",
            Some((_, Recipient::Group)) => " to the group",
            Some((_, Recipient::Game)) | None => "",
        }
    }

    /// Says `lead` and why a listener succeeded.
    pub(super) fn event_taken(&mut self, node: NodeIndex, lead: &str) {
        let is_queued = self.option(node, "queued").is_some_and(|queued| queued == true);
        let arrived = if is_queued { "had arrived, and no wait had taken it" } else { "arrived" };
        let filter = self.filter_of(node).map(|filter| format!(", and {filter} was true of it")).unwrap_or_default();
        self.say(&format!("{lead}the event {} {arrived}{filter}", self.event_of(node)));
    }

    /// What a `Limit`, `Cooldown` or `Once` that refuses its child goes by.
    pub(super) fn gate_options(&mut self, node: NodeIndex) {
        let word = |name: &str| self.option(node, name).and_then(Json::as_str);
        let rule = match (self.outline.built_in(node), word("counting").or(word("from"))) {
            (Some(BuiltIn::Limit), Some("starts")) => ": its child has started as often as it may",
            (Some(BuiltIn::Limit), _) => ": its child has succeeded as often as it may",
            (Some(BuiltIn::Cooldown), Some("start")) => ", counted from its child's start",
            (Some(BuiltIn::Cooldown), Some("end")) => ", counted from its child's end",
            _ => "",
        };
        self.say(rule);
        let Some(tag) = self.tag_of(node) else { return };
        let is_cooldown = |each: NodeIndex| self.outline.built_in(each) == Some(BuiltIn::Cooldown);
        if is_cooldown(node) && self.tagged_like(node).any(is_cooldown) {
            self.say(&format!("; all cooldowns with the tag '{tag}' share that time"));
        } else {
            self.say(&format!("; a Reset of '{tag}' would make it forget"));
        }
    }

    /// What keeps a `Utility` from following its scores at once.
    pub(super) fn utility_options(&mut self, node: NodeIndex) {
        let has = |name: &str| self.option(node, name).is_some() && !self.outline.source(node).is_zero(name);
        let never_interrupts = self.option(node, "interrupt").is_some_and(|interrupt| interrupt == false);
        let rule = match (has("margin"), has("hold")) {
            _ if never_interrupts => "; it does not look again while a child runs",
            (true, true) => "; a better child must lead by more than the margin, and wait until the hold is over",
            (true, false) => "; a better child must lead by more than the margin",
            (false, true) => "; a better child must wait until the hold is over",
            (false, false) => "",
        };
        self.say(rule);
    }

    /// "; it counts down, and left is 42"
    pub(super) fn countdown(&mut self, node: NodeIndex, position: Position) {
        if self.option(node, "left").is_some() {
            self.key_states(&self.outline.keys_written(node), "; it counts down, and ", position);
        }
    }

    /// What the result of `node` did, or did not do, elsewhere.
    pub(super) fn effect(&mut self, node: NodeIndex, status: NodeStatus) {
        match self.outline.built_in(node).filter(|_| status == NodeStatus::Succeeded) {
            Some(BuiltIn::Reset) => self.forgotten(node),
            Some(BuiltIn::Emit) if !self.to_whom(node).is_empty() => {
                self.say(&format!("; the tree sent the event{}", self.to_whom(node)));
            }
            _ => {}
        }
        let Some(parent) = self.outline.parent(node) else { return };
        let last = self.outline.source(parent).children.len().saturating_sub(1);
        let main = self.option(parent, "main").map(|main| if main == "first" { 0 } else { last });
        if main.is_some_and(|main| main != self.outline.position(node)) {
            self.say("; that does not count, since only the main child decides ");
            self.name(parent);
        }
    }

    /// "; it made 'Once' and 'Limit' forget"
    fn forgotten(&mut self, reset: NodeIndex) {
        let nodes: Vec<NodeIndex> =
            self.tagged_like(reset).filter(|node| self.outline.built_in(*node) != Some(BuiltIn::Reset)).collect();
        if nodes.is_empty() {
            return self.say("; no node has its tag");
        }
        for (count, node) in nodes.iter().take(MAX_NAMES).enumerate() {
            self.say(if count == 0 { "; it made " } else { " and " });
            self.name(*node);
        }
        if nodes.len() > MAX_NAMES {
            self.say(&format!(" and {} more", nodes.len() - MAX_NAMES));
        }
        self.say(" forget");
    }
}
