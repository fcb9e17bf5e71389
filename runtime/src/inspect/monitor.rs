//! A running tree as a list of rows, for any engine's debug display.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::format::node_label;

use crate::outline::Outline;
use crate::trace::{NodeIndex, Observer, TraceEvent};
use crate::{Game, Instance};

/// Turns one agent's tree into [`Row`]s.
///
/// By itself it knows which nodes are running. Pass it to [`Instance::tick_observed`] and it also shows how the
/// others ended. Use a new one for each agent, and after loading a save.
///
/// ```
/// # use treewright_runtime::*;
/// # struct Quiet;
/// # impl Game for Quiet { type World<'w> = (); }
/// let tree = r#"{ "format": 1, "root": { "type": "Selector", "children": [{ "type": "Fail" }, { "type": "Idle" }] } }"#;
/// let program = Library::from_files([("t.tree.json", tree)]).compile(&Registry::<Quiet>::new(), "t.tree.json")?;
/// let (mut agent, mut monitor) = (Instance::new(&program, 1), Monitor::default());
///
/// agent.tick_observed(&mut (), Entity(0), 0.1, &mut monitor);
/// let rows: Vec<_> = monitor.rows(&agent).iter().map(|row| (row.depth, row.status)).collect();
/// assert_eq!(rows, [(0, RowStatus::Running), (1, RowStatus::Failed), (1, RowStatus::Running)]);
/// # Ok::<(), LoadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Monitor {
    /// The tree that the indexes refer to.
    outline: Option<Arc<Outline>>,
    /// For each node, the number of its last start and how that ended.
    activations: FxHashMap<NodeIndex, (u64, RowStatus)>,
    starts: u64,
    /// The scores by which each `Utility` last decided.
    scores: FxHashMap<NodeIndex, Vec<Option<f64>>>,
    /// Each machine's last transition since it started: the state that it left, and the one that it led to.
    transitions: FxHashMap<NodeIndex, (NodeIndex, NodeIndex)>,
}

/// One node of a running tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The node.
    pub node: NodeIndex,
    /// How far to indent it; 0 for the root.
    pub depth: usize,
    /// Its name, or else what it does: "Wait 2 s".
    pub caption: String,
    /// What it is doing.
    pub status: RowStatus,
    /// What decided it, or else empty: "score 0.8", "after Patrol" for a state, "outcome: died" for the root.
    pub note: String,
}

/// What a node is doing, or last did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RowStatus {
    /// It has not been seen to run since its parent last started.
    Idle,
    /// It is running.
    Running,
    /// It succeeded.
    Succeeded,
    /// It failed.
    Failed,
    /// It was stopped while it ran.
    Halted,
}

impl Monitor {
    /// Every enabled node, those of embedded trees included, parents before children.
    pub fn rows<G: Game>(&mut self, instance: &Instance<G>) -> Vec<Row> {
        self.collect(instance, true)
    }

    /// The root, the running nodes and their children. The rest of the tree is folded away, and costs nothing.
    pub fn active_rows<G: Game>(&mut self, instance: &Instance<G>) -> Vec<Row> {
        self.collect(instance, false)
    }

    fn collect<G: Game>(&mut self, instance: &Instance<G>, unfold_all: bool) -> Vec<Row> {
        let outline: &Arc<Outline> = instance.program().outline();
        if self.outline.replace(outline.clone()).is_some_and(|before| !Arc::ptr_eq(&before, outline)) {
            *self = Self { outline: self.outline.take(), ..Self::default() };
        }
        let running: FxHashSet<NodeIndex> = instance.running_nodes().into_iter().collect();
        let mut rows = Vec::new();
        // Each node with the latest start among its ancestors: what it did before that is stale.
        let ending = || instance.outcome().map_or_else(String::new, |outcome| format!("outcome: {outcome}"));
        let mut pending: Vec<_> = outline.nodes().take(1).map(|root| (root, 0, ending())).collect();
        while let Some((node, since, note)) = pending.pop() {
            let fresh: Option<(u64, RowStatus)> =
                self.activations.get(&node).copied().filter(|(start, _)| *start >= since);
            let (start, ending): (u64, RowStatus) = fresh.unwrap_or((since, RowStatus::Idle));
            let status: RowStatus = if running.contains(&node) { RowStatus::Running } else { ending };
            let caption: String = node_label(outline.source(node), &outline.sources().catalog);
            rows.push(Row { node, depth: outline.depth(node), caption, status, note });
            if unfold_all || status == RowStatus::Running {
                let first = pending.len();
                let note = |child, position| fresh.and_then(|_| self.note(outline, node, child, position));
                let children = outline.children(node).zip(0..);
                pending.extend(
                    children.map(|(child, position)| (child, start, note(child, position).unwrap_or_default())),
                );
                pending[first..].reverse();
            }
        }
        rows
    }

    fn note(&self, outline: &Outline, parent: NodeIndex, child: NodeIndex, position: usize) -> Option<String> {
        if let Some(scores) = self.scores.get(&parent) {
            let shown = |score: f64| format!("score {}", (score * 1000.0).round() / 1000.0);
            return Some(scores.get(position)?.map_or_else(|| "out".to_owned(), shown));
        }
        let (from, _) = self.transitions.get(&parent).filter(|(_, to)| *to == child)?;
        let from = outline.children(parent).find(|state| state == from)?;
        Some(format!("after {}", node_label(outline.source(from), &outline.sources().catalog)))
    }
}

impl Observer for Monitor {
    fn record(&mut self, event: TraceEvent) {
        let (node, ending): (NodeIndex, RowStatus) = match event {
            TraceEvent::Start { node } => {
                self.starts += 1;
                self.activations.insert(node, (self.starts, RowStatus::Idle));
                self.transitions.remove(&node);
                return;
            }
            TraceEvent::Scores { node, scores } => {
                self.scores.insert(node, scores);
                return;
            }
            TraceEvent::Transition { node, from, to, .. } => {
                self.transitions.insert(node, (from, to));
                return;
            }
            TraceEvent::Success { node } => (node, RowStatus::Succeeded),
            TraceEvent::Failure { node, .. } => (node, RowStatus::Failed),
            TraceEvent::Halt { node, .. } => (node, RowStatus::Halted),
            _ => return,
        };
        self.activations.entry(node).or_insert((0, ending)).1 = ending;
    }
}
