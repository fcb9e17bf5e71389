//! Seeded random trees that use every built-in and every option, and random changes to them.

use serde_json::{Value as Json, json};

use crate::harness::{node, tree};

/// SplitMix64, written again so that the tests do not lean on the engine's.
#[derive(Clone)]
pub struct Rng(pub u64);

impl Rng {
    pub fn fraction(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let scramble = |bits: u64, (shift, factor): (u32, u64)| (bits ^ (bits >> shift)).wrapping_mul(factor);
        let bits: u64 =
            [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)].into_iter().fold(self.0, scramble);
        (bits >> 11) as f64 / 2_f64.powi(53)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.fraction() * limit as f64) as usize
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

const COMPOSITES: &str = "Sequence Sequence Selector Priority Priority Priority ReactiveSequence Parallel Parallel \
                          IfThenElse RandomSelector RandomSequence Finally Finally Switch StateMachine StateMachine \
                          Utility Utility";
const DECORATORS: &str = "Inverter AlwaysSucceed AlwaysFail Repeat Retry Guard Guard Timeout Timeout Delay Cooldown \
                          Cooldown Once Chance ForEach Limit Resume Resume";
const LEAVES: &str = "Act Act Act Act Act Test Test Test Do Cut Hold Wait Wait RandomWait Check WaitUntil Set Set Clear \
                      OnEvent WaitForEvent WaitForEvent Emit Log Succeed Fail Idle EmbeddedTree EmbeddedTree Reset End";
const NOT_IN_CLEAN_UP: &str =
    "StateMachine Repeat Retry ForEach Delay Act Hold Wait RandomWait WaitUntil WaitForEvent Idle EmbeddedTree End";

pub fn is_composite(type_name: &str) -> bool {
    COMPOSITES.split(' ').any(|each| each == type_name)
}

/// Three files, each of which may embed the next. All have the keys `a` (shared), `b` (local) and `n` (parameter).
pub fn project(seed: u64) -> Vec<Json> {
    let blackboard: Json = json!({
        "a": { "type": "int", "default": 0, "scope": "shared" },
        "b": { "type": "int" },
        "n": { "type": "int", "default": 1, "scope": "parameter" },
    });
    let mut rng = Rng(seed);
    let file = |number: usize| {
        let mut generator = Generator { rng: &mut rng, file: number, nodes: 0, is_clean_up: false };
        let mut root: Json = generator.branch(4 - number);
        if number == 0 && !seed.is_multiple_of(8) {
            root = node("again:Repeat", json!({}), [node("always:AlwaysSucceed", json!({}), [root])]);
        }
        tree(blackboard.clone(), root)
    };
    (0..3).map(file).collect()
}

struct Generator<'a> {
    rng: &'a mut Rng,
    file: usize,
    nodes: usize,
    is_clean_up: bool,
}

