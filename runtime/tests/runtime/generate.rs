//! Seeded random trees that use every built-in.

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

const COMPOSITES: &str =
    "Sequence Selector Priority Priority ReactiveSequence Parallel IfThenElse RandomSelector RandomSequence";
const DECORATORS: &str =
    "Inverter AlwaysSucceed AlwaysFail Repeat Retry Guard Timeout Delay Cooldown Once Chance ForEach";
const LEAVES: &str = "Act Act Act Act Act Test Test Test Do Cut Hold Wait RandomWait Check WaitUntil Set Set Clear OnEvent \
                      WaitForEvent Emit Log Succeed Fail Idle EmbeddedTree EmbeddedTree";

/// Three files, each of which may embed the next. All have the keys `a` (shared), `b` (local) and `n` (parameter).
pub fn project(seed: u64) -> Vec<Json> {
    let blackboard: Json = json!({
        "a": { "type": "int", "default": 0, "scope": "shared" },
        "b": { "type": "int" },
        "n": { "type": "int", "default": 1, "scope": "parameter" },
    });
    let mut rng = Rng(seed);
    let file = |number: usize| {
        let mut generator = Generator { rng: &mut rng, file: number, nodes: 0 };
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
}

impl Generator<'_> {
    fn branch(&mut self, levels: usize) -> Json {
        let family: &str = match self.rng.below(10) {
            _ if levels == 0 => LEAVES,
            0..=4 => COMPOSITES,
            5..=7 => DECORATORS,
            _ => LEAVES,
        };
        let type_name: &str = match self.rng.pick(&family.split(' ').collect::<Vec<&str>>()) {
            "EmbeddedTree" if self.file == 2 => "Act",
            type_name => type_name,
        };
        let children: usize = match (family, type_name) {
            (_, "IfThenElse") => 2 + self.rng.below(2),
            (COMPOSITES, _) => self.rng.pick(&[0, 1, 2, 2, 2, 3, 3, 3, 4]),
            (DECORATORS, _) => 1,
            _ => 0,
        };
        self.nodes += 1;
        let head = format!("{}n{}:{type_name}", if self.rng.below(25) == 0 { "-" } else { "" }, self.nodes);
        let params: Json = self.params(type_name);
        let mut made: Json = node(&head, params, (0..children).map(|_| self.branch(levels - 1)));
        made["weight"] = self.rng.pick(&[0.0, 1.0, 1.0, 2.5]).into();
        made
    }

    fn params(&mut self, type_name: &str) -> Json {
        let rng: &mut Rng = self.rng;
        let key: &str = rng.pick(&["a", "a", "b", "n"]);
        let seconds: f64 = rng.pick(&[0.0, 0.1, 0.25, 0.3, 0.7]);
        let count: Json = rng.pick(&[json!(null), json!(1), json!(2), json!(3), json!({ "$key": key })]);
        let rounds: Json = if rng.below(8) == 0 { json!(0) } else { count.clone() };
        let event: &str = rng.pick(&["ping", "pong"]);
        let mut script = |ticks: &[&str]| {
            (0..3).map(|_| rng.pick(&["s", "f"]).to_owned() + rng.pick(ticks)).collect::<Vec<_>>().join(" ")
        };
        match type_name {
            "Test" | "Do" | "Cut" => json!({ "script": script(&[""]) }),
            "Act" => json!({ "script": script(&["0", "1", "2", "5"]) }),
            "Parallel" => json!({ "successes": count, "failures": rng.pick(&[json!(null), json!(2)]) }),
            "Repeat" => json!({ "count": rounds }),
            "Retry" => json!({ "attempts": rounds }),
            "Timeout" | "Delay" | "Cooldown" | "Wait" => json!({ "seconds": seconds }),
            "RandomWait" => json!({ "min": seconds, "max": seconds + 0.4 }),
            "Chance" => json!({ "probability": rng.pick(&[0.0, 0.5, 0.8, 1.0]) }),
            "ForEach" => json!({ "list": ([4, 1, 2][..rng.below(4)]), "item": { "$key": key } }),
            "Guard" | "Check" | "WaitUntil" => json!({ "condition": format!("{key} % {} != 0", 2 + rng.below(2)) }),
            "Set" => json!({ "key": key, "value": format!("{} + 1", rng.pick(&["a", "b", "n"])) }),
            "Clear" => json!({ "key": rng.pick(&["b", "n"]) }),
            "OnEvent" => json!({ "event": event, "payload": { "$key": "b" } }),
            "WaitForEvent" => json!({ "event": event, "latched": rng.below(3) == 0, "payload": { "$key": "b" } }),
            "Emit" => json!({ "event": event }),
            "Log" => json!({ "message": "here" }),
            "EmbeddedTree" => json!({ "tree": format!("{}.tree.json", self.file + 1), "keys": { "n": count } }),
            _ => json!({}),
        }
    }
}
