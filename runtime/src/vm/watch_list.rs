//! For each tip, the flat list of what a tick does while nothing changes.
//!
//! Most ticks look at the same conditions, get the same answers, and give the same action its turn. With the tip known,
//! the instructions that only find the way to it need not run at all. A list holds the rest, each with the result that
//! keeps the tick on that way. At any other result the tick leaves the list and goes on in the code.

use std::hint::cold_path;

use treewright_model::Entity;

use super::code::Label;
use super::tracer::Trace;
use crate::game::Game;
use crate::panics::DeferredPanic;
use crate::state::State;
use crate::status::Status;

/// One step, given the world, the agent, the elapsed clock units, the state and any tracer: in registers, not in a context.
pub(crate) type Probe<G> =
    Box<dyn Fn(&mut <G as Game>::World<'_>, Entity, u64, &mut State, Option<&mut dyn Trace>) -> Answer + Send + Sync>;

/// What a probe found. It fits two registers.
#[must_use]
pub(crate) struct Answer {
    /// 0 if all was as expected. If not, the status of the call that was not, and above that its position in the probe.
    surprise: u32,
    pub panic: DeferredPanic,
}

impl Answer {
    pub const EXPECTED: Self = Self { surprise: 0, panic: DeferredPanic::NONE };

    #[inline(always)]
    pub fn surprise(position: usize, status: Status, panic: DeferredPanic) -> Self {
        Self { surprise: (position as u32) << 2 | (status as u32 + 1), panic }
    }

    #[inline(always)]
    pub fn of(status: Status, expected: Status) -> Self {
        if status == expected { Self::EXPECTED } else { Self::surprise(0, status, DeferredPanic::NONE) }
    }

    /// Gives the answer back unless it is the expected one, which holds no panic to drop.
    #[inline(always)]
    pub fn unless_expected(self) -> Option<Self> {
        if self.surprise != 0 {
            cold_path();
            return Some(self);
        }
        std::mem::forget(self);
        None
    }

    #[inline(always)]
    pub fn is_success(&self) -> bool {
        self.surprise == 1 && !self.panic.is_some()
    }

    #[inline(always)]
    pub fn position(&self) -> usize {
        (self.surprise >> 2) as usize
    }

    #[inline(always)]
    pub fn status(&self) -> Status {
        match self.surprise & 3 {
            1 => Status::Success,
            2 => Status::Failure,
            _ => Status::Running,
        }
    }
}

pub(crate) struct WatchList<G: Game> {
    /// All that comes before the tip's turn.
    pub watched: Option<Step<G>>,
    /// The tip's own turn. It is called from a place of its own, so that the processor predicts it apart from the rest.
    pub turn: Step<G>,
    /// The list that follows the tip's success, if that leads straight to another action; and that action.
    pub next: Option<Box<(Self, u32)>>,
}

pub(crate) struct Step<G: Game> {
    pub probe: Probe<G>,
    /// One for each of the probe's calls.
    pub exits: Box<[Exit]>,
}

/// Where the code takes over from a step.
#[derive(Clone, Copy)]
pub(crate) struct Exit {
    pub label: Label,
    /// The probe has done what that instruction does. If not, the instruction is yet to run.
    pub has_run: bool,
    /// The tick has arrived at the tip by then.
    pub has_reached: bool,
}

impl<G: Game> Step<G> {
    /// One step that takes these in turn. Most lists have at most one, so a tick needs no loop of its own.
    pub fn join(mut steps: Vec<Self>) -> Option<Self> {
        if steps.len() < 2 {
            return steps.pop();
        }
        let exits: Box<[Exit]> = steps.iter().flat_map(|step| step.exits.iter().copied()).collect();
        let probe: Probe<G> = Box::new(move |world, agent, elapsed, state, _| {
            let mut first: usize = 0;
            for step in &steps {
                if let Some(answer) = (step.probe)(world, agent, elapsed, state, None).unless_expected() {
                    return Answer::surprise(first + answer.position(), answer.status(), answer.panic);
                }
                first += step.exits.len();
            }
            Answer::EXPECTED
        });
        Some(Self { probe, exits })
    }
}

impl<G: Game> WatchList<G> {
    /// Gives `unchanged` if the tip goes on running and nothing else has happened. If not, `leave` takes over.
    #[inline(always)]
    pub fn run<'a, 'w, R>(
        &'a self,
        (world, agent): (&mut G::World<'w>, Entity),
        elapsed: u64,
        state: &mut State,
        unchanged: R,
        leave: impl FnOnce(&mut G::World<'w>, &mut State, &'a Step<G>, Answer) -> R,
    ) -> R {
        if let Some(step) = &self.watched
            && let Some(answer) = (step.probe)(world, agent, elapsed, state, None).unless_expected()
        {
            return leave(world, state, step, answer);
        }
        match (self.turn.probe)(world, agent, elapsed, state, None).unless_expected() {
            Some(answer) => leave(world, state, &self.turn, answer),
            None => unchanged,
        }
    }
}
