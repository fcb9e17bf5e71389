//! Makes the implicit conversions of BehaviorTree.CPP's scripts explicit, or else leaves the script to the game.

use std::collections::BTreeSet;
use std::mem::take;

use treewright_model::{Json, Kind, Name, Type};

use super::ir::{ImportedNode, ImportedProject, ParamValue, TypeRef};
use super::literals::{guess_literal, parse_literal};
use super::script::Expr;
use super::type_inference::{InferredTypes, ScriptType};

/// BehaviorTree.CPP treats numbers that are this close as equal.
const TOLERANCE: f64 = 1.192_092_9e-7;

pub fn make_explicit(imported: &mut ImportedProject) {
    let types = InferredTypes::of(imported);
    let params = imported.trees.iter().flat_map(|tree| tree.root.descendants()).flat_map(|node| &node.params);
    let bound: BTreeSet<Name> =
        params.map(|(port, given)| if let ParamValue::Key(key) = given { key } else { port }).cloned().collect();
    for tree in &mut imported.trees {
        let coercer = Coercer { types: &types, tree: &tree.id };
        tree.root.visit_mut(|node| {
            coercer.coerce(node);
            note_enum_values(node, &bound);
            note_division(node);
        });
        for (key, added) in imported.added_keys.get_mut(&tree.id).into_iter().flatten() {
            if let Some(ParamValue::Text(text)) = &added.default
                && let Some(new) = literal(text, coercer.script_type(&Expr::Key(key.clone())))
            {
                added.default = Some(new);
            }
        }
    }
}

/// The expression of a `Set`, or of a node with a condition.
fn expression_of(node: &ImportedNode) -> Option<&Expr> {
    match node.param("condition").or(node.param("value"))? {
        ParamValue::Condition(expression) | ParamValue::Value(expression) => Some(expression),
        _ => None,
    }
}

fn note_division(node: &mut ImportedNode) {
    let is_safe = |divisor: &Expr| matches!(divisor, Expr::Constant(number) if number.as_f64() != Some(0.0));
    let may_fail = |part: &Expr| matches!(part, Expr::Binary("/", _, divisor) if !is_safe(divisor));
    if expression_of(node).is_some_and(|expression| expression.parts().any(may_fail)) {
        node.remarks
            .push("Dividing by zero fails here; the original goes on with infinity or not-a-number.".to_owned());
    }
}

/// A name in capitals that only scripts read is most likely a value that the game registers with the library.
fn note_enum_values(node: &mut ImportedNode, bound: &BTreeSet<Name>) {
    let Some(expression) = expression_of(node) else { return };
    let is_capitals = |name: &&Name| name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    let names: BTreeSet<&Name> = expression.keys().filter(is_capitals).filter(|name| !bound.contains(*name)).collect();
    let remark = |name: &&Name| format!("{name} is taken for a key. If it is an enum value, give the key a default.");
    let remarks: Vec<String> = names.iter().map(remark).collect();
    node.remarks.extend(remarks);
}

/// Puts `new` in the place of `node`, which keeps its name and notes.
fn replace(node: &mut ImportedNode, new: ImportedNode) {
    (node.type_ref, node.params, node.children) = (new.type_ref, new.params, new.children);
    node.remarks.extend(new.remarks);
}

/// Untyped text, rewritten so that a key of this type reads it as the library would.
fn literal(text: &str, script_type: ScriptType) -> Option<ParamValue> {
    let as_flag = || parse_literal(text, &Type::Bool)?.as_bool();
    Some(ParamValue::Text(match script_type {
        ScriptType::Text if !guess_literal(text).is_string() => return Some(ParamValue::Literal(text.into())),
        ScriptType::Bool => as_flag()?.to_string(),
        ScriptType::Number if !guess_literal(text).is_number() => {
            as_flag().map(f64::from).or_else(|| parse_literal(text, &Type::Float)?.as_f64())?.to_string()
        }
        _ => return None,
    }))
}

struct Coercer<'a> {
    types: &'a InferredTypes,
    tree: &'a str,
}

