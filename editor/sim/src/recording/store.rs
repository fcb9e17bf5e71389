//! A recording's ticks and indexes, and the memory budget that they are kept within.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::BuiltIn;
use treewright_project::scenario::NodeEvent;
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, TraceEvent, Value};

use super::events::{lifecycle, renumbered};
use super::log::{Log, LogLine};
use super::packing::{PackedTick, Packer};
use super::position::Position;
use super::spans::{NodeStatus, Span, Track};

/// Past this, the oldest ticks are forgotten. It leaves room for snapshots and spare capacity within 200 MB.
pub(super) const BUDGET_BYTES: usize = 128 << 20;

/// The state before the first recorded tick.
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    pub seconds: f64,
    pub running: Vec<NodeIndex>,
    /// By key index.
    pub values: Vec<Option<Value>>,
}

pub struct Recording {
    pub(super) outline: Arc<Outline>,
    /// For each file, the top node of each use of it.
    pub(super) roots: FxHashMap<String, Vec<NodeIndex>>,
    pub(super) baseline: Baseline,
    /// The tick that `baseline` follows: 0 until old ticks are forgotten.
    pub(super) first_tick: u32,
    pub(super) ticks: Vec<PackedTick>,
    packer: Packer,
    /// By node index.
    pub(super) tracks: Vec<Track>,
    /// The nodes that have run, in the order of their first start, and the leaves among them.
    pub(super) started: Vec<NodeIndex>,
    leaves: Vec<NodeIndex>,
    /// By key index, the ticks that wrote the key.
    pub(super) writes: Vec<Vec<u32>>,
    log: Log,
    /// The ticks that did more than repeat the tick before.
    pub(super) changes: Vec<u32>,
    pub(super) bytes: usize,
    pub(super) budget: usize,
}

impl Recording {
    pub fn new(outline: Arc<Outline>, baseline: Baseline) -> Self {
        Self::starting_after(0, outline, baseline)
    }

    pub(crate) fn starting_after(first_tick: u32, outline: Arc<Outline>, mut baseline: Baseline) -> Self {
        let (node_count, key_count): (usize, usize) = (outline.nodes().len(), outline.keys().len());
        baseline.values.resize(key_count, None);
        baseline.running.retain(|node| (node.0 as usize) < node_count);
        let mut recording = Self {
            roots: roots_by_file(&outline),
            outline,
            baseline: baseline.clone(),
            first_tick,
            ticks: Vec::new(),
            packer: Packer::default(),
            tracks: vec![Track::default(); node_count],
            started: Vec::new(),
            leaves: Vec::new(),
            writes: vec![Vec::new(); key_count],
            log: Log::default(),
            changes: Vec::new(),
            bytes: 0,
            budget: BUDGET_BYTES,
        };
        for node in baseline.running {
            recording.index_start(node, first_tick);
        }
        recording
    }

    pub fn outline(&self) -> &Arc<Outline> {
        &self.outline
    }

    /// The top node of each use of `file` in the tree.
    pub fn roots_in(&self, file: &str) -> &[NodeIndex] {
        self.roots.get(file).map_or(&[], Vec::as_slice)
    }

    pub fn first_tick(&self) -> u32 {
        self.first_tick
    }

    pub fn last_tick(&self) -> u32 {
        self.first_tick + self.ticks.len() as u32
    }

    fn packed(&self, tick: u32) -> Option<&PackedTick> {
        self.ticks.get(tick.checked_sub(self.first_tick + 1)? as usize)
    }

    /// When `tick` happened; for one outside the recording, the nearest time inside it.
    pub fn seconds(&self, tick: u32) -> f64 {
        self.packed(tick.min(self.last_tick())).map_or(self.baseline.seconds, |packed| packed.seconds)
    }

    /// The last tick at or before `seconds`, or the first there is.
    pub fn tick_at(&self, seconds: f64) -> u32 {
        let count: usize = self.ticks.partition_point(|packed| packed.seconds <= seconds);
        (self.first_tick + count.max(1) as u32).min(self.last_tick())
    }

    pub fn events(&self, tick: u32) -> Vec<TraceEvent> {
        self.packed(tick).map(PackedTick::unpack).unwrap_or_default()
    }

    /// The activations of `node`, oldest first.
    pub fn spans(&self, node: NodeIndex) -> &[Span] {
        self.tracks[node.0 as usize].spans()
    }

    /// The nodes that have run, in the order of their first start.
    pub fn started(&self) -> &[NodeIndex] {
        &self.started
    }

    /// The leaves among [`started`](Self::started), the guards, which are conditions too, and the states and scored choices.
    pub fn leaves(&self) -> &[NodeIndex] {
        &self.leaves
    }

    pub fn log(&self) -> &[LogLine] {
        self.log.lines()
    }

    /// The first tick after `tick` that did more than repeat the one before it.
    pub fn change_after(&self, tick: u32) -> Option<u32> {
        self.changes.get(self.changes.partition_point(|change| *change <= tick)).copied()
    }

    pub fn change_before(&self, tick: u32) -> Option<u32> {
        self.changes[..self.changes.partition_point(|change| *change < tick)].last().copied()
    }

