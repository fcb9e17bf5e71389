//! Holds a panic of the game's code back until the engine's step is complete.
//!
//! Unwinding through the engine would leave its state half updated: nodes that have been halted would still look
//! as if they were running, and be halted again.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::trace::{Observer, TraceEvent};

/// The first panic that was caught, if any. The second box makes it fit one register.
#[derive(Default)]
#[must_use = "a caught panic must be resumed"]
pub(crate) struct DeferredPanic(Option<Box<Box<dyn Any + Send>>>);

impl DeferredPanic {
    pub const NONE: Self = Self(None);

    #[inline(always)]
    pub fn catch<T>(code: impl FnOnce() -> T) -> Result<T, Self> {
        catch_unwind(AssertUnwindSafe(code)).map_err(|payload| Self(Some(Box::new(payload))))
    }

    /// Runs `code`, and keeps its panic unless there is one already.
    #[inline(always)]
    pub fn run(&mut self, code: impl FnOnce()) {
        if let Err(panic) = Self::catch(code) {
            self.keep_first(panic);
        }
    }

    #[inline(always)]
    pub fn is_some(&self) -> bool {
        self.0.is_some()
    }

    #[inline(always)]
    pub fn keep_first(&mut self, later: Self) {
        self.0 = self.0.take().or(later.0);
    }

    #[inline]
    pub fn resume(self) {
        if let Some(payload) = self.0 {
            resume_unwind(*payload);
        }
    }
}

/// An observer whose panics are deferred.
pub(crate) struct CatchingObserver<'o> {
    pub observer: &'o mut dyn Observer,
    pub panic: DeferredPanic,
}

impl Observer for CatchingObserver<'_> {
    fn record(&mut self, event: TraceEvent) {
        self.panic.run(|| self.observer.record(event));
    }
}
