//! A plain interpreter of the execution rules that walks down from the root on every tick.
//!
//! It reads the generator's JSON and shares no code with the engine, which the property tests hold against it.

use std::collections::{HashMap, VecDeque};

use serde_json::Value as Json;
use treewright_runtime::Status::{
    Failure, Running, Success, {self},
};

use crate::generate::Rng;
use crate::harness::TestWorld;

#[derive(Clone, Default)]
struct Node {
    id: String,
    type_name: String,
    params: Json,
    weight: f64,
    /// `None` is a disabled child.
    slots: Vec<Option<usize>>,
    /// The blackboard names of `a`, `b` and `n` here.
    keys: HashMap<&'static str, String>,
    running: bool,
    started_in: u64,
    position: usize,
    order: Vec<usize>,
    deadline: u64,
    rounds: Option<i64>,
    needed: (usize, usize),
    results: Vec<Status>,
    outcome: (bool, u32),
    last_success: Option<u64>,
    remembered: Option<Status>,
}

pub struct Walker {
    nodes: Vec<Node>,
    root: Option<usize>,
    pub status: Status,
    pub values: HashMap<String, i64>,
    rng: Rng,
    world: TestWorld,
    tick: u64,
    waiting: HashMap<String, VecDeque<i64>>,
    delivered: HashMap<String, (u64, i64)>,
    /// For each reactive node that the walk is inside, the children that it has yet to reach.
    unreached: Vec<Vec<usize>>,
    words: Vec<String>,
}

fn units(seconds: f64) -> u64 {
    (seconds * 705_600_000.0).round() as u64
}

fn opposite(status: Status) -> Status {
    if status == Success { Failure } else { Success }
}

impl Walker {
    pub fn new(files: &[Json], seed: u64) -> Self {
        let mut walker = Self {
            nodes: Vec::new(),
            root: None,
            status: Running,
            values: HashMap::from([("a".to_owned(), 0), ("n".to_owned(), 1)]),
            rng: Rng(seed),
            world: TestWorld::default(),
            tick: 0,
            waiting: HashMap::new(),
            delivered: HashMap::new(),
            unreached: Vec::new(),
            words: Vec::new(),
        };
        walker.root =
            walker.load(files, &files[0]["root"], "", &["a", "b", "n"].map(|key| (key, key.to_owned())).into());
        walker
    }

    fn load(
        &mut self,
        files: &[Json],
        json: &Json,
        prefix: &str,
        keys: &HashMap<&'static str, String>,
    ) -> Option<usize> {
        if json["disabled"] == true {
            return None;
        }
        let (id, type_name) = (format!("{prefix}{}", json["id"].as_str()?), json["type"].as_str()?.to_owned());
        let params: Json = json["params"].clone();
        let mut slots: Vec<Option<usize>> =
            json["children"].as_array()?.iter().map(|child| self.load(files, child, prefix, keys)).collect();
        if let Some(path) = params["tree"].as_str() {
            let alias: Option<String> = params["keys"]["n"]["$key"].as_str().map(|outer| keys[outer].clone());
            let inner = [("a", "a".to_owned()), ("b", format!("{id}/b")), ("n", alias.unwrap_or(format!("{id}/n")))];
            slots = vec![self.load(
                files,
                &files[path[..1].parse::<usize>().ok()?]["root"],
                &format!("{id}/"),
                &inner.into(),
            )];
        }
        let is_composite =
            ["Sequence", "Selector", "Priority", "Parallel", "IfThenElse"].iter().any(|word| type_name.ends_with(word));
        if slots == [None] && !is_composite {
            return None;
        }
        let weight: f64 = json["weight"].as_f64().unwrap_or(1.0);
        self.nodes.push(Node { id, type_name, params, weight, slots, keys: keys.clone(), ..Node::default() });
        Some(self.nodes.len() - 1)
    }

    pub fn post(&mut self, event: &str, payload: i64) {
        self.waiting.entry(event.to_owned()).or_default().push_back(payload);
    }

    /// One tick of 0.1 s, in the notation of `Agent::tick`.
    pub fn tick(&mut self) -> String {
        self.tick += 1;
        for (event, queue) in &mut self.waiting {
            self.delivered.extend(queue.pop_front().map(|payload| (event.clone(), (self.tick, payload))));
        }
        if self.status == Running {
            self.status = self.root.map_or(Success, |root| self.walk(root));
        }
        std::mem::take(&mut self.words).join(" ")
    }

