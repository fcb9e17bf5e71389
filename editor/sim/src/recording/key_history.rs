//! The values that keys had, and who wrote them.

use treewright_runtime::{KeyIndex, NodeIndex, TraceEvent, Value};

use super::position::Position;
use super::store::Recording;

#[derive(Clone, Debug, PartialEq)]
pub struct KeyChange {
    pub position: Position,
    /// `None` for a write from outside the tree.
    pub writer: Option<NodeIndex>,
    pub value: Option<Value>,
}

impl Recording {
    /// The writes of `key` up to `position`, newest first.
    pub fn changes_of(&self, key: KeyIndex, position: Position) -> impl Iterator<Item = KeyChange> {
        let ticks: &[u32] = &self.writes[key.0 as usize];
        let in_tick = move |tick: u32| {
            self.events(tick).into_iter().enumerate().rev().filter_map(move |(index, event)| match event {
                TraceEvent::Write { node, key: written, value } if written == key => {
                    Some(KeyChange { position: Position::after(tick, index), writer: node, value })
                }
                _ => None,
            })
        };
        let earlier: &[u32] = &ticks[..ticks.partition_point(|tick| *tick <= position.tick)];
        earlier.iter().rev().copied().flat_map(in_tick).filter(move |change| change.position <= position)
    }

    pub fn value(&self, key: KeyIndex, position: Position) -> Option<Value> {
        match self.changes_of(key, position).next() {
            Some(change) => change.value,
            None => self.baseline.values[key.0 as usize].clone(),
        }
    }

    /// The whole blackboard, by key index.
    pub fn values(&self, position: Position) -> Vec<Option<Value>> {
        (0..self.writes.len() as u32).map(|key| self.value(KeyIndex(key), position)).collect()
    }
}
