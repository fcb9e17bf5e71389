//! The signals that ask a program to end: SIGTERM, SIGINT and SIGHUP.

use std::time::Duration;
use std::{io, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

/// How long a busy or stuck window may put off the end.
const GRACE_PERIOD: Duration = Duration::from_secs(10);

/// Calls `notify` on another thread with the first such signal. The caller should then call [`end_process`].
pub fn on_termination(notify: impl FnOnce(i32) + Send + 'static) -> io::Result<()> {
    let mut signals = Signals::new([SIGTERM, SIGINT, SIGHUP].into_iter().filter(|signal| !is_ignored(*signal)))?;
    thread::Builder::new().name("signals".to_owned()).spawn(move || {
        if let Some(signal) = signals.forever().next() {
            notify(signal);
            thread::sleep(GRACE_PERIOD);
            log::warn!("The window did not answer signal {signal} in time.");
            end_process(signal);
        }
    })?;
    Ok(())
}

/// Ends the process as the signal would have, so that its parent sees the cause.
pub fn end_process(signal: i32) {
    log::info!("Ended by signal {signal}.");
    let _ = signal_hook::low_level::emulate_default_handler(signal);
}

/// Whether the parent process switched the signal off, as `nohup` does with SIGHUP.
#[expect(unsafe_code, reason = "no safe call reads a signal's disposition")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: a `sigaction` of all zeros is valid, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
