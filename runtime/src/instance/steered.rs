//! The way in for a prover.

use treewright_model::Entity;

use super::Instance;
use crate::game::Game;
use crate::status::Status;
use crate::trace::Observer;
use crate::vm::steering::{RawState, Steering};
use crate::vm::{Context, Tracer};

impl<G: Game> Instance<G> {
    #[doc(hidden)]
    pub fn raw_state(&mut self) -> RawState<'_> {
        RawState { plan: &self.program.0.plan, state: &mut self.state }
    }

    /// The tick that [`RawState::begin_tick`] has begun.
    #[doc(hidden)]
    pub fn tick_steered<'o>(
        &mut self,
        world: &mut G::World<'_>,
        observer: &'o mut dyn Observer,
        steering: &'o mut dyn Steering,
    ) -> Status {
        let mut tracer = Tracer::steered(observer, steering);
        let mut cx = self.program.context(&mut self.state, (world, Entity(0)), 0, Some(&mut tracer));
        let status: Status = cx.tick();
        cx.panic.resume();
        status
    }
}

impl<G: Game> Context<'_, '_, G> {
    #[doc(hidden)]
    pub fn raw_state(&mut self) -> RawState<'_> {
        RawState { plan: self.vm.plan, state: self.vm.state }
    }
}
