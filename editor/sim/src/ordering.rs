//! Follows a run along the steps of an `in_order`, and says where the run parts from them.

use treewright_model::{BuiltIn, Name};
use treewright_project::scenario::NodeEvent;
use treewright_runtime::outline::Outline;
use treewright_runtime::{NodeIndex, TraceEvent};

use super::inputs::{GivenInputs, is_called};
use super::recording::lifecycle;
use super::resolved::ResolvedStep;
use super::words;

/// How many steps of each run are shown on each side of the place where they part.
const SHOWN_STEPS: usize = 3;

/// Which run a step belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Both,
    Expected,
    Actual,
}

impl Side {
    pub fn word(self) -> &'static str {
        match self {
            Self::Both => "as expected",
            Self::Expected => "expected",
            Self::Actual => "instead",
        }
    }
}

/// A step near the place where a run parts from the expected one.
#[derive(Clone, Debug, PartialEq)]
pub struct ComparedStep {
    pub side: Side,
    /// The tick and its time, if it happened.
    pub at: Option<(u32, f64)>,
    /// The address of its node.
    pub node: Option<Name>,
    pub words: String,
}

/// Something that a designer would tell a run by: a call of the game, an emit, an `End`, or a game's node that fails.
pub fn story_step(outline: &Outline, event: &TraceEvent) -> Option<ResolvedStep> {
    if let TraceEvent::Emit { event, .. } = event {
        return Some(ResolvedStep::Emit((**event).into()));
    }
    let (node, event) = lifecycle(event)?;
    let is_told = match event {
        NodeEvent::Start => is_called(outline.node_type(node)) || outline.built_in(node) == Some(BuiltIn::End),
        NodeEvent::Failure => is_called(outline.node_type(node)),
        NodeEvent::Success | NodeEvent::Halt => false,
    };
    is_told.then_some(ResolvedStep::Node { node: Some(node), event, inputs: Vec::new() })
}

impl ResolvedStep {
    pub fn node(&self) -> Option<NodeIndex> {
        if let Self::Node { node, .. } = self { *node } else { None }
    }

    /// "'Alarm' starts", or with `is_wanted` "'Alarm' to start".
    pub fn in_words(&self, name: &impl Fn(NodeIndex) -> String, is_wanted: bool) -> String {
        match self {
            Self::Emit(event) => format!("the tree {} '{event}'", if is_wanted { "to emit" } else { "emits" }),
            Self::Node { node, event, inputs } => {
                let subject = node.map_or_else(|| "a deleted or disabled node".to_owned(), name);
                let verb = if is_wanted { format!("to {}", event.infinitive()) } else { event.verb().to_owned() };
                format!("{subject} {verb}{}", words::inputs(inputs))
            }
        }
    }
}

pub struct OrderMatcher<'a> {
    outline: &'a Outline,
    steps: &'a [ResolvedStep],
    /// The tick of each step that has happened.
    ticks: Vec<u32>,
    /// The first things that the run has done since the last of those.
    since: Vec<(u32, ResolvedStep)>,
    given: GivenInputs,
    /// The first time since then that the next step happened with other inputs: the tick, and those in words.
    pub other_inputs: Option<(u32, String)>,
}

impl<'a> OrderMatcher<'a> {
    pub fn new(outline: &'a Outline, steps: &'a [ResolvedStep]) -> Self {
        Self { outline, steps, ticks: Vec::new(), since: Vec::new(), given: GivenInputs::default(), other_inputs: None }
    }

    /// The first step that has yet to happen.
    pub fn next_step(&self) -> Option<&'a ResolvedStep> {
        self.steps.get(self.ticks.len())
    }

    /// The last step that has happened, with its tick.
    pub fn last_step(&self) -> Option<(&'a ResolvedStep, u32)> {
        Some((&self.steps[self.ticks.len().checked_sub(1)?], *self.ticks.last()?))
    }

    pub fn record(&mut self, tick: u32, event: &TraceEvent) {
        let Some(next) = self.next_step() else { return };
        let with_inputs = self.given.record(event);
        let is_next = match next {
            ResolvedStep::Emit(name) => matches!(event, TraceEvent::Emit { event, .. } if **event == **name),
            ResolvedStep::Node { node: None, .. } => false,
            ResolvedStep::Node { node: Some(node), event: wanted, inputs } if inputs.is_empty() => {
                lifecycle(event) == Some((*node, *wanted))
            }
            ResolvedStep::Node { node: Some(node), event: wanted, inputs } => {
                let happened = with_inputs == Some((*node, *wanted));
                let fits = happened && self.given.has(*node, inputs);
                if happened && !fits {
                    self.other_inputs.get_or_insert_with(|| (tick, self.given.in_words(*node, inputs)));
                }
                fits
            }
        };
        if is_next {
            self.ticks.push(tick);
            (self.since, self.other_inputs) = (Vec::new(), None);
        } else if self.since.len() < SHOWN_STEPS {
            self.since.extend(story_step(self.outline, event).map(|step| (tick, step)));
        }
    }

    /// The last steps that both runs have, the expected ones after those, and what the run did instead.
    pub fn comparison(&self, seconds: impl Fn(u32) -> f64) -> Vec<ComparedStep> {
        let name = |node: NodeIndex| format!("'{}'", words::title(self.outline, node));
        let compared = |side: Side, tick: Option<u32>, step: &ResolvedStep| ComparedStep {
            side,
            at: tick.map(|tick| (tick, seconds(tick))),
            node: step.node().map(|node| self.outline.address(node).into()),
            words: step.in_words(&name, false),
        };
        let both = self.steps.iter().zip(&self.ticks).skip(self.ticks.len().saturating_sub(SHOWN_STEPS));
        let expected = self.steps.iter().skip(self.ticks.len()).take(SHOWN_STEPS);
        both.map(|(step, tick)| compared(Side::Both, Some(*tick), step))
            .chain(expected.map(|step| compared(Side::Expected, None, step)))
            .chain(self.since.iter().map(|(tick, step)| compared(Side::Actual, Some(*tick), step)))
            .collect()
    }
}
