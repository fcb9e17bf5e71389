//! Works out, without ticking, when a tick could next change anything.

use treewright_model::Value;
use treewright_model::clock::clock_seconds;

use crate::plan::{Formula, Origin, Plan};
use crate::state::{State, Strand};
use crate::trace::NodeIndex;

/// When an instance next needs a tick, if until then no key changes and no event is posted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Wake {
    /// Tick as usual: an action is running, or something has to be asked of the game.
    NextTick,
    /// When this many seconds have passed. Pass over them with [`skip_time`](crate::Instance::skip_time), then tick.
    After(f64),
    /// Only a key or an event can move it on, or it has finished.
    OnInput,
}

impl Wake {
    pub(crate) fn after(units: u64) -> Self {
        match units {
            0 => Self::NextTick,
            NEVER => Self::OnInput,
            _ => Self::After(clock_seconds(units)),
        }
    }
}

const NEVER: u64 = u64::MAX;

/// The clock units for which an agent can sleep. One that has finished still takes in its events and its group's values.
#[inline]
pub(crate) fn time_to_wake(plan: &Plan, state: &State, rules: Rules) -> u64 {
    let has_events = state.events().is_some_and(|events| events.has_waiting());
    if has_events
        || state.membership().is_some_and(|membership| membership.is_behind() || membership.has_unread_events())
    {
        return 0;
    }
    if state.root.result().is_some() {
        return NEVER;
    }
    let mut forecast = Forecast { plan, state, earliest: None, rules };
    forecast
        .strand(state.root)
        .map_or(0, |()| forecast.earliest.map_or(NEVER, |time| time.saturating_sub(state.now).min(NEVER - 1)))
}

/// How one type of node lets its agent sleep. Each method gives `None` where only a real tick can tell.
pub(crate) trait Sleep: Sync {
    /// `Some` if the node, as a running tip, would stay as it is.
    fn as_tip(&self, _forecast: &mut Forecast<'_>, _node: u32) -> Option<()> {
        None
    }

    /// `Some` if the node, as a watcher, would let `tip` go on.
    fn as_watcher(&self, _forecast: &mut Forecast<'_>, _node: u32, _tip: u32) -> Option<()> {
        None
    }

    /// The result of a start that would finish at once and have no effect.
    fn result(&self, _forecast: &mut Forecast<'_>, _node: u32) -> Option<bool> {
        None
    }
}

type Rules = fn(Origin) -> &'static dyn Sleep;

/// The formula, unless it can change without any key changing.
pub(crate) fn steady(formula: &Formula) -> Option<&Formula> {
    (!formula.expression.is_volatile).then_some(formula)
}

pub(crate) struct Forecast<'a> {
    pub plan: &'a Plan,
    pub state: &'a State,
    /// The earliest time at which some answer changes.
    earliest: Option<u64>,
    rules: Rules,
}

impl Forecast<'_> {
    pub fn changes_at(&mut self, time: u64) {
        self.earliest = Some(self.earliest.map_or(time, |earliest| earliest.min(time)));
    }

    pub fn verdict(&self, node: u32, param: u32) -> Option<bool> {
        let formula: &Formula = steady(self.plan.formula(node, param))?;
        if let Ok(Value::Bool(verdict)) = self.state.peek(self.plan, formula) { Some(verdict) } else { None }
    }

    /// `Some` if the strand of one child of a fork would stay as it is.
    pub fn child_strand(&mut self, fork: u32, child: usize) -> Option<()> {
        self.strand(self.state.strand(self.plan.step(fork).strand(child)))
    }

    /// `Some` if the strand would stay as it is.
    pub fn strand(&mut self, strand: Strand) -> Option<()> {
        let (plan, tip): (&Plan, u32) = (self.plan, strand.tip()?);
        (self.rules)(plan.step(tip).origin).as_tip(self, tip)?;
        let ancestors = plan.outline.ancestry(NodeIndex(tip)).skip(1).map(|node| node.0);
        for node in ancestors.take_while(|node| !plan.step(*node).forks()).filter(|node| plan.step(*node).watches) {
            (self.rules)(plan.step(node).origin).as_watcher(self, node, tip)?;
        }
        Some(())
    }

    /// See [`Sleep::result`].
    pub fn result(&mut self, node: u32) -> Option<bool> {
        // Working out a formula may fail, or draw at random.
        if self.plan.captures(node).next().is_some() {
            return None;
        }
        (self.rules)(self.plan.step(node).origin).result(self, node)
    }

    /// The result of a node that goes through its children for as long as they give `continues_on`.
    pub fn result_in_order(&mut self, node: u32, continues_on: bool) -> Option<bool> {
        for child in self.plan.children(node) {
            if self.result(*child)? != continues_on {
                return Some(!continues_on);
            }
        }
        Some(continues_on)
    }
}
