//! Where in a recording the game was called, an event passed, a message was logged or the tree made a choice.

use rustc_hash::FxHashMap;
use treewright_runtime::{NodeIndex, TraceEvent};

use super::position::Position;

/// The event just before `position`, repeated unchanged on every tick up to `last_tick`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LogLine {
    pub position: Position,
    pub last_tick: u32,
}

#[derive(Default)]
pub struct Log {
    lines: Vec<LogLine>,
    /// Each node's latest line, and what it said.
    latest: FxHashMap<NodeIndex, (usize, TraceEvent)>,
}

impl Log {
    pub fn lines(&self) -> &[LogLine] {
        &self.lines
    }

    /// Says whether `event` added a line. The only results that it should be given are those of `End` nodes.
    pub fn push(&mut self, position: Position, event: &TraceEvent) -> bool {
        match event {
            TraceEvent::Call { node, .. }
            | TraceEvent::Log { node, .. }
            | TraceEvent::Emit { node, .. }
            | TraceEvent::Scores { node, .. }
            | TraceEvent::Transition { node, .. } => {
                if let Some((line, said)) = self.latest.get(node)
                    && said == event
                    && self.lines[*line].last_tick + 1 == position.tick
                {
                    self.lines[*line].last_tick = position.tick;
                    return false;
                }
                self.latest.insert(*node, (self.lines.len(), event.clone()));
            }
            TraceEvent::Deliver { .. } | TraceEvent::Success { .. } | TraceEvent::Failure { .. } => {}
            _ => return false,
        }
        self.lines.push(LogLine { position, last_tick: position.tick });
        true
    }

    pub fn truncate(&mut self, tick: u32) {
        self.lines.truncate(self.lines.partition_point(|line| line.position.tick <= tick));
        for line in &mut self.lines {
            line.last_tick = line.last_tick.min(tick);
        }
        self.latest.retain(|_, (line, _)| *line < self.lines.len());
    }

    pub fn forget_until(&mut self, tick: u32) {
        self.lines.drain(..self.lines.partition_point(|line| line.position.tick <= tick));
        self.latest.clear();
    }
}
