//! What all nodes share: ticks, starts, endings and halts.

use std::collections::{HashMap, VecDeque};
use std::mem::{replace, take};

use serde_json::Value as Json;
use treewright_runtime::Status::{self, Failure, Running, Success};

use super::node::{Node, load};
use crate::generate::{Rng, is_composite};
use crate::harness::TestWorld;

pub struct Delivered {
    pub tick: u64,
    pub payload: i64,
    pub is_taken: bool,
}

pub struct Walker {
    pub(super) nodes: Vec<Node>,
    root: Option<usize>,
    pub status: Status,
    /// The `End` that has run.
    pub(super) ending: Option<usize>,
    pub values: HashMap<String, i64>,
    /// How often a node has gone on from where a `Resume` had it.
    pub resumed: usize,
    pub(super) rng: Rng,
    pub(super) world: TestWorld,
    pub(super) tick: u64,
    waiting: HashMap<String, VecDeque<i64>>,
    /// Every event since the tree started, oldest first.
    pub(super) delivered: HashMap<String, Vec<Delivered>>,
    /// When each `Cooldown` is ready, by its tag or else its id.
    pub(super) ready_at: HashMap<String, u64>,
    /// The tags that have been reset in this tick.
    pub(super) just_reset: Vec<Json>,
    /// Counts the starts of what is more than a condition.
    pub(super) deeds: usize,
    /// For each reactive node that the walk is inside, the children that it has yet to reach.
    pub(super) unreached: Vec<Vec<usize>>,
    words: Vec<String>,
}

pub fn units(seconds: f64) -> u64 {
    (seconds * 705_600_000.0).round() as u64
}

impl Walker {
    pub fn new(files: &[Json], seed: u64) -> Self {
        let mut nodes = Vec::new();
        Self {
            root: load(&mut nodes, files),
            nodes,
            status: Running,
            ending: None,
            values: HashMap::from([("a".to_owned(), 0), ("n".to_owned(), 1)]),
            resumed: 0,
            rng: Rng(seed),
            world: TestWorld::default(),
            tick: 0,
            waiting: HashMap::new(),
            delivered: HashMap::new(),
            ready_at: HashMap::new(),
            just_reset: Vec::new(),
            deeds: 0,
            unreached: Vec::new(),
            words: Vec::new(),
        }
    }

    pub fn post(&mut self, event: &str, payload: i64) {
        self.waiting.entry(event.to_owned()).or_default().push_back(payload);
    }

    /// One tick of 0.1 s, in the notation of `Agent::tick`.
    pub fn tick(&mut self) -> String {
        self.tick += 1;
        self.just_reset.clear();
        for (event, queue) in &mut self.waiting {
            let next = queue.pop_front().map(|payload| Delivered { tick: self.tick, payload, is_taken: false });
            self.delivered.entry(event.clone()).or_default().extend(next);
        }
        if self.status == Running {
            self.status = self.root.map_or(Success, |root| self.walk(root));
        }
        if let Some((root, end)) = self.root.zip(self.ending) {
            self.halt(root);
            self.status = (self.nodes[end].params["result"] == "success").into();
        }
        take(&mut self.words).join(" ")
    }

    pub fn outcome(&self) -> Option<&str> {
        self.nodes[self.ending?].params["outcome"].as_str()
    }

    pub fn halt_tree(&mut self) -> String {
        self.just_reset.clear();
        if let Some(root) = self.root {
            self.halt(root);
        }
        (self.status, self.ending) = (Running, None);
        take(&mut self.words).join(" ")
    }

    pub fn restart(&mut self) -> String {
        let words = self.halt_tree();
        for node in &mut self.nodes {
            (node.remembered, node.used, node.paused_at) = (None, 0, None);
        }
        self.ready_at.clear();
        self.waiting.clear();
        self.delivered.clear();
        self.values.remove("b");
        words
    }

    pub(super) fn now(&self) -> u64 {
        (self.tick - 1) * units(0.1)
    }

    pub(super) fn mark(&mut self, at: usize, mark: char) {
        self.words.push(format!("{}{mark}", self.nodes[at].id));
    }

    pub(super) fn children(&self, at: usize) -> Vec<usize> {
        self.nodes[at].slots.iter().flatten().copied().collect()
    }

    pub(super) fn halt(&mut self, at: usize) {
        if !take(&mut self.nodes[at].running) {
            return;
        }
        let Node { type_name, params, .. } = self.nodes[at].clone();
        if type_name == "Resume" && self.ending.is_none() && !self.just_reset.contains(&params["tag"]) {
            self.remember_below(at);
        }
        self.children(at).into_iter().for_each(|child| self.halt(child));
        if type_name == "Finally" {
            self.clean_up(at);
        } else if params["from"] == "end" {
            self.cool(at);
        }
        self.mark(at, '~');
    }

    fn remember_below(&mut self, at: usize) {
        for child in self.children(at) {
            let starts_afresh = ["Act", "Hold", "Finally", "WaitForEvent", "Resume"];
            if self.nodes[child].running && !starts_afresh.contains(&self.nodes[child].type_name.as_str()) {
                self.nodes[child].paused_at = Some(self.now());
                self.remember_below(child);
            }
        }
    }

    /// An inner `Resume` keeps its own place.
    pub(super) fn forget_below(&mut self, at: usize) {
        for child in self.children(at) {
            self.nodes[child].paused_at = None;
            if self.nodes[child].type_name != "Resume" {
                self.forget_below(child);
            }
        }
    }

    pub(super) fn clean_up(&mut self, finally: usize) {
        let outside = (take(&mut self.unreached), self.ending.take());
        if let Some(clean_up) = self.nodes[finally].slots[1] {
            assert_ne!(self.walk(clean_up), Running);
        }
        (self.unreached, self.ending) = outside;
    }

    pub(super) fn take_over(&mut self) {
        self.unreached.concat().into_iter().for_each(|branch| self.halt(branch));
    }

    pub(super) fn walk(&mut self, at: usize) -> Status {
        let now = self.now();
        let (children, node) = (self.children(at), &mut self.nodes[at]);
        let (starts, paused_at) = (!replace(&mut node.running, true), node.paused_at.take());
        let fresh = starts && paused_at.is_none();
        if fresh {
            (node.position, node.started_in, node.seconds_shown) = (0, self.tick, None);
        } else if let Some(paused_at) = paused_at {
            self.resumed += 1;
            (node.deadline, node.seconds_shown) = (now + node.deadline.saturating_sub(paused_at), None);
        }
        let is_leaf = children.is_empty() && !is_composite(&node.type_name);
        if starts {
            let is_condition = ["Test", "Check", "OnEvent", "Succeed", "Fail"].contains(&node.type_name.as_str());
            self.deeds += usize::from((is_leaf && !is_condition) || node.type_name == "Finally");
            self.mark(at, '+');
        }
        // `None` is a failure for want of a value.
        let status = if fresh && self.capture(at).is_none() {
            None
        } else if is_leaf {
            self.leaf(at, fresh)
        } else if is_composite(&self.nodes[at].type_name) {
            self.composite(at, fresh)
        } else {
            self.decorator(at, fresh, children[0])
        };
        let status = status.unwrap_or(Failure);
        if status != Running {
            children.into_iter().for_each(|child| self.halt(child));
            self.nodes[at].running = false;
            self.mark(at, if status == Success { '=' } else { '!' });
        }
        // After an `End` the walk only returns, and then halts all that is running.
        if self.ending == Some(at) {
            self.take_over();
            return Running;
        }
        status
    }
}
