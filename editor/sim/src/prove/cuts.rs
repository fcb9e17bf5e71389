//! Finds the numbers at which an expression changes its mind, as one number in it moves.
//!
//! Between two neighbouring *cuts* a condition has one answer, and a number follows a straight line.

use treewright_model::expr::{Environment, Operator, Term};
use treewright_runtime::{NodeIndex, Value};

use super::dataflow::{Dataflow, Sink, Use, Variable, calls};

/// The most combinations of the other keys' values that are tried.
const MAX_SETTINGS: usize = 1024;
/// How many floats on each side of a root are tried for one that meets it exactly.
const NEARBY_FLOATS: usize = 8;

/// The number that moves.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Variable(Variable),
    Clock,
    /// The fraction behind the expression's one `random` of floats.
    Draw,
}

/// A value for each of the other keys.
type Setting = Vec<(Variable, Value)>;

/// A use as a function of its subject.
pub struct Curve<'a> {
    of: &'a Use,
    subject: Subject,
    setting: &'a Setting,
}

/// The settings of the keys in `terms` other than the subject. `None` if their values are not all known.
fn settings(flow: &Dataflow, subject: Subject, terms: &[(&Use, &Term)]) -> Option<Vec<Setting>> {
    let mut others: Vec<Variable> =
        terms.iter().flat_map(|(each, term)| term.keys().into_iter().map(|number| each.variable(number))).collect();
    others.sort_unstable();
    others.dedup();
    let mut settings: Vec<Setting> = vec![Vec::new()];
    for other in others.into_iter().filter(|other| Subject::Variable(*other) != subject) {
        let values: Vec<Value> = flow.known_values(other)?;
        (settings.len() * values.len() <= MAX_SETTINGS).then_some(())?;
        if !values.is_empty() {
            let with = |setting: &Setting, value: &Value| [&setting[..], &[(other, value.clone())]].concat();
            let unset = settings.iter().filter(|_| flow.may_be_unset(other)).cloned();
            settings = settings
                .iter()
                .flat_map(|setting| values.iter().map(|value| with(setting, value)))
                .chain(unset)
                .collect();
        }
    }
    Some(settings)
}

