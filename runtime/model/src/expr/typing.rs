//! Which types each operator takes, and what it gives.

use super::syntax::{Operator, Term};
use crate::{Json, Type, Value};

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
        _ => Err(format!("this arithmetic cannot be done on {} and {}", left.in_words(), right.in_words())),
    }
}

pub(super) fn comparison(operator: Operator, left: &(Term, Type), right: &(Term, Type)) -> Result<(), String> {
    let is_equality = matches!(operator, Operator::Equal | Operator::NotEqual);
    for ((_, chosen_from), (other, _)) in [(left, right), (right, left)] {
        if let (Type::Enum(_), Term::Constant(Value::Text(text)), true) = (chosen_from, other, is_equality) {
            chosen_from.read(&Json::from(&**text)).map_err(|cause| format!("the text {cause}"))?;
        }
    }
    let (left, right): (&Type, &Type) = (&left.1, &right.1);
    let comparable: bool = match (left, right) {
        (Type::Any, _) | (_, Type::Any) => true,
        _ if (left.is_number() && right.is_number()) || (left.is_text() && right.is_text()) => true,
        (Type::Entity, Type::Int) | (Type::Int, Type::Entity) => is_equality,
        _ => is_equality && left.word() == right.word(),
    };
    if comparable { Ok(()) } else { Err(format!("cannot compare {} with {}", left.in_words(), right.in_words())) }
}
