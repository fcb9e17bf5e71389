//! Spells out the conversions that BehaviorTree.CPP's scripts make unasked, or leaves the script to the game.

use std::collections::BTreeSet;
use std::mem::take;

use treewright_model::{Json, Kind, Name, Type};

use super::draft::{Draft, Given, Step, What, convert, guess};
use super::script::Expr;
use super::sorts::{Sort, Sorts};

/// The library takes numbers that are this close for equal.
const TOLERANCE: f64 = 1.192_092_9e-7;

pub fn spell_out(draft: &mut Draft) {
    let sorts: Sorts = Sorts::of(draft);
    let params = draft.trees.iter().flat_map(|tree| tree.root.all()).flat_map(|step| &step.params);
    let bound: BTreeSet<Name> =
        params.map(|(port, given)| if let Given::Key(key) = given { key } else { port }).cloned().collect();
    for tree in &mut draft.trees {
        let coercer: Coercer = Coercer { sorts: &sorts, tree: &tree.id };
        let mut pending: Vec<&mut Step> = vec![&mut tree.root];
        while let Some(step) = pending.pop() {
            coercer.step(step);
            note_enum_values(step, &bound);
            pending.extend(&mut step.children);
        }
    }
}

/// A name in capitals that only scripts read is most likely a value that the game registers with the library.
fn note_enum_values(step: &mut Step, bound: &BTreeSet<Name>) {
    let Some(Given::Condition(expression) | Given::Value(expression)) = step.param("condition").or(step.param("value"))
    else {
        return;
    };
    let is_capitals = |name: &&Name| name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    let names: BTreeSet<&Name> = expression.keys().filter(is_capitals).filter(|name| !bound.contains(*name)).collect();
    let remark = |name: &&Name| format!("{name} is taken for a key. If it is an enum value, give the key a default.");
    let remarks: Vec<String> = names.iter().map(remark).collect();
    step.remarks.extend(remarks);
}

/// Puts `new` in the place of `step`, with its name and notes.
fn replace(step: &mut Step, new: Step) {
    (step.what, step.params, step.children) = (new.what, new.params, new.children);
    step.remarks.extend(new.remarks);
}

/// Untyped text, rewritten so that a key of this sort reads it as the library would.
fn literal(text: &str, sort: Sort) -> Option<Given> {
    let as_flag = || convert(text, &Type::Bool)?.as_bool();
    Some(Given::Text(match sort {
        Sort::Text if !guess(text).is_string() => return Some(Given::Literal(text.into())),
        Sort::Flag => as_flag()?.to_string(),
        Sort::Number if !guess(text).is_number() => {
            as_flag().map(f64::from).or_else(|| convert(text, &Type::Float)?.as_f64())?.to_string()
        }
        _ => return None,
    }))
}

struct Coercer<'a> {
    sorts: &'a Sorts,
    tree: &'a str,
}

