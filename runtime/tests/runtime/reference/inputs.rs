//! Keys, formulas and timers. `None` is a value that cannot be had.

use serde_json::Value as Json;

use super::walker::{Walker, units};

impl Walker {
    pub(super) fn key(&self, at: usize, name: &Json) -> String {
        self.nodes[at].keys[name.as_str().or(name["$key"].as_str()).unwrap()].clone()
    }

    /// The generator writes only one operator between a key or `time()` and a number, and may add `!= 0`.
    pub(super) fn evaluate(&self, at: usize, expression: &Json) -> Option<f64> {
        let words: Vec<_> = expression.as_str().unwrap().split(' ').collect();
        let left = match words[0] {
            "time()" => self.now() as f64 / units(1.0) as f64,
            key => *self.values.get(&self.nodes[at].keys[key])? as f64,
        };
        let right: f64 = words[2].parse().unwrap();
        Some(match words[1] {
            "%" => left % right,
            "+" => left + right,
            "-" => left - right,
            "/" => left / right,
            ">" => f64::from(left > right),
            other => panic!("the reference does not know {other}"),
        })
    }

    /// A filter that is left out holds, and one that cannot be worked out does not.
    pub(super) fn holds(&self, at: usize, filter: &Json) -> bool {
        filter.is_null() || self.evaluate(at, filter).is_some_and(|value| value != 0.0)
    }

    /// A literal, a key or a formula, as it is now. The inner `None` is one that was left out.
    pub(super) fn read(&self, at: usize, given: &Json) -> Option<Option<f64>> {
        match given {
            _ if given["$expr"].is_string() => self.evaluate(at, &given["$expr"]).map(Some),
            Json::Object(_) => self.values.get(&self.key(at, given)).map(|value| Some(*value as f64)),
            literal => Some(literal.as_f64()),
        }
    }

    pub(super) fn capture(&mut self, at: usize) -> Option<()> {
        for (param, given) in self.nodes[at].params.as_object()?.clone() {
            if given["$expr"].is_string() {
                let value = self.evaluate(at, &given["$expr"])?;
                self.nodes[at].captured.insert(param, value);
            }
        }
        Some(())
    }

    /// Like [`Self::read`], with a formula as it was when the node started.
    pub(super) fn input(&self, at: usize, param: &str) -> Option<Option<f64>> {
        let node = &self.nodes[at];
        node.captured.get(param).map_or_else(|| self.read(at, &node.params[param]), |value| Some(Some(*value)))
    }

    pub(super) fn count(&self, at: usize, param: &str) -> Option<Option<i64>> {
        Some(self.input(at, param)?.map(|count| count as i64))
    }

    pub(super) fn is_due(&mut self, at: usize, fresh: bool) -> bool {
        if fresh {
            let number = |param: &str| self.input(at, param).flatten();
            let (seconds, min, max) = (number("seconds"), number("min").unwrap_or(0.0), number("max").unwrap_or(0.0));
            self.nodes[at].deadline =
                self.now() + units(seconds.unwrap_or_else(|| min + (max - min) * self.rng.fraction()));
        }
        let left = self.nodes[at].deadline.saturating_sub(self.now());
        let seconds = left.div_ceil(units(1.0));
        if self.nodes[at].seconds_shown.replace(seconds) != Some(seconds) && self.nodes[at].params["left"].is_object() {
            self.values.insert(self.key(at, &self.nodes[at].params["left"]), seconds as i64);
        }
        left == 0
    }
}
