//! A few values that stand for all that the game, or a random draw, can give.

use treewright_model::expr::{Operator, Term};
use treewright_model::{ParamSpec, Type};
use treewright_runtime::steering::{draws, state_that_draws};
use treewright_runtime::{Entity, Value};

use super::cuts::{Subject, atom_cuts, atoms, comparison, gaps, mentions, sorted, use_cuts};
use super::dataflow::{Dataflow, Relevance, Sink, Source, Use, Variable, all_values, calls, constant};
use crate::placeholder::placeholder_value;

/// The most values that one choice has.
const MAX_VALUES: usize = 4096;
/// The most numbers that are tried where no few values stand for all.
const MAX_SAMPLES: usize = 12;

#[derive(Clone, Default)]
pub struct Domain<T> {
    pub values: Vec<T>,
    /// Some value that is left out may lead somewhere that these do not.
    pub is_partial: bool,
}

pub struct Domains<'a> {
    flow: &'a Dataflow,
    /// By variable, the others that a value is copied to or from, or that it may equal.
    links: Vec<Vec<Variable>>,
}

impl<'a> Domains<'a> {
    pub fn new(flow: &'a Dataflow) -> Self {
        let mut pairs: Vec<(Variable, Variable)> = Vec::new();
        for each in flow.uses.iter().filter(|each| each.needs == Relevance::Value) {
            pairs.extend(each.copy());
            let equated = atoms(&each.expression.root).into_iter().filter_map(|atom| {
                let (left, right) = equality(atom)?;
                Some((each.bare(left)?, each.bare(right)?)).filter(|(left, _)| !flow.types[*left].is_number())
            });
            pairs.extend(equated);
        }
        for (key, sources) in flow.sources.iter().enumerate() {
            pairs.extend(
                sources
                    .iter()
                    .filter_map(|it| if let Source::Payload(event) = it { Some((*event, key)) } else { None }),
            );
        }
        let mut links: Vec<Vec<Variable>> = vec![Vec::new(); flow.types.len()];
        for (first, second) in pairs {
            links[first].push(second);
            links[second].push(first);
        }
        Self { flow, links }
    }

    fn family(&self, variable: Variable) -> Vec<Variable> {
        let (mut family, mut done) = (vec![variable], 0);
        while let Some(member) = family.get(done).copied() {
            done += 1;
            for linked in &self.links[member] {
                if !family.contains(linked) {
                    family.push(*linked);
                }
            }
        }
        family
    }

    /// The uses that decide by a member of the family, each with that member.
    fn decisions(&self, family: &[Variable]) -> Vec<(Variable, &'a Use)> {
        let flow: &'a Dataflow = self.flow;
        let uses = family.iter().flat_map(|member| flow.deciding_uses(*member).map(|each| (*member, each)));
        uses.filter(|(_, each)| each.copy().is_none()).collect()
    }

    fn cuts(&self, family: &[Variable]) -> Option<Vec<f64>> {
        let cuts = self
            .decisions(family)
            .into_iter()
            .map(|(member, each)| use_cuts(self.flow, Subject::Variable(member), each, &each.sink));
        Some(sorted(cuts.collect::<Option<Vec<_>>>()?.concat()))
    }

    /// What the game can store in `variable`, if `spec` describes what it gives.
    pub fn of(&self, variable: Variable, spec: &ParamSpec) -> Domain<Value> {
        let held: &Type = &self.flow.types[variable];
        let value_type: &Type = if spec.value_type == Type::Any { held } else { &spec.value_type };
        let spec = ParamSpec { value_type: value_type.clone(), ..spec.clone() };
        if self.flow.relevance[variable] != Relevance::Value {
            let own: Option<Value> = placeholder_value(&spec, 1).and_then(|value| held.admit(value));
            let values = own.or_else(|| placeholder_value(&ParamSpec::new(held.clone()), 1));
            return Domain { values: values.into_iter().collect(), is_partial: false };
        }
        let family: Vec<Variable> = self.family(variable);
        let mut narrower = family.iter().map(|member| &self.flow.types[*member]).filter(|it| **it != Type::Any);
        if *value_type == Type::Any
            && let Some(first) = narrower.next()
        {
            // It goes to a key with a type: the values of that type, and one that does not fit.
            let Domain { mut values, is_partial } = self.of(variable, &ParamSpec::new(first.clone()));
            values.push(if *first == Type::Bool { Value::Int(0) } else { Value::Bool(true) });
            let is_read_raw: bool =
                self.decisions(&family).iter().any(|(member, _)| self.flow.types[*member] == Type::Any);
            return Domain { values, is_partial: is_partial || is_read_raw || narrower.any(|other| other != first) };
        }
        let complete: Option<Vec<Value>> = all_values(value_type).or_else(|| match value_type {
            Type::Int | Type::Float => self.numbers(&family, &spec),
            Type::Vec2 | Type::Vec3 => self.positions(&family, value_type),
            _ => self.names(&family, &spec),
        });
        let is_partial: bool = complete.is_none();
        let mut values: Vec<Value> = complete.unwrap_or_else(|| self.samples(&spec));
        values.dedup();
        Domain { values, is_partial }
    }

