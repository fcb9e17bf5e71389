//! Tells the window's thread what happens elsewhere in the process.

use std::sync::mpsc::{Receiver, Sender, channel};

use treewright_model::shortened;
use treewright_project::storage::Waker;

#[cfg(unix)]
use super::signals;
use crate::workbench::Workbench;

const MAX_MESSAGE_CHARS: usize = 200;

enum ProcessEvent {
    /// Holds the panic's message.
    BackgroundPanic(String),
    /// Holds the signal's number.
    #[cfg(unix)]
    Terminate(i32),
}

pub struct ProcessEvents(Receiver<ProcessEvent>);

impl ProcessEvents {
    /// Call it once, on the window's thread. It changes the panic hook and the signal handlers of the whole process.
    pub fn listen(waker: Waker) -> Self {
        let (sender, receiver): (Sender<ProcessEvent>, _) = channel();
        let send = move |event| {
            if sender.send(event).is_ok() {
                waker.wake();
            }
        };
        #[cfg(unix)]
        {
            let send = send.clone();
            if let Err(error) = signals::on_termination(move |signal| send(ProcessEvent::Terminate(signal))) {
                log::warn!("Cannot listen for signals: {error}");
            }
        }
        let (window_thread, previous_hook) = (std::thread::current().id(), std::panic::take_hook());
        std::panic::set_hook(Box::new(move |panic| {
            previous_hook(panic);
            if std::thread::current().id() != window_thread {
                send(ProcessEvent::BackgroundPanic(panic.payload_as_str().unwrap_or("no message").to_owned()));
            }
        }));
        Self(receiver)
    }

    /// Does not return after a signal to end.
    pub fn handle(&self, workbench: &mut Workbench) {
        for event in self.0.try_iter() {
            match event {
                ProcessEvent::BackgroundPanic(message) => workbench.warn(format!(
                    "Some background work failed with an internal error ({}), so what you see may be out of date. \
                     Help > Editor log has the details.",
                    shortened(&message, MAX_MESSAGE_CHARS)
                )),
                #[cfg(unix)]
                ProcessEvent::Terminate(signal) => {
                    workbench.close();
                    signals::end_process(signal);
                }
            }
        }
    }
}
