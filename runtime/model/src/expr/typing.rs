//! Which types each operator takes, and what it gives.

use super::syntax::{Operator, Term};
use crate::{Json, Name, Type, Value, closest_name};

pub(super) fn logic(word: &str, operand: &Type) -> Result<(), String> {
    match operand {
        Type::Bool | Type::Any => Ok(()),
        _ => Err(format!("'{word}' needs true or false, not {}", operand.in_words())),
    }
}

pub(super) fn arithmetic(operator: Operator, left: &Type, right: &Type) -> Result<Type, String> {
    use Operator::{Add, Divide, Multiply, Subtract};
    use Type::{Any, Float, Int, Vec2, Vec3};
    match (operator, left, right) {
        (_, Any, Any | Int | Float | Vec2 | Vec3) | (_, Int | Float | Vec2 | Vec3, Any) => Ok(Any),
        (_, Int, Int) if operator != Divide => Ok(Int),
        (_, Int | Float, Int | Float) => Ok(Float),
        (Add | Subtract, Vec2, Vec2) | (Add | Subtract, Vec3, Vec3) => Ok(left.clone()),
        (Multiply | Divide, Vec2 | Vec3, Int | Float) => Ok(left.clone()),
        (Multiply, Int | Float, Vec2 | Vec3) => Ok(right.clone()),
        (Add, _, _) if [left, right].iter().all(|side| side.is_text() || **side == Any) => Ok(Type::String),
        (Add, _, _) if let Some(item) = item_of(left).zip(item_of(right)).and_then(|(a, b)| common(a, b)) => {
            Ok(Type::list_of(item))
        }
        (Add, _, _) if left.is_text() || right.is_text() => Err(format!(
            "this arithmetic cannot be done on {} and {}; text(…) turns a value into text",
            left.in_words(),
            right.in_words()
        )),
        _ => Err(format!("this arithmetic cannot be done on {} and {}", left.in_words(), right.in_words())),
    }
}

pub(super) fn comparison(operator: Operator, left: &(Term, Type), right: &(Term, Type)) -> Result<(), String> {
    let is_equality = matches!(operator, Operator::Equal | Operator::NotEqual);
    for ((_, chosen_from), (other, _)) in [(left, right), (right, left)] {
        if let (Term::Constant(value), true) = (other, is_equality) {
            choice(chosen_from, value)?;
        }
    }
    let (left, right) = (&left.1, &right.1);
    let is_ordered =
        [left, right].contains(&&Type::Any) || (left.is_text() || left.is_number()) && *right != Type::Entity;
    if can_equal(left, right) && (is_equality || is_ordered) { Ok(()) } else { Err(incomparable(left, right)) }
}

/// `item in list`.
pub(super) fn membership(item: &(Term, Type), list: &(Term, Type)) -> Result<(), String> {
    let held = item_of(&list.1).ok_or_else(|| format!("'in' needs a list after it, not {}", list.1.in_words()))?;
    if let Term::Constant(value) = &item.0 {
        choice(held, value)?;
    }
    if let Term::Constant(Value::List(values)) = &list.0 {
        values.iter().try_for_each(|value| choice(&item.1, value))?;
    }
    if can_equal(&item.1, held) { Ok(()) } else { Err(incomparable(&item.1, held)) }
}

/// A text that is compared with an enum, or with a choice of trees, must be one of its values.
fn choice(chosen_from: &Type, value: &Value) -> Result<(), String> {
    if let (Type::Enum(_) | Type::Tree(_), Value::Text(text)) = (chosen_from, value) {
        chosen_from.read(&Json::from(&**text)).map_err(|cause| format!("the text {cause}"))?;
    }
    Ok(())
}

fn incomparable(left: &Type, right: &Type) -> String {
    format!("cannot compare {} with {}", left.in_words(), right.in_words())
}

pub(super) fn can_equal(left: &Type, right: &Type) -> bool {
    match (left, right) {
        (Type::Any, _) | (_, Type::Any) | (Type::Entity, Type::Int) | (Type::Int, Type::Entity) => true,
        _ if (left.is_number() && right.is_number()) || (left.is_text() && right.is_text()) => true,
        _ => left.word() == right.word(),
    }
}

/// `list[index]`.
pub(super) fn index(list: &Type, index: &Type) -> Result<Type, String> {
    let item = item_of(list).ok_or_else(|| format!("only a list has items, not {}", list.in_words()))?;
    match index {
        Type::Int | Type::Any => Ok(item.clone()),
        _ => Err(format!("an index must be a whole number, not {}", index.in_words())),
    }
}

/// `whole.name`.
pub(super) fn field(whole: &Type, name: &str) -> Result<Type, String> {
    match (whole, name) {
        (Type::Vec2 | Type::Vec3, "x" | "y") | (Type::Vec3, "z") => Ok(Type::Float),
        (Type::Record(fields), _) if !fields.is_empty() => {
            fields.get(name).map(|field| field.value_type.clone()).ok_or_else(|| {
                let hint = did_you_mean(closest_name(name, fields.keys().map(Name::as_str)));
                format!("the record has no field '{name}'{hint}")
            })
        }
        (Type::Any | Type::Record(_), _) => Ok(Type::Any),
        _ => Err(format!("{} has no field '{name}'", whole.in_words())),
    }
}

pub(super) fn did_you_mean(meant: Option<&str>) -> String {
    meant.map(|meant| format!("; did you mean '{meant}'?")).unwrap_or_default()
}

/// What a list of this type holds; `None` if it is no list.
pub(super) fn item_of(list: &Type) -> Option<&Type> {
    match list {
        Type::List(item) => Some(&item.value_type),
        Type::Any => Some(list),
        _ => None,
    }
}

/// The type that holds the values of both, if they are of one kind.
pub(super) fn common(left: &Type, right: &Type) -> Option<Type> {
    match (left, right) {
        (Type::Any, _) | (_, Type::Any) => Some(Type::Any),
        (Type::List(left), Type::List(right)) => common(&left.value_type, &right.value_type).map(Type::list_of),
        (Type::Record(_), Type::Record(_)) if left != right => Some(Type::Record(Default::default())),
        (Type::Tree(_), Type::Tree(_)) if left != right => Some(Type::any_tree()),
        _ if left.accepts(right) => Some(left.clone()),
        _ if right.accepts(left) => Some(right.clone()),
        _ => (left.is_text() && right.is_text()).then_some(Type::String),
    }
}

/// `result`, if there are just `count` types and all are numbers.
pub(super) fn of_numbers(types: &[Type], count: usize, result: Type) -> Option<Type> {
    (types.len() == count && widest(types).is_some()).then_some(result)
}

/// The type that holds all these numbers; `None` if one is no number.
pub(super) fn widest(types: &[Type]) -> Option<Type> {
    use Type::{Any, Float, Int};
    types.iter().try_fold(Int, |widest, each| match (widest, each) {
        (Any, Any | Int | Float) | (_, Any) => Some(Any),
        (widest, Int) => Some(widest),
        (_, Float) => Some(Float),
        _ => None,
    })
}
