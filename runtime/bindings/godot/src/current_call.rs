//! Lets a script reach the call that it is running in, across the engine's stack frames.

#![allow(unsafe_code, reason = "a borrow cannot be passed through GDScript")]

use std::cell::Cell;
use std::ptr::NonNull;

use treewright_host::Call;

#[derive(Default)]
pub struct CurrentCall(Cell<Option<NonNull<()>>>);

/// Puts back what was there, even in a panic.
struct Restore<'a>(&'a CurrentCall, Option<NonNull<()>>);

impl Drop for Restore<'_> {
    fn drop(&mut self) {
        self.0.0.set(self.1);
    }
}

impl CurrentCall {
    #[inline]
    pub fn lend<T>(&self, call: &mut Call<'_, '_, '_>, work: impl FnOnce() -> T) -> T {
        let _restore = Restore(self, self.0.replace(Some(NonNull::from(call).cast())));
        work()
    }

    /// `None` outside a hook, such as after an `await`.
    pub fn with<T>(&self, work: impl FnOnce(&mut Call<'_, '_, '_>) -> T) -> Option<T> {
        let pointer: NonNull<()> = self.0.take()?;
        let _restore = Restore(self, Some(pointer));
        // SAFETY: the pointer is set only while `lend` holds the call's `&mut`, and it is taken out while it is in
        // use, so this is the only reference. `work` is generic over the lifetimes, so nothing borrowed escapes it.
        Some(work(unsafe { pointer.cast().as_mut() }))
    }
}