    fn numbers(&self, family: &[Variable], spec: &ParamSpec) -> Option<Vec<Value>> {
        let cuts: Vec<f64> = self.cuts(family).or_else(|| self.rival_cuts(family, spec)).or_else(|| {
            let (low, high) = (spec.min?.ceil(), spec.max?.floor());
            (spec.value_type == Type::Int && high - low < MAX_VALUES as f64)
                .then(|| (low as i64..=high as i64).map(|number| number as f64).collect())
        })?;
        Some(split(cuts, spec))
    }

    /// For a number of the game's that is compared with others like it: the cuts of them all, and enough numbers
    /// between those to put them in any order.
    fn rival_cuts(&self, family: &[Variable], spec: &ParamSpec) -> Option<Vec<f64>> {
        let [first] = *family else { return None };
        let (mut rivals, mut cuts, mut done): (Vec<Variable>, Vec<f64>, usize) = (vec![first], vec![0.0], 0);
        while let Some(member) = rivals.get(done).copied() {
            done += 1;
            (self.is_always_free(member)
                && self.links[member].is_empty()
                && self.flow.types[member] == spec.value_type)
                .then_some(())?;
            for each in self.flow.deciding_uses(member) {
                for atom in
                    atoms(&each.expression.root).into_iter().filter(|it| mentions(each, Subject::Variable(member), it))
                {
                    match comparison(atom).and_then(|(left, right)| Some([each.bare(left)?, each.bare(right)?])) {
                        Some(pair) if pair.iter().all(|key| self.flow.is_free(*key)) => {
                            let new: Vec<Variable> = pair.into_iter().filter(|key| !rivals.contains(key)).collect();
                            rivals.extend(new);
                        }
                        _ => cuts.extend(atom_cuts(self.flow, Subject::Variable(member), (each, atom), &each.sink)?),
                    }
                }
            }
        }
        let (cuts, count): (Vec<f64>, f64) = (sorted(cuts), rivals.len() as f64);
        let narrowest: f64 = cuts.windows(2).map(|pair| pair[1] - pair[0]).fold(count + 1.0, f64::min);
        let step: f64 = if spec.value_type == Type::Int { 1.0 } else { narrowest / (count + 1.0) };
        let above = cuts.iter().flat_map(|cut| (0..rivals.len()).map(move |at| cut + step * at as f64));
        Some(above.chain((1..rivals.len()).map(|at| cuts[0] - step * at as f64)).collect())
    }

    /// Values that are only told apart by `==`: those that the tree names, and one more for each place that holds one.
    fn names(&self, family: &[Variable], spec: &ParamSpec) -> Option<Vec<Value>> {
        let mut named: Vec<Value> = Vec::new();
        for (member, each) in self.decisions(family) {
            for atom in
                atoms(&each.expression.root).into_iter().filter(|it| mentions(each, Subject::Variable(member), it))
            {
                match (atom, &each.sink, equality(atom)) {
                    (Term::Key(_), Sink::Cases(cases), _) => named.extend(cases.iter().cloned()),
                    (_, _, Some((left, right))) => {
                        for side in [left, right].into_iter().filter(|side| each.bare(side).is_none()) {
                            named.push(constant(side)?);
                        }
                    }
                    (Term::Chain(item, steps), ..) if each.bare(item).is_some() => {
                        let [(Operator::In, list)] = &steps[..] else { return None };
                        let Value::List(items) = constant(list)? else { return None };
                        named.extend(items.iter().cloned());
                    }
                    _ => return None,
                }
            }
        }
        for source in family.iter().flat_map(|member| &self.flow.sources[*member]) {
            match source {
                Source::Constant(value) => named.extend(value.clone()),
                Source::Formula(at) if self.flow.uses[*at].copy().is_none() => return None,
                Source::Engine => return None,
                Source::Free(given) => named.extend(all_values(&given.value_type).into_iter().flatten()),
                _ => {}
            }
        }
        let enums = || family.iter().filter_map(|member| all_values(&self.flow.types[*member]));
        named.extend(enums().flatten());
        let mut values: Vec<Value> = Vec::new();
        for value in named.into_iter().filter_map(|value| spec.value_type.admit(value)) {
            if !values.contains(&value) {
                values.push(value);
            }
        }
        let other = |number: u64| match spec.value_type {
            Type::Entity => Some(Value::Entity(Entity(number))),
            Type::String | Type::Asset | Type::Tree(_) => Some(Value::Text(format!("other {number}").into())),
            _ => None,
        };
        if enums().next().is_none()
            && self.decisions(family).iter().all(|(_, each)| atoms(&each.expression.root).is_empty())
        {
            return Some(placeholder_value(spec, 1).into_iter().collect());
        }
        other(1)?;
        let others: Vec<Value> = (1..).filter_map(other).filter(|it| !values.contains(it)).take(family.len()).collect();
        Some([others, values].concat())
    }