impl Generator<'_> {
    fn branch(&mut self, levels: usize) -> Json {
        let family: &str = match self.rng.below(10) {
            _ if levels == 0 => LEAVES,
            0..=4 => COMPOSITES,
            5..=7 => DECORATORS,
            _ => LEAVES,
        };
        let is_allowed = |name: &&str| !self.is_clean_up || NOT_IN_CLEAN_UP.split(' ').all(|each| each != *name);
        let type_name: &str = match self.rng.pick(&family.split(' ').filter(is_allowed).collect::<Vec<_>>()) {
            "EmbeddedTree" if self.file == 2 => "Act",
            "End" if self.rng.below(2) == 0 => "Set",
            type_name => type_name,
        };
        let count: usize = match (family, type_name) {
            (_, "IfThenElse") => 2 + self.rng.below(2),
            (_, "Finally") => 2,
            (COMPOSITES, _) => self.rng.pick(&[0, 1, 2, 2, 2, 3, 3, 3, 4]),
            (DECORATORS, _) => 1,
            _ => 0,
        };
        self.nodes += 1;
        let head = format!("{}n{}:{type_name}", if self.rng.below(25) == 0 { "-" } else { "" }, self.nodes);
        let mut params = self.params(type_name);
        let mut children: Vec<_> = (0..count).map(|position| self.child(type_name, position, levels - 1)).collect();
        let ids: Vec<_> = children.iter().map(|child| child["id"].clone()).collect();
        for child in &mut children {
            self.add_settings(type_name, child, &ids);
        }
        if type_name == "StateMachine" && count > 0 && self.rng.below(2) == 0 {
            params["transitions"] = self.transitions(&ids);
        }
        let made = node(&head, params, children);
        if family != LEAVES && self.rng.below(5) == 0 { self.interrupted(made) } else { made }
    }

    fn child(&mut self, parent: &str, position: usize, levels: usize) -> Json {
        let outside = self.is_clean_up;
        self.is_clean_up |= parent == "Finally" && position == 1;
        let child = self.branch(levels);
        self.is_clean_up = outside;
        child
    }

    /// Chance alone seldom has a `Resume` halted and started again.
    fn interrupted(&mut self, branch: Json) -> Json {
        let id = branch["id"].as_str().unwrap().to_owned();
        let resume = node(&format!("{id}r:Resume"), self.params("Resume"), [branch]);
        node(&format!("{id}g:Guard"), json!({ "condition": self.rng.pick(&["a - 1 != 0", "a % 3 != 0"]) }), [resume])
    }

    fn key(&mut self) -> &'static str {
        self.rng.pick(&["a", "a", "b", "n"])
    }

    fn condition(&mut self) -> Json {
        if self.rng.below(12) == 0 {
            return format!("time() > {}", self.rng.pick(&[0.35, 1.05])).into();
        }
        format!("{} % {} != 0", self.key(), 2 + self.rng.below(2)).into()
    }

    fn add_settings(&mut self, parent: &str, child: &mut Json, siblings: &[Json]) {
        let key = self.key();
        match parent {
            "RandomSelector" | "RandomSequence" => {
                let formula = json!({ "$expr": format!("{key} - 1") });
                child["weight"] =
                    self.rng.pick(&[json!(0), json!(1), json!(1), json!(2.5), json!({ "$key": key }), formula]);
            }
            "Switch" if self.rng.below(4) > 0 => child["as_child"] = json!({ "case": self.rng.below(3) }),
            "Utility" => {
                let key = if self.rng.below(10) == 0 { "time()" } else { key };
                child["as_child"] =
                    json!({ "score": format!("{key} {}", self.rng.pick(&["% 2", "% 3", "+ 1", "- 1"])) });
            }
            "StateMachine" => child["as_child"] = json!({ "transitions": self.transitions(siblings) }),
            _ => {}
        }
    }

    fn transitions(&mut self, states: &[Json]) -> Json {
        let count = self.rng.below(4);
        let transition = |_| {
            let mut made = json!({ "to": self.rng.pick(states) });
            let kind = self.rng.below(8);
            match kind {
                0..=3 => made["on"] = self.rng.pick(&["success", "failure"]).into(),
                4 | 5 => made["event"] = self.rng.pick(&["ping", "pong"]).into(),
                _ => {}
            }
            if (kind > 5) != (self.rng.below(5) == 0) {
                made["if"] = self.condition();
            }
            made
        };
        (0..count).map(transition).collect()
    }

    fn params(&mut self, type_name: &str) -> Json {
        let (key, condition) = (self.key(), self.condition());
        let rng: &mut Rng = self.rng;
        let formula = |rest: &str| json!({ "$expr": format!("{key} {rest}") });
        let literal: f64 = rng.pick(&[0.0, 0.1, 0.25, 0.3, 0.7, 1.2]);
        let seconds = if rng.below(5) == 0 { formula("/ 10") } else { literal.into() };
        let count = rng.pick(&[json!(null), json!(1), json!(2), json!(3), json!({ "$key": key }), formula("+ 1")]);
        let rounds = if rng.below(8) == 0 { json!(0) } else { count.clone() };
        let event: &str = rng.pick(&["ping", "pong"]);
        let tag = rng.pick(&[None, Some("red"), Some("blue")]);
        let filter = (rng.below(3) == 0).then(|| condition.clone());
        let mut script = |ticks: &[&str]| {
            (0..3).map(|_| rng.pick(&["s", "f"]).to_owned() + rng.pick(ticks)).collect::<Vec<_>>().join(" ")
        };
        match type_name {
            "Test" | "Do" | "Cut" => json!({ "script": script(&[""]) }),
            "Act" => json!({ "script": script(&["0", "1", "2", "5"]) }),
            "Parallel" => match rng.below(3) {
                0 => json!({ "main": rng.pick(&["first", "last"]) }),
                _ => json!({ "successes": count, "failures": rng.pick(&[None, Some(2)]) }),
            },
            "Repeat" => json!({ "count": rounds }),
            "Retry" => json!({ "attempts": rounds }),
            "Timeout" | "Delay" | "Wait" => {
                json!({ "seconds": seconds, "left": (rng.below(3) == 0).then(|| json!({ "$key": rng.pick(&["a", "b"]) })) })
            }
            "Cooldown" => json!({ "seconds": seconds, "tag": tag, "from": rng.pick(&["success", "start", "end"]) }),
            "RandomWait" => json!({ "min": literal, "max": literal + 0.4 }),
            "Chance" => {
                json!({ "probability": rng.pick(&[json!(0), json!(0.5), json!(0.8), json!(1), formula("/ 3")]) })
            }
            "ForEach" => json!({ "list": ([4, 1, 2][..rng.below(4)]), "item": { "$key": key } }),
            "Guard" | "Check" | "WaitUntil" => json!({ "condition": condition }),
            "Set" => {
                let values = ["a + 1", "a + 1", "b + 1", "b + 1", "n + 1", "n + 1", "random(0, 3)", "pick([4, 1, 2])"];
                json!({ "key": key, "value": rng.pick(&values) })
            }
            "Clear" => json!({ "key": rng.pick(&["b", "n"]) }),
            "OnEvent" => json!({ "event": event, "payload": { "$key": "b" }, "where": filter }),
            "WaitForEvent" => {
                let [latched, queued] = [4, 2].map(|one_in| rng.below(one_in) == 0);
                json!({ "event": event, "latched": latched, "queued": queued, "payload": { "$key": "b" }, "where": filter })
            }
            "Emit" => {
                let payload = rng.pick(&[json!(1), json!(2), formula("+ 1")]);
                json!({ "event": event, "payload": payload, "to": rng.pick(&["game", "self", "group"]) })
            }
            "Log" => json!({ "message": rng.pick(&[json!("here"), json!({ "$text": format!("at {{{key}}}") })]) }),
            "EmbeddedTree" => json!({ "tree": format!("{}.tree.json", self.file + 1), "keys": { "n": count } }),
            "Once" | "Resume" => json!({ "tag": tag }),
            "Limit" => json!({ "times": count, "counting": rng.pick(&["successes", "starts"]), "tag": tag }),
            "Reset" => json!({ "tag": tag.unwrap_or("red") }),
            "End" => json!({ "result": rng.pick(&["success", "failure"]), "outcome": tag }),
            "Switch" => json!({ "value": format!("{key} % 3") }),
            "Utility" => {
                let hold = rng.pick(&[json!(null), seconds]);
                json!({ "interrupt": rng.pick(&[None, None, Some(false)]), "margin": rng.pick(&[None, Some(1)]), "hold": hold })
            }
            _ => json!({}),
        }
    }
}

/// Moves, disables or replaces a few nodes, and keeps the tree valid. `donor` is a type and its parameters.
pub fn patch(node: &mut Json, donor: &Json, rng: &mut Rng) {
    let type_name = node["type"].as_str().unwrap().to_owned();
    let children = node["children"].as_array_mut().unwrap();
    let patched = if type_name == "Finally" { 1 } else { children.len() };
    children[..patched].iter_mut().for_each(|child| patch(child, donor, rng));
    match (rng.below(12), children.len(), type_name.as_str()) {
        (0 | 1, _, "Finally") | (4, _, "Switch" | "Utility" | "StateMachine") => {
            (node["type"], node["params"]) = ("Sequence".into(), json!({}));
        }
        (4, _, "Resume" | "Limit" | "Cooldown") => (node["type"], node["params"]) = ("Inverter".into(), json!({})),
        (0, 2.., _) => children.rotate_left(1),
        (1, 2.., name) if name != "IfThenElse" && name != "StateMachine" => drop(children.remove(0)),
        (2, 1.., _) => children[0]["disabled"] = true.into(),
        (3, 0, _) => (node["type"], node["params"]) = (donor[0].clone(), donor[1].clone()),
        _ => {}
    }
}
