//! The engine's side of an observer. Events are built only if someone is listening.

use super::steering::{RawState, Steering, Turn};
use crate::trace::{NodeIndex, Observer, Reason, TraceEvent};

/// An observer, and the reason for the failure that is about to be recorded.
pub(crate) struct Tracer<'o> {
    observer: &'o mut dyn Observer,
    reason: Option<Reason>,
    steering: Option<&'o mut dyn Steering>,
}

impl<'o> Tracer<'o> {
    pub fn new(observer: &'o mut dyn Observer) -> Self {
        Self { observer, reason: None, steering: None }
    }

    pub fn steered(observer: &'o mut dyn Observer, steering: &'o mut dyn Steering) -> Self {
        Self { steering: Some(steering), ..Self::new(observer) }
    }
}

/// Hides a tracer's lifetime from the context, which would otherwise need a third.
pub(crate) trait Trace {
    fn parts(&mut self) -> (&mut dyn Observer, &mut Option<Reason>);
    fn steer(&mut self, node: NodeIndex, turn: Turn, state: &mut RawState<'_>);
}

impl Trace for Tracer<'_> {
    fn parts(&mut self) -> (&mut dyn Observer, &mut Option<Reason>) {
        (self.observer, &mut self.reason)
    }

    fn steer(&mut self, node: NodeIndex, turn: Turn, state: &mut RawState<'_>) {
        if let Some(steering) = &mut self.steering {
            steering.steer(node, turn, state);
        }
    }
}

pub(crate) struct MaybeTracer<'t>(pub Option<&'t mut dyn Trace>);

impl MaybeTracer<'_> {
    #[inline(always)]
    pub fn reborrow(&mut self) -> Option<&mut dyn Trace> {
        self.0.as_deref_mut().map(|tracer| tracer as _)
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub fn record(&mut self, event: impl FnOnce() -> TraceEvent) {
        if let Some(tracer) = &mut self.0 {
            tracer.parts().0.record(event());
        }
    }

    /// Says why the node that ends next fails.
    #[inline]
    pub fn set_reason(&mut self, reason: impl FnOnce() -> Reason) {
        if let Some(tracer) = &mut self.0 {
            *tracer.parts().1 = Some(reason());
        }
    }

    pub fn take_reason(&mut self) -> Option<Reason> {
        self.0.as_mut()?.parts().1.take()
    }

    pub fn end(&mut self, node: NodeIndex, succeeded: bool) {
        let reason = self.take_reason();
        self.record(|| if succeeded { TraceEvent::Success { node } } else { TraceEvent::Failure { node, reason } });
    }
}
