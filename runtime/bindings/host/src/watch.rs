//! What is kept of an agent that the game observes.

use treewright_runtime::outline::Outline;
use treewright_runtime::trace_line::TraceLine;
use treewright_runtime::{Monitor, Observer, TraceEvent};

/// An observed agent ticks more slowly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Observe {
    /// Its rows also show how the nodes that are not running ended.
    pub monitor: bool,
    /// Its trace is kept until it is taken.
    pub trace: bool,
}

#[derive(Default)]
pub(crate) struct Watch {
    pub monitor: Option<Monitor>,
    /// Lines of JSON.
    pub trace: Option<String>,
}

impl Watch {
    /// Keeps what `old` has gathered of the parts that are still wanted.
    pub fn change(old: Option<Box<Self>>, Observe { monitor, trace }: Observe) -> Option<Box<Self>> {
        let old: Self = *old.unwrap_or_default();
        let new = Self {
            monitor: monitor.then(|| old.monitor.unwrap_or_default()),
            trace: trace.then(|| old.trace.unwrap_or_default()),
        };
        (monitor || trace).then(|| Box::new(new))
    }

    pub fn record(&mut self, outline: &Outline, events: Vec<TraceEvent>, tick: u64, seconds: f64) {
        for event in events {
            if let Some(trace) = &mut self.trace
                && let Some(line) = TraceLine::of(outline, &event)
            {
                trace.push_str(&line.json(outline, tick, seconds));
                trace.push('\n');
            }
            if let Some(monitor) = &mut self.monitor {
                monitor.record(event);
            }
        }
    }

    /// For when what the monitor has seen no longer holds.
    pub fn reset_monitor(&mut self) {
        if let Some(monitor) = &mut self.monitor {
            *monitor = Monitor::default();
        }
    }
}