    /// Points on a line, for a position that counts only by its distance from one other.
    fn positions(&self, family: &[Variable], value_type: &Type) -> Option<Vec<Value>> {
        let [variable] = *family else { return None };
        let mut is_exact = false;
        let is_game_key = |key: Variable| self.flow.is_free(key) && self.links[key].is_empty();
        let (mut cuts, mut others): (Vec<f64>, Vec<Result<Value, Variable>>) = (vec![0.0], Vec::new());
        for (_, each) in self.decisions(family) {
            for atom in
                atoms(&each.expression.root).into_iter().filter(|it| mentions(each, Subject::Variable(variable), it))
            {
                let (first, second) = comparison(atom)?;
                let (side, limit) = if matches!(first, Term::Call(..)) { (first, second) } else { (second, first) };
                let Term::Call(function, arguments) = side else { return None };
                (function.name == "distance").then_some(())?;
                let values = |term: &Term| self.flow.values_of(each, term);
                is_exact |= equality(atom).is_some();
                cuts.extend(values(limit)?.iter().filter_map(Value::as_number));
                let other: &Term = &arguments[1 - arguments.iter().position(|it| each.bare(it) == Some(variable))?];
                others.push(match values(other).as_deref() {
                    Some([fixed]) => Ok(fixed.clone()),
                    _ => Err(each.bare(other).filter(|other| is_game_key(*other))?),
                });
            }
        }
        others.dedup();
        let origin: [f64; 3] = match others[..] {
            [Ok(Value::Vec2([x, y]))] => [x, y, 0.0],
            [Ok(Value::Vec3(axes))] => axes,
            // Each of two positions must be free on every tick, so that the game can put them any distance apart.
            [Err(other)] if [variable, other].iter().all(|key| self.is_always_free(*key)) => [0.0; 3],
            [] => [0.0; 3],
            _ => return None,
        };
        // Adding to the origin rounds, so the point may miss a distance that must be met exactly.
        (!is_exact || origin == [0.0; 3]).then_some(())?;
        let distances = split(cuts, &ParamSpec { min: Some(0.0), ..ParamSpec::new(Type::Float) });
        Some(
            distances
                .iter()
                .filter_map(Value::as_number)
                .map(|x| point(value_type, [origin[0] + x, origin[1], origin[2]]))
                .collect(),
        )
    }

    /// Whether the game alone writes the key, whenever it likes.
    fn is_always_free(&self, key: Variable) -> bool {
        matches!(self.flow.sources[key][..], [Source::Constant(_), Source::Free(_)])
            && self.flow.game_keys.contains(&key)
    }

    fn samples(&self, spec: &ParamSpec) -> Vec<Value> {
        let (mut numbers, texts): (Vec<f64>, Vec<String>) = self.flow.literals();
        numbers.truncate(MAX_SAMPLES);
        let mut values: Vec<Value> = match &spec.value_type {
            Type::Int | Type::Float => split(numbers, spec),
            Type::Vec2 | Type::Vec3 => numbers.iter().map(|x| point(&spec.value_type, [*x, 0.0, 0.0])).collect(),
            Type::String => texts.iter().take(MAX_SAMPLES).map(|text| Value::Text(text.as_str().into())).collect(),
            Type::Entity => (1..=2).map(|number| Value::Entity(Entity(number))).collect(),
            Type::List(item) => (0..=2)
                .map(|count| Value::List((1..=count).filter_map(|it| placeholder_value(item, it)).collect()))
                .collect(),
            _ => Vec::new(),
        };
        values.extend(placeholder_value(spec, 1).filter(|value| !values.contains(value)));
        values
    }

