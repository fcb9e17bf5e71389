//! Works out, without ticking, when a tick could next change anything.

use treewright_model::clock::clock_seconds;

use crate::program::{Behaviour, Plan, Step};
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
    pub(crate) fn of(plan: &Plan, state: &State) -> Self {
        if state.root.tip().is_none() && state.root != Strand::IDLE {
            return Self::OnInput;
        }
        let has_events = state.events().is_some_and(|events| events.has_waiting());
        if has_events || state.membership().is_some_and(|membership| membership.is_behind()) {
            return Self::NextTick;
        }
        let mut forecast: Forecast<'_> = Forecast { plan, state, earliest: None };
        match (forecast.strand(state.root), forecast.earliest) {
            (Some(()), None) => Self::OnInput,
            (Some(()), Some(time)) if time > state.now => Self::After(clock_seconds(time - state.now)),
            _ => Self::NextTick,
        }
    }
}

/// Its methods give `None` where only a real tick can tell.
struct Forecast<'a> {
    plan: &'a Plan,
    state: &'a State,
    /// The earliest time at which some answer changes.
    earliest: Option<u64>,
}

impl Forecast<'_> {
    fn changes_at(&mut self, time: u64) {
        self.earliest = Some(self.earliest.map_or(time, |earliest| earliest.min(time)));
    }

    fn verdict(&self, step: &Step) -> Option<bool> {
        let formula = &self.plan.formulas[step.detail as usize];
        formula.expression.test(&self.state.reader(formula)).ok()
    }

    /// `Some` if the strand would stay as it is.
    fn strand(&mut self, strand: Strand) -> Option<()> {
        let (plan, tip): (&Plan, u32) = (self.plan, strand.tip()?);
        let step: &Step = plan.step(tip);
        match step.behaviour {
            Behaviour::Wait | Behaviour::RandomWait | Behaviour::Delay => self.changes_at(self.state.word(step.word)),
            Behaviour::Idle | Behaviour::WaitForEvent => {}
            Behaviour::WaitUntil if !self.verdict(step)? => {}
            Behaviour::Parallel => {
                let strands = step.strands().map(|word| self.state.strand(word));
                let unfinished = strands.filter(|strand| ![Strand::SUCCEEDED, Strand::FAILED].contains(strand));
                let mut unfinished = unfinished.peekable();
                unfinished.peek()?;
                unfinished.try_for_each(|strand| self.strand(strand))?;
            }
            _ => return None,
        }
        let ancestors = plan.outline.ancestry(NodeIndex(tip)).skip(1).map(|node| node.0);
        ancestors.take_while(|node| !plan.step(*node).behaviour.forks()).try_for_each(|node| self.ancestor(node, tip))
    }

    fn ancestor(&mut self, node: u32, tip: u32) -> Option<()> {
        let (plan, step): (&Plan, &Step) = (self.plan, self.plan.step(node));
        match step.behaviour {
            Behaviour::Timeout => self.changes_at(self.state.word(step.word)),
            Behaviour::Guard => self.verdict(step)?.then_some(())?,
            Behaviour::Reactive { goes_on } => {
                let is_earlier = |child: &&u32| !plan.outline.contains(NodeIndex(**child), NodeIndex(tip));
                for child in plan.children(node).iter().take_while(is_earlier) {
                    (self.result(*child)? == goes_on).then_some(())?;
                }
            }
            _ => {}
        }
        Some(())
    }

    /// The result of a branch that would finish at once and have no effect.
    fn result(&mut self, node: u32) -> Option<bool> {
        let (step, children): (&Step, &[u32]) = (self.plan.step(node), self.plan.children(node));
        match step.behaviour {
            Behaviour::Constant(result) => Some(result),
            Behaviour::OnEvent => Some(false),
            Behaviour::Check => self.verdict(step),
            Behaviour::Guard => Some(self.verdict(step)? && self.result(children[0])?),
            Behaviour::Once => self.state.remembered_result(step),
            Behaviour::Remap { on_success, on_failure } => {
                Some(if self.result(children[0])? { on_success } else { on_failure })
            }
            Behaviour::Cooldown => {
                let seconds: f64 = self.state.read(&self.plan.bindings_of(node)[0])?.as_number()?;
                self.changes_at(self.state.cool_at(step, seconds));
                Some(false)
            }
            Behaviour::Ordered { goes_on } | Behaviour::Reactive { goes_on } => {
                for child in children {
                    if self.result(*child)? != goes_on {
                        return Some(!goes_on);
                    }
                }
                Some(goes_on)
            }
            _ => None,
        }
    }
}
