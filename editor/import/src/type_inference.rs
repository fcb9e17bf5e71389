//! Infers whether each key holds booleans, numbers or text.
//!
//! BehaviorTree.CPP converts between these as it goes, and our expressions do not. Keys that are copied, compared or
//! added to each other form a class, and a class has one type.

use std::collections::{BTreeMap, BTreeSet};

use treewright_model::{Json, Name, Type, built_ins};

use super::ir::{ImportedNode, ImportedProject, ParamValue, Sharing, TypeRef};
use super::literals::{guess_literal, parse_literal};
use super::script::{Expr, key_name};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScriptType {
    Unknown,
    Bool,
    Number,
    Text,
    Mixed,
}

/// A use of a key that suggests its type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Hint {
    Bool,
    BoolPort,
    /// 0 or 1, which may stand for a boolean.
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

/// Each hint, and whether it is certain rather than guessed from untyped text.
type Hints = BTreeSet<(Hint, bool)>;

fn hints_of(constant: &Json) -> &'static [Hint] {
    match (constant, constant.as_i64()) {
        (Json::Bool(_), _) => &[Hint::Bool],
        (_, Some(0 | 1)) => &[Hint::Bit],
        (_, Some(_)) => &[Hint::Number],
        (Json::Number(_), _) => &[Hint::Number, Hint::Fraction],
        (Json::String(_), _) => &[Hint::Text],
        _ => &[Hint::Other],
    }
}

fn type_from(hints: &Hints) -> ScriptType {
    let is_sure = |wanted: &[Hint]| wanted.iter().any(|hint| hints.contains(&(*hint, true)));
    let has = |wanted: &[Hint]| hints.iter().any(|(hint, _)| wanted.contains(hint));
    let is_not_text = is_sure(&[Hint::Bool, Hint::BoolPort, Hint::Bit, Hint::Number, Hint::NumberPort]);
    if hints.is_empty() || has(&[Hint::Other]) {
        ScriptType::Unknown
    } else if !is_not_text && has(&[Hint::Text, Hint::Digits]) {
        ScriptType::Text
    } else if has(&[Hint::Text]) || has(&[Hint::BoolPort]) && has(&[Hint::NumberPort]) {
        ScriptType::Mixed
    } else if has(&[Hint::BoolPort]) || has(&[Hint::Bool]) && !has(&[Hint::Number, Hint::NumberPort, Hint::Digits]) {
        ScriptType::Bool
    } else {
        ScriptType::Number
    }
}

/// The keys whose values flow into an expression's result, and the hints that its other operands give.
fn operands(expression: &Expr) -> (Vec<&Name>, Hints) {
    let (mut keys, mut hints): (Vec<&Name>, Vec<Hint>) = (Vec::new(), Vec::new());
    let mut pending: Vec<&Expr> = vec![expression];
    while let Some(part) = pending.pop() {
        match part {
            Expr::Key(key) => keys.push(key),
            Expr::Constant(constant) => hints.extend(hints_of(constant)),
            Expr::Minus(inner) | Expr::Abs(inner) => {
                hints.push(Hint::Number);
                pending.push(inner);
            }
            Expr::Binary(operator @ ("+" | "-" | "*" | "/"), left, right) => {
                // `+` also joins text.
                let has_constant = [left, right].iter().any(|side| matches!(***side, Expr::Constant(_)));
                hints.extend((*operator != "+" || has_constant).then_some(Hint::Number));
                hints.extend((*operator == "/").then_some(Hint::Fraction));
                pending.extend([&**left, &**right]);
            }
            Expr::If(parts) => pending.extend(&parts[1..]),
            Expr::IsSet(_) | Expr::Not(_) | Expr::Binary(..) => hints.push(Hint::Bool),
        }
    }
    (keys, hints.into_iter().map(|hint| (hint, true)).collect())
}

/// A tree's id and a key's name.
type KeyAddress = (String, Name);

fn address(tree: &str, key: &str) -> KeyAddress {
    (if key.starts_with('@') { String::new() } else { tree.to_owned() }, key_name(key))
}

#[derive(Default)]
pub struct InferredTypes {
    /// Each key's own hints; after `propagate`, those of its whole class.
    hints: BTreeMap<KeyAddress, Hints>,
    links: BTreeMap<KeyAddress, Vec<KeyAddress>>,
}

impl InferredTypes {
    pub fn of(imported: &ImportedProject) -> Self {
        let mut types = Self::default();
        // Pairs of (caller, callee) that share their keys by name.
        let mut sharers: BTreeSet<(&str, &str)> = BTreeSet::new();
        for tree in &imported.trees {
            sharers.extend(tree.is_main.then_some((tree.id.as_str(), "")));
            for node in tree.root.descendants() {
                types.collect(&tree.id, node, imported);
                if let TypeRef::Subtree { id, sharing: Sharing::Public | Sharing::Everything, .. } = &node.type_ref {
                    sharers.insert((&tree.id, id));
                }
            }
        }
        for (tree, keys) in &imported.added_keys {
            for (key, default) in keys.iter().filter_map(|(key, added)| Some((key, added.default.as_ref()?))) {
                types.store(address(tree, key), tree, default);
            }
        }
        let mut pending: Vec<KeyAddress> = types.hints.keys().cloned().collect();
        while let Some((tree, key)) = pending.pop() {
            for (outer, _) in sharers.iter().filter(|(_, inner)| *inner == tree) {
                let outer: KeyAddress = ((*outer).to_owned(), key.clone());
                pending.extend((!types.hints.contains_key(&outer)).then(|| outer.clone()));
                types.unify(vec![outer, (tree.clone(), key.clone())], Hints::new());
            }
        }
        types.propagate();
        types
    }

