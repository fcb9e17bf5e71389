//! Finds values of keys that make expressions come out as wanted, by trying those near the constants in them.

use std::collections::BTreeMap;
use std::sync::Arc;

use treewright_model::expr::{Environment, Expression, Term, equal};
use treewright_model::{Name, ParamSpec, Type};
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use crate::placeholder::placeholder_value;

const MAX_EVALUATIONS: usize = 20_000;
const MAX_SOLUTIONS: usize = 4;

pub type Values = BTreeMap<KeyIndex, Option<Value>>;
/// New values for some keys.
pub type Solution = Vec<(KeyIndex, Option<Value>)>;

/// An expression, with the slot of each of its key numbers.
#[derive(Clone)]
pub struct Formula {
    expression: Arc<Expression>,
    slots: Arc<[KeyIndex]>,
}

impl Formula {
    /// An expression that is written in the file of `node`.
    pub fn new(outline: &Outline, node: NodeIndex, expression: Arc<Expression>) -> Self {
        Self { expression, slots: Arc::clone(outline.slots(node)) }
    }

    /// The node's condition, value or filter.
    pub fn of(outline: &Outline, node: NodeIndex) -> Option<Self> {
        Some(Self::new(outline, node, outline.expression(node)?.0))
    }

    pub fn of_key(key: KeyIndex) -> Self {
        Self { expression: Arc::new(Expression::key(0)), slots: [key].into() }
    }

    fn keys(&self) -> impl Iterator<Item = KeyIndex> {
        self.expression.keys.iter().map(|number| self.slots[*number as usize])
    }

    fn evaluate(&self, values: &Values, seconds: f64) -> Option<Value> {
        let read = |number: u32| values.get(&self.slots[number as usize])?.as_ref();
        self.expression.root.evaluate_in(&read, &Environment { seconds: Some(seconds), random: None }).ok()
    }
}

/// What the first formula of a goal must give.
#[derive(Clone)]
pub enum Wanted {
    Equal(Value),
    NoneOf(Vec<Value>),
    /// A number above 0, and above those of the other formulas.
    Highest,
    Anything,
    /// Neither 0 nor an empty list.
    Something,
}

/// A `Set`, or with no formula a `Clear`.
pub type Assignment = (KeyIndex, Option<Formula>);

#[derive(Clone)]
pub struct Goal {
    pub formulas: Vec<Formula>,
    pub wanted: Wanted,
    /// What the tree does to the keys before it looks, in order.
    pub assignments: Vec<Assignment>,
}

impl Goal {
    pub fn new(formula: Formula, wanted: Wanted) -> Self {
        Self { formulas: vec![formula], wanted, assignments: Vec::new() }
    }

    pub fn truth(condition: Formula, is_true: bool) -> Self {
        Self::new(condition, Wanted::Equal(Value::Bool(is_true)))
    }

    /// The same goal, as it looks before `assignment`.
    pub fn before(&self, assignment: Assignment) -> Self {
        Self { assignments: [assignment].into_iter().chain(self.assignments.iter().cloned()).collect(), ..self.clone() }
    }

    fn all_formulas(&self) -> impl Iterator<Item = &Formula> {
        self.formulas.iter().chain(self.assignments.iter().flat_map(|(_, formula)| formula))
    }

    pub fn keys(&self) -> Vec<KeyIndex> {
        let mut keys: Vec<KeyIndex> = self.all_formulas().flat_map(Formula::keys).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    pub fn draws(&self) -> bool {
        self.all_formulas().any(|formula| formula.expression.first_draw().is_some())
    }

    pub fn reads_clock(&self) -> bool {
        self.all_formulas().any(|formula| formula.expression.is_volatile && formula.expression.first_draw().is_none())
    }

    pub fn holds(&self, values: &Values, seconds: f64) -> bool {
        let mut values = values.clone();
        for assignment in &self.assignments {
            assign(assignment, &mut values, seconds);
        }
        let mut results = self.formulas.iter().map(|formula| formula.evaluate(&values, seconds));
        let Some(first) = results.next().flatten() else { return false };
        match &self.wanted {
            Wanted::Equal(value) => equal(&first, value),
            Wanted::NoneOf(cases) => !cases.iter().any(|case| equal(&first, case)),
            Wanted::Highest => {
                let best_other = results.filter_map(|score| score?.as_number()).fold(0.0, f64::max);
                first.as_number().is_some_and(|score| score > best_other)
            }
            Wanted::Anything => true,
            Wanted::Something => first.as_number() != Some(0.0) && first != Value::List([].into()),
        }
    }

    /// The ways to meet it that change the fewest keys, nearest first.
    pub fn solve(&self, outline: &Outline, values: &Values, seconds: f64) -> Vec<Solution> {
        let mut known: Vec<Value> = match &self.wanted {
            Wanted::Equal(value) => vec![value.clone()],
            Wanted::NoneOf(cases) => cases.clone(),
            _ => Vec::new(),
        };
        for formula in self.all_formulas() {
            // Any term without keys counts, since `-5` is not a single constant.
            formula.expression.root.walk(&mut |term: &Term| {
                known.extend(term.keys().is_empty().then(|| term.evaluate(&|_| None).ok()).flatten());
            });
        }
        known.extend(values.values().flatten().cloned());
        let options = |key: KeyIndex| {
            let current = values.get(&key).cloned().flatten();
            let found = candidates(&outline.key(key).declaration.value_type, current.as_ref(), &known);
            (key, found.into_iter().map(Some).chain([None]).filter(|value| *value != current).collect())
        };
        let options: Vec<_> = self.keys().into_iter().map(options).collect();
        let mut search =
            Search { goal: self, seconds, values: values.clone(), fuel: MAX_EVALUATIONS, found: Vec::new() };
        for count in 1..=options.len() {
            if search.found.is_empty() {
                search.change(&options, count, &mut Vec::new());
            }
        }
        search.found
    }
}

pub fn assign((key, formula): &Assignment, values: &mut Values, seconds: f64) {
    let value = formula.as_ref().and_then(|formula| formula.evaluate(values, seconds));
    values.insert(*key, value);
}

struct Search<'a> {
    goal: &'a Goal,
    seconds: f64,
    values: Values,
    fuel: usize,
    found: Vec<Solution>,
}

