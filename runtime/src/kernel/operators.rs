//! The kernels of operators.

use treewright_model::expr::Operator;

use super::condition::Condition;
use super::operand::Operand;
use super::typed::Kernel;

/// `with_constant!(operator in [Add, Subtract], |OPERATOR| body)` has a copy of the body for each of those operators.
macro_rules! with_constant {
    ($operator:ident in [$($variant:ident),*], |$constant:ident| $body:expr) => {
        match $operator {
            $(Operator::$variant => {
                const $constant: Operator = Operator::$variant;
                Some($body)
            })*
            _ => None,
        }
    };
}

pub(super) fn binary(operator: Operator, left: Kernel, right: Kernel) -> Option<Kernel> {
    use Operator::{Add, Divide, Equal, Multiply, NotEqual, Remainder, Subtract};
    let is_arithmetic = matches!(operator, Add | Subtract | Multiply | Divide | Remainder);
    match (operator, left, right) {
        (Equal | NotEqual, Kernel::Bool(left), Kernel::Bool(right)) => {
            let as_int = |side: Condition| Operand::computed(move |inputs| side.test(inputs).map(i64::from));
            Condition::ints(operator, as_int(left), as_int(right)).map(Kernel::Bool)
        }
        (Equal | NotEqual, Kernel::Entity(left), Kernel::Entity(right)) => {
            Condition::ints(operator, left, right).map(Kernel::Bool)
        }
        (_, Kernel::Int(left), Kernel::Int(right)) if !is_arithmetic => {
            Condition::ints(operator, left, right).map(Kernel::Bool)
        }
        (_, Kernel::Int(left), Kernel::Int(right)) if operator != Divide => {
            with_constant!(operator in [Add, Subtract, Multiply, Remainder], |OPERATOR| {
                Kernel::Int(left.zip(right, |left, right| OPERATOR.on_ints(left, right).ok()))
            })
        }
        (Add | Subtract, Kernel::Vec2(left), Kernel::Vec2(right)) => Some(Kernel::Vec2(on_axes(operator, left, right))),
        (Add | Subtract, Kernel::Vec3(left), Kernel::Vec3(right)) => Some(Kernel::Vec3(on_axes(operator, left, right))),
        (Multiply | Divide, Kernel::Vec2(axes), scale) | (Multiply, scale, Kernel::Vec2(axes)) => {
            Some(Kernel::Vec2(on_axes(operator, axes, scale.into_float()?.map(|scale| Some([scale; 2])))))
        }
        (Multiply | Divide, Kernel::Vec3(axes), scale) | (Multiply, scale, Kernel::Vec3(axes)) => {
            Some(Kernel::Vec3(on_axes(operator, axes, scale.into_float()?.map(|scale| Some([scale; 3])))))
        }
        (_, left, right) if !is_arithmetic => {
            Condition::floats(operator, left.into_float()?, right.into_float()?).map(Kernel::Bool)
        }
        (_, left, right) => {
            let (left, right) = (left.into_float()?, right.into_float()?);
            with_constant!(operator in [Add, Subtract, Multiply, Divide, Remainder], |OPERATOR| {
                Kernel::Float(left.zip(right, |left, right| OPERATOR.on_floats(left, right).ok()))
            })
        }
    }
}

fn on_axes<const N: usize>(operator: Operator, left: Operand<[f64; N]>, right: Operand<[f64; N]>) -> Operand<[f64; N]> {
    left.zip(right, move |left, right| operator.on_axes(left, right).ok())
}

/// `vector.x`.
pub(super) fn axis(vector: Kernel, name: &str) -> Option<Kernel> {
    let axis: usize = ["x", "y", "z"].iter().position(|axis| *axis == name)?;
    match vector {
        Kernel::Vec2(axes) => Some(Kernel::Float(axes.map(move |axes| axes.get(axis).copied()))),
        Kernel::Vec3(axes) => Some(Kernel::Float(axes.map(move |axes| axes.get(axis).copied()))),
        _ => None,
    }
}
