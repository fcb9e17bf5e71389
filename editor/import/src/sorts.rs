//! Works out whether each key holds flags, numbers or text.
//!
//! BehaviorTree.CPP converts between these as it goes, and our expressions do not. Keys that are copied, compared or
//! added to each other form a class, and a class is of one sort.

use std::collections::{BTreeMap, BTreeSet};

use treewright_model::format::built_ins;
use treewright_model::{Json, Name, Type};

use super::draft::{Draft, Given, Sharing, Step, What, convert, guess};
use super::script::{Expr, key_name};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Unknown,
    Flag,
    Number,
    Text,
    Mixed,
}

/// Something that a class of keys meets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Clue {
    Flag,
    FlagPort,
    /// 0 or 1, which may stand for a flag.
    Bit,
    Number,
    NumberPort,
    Fraction,
    Text,
    /// Untyped text that reads as a number, but would not be written back the same.
    Digits,
    /// A list, a vector or the like.
    Other,
}

/// Each clue, and whether it is certain rather than guessed from untyped text.
type Clues = BTreeSet<(Clue, bool)>;

fn clues_of(constant: &Json) -> &'static [Clue] {
    match (constant, constant.as_i64()) {
        (Json::Bool(_), _) => &[Clue::Flag],
        (_, Some(0 | 1)) => &[Clue::Bit],
        (_, Some(_)) => &[Clue::Number],
        (Json::Number(_), _) => &[Clue::Number, Clue::Fraction],
        (Json::String(_), _) => &[Clue::Text],
        _ => &[Clue::Other],
    }
}

fn sort_from(clues: &Clues) -> Sort {
    let is_sure = |wanted: &[Clue]| wanted.iter().any(|clue| clues.contains(&(*clue, true)));
    let has = |wanted: &[Clue]| clues.iter().any(|(clue, _)| wanted.contains(clue));
    let must_count: bool = is_sure(&[Clue::Flag, Clue::FlagPort, Clue::Bit, Clue::Number, Clue::NumberPort]);
    match () {
        () if clues.is_empty() || has(&[Clue::Other]) => Sort::Unknown,
        () if !must_count && has(&[Clue::Text, Clue::Digits]) => Sort::Text,
        () if has(&[Clue::Text]) || has(&[Clue::FlagPort]) && has(&[Clue::NumberPort]) => Sort::Mixed,
        () if has(&[Clue::FlagPort]) => Sort::Flag,
        () if has(&[Clue::Flag]) && !has(&[Clue::Number, Clue::NumberPort, Clue::Digits]) => Sort::Flag,
        () => Sort::Number,
    }
}

/// The keys whose values flow into an expression's own, and what else does.
fn ingredients(expression: &Expr) -> (Vec<&Name>, Clues) {
    let (mut keys, mut clues): (Vec<&Name>, Vec<Clue>) = (Vec::new(), Vec::new());
    let mut pending: Vec<&Expr> = vec![expression];
    while let Some(part) = pending.pop() {
        match part {
            Expr::Key(key) => keys.push(key),
            Expr::Constant(constant) => clues.extend(clues_of(constant)),
            Expr::Minus(inner) | Expr::Abs(inner) => {
                clues.push(Clue::Number);
                pending.push(inner);
            }
            Expr::Binary(operator @ ("+" | "-" | "*" | "/"), left, right) => {
                // `+` also joins text.
                let has_constant: bool = [left, right].iter().any(|side| matches!(***side, Expr::Constant(_)));
                clues.extend((*operator != "+" || has_constant).then_some(Clue::Number));
                clues.extend((*operator == "/").then_some(Clue::Fraction));
                pending.extend([&**left, &**right]);
            }
            Expr::IsSet(_) | Expr::Not(_) | Expr::Binary(..) => clues.push(Clue::Flag),
        }
    }
    (keys, clues.into_iter().map(|clue| (clue, true)).collect())
}

/// A tree's id and a key's name.
type Address = (String, Name);

fn address(tree: &str, key: &str) -> Address {
    (if key.starts_with('@') { String::new() } else { tree.to_owned() }, key_name(key))
}

#[derive(Default)]
pub struct Sorts {
    /// What each key meets; once all is known, what its whole class does.
    clues: BTreeMap<Address, Clues>,
    links: BTreeMap<Address, Vec<Address>>,
}

impl Sorts {
    pub fn of(draft: &Draft) -> Self {
        let mut sorts: Self = Self::default();
        // Pairs of trees in which one name is one key.
        let mut sharers: BTreeSet<(&str, &str)> = BTreeSet::new();
        for tree in &draft.trees {
            sharers.extend(tree.is_main.then_some((tree.id.as_str(), "")));
            for step in tree.root.all() {
                sorts.survey(&tree.id, step, draft);
                if let What::Subtree { id, sharing: Sharing::Public | Sharing::Everything, .. } = &step.what {
                    sharers.insert((&tree.id, id));
                }
            }
        }
        let mut pending: Vec<Address> = sorts.clues.keys().cloned().collect();
        while let Some((tree, key)) = pending.pop() {
            for (outer, _) in sharers.iter().filter(|(_, inner)| *inner == tree) {
                let outer: Address = ((*outer).to_owned(), key.clone());
                pending.extend((!sorts.clues.contains_key(&outer)).then(|| outer.clone()));
                sorts.relate(vec![outer, (tree.clone(), key.clone())], Clues::new());
            }
        }
        sorts.spread();
        sorts
    }

