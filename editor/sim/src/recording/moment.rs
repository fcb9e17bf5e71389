//! The state of every node at one position in a recording. Making one costs nothing for the nodes that are idle.

use rustc_hash::FxHashMap;
use treewright_project::scenario::NodeEvent;
use treewright_runtime::{NodeIndex, TraceEvent};

use super::events::lifecycle;
use super::position::Position;
use super::spans::{NodeStatus, Span};
use super::store::Recording;

/// A node's latest start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Activation {
    pub status: NodeStatus,
    pub started: u32,
    pub ended: Option<u32>,
}

impl From<Span> for Activation {
    fn from(span: Span) -> Self {
        let started: u32 = if span.instant { span.last } else { span.first };
        Self { status: span.status, started, ended: (span.status != NodeStatus::Running).then_some(span.last) }
    }
}

#[derive(Clone, Debug)]
pub struct Moment {
    pub position: Position,
    /// Inside a tick, the nodes that it has touched so far.
    touched: FxHashMap<NodeIndex, Activation>,
    current: Option<(NodeIndex, NodeEvent)>,
    running: Vec<NodeIndex>,
}

impl Moment {
    /// Inside a tick, what has just happened.
    pub fn current(&self) -> Option<(NodeIndex, NodeEvent)> {
        self.current
    }

    /// Parents before children.
    pub fn running(&self) -> &[NodeIndex] {
        &self.running
    }
}

impl Recording {
    /// The moment at `position`, or the nearest that is recorded.
    pub fn moment(&self, position: Position) -> Moment {
        let position: Position = position.clamp(Position::end_of(self.first_tick), Position::end_of(self.last_tick()));
        let mut moment = Moment { position, touched: FxHashMap::default(), current: None, running: Vec::new() };
        if position.is_inside_tick() {
            let events: Vec<TraceEvent> = self.events(position.tick);
            for (node, event) in events.iter().take(position.step as usize).filter_map(lifecycle) {
                let earlier: Option<Activation> = self.latest(node, &moment).filter(|_| event != NodeEvent::Start);
                let started: u32 = earlier.map_or(position.tick, |activation| activation.started);
                let ended: Option<u32> = (event != NodeEvent::Start).then_some(position.tick);
                moment.touched.insert(node, Activation { status: NodeStatus::after(event), started, ended });
                moment.current = Some((node, event));
            }
        }
        let is_running = |node: &NodeIndex| self.latest(*node, &moment).is_some_and(|each| each.ended.is_none());
        let root: Option<NodeIndex> = (!self.tracks.is_empty()).then_some(NodeIndex(0));
        let mut pending: Vec<NodeIndex> = root.into_iter().filter(is_running).collect();
        let mut running: Vec<NodeIndex> = Vec::new();
        while let Some(node) = pending.pop() {
            running.push(node);
            pending.extend(self.outline.children(node).filter(is_running));
        }
        running.sort_unstable();
        Moment { running, ..moment }
    }

    /// The latest start of `node`, however long ago.
    pub fn latest(&self, node: NodeIndex, moment: &Moment) -> Option<Activation> {
        let whole_ticks: u32 = moment.position.tick - u32::from(moment.position.is_inside_tick());
        let from_track = || self.tracks[node.0 as usize].at(whole_ticks).map(Activation::from);
        moment.touched.get(&node).copied().or_else(from_track)
    }

    /// The latest start of `node`, unless a branch that holds it has begun afresh since.
    pub fn activation(&self, node: NodeIndex, moment: &Moment) -> Option<Activation> {
        self.activation_since(node, moment, |_, started, _| started)
    }

    /// `began` gets a parent, the tick of its latest start and its child's activation, and says when it began afresh.
    pub(super) fn activation_since(
        &self,
        node: NodeIndex,
        moment: &Moment,
        began: impl Fn(NodeIndex, u32, Activation) -> u32,
    ) -> Option<Activation> {
        let own: Activation = self.latest(node, moment)?;
        let (mut node, mut latest): (NodeIndex, Activation) = (node, own);
        while latest.ended.is_some_and(|ended| ended < moment.position.tick)
            && let Some(parent) = self.outline.parent(node)
            && let Some(above) = self.latest(parent, moment)
        {
            if latest.started < began(parent, above.started, latest) {
                return None;
            }
            (node, latest) = (parent, above);
        }
        Some(own)
    }
}
