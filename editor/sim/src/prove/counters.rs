//! Finds how far a counter must be followed: past its last cut, one value of it is as good as another.

use treewright_model::Type;
use treewright_model::expr::{Operator, Term};
use treewright_runtime::{KeyIndex, Value};

use super::cuts::{Subject, atom_cuts, atoms, comparison, for_each_curve, mentions};
use super::dataflow::{Dataflow, Relevance, Sink, Source, Use, Variable, calls, constant};

/// Stands for a counter that is past its limit. Sums with it are exact, in floats too.
const FAR: f64 = (1_u64 << 40) as f64;
/// The furthest that a counter may come back in one write.
const MAX_RETURN: f64 = 1024.0;

/// One direction in which a key can count without end. All values from `limit` on are one state.
#[derive(Clone, Copy)]
pub struct Counter {
    pub key: KeyIndex,
    /// 1 for upwards and -1 for downwards. `limit` is multiplied by it.
    pub sign: f64,
    pub limit: f64,
    /// The most that one write takes it back by. Then it is not known how far past the limit it was.
    pub max_return: u32,
}

impl Counter {
    /// `distance` along its direction, as a value like `like`.
    pub fn value(&self, distance: f64, like: &Value) -> Value {
        if matches!(like, Value::Int(_)) {
            Value::Int((self.sign * distance) as i64)
        } else {
            Value::Float(self.sign * distance)
        }
    }
}

pub fn counters(flow: &Dataflow) -> Vec<Counter> {
    let is_candidate = |key: &Variable| {
        flow.types[*key].is_number() && flow.relevance[*key] == Relevance::Value && !flow.game_keys.contains(key)
    };
    let keys = (0..flow.key_count).filter(is_candidate);
    keys.flat_map(|key| [1.0, -1.0].map(|sign| counter(flow, key, sign))).flatten().collect()
}

fn counter(flow: &Dataflow, key: Variable, sign: f64) -> Option<Counter> {
    let subject = Subject::Variable(key);
    let (mut cuts, mut comes_back, mut goes_on): (Vec<f64>, f64, bool) = (vec![0.0], 0.0, false);
    for each in flow.deciding_uses(key) {
        let root: &Term = &each.expression.root;
        if each.sink != Sink::Store(key) {
            // A duration differs with every value, though its cuts do not say so.
            (each.sink != Sink::Duration).then_some(())?;
            for atom in atoms(root).into_iter().filter(|atom| mentions(each, subject, atom)) {
                let in_sum = || sum_cut(flow, key, each, atom).filter(|_| sign > 0.0).map(|cut| vec![cut]);
                cuts.extend(atom_cuts(flow, subject, (each, atom), &each.sink).or_else(in_sum)?);
            }
            continue;
        }
        for_each_curve(flow, subject, (each, root), |curve| {
            cuts.extend(curve.bends(root)?);
            let (first, second) = (curve.number(root, sign * FAR)?, curve.number(root, sign * FAR * 2.0)?);
            let step: f64 = sign * first - FAR;
            if first != second {
                ((sign * (second - first) - FAR).abs() < 0.01).then_some(())?;
                goes_on |= step > 0.0;
                comes_back = comes_back.max(-step);
            }
            Some(())
        })?;
    }
    (goes_on && comes_back <= MAX_RETURN && (comes_back == 0.0 || flow.types[key] == Type::Int)).then_some(())?;
    cuts.extend(constants(flow, key));
    let limit: f64 = cuts.iter().map(|cut| sign * cut).fold(0.0, f64::max).floor() + 1.0;
    (limit < FAR / 4.0).then_some(Counter {
        key: KeyIndex(key as u32),
        sign,
        limit,
        max_return: comes_back.ceil() as u32,
    })
}

fn constants(flow: &Dataflow, key: Variable) -> impl Iterator<Item = f64> {
    flow.sources[key]
        .iter()
        .filter_map(|source| if let Source::Constant(value) = source { value.as_ref()?.as_number() } else { None })
}

/// For `a + b >= 3` and its like: the value of `key` past which the answer is settled, however low the others are.
fn sum_cut(flow: &Dataflow, key: Variable, each: &Use, atom: &Term) -> Option<f64> {
    let (first, second) = comparison(atom)?;
    let (sum, goal) = if mentions(each, Subject::Variable(key), first) { (first, second) } else { (second, first) };
    let goals: Vec<Value> = flow.values_of(each, goal)?;
    let Term::Chain(first, steps) = sum else { return None };
    steps.iter().all(|(operator, _)| *operator == Operator::Add).then_some(())?;
    let least = |term: &Term| match each.bare(term) {
        Some(other) if other == key => Some(0.0),
        Some(other) => lowest(flow, other),
        None => constant(term)?.as_number(),
    };
    let rest: f64 = [&**first].into_iter().chain(steps.iter().map(|(_, step)| step)).map(least).sum::<Option<f64>>()?;
    Some(goals.iter().filter_map(Value::as_number).fold(0.0, f64::max) - rest)
}

/// A number that the key never goes below, if each write is a constant or a step that stays above them all.
fn lowest(flow: &Dataflow, key: Variable) -> Option<f64> {
    let lowest: f64 = constants(flow, key).fold(0.0, f64::min);
    for source in &flow.sources[key] {
        let each: &Use = match source {
            Source::Constant(_) => continue,
            Source::Formula(at) => &flow.uses[*at],
            _ => return None,
        };
        let root: &Term = &each.expression.root;
        // `if` can jump at a cut, where the cut itself does not show it.
        (!calls(root, &["if"])).then_some(())?;
        for_each_curve(flow, Subject::Variable(key), (each, root), |curve| {
            let points = curve.bends(root)?.into_iter().filter(|bend| *bend > lowest).chain([lowest, FAR]);
            points.into_iter().all(|x| curve.number(root, x).is_some_and(|next| next >= lowest)).then_some(())
        })?;
    }
    Some(lowest)
}