    fn unify(&mut self, keys: Vec<KeyAddress>, hints: Hints) {
        for pair in keys.windows(2) {
            self.links.entry(pair[0].clone()).or_default().push(pair[1].clone());
            self.links.entry(pair[1].clone()).or_default().push(pair[0].clone());
        }
        for key in keys {
            self.hints.entry(key).or_default().extend(&hints);
        }
    }

    fn propagate(&mut self) {
        let mut pending: Vec<&KeyAddress> = self.links.keys().collect();
        while let Some(key) = pending.pop() {
            let own: Hints = self.hints[key].clone();
            for other in &self.links[key] {
                if let Some(hints) = self.hints.get_mut(other).filter(|hints| !hints.is_superset(&own)) {
                    hints.extend(&own);
                    pending.push(other);
                }
            }
        }
    }

    fn collect(&mut self, tree: &str, node: &ImportedNode, imported: &ImportedProject) {
        let node_type = match &node.type_ref {
            TypeRef::BuiltIn(name) => built_ins().nodes.get(*name).map(|known| &**known),
            TypeRef::Custom(name, _) => imported.declared.get(name),
            TypeRef::Subtree { id, .. } => {
                for (key, given) in &node.params {
                    self.store(address(id, key), tree, given);
                }
                return;
            }
        };
        for (param, given) in &node.params {
            match (given, node_type.and_then(|known| known.params.get(param))) {
                (ParamValue::Condition(expression) | ParamValue::Value(expression), _) => self.read(tree, expression),
                (ParamValue::Key(key), Some(spec)) if !node.is_built_in(&["Set", "Clear"]) => {
                    let hints: &[Hint] = match &spec.value_type {
                        Type::Any => &[],
                        Type::Bool => &[Hint::BoolPort],
                        Type::Int => &[Hint::NumberPort],
                        Type::Float => &[Hint::NumberPort, Hint::Fraction],
                        Type::String => &[Hint::Text],
                        _ => &[Hint::Other],
                    };
                    self.unify(vec![address(tree, key)], hints.iter().map(|hint| (*hint, true)).collect());
                }
                _ => {}
            }
        }
        if let Some((key, value)) = node.assignment() {
            self.store(address(tree, key), tree, value);
        }
        if let (Some(ParamValue::Key(item)), Some(ParamValue::Literal(Json::Array(list)))) =
            (node.param("item"), node.param("list"))
        {
            for each in list {
                self.store(address(tree, item), tree, &ParamValue::Literal(each.clone()));
            }
        }
    }

    /// Records that `target` takes a value from `tree`.
    fn store(&mut self, target: KeyAddress, tree: &str, value: &ParamValue) {
        let (keys, hints): (Vec<&Name>, Hints) = match value {
            ParamValue::Key(key) => (vec![key], Hints::new()),
            ParamValue::Value(expression) | ParamValue::Condition(expression) => operands(expression),
            ParamValue::Literal(literal) => (Vec::new(), hints_of(literal).iter().map(|hint| (*hint, true)).collect()),
            ParamValue::Verbatim(_) => (Vec::new(), Hints::new()),
            ParamValue::Text(text) => {
                let is_digits = guess_literal(text).is_string() && parse_literal(text, &Type::Float).is_some();
                let hints: &[Hint] =
                    if is_digits { &[Hint::Digits, Hint::Fraction] } else { hints_of(&guess_literal(text)) };
                (Vec::new(), hints.iter().map(|hint| (*hint, false)).collect())
            }
        };
        self.unify(keys.into_iter().map(|key| address(tree, key)).chain([target]).collect(), hints);
    }

    fn read(&mut self, tree: &str, expression: &Expr) {
        for part in expression.parts() {
            let (keys, hints): (Vec<&Name>, Hints) = match part {
                Expr::Binary("==" | "!=" | "<" | "<=" | ">" | ">=", left, right) => {
                    let ((left, own), (right, other)) = (operands(left), operands(right));
                    ([left, right].concat(), &own | &other)
                }
                _ => operands(part),
            };
            self.unify(keys.into_iter().map(|key| address(tree, key)).collect(), hints);
        }
    }

    fn hints(&self, tree: &str, expression: &Expr) -> Hints {
        let (keys, mut hints) = operands(expression);
        hints.extend(keys.into_iter().filter_map(|key| self.hints.get(&address(tree, key))).flatten());
        hints
    }

    pub fn script_type(&self, tree: &str, expression: &Expr) -> ScriptType {
        type_from(&self.hints(tree, expression))
    }

    pub fn may_have_fraction(&self, tree: &str, expression: &Expr) -> bool {
        self.hints(tree, expression).iter().any(|(hint, _)| *hint == Hint::Fraction)
    }
}
