//! Packs a tick's events into bytes. Most ticks have the same events as a recent one and differ only in values,
//! so the two are packed apart, and equal bytes are shared.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use treewright_runtime::{Reason, TraceEvent, Value};

/// How many recent byte strings a new one is compared with.
const POOL_SIZE: usize = 4096;
const BLANK: Value = Value::Bool(false);

pub struct PackedTick {
    pub seconds: f64,
    /// The events, with their values blanked.
    structure: Arc<[u8]>,
    values: Arc<[u8]>,
}

impl PackedTick {
    pub fn unpack(&self) -> Vec<TraceEvent> {
        let mut events: Vec<TraceEvent> = postcard::from_bytes(&self.structure).unwrap_or_default();
        let mut values = postcard::from_bytes::<Vec<Value>>(&self.values).unwrap_or_default().into_iter();
        swap_values(&mut events, |blank| values.next().unwrap_or(blank));
        events
    }

    /// The memory that it takes, with its share of what it has in common with other ticks.
    pub fn bytes(&self) -> usize {
        let share = |bytes: &Arc<[u8]>| allocated(bytes).div_ceil(Arc::strong_count(bytes));
        size_of::<Self>() + share(&self.structure) + share(&self.values)
    }
}

#[derive(Default)]
pub struct Packer {
    pool: FxHashSet<Arc<[u8]>>,
}

impl Packer {
    /// Adds the memory that the tick takes to `bytes`.
    pub fn pack(&mut self, seconds: f64, mut events: Vec<TraceEvent>, bytes: &mut usize) -> PackedTick {
        let mut values: Vec<Value> = Vec::new();
        swap_values(&mut events, |value| {
            values.push(value);
            BLANK
        });
        *bytes += size_of::<PackedTick>();
        PackedTick { seconds, structure: self.share(&events, bytes), values: self.share(&values, bytes) }
    }

    fn share(&mut self, contents: &impl serde::Serialize, bytes: &mut usize) -> Arc<[u8]> {
        let packed: Vec<u8> = postcard::to_allocvec(contents).unwrap_or_default();
        if let Some(shared) = self.pool.get(packed.as_slice()) {
            return Arc::clone(shared);
        }
        if self.pool.len() == POOL_SIZE {
            self.pool.clear();
        }
        let packed: Arc<[u8]> = packed.into();
        self.pool.insert(Arc::clone(&packed));
        *bytes += allocated(&packed);
        packed
    }
}

/// The heap that packed bytes take, with the reference counts and the allocator's header.
fn allocated(packed: &[u8]) -> usize {
    packed.len() + 4 * size_of::<usize>()
}

/// Passes each value that can differ from tick to tick through `swap`, in order.
fn swap_values(events: &mut [TraceEvent], mut swap: impl FnMut(Value) -> Value) {
    let mut replace = |value: &mut Value| *value = swap(std::mem::replace(value, BLANK));
    for event in events {
        match event {
            TraceEvent::Write { value: Some(value), .. }
            | TraceEvent::Failure { reason: Some(Reason::NoCase(value)), .. } => replace(value),
            TraceEvent::Call { inputs, .. } => {
                for (_, value) in inputs {
                    replace(value);
                }
            }
            TraceEvent::Failure { reason: Some(Reason::CoolingDown(left)), .. } => replace_number(left, &mut replace),
            TraceEvent::Scores { scores, .. } => {
                for score in scores.iter_mut().flatten() {
                    replace_number(score, &mut replace);
                }
            }
            _ => {}
        }
    }
}

fn replace_number(number: &mut f64, replace: &mut impl FnMut(&mut Value)) {
    let mut value = Value::Float(*number);
    replace(&mut value);
    *number = if let Value::Float(swapped) = value { swapped } else { 0.0 };
}