impl Coercer<'_> {
    fn script_type(&self, expression: &Expr) -> ScriptType {
        self.types.script_type(self.tree, expression)
    }

    /// Why these expressions cannot be converted, in words that complete "This script…".
    fn obstacle<'e>(&self, keys: impl IntoIterator<Item = &'e Name>) -> String {
        match keys.into_iter().find(|key| self.script_type(&Expr::Key((*key).clone())) == ScriptType::Mixed) {
            Some(key) => format!("uses '{key}', which is given values of several types, such as text and numbers"),
            None => "joins text, or converts between text, flags and numbers".to_owned(),
        }
    }

    fn coerce(&self, node: &mut ImportedNode) {
        if let TypeRef::Subtree { id, .. } = &node.type_ref {
            for (key, given) in &mut node.params {
                if let ParamValue::Text(text) = given
                    && let Some(new) = literal(text, self.types.script_type(id, &Expr::Key(key.clone())))
                {
                    *given = new;
                }
            }
        } else if let Some((key, value)) = node.assignment() {
            self.assignment(key.clone(), value.clone(), node);
        } else if let Some(ParamValue::Condition(condition)) = node.param("condition") {
            self.test(condition.clone(), node);
        }
        let may_join =
            |part: &Expr| matches!(part, Expr::Binary("+", ..)) && self.script_type(part) == ScriptType::Unknown;
        if node.params.iter().any(|(_, given)| {
            matches!(given, ParamValue::Condition(expression) | ParamValue::Value(expression) if expression.parts().any(may_join))
        }) {
            node.remarks.push("If these keys hold text, the original joins it; this only adds numbers.".to_owned());
        }
    }

    fn assignment(&self, key: Name, value: ParamValue, node: &mut ImportedNode) {
        let script_type: ScriptType = self.script_type(&Expr::Key(key.clone()));
        let set = |value: ParamValue| {
            ImportedNode::leaf("Set").with("key", ParamValue::Key(key.clone())).with("value", value)
        };
        let new: ImportedNode = match value {
            ParamValue::Text(text) => set(literal(&text, script_type).unwrap_or(ParamValue::Text(text))),
            ParamValue::Value(Expr::Key(_) | Expr::Constant(_)) if script_type == ScriptType::Mixed => return,
            ParamValue::Value(value) => match (self.value(&value, script_type), self.condition(&value)) {
                (Some(value), _) => set(ParamValue::Value(value)),
                (None, Some(_))
                    if script_type == ScriptType::Number && self.script_type(&value) == ScriptType::Bool =>
                {
                    let [yes, no] = [1, 0].map(|bit| set(ParamValue::Value(Expr::Constant(bit.into()))));
                    ImportedNode::parent("IfThenElse", vec![ImportedNode::check(value), yes, no])
                }
                _ => {
                    let obstacle: String = self.obstacle(value.keys().chain([&key]));
                    ImportedNode::game_script(
                        "Script",
                        Kind::Command,
                        &format!("{key} := {}", value.script()),
                        &obstacle,
                    )
                }
            },
            _ => return,
        };
        replace(node, new);
    }

    fn test(&self, condition: Expr, node: &mut ImportedNode) {
        if let Some(condition) = self.condition(&condition) {
            node.params = vec![("condition".into(), ParamValue::Condition(condition))];
        } else if node.compares_ports {
            node.remarks.push(format!(
                "This comparison {}. The original converts values to compare them; here those of two types fail it.",
                self.obstacle(condition.keys())
            ));
        } else {
            let obstacle: String = self.obstacle(condition.keys());
            let script = ImportedNode::game_script("ScriptCondition", Kind::Condition, &condition.script(), &obstacle);
            let new: ImportedNode = match node.type_ref {
                TypeRef::BuiltIn("Guard") => ImportedNode::parent(
                    "ReactiveSequence",
                    [script].into_iter().chain(take(&mut node.children)).collect(),
                ),
                TypeRef::BuiltIn("WaitUntil") => ImportedNode::parent("Retry", vec![script]),
                _ => script,
            };
            replace(node, new);
        }
    }

    /// The expression as a test, in which any number but 0 is true.
    fn condition(&self, expression: &Expr) -> Option<Expr> {
        match self.script_type(expression) {
            ScriptType::Number => {
                Some(Expr::binary("!=", self.value(expression, ScriptType::Number)?, Expr::Constant(0.into())))
            }
            ScriptType::Unknown => self.value(expression, ScriptType::Unknown),
            _ => self.value(expression, ScriptType::Bool),
        }
    }

    /// The expression as a value of the `wanted` type, if an expression can convert it.
    fn value(&self, expression: &Expr, wanted: ScriptType) -> Option<Expr> {
        let number = |part: &Expr| self.value(part, ScriptType::Number);
        let (own, new): (ScriptType, Expr) = match expression {
            Expr::Constant(Json::Bool(flag)) if wanted == ScriptType::Number => {
                (wanted, Expr::Constant(u8::from(*flag).into()))
            }
            Expr::Constant(bit) if wanted == ScriptType::Bool && (*bit == 0 || *bit == 1) => {
                (wanted, Expr::Constant((*bit == 1).into()))
            }
            Expr::Constant(_) | Expr::Key(_) | Expr::IsSet(_) | Expr::Abs(_) | Expr::If(_) => {
                (self.script_type(expression), expression.clone())
            }
            Expr::Not(inner) => (ScriptType::Bool, Expr::Not(Box::new(self.condition(inner)?))),
            Expr::Minus(inner) => (ScriptType::Number, Expr::Minus(Box::new(number(inner)?))),
            Expr::Binary(operator @ ("and" | "or"), left, right) => {
                (ScriptType::Bool, Expr::binary(operator, self.condition(left)?, self.condition(right)?))
            }
            Expr::Binary(operator @ ("+" | "-" | "*" | "/"), left, right) => {
                (ScriptType::Number, Expr::binary(operator, number(left)?, number(right)?))
            }
            Expr::Binary(operator, left, right) => (ScriptType::Bool, self.comparison(operator, left, right)?),
        };
        (own != ScriptType::Mixed && (own == wanted || [own, wanted].contains(&ScriptType::Unknown))).then_some(new)
    }

    fn comparison(&self, operator: &'static str, left: &Expr, right: &Expr) -> Option<Expr> {
        let is_equality = matches!(operator, "==" | "!=");
        let script_type: ScriptType =
            match self.script_type(if matches!(left, Expr::Constant(_)) { right } else { left }) {
                ScriptType::Bool if !is_equality => ScriptType::Number,
                script_type => script_type,
            };
        let is_inexact = [left, right].iter().any(|side| self.types.may_have_fraction(self.tree, side));
        let (left, right): (Expr, Expr) = (self.value(left, script_type)?, self.value(right, script_type)?);
        if !(is_equality && is_inexact && script_type == ScriptType::Number) {
            return Some(Expr::binary(operator, left, right));
        }
        let gap = Expr::Abs(Box::new(Expr::binary("-", left, right)));
        Some(Expr::binary(if operator == "==" { "<=" } else { ">" }, gap, Expr::Constant(TOLERANCE.into())))
    }
}
