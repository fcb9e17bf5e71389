//! The nodes with one child.

use treewright_runtime::Status::{self, Failure, Running, Success};

use super::node::Node;
use super::walker::{Walker, units};

impl Walker {
    pub(super) fn decorator(&mut self, at: usize, fresh: bool, child: usize) -> Option<Status> {
        let Node { type_name, params, remembered, id, .. } = self.nodes[at].clone();
        match type_name.as_str() {
            "Repeat" | "Retry" | "ForEach" => return self.repeat(at, fresh, child),
            "Cooldown" => return Some(self.cooldown(at, fresh, child)),
            "Limit" => return self.limit(at, fresh, child),
            "Guard" if self.evaluate(at, &params["condition"])? == 0.0 => return Some(Failure),
            "Timeout" if self.is_due(at, fresh) => return Some(Failure),
            "Delay" if !self.is_due(at, fresh) => return Some(Running),
            "Once" if remembered.is_some() => return remembered,
            "Chance" if fresh && self.rng.fraction() >= self.input(at, "probability")?? => return Some(Failure),
            "EmbeddedTree" if fresh => {
                let given = &params["keys"]["n"];
                let first = if given["$key"].is_string() { None } else { self.read(at, given)? };
                self.values.remove(&format!("{id}/b"));
                self.values.insert(format!("{id}/n"), first.unwrap_or(1.0) as i64);
            }
            _ => {}
        }
        let status = self.walk(child);
        match (type_name.as_str(), status) {
            ("Resume", _) => self.forget_below(at),
            (_, Running) => {}
            ("Inverter", _) => return Some((status == Failure).into()),
            ("AlwaysSucceed", _) => return Some(Success),
            ("AlwaysFail", _) => return Some(Failure),
            ("Once", _) => self.nodes[at].remembered = Some(status),
            _ => {}
        }
        Some(status)
    }

    /// The child's result, and whether it counts: not if it failed at once, having run only conditions.
    fn walk_counted(&mut self, fresh: bool, child: usize) -> (Status, bool) {
        let before = self.deeds;
        let status = self.walk(child);
        (status, !fresh || status != Failure || self.deeds > before)
    }

    fn limit(&mut self, at: usize, fresh: bool, child: usize) -> Option<Status> {
        if fresh && self.nodes[at].used as i64 >= self.count(at, "times").flatten().unwrap_or(1) {
            return Some(Failure);
        }
        let counts_starts = self.nodes[at].params["counting"] == "starts";
        self.nodes[at].used += u64::from(fresh && counts_starts);
        match self.walk_counted(fresh, child) {
            (status, false) if counts_starts => {
                self.nodes[at].used -= 1;
                Some(status)
            }
            (status, _) => {
                self.nodes[at].used += u64::from(status == Success && !counts_starts);
                Some(status)
            }
        }
    }

    fn deadline_of(&mut self, cooldown: usize) -> &mut u64 {
        let Node { params, id, .. } = &self.nodes[cooldown];
        self.ready_at.entry(params["tag"].as_str().unwrap_or(id).to_owned()).or_default()
    }

    pub(super) fn cool(&mut self, at: usize) {
        let time = self.now() + units(self.input(at, "seconds").flatten().unwrap());
        *self.deadline_of(at) = time.max(*self.deadline_of(at));
    }

    fn cooldown(&mut self, at: usize, fresh: bool, child: usize) -> Status {
        let (before, from) = (*self.deadline_of(at), self.nodes[at].params["from"].clone());
        if fresh && self.now() < before {
            return Failure;
        } else if fresh && from == "start" {
            self.cool(at);
        }
        let started = *self.deadline_of(at);
        let (status, counts) = self.walk_counted(fresh, child);
        match from.as_str().unwrap_or("success") {
            "start" if !counts && *self.deadline_of(at) == started => *self.deadline_of(at) = before,
            "end" if counts && status != Running => self.cool(at),
            "success" if status == Success => self.cool(at),
            _ => {}
        }
        status
    }

    fn repeat(&mut self, at: usize, fresh: bool, child: usize) -> Option<Status> {
        let Node { type_name, params, .. } = self.nodes[at].clone();
        let goes_on: Status = (type_name != "Retry").into();
        if fresh {
            let given = self.count(at, if goes_on == Success { "count" } else { "attempts" })?;
            self.nodes[at].rounds = params["list"].as_array().map(|items| items.len() as i64).or(given);
        }
        let mut started_one = false;
        while self.nodes[at].rounds.is_none_or(|rounds| (self.nodes[at].position as i64) < rounds) {
            if !self.nodes[child].running {
                if std::mem::replace(&mut started_one, true) {
                    return Some(Running);
                }
                if let Some(item) = params["list"][self.nodes[at].position].as_i64() {
                    self.values.insert(self.key(at, &params["item"]), item);
                }
            }
            match self.walk(child) {
                status if status == goes_on => self.nodes[at].position += 1,
                status => return Some(status),
            }
        }
        Some(goes_on)
    }
}