    fn now(&self) -> u64 {
        (self.tick - 1) * units(0.1)
    }

    fn mark(&mut self, at: usize, mark: char) {
        self.words.push(format!("{}{mark}", self.nodes[at].id));
    }

    fn children(&self, at: usize) -> Vec<usize> {
        self.nodes[at].slots.iter().flatten().copied().collect()
    }

    fn halt(&mut self, at: usize) {
        if std::mem::take(&mut self.nodes[at].running) {
            self.children(at).into_iter().for_each(|child| self.halt(child));
            self.mark(at, '~');
        }
    }

    fn take_over(&mut self) {
        self.unreached.concat().into_iter().for_each(|branch| self.halt(branch));
    }

    fn walk(&mut self, at: usize) -> Status {
        let fresh = !std::mem::replace(&mut self.nodes[at].running, true);
        if fresh {
            self.mark(at, '+');
            (self.nodes[at].position, self.nodes[at].started_in) = (0, self.tick);
        }
        // `None` is a failure for want of a value.
        let status: Status = self.composite(at, fresh).unwrap_or(Failure);
        if status != Running {
            self.children(at).into_iter().for_each(|child| self.halt(child));
            self.nodes[at].running = false;
            self.mark(at, if status == Success { '=' } else { '!' });
        }
        status
    }

    fn key(&self, at: usize, name: &Json) -> String {
        self.nodes[at].keys[name.as_str().or(name["$key"].as_str()).unwrap()].clone()
    }

    /// The outer `None` is an unset key; the inner, a parameter that was left out.
    fn count(&self, at: usize, param: &str) -> Option<Option<i64>> {
        match &self.nodes[at].params[param] {
            bound @ Json::Object(_) => self.values.get(&self.key(at, bound)).map(|count| Some(*count)),
            literal => Some(literal.as_i64()),
        }
    }

    /// The generator writes only `key % n != 0` and `key + 1`.
    fn evaluate(&self, at: usize, param: &str) -> Option<i64> {
        let words: Vec<&str> = self.nodes[at].params[param].as_str()?.split(' ').collect();
        let (left, right): (i64, i64) = (*self.values.get(&self.nodes[at].keys[words[0]])?, words[2].parse().ok()?);
        Some(if words[1] == "%" { left % right } else { left + right })
    }

    fn composite(&mut self, at: usize, fresh: bool) -> Option<Status> {
        let (children, type_name): (Vec<usize>, String) = (self.children(at), self.nodes[at].type_name.clone());
        let goes_on: Status = type_name.ends_with("Sequence").into();
        match type_name.as_str() {
            "Sequence" | "Selector" | "RandomSequence" | "RandomSelector" => {
                if fresh {
                    self.nodes[at].order =
                        if type_name.starts_with("Random") { self.shuffled(&children) } else { children };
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
                    let status: Status = self.walk(*child);
                    let later: Vec<usize> = self.unreached.pop()?;
                    if status != goes_on {
                        later.into_iter().for_each(|branch| self.halt(branch));
                        return Some(status);
                    }
                }
                Some(goes_on)
            }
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
            _ if children.is_empty() => self.leaf(at, fresh),
            _ => self.decorator(at, fresh, children[0]),
        }
    }

    fn shuffled(&mut self, children: &[usize]) -> Vec<usize> {
        let mut race = |child: &usize| (libm::log(1.0 - self.rng.fraction()).abs() / self.nodes[*child].weight, *child);
        let mut times: Vec<(f64, usize)> = children.iter().map(&mut race).collect();
        times.sort_by(|left, right| left.0.total_cmp(&right.0));
        times.into_iter().map(|(_, child)| child).collect()
    }

    fn parallel(&mut self, at: usize, fresh: bool, children: &[usize]) -> Option<Status> {
        if fresh {
            let successes: usize = self.count(at, "successes")?.map_or(usize::MAX, |count| count.max(1) as usize);
            self.nodes[at].needed = (successes.min(children.len()), self.count(at, "failures")?.unwrap_or(1) as usize);
            self.nodes[at].results = vec![Running; children.len()];
        }
        for (position, child) in children.iter().enumerate() {
            if self.nodes[at].results[position] == Running {
                self.nodes[at].results[position] = self.walk(*child);
                let count = |wanted: Status| self.nodes[at].results.iter().filter(|result| **result == wanted).count();
                let (successes, failures): (usize, usize) = self.nodes[at].needed;
                if count(Success) >= successes {
                    return Some(Success);
                } else if count(Failure) >= failures || count(Success) + count(Running) < successes {
                    return Some(Failure);
                }
            }
        }
        Some(if children.is_empty() { Success } else { Running })
    }