    /// States of the generator that between them give each result of the draws in `uses`, which one node works out.
    pub fn draws(&self, uses: &[&Use]) -> Domain<u64> {
        let mut calls_made: Vec<(&Use, &Term)> = Vec::new();
        for each in uses {
            each.expression.root.walk(&mut |term| {
                if matches!(term, Term::Call(function, _) if ["random", "pick"].contains(&function.name)) {
                    calls_made.push((each, term));
                }
            });
        }
        if calls_made.iter().all(|(each, _)| each.needs != Relevance::Value) {
            return Domain::default();
        }
        let cuts = calls_made.iter().map(|(each, call)| self.draw_cuts(each, call, calls_made.len()));
        let cuts: Option<Vec<f64>> =
            cuts.collect::<Option<Vec<_>>>().map(|cuts| sorted([cuts.concat(), vec![0.0, 1.0]].concat()));
        let count =
            |cuts: &Vec<f64>| (cuts.len() - 1).checked_pow(calls_made.len() as u32).filter(|it| *it <= MAX_VALUES);
        let Some((total, cuts)) = cuts.and_then(|cuts| Some((count(&cuts)?, cuts))) else {
            return Domain { values: (0..MAX_SAMPLES as u64).collect(), is_partial: true };
        };
        if calls_made.len() == 1 {
            let middles = cuts.windows(2).map(|pair| pair[0].midpoint(pair[1]));
            return Domain { values: middles.chain([0.0]).map(state_that_draws).collect(), is_partial: false };
        }
        // Only one draw can be set, so states are tried until each combination has come up.
        let mut found: Vec<Option<u64>> = vec![None; total];
        let mut missing: usize = total;
        for state in 0..total as u64 * 32 {
            let cell =
                |number: usize, draw: f64| number * (cuts.len() - 1) + cuts.partition_point(|cut| *cut <= draw) - 1;
            let place: &mut Option<u64> = &mut found[draws(state, calls_made.len()).fold(0, cell)];
            missing -= usize::from(place.is_none());
            place.get_or_insert(state);
            if missing == 0 {
                break;
            }
        }
        Domain { is_partial: found.contains(&None), values: found.into_iter().flatten().collect() }
    }

    /// The fractions at which a call of `random` or `pick` comes to mean something else.
    fn draw_cuts(&self, each: &Use, call: &Term, calls_made: usize) -> Option<Vec<f64>> {
        let Term::Call(_, arguments) = call else { return None };
        let values = |term: &Term| self.flow.values_of(each, term);
        let (lows, highs): (Vec<Value>, Vec<Value>) = (values(&arguments[0])?, values(arguments.last()?)?);
        let mut cuts: Vec<f64> = Vec::new();
        for pair in lows.iter().flat_map(|low| highs.iter().map(move |high| (low, high))) {
            let count: u64 = match pair {
                (Value::List(items), _) => items.len() as u64,
                (Value::Int(low), Value::Int(high)) if high.abs_diff(*low) < MAX_VALUES as u64 => {
                    high.abs_diff(*low) + 1
                }
                (Value::Int(_), Value::Int(_)) => return None,
                _ if calls_made > 1 || calls(&each.expression.root, &["time"]) => return None,
                _ => {
                    let sink: Sink = match each.sink {
                        Sink::Store(target) if self.flow.types[target].is_number() => {
                            Sink::Cases(self.cuts(&self.family(target))?.into_iter().map(Value::Float).collect())
                        }
                        ref other => other.clone(),
                    };
                    let cuts: Vec<f64> = use_cuts(self.flow, Subject::Draw, each, &sink)?;
                    return Some(cuts.into_iter().filter(|cut| (0.0..1.0).contains(cut)).collect());
                }
            };
            cuts.extend((1..count).map(|at| at as f64 / count as f64));
        }
        Some(cuts)
    }
}

fn equality(atom: &Term) -> Option<(&Term, &Term)> {
    let Term::Chain(left, steps) = atom else { return None };
    let [(Operator::Equal | Operator::NotEqual, right)] = &steps[..] else { return None };
    Some((left, right))
}

fn point(value_type: &Type, [x, y, z]: [f64; 3]) -> Value {
    if *value_type == Type::Vec2 { Value::Vec2([x, y]) } else { Value::Vec3([x, y, z]) }
}

/// Each cut, and a number from each stretch between them, as far as `spec` allows. Those nearest 0 come first.
fn split(cuts: Vec<f64>, spec: &ParamSpec) -> Vec<Value> {
    let cuts: Vec<f64> = sorted(cuts.into_iter().chain(spec.min).chain(spec.max).collect());
    let mut numbers: Vec<f64> = match spec.value_type {
        Type::Int if cuts.is_empty() => vec![0.0],
        Type::Int => {
            let around = cuts.iter().flat_map(|cut| [cut.floor() + 1.0, *cut]).filter(|it| it.fract() == 0.0);
            around.chain([cuts[0].ceil() - 1.0]).collect()
        }
        _ => gaps(&cuts).map(|(inside, _)| inside).chain(cuts.iter().copied()).collect(),
    };
    numbers.retain(|number| spec.min.is_none_or(|min| *number >= min) && spec.max.is_none_or(|max| *number <= max));
    numbers = sorted(numbers);
    numbers.sort_by(|left, right| (*left < 0.0).cmp(&(*right < 0.0)).then(left.abs().total_cmp(&right.abs())));
    let value =
        |number: f64| if spec.value_type == Type::Int { Value::Int(number as i64) } else { Value::Float(number) };
    numbers.into_iter().map(value).collect()
}
