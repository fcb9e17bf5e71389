//! Short forms for the trees and ticks of these tests.

use serde_json::{Value as Json, json};
use treewright_runtime::{Instance, Program, Reason, RestoreReport, SavedInstance, TraceEvent, Value};

use crate::harness::{Agent, Scripted, branch, compile, leaf, node, tree};

/// A node with no parameters and no children.
pub fn plain(head: &str) -> Json {
    branch(head, [])
}

pub fn timed(head: &str, seconds: f64, child: impl IntoIterator<Item = Json>) -> Json {
    node(head, json!({ "seconds": seconds }), child)
}

pub fn set(id: &str, key: &str, value: &str) -> Json {
    leaf(&format!("{id}:Set"), json!({ "key": key, "value": value }))
}

/// A `Guard` called `g` that holds while `x` is 0.
pub fn guarded(child: Json) -> Json {
    node("g:Guard", json!({ "condition": "x == 0" }), [child])
}

/// Starts its child again in the tick after it ends.
pub fn every_tick(child: Json) -> Json {
    branch("loop:Repeat", [branch("any:AlwaysSucceed", [child])])
}

pub fn as_child(mut child: Json, setting: &str, value: Json) -> Json {
    child["as_child"][setting] = value;
    child
}

/// A file with the int keys `x` and `y`, which are 0, and `unset`.
pub fn file(root: Json) -> Json {
    let zero = json!({ "type": "int", "default": 0 });
    tree(json!({ "x": zero, "y": zero, "unset": { "type": "int" } }), root)
}

pub fn program(root: Json) -> Program<Scripted> {
    compile(&[file(root)])
}

pub fn agent(root: Json) -> Agent {
    Agent::of(&program(root), 1)
}

impl Agent {
    pub fn set(&mut self, key: &str, value: i64) -> &mut Self {
        self.instance.set(key, value).unwrap();
        self
    }

    pub fn int(&self, key: &str) -> Option<i64> {
        self.instance.get(key)
    }

    pub fn post(&mut self, event: &str, payload: i64) -> &mut Self {
        self.instance.post(event, Some(Value::Int(payload))).unwrap();
        self
    }

    pub fn skip(&mut self, ticks: usize) -> &mut Self {
        (0..ticks).for_each(|_| drop(self.tick()));
        self
    }

    /// Which of the coming ticks, counted from 0, have this word.
    pub fn ticks_with(&mut self, word: &str, ticks: usize) -> Vec<usize> {
        (0..ticks).filter(|_| self.tick().split(' ').any(|each| each == word)).collect()
    }

    /// The reason that a node gave in the last tick.
    pub fn reason_of(&self, id: &str) -> Option<Reason> {
        let wanted = self.instance.program().outline().find(id);
        self.trace.iter().find_map(|event| match event {
            TraceEvent::Failure { node, reason } if Some(*node) == wanted => reason.clone(),
            _ => None,
        })
    }

    pub fn restore_into(&mut self, program: &Program<Scripted>) -> RestoreReport {
        let saved: SavedInstance =
            serde_json::from_str(&serde_json::to_string(&self.instance.save()).unwrap()).unwrap();
        let report;
        (self.instance, report) = Instance::restore(program, &saved).unwrap();
        self.world.use_ids_of(program);
        report
    }

    pub fn save_and_load(&mut self) -> &mut Self {
        assert!(self.restore_into(&self.instance.program().clone()).is_exact());
        self
    }
}