/// Calls `visit` with `term` as a curve, for each setting of its other keys.
pub fn for_each_curve(
    flow: &Dataflow,
    subject: Subject,
    (of, term): (&Use, &Term),
    mut visit: impl FnMut(&Curve<'_>) -> Option<()>,
) -> Option<()> {
    settings(flow, subject, &[(of, term)])?.iter().try_for_each(|setting| visit(&Curve { of, subject, setting }))
}

/// The parts of a use that can each be looked at alone: those that `and`, `or` and `not` join.
pub fn atoms(term: &Term) -> Vec<&Term> {
    match term {
        Term::Not(operand) => atoms(operand),
        Term::Logic { operands, .. } => operands.iter().flat_map(atoms).collect(),
        Term::Call(function, arguments) if function.name == "is_set" && matches!(arguments[0], Term::Key(_)) => vec![],
        other => vec![other],
    }
}

pub fn mentions(of: &Use, subject: Subject, term: &Term) -> bool {
    match subject {
        Subject::Variable(variable) => term.keys().into_iter().any(|number| of.variable(number) == variable),
        Subject::Clock => calls(term, &["time"]),
        Subject::Draw => calls(term, &["random"]),
    }
}

/// The cuts of one atom, between which it leads the tree the same way. `sink` is where the use's value goes.
pub fn atom_cuts(flow: &Dataflow, subject: Subject, (of, atom): (&Use, &Term), sink: &Sink) -> Option<Vec<f64>> {
    if *sink == Sink::Score {
        return score_cuts(flow, subject, of);
    }
    let levels: Option<Vec<f64>> = match sink {
        Sink::Cases(cases) => Some(cases.iter().filter_map(Value::as_number).collect()),
        Sink::Duration => Some(vec![0.0, 60.0]),
        Sink::Odds => Some(vec![0.0, 1.0]),
        _ => None,
    };
    let mut cuts: Vec<f64> = Vec::new();
    for_each_curve(flow, subject, (of, atom), |curve| {
        let bends: Vec<f64> = curve.bends(atom)?;
        match &levels {
            Some(levels) => {
                cuts.extend(levels.iter().flat_map(|level| roots(&bends, |x| Some(curve.number(atom, x)? - level))))
            }
            None => gaps(&bends).all(|(low, high)| curve.value(atom, low) == curve.value(atom, high)).then_some(())?,
        }
        cuts.extend(bends);
        Some(())
    })?;
    Some(sorted(cuts))
}

/// The cuts of all the atoms of a use that mention the subject.
pub fn use_cuts(flow: &Dataflow, subject: Subject, of: &Use, sink: &Sink) -> Option<Vec<f64>> {
    let atoms = atoms(&of.expression.root).into_iter().filter(|atom| mentions(of, subject, atom));
    Some(atoms.map(|atom| atom_cuts(flow, subject, (of, atom), sink)).collect::<Option<Vec<_>>>()?.concat())
}

/// Where the scores of one `Utility` pass 0 or one another.
fn score_cuts(flow: &Dataflow, subject: Subject, of: &Use) -> Option<Vec<f64>> {
    let utility: NodeIndex = of.node?;
    let siblings = || flow.uses_of(utility);
    let scores: Vec<(&Use, &Term)> =
        siblings().filter(|each| each.sink == Sink::Score).map(|each| (each, &each.expression.root)).collect();
    let mut margins: Vec<f64> = vec![0.0];
    for each in siblings().filter(|each| each.sink == Sink::Decision) {
        let values: Vec<Value> = match each.bare(&each.expression.root) {
            Some(key) => flow.known_values(key)?,
            None => vec![each.expression.evaluate(&|_| None).ok()?],
        };
        margins.extend(values.iter().filter_map(Value::as_number));
    }
    let mut cuts: Vec<f64> = Vec::new();
    for setting in &settings(flow, subject, &scores)? {
        let curve = |of| Curve { of, subject, setting };
        let bends = scores.iter().map(|(of, term)| curve(of).bends(term)).collect::<Option<Vec<_>>>()?;
        let bends: Vec<f64> = sorted(bends.concat());
        let score = |at: usize, x: f64| curve(scores[at].0).number(scores[at].1, x).unwrap_or(0.0);
        for first in 0..scores.len() {
            cuts.extend(roots(&bends, |x| Some(score(first, x))));
            for (second, margin) in (0..scores.len()).flat_map(|second| margins.iter().map(move |it| (second, it))) {
                cuts.extend(roots(&bends, |x| Some(score(first, x) - score(second, x) - margin)));
            }
        }
        cuts.extend(bends);
    }
    Some(sorted(cuts))
}

impl Curve<'_> {
    fn value(&self, term: &Term, x: f64) -> Option<Value> {
        let read = |number: u32| match self.of.variable(number) {
            variable if Subject::Variable(variable) == self.subject => Some(Value::Float(x)),
            variable => Some(self.setting.iter().find(|(other, _)| *other == variable)?.1.clone()),
        };
        let draw = || x;
        term.evaluate_with(&read, &Environment { seconds: Some(x), random: Some(&draw) }).ok()
    }

    pub fn number(&self, term: &Term, x: f64) -> Option<f64> {
        self.value(term, x)?.as_number()
    }

    /// The sorted cuts of `term` itself. `None` if it is not made of straight lines.
    pub fn bends(&self, term: &Term) -> Option<Vec<f64>> {
        let moves = |term: &Term| mentions(self.of, self.subject, term);
        if !moves(term) {
            return (!calls(term, &["time", "random", "pick"])).then(Vec::new);
        }
        let (parts, meetings): (Vec<&Term>, Vec<&Term>) = match term {
            Term::Key(_) => return Some(Vec::new()),
            Term::Not(operand) => (vec![&**operand], vec![]),
            Term::Logic { operands, .. } => (operands.iter().collect(), vec![]),
            Term::Chain(first, steps) => {
                let parts: Vec<&Term> = [&**first].into_iter().chain(steps.iter().map(|(_, step)| step)).collect();
                match &steps[..] {
                    [(Operator::In, list)] if !moves(list) => {
                        let (bends, _) = (self.bends(first)?, self.bends(list)?);
                        let Some(Value::List(items)) = self.value(list, 0.0) else { return Some(bends) };
                        let items = items.iter().filter_map(Value::as_number);
                        let hits = items.flat_map(|item| roots(&bends, |x| Some(self.number(first, x)? - item)));
                        return Some(sorted(hits.chain(bends.iter().copied()).collect()));
                    }
                    [(operator, _)] if is_comparison(*operator) => (parts.clone(), parts),
                    _ if steps.iter().all(|(operator, _)| matches!(operator, Operator::Add | Operator::Subtract)) => {
                        (parts, vec![])
                    }
                    _ => {
                        let is_scaling = |(operator, step): &(Operator, Term)| {
                            *operator == Operator::Multiply || (*operator == Operator::Divide && !moves(step))
                        };
                        (steps.iter().all(is_scaling) && parts.iter().filter(|part| moves(part)).count() == 1)
                            .then_some(())?;
                        (parts, vec![])
                    }
                }
            }
            Term::Call(function, arguments) => {
                let parts: Vec<&Term> = arguments.iter().collect();
                let are_fixed = |from: usize| arguments.iter().skip(from).all(|argument| !moves(argument));
                match function.name {
                    "is_set" | "if" | "time" => (parts, vec![]),
                    "random" if self.subject == Subject::Draw && are_fixed(0) => return Some(vec![0.0, 1.0]),
                    "min" | "max" | "clamp" => (parts.clone(), parts),
                    "remap" if are_fixed(1) => (parts.clone(), parts[..3].to_vec()),
                    "abs" => {
                        let bends: Vec<f64> = self.bends(parts[0])?;
                        return Some(sorted([roots(&bends, |x| self.number(parts[0], x)), bends].concat()));
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        let bends: Vec<f64> = sorted(parts.iter().map(|part| self.bends(part)).collect::<Option<Vec<_>>>()?.concat());
        let mut cuts: Vec<f64> = bends.clone();
        for (first, second) in meetings.iter().flat_map(|first| meetings.iter().map(move |second| (*first, *second))) {
            if matches!(first, Term::Key(_)) && moves(first) && !moves(second) {
                // Exactly the number that was written.
                cuts.extend(self.number(second, 0.0));
            } else if moves(first) {
                cuts.extend(roots(&bends, |x| Some(self.number(first, x)? - self.number(second, x)?)));
            }
        }
        Some(sorted(cuts))
    }
}

/// The two sides of a comparison.
pub fn comparison(atom: &Term) -> Option<(&Term, &Term)> {
    let Term::Chain(left, steps) = atom else { return None };
    let [(operator, right)] = &steps[..] else { return None };
    is_comparison(*operator).then_some((left, right))
}

fn is_comparison(operator: Operator) -> bool {
    use Operator::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    matches!(operator, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
}

pub fn sorted(mut numbers: Vec<f64>) -> Vec<f64> {
    numbers.retain(|number| number.is_finite());
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    numbers
}

/// Two numbers inside each stretch that the sorted `cuts` leave.
pub fn gaps(cuts: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    (0..=cuts.len()).map(move |at| match (at.checked_sub(1).map(|before| cuts[before]), cuts.get(at).copied()) {
        (Some(low), Some(high)) => (low + (high - low) / 2.0, low + (high - low) * 0.75),
        (Some(low), None) => (low + low.abs().max(1.0), low + low.abs().max(1.0) * 2.0),
        (None, Some(high)) => (high - high.abs().max(1.0), high - high.abs().max(1.0) * 2.0),
        (None, None) => (0.0, 1.0),
    })
}

/// Where `line`, which is straight between the sorted `bends`, is 0.
fn roots(bends: &[f64], line: impl Fn(f64) -> Option<f64>) -> Vec<f64> {
    let root = |(at, (first, second)): (usize, (f64, f64))| {
        let (start, end) = (line(first)?, line(second)?);
        let slope: f64 = (end - start) / (second - first);
        let mut root: f64 = first - start / slope;
        for _ in 0..3 {
            root -= line(root).map_or(0.0, |miss| miss / slope);
        }
        // The number that a designer would write comes first, and then the floats nearby.
        let written: f64 = format!("{root:.11e}").parse().ok()?;
        let above = std::iter::successors(Some(root), |x| Some(x.next_up())).take(NEARBY_FLOATS);
        let below = std::iter::successors(Some(root), |x| Some(x.next_down())).take(NEARBY_FLOATS);
        let root: f64 = [written].into_iter().chain(above).chain(below).find(|x| line(*x) == Some(0.0)).unwrap_or(root);
        let is_inside: bool = (at == 0 || bends[at - 1] < root) && bends.get(at).is_none_or(|high| root < *high);
        (root.is_finite() && is_inside).then_some(root)
    };
    gaps(bends).enumerate().filter_map(root).collect()
}
