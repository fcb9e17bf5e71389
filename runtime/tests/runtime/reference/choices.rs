//! `Switch`, `StateMachine` and `Utility`, which run one child at a time. The node's `position` is that child's.

use serde_json::Value as Json;
use treewright_runtime::Status::{self, Failure, Running, Success};

use super::walker::{Walker, units};

impl Walker {
    pub(super) fn switch(&mut self, at: usize, fresh: bool, children: &[usize]) -> Option<Status> {
        if fresh {
            let value = self.evaluate(at, &self.nodes[at].params["value"])?;
            let with_case =
                |case| children.iter().position(|child| self.nodes[*child].as_child["case"].as_f64() == case);
            self.nodes[at].position = with_case(Some(value)).or(with_case(None))?;
        }
        Some(self.walk(children[self.nodes[at].position]))
    }

    /// The target of the first transition in `list` that holds and has this `on`.
    fn target(&self, at: usize, list: &Json, on: Option<&str>) -> Option<usize> {
        let is_delivered =
            |event| self.delivered.get(event).and_then(|all| all.last()).is_some_and(|it| it.tick == self.tick);
        let holding = list.as_array()?.iter().filter(|each| {
            each["on"].as_str() == on && each["event"].as_str().is_none_or(is_delivered) && self.holds(at, &each["if"])
        });
        let has_id = |state: usize, id: &Json| self.nodes[state].id.rsplit('/').next() == id.as_str();
        holding.filter_map(|each| self.children(at).into_iter().position(|state| has_id(state, &each["to"]))).next()
    }

    fn take_transition(&mut self, at: usize, states: &[usize], on: Option<&str>) -> bool {
        let (machine, state) = (&self.nodes[at], states[self.nodes[at].position]);
        let from_any = self.target(at, &machine.params["transitions"], on).filter(|to| *to != machine.position);
        let own = self.target(at, &self.nodes[state].as_child["transitions"], on).filter(|_| !machine.is_starting);
        let Some(to) = from_any.or(own) else { return false };
        self.forget_below(at);
        self.halt(state);
        (self.nodes[at].position, self.nodes[at].is_starting) = (to, true);
        true
    }

    pub(super) fn state_machine(&mut self, at: usize, fresh: bool, states: &[usize]) -> Status {
        if !fresh {
            self.take_transition(at, states, None);
        }
        loop {
            let state = states[self.nodes[at].position];
            let starts = !self.nodes[state].running;
            self.nodes[at].is_starting = false;
            let status = self.walk(state);
            let on = if status == Success { "success" } else { "failure" };
            if status == Running || !self.take_transition(at, states, Some(on)) {
                return status;
            } else if starts {
                return Running;
            }
        }
    }

    /// Looks at the scores. A child that has failed is no longer out once its score is seen to be 0 or less.
    fn scores(&mut self, at: usize, children: &[usize]) -> Vec<f64> {
        let scores: Vec<_> = children
            .iter()
            .map(|child| self.evaluate(at, &self.nodes[*child].as_child["score"]).unwrap_or(0.0))
            .collect();
        let results = self.nodes[at].results.iter_mut().zip(scores);
        let counted = results.map(|(result, score)| {
            if score <= 0.0 {
                *result = Running;
            }
            if *result == Failure { 0.0 } else { score }
        });
        counted.collect()
    }

    fn choose(&mut self, at: usize, scores: &[f64]) -> Option<()> {
        let highest = scores.iter().copied().fold(0.0, f64::max);
        self.nodes[at].position = scores.iter().position(|score| *score == highest && highest > 0.0)?;
        self.nodes[at].deadline = self.now() + units(self.input(at, "hold")?.unwrap_or(0.0));
        Some(())
    }

    pub(super) fn utility(&mut self, at: usize, fresh: bool, children: &[usize]) -> Option<Status> {
        if fresh {
            self.nodes[at].results = vec![Running; children.len()];
            let scores = self.scores(at, children);
            self.choose(at, &scores)?;
        } else if self.nodes[at].params["interrupt"] != false {
            let (scores, current) = (self.scores(at, children), self.nodes[at].position);
            let margin = self.input(at, "margin")?.unwrap_or(0.0);
            let is_beaten = scores.iter().any(|score| *score > scores[current] + margin);
            if scores[current] <= 0.0 || (is_beaten && self.now() >= self.nodes[at].deadline) {
                self.forget_below(at);
                self.halt(children[current]);
                self.choose(at, &scores)?;
            }
        }
        // What is out from here on stays out for the rest of the tick.
        let mut out: Vec<_> = (0..children.len()).filter(|child| self.nodes[at].results[*child] == Failure).collect();
        loop {
            let current = self.nodes[at].position;
            let status = self.walk(children[current]);
            if status != Failure {
                return Some(status);
            }
            self.nodes[at].results[current] = Failure;
            out.push(current);
            let mut scores = self.scores(at, children);
            out.iter().for_each(|child| scores[*child] = 0.0);
            self.choose(at, &scores)?;
        }
    }
}