impl Search<'_> {
    /// Tries changing `count` more of the keys. It keeps one solution for each set of keys.
    fn change(&mut self, options: &[(KeyIndex, Vec<Option<Value>>)], count: usize, changed: &mut Solution) {
        if count == 0 {
            self.fuel = self.fuel.saturating_sub(1);
            let has_same_keys =
                |other: &Solution| other.iter().map(|(key, _)| key).eq(changed.iter().map(|(key, _)| key));
            if !self.found.iter().any(has_same_keys) && self.goal.holds(&self.values, self.seconds) {
                self.found.push(changed.clone());
            }
            return;
        }
        for (index, (key, values)) in options.iter().enumerate().take((options.len() + 1).saturating_sub(count)) {
            for value in values {
                if self.fuel == 0 || self.found.len() >= MAX_SOLUTIONS {
                    return;
                }
                let old = self.values.insert(*key, value.clone()).flatten();
                changed.push((*key, value.clone()));
                self.change(&options[index + 1..], count - 1, changed);
                changed.pop();
                self.values.insert(*key, old);
            }
        }
    }
}

/// Values of a type that may matter beside the `known` ones.
fn candidates(of: &Type, current: Option<&Value>, known: &[Value]) -> Vec<Value> {
    let items = known.iter().flat_map(|value| if let Value::List(items) = value { &items[..] } else { &[] });
    let same_kind = known.iter().chain(items).cloned();
    let placeholder = placeholder_value(&ParamSpec::new(of.clone()), 1);
    let mut found: Vec<Value> = match of {
        Type::Bool => vec![Value::Bool(true), Value::Bool(false)],
        Type::Int | Type::Float => {
            let numbers = near(same_kind.filter_map(|value| value.as_number()).collect(), current).into_iter();
            numbers
                .map(|number| if *of == Type::Int { Value::Int(number as i64) } else { Value::Float(number) })
                .collect()
        }
        Type::Enum(names) => names.iter().map(|name| Value::Text(name.as_str().into())).collect(),
        Type::Vec2 => same_kind.chain([0.0, 1e4, -1e4].map(|axis| Value::Vec2([axis; 2]))).collect(),
        Type::Vec3 => same_kind.chain([0.0, 1e4, -1e4].map(|axis| Value::Vec3([axis; 3]))).collect(),
        Type::List(item) => {
            let items = candidates(&item.value_type, None, known);
            let repeated = (2..=8).filter_map(|count| Some(Value::List(vec![items.first()?.clone(); count].into())));
            items
                .iter()
                .map(|item| Value::List([item.clone()].into()))
                .chain([Value::List([].into())])
                .chain(repeated)
                .collect()
        }
        Type::Record(fields) => {
            let Some(Value::Record(base)) = current.or(placeholder.as_ref()) else { return Vec::new() };
            let with_other = |(name, spec): (&Name, &ParamSpec)| {
                let with = |value: Value| {
                    let others = base.iter().filter(|(field, _)| **field != **name);
                    Value::record(
                        others.map(|(field, value)| (&**field, value.clone())).chain([(name.as_str(), value)]),
                    )
                };
                candidates(&spec.value_type, None, known).into_iter().map(with).collect::<Vec<Value>>()
            };
            fields.iter().flat_map(|(name, spec)| with_other((name, spec))).collect()
        }
        Type::Any => {
            let numbers = near(known.iter().filter_map(Value::as_number).collect(), current);
            same_kind.chain(numbers.into_iter().map(Value::Float)).collect()
        }
        _ => same_kind.collect(),
    };
    found.extend(placeholder);
    let mut distinct = Vec::new();
    for value in found.into_iter().filter_map(|value| of.admit(value)) {
        if !distinct.contains(&value) {
            distinct.push(value);
        }
    }
    distinct
}

/// Numbers at, beside and between `numbers`. Those of their own sign come first, and then those nearest `current`.
fn near(mut numbers: Vec<f64>, current: Option<&Value>) -> Vec<f64> {
    numbers.push(0.0);
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    let between = numbers.windows(2).map(|pair| f64::midpoint(pair[0], pair[1]));
    let beside = numbers.iter().flat_map(|number| [*number, number + 1.0, number - 1.0, number * 2.0, number * 100.0]);
    let mut found: Vec<f64> = beside.chain(between).filter(|number| number.is_finite()).collect();
    let from = current.and_then(Value::as_number).unwrap_or(0.0);
    let is_odd = |number: f64| number < 0.0 && numbers[0] >= 0.0;
    found.sort_by(|one, other| {
        is_odd(*one).cmp(&is_odd(*other)).then((one - from).abs().total_cmp(&(other - from).abs()))
    });
    found
}
