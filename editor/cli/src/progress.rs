//! Shows how a long command is getting on, on standard error and only if that is a terminal.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use treewright_sim::Progress;

use super::terminal;

/// A command that is quicker than this shows nothing.
const FIRST_DELAY: Duration = Duration::from_millis(500);
const INTERVAL: Duration = Duration::from_millis(100);

/// Does `work`, and meanwhile shows `activity` and the time taken.
pub fn timed<T>(activity: &str, work: impl FnOnce() -> T) -> T {
    show(|| activity.to_owned(), work)
}

/// Does `work`, and meanwhile shows "Testing: 3 of 10 scenarios, 5120 ticks".
pub fn counted<T>(activity: &str, total: u64, unit: &str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = Progress::default();
    show(
        || format!("{activity}: {} of {total} {unit}, {} ticks", progress.done(), progress.ticks()),
        || work(&progress),
    )
}

/// Does `work`, and meanwhile shows `status` and the time taken.
pub fn show<T>(status: impl Fn() -> String + Send, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let began = Instant::now();
    thread::scope(|scope| {
        // The sender is dropped when the work returns or panics, which ends the thread.
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut delay = FIRST_DELAY;
            while ended.recv_timeout(delay) == Err(RecvTimeoutError::Timeout) {
                terminal::show_status(&format!("{} ({} s)", status(), began.elapsed().as_secs()));
                delay = INTERVAL;
            }
            terminal::erase_status();
        });
        work()
    })
}
