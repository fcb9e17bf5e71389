//! Makes the probe through which watch lists and the code call one of the game's node types.
//!
//! The game's closure is inlined into its probe, so a context that it does not pass on is never written to memory.

use std::sync::Arc;

use super::context::{Context, Executable, Leaf, ProbeMaker};
use super::site::Site;
use super::watch_list::Answer;
use crate::game::Game;
use crate::status::{Failure, Status};

struct Call {
    site: Site,
    succeeds: bool,
    position: usize,
}

impl<G: Game> Leaf<G> {
    /// An action, decorator or composite. `tick` catches its own panics.
    pub fn lasting(tick: impl Fn(&mut Context<'_, '_, G>) -> Status + Send + Sync + 'static) -> Self {
        let tick = Arc::new(tick);
        Self::with_probe(Arc::new(move |plan, calls| {
            let (tick, site) = (tick.clone(), calls[0].0.clone());
            Box::new(move |world, agent, elapsed, state, _| {
                let mut cx = Context::new((&plan, Executable::NONE), state, (world, agent), elapsed, None);
                cx.site = &site;
                let status: Status = tick(&mut cx);
                if status == Status::Running { Answer::EXPECTED } else { Answer::surprise(0, status, cx.panic) }
            })
        }))
    }

    /// A condition or command. Its probe makes a run of calls, until one gives another answer than expected.
    pub fn instant(code: impl Fn(&mut Context<'_, '_, G>) -> Result<bool, Failure> + Send + Sync + 'static) -> Self {
        let code = Arc::new(code);
        Self::with_probe(Arc::new(move |plan, calls| {
            let code = code.clone();
            let call = |(position, (site, expected))| Call { site, succeeds: expected == Status::Success, position };
            let calls: Box<[Call]> = calls.into_iter().enumerate().map(call).collect();
            Box::new(move |world, agent, elapsed, state, tracer| {
                let tracer = tracer.map(|tracer| tracer as _);
                let mut cx = Context::new((&plan, Executable::NONE), state, (world, agent), elapsed, tracer);
                let mut left: &[Call] = &calls;
                // An error leaves the inner loop even if the call was expected to fail, which keeps that loop straight.
                loop {
                    let status: Status = cx.run_hook(
                        #[inline(always)]
                        |cx| {
                            while let [call, later @ ..] = left {
                                cx.site = &call.site;
                                if code(cx)? != call.succeeds {
                                    return Ok((!call.succeeds).into());
                                }
                                left = later;
                            }
                            Ok(Status::Running)
                        },
                    );
                    let [call, later @ ..] = left else { return Answer::EXPECTED };
                    if status != call.succeeds.into() || cx.panic.is_some() {
                        return Answer::surprise(call.position, status, cx.panic);
                    }
                    std::hint::cold_path();
                    left = later;
                }
            })
        }))
    }

    fn with_probe(probe: ProbeMaker<G>) -> Self {
        Self { probe, tick: None, prepare: None, begin: None, halt: None, end: None, state: None, is_latent: false }
    }
}