impl Coercer<'_> {
    fn sort(&self, expression: &Expr) -> Sort {
        self.sorts.sort(self.tree, expression)
    }

    fn step(&self, step: &mut Step) {
        if let What::Subtree { id, .. } = &step.what {
            for (key, given) in &mut step.params {
                if let Given::Text(text) = given
                    && let Some(new) = literal(text, self.sorts.sort(id, &Expr::Key(key.clone())))
                {
                    *given = new;
                }
            }
        } else if let Some((key, value)) = step.assignment() {
            self.assignment(key.clone(), value.clone(), step);
        } else if let Some(Given::Condition(condition)) = step.param("condition") {
            self.test(condition.clone(), step);
        }
        let may_join = |part: &Expr| matches!(part, Expr::Binary("+", ..)) && self.sort(part) == Sort::Unknown;
        if step.params.iter().any(|(_, given)| {
            matches!(given, Given::Condition(expression) | Given::Value(expression) if expression.parts().any(may_join))
        }) {
            step.remarks.push("If these keys hold text, the original joins it; this only adds numbers.".to_owned());
        }
    }

    fn assignment(&self, key: Name, value: Given, step: &mut Step) {
        let sort: Sort = self.sort(&Expr::Key(key.clone()));
        let set = |value: Given| Step::leaf("Set").with("key", Given::Key(key.clone())).with("value", value);
        let new: Step = match value {
            Given::Text(text) => set(literal(&text, sort).unwrap_or(Given::Text(text))),
            Given::Value(Expr::Key(_) | Expr::Constant(_)) if sort == Sort::Mixed => return,
            Given::Value(value) => match (self.value(&value, sort), self.condition(&value)) {
                (Some(value), _) => set(Given::Value(value)),
                (None, Some(_)) if sort == Sort::Number && self.sort(&value) == Sort::Flag => {
                    let [yes, no] = [1, 0].map(|bit| set(Given::Value(Expr::Constant(bit.into()))));
                    let check: Step = Step::leaf("Check").with("condition", Given::Condition(value));
                    Step::parent("IfThenElse", vec![check, yes, no])
                }
                _ => Step::game_script("Script", Kind::Command, &format!("{key} := {}", value.script())),
            },
            _ => return,
        };
        replace(step, new);
    }

    fn test(&self, condition: Expr, step: &mut Step) {
        if let Some(condition) = self.condition(&condition) {
            step.params = vec![("condition".into(), Given::Condition(condition))];
        } else if condition.parts().any(|part| matches!(part, Expr::IsSet(_))) {
            step.remarks.push("The original converts between text and numbers to compare them; this does not.".into());
        } else {
            let script: Step = Step::game_script("ScriptCondition", Kind::Condition, &condition.script());
            let new: Step = match step.what {
                What::BuiltIn("Guard") => {
                    Step::parent("ReactiveSequence", [script].into_iter().chain(take(&mut step.children)).collect())
                }
                What::BuiltIn("WaitUntil") => Step::parent("Retry", vec![script]),
                _ => script,
            };
            replace(step, new);
        }
    }

    /// The expression as a test, in which any number but 0 is true.
    fn condition(&self, expression: &Expr) -> Option<Expr> {
        match self.sort(expression) {
            Sort::Number => Some(Expr::binary("!=", self.value(expression, Sort::Number)?, Expr::Constant(0.into()))),
            Sort::Unknown => self.value(expression, Sort::Unknown),
            _ => self.value(expression, Sort::Flag),
        }
    }

    /// The expression as a value of the `wanted` sort, if we can say that.
    fn value(&self, expression: &Expr, wanted: Sort) -> Option<Expr> {
        let number = |part: &Expr| self.value(part, Sort::Number);
        let (own, new): (Sort, Expr) = match expression {
            Expr::Constant(Json::Bool(flag)) if wanted == Sort::Number => {
                (wanted, Expr::Constant(u8::from(*flag).into()))
            }
            Expr::Constant(bit) if wanted == Sort::Flag && (*bit == 0 || *bit == 1) => {
                (wanted, Expr::Constant((*bit == 1).into()))
            }
            Expr::Constant(_) | Expr::Key(_) | Expr::IsSet(_) | Expr::Abs(_) => {
                (self.sort(expression), expression.clone())
            }
            Expr::Not(inner) => (Sort::Flag, Expr::Not(Box::new(self.condition(inner)?))),
            Expr::Minus(inner) => (Sort::Number, Expr::Minus(Box::new(number(inner)?))),
            Expr::Binary(operator @ ("and" | "or"), left, right) => {
                (Sort::Flag, Expr::binary(operator, self.condition(left)?, self.condition(right)?))
            }
            Expr::Binary(operator @ ("+" | "-" | "*" | "/"), left, right) => {
                (Sort::Number, Expr::binary(operator, number(left)?, number(right)?))
            }
            Expr::Binary(operator, left, right) => (Sort::Flag, self.comparison(operator, left, right)?),
        };
        (own != Sort::Mixed && (own == wanted || [own, wanted].contains(&Sort::Unknown))).then_some(new)
    }

    fn comparison(&self, operator: &'static str, left: &Expr, right: &Expr) -> Option<Expr> {
        let is_equality: bool = matches!(operator, "==" | "!=");
        let sort: Sort = match self.sort(if matches!(left, Expr::Constant(_)) { right } else { left }) {
            Sort::Flag if !is_equality => Sort::Number,
            sort => sort,
        };
        let is_inexact: bool = [left, right].iter().any(|side| self.sorts.may_have_fraction(self.tree, side));
        let (left, right): (Expr, Expr) = (self.value(left, sort)?, self.value(right, sort)?);
        if !(is_equality && is_inexact && sort == Sort::Number) {
            return Some(Expr::binary(operator, left, right));
        }
        let gap: Expr = Expr::Abs(Box::new(Expr::binary("-", left, right)));
        Some(Expr::binary(if operator == "==" { "<=" } else { ">" }, gap, Expr::Constant(TOLERANCE.into())))
    }
}