    /// Adds the next tick. Events that name a node or key that the outline lacks are left out.
    pub fn push(&mut self, seconds: f64, events: &[TraceEvent]) {
        let (node_count, key_count): (usize, usize) = (self.tracks.len(), self.writes.len());
        let known_node = |node: NodeIndex| ((node.0 as usize) < node_count).then_some(node);
        let known_key = |key: KeyIndex| ((key.0 as usize) < key_count).then_some(key);
        let events: Vec<TraceEvent> =
            events.iter().filter_map(|event| renumbered(event.clone(), &known_node, &known_key)).collect();

        let tick: u32 = self.last_tick() + 1;
        let mut changed = false;
        for (index, event) in events.iter().enumerate() {
            changed |= self.index_event(Position::after(tick, index), event);
        }
        let still_runs =
            |node: NodeIndex| self.spans(node).last().is_some_and(|span| span.status == NodeStatus::Running);
        if changed || events.iter().any(|event| matches!(event, TraceEvent::Start { node } if still_runs(*node))) {
            self.changes.push(tick);
        }
        let packed: PackedTick = self.packer.pack(self.seconds(tick).max(seconds), events, &mut self.bytes);
        self.ticks.push(packed);
        self.bytes += size_of::<u32>();
        if self.bytes > self.budget {
            self.forget_until(self.first_tick + (self.ticks.len() as u32).div_ceil(4));
        }
    }

    /// Indexes one event, and says whether it differs from what the tick before did.
    fn index_event(&mut self, position: Position, event: &TraceEvent) -> bool {
        let tick: u32 = position.tick;
        match (lifecycle(event), event) {
            (Some((node, NodeEvent::Start)), _) => {
                self.index_start(node, tick);
                false
            }
            (Some((node, ending)), _) => {
                let merged: bool = self.tracks[node.0 as usize].end(tick, NodeStatus::after(ending));
                self.bytes -= if merged { size_of::<Span>() } else { 0 };
                if self.outline.built_in(node) == Some(BuiltIn::End) {
                    self.add_to_log(position, event);
                }
                !merged
            }
            (None, TraceEvent::Write { key, .. }) => {
                let ticks: &mut Vec<u32> = &mut self.writes[key.0 as usize];
                let previous: Option<u32> = ticks.last().copied();
                if previous != Some(tick) {
                    ticks.push(tick);
                    self.bytes += size_of::<u32>();
                }
                previous.is_none_or(|previous| previous + 1 < tick)
            }
            (None, _) => {
                self.add_to_log(position, event)
                    && matches!(event, TraceEvent::Deliver { .. } | TraceEvent::Transition { .. })
            }
        }
    }

    /// Says whether `event` added a line.
    fn add_to_log(&mut self, position: Position, event: &TraceEvent) -> bool {
        let added = self.log.push(position, event);
        self.bytes += if added { size_of::<LogLine>() } else { 0 };
        added
    }

    fn index_start(&mut self, node: NodeIndex, tick: u32) {
        let track: &mut Track = &mut self.tracks[node.0 as usize];
        if track.spans().is_empty() {
            self.started.push(node);
            let parent = self.outline.parent(node).and_then(|parent| self.outline.built_in(parent));
            if self.outline.built_in(node) == Some(BuiltIn::Guard)
                || matches!(parent, Some(BuiltIn::StateMachine | BuiltIn::Utility))
                || self.outline.children(node).next().is_none()
            {
                self.leaves.push(node);
            }
        }
        track.start(tick);
        self.bytes += size_of::<Span>();
    }

    /// Forgets what came after `tick`, so that the run can go on from there in another way.
    pub fn truncate(&mut self, tick: u32) {
        let tick: u32 = tick.max(self.first_tick);
        if tick >= self.last_tick() {
            return;
        }
        self.ticks.truncate((tick - self.first_tick) as usize);
        for track in &mut self.tracks {
            track.truncate(tick);
        }
        for ticks in self.writes.iter_mut().chain([&mut self.changes]) {
            ticks.truncate(ticks.partition_point(|each| *each <= tick));
        }
        self.log.truncate(tick);
        self.recount();
    }

    /// Forgets `tick` and all before it.
    fn forget_until(&mut self, tick: u32) {
        let running: Vec<NodeIndex> = self.moment(Position::end_of(tick)).running().to_vec();
        self.baseline = Baseline { seconds: self.seconds(tick), running, values: self.values(Position::end_of(tick)) };
        self.ticks.drain(..(tick - self.first_tick) as usize);
        self.first_tick = tick;
        for track in &mut self.tracks {
            track.forget_before(tick);
        }
        for ticks in self.writes.iter_mut().chain([&mut self.changes]) {
            ticks.drain(..ticks.partition_point(|each| *each <= tick));
        }
        self.log.forget_until(tick);
        self.recount();
    }

    fn recount(&mut self) {
        self.packer = Packer::default();
        for nodes in [&mut self.started, &mut self.leaves] {
            nodes.retain(|node| !self.tracks[node.0 as usize].spans().is_empty());
        }
        self.bytes = self.ticks.iter().map(PackedTick::bytes).sum::<usize>()
            + self.tracks.iter().map(|track| size_of_val(track.spans())).sum::<usize>()
            + self.writes.iter().chain([&self.changes]).map(|ticks| size_of_val(ticks.as_slice())).sum::<usize>()
            + size_of_val(self.log.lines());
    }
}

pub(super) fn roots_by_file(outline: &Outline) -> FxHashMap<String, Vec<NodeIndex>> {
    let mut roots: FxHashMap<String, Vec<NodeIndex>> = FxHashMap::default();
    for root in outline.nodes().filter(|node| outline.parent(*node) == outline.embedded_by(*node)) {
        roots.entry(outline.file(root).to_owned()).or_default().push(root);
    }
    roots
}