    fn is_due(&mut self, at: usize, fresh: bool) -> bool {
        if fresh {
            let number = |param: &str| self.nodes[at].params[param].as_f64();
            let (seconds, min, max) = (number("seconds"), number("min").unwrap_or(0.0), number("max").unwrap_or(0.0));
            self.nodes[at].deadline =
                self.now() + units(seconds.unwrap_or_else(|| min + (max - min) * self.rng.fraction()));
        }
        self.now() >= self.nodes[at].deadline
    }

    fn decorator(&mut self, at: usize, fresh: bool, child: usize) -> Option<Status> {
        let Node { type_name, params, last_success, remembered, id, .. } = self.nodes[at].clone();
        match type_name.as_str() {
            "Repeat" | "Retry" | "ForEach" => return self.repeat(at, fresh, child),
            "Guard" if self.evaluate(at, "condition")? == 0 => return Some(Failure),
            "Timeout" if self.is_due(at, fresh) => return Some(Failure),
            "Delay" if !self.is_due(at, fresh) => return Some(Running),
            "Cooldown"
                if fresh
                    && last_success
                        .is_some_and(|time| self.now() < time + units(params["seconds"].as_f64().unwrap())) =>
            {
                return Some(Failure);
            }
            "Once" if remembered.is_some() => return remembered,
            "Chance" if fresh && self.rng.fraction() >= params["probability"].as_f64()? => return Some(Failure),
            "EmbeddedTree" if fresh => {
                self.values.remove(&format!("{id}/b"));
                self.values.insert(format!("{id}/n"), params["keys"]["n"].as_i64().unwrap_or(1));
            }
            _ => {}
        }
        let status: Status = self.walk(child);
        match (type_name.as_str(), status) {
            (_, Running) => {}
            ("Inverter", _) => return Some(opposite(status)),
            ("AlwaysSucceed", _) => return Some(Success),
            ("AlwaysFail", _) => return Some(Failure),
            ("Cooldown", Success) => self.nodes[at].last_success = Some(self.now()),
            ("Once", _) => self.nodes[at].remembered = Some(status),
            _ => {}
        }
        Some(status)
    }

    fn repeat(&mut self, at: usize, fresh: bool, child: usize) -> Option<Status> {
        let Node { type_name, params, .. } = self.nodes[at].clone();
        let goes_on: Status = (type_name != "Retry").into();
        if fresh {
            let given: Option<i64> = self.count(at, if goes_on == Success { "count" } else { "attempts" })?;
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

    fn leaf(&mut self, at: usize, fresh: bool) -> Option<Status> {
        let Node { type_name, params, id, started_in, .. } = self.nodes[at].clone();
        let running_unless = |done: bool| if done { Success } else { Running };
        if let Some(script) = params["script"].as_str().filter(|_| fresh) {
            self.nodes[at].outcome = self.world.outcome(&id, script);
        }
        let (succeeds, ticks): (bool, u32) = self.nodes[at].outcome;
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
            "Check" => (self.evaluate(at, "condition")? != 0).into(),
            "WaitUntil" => running_unless(self.evaluate(at, "condition")? != 0),
            "Set" => {
                self.values.insert(self.key(at, &params["key"]), self.evaluate(at, "value")?);
                Success
            }
            "Clear" => {
                self.values.remove(&self.key(at, &params["key"]));
                Success
            }
            "OnEvent" => self.hears(at, |tick, now| tick == now).into(),
            "WaitForEvent" => running_unless(
                self.hears(at, |tick, now| params["latched"] == true || (tick == now && tick > started_in)),
            ),
            "Emit" | "Log" | "Succeed" => Success,
            "Fail" => Failure,
            "Idle" | "Hold" => Running,
            other => panic!("the reference does not know {other}"),
        })
    }

    fn hears(&mut self, at: usize, counts: impl Fn(u64, u64) -> bool) -> bool {
        let params: &Json = &self.nodes[at].params;
        let heard = self.delivered.get(params["event"].as_str().unwrap()).filter(|(tick, _)| counts(*tick, self.tick));
        let write: Option<(String, i64)> = heard.map(|(_, payload)| (self.key(at, &params["payload"]), *payload));
        self.values.extend(write.clone());
        write.is_some()
    }
}
