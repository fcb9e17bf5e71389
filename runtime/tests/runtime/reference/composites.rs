//! The nodes with several children.

use treewright_runtime::Status::{self, Failure, Running, Success};

use super::walker::Walker;

impl Walker {
    pub(super) fn composite(&mut self, at: usize, fresh: bool) -> Option<Status> {
        let (children, type_name) = (self.children(at), self.nodes[at].type_name.clone());
        let goes_on: Status = type_name.ends_with("Sequence").into();
        match type_name.as_str() {
            "Sequence" | "Selector" | "RandomSequence" | "RandomSelector" => {
                if fresh {
                    self.nodes[at].order =
                        if type_name.starts_with("Random") { self.shuffled(&children)? } else { children };
                }
                while let Some(child) = self.nodes[at].order.get(self.nodes[at].position).copied() {
                    match self.walk(child) {
                        status if status == goes_on => self.nodes[at].position += 1,
                        status => return Some(status),
                    }
                }
                Some(goes_on)
            }
            "Priority" | "ReactiveSequence" => {
                for (position, child) in children.iter().enumerate() {
                    self.unreached.push(children[position + 1..].to_vec());
                    let status = self.walk(*child);
                    let later = self.unreached.pop()?;
                    if status != goes_on {
                        later.into_iter().for_each(|branch| self.halt(branch));
                        return Some(status);
                    }
                }
                Some(goes_on)
            }
            "Parallel" if self.nodes[at].params["main"].is_string() => Some(self.parallel_with_main(at, fresh)),
            "Parallel" => self.parallel(at, fresh, &children),
            "IfThenElse" => {
                if self.nodes[at].position == 0 {
                    self.nodes[at].position =
                        match self.nodes[at].slots[0].map_or(Failure, |condition| self.walk(condition)) {
                            Running => return Some(Running),
                            Success => 1,
                            Failure => 2,
                        };
                }
                Some((*self.nodes[at].slots.get(self.nodes[at].position)?).map_or(Success, |chosen| self.walk(chosen)))
            }
            "Finally" => {
                if fresh {
                    self.take_over();
                }
                let status = self.nodes[at].slots[0].map_or(Success, |body| self.walk(body));
                if status != Running {
                    self.clean_up(at);
                }
                Some(status)
            }
            "Switch" => self.switch(at, fresh, &children),
            "StateMachine" if children.is_empty() => Some(Success),
            "StateMachine" => Some(self.state_machine(at, fresh, &children)),
            "Utility" => self.utility(at, fresh, &children),
            other => panic!("the reference does not know {other}"),
        }
    }

    fn shuffled(&mut self, children: &[usize]) -> Option<Vec<usize>> {
        let mut times = Vec::new();
        for &child in children {
            let given = &self.nodes[child].weight;
            let weight = self.read(child, given).or(given["$key"].is_string().then_some(None))?.unwrap_or(1.0).max(0.0);
            times.push((libm::log(1.0 - self.rng.fraction()).abs() / weight, child));
        }
        times.sort_by(|left, right| left.0.total_cmp(&right.0));
        Some(times.into_iter().map(|(_, child)| child).collect())
    }

    fn parallel(&mut self, at: usize, fresh: bool, children: &[usize]) -> Option<Status> {
        if fresh {
            let successes = self.count(at, "successes")?.map_or(usize::MAX, |count| count.max(1) as usize);
            self.nodes[at].needed = (successes.min(children.len()), self.count(at, "failures")?.unwrap_or(1) as usize);
            self.nodes[at].results = vec![Running; children.len()];
        }
        for (position, child) in children.iter().enumerate() {
            if self.nodes[at].results[position] == Running && self.ending.is_none() {
                self.nodes[at].results[position] = self.walk(*child);
                let count = |wanted: Status| self.nodes[at].results.iter().filter(|result| **result == wanted).count();
                let (successes, failures) = self.nodes[at].needed;
                if count(Success) >= successes {
                    return Some(Success);
                } else if count(Failure) >= failures || count(Success) + count(Running) < successes {
                    return Some(Failure);
                }
            }
        }
        Some(if children.is_empty() { Success } else { Running })
    }

    fn parallel_with_main(&mut self, at: usize, fresh: bool) -> Status {
        let slots = self.nodes[at].slots.clone();
        let Some(last) = slots.len().checked_sub(1) else { return Success };
        let main = if self.nodes[at].params["main"] == "first" { 0 } else { last };
        if fresh {
            self.nodes[at].results = vec![Running; slots.len()];
        }
        for (position, slot) in slots.into_iter().enumerate() {
            if [position, main].iter().all(|each| self.nodes[at].results[*each] == Running) && self.ending.is_none() {
                self.nodes[at].results[position] = slot.map_or(Success, |child| self.walk(child));
            }
        }
        self.nodes[at].results[main]
    }
}