    fn relate(&mut self, keys: Vec<Address>, clues: Clues) {
        for pair in keys.windows(2) {
            self.links.entry(pair[0].clone()).or_default().push(pair[1].clone());
            self.links.entry(pair[1].clone()).or_default().push(pair[0].clone());
        }
        keys.into_iter().for_each(|key| self.clues.entry(key).or_default().extend(&clues));
    }

    fn spread(&mut self) {
        let mut pending: Vec<&Address> = self.links.keys().collect();
        while let Some(key) = pending.pop() {
            let own: Clues = self.clues[key].clone();
            for other in &self.links[key] {
                if let Some(clues) = self.clues.get_mut(other).filter(|clues| !clues.is_superset(&own)) {
                    clues.extend(&own);
                    pending.push(other);
                }
            }
        }
    }

    fn survey(&mut self, tree: &str, step: &Step, draft: &Draft) {
        let node_type = match &step.what {
            What::BuiltIn(name) => built_ins().nodes.get(*name).map(|known| &**known),
            What::Foreign(name, _) => draft.declared.get(name),
            What::Subtree { id, .. } => {
                return step.params.iter().for_each(|(key, given)| self.store(address(id, key), tree, given));
            }
        };
        for (param, given) in &step.params {
            match (given, node_type.and_then(|known| known.params.get(param))) {
                (Given::Condition(expression) | Given::Value(expression), _) => self.read(tree, expression),
                (Given::Key(key), Some(spec)) if !step.is_built_in(&["Set", "Clear"]) => {
                    let clues: &[Clue] = match &spec.value_type {
                        Type::Any => &[],
                        Type::Bool => &[Clue::FlagPort],
                        Type::Int => &[Clue::NumberPort],
                        Type::Float => &[Clue::NumberPort, Clue::Fraction],
                        Type::String => &[Clue::Text],
                        _ => &[Clue::Other],
                    };
                    self.relate(vec![address(tree, key)], clues.iter().map(|clue| (*clue, true)).collect());
                }
                _ => {}
            }
        }
        if let Some((key, value)) = step.assignment() {
            self.store(address(tree, key), tree, value);
        }
        if let (Some(Given::Key(item)), Some(Given::Literal(Json::Array(list)))) =
            (step.param("item"), step.param("list"))
        {
            list.iter().for_each(|each| self.store(address(tree, item), tree, &Given::Literal(each.clone())));
        }
    }

    /// Records that `target` takes a value from `tree`.
    fn store(&mut self, target: Address, tree: &str, value: &Given) {
        let (keys, clues): (Vec<&Name>, Clues) = match value {
            Given::Key(key) => (vec![key], Clues::new()),
            Given::Value(expression) | Given::Condition(expression) => ingredients(expression),
            Given::Literal(literal) => (Vec::new(), clues_of(literal).iter().map(|clue| (*clue, true)).collect()),
            Given::Text(text) => {
                let is_digits: bool = guess(text).is_string() && convert(text, &Type::Float).is_some();
                let clues: &[Clue] = if is_digits { &[Clue::Digits, Clue::Fraction] } else { clues_of(&guess(text)) };
                (Vec::new(), clues.iter().map(|clue| (*clue, false)).collect())
            }
        };
        self.relate(keys.into_iter().map(|key| address(tree, key)).chain([target]).collect(), clues);
    }

    fn read(&mut self, tree: &str, expression: &Expr) {
        for part in expression.parts() {
            let (keys, clues): (Vec<&Name>, Clues) = match part {
                Expr::Binary("==" | "!=" | "<" | "<=" | ">" | ">=", left, right) => {
                    let ((left, own), (right, other)) = (ingredients(left), ingredients(right));
                    ([left, right].concat(), &own | &other)
                }
                _ => ingredients(part),
            };
            self.relate(keys.into_iter().map(|key| address(tree, key)).collect(), clues);
        }
    }

    fn clues(&self, tree: &str, expression: &Expr) -> Clues {
        let (keys, mut clues) = ingredients(expression);
        clues.extend(keys.into_iter().filter_map(|key| self.clues.get(&address(tree, key))).flatten());
        clues
    }

    pub fn sort(&self, tree: &str, expression: &Expr) -> Sort {
        sort_from(&self.clues(tree, expression))
    }

    pub fn may_have_fraction(&self, tree: &str, expression: &Expr) -> bool {
        self.clues(tree, expression).iter().any(|(clue, _)| *clue == Clue::Fraction)
    }
}
