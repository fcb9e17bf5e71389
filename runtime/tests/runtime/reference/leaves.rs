//! The nodes with no child.

use serde_json::Value as Json;
use treewright_runtime::Status::{self, Failure, Running, Success};

use super::node::Node;
use super::walker::Walker;

impl Walker {
    pub(super) fn leaf(&mut self, at: usize, fresh: bool) -> Option<Status> {
        let Node { type_name, params, id, started_in, .. } = self.nodes[at].clone();
        let running_unless = |done: bool| if done { Success } else { Running };
        if let Some(script) = params["script"].as_str().filter(|_| fresh) {
            self.nodes[at].outcome = self.world.outcome(&id, script);
        }
        let (succeeds, ticks) = self.nodes[at].outcome;
        let begins = fresh && (type_name == "Hold" || (type_name == "Act" && ticks > 0));
        if begins || type_name == "Cut" {
            self.take_over();
        }
        if begins {
            self.mark(at, '>');
        }
        Some(match type_name.as_str() {
            "Act" if self.tick - started_in < ticks.into() => Running,
            "Act" | "Test" | "Do" | "Cut" => succeeds.into(),
            "Wait" | "RandomWait" => running_unless(self.is_due(at, fresh)),
            "Check" => (self.evaluate(at, &params["condition"])? != 0.0).into(),
            "WaitUntil" => running_unless(self.evaluate(at, &params["condition"])? != 0.0),
            "Set" => {
                let value = match params["value"].as_str()? {
                    "random(0, 3)" => self.rng.below(4) as i64,
                    "pick([4, 1, 2])" => self.rng.pick(&[4, 1, 2]),
                    _ => self.evaluate(at, &params["value"])? as i64,
                };
                self.values.insert(self.key(at, &params["key"]), value);
                Success
            }
            "Clear" => {
                self.values.remove(&self.key(at, &params["key"]));
                Success
            }
            "OnEvent" | "WaitForEvent" => match self.hears(at, fresh) {
                false if type_name == "OnEvent" => Failure,
                heard => running_unless(heard),
            },
            "Emit" if params["to"] == "self" => {
                self.post(params["event"].as_str()?, self.count(at, "payload")??);
                Success
            }
            "Reset" => {
                self.reset(&params["tag"]);
                Success
            }
            "End" => {
                self.ending = Some(at);
                (params["result"] == "success").into()
            }
            "Log" if let Some(text) = params["message"]["$text"].as_str() => {
                let slot = text.split(['{', '}']).nth(1)?;
                self.values.contains_key(&self.key(at, &slot.into())).into()
            }
            "Emit" | "Log" | "Succeed" => Success,
            "Fail" => Failure,
            "Idle" | "Hold" => Running,
            other => panic!("the reference does not know {other}"),
        })
    }

    fn reset(&mut self, tag: &Json) {
        self.ready_at.remove(tag.as_str().unwrap());
        self.just_reset.push(tag.clone());
        for at in 0..self.nodes.len() {
            if self.nodes[at].params["tag"] == *tag {
                (self.nodes[at].remembered, self.nodes[at].used) = (None, 0);
                if self.nodes[at].type_name == "Resume" {
                    self.forget_below(at);
                }
            }
        }
    }

    /// Puts the payload in its key, and takes it out again unless the `where` holds.
    fn accepts(&mut self, at: usize, payload: i64) -> bool {
        let before = self.values.clone();
        self.values.insert(self.key(at, &self.nodes[at].params["payload"]), payload);
        let accepts = self.holds(at, &self.nodes[at].params["where"]);
        if !accepts {
            self.values = before;
        }
        accepts
    }

    fn hears(&mut self, at: usize, fresh: bool) -> bool {
        let Node { type_name, params, .. } = self.nodes[at].clone();
        let (name, is_wait) = (params["event"].as_str().unwrap(), type_name == "WaitForEvent");
        let Some(events) = self.delivered.get(name) else { return false };
        let queued = (0..events.len()).filter(|number| params["queued"] == true && !events[*number].is_taken);
        let latest = events.len().checked_sub(1).filter(|last| match (is_wait, fresh) {
            (true, true) => params["latched"] == true,
            _ => events[*last].tick == self.tick && params["queued"] != true,
        });
        let candidates: Vec<_> = queued.chain(latest).map(|number| (number, events[number].payload)).collect();
        let Some((number, _)) = candidates.into_iter().find(|(_, payload)| self.accepts(at, *payload)) else {
            return false;
        };
        self.delivered.get_mut(name).unwrap()[number].is_taken |= is_wait;
        true
    }
}
