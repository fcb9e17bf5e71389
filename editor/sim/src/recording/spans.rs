//! When one node ran. A condition that gives the same answer on every tick takes a single span.

use treewright_project::scenario::NodeEvent;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeStatus {
    Running,
    Succeeded,
    Failed,
    Halted,
}

impl NodeStatus {
    pub fn after(event: NodeEvent) -> Self {
        match event {
            NodeEvent::Start => Self::Running,
            NodeEvent::Success => Self::Succeeded,
            NodeEvent::Failure => Self::Failed,
            NodeEvent::Halt => Self::Halted,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
            Self::Halted => "halted",
        }
    }
}

/// One activation from tick `first` to tick `last`, or, if `instant`, a whole one in each of those ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub first: u32,
    /// `u32::MAX` while it runs.
    pub last: u32,
    pub status: NodeStatus,
    pub instant: bool,
}

impl Span {
    fn running_since(first: u32) -> Self {
        Self { first, last: u32::MAX, status: NodeStatus::Running, instant: false }
    }

    /// The span as it stood at the end of `tick`, which must not be before its start.
    pub fn as_of(self, tick: u32) -> Self {
        match (self.last <= tick, self.instant) {
            (true, _) => self,
            (false, true) => Self { last: tick, ..self },
            (false, false) => Self::running_since(self.first),
        }
    }
}

/// A node's spans, oldest first.
#[derive(Clone, Debug, Default)]
pub struct Track(Vec<Span>);

impl Track {
    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    pub fn start(&mut self, tick: u32) {
        // A live game may have dropped the ticks in which the previous activation ended.
        if let Some(open) = self.0.last_mut().filter(|span| span.status == NodeStatus::Running) {
            (open.last, open.status) = (tick, NodeStatus::Halted);
        }
        self.0.push(Span::running_since(tick));
    }

    /// Ends the running span, and says whether it merged into the one before.
    pub fn end(&mut self, tick: u32, status: NodeStatus) -> bool {
        let Some(open) = self.0.last_mut().filter(|span| span.status == NodeStatus::Running) else { return false };
        *open = Span { first: open.first, last: tick, status, instant: open.first == tick };
        let [.., before, ended] = self.0.as_mut_slice() else { return false };
        let repeats = ended.instant && before.instant && before.status == status && before.last + 1 >= tick;
        if repeats {
            before.last = tick;
            self.0.pop();
        }
        repeats
    }

    /// The latest span as it stood at the end of `tick`.
    pub fn at(&self, tick: u32) -> Option<Span> {
        self.0[..self.0.partition_point(|span| span.first <= tick)].last().map(|span| span.as_of(tick))
    }

    pub fn truncate(&mut self, tick: u32) {
        self.0.truncate(self.0.partition_point(|span| span.first <= tick));
        if let Some(span) = self.0.last_mut() {
            *span = span.as_of(tick);
        }
    }

    /// Keeps the span that `tick` shows, and those after it.
    pub fn forget_before(&mut self, tick: u32) {
        self.0.drain(..self.0.partition_point(|span| span.first <= tick).saturating_sub(1));
        self.0.shrink_to_fit();
    }
}
