//! Makes the probe through which watch lists and the code call one of the game's node types.

use std::sync::Arc;

use super::context::{Context, Executable, Leaf, ProbeMaker};
use super::tracer::MaybeTracer;
use super::watch_list::Answer;
use crate::game::Game;
use crate::status::Status;

impl<G: Game> Leaf<G> {
    /// With `tick` inlined into its probe, a context that it does not pass on is never written to memory.
    pub fn new<const IS_INSTANT: bool>(
        tick: impl Fn(&mut Context<'_, '_, G>) -> Status + Send + Sync + 'static,
    ) -> Self {
        let tick = Arc::new(tick);
        let probe: ProbeMaker<G> = Arc::new(move |plan, calls| {
            let (tick, first) = (tick.clone(), calls[0].0.clone());
            Box::new(move |world, agent, elapsed, state, tracer| {
                let tracer = tracer.filter(|_| IS_INSTANT).and_then(MaybeTracer::reborrow);
                let mut cx = Context::new((&plan, Executable::NONE), state, (world, agent), elapsed, tracer);
                if !IS_INSTANT {
                    cx.site = &first;
                    let status: Status = tick(&mut cx);
                    return if status == Status::Running {
                        Answer::EXPECTED
                    } else {
                        Answer::surprise(0, status, cx.panic)
                    };
                }
                for (position, (site, expected)) in calls.iter().enumerate() {
                    cx.site = site;
                    let status: Status = tick(&mut cx);
                    if status != *expected || cx.panic.is_some() {
                        return Answer::surprise(position, status, cx.panic);
                    }
                }
                Answer::EXPECTED
            })
        });
        Self { probe, tick: None, prepare: None, begin: None, halt: None, end: None, state: None, is_latent: false }
    }
}
